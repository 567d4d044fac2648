"""Combines two versions of a test module that each added to the same original.

New tests go at the end of a file, so two patches meet there and a merge of lines sees a conflict.
Statements have no such trouble: each one that the patch adds is put in unless it is there already.
"""

import ast
import io
import re
import tokenize
from collections.abc import Iterator
from itertools import count

from traceback_bot.domain.text import lines_of

_Function = ast.FunctionDef | ast.AsyncFunctionDef
_Import = ast.Import | ast.ImportFrom
_Scope = ast.Module | ast.ClassDef


class _Clash(Exception):
    """The two versions cannot both have their way."""


def combined_tests(base: bytes, now: bytes, patched: bytes) -> bytes | None:
    """`now`, with what `patched` adds to `base`. None if it does more, or a name would clash."""
    try:
        old, ours, theirs = _Module(base), _Module(now), _Module(patched)
        additions = list(_additions(old.tree.body, ours, ours.tree, theirs, theirs.tree))
        if not additions:
            return now
        lines = list(ours.lines)
        additions.sort(key=lambda addition: addition[0])
        for at, added in reversed(additions):
            lines[at:at] = [line.rstrip("\r\n") + ours.line_end for line in added]
        text = "".join(lines)
        ast.parse(text)
        return text.encode(ours.encoding)
    except (_Clash, SyntaxError, ValueError):
        return None


class _Module:
    def __init__(self, data: bytes) -> None:
        self.encoding = tokenize.detect_encoding(io.BytesIO(data).readline)[0]
        text = data.decode(self.encoding)
        self.line_end = "\r\n" if "\r\n" in text else "\n"
        self.lines = lines_of(text + self.line_end if text[-1:] not in "\r\n" else text)
        self.tree = ast.parse(text)

    def start_of(self, statement: ast.stmt) -> int:
        """The index of its first line, with the comments and blank lines above it."""
        decorators = getattr(statement, "decorator_list", [])
        start: int = min(part.lineno for part in (statement, *decorators)) - 1
        while start and self.lines[start - 1].strip()[:1] in ("", "#"):
            start -= 1
        return start


def _additions(
    base: list[ast.stmt], ours: _Module, here: _Scope, theirs: _Module, there: _Scope
) -> Iterator[tuple[int, list[str]]]:
    """Lines of `there`, each with the index in our lines where it goes."""
    known, present = {_key(each): each for each in base}, {_key(each): each for each in here.body}
    # An import that gained a name is another statement, and harmless beside the first.
    lost = known.keys() - set(map(_key, there.body))
    if not all(isinstance(known[key], _Import) for key in lost):
        raise _Clash
    meanings = {name: meaning for each in here.body for name, meaning in _bindings(each)}
    for position, statement in enumerate(there.body):
        key = _key(statement)
        was, existing = known.get(key), present.get(key)
        if isinstance(statement, ast.ClassDef) and isinstance(existing, ast.ClassDef):
            earlier = was.body if isinstance(was, ast.ClassDef) else []
            yield from _additions(earlier, ours, existing, theirs, statement)
        elif was and ast.dump(was) != ast.dump(statement):
            raise _Clash  # the patch rewords the docstring, or adds to a class that is gone
        elif not was and not existing and not _is_there_by_another_name(statement, here):
            lines = theirs.lines[theirs.start_of(statement) : statement.end_lineno]
            if any(meanings.get(name, meant) != meant for name, meant in _bindings(statement)):
                lines = _renamed(statement, lines, {*meanings, *_names(there)})
            if isinstance(statement, _Import):
                above = [present[k] for k in map(_key, there.body[:position]) if k in present]
                yield (above[-1].end_lineno or 0) if above else _top_of(ours, here), lines
            else:
                below = [present[k] for k in map(_key, there.body[position:]) if k in present]
                end = here.body[-1].end_lineno or 0 if here.body else len(ours.lines)
                yield ours.start_of(below[0]) if below else end, lines


def _key(statement: ast.stmt) -> str:
    """A text that is equal for one statement in any layout. A class may grow, so it is its name."""
    match statement:
        case ast.ClassDef(name=name):
            return name
        case ast.Expr(value=ast.Constant(value=str())):
            return "the docstring"
    return ast.dump(statement)


def _bindings(statement: ast.stmt) -> Iterator[tuple[str, str]]:
    """Each name that it defines, and something that tells two meanings of a name apart."""
    if isinstance(statement, _Import):
        for alias in statement.names:
            source = f"{getattr(statement, 'module', '')} {alias.name}"
            if alias.name != "*":
                yield alias.asname or alias.name, source
    elif isinstance(statement, _Function | ast.ClassDef):
        yield statement.name, _key(statement)
    elif isinstance(statement, ast.Assign | ast.AnnAssign):
        for part in ast.walk(statement):
            if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store):
                yield part.id, _key(statement)


def _is_there_by_another_name(statement: ast.stmt, scope: _Scope) -> bool:
    """Whether the scope has this function under a name that `_renamed` gave it."""
    return isinstance(statement, _Function) and any(
        isinstance(other, _Function)
        and re.fullmatch(rf"{statement.name}_\d+", other.name)
        and ast.dump(other).replace(repr(other.name), repr(statement.name), 1) == _key(statement)
        for other in scope.body
    )


def _renamed(statement: ast.stmt, lines: list[str], taken: set[str]) -> list[str]:
    """Gives a test a free name, since a second of one name would hide the first."""
    if not isinstance(statement, _Function) or not statement.name.startswith("test"):
        raise _Clash
    name = next(free for n in count(2) if (free := f"{statement.name}_{n}") not in taken)
    at = len(lines) - 1 - ((statement.end_lineno or 0) - statement.lineno)
    return [*lines[:at], lines[at].replace(statement.name, name, 1), *lines[at + 1 :]]


def _names(scope: _Scope) -> set[str]:
    return {name for statement in scope.body for name, _ in _bindings(statement)}


def _top_of(module: _Module, scope: _Scope) -> int:
    """Where an import goes: below the docstring and `__future__`."""
    body = scope.body[ast.get_docstring(scope) is not None :]
    first = next((each for each in body if getattr(each, "module", "") != "__future__"), None)
    if first is None:
        return len(module.lines)
    return first.lineno - 1 if isinstance(first, _Import) else module.start_of(first)
