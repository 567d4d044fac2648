"""`traceback pre-push`, with the variables that pre-commit sets."""

import os
import sys
import venv

import pytest

from tests.support.projects import commit_all, git, traceback, write_files
from traceback_bot import api

FEE = "def fee(days):\n    return {}\n"
TEST = "from fees import fee\n\n\ndef test_fee():\n    assert fee(3) == 6\n"


@pytest.fixture
def fees(make_project):
    return make_project({"fees.py": FEE.format("days * 2"), "test_fees.py": TEST})


def push(fees, files, *flags, **env):
    """Pushes a branch that is not checked out."""
    git(fees, "switch", "--quiet", "--create", "work")
    write_files(fees, files)
    env |= {"PRE_COMMIT_FROM_REF": "main", "PRE_COMMIT_TO_REF": commit_all(fees)}
    git(fees, "switch", "--quiet", "main")
    return traceback("pre-push", "--allow-unsandboxed", *flags, cwd=fees, env=env)


def test_a_behaviour_change_in_the_pushed_commits_stops_the_push(fees):
    ended = push(fees, {"fees.py": FEE.format("min(days * 2, 20)")})
    assert (ended.returncode, "Behaviour change" in ended.stdout) == (1, True), ended.stderr


@pytest.mark.parametrize(("flags", "code"), [((), 0), (("--fail-on", "gap"), 1)])
def test_a_test_gap_is_shown_and_stops_the_push_only_if_asked(fees, flags, code):
    files = {"tax.py": "def tax(net):\n    return net / 5\n"}
    files["test_tax.py"] = "from tax import tax\n\n\ndef test_tax():\n    assert tax(0) == 0\n"
    ended = push(fees, files, *flags)
    assert (ended.returncode, "Test gap" in ended.stdout) == (code, True), ended.stdout


def test_the_tests_do_not_run_in_the_environment_of_the_hook(fees, tmp_path):
    venv.create(tmp_path / "hook", symlinks=True)
    path = f"{tmp_path}/hook/bin:{os.path.dirname(sys.executable)}:{os.environ['PATH']}"
    env = {"VIRTUAL_ENV": str(tmp_path / "hook"), "PATH": path, "TRACEBACK_PYTHON": ""}
    ended = push(fees, {"fees.py": FEE.format("days * 3")}, "--hook-env", **env)
    assert (ended.returncode, api.show("last").broken_tests) == (1, ("test_fees.py::test_fee",))


def test_a_first_push_has_nothing_to_compare_and_no_push_is_an_error(fees):
    first = traceback("pre-push", cwd=fees, env={"PRE_COMMIT_REMOTE_NAME": "origin"})
    assert (first.returncode, first.stdout.startswith("Not checked")) == (0, True)
    by_hand = traceback("pre-push", cwd=fees)
    assert (by_hand.returncode, "give --base" in by_hand.stderr) == (2, True)
