"""Adds test code to a project, by insertions alone."""

import ast
import re
from pathlib import PurePosixPath

from traceback_bot.domain.patch import Edit, Patch, Role
from traceback_bot.domain.proposal import FLAG
from traceback_bot.domain.text import lines_of
from traceback_bot.domain.trial import Baseline
from traceback_bot.issues.snippets import BUILTINS, callee, names_bound, names_used, parse
from traceback_bot.workspace.syntax import outline
from traceback_bot.workspace.workspace import Workspace
from traceback_bot.writing.draft import Draft, fit, free_name
from traceback_bot.writing.host import Host, choose_host, newline_of, read_conventions
from traceback_bot.writing.layout import Import, Layout, import_lines, imports_of, read_layout
from traceback_bot.writing.restyle import format_code, indent, reindent, requote

# Has new test code use what its file already imports and defines.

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


Insertion = tuple[int, str]  # after this many lines, this text


def place_tests(
    workspace: Workspace,
    patch: Patch,
    code: str,
    *,
    near: str | None,
    role: Role,
    why: str = "",
    baseline: Baseline | None = None,
) -> tuple[Patch, tuple[str, ...]]:
    """The edits, to go on top of `patch`, and the new tests' node ids.

    `code` holds imports, helpers and tests, and must parse. `near` is the source file under test.
    With a baseline, only a file that has passing tests is added to.
    """
    tree = ast.parse(code)
    conventions = read_conventions(workspace)
    subject = _subject(tree, near)
    names = {callee(node) for node in ast.walk(tree) if isinstance(node, ast.Call)}
    names -= {"", "raises", "fail", "signal", "alarm", *BUILTINS}
    host = choose_host(workspace, patch, conventions, subject, names, baseline)
    comment = f"{FLAG}\n{why}" if role == "flagged" else why
    code = without_copies(code, host.text, host.layout)
    draft = fit(as_the_file_spells_it(code, host.layout), host.layout, conventions, comment)

    def styled(text: str) -> str:
        text = reindent(requote(text + "\n", host.layout.quote), host.layout.indent)
        return format_code(workspace, text, host.file)

    insertions: list[Insertion] = []
    if draft.methods:
        words = subject.title().replace("_", "")
        name = f"Test{words}{'PinnedBehaviour' if role == 'flagged' else 'Regressions'}"
        body = indent("\n\n".join(draft.methods))
        if name in host.layout.classes:
            members = styled(f"class {name}:\n{body}").partition("\n")[2].lstrip("\n")
            insertions.append((host.layout.classes[name], f"\n{members}"))
        else:
            name = free_name(name, host.layout.names)
            draft.blocks.append(f"class {name}({_test_case(host.layout, draft)}):\n{body}")
        draft.tests += [f"{name}::{method}" for method in draft.method_names]
    insertions = place_imports(draft.imports, host) + insertions
    if draft.blocks:
        insertions.append(_place_code(styled("\n\n\n".join(draft.blocks)), host, bool(insertions)))
    return as_patch(insertions, host, role), tuple(f"{host.file}::{t}" for t in draft.tests)


def _subject(tree: ast.Module, near: str | None) -> str:
    """The name of the module under test."""
    if near:
        path = PurePosixPath(near)
        name = path.parent.name if path.stem == "__init__" else path.stem
    else:
        own = (item for node in tree.body for item in imports_of(node) if item.group == 2)
        name = next((item.module.rpartition(".")[2] for item in own), "")
    return re.sub(r"\W", "_", name).strip("_") or "examples"


def _test_case(layout: Layout, draft: Draft) -> str:
    if any(line.item == Import("unittest", "TestCase") for line in layout.imports):
        return "TestCase"
    if all(line.item != Import("unittest") for line in layout.imports):
        draft.imports.append(Import("unittest"))
    return "unittest.TestCase"


