"""A stage: one version of the code with some tests collected, on which scenarios run."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from typing import Any, Protocol

from traceback_bot.domain.patch import Patch
from traceback_bot.scenarios.records import Run, Step
from traceback_bot.testrun.litter import tidying
from traceback_bot.testrun.stations import Station, stations_of
from traceback_bot.testrun.suite import Message, time_limits
from traceback_bot.workspace.lab import Lab
from traceback_bot.workspace.probe import ProbeFailure

_BATCH = 150  # scenarios between two clean-ups of the worktree
_WEIGHED = 8  # one scenario in so many has its calls counted
_numbers = count(1)


class Player(Protocol):
    """Whatever runs scenarios on one version of the code."""

    def records(self, jobs: Sequence[Message]) -> list[Message]: ...


class Stage:
    """Where pytest does not start, or cannot fork, `problem` says so and nothing runs."""

    def __init__(self, lab: Lab, station: Station, setup: Message) -> None:
        self._lab, self._station, self._setup = lab, station, setup
        self._name = f"scenarios-{next(_numbers)}"
        self.problem = ""
        self.hangs = 0
        self.calls: list[int] = []  # that a sample of the scenarios made
        self.tests: set[str] = set()

    def start(self) -> None:
        limit = time_limits(self._lab, None)["start_limit"]
        answer = self._station.start_parent(self._name, self._station.setup() | self._setup, limit)
        self.tests = set(answer.get("tests", ()))
        if "crash" in answer:
            last = (answer["crash"] or "").strip().rpartition("\n")[2]
            self.problem = f"pytest did not start ({last:.200})"
        elif not answer["can_fork"]:
            self.problem = "importing the tests starts a thread or a process"

    def stop(self) -> None:
        with suppress(ProbeFailure):
            if self._station.has_parent(self._name):
                self._station.stop_parent(self._name)

    def seeds(self) -> dict[str, Message]:
        """What the probe knows of each test that can be varied."""
        return {seed["test"]: seed for seed in self._ask({"do": "seeds"}).get("seeds", ())}

    def records(self, jobs: Sequence[Message]) -> list[Message]:
        """A job is a scenario with `seconds` for each step, and perhaps an `edit` to run under."""
        order = sorted(range(len(jobs)), key=lambda number: jobs[number]["test"])
        found: dict[int, Message] = {}
        weighed = {n for n in order[_WEIGHED - 1 :: _WEIGHED] if jobs[n].get("shared")}
        jobs = [{**job, "weigh": True} if n in weighed else job for n, job in enumerate(jobs)]
        for start in range(0, len(order), _BATCH):
            numbers = order[start : start + _BATCH]
            with tidying(self._lab, self._station.tree, project_too=True):
                answer = self._ask({"do": "run", "jobs": [jobs[number] for number in numbers]})
            found.update(zip(numbers, answer.get("records", ()), strict=False))
        self.calls += [calls for n in weighed for calls in found.get(n, {}).get("calls", ())]
        self.hangs += sum("hung" in record for record in found.values())
        return [found.get(number, {"steps": []}) for number in range(len(jobs))]

    def _ask(self, request: Message) -> dict[str, Any]:
        if self.problem:
            return {}
        try:
            answer = dict(self._station.probe.ask("testrun.ask", name=self._name, request=request))
        except ProbeFailure as failure:
            answer = {"crash": failure.message}
        if "crash" in answer:
            last = (answer["crash"] or "").strip().rpartition("\n")[2]
            self.problem = f"a varied test ended pytest ({last:.200})"
        return answer


def run_in(record: Message) -> Run:
    return tuple(map(Step.model_validate, record["steps"]))


@contextmanager
def open_stage(lab: Lab, patch: Patch, setup: Message) -> Iterator[Stage]:
    """The stage has a worktree of its own, offline, until the block ends. It is not yet started."""
    with stations_of(lab, offline=True).borrow(patch) as station:
        stage = Stage(lab, station, setup)
        yield stage
        stage.stop()
