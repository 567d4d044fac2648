"""Every surface opens with the worst thing, shows a few findings, and folds the rest."""

import io
import re

import pytest
from rich.console import Console

from tests.support.results import DIFF, FILE, SOURCES, full_result, mutant
from traceback_bot.domain.finding import Drift, HeldOut, finding
from traceback_bot.domain.mutant import Audit
from traceback_bot.domain.result import DoneTest, Result, WeakenedTest
from traceback_bot.domain.status import Status
from traceback_bot.github.check_run import annotations
from traceback_bot.report import html
from traceback_bot.report.findings import LOOKS, cause_and_change
from traceback_bot.report.formats import sarif
from traceback_bot.report.markdown.pages import Context, report
from traceback_bot.report.terminal import print_result

CRASH = "`fee(0)` was 5, and now raises KeyError."
REVIEW = Result(
    run="r1",
    job="verify",
    status=Status.GAP,
    reason="evidence_against",
    message=CRASH,
    tests_passed=3,
    conditions={"held_out": "unmet"},
    condition_notes={"held_out": CRASH},
    findings=(
        finding("likely_bug", CRASH, file=FILE, line=2, test="t.py::a", patch="+assert fee(0)\n"),
        finding("behaviour_change", "`fee(2)` was 5, and is now 9.", file=FILE, line=3),
        *(finding("test_gap", f"Gap number {n}.", file=FILE, line=n) for n in range(1, 6)),
    ),
)


def in_a_terminal(result):
    stream = io.StringIO()
    print_result(result, Console(file=stream, width=100), SOURCES, brief=True)
    return stream.getvalue()


def on_the_page(result):
    body = html.export(result, [], SOURCES).partition('id="status"')[2]
    return re.sub(r"</?code>", "`", body)


SURFACES = [in_a_terminal, lambda result: report(result, SOURCES), on_the_page]


@pytest.mark.parametrize("render", SURFACES)
def test_the_worst_thing_comes_before_the_status(render):
    text = render(REVIEW)
    assert text.index("Likely bug") < text.index(CRASH) < text.index("Verification gap remains")


@pytest.mark.parametrize("render", SURFACES)
def test_the_sixth_finding_is_folded(render):
    shown, fold, _ = render(REVIEW).partition("2 more findings")
    assert fold
    assert re.findall(r"Gap number (\d)", shown) == ["1", "2", "3"]


@pytest.mark.parametrize("render", SURFACES[:2])
def test_the_worst_thing_is_said_once(render):
    assert render(REVIEW).count(CRASH) == 1


@pytest.mark.parametrize("render", SURFACES)
def test_the_headline_says_that_time_ran_out(render):
    assert "time ran out" not in render(REVIEW)
    assert "gap remains: time ran out" in render(REVIEW.model_copy(update={"out_of_time": True}))


@pytest.mark.parametrize("part", ["label", "mark", "colour", "emoji", "tone"])
def test_no_two_kinds_look_alike(part):
    assert len({getattr(look, part) for look in LOOKS.values()}) == 4


def test_code_scanning_and_the_check_run_get_the_worst_first():
    (run,) = sarif(REVIEW)["runs"]
    first = [(each["ruleId"], each["level"]) for each in run["results"][:2]]
    assert first == [("likely-bug", "error"), ("behaviour-change", "warning")]
    assert run["properties"]["headline"].startswith(f"Likely bug: {CRASH}")
    marks = [(each.line, each.level) for each in annotations(REVIEW, SOURCES, "")]
    assert marks == [(2, "failure"), (3, "warning")]


@pytest.mark.parametrize("render", SURFACES)
def test_a_result_from_before_there_were_findings_still_shows_its_evidence(render):
    fields = {
        "findings": (),
        "broken_tests": ("t.py::test_broken",),
        "weakened_tests": (WeakenedTest(id="t.py::test_loose", kind="xfail"),),
        "audit": Audit(mutants=(mutant("100", "99"),)),
    }
    text = render(REVIEW.model_copy(update=fields)).replace("\\", "")
    assert all(part in text for part in ("test_broken", "test_loose", "= 99:"))


def test_a_pull_request_leads_with_cause_and_change_in_a_few_words():
    result = Result(
        run="r1",
        job="fix",
        status=Status.VERIFIED,
        reason="verified",
        diff=DIFF,
        repaired=("discounted",),
        done_test=DoneTest(id="t.py::test_100", tests=(), before="100", passes_after=True),
        held_out=HeldOut(drift=(Drift(call="discounted(100)", before="100", after="90"),)),
        conditions=full_result().conditions,
    )
    body = report(result, SOURCES, Context(is_a_proposal=True))
    top = body.partition("<details>")[0]
    parts = [
        "The cause is in `discounted`: `if amount > 100:` should be `if amount >= 100:`.",
        "+    if amount >= 100:",
        "`discounted(100)` was `100`, and is now `90`.",
        "Verified within scope",
    ]
    assert [top.index(part) for part in parts] == sorted(map(top.index, parts))
    assert top.startswith(parts[0]) and len(top.split()) < 80
    assert not re.search(r"\||done-test|held.out|rival", body, re.IGNORECASE)


@pytest.mark.parametrize(
    ("rows", "said"),
    [
        (
            [
                "-return total(items, rate) if count > 1 else none",
                "+return total(items, rate) if count >= 1 else none",
            ],
            ": `count > 1` should be `count >= 1`.",
        ),
        (["+if not items:", "+    return 0"], ", which lacks the 2 lines below."),
        (["-items.sort()"], ", which should not have the 1 line below."),
        (["-a", "-b", "+c"], ", where the patch rewrites 2 lines."),
    ],
)
def test_each_shape_of_patch_is_put_in_words(rows, said):
    result = Result(run="r1", job="fix", diff="\n".join(rows), repaired=("f",))
    assert cause_and_change(result) == f"The cause is in `f`{said}"
