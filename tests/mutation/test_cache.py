"""A verdict is reused only while all that it depended on is unchanged."""

import sys

import pytest

from tests.support.audits import audit_of
from tests.support.projects import write_files
from traceback_bot import api
from traceback_bot.mutation.cache import Memory
from traceback_bot.testrun.forks import Forks
from traceback_bot.testrun.trace import Trace

STRONGER = "import prices\n\ndef test_edge():\n    assert not prices.is_large(100)\n"
FROM_OUTSIDE = """
    import os, pathlib, prices, edges

    def test_edges():
        in_a_file = int(pathlib.Path("tests/edge.txt").read_text())
        for amount in in_a_file, edges.EDGE, int(os.environ.get("EDGE", 0)):
            assert not prices.is_large(amount)
"""


def is_boundary(mutant):
    return mutant.replacement == ">="


def boundary(shop, **settings):
    audit = audit_of(shop, cache=True, only=is_boundary, env=("EDGE",), **settings)
    return audit.mutants[0].verdict, audit.cached


def test_every_kind_of_input_empties_the_cache(shop, tmp_path, monkeypatch):
    library = tmp_path / "library"
    monkeypatch.setenv("PYTHONPATH", str(library))
    write_files(library, {"edges.py": "EDGE = 0"})
    write_files(shop, {"tests/test_outside.py": FROM_OUTSIDE, "tests/edge.txt": "0"})
    assert boundary(shop) == ("survived", 0)
    write_files(shop, {"NOTES.md": "No code reads this."})
    assert boundary(shop) == ("survived", 1)

    # Each change turns the verdict round, so one that went unnoticed would show.
    write_files(shop, {"tests/edge.txt": "100"})
    assert boundary(shop) == ("killed", 0)
    assert boundary(shop, pytest_args=("-k", "not edges")) == ("survived", 0)
    write_files(shop, {"tests/edge.txt": "0"})
    assert boundary(shop) == ("survived", 0)
    write_files(library, {"edges.py": "EDGE = 100"})
    assert boundary(shop) == ("killed", 0)
    write_files(library, {"edges.py": "EDGE = 0"})
    assert boundary(shop) == ("survived", 0)
    monkeypatch.setenv("EDGE", "100")
    assert boundary(shop) == ("killed", 0)
    monkeypatch.delenv("EDGE")
    assert boundary(shop) == ("survived", 0)
    write_files(shop, {"tests/test_edge.py": STRONGER})
    assert boundary(shop) == ("killed", 0)


STORE = {
    "store.py": """
        RATE = 2

        class Plain:
            def fee(self):
                return 1

        class Member(Plain):
            pass

        def refuse():
            raise ValueError("too many")

        def price(count):
            if count > 10:
                refuse()
            return count * RATE + Member().fee()

        def weight(count):
            return count * 3
    """,
    "tests/test_store.py": """
        import store

        def test_price():
            assert store.price(2) == 5

        def test_weight():
            assert store.weight(2) > 0
    """,
    "docs/guide.txt": "How to shop.",
}
# A file, its old and new text, and the functions whose verdicts must be made again.
COMMITS = [
    ("docs/guide.txt", "shop", "buy", set()),
    ("store.py", "count * 3", "fsum([count] * 3)", {"weight"}),
    # Only a mutant of the condition leads a test into `refuse`, and now survives there.
    ("store.py", 'raise ValueError("too many")', "return 7", {"refuse", "price"}),
    ("tests/test_store.py", "weight(2) > 0", "weight(2) == 6", {"weight"}),
    ("store.py", "RATE = 2", "RATE = 2.0", {"Plain.fee", "refuse", "price", "weight"}),
]


def test_a_verdict_outlives_the_commits_that_do_not_bear_on_it(make_project, monkeypatch):
    repo, judged = make_project(STORE), []
    usual = Memory.note
    monkeypatch.setattr(Memory, "note", lambda *given: (judged.append(given[1]), usual(*given)))
    audit_of(repo, cache=True)
    for file, old, new, affected in COMMITS:
        text = (repo / file).read_text().replace(old, new)
        (repo / file).write_text("from math import fsum\n" * ("fsum" in new) + text)
        judged.clear()
        again = audit_of(repo, cache=True)
        assert {mutant.function for mutant in judged} - {""} == affected, new
        assert again.cached == len(again.mutants) - len(judged)
        assert verdicts(again) == verdicts(audit_of(repo)), new


def test_a_new_override_is_noticed_though_no_function_that_ran_has_changed(make_project):
    source = STORE["store.py"].replace("pass", "def other(self):\n                return 0")
    repo = make_project({**STORE, "store.py": source})

    def of_the_base_class():
        audit = audit_of(repo, cache=True, only=lambda mutant: mutant.function == "Plain.fee")
        return {mutant.verdict for mutant in audit.mutants}

    assert of_the_base_class() == {"killed"}
    text = (repo / "store.py").read_text()
    (repo / "store.py").write_text(text.replace("other", "fee").replace("return 0", "return 1"))
    assert of_the_base_class() == {"no_coverage"}


TILL = {
    "till.py": """
        from functools import cache

        LEAST = 1

        def fee(count):
            if count > 10:
                return bulk()
            return max(count, LEAST)

        def bulk():
            return 3

        def small():
            return 2

        @cache
        def usual():
            return 4

        def tip(count):
            return count > 20

        class Queue:
            longest = 70
    """,
    "other.py": "def some():\n    return 5\n",
    "tests/test_till.py": """
        import other
        import till

        def test_three():
            assert till.fee(3) == 3

        def test_small():
            assert till.fee(till.small()) <= 9

        def test_some():
            assert till.fee(other.some()) <= 9

        def test_first_to_ask():
            assert till.tip(till.usual()) in (True, False)

        def test_tip():
            assert till.tip(till.usual()) == (till.usual() > 20)
    """,
}