def place_imports(imports: list[Import], host: Host) -> list[Insertion]:
    """Each among the file's imports of its own kind, in order."""
    header = [line for line in host.layout.imports if line.in_header]
    if not header:
        comments = re.match(r"(#.*\n)*", host.text)
        after = host.layout.header_end or (comments[0].count("\n") if comments else 0)
        above, below = ("\n", "") if after else ("", "\n\n" if host.text else "")
        return [(after, f"{above}{import_lines(imports)}\n{below}")] if imports else []
    places: dict[tuple[int, int, str, str], list[Import]] = {}
    for item in imports:
        peers = [line for line in header if line.item.group == item.group]
        peers = [line for line in peers if line.module != "__future__"]
        if item.group == 2:
            top = item.module.partition(".")[0]
            peers = [line for line in peers if line.module.partition(".")[0] == top] or peers[-1:]
        order = (bool(item.name), item.module)
        earlier = [line for line in peers if (bool(line.name), line.module) <= order]
        lower = [line for line in header if line.item.group < item.group]
        lower = lower or [line for line in header if line.module == "__future__"]
        if peers:
            place = (earlier[-1].end_line if earlier else peers[0].line - 1, item.group, "", "")
        elif lower:
            place = (lower[-1].end_line, item.group, "\n", "")
        else:
            place = (header[0].line - 1, item.group, "", "\n")
        places.setdefault(place, []).append(item)
    return [
        (line, f"{before}{import_lines(items)}\n{after}")
        for (line, _, before, after), items in sorted(places.items())
    ]


def _place_code(code: str, host: Host, has_imports: bool) -> Insertion:
    """At the end of the file, or above its `if __name__ == "__main__"`."""
    rows = lines_of(host.text)
    after = host.layout.main_guard - 1 if host.layout.main_guard else len(rows)
    while after and not rows[after - 1].strip():
        after -= 1
    return after, ("\n\n" if after or has_imports else "") + code


def as_patch(insertions: list[Insertion], host: Host, role: Role) -> Patch:
    rows = lines_of(host.text)
    texts: dict[int, str] = {}
    for after, text in insertions:
        texts[after] = texts.get(after, "") + text
    if len(rows) in texts and host.text[-1:] not in ("", "\n", "\r"):
        texts[len(rows)] = "\n" + texts[len(rows)]
    edits = []
    for after in sorted(texts, reverse=True):
        offset = sum(map(len, rows[:after]))
        text = texts[after].replace("\n", host.newline)
        edits.append(Edit(file=host.file, start=offset, end=offset, text=text, role=role))
    return Patch.of(*edits)


# Adds a test right after the one that it was made from, where all that it names is in scope.


def place_beside(
    workspace: Workspace, patch: Patch, code: str, *, test: str, why: str
) -> tuple[Patch, tuple[str, ...]]:
    """The edits that add a flagged test, and its node id. `code` is its imports and definition.

    There are none if the `test` is not written in its own module, as when it is inherited.
    """
    file, *names = test.partition("[")[0].split("::")
    text = workspace.read(file, patch) or ""
    found = [d for d in outline(workspace, file, patch).functions if d.qualname == ".".join(names)]
    layout = read_layout(workspace, text)
    if not found or not layout:
        return Patch(), ()
    taken = frozenset(each.name for each in outline(workspace, file, patch).functions)
    # It is a method already, if it is to be one.
    as_it_is = layout.model_copy(update={"unittest": False, "methods": taken})
    draft = fit(code, as_it_is, read_conventions(workspace), f"{FLAG}\n{why}")
    (function,) = draft.blocks
    name = getattr(ast.parse(function).body[0], "name", "")
    if in_class := len(names) > 1:
        function = f"class Holder:\n{indent(function)}"
    function = reindent(requote(function + "\n", layout.quote), layout.indent)
    function = format_code(workspace, function, file)
    if in_class:
        first = lines_of(text)[found[-1].line - 1]
        margin = first[: len(first) - len(first.lstrip())].removesuffix(layout.indent)
        function = indent(function.partition("\n")[2].lstrip("\n"), margin)
    host = Host(file, text, layout, newline_of(text))
    insertion = found[-1].end_line, ("\n" if in_class else "\n\n") + function
    edits = as_patch([*place_imports(draft.imports, host), insertion], host, "flagged")
    return edits, ("::".join([file, *names[:-1], name]),)
