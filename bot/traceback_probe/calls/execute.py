"""Runs one call in this process, which is disposable, and says how it ended."""

from __future__ import annotations

import contextlib
import dis
import inspect
import io
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from types import CodeType, FrameType, ModuleType, TracebackType
from typing import Any

from traceback_probe.calls import decisions, marks, observe, seeds, signatures
from traceback_probe.calls.catalogue import project_path
from traceback_probe.calls.guard import Forbidden, Guard, Hung, time_limit
from traceback_probe.calls.observe import watch_purity
from traceback_probe.calls.program import Program, equal_literal, try_literal

# Where in the project a call went.

_MOST_FUNCTIONS = 1000


@contextlib.contextmanager
def _tracing(trace: Callable[[FrameType, str, Any], Any]) -> Iterator[None]:
    sys.settrace(trace)
    try:
        yield
    finally:
        sys.settrace(None)


def _file_of_function(code: CodeType) -> str | None:
    return project_path(code.co_filename) if code.co_flags & inspect.CO_NEWLOCALS else None


@contextlib.contextmanager
def noting_functions(report: dict[str, Any]) -> Iterator[None]:
    """In the order in which they were first entered."""
    entered: dict[CodeType, None] = {}
    try:
        with _tracing(lambda frame, event, argument: entered.setdefault(frame.f_code)):
            yield
    finally:
        report["functions"] = [
            (file, code.co_firstlineno, getattr(code, "co_qualname", code.co_name))
            for code in entered
            if (file := _file_of_function(code))
        ][:_MOST_FUNCTIONS]


@contextlib.contextmanager
def noting_lines(report: dict[str, Any]) -> Iterator[None]:
    lines: set[tuple[str, int]] = set()

    def follow(frame: FrameType, event: str, argument: Any) -> Any:
        file = _file_of_function(frame.f_code)
        if file and event == "line":
            lines.add((file, frame.f_lineno))
        return follow if file else None

    try:
        with _tracing(follow):
            yield
    finally:
        report["lines"] = sorted(lines)


Report = dict[str, Any]
CALL_FILE = "<call>"
_MAX_VARIABLES = 3


@dataclass(frozen=True)
class Options:
    seconds: float  # of CPU time, so that a busy machine makes no hangs
    guarded: bool = False
    deep: bool = False  # run lazy results, and take views
    alone: bool = False  # a process for each call
    purity: bool = False
    explore: bool = False  # also harvest values and suggest further calls
    methods: list[str] = field(default_factory=list)  # to suggest calls of
    lines: bool = False
    max_hangs: int = 1000
    text_limit: int = 100_000


def execute(setup: str, expression: str, options: Options, guard: Guard | None) -> Report:
    report: Report = {"kind": "returned", "in_setup": True}
    traced: Report = {}
    printed, impure = io.StringIO(), list[str]()
    marks.statements.clear()
    marks.spots.clear()
    marks.harvest = [] if options.explore else None
    started = time.process_time()
    try:
        with contextlib.ExitStack() as stack:
            warned = stack.enter_context(warnings.catch_warnings(record=True))
            warnings.simplefilter("always")
            stack.enter_context(contextlib.redirect_stdout(printed))
            stack.enter_context(_watching(options, traced, impure))
            stack.enter_context(time_limit(options.seconds))
            stack.enter_context(guard or contextlib.nullcontext())
            _run(setup, expression, options, report)
    except Hung:
        report = {"kind": "hung"}
    except (Forbidden, MemoryError):
        report = {"kind": "unmeasured", "message": "runs out of memory"}
    if guard and guard.stopped:
        report = {"kind": "unmeasured", "message": guard.stopped}
    if guard and guard.read_file:
        impure.append("reads files")
    return {
        **report,
        **traced,
        **decisions.take(),
        "printed": observe.bounded(observe.scrub(printed.getvalue()), options.text_limit),
        "warnings": sorted({each.category.__name__ for each in warned} - {"ResourceWarning"}),
        "impure": impure[0] if impure else "",
        "seconds": time.process_time() - started,
        "spots": sorted(marks.spots),
        "path": hash(frozenset(marks.statements)),
        "values": seeds.harvested(marks.harvest or []),
    }


