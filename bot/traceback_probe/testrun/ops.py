"""What the bot can ask of the engine. This process only ever imports pytest, never the project."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator

from traceback_probe.testrun import processes
from traceback_probe.testrun.cold import serve_cold
from traceback_probe.testrun.failures import ProjectFiles
from traceback_probe.testrun.fresh import run_fresh
from traceback_probe.testrun.head_start import get_ready
from traceback_probe.testrun.loader import module_paths
from traceback_probe.testrun.processes import Child, Gone, Message, Overdue
from traceback_probe.testrun.supervision import in_batches
from traceback_probe.testrun.tracing import fold_hits
from traceback_probe.testrun.warm import serve_warm

_parents: dict[str, Child] = {}


def ready(files: list[str], plugins_too: bool) -> list[str]:
    """The project's files that are imported here after all, because pytest itself uses them."""
    project = ProjectFiles(files)
    get_ready(project, plugins_too)
    return sorted(filter(None, map(project.find, module_paths().values())))


def suite(setup: Message, plan: Message) -> Iterator[list[Message]]:
    messages = run_fresh(setup, plan)
    yield from in_batches(fold_hits(messages) if plan["trace"] else messages)


def start(name: str, setup: Message, seconds: float) -> Message:
    """Starts a warm parent, a cold one if `setup` names a file, or one for its scenarios."""
    serve = serve_cold if "file" in setup else serve_warm
    if "scenarios" in setup:
        from traceback_probe.scenarios.session import serve_scenarios

        serve = serve_scenarios
    parent = _parents[name] = processes.start(lambda link: serve(link, setup), seconds)
    try:
        answer = parent.receive()
    except Overdue:
        answer = {"crash": "collecting the tests ran out of time", "hung": True}
    except Gone as ending:
        answer = {"crash": f"pytest ended with {ending}"}
    if "crash" in answer:
        stop(name)
    else:
        parent.beat(-1)
    return answer


def ask(name: str, request: Message) -> Message:
    _parents[name].send(request)
    return _parents[name].receive()


def trace(name: str, plan: Message) -> Iterator[list[Message]]:
    answer = ask(name, {**plan, "do": "trace"})
    while "more" in answer:
        yield answer["more"]
        answer = _parents[name].receive()


def stop(name: str) -> None:
    with contextlib.suppress(KeyError):
        _parents.pop(name).close()
