"""Each role and each mode, on one real workspace, against a scripted server."""

from contextlib import contextmanager
from dataclasses import replace

import jinja2
import pytest

from tests.support import books
from tests.support.briefs import brief_for, workspace_with_baseline
from tests.support.model_server import (
    ModelServer,
    as_tool_call,
    cut_off,
    edit,
    http_error,
    look,
    plan,
    reply,
    run,
    tool_calls,
)
from tests.support.projects import write_project
from tests.support.workspaces import workspace_on
from traceback_bot.calls import check_examples
from traceback_bot.domain.errors import Blocked, LimitReached
from traceback_bot.domain.patch import NO_CHANGE
from traceback_bot.domain.proposal import Attempt
from traceback_bot.issues import read_ticket, ticket_from_goal
from traceback_bot.llm.request import estimate_tokens
from traceback_bot.repair.interface import DoneBrief, GapBrief, RepairBrief
from traceback_bot.repair.model.prompt import render
from traceback_bot.repair.model.proposer import ModelProposer
from traceback_bot.repair.model.task import first_prompt
from traceback_bot.store.budget import Ledger
from traceback_bot.store.journal import FORMAT, Journal
from traceback_bot.testrun import run_suite
from traceback_bot.verify.regression import take_baseline
from traceback_bot.workspace.syntax import mutants

PLAN = plan(books.TEST, books.SEALED, symptom="raises", exception="ZeroDivisionError")
FIX = edit("books/report.py", "in entries if amount]", "in entries]")
TOO_LONG = http_error(400, "Too long", code="context_length_exceeded")
RECORDING = "recorded while the test failed"
# Far more source than a prompt holds, none of it about statements.
BULK = {
    f"books/extra_{module}.py": "".join(
        f'def convert_{module}_{n}(value):\n    """Scales a value."""\n    return value * {n}\n\n\n'
        for n in range(60)
    )
    for module in range(30)
}


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    with workspace_on(
        write_project(tmp_path_factory.mktemp("books"), books.FILES | BULK)
    ) as workspace:
        yield workspace


@pytest.fixture(scope="module")
def scripted(workspace, tmp_path_factory):
    @contextmanager
    def scripted(*script, **settings):
        usual = workspace.settings
        with ModelServer(planner=script, repairer=script, gap_closer=script) as server:
            workspace.settings = usual.model_copy(
                update={"model": "m", "base_url": server.url} | settings
            )
            journal = Journal(tmp_path_factory.mktemp("run") / "journal.jsonl")
            request = {"job": "fix", "repo": str(workspace.project.folder)}
            journal.record("created", data={"format": FORMAT, "request": request})
            try:
                yield ModelProposer(workspace, Ledger(journal, workspace.settings)), server.requests
            finally:
                workspace.settings = usual

    return scripted


@pytest.fixture(scope="module")
def done_brief(workspace):
    ticket = ticket_from_goal(books.GOAL)
    return DoneBrief(ticket, read_ticket(ticket), take_baseline(workspace))


@pytest.fixture(scope="module")
def brief(workspace, scripted, done_brief):
    with scripted(PLAN) as (proposer, _):
        made = proposer.define_done(done_brief)
    failure = run_suite(workspace, made.patch, made.tests).failures[made.tests[0]]
    reading, baseline = done_brief.reading, done_brief.baseline
    return RepairBrief(reading, made.patch, made.tests, failure, made.shown, baseline)


def test_a_prompt_fails_on_a_missing_variable():
    with pytest.raises(jinja2.UndefinedError):
        render("correction")


def test_the_planner_is_shown_the_api_that_the_prose_is_about(scripted, done_brief):
    with scripted(PLAN, prompt_tokens=2500) as (proposer, requests):
        made = proposer.define_done(done_brief)
    (asked,) = requests
    assert estimate_tokens("".join(BULK.values())) > 10 * 2500 >= 10 * estimate_tokens(asked.text)
    for text in ("def statement(", "from books.report import statement", "def test_statement"):
        assert text in asked.text
    assert "return name.title()" in asked.text  # what `statement` calls, though no word matches
    assert made.tests == ("tests/test_report.py::test_zero_entries_count",)
    assert [case.expect.text for case in made.shown] == ['"Cash: 0.00"']
    (sealed,) = made.sealed
    assert sealed.expect.text == '"Bank: 365.50"'
    assert "365" not in sealed.call.model_dump_json() + made.patch.model_dump_json()