def _watching(options: Options, report: Report, impure: list[str]) -> AbstractContextManager[None]:
    if options.purity:
        return watch_purity(impure)
    if options.lines:
        return noting_lines(report)
    return contextlib.nullcontext() if options.deep else noting_functions(report)


def _run(setup: str, expression: str, options: Options, report: Report) -> None:
    module = sys.modules["__call__"] = ModuleType("__call__")  # dataclasses and pickle look here
    names = vars(module)
    entered, value = ["{}"], None
    try:
        exec(compile(setup, CALL_FILE, "exec", dont_inherit=True), names)
        report["in_setup"] = False
        value = eval(_compile(expression.strip()), names)
        if options.deep:
            report.update(_look_deep(observe.settle(value, entered), names, options.text_limit))
        else:
            report.update(_look(value, options.text_limit))
    except (Hung, Forbidden, MemoryError):
        raise
    except BaseException as error:
        report.update(_raised(error))
    report["via"] = entered[-1]
    if options.explore and not report["in_setup"]:
        reached, statements = set(marks.spots), set(marks.statements)
        with contextlib.suppress(Exception):
            program = Program.of(setup, expression)
            report["further"] = signatures.further_calls(program, names, value, options.methods)
        marks.spots.intersection_update(reached)
        marks.statements.intersection_update(statements)


def _compile(last: str) -> CodeType:
    try:
        return compile(last, CALL_FILE, "eval", dont_inherit=True)
    except SyntaxError:
        return compile(last, CALL_FILE, "exec", dont_inherit=True)


def _look(value: Any, limit: int) -> Report:
    report = {
        "text": observe.bounded(observe.safe_text(repr, value), limit),
        "shown": observe.bounded(observe.safe_text(str, value), limit),
    }
    with contextlib.suppress(Exception):
        report["literal"] = observe.bounded(try_literal(value, equal_literal) or "", limit)
    return {**report, "truthy": observe.safe_text(lambda each: str(bool(each)), value) == "True"}


def _look_deep(value: Any, names: dict[str, Any], limit: int) -> Report:
    """The result, and what the call left in the objects that the setup made."""
    found = observe.views(value)
    text = found.get("{}") or found.get("[list(each) for each in {}]") or observe.describe(value)
    variables = [
        name
        for name, held in names.items()
        if not name.startswith("_") and held is not value
        if not isinstance(held, (ModuleType, type, Iterator, str, int, float, tuple))
        if not hasattr(held, "__name__")
    ]
    for name in variables[-_MAX_VARIABLES:]:
        found.update({k.replace("{}", name): v for k, v in observe.views(names[name]).items()})
    return {
        "text": observe.bounded(text, limit),
        "views": {key: observe.bounded(seen, limit) for key, seen in found.items()},
    }


def _raised(error: BaseException) -> Report:
    entries: list[TracebackType] = []
    entry = error.__traceback__
    while entry:
        if project_path(entry.tb_frame.f_code.co_filename):
            entries.append(entry)
        entry = entry.tb_next
    kind = type(error)
    return {
        "kind": "raised",
        "exception": kind.__name__,
        "exception_module": kind.__module__,
        "bases": [base.__name__ for base in kind.__mro__[1:-1]],
        "message": observe.bounded(observe.safe_text(str, error), 2000),
        "frames": [
            (project_path(code.co_filename), each.tb_lineno or 0, code.co_name)
            for each in entries[-30:]
            for code in [each.tb_frame.f_code]
        ],
        "deliberate": bool(entries) and _at_raise(entries[-1]) and kind is not AssertionError,
    }


def _at_raise(entry: TracebackType) -> bool:
    return dis.opname[entry.tb_frame.f_code.co_code[entry.tb_lasti]] == "RAISE_VARARGS"
