"""Every example that a report or an answer states is read, or named as unused."""

import pytest
import yaml

from tests.issues.test_reports import load_reports
from tests.support.projects import ROOT
from traceback_bot.domain.errors import UsageError
from traceback_bot.domain.ticket import Ticket
from traceback_bot.issues import check_answer, read_ticket, ticket_from_goal
from traceback_bot.issues.unused import as_unused, unsettled

GOOD = "assert f(1) == 2"


def code(*lines):
    return "\n".join(["```python", *lines, "```"])


def read(body, *answers, title="A bug"):
    return read_ticket(Ticket(title=title, body=body, answers=answers))


def calls(reading):
    return [example.call.expression for example in reading.examples]


def after_good(*lines):
    return code(GOOD, *lines)


LOST = [
    (after_good("assert f(3 == 4"), "f(3 == 4", "not valid Python"),
    (after_good("assert f(3) = 4"), "f(3) = 4", "not valid Python"),
    (code("assert f(3) = 4", GOOD), "f(3) = 4", "not valid Python"),
    (f"{GOOD}\nassert f(3)) == 4", "f(3)) == 4", "not valid Python"),
    (f"{code(GOOD)}\n{code('x := 1 1', 'assert f(3) == 4')}", "f(3) == 4", "block that it is in"),
    (f"```\n>>> {GOOD}\n>>> assert f(3) = 4\n```", "f(3) = 4", "not valid Python"),
    (f"{code(GOOD)}\nAlso `assert f(3 == 4`.", "f(3 == 4", "not valid Python"),
    (f"{code(GOOD)}\n`f(3` should be 4.", "f(3 should be 4", "not valid Python"),
    (after_good("assert f(3) == ..."), "f(3) == ...", "`...`"),
    (after_good("f(3) == ..."), "f(3) == ...", "`...`"),
    (after_good("assert f(...) == 4"), "f(...) == 4", "`...`"),
    (after_good("assert f(3) == [1, ...]"), "f(3) == [1, ...]", "`...`"),
    (after_good("n = ...", "assert f(n) == 4"), "f(n) == 4", "`...`"),
    (f"{code(GOOD)}\n`f(3)` should be `[1, ...]`.", "f(3) should be [1, ...]", "not an exact"),
    (after_good("f(3)  # should be [1, ...]"), "f(3)  # should be [1, ...]", "not an exact"),
    (after_good("for n in range(3):", "    assert f(n) > n"), "f(n) > n", "inside a loop"),
    (after_good("if NEW:", "    assert f(3) == 4"), "f(3) == 4", "inside a loop"),
    (after_good("def test_it(tmp_path):", "    assert f(tmp_path)"), "f(tmp_path)", "parameters"),
    (after_good("self.assertAlmostEqual(f(3), 4)"), "self.assertAlmostEqual(f(3), 4)", "kind of"),
    (after_good("with raises((A, B)):", "    f(3)"), "with raises((A, B)): f(3)", "kind of"),
    (after_good("def same(n):", "    assert f(n) == n", "same(3)"), "same(3)", "kind of"),
    (f"{after_good('assert f(3) == 4')}\n{code('assert f(3) == 5')}", "f(3) == 4", "give `5`"),
    (f"{after_good('assert f(3) == 4')}\n`f(3)` should be 5.", "f(3) == 4", "give `5`"),
    (f"{code(GOOD)}\nAnd `f(3) == 4`.", "f(3) == 4", "does not say whether"),
    (
        f"{code(GOOD)}\n```\n>>> g('a')\n1\n>>> g('b')\n2\n```\nI expected 7.",
        "I expected 7",
        "several calls",
    ),
]


