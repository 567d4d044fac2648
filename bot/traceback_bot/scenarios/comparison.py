"""Runs the same scenarios on the old and the new code, and keeps where they differ.

Each version has a session: a warm pytest with some tests collected, in an offline worktree of its
own. A scenario runs there in the place of its test, with the real fixtures, parameters and
plug-ins. For speed, scenarios share a process at first. Those that matter are run again alone.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import count
from typing import Any, Protocol

from traceback_bot.domain.patch import NO_CHANGE, Patch
from traceback_bot.scenarios.records import (
    Difference,
    Run,
    Scenario,
    Step,
    aligned,
    differences,
    unsteady_views,
)
from traceback_bot.scenarios.scope import Scope, adding_file
from traceback_bot.testrun.suite import Message, cleaning_up, time_limits
from traceback_bot.testrun.tasks import side_by_side
from traceback_bot.testrun.workers import Worker, worker_pool
from traceback_bot.workspace.probe import ProbeFailure
from traceback_bot.workspace.workspace import Workspace

_BATCH = 150  # scenarios between two clean-ups of the worktree
_WEIGHED = 8  # one scenario in so many has its calls counted
_numbers = count(1)

BLANK = "def test_scenario(tmp_path):\n    pass\n"


class Runner(Protocol):
    """Whatever runs scenarios on one version of the code."""

    def records(self, jobs: Sequence[Message]) -> list[Message]: ...


@dataclass(frozen=True)
class Compared:
    """One scenario's runs on both versions."""

    old: Run
    new: Run
    reaching: tuple[int, ...]  # the steps that reached the change, and did not just crash on both
    differences: tuple[Difference, ...]


class Session:
    """A warm pytest for one version of the code, in which scenarios run.

    Where pytest does not start, or cannot fork, `problem` says so and nothing runs.
    """

    def __init__(self, workspace: Workspace, worker: Worker, setup: Message) -> None:
        self._workspace, self._worker, self._setup = workspace, worker, setup
        self._name = f"scenarios-{next(_numbers)}"
        self.problem = ""
        self.hangs = 0
        self.calls: list[int] = []  # that a sample of the scenarios made
        self.tests: set[str] = set()

    def start(self, may_hang: bool = False) -> None:
        """Starts pytest. Only code that `may_hang` on import is held to the usual start-up time."""
        if may_hang:
            limit = time_limits(self._workspace, None)["start_limit"]
        else:
            limit = self._workspace.settings.test_timeout
        answer = self._worker.start_parent(self._name, self._worker.setup() | self._setup, limit)
        self.tests = set(answer.get("tests", ()))
        if "crash" in answer:
            last = (answer["crash"] or "").strip().rpartition("\n")[2]
            self.problem = f"pytest did not start ({last:.200})"
        elif not answer["can_fork"]:
            self.problem = "importing the tests starts a thread or a process"

    def stop(self) -> None:
        with suppress(ProbeFailure):
            if self._worker.has_parent(self._name):
                self._worker.stop_parent(self._name)

    def seeds(self) -> dict[str, Message]:
        """What the probe knows of each test that can be varied."""
        return {seed["test"]: seed for seed in self._ask({"do": "seeds"}).get("seeds", ())}

    def records(self, jobs: Sequence[Message]) -> list[Message]:
        """Runs the jobs, and gives a record of each.

        A job is a scenario with `seconds` for each step, and perhaps an `edit` to run under.
        """
        order = sorted(range(len(jobs)), key=lambda number: jobs[number]["test"])
        found: dict[int, Message] = {}
        weighed = {n for n in order[_WEIGHED - 1 :: _WEIGHED] if jobs[n].get("shared")}
        jobs = [{**job, "weigh": True} if n in weighed else job for n, job in enumerate(jobs)]
        for start in range(0, len(order), _BATCH):
            numbers = order[start : start + _BATCH]
            with cleaning_up(self._workspace, self._worker.tree, project_too=True):
                answer = self._ask({"do": "run", "jobs": [jobs[number] for number in numbers]})
            found.update(zip(numbers, answer.get("records", ()), strict=False))
        self.calls += [calls for n in weighed for calls in found.get(n, {}).get("calls", ())]
        self.hangs += sum("hung" in record for record in found.values())
        return [found.get(number, {"steps": []}) for number in range(len(jobs))]

    def _ask(self, request: Message) -> dict[str, Any]:
        if self.problem:
            return {}
        try:
            answer = dict(self._worker.probe.ask("testrun.ask", name=self._name, request=request))
        except ProbeFailure as failure:
            answer = {"crash": failure.message}
        if "crash" in answer:
            last = (answer["crash"] or "").strip().rpartition("\n")[2]
            self.problem = f"a varied test ended pytest ({last:.200})"
        return answer


