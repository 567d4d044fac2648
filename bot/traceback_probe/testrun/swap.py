"""Puts an edit into effect in a live process, without importing its module again.

`Swapper` compiles the edited function alone, and gives the new code to the live function objects.
`Rebinder` runs the statement of an edited constant or default again, with the statements that
derive other names from it. The bot has chosen those, and knows that nothing else used the names on
import.
"""

from __future__ import annotations
import __future__

import abc
import ast
import gc
import inspect
import re
import sys
import warnings
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache, partial
from types import AsyncGeneratorType, CodeType, CoroutineType, FunctionType, GeneratorType
from typing import Any, Callable, NamedTuple

from traceback_probe.testrun import loader
from traceback_probe.testrun.failures import ProjectFiles
from traceback_probe.testrun.loader import module_paths
from traceback_probe.testrun.marks import compile_marked, first_line
from traceback_probe.testrun.processes import Message

Swap = list[Callable[[], object]]

_SUSPENDED = {GeneratorType: "gi_code", CoroutineType: "cr_code", AsyncGeneratorType: "ag_code"}
_FUTURES = __future__.annotations.compiler_flag


_Binding = tuple[Callable[[Any], object], Any, Any]  # how to set it; what it is; what it would be
_Placed = tuple[Any, "ast.ClassDef | None"]


class Unswappable(Exception):
    """Only importing the module again shows what the edit does."""


class NotImported(Unswappable):
    """Only a test imports the module, and a child of its own can give it the edited text."""


class _Function(NamedTuple):
    """A function that lies in no other, and what it takes to compile it alone."""

    start: int  # of its first line
    body: int
    end: int
    name: str
    line: int
    preamble: str  # blank lines and its classes' headers
    indent: str  # of its body


class Swapper:
    """Swaps the code of functions. It is made in the warm parent, after collection."""

    def __init__(self, files: ProjectFiles) -> None:
        self._live: defaultdict[tuple[str, int, str], list[FunctionType]] = defaultdict(list)
        self._suspended: set[tuple[str, int, str]] = set()
        self._functions: dict[str, list[_Function]] = {}
        self._originals: dict[tuple[str, int], list[CodeType]] = {}
        for thing in gc.get_objects():
            kind = type(thing)
            if kind is FunctionType or kind in _SUSPENDED:
                code = getattr(thing, _SUSPENDED.get(kind, "__code__"))
                file = files.find(code.co_filename)
                if file and kind is FunctionType:
                    self._live[file, code.co_firstlineno, code.co_name].append(thing)
                elif file:
                    self._suspended.add((file, code.co_firstlineno, code.co_name))

    def prepare(self, file: str) -> None:
        """Finds a file's functions. The parent does this, so that it is done once."""
        if file not in self._functions:
            text, starts = loader.text_of(file), loader.line_starts(file)
            self._functions[file] = list(_functions(loader.tree_of(file).body, text, starts, ""))

    def plan(self, edit: Message, first_mark: int | None = None) -> tuple[Swap, Swap]:
        """The swap that makes the edit, and the one that undoes it.

        The second holds the original text compiled in the same way. A control run on it therefore
        also fails when it is swapping itself that a test minds. With a `first_mark`, the edited
        function counts its statements.
        """
        file, functions = edit["file"], self._functions[edit["file"]]
        at = bisect_right(functions, (edit["start"] + 1,)) - 1
        if at < 0 or edit["start"] < functions[at].body or edit["end"] > functions[at].end:
            raise Unswappable
        function, text = functions[at], loader.text_of(file)
        live = self._live.get((file, function.line, function.name))
        if not live:
            raise Unswappable
        model = live[0].__code__
        if (file, at) not in self._originals:
            old = text[function.start : function.end]
            self._originals[file, at] = _compile(function, old, model)
        new = text[function.start : edit["start"]] + edit["text"] + text[edit["end"] : function.end]
        edited = _compile(function, new, model, first_mark)
        return self._pair(file, self._originals[file, at], edited)

    def _pair(self, file: str, olds: list[CodeType], news: list[CodeType]) -> tuple[Swap, Swap]:
        """Closures made at import hold inner code of their own, so they are swapped too."""
        keys = [(file, code.co_firstlineno, code.co_name) for code in olds]
        same_shape = [code.co_name for code in olds] == [code.co_name for code in news]
        do: Swap = []
        undo: Swap = []
        for position, key in enumerate(keys):
            if key in self._suspended:
                raise Unswappable
            for live in self._live.get(key, ()):
                if (position and not same_shape) or keys.count(key) > 1:
                    raise Unswappable
                if _shape(news[position]) != _shape(live.__code__):
                    raise Unswappable
                do.append(partial(setattr, live, "__code__", news[position]))
                undo.append(partial(setattr, live, "__code__", olds[position]))
        return do, undo


