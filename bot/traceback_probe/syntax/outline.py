"""What a file defines, imports and reads, and where."""

from __future__ import annotations

import ast
import re
from collections import defaultdict
from typing import Any

from traceback_probe.syntax.changes import Difference
from traceback_probe.syntax.nodes import (
    BLOCKS,
    DEFINITIONS,
    FUNCTIONS,
    IMPORTS,
    first_line,
    last_name,
)
from traceback_probe.syntax.source import Source

Record = dict[str, Any]


def definitions(file: str, source: Source) -> list[Record]:
    nodes = [node for node in source.parent if isinstance(node, DEFINITIONS)]
    return [_definition(file, source, node) for node in sorted(nodes, key=source.span)]


def constants(file: str, source: Source) -> list[Record]:
    """The assignments to a name outside functions."""
    found = []
    for node, parent in source.parent.items():
        if not isinstance(node, (ast.Assign, ast.AnnAssign)) or node.value is None:
            continue
        target = node.targets[0] if isinstance(node, ast.Assign) else node.target
        if isinstance(target, ast.Name) and isinstance(parent, (ast.Module, ast.ClassDef)):
            name = f"{parent.name}.{target.id}" if isinstance(parent, ast.ClassDef) else target.id
            where = _lines(source, node.lineno, node.end_lineno or node.lineno)
            found.append({"file": file, "qualname": name, "kind": "constant", **where})
    return sorted(found, key=lambda record: record["line"])


def defined_names(tree: ast.Module) -> list[str]:
    """The names of all functions and classes, and of the module's constants.

    It looks at statements alone, so it is quick enough for every file of a project.
    """
    names = [
        last_name(target)
        for node in tree.body
        if isinstance(node, (ast.Assign, ast.AnnAssign))
        for target in (node.targets if isinstance(node, ast.Assign) else [node.target])
    ]
    waiting: list[Any] = [tree]
    while waiting:
        node = waiting.pop()
        if isinstance(node, DEFINITIONS):
            names.append(node.name)
        for field in (*BLOCKS, "handlers", "cases"):
            waiting += getattr(node, field, ())
    return sorted(set(filter(None, names)))


def imports(source: Source) -> list[Record]:
    """The import statements outside functions."""
    nodes: list[Any] = [
        node
        for node in source.parent
        if isinstance(node, IMPORTS)
        and not any(isinstance(above, FUNCTIONS) for above in source.ancestors(node))
    ]
    return [
        {
            "line": node.lineno,
            "end_line": node.end_lineno,
            "names": [
                part
                for alias in node.names
                for part in (*alias.name.split("."), alias.asname)
                if part
            ],
        }
        for node in sorted(nodes, key=source.span)
    ]


def docstrings(source: Source) -> dict[int, int]:
    """The first line of each function's and class's docstring, with its last."""
    holders: list[Any] = [node for node in source.parent if isinstance(node, DEFINITIONS)]
    firsts = (node.body[0] for node in holders if ast.get_docstring(node) is not None)
    return {first.lineno: first.end_lineno for first in firsts}


def bases(source: Source) -> dict[str, list[str]]:
    """The names of each class's bases."""
    classes = (node for node in source.parent if isinstance(node, ast.ClassDef))
    return {
        node.name: [
            last_name(base.value if isinstance(base, ast.Subscript) else base)
            for base in node.bases
        ]
        for node in classes
    }


def reads(source: Source) -> dict[int, list[Record]]:
    """The names and attributes that each line reads, from left to right."""
    nodes: list[Any] = [
        node
        for node, parent in source.parent.items()
        if isinstance(node, (ast.Name, ast.Attribute))
        and (isinstance(node.ctx, ast.Load) or isinstance(parent, ast.AugAssign))
    ]
    found = defaultdict(list)
    for node in sorted(nodes, key=lambda node: (node.end_lineno, node.end_col_offset)):
        placed = node if source.is_located(node) else source.fstring[node]
        holder = getattr(node, "value", None)
        is_named = isinstance(holder, (ast.Name, ast.Attribute))
        found[source.line_of(source.span(placed)[1] - 1)].append(
            {
                "name": last_name(node),
                "holder": last_name(holder) if is_named else "?" if holder else "",
                "is_called": getattr(source.parent[node], "func", None) is node,
                "is_raised": any(isinstance(each, ast.Raise) for each in source.ancestors(node)),
            }
        )
    return found


