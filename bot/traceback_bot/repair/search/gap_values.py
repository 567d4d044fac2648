"""The values in a gap test, which should be ones that a person could have written.

`Vocabulary` refuses junk, by the project's own literals. `natsorted(["a", 0], alg=3510357616)`
fails by its number, and `parse("a = [1,, 2")` by a test's text with its punctuation broken.

`Usage` chooses among the rest, by what the project's tests pass for each parameter. The smallest
input is seldom the clearest: it prefers `date(2000, 3, 30)` to `date(1, 1, 30)`, and then the 30
stands out as the value that matters.
"""

import ast
import copy
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from typing import Any

from traceback_bot.calls.running import Input
from traceback_bot.calls.seeds import spread
from traceback_bot.domain.patch import Patch
from traceback_bot.issues.snippets import BUILTINS, names_used, parse, unparse
from traceback_bot.workspace.workspace import Workspace
from traceback_bot.writing.layout import Import, import_lines, imports_of
from traceback_bot.writing.naming import Parameters, arguments_of

_SMALL = 1000
_MOST_DIGITS = 3
_PLAIN_TEXT = re.compile(r"([A-Za-z0-9]{1,10}( [A-Za-z0-9]{1,10}){0,3})?|[ -~]")
_PATTERN = re.compile(r"\\[.\w]|\(\?|\[\^|\]\+|%s|\w\$|^\^")  # a regular expression or a format
_MOST_ITEMS = 12
_MOST_STATEMENTS = 12
_LONGEST = 600  # characters, but for texts that the project has

_FOREIGN = 100.0  # the cost of a kind of value that no test passes there
_A_VALUE, _A_STATEMENT, _A_CHARACTER = 0.25, 1.0, 0.03
_CHOICES = 6  # of other values, for one argument
_LONGEST_INLINED = 64

_Slot = tuple[str, str]  # a function's name and its parameter; both empty outside calls


class Vocabulary:
    """The literals and names in the project's tests and in some of its source files."""

    def __init__(self, workspace: Workspace, patch: Patch, sources: Iterable[str]) -> None:
        tests = [
            f for f in workspace.files(patch) if f.endswith(".py") and workspace.kind(f) == "test"
        ]
        self._numbers: set[float] = set()
        self._texts: set[str] = set()
        self._private: set[str] = set()
        self.parameters: dict[str, list[str]] = {}  # of the functions that those files define
        for file in (*tests, *sources):
            found = _literals(workspace, workspace.read(file, patch) or "")
            self._numbers.update(found["numbers"])
            self._texts.update(t for t in found["texts"] if file in tests or _may_be_input(t))
            self.parameters |= found["parameters"]
            self._private.update(found["private"] if file in tests else ())
        self._shapes = set(map(_shape, self._texts))
        self.words = {word for text in self._texts for word in _words(text)}

    def could_be_meant(self, code: str, is_refused: bool = False, known: str = "") -> bool:
        """Whether a person could have written these values. No test is better than a junk test.

        `is_refused` says that the code raises on purpose, so its input may be broken. `known` is
        the test that it was made from, whose values and length are the author's own.
        """
        tree, given = parse(code), parse(known)
        if tree is None:
            return False
        own = {ast.dump(node) for node in ast.walk(given)} if given else set()
        nodes = [node for node in ast.walk(tree) if ast.dump(node) not in own]
        statements = sum(isinstance(node, ast.stmt) for node in nodes)
        borrowed = (n.value for n in nodes if isinstance(n, ast.Constant))
        size = len(code) - len(known) - sum(len(t) for t in self._texts.intersection(borrowed))
        is_short = statements <= _MOST_STATEMENTS and size <= _LONGEST
        return is_short and all(self._is_plain(node, is_refused) for node in nodes)

    def _is_plain(self, node: ast.AST, is_refused: bool) -> bool:
        match node:
            case ast.Constant(value=bool() | None):
                return True
            case ast.Constant(value=int() | float() as number):
                return self._is_a_plain_number(number)
            case ast.Constant(value=str() | bytes() as text):
                text = text.decode("latin-1") if isinstance(text, bytes) else text
                return self._is_a_plain_text(text, is_refused)
            case ast.List(elts=items) | ast.Tuple(elts=items) | ast.Set(elts=items):
                return len(items) <= _MOST_ITEMS
            case ast.Attribute(attr=name) | ast.alias(name=name):
                return not name.startswith("_") or name in self._private
        return True

    def _is_a_plain_number(self, number: float) -> bool:
        """Whether it is small, round, or next to one of the project's numbers."""
        if any(number + step in self._numbers for step in (0, 1, -1)):
            return True
        digits = re.sub(r"e.*|\D", "", repr(number)).strip("0")
        is_round = len(digits) <= (_MOST_DIGITS if number <= _SMALL else 2) or set(digits) == {"9"}
        return is_round and (number == 0 or 1e-4 <= number <= 1e12)

    def _is_a_plain_text(self, text: str, is_refused: bool) -> bool:
        if text in self._texts:
            return True
        if "XX" in text or _PATTERN.search(text):  # the mutant's own text, or the code's
            return False
        is_legible = text.isascii() and text.replace("\n", "").isprintable()
        is_legible = is_legible and not re.search(r"\d{7}|(\w)\1{4}", text)
        is_familiar = _shape(text) in self._shapes or (is_refused and len(text) <= 20)
        return bool(_PLAIN_TEXT.fullmatch(text)) or (is_legible and is_familiar)


