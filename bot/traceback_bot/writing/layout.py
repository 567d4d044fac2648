"""Describes what a project's file holds at its top level, and reads and writes imports."""

import ast
import sys
from collections.abc import Iterable
from dataclasses import dataclass

from traceback_bot.domain.base import Frozen
from traceback_bot.issues.snippets import Source, parse
from traceback_bot.workspace.workspace import Workspace


@dataclass(frozen=True)
class Import:
    """One name of an import statement."""

    module: str
    name: str = ""  # empty for `import module`
    alias: str = ""

    @property
    def binds(self) -> str:
        return self.alias or self.name or self.module.partition(".")[0]

    @property
    def target(self) -> str:
        """The dotted name of what the bound name refers to."""
        if self.name:
            return f"{self.module}.{self.name}"
        return self.module if self.alias else self.binds

    @property
    def group(self) -> int:
        """Its section: 0 for the standard library, 1 for pytest, 2 for the rest."""
        top = self.module.partition(".")[0]
        return 0 if top in sys.stdlib_module_names else 1 if top == "pytest" else 2


class ImportLine(Frozen):
    module: str
    name: str
    alias: str
    line: int
    end_line: int
    in_header: bool  # unconditional, and above the first definition

    @property
    def item(self) -> Import:
        return Import(self.module, self.name, self.alias)


class Layout(Frozen):
    imports: tuple[ImportLine, ...] = ()
    defined: frozenset[str] = frozenset()
    classes: dict[str, int] = {}  # the last line of each
    methods: frozenset[str] = frozenset()  # of its TestCase classes
    header_end: int = 0  # the last line of the docstring and imports
    main_guard: int | None = None
    unittest: bool = False
    documented: bool = False  # every test has a docstring, as a linter may demand
    annotated: bool = False  # and a return type
    quote: str = '"'
    indent: str = "    "

    @property
    def names(self) -> frozenset[str]:
        return self.defined | {line.item.binds for line in self.imports}


def read_layout(workspace: Workspace, text: str) -> Layout | None:
    """Reads a file's layout. None if the project's Python cannot parse the text."""
    reply = workspace.ask("syntax.test_layout.layout", text=text)
    return None if reply is None else Layout.model_validate(reply)


def imports_of(node: ast.stmt) -> list[Import]:
    if isinstance(node, ast.Import):
        return [Import(alias.name, alias=alias.asname or "") for alias in node.names]
    if isinstance(node, ast.ImportFrom):
        module = "." * node.level + (node.module or "")
        return [Import(module, alias.name, alias.asname or "") for alias in node.names]
    return []


def split_imports(code: str) -> tuple[list[Import], list[str]]:
    """The imports, and the other statements as they were written."""
    tree, source = parse(code) or ast.Module([], []), Source(code)
    imports = [item for node in tree.body for item in imports_of(node)]
    return imports, [source.of(node) for node in tree.body if not imports_of(node)]


def import_lines(imports: Iterable[Import]) -> str:
    """Writes the imports grouped, sorted and merged, as isort would."""
    groups: dict[int, dict[tuple[bool, str, str], list[str]]] = {}
    for item in sorted(set(imports), key=lambda i: (i.group, bool(i.name), i.module, i.name)):
        suffix = f" as {item.alias}" if item.alias else ""
        apart = "*" if item.name == "*" else "" if item.name else suffix
        names = groups.setdefault(item.group, {}).setdefault(
            (bool(item.name), item.module, apart), []
        )
        names.append(item.name + suffix)
    return "\n\n".join(
        "\n".join(
            f"from {module} import {', '.join(names)}" if named else f"import {module}{apart}"
            for (named, module, apart), names in group.items()
        )
        for group in groups.values()
    )