def whole_module(file: str, source: Source) -> Record:
    return {
        "file": file,
        "qualname": "<module>",
        "kind": "module",
        "line": 1,
        "end_line": source.line_of(max(len(source.text) - 1, 0)),
        "start": 0,
        "end": len(source.text),
    }


def changed_definitions(file: str, source: Source, difference: Difference) -> list[Record]:
    """The innermost function around each change, and every function inside a new node."""
    functions: set[ast.AST] = set()
    outside = False
    for node in difference.changed + difference.cut:
        around = [
            above for above in (node, *source.ancestors(node)) if isinstance(above, FUNCTIONS)
        ]
        functions.update(around[:1])
        outside = outside or not around
    for node in difference.changed:
        functions.update(inner for inner in ast.walk(node) if isinstance(inner, FUNCTIONS))
    found = [_definition(file, source, node) for node in sorted(functions, key=source.span)]
    return [*found, whole_module(file, source)] if outside else found


def _definition(file: str, source: Source, node: Any) -> Record:
    around = [above for above in source.ancestors(node) if isinstance(above, DEFINITIONS)]
    names = [a.name + (".<locals>" if isinstance(a, FUNCTIONS) else "") for a in reversed(around)]
    first = first_line(node)
    while node.decorator_list and first > 1 and not source.line(first).lstrip().startswith("@"):
        first -= 1
    if isinstance(node, ast.ClassDef):
        kind, parameters = "class", []
        bases = ", ".join(ast.unparse(base) for base in [*node.bases, *node.keywords])
        signature = f"class {node.name}({bases})" if bases else f"class {node.name}"
    else:
        kind = "method" if around and isinstance(around[0], ast.ClassDef) else "function"
        parameters = [a.arg for a in node.args.posonlyargs + node.args.args + node.args.kwonlyargs]
        keyword = "async def" if isinstance(node, ast.AsyncFunctionDef) else "def"
        returns = f" -> {ast.unparse(node.returns)}" if node.returns else ""
        signature = f"{keyword} {node.name}({ast.unparse(node.args)}){returns}"
    return {
        "file": file,
        "qualname": ".".join([*names, node.name]),
        "kind": kind,
        **_lines(source, first, node.end_lineno),
        "body_line": node.body[0].lineno,
        "signature": signature,
        "parameters": parameters,
        "decorators": [ast.unparse(decorator) for decorator in node.decorator_list],
        "summary": (ast.get_docstring(node) or "").partition("\n")[0],
    }


def _lines(source: Source, first: int, last: int) -> Record:
    start, end = source.line_starts[first - 1], source.line_span(last)[1]
    return {"line": first, "body_line": first, "end_line": last, "start": start, "end": end}


def names_read_early(tree: ast.Module) -> set[str]:
    """What a test module may read on import, or pass on from one test to another.

    That is every name and word outside the bodies of its tests, but for plain imports.
    """
    names: set[str] = set()
    waiting: list[ast.AST] = [tree]
    while waiting:
        node = waiting.pop()
        if isinstance(node, FUNCTIONS) and node.name.startswith("test"):
            waiting += [*node.decorator_list, node.args]
            continue
        if isinstance(node, ast.alias) and not node.asname:
            continue
        for _, value in ast.iter_fields(node):
            if isinstance(value, str):
                names.update(re.findall(r"\w+", value))
        waiting += ast.iter_child_nodes(node)
    return names
