"""Compiles the changed functions so that they tell which way a call went through them.

A mark is a statement that ran, or the outcome of one operand of a condition. It is named by its
function and its text, not its line, so the same mark has the same name in both versions:

    shop.py|discounted|+|amount >= 100|True

The third field is `+` if the other version lacks that text, and `=` if it has it. Entering a
function also gives marks for its caller, and for arguments that are empty, zero or None. Leaving it
gives one for the type of its result. A changed condition gives one for each value that it tests:

    shop.py|discounted|sees|amount|zero

A step may call a function several times, so its entries, statements and results are counted too.
"""

from __future__ import annotations

import ast
import builtins
import sys
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from types import CodeType, FrameType
from typing import Any

from traceback_probe.scenarios.steps import statement
from traceback_probe.syntax.nodes import DEFINITIONS, FUNCTIONS, is_not
from traceback_probe.syntax.sites import is_prose
from traceback_probe.syntax.source import parse_or_empty
from traceback_probe.testrun.failures import ProjectFiles
from traceback_probe.values import try_literal

_NAME = "__traceback_path__"  # a builtin
_FARTHEST_CALLER = 10  # frames
_MOST_ENTRIES = 30  # that are looked at in one step


def compile_with_marks(
    source: bytes, path: str, file: str, functions: Collection[str], other_text: str
) -> CodeType:
    """Compiles a file, with marks in the `functions` of those qualified names.

    `other_text` is the file in the other version.
    """
    tree = ast.parse(source, path)
    others = _by_name(parse_or_empty(other_text))
    for name, namesakes in _by_name(tree).items():
        if name in functions:
            in_other = _marks_in(others.get(name, []))
            for function in namesakes:
                _Marker(f"{file}|{name}", in_other).mark(function)
    return compile(ast.fix_missing_locations(tree), path, "exec", dont_inherit=True)


def rewritten(old: ast.Module, new: ast.Module) -> list[str]:
    """The functions with a mark that only one version has. Rewrites both trees."""
    before = _by_name(old)
    changed = {
        name: nodes
        for name, nodes in _by_name(new).items()
        if list(map(ast.dump, nodes)) != list(map(ast.dump, before.get(name, [])))
    }
    return [
        name
        for name, nodes in changed.items()
        if name not in before or _marks_in(nodes) != _marks_in(before[name])
    ]


def own_marks(tree: ast.Module, other: ast.Module, name: str) -> list[str]:
    """The texts of a function's marks that the other version lacks. Rewrites both trees."""
    ours, theirs = (_by_name(each).get(name) for each in (tree, other))
    return sorted(_marks_in(ours) - _marks_in(theirs)) if ours and theirs else []


def _by_name(tree: ast.Module) -> dict[str, list[Any]]:
    """A module's functions. Several may have one name, as a property's getter and setter do."""
    found: dict[str, list[Any]] = {}
    for name, node in _functions(tree.body, ""):
        found.setdefault(name, []).append(node)
    return found


def _marks_in(functions: list[Any]) -> set[str]:
    """The texts of the functions' marks. This rewrites them, so it must be asked only once."""
    return {text for function in functions for text in _Marker("", set()).mark(function)}


