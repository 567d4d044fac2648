"""The warm parent: it collects the tests once, never runs one, and forks for each request."""

from __future__ import annotations

import contextlib
import gc
import os
from typing import Callable

import pytest

from traceback_probe.testrun import processes, swap
from traceback_probe.testrun.head_start import preload, standard_modules
from traceback_probe.testrun.launch import PLAIN_ASSERTS, run_session
from traceback_probe.testrun.loader import on_disk
from traceback_probe.testrun.processes import Child, Gone, Link, Message, Overdue
from traceback_probe.testrun.recorder import Recorder, busy_clock, in_batches, supervise
from traceback_probe.testrun.runner import Runner
from traceback_probe.testrun.screening import screen
from traceback_probe.testrun.swap import Rebinder, statements_of
from traceback_probe.testrun.timeouts import limits
from traceback_probe.testrun.tracer import Footprints, FunctionLog, Tracer
from traceback_probe.testrun.tracing import describe_collection, fold_hits, run_traced


def serve_warm(link: Link, setup: Message) -> None:
    tracer = Tracer(setup)
    recorder = Recorder(tracer.files)

    def loop(session: pytest.Session) -> None:
        try:
            _Warm(link, session, tracer, recorder).serve()
        except Gone:
            os._exit(0)

    crash = run_session(setup, loop, [recorder, tracer], [PLAIN_ASSERTS])
    link.send({"crash": crash})


class _Warm:
    def __init__(
        self, link: Link, session: pytest.Session, tracer: Tracer, recorder: Recorder
    ) -> None:
        tracer.end_collection()
        self._link, self._session, self._tracer, self._recorder = link, session, tracer, recorder
        self._runner = Runner(session, tracer.files)
        self._swapper = swap.Swapper(tracer.loader.sources)
        self._rebinder = Rebinder(tracer.files)
        self._lesson: Message = {"durations": {}}
        self._footprints = Footprints(None)

    def serve(self) -> None:
        self._link.send(self._describe())
        gc.freeze()  # a child's collector would otherwise copy every page
        while True:
            request = self._link.receive()
            self._link.send(getattr(self, request["do"])(request))

    def _describe(self) -> Message:
        return {
            "tests": list(self._runner.items),
            "uncollected": self._recorder.uncollected,
            "can_fork": processes.is_alone(),
            **describe_collection(self._tracer),
        }

    def trace(self, plan: Message) -> Message:
        wanted = set(plan["tests"])

        def work(link: Link, done: set[str]) -> None:
            self._session.config.pluginmanager.unregister(self._runner)
            left = wanted - done
            items = [item for test, item in self._runner.items.items() if test in left]
            run_traced(items, link, plan, self._tracer, self._recorder)
            link.send({"end": True})

        for batch in in_batches(fold_hits(supervise(work, plan))):
            self._link.send({"more": batch})
        return {}

    def learn(self, request: Message) -> Message:
        self._lesson = request
        self._footprints = Footprints(request["footprints"])
        processes.limit_memory(request["memory"])
        preload(standard_modules(request["late_imports"]), self._tracer.files)
        gc.freeze()
        return {}

    def screen(self, request: Message) -> Message:
        for job in request["jobs"]:
            self._swapper.prepare(job["edit"]["file"])
            if "rebinds" in job["edit"]:
                statements_of(job["edit"]["file"])
            self._runner.prepare(job["tests"])
        durations = self._lesson["durations"]
        answers = screen(request, self._runner, self._plan, durations, self._tracer)
        return {"answers": answers, "unreliable": request["unreliable"]}

    def _plan(self, edit: Message) -> tuple[swap.Swap, swap.Swap]:
        if edit["file"] not in self._tracer.loader.loaded:
            raise swap.NotImported
        return (self._rebinder if "rebinds" in edit else self._swapper).plan(edit)

    def run(self, job: Message) -> Message:
        """One edit, or none, in a child of its own.

        The answer's `paths` tell which of the job's `watched` statements each test ran.
        """
        edit, loader, watched = job["edit"], self._tracer.loader, set(job["watched"])
        do: swap.Swap = []
        paths: list[list[int]] = []
        log = FunctionLog(self._tracer.marked.function_of, self._footprints)
        if edit and edit["file"] in loader.loaded:
            self._swapper.prepare(edit["file"])
            try:
                do = self._swapper.plan(edit, self._tracer.first_marks[edit["file"]])[0]
            except swap.Unswappable:
                return {"outcome": "unswappable"}

        def note_path() -> None:
            paths.append(list(watched.intersection(self._tracer.take_hits())))

        def work(link: Link) -> None:
            loader.edit = edit
            swap.apply(do)
            self._tracer.count_in(log)
            after_each = note_path if watched and (do or not edit) else None
            answer = self._runner.first_failure(job, link, self._lesson, log.begin, after_each)
            link.send({**answer, "paths": paths})
            self._runner.finish()
            link.send({"outcome": "not_run"})

        with on_disk(edit if job["disk"] else None), self._start(job, work) as child:
            answer = await_answer(child)
            if "failure" in answer:
                await_answer(child)  # its fixtures are torn down
        return {**answer, **log.report(), "was_swapped": bool(do)}

    def repeat(self, job: Message) -> Message:
        """Runs each test twice. What runs less the second time lies behind some cache."""

        def work(link: Link) -> None:
            for position, test in enumerate(job["tests"]):
                link.beat(position, 2 * self._wall_limit(job, test))
                self._tracer.take_hits()
                first, before = self._runner.run(test), self._tracer.take_hits()
                second, after = self._runner.run(test), self._tracer.take_hits()
                cached = [mark for mark, count in before.items() if after.get(mark, 0) < count]
                other = list({mark for mark, _ in before.items() ^ after.items()})
                found = {"first": first, "second": second, "cached": cached, "other": other}
                link.send({**found, "path": list(after)} if job["paths"] else found)

        return self._answers(job, work)

    def weigh(self, job: Message) -> Message:
        """Counts the calls that each test makes, once a first run has filled any caches."""
        from traceback_probe.testrun.marks import CallCounter

        def work(link: Link) -> None:
            for position, test in enumerate(job["tests"]):
                link.beat(position, 3 * self._wall_limit(job, test))
                self._runner.run(test)
                counter, started = CallCounter(), busy_clock()
                self._runner.run(test)
                link.send({"calls": counter.stop(), "seconds": busy_clock() - started})

        return self._answers(job, work)

    def _wall_limit(self, job: Message, test: str) -> float:
        return limits(job, self._lesson["durations"].get(test, 0.0))[1]

    def _answers(self, job: Message, work: Callable[[Link], None]) -> Message:
        """What `work` sends for each test, up to any that hangs or crashes."""

        def whole(link: Link) -> None:
            work(link)
            self._runner.finish()
            link.send({"end": True})

        answers = []
        with self._start(job, whole) as child, contextlib.suppress(Overdue, Gone):
            while "end" not in (answer := child.receive()):
                answers.append(answer)
        return {"answers": answers}

    def _start(self, job: Message, work: Callable[[Link], None]) -> Child:
        self._runner.prepare(job["tests"])

        def begin(link: Link) -> None:
            self._runner.begin(job["full"])
            work(link)

        return processes.start(begin, job["wall"])


def await_answer(child: Child) -> Message:
    try:
        return child.receive()
    except Overdue:
        return {"outcome": "timeout", "position": child.position}
    except Gone:
        return {"outcome": "failed", "position": child.position}