def apply(swap: Swap) -> None:
    for step in swap:
        step()


def _shape(code: CodeType) -> tuple[object, ...]:
    """What a function object, or a decorator that saw it, relies on."""
    count = code.co_argcount + code.co_kwonlyargcount
    return code.co_freevars, code.co_flags & ~inspect.CO_NOFREE, code.co_varnames[:count]


def _compile(
    function: _Function, text: str, model: CodeType, first_mark: int | None = None
) -> list[CodeType]:
    """The function's code, then all code inside it."""
    if "__class__" in model.co_freevars:  # it keeps the cell even if the edit drops `super()`
        text += f"\n{function.indent}if 0: __class__"
    text, path, flags = function.preamble + text, model.co_filename, model.co_flags & _FUTURES
    try:
        if first_mark is None:
            code = loader.compile_quietly(text, path, flags)
        else:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                code = compile_marked(text.encode(), path, first_mark, flags)[0]
    except (SyntaxError, ValueError, RecursionError):
        raise Unswappable from None
    while (code.co_name, code.co_firstlineno) != (function.name, function.line):
        inner = [constant for constant in code.co_consts if isinstance(constant, CodeType)]
        if not inner:
            raise Unswappable
        code = inner[-1]  # any before it are lambdas in the decorators or defaults
    return list(_with_inner(code))


