"""Which files that git does not track go into a snapshot."""

import os
import re
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from pathlib import Path

_CLUTTER = {
    "__pycache__",
    ".pytest_cache",
    ".mypy_cache",
    ".ruff_cache",
    ".hypothesis",
    ".tox",
    ".nox",
    "node_modules",
}
_SECRET_FILE = re.compile(r"\.env(\..*|rc)?|\.(netrc|pypirc|npmrc|git-credentials)")
_BUILT = re.compile(r".*\.(pyi?|pyd|dylib|mo|so(\.\d+)*)")
_PRIVATE_MODULE = re.compile(
    r"secret|credential|password|token(?!iz)s?\b|keys?\b|settings|conf(ig)?\b|^_?(env|local)\b",
    re.IGNORECASE,
)


def untracked_work(checkout: Path, untracked: Iterable[str]) -> list[str]:
    """Leaves out caches, virtual environments and well-known homes of secrets."""

    @cache
    def wanted(folder: str) -> bool:
        parent, name = os.path.split(folder)
        return not folder or (wanted(parent) and not _is_clutter(checkout / parent, name))

    return [
        file
        for file in untracked
        if wanted(os.path.dirname(file)) and not _SECRET_FILE.fullmatch(os.path.basename(file))
    ]


def build_products(checkout: Path, ignored: Iterable[str], files: Collection[str]) -> Iterator[str]:
    """Ignored files that imports may need: extensions, generated modules, package metadata."""
    code_folders = {os.path.dirname(file) for file in files if file.endswith(".py")}
    packages = {os.path.dirname(file) for file in files if file.endswith("/__init__.py")}
    files = set(files)
    for entry in ignored:
        parent, name = os.path.split(entry.rstrip("/"))
        if not entry.endswith("/"):
            beside_code = parent in code_folders or _is_within(parent, packages)
            if beside_code and is_built(name) and not shadows_source(entry, files):
                yield entry
        elif name.endswith((".egg-info", ".dist-info")):
            yield from (entry + file for file in files_under(checkout / entry))
        elif _is_within(parent, packages) and not _is_clutter(checkout / parent, name):
            inside = files_under(checkout / entry)
            yield from (entry + file for file in inside if is_built(os.path.basename(file)))


def is_built(name: str) -> bool:
    private = name.endswith(".py") and _PRIVATE_MODULE.search(name)
    return bool(_BUILT.fullmatch(name)) and not private


def shadows_source(file: str, files: Collection[str]) -> bool:
    """An extension that Cython or mypyc compiled from a module would hide each change to it."""
    folder, name = os.path.split(file)
    source = os.path.join(folder, name.partition(".")[0] + ".py")
    return name.endswith((".so", ".pyd")) and source in files


def files_under(top: Path) -> Iterator[str]:
    for folder, inner, names in os.walk(top):
        inner[:] = [name for name in inner if not _is_clutter(Path(folder), name)]
        yield from (os.path.relpath(os.path.join(folder, name), top) for name in names)


def _is_within(folder: str, tops: Collection[str]) -> bool:
    return bool(folder) and (folder in tops or _is_within(os.path.dirname(folder), tops))


def _is_clutter(parent: Path, name: str) -> bool:
    marks = ("pyvenv.cfg", "conda-meta")
    return name in _CLUTTER or any(os.path.exists(parent / name / mark) for mark in marks)