class PathRecorder:
    """Gathers the marks of the running code, which reaches it as a builtin."""

    def __init__(self, sources: ProjectFiles) -> None:
        self._sources = sources
        self._marks: set[str] = set()
        self.times: defaultdict[str, int] = defaultdict(int)  # the marks that are counted
        self._entries = 0
        self.arguments: dict[str, str] = {}  # a literal that was passed, for each parameter's name
        self.reached = self._marks.add
        setattr(builtins, _NAME, self)

    def take(self) -> list[str]:
        marks, self._entries = sorted(self._marks.union(self.times)), 0
        self._marks.clear()
        self.times.clear()
        return marks

    def repeats(self) -> dict[str, int]:
        """How often each counted mark has come since the last `take`, if more than once."""
        return {mark: times for mark, times in self.times.items() if times > 1}

    def decided(self, mark: str, value: object) -> bool:
        outcome = bool(value)
        self._marks.add(f"{mark}|{outcome}")
        return outcome

    def saw(self, prefix: str, value: object) -> object:
        self._marks.add(f"{prefix}|{_class_of(value)}")
        return value

    def gave(self, function: str, value: object) -> object:
        if value is not None:  # one that now finds something, or nothing, keeps its contract
            kind = "number" if type(value) in (int, float) else type(value).__name__
            self.times[f"{function}|gives|{kind}"] += 1
        return value

    def entered(self, function: str, arguments: dict[str, Any]) -> None:
        self.times[f"{function}|entered"] += 1
        self._entries += 1
        if self._entries > _MOST_ENTRIES:
            return
        if caller := self._caller(sys._getframe(2)):
            self._marks.add(f"{function}|from|{caller}")
        for name, value in arguments.items():
            self._marks.add(f"{function}|given|{name}|{_class_of(value)}")
            if name not in self.arguments and 0 < len(text := try_literal(value) or "") < 200:
                self.arguments[name] = text

    def _caller(self, frame: FrameType | None) -> str:
        """The source's nearest function, since a framework may stand between."""
        for _ in range(_FARTHEST_CALLER):
            if frame is None:
                break
            code = frame.f_code
            if (file := self._sources.find(code.co_filename)) and code.co_name[0] != "<":
                return f"{file}:{code.co_name}"
            frame = frame.f_back
        return ""


def _class_of(value: Any) -> str:
    kind = type(value)
    if value is None or kind is bool:
        return str(value)
    if kind in (int, float):
        return "zero" if value == 0 else "negative" if value < 0 else "some"
    if kind is str:
        return "some" if value.strip() else "empty"
    return "empty" if kind in (bytes, list, tuple, dict, set) and not value else "some"


