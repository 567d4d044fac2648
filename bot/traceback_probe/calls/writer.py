"""Live objects as source that makes them again, in a process that has no test running."""

from __future__ import annotations

import ast
import builtins
import enum
import functools
import inspect
import keyword
import linecache
import re
import sys
from collections.abc import Collection
from types import FunctionType, MethodType, ModuleType
from typing import Any

from traceback_probe.calls.catalogue import Catalogue, module_path, project_path, variable_stem
from traceback_probe.calls.program import names_read
from traceback_probe.syntax.nodes import DEFINITIONS, first_line
from traceback_probe.values import NotLiteral, literal

_ITERABLES: tuple[Any, ...] = ([], (), "a", "é", range(0), {}, set())
_ITERATORS = {type(iter(each)) for each in _ITERABLES}
_LONGEST_DEFINITION = 1500


class Writer:
    """Writes the objects of one test. `preamble` has the import or definition of each name used."""

    def __init__(self, catalogue: Catalogue, sources: Collection[str]) -> None:
        self._catalogue, self._sources = catalogue, sources
        self.preamble: dict[str, str] = {}
        self._meanings: dict[str, Any] = {}
        self._variables: dict[int, tuple[Any, str]] = {}
        self._depth = 0

    def variable(self, value: object) -> str | None:
        found = self._variables.get(id(value))
        return found[1] if found else None

    def name(self, value: object) -> str:
        """Gives the object a variable, by which it is written from now on."""
        stem = variable_stem(value)
        choices = (stem, *(f"{stem}{number}" for number in range(2, len(self._meanings) + 3)))
        name = next(each for each in choices if self._is_free(each))
        self._meanings[name] = value
        self._variables[id(value)] = value, name
        return name

    def _is_free(self, name: str) -> bool:
        taken = name in self._meanings or name in sys.modules or hasattr(builtins, name)
        return not taken and not keyword.iskeyword(name)

    def write(self, value: Any) -> str:
        """Source that makes the value again. Raises NotLiteral if there is none."""
        if self._depth > 5:
            raise NotLiteral
        self._depth += 1
        try:
            return self.variable(value) or literal(value, self._object)
        except Exception as error:
            raise NotLiteral from error
        finally:
            self._depth -= 1

    def _bind(self, name: str, value: object, statement: str) -> str:
        if self._meanings.setdefault(name, value) is not value:
            raise NotLiteral
        self.preamble[name] = statement
        return name

    def _import(self, module: str, name: str, value: object) -> str:
        return self._bind(name, value, f"from {module} import {name}")

    def _object(self, value: Any) -> str:
        if variable := self.variable(value):
            return variable
        if isinstance(value, enum.Enum) and value.name in type(value).__members__:
            return f"{self.write(type(value))}.{value.name}"
        if home := self._catalogue.home(value):
            return self._import(*home, value)
        if isinstance(value, ModuleType):
            top = value.__name__.partition(".")[0]
            self._bind(top, sys.modules[top], f"import {value.__name__}")
            return value.__name__
        if isinstance(value, MethodType):
            return f"{self.write(value.__self__)}.{value.__name__}"
        if inspect.isroutine(value) or inspect.isclass(value):
            return self._named(value)
        return self._instance(value)

    def _named(self, value: Any) -> str:
        if hasattr(value, "__objclass__"):
            return f"{self.write(value.__objclass__)}.{value.__name__}"
        name: str = value.__name__
        if getattr(builtins, name, None) is value:
            return name
        module = sys.modules[value.__module__]
        if (file := module_path(module)) and file not in self._sources:
            return self._copied(value, module)
        public = sys.modules.get(module.__name__.lstrip("_"), module)
        top, *rest = value.__qualname__.split(".")
        if functools.reduce(getattr, (top, *rest), public) is not value:
            raise NotLiteral
        if top == public.__name__:  # `datetime`, which its own repr spells in full
            return f"{self.write(public)}.{value.__qualname__}"
        return ".".join((self._import(public.__name__, top, getattr(public, top)), *rest))

    def _copied(self, value: Any, module: ModuleType) -> str:
        """Copies a helper that the tests define into the preamble, with all that it refers to."""
        name: str = value.__name__
        if self._meanings.get(name) is value and name in self.preamble:
            return name
        node = _definition(value, module)
        scope = dict(vars(module))
        if isinstance(value, FunctionType):
            cells = zip(value.__code__.co_freevars, value.__closure__ or ())
            scope.update((name, cell.cell_contents) for name, cell in cells)
        stored = {getattr(each, "arg", None) or _stored(each) for each in ast.walk(node)}
        for name in sorted({*names_read(node)} - stored - {value.__name__}):
            if name in scope and (written := self.write(scope[name])) != name:
                self._bind(name, scope[name], f"{name} = {written}")
        text = ast.unparse(node)
        if len(text) > _LONGEST_DEFINITION:
            raise NotLiteral
        return f"({text})" if isinstance(node, ast.Lambda) else self._bind(node.name, value, text)

    def _instance(self, value: Any) -> str:
        kind = type(value)
        if kind in _ITERATORS:
            _, (items,), *done = value.__reduce__()
            return f"iter({self.write(items[done[0] :] if done and done[0] else items)})"
        if kind is object:
            return "object()"
        if kind is functools.partial:
            return self.call(self.write(kind), (value.func, *value.args), value.keywords)
        try:
            return self._from_repr(value)
        except Exception:
            return self._from_attributes(value)

    def _from_repr(self, value: Any) -> str:
        text = repr(value)
        node = ast.parse(text, mode="eval").body
        if not isinstance(node, ast.Call):
            raise NotLiteral
        module = vars(sys.modules[type(value).__module__])
        scope = {**sys.modules, **module, **vars(builtins), type(value).__name__: type(value)}
        names = {name: scope[name] for name in names_read(node)}
        for name in re.findall(r"\b(\w+)\.\w+\(", text):
            names[name] = sys.modules.get(name, names.get(name))
        again = eval(text, dict(names))
        if type(again) is not type(value) or repr(again) != text:
            raise NotLiteral
        if any(self.write(meaning) != name for name, meaning in names.items()):
            raise NotLiteral
        return text

    def _from_attributes(self, value: Any) -> str:
        """Calls the class with the object's attributes, as most constructors keep their arguments.

        This is for an object that was made before the test began.
        """
        kind = type(value)
        if module_path(sys.modules[kind.__module__]) not in self._sources:
            raise NotLiteral
        keywords = {}
        for name, parameter in inspect.signature(kind).parameters.items():
            held = getattr(value, name, getattr(value, f"_{name}", parameter.default))
            if held is parameter.empty:
                raise NotLiteral
            if held is not parameter.default:
                keywords[name] = held
        return self.call(self.write(kind), (), keywords)

    def arguments(self, values: Collection[Any], keywords: dict[str, Any]) -> list[str]:
        if not all(key.isidentifier() for key in keywords):
            raise NotLiteral
        return [*map(self.write, values), *(f"{k}={self.write(v)}" for k, v in keywords.items())]

    def call(self, callee: str, values: Collection[Any], keywords: dict[str, Any]) -> str:
        return f"{callee}({', '.join(self.arguments(values, keywords))})"


