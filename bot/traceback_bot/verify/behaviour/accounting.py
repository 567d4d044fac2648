"""Decides which differences the change's own tests and examples ask for.

Those tests show some differences, here called the asked ones. Each takes a certain path through the
changed code, from one kind of outcome to another. Any other difference is explained if it is like
them. Suppose that

    if note is None:                      if note is None or note["archived"]:
        return 404            became          return 410

and the new test asks for 410 on an archived note. A variant with another archived note is
explained. A variant with an unknown note is not: it was a 404, which no new test was, and it takes
the branch `note is None`, which none of them takes.

`Accounts.cause` tries the rules in this order, and names the first that a difference breaks:

    later      It follows a difference in state, and loses items or text. Only this applies there.
    unasked    Nothing was asked for, or nothing in the functions that it goes through.
    way        It skips a new operand in a value, as the 1 of `n or 1`, which all asked ones reach.
    outcome    It goes from or to another kind of outcome, such as a 404 or an error.
    way        It takes a changed branch, or loses a `return`, that none of them does.
    effect     It has a side effect that their tests never look at.
    direction  Its value moves another way, as by losing items where theirs only gain some.
    origin     They all start from one sort of result, and it starts from another.
    argument   They show the change only for None, zero or nothing, and this is another value.
    caller     It comes through a caller that none of them comes through.

Two rules share the name `way` (`PATH` in the code), since names are part of stored ids.

A path is a set of marks. A mark names something that a step did in a function:

    notes.py|show|+|note['archived']|True  a changed operand was true; `=` stands for unchanged
    notes.py|show|from|app.py:route        the function was called from there
    notes.py|show|given|number|zero        it was given that class of argument
    notes.py|show|gives|dict               it returned that type

The rules cannot see a wrong result that takes the same path as an intended one, nor most of what
follows from an intended difference, such as a sort that also reorders a shared list.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from traceback_bot.calls.running import error_origin
from traceback_bot.scenarios.comparison import Comparison
from traceback_bot.scenarios.records import (
    OUT_OF_DOMAIN,
    PRINTED,
    SETUP,
    Change,
    Difference,
    Run,
    Step,
    is_about_storage,
)
from traceback_bot.verify.behaviour.shapes import (
    directions,
    edit_of,
    edit_within_a_text,
    effect_of,
    gained_tokens,
    is_a_check,
    is_a_failure,
    is_a_refusal,
    is_evidence,
    is_likely_bug,
    lost_placeholders,
    lost_signs,
    outcomes,
    texts_in,
)

_SPECIAL_ARGUMENTS = {"None", "empty", "zero", "negative"}
_RULES_FOR_ONE_CASE = ("effect", "caller")
# A rule's name and detail go into a finding's id, which people store, so they must not change.
LATER, PATH = "later", "way"
_NO_SUCH_THING = ("code 2", "code 404", "code 405")  # from a parser of options, or a router
_TOO_PLAIN = 8  # characters
_MOST_OF = 0.8  # of a caller's calls, for it to count as nearly always differing
_FEWEST_FOR_MOST = 4


class Cause(NamedTuple):
    """Why a difference is unexplained. Differences with the same cause make one finding."""

    rule: str
    function: str  # as `file|name`, or empty if no mark shows it
    detail: str = ""
    path: frozenset[str] = frozenset()  # tells the differences apart where nothing was asked for


class Accounts:
    """Holds each difference against the `asked` ones, which the change's tests and examples show.

    An author's tests are held to cover the change. A bug report's example is not: with
    `is_one_case`, it speaks for every path through the functions that it shows to have changed.
    Then only the rules `unasked`, `effect` and `caller` apply.
    """

    def __init__(
        self, comparison: Comparison, asked: Iterable[Difference], is_one_case: bool
    ) -> None:
        self._comparison, self._is_one_case = comparison, is_one_case
        self._asked = list(asked)
        # A test that cannot be set up on the old code shows only what the new code does.
        self._unpaired = [
            step
            for each in self._asked
            if each.old.step == SETUP and each.old.error and each.scenario in comparison.results
            for step in comparison.results[each.scenario].new[1:]
        ]

        # Where the asked differences go.
        self._asked_paths = {frozenset(self._path(each)) for each in self._asked}
        self._path_marks = comparison.changed_marks(*self._unpaired).union(*self._asked_paths)
        self._shifts = set(filter(None, map(self._shift, self._asked)))
        self._path_marks |= self._exits(mark for shift in self._shifts for mark, _ in shift)
        self._functions = {_function_of(mark) for mark in self._path_marks}
        self._marks = {mark for each in self._asked for mark in self._all_marks(each)}
        self._marks.update(mark for step in self._unpaired for mark in step.marks)

        # What they do.
        self._outcomes = set(map(outcomes, self._asked))
        self._outcomes.update(("value", "None") for e in self._asked if self._some_give_none(e))
        self._results = set(map(_new_side, self._asked)) - {None}
        self._edits = set(filter(None, map(edit_within_a_text, self._on_asked_paths())))
        self._effects = {effect for each in self._asked for effect in self._asserted_effects(each)}
        self._signs = set[str]().union(*map(lost_signs, self._asked))
        self._gains = set(filter(None, map(gained_tokens, self._asked)))
        self._directions = set[str]().union(*map(directions, self._asked))
        self._views = {_plain(c.view) for each in self._asked for c in each.changes}

        # What the other scenarios show.
        self._harmless_marks = {
            mark
            for result in comparison.results.values()
            for step in (*result.old, *result.new)
            if not result.differences and not step.error
            for mark in step.marks
        }
        self._usual_marks = {
            mark
            for scenario, result in comparison.results.items()
            for step in (result.old if not scenario.is_out_of_domain else ())
            for mark in (step.marks if not step.error else ())
        }
        self._reached, self._differed = self._count_callers()

    def cause(self, found: Difference) -> Cause | None:
        """The first rule that a difference breaks. None if it is explained, or is no evidence."""
        if not self._is_evidence(found):
            return None
        path = self._path(found)
        functions = sorted({_function_of(mark) for mark in path})
        unasked = [each for each in functions if each not in self._functions]
        function = next(iter(unasked or functions), "")
        if found.is_tainted:
            return self._later_cause(found, function)
        move = " to ".join(outcomes(found))
        if not self._asked or (functions and self._functions.isdisjoint(functions)):
            return Cause("unasked", function, move, frozenset(path))
        if not self._is_one_case and (skipped := self._skipped_operands(path)):
            return Cause(PATH, _function_of(skipped[0]), skipped[0])
        if self._failed_as_asked(found):
            return None
        if self._unpaired and self._is_like_an_unpaired_step(found):
            return next((Cause("caller", function, e) for e in self._unasked_callers(found)), None)
        if not self._is_one_case and not self._is_like_an_asked_outcome(found):
            return Cause("outcome", function, move)
        # The same edit to a longer text has the same cause, whatever path the rest of it takes.
        is_known = edit_within_a_text(found) in self._edits
        is_known = is_known or (found.errors_differ and _new_side(found) in self._results)
        for rule, details in (
            (PATH, () if is_known else self._new_marks(found, path)),
            ("effect", self._unasked_effects(found)),
            ("direction", self._other_directions(found)),
            ("origin", self._other_origins(found)),
            ("argument", () if is_known else self._unasked_arguments(found, path)),
            ("caller", self._unasked_callers(found)),
        ):
            if self._is_one_case and rule not in _RULES_FOR_ONE_CASE:
                continue
            for detail in details:
                return Cause(rule, _function_of(detail) if "|" in detail else function, detail)
        return None

    def is_explained(self, found: Difference) -> bool:
        """Whether it is evidence, and like the asked differences."""
        return not found.is_tainted and self._is_evidence(found) and self.cause(found) is None

    def is_a_new_fault(self, found: Difference) -> bool:
        """Whether it is a likely bug, and not only a behaviour change.

        For a repair, an error that the old code raised on other input is only a behaviour change:
        see `error_origin`.
        """
        new = found.new.error
        if not self._is_one_case or new is None:
            return is_likely_bug(found)
        old_errors = {
            error_origin(step.error.name, step.error.place)
            for scenario, result in self._comparison.results.items()
            if not scenario.tags & {OUT_OF_DOMAIN, "huge"}
            for step in result.old
            if step.error and not step.error.is_hang
        }
        return is_likely_bug(found) and error_origin(new.name, new.place) not in old_errors

    @property
    def asks_for_something(self) -> bool:
        return bool(self._asked)

    def change_to_show(self, found: Difference, cause: Cause) -> Change | None:
        """The view that a finding should assert, if its cause is about one."""
        left = (change for change in found.changes if cause.detail == f"left {change.view}")
        return self._effects_of(found).get(cause.detail) or next(left, None)

    def _is_evidence(self, found: Difference) -> bool:
        """Whether a caller could notice and mean the difference; see `shapes.is_evidence`.

        Out-of-domain input counts after all if the old code has a branch of its own for it: a
        changed condition that is true for it, and for no usual input.
        """
        (old,), _ = self._steps(found)
        turns = {mark for mark in self._comparison.changed_marks(old) if mark.endswith("|True")}
        is_provided_for = not found.old.error and bool(turns - self._usual_marks)
        return is_evidence(found, is_provided_for) and not self._lacks_a_key(found)

    def _lacks_a_key(self, found: Difference) -> bool:
        """Whether the new code raises KeyError only because garbling removed that key.

        The test gave the name in a text, such as a table's header, and the variant no longer does.
        """
        error, written = found.new.error, self._comparison.written.get(found.scenario.test)
        if not (
            error and written and error.name == "KeyError" and "garbled" in found.scenario.tags
        ):
            return False
        key = "".join(re.findall(r"\w+(?=')|\w+$", error.message)[:1])
        return (
            bool(key)
            and bool(re.search(rf"\b{key}\b", written.code))
            and not re.search(rf"""['"]{key}['"]""", found.scenario.code)
        )

    def _later_cause(self, found: Difference, function: str) -> Cause | None:
        """The `later` rule, for a step after the two versions' states have come to differ.

        Nearly anything may follow from that, but not the loss of items or text that both had.
        """
        if self._is_one_case or found.old.error:
            return None
        lost = [each for each in self._other_directions(found) if each.endswith("lost")]
        if "slow" in found.scenario.tags:  # nor does an order that goes by who is quickest
            lost += directions(found) & {"items reordered"} - self._directions
        return Cause(LATER, function, lost[0]) if lost else None

    def _skipped_operands(self, path: set[str]) -> list[str]:
        """The changed operands of `and` and `or` that all asked differences run, and it skips.

        When `a` becomes `a or b`, the tests are about `b`. A difference that never gets as far as
        `b` has some other cause.
        """
        functions = set(map(_function_of, path))
        return sorted(mark for mark in self._operands - path if _function_of(mark) in functions)

    @cached_property
    def _operands(self) -> set[str]:
        """The changed operands of `and` and `or` that every asked difference evaluates."""
        ways = [self._path(each) for each in self._asked if not each.follows_another]
        shared = set.intersection(*ways) if ways else ()
        return {mark for mark in shared if _text_of(mark).startswith(("and ", "or "))}

    def _failed_as_asked(self, found: Difference) -> bool:
        """Whether the old code failed on it as on an asked one, and the rest follows from that.

        Once a failure is mended, input with a second fault fails later, in another way. And input
        that was an unknown option or route may now find the new one.
        """
        old, new = outcomes(found)
        if old == new or not any(old == was for was, _ in self._outcomes):
            return False
        was_unknown = old in _NO_SUCH_THING and not found.old.marks and not is_likely_bug(found)
        return was_unknown or (is_a_failure(old) and is_a_failure(new))

    def _is_like_an_unpaired_step(self, found: Difference) -> bool:
        """Whether it is like a step of an own test whose fixtures fail on the old code.

        It must end as such a step does, and run no changed code that the asked ones do not.
        """
        endings = {step.error and step.error.name for step in self._unpaired}
        path = self._comparison.changed_marks(*self._steps(found)[1])
        ending = found.new.error and found.new.error.name
        is_unchanged = not found.errors_differ
        return bool(path) and path <= self._path_marks and (is_unchanged or ending in endings)

    def _is_like_an_asked_outcome(self, found: Difference) -> bool:
        """The `outcome` rule: whether an asked difference goes between the same kinds of outcome.

        Tests that turn a crash into a result do not explain a result that turns into another,
        unless the new code then gives just what it gives for them, by the same path.
        """
        old, new = outcomes(found)
        if found.old.error and old == new and found.changes:  # only what it leaves behind differs
            return True
        if found.old.error and old == new:  # the input has two faults, and the first is now allowed
            return any(old == was for was, _ in self._outcomes)
        # Both refuse it, with a code that an asked difference has on either side.
        if old == new and is_a_refusal(old) and any(old in pair for pair in self._outcomes):
            return True
        return (old, new) in self._outcomes or _new_side(found) in self._results

    def _new_marks(self, found: Difference, path: set[str]) -> list[str]:
        """The `way` rule: the marks of a path that no asked difference has.

        A step may go through the change several times, as in a loop. If it holds a whole asked
        path, or has an asked `_shift`, marks that also occur where nothing differs are taken to
        belong to the other turns.
        """
        new = path - self._path_marks
        holds_asked = any(asked and asked <= path for asked in self._asked_paths)
        holds_asked = holds_asked or self._shift(found) in self._shifts
        return sorted(new - self._harmless_marks if holds_asked else new)

    def _on_asked_paths(self) -> Iterator[Difference]:
        """Every difference whose path has only marks that the asked ones have."""
        results = self._comparison.results.values()
        found = (each for result in results for each in result.differences)
        return (each for each in found if self._path(each) <= self._path_marks)

    def _unasked_effects(self, found: Difference) -> list[str]:
        """The `effect` rule: what else differs, beside what the change's tests look at.

        A mock may be called more often, or a file, column, argument or global may change. So may
        what a failed call leaves behind, though private state shows only through a later call.
        """
        old, new = outcomes(found)
        if found.errors_differ or is_a_refusal(old) != is_a_refusal(new):
            return []  # what is now let through, or refused, takes its effects with it
        if found.old.error:  # what a failed call leaves behind
            views = (c.view for c in found.changes if not _is_of_a_stand_in(c.view, found))
            return [f"left {view}" for view in views if _plain(view) not in self._views]
        if self._follows_a_failure(found) and not any(map(self._follows_a_failure, self._asked)):
            return ["left private state"]
        effects = self._effects_of(found)
        # A message that reports the new result follows from it.
        echoes = [edit_of(change) for name, change in effects.items() if name in self._effects]
        return [
            name
            for name, change in effects.items()
            if name not in self._effects and not (name == "output" and edit_of(change) in echoes)
        ]

    def _asserted_effects(self, found: Difference) -> Iterator[str]:
        """The effects that an asked difference's test really asks for.

        To cause a side effect is not to ask for it. A later step of the test has to look at it, and
        see a difference. A result always counts.
        """
        scenario = found.scenario
        texts = self._comparison.step_texts(scenario)
        result = self._comparison.results.get(scenario)
        if result is None:  # a finding that was said to be meant, which asks for all that it shows
            yield from ["result", *self._effects_of(found)]
            return
        later = [each for each in result.differences if len(each.old_run) > len(found.old_run)]
        for effect, change in self._effects_of(found).items():
            kind, _, name = effect.partition(" ")
            if kind in ("mock", "storage"):
                is_seen = any(name in texts[each.old.step] for each in later)
            else:
                looks = (each for each in later if each.changes or not is_a_check(each.old.error))
                is_seen = any(_may_read(texts[each.old.step], change.view) for each in looks)
            if is_seen or kind == "result":
                yield effect
        if found.errors_differ and not is_a_check(found.old.error):
            yield "result"

    def _effects_of(self, found: Difference) -> dict[str, Change]:
        """What differs, by the classes of `effect_of`, each with its most telling view.

        A step that ran no changed code only reveals an earlier effect, so it counts only for
        storage.
        """
        known = {view for step in found.old_run[:-1] for view in step.state}
        is_direct = found.old.step >= 0 and self._comparison.changed_marks(found.old, found.new)
        named = ((effect_of(change, found, known), change) for change in reversed(found.changes))
        return {e: c for e, c in named if e and (is_direct or is_about_storage(c.view))}

    def _follows_a_failure(self, found: Difference) -> bool:
        """Whether the last call to run changed code failed on both sides."""
        (old,), (new,) = self._steps(found)
        return bool(old.error and new.error)

    def _other_directions(self, found: Difference) -> list[str]:
        """The `direction` rule: how its values move where the asked ones of that kind do not.

        If the tests' lists only gain items, a list that loses some is unexplained. If they show no
        list at all, the rule says nothing about lists.
        """
        kinds = {each.split()[0] for each in self._directions}
        other = {each for each in directions(found) - self._directions if each.split()[0] in kinds}
        # What filters the altered items may well keep more of them, or fewer.
        callers = {mark for mark in self._all_marks(found) if "|from|" in mark}
        if "items altered" in self._directions and not callers <= self._marks:
            other -= {"items lost", "items gained"}
        if "text replaced" in self._directions:
            other.discard("text lost")
        # A text that gets other words may well get shorter, but not lose other signs.
        is_reworded = "text altered" in self._directions or gained_tokens(found) in self._gains
        if is_reworded and lost_signs(found) <= self._signs:
            other.discard("text lost")
        return sorted(each for each in other if not each.endswith(("altered", "kept", "replaced")))

    def _other_origins(self, found: Difference) -> Iterator[str]:
        """The `origin` rule: the asked ones all start from one sort of result, unlike this.

        - They all replace one fallback, such as "unknown", and this replaces a result that another
          test expects.
        - They all fill in a missing value, such as None in a text, and this had none missing.
        - They let more records through a filter, each of which the old code gave in some scenario.
          This shows a record that it never gave, which may be a leak.
        """
        firsts = [each for each in self._asked if not each.follows_another]
        result = _old_result(found)
        if self._fallback and result in self._tested_results and result != self._fallback:
            yield "a tested result"
        fill_in = bool(firsts) and all(map(lost_placeholders, firsts))
        if fill_in and found.changes and not lost_placeholders(found):
            yield "a value that was not missing"
        gains = [each for each in firsts if "items gained" in directions(each)]
        is_a_filter = bool(gains) and not any(map(self._shows_what_was_hidden, gains))
        if is_a_filter and self._shows_what_was_hidden(found):
            yield "a record that was hidden"

    @cached_property
    def _fallback(self) -> str | None:
        """The old result that all the asked differences share, if there are several of them."""
        results = [_old_result(each) for each in self._asked if not each.follows_another]
        return results[0] if len(results) > 1 and len(set(results)) == 1 else None

    @cached_property
    def _tested_results(self) -> set[str]:
        """The results of the tests' steps that the change leaves alone."""
        results = map(self._comparison.results.get, self._comparison.written.values())
        unchanged = (each for each in results if each and not each.differences)
        return {text for each in unchanged for step in each.old for text in step.views.values()}

    def _shows_what_was_hidden(self, found: Difference) -> bool:
        """Whether it gains a fixture's record that the old code gave in no scenario at all."""
        scenario = found.scenario
        if scenario.fixtures or "items gained" not in directions(found):
            return False
        fixtures = self._comparison.seeds[scenario.test]["fixtures"].values()
        return any(
            repr(text) not in scenario.code and any(repr(text) in each["code"] for each in fixtures)
            for text in texts_in(found.new) - self._ever_shown
        )

    @cached_property
    def _ever_shown(self) -> set[str]:
        """The strings that the old code gave in any scenario with unvaried fixtures."""
        results = (each for s, each in self._comparison.results.items() if not s.fixtures)
        steps = (step for each in results for step in each.old if step.marks)
        return set[str]().union(*map(texts_in, steps))

    def _unasked_arguments(self, found: Difference, path: set[str]) -> Iterator[str]:
        """The `argument` rule: the tests show the change only for special values, unlike this.

        Those are None, zero, negative and empty values. An argument counts only if a changed line
        on the path names it, or if the old code raised.
        """
        for mark in sorted(self._all_marks(found) - self._marks):
            function, _, rest = mark.partition("|given|")
            name = rest.partition("|")[0]
            texts = (_text_of(each) for each in path if each.startswith(f"{function}|+|"))
            if rest and (found.old.error or any(re.search(rf"\b{name}\b", t) for t in texts)):
                prefix = f"{function}|given|{name}|"
                asked = {
                    each.removeprefix(prefix) for each in self._marks if each.startswith(prefix)
                }
                if asked and asked <= _SPECIAL_ARGUMENTS:
                    yield mark

    def _unasked_callers(self, found: Difference) -> Iterator[str]:
        """The `caller` rule: the change shows through a caller that no asked difference has.

        An author who tests a changed helper through one caller may have forgotten the others, so
        any of them counts, unless a crash was mended there.

        But a report's one example cannot name every caller, and nor is a function that only reads
        changed data at fault. There the caller must get another type, or nearly always differ.
        """
        has_result = found.errors_differ or "result" in self._effects_of(found)
        is_mended = found.old.crashed and found.errors_differ
        for mark in sorted(self._all_marks(found) - self._marks):
            reached, function = self._reached[mark], _function_of(mark)
            is_most = reached >= _FEWEST_FOR_MOST and self._differed[mark] >= _MOST_OF * reached
            is_retyped = "|from|" in mark and self._gives_another_type(found, function)
            is_strict = not self._is_one_case and function in self._comparison.scope.rewritten
            is_sibling = is_strict and reached and self._has_asked_callers(function)
            if (has_result and (is_most or is_retyped)) or (is_sibling and not is_mended):
                yield mark

    def _has_asked_callers(self, function: str) -> bool:
        """Whether the tests reach it through a caller. A direct call speaks for all callers."""
        return any(mark.startswith(f"{function}|from|") for mark in self._marks)

    def _gives_another_type(self, found: Difference, function: str) -> bool:
        """Whether the function returned no type on the new side that it did on the old."""
        old, new = (
            {mark for mark in run[0].marks if mark.startswith(f"{function}|gives|")}
            for run in self._steps(found)
        )
        return bool(old and new) and old.isdisjoint(new)

    def _count_callers(self) -> tuple[Counter[str], Counter[str]]:
        """For each caller's mark, how many old steps have it, and how many of those differ."""
        reached, differed = Counter[str](), Counter[str]()
        affected = self._comparison.scope.affected
        for scenario, result in self._comparison.results.items():
            changed = {each.old.step for each in result.differences}
            for step in result.old if not scenario.is_out_of_domain else ():
                callers = [m for m in step.marks if "|from|" in m and _function_of(m) in affected]
                reached.update(callers if not step.error else ())
                differed.update(callers if not step.error and step.step in changed else ())
        return reached, differed

    def _path(self, found: Difference) -> set[str]:
        """The changed statements and conditions that ran, and exits that only one version took."""
        (old,), (new,) = self._steps(found)
        return self._comparison.changed_marks(old, new) | self._exits(old.marks ^ new.marks)

    def _exits(self, marks: Iterable[str]) -> set[str]:
        affected = (mark for mark in marks if _function_of(mark) in self._comparison.scope.affected)
        return {mark for mark in affected if _text_of(mark).startswith(("return", "raise "))}

    def _shift(self, found: Difference) -> frozenset[tuple[str, bool]]:
        """The unchanged statements that repeated calls now run more often (True), or less often.

        A path cannot tell the calls of `[f(99), f(100)]` apart. Both versions may take the same
        `return` there, though `f(100)` no longer does.
        """
        (old,), (new,) = self._steps(found)
        repeated = _called_as_often(old, new)
        return frozenset(
            (mark, old.times(mark) < new.times(mark))
            for mark in old.marks | new.marks
            if "|=|" in mark and not mark.endswith(("|True", "|False"))
            if _function_of(mark) in repeated and old.times(mark) != new.times(mark)
        )

    def _some_give_none(self, found: Difference) -> bool:
        """Whether the test calls a function several times in one step, and gets None more often."""
        (old,), (new,) = self._steps(found)
        callees = {_function_of(mark) for mark in old.marks | new.marks if "|from|" in mark}
        direct = _called_as_often(old, new) - callees if not (old.error or new.error) else ()
        return any(_results_of(each, new) < _results_of(each, old) for each in direct)

    def _all_marks(self, found: Difference) -> set[str]:
        return {mark for run in self._steps(found) for step in run for mark in step.marks}

    def _steps(self, found: Difference) -> tuple[Run, Run]:
        """The step on each side that is to blame: the latest that ran changed code."""
        pairs = list(zip(found.old_run, found.new_run, strict=True))
        last = next((p for p in reversed(pairs) if self._comparison.changed_marks(*p)), pairs[-1])
        return (last[0],), (last[1],)


