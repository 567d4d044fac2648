"""How a user of the project names its files, functions, classes and constants, and calls them."""

from __future__ import annotations

import contextlib
import functools
import inspect
import os
import re
import sys
from collections.abc import Collection, Iterator
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any, NamedTuple

_INSTALLED = ("site-packages", "dist-packages")

# How a person writes a call of a special method: `a[k] = v`, not `a.__setitem__(k, v)`.
_OPERATORS = """eq == ne != lt < le <= gt > ge >= add + sub - mul * truediv / floordiv // mod %
    pow ** and & or | xor ^ lshift << rshift >> matmul @"""
_INFIX = dict(zip(_OPERATORS.split()[::2], _OPERATORS.split()[1::2]))
_BUILT_INS = "len repr str hash iter next bool int float abs reversed bytes format round"
_FORMS = {
    **{f"__{name}__": f"{{0}} {sign} {{1}}" for name, sign in _INFIX.items()},
    **{f"__r{name}__": f"{{1}} {sign} {{0}}" for name, sign in list(_INFIX.items())[6:]},
    **{f"__{name}__": f"{name}({{0}})" for name in _BUILT_INS.split()},
    "__getitem__": "{0}[{1}]",
    "__contains__": "{1} in {0}",
    "__neg__": "-{0}",
    "__invert__": "~{0}",
}
_STATEMENTS = {"__setitem__": "{0}[{1}] = {2}", "__delitem__": "del {0}[{1}]"}
READS_ONLY = frozenset(_FORMS) - {"__getitem__", "__next__"}


class Callee(NamedTuple):
    """One way in which a user reaches a function's code."""

    owner: Any  # a class, or the very thing that is called
    name: str
    role: str  # function, method, class, static, get, set
    function: Any  # a FunctionType, which mypy would take for a method


@functools.cache
def project_path(filename: str) -> str | None:
    """A file's POSIX path from the project's folder, or None for anyone else's code."""
    if not filename or filename.startswith("<"):
        return None
    parts = os.path.relpath(os.path.realpath(filename)).split(os.sep)
    installed = [i for i, part in enumerate(parts) if part in _INSTALLED]
    if installed:
        return _mounted_from(filename, parts[installed[-1] + 1 :])
    if parts[0] == ".." or filename.startswith(os.path.dirname(os.__file__) + os.sep):
        return None
    return "/".join(parts)


def _mounted_from(filename: str, tail: list[str]) -> str | None:
    """The worktree's path of an installed file, where the sandbox mounts one over the other."""
    for folder in _top_folders():
        candidate = os.path.join(folder, *tail)
        if os.path.exists(candidate) and os.path.samefile(candidate, filename):
            return os.path.normpath(candidate).replace(os.sep, "/")
    return None


@functools.cache
def _top_folders() -> tuple[str, ...]:
    return (".", *(name for name in sorted(os.listdir()) if os.path.isdir(name)))


def module_path(module: object) -> str | None:
    filename = vars(module).get("__file__") if isinstance(module, ModuleType) else None
    return project_path(filename) if isinstance(filename, str) else None


def project_modules() -> dict[str, ModuleType]:
    return {name: module for name, module in list(sys.modules.items()) if module_path(module)}


