"""What differs between two versions of a file, apart from layout, prose and types.

The two syntax trees are compared from the top. Lists of statements are aligned as a diff aligns
lines, with definitions paired by name, and each pair is compared in turn. So from `if a > 1: f(a)`
to `if a > 2: f(a)` only the `2` has changed, while from `f(a)` to `if a: f(a)` the `if` has changed
and `f(a)` has moved.
"""

from __future__ import annotations

import ast
from difflib import SequenceMatcher
from typing import Any

from traceback_probe.syntax import sites
from traceback_probe.syntax.nodes import DEFINITIONS

_IGNORED = frozenset({"annotation", "returns", "type_comment", "type_params", "kind", "simple"})
_TYPING_MODULES = ("typing", "typing_extensions", "__future__")


class Difference:
    """Aligns two trees. All of its nodes belong to the new one."""

    def __init__(self, old: ast.Module, new: ast.Module) -> None:
        self.changed: list[ast.AST] = []  # the smallest nodes that are new or different
        self.cut: list[ast.AST] = []  # nodes that lost a statement or clause
        self._gone: list[ast.AST] = []
        self._numbers: dict[object, int] = {}
        self._shapes: dict[ast.AST, int] = {}
        self._compare(old, new)
        gone = {self._shape(node) for node in _statements(self._gone)}
        # Old statements inside new ones, as under a new `if` or `try`.
        self.moved: list[ast.AST] = [
            node
            for node in _statements(self.changed)
            if self._shape(node) in gone and node not in self.changed
        ]

    def _shape(self, node: Any) -> object:
        """A key that is equal for two nodes exactly when their code does the same."""
        if isinstance(node, list):
            return tuple(self._shape(item) for item in node)
        if not isinstance(node, ast.AST):
            return type(node), node
        if node not in self._shapes:
            fields = _fields(node)
            key = (_kind(node), *(self._shape(value) for value in fields))
            self._shapes[node] = self._numbers.setdefault(key, len(self._numbers))
        return self._shapes[node]

    def _compare(self, old: ast.AST, new: ast.AST) -> None:
        if self._shape(old) == self._shape(new):
            return
        pairs = list(zip(_fields(old), _fields(new)))
        if isinstance(old, ast.Dict) and isinstance(new, ast.Dict) and all(old.keys + new.keys):
            self._compare_entries(old, new)
            return
        if _kind(old) != _kind(new) or not all(self._can_descend(*pair) for pair in pairs):
            self._replace([old], [new])
            return
        for before, after in pairs:
            if isinstance(after, list) and self._shape(before) != self._shape(after):
                self._align(before, after, new)
            elif isinstance(after, ast.AST):
                self._compare(before, after)

    def _compare_entries(self, old: ast.Dict, new: ast.Dict) -> None:
        """Pairs a dict's entries by key, since many of its values may be alike."""
        unpaired = {self._shape(key): value for key, value in zip(old.keys, old.values)}
        known = len(self.changed), len(self.cut)
        for key, value in zip(new.keys, new.values):
            if earlier := unpaired.pop(self._shape(key), None):
                self._compare(earlier, value)
            else:
                self.changed += filter(None, (key, value))
        if known == (len(self.changed), len(self.cut)):  # entries were dropped or reordered
            self._replace([old], [new])

    def _can_descend(self, before: Any, after: Any) -> bool:
        if self._shape(before) == self._shape(after):
            return True
        if isinstance(before, list):
            return all(_has_place(item) for item in before + after)
        return _has_place(before) and _has_place(after)

    def _align(self, old: list[ast.AST], new: list[ast.AST], parent: ast.AST) -> None:
        def keys(nodes: list[ast.AST]) -> list[object]:
            return [n.name if isinstance(n, DEFINITIONS) else self._shape(n) for n in nodes]

        matcher = SequenceMatcher(None, keys(old), keys(new), autojunk=False)
        for _, low, high, start, end in matcher.get_opcodes():
            if high - low == end - start:
                for pair in zip(old[low:high], new[start:end]):
                    self._compare(*pair)
            elif start < end:
                self._pair_alike(old[low:high], new[start:end])
            elif isinstance(old[low], (ast.expr, ast.keyword, ast.arg)):
                self._replace(old[low:high], [parent])
            else:
                self._gone += old[low:high]
                self.cut.append(parent)

    def _pair_alike(self, old: list[ast.AST], new: list[ast.AST]) -> None:
        """Pairs nodes in a stretch that grew or shrank: the only `if` is taken to be the same."""
        for node in new:
            alike = [other for other in old if _kind(other) == _kind(node)]
            if len(alike) == 1 == sum(_kind(other) == _kind(node) for other in new):
                self._compare(alike[0], node)
            else:
                self._replace(old, [node])

    def _replace(self, old: list[ast.AST], new: list[ast.AST]) -> None:
        self._gone += old
        self.changed += new


def _statements(roots: list[ast.AST]) -> list[ast.AST]:
    return [node for root in set(roots) for node in ast.walk(root) if isinstance(node, ast.stmt)]


def _fields(node: ast.AST) -> list[Any]:
    if isinstance(node, ast.AnnAssign):
        return [[node.target], node.value]
    values = (getattr(node, name, None) for name in node._fields if name not in _IGNORED)
    return [
        [item for item in value if not means_nothing(item)] if isinstance(value, list) else value
        for value in values
    ]


def _kind(node: ast.AST) -> type:
    return ast.Assign if isinstance(node, ast.AnnAssign) else type(node)


def _has_place(node: Any) -> bool:
    shared = (ast.operator, ast.cmpop, ast.boolop, ast.unaryop, ast.expr_context, ast.alias)
    return isinstance(node, ast.AST) and not isinstance(node, shared)


def means_nothing(node: Any) -> bool:
    """Whether a statement is only prose, typing or a fact about the release."""
    if not isinstance(node, ast.stmt):
        return False
    if isinstance(node, ast.ImportFrom):
        return node.module in _TYPING_MODULES
    if isinstance(node, ast.Import):
        return all(alias.name in _TYPING_MODULES for alias in node.names)
    if isinstance(node, ast.If):
        return sites.is_type_checking(node) and not node.orelse
    value = getattr(node, "value", None)
    declares_type = isinstance(value, ast.Call) and sites.is_typing(value)
    about_release = sites.is_release_fact(node)
    return sites.is_prose(node) or sites.is_typing(node) or declares_type or about_release
