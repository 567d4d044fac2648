"""Turns examples into tests: their imports and their assertions."""

import ast
import pprint
from collections.abc import Sequence, Set

from traceback_bot.domain.ticket import Example
from traceback_bot.issues.files import TEMPORARY_FOLDER
from traceback_bot.issues.snippets import (
    BUILTINS,
    as_text,
    expression,
    is_ellipsis,
    literal,
    names_bound,
    names_used,
    operand,
    parse,
)
from traceback_bot.writing.layout import Import, import_lines, split_imports
from traceback_bot.writing.restyle import indent, requote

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

_HANG_SECONDS = 2  # far more than a reported call takes once it no longer hangs
_HANG_MESSAGE = "Still running after"


def example_as_test(name: str, examples: Sequence[Example]) -> str:
    """Writes the imports, and one pytest function that checks each example in turn."""
    imports: list[Import] = []
    body: list[str] = []
    for example in examples:
        own, setup = split_imports(example.call.setup)
        check, needed = _assertion(
            example, own, names_bound(parse(example.call.setup) or ast.Pass())
        )
        imports += [*own, *needed]
        body += [""] if body and setup else []
        body += [*setup, check]
    fixture = "tmp_path" if TEMPORARY_FOLDER in body else ""
    text = "\n".join(line for line in body if line != TEMPORARY_FOLDER)
    if fixture:
        unneeded = {"Path", "mkdtemp"} - names_used(parse(text) or ast.Pass())
        imports = [item for item in imports if item.binds not in unneeded]
    if any(example.symptom and example.symptom.kind == "hangs" for example in examples):
        imports += [Import("signal"), Import("pytest")]
        text = _bounded(text)
    code = f"{import_lines(imports)}\n\n\ndef {name}({fixture}):\n{indent(text)}\n"
    return requote(code.lstrip("\n"), '"')


def _assertion(
    example: Example, imports: Sequence[Import], bound: set[str]
) -> tuple[str, list[Import]]:
    """The check of one example, and the imports that it adds.

    `imports` and `bound` come from the example's setup.
    """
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
    needed = imports_for(expect.text, imports, bound)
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


def imports_for(
    text: str, imports: Sequence[Import], bound: set[str], also: Set[str] = frozenset()
) -> list[Import] | None:
    """What `text` needs to be a value to compare with, or None if it cannot be one.

    It may `also` use those names, which need no import.
    """
    node = expression(text)
    if node is None or any(is_ellipsis(part) for part in ast.walk(node)):
        return None
    names = names_used(node) - _BUILTIN_VALUE_TYPES - also
    if not names <= _VALUE_TYPES.keys() or (not names_used(node) and literal(text) is None):
        return None
    needed = [_VALUE_TYPES[name] for name in sorted(names)]
    if any(item.binds in bound and item not in imports for item in needed):
        return None
    called = (part.func for part in ast.walk(node) if isinstance(part, ast.Call))
    if any(isinstance(func, ast.Name) and func.id == "datetime" for func in called):
        return None
    return needed


def _bounded(body: str) -> str:
    """Wraps a test's body in an alarm, so that it fails where it would hang."""
    return (
        "def give_up(*_):\n"
        f'    pytest.fail("{_HANG_MESSAGE} {_HANG_SECONDS} s")\n\n'
        "previous = signal.signal(signal.SIGALRM, give_up)\n"
        f"signal.alarm({_HANG_SECONDS})\n"
        f"try:\n{indent(body)}\n"
        "finally:\n"
        "    signal.alarm(0)\n"
        "    signal.signal(signal.SIGALRM, previous)"
    )
