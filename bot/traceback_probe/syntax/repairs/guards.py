"""Repairs that add a guard, and repairs of well-known pitfalls of Python and its library."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from traceback_probe.syntax.nodes import (
    FUNCTIONS,
    JUMPS,
    LOOPS,
    block_of,
    children,
    last_name,
    number,
)
from traceback_probe.syntax.repairs import statements
from traceback_probe.syntax.repairs.calls import conversions, defaults, with_member
from traceback_probe.syntax.repairs.conditions import Predicate, predicates
from traceback_probe.syntax.repairs.place import (
    COLLECTION,
    NUMBER,
    SIZED,
    TEXT,
    TRUTH,
    Change,
    Place,
    edit,
    path_of,
)
from traceback_probe.syntax.repairs.statements import EFFECTS
from traceback_probe.syntax.sites import is_prose
from traceback_probe.syntax.writing import COMPARE, OR, POWER, PRODUCT, SUM

_MOST = 24
_SIZED = (SIZED, COLLECTION, TEXT)


def early_exit(place: Place) -> Iterator[Change]:
    """Adds an `if` that returns, raises, skips or sets a default before the statement."""
    fresh = _fresh(place)
    if not (fresh or place.crashed or isinstance(place.parent, LOOPS)):
        return
    about = _header(place.node) if place.crashed else []
    about += [ast.Name(id=name, ctx=ast.Load()) for name in fresh if name.isidentifier()]
    base = 3.25 if place.crashed or place.hints.wanted else 3.75 if place.hints.raised else 4.5
    for predicate in predicates(place, about)[:_MOST]:
        tests = [(predicate.unusual, 0.0), (predicate.usual, 2.0 * predicate.polar)]
        for action, cost in _actions(place, predicate):
            for test, oddness in tests:
                lines = statements.under(place, f"if {test}:", [action])
                total = base + predicate.cost + cost + oddness
                yield Change("guard", total, (statements.before(place, place.node, lines),))


def _fresh(place: Place) -> list[str]:
    """The names that get their value just before this statement, where a check belongs."""
    block = [node for node in block_of(place.node, place.parent) if not is_prose(node)]
    if block[0] is not place.node:
        previous = block[block.index(place.node) - 1]
        targets = previous.targets if isinstance(previous, ast.Assign) else []
    elif isinstance(place.parent, FUNCTIONS):
        return [name for name in place.scope.parameters if name not in ("self", "cls")]
    else:
        targets = [place.parent.target] if isinstance(place.parent, ast.For) else []
    parts = (part for target in targets for part in getattr(target, "elts", [target]))
    return [path for path in map(path_of, parts) if path]


def _header(node: ast.AST) -> list[ast.AST]:
    """A statement's own expressions, without the blocks below it."""
    return [part for part in children(node) if isinstance(part, (ast.expr, ast.withitem))]


def _actions(place: Place, predicate: Predicate) -> Iterator[tuple[str, float]]:
    subject = predicate.subject
    if place.hints.wanted:
        yield from _refusals(place, subject)
        return
    yield from _exits(place)
    if subject.isidentifier():
        if _can_return(place) and _results(place):
            yield f"return {subject}", 1
        if predicate.unusual in (f"{subject} is None", f"not {subject}"):
            kind = place.scope.kinds.of_path(subject)
            yield from ((f"{subject} = {code}", 0.5 + cost) for code, cost in defaults(place, kind))
        if predicate.unusual == f"{subject} < 0":  # an index from the end
            sized = [n for n in place.variables if place.scope.kinds.of_path(n) in _SIZED]
            sized += ["self"] * ("self" in place.variables)
            yield from ((f"{subject} += len({name})", -0.5) for name in sized[:3])


def _refusals(place: Place, subject: str) -> Iterator[tuple[str, float]]:
    """Ways to raise the exception that the report asks for."""
    wanted = place.hints.wanted
    for node in place.scope.nodes:
        same = isinstance(node, ast.Raise) and last_name(node.exc) == wanted and not node.cause
        if same and place.scope.can_borrow(node, place.variables):
            yield place.source.code(node), 0
            return
    if wanted in place.module.visible:
        name = subject.rpartition(".")[2].strip("_").replace("_", " ")
        if subject.replace(".", "").isidentifier():
            message = "f" + place.string(f"Invalid {name}: {{{subject}!r}}")
        else:
            message = place.string("Invalid input")
        yield f"raise {wanted}({message})", 0.25