class Catalogue:
    """Knows how to import each thing in the project's source, and what a frame is a call of."""

    def __init__(self, sources: Collection[str]) -> None:
        self._sources = sources
        self._seen: set[str] = set()
        self._homes: dict[int, tuple[Any, str, str]] = {}
        self._callees: dict[CodeType, list[Callee]] = {}

    def refresh(self) -> None:
        """Reads the modules that were imported since the last time."""
        for name in sorted(sys.modules.keys() - self._seen):
            self._seen.add(name)
            module = sys.modules[name]
            if module_path(module) in self._sources:
                for key, value in list(vars(module).items()):
                    if not key.startswith("__") and not isinstance(value, ModuleType):
                        self._add(name, key, value)

    def _add(self, module: str, key: str, value: Any) -> None:
        def rank(home: str, name: str) -> tuple[bool, bool, int]:
            foreign = made_in is not None and not f"{made_in}.".startswith(f"{home}.")
            return foreign, is_private(f"{home}.{name}"), home.count(".")

        named = inspect.isroutine(value) or inspect.isclass(value)
        made_in = getattr(value, "__module__", None) if named else None
        if made_in and module_path(sys.modules.get(made_in)) not in self._sources:
            return
        known = self._homes.get(id(value))
        if known is None or rank(module, key) < rank(*known[1:]):
            self._homes[id(value)] = value, module, key
        if known is None and inspect.isclass(value):
            for name, member in vars(value).items():
                for role, function in _functions_of(member):
                    self._register(Callee(value, name, role, function))
        elif known is None and callable(value):
            self.add_function(value)

    def add_function(self, value: Any) -> None:
        for function in _unwrapped(value):
            self._register(Callee(value, "", "function", function))

    def _register(self, callee: Callee) -> None:
        self._callees.setdefault(callee.function.__code__, []).insert(0, callee)

    def home(self, value: object) -> tuple[str, str] | None:
        """The module and name to import a value by: its own package's, public, and shortest."""
        found = self._homes.get(id(value))
        return found[1:] if found else None

    def callee(self, frame: FrameType) -> Callee | None:
        code = frame.f_code
        first = frame.f_locals.get(code.co_varnames[0]) if code.co_varnames else None
        if not code.co_argcount and code.co_flags & inspect.CO_VARARGS:
            first = next(iter(frame.f_locals[code.co_varnames[code.co_kwonlyargcount]]), None)
        kind: type = type(first)
        known = self._callees.get(code, ())
        fitting = [
            callee
            for callee in (*_members(kind, code), *known)
            if _has_closure(callee.function, frame)
            if callee.role in ("function", "class", "static") or callee.owner in kind.__mro__
        ]
        return min(fitting, key=lambda callee: callee.name != code.co_name, default=None)


def _functions_of(member: Any) -> Iterator[tuple[str, FunctionType]]:
    parts: dict[str, Any] = {"method": member}
    if isinstance(member, property):
        parts = {"get": member.fget, "set": member.fset}
    elif isinstance(member, functools.cached_property):
        parts = {"get": member.func}
    elif isinstance(member, (classmethod, staticmethod)):
        parts = {"class" if isinstance(member, classmethod) else "static": member.__func__}
    return ((role, function) for role, part in parts.items() for function in _unwrapped(part))


def _unwrapped(value: Any) -> list[FunctionType]:
    found = []
    with contextlib.suppress(Exception):
        for _ in range(5):
            if isinstance(value, FunctionType):
                found.append(value)
            value = object.__getattribute__(value, "__dict__")["__wrapped__"]
    return found


@functools.lru_cache(maxsize=4096)
def _members(kind: type, code: CodeType) -> list[Callee]:
    return [
        Callee(base, name, role, function)
        for base in kind.__mro__[:-1]
        for name, member in vars(base).items()
        for role, function in _functions_of(member)
        if function.__code__ is code and role not in ("class", "static")
    ]


def _has_closure(function: FunctionType, frame: FrameType) -> bool:
    """Whether a frame runs this very function: all that one decorator made share their code."""
    try:
        cells = zip(function.__code__.co_freevars, function.__closure__ or ())
        return all(frame.f_locals.get(name) is cell.cell_contents for name, cell in cells)
    except ValueError:
        return True


def is_private(dotted: str) -> bool:
    return any(part.startswith("_") and not part.endswith("__") for part in dotted.split("."))


def variable_stem(value: object) -> str:
    """A variable's name for a value, such as `line_item` for a `LineItem`."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", type(value).__name__)
    stem = re.sub(r"\W", "_", words).strip("_").lower()
    return {"list": "items", "dict": "mapping", "set": "members"}.get(stem, stem)


def spell_call(receiver: str, method: str, arguments: list[str]) -> str:
    """Writes a method call as a person would."""
    if method == "__call__":
        return f"{receiver}({', '.join(arguments)})"
    if method in ("__getattr__", "__getattribute__") and arguments[0][1:-1].isidentifier():
        return f"{receiver}.{arguments[0][1:-1]}"
    form = _FORMS.get(method) or _STATEMENTS.get(method)
    if not form or form.count("{") != 1 + len(arguments):
        return f"{receiver}.{method}({', '.join(arguments)})"
    given = [f"({each})" for each in arguments]
    if "[" in form and re.fullmatch(r"slice\(((-?\d+|None)(, )?){3}\)", arguments[0]):
        given[0] = arguments[0][6:-1].replace("None", "").replace(", ", ":").removesuffix(":")
    return form.format(receiver, *given)
