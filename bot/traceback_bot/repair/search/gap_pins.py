"""Turns a call on which a mutant differs into the assertion that a person would write.

An object is compared with an equal one, as in `== date(2000, 2, 29)`, or else by a public attribute
or its items. Its `repr` and its type's name are not asserted, since they may change freely.
"""

import ast
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from traceback_bot.calls.running import RESULT, Input, Outcome
from traceback_bot.calls.survivors import InputSearch
from traceback_bot.calls.witness import Pair, Witness
from traceback_bot.domain.mutant import Mutant
from traceback_bot.domain.ticket import Call, Example, Expectation
from traceback_bot.issues.snippets import expression, literal, names_bound, operand, parse
from traceback_bot.repair.search.gap_values import Usage, Vocabulary
from traceback_bot.writing import example_as_test
from traceback_bot.writing.draft import free_name
from traceback_bot.writing.examples import imports_for
from traceback_bot.writing.layout import Import, import_lines, split_imports
from traceback_bot.writing.restyle import rename

_LONGEST_RESULT = 200
_LONGEST_CALL = 1200
_LONGEST_ASSERTED = 77  # a line of 88, less the indent and `assert`
_TRIES = 6
_MOST_FORMS = 60  # of a call, tried in one round of making it plainer
_MOST_VIEWS = 6
_LONGEST_MESSAGE = 44
_SPECIAL = re.compile(r"[][.^$*+?(){}|]")
_HOLDS = Expectation(kind="holds")


@dataclass(frozen=True)
class Pin:
    """One assertion that holds on the real code and fails on a mutant."""

    input: Input
    expect: Expectation  # a literal value, an exception, or that the expression holds
    subject: str  # the expression that it is about
    message: str = ""  # how the exception's begins, if the project words it
    checks_message: bool = False
    imports: str = ""  # for the exception

    def holds_on(self, seen: Outcome) -> bool:
        if self.expect.kind == "raises":
            raised = self.expect.text in (seen.exception, *seen.bases) and not seen.in_setup
            return raised and (not self.checks_message or seen.message.startswith(self.message))
        value, expected = literal(seen.views.get(RESULT, "")), literal(self.expect.text)
        if self.expect.kind == "holds":
            return bool(value and value[0])
        if self.expect.text in ("True", "False", "None"):
            return seen.views.get(RESULT) == self.expect.text
        return seen.via == RESULT and value is not None and value == expected

    def fails_on(self, seen: Outcome) -> bool:
        """Whether it surely fails. An object that is no literal might still equal one."""
        opaque = seen.kind == "returned" and RESULT not in seen.views and seen.via == RESULT
        unsure = seen.kind == "unmeasured" or (opaque and self.expect.kind != "raises")
        return not unsure and not self.holds_on(seen)

    def to_fail_on(self, seen: Outcome) -> "Pin | None":
        """The pin, with its message checked if that is what it takes. None if it would pass."""
        choices = self, replace(self, checks_message=bool(self.message))
        return next((each for each in choices if each.fails_on(seen)), None)

    @property
    def may_depend_on_hashing(self) -> bool:
        expected = self.expect.text or self.input.expression.removeprefix(self.subject)
        return bool(re.search(r"[a-zA-Z]'.*, |\[", f"{expected} {self.message}"))

    def as_test(self) -> str:
        """The imports, and a function called `test`."""
        setup, checked = f"{self.imports}\n{self.input.setup}".strip(), self.input.expression
        if len(checked) > _LONGEST_ASSERTED and checked.startswith(f"{self.subject} == "):
            setup = f"{setup}\nresult = {self.subject}"
            checked = checked.replace(self.subject, "result", 1)
        example = Example(call=Call(setup=setup, expression=checked), expect=self.expect)
        code = example_as_test("test", [example])
        pattern = _SPECIAL.sub(r"\\\g<0>", self.message)
        match = f', match={"r" * (pattern != self.message)}"^{pattern}"' * self.checks_message
        opening = f"pytest.raises({self.expect.text}"
        return code.replace(opening, opening + match)


