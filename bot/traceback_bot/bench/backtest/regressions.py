"""Finds regressions: commits that a later fix shows to have broken something.

A fix is a commit that changes source and has a test that passes with it and fails just before it.
If that test also passes on some older source, the behaviour once worked, and a commit in between
broke it:

    commit   A     B     C     D     E     fix
    test     pass  pass  fail  fail  fail  pass      C is the regression

The search walks back from the fix until the test stops failing in the way that the fix mended, and
then bisects. It steps first to just before the commits that blame names for the lines that the fix
changed, which is usually right and saves the bisection. It also takes two long strides, because
the cause may lie in lines that the fix left alone.

Where the test fails in another way, as when the function that it calls is not there yet, the search
treats the bug as absent. The commit that it ends on is a regression only if the test really passes
on its first parent. Otherwise the code was wrong from the start.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Literal

from traceback_bot.bench.backtest.commits import Commits
from traceback_bot.bench.backtest.replay import Replay, replaying
from traceback_bot.config import Settings
from traceback_bot.domain.base import Frozen
from traceback_bot.domain.clock import Clock
from traceback_bot.domain.project import Project
from traceback_bot.domain.trial import SuiteRun
from traceback_bot.workspace.allowed import Kinds
from traceback_bot.workspace.disk import decode
from traceback_bot.workspace.project import PytestConfig

_NO_TESTS = ("conftest.py", "__init__.py")
_MISSING_NAME = re.compile(
    r"(?:has no attribute|unexpected keyword argument|cannot import name|^name) '(\w+)'"
)
_MOST_SOURCE_FILES = 20  # more is a release or a reformatting
_MOST_SUSPECTS = 3
_STRIDES = (32, 256)
_MOST_TRIES_WITH_NO_PASS = 3  # of a bisection that has yet to see its test pass
_MOST_BISECTIONS = 3  # for one fix, whose tests may each have their own cause


class Candidate(Frozen):
    """A commit that changes both source and tests, and so may be a fix."""

    commit: str
    parent: str
    sources: tuple[str, ...]
    tests: tuple[str, ...]


class Regression(Frozen):
    commit: str
    tests: tuple[str, ...]  # the fix's tests that pass before `commit` and fail with it


class Examined(Frozen):
    """What a candidate turned out to be."""

    outcome: Literal["fix", "no_fix", "tests_do_not_run"]
    cause: str = ""  # why the tests do not run
    regressions: tuple[Regression, ...] = ()
    seconds: float = 0.0


def candidates(commits: Commits, among: Sequence[str]) -> list[Candidate]:
    """Picks the possible fixes by the names of their files alone.

    A merge is one only if none of its commits is, as when a test and its fix came separately.
    """

    def read(file: str) -> str:
        return decode(commits.content(among[0], file) or b"")

    kind = Kinds(commits.files(among[0]), PytestConfig(read).words("python_files"))

    def candidate(commit: str) -> Candidate | None:
        parents = commits.parents(commit)
        changes = commits.changes(parents[0], commit) if parents else {}
        sources = tuple(file for file in changes if kind(file) == "source")
        present = (file for file, blob in changes.items() if blob and file.endswith(".py"))
        tests = tuple(f for f in present if kind(f) == "test" and not f.endswith(_NO_TESTS))
        if not tests or not 0 < len(sources) <= _MOST_SOURCE_FILES:
            return None
        if len(parents) > 1 and any(map(candidate, commits.merged_by(commit))):
            return None
        return Candidate(commit=commit, parent=parents[0], sources=sources, tests=tests)

    return list(filter(None, map(candidate, among)))


def examine(project: Project, fix: Candidate, settings: Settings, clock: Clock) -> Examined:
    """Runs a candidate's tests, and if it is a fix, looks for the commits that made it needed."""
    with replaying(project, fix.commit, settings, clock) as replay:
        selection = replay.changed_tests(fix.parent, fix.tests)
        if not selection:
            return Examined(outcome="no_fix")
        replay.select(selection)
        after = replay.on(fix.commit)
        passing = [test for test, outcome in after.outcomes.items() if outcome == "passed"]
        if not passing:
            if cause := _cause(replay.unchanged()):
                return Examined(outcome="tests_do_not_run", cause=cause)
            return Examined(outcome="no_fix")
        replay.narrow(passing)
        before = replay.on(fix.parent)
        mended = {test: fault for test in passing if (fault := _fault(before, test))}
        if not mended:
            return Examined(outcome="no_fix")
        commits = Commits(project)
        for test in _of_new_names(commits, fix, before):
            mended.pop(test, None)
        replay.narrow(list(mended))
        found = _Search(commits, replay, fix, mended).regressions() if mended else []
        return Examined(outcome="fix", regressions=tuple(found))


