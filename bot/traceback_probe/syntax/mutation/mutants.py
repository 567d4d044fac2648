"""Every mutant of a file, with an id that survives edits elsewhere."""

from __future__ import annotations

import ast
import hashlib
from collections import Counter
from collections.abc import Iterator
from typing import Any, Callable, NamedTuple

from traceback_probe.syntax.mutation import calls, expressions, statements
from traceback_probe.syntax.mutation.constants import constant
from traceback_probe.syntax.mutation.fault import Fault
from traceback_probe.syntax.mutation.folding import folds_back
from traceback_probe.syntax.mutation.platforms import platform_spans
from traceback_probe.syntax.mutation.pragmas import excluded_lines
from traceback_probe.syntax.sites import Site, sites
from traceback_probe.syntax.source import Source

Operator = Callable[[Source, Site], Iterator[Fault]]

# By class name, since older Pythons lack some of the classes.
_OPERATORS: dict[str, tuple[Operator, ...]] = {
    "Constant": (constant,),
    "JoinedStr": (constant,),
    "UnaryOp": (constant, expressions.unary),
    "Compare": (expressions.comparison,),
    "BinOp": (expressions.arithmetic,),
    "BoolOp": (expressions.logic,),
    "If": (expressions.conditions,),
    "IfExp": (expressions.conditions,),
    "While": (expressions.conditions,),
    "comprehension": (expressions.conditions,),
    "match_case": (expressions.conditions, statements.case),
    "Slice": (expressions.bounds,),
    "Lambda": (expressions.lambda_result,),
    "Call": (calls.call,),
    "Expr": (statements.expression,),
    "Raise": (statements.dropped,),
    "Delete": (statements.deletion,),
    "Assign": (statements.assignment,),
    "AnnAssign": (statements.assignment,),
    "AugAssign": (statements.augmented,),
    "Return": (statements.result,),
    "Yield": (statements.result,),
    "Break": (statements.jump,),
    "Continue": (statements.jump,),
    "ExceptHandler": (statements.handler,),
}


class Found(NamedTuple):
    site: Site
    fault: Fault
    id: str


def find_mutants(file: str, source: Source) -> list[Found]:
    """In the order of the text."""
    unique = {(fault.span, fault.text): (site, fault) for site, fault in _faults(source)}
    seen: Counter[str] = Counter()
    found = []
    for site, fault in sorted(unique.values(), key=lambda pair: pair[1].span):
        name = _name(file, source, site, fault)
        seen[name] += 1
        digest = hashlib.sha256(f"{name}\0{seen[name]}".encode(errors="replace"))
        found.append(Found(site, fault, digest.hexdigest()[:12]))
    return found


def _faults(source: Source) -> Iterator[tuple[Site, Fault]]:
    excluded = excluded_lines(source)
    for statement in source.tree.body:
        if isinstance(statement, ast.If) and expressions.is_main_guard(statement.test):
            excluded.add(statement.lineno)
    elsewhere = platform_spans(source)
    for site in sites(source):
        for operator in _OPERATORS.get(type(site.node).__name__, ()):
            for fault in operator(source, site):
                start, end = fault.span
                if excluded and source.line_of(start) in excluded:
                    continue
                subject = fault.removes or fault.span
                if any(low <= subject[0] and subject[1] <= high for low, high in elsewhere):
                    continue
                text = source.fit(site.node, fault.span, fault.text)
                if text is None or text == source.text[start:end]:
                    continue
                fault = fault._replace(text=text)
                if not folds_back(source, site.node, fault):
                    yield site, fault


def _name(file: str, source: Source, site: Site, fault: Fault) -> str:
    """Knows the mutant by its function and its line's code, not by any number or layout."""
    start = fault.span[0]
    low, high = source.line_span(source.line_of(start))
    before = source.text[max(low, start - 80) : start]
    after = source.text[start : min(high, start + 80)].partition("#")[0]
    new = fault.text.lstrip().partition("\n")[0].partition("#")[0][:80]
    return "".join("\0".join((file, site.scope, fault.operator, before, after, new)).split())


def as_record(file: str, source: Source, found: Found) -> dict[str, Any]:
    site, fault, identifier = found
    start, end = fault.span
    line, column = source.position(start)
    end_line, end_column = source.position(end)
    return {
        "id": identifier,
        "file": file,
        "line": line,
        "column": column,
        "end_line": end_line,
        "end_column": end_column,
        "start": start,
        "end": end,
        "original": source.text[start:end],
        "replacement": fault.text,
        "operator": fault.operator,
        "function": site.scope,
        "import_time": site.import_time,
        "removes_condition": fault.removes is not None,
    }
