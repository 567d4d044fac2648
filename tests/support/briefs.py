"""A repair brief for a small project whose done-test is given."""

import textwrap
from contextlib import contextmanager

from tests.support.workspaces import workspace_on
from traceback_bot.domain.patch import Edit, Patch
from traceback_bot.domain.ticket import Reading
from traceback_bot.repair.interface import RepairBrief
from traceback_bot.testrun import run_suite
from traceback_bot.verify.regression import take_baseline

FILE = "tests/test_report.py"


@contextmanager
def workspace_with_baseline(repo, **settings):
    with workspace_on(repo, workers=1, **settings) as workspace:
        yield workspace, take_baseline(workspace)


def brief_for(workspace, baseline, module, *statements, reading=None):
    """The done-test imports everything from `module`, and runs the statements."""
    body = textwrap.indent("\n".join(statements), "    ")
    text = f"from {module} import *\n\n\ndef test_report():\n{body}\n"
    patch = Patch.of(Edit(file=FILE, start=0, end=0, text=text, role="done_test"))
    test = f"{FILE}::test_report"
    failure = run_suite(workspace, patch, [test]).failures[test]
    return RepairBrief(reading or Reading(text=""), patch, (test,), failure, (), baseline)
