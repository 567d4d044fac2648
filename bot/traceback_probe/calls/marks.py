"""Rewrites a file so that a direct call tells how near it came to a change or a mutant.

`mark` notes which statements ran, and which *spots* were evaluated. A spot is a span of code, since
a line is too coarse: in `a and b` the line runs whether or not `b` does.

`watch_decision` goes further for one mutant. That hundreds of inputs evaluated `size <= limit` says
nothing about `size < limit` unless one of them had the two equal. So it notes which way the
*decision* around the mutant went, and how near the operands came. A decision is a condition, an
`except` clause, or a call that chooses, such as `min`.

Scenarios have marks of another kind, which pair up across two versions: see `scenarios/paths.py`.
"""

from __future__ import annotations

import ast
import builtins
import sys
from collections.abc import Iterator
from typing import Any

from traceback_probe.syntax.nodes import FUNCTIONS, is_condition, is_docstring, is_not, last_name
from traceback_probe.syntax.source import Source, Span, parse
from traceback_probe.values import try_literal

Position = tuple[int, int, int, int]  # line, column, end line, end column, as in a Mutant
_NO_WRAP = (ast.Starred, ast.Slice, ast.FormattedValue)
_MAX_HARVEST = 60

_MOST_WAYS = 200

_CHOOSING = frozenset({"min", "max", "abs", "isinstance", "issubclass"})
_JOINING = (ast.BinOp, ast.UnaryOp, ast.Tuple, ast.List, ast.Set)
_ORDERS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE)

# What the rewritten code has noted since the call began.
statements: set[int] = set()
spots: set[int] = set()
harvest: list[Any] | None = None  # when a list, it gets the locals at each spot

_ways: list[str] = []
_gaps: dict[str, float] = {}  # for each comparison, how near its operands came, in whole numbers
_operands: list[Any] = []


def mark(text: str, filename: str, spans: dict[int, Position], salt: int) -> ast.Module:
    """Parses a file, and adds the calls that note its statements and the numbered `spans`.

    A span whose column is 0 means the statement on that line. `salt` keeps the statements of
    different files apart.
    """
    tree = ast.parse(text, filename)
    lines = text.encode(errors="replace").splitlines()
    wanted: dict[ast.AST, list[int]] = {}
    for number, span in spans.items():
        node = _locate(tree, lines, span)
        if node is not None:
            wanted.setdefault(node, []).append(number)
    _rewrite(tree, wanted, salt, inside=False)
    return ast.fix_missing_locations(tree)


def _locate(tree: ast.Module, lines: list[bytes], span: Position) -> ast.AST | None:
    """The smallest node around a span that can take a mark."""

    def offset(line: int, column: int) -> tuple[int, int]:
        text = lines[line - 1].decode() if line <= len(lines) else ""
        return line, len(text[: column - 1].encode())

    whole_line = span[1] == 0
    start = (span[0], sys.maxsize) if whole_line else offset(span[0], span[1])
    end = (span[0], 0) if whole_line else offset(span[2], span[3])
    node: ast.AST = tree
    best: ast.AST | None = None
    sealed = whole_line  # true once no deeper expression can be wrapped
    while child := next((c for c in _children(node) if _holds(c, start, end)), None):
        sealed = sealed or isinstance(node, ast.JoinedStr)
        is_pattern = type(child).__name__.startswith("Match") and not isinstance(child, ast.stmt)
        sealed = sealed or is_pattern
        if isinstance(child, ast.stmt):
            best, sealed = child, whole_line
        elif isinstance(child, ast.ExceptHandler) or (not sealed and _can_wrap(child)):
            best = child
        node = child
    return best


def _children(node: ast.AST) -> Iterator[ast.AST]:
    for child in ast.iter_child_nodes(node):
        if hasattr(child, "lineno"):
            yield child
        else:
            yield from _children(child)


def _holds(node: Any, start: tuple[int, int], end: tuple[int, int]) -> bool:
    first = min([node, *getattr(node, "decorator_list", ())], key=lambda each: each.lineno)
    low, high = (first.lineno, first.col_offset), (node.end_lineno, node.end_col_offset)
    return low <= start and end <= high


def _can_wrap(node: ast.AST) -> bool:
    loads = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
    sliced = isinstance(node, ast.Tuple) and any(isinstance(e, ast.Slice) for e in node.elts)
    return isinstance(node, ast.expr) and loads and not sliced and not isinstance(node, _NO_WRAP)


def _rewrite(node: ast.AST, wanted: dict[ast.AST, list[int]], salt: int, inside: bool) -> None:
    inside = inside or isinstance(node, FUNCTIONS)

    def visit(child: Any) -> list[Any]:
        if not isinstance(child, ast.AST):
            return [child]
        _rewrite(child, wanted, salt, inside)
        calls = [_call("__tb_spot__", number, child) for number in wanted.get(child, ())]
        if isinstance(child, ast.expr) and calls:
            return [ast.copy_location(ast.BoolOp(ast.Or(), [*calls, child]), child)]
        marks: list[ast.stmt] = [ast.copy_location(ast.Expr(call), child) for call in calls]
        if isinstance(child, (*FUNCTIONS, ast.ExceptHandler)):  # reached when it is entered
            first = int(is_docstring(child.body[0]))
            child.body[first:first] = marks
            return [child]
        if not isinstance(child, ast.stmt) or is_docstring(child) or not inside:
            return [child]
        seen = _call("__tb_statement__", salt * 1_000_000 + child.lineno, child)
        return [ast.copy_location(ast.Expr(seen), child), *marks, child]

    for name, value in ast.iter_fields(node):
        if isinstance(value, list):
            setattr(node, name, [new for child in value for new in visit(child)])
        elif isinstance(value, ast.AST):
            setattr(node, name, visit(value)[-1])


