"""The result that a `print` shows, apart from any label around it."""

import ast

from traceback_bot.issues.asserts import Text
from traceback_bot.issues.snippets import expression, literal, unparse
from traceback_bot.issues.steps import Step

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
