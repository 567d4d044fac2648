"""A change to try, such as a mutant or a repair, and the statements that it touches."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import cache

from traceback_bot.domain.patch import Edit, Patch
from traceback_bot.testrun.suite import Message
from traceback_bot.testrun.trace import Trace


@dataclass
class Candidate:
    number: int
    patch: Patch
    edit: Message | None  # None unless it changes one source file that the engine can follow
    marks: frozenset[int] = frozenset()
    hints: tuple[str, ...] = ()  # tests that are likely to fail
    settled: frozenset[str] = frozenset()  # tests that an earlier audit shows to pass on it

    @property
    def file(self) -> str:
        return self.patch.edits[0].file


class Locator:
    def __init__(self, trace: Trace) -> None:
        self._trace = trace
        self.text = cache(lambda file: trace.workspace.read(file, trace.patch) or "")
        self._line_starts = cache(self._find_line_starts)

    def locate(self, number: int, patch: Patch, is_mutant: bool) -> Candidate:
        """Finds the statements through which a test could see the patch.

        A mutant acts only where it stands. Any other edit may act anywhere in its function.
        """
        edit, coverage = self._as_one_edit(patch), self._trace.coverage
        if edit is None:
            return Candidate(number, patch, None)
        last = self._line_of(edit.file, max(edit.start, edit.end - 1))
        lines = range(self._line_of(edit.file, edit.start), last + 1)
        marks = coverage.marks_at(edit.file, lines)
        if not is_mutant:
            marks = coverage.whole_functions(marks)
        message = {"file": edit.file, "start": edit.start, "end": edit.end, "text": edit.text}
        return Candidate(number, patch, message, marks)

    def _line_of(self, file: str, offset: int) -> int:
        return bisect_right(self._line_starts(file), offset)

    def _find_line_starts(self, file: str) -> list[int]:
        return [0, *(match.end() for match in re.finditer(r"\r\n?|\n", self.text(file)))]

    def _as_one_edit(self, patch: Patch) -> Edit | None:
        trace = self._trace
        if not trace.can_fork or len(patch.files) != 1 or any(e.deletes_file for e in patch.edits):
            return None
        file = patch.edits[0].file
        if file not in trace.coverage.first_marks or file in trace.bypassed:
            return None
        if len(patch.edits) == 1:
            return patch.edits[0]
        return Edit.between(file, self.text(file), patch.texts(self.text)[file] or "")
