import pytest

from tests.support.results import FILE, audit_result, full_result, mutant
from traceback_bot.domain.errors import UsageError
from traceback_bot.domain.mutant import Audit
from traceback_bot.domain.proposal import GapTest
from traceback_bot.domain.status import Status
from traceback_bot.store import history
from traceback_bot.store.files import home

KILLED = mutant("100", "101", "killed", killed_by="test_old")
SURVIVED = mutant("100", "99")


def test_the_history_has_the_audits_own_score_once_for_each_run():
    result = audit_result(KILLED, SURVIVED, mutant("2", "3", accepted="Harmless."))
    history.record(result)
    history.record(result)
    (entry,) = history.entries()
    assert entry.score == result.audit.score == 50


@pytest.mark.parametrize(
    ("titles", "scope"),
    [(["shop", "shop/", "./shop"], "shop"), ([".", "The whole project"], "The whole project")],
)
def test_each_way_to_write_a_scope_has_the_same_trend(titles, scope):
    for title in titles:
        history.record(audit_result(KILLED).model_copy(update={"run": title, "title": title}))
    assert [entry.scope for entry in history.entries()] == [scope] * len(titles)


def test_a_kill_by_a_test_that_is_only_offered_does_not_raise_the_trend():
    closed = mutant("100", "99", "killed", killed_by="test_new")
    history.record(audit_result(KILLED, closed, flagged_tests=(GapTest(id="test_new", why=""),)))
    assert history.entries()[0].files == {FILE: (1, 2)}


@pytest.mark.parametrize(
    "result",
    [
        full_result(),
        audit_result(),
        audit_result(KILLED, base="abc"),
        audit_result(KILLED, status=Status.STOPPED),
        audit_result(KILLED, mutant("100", "99", "not_run")),
        audit_result().model_copy(update={"audit": Audit(mutants=(KILLED,), shard=(1, 2))}),
        audit_result().model_copy(update={"audit": Audit(mutants=(KILLED,), missing_shards=(2,))}),
    ],
)
def test_scores_that_cannot_be_compared_are_not_kept(result):
    history.record(result)
    assert history.entries() == []


def test_a_torn_line_costs_only_its_own_entry():
    history.record(audit_result(KILLED, run="first"))
    with (home() / "history.jsonl").open("ab") as file:
        file.write(b'{"format": 1, "run": "to')
    history.record(audit_result(KILLED, run="last"))
    assert [entry.run for entry in history.entries()] == ["first", "last"]


def test_a_newer_format_is_refused():
    (home() / "history.jsonl").write_text('{"format": 2}\n')
    with pytest.raises(UsageError, match="upgrade Traceback"):
        history.entries()
