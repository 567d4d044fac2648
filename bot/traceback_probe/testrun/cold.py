"""The cold parent: a run of pytest that stops just before it first imports one file.

Nothing that happened until then can depend on that file. So each fork from here, given an edit of
the file, goes on exactly as a fresh process would, without paying for the start again. A parent
with no file stops before any of the source, and takes edits of several files, on disk.
"""

from __future__ import annotations

import builtins
import contextlib
import gc
import os
from collections import defaultdict
from types import CodeType

import pytest

from traceback_probe.testrun import loader, processes
from traceback_probe.testrun.failures import ProjectFiles
from traceback_probe.testrun.head_start import preload, standard_modules
from traceback_probe.testrun.launch import PLAIN_ASSERTS, Pruner, run_session, test_id
from traceback_probe.testrun.loader import Loader
from traceback_probe.testrun.marks import COUNTER, MarkedCode
from traceback_probe.testrun.processes import Child, Gone, Link, Message
from traceback_probe.testrun.runner import Runner
from traceback_probe.testrun.tracer import Footprints, FunctionLog
from traceback_probe.testrun.warm import await_answer


def serve_cold(link: Link, setup: Message) -> None:
    cold = _Cold(link, setup)
    crash = run_session(setup, cold.loop, [cold, cold.pruner], [PLAIN_ASSERTS])
    cold.link.send({"outcome": "failed", "position": -1, "crash": crash})


class _Cold:
    def __init__(self, link: Link, setup: Message) -> None:
        self.link = link
        self.pruner = Pruner()
        self._setup = setup
        self._job: Message | None = None
        self._loader = Loader(list(setup["sources"]), self._code_of)
        self._marked = MarkedCode(setup) if setup["logs_functions"] else None
        self._footprints = Footprints(setup["footprints"])
        self._log: FunctionLog  # made anew for each child
        setattr(builtins, COUNTER, defaultdict(int))

    def _code_of(self, file: str, path: str) -> CodeType | None:
        if self._setup["file"] not in (file, ""):
            return self._marked.code_of(file, path) if self._marked else None
        if self._job is None:
            self._serve()
        return None

    def _serve(self) -> None:
        """Returns only in a child, which has a job."""
        can_fork = processes.is_alone()
        libraries = [*self._setup["libraries"], *standard_modules(self._setup["late_imports"])]
        preload(libraries, ProjectFiles(self._setup["files"]))
        self.link.send({"can_fork": can_fork})
        gc.freeze()
        while True:
            try:
                job = self.link.receive()
            except Gone:
                os._exit(0)
            with contextlib.ExitStack() as stack:
                for edit in job.get("edits", [job["edit"]] * job["disk"]):
                    stack.enter_context(loader.on_disk(edit))
                function_of = self._marked.function_of if self._marked else {}
                log = self._log = FunctionLog(function_of, self._footprints)
                link = processes.fork(job["start_limit"])
                if not isinstance(link, Child):
                    setattr(builtins, COUNTER, log)
                    self._unrestored = stack.pop_all()  # that is for the parent to do
                    return self._begin(job, link)
                with link:
                    answer = _await_named_answer(link)
            self.link.send({**answer, **log.report()} if self._marked else answer)

    def _begin(self, job: Message, link: Link) -> None:
        self._job, self.link, self._loader.edit = job, link, job["edit"]
        processes.limit_cpu(job["start_cpu"])
        if job["prune"]:
            self.pruner.want(job["tests"])

    @pytest.hookimpl(tryfirst=True)
    def pytest_exception_interact(self, node: pytest.Collector, report: object) -> None:
        if self._job is not None and isinstance(report, pytest.CollectReport):
            test = test_id(node.config, node.nodeid) or "."
            if test not in self._setup["skip"]:
                self.link.send({"outcome": "failed", "position": -1, "test": test})
                os._exit(0)

    def loop(self, session: pytest.Session) -> None:
        if self._job is None:  # only tests import the file
            self._serve()
        job = self._job
        assert job is not None
        runner = Runner(session, ProjectFiles(self._setup["files"]))
        # Parameters, and so the ids of tests, may be computed from the edited code.
        known = set(self._setup["tests"])
        new = [test for test in runner.items if test not in known]
        tests = [test for test in job["tests"] if test in runner.items] + new
        runner.prepare(tests)
        runner.begin(job["full"])
        self.link.send({"running": tests})
        job = {**job, "tests": tests}
        answer = runner.first_failure(job, self.link, self._setup, self._log.begin)
        runner.finish()
        self.link.send(answer)
        os._exit(0)


def _await_named_answer(child: Child) -> Message:
    answer = await_answer(child)
    if tests := answer.get("running"):
        answer = await_answer(child)
        if answer["outcome"] != "passed":
            answer["test"] = tests[answer["position"]]
    return answer if "outcome" in answer else {"outcome": "passed"}
