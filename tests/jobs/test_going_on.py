"""The actions that a report names, carried out: answers, corrections, and running again."""

import re
import shlex
import sys
from pathlib import Path

import pytest

from tests.support.projects import commit_all, copy_fixture, traceback, traceback_json, write_files
from tests.support.questions import FEES, FEES_GOAL, PINNED
from traceback_bot import api
from traceback_bot.config.load import load_settings
from traceback_bot.domain.errors import UsageError
from traceback_bot.domain.ticket import Ticket
from traceback_bot.issues import read_ticket
from traceback_bot.jobs.answers import read_answer
from traceback_bot.jobs.settling import retry_of
from traceback_bot.report.next_steps import next_steps
from traceback_bot.store.runs import RunFolder

SETTINGS = {"python": sys.executable, "allow_unsandboxed": True, "workers": 1}
ASKED = "from fees import fee\nassert fee(2) == ..."
NOTHING = Ticket(title="")


def follow(result, words):
    """Types the command that the report suggests."""
    (command,) = (step.command for step in next_steps(result) if words in step.command)
    return api.Result.model_validate(traceback_json(*shlex.split(command)[1:])[1])


@pytest.mark.parametrize(
    ("answer", "snippet", "kind", "text"),
    [
        ("6", ASKED, "value", "6"),
        (" `-6.5` ", ASKED, "value", "-6.5"),
        ("it should return 'six'", ASKED, "value", "'six'"),
        ("None", "fee(2) == <expected>", "value", "None"),
        ("(1, 2)", "x = 1; fee(2) == ...", "value", "(1, 2)"),
        ("raise ValueError", ASKED, "raises", "ValueError"),
        ("KeyError", ASKED, "raises", "KeyError"),
        ("Yes.", "assert fee(2) == 6", "value", "6"),
        ("7", "assert fee(2) == 6", "value", "7"),
        ("fee(2) == 8", "assert other(1) == ...", "value", "8"),
    ],
)
def test_a_short_answer_is_read_with_its_question(answer, snippet, kind, text):
    whole = read_answer(answer, snippet, NOTHING)
    (example,) = read_ticket(Ticket(title="", answers=(whole,))).examples
    assert (example.call.expression, example.expect.kind) == ("fee(2)", kind)
    assert example.expect.text == text


def test_a_short_answer_may_build_its_value():
    assert read_answer("Decimal('6')", ASKED, NOTHING).endswith("fee(2) == Decimal('6')")


@pytest.mark.parametrize(
    ("answer", "snippet"),
    [
        ("6", None),
        ("6", "assert fee(...) == ..."),
        ("6", "assert fee(1) == ...\nassert fee(2) == ..."),
        ("6", "outdated t.py::t"),
        ("yes", ASKED),
        ("yes", None),
        ("no", "assert fee(2) == 6"),
        ("cheaper", ASKED),
        ("1,000", ASKED),
        ("fee(3)", ASKED),
        ("6 or 7", ASKED),
        ("outdated t.py::t\nassert fee(2 ==", None),
    ],
)
def test_a_short_answer_is_never_guessed_at(answer, snippet):
    with pytest.raises(UsageError, match="give a call and its result"):
        read_answer(answer, snippet, NOTHING)


def test_a_slip_in_an_answer_loses_nothing_and_can_be_corrected(make_project):
    asked = api.fix(FEES_GOAL, repo=make_project(FEES), **SETTINGS)
    folder, patch = RunFolder.named(asked.run), Path(asked.patch).read_bytes()
    right = asked.held_out.disputes[0].ours
    with pytest.raises(UsageError, match="no answer to take back"):
        api.resume(asked.run, undo=True)

    slipped = api.resume(asked.run, expect="'a long way off'")
    assert (slipped.patch, folder.earlier_diff.read_bytes()) == (None, patch)
    with pytest.raises(UsageError):
        api.resume(asked.run, undo=True, expect="no idea")
    assert api.show(asked.run) == slipped

    steps = len(folder.state().steps)
    back = follow(slipped, "--undo")
    assert (back.question, back.answers) == (asked.question, ())
    assert (Path(back.patch).read_bytes(), len(folder.state().steps)) == (patch, steps)

    api.resume(asked.run, expect="'a long way off'")
    corrected = api.resume(asked.run, expect=right)
    assert (corrected.reason, "days * 3" in corrected.diff) == ("verified", True)


def test_whether_tests_pin_the_bug_takes_yes_and_no(tmp_path):
    shop = copy_fixture("shop", tmp_path / "shop")
    write_files(shop, PINNED)
    asked = api.fix(issue=shop / "issue.md", repo=shop, **SETTINGS)
    assert "pin the bug?" in asked.question

    no = follow(asked, "--expect no")
    assert (no.reason, no.patch) == ("no_repair", None)
    assert "test_pin, which must keep passing" in no.message

    yes = api.resume(asked.run, expect="yes")
    assert (yes.status, yes.reason, yes.question) == (api.Status.GAP, "weak_tests", None)
    assert yes.diff == asked.diff
    assert "likely_bug" not in {found.kind for found in yes.findings}

    write_files(shop, {name: text.replace("== 100", "== 90") for name, text in PINNED.items()})
    assert follow(yes, "retry").reason == "verified"


def test_a_mended_project_is_run_again_with_the_report_and_the_answers(make_project):
    repo = make_project({**FEES, "conftest.py": "import not_installed\n"})
    blocked = api.fix(FEES_GOAL, repo=repo, **SETTINGS)
    blocked = api.resume(blocked.run, expect="fee(7) == 21")
    assert blocked.reason == "suite_does_not_start"
    (repo / "conftest.py").unlink()
    again = follow(blocked, "retry")
    assert (again.reason, again.answers) == ("verified", ("fee(7) == 21",))
    assert api.show(blocked.run) == blocked


def test_running_again_keeps_the_flags_and_takes_what_the_file_now_says(make_project, monkeypatch):
    config = ".github/traceback.yml"
    repo = make_project({**FEES, config: "max-calls: 3\npytest-args: -k nothing\nmodel: filed\n"})
    monkeypatch.setenv("OPENAI_BASE_URL", "http://127.0.0.1:9/v1")
    request = api.Request(job="audit", repo=repo, commit=commit_all(repo), paths=("fees.py",))
    folder = RunFolder.named(api.create(request, load_settings(repo, {"model": "flagged"})))
    monkeypatch.delenv("OPENAI_BASE_URL")
    write_files(repo, {config: "max-calls: 9\nmodel: filed\n"})
    again, settings = retry_of(folder, None, {"workers": 1}, close_gaps=True)
    assert (again.commit, again.paths, again.close_gaps) == (None, ("fees.py",), True)
    assert (settings.max_calls, settings.pytest_args, settings.workers) == (9, (), 1)
    assert (settings.model, settings.base_url) == ("flagged", "http://127.0.0.1:9/v1")


def test_an_audit_goes_from_a_time_limit_and_a_damaged_result_to_closed_gaps(make_project):
    cut = api.audit(repo=make_project(FEES), time_limit=0.001, **SETTINGS)
    weak = follow(cut, "--time-limit")
    assert (weak.run, weak.reason) == (cut.run, "weak_tests")

    (RunFolder.named(cut.run).path / "result.json").write_text("{")
    assert re.search(r"audit +Unreadable +The whole project", traceback("runs").stdout)
    assert api.resume(cut.run).audit == weak.audit

    assert follow(weak, "--close-gaps").flagged_tests
