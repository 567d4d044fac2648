"""The mutants of a file or of a change, each with an id that survives edits elsewhere.

An id is a hash of the file, the function's qualified name, the operator, and the code on the
mutant's own line, without white space. It stays the same when other lines move, and across line
ends and indentation. Renaming the file or the function, or editing that line, gives a new id.
"""

from __future__ import annotations

import ast
import hashlib
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from traceback_probe.syntax.changes import Difference
from traceback_probe.syntax.mutation.exclusions import excluded_lines, platform_spans
from traceback_probe.syntax.mutation.operators import OPERATORS, Fault
from traceback_probe.syntax.nodes import FUNCTIONS, is_condition, is_text, last_name
from traceback_probe.syntax.sites import Site, sites
from traceback_probe.syntax.source import Source, Span, parse

_ARITHMETIC = (ast.BinOp, ast.UnaryOp)

_SAYS = {"warn", "warn_explicit", "fail", "error", "abort"}
_ERRORS = ("Error", "Exception", "Warning")
_MESSAGES = {"msg", "message", "help", "help_text", "description", "hint", "stacklevel"}
_GIVES_MEANING = (ast.Compare, ast.BinOp, ast.Slice, ast.Subscript, ast.keyword, ast.UnaryOp)
_LAYOUT = str.maketrans("'", '"', " \t\r\n,()")
_REWORDS = ("string", "argument_none", "argument_dropped", "assignment", "number")


class Found(NamedTuple):
    site: Site
    fault: Fault
    id: str


def find_mutants(file: str, source: Source) -> list[Found]:
    """Every mutant of a file, in the order of the text."""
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
    elsewhere = platform_spans(source)
    for site in sites(source):
        for operator in OPERATORS.get(type(site.node).__name__, ()):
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
                if not _folds_back(source, site.node, fault):
                    yield site, fault


def _folds_back(source: Source, node: ast.AST, fault: Fault) -> bool:
    """Whether the compiler folds a mutant back into the same constant, as `0 * 6` for `0 * 5`."""
    whole = None
    for above in (node, *source.ancestors(node)):
        if not _is_constant(above):
            break
        whole = above
    if not isinstance(whole, ast.BinOp) or not source.is_located(whole):
        return False
    low, high = source.span(whole)
    start, end = fault.span
    before = _folded(source.text[low:high])
    return before == _folded(source.text[low:start] + fault.text + source.text[end:high])


def _is_constant(node: ast.AST) -> bool:
    if isinstance(node, _ARITHMETIC):
        parts = (part for part in ast.walk(node) if isinstance(part, ast.expr))
        return all(isinstance(part, (ast.Constant, *_ARITHMETIC)) for part in parts)
    return isinstance(node, ast.Constant)


def _folded(expression: str) -> object:
    """The constant that it compiles to. The compiler, unlike `eval`, gives up on huge ones."""
    code = compile(parse(f"_ = ({expression})"), "<constant>", "exec")
    constants = [(type(value), value) for value in code.co_consts]
    return code.co_code, constants


def _name(file: str, source: Source, site: Site, fault: Fault) -> str:
    """What an id is made from: the mutant's function and its line's code, but no line number."""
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


def of_change(source: Source, mutants: list[Found], difference: Difference) -> list[Found]:
    """Picks the mutants that show whether a change is tested.

    They are those of each changed node, or of the whole comparison or condition that it is part of.
    A node with none, such as a name, takes those of the expression around it. A pure deletion, or a
    change with no other mutant, takes those of its function. A statement that only moved, as under
    a new `if`, brings in none.
    """
    changed = [_located(source, part) for node in difference.changed for part in _parts(node)]
    kept = [source.span(node) for node in difference.moved]
    fresh = [found for found in mutants if not _within_any(found.fault.span, kept)]
    chosen: set[str] = set()
    for node in changed:
        chosen.update(_nearest(source, _whole_condition(source, node), fresh, _is_a_statement))
    for node in changed if not chosen else ():
        chosen.update(_nearest(source, node, fresh, _is_a_function))
    touched = {_function_of(source, node) for node in changed}
    for function in {_function_of(source, node) for node in difference.cut} - touched - {None}:
        assert function is not None
        chosen.update(_nearest(source, function, mutants, _is_a_function))
    spans = [source.span(node) for node in changed]
    return [_about(found, spans) for found in mutants if found.id in chosen]


def _located(source: Source, node: ast.AST) -> ast.AST:
    return next(_upwards(source, node))


def _upwards(source: Source, node: ast.AST) -> Iterator[ast.AST]:
    for above in (node, *source.ancestors(node)):
        if hasattr(above, "lineno") and source.is_located(above):
            yield above


def _parts(node: ast.AST) -> list[ast.AST]:
    """The node, or the parts of a list of parameters, which has no place of its own."""
    return list(ast.iter_child_nodes(node)) if isinstance(node, ast.arguments) else [node]


def _within_any(span: Span, others: list[Span]) -> bool:
    return any(start <= span[0] and span[1] <= end for start, end in others)


def _nearest(
    source: Source, node: ast.AST, mutants: list[Found], is_last: Callable[[ast.AST], bool]
) -> list[str]:
    """The node's mutants. One that has none, such as a name, borrows from around it."""
    for above in _upwards(source, node):
        if isinstance(above, ast.ClassDef) and above is not node:
            break
        if above is not node and isinstance(above, FUNCTIONS) and is_last is _is_a_statement:
            break  # a default or a decorator
        span = [source.span(above)]
        inside = [m.id for m in mutants if _within_any(m.fault.drops or m.fault.span, span)]
        if inside or is_last(above):
            return inside
    return []


