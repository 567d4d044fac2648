"""Past a size limit comes a refusal that names it, before any test runs."""

import sys

import pytest

from tests.support.projects import copy_fixture, write_files
from traceback_bot import api
from traceback_bot.workspace import limits

HUGE_SOURCE = {"shop/table.py": f"TEXT = '{'x' * limits.LARGEST_SOURCE}'\n"}
MANY_FILES = {f"notes/{n}.txt": "" for n in range(limits.MOST_CHANGED_FILES + 1)}
MANY_LINES = {"shop/table.py": "x = 1\n" * (limits.MOST_CHANGED_LINES + 1)}


@pytest.fixture
def shop(tmp_path):
    return copy_fixture("shop", tmp_path / "shop")


@pytest.mark.parametrize(
    ("files", "limit"),
    [(HUGE_SOURCE, "2,000,000"), (MANY_FILES, "5,000"), (MANY_LINES, "100,000")],
    ids=["source", "files", "lines"],
)
def test_a_change_that_is_too_large_is_refused(shop, files, limit):
    write_files(shop, files)
    result = api.verify("main", repo=shop, python=sys.executable)
    assert (result.status, result.reason) == (api.Status.BLOCKED, "too_large")
    assert limit in result.message and result.tests_passed == 0


def test_long_data_is_no_long_change(shop):
    write_files(shop, {"poetry.lock": "x\n" * (limits.MOST_CHANGED_LINES + 1)})
    assert api.verify("main", repo=shop, python=sys.executable).reason == "nothing_to_check"


@pytest.mark.parametrize(
    ("files", "why"),
    [(HUGE_SOURCE, "over 2,000,000 characters"), ({"shop/table.py": "def (:\n"}, "not parse")],
    ids=["huge", "broken"],
)
def test_an_audit_of_only_an_unreadable_file_is_not_a_pass(shop, files, why):
    write_files(shop, files)
    result = api.audit("shop/table.py", repo=shop, python=sys.executable)
    assert (result.status, result.reason) == (api.Status.BLOCKED, "unreadable_source")
    assert why in result.message


def test_a_wider_audit_names_the_huge_file_and_goes_on(shop):
    write_files(shop, HUGE_SOURCE)
    result = api.audit(repo=shop, python=sys.executable)
    assert {mutant.file for mutant in result.audit.mutants} == {"shop/pricing.py"}
    assert any(caveat.startswith("shop/table.py has no mutants") for caveat in result.not_checked)
