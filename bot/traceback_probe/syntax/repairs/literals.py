"""Repairs of numbers, strings, formats, regular expressions, slices and collections."""

from __future__ import annotations

import ast
import re
import warnings
from collections.abc import Iterator

from traceback_probe.syntax.nodes import is_none, is_scalar, is_text, last_name, number
from traceback_probe.syntax.repairs.names import likeness
from traceback_probe.syntax.repairs.place import (
    NUMBER,
    Change,
    Place,
    edit,
    exchange,
    mismatch,
    path_of,
)
from traceback_probe.syntax.source import parse
from traceback_probe.syntax.writing import BITS, COMPARE, OR, QUOTE, SUM, has_brackets, number_like

# Repairs of numbers, strings, slices and collections.

# Sizes of units that get mixed up.
_CONFUSED = ({1000, 1024}, {12, 24, 60}, {60, 3600, 86400}, {28, 29, 30, 31}, {180, 360}, {8, 16})
_MOST_BORROWED = 12


def constant(place: Place) -> Iterator[Change]:
    node = place.node
    if place.is_tested or number(place.parent) is not None:
        return
    if number(node) is not None:
        yield from _number(place, number(node))
    elif isinstance(node, ast.Constant):
        if isinstance(node.value, bool):
            yield edit("constant", 2.25, place.span, str(not node.value))
            yield edit("constant", 4.5, place.span, "None")
        elif node.value is None and not isinstance(place.parent, ast.Compare):
            for other in ("0", place.string(""), "[]", "{}", "False", "True"):
                yield edit("constant", 4, place.span, other)
        elif isinstance(node.value, str) and place.scope.function:
            yield from _string(place, node.value)


def _number(place: Place, value: float) -> Iterator[Change]:
    borrowed = [number(node) for node in place.scope.nodes if number(node) is not None]
    costs: dict[float, float] = dict.fromkeys(list(dict.fromkeys(borrowed))[:_MOST_BORROWED], 4.25)
    if place.scope.function is None:
        costs = {}
    costs.update(dict.fromkeys((value + 2, value - 2, value * 2), 4.25))
    costs.update(dict.fromkeys((0, 1, -1), 3.75))
    if abs(value) >= 10 or isinstance(value, float):
        tenth = value // 10 if value % 10 == 0 and isinstance(value, int) else value / 10
        costs.update(dict.fromkeys((round(value * 10, 12), round(tenth, 12)), 3.5))
    costs.update({other: 3.25 for group in _CONFUSED if value in group for other in sorted(group)})
    costs[-value] = 3
    costs.update(dict.fromkeys((round(value + 1, 12), round(value - 1, 12)), 2))
    # A counter that moves by one is hardly ever meant to move by something else.
    if isinstance(place.parent, ast.AugAssign) and value == 1:
        costs = {other: cost + 2.5 for other, cost in costs.items()}
    if _is_sum(place.parent) or isinstance(place.parent, ast.AugAssign):
        costs.pop(0, None)  # dropping the term, or the statement, says that better
    for other, cost in costs.items():
        if other != value and abs(other) != float("inf"):
            yield edit("number", cost, place.span, number_like(place.source, place.node, other))


def _string(place: Place, value: str) -> Iterator[Change]:
    opening = QUOTE.match(place.code)
    if opening is None or len(value) > 40 or isinstance(place.parent, ast.Raise):
        return
    head, quote = opening[0], opening[1]
    body = place.code[len(head) : -len(quote)]
    if quote[0] in body or "\n" in body or not place.code.endswith(quote):
        return
    variants = {body.strip(" "): 3.5, body + " ": 4.5, " " + body: 4.5, "": 4.5}
    if "\\" not in body and body.isascii():
        variants.update({body.lower(): 3.5, body.upper(): 3.5})
        variants.update({body[1:]: 4.5, body[:-1]: 4.5} if 1 < len(body) < 8 else {})
    for other, cost in variants.items():
        if other != body and not other.endswith("\\"):
            yield edit("string", cost, place.span, head + other + quote)
    for code in _like(place, place.node):
        yield edit("string", 4.25, place.span, code)