def _is_a_statement(node: ast.AST) -> bool:
    """Whether it is a statement, or a parameter, which must not bring in its whole function."""
    return isinstance(node, (ast.stmt, ast.arg))


def _whole_condition(source: Source, node: ast.AST) -> ast.AST:
    for above in _upwards(source, node):
        if isinstance(above, ast.stmt):
            break
        if isinstance(above, ast.Compare) or is_condition(above, source.parent[above]):
            node = above
    return node


def _is_a_function(node: ast.AST) -> bool:
    return isinstance(node, FUNCTIONS)


def _function_of(source: Source, node: ast.AST) -> ast.AST | None:
    return next((above for above in _upwards(source, node) if isinstance(above, FUNCTIONS)), None)


def _about(found: Found, changed: list[Span]) -> Found:
    """Lets a mutant count as removing a condition only if the change touched that condition."""
    removes = found.fault.removes
    if removes is None or any(start < removes[1] and removes[0] < end for start, end in changed):
        return found
    return found._replace(fault=found.fault._replace(removes=None))


def likeness(source: Source, found: Found) -> str:
    """A key that is the same for one fault in one piece of code, whatever its place and layout."""
    node, (start, end) = found.site.node, found.fault.span
    if isinstance(node, ast.Constant) and isinstance(source.parent[node], _GIVES_MEANING):
        node = source.parent[node]
    code = ast.dump(node) if isinstance(node, (ast.expr, ast.keyword)) else type(node).__name__
    parts = [code, source.text[start:end], found.fault.text]
    if isinstance(node, ast.BoolOp) and found.fault.removes:
        parts = [source.text[slice(*found.fault.removes)]]
    elif found.fault.drops and isinstance(node, ast.Call):
        parts = [ast.dump(node.func), source.text[slice(*found.fault.drops)]]
    elif found.fault.operator in ("argument_none", "call") and isinstance(node, ast.Call):
        parts[0] = ast.dump(node.func)
    text = "\0".join([found.fault.operator, *parts]).translate(_LAYOUT)
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


def rewords(source: Source, found: Found) -> bool:
    """Whether it only alters a message for people, as in an error, a warning or a help text."""
    node, fault = found.site.node, found.fault
    if fault.operator not in _REWORDS:
        return False
    if isinstance(node, (ast.Assign, ast.AnnAssign)):
        return node.value is not None and _is_a_message(source, node.value)
    if isinstance(node, ast.Call) and fault.operator.startswith("argument"):
        edited = (each for each, span in source.arguments(node) if _is_edited(source, fault, span))
        given = [each.value if isinstance(each, ast.keyword) else each for each in edited]
        if given and all(_is_a_message(source, each) for each in given):
            return True
    return any(_is_a_message(source, above) for above in _within_its_statement(source, node))


def _is_a_message(source: Source, node: ast.AST) -> bool:
    parent = source.parent[node]
    if isinstance(parent, ast.keyword) and parent.arg == "stacklevel":
        return True
    if not _is_worded(node):
        return False
    if isinstance(parent, ast.keyword):
        return parent.arg in _MESSAGES
    if isinstance(parent, ast.Assign):
        target = parent.targets[0]
        return last_name(target) in _MESSAGES or _is_only_said(source, target)
    return _is_said(source, node)


def _is_said(source: Source, node: ast.AST) -> bool:
    """Whether it is an argument of an error or a warning."""
    call = source.parent[node]
    if not isinstance(call, ast.Call) or node not in call.args:
        return False
    is_an_error = isinstance(source.parent[call], ast.Raise) or last_name(call).endswith(_ERRORS)
    return is_an_error or last_name(call) in _SAYS


def _is_only_said(source: Source, target: ast.AST) -> bool:
    """Whether it is a local variable that goes into errors and warnings, and nowhere else."""
    function = _function_of(source, target)
    if function is None or not isinstance(target, ast.Name):
        return False
    names = (each for each in ast.walk(function) if isinstance(each, ast.Name))
    reads = [each for each in names if each.id == target.id and isinstance(each.ctx, ast.Load)]
    return bool(reads) and all(_is_said(source, each) for each in reads)


def _is_worded(node: ast.AST) -> bool:
    """Whether it is text with a space, or made from such. One word may be a key or a code."""
    if isinstance(node, ast.BinOp):
        return _is_worded(node.left) or _is_worded(node.right)
    if isinstance(node, ast.Call) and last_name(node) == "format":
        return _is_worded(getattr(node.func, "value", node.func))
    if isinstance(node, ast.Call) and last_name(node) in ("_", "gettext", "ngettext"):
        return any(map(_is_worded, node.args))
    texts = (each.value for each in ast.walk(node) if isinstance(each, ast.Constant))
    return is_text(node) and any(isinstance(text, str) and " " in text for text in texts)


def _is_edited(source: Source, fault: Fault, argument: Span) -> bool:
    is_inside = _within_any(argument, [fault.span]) or _within_any(fault.span, [argument])
    return is_inside and source.text[slice(*argument)] not in fault.text


def _within_its_statement(source: Source, node: ast.AST) -> Iterator[ast.AST]:
    """The node and its ancestors, up to any comparison, since that chooses between messages."""
    for above in (node, *source.ancestors(node)):
        if isinstance(above, (ast.stmt, ast.Compare)):
            return
        yield above
