import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.properties import for_a_parser
from traceback_bot.repair.model.replies import Malformed, parse_reply
from traceback_bot.repair.model.written_tests import Written, examples_in

ACTIONS = ("run", "edit", "look")
RUN = '{"action": "run"}'


@pytest.mark.parametrize(
    "text",
    [
        f"{RUN}\n```python\nf(1)\n```",
        f"```json\n{RUN}\n```\n```python\nf(1)\n```",
        f"Sure! Here it is:\r\n{RUN}\r\n~~~\r\nf(1)\r\n~~~\r\nThat should do.",
        f"```\nf(1)\n```\n{RUN}",
        f"```\n{RUN}\nf(1)\n```",
        f"{RUN}\n```python\nf(1)",
        f'I could say {{"action": "look"}}, but:\n{RUN}\n  ```py\n  f(1)\n  ```',
        '{\n  "action": "Run",\n  "summary": null,\n  "o": {"action": "x"}\n}\n````\nf(1)\n````',
    ],
)
def test_the_ways_in_which_models_lay_out_a_reply(text):
    decision = parse_reply(text, ACTIONS)
    assert (decision.action, decision.code) == ("run", "f(1)\n")


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("", "no valid JSON"),
        ("{'action': 'run'}", "no valid JSON"),
        ('{"a":' * 5000, "no valid JSON"),
        (f"{RUN}\n```\na\n```\n```\nb\n```", "2 code blocks"),
        ('{"action": "rewind"}', 'not available now; use one of "run", "edit", "look"'),
        ('{"action": "look", "names": 3}', 'The field "names" is wrong'),
        ('{"action": "run", "code": "f(1)"}', "needs a code block"),
    ],
    ids=range(7),
)
def test_a_malformed_reply_is_told_what_to_change(text, problem):
    with pytest.raises(Malformed, match=problem):
        parse_reply(text, ACTIONS).required_code()


def test_an_edit_may_quote_fences_and_may_lack_its_own():
    block = "a.py\n<<<<<<< SEARCH\n```\n=======\n~~~\n>>>>>>> REPLACE\n"
    assert parse_reply(f'{{"action": "edit"}}\n```\n{block}```', ACTIONS).code == block
    assert parse_reply(f'{{"action": "edit"}}\n{block}', ACTIONS).code.endswith(block)


def test_half_a_surrogate_pair_can_still_be_stored():
    assert parse_reply('{"action": "run", "summary": "\\ud800"}', ACTIONS).model_dump_json()


def test_each_written_test_takes_only_what_it_needs():
    written = Written(
        """
        import os, re
        from shop import price, secret
        RATE = 2
        ANSWERS = {1: 99}
        def doubled(x):
            return price(x) * RATE
        def test_price():
            with pytest.raises(ValueError):
                doubled(os.sep)
        # sealed: 99
        def sealed_one():
            assert secret(1) == ANSWERS[1]
        sealed_one()
        """
    )
    assert written.alone(written.named("test")) == (
        "import pytest\nimport os\nfrom shop import price\n\n\nRATE = 2\n\n\n"
        "def doubled(x):\n    return price(x) * RATE\n\n\n"
        "def test_price():\n    with pytest.raises(ValueError):\n        doubled(os.sep)\n"
    )


@pytest.mark.parametrize("check", ["assert (x := f())", "for x in f():\n        assert x"])
def test_a_check_that_cannot_stand_alone_gives_no_example(check):
    written = Written(f"def test_a():\n    assert f(1) == 2\n    {check}\n")
    assert examples_in(written, *written.named("test")) == []


@pytest.mark.parametrize("end", ["\r", "\r\n"])
def test_any_line_end_gives_the_same_code(end):
    written = Written(end.join(["", "def test_a():", "    assert f(1) == 2", ""]))
    assert written.alone(written.named("test")) == "def test_a():\n    assert f(1) == 2\n"


PIECES = [RUN, "```", "~~~", "{", '{"', "}", "\n", "\r", " ", "\0", "<<<<<<< SEARCH", "x = 1", ";"]
PIECES += [">>>>>>> REPLACE", "def test_a():", "import pytest", '"action":', "[", "pytest", "\f"]


@for_a_parser
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=20).map("".join))
def test_no_reply_crashes_the_parsers(text):
    with contextlib.suppress(Malformed):
        assert parse_reply(text, ACTIONS).action in ACTIONS
    with contextlib.suppress(Malformed):
        written = Written(text)
        compile(written.alone(written.named("test")), "<written>", "exec")
