"""What direct calls start from, apart from recorded tests.

That is a file's doctests, the code that reads a changed constant, the values in the source and in
its running frames, and calls that signatures suggest.
"""

from __future__ import annotations

import ast
import builtins
import contextlib
import doctest
import inspect
import itertools
import re
import sys
from collections.abc import Iterator
from inspect import Parameter
from typing import Any

from traceback_probe.calls.catalogue import module_path, spell_call, variable_stem
from traceback_probe.calls.program import Program, names_bound, names_read, split, tidy
from traceback_probe.syntax.nodes import DEFINITIONS, FUNCTIONS, is_docstring
from traceback_probe.values import literal, try_literal

_LONGEST = 40
_MOST_VALUES = 80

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
_BY_NAME = (Parameter.POSITIONAL_OR_KEYWORD, Parameter.KEYWORD_ONLY)
_ANYTHING = ["2", "'ab'", "[1, 2, 3]", "abs", "{'a': 1}"]
_MOST_COMBINATIONS = 24


def doctest_calls(text: str, module: str, lines: list[int]) -> list[tuple[str, str, bool]]:
    """The examples in a file's docstrings, as calls that stand alone.

    The last field says whether the docstring belongs to something that holds one of `lines`.
    """
    tree = ast.parse(text)
    defined = {name for statement in tree.body for name in names_bound(statement)}
    found = []
    for node in ast.walk(tree):
        docstring = ast.get_docstring(node) if isinstance(node, (ast.Module, *DEFINITIONS)) else ""
        if docstring and ">>>" in docstring:
            span = range(getattr(node, "lineno", 0), getattr(node, "end_lineno", 0) + 1)
            own = any(line in span for line in lines)
            with contextlib.suppress(ValueError):
                examples = doctest.DocTestParser().get_examples(docstring)
                found += [(*call, own) for call in _calls(examples, module, defined)]
    return found


def _calls(
    examples: list[doctest.Example], module: str, defined: set[str]
) -> Iterator[tuple[str, str]]:
    setup: list[ast.stmt] = []
    for example in examples:
        try:
            *before, last = ast.parse(example.source).body
        except (SyntaxError, ValueError):
            continue
        setup += before
        asked = _asked(last)
        if asked is not None:
            body = [*setup, ast.Expr(asked)]
            bound = {name for statement in body for name in names_bound(statement)}
            free = sorted({name for statement in body for name in names_read(statement)} - bound)
            imports = [
                f"from {module} import {name}" if name in defined else f"import {name}"
                for name in free
                if name in defined or name == module.partition(".")[0]
                if name in defined or not hasattr(builtins, name)
            ]
            yield split(tidy("\n".join([*imports, *map(ast.unparse, body)])))
        if not example.want:
            setup.append(last)


def _asked(statement: ast.stmt) -> ast.expr | None:
    value = statement.value if isinstance(statement, (ast.Expr, ast.Assign)) else None
    if isinstance(value, ast.Call) and ast.unparse(value.func) == "print" and len(value.args) == 1:
        return value.args[0]
    return None if value is None or isinstance(value, (ast.Constant, ast.List, ast.Dict)) else value


def readers(text: str, lines: list[int], names: list[str]) -> tuple[list[str], list[int]]:
    """Finds where a change to a constant, a table or an import takes effect.

    Gives the names that `lines` set or that derive from `names`, and the lines of functions that
    use them.
    """
    tree = ast.parse(text)
    affected = set(names)
    for statement in _outer_statements(tree):
        span = range(statement.lineno, (statement.end_lineno or 0) + 1)
        derives = any(name in affected for name, _ in _mentions(statement))
        if any(line in span for line in lines) or (derives and names_bound(statement)):
            affected.update(_sets(statement))
    functions = (node for node in ast.walk(tree) if isinstance(node, FUNCTIONS))
    found = {line for node in functions for name, line in _mentions(node) if name in affected}
    return sorted(affected), sorted(found)


