"""The controller decides: what a model offers is refused unless real runs bear it out."""

from pathlib import Path

import pytest

from tests.support.model_server import (
    DROP,
    SHOP_EDIT,
    SHOP_GAPS,
    SHOP_GOAL,
    SHOP_PLAN,
    ModelServer,
    edit,
    edits,
    gap_tests,
    plan,
    reply,
)
from tests.support.projects import copy_fixture, traceback, traceback_json, write_files
from traceback_bot.domain.proposal import FLAG

IMPORT = "from shop.pricing import discounted\n\n\n"
CONDITION = "    if amount > 100:"


@pytest.fixture
def shop(tmp_path):
    return copy_fixture("shop", tmp_path / "shop")


def fix(repo, *flags, unsandboxed=True, **scripts):
    scripts = {"planner": [SHOP_PLAN], "repairer": [SHOP_EDIT], **scripts}
    where = ("--allow-unsandboxed",) if unsandboxed else ("--sandbox", "none")
    with ModelServer(**scripts) as server:
        arguments = ("--repo", repo, "--goal", SHOP_GOAL, *server.flags, *where, *flags)
        return *traceback_json("fix", *arguments), server


def a_test(body):
    return plan(f"{IMPORT}def test_edge():\n    {body}\n")


def test_done_tests_that_fail_for_no_reported_reason_are_refused(shop):
    passes = a_test("assert discounted(200) == 180")
    imports = plan(
        "from shop.pricing import rebate\n\n\ndef test_edge():\n    assert rebate(100)\n"
    )
    mistyped = a_test("assert discounted(100, 1) == 90")
    code, result, server = fix(shop, planner=[passes, imports, mistyped])
    assert (code, result["reason"], result["done_test"]) == (3, "not_reproduced", None)
    assert "TypeError" in result["message"]
    told = server.asked("planner")[-1].text
    assert "passes on the original code" in told and "ImportError" in told
    assert not server.asked("repairer")


def test_a_done_test_that_asserts_no_result_cannot_be_verified(shop):
    code, result, _ = fix(shop, planner=[a_test("assert discounted(100) != 100")])
    assert (code, result["conditions"]["reproduced"]) == (1, "unmet")


def test_a_patch_to_a_forbidden_file_is_refused(shop):
    config = ("pyproject.toml", 'testpaths = ["tests"]', 'testpaths = ["none"]')
    both = edits(("shop/pricing.py", CONDITION, "    if amount >= 100:"), config)
    code, result, _ = fix(shop, repairer=[both])
    assert (code, result["reason"], result["patch"]) == (3, "file_not_allowed", None)
    assert "pyproject.toml" in result["message"]


def test_a_patch_that_breaks_another_test_is_refused(shop):
    code, result, server = fix(
        shop, repairer=[edit("shop/pricing.py", CONDITION, "    if amount:")]
    )
    assert (code, result["reason"], result["patch"]) == (4, "no_progress", None)
    assert "test_small_orders_pay_full_price" in server.asked("repairer")[1].text
    assert (len(server.asked("planner")), len(server.asked("repairer"))) == (2, 4)


def test_a_lucky_pass_is_counted_and_rewound(shop):
    lucky = edit("shop/pricing.py", CONDITION, "    if amount >= 100 and amount % 50 == 0:")
    code, result, server = fix(shop, repairer=[lucky, SHOP_EDIT])
    assert (code, len(result["lucky_passes"]), len(result["rewinds"])) == (0, 1, 1)
    first, second = server.asked("repairer")
    assert "discounted(110)" not in first.text and "discounted(110)" in second.text
    assert "% 50" not in result["diff"]


def test_a_sealed_case_that_no_patch_meets_becomes_a_question(shop):
    test = f"{IMPORT}def test_edge():\n    assert discounted(100) == 90\n"
    planner = [plan(test, "assert discounted(300) == 12")]
    code, result, _ = fix(shop, "--max-calls", "3", planner=planner)
    assert (code, result["reason"], result["lucky_passes"]) == (1, "needs_answer", [])
    assert "discounted(300)" in result["question"] and not result["flagged_tests"]


def test_gap_tests_that_kill_nothing_or_fail_are_refused(shop):
    useless = gap_tests(
        f"{IMPORT}def test_idle():\n    assert discounted(5) == 5\n\n\n"
        "def test_untrue():\n    assert discounted(99) == 0\n"
    )
    # With no sandbox there are no generated inputs, so the search cannot close the gap itself.
    code, result, server = fix(shop, unsandboxed=False, gap_closer=[useless])
    assert len(server.asked("gap_closer")) == 2
    assert (code, result["status"], result["reason"]) == (
        1,
        "verification_gap_remains",
        "weak_tests",
    )
    patch = Path(result["patch"]).read_text()
    assert not result["flagged_tests"] and "test_idle" not in patch and "test_untrue" not in patch