class _Marker(ast.NodeTransformer):
    """Adds the marks to one function. `in_other` holds the texts of the other version's marks."""

    def __init__(self, function: str, in_other: set[str]) -> None:
        self._function, self._in_other = function, in_other
        self._counts: Counter[str] = Counter()
        self.texts: set[str] = set()

    def mark(self, function: Any) -> set[str]:
        """Rewrites the function, and gives the texts of its marks."""
        names = [node.arg for node in ast.walk(function.args) if isinstance(node, ast.arg)]
        named = (*function.args.posonlyargs, *function.args.args, *function.args.kwonlyargs)
        own = {argument.arg for argument in named}
        given = ", ".join(f"{name!r}: {name}" for name in names if name in own - {"self", "cls"})
        first = int(ast.get_docstring(function) is not None)
        entry = f"{_NAME}.entered({self._function!r}, {{{given}}})"
        function.body[first:] = [_at(entry, function.body[0]), *self._block(function.body[first:])]
        return self.texts

    def _name(self, text: str) -> str:
        text = " ".join(text.split())
        self._counts[text] += 1
        text += f" #{self._counts[text]}" if self._counts[text] > 1 else ""
        self.texts.add(text)
        return f"{self._function}|{'=' if text in self._in_other else '+'}|{text}"

    def _block(self, body: list[Any]) -> list[ast.stmt]:
        marked: list[ast.stmt] = []
        for node in body:
            is_simple = not hasattr(node, "body") and not hasattr(node, "cases")
            if (
                is_simple
                and not is_prose(node)
                and not isinstance(node, (ast.Global, ast.Nonlocal))
            ):
                marked.append(self._mark(_without_annotation(node), node))
            elif isinstance(node, (ast.For, ast.AsyncFor)):
                marked.append(self._mark(f"for {ast.unparse(node.iter)}", node))
            elif isinstance(node, (ast.With, ast.AsyncWith)):
                marked.append(self._mark(f"with {', '.join(map(ast.unparse, node.items))}", node))
            marked.append(node if isinstance(node, DEFINITIONS) else self.visit(node))
        return marked

    def _mark(self, text: str, node: ast.AST) -> ast.stmt:
        return _at(f"{_NAME}.times[{self._name(text)!r}] += 1", node)

    def generic_visit(self, node: Any) -> Any:
        for field, value in ast.iter_fields(node):
            if field in ("test", "guard") and value:
                setattr(node, field, self._condition(value))
            elif field == "ifs":
                node.ifs = [self._condition(each) for each in value]
            elif isinstance(value, list) and value and isinstance(value[0], ast.stmt):
                setattr(node, field, self._block(value))
            elif isinstance(value, list):
                value[:] = [self.visit(v) if isinstance(v, ast.AST) else v for v in value]
            elif isinstance(value, ast.AST) and field != "annotation":
                setattr(node, field, self.visit(value))
        if isinstance(node, ast.ExceptHandler):
            node.body.insert(0, self._mark(f"except {node.type and ast.unparse(node.type)}", node))
        return node

    def visit_Return(self, node: ast.Return) -> ast.AST:
        if node.value:
            call: Any = _at(f"{_NAME}.gave({self._function!r})", node)
            call.value.args.append(self.visit(node.value))
            node.value = call.value
        return node

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.AST:
        """Marks only that a later operand is reached, as outside a condition its value matters."""
        texts = [f"{type(node.op).__name__.lower()} {ast.unparse(each)}" for each in node.values]
        is_changed = not self._in_other.issuperset(texts[1:])
        for place, (text, value) in enumerate(zip(texts, node.values)):
            mark: Any = _at(f"{_NAME}.reached({self._name(text)!r})", value) if place else None
            is_tested = place + 1 < len(node.values) and is_changed
            value = self._watched(value) if is_tested else self.visit(value)
            node.values[place] = ast.BoolOp(ast.Or(), [mark.value, value]) if mark else value
        return node

    def _condition(self, node: Any) -> Any:
        if isinstance(node, ast.BoolOp):
            node.values = [self._condition(value) for value in node.values]
        elif is_not(node) and isinstance(node.operand, ast.BoolOp):
            node.operand = self._condition(node.operand)
        elif not isinstance(node, ast.Constant):
            name = self._name(ast.unparse(node))
            call: Any = _at(f"{_NAME}.decided({name!r})", node)
            call.value.args.append(self._watched(node) if "|+|" in name else self.visit(node))
            return call.value
        return node

    def _watched(self, node: Any) -> Any:
        """Makes an operand of a changed condition tell what sort of values it tests."""
        if isinstance(node, ast.Compare):
            node.left = self._watched(node.left)
            node.comparators = list(map(self._watched, node.comparators))
        elif is_not(node):
            node.operand = self._watched(node.operand)
        elif isinstance(node, (ast.Name, ast.Attribute, ast.Subscript, ast.Call)):
            prefix = f"{self._function}|sees|{ast.unparse(node)}"
            call: Any = _at(f"{_NAME}.saw({prefix!r})", node)
            call.value.args.append(self.visit(node))
            return call.value
        else:
            return self.visit(node)
        return node


def _at(code: str, place: ast.AST) -> ast.stmt:
    node = statement(code)
    for each in ast.walk(node):
        ast.copy_location(each, place)
    return node


def _without_annotation(node: ast.stmt) -> str:
    if isinstance(node, ast.AnnAssign) and node.value:
        return f"{ast.unparse(node.target)} = {ast.unparse(node.value)}"
    return ast.unparse(node)


def _functions(body: list[Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for node in body:
        inner = prefix
        if isinstance(node, DEFINITIONS):
            inner += node.name + (".<locals>." if isinstance(node, FUNCTIONS) else ".")
        if isinstance(node, FUNCTIONS):
            yield prefix + node.name, node
        if not isinstance(node, ast.expr):
            yield from _functions(list(ast.iter_child_nodes(node)), inner)
