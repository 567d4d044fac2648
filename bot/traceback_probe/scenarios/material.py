"""What variation draws on: the literals of a test, and the values that the project itself uses."""

from __future__ import annotations

import ast
import builtins
import contextlib
import random
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from traceback_probe.calls.seeds import in_source
from traceback_probe.scenarios import steps
from traceback_probe.scenarios.steps import FAULT, names_bound_by
from traceback_probe.syntax.nodes import (
    DEFINITIONS,
    Function,
    is_docstring,
    is_literal,
    is_none,
    last_name,
)
from traceback_probe.syntax.source import parse
from traceback_probe.values import is_number

# Their strings name code, and are not data.
_NAMES_CODE = {"patch", "object", "setattr", "delattr", "getattr", "hasattr", "importorskip"}
_NAMES_CODE |= {"simplefilter", "getfixturevalue", "import_module", "executescript", "sleep"}
_MOST_KNOWN = 60
_MOST_NAMED_LITERALS = 40


class Slot(NamedTuple):
    """A literal in a function."""

    number: int  # its place in `ast.walk`
    step: int
    value: Any
    name: str  # equal for literals that play the same part, such as `fee|0` for `fee(3)`
    is_argument: bool


class Material:
    """The values that the changed code and the tests use, by the part that they play.

    `changed` holds [module, text, changed lines] for both versions of each changed file.
    """

    def __init__(self, changed: list[Any], tests: dict[str, str], subclasses: list[Any]) -> None:
        self.near: list[Any] = []  # the literals on the changed lines
        self.around: list[Any] = []  # and in the functions around them
        self.limits: list[tuple[Any, bool]] = []  # each with whether it limits a length
        self.errors: list[tuple[str, str]] = []  # that changed code catches, each with its import
        self.optional_keys: set[str] = set()
        self.subclasses = subclasses
        self.uses_numpy = any(module and "numpy" in text for module, text, _ in changed)
        self._values: defaultdict[str, dict[str, Any]] = defaultdict(dict)
        self._code: defaultdict[tuple[str, str], dict[str, None]] = defaultdict(dict)
        self._keywords: defaultdict[str, set[str]] = defaultdict(set)
        self._tails: defaultdict[str, dict[tuple[str, ...], None]] = defaultdict(dict)
        for module, text, lines in changed:
            with contextlib.suppress(SyntaxError, ValueError):
                self._read_source(module, text, lines) if module else self._read_data(text, lines)
        for file, text in tests.items():
            with contextlib.suppress(SyntaxError, ValueError):
                self._read_tests(file, parse(text))

    def values_at(self, slot: str) -> list[Any]:
        """The literals that tests give in that part."""
        return list(self._values.get(slot, {}).values()) if slot.strip("|[]") else []

    def code_at(self, slot: str, file: str) -> list[str]:
        """Other expressions that the tests of one file give there."""
        return list(self._code.get((slot, file), ()))

    def keywords_of(self, call: ast.Call) -> set[str]:
        """The arguments that tests pass by name to a function of that name."""
        return self._keywords[last_name(call)]

    def tails_of(self, call: ast.Call) -> list[tuple[str, ...]]:
        """The last one or two literals that tests pass to a function of that name."""
        return list(self._tails[last_name(call)])

    def _read_source(self, module: str, text: str, lines: list[int]) -> None:
        near, around = in_source(text, lines)
        self.near += [ast.literal_eval(each) for each in near if "float(" not in each]
        self.around += [ast.literal_eval(each) for each in around if "float(" not in each]
        tree = parse(text)
        for function in steps.definitions_in(tree):
            if any(function.lineno <= line <= (function.end_lineno or 0) for line in lines):
                for node in ast.walk(function):
                    self._read_node(module, node, getattr(node, "lineno", 0) in lines)

    def _read_node(self, module: str, node: Any, is_changed: bool) -> None:
        if isinstance(node, ast.Compare) and is_changed:
            self.limits += [each for each in _limits_in(node) if each not in self.limits]
        if isinstance(node, ast.Constant) and is_changed and isinstance(node.value, bool):
            self.near.append(node.value)
        elif isinstance(node, ast.Compare) and is_changed and is_none(node.comparators[0]):
            self.near.append(None)
        elif isinstance(node, ast.Call) and last_name(node) in ("get", "pop", "setdefault"):
            self.optional_keys.update(getattr(each, "value", "") for each in node.args[:1])
        elif isinstance(node, ast.Compare) and isinstance(node.ops[0], (ast.In, ast.NotIn)):
            self.optional_keys.add(getattr(node.left, "value", ""))
        elif isinstance(node, ast.ExceptHandler) and node.type:
            for caught in getattr(node.type, "elts", [node.type]):
                name = ast.unparse(caught)
                root = name.partition(".")[0]
                needs = "" if hasattr(builtins, root) else f"from {module} import {root}"
                error = needs, f"{name}({FAULT!r})"
                self.errors += [error] if error not in self.errors and name != "Exception" else []

    def _read_data(self, text: str, lines: list[int]) -> None:
        """Takes the words and numbers on a data file's changed lines: callers may ask for them."""
        rows = text.splitlines()
        changed = " ".join(rows[n - 1] for n in lines if n <= len(rows))
        words = re.findall(r"[^\W\d]\w*|\d+", changed)
        beside = dict.fromkeys(re.findall(r"[^\W\d]\w{2,}", text))
        # A new key may capture those that it resembles, wherever they stand.
        alike = [word for word in beside if any(_resemble(word, new) for new in words)]
        self.around += alike[:_MOST_NAMED_LITERALS]
        values = [int(word) if word.isdigit() else word for word in dict.fromkeys(words)]
        self.near += values[:_MOST_NAMED_LITERALS]

    def _read_tests(self, file: str, tree: ast.Module) -> None:
        shared = set(dir(builtins)).union(*map(names_bound_by, tree.body))
        for call in steps.calls_in(tree):
            self._keywords[last_name(call)].update(each.arg for each in call.keywords if each.arg)
            for tail in (call.args[-1:], call.args[-2:]):
                if tail and all(map(is_literal, tail)):
                    self._tails[last_name(call)][tuple(map(ast.unparse, tail))] = None
        for function in steps.definitions_in(tree):
            own = steps.local_names(function)
            own |= {n.name for n in ast.walk(function) if isinstance(n, DEFINITIONS)}
            for node, name, _ in [*_parts(function, "", set()), *_table_cells(function)]:
                if not name.strip("|[]") or getattr(node, "end_lineno", 0) - node.lineno > 12:
                    continue
                if is_literal(node):
                    for key in (name, name.partition("|")[2]):
                        if len(self._values[key]) < _MOST_KNOWN:
                            self._values[key][ast.unparse(node)] = ast.literal_eval(node)
                elif steps.names_in(node) <= shared - own and len(text := ast.unparse(node)) < 120:
                    for key in (name, keyword_slot(name)):
                        self._code[key, file][text] = None


