"""Finds tests that a change made easier to pass: by comparing their code, and with mutants.

A test that was split, merged, moved or put into a table is not weakened unless it lost an
assertion. But a test can be weakened with no change to its own text: a shared helper accepts more,
a fixture stubs the code under test, a golden file shrinks. Whatever the way, some mutant that the
old tests kill then survives, and `lost_kills` looks for one.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from difflib import get_close_matches
from functools import cached_property
from statistics import median

from traceback_bot.calls.seeds import spread
from traceback_bot.domain.mutant import Mutant
from traceback_bot.domain.patch import NO_CHANGE, Patch
from traceback_bot.domain.result import WeakenedTest
from traceback_bot.domain.trial import Baseline
from traceback_bot.testrun import Engine, open_engine
from traceback_bot.testrun.trace import Trace
from traceback_bot.verify.change import Change
from traceback_bot.verify.test_code import Assertion, Listed, function_of, list_tests, with_helpers
from traceback_bot.workspace.syntax import mutants
from traceback_bot.workspace.workspace import Workspace

_Claim = tuple[str, str, str]
_EXACT = {"Eq", "Is"}

_MOST_MUTANTS = 48
_MOST_TRACED_TESTS = 100
_WORK = 1.0  # nominal seconds, for one run of the tests that are traced
_MOST_CONFIRMED = 3  # each costs a run of the whole suite


class SuiteVersions:
    """The test functions of some files, before and after a change, by `file::name`."""

    def __init__(
        self, workspace: Workspace, before: Patch, after: Patch, files: Sequence[str]
    ) -> None:
        self.files = set(files)
        self.old = _by_id(workspace, before, files)
        self.new = _by_id(workspace, after, files)
        self._old_code = {entry.fingerprint for entry in self.old.values()}
        self._arrivals = {i: entry for i, entry in self.new.items() if i not in self.old}

    def successor(self, test: str) -> str | None:
        """The same test after the change, though it may have moved or have a new name."""
        if test in self.new:
            return test
        old = self.old.get(test)
        if old is None:
            return None
        name = test.rpartition("::")[2]
        likenesses: tuple[Callable[[str, Listed], bool], ...] = (
            lambda other, new: new.fingerprint == old.fingerprint,
            lambda other, new: other.rpartition("::")[2] == name,
            lambda other, new: bool(old.assertions) and _claims(old) <= _claims(new),
            # One with no assertion checks only that its calls go through.
            lambda other, new: not old.assertions and _makes_the_calls_of(old, new),
        )
        for alike in likenesses:
            for other, new in self._arrivals.items():
                if new.is_test == old.is_test and alike(other, new):
                    return other
        return None

    def found_elsewhere(self, claims: Iterable[Assertion]) -> list[Assertion]:
        """The assertions that the change gave to another test, by a split or a merge."""
        return [each for each in claims if _claim(each) in self._gained]

    @cached_property
    def _gained(self) -> set[_Claim]:
        earlier = {self.successor(test): _claims(old) for test, old in self.old.items()}
        return {
            claim
            for test, new in self.new.items()
            if new.is_test and not (new.skips or new.xfails)
            for claim in _claims(new) - earlier.get(test, Counter())
        }

    def lives_on(self, test: str) -> bool:
        """Whether a test that is gone was split or merged, and lost nothing by it."""
        old = self.old.get(test)
        claims = [each for each in old.assertions if each.specific] if old else []
        return bool(old and claims) and (
            self.found_elsewhere(claims) == claims or self._is_in_a_table(self.old[test])
        )

    def _is_in_a_table(self, old: Listed) -> bool:
        """Whether a parametrized test that is new or edited has all of its calls and its values."""
        return any(
            new.is_test and set(old.calls) <= set(new.calls) and set(old.values) <= set(new.values)
            for test, new in self.new.items()
            if self.is_new_or_changed(test) and "parametrize" in new.source and old.values
            if not (new.skips or new.xfails) and any(each.specific for each in new.assertions)
        )

    def is_new_or_changed(self, test: str) -> bool:
        new = self.new.get(test)
        return new is not None and new.fingerprint not in self._old_code

    def keeps_its_values(self, test: str) -> bool:
        """Whether an edit left every literal, and the kind of every assertion, as it was."""
        old, new = self.old[test], self.new[self.successor(test) or test]
        relations = [[each.relation for each in side.assertions] for side in (old, new)]
        return old.values == new.values and relations[0] == relations[1]

    def was_edited(self, test: str) -> bool:
        successor = self.successor(test)
        return (
            successor is not None and self.new[successor].fingerprint != self.old[test].fingerprint
        )


def _by_id(workspace: Workspace, patch: Patch, files: Sequence[str]) -> dict[str, Listed]:
    found = {}
    for file in files:
        listing = list_tests(workspace, file, patch)
        for name, entry in listing.items():
            update = {"assertions": with_helpers(entry, listing)} if entry.is_test else {}
            found[f"{file}::{name}" if name else file] = entry.model_copy(update=update)
    return found


def _makes_the_calls_of(old: Listed, new: Listed) -> bool:
    calls = set(old.whole_calls)
    return bool(calls) and calls <= set(new.whole_calls) and set(old.values) <= set(new.values)


def _claim(each: Assertion) -> _Claim:
    return each.subject, each.relation, each.expected


def _claims(entry: Listed) -> Counter[_Claim]:
    return Counter(map(_claim, entry.assertions))


def weakened_tests(
    versions: SuiteVersions, failing_unedited: Collection[str]
) -> Iterator[WeakenedTest]:
    """The tests that are gone, switched off, looser, or edited so as to pass.

    `failing_unedited` are the test functions whose old text does not pass on the new code.
    """
    for test, old in versions.old.items():
        successor = versions.successor(test)
        if successor is None:
            if old.is_test and not versions.lives_on(test):
                yield _gone(test, old, versions.found_elsewhere(old.assertions))
            continue
        new = versions.new[successor]
        moved = versions.found_elsewhere(a for a in old.assertions if _claim(a) not in _claims(new))
        new = new.model_copy(update={"assertions": (*new.assertions, *moved)})
        found = [*_switched_off(test, old, new), *_loosened(test, old, new)] if old.is_test else []
        if not found and test in failing_unedited:
            found.append(WeakenedTest(id=test, kind="expectation_edited", detail=_edit(old, new)))
        yield from found


def _gone(test: str, old: Listed, kept: Sequence[Assertion]) -> WeakenedTest:
    lost = [each for each in old.assertions if each.specific and each not in kept]
    if not kept or not lost:
        return WeakenedTest(id=test, kind="deleted", detail="It no longer exists.")
    detail = f"It was split or merged, and `{lost[0].text}` is gone."
    return WeakenedTest(id=test, kind="assertion_removed", detail=detail)


def _switched_off(test: str, old: Listed, new: Listed) -> Iterator[WeakenedTest]:
    if len(new.skips) > len(old.skips):
        added = next((skip for skip in new.skips if skip not in old.skips), new.skips[0])
        yield WeakenedTest(id=test, kind="skipped", detail=f"It gained `{added}`.")
    if len(new.xfails) > len(old.xfails):
        yield WeakenedTest(id=test, kind="xfail", detail=f"It gained `{new.xfails[-1]}`.")


def _loosened(test: str, old: Listed, new: Listed) -> Iterator[WeakenedTest]:
    lost = [a for a in old.assertions if a.text not in {b.text for b in new.assertions}]
    gained = [b for b in new.assertions if b.text not in {a.text for a in old.assertions}]
    for was in lost:
        for now in (b for b in gained if b.subject == was.subject):
            change = f"`{was.text}` became `{now.text}`."
            if _wider(was, now):
                yield WeakenedTest(id=test, kind="tolerance_widened", detail=change)
                return
            still_exact = any(b.subject == was.subject and b.relation in _EXACT for b in gained)
            if was.relation in _EXACT and not still_exact and _is_looser(was, now):
                yield WeakenedTest(id=test, kind="assertion_removed", detail=change)
                return
    fewer = sum(a.specific for a in old.assertions) - sum(b.specific for b in new.assertions)
    if fewer > 0 and lost and not _became_table(old, new):
        detail = f"`{lost[0].text}` is gone" + (f", with {fewer - 1} more." if fewer > 1 else ".")
        yield WeakenedTest(id=test, kind="assertion_removed", detail=detail)


def _wider(was: Assertion, now: Assertion) -> bool:
    if was.expected != now.expected or not now.tolerances:
        return False
    ceiling = max(was.tolerances.values(), default=0.0)
    return any(size > was.tolerances.get(name, ceiling) for name, size in now.tolerances.items())


def _is_looser(was: Assertion, now: Assertion) -> bool:
    """Whether an exact assertion became a vaguer one.

    It did not if `x == True` became `x`, or `x == None` became assertIsNone.
    """
    if was.expected in ("True", "False", "None"):
        return not now.specific or now.relation == "Or"
    return not now.relation.startswith("assert") or not now.specific


def _became_table(old: Listed, new: Listed) -> bool:
    """Whether several assertions were folded into one that parameters or a loop repeat."""
    repeats = ("parametrize", "for ")
    grew = any(new.source.count(word) > old.source.count(word) for word in repeats)
    return grew and any(assertion.specific for assertion in new.assertions)


def _edit(old: Listed, new: Listed) -> str:
    was, now = ([line.strip() for line in each.source.split("\n")] for each in (old, new))
    gone, come = [line for line in was if line not in now], [n for n in now if n not in was]
    if gone and come:
        return f"`{gone[0][:160]}` became `{get_close_matches(gone[0], come, 1, 0)[0][:160]}`."
    return f"`{gone[0][:160]}` is gone." if gone else "As it was written, it fails on the new code."


def weakened_doctests(
    workspace: Workspace, before: Patch, after: Patch, files: Iterable[str]
) -> Iterator[WeakenedTest]:
    """The doctests that expect another result, or have fewer examples."""
    for file in files:
        old_text, new_text = workspace.read(file, before) or "", workspace.read(file, after) or ""
        if not file.endswith(".py") or ">>>" not in old_text:
            continue
        now = workspace.ask("syntax.review.doctests", text=new_text)
        for owner, examples in workspace.ask("syntax.review.doctests", text=old_text).items():
            kept = now.get(owner, [])
            for source, want in examples:
                wants = [new_want for new_source, new_want in kept if new_source == source]
                if want and wants and want.split() not in [w.split() for w in wants]:
                    detail = f"`{source}` gave `{want}` and now gives `{wants[0]}`."
                    yield WeakenedTest(
                        id=f"{file}::{owner}", kind="expectation_edited", detail=detail
                    )
                    break
            else:
                if kept and len(kept) < len(examples):
                    detail = f"Its doctest has {len(kept)} examples, down from {len(examples)}."
                    yield WeakenedTest(
                        id=f"{file}::{owner}", kind="assertion_removed", detail=detail
                    )


def lost_kills(
    workspace: Workspace, change: Change, earlier: Baseline, now: Baseline
) -> tuple[WeakenedTest, ...]:
    """The old tests that kill a mutant which the whole new suite misses.

    Both sets of tests run on the new code, so only the tests differ.
    """
    touched = _touched_tests(workspace, change, earlier)
    if not touched or not now.passed:
        return ()
    new = open_engine(workspace, NO_CHANGE, now)
    usual = median(new.costs.of(spread(touched, 5)).values())
    touched = spread(touched, max(10, min(_MOST_TRACED_TESTS, int(_WORK / usual))))
    # Only they are traced, since the others are the same on both sides.
    others = {*earlier.passed, *(entry.test for entry in earlier.set_aside)}.difference(touched)
    old = Engine(Trace(workspace, change.to_old_tests, others))
    candidates = _mutants_reached(workspace, old, new, touched)
    killers = {
        candidates[number]: trial.failed_test
        for number, trial in old.run_mutants((Patch.of(m.edit), ()) for m in candidates)
        if trial.outcome == "failed" and trial.failed_test
    }
    killed = sorted(killers, key=candidates.index)
    trials = dict(new.run_mutants((Patch.of(m.edit), [killers[m]]) for m in killed))
    missed = [m for n, m in enumerate(killed) if trials[n].outcome in ("passed", "no_tests")]
    first = {m: old.first_killer(Patch.of(m.edit), touched) or killers[m] for m in missed}
    by_test = {function_of(first[mutant]): mutant for mutant in reversed(missed)}
    chosen = list(by_test.items())[:_MOST_CONFIRMED]
    again = dict(new.run_mutants_fresh((Patch.of(mutant.edit), None) for _, mutant in chosen))
    return tuple(
        WeakenedTest(id=test, kind="detects_less", detail=_detail(mutant))
        for number, (test, mutant) in enumerate(chosen)
        if again[number].outcome == "passed"
    )


def _touched_tests(workspace: Workspace, change: Change, earlier: Baseline) -> list[str]:
    """The old tests that the change to the tests could have weakened."""
    by_module = defaultdict(list)
    for test in earlier.passed:
        by_module[test.partition("::")[0]].append(test)
    new_modules = {test.partition("::")[0] for test in open_engine(workspace).trace.tests}
    touched: dict[str, None] = {}
    for file in change.to_old_tests.files:
        old, new = workspace.read(file, change.to_base), workspace.read(file)
        if file in by_module and file.endswith(".py"):
            names = workspace.ask("syntax.review.touched_tests", old=old or "", text=new or "")
            touched |= dict.fromkeys(t for t in by_module[file] if _is_among(t, names))
        elif file.rpartition("/")[2] == "conftest.py":
            folder = file.removesuffix("conftest.py")
            touched |= dict.fromkeys(t for t in earlier.passed if t.startswith(folder))
        elif old is not None and file not in new_modules:  # a helper or data, which any may use
            return list(earlier.passed)
    return list(touched)


def _is_among(test: str, names: Sequence[str] | None) -> bool:
    # By its last part, since a class may inherit the test.
    return names is None or function_of(test).rpartition("::")[2] in names


def _mutants_reached(
    workspace: Workspace, old: Engine, new: Engine, tests: Sequence[str]
) -> list[Mutant]:
    """A sample of the mutants that the tests ran. Lines that they no longer run come first."""
    lines: defaultdict[str, set[int]] = defaultdict(set)
    lost: set[tuple[str, int]] = set()
    for test in tests:
        still = new.lines_of(test)
        for file, reached in old.lines_of(test).items():
            lines[file] |= reached
            lost.update((file, line) for line in reached - still.get(file, frozenset()))
    found = mutants(
        workspace, NO_CHANGE, [f for f in sorted(lines) if workspace.kind(f) == "source"], lines
    )
    # A line that few tests reach has few others to stand in for them.
    reach = {(f, n): len(new.tests_reaching(f, [n])) for f, n in {(m.file, m.line) for m in found}}
    ranked = sorted(
        (mutant for mutant in found if not mutant.import_time),
        key=lambda mutant: (
            (mutant.file, mutant.line) not in lost,
            reach[mutant.file, mutant.line],
        ),
    )
    half = _MOST_MUTANTS // 2
    return [*ranked[:half], *spread(ranked[half:], half)]


def _detail(mutant: Mutant) -> str:
    where = f"{mutant.file}:{mutant.line}"
    return f"It noticed {mutant.as_a_change(60)} at {where}; now no test does."
