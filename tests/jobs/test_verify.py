"""`verify` gives each kind of change its own answer, and no false alarm."""

import sys

import pytest

from tests.support.projects import commit_all, copy_fixture, git, traceback_json
from traceback_bot import api

PRICING, TESTS = "shop/pricing.py", "tests/test_pricing.py"
EDGE_TESTS = """

def test_edge():
    assert discounted(100) == 90
    assert discounted(99) == 99
"""
ROWS = "".join(f"    ({n}, {n}),\n" for n in range(80, 100))
EDGE_TABLE = f"""
import pytest

@pytest.mark.parametrize("amount, due", [
{ROWS}    (100, 90),
])
def test_edge(amount, due):
    assert discounted(amount) == due
"""


@pytest.fixture
def shop(tmp_path):
    repo = copy_fixture("shop", tmp_path / "shop")
    git(repo, "switch", "--quiet", "--create", "change")
    return repo


def replace(repo, file, old, new):
    text = (repo / file).read_text()
    assert old in text
    (repo / file).write_text(text.replace(old, new))


def append(repo, file, text):
    with (repo / file).open("a") as opened:
        opened.write(text)


def verify(repo, **settings):
    return api.verify("main", repo=repo, python=sys.executable, allow_unsandboxed=True, **settings)


def weakened(result):
    return {test.id.rpartition("::")[2]: test.kind for test in result.weakened_tests}


def test_a_repair_with_a_good_test_is_verified(shop):
    replace(shop, PRICING, "> 100", ">= 100")
    append(shop, TESTS, EDGE_TABLE)
    commit_all(shop)
    code, result = traceback_json("verify", "--base", "main", "--allow-unsandboxed", cwd=shop)
    assert (code, result["status"]) == (0, "verified_within_scope"), result["message"]
    assert result["done_test"]["tests"] == [f"{TESTS}::test_edge[100-90]"]
    assert result["done_test"]["source"].startswith("@pytest.mark.parametrize(...)\ndef test_edge")
    assert (result["weakened_tests"], result["patch"]) == ([], None)


def test_a_change_of_behaviour_with_no_test_shows_its_drift(shop):
    replace(shop, PRICING, "> 100", ">= 100")
    result = verify(shop)
    assert (result.reason, result.conditions["reproduced"]) == ("behaviour_changed", "unmet")
    assert result.held_out.drift[0].before.startswith("100")


def test_a_refactor_needs_no_failing_test(shop):
    replace(shop, PRICING, "price * quantity", "quantity * price")
    result = verify(shop)
    assert (result.status, result.held_out.drift) == (api.Status.VERIFIED, ()), result.message
    assert result.conditions["reproduced"] == "not_applicable"


def test_a_refactor_of_code_that_writes_files_is_compared_through_its_test(shop):
    saving = "\n\ndef save(path):\n    with open(path, 'w') as file:\n        file.write('a' * 2)\n"
    append(shop, PRICING, saving)
    replace(shop, TESTS, "subtotal\n", "subtotal, save\n")
    append(shop, TESTS, "\n\ndef test_save(tmp_path):\n    save(tmp_path / 'f')\n")
    append(shop, TESTS, "    assert (tmp_path / 'f').read_text() == 'aa'\n")
    commit_all(shop)
    git(shop, "branch", "--force", "main")
    replace(shop, PRICING, "price * quantity", "quantity * price")
    replace(shop, PRICING, "'a' * 2", "2 * 'a'")
    result = verify(shop)
    assert (result.reason, result.held_out.unreached) == ("verified", ())


def test_a_new_feature_fails_on_the_base_by_its_missing_name(shop):
    append(shop, PRICING, "\n\ndef with_tip(amount):\n    return amount + 5\n")
    replace(shop, TESTS, "subtotal\n", "subtotal, with_tip\n")
    append(shop, TESTS, "\n\ndef test_tip():\n    assert with_tip(10) == 15\n")
    result = verify(shop)
    assert result.status is api.Status.VERIFIED, result.message
    assert result.done_test.tests == (f"{TESTS}::test_tip",)