def run_in(record: Message) -> Run:
    """The run that a record from the probe holds."""
    return tuple(map(Step.model_validate, record["steps"]))


class Comparison:
    """The scenarios that have run on two versions, with their results.

    `added` are the modules that both sessions have beside the project's, the blank one first.

    Where only one version is explored, `old` and `new` are the same session.
    """

    def __init__(
        self,
        scope: Scope,
        old: Session,
        new: Session,
        added: Mapping[str, str],
        tests: Sequence[str],
        stack: ExitStack,
    ) -> None:
        self.scope, self.old, self.new, self.added = scope, old, new, added
        self.runners: tuple[Runner, Runner] = old, new
        self.seeds = new.seeds()  # what is known of each test that can be varied
        # A fixture that every test uses may give it parameters.
        self.blank = next((t for t in self.seeds if t.startswith(f"{next(iter(added))}::")), "")
        self.written = {  # each test as its author wrote it
            test: Scenario(test, seed["code"])
            for test, seed in self.seeds.items()
            if test != self.blank
        }
        self.examples: list[Scenario] = []
        self.results: dict[Scenario, Compared] = {}
        self.unsteady: defaultdict[str, set[str]] = defaultdict(set)  # views, by test
        self.arguments: defaultdict[str, list[str]] = defaultdict(list)  # by parameter name
        self._tests, self._indirect_tests = tests, set(scope.indirect_tests)
        self._stack = stack  # ends with the two sessions

    @property
    def problem(self) -> str:
        return self.new.problem or self.old.problem

    @property
    def hangs(self) -> int:
        """How many scenarios have hung so far."""
        return sum(session.hangs for session in {self.old, self.new})

    def text_of(self, module: str) -> str:
        return self.added.get(module) or self.scope.workspace.read(module, self.scope.after) or ""

    def compare(self, scenarios: Iterable[Scenario]) -> None:
        """Runs the scenarios that are new, in shared processes, and keeps their results."""
        fresh = [each for each in dict.fromkeys(scenarios) if each not in self.results]
        self.results.update(zip(fresh, self.run_both(fresh, shared=True), strict=True))

    def compare_alone(self, scenarios: Iterable[Scenario]) -> None:
        """Runs scenarios again, each in a process of its own, where no earlier one can mislead."""
        wanted = list(dict.fromkeys(scenarios))
        self.results.update(zip(wanted, self.run_both(wanted), strict=True))

    def study(self, tests: Sequence[str]) -> None:
        """Runs tests twice as they stand, to learn what they call and which views are unsteady."""
        scenarios = [Scenario(test, self.seeds[test]["code"]) for test in tests]
        jobs = [self.job(each, study=True) for each in scenarios]
        old, new = self.records(jobs * 2)
        for number, scenario in enumerate(scenarios):
            seed = self.seeds[scenario.test]
            for side in (old, new):
                runs = run_in(side[number]), run_in(side[number + len(jobs)])
                self.unsteady[scenario.test] |= unsteady_views(*runs)
            # What the old code took and called is what its callers can know of.
            facts = [side[number].get("facts", {}) for side in (new, old)]
            for name in ("callees", "classes", "collaborators"):
                seed[name] = facts[1].get(name) or facts[0].get(name, {})
            for name, text in facts[0].get("arguments", {}).items():
                self.arguments[name].append(text)
            self.results[scenario] = self._compared(
                scenario, run_in(old[number]), run_in(new[number])
            )

    def run_both(self, scenarios: Sequence[Scenario], shared: bool = False) -> list[Compared]:
        """Runs scenarios on both versions, without keeping their results."""
        old, new = self.records([self.job(each, shared=shared) for each in scenarios])
        return list(map(self._compared, scenarios, map(run_in, old), map(run_in, new)))

    def job(self, scenario: Scenario, **more: Any) -> Message:
        """A scenario with its time limit: a step that takes far longer than its test hangs."""
        spare = 3 if scenario.test in self.scope.engine.trace.spawners else 0.4
        return scenario.message(seconds=spare + 10 * self.scope.duration(scenario.test), **more)

    def records(self, jobs: Sequence[Message]) -> list[list[Message]]:
        """The old version's record of each job, and the new one's."""
        self.scope.workspace.clock.check()
        old, new = (partial(runner.records, jobs) for runner in self.runners)
        if not jobs or self.runners[0] is self.runners[1]:
            return [new()] * 2
        if self.old is self.new:
            return [old(), new()]
        return side_by_side(self.scope.workspace, old, new)

    @contextmanager
    def session_for(self, edit: Patch) -> Iterator[Session]:
        """Another session, for an edit of the new code that needs a fresh import."""
        scope = self.scope
        with _session(scope, scope.after + edit, scope.before, self._tests, self.added) as session:
            session.start(may_hang=bool(edit))
            yield session

    @cached_property
    def control(self) -> Session:
        """A second session for the new code, in a copy of its own. It starts when first needed."""
        return self._stack.enter_context(self.session_for(NO_CHANGE))

    def _compared(self, scenario: Scenario, old: Run, new: Run) -> Compared:
        pairs = list(zip(*aligned(old, new), strict=True))
        found = tuple(differences(scenario, old, new, self.unsteady[scenario.test]))
        marked = [(was, now) for was, now in pairs if self.changed_marks(was, now)]
        if not marked and scenario.test in self._indirect_tests:
            marked = pairs[1:]
        reaching = {was.step for was, now in marked if not (was.crashed and now.crashed)}
        reaching.update(each.old.step for each in found[:1])
        return Compared(old, new, tuple(sorted(reaching)), found)

    def changed_marks(self, *steps: Step) -> set[str]:
        """The steps' marks that belong to changed code."""
        return self.scope.changed_among(mark for step in steps for mark in step.marks)

    def reaches(self, function_key: str) -> bool:
        """Whether a scenario that a caller could mean ran a function's change."""
        return any(
            mark.startswith(f"{function_key}|")
            for scenario, result in self.results.items()
            if not scenario.is_out_of_domain
            for was, now in zip(*aligned(result.old, result.new), strict=True)
            if was.step in result.reaching
            for mark in self.changed_marks(was, now)
        )

    def step_texts(self, scenario: Scenario) -> list[str]:
        """The source of each of a scenario's steps."""
        return list(self.scope.workspace.ask("scenarios.step_texts", scenario=scenario.message()))


