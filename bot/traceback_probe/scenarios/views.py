"""What a caller can notice of a value, as expressions that a test could assert on.

A view is an expression with the literal that it gives, such as `response.status_code` with `404`.
An object that no literal equals has `<ItsClass>` in place of one, and views of its parts. Lines
before the last in an expression are the imports that it needs.

To look into another library's objects, add a branch to `_known_parts`. For observations that are
not parts of a value, see `observations.py`.
"""

from __future__ import annotations

import contextlib
import datetime
import enum
import inspect
import itertools
import os
import pathlib
import re
import sys
from collections.abc import Callable, Iterator, Mapping
from functools import cache, lru_cache
from typing import Any

from traceback_probe.values import SCALARS, bounded, overrides, try_literal

_DEEPEST = 5
_MOST_VIEWS = 250  # of one value
_MOST_ITEMS = 12
_MOST_YIELDED = 200
_LONGEST = 3000
_PLAIN_MODULES = ("decimal", "datetime", "fractions", "uuid", "ipaddress", "re", "urllib")
_UNSTEADY_HEADERS = ("date", "content-length", "etag", "last-modified", "expires", "set-cookie")
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+| id='\d+'")
_QUIETLY = contextlib.suppress(Exception)
_LINE = re.compile(r"(\.py(?::|\S{0,8}, line ))\d+")  # a traceback's quotes may be escaped


