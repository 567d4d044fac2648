"""Fits new test code to the file that will hold it.

The code uses what the file already imports and defines, avoids the file's names, and becomes
methods where the file's tests are in a TestCase.
"""

import ast
import re
import textwrap
from collections.abc import Collection
from dataclasses import dataclass, field
from fnmatch import fnmatch
from itertools import count
from pathlib import PurePosixPath
from typing import TypeGuard

from traceback_bot.issues.snippets import Source, names_bound, names_used, parse
from traceback_bot.writing.layout import Import, Layout, import_lines, imports_of
from traceback_bot.writing.restyle import header_end, indent, rename

_COMPARISONS: dict[type[ast.cmpop], str] = {
    ast.Eq: "assertEqual",
    ast.NotEq: "assertNotEqual",
    ast.Is: "assertIs",
    ast.IsNot: "assertIsNot",
    ast.In: "assertIn",
    ast.NotIn: "assertNotIn",
    ast.Lt: "assertLess",
    ast.LtE: "assertLessEqual",
    ast.Gt: "assertGreater",
    ast.GtE: "assertGreaterEqual",
}
_IN_UNITTEST = (
    (r"^( +with )pytest\.raises(\([\w.]+\):)", r"\1self.assertRaises\2"),
    (r"^( +with )pytest\.raises(\([\w.]+, )match=(.*\):)$", r"\1self.assertRaisesRegex\2\3"),
    (r"^( +)pytest\.fail\(", r"\1self.fail("),
)
_WIDTH = 84  # a line of 88, less the class's indent

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Assign)

_Respelling = tuple[ast.expr | ast.stmt, str]


@dataclass
class Draft:
    imports: list[Import] = field(default_factory=list)  # for the top of the file
    blocks: list[str] = field(default_factory=list)  # for the top level
    methods: list[str] = field(default_factory=list)  # for a TestCase
    tests: list[str] = field(default_factory=list)  # node ids within the file, for `blocks`
    method_names: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Conventions:
    """Which files and functions the project's pytest collects."""

    testpaths: tuple[str, ...] = ()
    python_files: tuple[str, ...] = ("test_*.py", "*_test.py")
    python_functions: tuple[str, ...] = ("test",)

    def collects(self, file: str) -> bool:
        return any(PurePosixPath(file).match(pattern) for pattern in self.python_files)

    def function_name(self, name: str) -> str:
        """`name`, or the nearest to it that is collected."""
        if any(name.startswith(rule) or fnmatch(name, rule) for rule in self.python_functions):
            return name
        rule, stem = self.python_functions[0], name.removeprefix("test").lstrip("_")
        return rule.replace("*", stem, 1) if "*" in rule else f"{rule.rstrip('_')}_{stem}"


def fit(code: str, layout: Layout, conventions: Conventions, comment: str = "") -> Draft:
    """Takes the code apart into what goes where in the file. `comment` goes above each test."""
    tree = ast.parse(code)
    tests = [node.name for node in tree.body if _is_test(node)]
    renames = _renames(tree, layout, conventions)
    wanted = [item for node in tree.body for item in imports_of(node)]
    local = [item for item in wanted if _clashes(item, layout)]
    draft = Draft()
    for text in _statements(rename(code, renames), local):
        (node,) = ast.parse(text).body
        name = getattr(node, "name", "")
        if name not in [renames.get(test, test) for test in tests]:
            draft.blocks.append(text)
            continue
        text = _headed_as_the_others(text, node, layout)
        if layout.unittest and name.startswith("test") and (method := _as_method(text)):
            draft.methods.append(_comment(comment, 75) + method)
            draft.method_names.append(name)
        else:
            draft.blocks.append(_comment(comment, 79) + text)
            members = node.body if isinstance(node, ast.ClassDef) else []
            draft.tests += [f"{name}::{m.name}" for m in members if _is_test(m)] or [name]
    written = ast.parse("\n".join([*draft.blocks, *draft.methods]))
    used = names_used(written) | names_bound(written)  # a parameter may name a fixture
    present = {line.item for line in layout.imports}
    draft.imports = [
        item
        for item in wanted
        if item not in local and item not in present and item.module != "__future__"
        if item.binds in used or _may_act_on_import(item, layout)
        if not _is_provided(item, layout)
    ]
    return draft


def _headed_as_the_others(text: str, node: ast.stmt, layout: Layout) -> str:
    """Gives a test a docstring and a return type, if all in the file have them."""
    if not isinstance(node, _FUNCTIONS):
        return text
    rows, first = text.split("\n"), node.body[0]
    line, column = header_end(text)
    if first.lineno == line:
        return text
    if layout.documented and not ast.get_docstring(node):
        words = node.name.removeprefix("test").strip("_").replace("_", " ")
        rows.insert(line, f'{" " * first.col_offset}"""Test {words}."""')
    if layout.annotated and not node.returns:
        rows[line - 1] = f"{rows[line - 1][:column]} -> None{rows[line - 1][column:]}"
    return "\n".join(rows)