def _outer_statements(node: ast.AST) -> Iterator[ast.stmt]:
    """The simple statements that run on import."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, FUNCTIONS):
            continue
        if hasattr(child, "body") and not isinstance(child, ast.expr):
            yield from _outer_statements(child)
        elif isinstance(child, ast.stmt):
            yield child


def _mentions(node: ast.AST) -> Iterator[tuple[str, int]]:
    for each in ast.walk(node):
        if isinstance(each, (ast.Name, ast.Attribute)):
            yield (each.id if isinstance(each, ast.Name) else each.attr), each.lineno


def _sets(statement: ast.stmt) -> list[str]:
    """The names that a statement sets. `TABLE[key] = 1` and `TABLE.update(...)` set TABLE."""
    return names_bound(statement) or [name for name, _ in _mentions(statement)][:2]


def in_source(text: str, lines: list[int]) -> tuple[list[str], list[str]]:
    """The literals on those lines, and those in the functions around them."""
    near: list[Any] = []
    around: list[Any] = []
    tree = ast.parse(text)
    outermost = set(tree.body)
    for node in ast.walk(tree):
        is_scope = isinstance(node, FUNCTIONS) or node in outermost
        if not is_scope or isinstance(node, ast.ClassDef) or not isinstance(node, ast.stmt):
            continue
        if any(node.lineno <= line <= (node.end_lineno or 0) for line in lines):
            for line, value in _constants(node):
                (near if line in lines else around).append(value)
    return harvested(near), harvested(around)


def _constants(node: ast.AST) -> Iterator[tuple[int, Any]]:
    if is_docstring(node) or isinstance(node, ast.Raise):
        return
    if isinstance(node, (ast.Constant, ast.UnaryOp, ast.BinOp)):
        value = _folded(node)
        if value is not None:
            yield node.lineno, value
    for child in ast.iter_child_nodes(node):
        yield from _constants(child)


def _folded(node: ast.expr) -> Any:
    """The value of a constant expression, since `60 * 60` and `10**6` are boundaries too."""
    if isinstance(node, ast.Constant):
        return node.value
    parts = [each for each in ast.walk(node) if isinstance(each, ast.expr)]
    leaves = [each for each in parts if not isinstance(each, (ast.UnaryOp, ast.BinOp))]
    values: list[Any] = [getattr(each, "value", None) for each in leaves]
    grows = sum(isinstance(each, (ast.Pow, ast.LShift)) for each in ast.walk(node))
    numeric = [value for value in values if type(value) in (int, float)]
    if len(numeric) < len(values) or grows > 1 or (grows and max(numeric) > 1024):
        return None
    try:
        return eval(compile(ast.Expression(node), "<constant>", "eval"))
    except (ArithmeticError, TypeError, ValueError):
        return None


def harvested(values: list[Any]) -> list[str]:
    """The short numbers and strings within some values, as source."""
    found = (literal(each) for value in values for each in _scalars(value, 0))
    return list(dict.fromkeys(itertools.islice(found, 10 * _MOST_VALUES)))[:_MOST_VALUES]


def _scalars(value: Any, depth: int) -> Iterator[Any]:
    kind = type(value)
    is_number = kind is float or (kind is int and value.bit_length() < 400)
    if is_number or (kind in (str, bytes) and len(value) <= _LONGEST):
        yield value
    elif kind is re.Pattern and isinstance(value.pattern, str):
        yield from _fragments(value.pattern)
    elif kind in (list, tuple, set, frozenset, dict) and depth < 3:
        for item in list(itertools.islice(value.items() if kind is dict else value, 24)):
            yield from _scalars(item, depth + 1)


def _fragments(pattern: str) -> list[str]:
    """The words and the punctuation that a regular expression looks for."""
    bare = re.sub(r"\(\?P?<\w+>|\\[A-Za-z]|\[\^?[^]]*-[^]]*\]|#.*", " ", pattern)
    pairs = re.findall(r"\\(\W)|(\w+|[-,:;/@=<>!'\"%&~])", bare)
    return list(dict.fromkeys(escaped or plain for escaped, plain in pairs))[:12]


def further_calls(
    program: Program, names: dict[str, Any], result: object, methods: list[str]
) -> list[tuple[str, str, bool]]:
    """Calls that no test made: with one more optional argument, or of one of the `methods`.

    `names` and `result` are what running the program gave. The last field of each call says whether
    a type was guessed.
    """
    found = [*_with_options(program, names), *_using(program, names, result, methods)]
    return [(*split(source), guessed) for source, guessed in found[:60]]


def _with_options(program: Program, names: dict[str, Any]) -> Iterator[Suggestion]:
    for node in [each for each in program.nodes() if isinstance(each, ast.Call)][-4:]:
        with contextlib.suppress(Exception):
            callee = eval(program.text(node.func), names)
            given = {keyword.arg for keyword in node.keywords}
            for parameter in _parameters(callee)[len(node.args) :] if _ours(callee) else ():
                by_name = parameter.kind in _BY_NAME
                if by_name and parameter.name not in given and parameter.name[0] != "_":
                    opened = program.text(node)[:-1] + (", " if node.args or given else "")
                    values, guessed = _values_for(parameter)
                    for value in values:
                        yield program.replace((node, f"{opened}{parameter.name}={value})")), guessed


def _parameters(function: Any) -> list[Parameter]:
    try:
        return list(inspect.signature(function).parameters.values())
    except (TypeError, ValueError):
        return []


def _ours(value: object) -> bool:
    owner = value if inspect.isroutine(value) or inspect.isclass(value) else type(value)
    return bool(module_path(sys.modules.get(getattr(owner, "__module__", None) or "")))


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
    for arguments in combinations[:: 1 + len(combinations) // _MOST_COMBINATIONS]:
        yield list(arguments), guessed