@pytest.mark.parametrize(("body", "text", "why"), LOST)
def test_what_cannot_be_read_is_named_and_can_be_dropped(body, text, why):
    reading = read(body)
    (unused,) = unsettled(reading.unused, reading)
    assert (calls(reading), unused.text) == (["f(1)"], text)
    assert why in unused.why

    answer = f"drop {unused.call or unused.text}"
    check_answer(answer, Ticket(title="A bug", body=body))
    answered = read(body, answer)
    assert (calls(answered), unsettled(answered.unused, answered)) == (["f(1)"], ())


@pytest.mark.parametrize(
    ("title", "body", "second"),
    [
        ("f(3) should be 4", code(GOOD), "f(3)"),
        ("A bug", f"{code(GOOD)}\n## Possible solution\n`f(3)` should be 4.", "f(3)"),
        ("A bug", f"{code(GOOD)}\n## Workaround\nNone. I expect this:\n\nassert f(3) == 4", "f(3)"),
        ("A bug", f"{code(GOOD)}\nI also expect `f(3) == 4`.", "f(3)"),
        ("A bug", f"{code(GOOD)}\n## Expected\n- `f(3) == 4`", "f(3)"),
        ("A bug", after_good("f(3) == 4  # at the edge"), "f(3)"),
        ("A bug", f"{code(GOOD)}\n`f('wait...')` should be 4.", "f('wait...')"),
        ("A bug", "| Call | Expected |\n|-|-|\n| f(1) | 2 |\n| `f('a|b')` | 4 |", "f('a|b')"),
        ("A bug", "| Call | Expected | Got |\n|-|-|-|\n| f(1) | 2 | 1 |\n| f(3) | 4 |", "f(3)"),
        ("A bug", after_good("assert f(a[..., 0]) == 4"), "f(a[..., 0])"),
    ],
)
def test_an_example_in_an_odd_place_is_read(title, body, second):
    reading = read(body, title=title)
    assert (calls(reading), reading.unused) == (["f(1)", second], ())
    assert reading.examples[1].expect.text == "4"


@pytest.mark.parametrize(
    "more",
    [
        code("def half(n):", "    assert is_even(n)", "    return n // 2", "half(2)"),
        code("class Fake:", "    def get(self, key):", "        assert len(key) == 1"),
        "```\n    def test_it():\n>       assert f(1) == 2\nE       assert 1 == 2\n```",
        '```\nTraceback (most recent call last):\n  File "a.py", line 1, in <module>\n'
        "    assert f(1) == 2\nAssertionError\n```",
        "It prints:\n```\nassert 1 == 2\n```",
        "We\nassert that this is wrong.",
        "Today `f(3) == 3`, and `f(0) == 0` works fine.",
        "`f(...)` should return `None` in the end.",
        f"Workaround:\n{code('assert f(1.0) == 2')}",
        "Again, `f(1)` should be 2.0.",
    ],
)
def test_set_up_and_shown_output_are_not_examples(more):
    reading = read(f"{code(GOOD)}\n\n{more}", title="f(x) should be 2")
    assert (calls(reading), reading.unused) == (["f(1)"], ())


def test_realistic_reports_raise_no_false_alarm():
    tickets = {entry.id: ticket_from_goal(entry.values[0]) for entry in load_reports()}
    for path in (ROOT / "benchmarks/real_bugs/cases").glob("*.yaml"):
        case = yaml.safe_load(path.read_text(encoding="utf-8"))
        tickets[path.stem] = Ticket(title=case["title"], body=case["report"])
    assert [name for name, ticket in tickets.items() if read_ticket(ticket).unused] == [
        "which call is meant is left open",
        "two expectations that disagree",
        "a bare comparison that the prose says is false",
    ]


@pytest.mark.parametrize(
    ("body", "why"),
    [
        (code(*(f"assert f({n}) == {n}" for n in range(101))), "only 100 examples are kept"),
        (code(GOOD, *["x = 1"] * 500, "assert f(3) == 4"), "only 500 statements are read"),
        (code(GOOD) + "\nSo." * 2000 + " `f(3)` should be 4.", "only 2,000 sentences are read"),
    ],
    ids=["examples", "statements", "sentences"],
)
def test_what_lies_beyond_a_limit_is_named_as_one(body, why):
    assert [each.sentence for each in read(body).unused] == [f"`the rest` was not used: {why}."]
    answered = read(body, "drop the rest")
    assert unsettled(answered.unused, answered) == ()


