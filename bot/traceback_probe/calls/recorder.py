"""Watches a test, and writes down each call that it makes into the project.

Only the outermost call is a step, so a recording goes through the public API as the test did. An
object that a step returned is written as that step's variable.
"""

from __future__ import annotations

import ast
import contextlib
import dis
import inspect
import sys
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from types import CodeType, FrameType
from typing import Any, Protocol

import pytest

from traceback_probe.calls.catalogue import (
    READS_ONLY,
    Callee,
    Catalogue,
    is_private,
    project_path,
    spell_call,
)
from traceback_probe.calls.guard import Hung, time_limit, wall_seconds
from traceback_probe.calls.program import names_read, split, tidy
from traceback_probe.calls.writer import Writer
from traceback_probe.testrun.launch import Selection, run_session, test_id
from traceback_probe.testrun.processes import Gone, Link, Message, Overdue, start
from traceback_probe.values import NotLiteral, try_literal

_COLLECTION_SECONDS = 300

_MOST_SCRIPT_STEPS = 30

_MOST_STEPS = 400
_PER_FUNCTION = 12  # in one test
_RESUMABLE = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR


class Wanted:
    """Numbers the functions that a recording is about.

    Each is given as a file, a name, and its first and last line. `<module>` means all of the file.
    """

    def __init__(self, functions: list[list[Any]]) -> None:
        self._functions = functions
        self._numbers: dict[tuple[str, int, str], int | None] = {}

    def number(self, code: CodeType) -> int | None:
        key = code.co_filename, code.co_firstlineno, code.co_name
        if key not in self._numbers:
            file = project_path(code.co_filename) if code.co_flags & inspect.CO_NEWLOCALS else None
            fitting = [
                (name != code.co_name, number)
                for number, (path, name, line, end_line) in enumerate(self._functions)
                if path == file and name in (code.co_name, "<module>")
                if name == "<module>" or line <= code.co_firstlineno <= end_line
            ]
            self._numbers[key] = min(fitting)[1] if fitting else None
        return self._numbers[key]


class Watcher(Protocol):
    def trace(self, frame: Any, event: str, argument: Any) -> Any: ...

    def report(self) -> Any: ...


def watch_tests(
    setup: Message, tests: list[str], seconds: float, new_watcher: Callable[[], Watcher]
) -> Iterator[Message]:
    """Runs tests in a child, each under a new watcher's trace function, and yields the reports.

    A test that ends its process costs only the reports after it.
    """

    def work(link: Link) -> None:
        def loop(session: pytest.Session) -> None:
            items = list(session.items)
            for place, (item, following) in enumerate(zip(items, [*items[1:], None])):
                link.beat(place, wall_seconds(seconds) + 30)
                plugin.watcher = new_watcher()
                item.ihook.pytest_runtest_protocol(item=item, nextitem=following)
                link.send(
                    {"test": test_id(item.config, item.nodeid), "seen": plugin.watcher.report()}
                )

        plugin = _Tracing(seconds)
        run_session(setup, loop, [Selection(tests, (), ()), plugin])

    with start(work, _COLLECTION_SECONDS) as child, contextlib.suppress(Gone, Overdue):
        while True:
            yield child.receive()


class _Tracing:
    watcher: Watcher

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds

    def _traced(self) -> Iterator[None]:
        with contextlib.suppress(Hung), time_limit(self._seconds):
            sys.settrace(self.watcher.trace)
            try:
                yield
            finally:
                sys.settrace(None)

    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_runtest_setup(self) -> Iterator[None]:
        yield from self._traced()

    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_runtest_call(self) -> Iterator[None]:
        yield from self._traced()


@dataclass(eq=False)
class _Step:
    """One call that a test made into the project, as source."""

    source: str
    odd: bool = False  # not through the public API
    reads_only: bool = False
    is_statement: bool = False
    defines: str = ""
    raised: bool = False
    reached: set[int] = field(default_factory=set)  # the wanted functions that ran meanwhile

    def __post_init__(self) -> None:
        self.names = names_read(ast.parse(self.source))

    @property
    def statement(self) -> str:
        return f"{self.defines} = {self.source}" if self.defines else self.source