def _limits_in(node: ast.Compare) -> Iterator[tuple[Any, bool]]:
    """The numbers that something is held to be above or below, and whether that is a length."""
    for left, operator, right in zip([node.left, *node.comparators], node.ops, node.comparators):
        if isinstance(operator, (ast.Lt, ast.LtE, ast.Gt, ast.GtE)):
            for one, other in ((left, right), (right, left)):
                if is_literal(one) and is_number(limit := ast.literal_eval(one)):
                    yield limit, isinstance(other, ast.Call) and last_name(other) == "len"


def _resemble(one: str, other: str) -> bool:
    return one != other and min(len(one), len(other)) > 2 and (one in other or other in one)


def _parts(node: Any, name: str, skip: set[ast.stmt]) -> Iterator[tuple[Any, str, bool]]:
    """The expressions under a node that hold data, each with the name of its part."""
    for child, part in _named_children(node, name):
        if child not in skip:
            if isinstance(child, ast.expr) and not isinstance(child, ast.Starred):
                yield child, part, isinstance(node, ast.Call)
            if not (isinstance(child, ast.UnaryOp) and is_literal(child)):
                yield from _parts(child, part, skip)


def _named_children(node: Any, name: str) -> Iterator[tuple[Any, str]]:
    if isinstance(node, ast.Call):
        names_code = last_name(node) in _NAMES_CODE
        yield node.func, ""
        for place, argument in enumerate(node.args):
            if not (names_code and isinstance(argument, ast.Constant) and place < 2):
                yield argument, slot_name(node, place)
        yield from ((keyword.value, slot_name(node, keyword.arg)) for keyword in node.keywords)
    elif isinstance(node, ast.Dict):
        for key, value in zip(node.keys, node.values):
            text = getattr(key, "value", "")
            if isinstance(text, str) and re.search(r"\w[./ ]\w", text):  # data, and not a field
                yield key, f"{name}[key]"
            yield value, f"|{text}"
    elif isinstance(node, (ast.List, ast.Tuple, ast.Set)):
        is_row = isinstance(node, ast.Tuple)
        yield from ((each, f"{name}[{n if is_row else ''}]") for n, each in enumerate(node.elts))
    elif isinstance(node, ast.Assign):
        yield node.value, f"|{last_name(node.targets[0])}"
    elif isinstance(node, ast.Subscript):
        yield node.value, ""
    elif not isinstance(node, (ast.JoinedStr, ast.arg)) and not is_docstring(node):
        yield from ((child, "") for child in ast.iter_child_nodes(node))


