"""Describes how a test failed."""

from __future__ import annotations

import os
import re
from linecache import getline
from traceback import format_exception_only, walk_tb
from typing import Any

_MESSAGE_LIMIT = 2000
_TEXT_LIMIT = 6000
_FRAME_LIMIT = 60
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")


class ProjectFiles:
    """Finds a project file from any path to it.

    An installed copy is the same file, mounted under another path, so files go by their inode.
    """

    def __init__(self, files: list[str]) -> None:
        self.root, self.files = os.getcwd(), files
        self._by_name: dict[str, list[str]] = {}
        for file in files:
            self._by_name.setdefault(os.path.basename(file), []).append(file)
        self._found: dict[str, str | None] = {}

    def find(self, path: str) -> str | None:
        if path not in self._found:
            namesakes = self._by_name.get(os.path.basename(path), ())
            self._found[path] = next((f for f in namesakes if self._is_same(f, path)), None)
        return self._found[path]

    def _is_same(self, file: str, path: str) -> bool:
        try:
            return os.path.samefile(os.path.join(self.root, file), path)
        except (OSError, ValueError):
            return False


def underlying(error: BaseException) -> BaseException:
    """The project's own exception, where pytest or doctest has wrapped it."""
    kind = type(error).__name__
    if kind == "MultipleDoctestFailures":
        return underlying(error.failures[0])  # type: ignore[attr-defined]
    if kind == "UnexpectedException":
        return error.exc_info[1]  # type: ignore[attr-defined, no-any-return]
    if kind in ("CollectError", "ConftestImportFailure") and error.__cause__:
        return underlying(error.__cause__)
    return error


def describe(error: BaseException, phase: str, text: str, files: ProjectFiles) -> dict[str, Any]:
    error = underlying(error)
    frames = [
        (file, line or 0, frame.f_code.co_name)
        for frame, line in walk_tb(error.__traceback__)
        if (file := files.find(frame.f_code.co_filename))
    ]
    try:
        message = str(error)
    except Exception:
        message = ""
    return {
        "phase": phase,
        "exception": type(error).__name__,
        "bases": [base.__name__ for base in type(error).__mro__[1:-1]],
        "message": clip(message, _MESSAGE_LIMIT),
        "frames": _thinned(frames),
        "text": clip(text, _TEXT_LIMIT),
    }


def short_report(error: BaseException, files: ProjectFiles) -> str:
    """Like `--tb=short`, which takes longer than most tests do."""
    entries = [
        (file, line or 0, frame.f_code)
        for frame, line in walk_tb(error.__traceback__)
        if (file := files.find(frame.f_code.co_filename))
    ]
    lines = [
        f"{file}:{line}: in {code.co_name}\n    {getline(code.co_filename, line).strip()}"
        for file, line, code in _thinned(entries)
    ]
    said = "".join(format_exception_only(type(error), error)).splitlines()
    return "\n".join([*lines, *(f"E   {line}" for line in said)])


def _thinned(frames: list[Any]) -> list[Any]:
    half = _FRAME_LIMIT // 2
    return frames if len(frames) <= _FRAME_LIMIT else frames[:half] + frames[-half:]


def signature(error: BaseException, test_path: str) -> str:
    """The exception and the test's line that failed. It costs no formatting."""
    error = underlying(error)
    frames = walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == test_path]
    return f"{type(error).__name__}@{lines[0] if lines else 0}"


def clip(text: str, limit: int) -> str:
    if len(text) > limit:
        text = f"{text[: limit // 2]}\n...\n{text[-limit // 2 :]}"
    return _COLOUR.sub("", text).encode(errors="replace").decode()