def _is_test(node: ast.stmt) -> TypeGuard[ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef]:
    if isinstance(node, ast.ClassDef):
        return any(_is_test(member) for member in node.body)
    return isinstance(node, _FUNCTIONS) and node.name.startswith("test")


def _renames(tree: ast.Module, layout: Layout, conventions: Conventions) -> dict[str, str]:
    """New names for the definitions that would replace the file's own, or not be collected."""
    renames = {}
    for node in tree.body:
        if isinstance(node, (*_FUNCTIONS, ast.ClassDef)):
            names = {node.name}
        else:
            names = set() if imports_of(node) else names_bound(node)
        for name in sorted(names):
            is_function = isinstance(node, _FUNCTIONS) and _is_test(node)
            wanted = conventions.function_name(name) if is_function else name
            renames[name] = free_name(wanted, layout.names | layout.methods)
    return {old: new for old, new in renames.items() if old != new}


def _clashes(item: Import, layout: Layout) -> bool:
    """Whether the import, at the top of the file, would change what a name there means."""
    if item.name == "*" or _is_provided(item, layout):
        return False
    others = [line.item for line in layout.imports if line.item.binds == item.binds]
    return item.binds in layout.defined or any(other.target != item.target for other in others)


def _is_provided(item: Import, layout: Layout) -> bool:
    """Whether the file has the same object, from the same module or from its package."""
    return any(
        bool(item.name)
        and (line.name, line.alias) == (item.name, item.alias)
        and _are_related(item.module, line.module)
        and item.name not in f"{item.module}.{line.module}".split(".")
        and not item.name.isupper()
        and item.group == 2
        for line in layout.imports
    )


def _are_related(ours: str, theirs: str) -> bool:
    """Whether one module is in the other. Theirs may be relative, as `..cart` for `shop.cart`."""
    if theirs.startswith("."):
        is_in_package = "." not in ours and theirs.startswith("..")
        return is_in_package or ours.endswith(f".{theirs.lstrip('.')}")
    return theirs.startswith(f"{ours}.") or ours.startswith(f"{theirs}.")


def _statements(code: str, local: list[Import]) -> list[str]:
    """Each statement but imports, with its comments, and `local` imported where it is used."""
    rows, texts, previous = code.split("\n"), [], 0
    for node in ast.parse(code).body:
        start, previous = previous, node.end_lineno or node.lineno
        if imports_of(node) or (
            isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        ):
            continue
        if start == previous or node.col_offset:  # after a semicolon
            texts.append(ast.unparse(node))
            continue
        own = rows[start:previous]
        members = node.body if isinstance(node, ast.ClassDef) else [node]
        for function in reversed([m for m in members if isinstance(m, _FUNCTIONS)]):
            needed = [item for item in local if item.binds in names_used(function)]
            first = function.body[1:] if ast.get_docstring(function) else function.body
            if needed and first and first[0].lineno > function.lineno:
                lines = indent(import_lines(needed), " " * first[0].col_offset)
                own.insert(first[0].lineno - 1 - start, f"{lines}\n")
        text = "\n".join(own).strip("\n")
        texts.append(text if len(ast.parse(text).body) == 1 else ast.unparse(node))
    return texts


def _as_method(function: str) -> str | None:
    """Rewrites a pytest function as a TestCase's method.

    None if it needs something that only pytest gives, such as a fixture.
    """
    (node,) = ast.parse(function).body
    if not isinstance(node, ast.FunctionDef) or node.decorator_list or node.args.args:
        return None
    if "self" in names_used(node):
        return None
    return in_unittest_style(function.replace(f"def {node.name}()", f"def {node.name}(self)", 1))


def in_unittest_style(function: str) -> str | None:
    """Gives a method a TestCase's assertions in place of pytest's. None if some have no match."""
    node = ast.parse(function)
    source = Source(function)
    rows = list(source.lines)
    asserts = [part for part in ast.walk(node) if isinstance(part, ast.Assert)]
    for part in sorted(asserts, key=lambda part: -part.lineno):
        margin = rows[part.lineno - 1][: part.col_offset]
        last = part.end_lineno or part.lineno
        after = rows[last - 1].encode()[part.end_col_offset :].decode()
        if margin.strip() or after.strip()[:1] not in ("", "#"):
            return None
        rows[part.lineno - 1 : last] = [margin + _call(part, source, margin) + after]
    method = "\n".join(rows)
    for ours, theirs in _IN_UNITTEST:
        method = re.sub(ours, theirs, method, flags=re.MULTILINE)
    return None if "pytest" in names_used(ast.parse(method)) else method


