"""Adds test code to a project, by insertions alone."""

import ast
import re
from pathlib import PurePosixPath

from traceback_bot.domain.lines import lines_of
from traceback_bot.domain.patch import Edit, Patch, Role
from traceback_bot.domain.proposal import FLAG
from traceback_bot.domain.trial import Baseline
from traceback_bot.issues.snippets import BUILTINS, callee
from traceback_bot.workspace.lab import Lab
from traceback_bot.writing.conventions import read_conventions
from traceback_bot.writing.draft import Draft, fit, free_name
from traceback_bot.writing.formatter import format_code
from traceback_bot.writing.host import Host, choose_host
from traceback_bot.writing.imports import Import, import_lines, imports_of
from traceback_bot.writing.layout import Layout
from traceback_bot.writing.restyle import indent, reindent, requote
from traceback_bot.writing.reuse import as_the_file_spells_it, without_copies

Insertion = tuple[int, str]  # after this many lines, this text


def place_tests(
    lab: Lab,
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
    conventions = read_conventions(lab)
    subject = _subject(tree, near)
    names = {callee(node) for node in ast.walk(tree) if isinstance(node, ast.Call)}
    names -= {"", "raises", "fail", "signal", "alarm", *BUILTINS}
    host = choose_host(lab, patch, conventions, subject, names, baseline)
    comment = f"{FLAG}\n{why}" if role == "flagged" else why
    code = without_copies(code, host.text, host.layout)
    draft = fit(as_the_file_spells_it(code, host.layout), host.layout, conventions, comment)

    def styled(text: str) -> str:
        text = reindent(requote(text + "\n", host.layout.quote), host.layout.indent)
        return format_code(lab, text, host.file)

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
