"""Answers on GitHub: `/traceback expect` to a question, `intended` or not to a finding."""

import json
import re
from pathlib import Path

import pytest

from tests.support.github import shop
from tests.support.github.runner import check_out, deliver, intent_of, store_run
from tests.support.questions import PINNED
from traceback_bot.domain.status import Status

TRUSTING = {"TRACEBACK_ALLOW_UNSANDBOXED": "true"}
SIX_OR_SEVEN = "from fees import fee\nassert fee(2) == ..."


def ask(hub, event, snippet, question="What is right?", **fields):
    """Publishes a report that asks this."""
    fields = {"status": Status.GAP, "reason": "needs_answer", **fields}
    store_run(hub, event, question=question, snippet=snippet, **fields)
    deliver(hub, event, "publish")


def expect(hub, number, text):
    return hub.commented(number, f"/traceback expect {text}")


@pytest.mark.parametrize(
    ("snippet", "said", "meant"),
    [
        (SIX_OR_SEVEN, "6", "from fees import fee\nassert fee(2) == 6"),
        (SIX_OR_SEVEN, "\n```python\n6\n```", "from fees import fee\nassert fee(2) == 6"),
        (
            "assert fee(2) == ...",
            "`6`\nassert fee(3) == 9",
            "assert fee(2) == 6\nassert fee(3) == 9",
        ),
        ("fee(2) == ...", "KeyError", "with pytest.raises(KeyError):\n    fee(2)"),
        ("assert tag('-->') == 'é}'", "Yes.", "assert tag('-->') == 'é}'"),
        ("outdated t.py::a\noutdated t.py::b", "yes", "outdated t.py::a\noutdated t.py::b"),
        ("outdated t.py::a", "no", "keep t.py::a"),
        (None, "outdated t.py::a", "outdated t.py::a"),
    ],
)
def test_a_short_answer_is_read_with_its_question(hub, issue, snippet, said, meant):
    ask(hub, hub.labelled(issue), snippet)
    event = expect(hub, issue, said)
    assert deliver(hub, event, "acknowledge").outputs["proceed"] == "true"
    assert intent_of(hub, event).answers == (meant,)


def test_a_short_answer_keeps_its_meaning_once_its_question_is_gone(hub, issue):
    ask(hub, hub.labelled(issue), "assert fee(2) == ...")
    deliver(hub, hub.commented(issue, "/traceback help"))  # posts the report again
    ask(hub, expect(hub, issue, "6"), "assert fee(3) == ...")
    ask(hub, expect(hub, issue, "8"), None, question=None, reason="weak_tests")
    assert intent_of(hub, hub.labelled(issue)).answers == (
        "assert fee(2) == 6",
        "assert fee(3) == 8",
    )
    # With no new question, a short answer corrects the one before.
    assert intent_of(hub, expect(hub, issue, "9")).answers[1:] == ("assert fee(3) == 9",)


@pytest.mark.parametrize(
    "later",
    [
        {"snippet": None},
        {"snippet": f"assert fee('{'x' * 9000}') == ..."},
        {"snippet": None, "question": None, "reason": "weak_tests"},
    ],
    ids=["no call", "too long to keep", "no longer asked"],
)
def test_a_short_answer_is_not_read_with_an_earlier_question(hub, later):
    number = hub.open_pull({"a": "b"})
    for fields in ({"snippet": SIX_OR_SEVEN}, later):
        ask(hub, hub.pushed(number), job="verify", **fields)
    assert intent_of(hub, expect(hub, number, "6")).problem == "expect_needs_an_example"


def test_many_questions_still_fit_in_the_comment(hub, issue):
    event = hub.labelled(issue)
    for number in range(4):
        ask(hub, event, f"assert fee({number}, '{'x' * 1000}') == ...")
        event = expect(hub, issue, "6")
    assert len(hub.bot_comments(issue)[-1].partition("\n")[0]) < 4500
    assert [answer[:12] for answer in intent_of(hub, event).answers] == [
        "assert fee(2",
        "assert fee(3",
    ]


