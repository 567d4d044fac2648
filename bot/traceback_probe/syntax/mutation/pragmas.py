"""`# pragma: no mutate`, and coverage.py's `# pragma: no cover`."""

from __future__ import annotations

import ast
import io
import re
import tokenize
from typing import Any

from traceback_probe.syntax.source import Source

_PRAGMA = re.compile(r"#.*?pragma:?\s*no (?:mutate|cover)\b:?\s*(start|end)?", re.IGNORECASE)


def excluded_lines(source: Source) -> set[int]:
    """A pragma covers its line, the statement or block that it heads, or `start` to `end`."""
    if not _PRAGMA.search(source.text):
        return set()
    marked: set[int] = set()
    lines: set[int] = set()
    opened = None
    for token in tokenize.generate_tokens(io.StringIO(source.text, newline=None).readline):
        pragma = _PRAGMA.match(token.string) if token.type == tokenize.COMMENT else None
        if pragma is None:
            continue
        line, word = token.start[0], (pragma[1] or "").lower()
        if word == "start":
            opened = opened or line
        elif word == "end":
            lines.update(range(opened or line, line + 1))
            opened = None
        else:
            marked.add(line)
    if opened:
        lines.update(range(opened, len(source.line_starts) + 1))
    for node in ast.walk(source.tree):
        if isinstance(node, (ast.stmt, ast.ExceptHandler)):
            lines.update(_covered(source, node, marked))
    return lines | marked


def _covered(source: Source, node: Any, marked: set[int]) -> list[int]:
    first = min(part.lineno for part in [node, *getattr(node, "decorator_list", ())])
    body = getattr(node, "body", None)
    if body is None:
        hit = first in marked or (node.end_lineno in marked and not hasattr(node, "cases"))
        return list(range(first, node.end_lineno + 1)) if hit else []
    lines: list[int] = []
    if not marked.isdisjoint(range(first, max(body[0].lineno, node.lineno + 1))):
        lines += range(first, body[-1].end_lineno + 1)
    for block in (getattr(node, "orelse", []), getattr(node, "finalbody", [])):
        line = block[0].lineno - 1 if block else 0
        if line in marked and source.line(line).lstrip().startswith(("else", "finally")):
            lines += range(line, block[-1].end_lineno + 1)
    return lines