def _call(node: ast.Assert, source: Source, margin: str) -> str:
    match node.test:
        case ast.Compare(left=left, ops=[ast.Is()], comparators=[ast.Constant(value=None)]):
            method, operands = "assertIsNone", [left]
        case ast.Compare(left=left, ops=[op], comparators=[right]):
            method, operands = _COMPARISONS[type(op)], [left, right]
        case ast.UnaryOp(op=ast.Not(), operand=inner):
            method, operands = "assertFalse", [inner]
        case other:
            method, operands = "assertTrue", [other]
    arguments = [source.of(part) for part in (*operands, node.msg) if part]
    line = f"self.{method}({', '.join(arguments)})"
    if len(margin + line) <= _WIDTH:
        return line
    rows = (indent(a, "    ").lstrip() for a in arguments)  # later lines have the margin already
    return f"self.{method}(\n" + "".join(f"{margin}    {row},\n" for row in rows) + f"{margin})"


def _comment(text: str, width: int) -> str:
    printable = re.sub(r"[^\S\n]+|[\x00-\x08\x0b-\x1f\x7f]", " ", text)
    rows = [row for part in printable.split("\n") for row in textwrap.wrap(part, width - 2)]
    return "".join(f"# {row}\n" for row in rows)


def _may_act_on_import(item: Import, layout: Layout) -> bool:
    """Whether an unused import, such as `import shop.plugins`, may be there for its effect."""
    loaded = any(line.module == item.module for line in layout.imports)
    return item.name == "*" or (item.group == 2 and not item.name and not loaded)


def without_copies(code: str, host: str, layout: Layout) -> str:
    """Drops each helper that the file has word for word, and whose names mean the same there."""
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
    """Writes `shop.total` for `total`, or the other way round, where that saves an import."""
    tree = ast.parse(code)
    present = {line.item for line in layout.imports if line.in_header}
    bound = {name for node in tree.body if not imports_of(node) for name in names_bound(node)}
    wanted = [item for node in tree.body for item in imports_of(node)]
    taken = bound | layout.defined | {item.binds for item in wanted if item not in present}
    usable = {item for item in present if item.binds not in taken}
    changes: list[_Respelling] = []
    added: list[Import] = []
    for item in dict.fromkeys(e for e in wanted if e not in present and e.binds not in bound):
        others = (taken | layout.names) - {item.binds}
        members = {e for e in _members(tree, item, present, others) if e.binds not in bound}
        found = _respellings(tree, item, usable | members)
        changes += found
        if found and members:  # its own name may be one of them, as with `datetime.datetime`
            statement = next(node for node in tree.body if item in imports_of(node))
            changes.append((statement, ""))
            added += [*members, *(other for other in imports_of(statement) if other != item)]
    rows = [row.encode() for row in code.split("\n")]
    for node, text in sorted(changes, key=lambda change: -change[0].col_offset):
        row = rows[node.lineno - 1]
        rows[node.lineno - 1] = row[: node.col_offset] + text.encode() + row[node.end_col_offset :]
    return f"{import_lines(added)}\n".lstrip() + b"\n".join(rows).decode()


def _members(tree: ast.Module, item: Import, present: set[Import], taken: set[str]) -> set[Import]:
    """What the code uses of a standard module, if the file imports that one's members by name."""
    if item.name or item.group or all(other.module != item.module for other in present):
        return set()
    parts = (node for node in ast.walk(tree) if isinstance(node, ast.Attribute))
    names = {node.attr for node in parts if getattr(node.value, "id", "") == item.binds}
    members = {Import(item.module, name) for name in names}
    return {each for each in members if each in present or each.binds not in taken}


def _respellings(tree: ast.Module, item: Import, usable: set[Import]) -> list[_Respelling]:
    """A new spelling for every use of the import, or else for none."""
    nodes = list(ast.walk(tree))
    uses = [node for node in nodes if isinstance(node, ast.Name) and node.id == item.binds]
    if any(isinstance(node, ast.JoinedStr) and item.binds in names_used(node) for node in nodes):
        return []
    aliases = sorted(other.alias for other in usable if other.alias and other.target == item.target)
    if aliases:
        return [(use, aliases[0]) for use in uses]
    found: list[_Respelling] = []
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


def free_name(name: str, taken: Collection[str]) -> str:
    joint = "" if name[0].isupper() and "_" not in name else "_"
    names = (name if n == 1 else f"{name}{joint}{n}" for n in count(1))
    return next(candidate for candidate in names if candidate not in taken)
