"""What the bot can ask of the engine. This process only ever imports pytest, never the project."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator

import pytest

from traceback_probe.testrun import processes
from traceback_probe.testrun.cold import serve_cold
from traceback_probe.testrun.failures import ProjectFiles
from traceback_probe.testrun.head_start import get_ready
from traceback_probe.testrun.launch import PLAIN_ASSERTS, Selection, run_session
from traceback_probe.testrun.loader import module_paths
from traceback_probe.testrun.processes import Child, Gone, Link, Message, Overdue
from traceback_probe.testrun.recorder import Recorder, in_batches, supervise
from traceback_probe.testrun.tracer import Tracer
from traceback_probe.testrun.tracing import describe_collection, fold_hits, run_traced
from traceback_probe.testrun.warm import serve_warm

# The slow engine: pytest from its start, in a process that has never seen the project.


_parents: dict[str, Child] = {}


def ready(files: list[str], plugins_too: bool) -> list[str]:
    """Imports pytest. Gives the project's files that this imported, as pytest itself uses them."""
    project = ProjectFiles(files)
    get_ready(project, plugins_too)
    return sorted(filter(None, map(project.find, module_paths().values())))


def suite(setup: Message, plan: Message) -> Iterator[list[Message]]:
    messages = _run_fresh(setup, plan)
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


def _run_fresh(setup: Message, plan: Message) -> Iterator[Message]:
    """The slow engine: pytest from its start, in a process that has never seen the project."""

    def work(link: Link, done: set[str]) -> None:
        recorder = Recorder(ProjectFiles(setup["files"]))
        tracer = Tracer(setup) if plan["trace"] else None
        skip = {*plan["skip"], *done}

        def loop(session: pytest.Session) -> None:
            uncollected = [m for m in recorder.uncollected if m["test"] not in skip]
            for message in uncollected:
                link.send(message)
            if plan.get("name_left_out"):
                link.send({"left_out": selection.left_out})
            if tracer:
                tracer.end_collection()
                link.send(describe_collection(tracer))
                run_traced(session.items, link, plan, tracer, recorder)
            elif not (plan["stop_first"] and any(m["outcome"] == "error" for m in uncollected)):
                recorder.run(session.items, link, plan)

        selection = Selection(plan["tests"], list(skip), plan["doctests"])
        if tracer:
            crash = run_session(setup, loop, [recorder, selection, tracer], [PLAIN_ASSERTS])
        else:
            crash = run_session(setup, loop, [recorder, selection])
        if crash:
            link.send({"crash": crash})
        link.send({"end": True})

    return supervise(work, plan)
