"""Digests of a module's parts, by which an audit's cache tells what a commit has changed.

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
from typing import Any

from traceback_probe.syntax.nodes import FUNCTIONS, IMPORTS, first_line, last_name
from traceback_probe.syntax.sites import is_prose
from traceback_probe.syntax.source import LINE_END, parse

# Any other decorator may register its function somewhere, or wrap it in what the digest lacks.
_PLAIN_DECORATORS = {
    *("property", "setter", "deleter", "cached_property", "staticmethod", "classmethod"),
    *("abstractmethod", "overload", "override", "final", "contextmanager"),
}


def digests(text: str, is_a_test_module: bool) -> dict[str, Any]:
    """The digests of a module's `frame`, and of its `functions` by name.

    `lines` has each function's name by its first line. In a test module only the tests stand apart,
    since helpers and fixtures are not traced.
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


def _digest(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=10).hexdigest()


class _Parts:
    def __init__(self, text: str, is_a_test_module: bool) -> None:
        self._lines = LINE_END.split(text)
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
                self.frame.append(self._text(node, max(node.lineno, first_line(node.body[0]) - 1)))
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
        self.names[first_line(node)] = name
        first = node.body[0]
        if self._lines[first.lineno - 1][: first.col_offset].strip():  # it has no count of its own
            self.frame.append(name + text)
        elif not _PLAIN_DECORATORS.issuperset(map(last_name, node.decorator_list)):
            self.frame.append(
                name + self._text(node, max(node.lineno, first_line(node.body[0]) - 1))
            )

    def _read_imports(self, statement: Any) -> None:
        condition = ast.unparse(statement.test) if isinstance(statement, ast.If) else ""
        for node in (each for each in ast.walk(statement) if isinstance(each, IMPORTS)):
            origin = getattr(node, "level", 0), getattr(node, "module", "")
            for alias in node.names:
                name = "*" if origin[1] == "__future__" else alias.asname or alias.name
                self._bindings[name.partition(".")[0]].append(f"{condition} {origin} {alias.name}")

    def _text(self, node: Any, last: int) -> str:
        return "\n".join(self._lines[first_line(node) - 1 : last])


def _only_imports(node: ast.stmt) -> bool:
    if isinstance(node, ast.If) and not node.orelse:
        return all(isinstance(each, IMPORTS) for each in node.body)
    return isinstance(node, IMPORTS)


def _lists_exports(node: Any) -> bool:
    return isinstance(node, ast.Assign) and last_name(node.targets[0]) == "__all__"


def _imported_words(tree: ast.Module) -> set[str]:
    found = (each for each in tree.body if isinstance(each, IMPORTS))
    return set(re.findall(r"\w+", " ".join(map(ast.unparse, found))))
