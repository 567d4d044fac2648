"""Makes new scenarios from old ones, each by one small edit.

A literal gets a neighbour, in the test or in one of its fixtures. A step is repeated, dropped,
moved or borrowed from another test. A call gains or loses an optional argument, or gets another
test's object, or an iterator for a list. A collaborator raises. A subclass stands in for its base.

Each scenario carries tags that say how far a caller could mean it:

    odd       a value of another type, or one unlike any that the tests give there
    garbled   text with characters changed at random
    huge      a number far beyond those that the tests give
    named     None, True or False, where a changed line names that value
    guessed   an argument that was made up, or that another test gave in another setting
    iterator  an iterator where nothing says that one is welcome
    fault     a collaborator raises
"""

from __future__ import annotations

import ast
import copy
import random
import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations, islice
from typing import Any, Callable, NamedTuple

from traceback_probe.scenarios import steps
from traceback_probe.scenarios.literals import Literals
from traceback_probe.scenarios.material import Material, built_values, slot_name, slots
from traceback_probe.syntax.nodes import DEFINITIONS, Function, last_name
from traceback_probe.values.literals import try_literal
from traceback_probe.values.nearby import is_number, is_odd

Scenario = dict[str, Any]
_FAULTS = ("ConnectionError('unavailable')", "RuntimeError('unavailable')")
_MAKES_OBJECT = (ast.List, ast.Dict, ast.Set, ast.Call)
_UNKNOWN = {"annotation": "", "default": None}
_MOST_STEPS = 60
_MOST_SWAPPED = 20


class Edit(NamedTuple):
    weight: float
    apply: Callable[[Function], object]  # to a fresh tree of the test, or of `fixture`
    tag: str = ""
    fixture: str = ""


