"""Makes new scenarios from old ones, each by a small edit or two.

A literal gets a neighbour, in the test or in one of its fixtures. A call gains or loses an
argument, or gets another test's object, or an iterator for a list. A subclass stands in for its
base. `sequences` has the edits that change a scenario's steps.

Each scenario carries tags that say how far a caller could mean it:

    odd       a value of another type, or one unlike any that the tests give there
    garbled   text with characters changed at random
    huge      a number far beyond those that the tests give
    named     None, True or False, where a changed line names that value
    guessed   an argument that was made up, or that another test gave in another setting
    iterator  an iterator where nothing says that one is welcome
    fault     a collaborator raises
    slow      a collaborator takes longer over its first call
"""

from __future__ import annotations

import ast
import random
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import combinations, islice
from typing import Any

from traceback_probe.calls.program import try_literal
from traceback_probe.calls.vary import is_number, is_odd
from traceback_probe.scenarios import edits, sequences, steps
from traceback_probe.scenarios.edits import Edit
from traceback_probe.scenarios.literals import Literals, breaks_a_table
from traceback_probe.scenarios.material import (
    Material,
    built_values,
    keyword_slot,
    slot_name,
    slots,
)
from traceback_probe.syntax.nodes import Function, last_name

Scenario = dict[str, Any]
Family = tuple[float, Iterable[Edit]]  # edits of one sort, and their share
_MAKES_OBJECT = (ast.List, ast.Dict, ast.Set, ast.Call)
_UNKNOWN = {"annotation": "", "default": None}
_WORTH_OF_A_HIT = 3.0
_SHARE_WITH_TWO_EDITS = 0.6
_MOST_SWAPPED = 20


