"""The mutation operators: small faults in literals, expressions, calls and statements.

An operator is a function that looks at one node, and yields a `Fault` for each mutant of it: a span
of the text, and what to put there. To add one:

1. Write the function. `jump` is a short example:

       yield Fault("loop_jump", source.span(site.node), "continue")

2. List it under its class of node in `OPERATORS`, at the end of this file.
3. Add a case to `test_operators` in tests/probe/syntax/test_mutants.py, and a row to the table in
   docs/audit.md.

Mutants are not compiled when they are made, so the new text must be valid in its place.
`syntax/writing.py` helps with brackets, and tests/probe/syntax/test_properties.py compiles every
mutant of some awkward code. `mutants.py` does the rest: it leaves out excluded code and duplicates,
and gives the ids. An operator's name is part of those, so a released one must not change.

Some code goes by that name, and needs no edit for a new one: `_REWORDS` in `mutants.py`, and in the
bot's `domain/mutant.py` `_MOST_TELLING` (which survivors come first), `is_off_by_one` and
`as_a_change` (how a gap and its test are worded).
"""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from traceback_probe.syntax.nodes import (
    BOUNDARY,
    FUNCTIONS,
    LOOPS,
    OPPOSITE,
    SYMBOLS,
    block_of,
    is_condition,
    is_none,
    is_not,
    is_scalar,
    is_text,
    last_name,
    number,
)
from traceback_probe.syntax.sites import Site
from traceback_probe.syntax.source import Source, Span
from traceback_probe.syntax.writing import (
    ATOM,
    QUOTE,
    SUM,
    after_sign,
    has_brackets,
    negated,
    number_like,
    operand,
)


class Fault(NamedTuple):
    operator: str  # its name in reports, and in docs/audit.md
    span: Span
    text: str
    removes: Span | None = None  # the condition that no longer counts
    drops: Span | None = None  # the argument that is left out, where `span` has its neighbours too


Operator = Callable[[Source, Site], Iterator[Fault]]

_WORD = re.compile(r"[A-Za-z][A-Za-z0-9_ ]*")
_IGNORES_CASE = frozenset({"encode", "decode", "float", "open", "str", "bytes"})

_ARITHMETIC = {
    "+": "-", "-": "+", "*": "/", "/": "*", "//": "/", "%": "//", "**": "*", "<<": ">>",
    ">>": "<<", "&": "|", "|": "&", "^": "&", "@": "*",
}  # fmt: skip


# Literals.


def constant(source: Source, site: Site) -> Iterator[Fault]:
    node = site.node
    parent = source.parent[node]
    if number(node) is not None:
        if number(parent) is None:  # a minus sign is part of its number
            yield from _number(source, node, parent)
    elif is_text(node):
        yield from _string(source, node, parent)
    elif isinstance(node, ast.Constant) and isinstance(node.value, bool):
        yield Fault("constant", source.span(node), str(not node.value))


def _number(source: Source, node: ast.AST, parent: ast.AST) -> Iterator[Fault]:
    value = number(node)
    others: list[float]
    if is_condition(node, parent):
        others = [int(not value)]
    elif isinstance(value, float):
        others = [value + 1 if value + 1 != value else value / 2]
    else:
        others = [value + 1, value - 1]
    for other in others:
        if other != value:
            yield Fault("number", source.span(node), number_like(source, node, other))


def _string(source: Source, node: ast.AST, parent: ast.AST) -> Iterator[Fault]:
    code = source.code(node)
    opening = QUOTE.match(code)
    if opening is None or is_condition(node, parent):
        return
    head, quote = opening[0], opening[1]
    body = code[len(head) :]
    plain_end = (
        body.endswith(quote) and len(body) > len(quote) and body[-len(quote) - 1] != quote[0]
    )
    marked = f"{body[: -len(quote)]}XX{quote}" if plain_end else body
    yield Fault("string", source.span(node), f"{head}XX{marked}")
    if _WORD.fullmatch(body[: -len(quote)]) and _case_matters(source, node):
        yield Fault("string", source.span(node), head + body.swapcase())


