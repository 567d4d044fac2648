"""Takes apart a block of tests that a model wrote, so that each can stand alone."""

import ast
import textwrap
import warnings
from collections.abc import Sequence

from traceback_bot.issues.snippets import Source, alias_name, names_bound, parse
from traceback_bot.repair.model.replies import Malformed

Function = ast.FunctionDef | ast.AsyncFunctionDef


def parse_code(code: str) -> ast.Module:
    if tree := parse(code):
        return tree
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(code, "<reply>", "exec", ast.PyCF_ONLY_AST)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise Malformed(f"The code is not valid Python: {error}.") from None
    raise Malformed("The code is nested too deeply.")


class Written:
    def __init__(self, code: str) -> None:
        code = textwrap.dedent(code)
        self._body = parse_code(code).body
        if "pytest" in _used(self._body) and not any("pytest" in _bound(s) for s in self._body):
            code = f"import pytest\n{code}"
            self._body = parse_code(code).body
        self.source = Source(code)

    def named(self, *prefixes: str) -> list[Function | ast.ClassDef]:
        return [
            node
            for node in self._body
            if isinstance(node, Function | ast.ClassDef) and node.name.startswith(prefixes)
        ]

    def alone(self, nodes: Sequence[ast.stmt]) -> str:
        """Their source, after just the imports and helpers that they need."""
        return self._text([*self._needed_by(nodes), *nodes]) + "\n"

    def preamble(self, code: str) -> str:
        """The imports and helpers that other code needs."""
        return self._text(self._needed_by(parse_code(code).body))

    def _text(self, nodes: Sequence[ast.stmt]) -> str:
        imports = [node for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)]
        rest = [self.source.of(node) for node in nodes if node not in imports]
        return "\n\n\n".join(filter(None, ["\n".join(map(ast.unparse, imports)), *rest]))

    def _needed_by(self, nodes: Sequence[ast.stmt]) -> list[ast.stmt]:
        cases = self.named("test", "Test", "sealed")
        spare = [node for node in self._body if node not in cases]
        names, needed = _used(nodes), set[ast.stmt]()
        while more := [node for node in spare if node not in needed and _serves(node, names)]:
            needed.update(more)
            names |= _used(more)
        return [_narrowed(node, names) for node in spare if node in needed]


def _used(nodes: Sequence[ast.stmt]) -> set[str]:
    """Parameters count, since they may name fixtures."""
    parts = [part for node in nodes for part in ast.walk(node)]
    names = {part.id for part in parts if isinstance(part, ast.Name)}
    return names | {part.arg for part in parts if isinstance(part, ast.arg)}


def _bound(node: ast.stmt) -> set[str]:
    return {node.name} if isinstance(node, Function | ast.ClassDef) else names_bound(node)


def _serves(node: ast.stmt, names: set[str]) -> bool:
    if isinstance(node, ast.Assert):
        return False
    if any("autouse" in ast.unparse(each) for each in getattr(node, "decorator_list", [])):
        return True
    if bound := _bound(node):
        return "*" in bound or bool(bound & names)
    # `registry.add(...)` sets something up, while `sealed_x()` or `print(...)` only runs it.
    callee = getattr(getattr(node, "value", None), "func", None)
    return not isinstance(callee, ast.Name) and bool(_used([node]) & names)


def _narrowed(node: ast.stmt, names: set[str]) -> ast.stmt:
    if not isinstance(node, ast.Import | ast.ImportFrom):
        return node
    kept = [alias for alias in node.names if alias_name(alias) in names or alias.name == "*"]
    if isinstance(node, ast.Import):
        return ast.Import(names=kept)
    return ast.ImportFrom(module=node.module, names=kept, level=node.level)
