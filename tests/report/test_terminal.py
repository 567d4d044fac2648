import io
import re
import shlex

import pytest
from rich.console import Console

from tests.support.results import SOURCES, audit_result, full_result, mutant
from traceback_bot.domain.result import Result
from traceback_bot.domain.status import Status
from traceback_bot.report import wording
from traceback_bot.report.diffs import small_diff
from traceback_bot.report.next_steps import next_steps
from traceback_bot.report.terminal import print_result

EXAMPLE = "traceback resume r1 --expect 'assert CALL == VALUE'"


def printed(result, sources=SOURCES, encoding="utf-8", **options):
    stream = io.TextIOWrapper(io.BytesIO(), encoding=encoding)
    print_result(result, Console(file=stream, width=100, **options), sources)
    stream.seek(0)
    return stream.read()


def test_the_report_runs_from_the_worst_finding_to_the_next_command():
    report = printed(full_result())
    parts = [
        "Behaviour change: `discounted(99.9)` was 99.9, and is now 89.91",
        "Verification gap remains: a question needs an answer",
        "assert discounted(99.9) == 99.9",
        "+ if amount >= 99:",
        "Code that runs in a subprocess.",
        "Reproduced",
        "assert discounted(100) == 90",
        "+    if amount >= 100:",
        "2 unseen examples, old against new on 1,400 generated inputs and 1 other patch",
        "1 of 5 mutants killed",
        "Missed by tests/test_pricing.py::test_large and 3 more",
        "agent-written, flagged for review",
        "Question\n  What should discounted(99.5) return",
        "traceback resume r1 --expect",
    ]
    places = [report.index(part) for part in parts]
    assert places[0] == 0
    assert places == sorted(places)


def worst_of(result, job, status):
    return result.findings and job != "audit" and status is Status.GAP


@pytest.mark.parametrize("job", ["fix", "verify", "audit"])
@pytest.mark.parametrize("status", [*Status, None])
def test_no_report_says_fixed(job, status):
    for result in (Result(run="r1", job=job), full_result()):
        report = printed(result.model_copy(update={"job": job, "status": status}))
        after_the_worst = report.partition("\n")[2] if worst_of(result, job, status) else report
        assert after_the_worst.startswith(status.label if status else "Unfinished")
        assert "fixed" not in report.lower()


def test_untrusted_text_is_neither_markup_nor_an_escape():
    text = "[red]x[/nope]:smile:\x1b]0;title\x07\x1b[2J\x9b2J\r\u202e\udc80"
    report = printed(full_result(text), force_terminal=True, color_system="standard")
    without_our_styles = re.sub(r"\x1b\[[\d;]*m", "", report)
    assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]", without_our_styles)
    assert "[red]x[/nope]:smile:\\x1b]0;title\\x07" in without_our_styles


def test_no_color_means_no_escapes(monkeypatch):
    options = {"force_terminal": True, "color_system": "standard"}
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "\x1b" in printed(full_result(), **options)
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b" not in printed(full_result(), **options)


def test_an_ascii_terminal_gets_the_whole_report():
    report = printed(full_result("é"), encoding="ascii")
    assert "+ Reproduced" in report
    assert "discount\\xe9" in report


def test_a_long_list_of_survivors_says_how_many_it_left_out():
    report = printed(audit_result(*(mutant("100", str(n)) for n in range(60))))
    assert report.count("+ if amount") == 50
    assert "more survivors: 10" in report


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_small_diff_shows_whole_lines(end):
    source = f"def f():{end}    return g('é\f',{end}             1)  # why{end}x = 2{end}"
    changed = mutant(f"g('é\f',{end}             1)", "None", source=source)
    assert small_diff(changed, {changed.file: source}) == [
        "- return g('é\f',",
        "-          1)  # why",
        "+ return None  # why",
    ]


@pytest.mark.parametrize("sources", [None, {"shop/pricing.py": "another version\n" * 9}])
def test_a_small_diff_falls_back_to_the_span(sources):
    assert small_diff(mutant("100", "99"), sources) == ["- 100", "+ 99"]


def test_a_score_is_never_rounded_up_to_all():
    mutants = (mutant("100", "99"), *[mutant("100", "101", "killed")] * 9999)
    assert "Score 99.9%." in wording.audit_summary(audit_result(*mutants))


CAUGHT, MISSED = mutant("1", "2", "killed"), mutant("1", "0")
NOT_RUN = mutant("1", "3", "not_run")
OFFERED = mutant("1", "4", "killed", killer_is_offered=True)


@pytest.mark.parametrize(
    ("result", "said"),
    [
        (
            audit_result(*[CAUGHT] * 9, MISSED, *[NOT_RUN] * 13),
            "Score 90%, from the 10 that ran (likely 55.4% to 99.7% for all).",
        ),
        (audit_result(CAUGHT, OFFERED), "Score 50%; 100% with the offered tests."),
        (
            audit_result(CAUGHT, mutant("1", "0", possibly_equivalent=True)),
            "Score 50%; 100% without those possibly equivalent.",
        ),
        (audit_result(CAUGHT, MISSED, base="abc"), "Score 50% on the changed lines."),
        (audit_result(CAUGHT, NOT_RUN, status=Status.STOPPED), "killed, 1 not run."),
        (audit_result(NOT_RUN, status=Status.BLOCKED), "killed, 1 not run."),
    ],
)
def test_a_score_says_what_it_is_of(result, said):
    assert wording.audit_summary(result).endswith(said)


@pytest.mark.parametrize(
    ("status", "reason", "commands"),
    [
        (Status.VERIFIED, "verified", ["traceback apply r1"]),
        (Status.GAP, "weak_tests", [EXAMPLE, "traceback apply r1 --force"]),
        (Status.GAP, "evidence_against", [EXAMPLE]),
    ],
)
def test_only_a_patch_with_no_evidence_against_it_is_offered(status, reason, commands):
    result = Result(run="r1", job="fix", status=status, reason=reason, patch="patch.diff")
    assert [step.command for step in next_steps(result)] == commands


def test_the_suggested_answer_is_one_shell_word():
    result = full_result("'; echo $HOME")
    assert shlex.split(next_steps(result)[0].command)[-2:] == ["--expect", result.snippet]


def test_a_run_that_checked_nothing_is_not_headed_verified():
    result = audit_result(status=Status.VERIFIED, reason="nothing_to_check")
    assert printed(result).startswith("Nothing to check\n")
