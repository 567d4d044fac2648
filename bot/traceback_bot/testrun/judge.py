"""Decides each candidate in the cheapest way that gives the answer of a fresh run of the suite.

A candidate is an edit to test: a mutant, or a possible repair.

Starting pytest and importing a project takes a second or so, and a small test takes a millisecond.
So the engine starts once, and forks. It has four ways to run a candidate, from cheap to dear:

screen  Many candidates take turns in one child of the warm parent, a process that has collected
        the tests. Each has its function swapped in, runs a few quick tests, and is swapped out.
        One may leave state behind for the next, so this way only ever finds failures.
warm    One candidate has a child of the warm parent to itself, and runs the tests that reach it.
cold    One candidate has a child of the cold parent, a pytest that stopped just before it imported
        the edited file. The child imports the edit and collects again.
fresh   The edit is on disk, and pytest runs from its start.

A candidate moves down the list until a way can vouch for its answer. Take this module:

    RATES = load_rates(strict=True)
    def total(net): return round(net * RATES["vat"], 2)

The mutant `net / RATES["vat"]` fails the first test that it is screened on, and is done. The mutant
`round(..., 3)` passes its screening, so it runs warm on every test that reaches `total`, and
survives. `strict=False` acts on import, where swapping comes too late. It is screened by assigning
`RATES` anew, where that is safe, and runs cold if that does not kill it. If the module were loaded
by a type checker's import hook, none of its statements could be counted, and all three would run
fresh.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence, Set
from functools import partial

from traceback_bot.domain.trial import Trial
from traceback_bot.testrun.attempts import Attempts, trial, trial_of
from traceback_bot.testrun.candidate import Candidate
from traceback_bot.testrun.forks import BRISK, CAREFUL, Forks, Limits, Unavailable
from traceback_bot.testrun.repeats import Repeats
from traceback_bot.testrun.selection import Chooser
from traceback_bot.testrun.suite import Message
from traceback_bot.testrun.tasks import Task
from traceback_bot.testrun.trace import EVERYWHERE, Trace

Numbered = tuple[int, Trial]
Progress = tuple[list[Numbered], list[Task[Numbered]]]

_SCREENING = Limits(cpu=0.02, wall=1.0, factor=5)  # running out only sends a candidate on
_WORTH_A_FORK_SECONDS = 0.2
_TRIED_FIRST = 4
_NOTHING_RAN: Message = {"outcome": "passed", "functions": (), "was_swapped": True}


class Judge:
    """Runs candidates on all the tests that could see them."""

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
        self._late_killers = defaultdict[str, list[str]](list)  # by file

    def begin(self, batch: list[Candidate]) -> Progress:
        """Screens a batch. Gives the trials that this decides, and a task for each of the rest."""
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
        for candidate in (each for each in batch if each.edit and not each.settled):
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
        """The job, and the modules that run the edited code on import, which screening skips."""
        chooser, edit, marks = self._chooser, candidate.edit or {}, candidate.marks
        blind: Set[str] = self._trace.coverage.importers(marks)
        if self._are_mutants and (rebinding := chooser.references.rebinding(candidate)):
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
        return [(candidate.number, self._with_caches(result))], []

    def _with_caches(self, result: Trial) -> Trial:
        """Adds cached functions to a passing trial's `detours`, as one test runs them for all."""
        if not (self._forks.logs_functions and result.functions and result.outcome == "passed"):
            return result
        cached = self._repeats.cached_among(result.functions, result.tests_run)
        return result.model_copy(update={"detours": result.detours | cached})

    def _by_forks(self, candidate: Candidate, screened: Message) -> Trial | None:
        suspects = (screened["test"],) if "test" in screened else ()
        candidate.hints = (*suspects, *candidate.hints, *self._killers.get(candidate.marks, ())[:3])
        importers = self._trace.coverage.importers(candidate.marks)
        is_placed = candidate.marks or not self._trace.coverage.is_imported(candidate.file)
        if importers or not is_placed or screened["outcome"] == "unswappable":
            is_screened = screened["outcome"] == "passed" and screened["is_complete"]
            early = (
                None if is_screened or candidate.settled else self._guess_cold(candidate, suspects)
            )
            return early or self._cold(candidate, importers or {EVERYWHERE})
        return self._warm(candidate, suspects) or self._whole_cold(candidate)

    def _warm(self, candidate: Candidate, suspects: Sequence[str]) -> Trial | None:
        chooser, attempt = self._chooser, partial(self._attempts.warm, limits=self._limits)
        tests = chooser.could_see(candidate.file, candidate.marks)
        if not tests:
            return trial("no_tests", ())
        some = partial(attempt, candidate, as_in_suite=self._body(candidate))
        if result := self._on_unsettled(candidate, candidate.marks, tests, some):
            return result
        if not suspects and chooser.seconds(tests) > _WORTH_A_FORK_SECONDS:
            likely = chooser.likeliest(candidate)
            # Worth it only where screening had too few quick tests to work with.
            screened = chooser.quick(likely)
            if 2 * len(screened) < len(likely):
                suspects = [test for test in likely if test not in screened][:_TRIED_FIRST]
        if 0 < len(suspects) < len(tests) and (early := _failure(some(suspects))):
            return early
        result = some(tests) if len(tests) < len(chooser.everything) else attempt(candidate, tests)
        if result and (result.outcome != "passed" or self._is_final(candidate.marks, tests)):
            return result
        return attempt(candidate, chooser.everything)

    def _guess_cold(self, candidate: Candidate, suspects: Sequence[str]) -> Trial | None:
        chooser = self._chooser
        attempt = partial(self._attempts.cold, candidate, limits=self._limits, prune=True)
        likely = suspects or chooser.likeliest(
            candidate, chooser.references.likely_users(candidate)
        )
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
            if (readers := chooser.references.readers(candidate)) is None:
                rest = self._on_unsettled(candidate, marks, chooser.everything, attempt)
                return rest or self._like_neighbours(candidate) or self._whole_cold(candidate)
            marks, modules = readers.marks, set(readers.modules)
            more = list(self._trace.coverage.reaching_nothing())  # they may be looking at names
        tests = chooser.could_see(candidate.file, marks, [*more, *chooser.in_modules(modules)])

        def some(tests: Sequence[str]) -> Trial | None:
            # A module's own id has it collected, even if none of its tests is to run.
            found = attempt((*tests, *modules))
            return found and found.model_copy(update={"tests_run": found.tests_run[: len(tests)]})

        if result := self._on_unsettled(candidate, marks, tests, some):
            return result
        result = some(tests) if tests else None
        if result and (result.outcome != "passed" or self._is_final(marks, tests)):
            return result
        return self._whole_cold(candidate)

    def _on_unsettled(
        self,
        candidate: Candidate,
        marks: frozenset[int],
        tests: Sequence[str],
        attempt: Callable[[Sequence[str]], Trial | None],
    ) -> Trial | None:
        """The trial on `tests`, if running only those that are not settled can vouch for it."""
        left = [test for test in tests if test not in candidate.settled]
        if len(left) == len(tests):
            return None
        result = attempt(left) if left else trial_of(_NOTHING_RAN, ())
        if result is None or result.outcome != "passed":
            return result
        is_final = self._is_final(marks, tests)
        return result.model_copy(update={"tests_run": tuple(tests)}) if is_final else None

    def _like_neighbours(self, candidate: Candidate) -> Trial | None:
        """Tries the tests that only whole runs found for this file, as for a class's attributes."""
        tests = [t for t in self._late_killers[candidate.file] if t not in candidate.hints[:1]]
        if not tests:
            return None
        chosen = self._chooser.ordered(tests[-_TRIED_FIRST:])
        return _failure(self._attempts.cold(candidate, chosen, self._limits, prune=True))

    def _whole_cold(self, candidate: Candidate) -> Trial | None:
        result = self._attempts.cold(candidate, self._chooser.everything, self._limits, prune=False)
        if result and result.failed_test in self._chooser.everything:
            self._late_killers[candidate.file].append(result.failed_test)
        return result

    def _is_final(self, marks: frozenset[int], passed: Sequence[str]) -> bool:
        """Whether no test beyond those that passed can have seen these statements."""
        if len(passed) == len(self._chooser.everything):
            return True
        reaching = self._chooser.reaching(marks)
        sound = [test for test in reaching if test not in self._attempts.failing]
        return not self._repeats.is_cached(marks, sound)


def _failure(result: Trial | None) -> Trial | None:
    return result if result and result.outcome != "passed" else None
