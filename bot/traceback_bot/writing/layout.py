"""What a project's file holds at its top level."""

from traceback_bot.domain.base import Frozen
from traceback_bot.workspace.lab import Lab
from traceback_bot.writing.imports import Import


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
    quote: str = '"'
    indent: str = "    "

    @property
    def names(self) -> frozenset[str]:
        return self.defined | {line.item.binds for line in self.imports}


def read_layout(lab: Lab, text: str) -> Layout | None:
    """None if the project's Python cannot parse the text."""
    reply = lab.ask("writing.layout", text=text)
    return None if reply is None else Layout.model_validate(reply)
