"""What a candidate that passes the tests must also do before anyone sees it."""

from collections.abc import Sequence
from contextlib import nullcontext

from traceback_bot.calls import check_examples
from traceback_bot.domain.patch import Edit, Patch
from traceback_bot.domain.ticket import Example
from traceback_bot.domain.trial import Trial
from traceback_bot.repair.search.edits.candidates import Candidate
from traceback_bot.repair.search.edits.exploration import Exploration
from traceback_bot.testrun import run_suite
from traceback_bot.testrun.branches import suspect_condition

_MANY_TIMES = 5
_NOISE_SECONDS = 0.5
_DOCTEST_SECONDS = 20


def is_sound(search: Exploration, candidate: Candidate, examples: Sequence[Example]) -> bool:
    """It meets the visible examples, and breaks no doctest of a module that it changes."""
    return _meets(search, candidate.patch, examples) and _keeps_doctests(search, candidate.patch)


def _meets(search: Exploration, patch: Patch, examples: Sequence[Example]) -> bool:
    test_patch = search.brief.test_patch
    written = "".join(edit.text for edit in test_patch.edits)
    if len(examples) == 1 and examples[0].call.expression in written:
        return True  # it is the done-test, which has just passed
    return all(each.met for each in check_examples(search.lab, test_patch + patch, examples))


def _keeps_doctests(search: Exploration, patch: Patch) -> bool:
    lab, before = search.lab, search.brief.test_patch
    files = tuple(file for file in patch.files if ">>>" in (lab.read(file, before) or ""))
    if not files:
        return True

    def passing(version: Patch) -> frozenset[str]:
        def run() -> nullcontext[frozenset[str]]:
            ran = run_suite(lab, version, tests=(), doctests=files, timeout=_DOCTEST_SECONDS)
            return nullcontext(frozenset(t for t, end in ran.outcomes.items() if end == "passed"))

        return lab.keep(("passing doctests", version, files), run)

    # Those that the suite collects have run already.
    wanted = passing(before).difference(search.brief.baseline.passed)
    return not wanted or wanted <= passing(before + patch)


def is_slow(search: Exploration, candidate: Candidate, trial: Trial) -> bool:
    """Many times slower than the code that it changes, twice running."""
    tests = [test for test in trial.tests_run if test not in search.brief.tests]
    usual = sum(search.engine.suite.durations.get(test, 0.0) for test in tests)
    if not tests or trial.seconds <= _MANY_TIMES * usual + _NOISE_SECONDS:
        return False
    # Side by side now, since the machine's load may have changed since the suite first ran.
    before, after = (search.engine.run(patch, tests) for patch in (Patch(), candidate.patch))
    return after.seconds > _MANY_TIMES * before.seconds + _NOISE_SECONDS


def may_mask_condition(search: Exploration, candidate: Candidate) -> bool:
    lab, file = search.lab, candidate.definition.file
    repaired = lab.read(file, search.brief.test_patch + candidate.patch) or ""
    return suspect_condition(lab, search.engine, search.brief.tests, file, repaired) is not None


def may_disable_branch(search: Exploration, candidate: Candidate) -> bool:
    """Whether the tests would pass just as well with the changed condition a constant."""
    if candidate.condition is None or candidate.parts:
        return False
    file, (start, end) = candidate.definition.file, candidate.condition

    def check() -> nullcontext[bool]:
        fixed = (Edit(file=file, start=start, end=end, text=text) for text in ("False", "True"))
        runs = (
            all(
                search.engine.run(Patch.of(edit), tests).outcome == "passed"
                for tests in (search.brief.tests, None)
            )
            for edit in fixed
        )
        return nullcontext(any(runs))

    return search.lab.keep(("constant condition", id(search), file, start, end), check)
