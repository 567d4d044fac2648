"""Statements that say what they expect: asserts, unittest's assertions, `raises` and `print`."""

import ast
from collections.abc import Callable

from traceback_bot.domain.ticket import Expectation
from traceback_bot.issues.snippets import (
    expression,
    has_call,
    is_ellipsis,
    literal,
    names_used,
    operand,
    unparse,
)
from traceback_bot.issues.steps import Step

# Statements that say what they expect: asserts, unittest's assertions and `raises` blocks.

Text = Callable[[ast.stmt | ast.expr], str]

_COMPARISONS: dict[str, ast.cmpop] = {
    "assertEqual": ast.Eq(),
    "assertEquals": ast.Eq(),
    "assertListEqual": ast.Eq(),
    "assertDictEqual": ast.Eq(),
    "assertNotEqual": ast.NotEq(),
    "assertIs": ast.Is(),
    "assertIn": ast.In(),
    "assertNotIn": ast.NotIn(),
    "assertLess": ast.Lt(),
    "assertGreater": ast.Gt(),
}
_TRUTHS = {"assertTrue": "{}", "assertFalse": "not {}", "assertIsNone": "{} is None"}


def asserted_step(node: ast.stmt, text: Text) -> Step | None:
    match node:
        case ast.Assert(test=test):
            return claimed_step(test, text)
        case ast.With(items=[ast.withitem(context_expr=ast.Call(args=[error, *_]) as manager)]):
            if unparse(manager.func).lower().endswith(("raises", "raisesregex")):
                return _raising(node.body, unparse(error), text)
        case ast.Expr(value=ast.Call(func=ast.Attribute(attr=method), args=[first, *rest])):
            return _unittest_step(method, first, rest, text)
    return None


def claimed_step(test: ast.expr, text: Text) -> Step:
    """A step for an expression that should be true."""
    match test:
        case _ if not names_used(test):  # such as the `assert 1 == 2` that pytest prints
            return Step("")
        case ast.Compare(comparators=[right]) if is_ellipsis(right):  # a blank, not filled in
            return Step("")
        case ast.Compare(left=left, ops=[ast.Eq() | ast.Is()], comparators=[right]):
            for call, value in ((left, right), (right, left)):
                if literal(text(value)) and not literal(text(call)):
                    expect = Expectation(kind="value", text=text(value))
                    return Step(text(call), text(call), expect=expect)
    whole = text(test)
    return Step(whole, whole, expect=Expectation(kind="holds", partial=_is_loose(test)))


def _is_loose(test: ast.expr) -> bool:
    """Many different results would meet it."""
    match test:
        case ast.Compare(ops=[ast.NotEq() | ast.IsNot()]):
            return True
        case ast.Compare(left=ast.Constant(value=str()), ops=[ast.In() | ast.NotIn()]):
            return has_call(test)
        case ast.Call(func=ast.Name(id="isinstance")):
            return True
    return False


def _unittest_step(method: str, first: ast.expr, rest: list[ast.expr], text: Text) -> Step | None:
    if method in _COMPARISONS and rest:
        claim = unparse(ast.Compare(first, [_COMPARISONS[method]], rest[:1]))
    elif method in _TRUTHS:
        claim = _TRUTHS[method].format(operand(unparse(first)))
    elif method in ("assertRaises", "raises") and rest:
        call = ast.Expr(ast.Call(rest[0], rest[1:], []))
        return _raising([call], unparse(first), unparse)
    else:
        return None
    return claimed_step(ast.parse(claim, mode="eval").body, unparse)


def _raising(body: list[ast.stmt], error: str, text: Text) -> Step | None:
    call = as_expression(body[-1], text)
    if not call or not error.replace(".", "").isidentifier():
        return None
    expect = Expectation(kind="raises", text=error.rpartition(".")[2])
    return Step("", call, prelude="\n".join(map(text, body[:-1])), expect=expect)


def as_expression(node: ast.stmt, text: Text) -> str:
    """An expression that does the statement's work, or nothing."""
    match node:
        case ast.Assign(targets=[ast.Subscript(value=owner, slice=key)], value=value):
            if not isinstance(key, ast.Slice):
                return f"{text(owner)}.__setitem__({unparse(key)}, {operand(text(value))})"
        case ast.Assign(targets=[ast.Attribute(value=owner, attr=name)], value=value):
            return f"setattr({text(owner)}, {name!r}, {operand(text(value))})"
        case ast.Delete(targets=[ast.Subscript(value=owner, slice=key)]):
            if not isinstance(key, ast.Slice):
                return f"{text(owner)}.__delitem__({unparse(key)})"
        case ast.Expr(value=value):
            if isinstance(value, ast.Call) and unparse(value.func) == "print":
                return text(value.args[0]) if value.args else ""
            return text(value)
        case ast.Assign(value=value):
            return text(value)
    return ""


# The result that a `print` shows, apart from any label around it.

PRINTS = ("print", "pprint", "pprint.pprint", "pp", "display")


def printed_steps(call: ast.Call, text: Text) -> list[Step]:
    if any(isinstance(part, ast.Starred) for part in call.args):
        return []
    if len(call.args) > 1 and any(keyword.arg == "sep" for keyword in call.keywords):
        return []
    parts = _parts(call.args)
    values = [part for part in parts if isinstance(part, ast.FormattedValue)]
    if not values:
        return []
    if len(values) > 1 or values[0].format_spec:
        line = unparse(ast.JoinedStr(parts))
        return [Step(line, line, "str")] if line != "..." and expression(line) else []
    result, place = values[0].value, parts.index(values[0])
    is_repr = values[0].conversion == ord("r") or unparse(call.func) != "print"
    match result:
        case ast.Call(func=ast.Name(id="repr"), args=[inner]):
            result, is_repr = inner, True
    # Before Python 3.12, a node inside an f-string does not know its place in the source.
    in_string = any(isinstance(part, ast.JoinedStr) for part in call.args)
    code = unparse(result) if in_string else text(result)
    label = _joined(parts[:place]), _joined(parts[place + 1 :])
    return [Step(code, code, "repr" if is_repr else "str", label=label)]


def _parts(arguments: list[ast.expr]) -> list[ast.expr]:
    """The printed line, as the parts of an f-string."""
    parts: list[ast.expr] = []
    for argument in arguments:
        parts += [ast.Constant(" ")] if parts else []
        whole = [ast.FormattedValue(argument, -1)]
        parts += map(_folded, argument.values if isinstance(argument, ast.JoinedStr) else whole)
    return parts


def _folded(part: ast.expr) -> ast.expr:
    if not isinstance(part, ast.FormattedValue) or part.format_spec:
        return part
    if value := literal(unparse(part.value)):
        return ast.Constant((repr if part.conversion == ord("r") else str)(value[0]))
    return part


def _joined(parts: list[ast.expr]) -> str:
    return "".join(str(part.value) for part in parts if isinstance(part, ast.Constant))
