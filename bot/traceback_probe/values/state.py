"""Finds the code whose effect may outlast a call, or depend on earlier calls."""

from __future__ import annotations

import ast

from traceback_probe.syntax.nodes import FUNCTIONS, last_name
from traceback_probe.syntax.source import parse

_CONSTRUCTORS = ("__init__", "__new__", "__post_init__")
_STATELESS_BASES = ("object", "ABC", "Generic", "Protocol", "NamedTuple", "Enum", "Exception")
_MUTATORS = {
    *("append", "appendleft", "extend", "insert", "add", "update", "setdefault", "sort", "write"),
    *("pop", "popleft", "popitem", "remove", "discard", "clear", "move_to_end", "reverse", "put"),
}


def stateful_lines(text: str) -> list[tuple[int, int]]:
    """The first and last line of each class whose objects change, and each function with state."""
    return [
        (node.lineno, node.end_lineno or node.lineno)
        for node in ast.walk(parse(text))
        if isinstance(node, (ast.ClassDef, *FUNCTIONS)) and _has_state(node)
    ]


def _has_state(node: ast.AST) -> bool:
    if not isinstance(node, ast.ClassDef):
        return any(isinstance(each, (ast.Global, ast.Nonlocal)) for each in ast.walk(node))
    bases = (base.value if isinstance(base, ast.Subscript) else base for base in node.bases)
    if any(last_name(base) not in _STATELESS_BASES for base in bases):
        return True  # what it inherits is out of sight
    methods = (n for n in node.body if isinstance(n, FUNCTIONS) and n.name not in _CONSTRUCTORS)
    return any(_changes_an_attribute(each) for method in methods for each in ast.walk(method))


def _changes_an_attribute(node: ast.AST) -> bool:
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
        return node.func.attr in _MUTATORS and _names_an_attribute(node.func.value)
    if isinstance(node, (ast.Attribute, ast.Subscript)) and not isinstance(node.ctx, ast.Load):
        return _names_an_attribute(node)
    return False


def _names_an_attribute(node: ast.AST) -> bool:
    """Such as `self.items` or `self.items[key]`."""
    while isinstance(node, ast.Subscript):
        node = node.value
    return isinstance(node, ast.Attribute)