@pytest.mark.parametrize("ending", [" should be 'A: 0.00'", " crashes"])
def test_the_planner_is_shown_what_the_example_runs(scripted, done_brief, ending):
    ticket = ticket_from_goal(f"statement('a', [('a', 0)]){ending}")
    with scripted(PLAN, prompt_tokens=2500) as (proposer, requests):
        proposer.define_done(replace(done_brief, ticket=ticket, reading=read_ticket(ticket)))
        proposer.define_done(done_brief)
    by_running, by_words = (request.text for request in requests)
    # No word of either report matches `mean`. For prose, `test_statement` leads to it.
    assert "return sum(values) / count" in by_running and "/ count" in by_words
    assert "calls give today" not in by_words
    assert "ZeroDivisionError" in by_running.partition("calls give today")[2]
    assert "def test_statement" in by_running


def test_the_repairer_can_search_but_not_the_saved_report(scripted, brief):
    texts = ["mean(", "saved-copy"], ["MEAN(", " mean "], ["scales a value"]
    with scripted(*(reply("search", names=each) for each in texts), FIX) as (proposer, requests):
        assert proposer.repair(brief).patch
    found, none, many = (request.messages[-1]["content"] for request in requests[1:])
    assert "books/report.py statement\n    return f" in found and "books/sums.py mean" in found
    assert "SAVED-COPY" not in found
    assert none.startswith("No line holds")
    assert "more lines match" in many and estimate_tokens(many) < 2000


def test_the_repairer_can_run_chosen_tests_on_an_edit_that_is_not_kept(scripted, brief):
    def trial(file, new, *names):
        return reply(
            "try", f"{file}\n<<<<<<< SEARCH\n/ count\n=======\n{new}\n>>>>>>>", names=names
        )

    script = [
        trial("books/sums.py", "* 0", "test_statement"),
        trial("books/sums.py", "/ (count or 1)", "--pdb"),
        trial("books/sums.py", "/ (count or 1)", "tests/test_report.py"),
        reply("try"),
    ]
    with scripted(*script, FIX) as (proposer, requests):
        assert proposer.repair(brief).patch.files == ("books/report.py",)
    broke, unknown, passed, unchanged = (r.messages[-1]["content"] for r in requests[1:])
    assert "1 of 2 tests passed" in broke and "::test_statement fails" in broke
    assert 'is named "--pdb"' in unknown
    assert "2 of 2 tests passed" in passed
    assert "0 of 1 test passed" in unchanged and "ZeroDivisionError" in unchanged


def test_the_repairer_is_shown_callers_that_the_failing_test_never_runs(make_project):
    padding = "".join(f"def other_{n}():\n    return {n}\n\n\n" for n in range(500))
    files = {
        "sums.py": "def mean(values):\n    return sum(values) / len(values)\n",
        "page.py": f"from sums import mean\n\n\n{padding}def foot(xs):\n    return mean(xs[1:])\n",
        "test_sums.py": "from sums import mean\n\ndef test_one():\n    assert mean([41]) == 41\n",
    }
    with workspace_with_baseline(make_project(files)) as (workspace, baseline):
        made = brief_for(workspace, baseline, "sums", "assert mean([]) == 0")
        text = first_prompt(workspace, made, "read", 8000)[-1].content
    assert "def foot(xs):\n    return mean(xs[1:])" in text and "other_7" not in text
    assert "assert mean([41]) == 41" in text


