"""A node to repair, with all that a template needs to know about it."""

from __future__ import annotations

import ast
import builtins
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

from traceback_probe.syntax.nodes import (
    DEFINITIONS,
    FUNCTIONS,
    LOOPS,
    Function,
    is_condition,
    is_not,
    is_text,
    last_name,
    number,
)
from traceback_probe.syntax.sites import sites
from traceback_probe.syntax.source import LINE_END, Source, Span
from traceback_probe.syntax.writing import ATOM, QUOTE, in_place_of, operand

NUMBER, TEXT, COLLECTION, TRUTH = "number", "text", "collection", "truth"
SIZED = "sized"  # text or a collection

_TEXT_TO_TEXT = "strip lstrip rstrip lower upper title casefold format join zfill ljust rjust"
_TEXT_METHODS = f"{_TEXT_TO_TEXT} split rsplit splitlines startswith endswith encode partition"
_GIVES = {
    **dict.fromkeys(f"str repr chr bytes group decode {_TEXT_TO_TEXT}".split(), TEXT),
    **dict.fromkeys(("len", "int", "float", "abs", "round", "sum", "ord", "floor"), NUMBER),
    **dict.fromkeys(("ceil", "find", "rfind", "index", "count", "log", "log10", "sqrt"), NUMBER),
    **dict.fromkeys(("list", "tuple", "set", "dict", "sorted", "split", "splitlines"), COLLECTION),
    **dict.fromkeys(("range", "zip", "enumerate", "map", "filter", "items", "keys"), COLLECTION),
    **dict.fromkeys(("bool", "isinstance", "hasattr", "callable", "any", "all"), TRUTH),
    **dict.fromkeys(("startswith", "endswith", "issubclass"), TRUTH),
}
_HAS_METHOD = {
    **dict.fromkeys(_TEXT_METHODS.split(), TEXT),
    **dict.fromkeys(("append", "extend", "insert", "add", "items", "keys", "pop"), COLLECTION),
}
_COLLECTIONS = (ast.List, ast.Tuple, ast.Set, ast.Dict, ast.ListComp, ast.SetComp, ast.DictComp)
_NUMERIC = (ast.Sub, ast.Div, ast.FloorDiv, ast.Pow, ast.LShift, ast.RShift)

_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_TIED_TO_PLACE = (ast.Yield, ast.YieldFrom, ast.Await, ast.NamedExpr, ast.Lambda)

Edit = tuple[int, int, str]  # the start and end of a span, and its new text


class Change(NamedTuple):
    """One candidate repair. `template` names its kind."""

    template: str
    cost: float
    edits: tuple[Edit, ...]  # they do not overlap


class Hints(NamedTuple):
    """How the failing test fails."""

    raised: str = ""  # the exception that the code should not have raised
    wanted: str = ""  # the exception that it should have
    message: str = ""
    observed: str = ""  # the wrong result, as the report shows it
    expected: str = ""
    hangs: bool = False
    crash_lines: tuple[int, ...] = ()  # this file's lines in the traceback
    words: frozenset[str] = frozenset()  # the report's identifiers