def _like(place: Place, model: ast.Constant) -> list[str]:
    """The function's other short literals of the same type, nearest first."""
    nodes = [
        node
        for node in place.scope.nodes
        if isinstance(node, ast.Constant)
        and type(node.value) is type(model.value)
        and node.value != model.value
        and abs(node.lineno - model.lineno) < 40
    ]
    nodes.sort(key=lambda node: abs(node.lineno - model.lineno))
    codes = (place.source.code(node) for node in nodes)
    return list(dict.fromkeys(c for c in codes if len(c) < 24 and "\n" not in c))[:_MOST_BORROWED]


def off_by_one(place: Place) -> Iterator[Change]:
    node, parent = place.node, place.parent
    if not place.is_value or is_scalar(node) or place.is_tested:
        return
    if _is_sum(node) and number(node.right) is not None:
        return  # shifting that number says the same
    if isinstance(parent, ast.Slice) or last_name(parent) == "range":
        cost = 2.25
    elif isinstance(parent, ast.Subscript) and node is parent.slice:
        cost = 2.25 + mismatch(place.kind, NUMBER)
    elif isinstance(parent, ast.Attribute):
        return
    else:
        # In a sum, one more on the whole says the same as one more on a term.
        cost = 3.25 + mismatch(place.kind, NUMBER) + _is_sum(parent)
    for sign in "+-":
        yield place.becomes("off_by_one", cost, f"{place.text(node, SUM)} {sign} 1", SUM)


def _is_sum(node: ast.AST) -> bool:
    return isinstance(node, ast.BinOp) and isinstance(node.op, (ast.Add, ast.Sub))


def subscript(place: Place) -> Iterator[Change]:
    node = place.node
    if not isinstance(node.ctx, ast.Load):
        return
    owner, index = place.text(node.value), node.slice
    if isinstance(index, ast.Slice):
        yield place.becomes("slice", 3.5, owner)
        if index.step is None:
            low, high = (place.text(b, SUM) if b else "" for b in (index.lower, index.upper))
            others = [(high, low), (low, ""), ("", high), (low or "1", high), (low, high or "-1")]
            for bounds in dict.fromkeys(others):
                if bounds not in ((low, high), ("", "")):
                    yield place.becomes("slice", 3.5, f"{owner}[{bounds[0]}:{bounds[1]}]")
    elif number(index) in (0, -1):
        # Unlike an index, a slice takes an empty sequence in its stride.
        cost = 2.5 if place.crashed and place.hints.raised == "IndexError" else 5
        yield place.becomes("slice", cost, owner + ("[-1:]" if number(index) else "[:1]"))
    elif not isinstance(index, ast.Tuple):
        cost = 2.5 if place.crashed and place.hints.raised == "KeyError" else 5.5
        key = place.text(index, SUM)
        yield place.becomes("default", cost, f"{owner}.get({key})")
        for default in (key, "0", place.string(""), "[]"):
            yield place.becomes("default", cost + 1, f"{owner}.get({key}, {default})")


def collection(place: Place) -> Iterator[Change]:
    node, source = place.node, place.source
    start, end = place.span
    inset = has_brackets(source, node)
    if not 0 < len(node.elts) <= 12 or isinstance(place.parent, ast.ExceptHandler):
        return
    items = source.items(node.elts, start + inset, end - inset)
    if not isinstance(place.parent, ast.Compare):
        if not isinstance(node, ast.Set) and len(items) <= 4:
            yield from (exchange(place, "order", 3, *pair) for pair in zip(items, items[1:]))
        return
    if len(items) > 1 + isinstance(node, ast.Tuple):
        for index in range(len(items)):
            yield edit("member_dropped", 3.25, place.span, source.without(place.span, items, index))
    present = {source.code(element) for element in node.elts}
    for member in _members(place, node.elts[-1]):
        if member not in present:
            yield edit("member_added", 3.75, (items[-1][1],) * 2, f", {member}")


def alternative(place: Place) -> Iterator[Change]:
    """Turns `a == B` into `a in (B, C)`."""
    node = place.node
    value = node.comparators[0]
    if len(node.ops) == 1 and isinstance(node.ops[0], (ast.Eq, ast.NotEq, ast.Is, ast.IsNot)):
        word = "in" if isinstance(node.ops[0], (ast.Eq, ast.Is)) else "not in"
        left, own = place.text(node.left, BITS), place.text(value, OR)
        for member in _members(place, value) if number(value) is None else ():
            if member != own:
                yield place.becomes(
                    "member_added", 4.25, f"{left} {word} ({own}, {member})", COMPARE
                )


