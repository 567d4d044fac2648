"""Notices when some files that are not Python are opened, and by whose code."""

from __future__ import annotations

import os
import sys
from typing import Any

from traceback_probe.testrun.failures import ProjectFiles


class DataReads:
    """An audit hook cannot be removed, so one is added only if there are files to watch."""

    def __init__(self, watched: list[str], python: ProjectFiles, sources: ProjectFiles) -> None:
        self._watched, self._python, self._sources = ProjectFiles(watched), python, sources
        self._names = {os.path.basename(file) for file in watched}
        self._seen: dict[str, bool] = {}
        if watched:
            sys.addaudithook(self._audit)

    def take(self) -> dict[str, bool]:
        """The files opened since the last call. False for one that only test code opened."""
        seen, self._seen = self._seen, {}
        return seen

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event != "open" and event != "sqlite3.connect":
            return
        if isinstance(arguments[0], (str, bytes, os.PathLike)):
            path = os.fsdecode(arguments[0])
            if os.path.basename(path) in self._names and (file := self._find(path)):
                self._seen[file] = self._seen.get(file, False) or not self._by_test_code()

    def _find(self, path: str) -> str | None:
        try:
            path = os.path.abspath(path)
        except OSError:  # the test has removed its working folder
            return None
        deleted = os.path.relpath(path, self._watched.root)
        return self._watched.find(path) or (deleted if deleted in self._watched.files else None)

    def _by_test_code(self) -> bool:
        """Whether a test module or pytest opens it, with no source or other library in between."""
        frame: Any = sys._getframe(2)
        while frame is not None:
            path, package = frame.f_code.co_filename, str(frame.f_globals.get("__name__"))
            if self._python.find(path):
                return not self._sources.find(path)
            if "-packages/" in path:
                return package.startswith(("_pytest", "pytest", "syrupy"))
            frame = frame.f_back
        return False
