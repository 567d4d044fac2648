"""A call as one piece of source, which can be edited in place and shrunk.

Its last line is an expression, or a statement such as `cache[1] = 2`, whose result is None.
"""

from __future__ import annotations

import ast
import builtins
import contextlib
import math
import re
from collections.abc import Iterator
from itertools import islice
from keyword import iskeyword
from typing import Any, NamedTuple

from traceback_probe.syntax.nodes import DEFINITIONS, IMPORTS
from traceback_probe.values import try_literal


class Slot(NamedTuple):
    """A literal, as large as it can be taken. `key` is the same for the same parameter."""

    node: ast.expr
    value: Any
    key: str


class Program:
    """A call's source with its syntax tree. An edit gives new source, and leaves this as it is."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.tree = ast.parse(source)
        self._data = source.encode()
        self._starts = [0, *(match.end() for match in re.finditer(b"\n", self._data))]

    @classmethod
    def of(cls, setup: str, expression: str) -> Program:
        return cls(ast.unparse(ast.parse(f"{setup}\n{expression.strip()}")))

    def text(self, node: ast.AST) -> str:
        start, end = self._span(node)
        return self._data[start:end].decode()

    def replace(self, *changes: tuple[ast.AST, str]) -> str:
        data = self._data
        for (start, end), text in sorted(((self._span(n), t) for n, t in changes), reverse=True):
            binds_loosely = text.startswith("-") or text[:1].isdigit()
            if binds_loosely and data[end:].lstrip().startswith((b".", b"**")):
                text = f"({text})"
            data = data[:start] + text.encode() + data[end:]
        return data.decode()

    def _span(self, node: Any) -> tuple[int, int]:
        decorators = getattr(node, "decorator_list", None)
        line = decorators[0].lineno if decorators else node.lineno
        start = self._starts[line - 1] + node.col_offset
        return start, self._starts[node.end_lineno - 1] + node.end_col_offset

    def steps(self) -> list[ast.stmt]:
        """The statements that do something, the final expression included."""
        return [each for each in self.tree.body if not isinstance(each, (*IMPORTS, *DEFINITIONS))]

    def nodes(self) -> Iterator[ast.AST]:
        return (node for step in self.steps() for node in ast.walk(step))

    def slots(self) -> list[Slot]:
        return [slot for step in self.steps() for slot in _slots(step, "")]


def _slots(node: ast.AST, key: str) -> Iterator[Slot]:
    if isinstance(node, (ast.JoinedStr, ast.Lambda, *DEFINITIONS)):
        return
    if isinstance(node, ast.expr):
        found, value = _value(node)
        if found:
            yield Slot(node, value, key)
            return
    if isinstance(node, ast.Call):
        callee = getattr(node.func, "attr", None) or getattr(node.func, "id", "")
        yield from _slots(node.func, "")
        for place, argument in enumerate(node.args):
            yield from _slots(argument, f"{callee}:{place}")
        for keyword in node.keywords:
            yield from _slots(keyword.value, f":{keyword.arg}")
    else:
        for child in ast.iter_child_nodes(node):
            yield from _slots(child, "[]" if isinstance(node, ast.Subscript) else "")


def _value(node: ast.expr) -> tuple[bool, Any]:
    if isinstance(node, ast.Call) and re.fullmatch(r"float\('-?(inf|nan)'\)", ast.unparse(node)):
        return True, float(ast.literal_eval(node.args[0]))
    try:
        value = ast.literal_eval(node)
    except (ValueError, TypeError):
        return False, None
    return value is not ... and isinstance(getattr(node, "ctx", ast.Load()), ast.Load), value


def split(source: str) -> tuple[str, str]:
    """Parts a call's source into its set-up and its last line."""
    setup, _, last = source.strip().rpartition("\n")
    return setup.strip(), last


def names_read(node: ast.AST) -> list[str]:
    return [n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)]


