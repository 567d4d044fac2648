"""Tries many edits in one child, which saves a fork for each.

An edit may leave state behind that misleads the next. So this finds failures only, and believes
one only if the test then passes on the original code, and then fails again on the edit.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Callable

from traceback_probe.testrun import processes
from traceback_probe.testrun.processes import Gone, Link, Message, Overdue
from traceback_probe.testrun.runner import Runner
from traceback_probe.testrun.swap import NotImported, Swap, Unswappable, apply
from traceback_probe.testrun.timeouts import limits
from traceback_probe.testrun.tracer import Tracer

_STRIDE = 1 << 20  # a heartbeat's position holds the number of the edit and that of the test


Planner = Callable[[Message], tuple[Swap, Swap]]


def screen(
    request: Message, runner: Runner, plan: Planner, durations: dict[str, float], tracer: Tracer
) -> list[Message]:
    """For each job: failed, passed, timeout, crashed, unreliable, unswappable or not_run.

    Unless the order of the tests is given, an unreliable test is dropped and the job tried again.
    The request's `unreliable` then lists it.
    """
    unreliable = request["unreliable"] = []
    jobs = request["jobs"]
    answers: list[Message] = []

    def work(link: Link) -> None:
        runner.begin(request["full"])
        screener = _Screener(request, runner, plan, durations, link, tracer)
        for answer in screener.answers(len(answers)):
            link.send(answer)
            if answer["outcome"] == "unreliable":
                break
        runner.finish()
        link.send({"end": True})

    while len(answers) < len(jobs):
        with processes.start(work, request["wall"]) as child:
            try:
                while "end" not in (answer := child.receive()):
                    if answer["outcome"] == "unreliable" and not request["in_order"]:
                        unreliable.append(answer["test"])
                    else:
                        answers.append(answer)
            except (Overdue, Gone) as ending:
                number, position = divmod(max(child.position, 0), _STRIDE)
                if number == len(answers) or child.position < 0:
                    outcome = "timeout" if isinstance(ending, Overdue) else "crashed"
                    answers.append({"outcome": outcome, "test": jobs[number]["tests"][position]})
    return answers


class _Screener:
    def __init__(
        self,
        request: Message,
        runner: Runner,
        plan: Planner,
        durations: dict[str, float],
        link: Link,
        tracer: Tracer,
    ) -> None:
        self._request, self._runner, self._plan = request, runner, plan
        self._durations, self._link, self._tracer = durations, link, tracer
        self._repeatable: set[str] = set()
        self._killers: list[str] = []

    def answers(self, first: int) -> Iterator[Message]:
        """A failure comes with the functions that its test ran."""
        for number, job in list(enumerate(self._request["jobs"]))[first:]:
            self._link.beat(number * _STRIDE, self._request["wall"])
            processes.limit_cpu(self._request["wall"])  # a constant may be dear to work out
            try:
                do, undo = self._plan(job["edit"])
            except Unswappable as refusal:
                yield {"outcome": "not_run" if type(refusal) is NotImported else "unswappable"}
                continue
            apply(do)
            answer = self._try(number, job["tests"], do, undo)
            apply(undo)
            yield answer

    def _try(self, number: int, tests: list[str], do: Swap, undo: Swap) -> Message:
        for position in self._order(tests):
            test, beat = tests[position], number * _STRIDE + position
            self._tracer.hits.clear()
            failure = self._run(test, beat)
            if failure is None:
                continue
            if not self._holds(test, beat, do, undo):
                return {"outcome": "unreliable", "test": test}
            self._killers = [test, *(other for other in self._killers[:4] if other != test)]
            functions = self._tracer.functions_hit()
            return {"outcome": "failed", "test": test, "failure": failure, "functions": functions}
        return {"outcome": "passed"}

    def _order(self, tests: list[str]) -> list[int]:
        """Neighbouring edits tend to fail the same test."""
        if self._request["in_order"]:
            return list(range(len(tests)))
        recent = [tests.index(test) for test in self._killers if test in tests]
        positions = dict.fromkeys([*recent, *range(len(tests))])
        return [at for at in positions if tests[at] not in self._request["unreliable"]]

    def _holds(self, test: str, beat: int, do: Swap, undo: Swap) -> bool:
        usual = self._request["usual"].get(test)  # its signature, if it fails on the original
        if usual == "timeout":
            return True
        apply(undo)
        for _ in range(1 if test in self._repeatable else 2):  # some fail on every second run
            if self._run(test, beat) != usual:
                return False
        self._repeatable.add(test)
        if usual is not None:
            return True
        apply(do)
        return self._run(test, beat) is not None

    def _run(self, test: str, beat: int) -> str | None:
        cpu, wall = limits(self._request, self._durations.get(test, 0.0))
        self._link.beat(beat, wall)
        processes.limit_cpu(cpu)
        return self._runner.run(test)