def _exits(place: Place) -> list[tuple[str, float]]:
    """Ways to give up on the item or the call, the function's own ways first."""
    found = {"continue": 0.25, "break": 0.75} if place.in_loop else {}
    results = _results(place)
    if not _can_return(place):
        return list(found.items())
    if not results:
        return [*found.items(), ("return", 0.25)]
    kinds = {place.scope.kinds.of(result) for result in results}
    empties = (("None", ""), ("False", TRUTH), ("True", TRUTH), ("0", NUMBER), ("[]", COLLECTION))
    for code, kind in (*empties, (place.string(""), TEXT)):
        found[f"return {code}"] = 0.75 if kind in kinds or not kind else 1.5 if "" in kinds else 3
    for result in results[-6:]:
        if place.scope.can_borrow(result, place.variables):
            found[f"return {place.source.code(result)}"] = 0.5
    return list(found.items())


def _results(place: Place) -> list[ast.expr]:
    return [node.value for node in place.scope.nodes if isinstance(node, ast.Return) and node.value]


def _can_return(place: Place) -> bool:
    holders = (a for a in place.source.ancestors(place.node) if hasattr(a, "decorator_list"))
    in_group = any(type(a).__name__ == "TryStar" for a in place.source.ancestors(place.node))
    return isinstance(next(holders, None), FUNCTIONS) and not in_group


def skipped(place: Place) -> Iterator[Change]:
    """Runs the statement only when a condition holds."""
    node = place.node
    if not isinstance(node, EFFECTS) or not statements.can_indent(node):
        return
    if isinstance(node, ast.Assign):
        targets = (part for target in node.targets for part in ast.walk(target))
        if any(isinstance(part, ast.Name) and part.id not in place.variables for part in targets):
            return  # the name would be left without a value
    alone = isinstance(place.parent, ast.If) and place.parent.body == [node]
    lines = statements.lines_of(place.source, node)
    for predicate in predicates(place, _header(node))[:_MOST]:
        base = predicate.cost + (3.25 if place.crashed else 4) + 0.5 * alone
        for test, cost in ((predicate.usual, base), (predicate.unusual, base + predicate.polar)):
            block = statements.under(place, f"if {test}:", lines)
            yield Change("guard", cost, (statements.instead(place, node, block),))


def normalised(place: Place) -> Iterator[Change]:
    """Converts a parameter once, for all of its uses."""
    if not isinstance(place.parent, FUNCTIONS):
        return
    for name in _fresh(place) if place.node is _first(place.parent.body) else ():
        for code, cost in conversions(place, place.scope.kinds.of_path(name), name, name):
            line = statements.before(place, place.node, [f"{name} = {code}"])
            yield Change("conversion", cost + 0.25, (line,))


def _first(block: list[ast.stmt]) -> ast.stmt:
    return next(node for node in block if not is_prose(node))


def caught(place: Place) -> Iterator[Change]:
    """Puts a `try` around the statement that raised."""
    node, raised = place.node, place.hints.raised
    if not (place.crashed and raised in place.module.visible and statements.can_indent(node)):
        return
    if not isinstance(node, (*EFFECTS, ast.Return)):
        return
    if place.hints.wanted:
        names = (path_of(part) for part in ast.walk(node) if isinstance(part, ast.Name))
        subject = next((name for name in names if name in place.scope.parameters), "")
        actions = [(f"{code} from error", 3.5 + cost) for code, cost in _refusals(place, subject)]
    else:
        # Swallowing an error hides more bugs than it mends.
        actions = [(code, 5.5 + cost) for code, cost in [*_exits(place), ("pass", 0.5)]]
    clause = f"except {raised}{' as error' if place.hints.wanted else ''}:"
    attempt = statements.under(place, "try:", statements.lines_of(place.source, node))
    for action, cost in actions:
        lines = attempt + statements.under(place, clause, [action])
        yield Change("exception_caught", cost, (statements.instead(place, node, lines),))


def widened(place: Place) -> Iterator[Change]:
    node, raised = place.node, place.hints.raised
    if node.type is not None and raised in place.module.visible:
        yield from with_member(place, node.type, raised, "except_widened", 1.25)
        if not isinstance(node.type, ast.Tuple):
            yield edit("except_widened", 2.5, place.source.span(node.type), raised)


def raised_class(place: Place) -> Iterator[Change]:
    error, wanted = place.node.exc, place.hints.wanted
    if error is not None and wanted in place.module.visible:
        span = place.source.span(error.func if isinstance(error, ast.Call) else error)
        yield edit("exception_class", 1.5, span, wanted)


def missing_exit(place: Place) -> Iterator[Change]:
    """Ends a branch that should not fall through."""
    node, parent = place.node, place.parent
    in_branch = isinstance(parent, (ast.If, ast.ExceptHandler))
    if in_branch and block_of(node, parent)[-1] is node and not isinstance(node, JUMPS):
        for action, cost in _exits(place):
            cost += 3.25 if " " not in action else 4.25
            yield Change("exit_added", cost, (statements.after(place, node, [action]),))