def _case_matters(source: Source, node: ast.AST) -> bool:
    for above in source.ancestors(node):
        if isinstance(above, ast.stmt):
            return not isinstance(above, ast.Raise)
        if isinstance(above, ast.Call) and last_name(above) in _IGNORES_CASE:
            break
    return False


# Operators, conditions and slices.


def comparison(source: Source, site: Site) -> Iterator[Fault]:
    node: Any = site.node
    for left, op, right in zip([node.left, *node.comparators], node.ops, node.comparators):
        span, symbol = source.operator(left, right), SYMBOLS[type(op)]
        if symbol in BOUNDARY:
            yield Fault("boundary", span, BOUNDARY[symbol])
        yield Fault("comparison", span, OPPOSITE[symbol])
        if isinstance(op, (ast.In, ast.NotIn)):
            yield from _members(source, right, "member_dropped")


def _members(source: Source, node: ast.AST, operator: str) -> Iterator[Fault]:
    """Leaves out each name of a collection in turn. Literals have mutants of their own."""
    if not isinstance(node, (ast.Tuple, ast.List, ast.Set)) or len(node.elts) < 2:
        return
    start, end = whole = source.span(node)
    if not has_brackets(source, node):
        return
    items = source.items(node.elts, start + 1, end - 1)
    for index, element in enumerate(node.elts):
        if is_scalar(element) and not is_none(element):
            continue
        if isinstance(node, ast.Tuple) and len(items) == 2:
            text = f"({source.text[slice(*items[1 - index])]},)"
        else:
            text = source.without(whole, items, index)
        yield Fault(operator, whole, text)


def arithmetic(source: Source, site: Site) -> Iterator[Fault]:
    node: Any = site.node
    symbol = SYMBOLS[type(node.op)]
    if symbol == "%" and is_text(node.left):
        return
    if symbol in ("+", "-", "<<", ">>") and number(node.right) == 0:
        return
    yield Fault("arithmetic", source.operator(node.left, node.right), _ARITHMETIC[symbol])


def logic(source: Source, site: Site) -> Iterator[Fault]:
    node: Any = site.node
    for left, right in zip(node.values, node.values[1:]):
        yield Fault("logic", source.operator(left, right), OPPOSITE[SYMBOLS[type(node.op)]])
    whole = source.span(node)
    items = source.items(node.values, *whole)
    for index, item in enumerate(items):
        yield Fault("condition_removed", whole, source.without(whole, items, index), item)


def unary(source: Source, site: Site) -> Iterator[Fault]:
    node: Any = site.node
    if number(node) is None and not isinstance(node.op, ast.UAdd):
        operator = "condition_negated" if is_not(node) else "arithmetic"
        yield Fault(operator, source.span(node), after_sign(source, node))


def conditions(source: Source, site: Site) -> Iterator[Fault]:
    node = site.node
    if isinstance(node, ast.comprehension):
        tests = node.ifs
    else:
        tests = [test for test in [getattr(node, "test", getattr(node, "guard", None))] if test]
    for test in tests:
        if is_scalar(test) or not source.is_located(test):
            continue
        span = source.span(test)
        if not isinstance(node, ast.While):  # `while True` would only ever time out
            yield Fault("condition_removed", span, "True", span)
        yield Fault("condition_removed", span, "False", span)
        if not isinstance(test, ast.Compare) and not is_not(test):  # those negate themselves
            yield Fault("condition_negated", span, negated(source, test)[0])


def bounds(source: Source, site: Site) -> Iterator[Fault]:
    node: Any = site.node
    for bound, no_op in ((node.lower, 0), (node.upper, None), (node.step, 1)):
        if bound is None or is_none(bound) or (no_op is not None and number(bound) == no_op):
            continue
        yield Fault("slice", source.span(bound), "None")
        if not any(is_scalar(part) for part in ast.walk(bound)):
            yield Fault("slice", source.span(bound), f"{operand(source, bound, SUM)} + 1")


