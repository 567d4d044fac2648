"""Small questions about Python that a person or a model wrote. Nothing here runs it."""

import ast
import builtins
import warnings
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import lru_cache

from traceback_bot.domain.text import split_lines

_MAX_NESTING = 100
BUILTINS = frozenset(dir(builtins)) | {"__name__"}

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def parse(source: str) -> ast.Module | None:
    """Parses the source. None if it is not Python, or is nested too deeply to walk."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    level: list[ast.AST] = [tree]
    for _ in range(_MAX_NESTING):
        level = [child for node in level for child in ast.iter_child_nodes(node)]
        if not level:
            return tree
    return None


def expression(source: str) -> ast.expr | None:
    match parse(source.strip()):
        case ast.Module(body=[ast.Expr(value=value)]):
            return value
    return None


def literal(source: str) -> tuple[object] | None:
    """The value of a literal, in a tuple because it may be None. None for any other text."""
    node = expression(source)
    if node is None or any(is_ellipsis(part) for part in ast.walk(node)):
        return None
    try:
        return (ast.literal_eval(node),)
    except (ValueError, TypeError, OverflowError):
        return None


def is_ellipsis(node: ast.AST) -> bool:
    return isinstance(node, ast.Constant) and node.value is ...


def has_blank(node: ast.AST) -> bool:
    """Whether a `...` stands for something left out. In an index or a definition it is code."""
    match node:
        case ast.Subscript(value=value):
            return has_blank(value)
        case ast.ImportFrom(level=3, module=None):
            return True
        case ast.Expr(value=ast.Constant()) | ast.FunctionDef() | ast.AsyncFunctionDef():
            return False
        case ast.ClassDef():
            return False
    return is_ellipsis(node) or any(map(has_blank, ast.iter_child_nodes(node)))


@lru_cache(maxsize=1024)
def canonical(source: str) -> str:
    """A text that is equal for two spellings of one expression."""
    node = expression(source)
    return source.strip() if node is None else unparse(node)


def unparse(node: ast.AST) -> str:
    try:
        return ast.unparse(node)
    except ValueError:  # an integer too long to print, or an f-string that cannot be spelled
        return "..."


def operand(source: str) -> str:
    """The expression, in brackets if it needs them beside an operator."""
    loose = (ast.BoolOp, ast.Compare, ast.IfExp, ast.Lambda, ast.NamedExpr, ast.Tuple)
    node = expression(source)
    negated = isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not)
    bracketed = isinstance(node, ast.Tuple) and unparse(node) == canonical(f"({source[1:-1]})")
    if (negated or isinstance(node, loose)) and not (bracketed and source.startswith("(")):
        return f"({source})"
    return source


def as_text(source: str) -> str:
    """An expression for what `print` would show of it."""
    match expression(source):
        case ast.Call(func=ast.Name(id="str" | "repr")):
            return source
    return f"str({source})"


def names_used(node: ast.AST) -> set[str]:
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}


def strings_in(node: ast.AST) -> set[str]:
    constants = (part for part in ast.walk(node) if isinstance(part, ast.Constant))
    return {part.value for part in constants if isinstance(part.value, str)}


def names_bound(node: ast.AST) -> set[str]:
    """The names that are bound anywhere in the node, at any depth."""
    return {name for part in ast.walk(node) for name in _binds(part)}


def _binds(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
        yield node.id
    elif isinstance(node, ast.alias):
        yield alias_name(node)
    elif isinstance(node, ast.arg):
        yield node.arg
    elif isinstance(node, (*_DEFINITIONS, ast.ExceptHandler, ast.MatchAs)) and node.name:
        yield node.name


def alias_name(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def callee(node: ast.AST) -> str:
    """The name of the outermost function or method that an expression calls."""
    for part in ast.walk(node):
        if isinstance(part, ast.Call):
            name = getattr(part.func, "attr", None) or getattr(part.func, "id", "")
            if name and (isinstance(part.func, ast.Attribute) or name not in BUILTINS):
                return name
    return ""


def has_call(node: ast.AST) -> bool:
    return any(isinstance(part, ast.Call) for part in ast.walk(node))


def likeness(a: str, b: str) -> float:
    """How alike two texts begin, from 0 to 1."""
    return SequenceMatcher(None, a[:300], b[:300], autojunk=False).ratio()


class Source:
    """Gives the author's own spelling of each node."""

    def __init__(self, text: str) -> None:
        self.lines = split_lines(text)

    def of(self, node: ast.stmt | ast.expr) -> str:
        decorators = getattr(node, "decorator_list", [])
        first = min(part.lineno for part in (node, *decorators))
        rows = [row.encode() for row in self.lines[first - 1 : node.end_lineno]]
        if isinstance(node, ast.stmt) and len(rows) > 1 and node.col_offset:
            return unparse(node)  # dedenting would change its strings
        rows[-1] = rows[-1][: node.end_col_offset]
        rows[0] = rows[0][node.col_offset :]
        text = b"\n".join(rows).decode()
        if isinstance(node, ast.expr) and len(rows) > 1 and expression(text) is None:
            return unparse(node)
        return text
