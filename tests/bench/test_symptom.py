from tests.support.workspaces import workspace_on
from traceback_bot.bench.symptom import Candidate, make_bug
from traceback_bot.domain.patch import Edit, Patch
from traceback_bot.domain.ticket import Call
from traceback_bot.verify.regression import take_baseline

SOURCE = """\
class Shelf:
    def __init__(self):
        self._items = {}

    def __setitem__(self, key, item):
        self._items[key] = item.strip()
"""
TEST = "from shelf import Shelf\n\ndef test_put():\n    shelf = Shelf()\n    shelf['a'] = 'tea'\n"


def test_a_bug_that_only_a_statement_shows_is_reported_by_its_failing_test(make_project):
    patch = Patch.of(Edit.between("shelf.py", SOURCE, SOURCE.replace("item.strip", "None.strip")))
    with workspace_on(make_project({"shelf.py": SOURCE, "test_shelf.py": TEST})) as workspace:
        bug = make_bug(
            workspace, take_baseline(workspace), Candidate("id", patch, 6, "test"), seed=1
        )
    assert (bug.shown, bug.ticket.tests) == ((), ("test_shelf.py::test_put",))


def test_a_bug_that_a_call_shows_gets_a_report_of_that_call(make_project):
    source = "def passes(mark):\n    return mark >= 40\n"
    test = "from marks import passes\n\ndef test_high():\n    assert passes(90)\n"
    patch = Patch.of(Edit.between("marks.py", source, source.replace(">=", ">")))
    calls = [Call(setup="from marks import passes", expression=f"passes({n})") for n in (40, 90)]
    with workspace_on(make_project({"marks.py": source, "test_marks.py": test})) as workspace:
        candidate = Candidate("id", patch, 2, "test", calls)
        bug = make_bug(workspace, take_baseline(workspace), candidate, seed=1)
    assert [example.call for example in bug.shown] == calls
    assert bug.ticket.title == "passes gives a wrong result"
    assert "print(repr(passes(40)))" in bug.ticket.body


def test_a_report_never_expects_the_order_of_a_set(make_project):
    source = (
        "def colours(is_sorted):\n    return (sorted if is_sorted else list)({'red', 'green'})\n"
    )
    test = "from paint import colours\n\ndef test_some():\n    assert colours(True)\n"
    patch = Patch.of(Edit.between("paint.py", source, source.replace("'red'", "'pink'")))
    calls = [Call(setup="from paint import colours", expression=f"colours({n})") for n in (0, 1)]
    with workspace_on(make_project({"paint.py": source, "test_paint.py": test})) as workspace:
        candidate = Candidate("id", patch, 2, "test", calls)
        bug = make_bug(workspace, take_baseline(workspace), candidate, seed=1)
    assert [example.call.expression for example in bug.shown] == ["colours(1)"]