class Viewer:
    """Takes the views of values, and notes the mocks and fakes that it meets as `collaborators`.

    `is_ours` tells the project's modules, and `temporary` is the folder for scratch files.
    """

    def __init__(self, is_ours: Callable[[str], bool], temporary: str) -> None:
        self._is_ours, self._temporary = cache(is_ours), temporary
        self._text_of = lru_cache(maxsize=4096, typed=True)(self._write)
        # pytest numbers its folders, and each version has a copy of the project of its own.
        places = (
            rf"{re.escape(temporary)}/(pytest-of-[^/]+/[^/]+/)?[\w.-]+|{re.escape(os.getcwd())}"
        )
        self._places = re.compile(places)
        self._now = _times_of_today()
        self._found: dict[str, str] = {}
        self._seen: set[int] = set()
        self.collaborators: dict[str, str] = {}  # methods as expressions: "mock", "fake" or "async"

    def views(self, expression: str, value: Any) -> dict[str, str]:
        self._found, self._seen = {}, set()
        self._look(expression, value, 0)
        return self._found

    def result(self, value: Any) -> dict[str, str]:
        """The views of a value that the test drops, and may be used up. `{}` stands for it."""
        is_lazy = isinstance(value, Iterator) and not hasattr(value, "read")
        if not is_lazy and not _is_a(value, "django", "QuerySet"):
            return self.views("{}", value)
        items = list(itertools.islice(value, _MOST_YIELDED + 1))
        if len(items) > _MOST_YIELDED:
            return self.views("import itertools\nlist(itertools.islice({}, 8))", items[:8])
        return self.views("list({})", items)

    def tidy(self, text: str) -> str:
        """Replaces what differs between runs: addresses, folders, line numbers and times."""
        text = self._places.sub("<folder>", _LINE.sub(r"\1<line>", _ADDRESS.sub("", text)))
        text = self._now.sub("<now>", text)
        return bounded(text.encode(errors="backslashreplace").decode(), _LONGEST)

    def _note(self, expression: str, value: Any) -> None:
        # Most of what a test holds is the same short texts and numbers, step after step.
        is_usual = value is None or type(value) in (str, int, bool)
        if (text := self._text_of(value) if is_usual else self._write(value)) is not None:
            self._found[expression] = text

    def _write(self, value: Any) -> str | None:
        return None if (text := try_literal(value)) is None else self.tidy(text)

    def _look(self, at: str, value: Any, depth: int) -> None:
        kind = type(value)
        if kind in SCALARS:
            self._note(at, value)
        elif depth <= _DEEPEST and len(self._found) < _MOST_VIEWS and id(value) not in self._seen:
            self._seen.add(id(value))
            with _QUIETLY:
                self._look_inside(at, value, depth + 1)
            self._seen.discard(id(value))
            self._found.setdefault(at, f"<{kind.__name__}>")

    def _look_inside(self, at: str, value: Any, depth: int) -> None:
        kind = type(value)
        package = kind.__module__.partition(".")[0]
        if _is_a(value, "unittest", "NonCallableMock"):
            self._mock(at, value)
        elif isinstance(value, (dict, list, tuple, set, frozenset)) or package == "collections":
            self._container(at, value, depth)
        elif isinstance(value, enum.Enum) or package in _PLAIN_MODULES:
            self._note(_around("repr", at), repr(value))
        elif isinstance(value, pathlib.PurePath):
            self._path(at, value)
        elif isinstance(value, (str, bytes, int, float)) and package != "numpy":
            self._note(_around("str", at), str(value))
        elif isinstance(value, type):
            self._note(f"{at}.__name__", value.__name__)
        elif not inspect.isroutine(value) and not inspect.ismodule(value):
            for suffix, part in _known_parts(value):
                self._look(suffix.replace("{}", at), part, depth)
        if self._is_ours(kind.__module__) and not isinstance(value, (type, enum.Enum)):
            self._object(at, value, depth)

    def _container(self, at: str, value: Any, depth: int) -> None:
        self._note(_around("len", at), len(value))
        if isinstance(value, Mapping):
            written = ((k, self._text_of(k) if type(k) is str else self._write(k)) for k in value)
            keys = {key: text for key, text in written if text is not None}
            self._note(_around("set", at), set(keys) if len(keys) == len(value) else None)
            for key, text in itertools.islice(keys.items(), 3 * _MOST_ITEMS):
                self._look(f"{at}[{text}]", value[key], depth)
        elif type(value) in (list, tuple, set, frozenset) and _is_flat(value):
            self._note(at, value)
        elif isinstance(value, (set, frozenset)):
            self._note(_around("sorted", _around("map", at, "repr, ")), sorted(map(repr, value)))
        else:
            for place, item in enumerate(itertools.islice(value, _MOST_ITEMS)):
                self._look(f"{at}[{place}]", item, depth)

    def _object(self, at: str, value: Any, depth: int) -> None:
        kind = type(value)
        slots = [name for base in kind.__mro__ for name in vars(base).get("__slots__", ())]
        for name in [*getattr(value, "__dict__", ()), *slots]:
            if not name.startswith("_") and name.isidentifier():
                with _QUIETLY:
                    self._look(f"{at}.{name}", object.__getattribute__(value, name), depth)
        if "test" in kind.__module__ and not kind.__name__.startswith("Test"):
            for name, member in vars(kind).items():
                if inspect.isfunction(member) and not name.startswith("_"):
                    is_async = inspect.iscoroutinefunction(member)
                    self.collaborators[f"{at}.{name}"] = "async" if is_async else "fake"
        # Only code of the project's own, since a framework's may run a query or fill a cache.
        for show in (str, repr) if depth <= 2 else ():
            method = getattr(kind, f"__{show.__name__}__")
            code = getattr(inspect.unwrap(method), "__code__", None)  # a dataclass wraps its own
            is_written = getattr(code, "co_filename", "<")[0] != "<"
            if (
                overrides(value, method.__name__)
                and is_written
                and self._is_ours(method.__module__)
            ):
                self._note(_around(show.__name__, at), show(value))
                break

    def _mock(self, at: str, mock: Any) -> None:
        calls: dict[str, list[Any]] = {}
        for name, *given in list(mock.mock_calls):
            if "__" not in name:
                calls.setdefault(name.replace("()", ".return_value"), []).append(given)
        self._note(f"{at}.call_count", mock.call_count)
        for name, made in calls.items():
            method = f"{at}.{name.lstrip('.')}".rstrip(".")
            self.collaborators[method] = "mock"
            self._note(f"{method}.call_count", len(made))
            for place, (arguments, named) in enumerate(made[:4]):
                self._look(f"{method}.call_args_list[{place}].args", arguments, _DEEPEST - 1)
                self._look(f"{method}.call_args_list[{place}].kwargs", named, _DEEPEST - 1)

    def _path(self, at: str, path: Any) -> None:
        self._note(_around("str", at), str(path))
        if not isinstance(path, pathlib.Path) or not str(path).startswith(self._temporary):
            return
        self._note(f"{at}.exists()", path.exists())
        files = {at: path}
        if path.is_dir():
            inside = sorted(itertools.islice(path.rglob("*"), 100))
            self._note(
                f"sorted(each.name for each in {at}.rglob('*'))", sorted(p.name for p in inside)
            )
            files = {f"({at} / {str(p.relative_to(path))!r})": p for p in inside[:_MOST_ITEMS]}
        for expression, file in files.items():
            if file.is_file() and file.stat().st_size < 2**18 and b"\0" not in file.read_bytes():
                self._note(f"{expression}.read_text()", file.read_text())
                self._note(f"oct({expression}.stat().st_mode)", oct(file.stat().st_mode))

    def databases(self) -> dict[str, str]:
        """The rows of the project's Django models, by column, if a test may read them."""
        self._found = {}
        with contextlib.suppress(BaseException), _unlogged():
            for model in sys.modules["django.apps"].apps.get_models():
                if self._is_ours(model.__module__) and len(self._found) < _MOST_VIEWS:
                    self._table(model)
        return self._found

    def _table(self, model: Any) -> None:
        columns = [field.attname for field in model._meta.concrete_fields]
        rows = list(model._default_manager.order_by("pk").values_list(*columns)[:50])
        header = f"from {model.__module__} import {model.__name__}\n"
        manager = f"{model.__name__}.{model._default_manager.name}"
        self._note(f"{header}{manager}.count()", len(rows))
        for place, column in enumerate(columns if rows else ()):
            cells = f"{header}[str(row.{column}) for row in {manager}.order_by('pk')]"
            self._note(cells, [str(row[place]) for row in rows])


