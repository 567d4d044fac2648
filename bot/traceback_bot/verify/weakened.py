"""Finds tests that a change made easier to pass, by comparing their code."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from difflib import get_close_matches
from functools import cached_property

from traceback_bot.domain.patch import Patch
from traceback_bot.domain.result import WeakenedTest
from traceback_bot.verify.test_code import Assertion, Listed, list_tests, with_helpers
from traceback_bot.workspace.workspace import Workspace

Claim = tuple[str, str, str]
_EXACT = {"Eq", "Is"}


class Versions:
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
        )
        for alike in likenesses:
            for other, new in self._arrivals.items():
                if new.is_test == old.is_test and alike(other, new):
                    return other
        return None

    def found_elsewhere(self, claims: Iterable[Assertion]) -> list[Assertion]:
        """Those that the change took from one test and gave to another, by a split or a merge."""
        return [each for each in claims if _claim(each) in self._gained]

    @cached_property
    def _gained(self) -> set[Claim]:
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
        """A parametrized test that is new or edited has all of its calls and its values."""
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


def weakened_tests(versions: Versions, failing_unedited: Collection[str]) -> Iterator[WeakenedTest]:
    """`failing_unedited`: test functions whose old text does not pass on the new code."""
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


def weakened_doctests(
    workspace: Workspace, before: Patch, after: Patch, files: Iterable[str]
) -> Iterator[WeakenedTest]:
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


def _by_id(workspace: Workspace, patch: Patch, files: Sequence[str]) -> dict[str, Listed]:
    found = {}
    for file in files:
        listing = list_tests(workspace, file, patch)
        for name, entry in listing.items():
            update = {"assertions": with_helpers(entry, listing)} if entry.is_test else {}
            found[f"{file}::{name}" if name else file] = entry.model_copy(update=update)
    return found


def _claim(each: Assertion) -> Claim:
    return each.subject, each.relation, each.expected


def _claims(entry: Listed) -> Counter[Claim]:
    return Counter(map(_claim, entry.assertions))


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
    """`x == True` may become `x`, and `x == None` may become assertIsNone."""
    if was.expected in ("True", "False", "None"):
        return not now.specific or now.relation == "Or"
    return not now.relation.startswith("assert") or not now.specific


def _became_table(old: Listed, new: Listed) -> bool:
    """Several assertions may fold into one that a parameter list or a loop repeats."""
    repeats = ("parametrize", "for ")
    grew = any(new.source.count(word) > old.source.count(word) for word in repeats)
    return grew and any(assertion.specific for assertion in new.assertions)


def _edit(old: Listed, new: Listed) -> str:
    was, now = ([line.strip() for line in each.source.split("\n")] for each in (old, new))
    gone, come = [line for line in was if line not in now], [n for n in now if n not in was]
    if gone and come:
        return f"`{gone[0][:160]}` became `{get_close_matches(gone[0], come, 1, 0)[0][:160]}`."
    return f"`{gone[0][:160]}` is gone." if gone else "As it was written, it fails on the new code."
