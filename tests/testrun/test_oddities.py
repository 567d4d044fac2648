"""Set-ups that users of mutation testers report trouble with. Installs are in tests/lab."""

import pytest

from tests.support.audits import audit_of, surprises
from tests.support.projects import git
from tests.testrun.oddities import ODDITIES, PLAIN


@pytest.mark.parametrize("name", ODDITIES)
def test_verdicts_hold_and_the_checkout_is_untouched(make_project, name):
    repo = make_project(ODDITIES[name])
    audit = audit_of(repo)
    assert surprises(repo, audit) == []
    assert any(mutant.caught for mutant in audit.mutants)
    assert git(repo, "status", "--porcelain", "--ignored") == ""


@pytest.mark.parametrize("sandbox", ["landlock", "none"])
def test_a_child_process_sees_the_mutant_without_mounts(make_project, sandbox):
    repo = make_project(ODDITIES["stale bytecode for a mutant of the same size"])
    assert surprises(repo, audit_of(repo, sandbox=sandbox)) == []


def test_a_test_that_starts_another_program_is_not_run_for_every_mutant(make_project):
    shell = "import subprocess\n\ndef test_shell():\n    subprocess.run(['true'], check=True)\n"
    audit = audit_of(make_project({**PLAIN, "tests/test_shell.py": shell}))
    assert {mutant.tests_run for mutant in audit.gaps} == {("tests/test_calc.py::test_add",)}
