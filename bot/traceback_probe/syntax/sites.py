"""Walks the nodes of a file that do something when it runs: the sites of mutants and repairs.

The walk leaves out what no test should be expected to notice:

- calls to a logger, and an `if` that only leads to such calls;
- docstrings, annotations, type aliases, `TypeVar`s, overloads and `if TYPE_CHECKING:` blocks;
- `__all__`, `__version__` and similar metadata, and the messages of `assert`;
- code that cannot be reached.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from traceback_probe.syntax.nodes import (
    BLOCKS,
    DEFINITIONS,
    FORMATTED,
    FUNCTIONS,
    JUMPS,
    children,
    is_docstring,
    last_name,
)
from traceback_probe.syntax.source import Source

_LEVELS = frozenset(
    {"debug", "info", "warning", "warn", "error", "exception", "critical", "fatal", "log"}
    | {"trace", "success", "isEnabledFor"}
)
_LOGGER = re.compile(r"(?:^|_)(?:log|logging)$|logger$", re.IGNORECASE)
_MAKES_LOGGER = frozenset({"getLogger", "get_logger"})
_MAKES_TYPE = frozenset({"TypeVar", "ParamSpec", "TypeVarTuple", "NewType", "TypeAliasType"})
_GENERICS = frozenset(
    {"Union", "Optional", "Literal", "Callable", "Annotated", "Type", "Tuple", "List", "Dict"}
    | {"Set", "Iterable", "Iterator", "Sequence", "Mapping", "Generic", "Protocol"}
    | {"tuple", "list", "dict", "set", "frozenset", "type"}
)
_RELEASE_FACTS = frozenset(
    {"__version__", "__version_info__", "__version_tuple__", "__date__", "__author__", "__email__"}
    | {"__license__", "__copyright__", "__credits__", "__maintainer__", "__url__"}
)
_METADATA = _RELEASE_FACTS | {
    "__all__", "__docformat__", "__doc__", "__lazy_modules__", "TYPE_CHECKING"
}  # fmt: skip


class Site(NamedTuple):
    node: ast.AST
    scope: str  # the qualified name of the function or class that it is written in
    import_time: bool


def sites(source: Source) -> Iterator[Site]:
    """Each site, parents first. A function's defaults and decorators are in its scope by name.

    They run outside it, though, so they may be `import_time` code.
    """
    loggers = _logger_names(source.tree)
    stack: list[tuple[ast.AST, str, str, bool]] = [(source.tree, "", "", True)]
    while stack:
        node, scope, prefix, import_time = stack.pop()
        if not isinstance(node, (ast.Name, ast.Constant)) and _is_inert(node, loggers):
            continue
        if isinstance(node, DEFINITIONS):
            scope = prefix + node.name
            prefix = scope + (".<locals>." if isinstance(node, FUNCTIONS) else ".")
        if source.is_located(node) and not _is_wrapper(source, node):
            yield Site(node, scope, import_time)
        opens_function = isinstance(node, FUNCTIONS)
        for child in reversed(_live_children(node)):
            inside = opens_function and isinstance(child, ast.stmt)
            stack.append((child, scope, prefix, import_time and not inside))


def _is_inert(node: ast.AST, loggers: frozenset[str]) -> bool:
    if isinstance(node, ast.stmt) and (is_prose(node) or is_metadata(node)):
        return True
    return is_typing(node) or _is_logging(node, loggers)


def _is_wrapper(source: Source, node: ast.AST) -> bool:
    """Whether it only holds live code, as `if TYPE_CHECKING` with an `else` or an f-string does."""
    if node in source.fstring:
        parent = source.parent[node]
        return isinstance(parent, FORMATTED) or node is getattr(parent, "format_spec", None)
    return is_type_checking(node)


def _live_children(node: ast.AST) -> list[ast.AST]:
    below = children(node)
    if not below:
        return below
    dead = set(_dead_children(node))
    return [child for child in below if child not in dead]


def _dead_children(node: ast.AST) -> Iterator[object]:
    if isinstance(node, ast.expr):
        if isinstance(node, ast.Call) and last_name(node) == "cast" and len(node.args) == 2:
            yield from node.args[:1] if _is_typing_cast(node.func) else ()
        return
    for name in ("annotation", "returns", "msg"):
        yield getattr(node, name, None)
    yield from getattr(node, "type_params", ())
    yield from getattr(
        node, "keys", ()
    )  # of a mapping pattern, where a duplicate is a syntax error
    if isinstance(node, (ast.If, ast.While)):
        if is_type_checking(node):
            yield from (node.test, *node.body)
        elif isinstance(node.test, ast.Constant):
            yield from node.orelse if node.test.value else node.body
    for name in BLOCKS:
        block = getattr(node, name, ())
        jump = next((i for i, inner in enumerate(block) if isinstance(inner, JUMPS)), len(block))
        yield from block[jump + 1 :]


def _is_typing_cast(function: ast.expr) -> bool:
    return not isinstance(function, ast.Attribute) or last_name(function.value) in ("typing", "t")


def is_prose(node: ast.AST) -> bool:
    """Whether a statement is a docstring, `...` or `pass`."""
    return isinstance(node, ast.Pass) or is_docstring(node)


def is_type_checking(node: ast.AST) -> bool:
    return isinstance(node, ast.If) and last_name(node.test) == "TYPE_CHECKING"


def is_typing(node: ast.AST) -> bool:
    if isinstance(node, ast.Subscript):
        name = last_name(node.value)
        return name in _GENERICS and name[0].isupper()
    if isinstance(node, ast.Call):
        return last_name(node) in _MAKES_TYPE
    if isinstance(node, ast.AnnAssign):
        return last_name(node.annotation) == "TypeAlias"
    if isinstance(node, ast.Assign):
        return _is_alias(node.value) and last_name(node.targets[0]).lstrip("_")[:1].isupper()
    if isinstance(node, FUNCTIONS):
        return any(last_name(decorator) == "overload" for decorator in node.decorator_list)
    return type(node).__name__ == "TypeAlias"


def _is_alias(node: ast.expr) -> bool:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitOr):
        return any(
            _is_alias(side) or last_name(side) in ("str", "int", "float", "bytes")
            for side in (node.left, node.right)
        )
    return isinstance(node, ast.Subscript) and last_name(node.value) in _GENERICS


def is_metadata(node: ast.AST) -> bool:
    target = node.targets[0] if isinstance(node, ast.Assign) else getattr(node, "target", None)
    return isinstance(target, ast.Name) and target.id in _METADATA


def is_release_fact(node: ast.AST) -> bool:
    """Whether it is such as `__version__ = "1.2"`. One that is computed is code."""
    if not isinstance(node, ast.Assign) or last_name(node.targets[0]) not in _RELEASE_FACTS:
        return False
    parts = node.value.elts if isinstance(node.value, (ast.Tuple, ast.List)) else [node.value]
    return is_metadata(node) and all(isinstance(part, ast.Constant) for part in parts)


def _logger_names(tree: ast.Module) -> frozenset[str]:
    return frozenset(
        last_name(node.targets[0])
        for node in tree.body
        if isinstance(node, ast.Assign) and last_name(node.value) in _MAKES_LOGGER
    )


def _is_logging(node: ast.AST, loggers: frozenset[str]) -> bool:
    """A call to a logger, or a statement that only leads to such calls."""
    if isinstance(node, (ast.Expr, ast.Assign, ast.Await)):
        return _is_logging(node.value, loggers)
    if isinstance(node, ast.If):
        # A call in the condition may be the real work, as in `if not save(): log.error(...)`.
        return all(_is_logging(inner, loggers) for inner in node.body + node.orelse) and all(
            _is_logging(inner, loggers) or last_name(inner) in ("len", "isinstance")
            for inner in ast.walk(node.test)
            if isinstance(inner, (ast.Call, ast.NamedExpr))
        )
    if not isinstance(node, ast.Call):
        return False
    if last_name(node) in _MAKES_LOGGER:
        return True
    if not isinstance(node.func, ast.Attribute) or node.func.attr not in _LEVELS:
        return False
    receiver = last_name(node.func.value)
    return receiver in loggers or bool(_LOGGER.search(receiver))
