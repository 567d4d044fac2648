"""Runs of pytest in a fresh process."""

import time
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from traceback_bot.domain.patch import Patch
from traceback_bot.domain.trial import SuiteRun
from traceback_bot.testrun.litter import tidying
from traceback_bot.testrun.stations import Stations, stations_of
from traceback_bot.workspace.lab import Lab
from traceback_bot.workspace.probe import ProbeDied

Message = dict[str, Any]

# A test is out of time after this long, plus so many times what it usually takes.
PATIENT_SECONDS = 5.0
SLOWDOWN = 10


def run_suite(
    lab: Lab,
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
    """`tests` may also name files, classes or functions, and `doctests` names source files.

    `timeout` is for each test. Without it, a test that has run before is given a multiple of
    what it took then. `memory` bounds the bytes that the run may take. Tests that no person wrote
    run `offline`, whatever the settings say.
    """
    if tests is not None and not tests and not doctests:
        return SuiteRun()
    plan = {
        **time_limits(lab, timeout),
        "tests": None if tests is None else list(tests),
        "skip": list(skip),
        "doctests": list(doctests),
        "stop_first": stop_first,
        "name_left_out": name_left_out,
        "trace": False,
    }
    return record(
        lab, run_fresh(lab, patch, plan, {"memory": memory}, stations_of(lab, offline, hash_seed))
    )


def run_fresh(
    lab: Lab, patch: Patch, plan: Message, more_setup: Message, stations: Stations
) -> Iterator[Message]:
    try:
        with (
            stations.borrow(patch) as station,
            tidying(lab, station.tree, project_too=True),
        ):
            setup = station.setup() | more_setup
            for batch in station.probe.stream("testrun.suite", setup=setup, plan=plan):
                yield from batch
    except ProbeDied as death:
        yield {"crash": death.message}


def time_limits(lab: Lab, timeout: float | None, new_tests: float | None = None) -> Message:
    durations = dict(stations_of(lab).durations)
    starting = durations.pop("", None)
    if timeout is not None:
        durations = {}
    return {
        "limit": timeout or new_tests or lab.settings.test_timeout,
        "limits": {test: PATIENT_SECONDS + SLOWDOWN * usual for test, usual in durations.items()},
        "start_limit": lab.settings.test_timeout
        if starting is None
        else 2 * PATIENT_SECONDS + SLOWDOWN * starting,
    }


def record(lab: Lab, messages: Iterable[Message], announce: bool = False) -> SuiteRun:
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
            lab.progress(min(len(run["outcomes"]), total), total, "tests")
    suite = SuiteRun(**run, seconds=time.monotonic() - started)
    known = stations_of(lab).durations
    for test, seconds in suite.durations.items():
        if suite.outcomes[test] == "passed":
            known.setdefault(test, seconds)
    return suite