class Place:
    """One node that a template may repair, in its scope and its module."""

    def __init__(self, module: Module, node: ast.AST, hints: Hints, crashed: bool) -> None:
        self.module = module
        self.source = module.source
        self.node: Any = node
        self.parent: Any = self.source.parent[node]
        self.scope = module.scope_of(node)
        self.hints = hints
        self.crashed = crashed  # the traceback passes through its statement

    @cached_property
    def code(self) -> str:
        return self.source.code(self.node)

    @cached_property
    def span(self) -> Span:
        return self.source.span(self.node)

    @cached_property
    def variables(self) -> list[str]:
        return self.scope.variables(self.span[0])

    @cached_property
    def kind(self) -> str:
        return self.scope.kinds.of(self.node)

    @cached_property
    def is_tested(self) -> bool:
        """Whether only the node's truth matters."""
        node, parent = self.node, self.parent
        while isinstance(parent, ast.BoolOp):
            node, parent = parent, self.source.parent[parent]
        return is_not(parent) or is_condition(node, parent)

    @cached_property
    def is_value(self) -> bool:
        """Whether any other expression could stand here, as data and not as a callee or class."""
        node, parent = self.node, self.parent
        if not isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
            return False
        if isinstance(node, (ast.Starred, ast.Slice, ast.Tuple, ast.GeneratorExp, ast.Lambda)):
            return False
        if isinstance(parent, ast.Call) and last_name(parent) in ("isinstance", "issubclass"):
            return parent.args[:1] == [node]
        if isinstance(parent, (ast.Expr, ast.ExceptHandler, ast.Raise, *DEFINITIONS)):
            return False
        return node is not getattr(parent, "func", None)

    @cached_property
    def in_loop(self) -> bool:
        node = self.node
        for above in self.source.ancestors(node):
            if isinstance(above, DEFINITIONS) or type(above).__name__ == "TryStar":
                break
            if isinstance(above, LOOPS) and node in above.body:
                return True
            node = above
        return False

    def text(self, node: ast.AST, at_least: int = ATOM) -> str:
        """A node's code, in brackets if it binds less tightly than `at_least`."""
        return operand(self.source, node, at_least)

    def string(self, value: str) -> str:
        """A literal, in the file's own quotes."""
        quote = self.module.quote
        if self.node in self.source.fstring:
            around = self.source.code(self.source.fstring[self.node])
            quote = "'" if around.endswith('"') else '"'
        return quote + value + quote

    def becomes(self, template: str, cost: float, code: str, binds: int = ATOM) -> Change:
        """The change that puts `code`, which binds as given, in the place of this node."""
        return edit(template, cost, self.span, in_place_of(self.source, self.node, code, binds))


def edit(template: str, cost: float, span: Span, text: str) -> Change:
    return Change(template, cost, ((*span, text),))


def exchange(
    place: Place, template: str, cost: float, one: tuple[int, int], other: tuple[int, int]
) -> Change:
    """The change that swaps the texts of two spans."""
    text = place.source.text
    return Change(template, cost, ((*one, text[slice(*other)]), (*other, text[slice(*one)])))


def path_of(node: ast.AST | None) -> str:
    """`a.b` for a name or a chain of attributes, and otherwise nothing."""
    if isinstance(node, ast.Attribute):
        owner = path_of(node.value)
        return f"{owner}.{node.attr}" if owner else ""
    return node.id if isinstance(node, ast.Name) else ""


def mismatch(kind: str, *wanted: str) -> float:
    """The cost of treating a value of this kind as one of those."""
    if kind in wanted:
        return 0
    sized = (TEXT, COLLECTION)
    if (kind == SIZED and set(wanted) & set(sized)) or (SIZED in wanted and kind in sized):
        return 0.25
    return 3.5 if kind else 0.75


