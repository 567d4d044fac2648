"""Repairs of what is called and with what, and of values that need converting first."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from itertools import combinations

from traceback_probe.syntax.nodes import FUNCTIONS, Function, is_scalar, last_name
from traceback_probe.syntax.repairs.names import alternatives
from traceback_probe.syntax.repairs.place import (
    COLLECTION,
    NUMBER,
    SIZED,
    TEXT,
    TRUTH,
    Change,
    Place,
    edit,
    exchange,
    mismatch,
    path_of,
)
from traceback_probe.syntax.writing import (
    COMPARE,
    OR,
    PRODUCT,
    SIGN,
    SUM,
    TERNARY,
    binding,
    has_brackets,
)

_ANY = ""
# The form, the kinds that it applies to, and its cost. `{0}` takes any expression, `{1}` an atom.
_FORMS: tuple[tuple[str, tuple[str, ...], float], ...] = (
    ("abs({0})", (NUMBER,), 3),
    ("int({0})", (NUMBER, TEXT), 3.5),
    ("float({0})", (NUMBER, TEXT), 3.75),
    ("round({0})", (NUMBER,), 3.75),
    ("max({0}, 0)", (NUMBER,), 3.5),
    ("max({0}, 1)", (NUMBER,), 4),
    ("str({0})", (_ANY, NUMBER), 3.5),
    ("bool({0})", (_ANY,), 4.5),
    ("len({0})", (SIZED,), 4.5),
    ("list({0})", (COLLECTION,), 3.25),
    ("tuple({0})", (COLLECTION,), 4),
    ("iter({0})", (COLLECTION,), 4),
    ("dict({0})", (COLLECTION,), 4.25),
    ("set({0})", (COLLECTION,), 4.5),
    ("sorted({0})", (COLLECTION,), 3.75),
    ("reversed({0})", (COLLECTION,), 4.25),
    ("{1}.copy()", (COLLECTION,), 3),
    ("{1}.items()", (COLLECTION,), 4.25),
    ("{1}.values()", (COLLECTION,), 4.5),
    ("{1}.strip()", (TEXT,), 3),
    ("{1}.lower()", (TEXT,), 3),
    ("{1}.upper()", (TEXT,), 3.5),
    ("{1}.rstrip()", (TEXT,), 3.75),
    ("{1}.lstrip()", (TEXT,), 3.75),
    ("{1}.decode()", (TEXT,), 4.5),
    ("{1}.encode()", (TEXT,), 4.5),
    ("{1}[1:]", (SIZED,), 5),
    ("{1}[:-1]", (SIZED,), 5),
    ("{1}[0]", (SIZED,), 5),
    ("re.escape({0})", (TEXT,), 3),
    ("math.ceil({0})", (NUMBER,), 4),
    ("math.floor({0})", (NUMBER,), 4),
    ("copy.deepcopy({0})", (COLLECTION,), 3.5),
    ("deepcopy({0})", (COLLECTION,), 3.5),
)
_TERMS = (("+", SUM, 5.25), ("-", SUM, 5.25), ("*", PRODUCT, 5.75), ("%", PRODUCT, 5.75))

_FUNCTION_FAMILIES = (
    "min max", "any all", "int round float", "str repr", "list tuple set sorted", "sorted reversed",
    "zip zip_longest", "floor ceil round", "copy deepcopy", "isinstance issubclass", "len sum",
    "bisect_left bisect_right",
)  # fmt: skip
_METHOD_FAMILIES = (
    "strip lstrip rstrip", "lstrip removeprefix", "rstrip removesuffix", "lower upper casefold",
    "title capitalize", "find rfind", "index rindex", "find index", "split rsplit",
    "split splitlines", "partition rpartition", "startswith endswith", "ljust rjust center",
    "isdigit isdecimal isnumeric", "isalpha isalnum", "match fullmatch search", "append extend",
    "add update", "remove discard", "get pop setdefault", "keys values items", "pop popleft",
    "append appendleft", "floor ceil trunc", "log log2 log10", "copy deepcopy", "start end",
    "encode decode", "union intersection difference", "issubset issuperset", "now utcnow",
    "weekday isoweekday", "bisect_left bisect_right", "quote quote_plus", "unquote unquote_plus",
    "abspath realpath normpath", "exists isfile isdir", "basename dirname",
)  # fmt: skip
# By callee and number of arguments: what is often left out.
_OPTIONAL: dict[tuple[str, int], tuple[str, ...]] = {
    ("split", 1): ("1",), ("rsplit", 1): ("1",), ("replace", 2): ("1",), ("next", 1): ("None",),
    ("getattr", 2): ("None", "False"), ("pop", 1): ("None",), ("pop", 0): ("0",),
    ("get", 1): ("0", "''", "[]", "{}"), ("sorted", 1): ("reverse=True", "key=len", "key=str"),
    ("sort", 0): ("reverse=True",), ("max", 1): ("default=0", "default=None"),
    ("min", 1): ("default=0", "default=None"), ("enumerate", 1): ("1",), ("int", 1): ("16",),
    ("split", 0): ("' '",), ("strip", 0): ("' '",), ("rstrip", 0): ("' '", "'\\n'", "'\\r\\n'"),
    ("splitlines", 0): ("True",), ("open", 1): ("encoding='utf-8'",),
    ("open", 2): ("encoding='utf-8'",), ("makedirs", 1): ("exist_ok=True",),
}  # fmt: skip
_RELATED_TYPES = (
    "list tuple set frozenset", "int float", "str bytes", "bytes bytearray", "int bool",
    "dict Mapping", "list Sequence Iterable", "float Decimal Fraction", "datetime date",
)  # fmt: skip


def callee(place: Place) -> Iterator[Change]:
    function = place.node.func
    name, end = last_name(function), place.source.span(function)[1]
    span = end - len(name), end
    if isinstance(function, ast.Attribute):
        yield from (edit("call", 2.25, span, other) for other in _relatives(name, _METHOD_FAMILIES))
    elif isinstance(function, ast.Name):
        for other in _relatives(name, _FUNCTION_FAMILIES):
            if other in place.module.visible:
                yield edit("call", 2.25, span, other)
        if name in ("int", "round") and "math" in place.module.names:
            yield from (edit("call", 2.75, span, other) for other in ("math.floor", "math.ceil"))
        if name in place.module.names:
            for other, cost in alternatives(name, place.module.names, 2.5):
                yield edit("call", cost + (other[0].isupper() != name[0].isupper()), span, other)


def _relatives(name: str, families: tuple[str, ...]) -> list[str]:
    groups = (family.split() for family in families)
    return [other for group in groups if name in group for other in group if other != name]


def unwrapped(place: Place) -> Iterator[Change]:
    node = place.node
    if not place.is_value:
        return
    first = node.args[0] if node.args else None
    if first is not None and not isinstance(first, (ast.Starred, ast.GeneratorExp, ast.Constant)):
        cost = 3.25 if len(node.args) == 1 else 4.5
        yield place.becomes(
            "call_dropped", cost, place.text(first, OR), binding(place.source, first)
        )
    if isinstance(node.func, ast.Attribute) and path_of(node.func.value) not in place.module.names:
        yield place.becomes("call_dropped", 3.25 + bool(node.args), place.text(node.func.value))


def arguments(place: Place) -> Iterator[Change]:
    node, source = place.node, place.source
    written = source.arguments(node)
    if len(written) == 1 and source.span(written[0][0])[1] == place.span[1]:  # a lone generator
        generator = source.span(written[0][0])
        for extra in _OPTIONAL.get((last_name(node), 1), ()):
            text = f"({source.text[slice(*generator)]}, {_quoted(place, extra)})"
            yield edit("argument_added", 3, generator, text)
        return
    spans = [span for _, span in written]
    plain = [span for part, span in written if not isinstance(part, (ast.keyword, ast.Starred))]
    for (i, one), (j, other) in combinations(enumerate(plain[:6]), 2):
        yield exchange(place, "arguments_swapped", 2.5 + 0.5 * (j - i - 1), one, other)
    for index, (part, span) in enumerate(written):
        if len(spans) == 1:
            yield edit("argument_dropped", 3.75, (span[0], place.span[1] - 1), "")
        elif isinstance(part, ast.keyword) or part is node.args[-1]:
            yield edit(
                "argument_dropped", 3.5, place.span, source.without(place.span, spans, index)
            )
    end = spans[-1][1] if spans else place.span[1] - 1
    for extra, cost in _missing(place):
        if "=" in extra or extra.startswith("**") or not node.keywords:
            yield edit("argument_added", cost, (end, end), f", {extra}" if spans else extra)


def _quoted(place: Place, code: str) -> str:
    return code.replace("'", place.string("")[0])


def _missing(place: Place) -> Iterator[tuple[str, float]]:
    node = place.node
    given = {keyword.arg for keyword in node.keywords}
    for extra in _OPTIONAL.get((last_name(node), len(node.args)), ()):
        if extra.partition("=")[0] not in given:
            yield _quoted(place, extra), 3
    mine = place.scope.function
    if mine is not None and mine.args.kwarg and None not in given:
        yield f"**{mine.args.kwarg.arg}", 3.5
    target = _definition(place)
    if target is not None:
        for name, default in _defaults(target, len(node.args)):
            if name not in given:
                yield from ((f"{name}={value}", cost) for value, cost in _for(place, name, default))
    elif last_name(node) not in place.module.visible or last_name(node) in place.module.names:
        # Of a callee from elsewhere, all that is known is that options are often passed on.
        passed = {path_of(argument) for argument in node.args}
        for name, _ in _defaults(mine, 0) if mine else ():
            if name not in given and name not in passed:
                yield f"{name}={name}", 3.75


def _definition(place: Place) -> Function | None:
    name = last_name(place.node)
    home = place.module.class_of(place.node)
    if home is not None and (name in ("cls", "__class__", "type")):
        name = home.name
    for function in place.module.functions:
        owner = getattr(place.source.parent[function], "name", None)
        if function.name == name or (function.name == "__init__" and owner == name):
            return function
    return None


def _defaults(function: Function, given: int) -> list[tuple[str, ast.expr]]:
    """The optional parameters that so many positional arguments leave unfilled."""
    assert isinstance(function, FUNCTIONS)
    arguments = function.args
    positional = [
        a.arg for a in arguments.posonlyargs + arguments.args if a.arg not in ("self", "cls")
    ]
    pairs = list(zip(reversed(positional[given:]), reversed(arguments.defaults)))
    named = zip(arguments.kwonlyargs, arguments.kw_defaults)
    return pairs + [(argument.arg, default) for argument, default in named if default]


def _for(place: Place, name: str, default: ast.expr) -> Iterator[tuple[str, float]]:
    if name in place.variables:
        yield name, 2
    if "self" in place.variables:
        own = place.module.attributes.get("self", ())
        yield from ((f"self.{other}", 2.25) for other in own if other.lstrip("_") == name)
    if isinstance(default, ast.Constant) and isinstance(default.value, bool):
        yield str(not default.value), 3.25


def type_test(place: Place) -> Iterator[Change]:
    node = place.node
    if last_name(node) not in ("isinstance", "issubclass") or len(node.args) != 2:
        return
    classes = node.args[1]
    present = [path_of(part) for part in getattr(classes, "elts", [classes])]
    costs = dict.fromkeys(place.module.tested_types[:10], 4.0)
    for name in present:
        related = _relatives(name.rpartition(".")[2], _RELATED_TYPES)
        costs.update({other: 2.5 for other in related if other in place.module.visible})
    subject = place.text(node.args[0], OR)
    for other, cost in costs.items():
        if other not in present:
            yield from with_member(place, classes, other, "type_added", cost)
            if len(present) == 1:
                yield edit("type", cost + 0.75, place.source.span(classes), other)
    if isinstance(classes, ast.Tuple) and len(present) > 1:
        for index in range(len(present)):
            rest = [place.text(part) for at, part in enumerate(classes.elts) if at != index]
            text = rest[0] if len(rest) == 1 else f"({', '.join(rest)})"
            yield edit("type_dropped", 3.25, place.source.span(classes), text)
    elif present[0]:
        yield place.becomes("type", 4, f"type({subject}) is {present[0]}", COMPARE)


def with_member(
    place: Place, classes: ast.expr, name: str, template: str, cost: float
) -> Iterator[Change]:
    """Adds one more class where a class or a tuple of them is expected."""
    source = place.source
    start, end = source.span(classes)
    if not isinstance(classes, ast.Tuple):
        yield edit(template, cost, (start, end), f"({source.code(classes)}, {name})")
    elif classes.elts and has_brackets(source, classes):
        last = source.items(classes.elts, start + 1, end - 1)[-1][1]
        yield edit(template, cost, (last, last), f", {name}")


# Values that need converting, normalising, clamping or copying before they are used.


def wrapped(place: Place) -> Iterator[Change]:
    node = place.node
    if not _holds_data(place):
        return
    loose, atom = place.text(node, TERNARY), place.text(node)
    # Converting a value whose truth alone matters rarely does anything but hide the test.
    extra = 1.5 if place.is_tested else 0
    for code, cost in conversions(place, place.kind, loose, atom):
        if not code.startswith(f"{last_name(node)}(") or not isinstance(node, ast.Call):
            yield place.becomes("conversion", cost + extra, code)
    if place.is_tested:
        return
    as_number = mismatch(place.kind, NUMBER)
    yield place.becomes("sign", 4 + as_number, f"-{place.text(node, SIGN + 1)}", SIGN)
    for limit in _limits(place):
        for function in ("min", "max"):
            yield place.becomes("clamp", 5 + as_number, f"{function}({loose}, {limit})")
    for helper in _helpers(place):
        yield place.becomes("conversion", 5, f"{helper}({loose})")
    yield from _with_default(place)


def _holds_data(place: Place) -> bool:
    node = place.node
    if not place.is_value or is_scalar(node) or place.kind == TRUTH:
        return False
    if isinstance(node, ast.Name):
        is_constant = node.id.isupper() and not isinstance(place.parent, ast.Attribute)
        return node.id not in ("self", "cls") and (node.id in place.variables or is_constant)
    return not isinstance(node, (ast.BoolOp, ast.List, ast.Dict, ast.Set))


def _limits(place: Place) -> list[str]:
    kinds = place.scope.kinds
    others = [name for name in place.variables if name != place.code]
    numbers = [name for name in others if kinds.of_path(name) == NUMBER]
    lengths = [
        f"len({name})" for name in others if kinds.of_path(name) in (SIZED, TEXT, COLLECTION)
    ]
    return numbers[-5:] + lengths[:3]


def _helpers(place: Place) -> list[str]:
    """The project's functions that this one, or its neighbours, apply to the same thing."""
    if not path_of(place.node):
        return []
    found = [
        path_of(node.func)
        for node in place.scope.nodes + place.scope.relatives
        if isinstance(node, ast.Call)
        and len(node.args) == 1
        and path_of(node.args[0]) == place.code
        and node is not place.parent
    ]
    own = {*place.module.names, *place.variables}
    return [path for path in dict.fromkeys(found) if path.split(".")[0] in own][:6]


