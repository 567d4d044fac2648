"""What the report and the failure say about a function, apart from coverage."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import PurePosixPath

from traceback_bot.domain.outline import Definition
from traceback_bot.domain.ticket import Reading
from traceback_bot.domain.trial import Failure

_TERM = re.compile(r"[A-Z]{3,}(?![a-z])|[A-Za-z][a-z]{2,}")
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|s|e|or|er)$")
_TOO_COMMON = frozenset(
    {"the", "and", "not", "for", "with", "from", "that", "this", "def", "self", "return"}
    | {"import", "none", "els", "tru", "fals", "print", "python", "but", "are", "was"}
)
_CALLER_SHARE = 0.55  # of the suspicion of the frame that it called


def terms(text: str) -> frozenset[str]:
    """Rough stems, so that `splitting` in prose meets `StatementSplitter` in code."""
    stems = (_ENDING.sub("", word.lower()) for word in _TERM.findall(text))
    return frozenset(stems) - _TOO_COMMON


class Clues:
    def __init__(self, reading: Reading, failure: Failure | None, bodies: Iterable[str]) -> None:
        self._reading = reading
        self._frames = failure.frames if failure else ()
        self._names = {part for name in reading.identifiers for part in name.split(".")}
        documents = [terms(body) for body in bodies]
        reported = terms(reading.text)
        seen = Counter(term for document in documents for term in document & reported)
        # A word that every function uses says nothing about any of them.
        self._weights = {term: math.log((1 + len(documents)) / n) for term, n in seen.items()}

    def in_failure(self, definition: Definition) -> float:
        """1 for the innermost frame of the failing test's traceback, and less further out."""
        frames = enumerate(reversed(self._frames))
        depths = (
            depth
            for depth, (file, line, name) in frames
            if (file, name) == (definition.file, definition.name) and line in definition.lines
        )
        return max((_CALLER_SHARE**depth for depth in depths), default=0.0)

    def raised_on(self, file: str, line: int) -> bool:
        return any(frame[:2] == (file, line) for frame in self._frames)

    def in_report_traceback(self, definition: Definition) -> float:
        """By file and function name, as its lines may be those of another version."""
        name = PurePosixPath(definition.file).name
        depths = (
            depth
            for depth, frame in enumerate(reversed(self._reading.frames))
            if frame.function == definition.name and re.split(r"[\\/]", frame.path)[-1] == name
        )
        return max((_CALLER_SHARE**depth for depth in depths), default=0.0)

    def named(self, definition: Definition) -> float:
        *owners, name = definition.qualname.split(".")
        if name in self._names:
            return 1.0
        return 0.4 * any(owner in self._names for owner in owners)

    def resemblance(self, code: str) -> float:
        """How much of the report's vocabulary the code shares, allowing for its length."""
        own = terms(code)
        shared = sum(self._weights.get(term, 0.0) for term in sorted(own))
        return shared / math.pow(4 + len(own), 0.35)