def _table_cells(function: Function) -> Iterator[tuple[Any, str, bool]]:
    """A parameter's values, under the name that it has once a case is written into the test."""
    for table in function.decorator_list:
        given = getattr(table, "args", [])
        if last_name(table) == "parametrize" and len(given) > 1 and is_literal(given[0]):
            names = steps.parameter_names(ast.literal_eval(given[0]))
            for row in getattr(given[1], "elts", ()):
                cells = getattr(row, "elts", ()) if names[1:] else [row]
                cells = row.args if last_name(row) == "param" else cells
                yield from ((cell, f"|{name}", False) for name, cell in zip(names, cells))


def sample(rng: random.Random, values: Iterable[Any], count: int) -> list[Any]:
    """Draws up to `count` different values, which need not be hashable."""
    distinct = list({repr(each): each for each in values}.values())
    return rng.sample(distinct, min(count, len(distinct)))


def slots(function: Function) -> list[Slot]:
    """The literals in a function's steps."""
    return [
        slot._replace(value=ast.literal_eval(slot.value))
        for slot in _expressions(function)
        if is_literal(slot.value) and ast.literal_eval(slot.value) is not Ellipsis
    ]


def _expressions(function: Function) -> Iterator[Slot]:
    """A slot for each expression that holds data, with its node for a value."""
    numbers = {node: number for number, node in enumerate(ast.walk(function))}
    found = steps.steps_of(function.body)
    inner = {node for node, _ in found}
    for step, (statement, _) in enumerate(found):
        if not steps.is_mock_check(statement):
            for node, name, is_argument in _parts(statement, "", inner - {statement}):
                yield Slot(numbers[node], step, node, name, is_argument)


def built_values(function: Function) -> list[Slot]:
    """The values such as `fields.Str()` or `Mode.FAST`, which need none of the test's variables."""
    own = steps.local_names(function)
    own = {name for name in own if not name.isupper()}  # the module's constants are written in
    return [
        slot
        for slot in _expressions(function)
        if slot.name.strip("|[]") and not is_literal(slot.value)
        if not steps.names_in(slot.value) & own
    ]


def slot_name(call: ast.Call, place: object) -> str:
    return f"{last_name(call)}|{place}"


def keyword_slot(name: str) -> str:
    """Widens `get|headers` to `|headers`, that keyword of any function. A position stays."""
    place = name.partition("|")[2]
    return f"|{place}" if place.isidentifier() else name