class Varier:
    """`seeds` holds what is known of each test: its code, fixtures, callees and collaborators."""

    def __init__(self, seeds: dict[str, Any], material: Material, seed: int) -> None:
        self._seeds, self._material = seeds, material
        self._rng = random.Random(seed)
        self._literals = Literals(material, self._rng)
        self._seen: set[str] = set()

    def vary(self, parents: Sequence[Scenario], count: int, seen: set[str]) -> list[Scenario]:
        """The parents take turns, and the likeliest edits of each tend to come first."""
        self._seen = seen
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
        reaching, rng = parent["reaching"], self._rng
        weights = _step_weights(function, reaching)
        failing = [] if {"fault", "slow"} & set(parent["tags"]) else reaching
        errors = self._material.errors
        families = [
            *self._within_steps(function, seed, weights),
            (8.0, _whole_results(function, weights)),
            (8.0, self._zero_values(function, weights) if parent["code"] == seed["code"] else ()),
            (2.0, self._fixture_values(parent, seed)),
            (1.5, sequences.reordered(function, reaching)),
            (3.0, sequences.recoveries(function, failing)),
            (2.0, sequences.borrowed(function, reaching, self._donors(seed), rng)),
            (
                3.0 if errors else 1.0,
                sequences.faults(function, failing, seed["collaborators"], errors),
            ),
        ]
        for edit, child in self._edited(parent, families):
            is_to_be_followed = edit.step is not None and rng.random() < _SHARE_WITH_TWO_EDITS
            if not is_to_be_followed or rng.random() < 0.5:
                yield child
            if is_to_be_followed:
                yield from islice(self._following(child, edit.step or 0), 2)

    def _following(self, child: Scenario, step: int) -> Iterator[Scenario]:
        """A step that was added or reshaped often needs other values to fit its new place."""
        seed, function = self._seeds[child["test"]], steps.function_in(child["code"])
        weights = [_WORTH_OF_A_HIT * (n == step) for n in range(len(steps.steps_of(function.body)))]
        families = self._within_steps(function, seed, weights)
        families.append((1.5, sequences.reordered(function, [step])))
        return (each for edit, each in self._edited(child, families) if edit.tag != "odd")

    def _within_steps(self, function: Function, seed: Any, weights: list[float]) -> list[Family]:
        return [
            (6.0, self._values(function, seed, weights)),
            (1.5, self._calls(function, seed, weights)),
            (1.5, self._objects(function, seed, weights)),
            (1.0, self._items(function, weights)),
            (0.5, self._swaps(function, weights)),
        ]

    def _edited(self, parent: Scenario, families: list[Family]) -> Iterator[tuple[Edit, Scenario]]:
        """An edit that has been run does not use up its family's turn, unless more may follow."""
        for left in self._by_chance(families):
            while left:
                child = self._applied(edit := left.pop(), parent)
                if child and (edit.step is not None or identity(child) not in self._seen):
                    yield edit, child
                    break

    def _applied(self, edit: Edit, parent: Scenario) -> Scenario | None:
        seed, fixture = self._seeds[parent["test"]], edit.fixture
        code = parent["fixtures"].get(fixture) or seed["fixtures"].get(fixture, parent)["code"]
        tree = steps.function_in(code)
        try:
            edit.apply(tree)
            text = steps.text_of(tree)
            steps.function_in(text)
        except (SyntaxError, ValueError):  # another test's code may not fit in this place
            return None
        return {
            "test": parent["test"],
            "code": parent["code"] if fixture else text,
            "fixtures": {**parent["fixtures"], **({fixture: text} if fixture else {})},
            "tags": sorted({*parent["tags"], edit.tag} - {""}),
        }

    def _by_chance(self, families: list[Family]) -> Iterator[list[Edit]]:
        """Draws families by their shares. Each gives its unused edits, the likeliest last."""
        rng, listed = self._rng, dict[int, list[Edit]]()
        left = list(range(len(families)))
        while left:
            (number,) = rng.choices(left, [families[each][0] for each in left])
            if number not in listed:  # not before, since listing takes time
                found = (each for each in families[number][1] if each.weight)
                listed[number] = sorted(found, key=lambda each: -rng.expovariate(each.weight))
            if listed[number]:
                yield listed[number]
            else:
                left.remove(number)

    def _donors(self, seed: Any) -> list[Function]:
        """The module's tests, and this test's fixtures."""
        tests = (each for each in self._seeds.values() if each["place"][0] == seed["place"][0])
        fixtures = seed["fixtures"].items()
        return [
            *(_tree(each["code"]) for each in tests),
            *(sequences.as_donor(name, steps.function_in(f["code"])) for name, f in fixtures),
        ]

    def _items(self, function: Function, weights: list[float]) -> Iterator[Edit]:
        """Reshapes a list that holds more than literals, or all of a step's of one length."""
        numbers = {node: number for number, node in enumerate(ast.walk(function))}
        for step, (node, _) in enumerate(steps.steps_of(function.body)):
            lists = _lists(node) if weights[step] else []
            sizes = Counter(len(each.elts) for each in lists)
            groups = [[e] for e in lists if not steps.is_literal(e) and sizes[len(e.elts)] == 1]
            flat = [each for each in lists if not any(isinstance(e, ast.List) for e in each.elts)]
            for size in sorted({len(each.elts) for each in flat}):
                alike = [each for each in flat if len(each.elts) == size]
                groups += [alike] if alike[1:] else []
            for group in groups:
                for shapes in zip(*(_reshaped(each.elts) for each in group)):
                    texts = (steps.text_of(ast.List(each, ast.Load())) for each in shapes)
                    codes = dict(zip(map(numbers.__getitem__, group), texts))
                    yield Edit(weights[step], partial(edits.replace_each, codes), step=step)

    def _values(self, function: Function, seed: Any, weights: list[float]) -> Iterator[Edit]:
        fixtures = [steps.function_in(each["code"]) for each in seed["fixtures"].values()]
        beside = [slot.value for each in (function, *fixtures) for slot in slots(each)]
        found = slots(function)
        nodes = [node for node, _ in steps.steps_of(function.body)]
        sizes = Counter(
            (n, len(each.elts)) for n, node in enumerate(nodes) for each in _lists(node)
        )
        for slot in found:
            weight = weights[slot.step]
            is_a_column = type(slot.value) is list and sizes[slot.step, len(slot.value)] > 1
            for text, tag, share in self._neighbours(slot, beside, seed) if weight else ():
                if is_a_column and _length_of(text) != len(slot.value):
                    tag, share = "odd", share / 4  # it no longer fits the lists beside it
                yield Edit(weight * share, partial(edits.replace, slot.number, text), tag)
                if beside.count(slot.value) > 1 and isinstance(slot.value, (str, int, float)):
                    yield Edit(
                        weight * share / 3, partial(edits.replace_all, slot.value, text), tag
                    )

    def _zero_values(self, function: Function, weights: list[float]) -> Iterator[Edit]:
        """Each number as zero, each text as empty, and each truth as its opposite.

        So many faults lie there that these are not left to chance.
        """
        for slot in slots(function):
            kind = type(slot.value)
            if kind is bool or (kind in (int, float, str) and slot.value):
                value = not slot.value if kind is bool else kind()
                apply = partial(edits.replace, slot.number, repr(value))
                yield Edit(weights[slot.step], apply, "garbled" if kind is str else "")

    def _swaps(self, function: Function, weights: list[float]) -> Iterator[Edit]:
        """Two literals of one type, in one step, change places."""
        found = [slot for slot in slots(function) if type(slot.value) in (str, int, float)]
        for one, other in combinations(found[:_MOST_SWAPPED], 2):
            is_alike = type(one.value) is type(other.value) and one.value != other.value
            if is_alike and one.step == other.step and weights[one.step]:
                tag = "" if one.name == other.name else "guessed"
                yield Edit(weights[one.step], partial(edits.swap, one.number, other.number), tag)

    def _objects(self, function: Function, seed: Any, weights: list[float]) -> Iterator[Edit]:
        """Where the test builds or names a value, what other tests give in that place."""
        material = self._material
        for slot in built_values(function):
            literals = filter(None, map(try_literal, material.values_at(slot.name)))
            # Such as `headers`, which `get` and `post` take alike.
            names = dict.fromkeys([slot.name, keyword_slot(slot.name)])
            code = (text for name in names for text in material.code_at(name, seed["place"][0]))
            given = [*dict.fromkeys(code), *literals]
            for text in self._literals.sample(given, 5) if weights[slot.step] else ():
                yield Edit(weights[slot.step], partial(edits.replace, slot.number, text), "guessed")

    def _fixture_values(self, parent: Scenario, seed: Any) -> Iterator[Edit]:
        in_test = [slot.value for slot in slots(steps.function_in(parent["code"]))]
        for name, fixture in seed["fixtures"].items():
            function = steps.function_in(parent["fixtures"].get(name, fixture["code"]))
            for number, (node, _) in enumerate(steps.steps_of(function.body)):
                if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
                    yield Edit(0.15, partial(edits.set_step, number, ast.Pass()), fixture=name)
                    yield Edit(0.15, partial(edits.put_after, number, [node]), fixture=name)
            found = slots(function)
            beside = [*in_test, *(slot.value for slot in found)]
            for slot in found:
                for text, tag, share in self._neighbours(slot, beside, seed):
                    yield Edit(share, partial(edits.replace, slot.number, text), tag, name)

    def _neighbours(self, slot: Any, beside: list[Any], seed: Any) -> list[tuple[str, str, float]]:
        """Source, tag and weight. The weights add up to one, so that each literal has a share."""
        if slot.value == steps.FAULT:  # by which a failure is known to be ours
            return []
        known = self._material.values_at(slot.name)
        found: dict[str, tuple[str, float]] = {}
        for value, tag, weight in self._literals.near(slot.value, known, beside):
            if tag == "huge" and slot.name.startswith("range|"):  # the test itself would not end
                continue
            # That a changed line tests for None does not make every argument optional.
            is_judged = not tag or value is None
            if breaks_a_table(slot.value, value) or (
                is_judged and is_odd(value, [slot.value, *known])
            ):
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

    def _calls(self, function: Function, seed: Any, weights: list[float]) -> Iterator[Edit]:
        nodes = list(ast.walk(function))
        for step, (node, _) in enumerate(steps.steps_of(function.body)):
            for call in steps.calls_in(node) if weights[step] and not steps.blocks_of(node) else ():
                parameters = seed["callees"].get(steps.text_of(call.func), ())
                for new, tag, weight in self._other_calls(call, parameters, seed):
                    apply = partial(edits.replace, nodes.index(call), new)
                    yield Edit(weights[step] * weight, apply, tag, step=step)
                has_objects = any(isinstance(each, _MAKES_OBJECT) for each in call.args)
                if weights[step] == _WORTH_OF_A_HIT and parameters and has_objects:
                    yield Edit(6.0, partial(_name_arguments, step, nodes.index(call), parameters))
                is_numeric = self._material.uses_numpy and any(map(_holds_numbers, call.args))
                if weights[step] == _WORTH_OF_A_HIT and parameters and is_numeric:
                    apply = partial(_give_arrays, step, nodes.index(call), parameters)
                    yield Edit(12.0, apply, "guessed")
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
        for keyword in call.keywords if not parameters else ():
            kept = [each for each in call.keywords if each is not keyword]
            yield steps.text_of(ast.Call(call.func, call.args, kept)), "guessed", 2.0
        if any(each["kind"] == "VAR_POSITIONAL" for each in parameters):
            fixed, rest = call.args[: len(positional)], call.args[len(positional) :]
            more = self._literals.sample(self._material.tails_of(call), 6)
            longer = ([*rest, *map(steps.expression, tail)] for tail in more)
            for other in (*_reshaped(rest), *longer):
                yield steps.text_of(ast.Call(call.func, [*fixed, *other], call.keywords)), "", 1.0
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


