"""Parses source, and finds a file's nodes by character offsets into its exact text.

Mutants and repairs replace a span of that text and never unparse a tree, so the rest of the file
keeps its layout, its comments and its line ends.
"""

from __future__ import annotations

import ast
import re
import sys
import warnings
from bisect import bisect_right
from collections.abc import Iterator
from typing import Any

from traceback_probe.syntax.nodes import FORMATTED, children, is_text

Span = tuple[int, int]
# Not `splitlines`, which also breaks at form feeds and U+2028; the parser does not.
LINE_END = re.compile(r"\r\n|\r|\n")

_BETWEEN_NODES = re.compile(r"#[^\r\n]*|([(),]|[^\s\\(),#]+)")

_OPENS = re.compile(r"\{\{|\{")
_CLOSES = re.compile(r"[}:!=]")


def parse(text: str) -> ast.Module:
    """As `ast.parse`, but without warnings, such as those about escapes."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return ast.parse(text)


def try_parse(text: str) -> ast.Module | None:
    try:
        return parse(text)
    except (SyntaxError, ValueError, RecursionError):
        return None


def parse_or_empty(text: str) -> ast.Module:
    return try_parse(text) or parse("")


def compile_error(text: str, file: str = "<source>") -> str | None:
    """Why the text is not a module. Parsing alone would let `return` outside a function pass."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            compile(text, file, "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        return describe(error)
    return None


def describe(error: BaseException) -> str:
    if isinstance(error, SyntaxError):
        return f"line {error.lineno or 1}: {error.msg}"
    return f"line 1: {error or 'nested too deeply'}"


class Source:
    """A parsed file, with each node's parent and span."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.tree = parse(text)
        self.line_starts = [0, *(match.end() for match in LINE_END.finditer(text))]
        self.parent: dict[ast.AST, ast.AST] = {}
        self.fstring: dict[ast.AST, ast.AST] = {}  # the outermost f-string around a node
        self._ascii = text.isascii()
        self._spans: dict[ast.AST, Span] = {}
        self._index()

    def _index(self) -> None:
        stack: list[ast.AST] = [self.tree]
        while stack:
            node = stack.pop()
            below = children(node)
            around = self.fstring.get(node)
            if around is None and isinstance(node, FORMATTED):
                around = node
                if sys.version_info < (3, 12):
                    self._spans.update(_field_spans(node, self.text, *self.span(node)))
            for child in below:
                self.parent[child] = node
                if around is not None:
                    self.fstring[child] = around
            stack += below

    def is_located(self, node: ast.AST) -> bool:
        """Whether a node's span is known. An older parser lacks it for some parts of f-strings."""
        return sys.version_info >= (3, 12) or node not in self.fstring or node in self._spans

    def span(self, node: Any) -> Span:
        span = self._spans.get(node)
        if span is None:
            span = self._spans[node] = (
                self._offset(node.lineno, node.col_offset),
                self._offset(node.end_lineno, node.end_col_offset),
            )
        return span

    def _offset(self, line: int, utf8_column: int) -> int:
        start = self.line_starts[line - 1]
        if self._ascii:
            return start + utf8_column
        head = self.text[start : start + utf8_column].encode()[:utf8_column]
        return start + len(head.decode())

    def code(self, node: ast.AST) -> str:
        start, end = self.span(node)
        return self.text[start:end]

    def line_of(self, offset: int) -> int:
        return bisect_right(self.line_starts, offset)

    def position(self, offset: int) -> tuple[int, int]:
        line = self.line_of(offset)
        return line, offset - self.line_starts[line - 1] + 1

    def line_span(self, line: int) -> Span:
        """The span of a line, with its line end."""
        last = line == len(self.line_starts)
        return self.line_starts[line - 1], len(self.text) if last else self.line_starts[line]

    def line(self, line: int) -> str:
        start, end = self.line_span(line)
        return self.text[start:end].rstrip("\r\n")

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self.parent:
            node = self.parent[node]
            yield node

    def tokens(self, start: int, end: int) -> list[tuple[str, int, int]]:
        """The brackets, commas, keywords and operators in a stretch that holds no node."""
        found = _BETWEEN_NODES.finditer(self.text, start, end)
        return [(match[1], match.start(), match.end()) for match in found if match[1]]

    def operator(self, left: ast.AST, right: ast.AST) -> Span:
        """The span of the operator between two operands."""
        between = self.tokens(self.span(left)[1], self.span(right)[0])
        words = [token for token in between if token[0] not in "()"]
        return words[0][1], words[-1][2]

    def outer(self, node: ast.AST, low: int, high: int) -> Span:
        """The node with the parentheses of its own that lie between two offsets."""
        start, end = self.span(node)
        for before, after in zip(reversed(self.tokens(low, start)), self.tokens(end, high)):
            if (before[0], after[0]) != ("(", ")"):
                break
            start, end = before[1], after[2]
        return start, end

    def items(self, nodes: list[Any], low: int, high: int) -> list[Span]:
        """The outer spans of neighbours, such as operands or elements."""
        lows = [low, *(self.span(node)[1] for node in nodes[:-1])]
        highs = [*(self.span(node)[0] for node in nodes[1:]), high]
        return [self.outer(*item) for item in zip(nodes, lows, highs)]

    def arguments(self, call: ast.Call) -> list[tuple[ast.AST, Span]]:
        """A call's arguments as they are written. A lone generator has the call's brackets."""
        nodes: list[ast.AST] = sorted([*call.args, *call.keywords], key=self.span)
        if not nodes:
            return []
        before = self.tokens(self.span(call.func)[1], self.span(nodes[0])[0])
        low = next((end for token, _, end in before if token == "("), self.span(nodes[0])[0])
        return list(zip(nodes, self.items(nodes, low, self.span(call)[1] - 1)))

    def without(self, whole: Span, items: list[Span], index: int) -> str:
        """The text of `whole` less one of two or more items, and less its separator."""
        if index + 1 < len(items):
            start, end = items[index][0], items[index + 1][0]
        else:
            start, end = items[index - 1][1], items[index][1]
        return self.text[whole[0] : start] + self.text[end : whole[1]]

    def fit(self, node: ast.AST, span: Span, new: str) -> str | None:
        """`new` as it has to be written at `span`, or None where it would not compile.

        Replacements are valid by construction, so that nothing is compiled for them. Left over
        are the rare places where the surroundings decide.
        """
        start, end = span
        text = self.text
        if not (is_text(node) and self.span(node)[0] < start <= end < self.span(node)[1]):
            new = _apart(text[start - 1 : start], new, text[end : end + 1])
        if node in self.fstring:
            low, high = self.span(self.fstring[node])
            doubles_a_brace = new[:1] == "{" and text[start - 1] == "{"
            changed = f"async def _(): ({text[low:start]}{new}{text[end:high]})"
            return None if doubles_a_brace or compile_error(changed) else new
        if ":=" in text[start:end] and compile_error(text[:start] + new + text[end:]):
            return None
        return new