class PinFinder:
    """Finds, for a mutant, an assertion that kills it and has the values that people would use."""

    def __init__(self, search: InputSearch, vocabulary: Vocabulary) -> None:
        self._search, self._vocabulary = search, vocabulary

    @cached_property
    def _usage(self) -> Usage:
        return Usage(self._search.written, self._vocabulary.parameters, self._vocabulary.words)

    def find(self, mutant: Mutant) -> Pin | None:
        pair, reached = self._search.pair(mutant), list[Input]()

        def is_pure(found: Witness) -> bool:
            return not pair.a.run([found.input], purity=True)[0].impure

        def pin_for(found: Witness) -> Pin | None:
            is_meant = self._is_meant(found)
            return _pin_for(pair, found, mutant, self._usage.imports) if is_meant else None

        for found in filter(None, (pair.confirm(each.input) for each in self._leads(mutant))):
            plain = self._plainest(pair, found)
            if plain.input in reached:  # the others would end there too
                break
            reached.append(plain.input)
            pin = pin_for(plain)
            if pin is None and not found.a.impure and not is_pure(plain):  # it lost a fake clock
                pin = pin_for(self._plainest(pair, found, is_pure))
            if pin:
                return pin
        return None

    def _leads(self, mutant: Mutant) -> list[Witness]:
        """The most usual inputs first, and different kinds before more of one kind."""
        search, kinds = self._search, dict[object, list[Witness]]()
        found = search.search(mutant).differences
        for each in sorted(found, key=lambda each: self._rank(each.input, each.a.deliberate)):
            # An accident of the real code is nothing to pin, and nor is a value of another kind.
            is_fit = each.a.deliberate or not (
                each.a.crashed or search.is_out_of_domain(each.input)
            )
            if is_fit and not each.a.warnings:
                kinds.setdefault((each.a.path, each.view), []).append(each)
        order = [group[n] for n in range(3) for group in kinds.values() if n < len(group)]
        return sorted(order, key=lambda each: not self._is_meant(each))[:_TRIES]

    def _plainest(
        self, pair: Pair, found: Witness, keep: Callable[[Witness], bool] | None = None
    ) -> Witness:
        def forms(given: Input) -> list[Input]:
            tried = [given, *pair.simpler(given), *self._usage.plainer_forms(given)]
            ranks = {each: self._rank(each, found.a.deliberate) for each in tried}
            better = (each for each in ranks if ranks[each] < ranks[given])
            return sorted(better, key=ranks.__getitem__)[:_MOST_FORMS]

        return pair.shrink(found, keep, forms)

    def _rank(self, given: Input, is_refused: bool) -> tuple[bool, float, int]:
        is_plain = self._vocabulary.could_be_meant(given.source, is_refused)
        return not is_plain, self._usage.cost(given), given.size

    def _is_meant(self, found: Witness) -> bool:
        is_refused = found.a.deliberate
        is_plain = self._vocabulary.could_be_meant(found.input.source, is_refused)
        return is_plain and (is_refused or not self._usage.is_foreign(found.input))


def _pin_for(pair: Pair, found: Witness, mutant: Mutant, known: Mapping[str, Import]) -> Pin | None:
    """Makes an assertion of a difference.

    It runs the assertion's own expression, since looking at an object can change it. `known` says
    how the project's tests import its classes.
    """
    if found.a.kind == "hung" or found.a.in_setup or found.input.size > _LONGEST_CALL:
        return None
    for given, subject in _forms(found, mutant, known):
        (ours,) = pair.a.run([given], purity=True, seconds=1)
        if ours.impure or ours.warnings:
            return None
        pin = _pin_of(given, subject, ours)
        if pin and pin.holds_on(ours):
            (theirs,) = pair.b.run([pin.input], seconds=0.1 if found.hangs else 1)
            if failing := pin.to_fail_on(theirs):
                return failing
    return None


