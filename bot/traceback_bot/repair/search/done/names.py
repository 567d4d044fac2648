"""Finds imports for the names that an example uses without importing them."""

import ast
import re
import sys
from collections import Counter
from difflib import get_close_matches
from functools import cached_property

from traceback_bot.domain.ticket import Call
from traceback_bot.issues.snippets import BUILTINS, names_bound, names_used, parse
from traceback_bot.issues.tracebacks import EXCEPTION_NAME
from traceback_bot.workspace.syntax import files_defining, outline, reads
from traceback_bot.workspace.workspace import Workspace
from traceback_bot.writing.layout import Import, import_lines, imports_of, read_layout

_FAMILIAR = {
    **dict.fromkeys(("date", "datetime", "time", "timedelta", "timezone"), "datetime"),
    **dict.fromkeys(("Counter", "OrderedDict", "defaultdict", "deque", "UserDict"), "collections"),
    **dict.fromkeys(("StringIO", "BytesIO"), "io"),
    **dict.fromkeys(("Path", "PurePosixPath"), "pathlib"),
    **dict.fromkeys(("inf", "nan"), "math"),
    "Decimal": "decimal",
    "Fraction": "fractions",
    "UUID": "uuid",
    "ZoneInfo": "zoneinfo",
    "approx": "pytest",
}
_MOST_FILES = 20  # that are parsed for one name
_ALIKE = 0.75


class Names:
    """Looks names up in the project, its tests and the standard library."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._found: dict[str, list[Import]] = {}
        self.ambiguous: dict[str, list[Import]] = {}  # names that could mean several things

    def completed(self, call: Call, also: str = "") -> Call:
        """The call with the imports that it lacks, and those that the expression `also` needs."""
        tree = parse(f"{call.setup}\n({call.expression})\n({also or 0})")
        if tree is None:
            return call
        free = names_used(tree) - names_bound(tree)
        if any(isinstance(node, ast.alias) and node.name == "*" for node in ast.walk(tree)):
            free &= set(sys.stdlib_module_names)
        imports = [self._import(name, tree) for name in sorted(free - BUILTINS)]
        if not call.setup and not any(item and item.group == 2 for item in imports):
            # `format(1)` on its own is about the project's `format`, if it has one.
            imports += [self.own(name) for name in sorted(free & BUILTINS)]
        lines = import_lines(filter(None, imports)).replace("\n\n", "\n")
        return Call(setup=f"{lines}\n{call.setup}".strip("\n"), expression=call.expression)

    def _import(self, name: str, tree: ast.AST) -> Import | None:
        attributes = {
            node.attr
            for node in ast.walk(tree)
            if isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == name
        }
        if attributes and name in self._modules.values():
            return Import(name)
        if own := self.own(name):
            return own
        parents = [m.rpartition(".")[0] for m in self._modules.values() if m.endswith(f".{name}")]
        if attributes and len(parents) == 1:
            return Import(parents[0], name)
        as_class = name == "datetime" and not attributes & _FAMILIAR.keys()
        if attributes and not as_class and name in (*sys.stdlib_module_names, "pytest"):
            return Import(name)
        return Import(_FAMILIAR[name], name) if name in _FAMILIAR else self._as_tests_do(name)

    def own(self, name: str) -> Import | None:
        """The project's one thing of that name, from where its users would import it."""
        if name not in self._found:
            self._found[name] = self._definitions(name)
        found = self._found[name]
        usual = self._as_tests_do(name) if found else None
        if len(found) > 1:
            self.ambiguous[name] = found
            return None
        if (
            usual
            and usual.name == name
            and usual.module.split(".")[0] == found[0].module.split(".")[0]
        ):
            return usual
        return self._exported(found[0]) if found else None

    def is_foreign(self, call: Call) -> bool:
        """Whether a completed call uses nothing but Python and its library, as `int("n/a")`."""
        tree = parse(f"{call.setup}\n({call.expression})")
        if tree is None or names_used(tree) - names_bound(tree) - BUILTINS:
            return False
        own = {module.partition(".")[0] for module in self._modules.values()}
        statements = (node for node in ast.walk(tree) if isinstance(node, ast.stmt))
        imports = [item for node in statements for item in imports_of(node)]
        return all(item.group < 2 and item.module.partition(".")[0] not in own for item in imports)

    def is_an_exception(self, name: str) -> bool:
        """Whether it is named like an exception, or the project has it, unlike an ordinary word."""
        if name != "Error" and (name in BUILTINS or re.fullmatch(EXCEPTION_NAME, name)):
            return True
        files = [file for file in self._modules if name in (self._workspace.read(file) or "")]
        found = (outline(self._workspace, file) for file in files[:_MOST_FILES])
        return any(name in each.bases or self._is_used(name, each.file) for each in found)

    def _is_used(self, name: str, file: str) -> bool:
        lines = reads(self._workspace, file).values()
        return any(each.name == name for line in lines for each in line)

    def nearest(self, name: str) -> str | None:
        """The project's function, class or module that `name` may be a slip for."""
        texts = (self._workspace.read(file) or "" for file in self._modules)
        defined = {
            found
            for text in texts
            for found in self._workspace.ask("syntax.defined_names", text=text)
        }
        known = {*defined, *self._modules.values()} - {name}
        return next(iter(get_close_matches(name, sorted(known), n=1, cutoff=_ALIKE)), None)

    @cached_property
    def _modules(self) -> dict[str, str]:
        named = (
            (file, self._workspace.module_name(file)) for file in self._workspace.source_files()
        )
        return {file: module for file, module in named if module}

    def _definitions(self, name: str) -> list[Import]:
        files = [file for file in files_defining(self._workspace, [name]) if file in self._modules]
        found = [
            Import(self._modules[file], name)
            for file in files[:_MOST_FILES]
            if (layout := read_layout(self._workspace, self._workspace.read(file) or ""))
            if name in layout.defined
        ]
        exported = [item for item in found if "." not in self._exported(item).module]
        return exported if len(exported) == 1 else found

    def _exported(self, item: Import) -> Import:
        """The import from the highest package that passes the name on."""
        files = {module: file for file, module in self._modules.items()}
        best, parts = item, item.module.split(".")
        for depth in range(len(parts) - 1, 0, -1):
            package = ".".join(parts[:depth])
            text = self._workspace.read(files[package]) if package in files else None
            layout = read_layout(self._workspace, text) if text and item.name in text else None
            for line in layout.imports if layout else ():
                origin = package + line.module if line.module.startswith(".") else line.module
                if line.item.binds == line.name == item.name and origin in (
                    best.module,
                    item.module,
                ):
                    best = Import(package, item.name)
        return best

    def _as_tests_do(self, name: str) -> Import | None:
        workspace = self._workspace
        tests = [
            file
            for file in workspace.files()
            if workspace.kind(file) == "test" and file.endswith(".py")
        ]
        texts = [
            text for file in tests if re.search(rf"\b{name}\b", text := workspace.read(file) or "")
        ]
        layouts = filter(None, (read_layout(workspace, text) for text in texts[:3]))
        imports = Counter(
            line.item
            for layout in layouts
            for line in layout.imports
            if line.item.binds == name and not line.module.startswith((".", "test"))
        )
        return imports.most_common(1)[0][0] if imports else None