def _reshaped(items: list[ast.expr]) -> list[list[ast.expr]]:
    """With one twice, in another order, or without an item or a pair, such as an option."""
    shapes = [[*items, *items[:1]], [*items, *items[-1:]], items[::-1], [*items[1:], *items[:1]]]
    gaps = ((at, size) for size in (1, 2) for at in range(min(6, len(items) - size + 1)))
    return [*shapes, *([*items[:at], *items[at + size :]] for at, size in gaps)]


@lru_cache(maxsize=512)
def _tree(code: str) -> Function:
    """Shared, so it must not be changed."""
    return steps.function_in(code)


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


def _lists(step: ast.stmt) -> list[ast.List]:
    parts = () if steps.blocks_of(step) else ast.walk(step)
    return [each for each in parts if isinstance(each, ast.List) and each.elts]


def _length_of(code: str) -> int:
    node = steps.expression(code)
    inner = node.args[0] if isinstance(node, ast.Call) and node.args else node
    return len(getattr(inner, "elts", ()))


def _is_literal(text: str | None) -> bool:
    return text is not None and steps.is_literal(steps.expression(text))


def _step_weights(function: Function, reaching: Sequence[int]) -> list[float]:
    """What a step that reaches the change is given matters most, and later steps not at all."""
    found = [node for node, _ in steps.steps_of(function.body)]
    last = max(reaching, default=len(found))
    return [
        _WORTH_OF_A_HIT
        if n in reaching
        else 0.0
        if n > last >= 0
        else 0.5
        if isinstance(node, ast.Expr)
        else 2.0
        for n, node in enumerate(found)
    ]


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


