"""Observes each step of a running scenario: all that the behaviour check can see is gathered here.

`reporting` rewrites a scenario so that it calls a `Watcher`, which keeps a record of each step. For
`cart.add("tea")` that may be, in part:

    {"step": 1, "views": {"{}": "None"}, "state": {"cart.items": "['tea']"}, "marks": [...]}

An observation is a *view*: an expression with the literal that it gives. `views` has those of the
step itself, with `{}` for its value, and `state` has those that it changed in variables, modules
and databases. The bot compares two versions view by view, and a view that differs becomes the
assertion of the finding's test. So a view must be code that a test can evaluate after the step.

To add a kind of observation:

- A part of some type of value, such as a response's headers, goes in `views._known_parts`.
- State that no variable holds, such as the environment, goes in the `state` of `Watcher._record`.
  `_module_state` is an example. Put the view's imports on the lines before its expression, and
  pass its text through `Viewer.tidy`. Give it at every step, also while it is empty: the bot passes
  over a view that one side lacks, unless its `_when_absent` has a value for it. A view that holds
  a temporary path is compared, but cannot be asserted. If the state outlives a test, compare it in
  `start` and `finish` too, or it leaks into the next scenario.
- An event during a step, such as printing, goes in the `views` of `_record` and `Sweeper.ended`,
  under a name like `<printed>`. That is no expression, so `_assert_in` in `writing.py` here must
  learn how a test catches it. In the bot, name it beside `PRINTED` in `scenarios/records.py`, and
  treat it alike wherever that is used.

`effect_of` in the bot's `verify/behaviour/shapes.py` sorts views into kinds of effect. Add a case
to tests/verify/test_behaviour.py, and list the observation in docs/review.md.

Looking must not change what the test sees next. It also runs after every step, so keep it cheap.
"""

from __future__ import annotations

import ast
import builtins
import contextlib
import dis
import inspect
import io
import marshal
import os
import signal
import sys
import tempfile
import time
import warnings
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from types import FrameType, TracebackType
from typing import Any

from traceback_probe.calls.guard import watch_purity
from traceback_probe.scenarios import steps
from traceback_probe.scenarios.paths import PathRecorder
from traceback_probe.scenarios.steps import FAULT
from traceback_probe.scenarios.texts import TEXT
from traceback_probe.scenarios.views import Viewer, method_of, rows_written, status_of
from traceback_probe.syntax.nodes import Function, last_name
from traceback_probe.testrun.failures import ProjectFiles
from traceback_probe.testrun.marks import CallCounter
from traceback_probe.testrun.processes import Link, Message
from traceback_probe.testrun.recorder import Hung, busy_clock
from traceback_probe.values import try_literal

_SETUP = -1  # the step in which fixtures are made
_MOST_RECORDS = 150
_LONG_TEXT = 2_000
_LONG_WAIT_SECONDS = 0.1
_NO_STATE = ("monkeypatch", "request", "capsys", "capfd", "caplog", "mocker", "settings")
_OWNED_BY_UNITTEST = ("client", "async_client", "maxDiff")
_WATCHER = "__traceback_scenario__"  # the builtin through which a scenario reaches its `Watcher`
_MOST_SWEEP_HANGS = 2
_WEIGHED = 8  # one text in so many has its calls counted


