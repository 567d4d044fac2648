"""Runs git, with no hooks and no writes that were not asked for."""

import os
import subprocess
from collections.abc import Collection, Mapping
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


class GitError(Broken):
    def __init__(self, command: str, stderr: str) -> None:
        self.detail = " ".join(stderr.split())
        super().__init__("git_failed", f"`git {command}` failed: {self.detail}")


def git(
    folder: Path,
    *arguments: str,
    stdin: bytes = b"",
    env: Mapping[str, str] | None = None,
    accept: Collection[int] = (0,),
) -> bytes:
    """The command's output, byte for byte. Raises GitError for an exit code not in `accept`."""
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
    return os.fsdecode(output.removesuffix(b"\n"))


def fields(output: bytes) -> list[str]:
    """The parts of `-z` output."""
    return os.fsdecode(output).split("\0")[:-1]


def joined(names: Collection[str]) -> bytes:
    """Input for `-z --stdin`."""
    return b"".join(os.fsencode(name) + b"\0" for name in names)