def test_a_second_property_of_a_result_is_named():
    reading = read("`f(1)` should contain `'a'`. `f(1)` should contain `'b'`.")
    assert (calls(reading), [u.text for u in reading.unused]) == (["'a' in f(1)"], ["'b' in f(1)"])


@pytest.mark.parametrize(
    ("answers", "left"),
    [
        (["discounted(99) == 89.1"], ["discount(50)"]),
        (["shop.discounted(99) should be 99"], ["discount(50)"]),
        (["drop `assert discount(50) == 45`"], ["discount(99)"]),
        (["Drop discount(50)\nassert discounted(99) == 99"], []),
        (["discounted(99.5) == 89.1"], ["discount(99)", "discount(50)"]),
        (["tax(99) == 1"], ["discount(99)", "discount(50)"]),
        (
            ["discounted(7) == 7", "discount(7) == 8"],
            ["discount(99)", "discount(50)", "discount(7)"],
        ),
        (["drop discount(99)", "discount(99) == 1"], ["discount(50)", "discount(99)"]),
    ],
)
def test_an_answer_settles_only_the_earlier_example_that_it_is_about(answers, left):
    reading = read(code("assert discount(99) == 89.1", "", "assert discount(50) == 45"), *answers)
    mistyped = [e for e in reading.examples if e.call.expression.startswith("discount(")]
    unused = unsettled([as_unused(example, "") for example in mistyped], reading)
    assert sorted(each.call for each in unused) == sorted(left)


def test_an_answer_settles_a_conflict_and_a_line_that_does_not_parse():
    body = f"{code('assert f(3) == 4', 'assert f(5 == 6')}\n`f(3)` should be 5."
    reading = read(body, "f(3) == 5", "f(5) == 6")
    assert [(e.call.expression, e.expect.text) for e in reading.examples] == [
        ("f(3)", "5"),
        ("f(5)", "6"),
    ]
    assert unsettled(reading.unused, reading) == ()


def test_an_answer_corrects_an_import():
    (example,) = read(code("from shpo import f", GOOD), f"from shop import f\n{GOOD}").examples
    assert example.call.setup == "from shop import f"


def test_an_answer_may_mix_code_and_prose():
    reading = read("", f"from m import f\n{GOOD}\nf(3) -> 4")
    assert [example.expect.text for example in reading.examples] == ["2", "4"]


@pytest.mark.parametrize(
    ("answer", "problem"),
    [
        (f"{GOOD}\nassert f(3) == ...", "not filled in"),
        ("assert f(...) == 2", "not filled in"),
        ("f(...) should be 2", "not filled in"),
        ("size = ...\nassert f(size) == 2", "not filled in"),
        (f"from ... import f\n{GOOD}", "not filled in"),
        (f"{GOOD}\nassert f(3) == <expected>", "not valid Python"),
        ("f(1) should be 2. f(3) is about right.", "no exact result"),
        ("f(1) should be 2. f(1) should be 3.", "also expected to give `3`"),
        ("drop", "which example to drop"),
        ("drop g(1)", r"no example `g\(1\)` to drop"),
    ],
)
def test_an_answer_is_refused_unless_all_of_it_can_be_used(answer, problem):
    with pytest.raises(UsageError, match=problem):
        check_answer(answer, Ticket(title="A bug", body=GOOD))


def test_a_function_named_drop_is_not_the_word():
    reading = read("", "drop([1, 2], 1) == [2]", "drop = 1\nassert f(drop) == 2")
    assert (calls(reading), reading.drops) == (["drop([1, 2], 1)", "f(drop)"], ())
