"""Calls that no test made, suggested by signatures: optional arguments and untested methods."""

from __future__ import annotations

import ast
import contextlib
import inspect
import itertools
import re
import sys
from collections.abc import Iterator
from inspect import Parameter
from typing import Any

from traceback_probe.calls.catalogue import module_path, spell_call, variable_stem
from traceback_probe.calls.program import Program, split, try_literal

Suggestion = tuple[str, bool]  # source, and whether a type was guessed
_BY_TYPE = {
    "bool": ["True", "False"],
    "int": ["2", "10"],
    "float": ["1.5", "20.0"],
    "str": ["'ab'", "'1'"],
    "bytes": ["b'ab'"],
    "list": ["[1, 2, 3]", "['a', 'b']"],
    "tuple": ["(1, 2)"],
    "set": ["{1, 2}"],
    "dict": ["{'a': 1, 'b': 2}"],
    "callable": ["abs", "len", "str"],
}
_ALIASES = {"iterable": "list", "sequence": "list", "collection": "list", "mapping": "dict"}
_ANYTHING = ["2", "'ab'", "[1, 2, 3]", "abs", "{'a': 1}"]
_MOST = 6


def further_calls(
    program: Program, names: dict[str, Any], result: object, methods: list[str]
) -> list[tuple[str, str, bool]]:
    found = [*_with_options(program, names), *_using(program, names, result, methods)]
    return [(*split(source), guessed) for source, guessed in found[:60]]


def _ours(value: object) -> bool:
    owner = value if inspect.isroutine(value) or inspect.isclass(value) else type(value)
    return bool(module_path(sys.modules.get(getattr(owner, "__module__", None) or "")))


def _parameters(function: Any) -> list[Parameter]:
    try:
        return list(inspect.signature(function).parameters.values())
    except (TypeError, ValueError):
        return []


def _with_options(program: Program, names: dict[str, Any]) -> Iterator[Suggestion]:
    for node in [each for each in program.nodes() if isinstance(each, ast.Call)][-4:]:
        with contextlib.suppress(Exception):
            callee = eval(program.text(node.func), names)
            given = {keyword.arg for keyword in node.keywords}
            for parameter in _parameters(callee)[len(node.args) :] if _ours(callee) else ():
                by_name = parameter.kind in (
                    Parameter.POSITIONAL_OR_KEYWORD,
                    Parameter.KEYWORD_ONLY,
                )
                if by_name and parameter.name not in given and parameter.name[0] != "_":
                    opened = program.text(node)[:-1] + (", " if node.args or given else "")
                    values, guessed = _values_for(parameter)
                    for value in values:
                        yield program.replace((node, f"{opened}{parameter.name}={value})")), guessed


def _values_for(parameter: Parameter) -> tuple[list[str], bool]:
    default = parameter.default
    if isinstance(default, bool):
        return [repr(not default)], False
    if default is not None and (written := try_literal(default)):
        return [written], False
    annotation = "" if parameter.annotation is Parameter.empty else str(parameter.annotation)
    if "Literal[" in annotation and (options := re.findall(r"'[\w -]*'", annotation)):
        return options, False
    words = [_ALIASES.get(word, word) for word in re.findall(r"[a-z]+", annotation.lower())]
    kind = next((word for word in words if word in _BY_TYPE), None)
    if kind is None:
        return _ANYTHING, True
    return _BY_TYPE[kind], kind not in ("bool", "int", "float", "str", "bytes")


def _using(
    program: Program, names: dict[str, Any], result: Any, methods: list[str]
) -> Iterator[Suggestion]:
    setup, expression = split(program.source)
    if expression.replace(".", "").isidentifier() and callable(result) and _ours(result):
        for arguments, guessed in _arguments(result, ""):
            yield f"{setup}\n{expression}({', '.join(arguments)})", guessed
    label = variable_stem(result)
    label = "result" if label in names or label in sys.modules else label
    holders = [(f"{setup}\n{label} = {expression}", label, result)]
    holders += [(program.source, name, held) for name, held in names.items() if name[0] != "_"]
    for before, name, held in holders:
        if inspect.isroutine(held) or inspect.isclass(held) or not _ours(held):
            continue
        for method in methods:
            member = getattr(type(held), method, None)
            if callable(member) and _ours(member) and method not in ("__init__", "__new__"):
                for arguments, guessed in _arguments(getattr(held, method), name):
                    yield f"{before}\n{spell_call(name, method, arguments)}", guessed


def _arguments(function: Any, receiver: str) -> Iterator[tuple[list[str], bool]]:
    choices, guessed = [], False
    for parameter in _parameters(function):
        if parameter.default is Parameter.empty and parameter.kind != Parameter.VAR_KEYWORD:
            values, unsure = _values_for(parameter)
            label = f"{parameter.name}=" if parameter.kind == Parameter.KEYWORD_ONLY else ""
            alike = [receiver] if receiver and parameter.name == "other" else []
            choices.append([label + value for value in alike + values])
            guessed = guessed or unsure
    combinations = list(itertools.islice(itertools.product(*choices), 200))
    for arguments in combinations[:: 1 + len(combinations) // (4 * _MOST)]:
        yield list(arguments), guessed
