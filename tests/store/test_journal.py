import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.properties import for_a_parser
from traceback_bot.config import Settings
from traceback_bot.domain.errors import LimitReached, UsageError
from traceback_bot.domain.proposal import Reply, Tokens
from traceback_bot.store.budget import Ledger
from traceback_bot.store.journal import FORMAT, Journal


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "journal.jsonl"
    journal = Journal(path)
    journal.record("created", data={"format": FORMAT, "request": {"job": "fix", "repo": "."}})
    journal.record("step_finished", step="one", data={"result": "caf\udce9"})
    journal.record("step_started", step="two")
    return path


def never():
    raise AssertionError("The call was sent again.")


def test_a_record_torn_at_any_byte_is_dropped_and_written_over(path):
    whole = path.read_bytes()
    Journal(path).record("step_finished", step="two", data={"result": 2})
    record = path.read_bytes()[len(whole) :]
    for length in range(len(record)):
        path.write_bytes(whole + record[:length])
        assert Journal(path).state.steps == {"one": "caf\udce9"}
        Journal(path).record("step_finished", step="two", data={"result": 3})
        assert Journal(path).state.steps == {"one": "caf\udce9", "two": 3}


def test_damage_before_the_end_is_refused_and_left_alone(path):
    damaged = path.read_bytes().replace(b'"step_finished"', b'"step_fini')
    path.write_bytes(damaged)
    with pytest.raises(UsageError, match=r"Line 2 of .* is damaged"):
        Journal(path)
    assert path.read_bytes() == damaged


def test_a_newer_format_is_refused(tmp_path):
    path = tmp_path / "journal.jsonl"
    path.write_text(json.dumps({"kind": "born", "data": {"format": FORMAT + 1}}) + "\n")
    with pytest.raises(UsageError, match="upgrade Traceback"):
        Journal(path)


VALUES = st.recursive(
    st.none() | st.integers() | st.text(max_size=3),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(["reply", "examples", "caveats", "settings"]), inner)
    ),
    max_leaves=4,
)
KINDS = st.sampled_from(["answered", "model_replied", "step_finished", "finished", "resumed"])
RECORDS = st.fixed_dictionaries({"kind": KINDS, "at": st.integers(), "data": VALUES})


@for_a_parser
@given(st.binary() | RECORDS.map(lambda record: json.dumps(record).encode()))
def test_any_line_is_read_or_refused(path, line):
    other = path.with_name("other.jsonl")
    other.write_bytes(path.read_bytes() + line + b"\n")
    try:
        assert "one" in Journal(other).state.steps
    except UsageError as refusal:
        assert "damaged" in str(refusal)


def test_a_finished_call_is_replayed_and_counted_once(path):
    first = Ledger(Journal(path), Settings(max_calls=2))
    replies = [first.call("planner", lambda text=text: Reply(text=text)) for text in "ab"]
    journal = Journal(path)
    again = Ledger(journal, Settings(max_calls=2))
    assert again.calls_left == 2
    assert [again.call("planner", never) for _ in "ab"] == replies
    assert (journal.state.model_calls, again.calls_left) == (2, 0)


def test_a_call_is_counted_before_it_is_sent(path):
    def die():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Ledger(Journal(path), Settings()).call("planner", die)
    assert Journal(path).state.model_calls == 1


@pytest.mark.parametrize(
    ("cap", "reason"),
    [
        ({"max_calls": 1}, "call_limit"),
        ({"max_tokens": 30}, "token_limit"),
        ({"max_cost": 0.5}, "cost_limit"),
    ],
)
def test_no_call_is_sent_once_a_cap_is_reached(path, cap, reason):
    ledger = Ledger(Journal(path), Settings(**cap))
    spent = Tokens(prompt=10, reasoning=10, answer=10)
    ledger.call("planner", lambda: Reply(text="", tokens=spent, cost=0.5))
    with pytest.raises(LimitReached) as limit:
        ledger.call("planner", never)
    assert limit.value.reason == reason
