"""Runs one direct call in this process, which is disposable, and reports how it ended.

A deep report also has the *views* of the result. A view is an expression around `{}`, such as
`repr({})` or `{}.size`, with the literal that it gives. Two values differ when a view does, and
that view is the assertion that tells them apart. The behaviour check has richer views of its own,
in `scenarios/views.py`.
"""

from __future__ import annotations

import contextlib
import dis
import functools
import inspect
import io
import itertools
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from types import CodeType, FrameType, ModuleType, TracebackType
from typing import Any

from traceback_probe.calls import marks, seeds
from traceback_probe.calls.catalogue import module_path, project_path
from traceback_probe.calls.guard import Forbidden, Guard, Hung, time_limit, watch_purity
from traceback_probe.calls.program import Program
from traceback_probe.values import ADDRESS, bounded, equal_literal, overrides, scrub, try_literal

_MOST_FUNCTIONS = 1000

Report = dict[str, Any]
_CALL_FILE = "<call>"
_MAX_VARIABLES = 3

_MAX_YIELDED = 200
_SHOWN_OF_ENDLESS = 8
_MAX_ATTRIBUTES = 24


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
    """Runs a call. The report's `kind` is "returned", "raised", "hung" or "unmeasured"."""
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
            stack.enter_context(_tracer_for(options, traced, impure))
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
        **marks.take_decisions(),
        "printed": bounded(scrub(printed.getvalue()), options.text_limit),
        "warnings": sorted({each.category.__name__ for each in warned} - {"ResourceWarning"}),
        "impure": impure[0] if impure else "",
        "seconds": time.process_time() - started,
        "spots": sorted(marks.spots),
        "path": hash(frozenset(marks.statements)),
        "values": seeds.harvested(marks.harvest or []),
    }


def _run(setup: str, expression: str, options: Options, report: Report) -> None:
    module = sys.modules["__call__"] = ModuleType("__call__")  # dataclasses and pickle look here
    names = vars(module)
    entered, value = ["{}"], None
    try:
        exec(compile(setup, _CALL_FILE, "exec", dont_inherit=True), names)
        report["in_setup"] = False
        value = eval(_compile(expression.strip()), names)
        if options.deep:
            report.update(_look_deep(_run_lazy(value, entered), names, options.text_limit))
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
            report["further"] = seeds.further_calls(program, names, value, options.methods)
        marks.spots.intersection_update(reached)
        marks.statements.intersection_update(statements)


def _compile(last: str) -> CodeType:
    try:
        return compile(last, _CALL_FILE, "eval", dont_inherit=True)
    except SyntaxError:
        return compile(last, _CALL_FILE, "exec", dont_inherit=True)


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
        "message": bounded(_safe_text(str, error), 2000),
        "frames": [
            (project_path(code.co_filename), each.tb_lineno or 0, code.co_name)
            for each in entries[-30:]
            for code in [each.tb_frame.f_code]
        ],
        "deliberate": bool(entries) and _at_raise(entries[-1]) and kind is not AssertionError,
    }


def _at_raise(entry: TracebackType) -> bool:
    return dis.opname[entry.tb_frame.f_code.co_code[entry.tb_lasti]] == "RAISE_VARARGS"


def _look(value: Any, limit: int) -> Report:
    """The result as texts, to compare with what a bug report expects."""
    report = {
        "text": bounded(_safe_text(repr, value), limit),
        "shown": bounded(_safe_text(str, value), limit),
    }
    with contextlib.suppress(Exception):
        report["literal"] = bounded(try_literal(value, equal_literal) or "", limit)
    return {**report, "truthy": _safe_text(lambda each: str(bool(each)), value) == "True"}


def _look_deep(value: Any, names: dict[str, Any], limit: int) -> Report:
    """The views of the result, and of what the call left in the objects that the set-up made."""
    found = _views(value)
    text = found.get("{}") or found.get("[list(each) for each in {}]") or _describe(value)
    variables = [
        name
        for name, held in names.items()
        if not name.startswith("_") and held is not value
        if not isinstance(held, (ModuleType, type, Iterator, str, int, float, tuple))
        if not hasattr(held, "__name__")
    ]
    for name in variables[-_MAX_VARIABLES:]:
        found.update({k.replace("{}", name): v for k, v in _views(names[name]).items()})
    return {
        "text": bounded(text, limit),
        "views": {key: bounded(seen, limit) for key, seen in found.items()},
    }


def _safe_text(render: Callable[[Any], str], value: object) -> str:
    try:
        return scrub(render(value))
    except Exception as error:
        return f"<{type(value).__name__}: {render.__name__}() raised {type(error).__name__}>"


