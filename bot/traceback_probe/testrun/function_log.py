"""Which functions a child has run, in memory that its parent can read even after a kill."""

from __future__ import annotations

import mmap

_MOST_FUNCTIONS = 1 << 17


class FunctionLog(dict[int, int]):
    """Made before a fork. In the child it counts statements, in the place of the tracer's counter.

    `function_of` gives, for a statement's mark, that of the outermost function around it.
    """

    def __init__(self, function_of: dict[int, int]) -> None:
        self._function_of = function_of
        self._seen: set[int | None] = {None}
        # The first cell holds how many others are filled.
        self._cells = memoryview(mmap.mmap(-1, 8 * _MOST_FUNCTIONS)).cast("q")

    def __missing__(self, mark: int) -> int:
        function = self._function_of.get(mark)
        if function not in self._seen and function is not None:
            self._seen.add(function)
            self._cells[0] = place = min(self._cells[0] + 1, _MOST_FUNCTIONS - 1)
            self._cells[place] = function
        return 0

    def functions(self) -> list[int]:
        return self._cells[1 : self._cells[0] + 1].tolist()
