"""The lines of a test that check one example."""

import ast
import pprint
from collections.abc import Sequence

from traceback_bot.domain.ticket import Example
from traceback_bot.issues.snippets import (
    BUILTINS,
    as_text,
    expression,
    is_ellipsis,
    literal,
    names_used,
    operand,
)
from traceback_bot.writing.imports import Import
from traceback_bot.writing.restyle import indent

_WIDTH = 84  # a line of 88, less the function's indent

# Types whose repr is source for an equal value.
_VALUE_TYPES = {
    "datetime": Import("datetime"),
    "Decimal": Import("decimal", "Decimal"),
    "Fraction": Import("fractions", "Fraction"),
    "Counter": Import("collections", "Counter"),
    "OrderedDict": Import("collections", "OrderedDict"),
    "deque": Import("collections", "deque"),
    "UUID": Import("uuid", "UUID"),
}
_BUILTIN_VALUE_TYPES = {"set", "frozenset", "bytearray", "range"}


def assertion(
    example: Example, imports: Sequence[Import], bound: set[str]
) -> tuple[str, list[Import]]:
    """The check and the imports that it adds. `imports` and `bound` come from the setup."""
    call, expect = example.call.expression, example.expect
    if expect.kind == "finishes":
        return ("pass" if call == "None" and not example.call.setup else _run(call)), []
    if expect.kind == "holds":
        return f"assert {call}", []
    if expect.kind == "raises":
        return _raises(call, expect.text, bound), [Import("pytest")]
    if expect.kind == "prints":
        if "\n" not in expect.text:
            return _equals(as_text(call), repr(expect.text), bound), []
        rows = [row.rstrip() for row in expect.text.split("\n")]
        printed = f'[line.rstrip() for line in {as_text(call)}.strip("\\n").split("\\n")]'
        return _equals(printed, repr(rows), bound), []
    if expect.text in ("None", "True", "False"):
        return f"assert {operand(call)} is {expect.text}", []
    needed = _imports_for(expect.text, imports, bound)
    if needed is None:
        return _equals(f"repr({call})", repr(expect.text), bound), []
    return _equals(operand(call), operand(expect.text), bound), needed


def _run(call: str) -> str:
    return "" if call == "None" else call


def _raises(call: str, exception: str, bound: set[str]) -> str:
    root = exception.partition(".")[0]
    if root in BUILTINS or root in bound:
        return f"with pytest.raises({exception}):\n{indent(call)}"
    # The class cannot be imported from here, so it is known by its name alone.
    name = exception.rpartition(".")[2]
    return (
        f"with pytest.raises(Exception) as raised:\n{indent(call)}\n"
        f"assert {name!r} in [kind.__name__ for kind in raised.type.__mro__]"
    )


def _imports_for(text: str, imports: Sequence[Import], bound: set[str]) -> list[Import] | None:
    """What `text` needs to be a value to compare with, or None if it cannot be one."""
    node = expression(text)
    if node is None or any(is_ellipsis(part) for part in ast.walk(node)):
        return None
    names = names_used(node) - _BUILTIN_VALUE_TYPES
    if not names <= _VALUE_TYPES.keys() or (not names_used(node) and literal(text) is None):
        return None
    needed = [_VALUE_TYPES[name] for name in sorted(names)]
    if any(item.binds in bound and item not in imports for item in needed):
        return None
    called = (part.func for part in ast.walk(node) if isinstance(part, ast.Call))
    if any(isinstance(func, ast.Name) and func.id == "datetime" for func in called):
        return None
    return needed


def _equals(left: str, right: str, bound: set[str]) -> str:
    line = f"assert {left} == {right}"
    if len(line) <= _WIDTH or "result" in bound:
        return line
    check = f"assert result == {right}"
    if len(check) > _WIDTH:
        check = f"assert result == {_wrapped(right)}"
    return f"result = {left}\n{check}"


def _wrapped(text: str) -> str:
    (value,) = literal(text) or (None,)
    if isinstance(value, str) and value:
        pieces = pprint.pformat(value, width=_WIDTH - 4).removeprefix("(").removesuffix(")")
        rows = [row.strip() for row in pieces.split("\n")]
        return "(\n" + indent("\n".join(rows)) + "\n)"
    node = expression(text)
    if isinstance(node, ast.Dict) and all(node.keys):
        pairs = zip(node.keys, node.values, strict=True)
        rows = [f"{ast.unparse(key)}: {ast.unparse(item)}," for key, item in pairs if key]
    elif isinstance(node, ast.List | ast.Tuple | ast.Set):
        rows = [f"{ast.unparse(item)}," for item in node.elts]
    else:
        return text
    return f"{text[0]}\n" + indent("\n".join(rows)) + f"\n{text[-1]}"