def reporting(function: Function, study: bool) -> Function:
    """Rewrites a scenario in place, so that each step reports to the `Watcher`.

    A step that raises does not stop the next. To `study` a scenario, the signature of what each
    call calls is reported too.
    """
    numbers = {node: number for number, (node, _) in enumerate(steps.steps_of(function.body))}
    if study:
        _report_callees(function)
    for node in list(ast.walk(function)):  # a test may look at only a part of what a call gives
        if isinstance(node, ast.Attribute) and isinstance(node.value, (ast.Call, ast.Await)):
            is_super = last_name(node.value) == "super"
            node.value = node.value if is_super else ast.Call(_passing(), [node.value], [])
        elif isinstance(node, (ast.Assign, ast.keyword)) and _is_a_fault(node.value):
            node.value = ast.Call(steps.expression(f"{_WATCHER}.failing"), [node.value], [])

    def watched(block: list[ast.stmt]) -> list[ast.stmt]:
        return [watched_step(node) for node in block]

    def watched_step(node: ast.stmt) -> ast.stmt:
        number, inner = numbers[node], steps.blocks_of(node)
        if isinstance(node, (ast.Global, ast.Nonlocal, ast.Return, ast.Break, ast.Continue)):
            return node
        for block in inner:
            block[:] = watched(block)
        may_act = not isinstance(node, ast.Expr) or bool(steps.calls_in(node))
        if isinstance(node, ast.Expr):
            node.value = ast.Call(steps.expression(f"{_WATCHER}.saw"), [node.value], [])
        elif isinstance(node, ast.Assign):
            node.value = ast.Call(_passing(), [node.value], [])
        binds = [] if inner else sorted(steps.names_in(node, ast.Store))
        frame: Any = steps.statement(
            f"try: pass\nexcept BaseException: {_WATCHER}.raised()\n"
            f"finally: {_WATCHER}.ended({number}, {may_act}, {binds})"
        )
        frame.body = [node]
        return frame  # type: ignore[no-any-return]

    function.body = [steps.statement(f"{_WATCHER}.began()"), *watched(function.body)]
    return function


def _report_callees(function: Function) -> None:
    for call, text in [(call, steps.text_of(call.func)) for call in steps.calls_in(function)]:
        if last_name(call) not in ("super", "locals", "vars", "eval", "exec", "globals"):
            note = steps.expression(f"{_WATCHER}.calling")
            call.func = ast.Call(note, [ast.Constant(text), call.func], [])


def _passing() -> ast.expr:
    return ast.Attribute(ast.Name(_WATCHER, ast.Load()), "passing", ast.Load())


def _is_a_fault(node: ast.expr) -> bool:
    given = node.args if isinstance(node, ast.Call) else []
    is_error = last_name(node)[:1].isupper()
    return is_error and [getattr(each, "value", None) for each in given] == [FAULT]


