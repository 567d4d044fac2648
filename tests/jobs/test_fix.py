"""`fix` from end to end, with no model."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.projects import (
    FIXTURES,
    commit_all,
    copy_fixture,
    git,
    traceback,
    traceback_json,
    write_files,
)
from tests.support.watching import fingerprint, processes_under
from traceback_bot import api
from traceback_bot.domain.proposal import FLAG

IMPORT = "from shop.pricing import discounted\n\n\n"


@pytest.fixture
def shop(tmp_path):
    return copy_fixture("shop", tmp_path / "shop")


def fix(repo, *flags):
    flags = flags or ("--issue", repo / "issue.md")
    return traceback_json("fix", "--repo", repo, "--allow-unsandboxed", *flags)


def run_pytest(repo):
    command = [sys.executable, "-B", "-m", "pytest", "-q", "-p", "no:cacheprovider"]
    return subprocess.run(command, cwd=repo, capture_output=True, text=True)


@pytest.mark.parametrize("sandbox", ["auto", "none"])
def test_the_demo_goes_the_whole_way(sandbox, tmp_path):
    before = fingerprint(FIXTURES / "shop")
    code, result = traceback_json("demo", "--sandbox", sandbox, cwd=tmp_path)

    assert (code, result["status"]) == (0, "verified_within_scope"), result["message"]
    assert set(result["conditions"].values()) == {"met"}
    assert result["done_test"]["before"].startswith("AssertionError")
    assert "+    if amount >= 100:" in result["diff"]
    assert result["held_out"]["ran"] and result["held_out"]["sealed_cases"] >= 1
    (ninety_nine,) = [m for m in result["audit"]["mutants"] if m["replacement"] == "99"]
    assert ninety_nine["killed_by"] in [test["id"] for test in result["flagged_tests"]]
    assert result["model_calls"] == 0
    assert fingerprint(FIXTURES / "shop") == before


def test_the_patch_proves_itself_outside_the_bot(shop):
    before = fingerprint(shop)
    _, result = fix(shop)
    home = Path(os.environ["TRACEBACK_HOME"])
    assert fingerprint(shop) == before
    assert not processes_under(home) and not list(home.glob("work/*"))

    git(shop, "apply", result["patch"])
    assert run_pytest(shop).returncode == 0
    assert FLAG in (shop / "tests/test_pricing.py").read_text()
    pricing = shop / "shop/pricing.py"
    repaired = pricing.read_text()
    for wrong, test in ((">= 99", result["flagged_tests"][0]), ("> 100", result["done_test"])):
        pricing.write_text(repaired.replace(">= 100", wrong))
        assert f"FAILED {test['id']}" in run_pytest(shop).stdout


def test_failing_and_flaky_tests_are_set_aside_and_named(shop):
    troubled = """
        import sys

        def test_broken():
            assert 1 == 2

        def test_only_alone():
            assert "test_pricing" not in sys.modules
    """
    write_files(shop, {"tests/test_troubled.py": troubled})
    code, result = fix(shop)
    aside = {entry["test"].partition("::")[2]: entry["why"] for entry in result["set_aside"]}
    assert (code, aside) == (0, {"test_broken": "fails", "test_only_alone": "flaky"})


def test_an_existing_failing_test_can_define_done(shop):
    test = f"{IMPORT}def test_edge():\n    assert discounted(100) == 90\n"
    write_files(shop, {"tests/test_edge.py": test})
    commit_all(shop)
    _, result = fix(shop, "--test", "tests/test_edge.py::test_edge")
    assert result["done_test"]["id"] == "tests/test_edge.py::test_edge"
    assert (result["conditions"]["reproduced"], result["set_aside"]) == ("met", [])
    assert "+    if amount >= 100:" in result["diff"]


def test_prose_alone_is_blocked_until_someone_answers(shop):
    code, blocked = fix(shop, "--goal", "orders of exactly 100 dollars must get the discount")
    assert (code, blocked["status"], blocked["patch"]) == (3, "blocked", None)
    assert blocked["question"] and blocked["done_test"] is None

    refused = traceback("resume", blocked["run"], "--expect", "it should be cheaper")
    assert refused.returncode == 2 and "f(0, 3) == 7" in refused.stderr

    code, result = traceback_json("resume", blocked["run"], "--expect", "discounted(100) == 90")
    assert (code, result["run"]) == (0, blocked["run"]), result["message"]


def test_a_report_that_does_not_reproduce_is_blocked(shop):
    code, result = fix(shop, "--goal", "discounted(200) should be 180")
    assert (code, result["done_test"], result["patch"]) == (3, None, None)


def test_a_bug_beyond_the_search_ends_at_the_attempt_limit(shop):
    code, result = fix(shop, "--goal", "discounted(70) should be 'seventy dollars and no cents'")
    assert (code, result["status"], result["reason"]) == (4, "attempt_limit_reached", "no_repair")
    assert result["done_test"] and result["patch"] is None


def test_tests_that_pin_the_bug_are_named_and_left_alone(shop):
    pin = f"{IMPORT}def test_pin():\n    assert discounted(100) == 100\n"
    write_files(shop, {"tests/test_pin.py": pin})
    code, result = fix(shop)
    assert (code, result["conditions"]["no_regression"]) == (1, "unmet")
    assert result["broken_tests"] == ["tests/test_pin.py::test_pin"]
    assert "test_pin.py" not in Path(result["patch"]).read_text()


def test_the_api_reports_its_steps_in_order(shop):
    events = []
    settings = {"python": sys.executable, "allow_unsandboxed": True}
    result = api.fix(issue=shop / "issue.md", repo=shop, listener=events.append, **settings)
    stages = list(dict.fromkeys(event.stage for event in events if event.stage))
    assert " ".join(stages) == "baseline define_done repair held_out audit close_gaps status"
    assert result.status is api.Status.VERIFIED
    assert api.show(result.run) == api.resume(result.run) == api.runs()[0] == result
