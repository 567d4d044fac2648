"""Finds uses of the project's own names that fitted before a change, and no longer do.

Nothing runs. Each module of the new code is read twice, against the old definitions and against the
new. Only a use that is known to fit the old and known not to fit the new is reported, so whatever
this reading cannot follow raises no alarm.
"""

from __future__ import annotations

import ast
import inspect
import io
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple, Union

from traceback_probe.syntax.nodes import DEFINITIONS, FUNCTIONS, IMPORTS, Function, last_name
from traceback_probe.syntax.source import parse, try_parse

_BUILT_IN_TYPES = (str, bytes, list, dict, set, int, float, io.StringIO)
_BUILT_IN_METHODS = frozenset(name for kind in _BUILT_IN_TYPES for name in dir(kind))
_KEEP_THE_SIGNATURE = {"staticmethod", "classmethod", "cache", "lru_cache", "abstractmethod"}
_KEEP_THE_SIGNATURE |= {"contextmanager", "asynccontextmanager", "override", "final"}
_DEEPEST = 12


class _Module(NamedTuple):
    name: str


class _Class(NamedTuple):
    module: str
    node: ast.ClassDef


class _Instance(NamedTuple):
    of: _Class


class _Callable(NamedTuple):
    node: Function
    is_bound: bool


class _Missing(NamedTuple):
    what: str


_Meaning = Union[_Module, _Class, _Instance, _Callable, _Missing, None]  # None: not known


def broken_uses(new: dict[str, list[str]], old: dict[str, list[str]]) -> list[dict[str, Any]]:
    """Each use in the new code that the change has broken, with its place and its problem.

    `new` and `old` hold each module's file and text, by its name.
    """
    trees: dict[str, ast.Module] = {}
    after = _Project(new, trees)
    changed = {name for name in old if old[name] != new.get(name)}
    before = _Project(old, trees)
    defined = {
        getattr(node, "name", None) or last_name(node)
        for name in changed
        for node in ast.walk(before.tree(name))
        if isinstance(node, (ast.ClassDef, ast.alias, ast.Name, *FUNCTIONS))
    } | {name.rpartition(".")[2] for name in changed}
    found = []
    for module, (file, _) in new.items():
        for node, local in _uses(module, after.tree(module), {}):
            if isinstance(node, IMPORTS) or _may_use(node, defined, new[module]):
                guesses = _guesses(before, after, module, node, local)
                problem = _problem(after, module, node, local, guesses[1])
                if problem and _problem(before, module, node, local, guesses[0]) == "":
                    code = ast.unparse(node)[:120]
                    is_guess = guesses[0] is not None
                    found.append([file, node.lineno, f"`{code}` {problem}", is_guess])
    return [dict(zip(("file", "line", "problem", "is_guess"), each)) for each in found]


def _uses(module: str, node: Any, local: dict[str, Any], owner: Any = None) -> Iterator[Any]:
    """Each import, attribute and call under a node, with the bindings that it sees."""
    for child in ast.iter_child_nodes(node):
        inner = local
        if isinstance(child, (ast.Lambda, *FUNCTIONS)):
            arguments = [a for a in ast.walk(child.args) if isinstance(a, ast.arg)]
            parameters = {a.arg: [(a, a.annotation)] for a in arguments}
            inner = {**local, **parameters}
            if owner and "self" in inner:
                inner["self"] = [(inner["self"][0][0], _Class(module, owner))]
            for name, bound in ({} if isinstance(child, ast.Lambda) else _bindings(child)).items():
                inner[name] = inner[name] + bound if name in parameters else bound
        if _expects_failure(child):
            continue
        if isinstance(child, (ast.Import, ast.ImportFrom, ast.Attribute, ast.Call)):
            yield child, local
        yield from _uses(module, child, inner, child if isinstance(child, ast.ClassDef) else None)