def _forms(
    found: Witness, mutant: Mutant, known: Mapping[str, Import]
) -> Iterator[tuple[Input, str]]:
    """The calls to try asserting on, each with its subject, the most natural first.

    Where only the mutant raises, any look at the result will do.
    """
    ours, theirs = found.a.views, found.b.views
    views = [v for v, seen in ours.items() if seen != theirs.get(v) and not v.startswith("type(")]
    given = found.input.source

    def says_little(view: str) -> tuple[bool, ...]:
        """A flag or an echo of the input says nothing of the work, if any view would do."""
        is_flat = ours[view] in ("None", "True", "False") or ours[view] in given
        is_attribute = not view.endswith((")", RESULT))
        return is_flat, is_attribute and bool(found.b.exception), view.startswith(("str(", "len("))

    views.sort(key=says_little)
    for view in [*views[:_MOST_VIEWS], *([] if found.view else [""])]:
        is_repr = view.startswith("repr(") and not mutant.function.endswith("__repr__")
        call = Witness(found.input, found.a, found.b, view[5:-1] if is_repr else view).call
        names = _plain_names(call.setup)
        setup, subject = rename(call.setup, names), rename(call.expression, names)
        before, _, last = setup.rpartition("\n")
        if last.startswith(f"{subject} = ") and subject.isidentifier():
            setup, subject = before, last.partition(" = ")[2]
        if is_repr:
            if equal := _as_value(str((literal(ours[view]) or ("",))[0]), setup, known):
                needs, value = equal
                yield Input(f"{needs}\n{setup}".strip(), f"{operand(subject)} == {value}"), subject
            if view[5:-1] != RESULT:
                yield Input(setup, f"list({subject})"), subject
        elif isinstance(expression(subject), ast.Compare) and ours.get(view) == "False":
            yield Input(setup, f"not ({subject})"), subject
        else:
            yield Input(setup, subject), subject


def _plain_names(setup: str) -> dict[str, str]:
    """New names for numbered variables: `duration5` becomes `duration`, or `other_duration`."""
    taken, names = names_bound(parse(setup) or ast.Pass()), {}
    for name in re.findall(r"(?m)^([a-z_]+\d+) = ", setup):
        stem = name.rstrip("0123456789")
        is_free = stem not in taken and not re.search(rf"\b{stem}\b", setup)
        names[name] = stem if is_free else free_name(f"other_{stem}", taken)
        taken.add(names[name])
    return names


def _as_value(text: str, setup: str, known: Mapping[str, Import]) -> tuple[str, str] | None:
    """The imports that make a `repr` an expression, and that expression."""
    imports, _ = split_imports(setup)
    bound = names_bound(parse(setup) or ast.Pass())
    usable = {name: item for name, item in known.items() if name not in bound and item.name}
    usable |= {item.binds: item for item in imports}
    for name in (name for name, item in usable.items() if item.group == 2):
        text = re.sub(rf"\b(\w+\.)+{name}\(", f"{name}(", text)
    needed = imports_for(text, imports, bound, also=usable.keys())
    if needed is None or len(text) > _LONGEST_ASSERTED:
        return None
    return import_lines([*needed, *(usable[n] for n in usable if f"{n}(" in text)]), text


def _pin_of(given: Input, subject: str, ours: Outcome) -> Pin | None:
    value = ours.views.get(RESULT)
    if ours.via != RESULT or ours.exception == "AssertionError":
        return None
    if ours.exception and given.expression == subject:
        module = ours.exception_module
        is_known = module in ("builtins", "__call__")
        imports = "" if is_known else f"from {module} import {ours.exception}"
        message = _opening(ours.message) if ours.deliberate else ""
        expect = Expectation(kind="raises", text=ours.exception)
        return Pin(given, expect, subject, message, imports=imports)
    if value is None or given.is_statement or len(value) > _LONGEST_RESULT:
        return None
    if value == "True" and isinstance(expression(given.expression), ast.Compare | ast.UnaryOp):
        return Pin(given, _HOLDS, subject)
    is_comparison = given.expression not in (subject, f"list({subject})")
    return None if is_comparison else Pin(given, Expectation(kind="value", text=value), subject)


def _opening(message: str) -> str:
    """The first few words of a message, or nothing if it has none, as with a KeyError's key."""
    legible = re.split(r"""[^ -~]|["\\]|[.:;,] |[.]$""", message)[0]
    if len(legible) > _LONGEST_MESSAGE:
        legible = legible[: _LONGEST_MESSAGE + 1].rpartition(" ")[0]
    return legible.rstrip() if re.search(r"(^| )[A-Za-z]{2,}\b", legible) else ""
