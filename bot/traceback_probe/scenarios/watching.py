"""Watches one scenario as it runs, and keeps a record of each step."""

from __future__ import annotations

import builtins
import contextlib
import dis
import inspect
import io
import os
import signal
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from functools import partial
from types import FrameType, TracebackType
from typing import Any

from traceback_probe.calls.observe import watch_purity
from traceback_probe.calls.program import try_literal
from traceback_probe.scenarios.paths import Path
from traceback_probe.scenarios.steps import WATCHER
from traceback_probe.scenarios.views import Viewer, method_of, rows_written, status_of
from traceback_probe.testrun.failures import ProjectFiles
from traceback_probe.testrun.marks import CallCounter
from traceback_probe.testrun.processes import Link, Message
from traceback_probe.testrun.recorder import Hung, busy_clock

SETUP = -1  # the step in which fixtures are made
_MOST_RECORDS = 150
_LONG_WAIT_SECONDS = 0.1
_NO_STATE = ("monkeypatch", "request", "capsys", "capfd", "caplog", "mocker", "settings")
_OWNED_BY_UNITTEST = ("client", "async_client", "maxDiff")


class Watcher:
    """Each record has the step's number, its marks, any error, and the views that are new."""

    def __init__(
        self, link: Link, path: Path, files: ProjectFiles, sources: ProjectFiles, setup: Message
    ) -> None:
        self._link, self._path, self._files, self._sources = link, path, files, sources
        self._changed = setup["functions"]
        self._viewer = Viewer(self._is_ours, os.path.realpath(tempfile.gettempdir()))
        self._seconds = self._started = 0.0
        self._warned: list[str] = []
        warnings.warn = partial(self._warn, warnings.warn)
        time.sleep = partial(self._sleep, time.sleep)
        setattr(builtins, WATCHER, self)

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
            self._wind_up()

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
        """pytest has caught an error. If no step has run, it is one of the fixtures."""
        if not self._records:
            record = {"step": SETUP, "marks": self._path.take(), "views": {}, "state": {}}
            self._records.append({**record, "error": self._described(error)})
            if isinstance(error, Hung):
                self.finish(hung=True)

    # The rest is called by the scenario's own code.

    def began(self) -> None:
        if not {"capsys", "capfd"} & sys._getframe(1).f_locals.keys():
            sys.stdout = self._stdout = io.TextIOWrapper(self._printed, "utf-8", write_through=True)
        signal.signal(signal.SIGALRM, self._on_alarm)
        warnings.warn = partial(self._warn, warnings.warn)
        self._record(SETUP, sys._getframe(1))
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
        """The source's own long waits, as between retries, are cut short. They are no hang."""
        is_ours = self._sources.find(sys._getframe(1).f_code.co_filename)
        sleep(0 if is_ours and seconds >= _LONG_WAIT_SECONDS else seconds)

    def _record(self, step: int, frame: FrameType, may_act: bool = True) -> None:
        signal.setitimer(signal.ITIMER_REAL, 0)
        record, self._current = self._current, {"views": {}}
        record.update(step=step, marks=self._path.take())
        record["views"].update(self._take_printed())
        if self._warned:
            record["views"]["<warned>"], self._warned = repr(sorted(set(self._warned))), []
        if "django.db" in sys.modules:
            written, self._written = self._written, rows_written()
            if step == SETUP or written is None or written != self._written:
                self._tables = self._viewer.databases()
        state = self._state
        if may_act or record["marks"]:
            state = {**self._variables(frame), **self._module_state(), **self._tables}
        record["state"] = {k: text for k, text in state.items() if self._state.get(k) != text}
        record["gone"] = [key for key in self._state if key not in state]
        self._state = state
        self._records.append(record)
        self._path.take()  # looking may have run the project's code
        self._wind_up()

    def _wind_up(self) -> None:
        self._started = busy_clock()
        signal.setitimer(signal.ITIMER_REAL, self._seconds)

    def _take_printed(self) -> dict[str, str]:
        if self._printed.closed or not (printed := self._printed.getvalue()):
            return {}
        self._printed.seek(0)
        self._printed.truncate()
        return {"<printed>": self._viewer.tidy(repr(printed.decode(errors="replace")))}

    def _variables(self, frame: FrameType) -> dict[str, str]:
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
                        if text := try_literal(value):
                            views[at] = self._viewer.tidy(text)
        return views

    def _is_ours(self, module: str) -> bool:
        path = getattr(sys.modules.get(module), "__dict__", {}).get("__file__")
        return isinstance(path, str) and bool(self._files.find(path))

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


def _parameter(parameter: inspect.Parameter) -> Message:
    annotation = parameter.annotation
    return {
        "name": parameter.name,
        "kind": parameter.kind.name,
        "optional": parameter.default is not parameter.empty,
        "default": try_literal(parameter.default),
        "annotation": "" if annotation is parameter.empty else inspect.formatannotation(annotation),
    }
