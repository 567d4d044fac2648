"""Varies the calls in a scenario: which arguments they get, and in what form.

A call gains or loses an optional argument, has its arguments passed by name, or gets an iterator or
a numpy array for a list. A subclass stands in for its base. Some edits only give a name to an
argument or a result, since all that a test's variables hold is observed.
"""

from __future__ import annotations

import ast
import random
import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Any

from traceback_probe.scenarios import steps
from traceback_probe.scenarios.material import Material, sample, slot_name
from traceback_probe.scenarios.steps import REACHING_WEIGHT, Edit
from traceback_probe.syntax.nodes import Function, is_literal, last_name
from traceback_probe.values import is_number, try_literal

_MAKES_OBJECT = (ast.List, ast.Dict, ast.Set, ast.Call)
_UNKNOWN = {"annotation": "", "default": None}


class CallEdits:
    """Lists edits of calls, from the signatures that a first run of the test has learnt."""

    def __init__(self, material: Material, rng: random.Random) -> None:
        self._material, self._rng = material, rng

    def in_test(self, function: Function, seed: Any, weights: list[float]) -> Iterator[Edit]:
        """The edits of each call whose step has a weight, and those that bring in a subclass."""
        nodes = list(ast.walk(function))
        for step, (node, _) in enumerate(steps.steps_of(function.body)):
            for call in steps.calls_in(node) if weights[step] and not steps.blocks_of(node) else ():
                parameters = seed["callees"].get(steps.text_of(call.func), ())
                for new, tag, weight in self._other_calls(call, parameters, seed):
                    apply = partial(steps.replace_at, nodes.index(call), new)
                    yield Edit(weights[step] * weight, apply, tag, step=step)
                has_objects = any(isinstance(each, _MAKES_OBJECT) for each in call.args)
                if weights[step] == REACHING_WEIGHT and parameters and has_objects:
                    yield Edit(6.0, partial(_name_arguments, step, nodes.index(call), parameters))
                is_numeric = self._material.uses_numpy and any(map(_holds_numbers, call.args))
                if weights[step] == REACHING_WEIGHT and parameters and is_numeric:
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
        """Other forms of one call, each as its source, its tag and its weight."""
        if any(isinstance(each, ast.Starred) for each in call.args):
            return
        positional = [each for each in parameters if each["kind"].startswith("POSITIONAL")]
        given = {*(each["name"] for each in positional[: len(call.args)])}
        given.update(keyword.arg for keyword in call.keywords)
        for each in parameters:
            name = each["name"]
            if each["optional"] and name not in given and each["kind"] != "POSITIONAL_ONLY":
                options = self._options(slot_name(call, name), each, seed)
                yield from _with_keyword(call, name, options)
            elif each["optional"] and name in (keyword.arg for keyword in call.keywords):
                kept = [keyword for keyword in call.keywords if keyword.arg != name]
                yield steps.text_of(ast.Call(call.func, call.args, kept)), "", 1.0
        for place, argument in enumerate(call.args):
            if takes_an_iterator(parameters, place) and not isinstance(argument, ast.List):
                lazy = ast.Call(ast.Name("iter", ast.Load()), [argument], [])
                arguments = [*call.args[:place], lazy, *call.args[place + 1 :]]
                yield steps.text_of(ast.Call(call.func, arguments, call.keywords)), "", 2.0
        # A library's signature is not studied, and `**options` names nothing.
        declared = {each["name"] for each in parameters}
        for name in sorted(self._material.keywords_of(call) - given - declared):
            options = self._options(slot_name(call, name), {"name": name, **_UNKNOWN}, seed)
            yield from _with_keyword(call, name, [each for each in options if not each[1]])
        for keyword in call.keywords if not parameters else ():
            kept = [each for each in call.keywords if each is not keyword]
            yield steps.text_of(ast.Call(call.func, call.args, kept)), "guessed", 2.0
        if any(each["kind"] == "VAR_POSITIONAL" for each in parameters):
            fixed, rest = call.args[: len(positional)], call.args[len(positional) :]
            more = sample(self._rng, self._material.tails_of(call), 6)
            longer = ([*rest, *map(steps.expression, tail)] for tail in more)
            for other in (*reshaped(rest), *longer):
                yield steps.text_of(ast.Call(call.func, [*fixed, *other], call.keywords)), "", 1.0
        if 0 < len(call.args) <= len(positional) and "ONLY" not in positional[0]["kind"]:
            named = [ast.keyword(each["name"], a) for each, a in zip(positional, call.args)]
            yield steps.text_of(ast.Call(call.func, [], [*named, *call.keywords])), "", 2.0

    def _options(self, slot: str, parameter: Any, seed: Any) -> list[tuple[str, str]]:
        """Values for an optional argument: the tests' own, or else some like its default."""
        material, hint = self._material, _outer_types(parameter["annotation"])
        known = map(try_literal, material.values_at(slot) or material.values_at(parameter["name"]))
        texts = [
            *sample(self._rng, filter(None, known), 4),
            *material.code_at(slot, seed["place"][0])[:3],
        ]
        default = _value_of(parameter["default"])
        like: list[Any] = []
        if isinstance(default, bool) or "bool" in hint:
            like = [True, False]
        elif is_number(default) or "int" in hint or "float" in hint:
            like = [0, 1, 2, default + 1 if default and is_number(default) else 3]
        elif isinstance(default, str) or "str" in hint:
            like = ["", *sample(self._rng, (w for w in material.near if isinstance(w, str)), 2)]
        guesses = [] if like or texts else ["0", "1", "2", "''", "'a'", "[]"]
        sure = [(text, "") for text in (*texts, *map(repr, like)) if text != parameter["default"]]
        return [*sure, *((text, "guessed") for text in guesses)]