def test_a_small_project_is_shown_whole_with_the_code_past_the_failure(make_project):
    files = {
        "reading.py": "def read(text):\n    return int(text)\n",
        "showing.py": "def show(kilos):\n    return '%d kg' % kilos\n",
        "test_both.py": "from reading import read\n\ndef test_one():\n    assert read('1') == 1\n",
    }
    with workspace_with_baseline(make_project(files)) as (workspace, baseline):
        made = brief_for(workspace, baseline, "reading", "assert read('2.5') == 2.5")
        assert "'%d kg' % kilos" in first_prompt(workspace, made, "read", 8000)[-1].content


def test_only_cases_that_are_unseen_and_can_run_are_sealed(workspace, scripted, done_brief):
    cases = [
        "assert statement('cash', [('a', 0)]) == 'Cash: 0.00'",
        "assert statment('a', [('a', 1)]) == 'A: 1.00'",
        "for n in (1, 2):\n        assert statement('a', [('a', n)])",
        "with pytest.raises(TypeError):\n        statement('a', None)",
        "rows = [('a', 4)]\n    text = statement('a', rows)\n    assert text == 'A: 4.00'",
        "with open(os.devnull):\n        assert statement('b', [('b', 5)]) == 'B: 5.00'",
    ]
    with scripted(plan(f"    import os{books.TEST}", *cases)) as (proposer, _):
        sealed = proposer.define_done(done_brief).sealed
    assert [(case.call.expression, case.expect.text) for case in sealed] == [
        ("statement('a', None)", "TypeError"),
        ("statement('a', rows)", "'A: 4.00'"),
        ("case_6()", "'B: 5.00'"),
    ]
    assert sealed[1].call.setup == "from books import statement\nrows = [('a', 4)]"
    assert [ran.met for ran in check_examples(workspace, NO_CHANGE, sealed)] == [True] * 3
    assert "5.00" not in sealed[2].call.setup


def test_the_planner_may_look_and_then_ask(scripted, done_brief):
    ask = reply("ask", "assert statement('a', []) == ...", question="What of no entries?")
    script = scripted(look("convert_7_41"), ask)
    with script as (proposer, requests), pytest.raises(Blocked) as blocked:
        proposer.define_done(done_brief)
    assert "def convert_7_41" in requests[1].messages[-1]["content"]
    assert blocked.value.question == "What of no entries?"
    assert blocked.value.snippet == "assert statement('a', []) == ..."


def test_with_a_given_test_the_planner_only_seals(scripted, done_brief):
    tests = ("tests/test_report.py::test_statement",)
    given = replace(done_brief, ticket=done_brief.ticket.model_copy(update={"tests": tests}))
    with scripted(PLAN) as (proposer, requests):
        made = proposer.define_done(given)
    assert "sealed cases only" in requests[0].text
    assert (made.patch, made.tests, len(made.sealed)) == (NO_CHANGE, tests, 1)


@pytest.mark.parametrize(("bad", "failure"), [("I think so.", "protocol"), (cut_off(), "length")])
def test_a_bad_reply_gets_exactly_one_follow_up(scripted, done_brief, brief, bad, failure):
    with scripted(bad, FIX) as (proposer, requests):
        assert proposer.repair(brief).patch.files == ("books/report.py",)
    assert "could not be used" in requests[1].messages[-1]["content"]
    with scripted(bad) as (proposer, requests):
        assert proposer.repair(brief).failure == failure
        with pytest.raises(LimitReached) as limit:
            proposer.define_done(done_brief)
    assert (limit.value.reason, len(requests)) == (failure, 4)


def test_a_tool_call_is_answered_as_one_and_the_tools_never_change(scripted, brief):
    looks = tool_calls(("look", {"names": ["mean"]}), ("look", {"names": ["label"]}))
    with scripted(looks, as_tool_call(FIX), mode="read") as (proposer, requests):
        by_tools = proposer.repair(brief)
    with scripted(FIX, mode="read", protocol="text") as (proposer, plain):
        assert by_tools.patch == proposer.repair(brief).patch != NO_CHANGE
    assert "tools" not in plain[0].body
    first, second = requests
    assert first.body["tools"] == second.body["tools"]
    names = [tool["function"]["name"] for tool in first.body["tools"]]
    assert names == ["edit", "give_up", "look", "search", "rewind"]
    asked, answer = second.messages[-2:]
    (call,) = asked["tool_calls"]
    assert call["function"]["arguments"] == '{"names": ["mean", "label"]}'
    assert (answer["role"], answer["tool_call_id"]) == ("tool", call["id"])
    assert "def mean" in answer["content"]


