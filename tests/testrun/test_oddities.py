"""Set-ups that users of mutation testers report trouble with. Installs are in tests/workspace."""

import pytest

from tests.support.audits import audit_of, describe, surprises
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


TABLE = """
    COLUMNS = []

    def define(name):
        if name in COLUMNS:
            raise ValueError(name)
        COLUMNS.append(name)
        return len(COLUMNS) * 8
"""
NEEDS_THE_FIRST = """
    import pytest, table

    def test_first():
        assert table.define("a") > 0

    def test_again():
        with pytest.raises(ValueError):
            table.define("a")
"""
FEES = """
    MEMBERS = set()

    def join(name):
        MEMBERS.add(name)

    def fee(name):
        price = 10
        if name in MEMBERS:
            price = 0
        return price
"""
PASSES_EITHER_WAY = """
    import fees

    def test_join():
        fees.join("ann")

    def test_fee():
        assert fees.fee("ann") in (0, 10)
"""


@pytest.mark.parametrize(
    "files",
    [
        {"table.py": TABLE, "test_table.py": NEEDS_THE_FIRST},
        {"fees.py": FEES, "test_fees.py": PASSES_EITHER_WAY},
    ],
    ids=["it fails alone", "it goes another way alone"],
)
def test_a_test_that_builds_on_an_earlier_one_kills_only_what_it_does_in_the_suite(
    make_project, files
):
    repo = make_project(files)
    quick, slow = (audit_of(repo, engine=engine) for engine in ("auto", "fresh"))
    assert [describe(m) for m in quick.mutants if m.missed] != []
    assert [m.id for m in quick.mutants if m.missed] == [m.id for m in slow.mutants if m.missed]


def test_only_a_test_module_that_leaves_state_makes_every_test_run(make_project):
    table = "import calc\n\nSPARE = calc.spare(1)\n\ndef test_it():\n    assert calc\n"
    other = "import calc\n\ndef test_add():\n    assert calc.add(1) == 3\n"
    audit = audit_of(make_project({**PLAIN, "tests/test_calc.py": other, "tests/test_a.py": table}))
    assert {mutant.tests_run for mutant in audit.gaps} == {("tests/test_a.py::test_it",)}


def test_a_test_that_starts_another_program_is_not_run_for_every_mutant(make_project):
    shell = "import subprocess\n\ndef test_shell():\n    subprocess.run(['true'], check=True)\n"
    audit = audit_of(make_project({**PLAIN, "tests/test_shell.py": shell}))
    assert {mutant.tests_run for mutant in audit.gaps} == {("tests/test_calc.py::test_add",)}
