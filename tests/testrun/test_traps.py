"""The fast engine against the slow one, where speed tempts to a wrong verdict."""

import pytest

from tests.support.audits import audit_of, describe, surprises
from tests.support.projects import copy_fixture
from traceback_bot.testrun import Engine

STATE = {
    "tally.py": """
        notes = []

        def note(amount):
            notes.append(amount + 1)
    """,
    "tests/test_tally.py": """
        import tally

        def test_one_sets():
            tally.note(1)

        def test_another_asserts():
            assert tally.notes == [2]
    """,
}


@pytest.fixture(scope="module")
def traps(tmp_path_factory):
    return copy_fixture("traps", tmp_path_factory.mktemp("traps") / "project")


@pytest.fixture(scope="module")
def fast(traps):
    return audit_of(traps, workers=2)


def test_each_trap_gets_the_verdict_that_its_line_says(traps, fast):
    assert surprises(traps, fast) == []


def test_the_slow_engine_agrees_on_every_mutant(traps, fast):
    slow = audit_of(traps, engine="fresh")
    assert all(m.confirmed for m in slow.mutants)
    # Without --confirm, only a survivor that had to run the whole suite is confirmed.
    whole_suite = max(m.tests_run_count for m in slow.mutants)
    confirmed = {(m.verdict, m.tests_run_count) for m in fast.mutants if m.confirmed}
    assert confirmed == {("survived", whole_suite)}
    pairs = zip(fast.mutants, slow.mutants, strict=True)
    assert [describe(a) for a, b in pairs if (a.caught, a.missed) != (b.caught, b.missed)] == []


def test_a_survivor_names_the_tests_that_ran(fast):
    ran = {m.tests_run for m in fast.mutants if m.function == "used_once"}
    assert all("tests/test_tempting.py::test_that_cannot_run_twice" in tests for tests in ran)
    assert ran


def test_confirming_finds_what_one_test_sets_and_another_asserts(make_project):
    audit = audit_of(make_project(STATE), confirm=True, only=lambda m: m.function == "note")
    assert {m.verdict for m in audit.mutants} == {"killed"}
    assert "tests/test_tally.py::test_another_asserts" in {m.killed_by for m in audit.mutants}


TABLES = {
    "tables.py": """
        SIZES = (1, 20)
        COLOURS = ("red", "blue")

        def smallest():
            return SIZES[0]

        def largest():
            return SIZES[1]

        def first_colour():
            return COLOURS[0]
    """,
    "tests/test_tables.py": """
        import tables

        def test_size():
            assert tables.smallest() == 1

        def test_colour():
            assert tables.first_colour() == "red"
    """,
}


def test_survivors_share_a_confirming_run_unless_one_could_hide_another(make_project, monkeypatch):
    runs, usual = [], Engine.run_mutants_fresh

    def note(engine, mutants):
        runs.extend(mutants := list(mutants))
        return usual(engine, mutants)

    monkeypatch.setattr(Engine, "run_mutants_fresh", note)
    audit = audit_of(make_project(TABLES), confirm=True)
    assert all(mutant.confirmed for mutant in audit.mutants if mutant.missed)
    lines = {mutant.edit: mutant.line for mutant in audit.mutants}
    groups = [sorted(lines[edit] for edit in patch.edits) for patch, _ in runs]
    assert [1, 2] in groups  # two constants that different tests read
    assert not any({1, 8} <= set(group) or len(set(group)) < len(group) for group in groups)
