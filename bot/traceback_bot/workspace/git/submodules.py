"""Compares a submodule's files, as a snapshot holds them, with one of its commits."""

import hashlib
from collections.abc import Collection
from pathlib import Path

from traceback_bot.workspace.git.command import GitError, fields, git


def differing_files(
    repository: Path, commit: str | None, copy: Path, copied: Collection[str]
) -> dict[str, bytes | None] | None:
    """What each file that differs held at `commit`, or None if that commit is not to be had.

    `copied` lists the files under `copy`. No commit stands for a submodule that was not there.
    """
    if not (repository / ".git").exists():
        return None
    try:
        listing = fields(git(repository, "ls-tree", "-r", "-z", commit)) if commit else []
        entries = {name: about.split() for about, name in (e.split("\t", 1) for e in listing)}
        inner = tuple(f"{name}/" for name, (_, kind, _) in entries.items() if kind == "commit")
        found: dict[str, bytes | None] = {
            name: None for name in copied if name not in entries and not name.startswith(inner)
        }
        for name, (mode, _, blob) in entries.items():
            now = (copy / name).read_bytes() if (copy / name).is_file() else None
            if mode.startswith("100") and (now is None or _blob_id(now, len(blob)) != blob):
                then = git(repository, "cat-file", "--filters", f"{commit}:{name}")
                if then != now:
                    found[name] = then
    except GitError:
        return None
    return found


def _blob_id(data: bytes, digits: int) -> str:
    algorithm = "sha1" if digits == 40 else "sha256"
    return hashlib.new(algorithm, b"blob %d\0" % len(data) + data).hexdigest()