def _expects_failure(node: ast.AST) -> bool:
    """Code that only a type checker reads, or that is ready for a name to be gone."""
    if isinstance(node, ast.If):
        return last_name(node.test) == "TYPE_CHECKING" or last_name(node.test) == "hasattr"
    caught = (n for h in getattr(node, "handlers", ()) if h.type for n in ast.walk(h.type))
    return any(
        last_name(n) in ("ImportError", "ModuleNotFoundError", "AttributeError") for n in caught
    )


def _may_use(node: ast.AST, defined: set[str], module: list[str]) -> bool:
    name = last_name(node)
    return name in defined or f" as {name}" in module[1]


def _guesses(before: _Project, after: _Project, module: str, node: Any, local: Any) -> Any:
    """For a method of an unknown object: the one class that had it, as it was and as it is."""
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
        root = node.func.value
        while isinstance(root, ast.Attribute):
            root = root.value
        is_local = isinstance(root, ast.Name) and root.id in local
        is_unknown = after.meaning(module, node.func.value, local) is None
        if is_local and is_unknown and (was := before.only_class_with(node.func.attr)):
            now = after.only_class_with(node.func.attr)
            now = now or after.member(_Module(was.module), was.node.name)  # type: ignore[assignment]
            return was, now if isinstance(now, _Class) else None
    return None, None


def _problem(project: _Project, module: str, node: Any, local: Any, guess: Any) -> str | None:
    """What is wrong with a use: "" if nothing is, and None if that is not known."""
    if isinstance(node, ast.Import):
        found = [project.module(alias.name) for alias in node.names]
    elif isinstance(node, ast.ImportFrom):
        origin = project.module(project.origin(module, node))
        found = [origin, *(project.member(origin, a.name) for a in node.names if a.name != "*")]
    elif isinstance(node, ast.Attribute):
        owner = project.meaning(module, node.value, local)
        has_members = isinstance(owner, (_Module, _Class, _Instance))
        if not isinstance(node.ctx, ast.Load) or not has_members:
            return None
        found = [project.member(owner, node.attr)]
    else:
        called = project.meaning(module, node.func, local)
        if called is None and guess:
            called = project.member(_Instance(guess), last_name(node))
            if isinstance(called, _Missing):
                return f"needs {called.what}, which no longer exists"
        why = project.misfit(called, node)
        return why and f"no longer fits what it calls: {why}"
    gone = next((each for each in found if isinstance(each, _Missing)), None)
    return f"needs {gone.what}, which no longer exists" if gone else ""