def _literals(workspace: Workspace, text: str) -> Any:
    return workspace.keep(
        ("literals", text),
        lambda: nullcontext(workspace.ask("syntax.test_layout.literals", text=text)),
    )


def _may_be_input(text: str) -> bool:
    """Whether a text of the source is one that a caller might pass, unlike a pattern or a glyph."""
    return text.isascii() and not _PATTERN.search(text)


def _shape(text: str) -> str:
    """The text's punctuation, and where words and numbers stand."""
    return re.sub(r"[^\W\d]+", "a", re.sub(r"\d+", "0", text))


def _words(text: str) -> list[str]:
    return re.findall(r"[a-z]{2,}", text.lower())


class Usage:
    """What people pass for each parameter, in the `calls` that they wrote."""

    def __init__(self, calls: Iterable[Input], parameters: Parameters, words: set[str]) -> None:
        self._parameters, self._words = parameters, words
        self._values: dict[_Slot, dict[str, object]] = defaultdict(dict)  # by their source
        self._arguments: dict[_Slot, dict[str, None]] = defaultdict(dict)  # whole, as source
        self._takes_names: set[_Slot] = set()  # such as an enum's members
        self.imports: dict[str, Import] = {}
        for tree in filter(None, (parse(each.source) for each in calls)):
            imports = {item.binds: item for node in tree.body for item in imports_of(node)}
            self.imports |= imports
            for slot, node, is_whole in self._parts(tree):
                if (value := _value(node)) is not ...:
                    self._values[slot][unparse(node)] = value
                if is_whole and names_used(node) <= imports.keys() | BUILTINS:
                    self._arguments[slot][unparse(node)] = None
                if isinstance(node, ast.Attribute) and node.attr.isupper():
                    self._takes_names.add(slot)

    def cost(self, given: Input) -> float:
        """How far a call is from what people write: the fewer strange values, the lower."""
        tree = parse(given.source)
        if tree is None:
            return _FOREIGN
        steps = [unparse(node) for node in tree.body if not imports_of(node)]
        costs = (_A_VALUE + self._cost(slot, node) for slot, node, _ in self._parts(tree))
        return sum(_A_STATEMENT + _A_CHARACTER * len(step) for step in steps) + sum(costs)

    def is_foreign(self, given: Input) -> bool:
        """Whether it passes a kind of value that no one does, such as a number for an enum."""
        tree = parse(given.source)
        return not tree or any(self._cost(s, n) >= _FOREIGN for s, n, _ in self._parts(tree))

    def _cost(self, slot: _Slot, node: ast.expr) -> float:
        value, known = _value(node), self._values.get(slot, {})
        if value is ...:  # a guess for a parameter that no test passes may be `len` or `abs`
            is_guess = isinstance(node, ast.Name) and node.id in BUILTINS
            is_new = is_guess and unparse(node) not in self._arguments.get(slot, ())
            return is_new * (2 * _FOREIGN if known else 5)
        if type(value) is int and slot in self._takes_names:
            return _FOREIGN
        if unparse(node) in known:
            return 0
        alike: list[Any] = [each for each in known.values() if _kind(each) is _kind(value)]
        if not alike and slot[0] and (known or slot in self._arguments):
            return _FOREIGN
        match value:
            case bool() | None:
                return 1
            case int() | float():
                is_between = alike and min(alike) <= value <= max(alike)
                return (1 if is_between else 2) + (value != round(value, 1)) + (value < 0)
            case str():
                is_shaped = _shape(value) in map(_shape, alike)
                return 2 - is_shaped + 2 * (not self._words.issuperset(_words(value)))
        is_empty = not any(ast.iter_child_nodes(node)) or not getattr(node, "elts", True)
        return (not alike) + is_empty

    def plainer_forms(self, given: Input) -> Iterator[Input]:
        """The call with one strange value replaced by a usual one, or with one step less."""
        tree = parse(given.source)
        if tree is None:
            return
        for slot, node, is_whole in self._parts(tree):
            inner = (self._cost(s, n) for s, n, _ in self._parts(node, slot))
            if self._cost(slot, node) or any(inner):
                for text in self._choices(slot, _value(node), is_whole):
                    yield self._replaced(tree, node, ast.parse(text, mode="eval").body)
        for part in (node for node in ast.walk(tree) if isinstance(node, ast.expr)):
            if isinstance(part, ast.UnaryOp) and _value(part) is ...:
                yield self._replaced(tree, part, part.operand)
            elif number := re.fullmatch(r"\w+\('(-?\d{1,9})'\)", unparse(part)):  # a Decimal
                yield self._replaced(tree, part, ast.Constant(int(number[1])))
            elif isinstance(part, ast.Attribute) and isinstance(part.value, ast.Call):
                yield self._replaced(tree, part.value, part.value.func)  # for a class's method
        yield from self._inlined(tree)

    def _choices(self, slot: _Slot, value: object, is_whole: bool) -> list[str]:
        alike = [t for t, v in self._values.get(slot, {}).items() if _kind(v) is _kind(value)]
        # No test passes `end`, but one passes `start`.
        slots = (
            [slot] if slot in self._arguments else [s for s in self._arguments if s[0] == slot[0]]
        )
        whole = [text for each in slots if is_whole for text in self._arguments[each]]
        if value is ... and is_whole:  # if any wrong type will do, a number is the plainest
            alike = ["42"]
        rows = (sorted(each, key=len)[: 4 * _CHOICES] for each in (alike, whole))
        return list(dict.fromkeys(text for row in rows for text in spread(row, _CHOICES)))

    def _inlined(self, tree: ast.Module) -> Iterator[Input]:
        for step in tree.body[:-1]:
            if isinstance(step, ast.Assign) and isinstance(step.targets[0], ast.Name):
                name, rest = step.targets[0].id, ast.Module([*tree.body], [])
                rest.body.remove(step)
                uses = [n for n in ast.walk(rest) if isinstance(n, ast.Name) and n.id == name]
                if len(uses) == 1:
                    form = self._replaced(rest, uses[0], step.value)
                    if max(map(len, form.source.split("\n"))) <= _LONGEST_INLINED:
                        yield form

    def _replaced(self, tree: ast.Module, old: ast.AST, new: ast.expr) -> Input:
        have = {item.binds for node in tree.body for item in imports_of(node)}
        needs = [self.imports[name] for name in names_used(new) - have if name in self.imports]
        # A copy takes whatever its memo holds for a node.
        text = f"{import_lines(needs)}\n{unparse(copy.deepcopy(tree, {id(old): new}))}"
        setup, _, last = text.strip().rpartition("\n")
        return Input(setup, last)

    def _parts(
        self, node: ast.AST, slot: _Slot = ("", "")
    ) -> Iterator[tuple[_Slot, ast.expr, bool]]:
        """The arguments and literals below a node. Each says whether it is a whole argument."""
        if isinstance(node, ast.Call):
            yield from self._parts(node.func)
            for function, parameter, argument in arguments_of(node, self._parameters):
                yield (function, parameter), argument, True
                yield from self._parts(argument, (function, parameter))
        elif not isinstance(node, ast.JoinedStr) and not _is_scalar(node):
            inner = slot if _value(node) is not ... else ("", "")
            for child in ast.iter_child_nodes(node):
                if isinstance(child, ast.expr) and _value(child) is not ...:
                    yield inner, child, False
                yield from self._parts(child, inner)


def _value(node: ast.AST) -> object:
    """A scalar's value, an empty container of a container's kind, or else `...`."""
    match node:
        case ast.Constant(value=value):
            return value
        case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int() | float() as number)):
            return -number
        case ast.List() | ast.Tuple() | ast.Set():
            return ()
        case ast.Dict():
            return {}
    return ...


def _is_scalar(node: ast.AST) -> bool:
    return isinstance(node, ast.Constant | ast.UnaryOp) and _value(node) is not ...


def _kind(value: object) -> type:
    return float if type(value) is int else type(value)
