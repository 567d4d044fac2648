"""Decides what code the project's source files import as."""

from __future__ import annotations

import sys
from importlib.machinery import SourceFileLoader
from types import CodeType
from typing import Any, Callable

from traceback_probe.testrun import sources
from traceback_probe.testrun.failures import ProjectFiles
from traceback_probe.testrun.processes import Message


class Loader:
    """Sits in the standard loader, so it serves every finder, `reload` and `runpy.run_module`.

    `supply(file, path)` gives a file's code, or None to have it loaded as usual.
    """

    def __init__(self, files: list[str], supply: Callable[[str, str], CodeType | None]) -> None:
        self.sources = ProjectFiles(files)
        self.loaded: set[str] = set()
        self.edit: Message | None = None
        usual = SourceFileLoader.get_code

        def get_code(loader: SourceFileLoader, name: str) -> CodeType | None:
            # A subclass, such as a type checker's, makes code of its own.
            file = self.sources.find(loader.path) if type(loader) is SourceFileLoader else None
            if file is None:
                return usual(loader, name)
            self.loaded.add(file)
            code = None if self._is_edited(file) else supply(file, loader.path)
            if self.edit and self._is_edited(file):  # `supply` may have brought the edit
                return compile(sources.edited(self.edit), loader.path, "exec", dont_inherit=True)
            return code or usual(loader, name)

        SourceFileLoader.get_code = get_code  # type: ignore[method-assign, assignment]

    def _is_edited(self, file: str) -> bool:
        return self.edit is not None and self.edit["file"] == file

    def bypassed(self) -> list[str]:
        """The source files that were imported some other way."""
        found = (self.sources.find(path) for path in module_paths().values())
        return sorted({file for file in found if file} - self.loaded)


def module_paths() -> dict[str, str]:
    """Each imported module's file, read without waking a lazy module."""
    paths = {}
    for name, module in list(sys.modules.items()):
        try:
            path: Any = object.__getattribute__(module, "__dict__").get("__file__")
        except AttributeError:
            continue
        if isinstance(path, str):
            paths[name] = path
    return paths
