"""The `scenarios.*` operations. None runs project code or needs pytest; `session.py` does that."""

from __future__ import annotations

import ast
import builtins
import contextlib
import itertools
import json
from functools import lru_cache
from typing import Any

from traceback_probe.scenarios import direct, paths, shrinking, steps, writing
from traceback_probe.scenarios.material import Material
from traceback_probe.scenarios.steps import Scenario, identity, names_bound_by
from traceback_probe.scenarios.texts import forms_of
from traceback_probe.scenarios.vary import Varier
from traceback_probe.syntax.changes import means_nothing
from traceback_probe.syntax.nodes import FUNCTIONS, IMPORTS, Function, last_name
from traceback_probe.syntax.sites import is_metadata
from traceback_probe.syntax.source import parse, parse_or_empty


def vary(
    parents: list[Scenario], seeds: Any, material: str, seed: int, count: int, seen: list[Scenario]
) -> list[Scenario]:
    """Up to `count` new scenarios that are not among those `seen`. See `vary.py`."""
    return Varier(seeds, _material(material), seed).vary(parents, count, set(map(identity, seen)))


def call_directly(
    targets: list[Any], seeds: Any, blank: str, material: str, arguments: Any, seed: int, count: int
) -> list[Scenario]:
    """Scenarios that call functions directly, up to `count` for each.

    `targets` holds a module's name, its text, and the qualified names to call in it.
    """
    caller = direct.Caller(seeds, blank, _material(material), arguments, seed)
    return [
        scenario
        for module, text, names in targets
        for target in direct.callables(parse_or_empty(text), module, names)
        for scenario in caller.calls(target, count)
    ]


def from_examples(blank: Scenario, calls: list[list[str]]) -> list[Scenario]:
    """A scenario for each call that is given as its set-up and its expression."""
    found = []
    for setup, expression in calls:
        with contextlib.suppress(SyntaxError, ValueError):
            function = steps.function_in(blank["code"])
            function.body = parse(f"{setup}\n({expression}\n)").body
            _spell_out_star(function)
            if all(getattr(n, "name", "") != "*" for n in ast.walk(function)):
                found.append(
                    {**blank, "code": steps.text_of(steps.without_assertions(function, {}))}
                )
    return found


def text_forms(scenarios: list[Scenario], material: str) -> dict[str, Any]:
    """Each scenario's forms for a sweep, and the strings on the changed lines."""
    return {
        "forms": [forms_of(each["code"], each["reaching"] or None) for each in scenarios],
        "words": [each for each in _material(material).near if isinstance(each, str)],
    }


def step_texts(scenario: Scenario) -> list[str]:
    """Each step's first line."""
    found = steps.steps_of(steps.function_in(scenario["code"]).body)
    return [steps.text_of(node).partition("\n")[0] for node, _ in found]


def with_lists(scenario: Scenario) -> Scenario:
    """The scenario with a list again for each `iter([...])`."""

    def listed(code: str) -> str:
        function = steps.function_in(code)
        for call in steps.calls_in(function):
            if steps.text_of(call).startswith("iter(["):
                steps.replace(function, call, call.args[0])
        return steps.text_of(function)

    fixtures = {name: listed(code) for name, code in scenario["fixtures"].items()}
    return {**scenario, "code": listed(scenario["code"]), "fixtures": fixtures}


def simpler(
    scenario: Scenario, written: str, step: int, turn: int, count: int
) -> list[tuple[Scenario, int]]:
    """Up to `count` smaller forms of a scenario. See `shrinking.py`."""
    forms = (
        each for each in shrinking.simpler(scenario, written, step, turn) if each[0] != scenario
    )
    return list({identity(each[0]): each for each in itertools.islice(forms, count)}.values())


def as_test(**request: Any) -> dict[str, Any]:
    return writing.as_test(**request)


# What a change reaches, read from the source.


def rewritten(old: str, text: str) -> list[str]:
    return paths.rewritten(parse_or_empty(old), parse_or_empty(text))


def own_marks(text: str, other: str, name: str) -> list[str]:
    return paths.own_marks(parse_or_empty(text), parse_or_empty(other), name)


def rebound(old: str, text: str) -> list[str]:
    """The names that the old module or its classes set on import, and the new sets otherwise."""
    before, after = _bindings(parse_or_empty(old)), _bindings(parse_or_empty(text))
    return [name for name, how in before.items() if after.get(name, how) != how]


def derived(text: str, names: list[str]) -> list[str]:
    """The module's own names whose values are made from one of `names`."""
    found: list[str] = []
    for node in parse_or_empty(text).body:
        is_value = isinstance(node, (ast.Assign, ast.AnnAssign, ast.With))
        if is_value and any(_is_mention(each, [*names, *found]) for each in ast.walk(node)):
            found += sorted(names_bound_by(node).difference(names, found))
    return found


def mentions(text: str, names: list[str]) -> list[int]:
    """The lines that use one of the names, or hold a string that ends with one."""
    found = (node for node in ast.walk(parse_or_empty(text)) if _is_mention(node, names))
    return sorted({getattr(node, "lineno", 1) for node in found})


def subclasses(text: str, bases: list[str]) -> list[tuple[str, str]]:
    """Each class of a module that derives from one of `bases`, after the name of that base."""
    classes = (node for node in parse_or_empty(text).body if isinstance(node, ast.ClassDef))
    return [(last_name(b), cls.name) for cls in classes for b in cls.bases if last_name(b) in bases]


@lru_cache(maxsize=1)
def _material(text: str) -> Material:
    return Material(**json.loads(text))


def _spell_out_star(function: Function) -> None:
    """Turns an `import *`, which no function may hold, into one of all unknown names."""
    stars = [n for n in function.body if isinstance(n, ast.ImportFrom) and n.names[0].name == "*"]
    known = set(dir(builtins)).union(*map(names_bound_by, function.body))
    known |= {each.arg for each in ast.walk(function) if isinstance(each, ast.arg)}
    if len(stars) == 1 and (names := sorted(steps.names_in(function) - known)):
        stars[0].names = [ast.alias(name, None) for name in names]


def _bindings(scope: Any) -> dict[str, list[str]]:
    """What runs on import, under each name that it binds or changes."""
    found: dict[str, list[str]] = {}
    for node in scope.body:
        if isinstance(node, ast.ClassDef):
            inner = _bindings(node)
            heading = [*node.bases, *node.keywords, *node.decorator_list]
            found.update((name, [*found.get(name, ()), *how]) for name, how in inner.items())
            found[node.name] = [*map(ast.dump, heading), *inner]
        elif isinstance(node, IMPORTS):
            origin = f"{getattr(node, 'level', 0)} {getattr(node, 'module', '')}"
            for alias in node.names if "typing" not in origin else ():
                found[alias.asname or alias.name] = [origin, alias.name]
        elif not isinstance(node, FUNCTIONS) and not means_nothing(node) and not is_metadata(node):
            value = getattr(node, "value", None) if isinstance(node, ast.AnnAssign) else node
            for name in names_bound_by(node) or sorted(steps.names_in(node))[:2]:
                found.setdefault(name, []).append(ast.dump(value or node))
    return found


def _is_mention(node: ast.AST, names: list[str]) -> bool:
    if isinstance(node, ast.Constant):
        return "." in str(node.value) and str(node.value).rpartition("/")[2] in names
    return isinstance(node, (ast.Name, ast.Attribute)) and last_name(node) in names
