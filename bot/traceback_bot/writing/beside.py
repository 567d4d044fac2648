"""Adds a test right after the one that it was made from, where all that it names is in scope."""

import ast

from traceback_bot.domain.lines import lines_of
from traceback_bot.domain.patch import Patch
from traceback_bot.domain.proposal import FLAG
from traceback_bot.workspace.lab import Lab
from traceback_bot.workspace.syntax import outline
from traceback_bot.writing.conventions import read_conventions
from traceback_bot.writing.draft import fit
from traceback_bot.writing.formatter import format_code
from traceback_bot.writing.host import Host, newline_of
from traceback_bot.writing.layout import read_layout
from traceback_bot.writing.place import as_patch, place_imports
from traceback_bot.writing.restyle import indent, reindent, requote


def place_beside(
    lab: Lab, patch: Patch, code: str, *, test: str, why: str
) -> tuple[Patch, tuple[str, ...]]:
    """The edits that add a flagged test, and its node id. `code` is its imports and definition.

    There are none if the `test` is not written in its own module, as when it is inherited.
    """
    file, *names = test.partition("[")[0].split("::")
    text = lab.read(file, patch) or ""
    found = [d for d in outline(lab, file, patch).functions if d.qualname == ".".join(names)]
    layout = read_layout(lab, text)
    if not found or not layout:
        return Patch(), ()
    taken = frozenset(each.name for each in outline(lab, file, patch).functions)
    # It is a method already, if it is to be one.
    as_it_is = layout.model_copy(update={"unittest": False, "methods": taken})
    draft = fit(code, as_it_is, read_conventions(lab), f"{FLAG}\n{why}")
    (function,) = draft.blocks
    name = getattr(ast.parse(function).body[0], "name", "")
    if in_class := len(names) > 1:
        function = f"class Holder:\n{indent(function)}"
    function = reindent(requote(function + "\n", layout.quote), layout.indent)
    function = format_code(lab, function, file)
    if in_class:
        first = lines_of(text)[found[-1].line - 1]
        margin = first[: len(first) - len(first.lstrip())].removesuffix(layout.indent)
        function = indent(function.partition("\n")[2].lstrip("\n"), margin)
    host = Host(file, text, layout, newline_of(text))
    insertion = found[-1].end_line, ("\n" if in_class else "\n\n") + function
    edits = as_patch([*place_imports(draft.imports, host), insertion], host, "flagged")
    return edits, ("::".join([file, *names[:-1], name]),)