def _with_inner(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _with_inner(constant)


def _functions(body: list[Any], text: str, starts: list[int], headers: str) -> Iterator[_Function]:
    def indent_of(node: ast.stmt) -> str:
        start = starts[node.lineno - 1]
        return text[start : start + node.col_offset]

    for node in body:
        around = headers or ("if 1:\n" if getattr(node, "col_offset", 0) else "")
        if isinstance(node, ast.ClassDef):
            header = f"{around}{indent_of(node)}class {node.name}:\n"
            yield from _functions(node.body, text, starts, header)
        elif isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
            line = node.decorator_list[0].lineno if node.decorator_list else node.lineno
            first, last = node.body[0], node.end_lineno or line
            if not indent_of(first).strip():
                padding = "\n" * (line - 1 - around.count("\n"))
                span = starts[line - 1], starts[first.lineno - 1], starts[last]
                yield _Function(*span, node.name, line, padding + around, indent_of(first))
        else:
            for field in ("body", "handlers", "orelse", "finalbody", "cases"):
                yield from _functions(getattr(node, field, []), text, starts, headers)


class Rebinder:
    """Gives constants and defaults new values."""

    def __init__(self, files: ProjectFiles) -> None:
        self._modules: dict[str, list[dict[str, Any]]] = {}
        for name, path in module_paths().items():
            if file := files.find(path):
                self._modules.setdefault(file, []).append(vars(sys.modules[name]))

    def plan(self, edit: Message) -> tuple[Swap, Swap]:
        """The swap that makes the edit, and the one that undoes it.

        It runs project code, so it is for a child. It leaves the original in effect.
        """
        file = edit["file"]
        do: Swap = []
        undo: Swap = []
        try:
            [space] = self._modules[file]
            olds = [statements_of(file)[line] for line in edit["rebinds"]]
            news = [(_edited(node, edit), owner) for node, owner in olds]
            # Otherwise the value was changed later, or the statement does not repeat.
            if not all(_is_equal(*b[1:]) for old in olds for b in self._bindings(space, *old)):
                raise Unswappable
            for new in news:
                for assign, live, value in list(self._bindings(space, *new)):
                    do.append(partial(assign, value))
                    undo.insert(0, partial(assign, live))
                    assign(value)
        except BaseException:
            raise Unswappable from None
        finally:
            for step in undo:
                step()
        return do, undo

    def _bindings(self, space: dict[str, Any], node: Any, owner: Any) -> list[_Binding]:
        cls = _plain_class(space, owner) if owner else None
        scope = dict(vars(cls)) if cls else space

        def value_of(expression: ast.expr) -> Any:
            return eval(compile(ast.Expression(expression), "<rebound>", "eval"), space, scope)

        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
            return _defaults(node, scope[node.name], value_of)
        [target] = getattr(node, "targets", None) or [node.target]
        name, live, value = target.id, scope[target.id], value_of(node.value)
        if cls:
            return [(partial(setattr, cls, name), live, value)]
        spaces = (each for found in self._modules.values() for each in found)
        holders = [each for each in spaces if name in each and each[name] is live]
        return [(partial(holder.__setitem__, name), live, value) for holder in holders]


def _defaults(node: Any, thing: Any, value_of: Callable[[ast.expr], Any]) -> list[_Binding]:
    function, arguments = getattr(thing, "__func__", thing), node.args
    decorators = {getattr(decorator, "id", "") for decorator in node.decorator_list}
    if type(function) is not FunctionType or decorators - {"staticmethod", "classmethod"}:
        raise Unswappable
    if function.__code__.co_firstlineno != first_line(node):
        raise Unswappable
    named = zip(arguments.kwonlyargs, arguments.kw_defaults)
    values = {
        "__defaults__": tuple(map(value_of, arguments.defaults)),
        "__kwdefaults__": {argument.arg: value_of(given) for argument, given in named if given},
    }
    return [
        (partial(setattr, function, name), getattr(function, name), value or None)
        for name, value in values.items()
    ]


def _plain_class(space: dict[str, Any], node: ast.ClassDef) -> type:
    """One that nothing can have read its attributes from while it was made."""
    cls: type = space[node.name]
    hooked = (base for base in cls.__mro__ if "__init_subclass__" in vars(base))
    if type(cls) not in (type, abc.ABCMeta) or node.decorator_list or issubclass(cls, tuple):
        raise Unswappable
    if any(base.__module__ not in ("builtins", "typing") for base in hooked):
        raise Unswappable
    return cls


def _is_equal(live: Any, again: Any) -> bool:
    return type(live) is type(again) and (live == again) is True


@lru_cache(maxsize=16)
def statements_of(file: str) -> dict[int, _Placed]:
    """Those of the module and of its classes, by their first lines."""
    found: dict[int, _Placed] = {}
    for node in loader.tree_of(file).body:
        found[first_line(node)] = node, None
        if isinstance(node, ast.ClassDef):
            found.update({first_line(inner): (inner, node) for inner in node.body})
    return found


def _edited(node: Any, edit: Message) -> Any:
    text, starts = loader.text_of(edit["file"]), loader.line_starts(edit["file"])
    first = first_line(node)
    start, end = starts[first - 1], starts[node.end_lineno]
    if not start <= edit["start"] <= edit["end"] <= end:
        return node
    new = text[start : edit["start"]] + edit["text"] + text[edit["end"] : end]
    is_indented = bool(re.match(r"[ \t]", new))
    tree: Any = ast.parse("\n" * (first - 1 - is_indented) + "if 1:\n" * is_indented + new)
    [edited] = tree.body[0].body if is_indented else tree.body
    if _frame(edited) != _frame(node):
        raise Unswappable
    return edited


def _frame(node: Any) -> list[str]:
    """All of a statement that running it again would not put into effect."""
    parts = [*getattr(node, "decorator_list", ()), *getattr(node, "body", ())]
    parts += getattr(node, "targets", ())
    return [type(node).__name__, *map(ast.dump, parts)]
