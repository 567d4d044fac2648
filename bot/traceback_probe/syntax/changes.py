"""What differs between two versions of a file, and digests of its parts.

A function matters only to the tests that run it, so each has a digest of its own. All else takes
effect on import, and makes up the module's *frame*. An import counts for the parts that use a name
which it binds. So this commit changes the digest of `total`, and nothing else:

    +from math import fsum
     def total(prices):
    -    return sum(prices)
    +    return fsum(prices)
"""

from __future__ import annotations

import ast
import hashlib
import re
from collections import defaultdict
from difflib import SequenceMatcher
from typing import Any

from traceback_probe.syntax import sites
from traceback_probe.syntax.nodes import DEFINITIONS, FUNCTIONS, last_name
from traceback_probe.syntax.sites import is_prose
from traceback_probe.syntax.source import parse

# What differs between two versions of a file, apart from layout, prose and types.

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
        """Equal for two nodes exactly when their code does the same."""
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
        """By key, since many values are alike and would be paired with the wrong entries."""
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
        """In a stretch that grew or shrank, the only `if` is taken to be the same `if`."""
        for node in new:
            alike = [other for other in old if _kind(other) == _kind(node)]
            if len(alike) == 1 == sum(_kind(other) == _kind(node) for other in new):
                self._compare(alike[0], node)
            else:
                self._replace(old, [node])

    def _replace(self, old: list[ast.AST], new: list[ast.AST]) -> None:
        self._gone += old
        self.changed += new


def _kind(node: ast.AST) -> type:
    return ast.Assign if isinstance(node, ast.AnnAssign) else type(node)


def _fields(node: ast.AST) -> list[Any]:
    if isinstance(node, ast.AnnAssign):
        return [[node.target], node.value]
    values = (getattr(node, name, None) for name in node._fields if name not in _IGNORED)
    return [
        [item for item in value if not means_nothing(item)] if isinstance(value, list) else value
        for value in values
    ]


def means_nothing(node: Any) -> bool:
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


def _has_place(node: Any) -> bool:
    shared = (ast.operator, ast.cmpop, ast.boolop, ast.unaryop, ast.expr_context, ast.alias)
    return isinstance(node, ast.AST) and not isinstance(node, shared)


def _statements(roots: list[ast.AST]) -> list[ast.AST]:
    return [node for root in set(roots) for node in ast.walk(root) if isinstance(node, ast.stmt)]


# Digests of a module's parts, by which an audit tells what a commit has changed.

_IMPORTS = (ast.Import, ast.ImportFrom)
# Any other decorator may register its function somewhere, or wrap it in what the digest lacks.
_PLAIN_DECORATORS = {
    *("property", "setter", "deleter", "cached_property", "staticmethod", "classmethod"),
    *("abstractmethod", "overload", "override", "final", "contextmanager"),
}


def digests(text: str, is_a_test_module: bool) -> dict[str, Any]:
    """`functions` has each one's digest by its name, and `lines` its name by its first line.

    In a test module only the tests stand apart, since helpers and fixtures are not traced.
    """
    try:
        tree = parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return {"frame": _digest(text), "functions": {}, "lines": {}, "imports": []}
    parts = _Parts(text, is_a_test_module)
    parts.read(tree.body, "")
    return {
        "frame": parts.digest(parts.frame) if parts.frame else "",
        "functions": {name: parts.digest(texts) for name, texts in parts.functions.items()},
        "lines": parts.names,
        "imports": sorted(_imported_words(tree)),
    }


class _Parts:
    def __init__(self, text: str, is_a_test_module: bool) -> None:
        self._lines = re.split(r"\r\n|\r|\n", text)
        self._is_a_test_module = is_a_test_module
        self._bindings: defaultdict[str, list[str]] = defaultdict(list)
        self.frame: list[str] = []
        self.functions: defaultdict[str, list[str]] = defaultdict(list)
        self.names: dict[int, str] = {}

    def digest(self, texts: list[str]) -> str:
        words = {"*", *re.findall(r"\w+", " ".join(texts))} & self._bindings.keys()
        return _digest(repr([texts, [self._bindings[word] for word in sorted(words)]]))

    def read(self, body: list[Any], prefix: str) -> None:
        for node in body:
            if isinstance(node, FUNCTIONS):
                self._read_function(node, prefix + node.name)
            elif isinstance(node, ast.ClassDef):
                self.frame.append(self._text(node, max(node.lineno, _first(node.body[0]) - 1)))
                self.read(node.body, f"{prefix}{node.name}.")
            elif not prefix and _only_imports(node):
                self._read_imports(node)
            elif not is_prose(node) and not _lists_exports(node):
                self.frame.append(prefix + self._text(node, node.end_lineno))

    def _read_function(self, node: Any, name: str) -> None:
        text = self._text(node, node.end_lineno)
        if self._is_a_test_module:
            if node.name.startswith("test") and "fixture" not in text.partition("def ")[0]:
                self.functions[node.name].append(text)
            else:
                self.frame.append(name + text)
            return
        self.functions[name].append(text)
        self.names[_first(node)] = name
        first = node.body[0]
        if self._lines[first.lineno - 1][: first.col_offset].strip():  # it has no count of its own
            self.frame.append(name + text)
        elif not _PLAIN_DECORATORS.issuperset(map(last_name, node.decorator_list)):
            self.frame.append(name + self._text(node, max(node.lineno, _first(node.body[0]) - 1)))

    def _read_imports(self, statement: Any) -> None:
        condition = ast.unparse(statement.test) if isinstance(statement, ast.If) else ""
        for node in (each for each in ast.walk(statement) if isinstance(each, _IMPORTS)):
            origin = getattr(node, "level", 0), getattr(node, "module", "")
            for alias in node.names:
                name = "*" if origin[1] == "__future__" else alias.asname or alias.name
                self._bindings[name.partition(".")[0]].append(f"{condition} {origin} {alias.name}")

    def _text(self, node: Any, last: int) -> str:
        return "\n".join(self._lines[_first(node) - 1 : last])


def _first(node: Any) -> int:
    return int([*getattr(node, "decorator_list", ()), node][0].lineno)


def _only_imports(node: ast.stmt) -> bool:
    if isinstance(node, ast.If) and not node.orelse:
        return all(isinstance(each, _IMPORTS) for each in node.body)
    return isinstance(node, _IMPORTS)


def _lists_exports(node: Any) -> bool:
    return isinstance(node, ast.Assign) and last_name(node.targets[0]) == "__all__"


def _imported_words(tree: ast.Module) -> set[str]:
    found = (each for each in tree.body if isinstance(each, _IMPORTS))
    return set(re.findall(r"\w+", " ".join(map(ast.unparse, found))))


def _digest(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=10).hexdigest()