@contextmanager
def open_comparison(
    scope: Scope, tests: Sequence[str], suggested: str = "", new_alone: bool = False
) -> Iterator[Comparison]:
    """Starts a session for each version, or for the `new_alone`, with the `tests` collected.

    Two modules are added on both: one with an empty test, for calls that stand alone, and one
    with the `suggested` tests.
    """
    added = {scope.new_test_file("test_scenario"): BLANK}
    added |= {scope.new_test_file("test_suggested"): suggested} if suggested else {}
    tests = list(dict.fromkeys([*tests, *added]))
    sides = [(scope.before, scope.after), (scope.after, scope.before)][new_alone:]
    with ExitStack() as stack:
        sessions = [stack.enter_context(_session(scope, *side, tests, added)) for side in sides]
        side_by_side(scope.workspace, *(session.start for session in sessions))
        yield Comparison(scope, sessions[0], sessions[-1], added, tests, stack)


@contextmanager
def _session(
    scope: Scope, ours: Patch, theirs: Patch, tests: Sequence[str], added: Mapping[str, str]
) -> Iterator[Session]:
    """A session for `ours`, not yet started. It has its worktree until the block ends."""
    for file, text in added.items():
        ours += adding_file(file, text)
    setup = scope.setup(tests, theirs)
    with worker_pool(scope.workspace, offline=True).borrow(ours) as worker:
        session = Session(scope.workspace, worker, setup)
        yield session
        session.stop()