class Varier:
    """`seeds` holds what is known of each test: its code, fixtures, callees and collaborators."""

    def __init__(self, seeds: dict[str, Any], material: Material, seed: int) -> None:
        self._seeds, self._material = seeds, material
        self._rng = random.Random(seed)
        self._literals = Literals(material, self._rng)

    def vary(self, parents: Sequence[Scenario], count: int, seen: set[str]) -> list[Scenario]:
        """The parents take turns, and the likeliest edits of each tend to come first."""
        queues = [self._children(parent) for parent in parents]
        found: list[Scenario] = []
        while queues and len(found) < count:
            queue = queues.pop(0)
            if child := next((each for each in queue if identity(each) not in seen), None):
                seen.add(identity(child))
                found.append(child)
                queues.append(queue)
        return found

    def _children(self, parent: Scenario) -> Iterator[Scenario]:
        seed, function = self._seeds[parent["test"]], steps.function_in(parent["code"])
        families = [
            (6.0, self._values(function, seed, parent["reaching"])),
            (2.0, self._fixture_values(parent, seed)),
            (1.5, self._orders(function, seed, parent["reaching"])),
            (1.5, self._calls(function, seed, parent["reaching"])),
            (1.5, self._objects(function, seed, parent["reaching"])),
            (0.5, self._swaps(function, parent["reaching"])),
            (1.0, self._faults(function, seed, parent)),
        ]
        ranked = []
        for share, family in families:
            edits = list(family)
            total = sum(edit.weight for edit in edits)
            ranked += [(self._rng.expovariate(share * e.weight / total), e) for e in edits]
        for _, edit in sorted(ranked, key=lambda pair: pair[0]):
            fixture = edit.fixture
            code = parent["fixtures"].get(fixture) or seed["fixtures"].get(fixture, parent)["code"]
            tree = steps.function_in(code)
            try:
                edit.apply(tree)
                text = steps.text_of(tree)
                steps.function_in(text)
            except (SyntaxError, ValueError):  # another test's code may not fit in this place
                continue
            yield {
                "test": parent["test"],
                "code": parent["code"] if fixture else text,
                "fixtures": {**parent["fixtures"], **({fixture: text} if fixture else {})},
                "tags": sorted({*parent["tags"], edit.tag} - {""}),
            }

    def _values(self, function: Function, seed: Any, reaching: Sequence[int]) -> Iterator[Edit]:
        fixtures = [steps.function_in(each["code"]) for each in seed["fixtures"].values()]
        beside = [slot.value for each in (function, *fixtures) for slot in slots(each)]
        weights = _step_weights(function, reaching)
        for slot in slots(function):
            weight = weights[slot.step]
            for text, tag, share in self._neighbours(slot, beside, seed) if weight else ():
                yield Edit(weight * share, partial(_replace, slot.number, text), tag)
                if beside.count(slot.value) > 1 and isinstance(slot.value, (str, int, float)):
                    yield Edit(weight * share / 3, partial(_replace_all, slot.value, text), tag)

    def _swaps(self, function: Function, reaching: Sequence[int]) -> Iterator[Edit]:
        """Two literals of one type, in one step, change places."""
        weights = _step_weights(function, reaching)
        found = [slot for slot in slots(function) if type(slot.value) in (str, int, float)]
        for one, other in combinations(found[:_MOST_SWAPPED], 2):
            is_alike = type(one.value) is type(other.value) and one.value != other.value
            if is_alike and one.step == other.step and weights[one.step]:
                tag = "" if one.name == other.name else "guessed"
                yield Edit(weights[one.step], partial(_swap, one.number, other.number), tag)

    def _objects(self, function: Function, seed: Any, reaching: Sequence[int]) -> Iterator[Edit]:
        """Where the test builds or names a value, what other tests give in that place."""
        weights, material = _step_weights(function, reaching), self._material
        for slot in built_values(function):
            literals = filter(None, map(try_literal, material.values_at(slot.name)))
            given = [*material.code_at(slot.name, seed["place"][0]), *literals]
            for text in self._literals.sample(given, 5) if weights[slot.step] else ():
                yield Edit(weights[slot.step], partial(_replace, slot.number, text), "guessed")

    def _fixture_values(self, parent: Scenario, seed: Any) -> Iterator[Edit]:
        in_test = [slot.value for slot in slots(steps.function_in(parent["code"]))]
        for name, fixture in seed["fixtures"].items():
            function = steps.function_in(parent["fixtures"].get(name, fixture["code"]))
            for number, (node, _) in enumerate(steps.steps_of(function.body)):
                if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
                    yield Edit(0.15, partial(_drop, number), fixture=name)
                    yield Edit(0.15, partial(_insert, number + 1, number, node), fixture=name)
            found = slots(function)
            beside = [*in_test, *(slot.value for slot in found)]
            for slot in found:
                for text, tag, share in self._neighbours(slot, beside, seed):
                    yield Edit(share, partial(_replace, slot.number, text), tag, name)

    def _neighbours(self, slot: Any, beside: list[Any], seed: Any) -> list[tuple[str, str, float]]:
        """Source, tag and weight. The weights add up to one, so that each literal has a share."""
        known = self._material.values_at(slot.name)
        found: dict[str, tuple[str, float]] = {}
        for value, tag, weight in self._literals.near(slot.value, known, beside):
            if tag == "huge" and slot.name.startswith("range|"):  # the test itself would not end
                continue
            if not tag and is_odd(value, [slot.value, *known]):
                tag = "odd"
            if (text := try_literal(value)) and text != try_literal(slot.value):
                found.setdefault(text, (tag, weight / 4 if tag == "odd" else weight))
        written = self._material.code_at(slot.name, seed["place"][0])
        for text in self._rng.sample(written, min(4, len(written))):
            found.setdefault(text, ("", 1.0))
        if type(slot.value) is list and slot.is_argument:
            found[f"iter({try_literal(slot.value)})"] = self._iterator_tag(slot, seed), 2.0
        total = sum(weight for _, weight in found.values())
        return [(text, tag, weight / total) for text, (tag, weight) in found.items()]

    def _iterator_tag(self, slot: Any, seed: Any) -> str:
        callee, _, place = slot.name.rpartition("|")
        called = (each for text, each in seed["callees"].items() if text.endswith(callee))
        return "" if any(_takes_an_iterator(each, place) for each in called) else "iterator"

    def _orders(self, function: Function, seed: Any, reaching: Sequence[int]) -> Iterator[Edit]:
        found = steps.steps_of(function.body)
        if len(found) > _MOST_STEPS:
            return
        acts = [n for n, (node, _) in enumerate(found) if _is_action(node)]
        for number in acts:
            node, block = found[number]
            weight = 3.0 if number in reaching else 1.0
            yield Edit(2 * weight, partial(_insert, number + 1, number, node))
            if isinstance(node, ast.Expr):
                yield Edit(1.0, partial(_drop, number))
            for other in (n for n in acts if n != number and found[n][1] is block):
                before = [each for each, _ in found[:other]]
                if _is_defined(node, function, before):
                    yield Edit(weight / len(acts), partial(_insert, other, other, node))
                if other > number:
                    yield Edit(weight / len(acts), partial(_insert, other + 1, other, node))
        yield from self._borrowed(function, seed, acts)

    def _borrowed(self, function: Function, seed: Any, acts: list[int]) -> Iterator[Edit]:
        """Steps of the module's other tests, where this one has all that they name."""
        found = steps.steps_of(function.body)
        own = {steps.text_of(node) for node, _ in found}
        subject = next(_words_in(function), None)
        others = [s for s in self._seeds.values() if s["place"][0] == seed["place"][0]]
        for other in self._rng.sample(others, min(6, len(others))):
            donor = steps.function_in(other["code"])
            for node in filter(_is_action, donor.body):
                place = self._rng.choice(acts or [0])
                before = [each for each, _ in found[:place]]
                if steps.text_of(node) not in own and _is_defined(node, function, before, donor):
                    for step in (node, *_about(node, subject)):
                        yield Edit(0.7, partial(_insert, place, place, step))
                        yield Edit(0.7, partial(_insert, place + 1, place, step))

    def _calls(self, function: Function, seed: Any, reaching: Sequence[int]) -> Iterator[Edit]:
        weights, nodes = _step_weights(function, reaching), list(ast.walk(function))
        for step, (node, _) in enumerate(steps.steps_of(function.body)):
            for call in steps.calls_in(node) if weights[step] and not steps.blocks_of(node) else ():
                parameters = seed["callees"].get(steps.text_of(call.func), ())
                for new, tag, weight in self._other_calls(call, parameters, seed):
                    yield Edit(
                        weights[step] * weight, partial(_replace, nodes.index(call), new), tag
                    )
                if (
                    step in reaching
                    and parameters
                    and any(isinstance(a, _MAKES_OBJECT) for a in call.args)
                ):
                    yield Edit(6.0, partial(_name_arguments, step, nodes.index(call), parameters))
        fixtures = {
            name: steps.function_in(each["code"]) for name, each in seed["fixtures"].items()
        }
        for base, module, name in self._material.subclasses:
            for fixture, code in {"": function, **fixtures}.items():
                if base in steps.names_in(code):
                    yield Edit(12.0, partial(_use_subclass, base, module, name), fixture=fixture)

    def _other_calls(
        self, call: ast.Call, parameters: Sequence[Any], seed: Any
    ) -> Iterator[tuple[str, str, float]]:
        if any(isinstance(each, ast.Starred) for each in call.args):
            return
        positional = [each for each in parameters if each["kind"].startswith("POSITIONAL")]
        given = {*(each["name"] for each in positional[: len(call.args)])}
        given.update(keyword.arg for keyword in call.keywords)
        for each in parameters:
            name = each["name"]
            if each["optional"] and name not in given and each["kind"] != "POSITIONAL_ONLY":
                yield from _with_keyword(
                    call, name, self._options(slot_name(call, name), each, seed)
                )
            elif each["optional"] and name in (keyword.arg for keyword in call.keywords):
                kept = [keyword for keyword in call.keywords if keyword.arg != name]
                yield steps.text_of(ast.Call(call.func, call.args, kept)), "", 1.0
        for place, argument in enumerate(call.args):
            if _takes_an_iterator(parameters, place) and not isinstance(argument, ast.List):
                lazy = ast.Call(ast.Name("iter", ast.Load()), [argument], [])
                arguments = [*call.args[:place], lazy, *call.args[place + 1 :]]
                yield steps.text_of(ast.Call(call.func, arguments, call.keywords)), "", 2.0
        # A library's signature is not studied, and `**options` names nothing.
        for name in sorted(
            self._material.keywords_of(call) - given - {e["name"] for e in parameters}
        ):
            options = self._options(slot_name(call, name), {"name": name, **_UNKNOWN}, seed)
            yield from _with_keyword(call, name, [each for each in options if not each[1]])
        if 0 < len(call.args) <= len(positional) and "ONLY" not in positional[0]["kind"]:
            named = [ast.keyword(each["name"], a) for each, a in zip(positional, call.args)]
            yield steps.text_of(ast.Call(call.func, [], [*named, *call.keywords])), "", 2.0

    def _options(self, slot: str, parameter: Any, seed: Any) -> list[tuple[str, str]]:
        """Values for an optional argument: the tests' own, or else some like its default."""
        material, hint = self._material, _outer_types(parameter["annotation"])
        known = [
            *map(try_literal, material.values_at(slot) or material.values_at(parameter["name"]))
        ]
        texts = [
            *self._literals.sample(filter(None, known), 4),
            *material.code_at(slot, seed["place"][0])[:3],
        ]
        default = (
            ast.literal_eval(parameter["default"]) if _is_literal(parameter["default"]) else None
        )
        like: list[Any] = []
        if isinstance(default, bool) or "bool" in hint:
            like = [True, False]
        elif is_number(default) or "int" in hint or "float" in hint:
            like = [0, 1, 2, default + 1 if default and is_number(default) else 3]
        elif isinstance(default, str) or "str" in hint:
            like = ["", *self._literals.sample((w for w in material.near if isinstance(w, str)), 2)]
        guesses = [] if like or texts else ["0", "1", "2", "''", "'a'", "[]"]
        sure = [(text, "") for text in (*texts, *map(repr, like)) if text != parameter["default"]]
        return [*sure, *((text, "guessed") for text in guesses)]

    def _faults(self, function: Function, seed: Any, parent: Scenario) -> Iterator[Edit]:
        found = steps.steps_of(function.body)
        errors = [*self._material.errors, *(("", fault) for fault in _FAULTS)]
        for number in [] if "fault" in parent["tags"] else parent["reaching"][:6]:
            before = [node for node, _ in found[:number]]
            for method, is_mock in list(seed["collaborators"].items())[:8] if number >= 0 else ():
                if _is_defined(steps.statement(method), function, before, needs_local=True):
                    for needs, error in errors:
                        lines = [needs, *_failing(method, is_mock, error)]
                        yield Edit(1.0, partial(_put_before, number, lines), "fault")