def _with_default(place: Place) -> Iterator[Change]:
    met_none = place.crashed and "NoneType" in place.hints.message
    if not met_none and (
        isinstance(place.node, ast.BinOp) or isinstance(place.parent, ast.Compare)
    ):
        return
    for default, cost in defaults(place, place.kind):
        code = f"{place.text(place.node, COMPARE)} or {default}"
        yield place.becomes("default", cost + (2.75 if met_none else 5), code, OR)


def conversions(place: Place, kind: str, loose: str, atom: str) -> Iterator[tuple[str, float]]:
    for form, kinds, cost in _FORMS:
        needs = form.partition("(")[0].partition(".")[0]
        if needs.startswith("{") or needs in place.module.visible:
            yield form.format(loose, atom), cost + mismatch(kind, *kinds)


def defaults(place: Place, kind: str) -> list[tuple[str, float]]:
    """Empty values, each with the cost of its being the right one for that kind."""
    empties = (("0", NUMBER, 0), (place.string(""), TEXT, 0), ("[]", COLLECTION, 0))
    rarer = (("{}", COLLECTION, 0.25), ("1", NUMBER, 0.75))
    return [(code, cost + mismatch(kind, its)) for code, its, cost in empties + rarer]


def operand_added(place: Place) -> Iterator[Change]:
    """Adds a forgotten offset or factor."""
    if not _holds_data(place) or place.kind != NUMBER or isinstance(place.parent, ast.BinOp):
        return
    kinds = place.scope.kinds
    names = [n for n in place.variables if kinds.of_path(n) == NUMBER and n != place.code]
    for name in names[-6:]:
        for symbol, binds, cost in _TERMS:
            yield place.becomes(
                "term", cost, f"{place.text(place.node, binds)} {symbol} {name}", binds
            )