class Recorder:
    """Records one test's steps, and reports those that reached a wanted function as calls."""

    def __init__(self, catalogue: Catalogue, sources: Collection[str], wanted: Wanted) -> None:
        self._catalogue, self._sources, self._wanted = catalogue, sources, wanted
        self._writer = Writer(catalogue, sources)
        self._steps: list[_Step] = []
        self._inner: dict[int, list[tuple[_Step, int]]] = {}
        self._inside = False
        self._current: _Step | None = None
        self._lazy: _Step | None = None  # the last step that returned an iterator
        self._resumed: dict[FrameType, _Step | None] = {}

    def report(self) -> list[tuple[str, str, bool, list[int]]]:
        return list(self._calls())

    def _calls(self) -> Iterator[tuple[str, str, bool, list[int]]]:
        """Each call that reached a wanted function, with those functions."""
        chosen: dict[tuple[_Step, int], set[int]] = {}
        for number in {number for step in self._steps for number in step.reached}:
            hits = [(s, i) for i, s in enumerate(self._steps) if number in s.reached]
            for hit in hits[:: -1 - (len(hits) - 1) // _PER_FUNCTION]:
                chosen.setdefault(hit, set()).add(number)
        for number, inner in self._inner.items():
            chosen.update((hit, {number}) for hit in inner)
        for (step, place), reached in chosen.items():
            with contextlib.suppress(SyntaxError):
                written = _stand_alone(step, self._steps[:place], self._writer.preamble)
                yield (*written, sorted(reached))

    def trace(self, frame: FrameType, event: str, argument: Any) -> Any:
        number = self._wanted.number(frame.f_code)
        if self._inside:
            if number is not None:
                self._note_inner(frame, number)
            return None
        if len(self._steps) >= _MOST_STEPS or not self._is_entry(frame):
            return None
        return self._enter(frame, number)

    def _is_entry(self, frame: FrameType) -> bool:
        code = frame.f_code
        file = project_path(code.co_filename)
        if not file or not code.co_flags & inspect.CO_NEWLOCALS or code.co_name == "__del__":
            return False
        if file in self._sources:
            return True
        if code.co_varnames[:1] != ("self",):
            return False
        # The tests' own small classes, such as a fake clock, are part of the script.
        held = frame.f_locals.get("self")
        is_test = any("Test" in kind.__name__ for kind in type(held).__mro__)
        return not is_test and (code.co_name == "__init__" or bool(self._writer.variable(held)))

    def _note_inner(self, frame: FrameType, number: int) -> None:
        if self._current:
            self._current.reached.add(number)
        found = self._inner.setdefault(number, [])
        if len(found) < 3 and not _has_started(frame) and (made := self._step(frame)):
            made[0].odd = True
            found.append((made[0], len(self._steps) - bool(self._current)))

    def _enter(self, frame: FrameType, number: int | None) -> Any:
        self._catalogue.refresh()
        made = None if _has_started(frame) else self._step(frame)
        step = made[0] if made else self._resumed.get(frame)
        if frame.f_code.co_flags & _RESUMABLE:
            step = self._resumed.setdefault(frame, step or self._lazy)
        if made:
            self._steps.append(made[0])
        if step and number is not None:
            step.reached.add(number)
        self._inside, self._current = True, step
        raising = False

        def follow(frame: FrameType, event: str, result: Any) -> Any:
            nonlocal raising
            raising = raising or event == "exception"
            if event == "return":
                self._inside = False
                if made and not frame.f_code.co_flags & _RESUMABLE:
                    made[0].raised = raising and is_raising(frame)
                    self._finish(*made, result)
            return follow

        frame.f_trace_lines = False
        return follow

    def _finish(self, step: _Step, made: Any, given: list[tuple[Any, str]], result: Any) -> None:
        result = result if made is None else made
        if step.raised:
            return
        for value, written in given:  # an argument that the call changed is worth looking at
            if try_literal(value) != written and step.source.count(written) == 1:
                name = self._writer.name(value)
                self._steps.insert(len(self._steps) - 1, _Step(written, defines=name))
                step.source = step.source.replace(written, name)
                step.names.append(name)
        if isinstance(result, Iterator):
            self._lazy = step
        named = self._writer.variable(result) or self._catalogue.home(result)
        if not step.is_statement and not named and try_literal(result) is None:
            step.defines = self._writer.name(result)
            self._catalogue.add_function(result)

    def _step(self, frame: FrameType) -> tuple[_Step, Any, list[tuple[Any, str]]] | None:
        """The step, the object that it makes if that is not its result, and its mutable data."""
        try:
            callee = self._catalogue.callee(frame)
            if callee is None:
                return None
            values, keywords = _arguments(frame, callee)
            source = self._spell(callee, values, keywords)
        except (NotLiteral, LookupError):
            return None
        home = self._catalogue.home(callee.owner) or ("", "")
        step = _Step(source, odd=is_private(callee.name) or is_private(home[1]))
        step.reads_only = callee.role == "get" or callee.name in READS_ONLY
        step.is_statement = not isinstance(ast.parse(source).body[0], ast.Expr)
        mutable = (v for v in (*values, *keywords.values()) if type(v) in (list, dict, set))
        given = [(value, text) for value in mutable if (text := try_literal(value))]
        return step, values[0] if callee.name == "__init__" else None, given

    def _spell(self, callee: Callee, values: list[Any], keywords: dict[str, Any]) -> str:
        writer, name = self._writer, callee.name
        if name == "__init__" and writer.variable(values[0]):
            raise NotLiteral  # `__new__` was the step
        if name in ("__init__", "__new__"):
            kind = values[0] if name == "__new__" else type(values[0])
            return writer.call(writer.write(kind), values[1:], keywords)
        if callee.role in ("function", "static"):
            return writer.call(writer.write(callee.owner) + (name and f".{name}"), values, keywords)
        receiver = writer.write(values[0])
        if callee.role == "get":
            return f"{receiver}.{name}"
        if callee.role == "set":
            return f"{receiver}.{name} = {writer.write(values[1])}"
        return spell_call(receiver, name, writer.arguments(values[1:], keywords))


def _stand_alone(
    last: _Step, earlier: list[_Step], preamble: dict[str, str]
) -> tuple[str, str, bool]:
    """Writes a step as a call, with the earlier steps that made or changed what it uses."""
    variables = {step.defines for step in earlier if step.defines}
    needed = set(last.names)
    kept: list[_Step] = []
    for _ in range(2):  # a later pass finds what changed the objects that the first brought in
        kept, spare = [], _MOST_SCRIPT_STEPS
        for step in reversed(earlier):
            touches = needed & variables & set(step.names) and not (step.reads_only or step.raised)
            if step.defines in needed or (touches and spare > 0):
                needed.update(step.names)
                kept.insert(0, step)
                spare -= 1
    lines = [step.statement if step.defines in needed else step.source for step in kept]
    lines.append(last.source)
    imports = sorted(text for text in preamble.values() if text.startswith(("import ", "from ")))
    definitions = [text for text in preamble.values() if text not in imports]
    source = tidy("\n".join((*imports, *_used(definitions, needed, preamble), *lines)))
    return (*split(source), last.odd or any(step.odd for step in kept))


def _used(definitions: list[str], needed: set[str], preamble: dict[str, str]) -> list[str]:
    names = {text: name for name, text in preamble.items()}
    kept: list[str] = []
    for text in reversed(definitions):
        if names[text] in needed:
            needed = needed | set(names_read(ast.parse(text)))
            kept.insert(0, text)
    return kept


def _has_started(frame: FrameType) -> bool:
    """Whether this "call" only resumes a generator."""
    code: CodeType = frame.f_code
    if not code.co_flags & _RESUMABLE or frame.f_lasti < 0:
        return False
    return _instruction(frame) != "RESUME" or code.co_code[frame.f_lasti + 1] & 3 != 0


def _instruction(frame: FrameType) -> str:
    return dis.opname[frame.f_code.co_code[frame.f_lasti]]


def _arguments(frame: FrameType, callee: Callee) -> tuple[list[Any], dict[str, Any]]:
    """A frame's arguments. Optional ones go by name, and not at all if they have their defaults."""
    given = inspect.getargvalues(frame)
    code, defaults = frame.f_code, callee.function.__defaults__ or ()
    positional = given.args[: code.co_argcount]
    optional = dict(zip(reversed(positional), reversed(defaults)))
    optional.update(callee.function.__kwdefaults__ or {})
    rest = given.locals[given.varargs] if given.varargs else ()
    count = len(positional) if rest else len(positional) - len(defaults)
    while count < code.co_posonlyargcount and (
        given.locals[positional[count]] is not optional[positional[count]]
    ):
        count += 1
    keywords = {
        name: given.locals[name]
        for name in given.args[count:]
        if name not in optional or given.locals[name] is not optional[name]
    }
    keywords.update(given.locals[given.keywords] if given.keywords else {})
    return [*(given.locals[name] for name in positional[:count]), *rest], keywords


def is_raising(frame: FrameType) -> bool:
    """Whether a frame's "return" event is caused by an exception."""
    return not _instruction(frame).startswith(("RETURN", "YIELD", "RESUME"))