def lambda_result(source: Source, site: Site) -> Iterator[Fault]:
    node: Any = site.node
    if is_none(node.body) or not is_scalar(node.body):
        yield Fault("return_value", source.span(node.body), "0" if is_none(node.body) else "None")


# Calls: what is called, and with what.


def _both_ways(*pairs: str) -> dict[str, str]:
    split = [pair.split() for pair in pairs]
    return {pair[side]: pair[1 - side] for pair in split for side in (0, 1)}


_OTHER_FUNCTION = {**_both_ways("min max", "any all"), "sorted": "list", "reversed": "iter"}
_OTHER_METHOD = {
    **_both_ways("lower upper", "lstrip rstrip", "find rfind", "ljust rjust", "floor ceil"),
    **_both_ways("startswith endswith", "partition rpartition", "removeprefix removesuffix"),
    "rindex": "index",
    "strip": "lstrip",
    "deepcopy": "copy",
}
_SPLITS = _both_ways("split rsplit")
_UNWRAPPED = frozenset({"abs", "deepcopy", "copy"})
# Passing None to these fails at once, whatever the tests assert.
_STRICT = frozenset({"isinstance", "issubclass", "len", "super", "range", "cast", "enumerate"})


def call(source: Source, site: Site) -> Iterator[Fault]:
    node: Any = site.node
    yield from _callee(source, node)
    name = last_name(node)
    if name in ("isinstance", "issubclass") and len(node.args) == 2:
        yield from _members(source, node.args[1], "member_dropped")
    if name not in _STRICT:
        yield from _arguments(source, node, site.import_time)


def _callee(source: Source, node: ast.Call) -> Iterator[Fault]:
    function = node.func
    name = last_name(function)
    if isinstance(function, ast.Name):
        other = _OTHER_FUNCTION.get(name) if name != "sorted" or not node.keywords else None
    elif isinstance(function, ast.Attribute):
        # With no limit, both split alike.
        limited = len(node.args) + len(node.keywords) == 2 and last_name(function.value) != "re"
        other = _OTHER_METHOD.get(name) or (_SPLITS.get(name) if limited else None)
    else:
        return
    end = source.span(function)[1]
    if other:
        yield Fault("call", (end - len(name), end), other)
    elif name in _UNWRAPPED and len(node.args) == 1 and not isinstance(node.args[0], ast.Starred):
        yield Fault("call", source.span(node), operand(source, node.args[0], ATOM))
    elif name == "copy" and isinstance(function, ast.Attribute) and not node.args:
        yield Fault("call", source.span(node), operand(source, function.value, ATOM))


def _arguments(source: Source, node: ast.Call, import_time: bool) -> Iterator[Fault]:
    arguments = source.arguments(node)
    spans = [span for _, span in arguments]
    for index, (argument, span) in enumerate(arguments):
        optional = isinstance(argument, (ast.keyword, ast.Starred))
        if len(spans) > 1 and (optional or argument is node.args[-1]):
            whole = spans[max(index - 1, 0)][0], spans[min(index + 1, len(spans) - 1)][1]
            yield Fault("argument_dropped", whole, source.without(whole, spans, index), drops=span)
        elif optional:
            yield Fault("argument_dropped", (span[0], source.span(node)[1] - 1), "", drops=span)
        if not (optional or import_time or is_scalar(argument)):
            shares_brackets = source.span(argument)[1] == source.span(node)[1]
            if not shares_brackets:
                yield Fault("argument_none", source.span(argument), "None")


# Whole statements and clauses.


def dropped(source: Source, site: Site) -> Iterator[Fault]:
    yield Fault("statement_dropped", source.span(site.node), "pass")


def expression(source: Source, site: Site) -> Iterator[Fault]:
    node: Any = site.node
    if isinstance(node.value, (ast.Call, ast.Await)):
        yield from dropped(source, site)
    elif isinstance(node.value, ast.YieldFrom):  # with no yield left, it would be no generator
        yield Fault("statement_dropped", source.span(node), "yield from ()")


