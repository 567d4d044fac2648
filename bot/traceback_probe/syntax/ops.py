"""What the bot may ask about source text. Nothing here reads a file or runs project code."""

from __future__ import annotations

import ast
import sys
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from traceback_probe.syntax import outline as outlines
from traceback_probe.syntax.changes import Difference
from traceback_probe.syntax.mutation.mutants import (
    as_record,
    find_mutants,
    likeness,
    of_change,
    rewords,
)
from traceback_probe.syntax.source import Source, compile_error, describe, parse_or_empty

Record = dict[str, Any]

# Comparing trees recurses, and generated code chains thousands of operators.
sys.setrecursionlimit(max(sys.getrecursionlimit(), 10_000))


def error(file: str, text: str) -> str | None:
    """Why a text does not compile, or None if it does."""
    return compile_error(text, file)


def mutants(file: str, text: str, lines: list[int] | None = None) -> Record:
    """The mutants of a file, or those that touch some of its `lines`."""
    source, problem = _read(text)
    records = [as_record(file, source, found) for found in find_mutants(file, source)]
    if lines is not None:
        wanted = set(lines)
        records = [r for r in records if not wanted.isdisjoint(range(r["line"], r["end_line"] + 1))]
    return {"mutants": records, "error": problem}


@lru_cache(maxsize=32)
def mutants_of_change(file: str, old: str, text: str) -> Record:
    """The mutants of what changed from `old` to `text`.

    Every mutant of either version also gets a likeness, which shows those that the old code had
    too.
    """
    source, problem = _read(text)
    before, every = _read(old)[0], find_mutants(file, source)
    chosen = of_change(source, every, Difference(before.tree, source.tree))
    return {
        "mutants": [as_record(file, source, found) for found in chosen],
        "rewording": [found.id for found in chosen if rewords(source, found)],
        "likenesses": {found.id: likeness(source, found) for found in every},
        "old_likenesses": [likeness(before, found) for found in find_mutants(file, before)],
        "error": problem,
    }


def early_names(text: str) -> list[str]:
    return sorted(outlines.names_read_early(_read(text)[0].tree))


def variable_set(text: str, name: str) -> str | None:
    """The text that a script gives to an environment variable, by assignment or as a default."""
    for node in ast.walk(_read(text)[0].tree):
        parts: list[Any] = node.args if isinstance(node, ast.Call) else []
        if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Subscript):
            parts = [node.targets[0].slice, node.value]
        values = [each.value if isinstance(each, ast.Constant) else None for each in parts]
        if values[:1] == [name] and values[1:] and isinstance(values[1], str):
            return values[1]
    return None


def enclosing_if(text: str, start: int, end: int) -> Record | None:
    """The `if` or `elif` whose own block is the innermost that holds a span's lines."""
    source = _read(text)[0]
    spanned = range(source.line_of(start), source.line_of(end) + 1)
    lines = [line for line in spanned if source.line(line).strip()]
    found = None
    for node, block in _blocks(source) if lines else ():
        if block[0].lineno <= lines[0] and lines[-1] <= block[-1].end_lineno:
            found = node if isinstance(node, ast.If) and block is node.body else None
    return {"line": found.lineno, "condition_line": found.test.lineno} if found else None


def only_converts(old: str, text: str) -> bool:
    """Whether a change only wraps a name in a call, as from `items` to `list(items)`."""
    before, source = _read(old)[0], _read(text)[0]
    for changed in Difference(before.tree, source.tree).changed:
        for call in ast.walk(changed):
            arguments = [*call.args, *call.keywords] if isinstance(call, ast.Call) else []
            if len(arguments) == 1 and isinstance(arguments[0], (ast.Name, ast.Attribute)):
                start, end = source.span(call)
                if text[:start] + source.code(arguments[0]) + text[end:] == old:
                    return True
    return False


def _blocks(source: Source) -> Iterator[tuple[ast.AST, list[Any]]]:
    """Each block that has lines of its own, with the node that it belongs to, outermost first."""
    for node in ast.walk(source.tree):
        for field in ("body", "orelse", "finalbody"):
            block = getattr(node, field, None)
            if isinstance(block, list) and block:
                start = source.span(block[0])[0]
                line, column = source.position(start)
                is_elif = isinstance(block[0], ast.If) and source.text.startswith("elif", start)
                if not is_elif and not source.line(line)[: column - 1].strip():
                    yield node, block


def digests(text: str, is_a_test_module: bool) -> Record:
    from traceback_probe.syntax.digests import digests

    return digests(text, is_a_test_module)


def outline(file: str, text: str) -> Record:
    source, problem = _read(text)
    return {
        "file": file,
        "module": outlines.whole_module(file, source),
        "definitions": outlines.definitions(file, source),
        "constants": outlines.constants(file, source),
        "imports": outlines.imports(source),
        "docstrings": outlines.docstrings(source),
        "bases": outlines.bases(source),
        "error": problem,
    }


@lru_cache(maxsize=2048)
def defined_names(text: str) -> list[str]:
    return outlines.defined_names(parse_or_empty(text))


def reads(text: str) -> dict[int, list[Record]]:
    return outlines.reads(_read(text)[0])


def changed_functions(file: str, old: str, text: str) -> list[Record]:
    (before, was_broken), (source, is_broken) = _read(old), _read(text)
    if was_broken or is_broken:
        return [*outlines.definitions(file, source), outlines.whole_module(file, source)]
    return outlines.changed_definitions(file, source, Difference(before.tree, source.tree))


def repairs(
    text: str, lines: list[tuple[int, float]], hints: Record, ceiling: float
) -> list[Record]:
    """The small edits of the suspect lines that cost no more than `ceiling`.

    `lines` pairs each suspect line with what it costs to change it.
    """
    # An audit, which has to start quickly, needs none of the templates.
    from traceback_probe.syntax.repairs import collect
    from traceback_probe.syntax.repairs.place import Hints

    known = Hints(**{**hints, "words": frozenset(hints.get("words", ()))})
    return collect.repairs(_read(text)[0], dict(lines), known, ceiling)


@lru_cache(maxsize=8)
def _read(text: str) -> tuple[Source, str | None]:
    """Parses a text. One that does not parse reads as empty, with the reason."""
    try:
        return Source(text), None
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        return Source(""), describe(error)
