"""Decides what code the project's source files import as."""

from __future__ import annotations

import ast
import contextlib
import io
import os
import re
import sys
import tokenize
import warnings
from collections.abc import Iterator
from functools import lru_cache
from importlib.machinery import SourceFileLoader
from types import CodeType
from typing import Any, Callable

from traceback_probe.testrun.failures import ProjectFiles
from traceback_probe.testrun.processes import Message

_ROOT = os.getcwd()


class Loader:
    """Sits in the standard loader, so it serves every finder, `reload` and `runpy.run_module`.

    `supply(file, path)` gives a file's code, or None to have it loaded as usual.
    """

    def __init__(self, files: list[str], supply: Callable[[str, str], CodeType | None]) -> None:
        self.sources = ProjectFiles(files)
        self.loaded: set[str] = set()
        self.edit: Message | None = None
        usual = SourceFileLoader.get_code

        def get_code(loader: SourceFileLoader, name: str) -> CodeType | None:
            # A subclass, such as a type checker's, makes code of its own.
            file = self.sources.find(loader.path) if type(loader) is SourceFileLoader else None
            if file is None:
                return usual(loader, name)
            self.loaded.add(file)
            code = None if self._is_edited(file) else supply(file, loader.path)
            if self.edit and self._is_edited(file):  # `supply` may have brought the edit
                return compile(edited(self.edit), loader.path, "exec", dont_inherit=True)
            return code or usual(loader, name)

        SourceFileLoader.get_code = get_code  # type: ignore[method-assign, assignment]

    def _is_edited(self, file: str) -> bool:
        return self.edit is not None and self.edit["file"] == file

    def bypassed(self) -> list[str]:
        """The source files that were imported some other way."""
        found = (self.sources.find(path) for path in module_paths().values())
        return sorted({file for file in found if file} - self.loaded)


def module_paths() -> dict[str, str]:
    """Each imported module's file, read without waking a lazy module."""
    paths = {}
    for name, module in list(sys.modules.items()):
        try:
            path: Any = object.__getattribute__(module, "__dict__").get("__file__")
        except AttributeError:
            continue
        if isinstance(path, str):
            paths[name] = path
    return paths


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
    """The offset at which each line starts, and the end of the text."""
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
