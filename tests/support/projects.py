"""Small real projects, and the real command line to run on them."""

import json
import os
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FIXTURES = ROOT / "fixtures"


def git(repo, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    settings = ["-c", "commit.gpgsign=false", "-c", "safe.bareRepository=all"]
    command = ["git", *identity, *settings, *map(str, arguments)]
    return subprocess.run(command, cwd=repo, check=True, capture_output=True, text=True).stdout


def write_files(repo, files):
    for name, content in files.items():
        path = repo / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str):
            content = textwrap.dedent(content).lstrip("\n").encode()
        path.write_bytes(content)


def commit_all(repo, message="Change"):
    git(repo, "add", "--all")
    git(repo, "commit", "--quiet", "--allow-empty", "--message", message)
    return git(repo, "rev-parse", "HEAD").strip()


def write_project(repo, files):
    repo.mkdir(parents=True, exist_ok=True)
    write_files(repo, files)
    git(repo, "init", "--quiet", "--initial-branch=main")
    commit_all(repo, "Start")
    return repo


def copy_fixture(name, target):
    shutil.copytree(FIXTURES / name, target, ignore=shutil.ignore_patterns("__pycache__"))
    return write_project(target, {})


def traceback(*arguments, env=None, cwd=None):
    """Runs the command. The project's tests run in this interpreter unless told otherwise."""
    environment = {**os.environ, "TRACEBACK_PYTHON": sys.executable, **(env or {})}
    command = [sys.executable, "-m", "traceback_bot", *map(str, arguments)]
    return subprocess.run(command, env=environment, cwd=cwd, capture_output=True, text=True)


def traceback_json(*arguments, **options):
    ended = traceback(*arguments, "--json", **options)
    assert ended.stdout, ended.stderr
    return ended.returncode, json.loads(ended.stdout)