def identity(scenario: Scenario) -> str:
    return "\n".join([scenario["test"], scenario["code"], *sorted(scenario["fixtures"].values())])


def _takes_an_iterator(parameters: Sequence[Any], place: object) -> bool:
    """Whether the parameter at a position, or of a name, says so."""
    fitting = (
        each
        for number, each in enumerate(parameters)
        if str(place) in (str(number), each["name"]) or each["kind"] == "VAR_POSITIONAL"
    )
    return any("iter" in f"{e['name']}{e['annotation']}".lower() for e in islice(fitting, 1))


def _with_keyword(
    call: ast.Call, name: str, options: list[tuple[str, str]]
) -> Iterator[tuple[str, str, float]]:
    for text, tag in options:
        new = ast.Call(
            call.func, call.args, [*call.keywords, ast.keyword(name, steps.expression(text))]
        )
        yield steps.text_of(new), tag, 2 / len(options)


def _outer_types(annotation: str) -> set[str]:
    """Such as `int` for `Optional[int]`, but not for `list[int]` or `Point`."""
    outer = re.split(r"\b(?!Optional\b|Union\b)\w+\[", annotation)[0]
    return set(re.findall(r"\w+", outer))


def _is_literal(text: str | None) -> bool:
    return text is not None and steps.is_literal(steps.expression(text))


