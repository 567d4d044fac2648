"""Undoes what tests write, so that no run sees the files of an earlier one."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from traceback_bot.workspace.disk import remove, replace_file
from traceback_bot.workspace.lab import Lab, Tree

_Listing = dict[str, tuple[int, int, int] | None]  # mode, size and time; None for a folder


@contextmanager
def tidying(lab: Lab, tree: Tree, *, project_too: bool) -> Iterator[None]:
    """Listing the project takes time, so it is left out when the tests are known not to write."""
    folders = [tree.scratch / "home", tree.scratch / "tmp", *([tree.top] if project_too else [])]
    before = _listing(folders)
    yield
    after = _listing(folders)
    if after == before:
        return
    for path in sorted(after.keys() - before.keys(), reverse=True):
        remove(path)
    for path, about in before.items():
        if about and after.get(path) != about and Path(path).is_relative_to(tree.folder):
            file = Path(path).relative_to(tree.folder).as_posix()
            if (data := lab.content(file, tree.patch)) is not None:
                replace_file(tree.top, os.path.relpath(path, tree.top), data, about[0], about[2])


def _listing(folders: list[Path]) -> _Listing:
    found: _Listing = {}
    unread = list(map(str, folders))
    while unread:
        try:
            for entry in list(os.scandir(unread.pop())):
                if entry.is_dir(follow_symlinks=False):
                    found[entry.path] = None
                    unread.append(entry.path)
                else:
                    about = entry.stat(follow_symlinks=False)
                    found[entry.path] = about.st_mode & 0o777, about.st_size, about.st_mtime_ns
        except OSError:
            continue
    return found