def names_bound(statement: ast.stmt) -> list[str]:
    if isinstance(statement, IMPORTS):
        return [(each.asname or each.name).partition(".")[0] for each in statement.names]
    if isinstance(statement, DEFINITIONS):
        return [statement.name]
    names = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
    return [name.id for name in names if isinstance(name.ctx, ast.Store)]


def tidy(source: str) -> str:
    """Drops a call's unused imports and definitions, and inlines values that are used once."""
    body = ast.parse(source).body
    needed: set[str] = set()
    kept: list[ast.stmt] = []
    for statement in reversed(body):
        if isinstance(statement, IMPORTS):
            pairs = zip(statement.names, names_bound(statement))
            statement.names = [alias for alias, name in pairs if name in needed or name == "*"]
            if not statement.names:
                continue
        elif isinstance(statement, ast.Pass) or (kept and _is_unused(statement, needed, body)):
            continue
        needed.update(names_read(statement))
        kept.insert(0, statement)
    return ast.unparse(_renumber(ast.Module(_inline(kept), [])))


def _is_unused(statement: ast.stmt, needed: set[str], body: list[ast.stmt]) -> bool:
    if isinstance(statement, DEFINITIONS):
        others = (name for each in body if each is not statement for name in names_read(each))
        return statement.name not in others and not statement.decorator_list
    if not isinstance(statement, ast.Assign) or not isinstance(statement.targets[0], ast.Name):
        return False
    calls = any(isinstance(node, ast.Call) for node in ast.walk(statement))
    return not calls and not {*names_bound(statement)} & needed


def _renumber(tree: ast.Module) -> ast.Module:
    """Renames `version3` to `version` once the other two are gone."""
    nodes = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    taken = {node.id for node in nodes} | {name for each in tree.body for name in names_bound(each)}
    for old in [name for s in tree.body if isinstance(s, ast.Assign) for name in names_bound(s)]:
        new = old.rstrip("0123456789")
        if new not in taken and len(new) > 2 and new not in dir(builtins) and not iskeyword(new):
            taken.add(new)
            for node in nodes:
                node.id = new if node.id == old else node.id
    return tree


def _inline(body: list[ast.stmt]) -> list[ast.stmt]:
    """Joins `v = Version(1)` and `bump(v)` into one line, while that stays short."""
    while len(body) > 1 and isinstance(last := body[-2], ast.Assign):
        target = last.targets[0]
        if len(last.targets) > 1 or not isinstance(target, ast.Name):
            break
        reads = [name for each in body for name in names_read(each)]
        calls = (n.func for n in ast.walk(body[-1]) if isinstance(n, ast.Call))
        is_receiver = any(target.id in names_read(callee) for callee in calls)
        if reads.count(target.id) != 1 or target.id not in names_read(body[-1]) or is_receiver:
            break
        if not isinstance(body[-1], ast.Expr):
            break
        final = Program(ast.unparse(body[-1]))
        use = next(n for n in final.nodes() if isinstance(n, ast.Name) and n.id == target.id)
        merged = ast.parse(final.replace((use, f"({ast.unparse(last.value)})"))).body[0]
        if len(ast.unparse(merged)) > 60 or not isinstance(last.value, ast.Call):
            break
        body = [*body[:-2], merged]
    return body


def simpler_calls(setup: str, expression: str, count: int) -> list[tuple[str, str]]:
    """Simpler forms of a call, the simplest first.

    The bot runs them, keeps the first that still shows its point, and asks again. Each is strictly
    simpler than the call, so shrinking ends.
    """
    program = Program.of(setup, expression)
    limit = _size(program.source)
    found: set[str] = set()
    for source in islice(_with_fewer_parts(program), count):
        with contextlib.suppress(SyntaxError):
            found.add(tidy(source))
    smaller = (each for each in _with_simpler_values(program) if _size(each) < limit)
    found.update(islice(smaller, 2 * count))
    return [split(source) for source in sorted(found, key=_size) if _size(source) < limit]


def _size(source: str) -> tuple[int, int, str]:
    """The order of simplicity: shorter, then rounder, then lower."""
    return len(source), len(re.findall("[1-9]", source)), source


