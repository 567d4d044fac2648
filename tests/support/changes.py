"""Verifies a change to a small project, and tries a finding's test under plain pytest."""

import subprocess
import sys

import yaml

from tests.support.projects import ROOT, commit_all, git, write_files
from traceback_bot import api

SETTINGS = {"python": sys.executable, "allow_unsandboxed": True, "workers": 1}


def verify(repo, files, **settings):
    write_files(repo, files)
    commit_all(repo)
    return api.verify("HEAD~1", repo=repo, **SETTINGS | settings)


def pair(name):
    (path,) = (ROOT / "benchmarks/near_misses").glob(f"[sd]*/{name}.yaml")
    return yaml.safe_load(path.read_text())


def outcome_of(repo, test):
    command = [sys.executable, "-B", "-m", "pytest", "-p", "no:cacheprovider", test]
    return subprocess.run(command, cwd=repo, capture_output=True).returncode


def assert_its_test_shows_it(repo, finding):
    """The patch applies to either version, and its test passes on the old one only."""
    subprocess.run(["git", "apply"], cwd=repo, input=finding.patch, text=True, check=True)
    assert outcome_of(repo, finding.test) == 1
    git(repo, "checkout", "--quiet", "HEAD~1")
    assert outcome_of(repo, finding.test) == 0