def _holds_numbers(node: ast.expr) -> bool:
    """Whether it is a list of numbers, or of such lists."""
    return (
        isinstance(node, ast.List)
        and bool(node.elts)
        and steps.is_literal(node)
        and all(_holds_numbers(each) or is_number(ast.literal_eval(each)) for each in node.elts)
    )


def _give_arrays(step: int, number: int, parameters: Sequence[Any], function: Function) -> None:
    """numpy copies a list as it converts it, so only an array shows what is done in place."""
    call: Any = list(ast.walk(function))[number]
    call.args = [
        steps.expression(f"numpy.array({steps.text_of(each)}, dtype=float)")
        if _holds_numbers(each)
        else each
        for each in call.args
    ]
    _name_arguments(step, list(ast.walk(function)).index(call), parameters, function)
    function.body.insert(0, steps.statement("import numpy"))


def _whole_results(function: Function, weights: list[float]) -> Iterator[Edit]:
    """Where a test reads one part of a result, as in `run(path).output`, the rest is seen too."""
    found = enumerate(steps.steps_of(function.body))
    parts = [n for n, (node, _) in found if weights[n] and _reads_a_part(node)]
    if parts:
        yield Edit(1.0, partial(_name_result, parts[-1]))


def _reads_a_part(node: ast.stmt) -> bool:
    value = node.value if isinstance(node, ast.Expr) else None
    return isinstance(value, ast.Attribute) and isinstance(value.value, (ast.Call, ast.Await))


def _name_result(step: int, function: Function) -> None:
    node: Any
    node, block = steps.steps_of(function.body)[step]
    taken = steps.names_in(function) | steps.names_in(function, ast.Store)
    name = next(each for n in range(len(taken) + 1) if (each := "result" + "_" * n) not in taken)
    block.insert(block.index(node), steps.statement(f"{name} = {steps.text_of(node.value.value)}"))
    node.value.value = steps.expression(name)


def _use_subclass(base: str, module: str, name: str, function: Function) -> None:
    for call in steps.calls_in(function):
        if isinstance(call.func, ast.Name) and last_name(call) == base:
            call.func.id = name
    function.body.insert(0, steps.statement(f"from {module} import {name}"))
