import pytest

from traceback_probe.syntax import ops

TEXT = """\
def shown(value):
    if value:
        plain = 1
        if (
            isinstance(value, str)
            and value.isascii()
        ):
            wrapped = max(
                continued,
            )
        elif other:
            second = 2
        else:
            third = 3
        for each in value:
            looped = 4
        if brief: inline = 5
        last = 6

    outside = 7
"""


@pytest.mark.parametrize(
    ("first", "last", "expected"),
    [
        ("plain", "plain", (2, 2)),
        ("wrapped", "wrapped", (4, 5)),
        ("continued", "continued", (4, 5)),
        ("second", "second", (11, 11)),
        ("isascii", "isascii", (2, 2)),
        ("other", "other", (2, 2)),
        ("inline", "inline", (2, 2)),
        ("wrapped", "second", (2, 2)),
        ("last", "6\n", (2, 2)),
        ("third", "third", None),
        ("looped", "looped", None),
        ("last", "outside", None),
    ],
)
def test_it_is_the_if_whose_own_block_holds_the_span(first, last, expected):
    found = ops.enclosing_if(TEXT, TEXT.index(first), TEXT.index(last) + len(last))
    assert (found and (found["line"], found["condition_line"])) == expected


def test_text_that_does_not_parse_has_none():
    assert ops.enclosing_if("if a:\n    b(\n", 10, 11) is None