def _call(name: str, number: int, at: ast.AST) -> ast.expr:
    return ast.copy_location(ast.Call(ast.Name(name, ast.Load()), [ast.Constant(number)], []), at)


def watch_decision(text: str, start: int, end: int, replacement: str) -> list[Any] | None:
    """Rewrites the decision that a mutant is part of, or gives None if there is none.

    Gives the decision's start and end, and its watched text without and with the mutant.
    """
    source = Source(text)
    node = _decision(source, (start, end))
    if node is None:
        return None
    low, high = source.span(node)
    try:
        mutated = parse(f"({text[low:start]}{replacement}{text[end:high]}\n)").body[0]
    except SyntaxError:  # the span is not all of an expression
        return None
    parent = source.parent[node]
    kind = "truth" if is_condition(node, parent) else "value"
    kind = "catches" if isinstance(parent, ast.ExceptHandler) else kind
    for each in [inner for inner in ast.walk(node) if isinstance(inner, ast.Compare)]:
        if source.span(each)[0] < end and start < source.span(each)[1]:
            _watch_operands(each)
    sides = (node, *ast.iter_child_nodes(mutated))
    return [low, high, *(f"(__tb_decided__({kind!r}, ({ast.unparse(s)})))" for s in sides)]


def _decision(source: Source, span: Span) -> ast.AST | None:
    """The outermost decision that the span feeds directly, and not through some other call."""
    holders = [
        node
        for node in source.parent
        if isinstance(node, ast.expr) and node not in source.fstring
        if source.span(node)[0] <= span[0] and span[1] <= source.span(node)[1]
    ]
    if not holders:
        return None
    node: ast.AST = min(holders, key=lambda each: source.span(each)[1] - source.span(each)[0])
    parent = source.parent[node]
    found: ast.AST | None = None
    if isinstance(parent, ast.Call) and parent.func is node:  # as from `strip` to `lstrip`
        node = found = parent
    while True:
        parent = source.parent[node]
        if _decides(node) or is_condition(node, parent) or isinstance(parent, ast.ExceptHandler):
            found = node
        if not (_decides(parent) or isinstance(parent, _JOINING)):
            return found
        node = parent


def _decides(node: ast.AST) -> bool:
    chooses = isinstance(node, ast.Call) and last_name(node) in _CHOOSING
    return chooses or is_not(node) or isinstance(node, (ast.Compare, ast.BoolOp))


def _watch_operands(node: ast.Compare) -> None:
    def noted(operand: ast.expr, place: int) -> ast.expr:
        name = ast.Name("__tb_operand__", ast.Load())
        return ast.Call(name, [operand, ast.Constant(node.col_offset), ast.Constant(place)], [])

    if all(isinstance(operator, _ORDERS) for operator in node.ops):
        operands = [node.left, *node.comparators]
        node.left, *node.comparators = (noted(each, place) for place, each in enumerate(operands))


# What the rewritten code calls as it runs.


def install() -> None:
    vars(builtins).update(__tb_statement__=statements.add, __tb_spot__=_spot)
    vars(builtins).update(__tb_decided__=_decided, __tb_operand__=_operand)


def take_decisions() -> dict[str, Any]:
    """Gives and forgets what the watched decision has noted."""
    if not _ways:
        return {}
    noted = {"ways": _ways[:], "gaps": dict(_gaps)}
    for each in (_ways, _gaps, _operands):
        each.clear()
    return noted


def _spot(number: int) -> None:
    spots.add(number)
    if harvest is not None and len(harvest) < _MAX_HARVEST:
        frame = sys._getframe(1)
        harvest.extend(frame.f_locals.values())
        harvest.extend(frame.f_globals.get(name) for name in frame.f_code.co_names)


def _decided(kind: str, value: Any) -> Any:
    seen = value = bool(value) if kind == "truth" else value
    if kind == "catches":
        seen = isinstance(sys.exc_info()[1], value)
    if len(_ways) < _MOST_WAYS:
        _ways.append((try_literal(seen, _by_type) or "")[:_MOST_WAYS])
    return value


def _by_type(value: object) -> str:
    return type(value).__name__


def _operand(value: Any, comparison: int, place: int) -> Any:
    pair = (_operands[-1], value) if place and _operands else ()
    if pair and all(type(each) in (int, float) and abs(each) < 1e150 for each in pair):
        side = "=" if pair[0] == pair[1] else "<" if pair[0] < pair[1] else ">"
        name, gap = f"{comparison}:{place}{side}", abs(pair[0] - pair[1])
        if gap == int(gap):
            _gaps[name] = min(gap, _gaps.get(name, gap))
    _operands[:] = [value]
    return value
