"""The search for regressions, on small histories whose truth is known."""

import pytest

from tests.support.histories import (
    BROKEN,
    FIX,
    LIMIT_TEST,
    MENDED,
    START,
    TESTS,
    WORKS,
    commit,
    merged,
    unrelated_commits,
)
from tests.support.projects import git, traceback_json
from traceback_probe.syntax.backtest import changed_tests, portable


def search(repo, *arguments):
    code, report = traceback_json(
        "backtest", "--regressions", "--find-only", "--workers", 1, "--repo", repo, *arguments
    )
    assert code == 0, report
    return report


def found(repo, *arguments):
    return {row["commit"]: row["fixed_by"] for row in search(repo, *arguments)["commits"]}


def test_finds_the_commit_and_names_its_fix_and_test(make_project):
    repo = make_project(START)
    broke = commit(repo, {"post.py": BROKEN})
    unrelated_commits(repo, 2)
    fix = commit(repo, FIX)
    report = search(repo)
    [row] = report["commits"]
    assert (row["commit"], row["fixed_by"]) == (broke, [fix])
    assert row["fix_tests"] == {fix: ["tests/test_post.py::test_limit"]}
    assert (row["run"], row["status"], row["caught"]) == (None, None, None)
    assert (report["search"]["commits"], report["search"]["fixes"]) == (5, 1)


def test_code_that_was_always_wrong_is_no_regression(make_project):
    repo = make_project({"post.py": "", "tests/test_post.py": ""})
    commit(repo, {"post.py": BROKEN, "tests/test_post.py": TESTS})
    fix = commit(repo, FIX)
    report = search(repo, fix)
    assert (report["commits"], report["search"]["fixes"]) == ([], 1)


def test_a_test_that_passed_before_makes_no_fix(make_project):
    repo = make_project(START)
    commit(repo, FIX)
    search_totals = search(repo)["search"]
    assert (search_totals["candidates"], search_totals["fixes"]) == (1, 0)


def test_looks_past_commits_that_only_touched_or_moved_the_line(make_project):
    repo = make_project(START)
    unrelated_commits(repo, 2)
    broke = commit(repo, {"post.py": BROKEN})
    commit(repo, {"post.py": BROKEN.replace("weight", "kilos")})
    commit(repo, {"post.py": "from fees import fee\n", "fees.py": BROKEN.replace("weight", "kg")})
    fix = commit(repo, {"fees.py": MENDED, "tests/test_post.py": TESTS + LIMIT_TEST})
    assert found(repo, fix) == {broke: [fix]}


def test_finds_a_cause_in_a_file_that_the_fix_left_alone(make_project):
    post = "from limits import LIGHT\n\n\ndef fee(weight):\n    return 5 if weight < LIGHT else 9\n"
    repo = make_project({**START, "post.py": post, "limits.py": "LIGHT = 3\n"})
    unrelated_commits(repo, 3)
    broke = commit(repo, {"limits.py": "LIGHT = 2\n"})
    unrelated_commits(repo, 12)
    fix = commit(repo, {**FIX, "post.py": post.replace("<", "<=")})
    assert found(repo, "--last", 1) == {broke: [fix]}


def test_finds_a_spell_of_working_between_the_feature_and_the_bug(make_project):
    repo = make_project({"post.py": "", "tests/test_post.py": ""})
    commit(repo, {"post.py": "LIGHT = 2\n\n\n" + WORKS.replace("2", "LIGHT")})
    broke = commit(repo, {"post.py": "LIGHT = 1\n\n\n" + WORKS.replace("2", "LIGHT")})
    fix = commit(repo, {**FIX, "post.py": "LIGHT = 1\n\n\n" + WORKS.replace("2", "LIGHT + 1")})
    assert found(repo) == {broke: [fix]}


def test_the_later_tests_may_import_what_the_older_code_lacks(make_project):
    repo = make_project(START)
    broke = commit(repo, {"post.py": BROKEN})
    extra = "\n\nZONES = [1]\n"
    tests = TESTS.replace("import fee", "import ZONES, fee") + "\n\nFIRST = ZONES[0]\n"
    newer = {"tests/test_post.py": tests, "tests/conftest.py": "from post import ZONES\n"}
    commit(repo, {"post.py": BROKEN + extra, **newer})
    fix = commit(repo, {"post.py": MENDED + extra, "tests/test_post.py": tests + LIMIT_TEST})
    assert found(repo, fix) == {broke: [fix]}


