"""Finding a command in a comment."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.properties import for_a_parser
from traceback_bot.github.commands import Command, find_command


@pytest.mark.parametrize(
    ("comment", "expected"),
    [
        ("/traceback verify", Command("verify")),
        ("\ufeff  /Traceback  VERIFY.\r\n", Command("verify")),
        ("/traceback\xa0close_gaps src/a.py", Command("close-gaps", "src/a.py")),
        ("/traceback", Command("help")),
        ("Thanks!\n/traceback fix f(1) is `2`\r\nmore", Command("fix", "f(1) is `2`", "more")),
        ("> /traceback stop\n\n/traceback status", Command("status")),
        ("```\n/traceback stop\n```\n/traceback status", Command("status")),
        ("/traceback retry\n---", Command("retry", "", "---")),
    ],
)
def test_a_command_is_found(comment, expected):
    assert find_command(comment) == expected


@pytest.mark.parametrize(
    "comment",
    [
        "> /traceback fix",
        "> You wrote:\n/traceback fix",
        "```\n/traceback fix\n```",
        "~~~text\n/traceback fix",
        "    /traceback fix",
        "`/traceback fix`",
        "See `this\n/traceback fix\nline`",
        "<!--\n/traceback fix\n-->",
        "Hidden <!--\n/traceback fix\n-->",
        "<pre>\n/traceback fix\n</pre>",
        "- /traceback fix",
        "Try /traceback fix",
        "/tracebacks are long",
        "/traceback/main.py fails",
        "<!-- traceback:status {} -->\n\n/traceback fix",
    ],
)
def test_what_only_mentions_a_command_is_not_one(comment):
    assert find_command(comment) is None


PIECES = ["/traceback", " fix", "`", "```", "\n", "\r", "> ", "<!--", "-->", "\x0c", "\u2028", "\0"]


@for_a_parser
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3)).map("".join))
def test_any_comment_can_be_read_and_a_quoted_one_holds_no_command(comment):
    find_command(comment)
    lines = comment.replace("\r", "\n").split("\n")
    assert find_command("\n".join(f"> {line}" for line in lines)) is None
