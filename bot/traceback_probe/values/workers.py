"""The processes that run calls.

The probe never imports the project. For each version of the code it forks a host, which does. For
each batch the host forks a worker, so no batch sees what another left behind.
"""

from __future__ import annotations

import ast
import contextlib
import importlib
import json
import os
import sys
from collections.abc import Iterator
from typing import Any

from traceback_probe.testrun import containment
from traceback_probe.testrun.processes import Child, Gone, Link, Overdue, start
from traceback_probe.values.execute import Options, Report, execute
from traceback_probe.values.guard import Guard
from traceback_probe.values.overlay import install_overlay
from traceback_probe.values.places import module_path
from traceback_probe.values.timer import wall_seconds

_MAX_HOSTS = 4
_SPARE_MEMORY = 1 << 30
_IMPORT_SECONDS = 60


_hosts: dict[str, Child] = {}  # the most recently used last
_ballast: list[object] = []
_late: dict[str, None] = {}  # what calls imported as they ran
_libraries: set[str] = set()  # what hosts have imported apart from the project


def run_calls(
    calls: list[list[str]], options: dict[str, Any], texts: dict[str, str], spots: list[Any]
) -> list[Report]:
    key = json.dumps([texts, spots])
    host = _hosts.pop(key, None) or _start_host(texts, spots)
    try:
        host.beat(0, _IMPORT_SECONDS)
        host.send({"calls": calls, "options": options})
        reply = host.receive()
    except (Gone, Overdue, BrokenPipeError):
        host.close()
        return [{"kind": "unmeasured", "message": "ends the process on import"} for _ in calls]
    _hosts[key] = host
    _libraries.update(reply["libraries"])
    _late.update(reply["late"])
    return list(reply["reports"])


def _start_host(texts: dict[str, str], spots: list[Any]) -> Child:
    while len(_hosts) >= _MAX_HOSTS:
        _hosts.pop(next(iter(_hosts))).close()
    while _libraries:  # imported once here, rather than again in every host
        with contextlib.suppress(Exception):
            importlib.import_module(_libraries.pop())

    def serve(parent: Link) -> None:
        sys.stdin = open(os.devnull)  # noqa: SIM115 - for the life of the process
        install_overlay(texts, spots)
        tried: set[str] = set()
        while True:
            request = parent.receive()
            calls, options = request["calls"], Options(**request["options"])
            known = set(sys.modules)
            if options.guarded:
                _import_ahead({setup for setup, _ in calls}, tried)
            parent.beat(0)
            loaded = [name for name in set(sys.modules) - known if _is_library(name)]
            reports = list(_run_batch(calls, options))
            parent.send({"reports": reports, "libraries": loaded, "late": _late})

    return start(serve)


def _is_library(name: str) -> bool:
    top = sys.modules.get(name.partition(".")[0])
    return getattr(top, "__file__", None) is not None and not module_path(top)


def _import_ahead(setups: set[str], tried: set[str]) -> None:
    """Imports are the project's own doing, so they run unguarded and outside the call's time."""
    lines = {line for setup in setups for line in setup.splitlines()}
    for line in [*sorted(lines), *(f"import {name}" for name in _late)]:
        if line.startswith(("import ", "from ")) and line not in tried:
            tried.add(line)
            with contextlib.suppress(BaseException):
                exec(compile(ast.Module(ast.parse(line).body[:1], []), "<import>", "exec"), {})


def _run_batch(calls: list[list[str]], options: Options) -> Iterator[Report]:
    done = hangs = 0
    while done < len(calls) and hangs < options.max_hangs:
        for report in _run_worker(calls[done : done + 1 if options.alone else None], options):
            done += 1
            hangs += report["kind"] == "hung"
            yield report
    for _ in calls[done:]:
        yield {"kind": "unmeasured", "message": "follows too many hangs"}


def _run_worker(calls: list[list[str]], options: Options) -> Iterator[Report]:
    """Ends after the first call that may have left the process broken."""

    def work(parent: Link) -> None:
        containment.limit_memory(_SPARE_MEMORY)
        # Moves later objects, so that a result which depends on an address does not repeat.
        _ballast.extend(bytes(size) for size in range(1, 500, 8) for _ in range(os.getpid() % 7))
        _ballast.extend(object() for _ in range(os.getpid() % 97))
        guard = Guard() if options.guarded else None
        loaded = set(sys.modules)
        for place, (setup, expression) in enumerate(calls):
            parent.beat(place, wall_seconds(options.seconds) + 5)
            report = execute(setup, expression, options, guard)
            if options.deep and len(sys.modules) != len(loaded):
                report["imported"] = [name for name in sys.modules if name not in loaded]
                loaded = set(sys.modules)
            parent.send(report)

    with start(work) as worker:
        try:
            for _ in calls:
                report = worker.receive()
                _late.update(dict.fromkeys(report.pop("imported", ())))
                yield report
                if report["kind"] == "hung":
                    return
        except Overdue:
            yield {"kind": "hung"}
        except Gone:
            yield {"kind": "unmeasured", "message": "ends the process"}