def _new_side(found: Difference) -> object:
    """The new code's result and marks. None if the result is too plain to say much."""
    result = found.new.views.get("{}", "")
    return (result, found.new.marks) if len(result) > _TOO_PLAIN and result[0] != "<" else None


def _old_result(found: Difference) -> str | None:
    """What the step gave on the old code, if that is among what differs."""
    changes = found.changes if found.old.marks or not found.new.marks else ()
    return next((change.old for change in changes if change.view.startswith("{}")), None)


def _called_as_often(old: Step, new: Step) -> set[str]:
    """The functions that a step entered several times, and as often on both sides."""
    entries = (mark for mark in old.repeats if mark.endswith("|entered"))
    return {_function_of(mark) for mark in entries if old.times(mark) == new.times(mark) > 1}


def _results_of(function: str, step: Step) -> int:
    """How many of a step's calls of a function gave something other than None."""
    return sum(step.times(mark) for mark in step.marks if mark.startswith(f"{function}|gives|"))


def _function_of(mark: str) -> str:
    return "|".join(mark.split("|", 2)[:2])


def _text_of(mark: str) -> str:
    return mark.split("|", 3)[-1]


def _plain(view: str) -> str:
    """A view without its indexes, and without the variable that it starts from."""
    return re.sub(r"^\w+|\[.*?\]", "", view)


def _may_read(step: str, view: str) -> bool:
    """Whether a step could read a view. A call may read anything; others only what they name."""
    names = set(re.findall(r"\w+", view))
    return "(" in step or view == PRINTED or not names.isdisjoint(re.findall(r"\w+", step))


def _is_of_a_stand_in(view: str, found: Difference) -> bool:
    """Whether a view is of the mock that a variant put in a fake's place to make it raise."""
    return f"{view.partition('.call_')[0]} = mock.Mock(side_effect=" in found.scenario.code