def _step_weights(function: Function, reaching: Sequence[int]) -> list[float]:
    """What a step that reaches the change is given matters most, and later steps not at all."""
    found = [node for node, _ in steps.steps_of(function.body)]
    last = max(reaching, default=len(found))
    return [
        3.0
        if n in reaching
        else 0.0
        if n > last >= 0
        else 0.5
        if isinstance(node, ast.Expr)
        else 2.0
        for n, node in enumerate(found)
    ]


def _words_in(node: ast.AST) -> Iterator[ast.Constant]:
    return (n for n in ast.walk(node) if isinstance(n, ast.Constant) and isinstance(n.value, str))


def _about(step: ast.stmt, subject: ast.Constant | None) -> Iterator[ast.stmt]:
    """A borrowed step with this test's first string for its own, so that both use one record."""
    step = copy.deepcopy(step)
    if subject and (own := next(_words_in(step), None)) and own.value != subject.value:
        own.value = subject.value
        yield step


def _is_action(node: ast.stmt) -> bool:
    is_simple = not steps.blocks_of(node) and not isinstance(node, DEFINITIONS)
    return is_simple and not steps.is_mock_check(node) and bool(steps.calls_in(node))


def _is_defined(
    node: ast.stmt,
    function: Function,
    before: list[ast.stmt],
    donor: Function | None = None,
    needs_local: bool = False,
) -> bool:
    """Whether each local name that a statement reads is bound by the steps `before`."""

    def bound(parameters: Function, body: list[ast.stmt]) -> set[str]:
        inner = {n.name for each in body for n in ast.walk(each) if isinstance(n, DEFINITIONS)}
        stored = {name for each in body for name in steps.names_in(each, ast.Store)}
        return {*inner, *stored, *(argument.arg for argument in parameters.args.args)}

    home, needed = donor or function, steps.names_in(node)
    local = needed if needs_local else needed & bound(home, home.body)
    return local <= bound(function, before)


