"""What a checkout holds just now."""

from dataclasses import dataclass, field
from pathlib import Path

from traceback_bot.workspace.git.command import fields, git

_FIELDS_BEFORE_THE_PATH = {"1": 8, "u": 10}


@dataclass
class CheckoutStatus:
    head: str = ""  # empty before the first commit
    branch: str | None = None
    changed: list[str] = field(default_factory=list)
    untracked: list[str] = field(default_factory=list)  # a nested repository ends in a slash
    ignored: list[str] = field(default_factory=list)  # and so does a wholly ignored folder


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
