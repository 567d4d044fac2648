"""Questions about syntax trees that need no source text."""

from __future__ import annotations

import ast
from typing import Any, Union

Function = Union[ast.FunctionDef, ast.AsyncFunctionDef]
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)
LOOPS = (ast.For, ast.AsyncFor, ast.While)
JUMPS = (ast.Return, ast.Raise, ast.Break, ast.Continue)
FORMATTED: tuple[type, ...] = (ast.JoinedStr, getattr(ast, "TemplateStr", ast.JoinedStr))
BLOCKS = ("body", "orelse", "finalbody")

# The parser shares one object between all uses of these, so they have no place of their own.
_SHARED = frozenset({"ctx", "op", "ops"})

SYMBOLS: dict[type, str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%",
    ast.Pow: "**", ast.LShift: "<<", ast.RShift: ">>", ast.BitAnd: "&", ast.BitOr: "|",
    ast.BitXor: "^", ast.MatMult: "@", ast.And: "and", ast.Or: "or", ast.Eq: "==",
    ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Is: "is",
    ast.IsNot: "is not", ast.In: "in", ast.NotIn: "not in",
}  # fmt: skip
OPPOSITE = {
    "==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">",
    "is": "is not", "is not": "is", "in": "not in", "not in": "in", "and": "or", "or": "and",
}  # fmt: skip
BOUNDARY = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}


def children(node: ast.AST) -> list[ast.AST]:
    found: list[ast.AST] = []
    for name in node._fields:
        value = getattr(node, name, None)
        if name in _SHARED:
            continue
        if isinstance(value, ast.AST):
            found.append(value)
        elif isinstance(value, list):
            found += [item for item in value if isinstance(item, ast.AST)]
    return found


def last_name(node: ast.AST | None) -> str:
    """The last part of a name: `c` for `a.b.c`, and for a call of it."""
    if isinstance(node, ast.Call):
        return last_name(node.func)
    if isinstance(node, ast.Attribute):
        return node.attr
    return node.id if isinstance(node, ast.Name) else ""


def is_none(node: ast.AST | None) -> bool:
    return isinstance(node, ast.Constant) and node.value is None


def is_text(node: ast.AST | None) -> bool:
    return isinstance(node, FORMATTED) or (
        isinstance(node, ast.Constant) and isinstance(node.value, (str, bytes))
    )


def is_not(node: ast.AST | None) -> bool:
    return isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not)


def number(node: ast.AST | None) -> Any:
    """The value of an int or float literal with its sign, or else None."""
    if isinstance(node, ast.Constant):
        return node.value if type(node.value) in (int, float) else None
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        value = number(node.operand) if isinstance(node.operand, ast.Constant) else None
        return None if value is None else -value
    return None


def is_scalar(node: ast.AST | None) -> bool:
    """Whether a node is a single constant, or a number with its sign."""
    return isinstance(node, ast.Constant) or number(node) is not None


def is_condition(node: ast.AST, parent: ast.AST | None) -> bool:
    if isinstance(parent, ast.comprehension):
        return node in parent.ifs
    return node is getattr(parent, "test", None) or node is getattr(parent, "guard", None)


def block_of(statement: ast.AST, parent: ast.AST) -> list[ast.stmt]:
    blocks = (getattr(parent, name, None) for name in BLOCKS)
    return next(block for block in blocks if isinstance(block, list) and statement in block)


def is_literal(node: ast.AST) -> bool:
    """Whether a node is plain data, which may be a container."""
    try:
        ast.literal_eval(node)
    except (ValueError, TypeError, SyntaxError, RecursionError):
        return False
    return True


def is_docstring(node: ast.AST) -> bool:
    """Whether a statement is a bare constant, as a docstring or `...` is."""
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def first_line(node: Any) -> int:
    """The line on which a statement starts, counting its decorators."""
    return int([*getattr(node, "decorator_list", ()), node][0].lineno)
