"""The text of the project's files, and an edit of one, in memory or on disk."""

from __future__ import annotations

import ast
import contextlib
import io
import os
import re
import tokenize
import warnings
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType
from typing import Any

from traceback_probe.testrun.processes import Message

_ROOT = os.getcwd()


@lru_cache(maxsize=16)
def _read(file: str) -> tuple[bytes, str]:
    with open(os.path.join(_ROOT, file), "rb") as stream:
        data = stream.read()
    return data, tokenize.detect_encoding(io.BytesIO(data).readline)[0]


@lru_cache(maxsize=16)
def text_of(file: str) -> str:
    data, encoding = _read(file)
    return data.decode(encoding)


@lru_cache(maxsize=16)
def line_starts(file: str) -> list[int]:
    """And the end of the text."""
    text = text_of(file)
    return [0, *(match.end() for match in re.finditer(r"\r\n?|\n", text)), len(text)]


@lru_cache(maxsize=2)
def tree_of(file: str) -> Any:
    return compile_quietly(text_of(file), file, ast.PyCF_ONLY_AST)


def edited(edit: Message) -> str:
    text = text_of(edit["file"])
    return f"{text[: edit['start']]}{edit['text']}{text[edit['end'] :]}"


def compile_quietly(text: str, path: str, flags: int = 0) -> CodeType:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        code: CodeType = compile(text, path, "exec", flags, dont_inherit=True)
    return code


@contextlib.contextmanager
def on_disk(edit: Message | None) -> Iterator[None]:
    """Shows the edit to tests that start processes or read the source."""
    if edit is None:
        yield
        return
    path = os.path.join(_ROOT, edit["file"])
    data, encoding = _read(edit["file"])
    before = os.stat(path)
    # Bytecode is trusted by size and time stamp, so each version gets a time of its own.
    stamp = (int.from_bytes(os.urandom(4), "big") % 10**9 + 4 * 10**8) * 10**9
    try:
        _write(path, edited(edit).encode(encoding, "backslashreplace"), stamp)
        yield
    finally:
        _write(path, data, before.st_mtime_ns)


def _write(path: str, data: bytes, stamp: int) -> None:
    with open(path, "wb") as stream:
        stream.write(data)
    os.utime(path, ns=(stamp, stamp))
