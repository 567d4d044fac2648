"""Direct calls, for code that no test reaches: changed functions, and those that use them.

A call goes at the end of a test that has a fitting object for it, or else stands alone. Its
arguments are the test's own objects, values that tests gave under the same name, or guesses.
"""

from __future__ import annotations

import ast
import random
from collections.abc import Iterator
from typing import Any

from traceback_probe.scenarios import steps
from traceback_probe.scenarios.material import Material
from traceback_probe.scenarios.steps import Scenario, identity
from traceback_probe.syntax.nodes import FUNCTIONS, Function, last_name
from traceback_probe.values import try_literal

_BY_TYPE = {
    "bool": ["True", "False"],
    "int": ["2", "3", "10", "150"],
    "float": ["2.0", "4.5", "0.125"],
    "str": ["'Ann Lee'", "'abc'", "'12'"],
    "bytes": ["b'abc'"],
    "list": ["[2, 3, 4]", "['a', 'bb']", "[('a', 2), ('b', 3)]"],
    "dict": ["{'a': 1}", "{}"],
    "path": ["tmp_path / 'file.txt'", "tmp_path"],
}
_LIST_OF = "list of "
_ALSO_LISTS = ("iterable", "sequence", "collection", "tuple", "set")
_ANYTHING = ["2", "4.5", "150", "'Ann Lee'", "'abc'", "[2, 3, 4]", "['a', 'bb']"]


def callables(tree: ast.Module, module: str, wanted: list[str]) -> Iterator[dict[str, Any]]:
    """How to call each function or method of those qualified names."""
    for node in tree.body:
        if isinstance(node, FUNCTIONS) and node.name in wanted:
            yield _callable(module, None, node)
        owner = getattr(node, "name", "")
        for member in node.body if isinstance(node, ast.ClassDef) else ():
            if isinstance(member, FUNCTIONS) and f"{owner}.{member.name}" in wanted:
                yield _callable(module, node, member)


def _callable(module: str, owner: Any, function: Function) -> dict[str, Any]:
    marks = set(map(last_name, function.decorator_list))
    members = {getattr(each, "name", ""): each for each in getattr(owner, "body", ())}
    fields = [n for n in getattr(owner, "body", ()) if isinstance(n, ast.AnnAssign) and not n.value]
    init = [(last_name(each.target), ast.unparse(each.annotation), False) for each in fields]
    return {
        "module": module,
        "owner": owner.name if owner else "",
        "name": function.name,
        "on_class": bool(marks & {"staticmethod", "classmethod"}),
        "is_property": bool(marks & {"property", "cached_property"}),
        "is_async": isinstance(function, ast.AsyncFunctionDef),
        "parameters": _required(function, bool(owner) and "staticmethod" not in marks),
        "init": _required(members["__init__"], True) if "__init__" in members else init,
    }


def _required(function: Function, is_bound: bool) -> list[tuple[str, str, bool]]:
    """The name and annotation of each parameter with no default, and whether it must be named.

    A loop over a parameter stands in for its annotation.
    """
    given = function.args
    positional = [*given.posonlyargs, *given.args]
    named = [each for each, default in zip(given.kwonlyargs, given.kw_defaults) if not default]
    loops = (n for n in ast.walk(function) if isinstance(n, (ast.For, ast.comprehension)))
    items = {last_name(n.iter): f"{_LIST_OF}{last_name(n.target)}" for n in loops}
    return [
        (
            each.arg,
            ast.unparse(each.annotation) if each.annotation else items.get(each.arg, ""),
            each in named,
        )
        for each in [*positional[is_bound : len(positional) - len(given.defaults)], *named]
    ]