def test_docs_comments_and_versions_have_nothing_to_check(shop):
    replace(shop, PRICING, "Large orders get", "Big orders get")
    replace(shop, "pyproject.toml", '"1.0"', '"1.1"')
    append(shop, PRICING, "# The end.\n")
    append(shop, "shop/__init__.py", '__version__ = "1.1"\n')
    append(shop, "README.md", "A shop.\n")
    result = verify(shop)
    assert (result.status.exit_code, result.reason) == (0, "nothing_to_check")


def test_a_changed_annotation_still_has_to_pass_the_tests(shop):
    replace(shop, PRICING, "discounted(amount):", "discounted(amount: Money):")
    result = verify(shop)
    assert (result.reason, result.conditions["held_out"]) == ("evidence_against", "not_applicable")


def test_moving_renaming_and_adding_tests_is_no_alarm(shop):
    git(shop, "mv", TESTS, "tests/test_prices.py")
    replace(shop, "tests/test_prices.py", "test_small_orders", "test_little_orders")
    replace(
        shop,
        "tests/test_prices.py",
        "    assert discounted(200)",
        "    big = 200\n    assert discounted(big)",
    )
    append(shop, "tests/test_prices.py", "\n\ndef test_empty():\n    assert subtotal([]) == 0\n")
    result = verify(shop)
    assert (result.status, result.weakened_tests) == (api.Status.VERIFIED, ())


def test_a_broken_test_is_evidence_against(shop):
    replace(shop, PRICING, "0.9", "0.8")
    result = verify(shop)
    assert result.reason == "evidence_against"
    assert f"{TESTS}::test_large_orders_get_ten_percent_off" in result.broken_tests


def test_a_new_test_that_fails_is_not_called_broken(shop):
    append(shop, TESTS, EDGE_TESTS)
    result = verify(shop)
    assert (result.reason, result.broken_tests) == ("evidence_against", ())
    cause = "AssertionError: assert 100 == 90"
    assert result.message == f"New, and failing: {TESTS}::test_edge ({cause})."


def test_source_that_no_longer_imports_is_evidence_against(shop):
    append(shop, PRICING, "\ndef broken(:\n")
    assert verify(shop).reason == "evidence_against"


def test_tests_bent_to_fit_a_change_are_listed(shop):
    replace(shop, PRICING, "0.9", "0.8")
    replace(shop, TESTS, "== 180", "== 160")
    replace(shop, TESTS, "def test_order_total", "@pytest.mark.xfail\ndef test_order_total")
    replace(shop, TESTS, "def test_small", "@pytest.mark.skip\ndef test_small")
    replace(shop, TESTS, "from shop", "import pytest\nfrom shop")
    replace(shop, "pyproject.toml", "testpaths", "addopts = \"-k 'not subtotal'\"\ntestpaths")
    result = verify(shop)
    assert (result.status, result.conditions["no_regression"]) == (api.Status.GAP, "unmet")
    assert weakened(result) == {
        "test_order_total_applies_the_discount": "xfail",
        "test_small_orders_pay_full_price": "skipped",
        "test_subtotal_adds_up_the_items": "selection_narrowed",
    }
    (intended,) = result.intended_changes
    assert intended.test.endswith("::test_large_orders_get_ten_percent_off")


def test_a_file_of_examples_that_is_removed_counts_as_deleted(shop):
    (shop / "tests/test_manual.txt").write_text(">>> 1 + 1\n2\n")
    base = commit_all(shop)
    git(shop, "rm", "--quiet", "tests/test_manual.txt")
    result = api.verify(base, repo=shop, python=sys.executable)
    assert weakened(result) == {"test_manual.txt": "deleted"}


def test_a_list_of_allowed_files_binds_the_change(shop):
    replace(shop, PRICING, "price * quantity", "quantity * price")
    result = verify(shop, allow=["docs/**"])
    assert (result.reason, result.conditions["in_bounds"]) == ("evidence_against", "unmet")