def _of_new_names(commits: Commits, fix: Candidate, before: SuiteRun) -> list[str]:
    """The tests that failed for want of a name that the fix invents, and so can never have passed.

    Many commits with a new test are features, and this spares them the search.
    """

    @cache
    def is_new(name: str) -> bool:
        now, earlier = (commits.ever_held(name, c, fix.sources) for c in (fix.commit, fix.parent))
        return now and not earlier

    missing = {test: _MISSING_NAME.search(f.message) for test, f in before.failures.items()}
    return [test for test, name in missing.items() if name and is_new(name[1])]


class _Search:
    """The search back from one fix. `faults` says how each of its tests fails just before it."""

    def __init__(
        self, commits: Commits, replay: Replay, fix: Candidate, faults: dict[str, str]
    ) -> None:
        self._commits = commits
        self._replay = replay
        self._fix = fix
        self._faults = faults

    def regressions(self) -> list[Regression]:
        found: list[Regression] = []
        failing, bad = list(self._faults), self._fix.parent
        bisections = _MOST_BISECTIONS
        for stop, suspect in self._stops():
            ended = [test for test in failing if not self._has_bug(stop, test)]
            failing = [test for test in failing if test not in ended]
            # Those that pass here are sure to lead somewhere.
            ended.sort(key=lambda test: not self._passes(stop, test))
            while ended and bisections:
                bisections -= 1
                first = self._bisect(ended[0], stop, bad, suspect)
                if first is None:  # nor will the others, which do not pass here either
                    break
                begun = self._begun_by(first, ended)
                found += self._confirmed(first, begun)
                ended = [test for test in ended[1:] if test not in begun]
            if not failing or not bisections:
                break
            bad = stop
        return found

    def _stops(self) -> list[tuple[str, str | None]]:
        """Where the walk tries the tests, newest first, each with the suspect that follows it."""
        commits, fix = self._commits, self._fix
        blamed = Counter(
            commit for file in fix.sources for commit in commits.blame(fix.parent, fix.commit, file)
        )
        mainline = commits.first_parents(fix.parent, _STRIDES[-1] + 1)
        stops: dict[str, str | None] = {
            mainline[min(stride, len(mainline) - 1)]: None for stride in _STRIDES
        }
        for suspect, _ in blamed.most_common(_MOST_SUSPECTS):
            stops |= dict.fromkeys(commits.parents(suspect)[:1], suspect)
        return [(stop, stops[stop]) for stop in commits.newest_first(stops)]

    def _bisect(self, test: str, good: str, bad: str, suspect: str | None) -> str | None:
        """The first commit with the bug, which `bad` has and `good` has not.

        None if a few tries find no commit on which the test passes.
        """
        goods, tries = [good], 0
        trying = suspect or self._commits.midpoint(bad, goods)
        while trying != bad:
            tries += 1
            if tries > _MOST_TRIES_WITH_NO_PASS and not any(
                self._passes(each, test) for each in goods
            ):
                return None
            if self._has_bug(trying, test):
                bad = trying
            else:
                goods.append(trying)
            trying = self._commits.midpoint(bad, goods)
        return bad

    def _begun_by(self, commit: str, tests: Iterable[str]) -> list[str]:
        """The tests that show the bug on `commit`, and not on its first parent."""
        parent = self._commits.parents(commit)[:1]
        showing = (test for test in tests if self._has_bug(commit, test))
        return [test for test in showing if parent and not self._has_bug(parent[0], test)]

    def _confirmed(self, commit: str, tests: list[str]) -> list[Regression]:
        """A regression, if a test passes before `commit`. All is run twice, for flaky tests."""
        if not tests:
            return []
        parent = self._commits.parents(commit)[0]
        for again in (False, True):
            before, after = (self._replay.on(each, again=again) for each in (parent, commit))
            tests = [t for t in tests if before.outcomes.get(t) == "passed" and _fault(after, t)]
            if not tests:
                return []
        return [Regression(commit=commit, tests=tuple(tests))]

    def _passes(self, commit: str, test: str) -> bool:
        return self._replay.on(commit).outcomes.get(test) == "passed"

    def _has_bug(self, commit: str, test: str) -> bool:
        return _fault(self._replay.on(commit), test) == self._faults[test]


def _fault(run: SuiteRun, test: str) -> str | None:
    """How a test failed, by its exception's class. None if it did not fail, or did not run.

    A time-out is no fault: it depends on the machine's load, and each try would cost seconds.
    """
    if run.outcomes.get(test) not in ("failed", "error"):
        return None
    failure = run.failures.get(test)
    return failure.exception if failure else run.outcomes[test]


def _cause(run: SuiteRun) -> str:
    """Why the tests do not run; empty if they do."""
    if not run.crash and not run.failed:
        return ""
    failure = next(iter(run.failures.values()), None)
    said = f"{failure.exception}: {failure.message}" if failure else "the tests ran out of time"
    lines = run.crash.strip().splitlines()[::-1] if run.crash else said.splitlines()
    cause = next((line for line in lines if "error" in line.lower()), lines[0])
    return cause.removeprefix("E ").strip()[:200]
