"""Joins tests that differ only in their values into one parametrized test.

def test_fee_with_0_is_0():                 @pytest.mark.parametrize(
    assert fee(0) == 0                          ("weight", "expected"), [(0, 0), (2, 5)]
                                  become    )
def test_fee_with_2_is_5():                 def test_fee_by_weight(weight, expected):
    assert fee(2) == 5                          assert fee(weight) == expected
"""

import ast
import keyword
from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile
from typing import Any, NamedTuple

from traceback_bot.issues.snippets import BUILTINS, callee, names_used, parse
from traceback_bot.writing.draft import free_name
from traceback_bot.writing.examples import name_for_test
from traceback_bot.writing.restyle import indent, requote

Parameters = Mapping[str, Sequence[str]]  # the names of a function's parameters, by its own
_WIDTH = 88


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
            known = parameters.get(callee(parent), ())
            return next(iter(known[given.index(child) :]), "value")
    return ""


def merged(
    codes: Sequence[str], parameters: Parameters, has_tables: bool
) -> tuple[str, str] | None:
    """The name and the code of one test for all, which have one shape.

    Without `has_tables`, as under unittest, tests of one statement are put one below the other.
    """
    trees = [ast.parse(code) for code in codes]
    functions = [function for tree in trees if (function := _function(tree))]
    first = functions[0]
    rows = [list(_values(function, parameters)) for function in functions]
    columns = [c for c in zip(*rows, strict=True) if len({ast.dump(each.node) for each in c}) > 1]
    taken = names_used(first) | {each.arg for each in first.args.args} | set(keyword.kwlist)
    names: list[str] = []
    for column in columns:
        names.append(free_name(column[0].name, {*taken, *names}))
    first.name = _name([function.name for function in functions], names)
    if not has_tables:
        if any(function.body[1:] for function in functions):
            return None
        first.body = [function.body[0] for function in functions]
        return first.name, requote(ast.unparse(trees[0]) + "\n", '"')
    if not columns:
        return None
    cells = [[ast.unparse(each.node) for each in row] for row in zip(*columns, strict=True)]
    _put(first, {column[0].node: name for column, name in zip(columns, names, strict=True)})
    first.args.args += map(ast.arg, names)
    imports = dict.fromkeys(["import pytest", *map(ast.unparse, trees[0].body[:-1])])
    text = "\n".join([*imports, "", "", _table(names, cells), ast.unparse(first), ""])
    return first.name, requote(text, '"')


def _name(tests: Sequence[str], columns: Sequence[str]) -> str:
    """Names the joined test by what the tests' names begin and end with, or else by what varies."""
    words = [test.split("_")[1:] for test in tests]
    shared = takewhile(lambda same: len(set(same)) == 1, zip(*words, strict=False))
    start = list(
        takewhile(lambda word: word not in ("with", "is", "raises"), (s[0] for s in shared))
    )
    endings = {test.partition("_raises_")[2] for test in tests}
    varied = " and ".join([name for name in columns if name != "expected"][:2])
    if len(endings) == 1 and (error := endings.pop()):
        return name_for_test(f"{' '.join(start)} raises {error}")
    return name_for_test(f"{' '.join(start)} {f'by {varied}' if varied else 'results'}")


def _table(names: Sequence[str], cells: Sequence[Sequence[str]]) -> str:
    head = repr(tuple(names)) if names[1:] else repr(names[0])
    rows = list(dict.fromkeys(f"({', '.join(row)})" if row[1:] else row[0] for row in cells))
    line = f"@pytest.mark.parametrize({head}, [{', '.join(rows)}])"
    if len(line) <= _WIDTH:
        return line
    body = "".join(f"{indent(row)},\n" for row in rows)
    return "@pytest.mark.parametrize(\n" + indent(f"{head},\n[\n{body}],") + "\n)"
