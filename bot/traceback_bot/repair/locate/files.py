"""The project's source in one version, each file read and outlined once."""

import re
from functools import cache

from traceback_bot.domain.lines import split_lines
from traceback_bot.domain.outline import Definition, Outline
from traceback_bot.domain.patch import Patch
from traceback_bot.workspace.lab import Lab
from traceback_bot.workspace.syntax import outline

_MOST_MATCHES = 12  # a name that more files define points at none of them


class Files:
    def __init__(self, lab: Lab, patch: Patch) -> None:
        self._lab, self._patch = lab, patch
        self.text = cache(self._text)
        self.outline = cache(self._outline)
        self._lines = cache(lambda file: split_lines(self.text(file)))

    def _text(self, file: str) -> str:
        return self._lab.read(file, self._patch) or ""

    def _outline(self, file: str) -> Outline:
        return outline(self._lab, file, self._patch)

    def line(self, file: str, number: int) -> str:
        return "".join(self._lines(file)[number - 1 : number])

    def code(self, definition: Definition) -> str:
        return self.text(definition.file)[definition.start : definition.end]

    def matching(self, pattern: re.Pattern[str]) -> list[str]:
        sources = (file for file in self._lab.source_files(self._patch) if file.endswith(".py"))
        return [file for file in sources if pattern.search(self.text(file))][:_MOST_MATCHES]
