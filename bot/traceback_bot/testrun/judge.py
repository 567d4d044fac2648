"""Decides candidates by the cheapest way that gives the answer of a fresh run of the whole suite.

From cheap to dear, the ways are:

screen  many candidates in one child of the warm parent; finds failures only
warm    one candidate in a child of its own, with the edited function swapped in
cold    one candidate in a child that imports the edited file and collects again
fresh   the edit on disk, and pytest from its start
"""

from collections.abc import Callable, Collection, Sequence, Set
from functools import partial
from typing import Literal

from traceback_bot.domain.patch import NO_CHANGE, Patch
from traceback_bot.domain.trial import SuiteRun, Trial
from traceback_bot.testrun.candidate import Candidate
from traceback_bot.testrun.forks import BRISK, CAREFUL, PATIENT, Forks, Limits, Unavailable
from traceback_bot.testrun.repeats import Repeats
from traceback_bot.testrun.selection import Chooser
from traceback_bot.testrun.suite import Message, run_suite
from traceback_bot.testrun.trace import EVERYWHERE, Trace
from traceback_bot.testrun.workers import Task

# Single tries of a candidate, each of whose failures is checked against the original code.

_Run = Callable[[Message | None, Sequence[str], Limits], Message]
_SHORT_PREFIX = 8


class Attempts:
    """A try gives None if it proves nothing, as when its tests fail on the original code too.

    Tests that failed when they were traced need no such control: they are what a repair must mend.
    """

    def __init__(self, trace: Trace, forks: Forks) -> None:
        self._trace, self._forks = trace, forks
        self.failing = frozenset(trace.suite.failed)
        self._controls: dict[object, tuple[bool, Collection[str]]] = {}
        self._fresh_controls: dict[object, SuiteRun] = {}

    def warm(
        self,
        candidate: Candidate,
        tests: Sequence[str],
        limits: Limits,
        as_in_suite: frozenset[int] = frozenset(),
    ) -> Trial | None:
        """`as_in_suite` are the statements of the edited function, if the tests are only a part.

        Without those that usually come before it, a test may go another way. So its failure counts
        only if its control runs the same of these statements as the suite does. A pass counts only
        if each test that reaches the edit in the suite has done so here.
        """
        coverage = self._trace.coverage

        def run(edit: Message | None, tests: Sequence[str], limits: Limits) -> Message:
            watched = candidate.marks & as_in_suite if edit else as_in_suite
            answer = self._forks.warm(edit, tests, limits, watched)
            astray = {
                test
                for test, path in zip(tests, answer.get("paths", ()), strict=False)
                if not (edit and path) and set(path) != coverage.path_of(test, watched)
            }
            return answer | {"astray": astray}

        return self._attempt(("warm", as_in_suite), run, candidate, tests, limits)

    def cold(
        self, candidate: Candidate, tests: Sequence[str], limits: Limits, *, prune: bool
    ) -> Trial | None:
        run = partial(self._forks.cold, candidate.file, prune=prune)
        return self._attempt((candidate.file, prune), run, candidate, tests, limits)

    def cold_together(self, candidates: Sequence[Candidate], tests: Sequence[str]) -> Trial | None:
        """Each candidate edits another file."""
        edits = [each.edit for each in candidates if each.edit]

        def run(edit: Message | None, tests: Sequence[str], limits: Limits) -> Message:
            return self._forks.cold_on_disk(edits if edit else [], tests, limits)

        return self._attempt("on disk", run, candidates[0], tests, PATIENT)

    def _attempt(
        self, way: object, run: _Run, candidate: Candidate, tests: Sequence[str], limits: Limits
    ) -> Trial | None:
        try:
            answer = run(candidate.edit, tests, limits)
            outcome, test = answer["outcome"], answer.get("test")
            if outcome in ("passed", "unswappable"):
                is_sound = outcome == "passed" and not answer.get("astray")
                return trial_of(answer, tests) if is_sound else None
            ran = tests[: tests.index(test) + 1] if test in tests else tests
            # One control of a long list serves for all of its beginnings.
            listed = ran if len(ran) <= _SHORT_PREFIX else tests
            control = partial(self._holds, way, run, listed, test)
            if test in self.failing:
                is_believed = True
            elif outcome == "timeout" and limits != PATIENT:
                if not control(limits.tightened()):
                    return self._attempt(way, run, candidate, tests, PATIENT)
                is_believed = True
            else:
                is_believed = control(PATIENT)
        except Unavailable:
            return None
        return trial_of(answer, ran) if is_believed else None

    def _holds(
        self, way: object, run: _Run, tests: Sequence[str], witness: str | None, limits: Limits
    ) -> bool:
        passing = tuple(test for test in tests if test not in self.failing)
        key = way, hash(passing), limits
        if key not in self._controls:
            answer = run(None, passing, limits)
            forks, culprit = self._forks, answer.get("test")
            if answer["outcome"] == "failed" and culprit and culprit not in forks.needs_protocol:
                forks.needs_protocol.add(culprit)  # a shortcut may be to blame
                return False
            self._controls[key] = answer["outcome"] == "passed", answer.get("astray", ())
        is_passed, astray = self._controls[key]
        return is_passed and witness not in astray

    def fresh(self, patch: Patch, tests: Sequence[str] | None, skip: frozenset[str]) -> Trial:
        """The last word. Tests that fail without the candidate are passed over."""
        while True:
            run = self._run_fresh(patch, tests, skip, stop_first=True)
            test = next(iter(run.failed), None)
            if test is None and not run.crash:
                return trial("passed" if run.outcomes else "no_tests", tuple(run.outcomes))
            if test not in self.failing:
                key = tests and tuple(tests), skip
                if key not in self._fresh_controls:
                    self._fresh_controls[key] = self._run_fresh(NO_CHANGE, tests, skip, False)
                control = self._fresh_controls[key]
                if control.crash or (test in skip and test in control.failed):
                    return trial("error", ())
                if test in control.failed:
                    skip |= set(control.failed) - self.failing
                    continue
            return _failed_trial(run, test)

    def _run_fresh(
        self, patch: Patch, tests: Sequence[str] | None, skip: frozenset[str], stop_first: bool
    ) -> SuiteRun:
        trace = self._trace
        hangs = tests and any(trace.suite.outcomes.get(test) == "timeout" for test in tests)
        return run_suite(
            trace.workspace,
            trace.patch + patch,
            tests,
            skip=skip,
            stop_first=stop_first,
            timeout=PATIENT.wall if hangs else None,
            memory=self._forks.memory,
        )