def _replace(number: int, code: str, function: Function) -> None:
    steps.replace(function, list(ast.walk(function))[number], steps.expression(code))


def _swap(one: int, other: int, function: Function) -> None:
    nodes = list(ast.walk(function))
    steps.replace(function, nodes[one], copy.deepcopy(nodes[other]))
    steps.replace(function, nodes[other], nodes[one])


def _replace_all(value: Any, code: str, function: Function) -> None:
    for node in list(ast.walk(function)):
        if (
            isinstance(node, ast.Constant)
            and type(node.value) is type(value)
            and node.value == value
        ):
            steps.replace(function, node, steps.expression(code))


def _insert(place: int, beside: int, node: ast.stmt, function: Function) -> None:
    """Puts a copy of `node` before the step `beside`, or after it if `place` is later."""
    other, block = steps.steps_of(function.body)[beside]
    block.insert(block.index(other) + (place > beside), copy.deepcopy(node))


def _drop(number: int, function: Function) -> None:
    node, block = steps.steps_of(function.body)[number]
    block[block.index(node)] = ast.Pass()


def _name_arguments(step: int, number: int, parameters: Sequence[Any], function: Function) -> None:
    """Gives names to a call's arguments, so that what it does to them is seen."""
    call: Any = list(ast.walk(function))[number]
    node, block = steps.steps_of(function.body)[step]
    taken = steps.names_in(function)
    for place, argument in enumerate(call.args):
        if isinstance(argument, _MAKES_OBJECT):
            name = parameters[place]["name"] if place < len(parameters) else f"argument_{place}"
            name += "_given" * (name in taken)
            block.insert(block.index(node), steps.statement(f"{name} = {steps.text_of(argument)}"))
            call.args[place] = steps.expression(name)


def _use_subclass(base: str, module: str, name: str, function: Function) -> None:
    for call in steps.calls_in(function):
        if isinstance(call.func, ast.Name) and last_name(call) == base:
            call.func.id = name
    function.body.insert(0, steps.statement(f"from {module} import {name}"))


def _failing(method: str, is_mock: bool, error: str) -> list[str]:
    if is_mock:
        return [f"{method}.side_effect = {error}"]
    return ["from unittest import mock", f"{method} = mock.Mock(side_effect={error})"]


def _put_before(number: int, lines: list[str], function: Function) -> None:
    node, block = steps.steps_of(function.body)[number]
    block[block.index(node) : block.index(node)] = map(steps.statement, filter(None, lines))