def deletion(source: Source, site: Site) -> Iterator[Fault]:
    node: Any = site.node
    if not any(isinstance(target, ast.Name) for target in node.targets):  # that only tidies up
        yield from dropped(source, site)


def assignment(source: Source, site: Site) -> Iterator[Fault]:
    node: Any = site.node
    target = node.targets[0] if isinstance(node, ast.Assign) else node.target
    if node.value is None or isinstance(target, (ast.Tuple, ast.List)):
        return
    if is_none(node.value):
        yield Fault("assignment", source.span(node.value), '""')
    elif not site.import_time and not is_scalar(node.value):
        yield Fault("assignment", source.span(node.value), "None")
    if not isinstance(target, ast.Name) and len(getattr(node, "targets", [target])) == 1:
        yield from dropped(source, site)


def augmented(source: Source, site: Site) -> Iterator[Fault]:
    node: Any = site.node
    span = source.operator(node.target, node.value)
    yield Fault("arithmetic", span, _ARITHMETIC[SYMBOLS[type(node.op)]] + "=")
    yield Fault("assignment", span, "=")


def result(source: Source, site: Site) -> Iterator[Fault]:
    node: Any = site.node
    if node.value is not None and not is_none(node.value):
        if not isinstance(getattr(node.value, "value", None), bool):
            yield Fault("return_value", source.span(node.value), "None")
    elif isinstance(node, ast.Return) and not _ends_function(source, node):
        yield from dropped(source, site)


def _ends_function(source: Source, node: ast.AST) -> bool:
    """Whether the function would return None from here anyway."""
    while not isinstance(node, FUNCTIONS):
        parent = source.parent[node]
        if isinstance(parent, LOOPS) and node in parent.body:
            return False
        if isinstance(node, ast.stmt):
            block = block_of(node, parent)
            if block[-1] is not node:
                after = block[block.index(node) + 1]
                return isinstance(after, ast.Return) and (not after.value or is_none(after.value))
        node = parent
    return True


def jump(source: Source, site: Site) -> Iterator[Fault]:
    other = "continue" if isinstance(site.node, ast.Break) else "break"
    yield Fault("loop_jump", source.span(site.node), other)


def handler(source: Source, site: Site) -> Iterator[Fault]:
    node: Any = site.node
    if node.type is None:
        start = source.span(node)[0]
        yield Fault("exception_clause", (start, start + len("except")), "except ()")
        return
    yield Fault("exception_clause", source.span(node.type), "()")
    yield from _members(source, node.type, "exception_clause")


def case(source: Source, site: Site) -> Iterator[Fault]:
    node: Any = site.node
    if node.guard is None:
        after = source.tokens(source.span(node.pattern)[1], source.span(node.body[0])[0])
        colon = next(start for token, start, _ in after if token.startswith(":"))
        yield Fault("case_dropped", (colon, colon + 1), " if False:")


# The operators for each class of node. By its name, since older Pythons lack some of the classes.
OPERATORS: dict[str, tuple[Operator, ...]] = {
    "Constant": (constant,),
    "JoinedStr": (constant,),
    "UnaryOp": (constant, unary),
    "Compare": (comparison,),
    "BinOp": (arithmetic,),
    "BoolOp": (logic,),
    "If": (conditions,),
    "IfExp": (conditions,),
    "While": (conditions,),
    "comprehension": (conditions,),
    "match_case": (conditions, case),
    "Slice": (bounds,),
    "Lambda": (lambda_result,),
    "Call": (call,),
    "Expr": (expression,),
    "Raise": (dropped,),
    "Delete": (deletion,),
    "Assign": (assignment,),
    "AnnAssign": (assignment,),
    "AugAssign": (augmented,),
    "Return": (result,),
    "Yield": (result,),
    "Break": (jump,),
    "Continue": (jump,),
    "ExceptHandler": (handler,),
}