def _name_arguments(step: int, number: int, parameters: Sequence[Any], function: Function) -> None:
    """Gives names to a call's arguments, so that what it does to them is seen."""
    call = steps.node_at(function, number)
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
        and is_literal(node)
        and all(_holds_numbers(each) or is_number(ast.literal_eval(each)) for each in node.elts)
    )


def _give_arrays(step: int, number: int, parameters: Sequence[Any], function: Function) -> None:
    """Passes numpy arrays for lists of numbers.

    numpy copies a list as it converts it, so only an array shows what is done in place.
    """
    call = steps.node_at(function, number)
    call.args = [
        steps.expression(f"numpy.array({steps.text_of(each)}, dtype=float)")
        if _holds_numbers(each)
        else each
        for each in call.args
    ]
    _name_arguments(step, list(ast.walk(function)).index(call), parameters, function)
    function.body.insert(0, steps.statement("import numpy"))


def _use_subclass(base: str, module: str, name: str, function: Function) -> None:
    for call in steps.calls_in(function):
        if isinstance(call.func, ast.Name) and last_name(call) == base:
            call.func.id = name
    function.body.insert(0, steps.statement(f"from {module} import {name}"))


def _with_keyword(
    call: ast.Call, name: str, options: list[tuple[str, str]]
) -> Iterator[tuple[str, str, float]]:
    for text, tag in options:
        keywords = [*call.keywords, ast.keyword(name, steps.expression(text))]
        yield steps.text_of(ast.Call(call.func, call.args, keywords)), tag, 2 / len(options)


def _outer_types(annotation: str) -> set[str]:
    """The types in an annotation: `int` for `Optional[int]`, but not for `list[int]`."""
    outer = re.split(r"\b(?!Optional\b|Union\b)\w+\[", annotation)[0]
    return set(re.findall(r"\w+", outer))


def _value_of(text: str | None) -> Any:
    return ast.literal_eval(text) if text and is_literal(steps.expression(text)) else None


def whole_results(function: Function, weights: list[float]) -> Iterator[Edit]:
    """Names a result of which the test reads one part, as in `run(path).rows[0]`, to see it all."""
    found = enumerate(steps.steps_of(function.body))
    parts = [n for n, (node, _) in found if weights[n] and _partly_read(node)]
    if parts:
        yield Edit(1.0, partial(_name_result, parts[-1]))


def _partly_read(node: ast.stmt) -> ast.expr | None:
    """The call of whose result a step takes only an attribute, an item or the length."""
    whole = part = node.value if isinstance(node, (ast.Expr, ast.Assign)) else None
    if isinstance(part, ast.Call) and getattr(part.func, "id", "") == "len" and part.args:
        part = part.args[0]
    while isinstance(part, (ast.Attribute, ast.Subscript)):
        part = part.value
    return part if isinstance(part, (ast.Call, ast.Await)) and part is not whole else None


def _name_result(step: int, function: Function) -> None:
    node, block = steps.steps_of(function.body)[step]
    taken = steps.names_in(function) | steps.names_in(function, ast.Store)
    name = next(each for n in range(len(taken) + 1) if (each := "result" + "_" * n) not in taken)
    call = _partly_read(node)
    assert call
    steps.replace(function, call, steps.expression(name))
    block.insert(block.index(node), steps.statement(f"{name} = {steps.text_of(call)}"))


def takes_an_iterator(parameters: Sequence[Any], place: object) -> bool:
    """Whether the parameter at a position, or of a name, says so."""
    fitting = (
        each
        for number, each in enumerate(parameters)
        if str(place) in (str(number), each["name"]) or each["kind"] == "VAR_POSITIONAL"
    )
    return any("iter" in f"{e['name']}{e['annotation']}".lower() for e in islice(fitting, 1))


def reshaped(items: list[ast.expr]) -> list[list[ast.expr]]:
    """The items with one twice, in another order, or without one or a pair, such as an option."""
    shapes = [[*items, *items[:1]], [*items, *items[-1:]], items[::-1], [*items[1:], *items[:1]]]
    gaps = ((at, size) for size in (1, 2) for at in range(min(6, len(items) - size + 1)))
    return [*shapes, *([*items[:at], *items[at + size :]] for at, size in gaps)]