# Well-known pitfalls of Python and its standard library.


def present_but_empty(place: Place) -> Iterator[Change]:
    """Tests the value of an attribute or key, which can exist and still be None."""
    node = place.node
    if not place.is_tested:
        return
    if isinstance(node, ast.Call) and last_name(node) == "hasattr" and len(node.args) == 2:
        if not any(isinstance(argument, ast.Starred) for argument in node.args):
            owner, name = (place.text(argument, OR) for argument in node.args)
            yield place.becomes("none_or_falsy", 2, f"getattr({owner}, {name}, None)")
    elif isinstance(node, ast.Compare) and isinstance(node.ops[0], (ast.In, ast.NotIn)):
        table = node.comparators[0]
        if len(node.ops) == 1 and isinstance(table, (ast.Name, ast.Attribute)):
            test = "is not None" if isinstance(node.ops[0], ast.In) else "is None"
            code = f"{place.text(table)}.get({place.text(node.left, OR)}) {test}"
            yield place.becomes("none_or_falsy", 3, code, COMPARE)


def whole_duration(place: Place) -> Iterator[Change]:
    """Uses `total_seconds()`, since a timedelta's `seconds` leaves out its days."""
    if place.node.attr == "seconds" and place.is_value:
        total = f"{place.text(place.node.value)}.total_seconds()"
        yield place.becomes("attribute", 2, total)
        yield place.becomes("attribute", 2.5, f"int({total})")


def counted_from_one(place: Place) -> Iterator[Change]:
    """Makes a remainder wrap round to its last value, as months and hours do, and not to zero."""
    node = place.node
    if isinstance(node.op, ast.Mod) and number(node.right) is not None and not place.is_tested:
        size = place.text(node.right, OR)
        yield place.becomes("default", 3.5, f"{place.text(node, PRODUCT)} or {size}", OR)


def range_start(place: Place) -> Iterator[Change]:
    node = place.node
    if last_name(node) != "range" or any(isinstance(part, ast.Starred) for part in node.args):
        return
    if len(node.args) == 1:
        stop = place.text(node.args[0], SUM)
        yield place.becomes("off_by_one", 2.75, f"range(1, {stop})")
        yield place.becomes("off_by_one", 3, f"range(1, {stop} + 1)")


def own_class(place: Place) -> Iterator[Change]:
    """Uses the object's own class for a named one, so that subclasses keep their type."""
    home = place.module.class_of(place.node)
    if home is not None and getattr(place.node.func, "id", None) == home.name:
        span = place.source.span(place.node.func)
        for name, code in (("self", "type(self)"), ("cls", "cls")):
            if name in place.variables:
                yield edit("call", 2, span, code)


def delegation(place: Place) -> Iterator[Change]:
    """Adds or drops the `from` after `yield`, or adds a missing `await`."""
    node = place.node
    if isinstance(place.scope.function, ast.AsyncFunctionDef):
        inline = any(isinstance(a, ast.Lambda) for a in place.source.ancestors(node))
        if isinstance(node, ast.Call) and isinstance(place.parent, ast.stmt) and not inline:
            yield place.becomes("await_added", 2.5, f"await {place.text(node)}", POWER)
    elif isinstance(node, (ast.Yield, ast.YieldFrom)) and node.value is not None:
        keyword = "yield from" if isinstance(node, ast.Yield) else "yield"
        yield edit("delegation", 3, place.span, f"{keyword} {place.text(node.value, OR)}")


def exhausted(place: Place) -> Iterator[Change]:
    """Ends a generator when `next` runs out. The StopIteration would become a RuntimeError."""
    node = place.node
    if "generator raised StopIteration" not in place.hints.message or hasattr(node, "body"):
        return
    calls = (inner for part in _header(node) for inner in ast.walk(part))
    if any(last_name(call) == "next" for call in calls) and statements.can_indent(node):
        lines = statements.under(place, "try:", statements.lines_of(place.source, node))
        lines += statements.under(place, "except StopIteration:", ["return"])
        yield Change("exception_caught", 1.5, (statements.instead(place, node, lines),))


def foreign_operand(place: Place) -> Iterator[Change]:
    """Makes an operator that meets another type leave the answer to that type."""
    method, home = place.parent, place.module.class_of(place.node)
    if not isinstance(method, FUNCTIONS) or home is None or not method.name.endswith("__"):
        return
    first = _first(method.body)
    if first is place.node and place.scope.parameters == ["self", "other"]:
        test = f"if not isinstance(other, {home.name}):"
        lines = statements.under(place, test, ["return NotImplemented"])
        yield Change("guard", 2.5, (statements.before(place, first, lines),))