def _describe(value: object, depth: int = 0) -> str:
    """Like repr, but the same in every process, and it looks inside nested iterators."""

    def other(item: Any) -> str:
        if depth > 2:
            return f"<{type(item).__name__}>"
        if isinstance(item, Iterator):
            return f"<iterator {_describe(list(itertools.islice(item, _MAX_YIELDED)), depth + 1)}>"
        if overrides(item, "__repr__"):
            return _safe_text(repr, item)
        public = {k: v for k, v in getattr(item, "__dict__", {}).items() if not k.startswith("_")}
        inside = _describe(public, depth + 1) if public and item is not value else ""
        return f"<{type(item).__name__} {inside or 'object'}>"

    return try_literal(value, other) or _safe_text(repr, value)


def _run_lazy(value: Any, entered: list[str]) -> Any:
    """Runs a lazy result. `entered` gets the expression that does so, before it can raise."""
    if inspect.iscoroutine(value):
        import asyncio

        entered.append("asyncio.run({})")
        return asyncio.run(value)
    if not isinstance(value, Iterator):
        return value
    entered.append("list({})")
    items = list(itertools.islice(value, _MAX_YIELDED + 1))
    if len(items) <= _MAX_YIELDED:
        return items
    entered.append(f"list(itertools.islice({{}}, {_SHOWN_OF_ENDLESS}))")
    return items[:_SHOWN_OF_ENDLESS]


def _views(value: Any) -> dict[str, str]:
    """The views of a value, the most natural first."""
    exact = try_literal(value)
    if exact is not None:
        return {"{}": exact}
    found = {}
    for template, look in _ways_to_look(value):
        with contextlib.suppress(Exception):
            seen = look(value)
            text = try_literal(seen)
            if text is None and template.startswith(("{}.", "list(")) and not callable(seen):
                template, text = f"repr({template})", repr(repr(seen))
            if text is not None and not ADDRESS.search(text):
                found[template] = text
    return found


def _ways_to_look(value: Any) -> Iterator[tuple[str, Callable[[Any], Any]]]:
    kind = type(value)
    if kind in (list, tuple) and any(isinstance(item, Iterator) for item in value):
        yield "[list(each) for each in {}]", _inner_lists
        return
    yield "repr({})", repr
    if overrides(value, "__str__"):
        yield "str({})", str
    if module_path(sys.modules.get(kind.__module__)):
        for name in _public_data(value):
            yield f"{{}}.{name}", functools.partial(_attribute, name)
        if hasattr(kind, "__len__"):
            yield "len({})", len
            if hasattr(kind, "__iter__") and not isinstance(value, Iterator):
                yield "list({})", lambda each: list(itertools.islice(each, _MAX_YIELDED))
    yield "type({}).__name__", lambda each: type(each).__name__


def _inner_lists(value: Any) -> list[Any]:
    return [list(itertools.islice(each, _MAX_YIELDED)) for each in value]


def _public_data(value: object) -> list[str]:
    kind: type = type(value)
    names = {*getattr(value, "__dict__", ()), *_data_of_class(kind)}
    return sorted(name for name in names if not name.startswith("_"))[:_MAX_ATTRIBUTES]


@functools.cache
def _data_of_class(kind: Any) -> tuple[str, ...]:
    return tuple(
        name
        for base in kind.__mro__
        for name, member in vars(base).items()
        if inspect.isdatadescriptor(member) or isinstance(member, functools.cached_property)
    )


def _attribute(name: str, value: object) -> Any:
    return getattr(value, name)


def _tracer_for(
    options: Options, report: Report, impure: list[str]
) -> AbstractContextManager[None]:
    if options.purity:
        return watch_purity(impure)
    if options.lines:
        return _noting_lines(report)
    return contextlib.nullcontext() if options.deep else _noting_functions(report)


@contextlib.contextmanager
def _noting_lines(report: dict[str, Any]) -> Iterator[None]:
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


def _file_of_function(code: CodeType) -> str | None:
    return project_path(code.co_filename) if code.co_flags & inspect.CO_NEWLOCALS else None


@contextlib.contextmanager
def _tracing(trace: Callable[[FrameType, str, Any], Any]) -> Iterator[None]:
    sys.settrace(trace)
    try:
        yield
    finally:
        sys.settrace(None)


@contextlib.contextmanager
def _noting_functions(report: dict[str, Any]) -> Iterator[None]:
    """Reports the project's functions that the block calls, in the order of their first calls."""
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
