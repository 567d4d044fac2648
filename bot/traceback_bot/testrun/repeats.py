"""What running tests twice shows: which code lies behind a cache, and which tests cannot repeat."""

from collections.abc import Iterable, Sequence

from traceback_bot.testrun.forks import Forks, Unavailable
from traceback_bot.testrun.trace import Coverage


class Repeats:
    """Runs tests twice, and keeps what differed.

    A statement that a test reaches less often the second time has left its result somewhere: in a
    cache, a singleton or a session's fixture. Other tests then use the result without reaching the
    statement, so coverage cannot say which tests see a change to it.
    """

    def __init__(self, forks: Forks, coverage: Coverage) -> None:
        self._forks, self._coverage = forks, coverage
        self._remembering: dict[str, set[str]] = {}  # the files that a test runs otherwise then
        self._cached: set[int] = set()
        self.caching_functions: frozenset[int] = frozenset()  # those that hold these statements
        self._paths: dict[str, frozenset[int]] = {}  # the statements of a test's second run
        self._signatures: dict[str, str | None] = {}  # of the tests that ended alike both times
        self._seen: set[str] = set()
        self._unknown: set[str] = set()

    def is_cached(self, marks: Iterable[int], tests: Sequence[str]) -> bool:
        self.look_at(tests)
        return not self._cached.isdisjoint(marks) or not self._unknown.isdisjoint(tests)

    def cached_among(self, functions: frozenset[int], tests: Sequence[str]) -> frozenset[int]:
        """Those of the functions whose result one of the tests may leave for another."""
        self.look_at(tests)
        return functions & self.caching_functions if self._unknown.isdisjoint(tests) else functions

    def runs_alike(self, test: str, file: str, function: frozenset[int]) -> bool:
        """Whether a test is known to go its usual way, whatever ran before it.

        Its second run must go through the file as its first does, and through the function's
        statements as it does in the suite.
        """
        if test not in self._paths or file in self._remembering[test]:
            return False
        return self._paths[test] & function == self._coverage.path_of(test, function)

    def signatures(self, tests: Sequence[str]) -> dict[str, str] | None:
        """How each fails on the original code, or None if some cannot run twice."""
        self.look_at(tests)
        if not all(test in self._signatures for test in tests):
            return None
        return {test: failure for test in tests if (failure := self._signatures[test])}

    def look_at(self, tests: Sequence[str], paths: bool = False) -> None:
        """Runs those twice that have not been. `paths` keeps their statements, for `runs_alike`."""
        known = self._unknown.union(self._paths) if paths else self._seen
        new = [test for test in dict.fromkeys(tests) if test not in known]
        if not new:
            return
        try:
            answers = self._forks.repeat(new, paths)
        except Unavailable:
            answers = []
        for test, answer in zip(new, answers, strict=False):
            self._cached.update(answer["cached"])
            self._remembering[test] = set(map(self._coverage.file_of, answer["other"]))
            if paths:
                self._paths[test] = frozenset(answer["path"])
            if answer["first"] == answer["second"]:
                self._signatures[test] = answer["first"]
        self.caching_functions = frozenset(self._coverage.functions_around(list(self._cached)))
        self._unknown.update(new[len(answers) :])
        self._seen.update(new)