class _Project:
    """One version of the code. `modules` holds each module's file and text, by its name."""

    def __init__(self, modules: dict[str, list[str]], trees: dict[str, ast.Module]) -> None:
        self.modules, self._trees = modules, trees
        # Each of these walks a whole module or class, and is asked for at every use of a name.
        self._bindings, self._stored = cache(_bindings), cache(_stored_names)
        self._classes = cache(_classes)
        self.only_class_with = cache(self._only_class_with)

    def tree(self, module: str) -> ast.Module:
        text = self.modules[module][1]
        if text not in self._trees:
            self._trees[text] = try_parse(text) or parse("from unknown import *")
        return self._trees[text]

    def module(self, name: str) -> _Meaning:
        if name in self.modules or any(other.startswith(f"{name}.") for other in self.modules):
            return _Module(name)
        is_ours = any(other.partition(".")[0] == name.partition(".")[0] for other in self.modules)
        return _Missing(f"the module {name}") if is_ours else None

    def member(self, owner: _Meaning, name: str, depth: int = 0) -> _Meaning:
        if depth > _DEEPEST or isinstance(owner, _Missing):
            return owner if isinstance(owner, _Missing) else None
        if isinstance(owner, _Module):
            return self._in_module(owner.name, name, depth + 1)
        if isinstance(owner, (_Class, _Instance)):
            return self._in_class(owner, name, depth + 1)
        return None

    def _in_module(self, module: str, name: str, depth: int) -> _Meaning:
        names = self._bindings(self.tree(module)) if module in self.modules else {}
        if name in names:
            return self.bound_by(module, names[name], depth)
        if isinstance(inner := self.module(f"{module}.{name}"), _Module):
            return inner
        for statement, _ in names.get("*", ()):
            found = self.member(self.module(self.origin(module, statement)), name, depth)
            if not isinstance(found, _Missing):
                return found
        return None if "__getattr__" in names else _Missing(f"{module}.{name}")

    def _in_class(self, owner: _Class | _Instance, name: str, depth: int) -> _Meaning:
        cls = owner.of if isinstance(owner, _Instance) else owner
        names = self._bindings(cls.node)
        if name in names:
            node = names[name][-1][0]
            if not isinstance(node, FUNCTIONS) or len(_without_overloads(names[name])) > 1:
                return None
            kinds = set(map(last_name, node.decorator_list))
            is_bound = isinstance(owner, _Instance) or "classmethod" in kinds
            return _Callable(node, is_bound and "staticmethod" not in kinds)
        if "__getattr__" in names or cls.node.keywords or name in self._stored(cls.node):
            return None
        for base in cls.node.bases:
            parent = self.meaning(cls.module, base, {}, depth)
            if not isinstance(parent, _Class):
                return None
            found = self.member(_Instance(parent) if cls is not owner else parent, name, depth)
            if not isinstance(found, _Missing):
                return found
        return _Missing(f"{cls.node.name}.{name}")

    def origin(self, module: str, statement: ast.ImportFrom) -> str:
        """The absolute name of the module that a `from` statement names."""
        parts = module.split(".") if statement.level else []
        is_package = self.modules.get(module, [""])[0].endswith("__init__.py")
        kept = parts[: len(parts) - statement.level + is_package]
        return ".".join(filter(None, [*kept, statement.module]))

    def bound_by(self, module: str, bindings: list[Any], depth: int, local: Any = None) -> _Meaning:
        """What a name stands for, if a single statement binds it."""
        bindings = _without_overloads(bindings)
        if len(bindings) != 1 or depth > _DEEPEST:
            return None
        node, alias = bindings[0]
        if isinstance(node, ast.Import):
            return self.module(alias.name if alias.asname else alias.name.partition(".")[0])
        if isinstance(node, ast.ImportFrom):
            origin = self.origin(module, node)
            if isinstance(inner := self.module(f"{origin}.{alias.name}"), _Module):
                return inner
            return self.member(self.module(origin), alias.name, depth)
        if isinstance(node, ast.ClassDef):
            return _Class(module, node)
        if isinstance(node, FUNCTIONS):
            return _Callable(node, False)
        if isinstance(node, ast.arg):  # `alias` is its annotation, or the class that `self` is of
            kind = alias if isinstance(alias, _Class) else self.meaning(module, alias, {}, depth)
            return _Instance(kind) if isinstance(kind, _Class) else None
        return self.meaning(module, alias, local or {}, depth + 1)

    def meaning(self, module: str, node: Any, local: dict[str, Any], depth: int = 0) -> _Meaning:
        """What an expression stands for. `local` holds the bindings of the functions around it."""
        if isinstance(node, ast.Name):
            if node.id in local:
                return self.bound_by(module, local[node.id], depth + 1, local)
            found = self.member(_Module(module), node.id, depth)
            return None if found == _Missing(f"{module}.{node.id}") else found
        if isinstance(node, ast.Attribute):
            return self.member(self.meaning(module, node.value, local, depth), node.attr, depth)
        if isinstance(node, ast.Call):
            made = self.meaning(module, node.func, local, depth)
            return _Instance(made) if isinstance(made, _Class) else None
        return None

    def _only_class_with(self, method: str) -> _Class | None:
        """The one class that has a method, to stand in for an object of unknown class."""
        holders = [
            _Class(module, node)
            for module, (_, text) in self.modules.items()
            if f"def {method}(" in text
            for node in self._classes(self.tree(module))
            if method in self._bindings(node)
        ]
        return holders[0] if len(holders) == 1 and method not in _BUILT_IN_METHODS else None

    def misfit(self, called: _Meaning, call: ast.Call) -> str | None:
        """Why the call does not fit: "" if it does, and None if that is not known."""
        if isinstance(called, _Class):
            start = self.member(_Instance(called), "__init__")
            called = start if isinstance(start, _Callable) else _generated_init(called.node)
        if not isinstance(called, _Callable):
            return None
        if not _KEEP_THE_SIGNATURE.issuperset(map(last_name, called.node.decorator_list)):
            return None
        return _misfit(called, call)


