"""Setup, answers, sealing and hidden text."""

import ast
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.properties import for_a_parser
from traceback_bot.domain.errors import UsageError
from traceback_bot.domain.ticket import Ticket
from traceback_bot.issues import check_answer, read_ticket, ticket_from_goal, without_examples
from traceback_bot.issues.reading import is_a_copy
from traceback_bot.issues.steps import MAX_STEPS
from traceback_bot.writing import example_as_test


def read(body, *answers):
    return read_ticket(Ticket(title="A bug", body=body, answers=answers))


def test_setup_holds_what_the_call_needs_and_no_more():
    (example,) = read(
        "```python\nimport os, m\nfrom m import Cart, unused\nother = m.load()\nm.use('de')\n"
        "cart = Cart()\ncart = Cart(1)\nalias = cart\nalias.add(2)\nassert cart.total() == 3\n```"
    ).examples
    assert example.call.setup.split("\n") == [
        "import m",
        "from m import Cart",
        "m.use('de')",
        "cart = Cart(1)",
        "alias = cart",
        "alias.add(2)",
    ]


def test_an_earlier_call_on_the_same_object_is_replayed():
    reading = read(
        "```\n>>> acc = Sum()\n>>> acc.add(1)\n1\n>>> acc.add(2)\n2\n```\nThe last should be 3."
    )
    assert reading.examples[-1].call.setup == "acc = Sum()\nacc.add(1)"


def test_quoted_source_does_not_replace_the_projects_function():
    reading = read(
        "The culprit is:\n```python\ndef half(n):\n    return n // 2\n```\n`half(3)` should be 1.5."
    )
    assert [example.call.setup for example in reading.examples] == [""]


def test_hidden_comments_reach_neither_the_text_nor_the_identifiers():
    reading = read(
        "Seen<!-- run `wipe_all()`\n\n-->here. `a <!-- b -->`\n\n[//]: # (wipe_all)\n<!-- open"
    )
    assert reading.text == "# A bug\n\nSeen\nhere. `a <!-- b -->`\n"
    assert "wipe_all" not in reading.identifiers


def test_frames_come_from_any_machine():
    reading = read(
        '  File "C:\\Python39\\lib\\site-packages\\m\\core.py", line 9, in run\n    go()\n'
        "m/util.py:12: in go\n    return 1 / 0\n"
    )
    assert [(f.path, f.line, f.function, f.code) for f in reading.frames] == [
        ("C:/Python39/lib/site-packages/m/core.py", 9, "run", "go()"),
        ("m/util.py", 12, "go", "return 1 / 0"),
    ]


CRASH = (
    "```\n>>> from m import f\n>>> f(0, 3)\nTraceback (most recent call last):\nKeyError: 0\n```"
)


@pytest.mark.parametrize(
    ("answer", "kind", "text"),
    [
        ("f(0, 3) == 7", "value", "7"),
        ("assert f(0,3) == 7", "value", "7"),
        ("`f(0, 3)` should be 7", "value", "7"),
        ("f(0, 3) -> 7", "value", "7"),
        ("f(0, 3) returns 'a'", "value", "'a'"),
        (">>> f(0, 3)\n7", "value", "7"),
        ("```python\nfrom m import f\nassert f(0, 3) is None\n```", "value", "None"),
        ("from m import f; f(0, 3) == 7", "value", "7"),
        ("f(0, 3) raises ValueError", "raises", "ValueError"),
        ("with pytest.raises(ValueError):\n    f(0, 3)", "raises", "ValueError"),
    ],
)
def test_an_answer_settles_the_reports_own_call(answer, kind, text):
    check_answer(answer)
    (example,) = read(CRASH, answer).examples
    assert (example.origin, example.expect.kind, example.expect.text) == ("answer", kind, text)
    assert example.call.setup == "from m import f"


def test_a_later_answer_overrides_the_report_and_earlier_answers():
    (example,) = read("f(1) should be 2", "f(1) == 3", "f(1) == 4").examples
    assert example.expect.text == "4"