@pytest.fixture
def after(make_project, monkeypatch):
    """Audits one mutant, edits a file and audits again. Gives the verdict and the tests run."""
    repo, ran = make_project(TILL), set()
    usual = Forks._job

    def job(self, edit, tests):
        ran.update(test.partition("::")[2] for test in tests if edit and "::" in test)
        return usual(self, edit, tests)

    monkeypatch.setattr(Forks, "_job", job)

    def audit_again(change, file, old, new):
        def audit(**more):
            found = audit_of(repo, only=lambda m: (m.original, m.replacement) == change, **more)
            [mutant] = found.mutants
            return mutant

        assert audit(cache=True).verdict == "survived"
        text = (repo / file).read_text()
        assert text.count(old) == 1
        (repo / file).write_text(text.replace(old, new))
        ran.clear()
        again, tests = audit(cache=True), set(ran)
        afresh = audit()
        assert (again.verdict, again.tests_run) == (afresh.verdict, afresh.tests_run)
        return again.verdict, tests

    return audit_again


ALWAYS_BULK = "count > 10", "True"


def test_a_survivor_runs_again_only_on_the_tests_that_a_commit_bears_on(after):
    assert after(("10", "11"), "till.py", "return 2", "return 6") == ("survived", {"test_small"})
    assert after(("10", "11"), "other.py", "return 5", "return 7") == ("survived", {"test_some"})
    assert after(("10", "11"), "other.py", "return 7", "return 11") == ("killed", {"test_some"})


def test_so_does_a_survivor_in_a_constant(after):
    assert after(("1", "2"), "other.py", "return 5", "return 7") == ("survived", {"test_some"})
    new = "def test_one():\n    assert till.fee(1) == 1\n\ndef test_tip"
    assert after(("1", "2"), "tests/test_till.py", "def test_tip", new) == ("killed", {"test_one"})


LONGER_QUEUE = "70", "71"


def test_so_does_a_survivor_that_any_test_may_see(after):
    assert after(LONGER_QUEUE, "other.py", "return 5", "return 7") == ("survived", {"test_some"})
    reads = "import till\n    return till.Queue.longest - 61"
    assert after(LONGER_QUEUE, "other.py", "return 7", reads)[0] == "killed"


def test_only_a_real_run_of_the_whole_suite_confirms_it(make_project):
    repo = make_project(TILL)

    def is_confirmed(**more):
        [mutant] = audit_of(repo, cache=True, only=lambda m: m.replacement == "71", **more).mutants
        return mutant.confirmed

    assert is_confirmed()
    write_files(repo, {"other.py": "def some():\n    return 7\n"})
    assert not is_confirmed()
    assert is_confirmed(confirm=True)


def test_a_module_whose_tests_are_all_skipped_can_still_fail_on_import(make_project):
    skipped = "import pytest, till\n\n@pytest.mark.skip\ndef test_later():\n    assert till\n"
    repo = make_project(TILL | {"tests/test_later.py": skipped})

    def verdict():
        return audit_of(repo, cache=True, only=lambda m: m.replacement == "71").mutants[0].verdict

    assert verdict() == "survived"
    write_files(repo, {"tests/test_later.py": skipped + "assert till.Queue.longest == 70\n"})
    assert verdict() == "killed"


def test_a_detour_is_remembered_when_its_test_does_not_run_again(after):
    gone = "def test_some():\n    assert till.fee(other.some()) <= 9\n"
    assert after(ALWAYS_BULK, "tests/test_till.py", gone, "") == ("survived", set())
    assert after(ALWAYS_BULK, "till.py", "return 3", "return 4")[0] == "killed"


def test_a_test_runs_again_if_it_uses_a_changed_result_that_another_left_in_a_cache(after):
    assert after(("20", "21"), "till.py", "return 4", "return 21")[0] == "killed"


def verdicts(audit):
    return {mutant.id: (mutant.caught, mutant.missed) for mutant in audit.mutants}


def test_a_repeat_with_nothing_changed_runs_no_suite(shop, monkeypatch):
    settings = {"repo": shop, "python": sys.executable, "allow_unsandboxed": True, "workers": 1}
    first = api.audit(**settings)
    monkeypatch.setattr(Trace, "__init__", lambda *_: pytest.fail("the suite was run"))
    again = api.audit(**settings)
    assert again.audit.cached == len(first.audit.mutants) > 0
    assert (again.status, verdicts(again.audit)) == (first.status, verdicts(first.audit))


@pytest.mark.parametrize("damage", [b"{", b'{"format": 3, "entries": {"a": 3}}'])
def test_a_damaged_cache_is_an_empty_one(shop, tmp_path, monkeypatch, damage):
    monkeypatch.setenv("TRACEBACK_HOME", str(tmp_path / "home"))
    boundary(shop)
    for stored in (tmp_path / "home" / "cache").rglob("*.json"):
        stored.write_bytes(damage)
    assert boundary(shop) == ("survived", 0)


def test_a_cached_survivor_is_still_confirmed_when_that_is_asked(shop):
    assert not audit_of(shop, cache=True, only=is_boundary).mutants[0].confirmed
    again = audit_of(shop, cache=True, only=is_boundary, confirm=True)
    assert again.cached == 1 and again.mutants[0].confirmed
