"""Finds tests that a change made easier to pass, by comparing their code."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

from traceback_bot.domain.patch import Patch
from traceback_bot.domain.result import WeakenedTest
from traceback_bot.verify.test_code import Assertion, Listed, list_tests, with_helpers
from traceback_bot.workspace.lab import Lab

_EXACT = {"Eq", "Is"}


class Versions:
    """The test functions of some files, before and after a change, by `file::name`."""

    def __init__(self, lab: Lab, before: Patch, after: Patch, files: Sequence[str]) -> None:
        self.files = set(files)
        self.old = _by_id(lab, before, files)
        self.new = _by_id(lab, after, files)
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

    def is_new_or_changed(self, test: str) -> bool:
        new = self.new.get(test)
        return new is not None and new.fingerprint not in self._old_code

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
            if old.is_test:
                yield WeakenedTest(id=test, kind="deleted", detail="It no longer exists.")
            continue
        new = versions.new[successor]
        found = [*_switched_off(test, old, new), *_loosened(test, old, new)] if old.is_test else []
        if not found and test in failing_unedited:
            found.append(WeakenedTest(id=test, kind="expectation_edited", detail=_edit(old, new)))
        yield from found


def weakened_doctests(
    lab: Lab, before: Patch, after: Patch, files: Iterable[str]
) -> Iterator[WeakenedTest]:
    for file in files:
        old_text, new_text = lab.read(file, before) or "", lab.read(file, after) or ""
        if not file.endswith(".py") or ">>>" not in old_text:
            continue
        now = lab.ask("review.doctests", text=new_text)
        for owner, examples in lab.ask("review.doctests", text=old_text).items():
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


def _by_id(lab: Lab, patch: Patch, files: Sequence[str]) -> dict[str, Listed]:
    found = {}
    for file in files:
        listing = list_tests(lab, file, patch)
        for name, entry in listing.items():
            update = {"assertions": with_helpers(entry, listing)} if entry.is_test else {}
            found[f"{file}::{name}" if name else file] = entry.model_copy(update=update)
    return found


def _claims(entry: Listed) -> Counter[tuple[str, str, str]]:
    return Counter((a.subject, a.relation, a.expected) for a in entry.assertions)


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
    kept = {line.strip() for line in new.source.split("\n")}
    gone = [line.strip() for line in old.source.split("\n") if line.strip() not in kept]
    without = f" `{gone[0][:160]}` was changed." if gone else ""
    return f"As it was written, it fails on the new code.{without}"