def trial(
    outcome: Literal["passed", "failed", "timeout", "no_tests", "error"],
    tests: Sequence[str],
    failed_test: str | None = None,
    failure: str = "",
) -> Trial:
    """Not validated, so that many trials can share one long tuple of tests."""
    return Trial.model_construct(
        outcome=outcome, tests_run=tuple(tests), failed_test=failed_test, failure=failure
    )


def trial_of(answer: Message, tests: Sequence[str]) -> Trial:
    """From a child's answer."""
    found = trial(answer["outcome"], tests, answer.get("test"), answer.get("failure", ""))
    if "functions" not in answer:
        return found
    functions, was_swapped = frozenset(answer["functions"]), answer.get("was_swapped", False)
    return found.model_copy(update={"functions": functions, "was_swapped": was_swapped})


def _failed_trial(run: SuiteRun, test: str | None) -> Trial:
    if test is None:
        return trial("timeout" if "out of time" in (run.crash or "") else "failed", ())
    signature = ""
    if failure := run.failures.get(test):
        lines = [line for file, line, _ in failure.frames if file == test.partition("::")[0]]
        signature = f"{failure.exception}@{lines[0] if lines else 0}"
    outcome: Literal["timeout", "failed"] = (
        "timeout" if run.outcomes[test] == "timeout" else "failed"
    )
    return trial(outcome, tuple(run.outcomes), test, signature)


Numbered = tuple[int, Trial]
Progress = tuple[list[Numbered], list[Task[Numbered]]]

