"""Runs pytest in a fresh process, and cleans up what the tests wrote."""

import os
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from traceback_bot.domain.patch import Patch
from traceback_bot.domain.trial import SuiteRun
from traceback_bot.testrun.workers import WorkerPool, worker_pool
from traceback_bot.workspace.disk import remove, replace_file
from traceback_bot.workspace.probe import ProbeDied
from traceback_bot.workspace.workspace import Tree, Workspace

Message = dict[str, Any]
_Listing = dict[str, tuple[int, int, int] | None]  # mode, size and time; None for a folder
# A test is out of time after this long, plus so many times what it usually takes.
PATIENT_SECONDS = 5.0
SLOWDOWN = 10


def run_suite(
    workspace: Workspace,
    patch: Patch,
    tests: Sequence[str] | None = None,
    *,
    skip: Iterable[str] = (),
    doctests: Sequence[str] = (),
    stop_first: bool = False,
    timeout: float | None = None,
    memory: int | None = None,
    name_left_out: bool = False,
    offline: bool = False,
    hash_seed: int = 0,
) -> SuiteRun:
    """Runs the suite, or some tests, in a fresh process.

    `tests` may also name files, classes or functions, and `doctests` names source files.
    `timeout` is for each test. Without it, a test that has run before is given a multiple of
    what it took then. `memory` bounds the bytes that the run may take. Tests that no person wrote
    run `offline`, whatever the settings say.
    """
    if tests is not None and not tests and not doctests:
        return SuiteRun()
    plan = {
        **time_limits(workspace, timeout),
        "tests": None if tests is None else list(tests),
        "skip": list(skip),
        "doctests": list(doctests),
        "stop_first": stop_first,
        "name_left_out": name_left_out,
        "trace": False,
    }
    return record(
        workspace,
        run_fresh(
            workspace, patch, plan, {"memory": memory}, worker_pool(workspace, offline, hash_seed)
        ),
    )


def run_fresh(
    workspace: Workspace, patch: Patch, plan: Message, more_setup: Message, pool: WorkerPool
) -> Iterator[Message]:
    try:
        with (
            pool.borrow(patch) as worker,
            cleaning_up(workspace, worker.tree, project_too=True),
        ):
            setup = worker.setup() | more_setup
            for batch in worker.probe.stream("testrun.suite", setup=setup, plan=plan):
                yield from batch
    except ProbeDied as death:
        yield {"crash": death.message}


def time_limits(
    workspace: Workspace, timeout: float | None, new_tests: float | None = None
) -> Message:
    """The seconds that pytest may take to start, and that each test may take."""
    durations = dict(worker_pool(workspace).durations)
    starting = durations.pop("", None)
    if timeout is not None:
        durations = {}
    return {
        "limit": timeout or new_tests or workspace.settings.test_timeout,
        "limits": {test: PATIENT_SECONDS + SLOWDOWN * usual for test, usual in durations.items()},
        "start_limit": workspace.settings.test_timeout
        if starting is None
        else 2 * PATIENT_SECONDS + SLOWDOWN * starting,
    }


def record(workspace: Workspace, messages: Iterable[Message], announce: bool = False) -> SuiteRun:
    """Gathers the outcomes among `messages`, and remembers how long the tests took."""
    started, total = time.monotonic(), 0
    run: Message = {"outcomes": {}, "failures": {}, "durations": {}, "crash": None}
    for message in messages:
        total = max(total, len(message.get("collected", ())))
        run["crash"] = message.get("crash", run["crash"])
        if "left_out" in message:
            run["left_out"] = message["left_out"]
        if "outcome" not in message:
            continue
        test = message["test"]
        run["outcomes"][test] = message["outcome"]
        if "failure" in message:
            run["failures"][test] = message["failure"]
        if "seconds" in message:
            run["durations"][test] = message["seconds"]
        if announce and len(run["outcomes"]) % (total // 100 + 1) == 0:
            workspace.progress(min(len(run["outcomes"]), total), total, "tests")
    suite = SuiteRun(**run, seconds=time.monotonic() - started)
    known = worker_pool(workspace).durations
    for test, seconds in suite.durations.items():
        if suite.outcomes[test] == "passed":
            known.setdefault(test, seconds)
    return suite


@contextmanager
def cleaning_up(workspace: Workspace, tree: Tree, *, project_too: bool) -> Iterator[None]:
    """Undoes what tests write inside the block, so that no run sees the files of an earlier one.

    Listing the project takes time, so it is left out when the tests are known not to write there.
    """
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
            if (data := workspace.content(file, tree.patch)) is not None:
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