def _apart(before: str, new: str, after: str) -> str:
    """Adds spaces around `new` where two words would run together, as in `return-1`."""
    return " " * _joins(before, new[:1] or after) + new + " " * _joins(new[-1:], after)


def _joins(left: str, right: str) -> bool:
    return (left.isalnum() or left == "_") and (right.isalnum() or right in ("_", '"', "'"))


def _field_spans(node: ast.AST, text: str, start: int, end: int) -> dict[ast.AST, tuple[int, int]]:
    """Where the expressions of an f-string are, which parsers before Python 3.12 get wrong.

    Finds each field in turn: the next braces whose text parses to the field's expression.
    """
    spans: dict[ast.AST, tuple[int, int]] = {}
    for field in _fields(node):
        found = _find_field(field, text, start, end)
        if found is None:
            break
        reparsed, opening, start = found
        spans.update(_spans_from_reparsed(field, reparsed, text[opening:start], opening))
    return spans


def _fields(node: Any) -> Iterator[ast.expr]:
    for value in node.values:
        if isinstance(value, ast.FormattedValue):
            yield value.value
            if value.format_spec:
                yield from _fields(value.format_spec)


def _find_field(
    field: ast.expr, text: str, start: int, end: int
) -> tuple[ast.expr, int, int] | None:
    wanted = ast.dump(field)
    for opening in _OPENS.finditer(text, start, end):
        if opening[0] == "{{":
            continue
        for closing in _CLOSES.finditer(text, opening.end(), end):
            try:
                with warnings.catch_warnings():
                    warnings.simplefilter("ignore")
                    reparsed = ast.parse(f"({text[opening.end() : closing.start()]})", mode="eval")
            except SyntaxError:
                continue
            if ast.dump(reparsed.body) == wanted:
                return reparsed.body, opening.start(), closing.start()
            break
    return None


def _spans_from_reparsed(
    field: ast.expr, reparsed: ast.expr, text: str, base: int
) -> Iterator[tuple[ast.AST, tuple[int, int]]]:
    starts = [0, *(match.end() for match in LINE_END.finditer(text))]

    def offset(line: int, column: int) -> int:
        head = (text + ")")[starts[line - 1] :].encode()[:column]
        return base + starts[line - 1] + len(head.decode())

    pairs: list[tuple[Any, Any]] = [(field, reparsed)]
    while pairs:
        node, copy = pairs.pop()
        if hasattr(copy, "lineno"):
            start = offset(copy.lineno, copy.col_offset)
            if start == base or isinstance(copy, ast.JoinedStr):
                # A bare tuple took our brackets, or the positions below are wrong again.
                if node is field:
                    return
                yield node, (start, offset(copy.end_lineno, copy.end_col_offset))
                continue
            yield node, (start, offset(copy.end_lineno, copy.end_col_offset))
        pairs += zip(ast.iter_child_nodes(node), ast.iter_child_nodes(copy))
