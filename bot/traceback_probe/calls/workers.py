"""The processes that run direct calls.

The probe never imports the project. For each version of the code it forks a host, which does. For
each batch the host forks a worker, so no batch sees what another left behind.
"""

from __future__ import annotations

import ast
import contextlib
import importlib
import json
import linecache
import os
import subprocess
import sys
from collections.abc import Iterator
from importlib.machinery import SourceFileLoader
from types import CodeType
from typing import Any

from traceback_probe.calls import marks
from traceback_probe.calls.catalogue import module_path, project_modules, project_path
from traceback_probe.calls.execute import Options, Report, execute
from traceback_probe.calls.guard import Guard, wall_seconds
from traceback_probe.testrun import processes
from traceback_probe.testrun.processes import Child, Gone, Link, Overdue, start

_MAX_HOSTS = 4
_SPARE_MEMORY = 1 << 30
_IMPORT_SECONDS = 60

# What `run_elsewhere` runs in its new interpreter.
_START = """
import json, os, sys
request = json.load(sys.stdin)
package = sys.modules["traceback_probe"] = type(sys)("traceback_probe")
package.__path__ = [request.pop("probe")]
from traceback_probe.calls.workers import run_calls
sys.path[:] = request.pop("path")
reply = os.fdopen(os.dup(1), "w")
os.dup2(2, 1)
json.dump(run_calls(**request), reply)
reply.flush()
os._exit(0)
"""

_hosts: dict[str, Child] = {}  # the most recently used last
_padding: list[object] = []
_late: dict[str, None] = {}  # what calls imported as they ran
_libraries: set[str] = set()  # what hosts have imported apart from the project


def run_calls(
    calls: list[list[str]], options: dict[str, Any], texts: dict[str, str], spots: list[Any]
) -> list[Report]:
    """A report on each call, in the version of the code that has `texts` for those files."""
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


def run_elsewhere(hash_seed: int, **request: Any) -> Any:
    """As `run_calls`, but in a new interpreter with another hash seed and other addresses.

    The workspace fixes the hash seed, but a test that we offer will run where nobody does.
    """
    probe = os.path.dirname(os.path.dirname(__file__))
    ended = subprocess.run(
        [sys.executable, "-B", "-c", _START],
        input=json.dumps({**request, "probe": probe, "path": sys.path}).encode(),
        env={**os.environ, "PYTHONHASHSEED": str(hash_seed)},
        stdout=subprocess.PIPE,
        check=True,
    )
    return json.loads(ended.stdout)


def _start_host(texts: dict[str, str], spots: list[Any]) -> Child:
    while len(_hosts) >= _MAX_HOSTS:
        _hosts.pop(next(iter(_hosts))).close()
    while _libraries:  # imported once here, rather than again in every host
        with contextlib.suppress(Exception):
            importlib.import_module(_libraries.pop())

    def serve(parent: Link) -> None:
        sys.stdin = open(os.devnull)  # noqa: SIM115 - for the life of the process
        _install_overlay(texts, spots)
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


def _install_overlay(texts: dict[str, str], spots: list[list[object]]) -> None:
    """Makes imports use `texts` in place of those files, without writing them, and marks `spots`.

    Each spot is a file and a span; its number is its place in the list.
    """
    spans: dict[str, dict[int, marks.Position]] = {}
    for number, (file, *span) in enumerate(spots):
        spans.setdefault(str(file), {})[number] = tuple(span)  # type: ignore[assignment]
    from_disk = SourceFileLoader.get_code

    def get_code(loader: SourceFileLoader, name: str) -> CodeType | None:
        filename = loader.get_filename(name)
        file = project_path(filename) or ""
        if file not in texts and file not in spans:
            return from_disk(loader, name)
        text = texts[file] if file in texts else loader.get_source(name) or ""
        linecache.cache[filename] = (len(text), None, text.splitlines(True), filename)
        source: str | ast.Module = text
        if file in spans:
            source = marks.mark(text, filename, spans[file], list(spans).index(file))
        return compile(source, filename, "exec", dont_inherit=True)

    marks.install()
    SourceFileLoader.get_code = get_code  # type: ignore[method-assign,assignment]
    for name in project_modules():
        if not name.startswith(("traceback_probe", "__main__")):
            del sys.modules[name]


def _import_ahead(setups: set[str], tried: set[str]) -> None:
    """Runs the calls' imports, unguarded and untimed, since they are the project's own doing."""
    lines = {line for setup in setups for line in setup.splitlines()}
    for line in [*sorted(lines), *(f"import {name}" for name in _late)]:
        if line.startswith(("import ", "from ")) and line not in tried:
            tried.add(line)
            with contextlib.suppress(BaseException):
                exec(compile(ast.Module(ast.parse(line).body[:1], []), "<import>", "exec"), {})


def _is_library(name: str) -> bool:
    top = sys.modules.get(name.partition(".")[0])
    return getattr(top, "__file__", None) is not None and not module_path(top)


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
    """Runs calls in one fork, up to the first that may have left the process broken."""

    def work(parent: Link) -> None:
        processes.limit_memory(_SPARE_MEMORY)
        # Moves later objects, so that a result which depends on an address does not repeat.
        _padding.extend(bytes(size) for size in range(1, 500, 8) for _ in range(os.getpid() % 7))
        _padding.extend(object() for _ in range(os.getpid() % 97))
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
