"""Collects only the tests that are wanted."""

from __future__ import annotations

import os
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

import pytest
from _pytest.doctest import DoctestItem, DoctestModule

from traceback_probe.testrun.launch import test_id


def file_of(test: str) -> str:
    return test.partition("::")[0]


def name_among(test: str, names: Collection[str]) -> str:
    """Whichever `names` has of the test and its function, class, file and folders, if any."""
    if test in names:
        return test
    name = test.partition("[")[0]
    while name and name not in names:
        name = name.rpartition("::" if "::" in name else "/")[0]
    return name


class Pruner:
    """A plug-in that skips the files and functions in which no wanted test lies.

    It can be told what is wanted in the middle of collection.
    """

    def __init__(self) -> None:
        self._names: dict[str, set[str] | None] | None = None

    def want(self, tests: Sequence[str]) -> None:
        names: dict[str, set[str] | None] = {}
        for test in tests:
            file, *parts = test.partition("[")[0].split("::")
            known = names.setdefault(file, set())
            if known is not None:
                known.update(parts)
            if not parts:
                names[file] = None
        self._names = names

    @pytest.hookimpl(tryfirst=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Any:
        is_file = isinstance(collector, pytest.File) and not isinstance(collector, pytest.Package)
        if self._names is None or not is_file:
            return None
        if name_among(test_id(collector.config, collector.nodeid), self._names):
            return None
        return pytest.CollectReport(collector.nodeid, "passed", None, [])

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makeitem(self, collector: pytest.Collector, name: str) -> Any:
        if self._names is None or not isinstance(collector, pytest.Module):
            return None
        names = self._names.get(test_id(collector.config, collector.nodeid))
        return None if names is None or name in names else []


class Selection:
    """A plug-in that narrows a run to some tests, and adds the doctests of some source files."""

    def __init__(
        self, tests: Sequence[str] | None, skip: Sequence[str], doctests: Sequence[str]
    ) -> None:
        self._tests = None if tests is None else {t.rstrip("/"): n for n, t in enumerate(tests)}
        self._skip = set(skip)
        self.left_out: list[str] = []  # collected, and named in `skip`
        self._doctests = [file for file in doctests if os.path.exists(file)]

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self, session: pytest.Session) -> None:
        paths = session.config.args
        if self._tests is not None:
            files = dict.fromkeys(map(file_of, self._tests))
            paths[:] = [file for file in files if os.path.exists(file)]
        paths.extend(file for file in self._doctests if file not in paths)

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> Any:
        if os.path.relpath(file_path) in self._doctests and not parent.config.option.doctestmodules:
            return DoctestModule.from_parent(parent, path=file_path)
        return None

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        if self._doctests:  # a file that is named, and also lies in a named folder, comes twice
            items[:] = {item.nodeid: item for item in items}.values()
        items[:] = filter(self._is_wanted, items)
        if order := self._tests:
            items.sort(key=lambda i: order.get(name_among(test_id(i.config, i.nodeid), order), -1))

    def _is_wanted(self, item: pytest.Item) -> bool:
        test = test_id(item.config, item.nodeid)
        if test in self._skip:
            self.left_out.append(test)
            return False
        if file_of(test) in self._doctests:
            return isinstance(item, DoctestItem)
        return self._tests is None or bool(name_among(test, self._tests))