def status_of(value: Any) -> int | None:
    """The status of an HTTP response, or the exit code of a click result or a process."""
    if any(word in type(value).__name__ for word in ("Response", "Result", "CompletedProcess")):
        for name in ("status_code", "exit_code", "returncode"):
            with contextlib.suppress(Exception):
                return int(getattr(value, name))
    return None


def method_of(response: Any) -> str:
    """The method of the request that a test client's response answers."""
    with contextlib.suppress(Exception):
        request = response.request
        return str(request["REQUEST_METHOD"] if isinstance(request, dict) else request.method)
    return ""


def rows_written() -> object:
    """A value that changes whenever Django's databases may have. None if only a look can tell."""
    with contextlib.suppress(Exception):
        each_one = sys.modules["django.db"].connections.all()
        return [(e.connection.total_changes, len(e.savepoint_ids)) for e in each_one]
    return None


def _known_parts(value: Any) -> Iterator[tuple[str, Any]]:
    """The parts of objects from well-known libraries, each after the expression that reads it.

    `{}` stands for the object. Each part is looked into in turn. Tell a type by its name, since the
    project may not have the library, and read nothing that uses the object up.
    """
    kind = type(value)
    package = kind.__module__.partition(".")[0]
    if isinstance(value, BaseException):
        yield "{}.args", value.args
    elif package == "numpy" and hasattr(kind, "tolist"):
        yield "{}.shape", value.shape
        yield "{}.dtype.name", value.dtype.name
        yield "{}.tolist()", value.tolist() if value.size <= 2000 else None
    elif package == "pandas":
        yield from _frame_parts(value)
    elif _is_a(value, "sqlite3", "Connection"):
        yield from _tables(value)
    elif _is_a(value, "sqlite3", "Row"):
        yield "tuple({})", tuple(value)
    elif kind.__name__ in ("StringIO", "BytesIO"):
        yield "{}.getvalue()", value.getvalue()
    elif kind.__name__ in ("CompletedProcess", "CaptureResult", "SimpleNamespace", "Namespace"):
        names = (name for name in vars(value) if name != "args" and name[0] != "_")
        yield from ((f"{{}}.{name}", getattr(value, name)) for name in names)
    elif kind.__name__ == "Result" and hasattr(kind, "output"):  # of click's runner
        yield "{}.exit_code", value.exit_code
        yield "type({}.exception).__name__", type(value.exception).__name__
        yield "{}.output", value.output
    elif "Response" in kind.__name__ and hasattr(value, "status_code"):
        yield from _response_parts(value)
    elif kind.__name__ in ("dict_keys", "dict_values", "dict_items", "range", "bytearray"):
        yield "list({})", list(itertools.islice(value, _MOST_YIELDED))


