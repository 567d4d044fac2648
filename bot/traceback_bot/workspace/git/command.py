"""Runs git with no hooks and no writes that were not asked for.

It also has the few commands on the checkout itself: its status, its index, and a new branch.
"""

import os
import subprocess
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from traceback_bot.domain.errors import Broken, UsageError

_SETTINGS = (
    "core.hooksPath=/dev/null",
    "core.fsmonitor=false",
    "core.splitIndex=false",
    "core.untrackedCache=false",
    "index.sparse=false",
    "diff.suppressBlankEmpty=false",
    "gc.auto=0",
)
GUARDS = tuple(word for setting in _SETTINGS for word in ("-c", setting))
VARIABLES = {"GIT_OPTIONAL_LOCKS": "0", "GIT_TERMINAL_PROMPT": "0", "LC_ALL": "C"}
NO_GIT = "git is not installed; install it and put it on PATH."
# Set inside a hook, these would point git at another repository or index.
MISLEADING = {
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
    "GIT_DIFF_OPTS",
}

_FIELDS_BEFORE_THE_PATH = {"1": 8, "u": 10}


class GitError(Broken):
    def __init__(self, command: str, stderr: str) -> None:
        self.detail = " ".join(stderr.split())
        super().__init__("git_failed", f"`git {command}` failed: {self.detail}")


@dataclass
class CheckoutStatus:
    head: str = ""  # empty before the first commit
    branch: str | None = None
    changed: list[str] = field(default_factory=list)
    untracked: list[str] = field(default_factory=list)  # a nested repository ends in a slash
    ignored: list[str] = field(default_factory=list)  # and so does a wholly ignored folder


def git(
    folder: Path,
    *arguments: str,
    stdin: bytes = b"",
    env: Mapping[str, str] | None = None,
    accept: Collection[int] = (0,),
) -> bytes:
    """Runs git in `folder`, and returns its output. Raises GitError for a code not in `accept`."""
    environment = {name: value for name, value in os.environ.items() if name not in MISLEADING}
    try:
        ended = subprocess.run(
            ["git", "-C", str(folder), *GUARDS, *arguments],
            input=stdin,
            capture_output=True,
            env={**environment, **VARIABLES, **(env or {})},
        )
    except FileNotFoundError:
        raise UsageError(NO_GIT) from None
    if ended.returncode not in accept:
        raise GitError(arguments[0], ended.stderr.decode(errors="replace"))
    return ended.stdout


def line(output: bytes) -> str:
    """The output of a command that prints one line."""
    return os.fsdecode(output.removesuffix(b"\n"))


def fields(output: bytes) -> list[str]:
    """The parts of `-z` output."""
    return os.fsdecode(output).split("\0")[:-1]


def joined(names: Collection[str]) -> bytes:
    """Input for `-z --stdin`."""
    return b"".join(os.fsencode(name) + b"\0" for name in names)


def read_status(checkout: Path) -> CheckoutStatus:
    options = ("--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames")
    listing = git(checkout, "status", *options, "--untracked-files=all", "--ignored=matching")
    status = CheckoutStatus()
    for entry in fields(listing):
        mark, _, rest = entry.partition(" ")
        if mark in _FIELDS_BEFORE_THE_PATH:
            status.changed.append(entry.split(" ", _FIELDS_BEFORE_THE_PATH[mark])[-1])
        elif mark == "?":
            status.untracked.append(rest)
        elif mark == "!":
            status.ignored.append(rest)
        elif rest.startswith("branch.oid ") and not rest.endswith(" (initial)"):
            status.head = rest.partition(" ")[2]
        elif rest.startswith("branch.head ") and not rest.endswith(" (detached)"):
            status.branch = rest.partition(" ")[2]
    return status


def tracked_files(checkout: Path, env: dict[str, str] | None = None) -> tuple[list[str], list[str]]:
    """The index's files, and its submodules."""
    entries = [e.split("\t", 1) for e in fields(git(checkout, "ls-files", "-sz", env=env))]
    is_submodule = {name: about.startswith("160000") for about, name in entries}
    files = [name for name, submodule in is_submodule.items() if not submodule]
    return files, [name for name, submodule in is_submodule.items() if submodule]


def check_new_branch(checkout: Path, name: str) -> None:
    try:
        git(checkout, "check-ref-format", "--branch", name)
    except GitError:
        raise UsageError(f"{name!r} cannot name a branch; give --branch another name.") from None
    if git(checkout, "rev-parse", "--verify", "--quiet", f"refs/heads/{name}", accept=(0, 1)):
        raise UsageError(f"The branch {name} exists already; give --branch another name.")


def start_branch(checkout: Path, name: str) -> None:
    """Switches to a new branch. Uncommitted work, staged or not, stays as it is."""
    try:
        git(checkout, "switch", "--quiet", "--create", name)
    except GitError as error:
        raise UsageError(
            f"git could not start the branch {name} ({error.detail}); mend that, or omit --branch."
        ) from None