def _members(place: Place, last: ast.expr) -> list[str]:
    if isinstance(last, ast.Attribute):
        owner = place.source.code(last.value)
        return [f"{owner}.{name}" for name in place.module.attributes.get(owner, [])[:20]]
    if isinstance(last, ast.Constant) and not is_none(last):
        return ["None", *_like(place, last)]
    return ["None"]


# Repairs of strings that end up in the output: formats and misspellings.

_FORMATS: tuple[tuple[str, tuple[str, ...], float], ...] = (
    (r"%m", ("%M",), 2.5),
    (r"%M", ("%m",), 2.5),
    (r"%y", ("%Y",), 2.5),
    (r"%Y", ("%y", "%G"), 3),
    (r"%I", ("%H",), 2.5),
    (r"%H", ("%I",), 3),
    (r"%d", ("%02d", "%s"), 3.5),
    (r"%s", ("%r",), 4),
    (r"%r", ("%s",), 3.5),
    (r"!r(?=[}:])", ("",), 3.5),
    (r"(?<=[%:])(?=[1-9][dxXbo])", ("0",), 3),
)
_WIDTH = re.compile(r"(?<=[%:.])0?(\d)(?=[dfegxXbo%])")
_WORDS = re.compile(r"\w+|[^\w\s]+")
_ALIKE = 0.6


def formats(place: Place) -> Iterator[Change]:
    """Changes a format code or a width in a string or an f-string."""
    code, base = place.code, place.span[0]
    if not is_text(place.node) or place.node in place.source.fstring:
        return
    for pattern, others, cost in _FORMATS:
        for found in re.finditer(pattern, code):
            span = base + found.start(), base + found.end()
            yield from (edit("format", cost, span, other) for other in others)
    for found in _WIDTH.finditer(code):
        span = base + found.start(1), base + found.end(1)
        widths = (int(found[1]) + 1, int(found[1]) - 1)
        yield from (edit("format", 3, span, str(width)) for width in widths if width >= 0)


def misspelt(place: Place) -> Iterator[Change]:
    """Mends a word of the wrong output, where the expected output has one that is much like it."""
    value = getattr(place.node, "value", "")
    if not isinstance(value, str):
        return
    seen, wanted = _WORDS.findall(place.hints.observed), _WORDS.findall(place.hints.expected)
    if len(seen) != len(wanted):
        return
    for wrong, right in dict.fromkeys(zip(seen, wanted)):
        if wrong == right or not (wrong + right).isalpha() or likeness(wrong, right) < _ALIKE:
            continue
        for found in re.finditer(rf"(?<![\w\\{{]){re.escape(wrong)}\b(?=.)", place.code):
            start = place.span[0] + found.start()
            if found.start():  # or else it is the literal's prefix
                yield edit("spelling", 2, (start, start + len(wrong)), right)


# Repairs of regular expressions.

_PIECES = re.compile(r"\\\\?.|\[\^?\]?(?:\\.|[^\]\n])*\]|\(\?[:=!P<]?|\{\d*,?\d*\}|[*+?]\??|.")
_SWAPS: dict[str, dict[str, float]] = {
    "+": {"*": 2.5, "+?": 3, "": 4},
    "*": {"+": 2.5, "*?": 3, "?": 4},
    "?": {"": 3.5, "*": 3.5},
    "+?": {"+": 3, "*?": 3},
    "*?": {"*": 3, "+?": 3},
    "^": {"": 3.5},
    "$": {"\\Z": 2.5, "": 3.5},
    ".": {"\\.": 2.5},
    " ": {"\\s": 3.5, "\\s*": 3.5, "\\s+": 3.5},
    "\\w": {"\\S": 4, "[\\w-]": 4},
    "\\d": {"\\w": 4.5, "[0-9]": 4},
    "\\b": {"": 4},
}
_QUANTIFIES = "*+?{"
_TAKES_FLAGS = {"compile": 1, "match": 2, "search": 2, "fullmatch": 2, "findall": 2, "sub": 3}
_LOOKS_LIKE_ONE = re.compile(r"\\[dswbDSW]|\(\?|\][*+?{]|\.[*+]")
_MOST_PIECES = 120


