"""Which findings count as catching a regression."""

import sys

import pytest

from tests.support.histories import BROKEN, FIX, LIMIT_TEST, MENDED, START, TESTS, commit
from tests.support.projects import git
from traceback_bot.bench.backtest.replay import catching_finding
from traceback_bot.config import Settings
from traceback_bot.domain.clock import Clock
from traceback_bot.domain.finding import finding
from traceback_bot.workspace.git.diff import file_diff
from traceback_bot.workspace.project import find_project

FILE = "tests/test_post.py"


def showing(claim, prefix=""):
    """A finding whose patch adds a test of `claim` to the project's test file."""
    text = f"{TESTS}\n\ndef test_shown():\n    assert {claim}\n"
    patch = file_diff(prefix + FILE, TESTS.encode(), text.encode()).decode()
    return finding("behaviour_change", claim, test=f"{FILE}::test_shown", patch=patch)


def catch(repo, broke, findings, *fixes):
    project = find_project(repo, sys.executable)
    return catching_finding(project, broke, findings, fixes, Settings(workers=1), Clock())


@pytest.fixture
def history(make_project):
    repo = make_project(START)
    return repo, commit(repo, {"post.py": BROKEN}), commit(repo, FIX)


def test_the_test_must_fail_before_the_fix_and_pass_with_it(history):
    repo, broke, fix = history
    always, never, right = map(showing, ("fee(1) == 5", "fee(2) == 7", "fee(2) == 5"))
    assert catch(repo, broke, [always, never, right], fix) == right
    assert catch(repo, broke, [always, never, showing("fee(2) == 9")], fix) is None


def test_only_the_first_three_findings_count(history):
    repo, broke, fix = history
    others = [finding("likely_bug", f"Number {n}") for n in range(3)]
    assert catch(repo, broke, [*others, showing("fee(2) == 5")], fix) is None


def test_a_patch_that_does_not_apply_catches_nothing(history):
    repo, broke, fix = history
    right = showing("fee(2) == 5")
    stale = right.model_copy(update={"patch": right.patch.replace("fee(1)", "fee(0)")})
    assert catch(repo, broke, [stale], fix) is None


def test_a_test_in_a_new_file_with_parameters(history):
    repo, broke, fix = history
    text = (
        "import pytest\nfrom post import fee\n\n@pytest.mark.parametrize('kg', [2, 3])\n"
        "def test_new(kg):\n    assert fee(kg) == 5\n"
    )
    patch = file_diff("tests/test_new.py", None, text.encode()).decode()
    wrong, right = (
        finding("likely_bug", case, test=f"tests/test_new.py::test_new[{case}]", patch=patch)
        for case in "32"
    )
    assert catch(repo, broke, [wrong, right], fix) == right


def test_a_test_that_is_already_there(make_project):
    repo = make_project({**START, FILE: TESTS + LIMIT_TEST})
    broke = commit(repo, {"post.py": BROKEN})
    fix = commit(repo, {"post.py": MENDED})
    there = finding("likely_bug", "It fails", test=f"{FILE}::test_limit", patch="")
    assert catch(repo, broke, [there], fix) == there


def test_the_tests_and_their_fixtures_may_be_gone_by_the_fix(make_project):
    conftest = "import pytest\n\n@pytest.fixture\ndef limit():\n    return 2\n"
    repo = make_project({**START, "tests/conftest.py": conftest})
    broke = commit(repo, {"post.py": BROKEN})
    git(repo, "rm", "-r", "--quiet", "tests")
    other_fix = commit(repo, {"test/test_fees.py": TESTS})
    fix = commit(repo, {"post.py": MENDED})
    right = showing("fee(limit) == 5")
    right = right.model_copy(update={"patch": right.patch.replace("shown()", "shown(limit)")})
    assert catch(repo, broke, [right], other_fix) is None
    assert catch(repo, broke, [right], other_fix, fix) == right


def test_a_patch_counts_from_the_top_of_the_checkout(make_project):
    repo = make_project({f"service/{file}": text for file, text in START.items()})
    broke = commit(repo, {"service/post.py": BROKEN})
    fix = commit(repo, {"service/post.py": MENDED})
    right = showing("fee(2) == 5", prefix="service/")
    assert catch(repo / "service", broke, [right], fix) == right