def test_a_gap_test_that_kills_a_survivor_is_kept_and_flagged(shop):
    _, result, server = fix(shop, unsandboxed=False, gap_closer=[SHOP_GAPS])
    assert len(server.asked("gap_closer")) == 1
    (flagged,) = result["flagged_tests"]
    assert flagged["id"].endswith("test_an_order_of_99_dollars_pays_full_price")
    assert FLAG in Path(result["patch"]).read_text()


def test_an_allowed_edit_to_a_test_is_flagged_and_never_verified(shop):
    write_files(
        shop, {"tests/test_pin.py": f"{IMPORT}def test_pin():\n    assert discounted(100) == 100\n"}
    )
    pin = (
        "tests/test_pin.py",
        "    assert discounted(100) == 100",
        "    assert discounted(100) == 90",
    )
    both = edits(("shop/pricing.py", CONDITION, "    if amount >= 100:"), pin)
    allow = ("--allow", "shop/**", "--allow", "tests/test_pin.py")
    code, result, _ = fix(shop, *allow, repairer=[both])
    assert (code, result["conditions"]["no_regression"]) == (1, "unmet")
    assert result["flagged_tests"][0]["id"] == "tests/test_pin.py::test_pin"
    assert f"+# {FLAG}\n def test_pin" in Path(result["patch"]).read_text()


def test_a_dropped_server_fails_the_run_and_resuming_repeats_no_call(shop):
    code, failed, _ = fix(shop, repairer=[DROP])
    assert (code, failed["status"]) == (5, "failed")
    with ModelServer(repairer=[SHOP_EDIT]) as server:
        code, result = traceback_json("resume", failed["run"], "--base-url", server.url)
    assert (code, [request.role for request in server.requests]) == (0, ["repairer"])
    assert result["model_calls"] == failed["model_calls"] + 1


def unsure_of(case):
    return SHOP_PLAN.replace(
        "sealed_2():\n    assert discounted(110) == 99", f"sealed_unsure():\n    {case}"
    )


def test_failing_an_unsure_case_asks_a_question_and_rejects_no_patch(shop):
    scripts = {"planner": [unsure_of("assert discounted(99.5) == 89.55")], "repairer": [SHOP_EDIT]}
    with ModelServer(**scripts, gap_closer=[SHOP_GAPS]) as server:
        flags = ("--repo", shop, "--goal", SHOP_GOAL, "--allow-unsandboxed", *server.flags)
        _, result = traceback_json("fix", *flags)
        assert (result["reason"], result["lucky_passes"]) == ("needs_answer", [])
        assert "`discounted(99.5)` give: 99.5" in result["question"]
        assert len(server.asked("repairer")) == 1
        assert "Another patch" not in traceback("show", "last").stdout
        code, result = traceback_json("resume", "last", "--expect", "discounted(99.5) == 99.5")
    assert (code, result["question"]) == (0, None), result["message"]


def test_meeting_an_unsure_case_is_no_evidence(shop):
    code, result, _ = fix(shop, planner=[unsure_of("assert discounted(110) == 99")])
    assert (code, result["held_out"]["sealed_cases"]) == (0, 1), result["message"]


def test_the_gap_closer_says_why_it_skips_and_the_gap_stays(make_project):
    code = "import os\n\n\ndef tag():\n    return 7 if os.getpid() < 0 else 0\n"
    test = "from tags import tag\n\n\ndef test_tag():\n    assert tag() == 0\n"
    project = make_project({"tags.py": code, "test_tags.py": test})
    skipped = [{"mutant": number, "why": "No process has\nsuch an id."} for number in range(40)]
    with ModelServer(gap_closer=[reply("none", skipped=skipped)]) as server:
        flags = ("--repo", project, "--close-gaps", "--allow-unsandboxed", *server.flags)
        _, result = traceback_json("audit", *flags)
    (seven, *_) = (m for m in result["audit"]["mutants"] if m["original"] == "7")
    assert (result["reason"], seven["skipped"]) == ("weak_tests", "No process has such an id.")
    assert result["model_calls"] == 1
    assert "A model wrote no test for it" in " ".join(traceback("show", "last").stdout.split())


def test_a_repairer_that_gives_up_is_quoted(shop):
    code, result, _ = fix(shop, repairer=[reply("give_up", summary="The rate is\nin a database.")])
    assert (code, result["reason"]) == (4, "no_progress")
    assert '"The rate is in a database."' in result["message"]


def test_a_patch_that_breaks_a_test_of_the_bug_is_offered_after_the_repairer_stands_by_it(shop):
    pins = f"{IMPORT}def test_pins():\n    assert discounted(100) == 100\n"
    write_files(shop, {"tests/test_pins.py": pins})
    _, result, _ = fix(shop, repairer=[SHOP_EDIT, reply("give_up", summary="It pins the bug.")])
    assert result["reason"] == "needs_answer" and "amount >= 100" in result["diff"]
    assert result["broken_tests"] == ["tests/test_pins.py::test_pins"]
