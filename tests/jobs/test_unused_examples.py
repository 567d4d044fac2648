"""An example that the change is not held to keeps a run from Verified until a person settles it."""

import sys

import pytest

from tests.support.model_server import SHOP_EDIT, SHOP_PLAN, ModelServer
from tests.support.projects import copy_fixture, traceback, traceback_json, write_files
from tests.support.serving import serving
from tests.support.watching import wait_for
from tests.support.workspaces import workspace_on
from traceback_bot import api
from traceback_bot.config.load import load_settings
from traceback_bot.domain.patch import NO_CHANGE
from traceback_bot.domain.ticket import Request, Ticket
from traceback_bot.issues import check_answer, read_ticket
from traceback_bot.jobs.runner import is_busy
from traceback_bot.repair.search.done import account_for, ask_to_settle
from traceback_bot.store.runs import RunFolder

MISTYPED = "assert discounted(100) == 90\nassert discount(99) == 89.1"
NAMED = (
    "`discount(99) == 89.1` was not used: there is no `discount`, "
    "and the nearest name is `discounted`."
)


@pytest.fixture
def shop(tmp_path):
    return copy_fixture("shop", tmp_path / "shop")


def fix(repo, report, *flags):
    return traceback_json("fix", "--repo", repo, "--allow-unsandboxed", "--goal", report, *flags)


def verify(repo, *answers):
    request = Request(
        job="verify", repo=repo, base="main", ticket=Ticket(title="", answers=answers)
    )
    settings = {"python": sys.executable, "allow_unsandboxed": True}
    return api.run(request, load_settings(repo, settings))


def test_a_mistyped_example_is_asked_about_and_can_be_dropped(shop):
    code, asked = fix(shop, MISTYPED)
    assert (code, asked["reason"], asked["flagged_tests"]) == (1, "needs_answer", [])
    assert asked["question"].startswith(NAMED) and "`drop discount(99)`" in asked["question"]
    assert asked["snippet"] == "assert discounted(99) == 89.1"

    for answer, problem in (
        ("discounted(99) == ...", "not filled in"),
        ("drop f(1)", "no example"),
    ):
        refused = traceback("resume", asked["run"], "--expect", answer)
        assert refused.returncode == 2 and problem in refused.stderr

    code, result = traceback_json("resume", asked["run"], "--expect", "drop discount(99)")
    assert (code, result["question"]) == (0, None), result["message"]
    assert result["flagged_tests"]


def test_a_corrected_example_goes_into_the_done_test(shop):
    _, asked = fix(shop, "assert discounted(100) == 90\nassert discount(99) == 99")
    code, result = traceback_json("resume", asked["run"], "--expect", asked["snippet"])
    assert (asked["reason"], code) == ("needs_answer", 0), result["message"]
    with open(result["patch"]) as patch:
        assert "+    assert discounted(99) == 99" in patch.read()


def test_an_unused_example_is_dropped_on_the_page(shop):
    _, asked = fix(shop, MISTYPED)
    folder, page = RunFolder.named(asked["run"]), f"/runs/{asked['run']}"
    with serving(shop, "--allow-unsandboxed") as server:
        assert ">assert discounted(99) == 89.1</textarea>" in server.get(page)[1]
        assert server.post(f"{page}/resume", expect="drop discount(99)\r\n")[0] == 200
        wait_for(lambda: not is_busy(folder))
        assert "Verified within scope" in server.get(page)[1]


def test_a_models_plan_does_not_hide_an_unused_example(shop):
    with ModelServer(planner=[SHOP_PLAN], repairer=[SHOP_EDIT]) as server:
        code, result = fix(shop, MISTYPED, *server.flags)
    assert (code, result["reason"], result["flagged_tests"]) == (1, "needs_answer", [])
    assert result["question"].startswith(NAMED)


def test_verify_asks_about_an_example_that_cannot_run_and_does_not_blame_the_change(shop):
    pricing = (shop / "shop/pricing.py").read_text().replace("> 100", ">= 100")
    test = """
        from shop.pricing import discounted

        def test_edge():
            assert (discounted(100), discounted(99)) == (90, 99)
    """
    write_files(shop, {"shop/pricing.py": pricing, "tests/test_edge.py": test})
    asked = verify(shop, "discount(99) == 89.1")
    assert (asked.reason, asked.held_out.failures) == ("needs_answer", ())
    assert asked.question.startswith(NAMED)
    assert api.resume(asked.run, expect=asked.snippet).reason == "evidence_against"


def test_verify_holds_new_code_to_the_examples(shop):
    test = "from shop.tax import tax\n\ndef test_tax():\n    assert tax(50) == 10\n"
    source = "def tax(amount):\n    return amount // 5\n"
    write_files(shop, {"shop/tax.py": source, "tests/test_tax.py": test})
    result = verify(shop, "tax(10) == 2", "tax(12) == 2.4")
    assert result.reason == "needs_answer"
    assert result.question.startswith("`tax(12) == 2.4` was not used: it gives `2`. What should it")


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    with workspace_on(
        copy_fixture("shop", tmp_path_factory.mktemp("workspace") / "shop")
    ) as workspace:
        yield workspace


def unused_in(workspace, body, *answers):
    reading = read_ticket(Ticket(title="A bug", body=body, answers=answers))
    return account_for(workspace, reading, NO_CHANGE, None).unused


@pytest.mark.parametrize(
    ("report", "why"),
    [
        ("from shop.pricing import discount\nassert discount(5) == 5", "name is `discounted`"),
        ("from shop.prcing import discounted\nassert discounted(5) == 5", "is `shop.pricing`"),
        ("import shop.pricing\nassert shop.pricing.discunted(5) == 5", "name is `discounted`"),
        ("discount('a') should raise TypeError", "name is `discounted`"),
    ],
)
def test_the_suggested_correction_settles_a_slip(workspace, report, why):
    (unused,) = unused_in(workspace, report)
    _, snippet = ask_to_settle([unused])
    assert why in unused.why
    check_answer(snippet)
    assert unused_in(workspace, report, snippet) == ()


@pytest.mark.parametrize(
    ("report", "why"),
    [
        ("discounted(5, 6, 7) should be 5", "it raises `TypeError"),
        ("assert discounted(len(open('mine.txt').read())) == 5", "it raises `FileNotFoundError"),
        ("import os\nassert os._exit(1) == 5", "it cannot be run to its end"),
    ],
)
def test_an_example_that_cannot_run_is_named_with_the_cause(workspace, report, why):
    (unused,) = unused_in(workspace, report)
    assert unused.why.startswith(why)


def test_output_that_is_only_shown_need_not_run(workspace):
    report = (
        "```\n>>> discount(5)\nNameError: name 'discount' is not defined\n"
        ">>> discounted(mine)  # fine\n7\n```\n`discounted(5)` should be 5."
    )
    assert len(read_ticket(Ticket(title="", body=report)).examples) == 3
    assert unused_in(workspace, report) == ()