def test_a_conversation_goes_on_in_text_once_tools_are_refused(scripted, brief):
    script = [as_tool_call(look("mean")), http_error(400, "Unknown role"), FIX]
    with scripted(*script) as (proposer, requests):
        assert proposer.repair(brief).patch
    asked, answer = requests[-1].messages[-2:]
    assert asked == {"role": "assistant", "content": '{"names": ["mean"], "action": "look"}'}
    assert answer["role"] == "user"


@pytest.mark.parametrize(
    ("calls", "problem"),
    [
        ([("edit", '{"code": "half')], "not a JSON object"),
        ([("edit", "[]")], "not a JSON object"),
        ([("edit", {"code": 3})], "must be text"),
        ([("look", {"names": 3})], '"names" is wrong'),
        ([("shell", {})], '"shell" is not available'),
        ([("look", {"names": ["mean"]}), ("give_up", {})], "one at a time"),
    ],
)
def test_a_bad_tool_call_gets_a_follow_up_and_is_not_sent_back(scripted, brief, calls, problem):
    with scripted(tool_calls(*calls), as_tool_call(FIX)) as (proposer, requests):
        assert proposer.repair(brief).patch
    assert problem in requests[1].messages[-1]["content"]
    assert not any("tool_calls" in message for message in requests[1].messages)


def test_a_fence_around_a_tools_code_is_taken_off(scripted, done_brief):
    call = tool_calls(("test", {"code": PLAN.partition("\n")[2]}))
    with scripted(call) as (proposer, _):
        assert len(proposer.define_done(done_brief).sealed) == 1


def test_read_gives_source_and_runs_nothing(scripted, brief):
    with scripted(run("1 + 1"), FIX, mode="read") as (proposer, requests):
        assert proposer.repair(brief).patch
    first, second = requests
    assert "def amounts(entries):" in first.text
    assert "ZeroDivisionError" in first.text
    assert RECORDING not in first.text
    assert '"run" is not available' in second.text


def test_stepwise_runs_snippets_and_records_nothing(scripted, brief):
    snippets = [
        run("from books.report import amounts\nprint('hello')\namounts([('a', 0), ('b', 7)])"),
        run("open('made.txt', 'w')"),
        run("print(open('bug.md').read())"),
        look("bug.md"),
    ]
    with scripted(*snippets, FIX, mode="read", modes={"m": "stepwise"}) as (proposer, requests):
        assert proposer.repair(brief).patch
    ran, wrote, peeked, _ = (request.messages[-1]["content"] for request in requests[1:])
    assert RECORDING not in requests[0].text
    assert "hello" in ran
    assert "[7]" in ran
    assert "It was stopped" in wrote
    assert "FileNotFoundError" in peeked
    assert "SAVED-COPY" not in requests[-1].text


def test_recorded_gives_real_values_and_replays_a_call(scripted, brief):
    def replay(edits):
        return reply("replay", edits, call=1)

    guard = "books/sums.py\n<<<<<<< SEARCH\n/ count\n=======\n/ count if count else 41\n>>>>>>>"
    with scripted(replay(None), replay(guard), FIX, mode="recorded") as (proposer, requests):
        proposal = proposer.repair(brief)
    recording = requests[0].text.partition(RECORDING)[2]
    assert "count = 0" in recording.replace("count=0", "count = 0")
    assert "It raised ZeroDivisionError" in requests[1].messages[-1]["content"]
    assert "41" in requests[2].messages[-1]["content"]
    assert proposal.patch.files == ("books/report.py",)


def test_auto_reads_small_code_and_escalates_after_a_failure(scripted, brief):
    with scripted(FIX) as (proposer, requests):
        checkpoint = proposer.repair(brief).conversation[:2]
        proposer.repair(replace(brief, conversation=checkpoint, steering="It failed."))
    first, second = requests
    assert RECORDING not in first.text
    assert RECORDING in second.text
    assert second.text.startswith(first.text)