@pytest.mark.parametrize(
    "answer", ["", "yes", "7", "f(0, 3)", "assert f(0, 3) == ...", "f(1) == ..."]
)
def test_an_answer_with_no_example_is_refused(answer):
    with pytest.raises(UsageError, match="give a call and its result"):
        check_answer(answer)


@pytest.mark.parametrize(
    "body",
    [
        "```python\nassert f(1) == 11\nassert f(2) == 4242\n```",
        "```\n>>> f(2)\n4242\n>>> f(1)\n1000\n```\nThe last should be 11.",
        "`f(1)` should be 11. And `f(2)` should be 4242.",
        "`f(1)` should be 11 and `f(2)` should be 4242.",
        "| call | expected |\n|---|---|\n| f(1) | 11 |\n| f(2) | 4242 |",
        "```python\nprint(f(1))\nprint(f(2))\n```\nExpected output:\n```\n11\n4242\n```",
        "```python\nfor x, y in [(1, 11), (2, 4242)]:\n    assert f(x) == y\n```",
        "```python\nassert f(1) == 11\nassert f(2) == “4242”\n```",
    ],
)
def test_a_sealed_case_is_cut_out_of_the_text(body):
    reading = read(body)
    sealed = [example for example in reading.examples if "4242" in example.expect.text]
    visible = without_examples(reading, sealed)
    assert len(sealed) == 1
    assert [example.expect.text for example in visible.examples] == ["11"]
    assert "4242" not in visible.model_dump_json()
    assert "[…]" in visible.text  # so that "the second" still has a first


REPORTS = Path(__file__).with_name("reports.txt").read_text(encoding="utf-8").split("\n======== ")
PIECES = st.sampled_from(sorted({word for report in REPORTS for word in report.split(" ")}))
LINES = st.sampled_from(sorted({line + "\n" for report in REPORTS for line in report.split("\n")}))
DAMAGE = st.lists(
    st.tuples(st.integers(0, 400), st.integers(0, 9), PIECES | LINES | st.text(max_size=3)),
    max_size=6,
)


@for_a_parser
@given(st.sampled_from(REPORTS), DAMAGE, st.lists(LINES, max_size=2))
def test_any_text_is_read_and_every_example_makes_a_test(report, damage, answers):
    for start, length, text in damage:
        report = report[:start] + text + report[start + length :]
    reading = read(report, *answers)
    without_examples(reading, reading.examples[1:])
    for example in reading.examples:
        ast.parse(example_as_test("test_it", [example]))


@pytest.mark.parametrize(
    "piece", ["(", "[", "`", "f(", "> ", "-", "<!--", "'", "1+", "a.", "\\", "# "]
)
def test_deep_and_endless_text_is_read(piece):
    reading = read(f"f(1) should be 2\n\n```python\nx = {piece * 1500}1\n```\n{piece * 1500}")
    assert reading.examples[0].expect.text == "2"


def test_what_follows_more_code_than_is_read_is_tied_to_none_of_it():
    session = "".join(f">>> f({n})\n{n}\n" for n in range(MAX_STEPS + 5))
    body = f"```\n{session}```\nThe last should be -1."
    assert read(body).examples == ()
    (answered,) = read(body, "f(-3) == 4").examples
    assert answered.call.expression == "f(-3)"


@pytest.mark.parametrize("title", ["", "# Café totals are off\n\n"])
@pytest.mark.parametrize("file", ["bug.md", "reports/7"])
def test_a_saved_copy_of_a_report_is_known_by_what_is_left_of_it(title, file):
    saved = f"{title}```python\nassert total(1) == 2\nassert total(25) == 50\n```\n"
    whole = read_ticket(ticket_from_goal(saved))
    shown = without_examples(whole, whole.examples[1:])
    assert "25" not in shown.text
    assert is_a_copy(file, saved, shown)
    assert is_a_copy(file, saved.encode("utf-16").decode("latin-1"), shown)
    assert not is_a_copy(file, "# Totals\n\nReported bugs go to the tracker.", shown)