class Caller:
    """Makes scenarios that end with a call of a target from `callables`.

    `blank` is the test with an empty body, and `arguments` are values by parameter name.
    """

    def __init__(
        self, seeds: dict[str, Any], blank: str, material: Material, arguments: Any, seed: int
    ) -> None:
        self._seeds, self._blank = seeds, blank
        self._material, self._arguments = material, arguments
        self._rng = random.Random(seed)

    def calls(self, target: Any, count: int) -> list[Scenario]:
        hosts = [test for test, seed in self._seeds.items() if self._suits(target, seed)]
        found: dict[str, Scenario] = {}
        for number in range(3 * count):
            test = self._rng.choice(hosts) if hosts and number % 4 != 3 else self._blank
            if test in self._seeds and len(found) < count:
                scenario = self._call(target, test)
                found[identity(scenario)] = scenario
        return list(found.values())

    def _suits(self, target: Any, seed: Any) -> bool:
        needs = [("", target["owner"], False), *target["parameters"], *target["init"]]
        return any(
            _objects_for(each, hint, seed)
            for name, hint, _ in needs
            for each in (name, _item_of(name, hint))
        )

    def _call(self, target: Any, test: str) -> Scenario:
        seed, tags = self._seeds[test], set[str]()

        def arguments(parameters: list[Any]) -> str:
            return ", ".join(
                f"{name}=" * is_named + self._argument(name, hint, seed, tags)
                for name, hint, is_named in parameters
            )

        owner, name = target["owner"], target["name"]
        lines = [f"from {target['module']} import {owner or name}"]
        if not owner or name == "__init__":
            call = f"{owner or name}({arguments(target['parameters'])})"
        else:
            subject = owner if target["on_class"] else next(iter(_objects_for("", owner, seed)), "")
            if not subject:
                subject = "subject"
                lines.append(f"subject = {owner}({arguments(target['init'])})")
            call = f"{subject}.{name}"
            call += "" if target["is_property"] else f"({arguments(target['parameters'])})"
        function = steps.function_in(seed["code"])
        if target["is_async"] and isinstance(function, ast.AsyncFunctionDef):
            call = f"await {call}"
        elif target["is_async"]:
            lines, call = ["import asyncio", *lines], f"asyncio.run({call})"
        function.body += map(steps.statement, [*lines, call])
        return {"test": test, "code": steps.text_of(function), "fixtures": {}, "tags": sorted(tags)}

    def _argument(self, name: str, hint: str, seed: Any, tags: set[str]) -> str:
        choose = self._rng.choice
        known = [*self._arguments.get(name, ()), *map(try_literal, self._material.values_at(name))]
        item = _item_of(name, hint)
        items = [f"[{e}]" for e in (*_objects_for(item, "", seed), *self._arguments.get(item, ()))]
        sure = _objects_for(name, hint, seed) or list(filter(None, known)) or items
        if sure and self._rng.random() < 0.8:
            return str(choose(sure))
        words = f"{hint} {'path' * (name.endswith(('path', 'file', 'folder', 'dir')))}".lower()
        words += " list" * any(word in words for word in _ALSO_LISTS)
        kinds = [kind for kind in _BY_TYPE if kind in words and (kind != "path" or seed["has_tmp"])]
        if kinds:
            return choose(
                _BY_TYPE[min(kinds, key=lambda kind: (kind != "list", words.index(kind)))]
            )
        tags.add("guessed")
        given = [text for texts in self._arguments.values() for text in texts]
        lists = _BY_TYPE["list"] + [text for text in given if text[0] == "["]
        return choose(
            lists if name.endswith("s") and self._rng.random() < 0.6 else _ANYTHING + given
        )


def _objects_for(name: str, hint: str, seed: Any) -> list[str]:
    """The test's variables that have the parameter's name, or the class that it asks for."""
    wanted = hint.strip("'\"").rpartition(".")[2]
    is_plain = wanted in _BY_TYPE or wanted == "object"
    return [
        variable
        for variable, classes in seed["classes"].items()
        if variable.rpartition(".")[2] == name or (not is_plain and wanted in classes)
    ]


def _item_of(name: str, hint: str) -> str:
    """What one item of a parameter would be called."""
    return hint.removeprefix(_LIST_OF) if hint.startswith(_LIST_OF) else name.removesuffix("s")
