import difflib

import pytest

from traceback_bot.queue.summary import find_overlaps

LINES = [f"line {number}\n" for number in range(1, 31)]


def patch(line, file="a.py", *, insert=False):
    changed = [*LINES[: line if insert else line - 1], "new\n", *LINES[line:]]
    return "".join(difflib.unified_diff(LINES, changed, f"a/{file}", f"b/{file}"))


@pytest.mark.parametrize(
    ("other", "overlaps"),
    [
        (patch(10), True),
        (patch(13), True),
        (patch(10, insert=True), True),
        (patch(14), False),
        (patch(10, "b.py"), False),
    ],
)
def test_patches_overlap_when_one_changes_what_the_other_needs_to_apply(other, overlaps):
    assert bool(find_overlaps({"one": patch(10), "two": other})) is overlaps


def test_each_place_is_named_once_with_all_its_tickets():
    patches = {"a": patch(2), "b": patch(3), "c": patch(2), "d": patch(20), "e": patch(21)}
    assert [(o.line, o.end_line, o.tickets) for o in find_overlaps(patches)] == [
        (2, 3, ("a", "b", "c")),
        (20, 21, ("d", "e")),
    ]
