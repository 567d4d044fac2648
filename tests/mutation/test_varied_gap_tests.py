"""Gap closing and equivalence reach code that only the project's own tests can set up."""

import subprocess
import sys

import pytest

from tests.support.workspaces import workspace_on
from traceback_bot import api
from traceback_bot.domain.patch import NO_CHANGE
from traceback_bot.verify.gaps import mark_equivalents
from traceback_bot.verify.regression import take_baseline

SETTINGS = {"python": sys.executable, "allow_unsandboxed": True, "workers": 1}
NOTES = """
    def add_note(path, mailer, text):
        with open(path, "a") as file:
            file.write(text + "\\n")
        if len(text) > 10:
            mailer.send(text)
"""
WITH_FIXTURES = """
    from unittest import mock

    import pytest

    from notes import add_note


    @pytest.fixture
    def mailer():
        return mock.Mock()


    def test_added(tmp_path, mailer):
        add_note(tmp_path / "notes.txt", mailer, "milk")
        assert (tmp_path / "notes.txt").read_text() == "milk\\n"


    def test_last():
        assert callable(add_note)
"""
WITH_UNITTEST = """
    import pathlib
    import tempfile
    import unittest
    from unittest import mock

    from notes import add_note


    class NotesTest(unittest.TestCase):
        def setUp(self):
            folder = tempfile.TemporaryDirectory()
            self.addCleanup(folder.cleanup)
            self.path, self.mailer = pathlib.Path(folder.name, "notes.txt"), mock.Mock()

        def test_added(self):
            add_note(self.path, self.mailer, "milk")
            self.assertEqual(self.path.read_text(), "milk\\n")

        def test_last(self):
            self.assertTrue(callable(add_note))
"""


@pytest.mark.parametrize("tests", [WITH_FIXTURES, WITH_UNITTEST], ids=["pytest", "unittest"])
def test_a_gap_test_uses_the_fixtures_of_the_test_that_it_follows(make_project, tests):
    repo = make_project({"notes.py": NOTES, "test_notes.py": tests})
    result = api.audit("notes.py", repo=repo, close_gaps=True, **SETTINGS)

    flagged = {test.id for test in result.flagged_tests}
    killed = {m.original for m in result.audit.mutants if m.killed_by in flagged}
    assert "mailer.send(text)" in killed
    subprocess.run(["git", "apply", result.patch], cwd=repo, check=True)
    text = (repo / "test_notes.py").read_text()
    assert text.index("def test_added") < text.index("mailer.send") < text.index("def test_last")
    command = [sys.executable, "-B", "-m", "pytest", "-p", "no:cacheprovider", *flagged]
    assert subprocess.run(command, cwd=repo, capture_output=True).returncode == 0
    assert not result.audit.gaps


FEE = """
    import os


    def fee(days):
        if days > 3:
            return (days - 3) * 2 + int(os.environ.get("SURCHARGE", 0))
        return (days - 3) * 0
"""
FEE_TEST = """
    from fees import fee


    def test_fee(monkeypatch):
        monkeypatch.setenv("SURCHARGE", "5")
        assert [fee(1), fee(4), fee(9)] == {}
"""


@pytest.mark.parametrize("has_surcharge", [True, False])
def test_a_survivor_that_only_a_varied_test_tells_apart_is_not_excused(make_project, has_surcharge):
    source = FEE if has_surcharge else FEE.replace(' + int(os.environ.get("SURCHARGE", 0))', "")
    test = FEE_TEST.format([0, 7, 17] if has_surcharge else [0, 2, 12])
    repo = make_project({"fees.py": source, "test_fees.py": test})
    audit = api.audit("fees.py", repo=repo, **SETTINGS).audit
    (boundary,) = (m for m in audit.gaps if m.operator == "boundary")
    caught = [mutant for mutant in audit.mutants if mutant.caught]
    with workspace_on(repo, seed=1) as workspace:
        (marked,) = mark_equivalents(
            workspace, NO_CHANGE, [boundary], take_baseline(workspace), caught=caught
        )
    assert marked.possibly_equivalent is not has_surcharge


def test_a_project_with_unittest_alone_gets_no_pytest(make_project):
    source = NOTES.replace(
        "if len", "if text == 'milk!':\n            raise OSError\n        if len"
    )
    repo = make_project({"notes.py": source, "test_notes.py": WITH_UNITTEST})
    result = api.audit("notes.py", repo=repo, close_gaps=True, **SETTINGS)
    subprocess.run(["git", "apply", result.patch], cwd=repo, check=True)
    text = (repo / "test_notes.py").read_text()
    assert "with self.assertRaises(OSError):" in text
    assert "pytest" not in text and " assert " not in text
