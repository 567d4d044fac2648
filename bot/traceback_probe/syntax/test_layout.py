"""What the bot must know of a file to add a test: its names, its style, and where code can go."""

from __future__ import annotations

import ast
import io
import re
import tokenize
from collections.abc import Iterator
from typing import Any

from traceback_probe.syntax.nodes import DEFINITIONS, FUNCTIONS, IMPORTS
from traceback_probe.syntax.source import parse_or_empty, try_parse


def layout(text: str) -> dict[str, Any] | None:
    """A test file's names, its style, and where code can go. None if it does not parse.

    Lines count from 1.
    """
    text = re.sub(r"\r\n?", "\n", text)
    tree = try_parse(text)
    if tree is None:
        return None
    classes = [node for node in tree.body if isinstance(node, ast.ClassDef)]
    functions = [node for node in tree.body if isinstance(node, ast.FunctionDef)]
    methods = [node for owner in classes if _is_test_case(owner) for node in owner.body]
    header = _header(tree)
    tests: list[Any] = [node for node in ast.walk(tree) if _is_test(node)]
    return {
        "imports": [
            {**item, "in_header": node in header}
            for node in _top_level(tree)
            for item in _imports(node)
        ],
        "defined": sorted({name for node in _top_level(tree) for name in _defined(node)}),
        "classes": {node.name: node.end_lineno for node in classes},
        "methods": sorted({name for node in methods for name in _defined(node)}),
        "header_end": header[-1].end_lineno if header else 0,
        "main_guard": next((node.lineno for node in tree.body if _is_main_guard(node)), None),
        "unittest": _is_unittest(tree, methods, functions),
        "documented": bool(tests) and all(map(ast.get_docstring, tests)),
        "annotated": bool(tests) and all(node.returns for node in tests),
        "quote": _usual_quote(text),
        "indent": _usual_indent(tree, text),
    }


def _is_test_case(node: ast.ClassDef) -> bool:
    return any("TestCase" in ast.dump(base) for base in node.bases)


def _header(tree: ast.Module) -> list[ast.stmt]:
    """The docstring and the imports that come before the first definition."""
    header = tree.body[:1] if ast.get_docstring(tree) is not None else []
    for node in tree.body:
        if isinstance(node, DEFINITIONS):
            break
        if isinstance(node, IMPORTS):
            header.append(node)
    return header


def _top_level(tree: ast.Module) -> list[ast.AST]:
    """Module-level statements, those under `if` and `try` included."""
    nodes: list[ast.AST] = list(tree.body)
    for node in nodes:
        if isinstance(node, (ast.If, ast.Try, ast.ExceptHandler)) and not _is_main_guard(node):
            nodes.extend(ast.iter_child_nodes(node))
    return nodes


def _is_main_guard(node: ast.AST) -> bool:
    return isinstance(node, ast.If) and "'__main__'" in ast.dump(node.test)


def _imports(node: ast.AST) -> list[dict[str, Any]]:
    if not isinstance(node, IMPORTS):
        return []
    origin = None
    if isinstance(node, ast.ImportFrom):
        origin = "." * node.level + (node.module or "")
    return [
        {
            "module": alias.name if origin is None else origin,
            "name": "" if origin is None else alias.name,
            "alias": alias.asname or "",
            "line": node.lineno,
            "end_line": node.end_lineno,
        }
        for alias in node.names
    ]


def _defined(node: ast.AST) -> list[str]:
    if isinstance(node, DEFINITIONS):
        return [node.name]
    if isinstance(node, (ast.Assign, ast.AnnAssign, ast.For, ast.With)):
        names = (part for part in ast.walk(node) if isinstance(part, ast.Name))
        return [name.id for name in names if isinstance(name.ctx, ast.Store)]
    return []


def _is_unittest(tree: ast.Module, methods: list[ast.stmt], functions: list[Any]) -> bool:
    """Whether most tests are TestCase methods. Some files build those classes in functions."""
    plain = [node for node in functions if _is_test(node) and node.name != "test_suite"]
    classes = (node for node in ast.walk(tree) if isinstance(node, ast.ClassDef))
    return sum(map(_is_test, methods)) > len(plain) or (
        not plain and any(map(_is_test_case, classes))
    )


def _is_test(node: ast.AST) -> bool:
    return isinstance(node, ast.FunctionDef) and node.name.startswith("test")


def _usual_quote(text: str) -> str:
    tokens = tokenize.generate_tokens(io.StringIO(text).readline)
    strings = [token.string for token in tokens if token.type == tokenize.STRING]
    ends = [string[-1] for string in strings if not string.endswith(('"""', "'''"))]
    return "'" if ends.count("'") > ends.count('"') else '"'


def _usual_indent(tree: ast.Module, text: str) -> str:
    lines = text.split("\n")
    firsts = (node.body[0] for node in tree.body if isinstance(node, DEFINITIONS))
    indents = (lines[first.lineno - 1][: first.col_offset] for first in firsts)
    return next(filter(str.isspace, indents), "    ")


def literals(text: str) -> dict[str, Any]:
    """A file's numbers, texts and private names, and the parameters of what it defines."""
    nodes = list(ast.walk(parse_or_empty(text)))
    values: list[Any] = [node.value for node in nodes if isinstance(node, ast.Constant)]
    texts = (each.decode("latin-1") if isinstance(each, bytes) else each for each in values)
    names = (getattr(node, "attr", None) or getattr(node, "name", None) for node in nodes)
    return {
        "numbers": [each for each in values if type(each) in (int, float) and abs(each) < 1e30],
        "texts": [each for each in texts if isinstance(each, str) and len(each) < 2000],
        "private": [name for name in names if isinstance(name, str) and name.startswith("_")],
        "parameters": dict(_parameters(nodes)),
    }


def _parameters(nodes: list[ast.AST]) -> Iterator[tuple[str, list[str]]]:
    for node in nodes:
        members = node.body if isinstance(node, ast.ClassDef) else [node]
        for function in (each for each in members if isinstance(each, FUNCTIONS)):
            if function is node or function.name == "__init__":
                given = [each.arg for each in (*function.args.posonlyargs, *function.args.args)]
                yield getattr(node, "name", ""), [n for n in given if n not in ("self", "cls")]