def _with_fewer_parts(program: Program) -> Iterator[str]:
    yield program.source  # tidying alone may help
    *steps, last = program.steps()
    if steps and not hasattr(steps[-1], "body"):
        yield program.replace((last, ""))
    for node in program.nodes():
        for smaller in _with_less(node):
            yield program.replace((node, ast.unparse(smaller)))
    for inner in _inner_calls(last):
        yield program.replace((last, program.text(inner)))
    for width in sorted({len(steps) // 2, len(steps) // 4, 1} - {0}, reverse=True):
        for start in range(len(steps) - width, -1, -width):
            yield program.replace(*((step, "") for step in steps[start : start + width]))


def _with_less(node: ast.AST) -> Iterator[ast.expr]:
    if isinstance(node, ast.Call):
        for keyword in node.keywords:
            yield ast.Call(node.func, node.args, [k for k in node.keywords if k is not keyword])
        if len(node.args) > 1:
            yield ast.Call(node.func, node.args[:-1], node.keywords)
    elif isinstance(node, ast.List) and not all(isinstance(e, ast.Constant) for e in node.elts):
        for dropped in node.elts[:12]:
            yield ast.List([each for each in node.elts if each is not dropped], ast.Load())


def _inner_calls(last: ast.stmt) -> list[ast.Call]:
    """The calls inside the last line: `str(parse(x))[0]` may show no more than `parse(x)`."""
    calls = (node for node in ast.walk(last) if isinstance(node, ast.Call))
    whole = getattr(last, "value", None) if isinstance(last, ast.Expr) else None
    return [node for node in calls if node is not whole][:3]


def _with_simpler_values(program: Program) -> Iterator[str]:
    slots = program.slots()
    rows = [[(slot, new) for new in islice(_simpler_values(slot.value), 40)] for slot in slots]
    for rank in range(max(map(len, rows), default=0)):
        for slot, new in (row[rank] for row in rows if rank < len(row)):
            written = try_literal(new) or "None"
            yield program.replace((slot.node, written))
            # A key that is stored and then looked up has to change in both places.
            equal = [each for each in slots if repr(each.value) == repr(slot.value)]
            yield program.replace(*((each.node, written) for each in equal))


def _simpler_values(value: Any) -> Iterator[Any]:
    """Simpler values of the same kind and sign, so that an input stays in its domain."""
    if type(value) is int:
        yield from _simpler_integers(value)
    elif isinstance(value, float):
        yield from (0.0, 1.0, 0.5)
        if math.isfinite(value):
            yield from (float(f"{value:.{digits}g}") for digits in range(1, 7))
            yield from map(float, _simpler_integers(int(value)))
    elif isinstance(value, (str, bytes)):
        yield from _shorter(value)
    elif isinstance(value, (list, tuple)):
        if isinstance(value, list) or len(value) > 3:
            yield from islice(_shorter(value), 24)
        for place, item in enumerate(value[:8]):
            for new in islice(_simpler_values(item), 8):
                yield type(value)([*value[:place], new, *value[place + 1 :]])
    elif isinstance(value, dict):
        yield from map(dict, _shorter(list(value.items())))
        for key in list(value)[:6]:
            yield from ({**value, key: new} for new in islice(_simpler_values(value[key]), 6))
    elif isinstance(value, (set, frozenset)):
        yield from map(type(value), _shorter(sorted(value, key=repr)))


def _simpler_integers(value: int) -> Iterator[int]:
    size, sign = abs(value), -1 if value < 0 else 1
    powers = [10**exponent for exponent in range(len(str(size)) - 1, 0, -1)][:4]
    rounded = [size // power * power for power in powers]
    lower = [size // 1000, size // 10, size // 2, size * 3 // 4, size * 9 // 10, size - 1]
    yield from (sign * each for each in (0, 1, 2, 3, *powers, *rounded, *lower) if 0 <= each < size)


def _shorter(value: Any) -> Iterator[Any]:
    width = len(value)
    while width:
        for start in range(0, len(value), width):
            yield value[:start] + value[start + width :]
        width //= 2
