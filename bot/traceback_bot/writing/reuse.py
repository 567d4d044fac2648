"""Has new test code use what its file already imports and defines."""

import ast

from traceback_bot.issues.snippets import names_bound, names_used, parse
from traceback_bot.writing.imports import Import, imports_of
from traceback_bot.writing.layout import Layout

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Assign)

Respelling = tuple[ast.expr, str]


def without_copies(code: str, host: str, layout: Layout) -> str:
    """Less each helper that the file has word for word, and whose names mean the same there."""
    body, rows = ast.parse(code).body, code.split("\n")
    theirs = {ast.dump(node) for node in (parse(host) or ast.Module([], [])).body}
    present = {line.item for line in layout.imports}
    own = {item.binds for node in body for item in imports_of(node) if item not in present}
    copies = []
    for node in (node for node in body if isinstance(node, _DEFINITIONS)):
        name = getattr(node, "name", "")
        is_helper = not name.lower().startswith("test") and not node.col_offset
        if is_helper and ast.dump(node) in theirs and not names_used(node) & own:
            copies.append(node)
        else:
            own |= {name} if name else names_bound(node)
    for node in reversed(copies):
        first = min(part.lineno for part in (node, *getattr(node, "decorator_list", [])))
        del rows[first - 1 : node.end_lineno]
    return "\n".join(rows)


def as_the_file_spells_it(code: str, layout: Layout) -> str:
    """`shop.total` for `total`, or the other way round, where that saves an import."""
    tree = ast.parse(code)
    present = {line.item for line in layout.imports if line.in_header}
    bound = {name for node in tree.body if not imports_of(node) for name in names_bound(node)}
    wanted = [item for node in tree.body for item in imports_of(node)]
    taken = bound | layout.defined | {item.binds for item in wanted if item not in present}
    usable = {item for item in present if item.binds not in taken}
    changes = [
        change
        for item in set(wanted) - present
        if item.binds not in bound
        for change in _respellings(tree, item, usable)
    ]
    rows = [row.encode() for row in code.split("\n")]
    for node, text in sorted(changes, key=lambda change: -change[0].col_offset):
        row = rows[node.lineno - 1]
        rows[node.lineno - 1] = row[: node.col_offset] + text.encode() + row[node.end_col_offset :]
    return b"\n".join(rows).decode()


def _respellings(tree: ast.Module, item: Import, usable: set[Import]) -> list[Respelling]:
    """For every use of the import, or else for none."""
    nodes = list(ast.walk(tree))
    uses = [node for node in nodes if isinstance(node, ast.Name) and node.id == item.binds]
    if any(isinstance(node, ast.JoinedStr) and item.binds in names_used(node) for node in nodes):
        return []
    aliases = sorted(other.alias for other in usable if other.alias and other.target == item.target)
    if aliases:
        return [(use, aliases[0]) for use in uses]
    found: list[Respelling] = []
    for node in nodes:
        match node:
            # What is called is no submodule, so its package has it without a further import.
            case ast.Call(func=name) if name in uses and item.name and "." not in item.module:
                found += [(name, f"{item.module}.{item.name}")] * (Import(item.module) in usable)
            case ast.Attribute(value=name, attr=attr) if name in uses and not item.name:
                only_read = isinstance(node.ctx, ast.Load) and node.lineno == node.end_lineno
                is_fixed = (
                    attr[:1].isupper() and not attr.isupper()
                )  # a class, which nothing resets
                known = Import(item.target, attr) in usable
                found += [(node, attr)] * (
                    only_read and known and (is_fixed or _is_called(node, nodes))
                )
    return found if len(found) == len(uses) else []


def _is_called(node: ast.expr, nodes: list[ast.AST]) -> bool:
    return any(isinstance(other, ast.Call) and other.func is node for other in nodes)