def test_a_spent_case_is_shown_whole_after_the_checkpoint(scripted, done_brief, brief):
    case = "rows = [('a', 0), ('b', 731)]\n    assert statement('a', rows) == 'A: 365.50'"
    with scripted(plan(books.TEST, case), FIX, mode="read") as (proposer, _):
        spent = proposer.define_done(done_brief).sealed
    with scripted(FIX, mode="read") as (proposer, requests):
        lucky = Attempt(proposal=proposer.repair(brief), verdict="lucky_pass")
        checkpoint = lucky.proposal.conversation[:2]
        proposer.repair(replace(brief, conversation=checkpoint, examples=spent, attempts=(lucky,)))
    assert ["731" in request.text for request in requests] == [False, True]
    assert requests[1].text.startswith(requests[0].text)


def test_auto_records_at_once_when_the_code_does_not_fit(scripted, done_brief, brief):
    wide = """
        from books import extra_0, extra_1, statement


        def test_wide():
            for module in (extra_0, extra_1):
                assert all(f(0) == 0 for name, f in vars(module).items() if "convert" in name)
            assert statement("cash", [("a", 0)]) == "Cash: 0.00"
        """
    with scripted(plan(wide), FIX, prompt_tokens=3000) as (proposer, requests):
        made = proposer.define_done(done_brief)
    with scripted(FIX, prompt_tokens=3000) as (proposer, requests):
        proposer.repair(replace(brief, test_patch=made.patch, tests=made.tests))
    assert RECORDING in requests[0].text
    assert "return sum(values) / count" in requests[0].text
    assert estimate_tokens(requests[0].text) <= 3000


def test_looking_ends_in_time_for_an_edit(scripted, brief):
    with scripted(look("mean"), look("label"), FIX, max_calls=4) as (proposer, requests):
        assert proposer.repair(brief).patch
    assert ["Edit now" in request.text for request in requests] == [False, False, True]


def test_a_prompt_that_overflows_is_built_again_smaller(scripted, done_brief):
    with scripted(TOO_LONG, PLAN) as (proposer, requests):
        assert proposer.define_done(done_brief).tests
    assert len(requests[1].text) < len(requests[0].text)
    with scripted(TOO_LONG) as (proposer, _), pytest.raises(LimitReached) as limit:
        proposer.define_done(done_brief)
    assert limit.value.reason == "context_limit"


def test_a_conversation_that_overflows_asks_for_a_cleanup(scripted, brief):
    with scripted(look("mean"), TOO_LONG) as (proposer, _):
        assert proposer.repair(brief).wants_rewind == "cleanup"


def test_a_repairer_that_gives_up_offers_nothing(scripted, brief):
    with scripted(reply("give_up", summary="It cannot be done.")) as (proposer, _):
        proposal = proposer.repair(brief)
    assert (proposal.gives_up, proposal.patch) == (True, NO_CHANGE)


def test_the_gap_closer_offers_each_test_alone(workspace, scripted, done_brief):
    survivors = mutants(workspace, NO_CHANGE, ["books/sums.py"])[:2]
    code = """
        from books.report import label
        from books.sums import mean

        def test_mean():
            assert mean([1, 3]) == 2

        def test_label():
            assert label("a") == "A"
        """
    claims = [{"name": "test_mean", "kills": [2, 99], "why": "Pins\nthe mean."}]
    script = reply("tests", code, tests=claims)
    with scripted(script, gap_model="cheap") as (proposer, requests):
        first, second = proposer.close_gaps(GapBrief(NO_CHANGE, survivors, done_brief.baseline))
    assert requests[0].body["model"] == "cheap"
    assert all(mutant.replacement in requests[0].text for mutant in survivors)
    assert (first.why, len(first.mutants), len(second.mutants)) == ("Pins the mean.", 1, 2)
    assert "label" not in first.code
    assert "mean" not in second.code