_SCREENING = Limits(cpu=0.02, wall=1.0, factor=5)  # running out only sends a candidate on
_WORTH_A_FORK_SECONDS = 0.2
_TRIED_FIRST = 4


class Judge:
    """Runs candidates on all tests that could see them."""

    def __init__(
        self,
        trace: Trace,
        forks: Forks,
        attempts: Attempts,
        repeats: Repeats,
        chooser: Chooser,
        *,
        are_mutants: bool,
        fresh_only: Sequence[str],
        skip: frozenset[str],
    ) -> None:
        self._trace, self._forks, self._attempts = trace, forks, attempts
        self._repeats, self._chooser, self._are_mutants = repeats, chooser, are_mutants
        self._limits = BRISK if are_mutants else CAREFUL
        self._fresh_only, self._skip = fresh_only, skip
        self._killers: dict[frozenset[int], list[str]] = {}

    def begin(self, batch: list[Candidate]) -> Progress:
        decided: list[Numbered] = []
        later: list[Task[Numbered]] = []
        answers = self._screen(batch)
        self._repeats.look_at([a["test"] for a in answers if a["outcome"] == "failed"], paths=True)
        for candidate, answer in zip(batch, answers, strict=True):
            test = answer.get("test", "")
            is_failure = answer["outcome"] == "failed" and answer["is_complete"]
            # Its earlier runs in that child may have opened a path that the suite never takes.
            if is_failure and self._repeats.runs_alike(test, candidate.file, self._body(candidate)):
                # What an earlier candidate left in a cache did not run again.
                functions = [*answer["functions"], *self._repeats.caching_functions]
                found = trial_of(answer | {"functions": functions, "was_swapped": True}, [test])
                decided.append((candidate.number, found))
                continue
            later.append(partial(self._finish, candidate, answer))
        return decided, later

    def _body(self, candidate: Candidate) -> frozenset[int]:
        return self._trace.coverage.whole_functions(candidate.marks)

    def _screen(self, batch: list[Candidate]) -> list[Message]:
        jobs, blind = {}, {}
        for candidate in filter(lambda candidate: candidate.edit, batch):
            job, blind[candidate.number] = self._screening_job(candidate)
            if job["tests"]:
                jobs[candidate.number] = job
        try:
            answers = self._forks.screen(list(jobs.values()), _SCREENING, {}, False) if jobs else []
        except Unavailable:
            answers = []
        found = dict(zip(jobs, answers, strict=False))
        for number, answer in found.items():
            module = answer.get("test", "").partition("::")[0]
            answer["is_complete"] = blind[number].isdisjoint((EVERYWHERE, module))
        return [found.get(candidate.number, {"outcome": "not_run"}) for candidate in batch]

    def _screening_job(self, candidate: Candidate) -> tuple[Message, Set[str]]:
        """With the modules whose import would have seen the edit, and does not in this run."""
        chooser, edit, marks = self._chooser, candidate.edit or {}, candidate.marks
        blind: Set[str] = self._trace.coverage.importers(marks)
        if self._are_mutants and (rebinding := chooser.names.rebinding(candidate)):
            edit = {**edit, "rebinds": rebinding.lines}
            marks, blind = rebinding.marks, rebinding.blind
        unfit = self._attempts.failing | self._forks.unreliable
        likely = (test for test in chooser.likeliest(candidate, marks) if test not in unfit)
        return {"edit": edit, "tests": chooser.quick(likely)}, blind

    def _finish(self, candidate: Candidate, screened: Message) -> Progress:
        result = self._by_forks(candidate, screened) if candidate.edit else None
        if result is None:
            result = self._attempts.fresh(candidate.patch, None, self._skip)
        elif result.outcome in ("passed", "no_tests") and self._fresh_only:
            rest = self._attempts.fresh(candidate.patch, self._fresh_only, self._skip)
            result = result if rest.outcome in ("passed", "no_tests") else rest
        if result.failed_test:
            self._killers.setdefault(candidate.marks, []).insert(0, result.failed_test)
        return [(candidate.number, result)], []

    def _by_forks(self, candidate: Candidate, screened: Message) -> Trial | None:
        suspects = (screened["test"],) if "test" in screened else ()
        candidate.hints = (*suspects, *candidate.hints, *self._killers.get(candidate.marks, ())[:3])
        importers = self._trace.coverage.importers(candidate.marks)
        is_placed = candidate.marks or not self._trace.coverage.is_imported(candidate.file)
        if importers or not is_placed or screened["outcome"] == "unswappable":
            is_screened = screened["outcome"] == "passed" and screened["is_complete"]
            early = None if is_screened else self._guess_cold(candidate, suspects)
            return early or self._cold(candidate, importers or {EVERYWHERE})
        return self._warm(candidate, suspects) or self._whole_cold(candidate)

    def _warm(self, candidate: Candidate, suspects: Sequence[str]) -> Trial | None:
        chooser, attempt = self._chooser, partial(self._attempts.warm, limits=self._limits)
        tests = chooser.could_see(candidate.file, candidate.marks)
        if not tests:
            return trial("no_tests", ())
        if not suspects and chooser.seconds(tests) > _WORTH_A_FORK_SECONDS:
            likely = chooser.likeliest(candidate)
            # Worth it only where screening had too few quick tests to work with.
            screened = chooser.quick(likely)
            if 2 * len(screened) < len(likely):
                suspects = [test for test in likely if test not in screened][:_TRIED_FIRST]
        some = partial(attempt, candidate, as_in_suite=self._body(candidate))
        if 0 < len(suspects) < len(tests) and (early := _failure(some(suspects))):
            return early
        result = some(tests) if len(tests) < len(chooser.everything) else attempt(candidate, tests)
        if result and (result.outcome != "passed" or self._is_final(candidate.marks, tests)):
            return result
        return attempt(candidate, chooser.everything)

    def _guess_cold(self, candidate: Candidate, suspects: Sequence[str]) -> Trial | None:
        chooser = self._chooser
        attempt = partial(self._attempts.cold, candidate, limits=self._limits, prune=True)
        likely = suspects or chooser.likeliest(candidate, chooser.names.likely_users(candidate))
        # Collecting a module costs more than its tests do, so the best guess goes alone first.
        for guess in (candidate.hints[:1], likely)[candidate.hints[:1] == tuple(likely) :]:
            if guess and (early := _failure(attempt(guess))):
                return early
        return None

    def _cold(self, candidate: Candidate, importers: set[str]) -> Trial | None:
        chooser = self._chooser
        attempt = partial(self._attempts.cold, candidate, limits=self._limits, prune=True)
        marks, modules, more = candidate.marks, importers, []
        if EVERYWHERE in importers:
            if (viewers := chooser.names.viewers(candidate)) is None:
                return self._whole_cold(candidate)
            marks, modules = viewers.marks, set(viewers.modules)
            more = list(self._trace.coverage.reaching_nothing())  # they may be looking at names
        tests = chooser.could_see(candidate.file, marks, [*more, *chooser.in_modules(modules)])
        # A module's own id has it collected, even if none of its tests is to run.
        result = attempt((*tests, *modules)) if tests else None
        if result and (result.outcome != "passed" or self._is_final(marks, tests)):
            return result.model_copy(update={"tests_run": result.tests_run[: len(tests)]})
        return self._whole_cold(candidate)

    def _whole_cold(self, candidate: Candidate) -> Trial | None:
        return self._attempts.cold(candidate, self._chooser.everything, self._limits, prune=False)

    def _is_final(self, marks: frozenset[int], passed: Sequence[str]) -> bool:
        """Whether no test beyond those that passed can have seen these statements."""
        if len(passed) == len(self._chooser.everything):
            return True
        reaching = self._chooser.reaching(marks)
        sound = [test for test in reaching if test not in self._attempts.failing]
        return not self._repeats.is_cached(marks, sound)


def _failure(result: Trial | None) -> Trial | None:
    return result if result and result.outcome != "passed" else None
