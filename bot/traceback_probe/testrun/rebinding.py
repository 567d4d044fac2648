"""Puts an edit of a constant or a default into effect by running its statement again.

The statements that derive other names from it run again too. The bot has chosen them, and knows
that nothing else used those names at import.
"""

from __future__ import annotations

import abc
import ast
import re
import sys
from functools import lru_cache, partial
from types import FunctionType
from typing import Any, Callable

from traceback_probe.testrun import sources
from traceback_probe.testrun.failures import ProjectFiles
from traceback_probe.testrun.loader import module_paths
from traceback_probe.testrun.marks import first_line
from traceback_probe.testrun.processes import Message
from traceback_probe.testrun.swap import Swap, Unswappable

_Binding = tuple[Callable[[Any], object], Any, Any]  # how to set it; what it is; what it would be
_Placed = tuple[Any, "ast.ClassDef | None"]


class Rebinder:
    def __init__(self, files: ProjectFiles) -> None:
        self._modules: dict[str, list[dict[str, Any]]] = {}
        for name, path in module_paths().items():
            if file := files.find(path):
                self._modules.setdefault(file, []).append(vars(sys.modules[name]))

    def plan(self, edit: Message) -> tuple[Swap, Swap]:
        """Runs project code, so it is for a child. It leaves the original in effect."""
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
    for node in sources.tree_of(file).body:
        found[first_line(node)] = node, None
        if isinstance(node, ast.ClassDef):
            found.update({first_line(inner): (inner, node) for inner in node.body})
    return found


def _edited(node: Any, edit: Message) -> Any:
    text, starts = sources.text_of(edit["file"]), sources.line_starts(edit["file"])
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
