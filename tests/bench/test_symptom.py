import ast

from tests.support.workspaces import workspace_on
from traceback_bot.bench.symptom import Candidate, make_bug
from traceback_bot.domain.patch import Edit, Patch
from traceback_bot.verify.regression import take_baseline

SOURCE = """\
class Shelf:
    def __init__(self):
        self._items = {}

    def __setitem__(self, key, item):
        self._items[key] = item.strip()
"""
TEST = "from shelf import Shelf\n\ndef test_put():\n    shelf = Shelf()\n    shelf['a'] = 'tea'\n"


def test_a_bug_that_only_a_statement_shows_gets_a_report_that_is_python(make_project):
    patch = Patch.of(Edit.between("shelf.py", SOURCE, SOURCE.replace("item.strip", "None.strip")))
    with workspace_on(make_project({"shelf.py": SOURCE, "test_shelf.py": TEST})) as workspace:
        bug = make_bug(
            workspace, take_baseline(workspace), Candidate("id", patch, 6, "test"), seed=1
        )
    assert bug.shown or bug.ticket.tests == ("test_shelf.py::test_put",)
    for example in bug.shown:
        ast.parse(example.call.expression, mode="eval")