class Watcher:
    """Watches scenarios, one at a time, and sends the bot a record of each step.

    A record has the step's number, its marks, any error, and the views that are new.
    """

    def __init__(
        self,
        link: Link,
        path: PathRecorder,
        files: ProjectFiles,
        sources: ProjectFiles,
        setup: Message,
    ) -> None:
        self._link, self._path, self._files, self._sources = link, path, files, sources
        self._changed = setup["functions"]
        self._viewer = Viewer(self._is_ours, os.path.realpath(tempfile.gettempdir()))
        self._seconds = self._started = 0.0
        self._warned: list[str] = []
        self._long_texts: dict[str, tuple[bytes, str]] = {}
        warnings.warn = partial(self._warn, warnings.warn)
        time.sleep = partial(self._sleep, time.sleep)
        setattr(builtins, _WATCHER, self)

    def start(self, job: Message) -> None:
        """Begins a scenario, in which a step hangs if it takes more than the job's `seconds`."""
        self._seconds = job["seconds"]
        self._records: list[Message] = []
        self._current: Message = {"views": {}}
        self._state: dict[str, str] = {}
        self._tables: dict[str, str] = {}
        self._written: object = None
        self._printed = io.BytesIO()
        self._facts: Message = {"callees": {}, "classes": {}}
        self._environment = dict(os.environ)
        self._module_state_at_start = self._module_state(private_too=True)
        self._path.take()
        self._calls: list[int] = []
        self._counter = CallCounter() if job.get("weigh") else None
        self._watches_purity, self._purity = job.get("purity"), contextlib.ExitStack()
        if job["fixtures"]:  # a varied one may never end
            signal.signal(signal.SIGALRM, self._on_alarm)
            self._start_timer()

    def finish(self, **ending: bool) -> None:
        """Sends the record, and ends the process if the next scenario would not start clean."""
        signal.setitimer(signal.ITIMER_REAL, 0)
        self._purity.close()
        self._calls += [self._counter.stop()] if self._counter else []
        facts = {"collaborators": self._viewer.collaborators, "arguments": self._path.arguments}
        record = {"steps": self._records, "calls": self._calls, **ending}
        self._link.send({**record, "facts": {**self._facts, **facts}})
        if ending or self._module_state(private_too=True) != self._module_state_at_start:
            os._exit(0)

    def failed(self, error: BaseException) -> None:
        """Records an error that pytest caught before any step ran, which is a fixture's."""
        if not self._records:
            record = {"step": _SETUP, "marks": self._path.take(), "views": {}, "state": {}}
            self._records.append({**record, "error": self._described(error)})
            if isinstance(error, Hung):
                self.finish(hung=True)

    # The calls that `reporting` writes into a scenario.

    def began(self) -> None:
        if {"capsys", "capfd"}.isdisjoint(sys._getframe(1).f_locals):
            sys.stdout = self._stdout = io.TextIOWrapper(self._printed, "utf-8", write_through=True)
        signal.signal(signal.SIGALRM, self._on_alarm)
        warnings.warn = partial(self._warn, warnings.warn)
        self._record(_SETUP, sys._getframe(1))
        if self._watches_purity:
            found = self._facts["impure"] = []
            self._purity.enter_context(watch_purity(found, self._sources.find))

    def saw(self, value: object) -> None:
        self._current["views"] = self._viewer.result(self.passing(value))

    def passing(self, value: Any) -> Any:
        if (code := status_of(value)) is not None:
            self._current.update(status=str(code), method=method_of(value))
        return value

    def calling(self, text: str, function: Any) -> Any:
        with contextlib.suppress(Exception):
            if self._is_ours(function.__module__):
                parameters = inspect.signature(function).parameters.values()
                self._facts["callees"][text] = list(map(_parameter, parameters))
        return function

    def failing(self, error: BaseException) -> Callable[..., None]:
        """A mock's side effect that raises the error, and notes that the step met it."""

        def fail(*_: object, **__: object) -> None:
            self._current["met_a_fault"] = True
            raise error

        return fail

    def raised(self) -> None:
        self._current["error"] = self._described(sys.exc_info()[1])

    def ended(self, step: int, may_act: bool, binds: list[str]) -> None:
        self._current["binds"] = binds
        hung = self._current.get("error", {}).get("name") == Hung.__name__
        self._record(step, sys._getframe(1), may_act)
        if hung:
            self.finish(hung=True)
        if len(self._records) >= _MOST_RECORDS:
            self.finish(cut_short=True)

    def _warn(
        self, warn: Any, message: Any, category: Any = None, stacklevel: int = 1, **more: Any
    ) -> None:
        self._warned.append(
            (type(message) if isinstance(message, Warning) else category or UserWarning).__name__
        )
        warn(message, category, stacklevel + 1, **more)

    def _sleep(self, sleep: Any, seconds: Any) -> None:
        """Skips the source's own long waits, as between retries. They are no hang."""
        is_ours = self._sources.find(sys._getframe(1).f_code.co_filename)
        sleep(0 if is_ours and seconds >= _LONG_WAIT_SECONDS else seconds)

    def _record(self, step: int, frame: FrameType, may_act: bool = True) -> None:
        """Ends a step: takes every observation of it, and keeps those of the state that changed."""
        signal.setitimer(signal.ITIMER_REAL, 0)
        record, self._current = self._current, {"views": {}}
        record.update(step=step, repeats=self._path.repeats(), marks=self._path.take())
        record["views"].update(self._take_printed())
        if self._warned:
            record["views"]["<warned>"], self._warned = repr(sorted(set(self._warned))), []
        if "django.db" in sys.modules:
            written, self._written = self._written, rows_written()
            if step == _SETUP or written is None or written != self._written:
                self._tables = self._viewer.databases()
        state = self._state
        if may_act or record["marks"]:
            state = {**self._variables(frame), **self._module_state(), **self._tables}
        record["state"] = {k: text for k, text in state.items() if self._state.get(k) != text}
        record["gone"] = [key for key in self._state if key not in state]
        self._state = state
        self._records.append(record)
        self._path.take()  # looking may have run the project's code
        self._start_timer()

    def _start_timer(self) -> None:
        self._started = busy_clock()
        signal.setitimer(signal.ITIMER_REAL, self._seconds)

    def _take_printed(self) -> dict[str, str]:
        if self._printed.closed or not (printed := self._printed.getvalue()):
            return {}
        self._printed.seek(0)
        self._printed.truncate()
        return {"<printed>": self._viewer.tidy(repr(printed.decode(errors="replace")))}

    def _variables(self, frame: FrameType) -> dict[str, str]:
        """The views of the test's variables, and of the attributes of its `self`."""
        variables = dict(frame.f_locals)
        own = getattr(variables.pop("self", None), "__dict__", {})
        variables.update((f"self.{k}", v) for k, v in own.items() if k not in _OWNED_BY_UNITTEST)
        views = {}
        for name, value in variables.items():
            if name not in _NO_STATE and not name.rpartition(".")[2].startswith("_"):
                views.update(self._viewer.views(name, value))
                self._facts["classes"][name] = [base.__name__ for base in type(value).__mro__]
        return views

    def _module_state(self, private_too: bool = False) -> dict[str, str]:
        """New environment variables, and the containers of the changed modules and classes."""
        hidden, names = "__" if private_too else "_", os.environ.keys() - self._environment.keys()
        views = {
            f"import os\nos.environ.get({name!r})": self._viewer.tidy(repr(os.environ[name]))
            for name in sorted(names - {"PYTEST_CURRENT_TEST"})
        }
        for name, file in self._changed.items():
            module = sys.modules.get(file["module"] or name)
            spaces = {"": getattr(module, "__dict__", {})}
            for key, value in spaces[""].items():
                if type(value) is type and value.__module__ == file["module"] and key[0] != "_":
                    spaces[f"{key}."] = vars(value)
            for owner, space in spaces.items():
                for key, value in space.items():
                    if (
                        type(value) in (dict, list, set)
                        and not key.startswith(hidden)
                        and len(value) < 40
                    ):
                        at = f"import {file['module']}\n{file['module']}.{owner}{key}"
                        if text := self._text_of(at, value):
                            views[at] = text
        return views

    def _text_of(self, view: str, container: Any) -> str:
        """A container's literal. A module's large table is written again only if it has changed."""
        if view in self._long_texts and self._long_texts[view][0] == _marshalled(container):
            return self._long_texts[view][1]
        whole = try_literal(container) or ""
        text = self._viewer.tidy(whole)
        if len(whole) > _LONG_TEXT and (content := _marshalled(container)):
            self._long_texts[view] = content, text
        return text

    def _is_ours(self, module: str) -> bool:
        path = getattr(sys.modules.get(module), "__dict__", {}).get("__file__")
        return isinstance(path, str) and bool(self._files.find(path))

    def _described(self, error: Any) -> Message:
        kind = type(error)
        try:
            message = self._viewer.tidy(str(error))
        except Exception:
            message = ""
        place, is_deliberate = self._origin(error.__traceback__)
        return {
            "name": kind.__qualname__,
            "module": kind.__module__,
            "message": message,
            "place": place,
            "deliberate": is_deliberate,
        }

    def _origin(self, trace: TracebackType | None) -> tuple[Any, bool]:
        """The source's innermost frame, and whether a `raise` there is what raised."""
        place, is_deliberate = None, False
        while trace is not None:
            code = trace.tb_frame.f_code
            if file := self._sources.find(code.co_filename):
                place = file, trace.tb_lineno, code.co_name
                is_deliberate = dis.opname[code.co_code[trace.tb_lasti]] == "RAISE_VARARGS"
            trace = trace.tb_next
        return place, is_deliberate

    def _on_alarm(self, *_: object) -> None:
        left = self._seconds - (busy_clock() - self._started)
        if left < 0.01:
            raise Hung
        signal.setitimer(signal.ITIMER_REAL, left)