def _bindings(scope: Any) -> dict[str, list[Any]]:
    """For each name of a scope, the statements that bind it, each with its alias or value."""
    found: dict[str, list[Any]] = {}
    waiting = list(reversed(scope.body))
    while waiting:
        node = waiting.pop()
        if isinstance(node, DEFINITIONS):
            found.setdefault(node.name, []).append((node, None))
        elif isinstance(node, IMPORTS):
            for alias in node.names:
                name = alias.asname or alias.name.partition(".")[0]
                found.setdefault(name, []).append((node, alias))
        elif isinstance(node, ast.Assign) and all(isinstance(t, ast.Name) for t in node.targets):
            for target in node.targets:
                found.setdefault(last_name(target), []).append((node, node.value))
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            found.setdefault(node.id, []).append((node, None))
        else:
            waiting += ast.iter_child_nodes(node)
    return found


def _classes(module: ast.Module) -> list[ast.ClassDef]:
    return [node for node in ast.walk(module) if isinstance(node, ast.ClassDef)]


def _stored_names(cls: ast.ClassDef) -> set[str]:
    return {last_name(n) for n in ast.walk(cls) if isinstance(getattr(n, "ctx", 0), ast.Store)}


def _without_overloads(bindings: list[Any]) -> list[Any]:
    return [
        each
        for each in bindings
        if "overload" not in map(last_name, getattr(each[0], "decorator_list", ()))
    ]


def _generated_init(cls: ast.ClassDef) -> _Callable | None:
    """The constructor of a plain dataclass or named tuple."""
    marks = [*map(last_name, cls.decorator_list), *map(last_name, cls.bases)]
    fields = [node for node in cls.body if isinstance(node, ast.AnnAssign)]
    texts = " ".join(map(ast.unparse, [*cls.decorator_list, *fields]))
    if marks not in (["dataclass"], ["NamedTuple"]) or "kw_only" in texts.lower():
        return None
    fields = [node for node in fields if "ClassVar" not in ast.unparse(node.annotation)]
    listed = ", ".join(last_name(node.target) + "=0" * bool(node.value) for node in fields)
    try:
        function: Any = parse(f"def {cls.name}({listed}): pass").body[0]
    except SyntaxError:
        return None
    return _Callable(function, False)


def _misfit(called: _Callable, call: ast.Call) -> str | None:
    given, kind = called.node.args, inspect.Parameter
    positional = [*given.posonlyargs, *given.args]
    required = len(positional) - len(given.defaults)
    rows: list[Any] = [
        (
            a,
            kind.POSITIONAL_ONLY if a in given.posonlyargs else kind.POSITIONAL_OR_KEYWORD,
            n < required,
        )
        for n, a in enumerate(positional)
    ]
    rows.append((given.vararg, kind.VAR_POSITIONAL, True))
    rows += [(a, kind.KEYWORD_ONLY, not d) for a, d in zip(given.kwonlyargs, given.kw_defaults)]
    rows.append((given.kwarg, kind.VAR_KEYWORD, True))
    named = {keyword.arg: None for keyword in call.keywords if keyword.arg}
    plain = [None for argument in call.args if not isinstance(argument, ast.Starred)]
    is_whole = len(plain) + len(named) == len(call.args) + len(call.keywords)
    try:
        signature = inspect.Signature(
            [kind(a.arg, how, default=kind.empty if bare else None) for a, how, bare in rows if a]
        )
        bind = signature.bind if is_whole else signature.bind_partial
        bind(*[None] * called.is_bound, *plain, **named)
    except ValueError:
        return None
    except TypeError as error:
        return str(error)
    return ""