def test_a_name_that_comes_back_is_a_regression_and_a_new_one_is_not(make_project):
    repo = make_project({**START, "post.py": WORKS + "ZONES = 3\n"})
    broke = commit(repo, {"post.py": WORKS})
    tests = "import post\n" + "".join(
        f"def test_{name}():\n    assert post.{name} == 3\n" for name in ("ZONES", "RATES")
    )
    fix = commit(repo, {"post.py": WORKS + "ZONES = RATES = 3\n", "tests/test_post.py": tests})
    [row] = search(repo)["commits"]
    assert (row["commit"], row["fix_tests"]) == (broke, {fix: ["tests/test_post.py::test_ZONES"]})


def test_merges_hide_neither_the_regression_nor_the_fix(make_project):
    repo = make_project(START)
    _, broke, _, _ = merged(repo, {"a.py": ""}, {"post.py": BROKEN}, {"b.py": ""})
    fix, merge = merged(repo, FIX)
    assert found(repo, "--last", 1) == found(repo, merge) == found(repo) == {broke: [fix]}


def test_a_merge_is_the_fix_when_its_test_came_apart_from_its_source(make_project):
    repo = make_project(START)
    broke = commit(repo, {"post.py": BROKEN})
    *_, merge = merged(repo, *({file: text} for file, text in FIX.items()))
    assert found(repo) == {broke: [merge]}


def test_one_fix_may_mend_two_commits(make_project):
    tax = "\n\ndef tax():\n    return {}\n"
    repo = make_project({**START, "post.py": WORKS + tax.format(1)})
    first = commit(repo, {"post.py": BROKEN + tax.format(1)})
    second = commit(repo, {"post.py": BROKEN + tax.format(2)})
    tests = TESTS.replace("fee\n", "fee, tax\n", 1) + LIMIT_TEST
    tests += "\n\ndef test_tax():\n    assert tax() == 1\n"
    fix = commit(repo, {"post.py": MENDED + tax.format(1), "tests/test_post.py": tests})
    assert found(repo) == {first: [fix], second: [fix]}


def test_a_project_in_a_subfolder(make_project):
    def inside(files):
        return {f"service/{file}": text for file, text in files.items()}

    repo = make_project(inside(START))
    broke = commit(repo, inside({"post.py": BROKEN}))
    fix = commit(repo, inside(FIX))
    assert found(repo / "service") == {broke: [fix]}


def test_a_fix_whose_tests_do_not_run_is_counted_with_the_cause(make_project):
    repo = make_project(START)
    commit(repo, {"post.py": BROKEN})
    fix = commit(repo, {**FIX, "post.py": "import long_gone\n" + MENDED})
    report = search(repo)
    assert report["commits"] == []
    assert "long_gone" in report["search"]["not_run"][fix]


def test_a_shallow_clone_blames_nothing_on_its_oldest_commit(make_project, tmp_path):
    repo = make_project(START)
    commit(repo, {"post.py": BROKEN})
    commit(repo, FIX)
    git(tmp_path, "clone", "--quiet", "--depth=2", repo.as_uri(), "clone")
    report = search(tmp_path / "clone")
    assert report["commits"] == []
    assert (report["search"]["fixes"], report["search"]["shallow"]) == (1, True)


def test_a_search_is_not_repeated(make_project):
    repo = make_project(START)
    commit(repo, {"post.py": BROKEN})
    fix = commit(repo, FIX)
    first, again = search(repo), search(repo, fix, "--seed", 3)
    assert again["commits"] == first["commits"] != []
    assert again["search"]["seconds"] == first["search"]["seconds"]  # the stored figure


OLD = """
CASES = [1]
def helper(): return 1
def test_table(): assert CASES
class TestBox:
    def test_helped(self): assert helper()
    def test_plain(self): assert 1
"""


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (OLD + "def test_new(): assert 2\n", ["test_new"]),
        (OLD.replace("assert 1", "assert 2"), ["test_plain"]),
        (OLD.replace("[1]", "[1, 2]"), ["test_table"]),
        (OLD.replace("return 1", "return 2"), ["test_helped"]),
        (OLD + "    def setup_method(self): pass\n", None),
        ("import os  # tidied\n" + OLD.replace("[1]", "[\n    1,\n]"), []),
        ("def (", []),
    ],
)
def test_which_tests_a_commit_changed(text, expected):
    assert changed_tests(OLD, text) == expected


def test_a_portable_file_keeps_all_that_can_be_defined():
    text = '''"""Tests."""
from __future__ import annotations
from os import gone, sep
class TestBox:
    @gone
    def test_lost(self): pass
    def test_kept(self) -> Unknown: return test_called()
def test_called(): return sep
def test_other(): pass
'''
    names = {}
    exec(portable(text, ["test_lost", "test_kept"]), names)
    assert names["TestBox"]().test_kept() == "/"
    assert not hasattr(names["TestBox"], "test_lost")
    assert "test_other" not in names
