"""The slow engine: pytest from its start, in a process that has never seen the project."""

from __future__ import annotations

from collections.abc import Iterator

import pytest

from traceback_probe.testrun.failures import ProjectFiles
from traceback_probe.testrun.processes import Link, Message
from traceback_probe.testrun.recorder import Recorder
from traceback_probe.testrun.selection import Selection
from traceback_probe.testrun.session import PLAIN_ASSERTS, run_session
from traceback_probe.testrun.supervision import supervise
from traceback_probe.testrun.tracer import Tracer
from traceback_probe.testrun.tracing import describe_collection, run_traced


def run_fresh(setup: Message, plan: Message) -> Iterator[Message]:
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