class Module:
    """What a repair may borrow from its file: names, attributes, types and style."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.nodes = [site.node for site in sites(source)]
        self._members: dict[ast.AST | None, list[ast.AST]] = defaultdict(list)
        self._owner: dict[ast.AST, Function | None] = {}
        self._scopes: dict[ast.AST | None, _Scope] = {}
        for node in self.nodes:
            around = (above for above in source.ancestors(node) if isinstance(above, FUNCTIONS))
            self._owner[node] = next(around, None)
            self._members[self._owner[node]].append(node)

    def scope_of(self, node: ast.AST) -> _Scope:
        function = self._owner[node]
        if function not in self._scopes:
            self._scopes[function] = _Scope(self, function, self._members[function])
        return self._scopes[function]

    @cached_property
    def functions(self) -> list[Function]:
        return [node for node in self.nodes if isinstance(node, FUNCTIONS)]

    @cached_property
    def names(self) -> list[str]:
        """The names that are bound at the top level."""
        top = [n for n in self._members[None] if self.class_of(n) is None]
        return list(dict.fromkeys(name for name in map(_binds, top) if name))

    @cached_property
    def visible(self) -> frozenset[str]:
        return frozenset([*self.names, *dir(builtins)])

    @cached_property
    def attributes(self) -> dict[str, list[str]]:
        """The attributes that the file uses on each name."""
        found: dict[str, dict[str, None]] = defaultdict(dict)
        for node in self.nodes:
            if isinstance(node, ast.Attribute):
                found[path_of(node.value)][node.attr] = None
        return {owner: list(names) for owner, names in found.items() if owner}

    @cached_property
    def tested_types(self) -> list[str]:
        """The classes that the file passes to `isinstance`, commonest first."""
        found: Counter[str] = Counter()
        for node in self.nodes:
            if isinstance(node, ast.Call) and last_name(node) == "isinstance" and node.args[1:]:
                found.update(map(path_of, getattr(node.args[1], "elts", node.args[1:])))
        return [name for name, _ in found.most_common() if name.split(".")[0] in self.visible]

    @cached_property
    def quote(self) -> str:
        literals = (node for node in self.nodes if isinstance(node, ast.Constant))
        openings = (QUOTE.match(self.source.code(node)) for node in literals)
        quotes = Counter(opening[1][0] for opening in openings if opening)
        return "'" if quotes["'"] > quotes['"'] else '"'

    @cached_property
    def newline(self) -> str:
        found = LINE_END.search(self.source.text)
        return found[0] if found else "\n"

    def class_of(self, node: ast.AST) -> ast.ClassDef | None:
        return next((a for a in self.source.ancestors(node) if isinstance(a, ast.ClassDef)), None)


class _Scope:
    """One function's own nodes, or those outside any function."""

    def __init__(self, module: Module, function: Function | None, nodes: list[ast.AST]) -> None:
        self.module = module
        self.function = function
        self.nodes = nodes

    @cached_property
    def kinds(self) -> _Kinds:
        return _Kinds(self.nodes)

    @cached_property
    def parameters(self) -> list[str]:
        if self.function is None:
            return []
        return [node.arg for node in ast.walk(self.function.args) if isinstance(node, ast.arg)]

    @cached_property
    def relatives(self) -> list[ast.AST]:
        """The nodes of the class's other methods, or of the other plain functions."""
        if self.function is None:
            return []
        parent = self.module.source.parent
        return [
            node
            for other in self.module.functions
            if other is not self.function and parent[other] is parent[self.function]
            for node in self.module.scope_of(other.args).nodes
        ]

    @cached_property
    def _bindings(self) -> list[tuple[str, int, int]]:
        """Each local name, and the stretch of text in which it has a value."""
        source = self.module.source
        found = [(name, 0, len(source.text)) for name in self.parameters]
        for node in self.nodes if self.function else ():
            name = _binds(node)
            if not name or isinstance(node, (ast.alias, *DEFINITIONS)) or name == "_":
                continue
            holder = next(
                (a for a in source.ancestors(node) if isinstance(a, (ast.stmt, *_COMPREHENSIONS))),
                node,
            )
            if isinstance(holder, _COMPREHENSIONS):
                found.append((name, *source.span(holder)))
            else:
                whole = not hasattr(holder, "body")
                found.append((name, source.span(holder if whole else node)[1], len(source.text)))
        return found

    def variables(self, offset: int) -> list[str]:
        """The local names that can have a value here, those of enclosing functions included."""
        names = [name for name, start, end in self._bindings if start <= offset <= end]
        if self.function is not None:
            names += self.module.scope_of(self.function).variables(offset)
        return list(dict.fromkeys(names))

    def can_borrow(self, node: ast.AST, variables: list[str]) -> bool:
        """Whether code from elsewhere fits on one line and means something with these names."""
        code = self.module.source.code(node)
        if len(code) > 70 or "\n" in code or "\r" in code:
            return False
        return not any(
            isinstance(part, (*_TIED_TO_PLACE, *_COMPREHENSIONS))
            or (
                isinstance(part, ast.Name)
                and part.id not in variables
                and part.id not in self.module.visible
            )
            for part in ast.walk(node)
        )


