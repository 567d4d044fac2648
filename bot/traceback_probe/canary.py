"""Finds modules that would be imported from somewhere other than the worktree.

The bot replaces each module's text with a canary, a source that raises. A module that still
imports, or whose file does not hold that text, comes from another copy, and no patch would reach
it.

This file is also run as a script, to ask the same of a child process.
"""

from __future__ import annotations

import sys


def strays(modules: list[str], text: str) -> dict[str, str]:
    """Each module that does not come from `text`, a source that raises, and where it is."""
    found = {}
    for name in modules:
        origin = _locate(name)
        if origin and not _holds(origin, text):
            found[name] = origin
        elif origin and name not in sys.modules and (module := _imported(name)):
            found[name] = getattr(module, "__file__", None) or "an import hook"
    return found


def _imported(name: str) -> object:
    """The module, or None if its import fails. Stale bytecode or a hook could make it work."""
    try:
        __import__(name)
    except BaseException:
        return None
    return sys.modules[name]


def _locate(name: str) -> str | None:
    """Asks the import system's finders as `import` does, but runs no package on the way down."""
    parts = name.split(".")
    path, origin = None, None
    added = []
    try:
        for depth in range(1, len(parts) + 1):
            partial = ".".join(parts[:depth])
            specs = (f.find_spec(partial, path) for f in sys.meta_path if hasattr(f, "find_spec"))
            spec = next(filter(None, specs), None)
            if spec is None:
                return origin  # a package that lacks this module is another copy
            path, origin = list(spec.submodule_search_locations or ()), spec.origin
            if partial not in sys.modules:  # a namespace package looks up its parent
                sys.modules[partial] = type(sys)(partial)
                sys.modules[partial].__path__ = path
                added.append(partial)
        return origin
    finally:
        for partial in added:
            del sys.modules[partial]


def _holds(path: str, text: str) -> bool:
    try:
        with open(path, "rb") as file:
            return file.read().endswith(text.encode())
    except OSError:
        return False


if __name__ == "__main__":
    canary, *names = sys.stdin.read().split("\0")
    for module, place in strays(names, canary).items():
        print(f"\0{module}\0{place!a}", end="")