def _definition(value: Any, module: ModuleType) -> Any:
    code = getattr(value, "__code__", None)
    filename = code.co_filename if code else str(module.__file__)
    if not project_path(filename):
        raise NotLiteral
    found = [
        node
        for node in _definitions(filename)
        if getattr(node, "name", "<lambda>") == value.__name__
    ]
    if code is None:
        methods = (getattr(each, "__code__", None) for each in vars(value).values())
        lines = [method.co_firstlineno for method in methods if method]
        return min(found, key=lambda n: not any(n.lineno < at <= n.end_lineno for at in lines))
    for node in found:
        if first_line(node) == code.co_firstlineno:
            if not isinstance(node, ast.Lambda):
                node.decorator_list = []  # this is the function as it was before them
                node.lineno = code.co_firstlineno
                return node
            if tuple(each.arg for each in node.args.args) == code.co_varnames[: code.co_argcount]:
                return node
    raise NotLiteral


@functools.lru_cache(maxsize=32)
def _definitions(filename: str) -> list[Any]:
    tree = ast.parse("".join(linecache.getlines(filename)))
    return [node for node in ast.walk(tree) if isinstance(node, (ast.Lambda, *DEFINITIONS))]


def _stored(node: ast.AST) -> str | None:
    return node.id if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store) else None