def _binds(node: ast.AST) -> str:
    if isinstance(node, ast.Name):
        return node.id if isinstance(node.ctx, ast.Store) else ""
    if isinstance(node, ast.alias):
        return (node.asname or node.name).split(".")[0].strip("*")
    return node.name if isinstance(node, DEFINITIONS) else ""


class _Kinds:
    """Guesses what sort of value an expression holds, from how its function uses it."""

    def __init__(self, nodes: list[ast.AST]) -> None:
        self._known: dict[str, str] = {}
        for _ in range(2):  # the second pass follows assignments from one name to the next
            for node in nodes:
                for path, kind in self._evidence(node):
                    if path and kind and self._known.get(path, SIZED) == SIZED:
                        self._known[path] = kind

    def of_path(self, path: str) -> str:
        return self._known.get(path, "")

    def of(self, node: ast.AST | None) -> str:
        """The kind of a node's value, or "" when there is no telling."""
        if number(node) is not None:
            return NUMBER
        if is_text(node):
            return TEXT
        if isinstance(node, _COLLECTIONS):
            return COLLECTION
        if isinstance(node, ast.Compare) or isinstance(getattr(node, "value", None), bool):
            return TRUTH
        if isinstance(node, ast.UnaryOp):
            return TRUTH if isinstance(node.op, ast.Not) else NUMBER
        if isinstance(node, ast.BinOp):
            return self._of_arithmetic(node)
        if isinstance(node, ast.Call):
            return _GIVES.get(last_name(node), "")
        if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Slice):
            return self.of(node.value) or SIZED
        return self.of_path(path_of(node))

    def _of_arithmetic(self, node: ast.BinOp) -> str:
        if isinstance(node.op, _NUMERIC):
            return NUMBER
        sides = [self.of(node.left), "" if isinstance(node.op, ast.Mod) else self.of(node.right)]
        return next((kind for kind in (TEXT, COLLECTION, NUMBER) if kind in sides), "")

    def _evidence(self, node: ast.AST) -> Iterator[tuple[str, str]]:
        if isinstance(node, ast.arg):
            declared = getattr(node.annotation, "value", node.annotation)
            yield node.arg, _GIVES.get(last_name(declared).lower(), "")
        elif isinstance(node, ast.Assign):
            yield path_of(node.targets[0]), self.of(node.value)
        elif isinstance(node, (ast.AugAssign, ast.AnnAssign)):
            yield path_of(node.target), self.of(node.value)
        elif isinstance(node, ast.Attribute):
            yield path_of(node.value), _HAS_METHOD.get(node.attr, "")
        elif isinstance(node, (ast.For, ast.comprehension)):
            yield path_of(node.iter), SIZED
            yield path_of(node.target), NUMBER if last_name(node.iter) == "range" else ""
        else:
            yield from self._from_operands(node)

    def _from_operands(self, node: ast.AST) -> Iterator[tuple[str, str]]:
        if isinstance(node, ast.BinOp) and self.of(node) == NUMBER:
            yield from ((path_of(side), NUMBER) for side in (node.left, node.right))
        elif isinstance(node, ast.Compare) and not isinstance(node.ops[0], (ast.In, ast.NotIn)):
            yield path_of(node.left), self.of(node.comparators[0])
            yield path_of(node.comparators[0]), self.of(node.left)
        elif isinstance(node, ast.Subscript):
            yield path_of(node.value), SIZED
        elif isinstance(node, ast.Call) and last_name(node) == "len" and node.args:
            yield path_of(node.args[0]), SIZED
