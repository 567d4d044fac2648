"""Learns which statements run at import, and which in each test."""

from __future__ import annotations

import builtins
import contextlib
import hashlib
import marshal
import os
from collections import defaultdict
from collections.abc import Iterator
from importlib.machinery import SourceFileLoader
from types import CodeType, ModuleType

import pytest

from traceback_probe.testrun.data_files import DataReads
from traceback_probe.testrun.failures import ProjectFiles
from traceback_probe.testrun.launch import test_id
from traceback_probe.testrun.loader import Loader
from traceback_probe.testrun.marks import COUNTER, Span, compile_marked
from traceback_probe.testrun.processes import Message

EVERYWHERE = ""  # the owner of what ran while a module that any test may use was imported


class Tracer:
    """A plug-in. What runs while a test module is imported belongs to that module alone."""

    def __init__(self, setup: Message) -> None:
        self.files = ProjectFiles(setup["files"])
        self.loader = Loader(list(setup["sources"]), self._marked)
        self.watched: list[str] = setup.get("watched", [])
        self.data = DataReads(self.watched, self.files, self.loader.sources)
        self.hits: defaultdict[int, int] = defaultdict(int)
        self.at_import: defaultdict[str, set[int]] = defaultdict(set)
        self._first_marks: dict[str, int] = setup["sources"]
        self._store = os.path.join(setup["scratch"], "marked")
        self._new_spans: dict[str, list[Span]] = {}
        self._owner = EVERYWHERE
        self._is_collecting = True
        setattr(builtins, COUNTER, self.hits)
        self._watch_imports()

    def take_hits(self) -> dict[int, int]:
        hits = dict(self.hits)
        self.hits.clear()
        return hits

    def take_spans(self) -> dict[str, list[Span]]:
        spans, self._new_spans = self._new_spans, {}
        return spans

    def _marked(self, file: str, path: str) -> CodeType | None:
        with open(path, "rb") as stream:
            source = stream.read()
        first_mark = self._first_marks[file]
        name = hashlib.sha256(
            f"{first_mark} {path}\n".encode(errors="replace") + source
        ).hexdigest()
        stored = os.path.join(self._store, name)
        code: CodeType
        try:
            with open(stored, "rb") as stream:
                code, spans = marshal.loads(stream.read())
        except (OSError, EOFError, ValueError):
            try:
                code, spans = compile_marked(source, path, first_mark)
            except (SyntaxError, RecursionError):
                self.loader.loaded.discard(file)
                return None
            with contextlib.suppress(OSError):
                os.makedirs(self._store, exist_ok=True)
                with open(stored, "wb") as out:
                    out.write(marshal.dumps((code, spans)))
        self._new_spans[file] = spans
        return code

    @contextlib.contextmanager
    def _owned_by(self, owner: str) -> Iterator[None]:
        self.at_import[self._owner].update(self.take_hits())
        earlier, self._owner = self._owner, owner
        try:
            yield
        finally:
            self.at_import[owner].update(self.take_hits())
            self._owner = earlier

    def _watch_imports(self) -> None:
        usual = SourceFileLoader.exec_module

        def exec_module(loader: SourceFileLoader, module: ModuleType) -> None:
            if self._is_collecting and self.files.find(loader.path) not in (None, self._owner):
                with self._owned_by(EVERYWHERE):
                    return usual(loader, module)
            return usual(loader, module)

        # By this name, a warning's `stacklevel` passes over the frame as one of the importer's.
        exec_module.__code__ = exec_module.__code__.replace(co_filename="<importlib._bootstrap>")
        SourceFileLoader.exec_module = exec_module  # type: ignore[method-assign, assignment]

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Iterator[None]:
        file = test_id(collector.config, collector.nodeid).partition("::")[0]
        is_test_module = file.endswith(".py") and file not in self._first_marks
        with self._owned_by(file if is_test_module else EVERYWHERE):
            yield

    def end_collection(self) -> None:
        self.at_import[EVERYWHERE].update(self.take_hits())
        self._is_collecting = False
        for file in self._shared_test_modules():
            self.at_import[EVERYWHERE].update(self.at_import.pop(file))

    def _shared_test_modules(self) -> list[str]:
        """Test modules that others import, whose objects other tests may therefore use."""
        owners = [file for file, marks in self.at_import.items() if file and marks]
        if not owners:
            return []
        imports = []
        for file in self.at_import:
            with contextlib.suppress(OSError), open(file, errors="replace") as stream:
                imports += [line for line in stream if "import " in line]
        words = set("".join(imports).replace(".", " ").replace(",", " ").split())
        return [file for file in owners if os.path.basename(file)[:-3] in words]
