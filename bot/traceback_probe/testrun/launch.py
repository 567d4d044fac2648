"""Starts pytest as the project has set it up, with our own test loop and choice of tests."""

from __future__ import annotations

import gc
import os
import sys
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Any, Callable

import pytest
from _pytest.doctest import DoctestItem, DoctestModule

from traceback_probe.testrun import processes
from traceback_probe.testrun.failures import clip
from traceback_probe.testrun.processes import Message

# Options of pytest and of common plug-ins, and what they must be whatever `addopts` says.
_FORCED = {
    "numprocesses": 0,
    "dist": "no",
    "tx": [],
    "looponfail": False,
    "cov_source": [],
    "usepdb": False,
    "trace": False,
    "maxfail": 0,
    "lf": False,
    "failedfirst": False,
    "newfirst": False,
    "stepwise": False,
    "testmon": False,
    "forked": False,
    "xmlpath": None,
    "htmlpath": None,
    "pastebin": None,
    "basetemp": None,
    "randomly_reorganize": False,
    "random_order_enabled": False,
    "random_order_bucket": "none",
    "continue_on_collection_errors": True,
    "tbstyle": "short",
    "showlocals": False,
    "color": "no",
    "verbose": -1,
    "no_header": True,
    "no_summary": True,
    "durations": None,
}


# Rewriting asserts only improves their messages, and it is the dearest part of collection.
PLAIN_ASSERTS = "--assert=plain"


def run_session(
    setup: Message,
    loop: Callable[[pytest.Session], object],
    plugins: Sequence[object],
    arguments: Sequence[str] = (),
) -> str | None:
    """Collects, then calls `loop`. Returns what pytest said if it did not get through."""
    log = os.path.join(setup["scratch"], f"{os.getpid()}-pytest.log")
    redirect(1, os.devnull)
    redirect(2, log)
    with open(log, errors="replace") as said:
        os.unlink(log)
        if setup["memory"]:
            processes.limit_memory(setup["memory"])
        ours = _Loop(loop)
        cache = f"cache_dir={os.path.join(setup['scratch'], 'pytest-cache')}"
        try:
            code: object = run_pytest(
                [*setup["pytest_args"], *arguments, "-o", cache], [ours, *plugins]
            )
        except BaseException as error:  # a plug-in that cannot be imported, or sys.exit
            code = repr(error)
        if ours.has_run:
            return None
        sys.stderr.flush()
        return clip(said.read(1 << 20).strip(), 4000) or f"pytest ended with {code}"


class _ForcedOptions:
    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_load_initial_conftests(self, early_config: pytest.Config) -> Iterator[None]:
        _force(early_config.known_args_namespace)  # pytest-cov starts this early
        yield

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_cmdline_main(self, config: pytest.Config) -> Iterator[None]:
        _force(config.option)
        yield

    def pytest_collection_finish(self) -> None:
        """A verdict must repeat. The option for this would import Hypothesis into every run."""
        core: Any = sys.modules.get("hypothesis.core")
        if core and getattr(core, "global_force_seed", 0) is None:
            core.global_force_seed = 0


def _force(options: Any) -> None:
    for name, value in _FORCED.items():
        if hasattr(options, name):
            setattr(options, name, value)
    if getattr(options, "randomly_seed", None) in ("default", "last"):
        options.randomly_seed = 0


def run_pytest(arguments: Sequence[str], plugins: Sequence[object]) -> int:
    """Runs pytest in this process, which can then run it no more."""
    if os.getcwd() not in sys.path and "" not in sys.path:
        sys.path.insert(0, os.getcwd())  # as `python -m pytest` does
    sys.argv = [os.path.join(os.path.dirname(pytest.__file__), "__main__.py"), *arguments]
    return int(pytest.main(list(arguments), plugins=[_ForcedOptions(), *plugins]))


def test_id(config: pytest.Config, node_id: str) -> str:
    """The node id from the project's folder, even where pytest's root is another."""
    return str(config.cwd_relative_nodeid(node_id))  # type: ignore[arg-type]


def redirect(descriptor: int, path: str) -> None:
    target = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC)
    os.dup2(target, descriptor)
    os.close(target)


class _Loop:
    def __init__(self, loop: Callable[[pytest.Session], object]) -> None:
        self._loop = loop
        self.has_run = False

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        self._loop(session)
        self.has_run = True
        gc.freeze()  # pytest ends with several full collections
        return True

    def pytest_internalerror(self, excrepr: Any) -> None:
        print(excrepr, file=sys.__stderr__)


# Collects only the tests that are wanted.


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
