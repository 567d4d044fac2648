"""Joins similar tests into one: a table where only values differ, and else a list of checks.

def test():                             @pytest.mark.parametrize(
    assert fee(0) == 0                      ("weight", "expected"), [(0, 0), (2, 5)]
                              become    )
def test():                             def test(weight, expected):
    assert fee(2) == 5                      assert fee(weight) == expected
"""

import ast
import keyword
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from traceback_bot.issues.snippets import BUILTINS, callee, names_used, parse
from traceback_bot.writing.layout import import_lines, split_imports
from traceback_bot.writing.naming import Parameters, arguments_of
from traceback_bot.writing.restyle import indent, requote

_WIDTH = 88
_MOST_COLUMNS = 4


class _Value(NamedTuple):
    node: ast.expr
    name: str  # what a parameter in its place would be called


def shape_of(code: str) -> str | None:
    """A text that is the same for tests that can be joined. None for one that cannot be."""
    tree = parse(code)
    function = tree and _function(tree)
    if not tree or not function or function.decorator_list:
        return None
    function.name = ""
    _put(function, {each.node: "_" for each in _values(function, {})})
    return ast.dump(tree)


def _function(tree: ast.Module) -> ast.FunctionDef | ast.AsyncFunctionDef | None:
    last = tree.body[-1] if tree.body else None
    return last if isinstance(last, ast.FunctionDef | ast.AsyncFunctionDef) else None


def _put(root: ast.AST, names: dict[ast.expr, str]) -> None:
    class Replacer(ast.NodeTransformer):
        def visit(self, node: Any) -> Any:
            return ast.Name(names[node], ast.Load()) if node in names else self.generic_visit(node)

    Replacer().visit(root)


def _values(node: ast.AST, parameters: Parameters, name: str = "value") -> Iterator[_Value]:
    """The outermost literals, in the order of the text."""
    if isinstance(node, ast.expr) and _is_literal(node):
        yield _Value(node, name)
        return
    for child in () if isinstance(node, ast.JoinedStr) else ast.iter_child_nodes(node):
        yield from _values(child, parameters, _part(node, child, parameters) or name)


def _is_literal(node: ast.expr) -> bool:
    try:
        ast.literal_eval(node)
    except (ValueError, TypeError):
        return False
    return True


def _part(parent: ast.AST, child: ast.AST, parameters: Parameters) -> str:
    match parent:
        case ast.keyword(arg=str(name)) | ast.Assign(targets=[ast.Name(id=name)]):
            return name
        case ast.Compare(comparators=[right]) if child is right:
            return "expected"
        case ast.Call(args=given) if child in given and callee(parent) not in BUILTINS:
            name = next(name for _, name, node in arguments_of(parent, parameters) if node is child)
            return "value" if name.isdigit() else name
    return ""


def as_table(codes: Sequence[str], parameters: Parameters) -> tuple[str, list[str]] | None:
    """One parametrized test for all, and its columns.

    The tests have one shape. None unless each column has a name of its own.
    """
    trees = [ast.parse(code) for code in codes]
    functions = [function for tree in trees if (function := _function(tree))]
    first = functions[0]
    rows = [list(_values(function, parameters)) for function in functions]
    columns = [c for c in zip(*rows, strict=True) if len({ast.dump(each.node) for each in c}) > 1]
    taken = names_used(first) | {each.arg for each in first.args.args} | set(keyword.kwlist)
    names = [column[0].name for column in columns]
    if not 0 < len(set(names) - taken) == len(names) <= _MOST_COLUMNS:
        return None
    cells = [[ast.unparse(each.node) for each in row] for row in zip(*columns, strict=True)]
    _put(first, {column[0].node: name for column, name in zip(columns, names, strict=True)})
    first.args.args += map(ast.arg, names)
    imports = dict.fromkeys(["import pytest", *map(ast.unparse, trees[0].body[:-1])])
    text = "\n".join([*imports, "", "", _table(names, cells), ast.unparse(first), ""])
    return requote(text, '"'), names


def stacked(codes: Sequence[str]) -> str:
    """One test with the bodies of all, one below the other. They take no fixtures."""
    imports = [item for code in codes for item in split_imports(code)[0]]
    bodies = list(dict.fromkeys(code.partition("def test():\n")[2] for code in codes))
    bodies.sort(key=lambda body: body.count("\n") > 1)
    text = "".join(("\n" if body.count("\n") > 1 else "") + body for body in bodies)
    return f"{import_lines(imports)}\n\n\ndef test():\n{text.lstrip(chr(10))}".lstrip("\n")


def _table(names: Sequence[str], cells: Sequence[Sequence[str]]) -> str:
    head = repr(tuple(names)) if names[1:] else repr(names[0])
    rows = list(dict.fromkeys(f"({', '.join(row)})" if row[1:] else row[0] for row in cells))
    line = f"@pytest.mark.parametrize({head}, [{', '.join(rows)}])"
    if len(line) <= _WIDTH:
        return line
    body = "".join(f"{indent(row)},\n" for row in rows)
    return "@pytest.mark.parametrize(\n" + indent(f"{head},\n[\n{body}],") + "\n)"