def _marshalled(container: Any) -> bytes:
    try:
        return marshal.dumps(container)
    except ValueError:  # it holds more than built-in data
        return b""


def _parameter(parameter: inspect.Parameter) -> Message:
    annotation = parameter.annotation
    return {
        "name": parameter.name,
        "kind": parameter.kind.name,
        "optional": parameter.default is not parameter.empty,
        "default": try_literal(parameter.default),
        "annotation": "" if annotation is parameter.empty else inspect.formatannotation(annotation),
    }


def in_a_loop(function: Function) -> Function:
    """Makes a scenario that `reporting` has rewritten run once for each text of a sweep."""
    loop: Any = steps.statement(f"for {TEXT} in {_WATCHER}.texts(): pass")
    loop.body, function.body[1:] = function.body[1:], [loop]
    return function


class Sweeper(Watcher):
    """Watches one scenario on many texts, in a single run of its test.

    A parser needs thousands of inputs, and pytest's set-up costs far more than most of them. So the
    scenario's body runs in a loop, and the record has `turns`: for each text a digest of what it
    showed, whether it crashed, and its marks. Turns share their fixtures, so a digest is only a
    lead: the text then runs as a scenario of its own.
    """

    def start(self, job: Message) -> None:
        super().start(job)
        self._job = job
        self._assigned = sorted(steps.names_in(steps.function_in(job["code"]), ast.Store))
        self._turns: list[tuple[int, bool, list[int]]] = []
        self._numbers: dict[str, int] = {}  # of the marks
        self._errors: list[Message] = []
        self._seen: list[object] = []
        self._hangs = 0

    def finish(self, **ending: bool) -> None:
        self._facts.update(turns=self._turns, marks=list(self._numbers))
        super().finish(**ending)

    def texts(self) -> Iterator[str]:
        for number, text in enumerate(self._job["texts"], 1):
            counter = None if number % _WEIGHED else CallCounter()
            self._link.beat(0, 5 + 4 * self._seconds)
            self._errors, self._seen = [], []
            self._start_timer()
            yield text
            signal.setitimer(signal.ITIMER_REAL, 0)
            marks = [self._numbers.setdefault(m, len(self._numbers)) for m in self._path.take()]
            variables = sys._getframe(1).f_locals
            for name in filter(variables.__contains__, self._assigned):
                self._note(self._viewer.views(name, variables[name]), "")
            self._path.take()  # looking may have run the project's code
            self._calls += [counter.stop()] if counter else []
            crashed = any(not error["deliberate"] for error in self._errors)
            self._turns.append((zlib.crc32(ascii(self._seen).encode()), crashed, marks))
            if self._hangs >= _MOST_SWEEP_HANGS:
                self.finish(hung=True)

    def ended(self, step: int, may_act: bool, binds: list[str]) -> None:
        record, self._current = self._current, {"views": {}}
        self._note({**record["views"], **self._take_printed()}, f"{step}:")
        if error := record.get("error"):
            self._errors.append(error)
            self._seen += [step, error["name"], error["message"] * error["deliberate"]]
            if error["name"] == Hung.__name__:
                self._hangs += 1
                self._start_timer()

    def _note(self, views: dict[str, str], prefix: str) -> None:
        unsteady = self._job["unsteady"]
        self._seen += [pair for pair in views.items() if prefix + pair[0] not in unsteady]