def _frame_parts(value: Any) -> Iterator[tuple[str, Any]]:
    if not hasattr(value, "index") or callable(value.index):
        yield "repr({})", repr(value)
        return
    yield "{}.shape", value.shape
    rows = value.head(_MOST_YIELDED)
    yield "[str(label) for label in {}.index]", [str(label) for label in rows.index]
    if hasattr(value, "columns"):
        yield "list({}.columns)", list(value.columns)
    columns = [c for c in getattr(value, "columns", ()) if try_literal(c)][: 2 * _MOST_ITEMS]
    for at, column in [(f"{{}}[{c!r}]", rows[c]) for c in columns] or [("{}", rows)]:
        cells = column.tolist()
        if try_literal(cells) is None:
            yield f"[str(cell) for cell in {at}]", [str(cell) for cell in column]
        else:
            yield f"{at}.tolist()", cells


def _is_a(value: object, package: str, name: str) -> bool:
    try:
        return (package, name) in _bases(type(value).__mro__)
    except TypeError:  # a metaclass has made a class unhashable
        return False


@lru_cache(maxsize=1024)
def _bases(classes: tuple[type, ...]) -> frozenset[tuple[str, str]]:
    return frozenset((str(base.__module__).partition(".")[0], base.__name__) for base in classes)


def _tables(connection: Any) -> Iterator[tuple[str, Any]]:
    cursor = connection.cursor()
    cursor.row_factory = None
    yield "{}.in_transaction", connection.in_transaction
    rules = "SELECT name FROM sqlite_master WHERE type IN ('index', 'trigger') ORDER BY name"
    yield f"[row[0] for row in {{}}.execute({rules!r})]", [row[0] for row in cursor.execute(rules)]
    listing = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
    for (table,) in cursor.execute(listing).fetchall()[:_MOST_ITEMS]:
        rows = cursor.execute(
            f'SELECT * FROM "{table}" ORDER BY 1 LIMIT {_MOST_YIELDED}'
        ).fetchall()
        columns = [column for column, *_ in cursor.description]
        for place, column in enumerate(columns):
            query = f"SELECT {column} FROM {table} ORDER BY {columns[0]}"
            yield f"[row[0] for row in {{}}.execute({query!r})]", [row[place] for row in rows]


def _response_parts(response: Any) -> Iterator[tuple[str, Any]]:
    yield "{}.status_code", response.status_code
    headers = {name.lower(): text for name, text in response.headers.items()}
    is_werkzeug = hasattr(response, "get_data")
    # Reading a stream would take it from the test.
    is_streamed = getattr(response, "streaming", False) or getattr(
        response, "direct_passthrough", 0
    )
    if is_streamed:
        pass
    elif "json" in headers.get("content-type", "") and hasattr(response, "json"):
        yield ("{}.json", response.json) if is_werkzeug else ("{}.json()", response.json())
    elif is_werkzeug:
        yield "{}.get_data(as_text=True)", response.get_data(as_text=True)
    else:
        body = "content" if hasattr(response, "content") else "body"
        yield f"{{}}.{body}", getattr(response, body)
    if is_werkzeug:
        names = sorted(each.partition("=")[0] for each in response.headers.getlist("set-cookie"))
        yield "sorted(c.partition('=')[0] for c in {}.headers.getlist('set-cookie'))", names
    elif hasattr(response, "cookies"):
        yield "sorted({}.cookies.keys())", sorted(response.cookies.keys())
    for name in sorted(headers.keys() - _UNSTEADY_HEADERS):
        yield f"{{}}.headers[{name!r}]", headers[name]


def _times_of_today() -> re.Pattern[str]:
    """Matches today's time stamps, so that a view shows whether one was set, but not to what."""
    days = [datetime.date.today() + datetime.timedelta(days) for days in (-1, 0, 1)]
    written = (rf"{day}[ T]\d\d:[\d:.]+" for day in days)
    # Each branch begins with the year, which makes the search of a long text many times quicker.
    built = (rf"{d.year}(?<=datetime\(....), {d.month}, {d.day}(, \d+)+" for d in days)
    return re.compile("|".join([*written, *built]))


def _around(function: str, at: str, first: str = "") -> str:
    imports, _, expression = at.rpartition("\n")
    return f"{imports}\n{function}({first}{expression})".lstrip("\n")


def _is_flat(items: Any) -> bool:
    return try_literal(items) is not None and not any(type(item) is dict for item in items)


@contextlib.contextmanager
def _unlogged() -> Iterator[None]:
    """Keeps our own queries out of Django's log, since a test may count them."""
    logs = [each.queries_log for each in sys.modules["django.db"].connections.all()]
    sizes = list(map(len, logs))
    try:
        yield
    finally:
        for log, size in zip(logs, sizes):
            while len(log) > size:
                log.pop()
