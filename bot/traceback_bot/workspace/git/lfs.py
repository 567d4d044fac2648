"""Finds the content of Git LFS files in the checkout, so that nothing is downloaded.

A commit holds only a pointer to such a file: a few lines with the content's hash and size.
"""

import hashlib
import re
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path

from traceback_bot.workspace.git.command import fields, git, line

_LONGEST_POINTER = 1024
_POINTER = re.compile(rb"version \S+\n(?:ext-.+\n)*oid sha256:([0-9a-f]{64})\nsize ([0-9]+)\n")


def tracked(repository: Path, env: Mapping[str, str] | None = None) -> list[str]:
    """The files in the index that Git LFS keeps."""
    return fields(git(repository, "ls-files", "-z", ":(attr:filter=lfs)", env=env))


def is_pointer(data: bytes | None) -> bool:
    return bool(data and _POINTER.fullmatch(data))


def find_content(checkout: Path, name: str, pointer: bytes) -> Path | None:
    """The working file of that name if it is the one meant, or else the checkout's stored copy."""
    found = _POINTER.fullmatch(pointer)
    if found is None:
        return None
    digest, size = found[1].decode(), int(found[2])
    if _holds(checkout / name, digest, size):
        return checkout / name
    store = checkout / line(git(checkout, "rev-parse", "--git-common-dir")) / "lfs" / "objects"
    stored = store / digest[:2] / digest[2:4] / digest
    return stored if _holds(stored, digest, size) else None


def fill_in(checkout: Path, copy: Path, names: Iterable[str]) -> list[str]:
    """Replaces the pointers among these files of `copy`. Returns those that stay pointers."""
    missing = []
    for name in names:
        path = copy / name
        if path.is_symlink() or not path.is_file() or path.stat().st_size > _LONGEST_POINTER:
            continue
        if content := find_content(checkout, name, pointer := path.read_bytes()):
            shutil.copyfile(content, path)
        elif is_pointer(pointer):
            missing.append(name)
    return missing


def _holds(path: Path, digest: str, size: int) -> bool:
    if not path.is_file() or path.stat().st_size != size:
        return False
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == digest