def pattern(place: Place) -> Iterator[Change]:
    """Changes an anchor, a quantifier or a class in a regular expression."""
    value = place.node.value
    if not isinstance(value, str) or not (_is_passed_to_re(place) or _LOOKS_LIKE_ONE.search(value)):
        return
    opening = QUOTE.match(place.code)
    if opening is None:
        return
    low, high = len(opening[0]), len(place.code.rstrip("'\""))
    raw = "r" in opening[0].lower()
    for cost, start, end, text in _edits(place.code, low, high):
        text = text if raw else text.replace("\\", "\\\\")
        if _is_pattern(place.code[:start] + text + place.code[end:], value):
            yield edit("pattern", cost, (place.span[0] + start, place.span[0] + end), text)


def _is_passed_to_re(place: Place) -> bool:
    call = place.parent
    return (
        isinstance(call, ast.Call)
        and path_of(call.func).startswith("re.")
        and call.args[:1] == [place.node]
    )


def _edits(code: str, low: int, high: int) -> Iterator[tuple[float, int, int, str]]:
    if not code[low:high].endswith(("$", "\\Z")):
        yield from ((2.25, high, high, "$"), (3.5, high, high, "\\b"))
    if not code[low:high].startswith("^"):
        yield from ((2.75, low, low, "^"), (3.5, low, low, "\\b"))
    yield 4, low, low, "-?"
    pieces = list(_PIECES.finditer(code, low, high))[:_MOST_PIECES]
    for piece in pieces:
        start, end = piece.span()
        text = piece[0].replace("\\\\", "\\")
        for other, cost in _SWAPS.get(text, {}).items():
            yield cost, start, end, other
        if text[0] == "{" and len(text) > 2:
            yield from ((3.25, start, end, other) for other in _counts(text))
        if text[0] == "[" and len(text) > 2:
            yield from ((4.25, end - 1, end - 1, more) for more in _more_for_class(text))
        repeatable = text[0] in "[)\\" or text in "-+:,. "
        if repeatable and code[end] not in _QUANTIFIES and text not in _QUANTIFIES:
            yield from ((3.75, end, end, "?"), (4, end, end, "+"), (4.5, end, end, "*"))


def _counts(text: str) -> Iterator[str]:
    for digits in re.finditer(r"\d+", text):
        for step in (1, -1):
            if int(digits[0]) + step >= 0:
                yield f"{text[: digits.start()]}{int(digits[0]) + step}{text[digits.end() :]}"
    if "," not in text:
        yield from (f"{{1,{text[1:]}", f"{text[:-1]},}}")
    yield "+"


def _more_for_class(text: str) -> Iterator[str]:
    if text.endswith("-]"):
        return
    yield from (more for more in ("-", "_", ".", "+", "0-9", "\\s") if more not in text[1:-1])
    yield from (span.swapcase() for span in re.findall(r"a-[a-z]|A-[A-Z]", text))


def _is_pattern(literal: str, before: str) -> bool:
    """Whether an edited literal is another pattern, which compiles if the old one did.

    A piece of a longer pattern need not compile.
    """
    try:
        statement = parse(f"({literal})").body[0]
    except SyntaxError:
        return False
    after = getattr(getattr(statement, "value", None), "value", None)
    return (
        isinstance(after, str) and after != before and (_compiles(after) or not _compiles(before))
    )


def _compiles(text: str) -> bool:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            re.compile(text)
    except (re.error, OverflowError, RecursionError):
        return False
    return True


def flags(place: Place) -> Iterator[Change]:
    node = place.node
    if not path_of(node.func).startswith("re.") or last_name(node) not in _TAKES_FLAGS:
        return
    arguments = place.source.arguments(node)
    if not arguments or any(isinstance(part, ast.GeneratorExp) for part in node.args):
        return
    last, (_, end) = arguments[-1]
    has_flags = "re." in place.source.code(last) and len(arguments) > _TAKES_FLAGS[last_name(node)]
    if not has_flags and node.keywords:
        return
    for flag in ("IGNORECASE", "DOTALL", "MULTILINE", "ASCII"):
        text = f" | re.{flag}" if has_flags else f", flags=re.{flag}"
        yield edit("pattern", 3, (end, end), text)