def test_whether_tests_pin_the_bug_takes_no_and_then_yes(hub, issue):
    hub.push("main", PINNED)
    check_out(hub)
    assert deliver(hub, hub.labelled(issue), env=TRUSTING).outputs["reason"] == "needs_answer"
    assert "`/traceback expect yes` or `/traceback expect no`" in hub.bot_comments(issue)[-1]
    assert deliver(hub, expect(hub, issue, "no"), env=TRUSTING).outputs["reason"] == "no_repair"
    assert deliver(hub, expect(hub, issue, "yes"), env=TRUSTING).outputs["reason"] == "weak_tests"
    assert "if amount >= 100:" in hub.file("traceback/fix-1", shop.PRICING)


@pytest.fixture
def reviewed(hub):
    """A pull request that moves a limit with no test, and the id of its finding."""
    number = hub.open_pull({shop.PRICING: shop.REPAIR[shop.PRICING]})
    check_out(hub)
    assert deliver(hub, hub.pushed(number), env=TRUSTING).outputs["reason"] == "behaviour_changed"
    assert hub.checks[0]["output"]["title"].startswith("Behaviour change: ")
    return number, re.search(r"/traceback intended (\w+)", hub.comment_on(number))[1]


def test_intended_proposes_a_test_and_holds_on_a_later_push(hub, reviewed):
    number, name = reviewed
    hub.add_comment(number, f"/traceback intended {name}", "reporter")
    assert deliver(hub, hub.pushed(number), env=TRUSTING).outputs["reason"] == "behaviour_changed"

    deliver(hub, hub.commented(number, f"/traceback intended {name}"), env=TRUSTING)
    proposal = hub.pull(number + 1)
    assert proposal["base"]["ref"] == "feature"
    assert "said to be intended" in hub.file(proposal["head"]["ref"], shop.TESTS)

    hub.push("feature", {shop.PRICING: "# Prices.\n" + shop.REPAIR[shop.PRICING]})
    assert deliver(hub, hub.pushed(number), env=TRUSTING).outputs["reason"] == "weak_tests"
    assert "Intended changes" in hub.comment_on(number)


def test_not_intended_proposes_a_repair_with_the_findings_test(hub, reviewed):
    number, name = reviewed
    hub.add_comment(number, "/traceback expect discounted(50) == 50", "maintainer")
    ended = deliver(hub, hub.commented(number, f"/traceback not intended {name}"), env=TRUSTING)
    assert json.loads(Path(ended.outputs["result"]).read_text())["answers"] == [
        "discounted(50) == 50"
    ]
    proposal = hub.pull(number + 1)
    assert proposal["title"].endswith(f"Restore what {shop.PRICING} did before")
    assert "amount >= 100" not in hub.file(proposal["head"]["ref"], shop.PRICING)
    assert "is_as_before" in proposal["body"]


def test_a_repair_from_a_finding_is_what_retry_and_expect_run_again(hub):
    number = hub.open_pull({"a": "b"})
    event = hub.commented(number, "/traceback not-intended 0123abcd")
    cut = {"status": Status.LIMIT, "reason": "time_limit", "commit": hub.branches()["feature"]}
    store_run(hub, event, **cut)
    deliver(hub, event, "publish")
    assert "comment `/traceback retry`" in hub.comment_on(number)
    for text in ("retry", "expect f(1) == 2"):
        request = intent_of(hub, hub.commented(number, f"/traceback {text}"))
        assert (request.job, request.finding) == ("fix", "0123abcd")


@pytest.mark.parametrize("command", ["intended", "not-intended the first one"])
def test_an_answer_without_an_id_is_told_how(hub, command):
    number = hub.open_pull(shop.REPAIR)
    deliver(hub, hub.commented(number, f"/traceback {command}"))
    assert "name a finding by the id" in hub.comment_on(number)


@pytest.mark.parametrize(
    ("title", "wanted"),
    [
        ("[Bug]: Exactly 100 pays in full", "Fix: Exactly 100 pays in full"),
        ("🐛 BUG - Exactly 100 pays in full", "Fix: Exactly 100 pays in full"),
        ("Fix the discount at 100", "Fix the discount at 100"),
        ("[1, 2] is not summed", "Fix: [1, 2] is not summed"),
    ],
)
def test_a_repair_is_titled_as_a_fix(hub, issue, title, wanted):
    event = hub.labelled(issue)
    store_run(hub, event, patch=shop.REPAIR, title=title)
    deliver(hub, event, "publish")
    assert hub.pulls[2]["title"] == wanted
