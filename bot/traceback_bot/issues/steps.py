"""One statement of a report's code, and all that the report says about it."""

import ast
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from traceback_bot.domain.ticket import Expectation, Frame, Symptom
from traceback_bot.issues import snippets
from traceback_bot.issues.markdown import straight_literal

_VERSION = re.compile(
    r"([\w.]+\.)?(__version__|VERSION|version_info)|sys\.version|.*metadata\.version\(.*"
)


@dataclass(eq=False)
class Step:
    statement: str  # what later steps replay; it prints and asserts nothing
    expression: str = ""  # the result that the reporter looks at, if any
    display: Literal["repr", "str", "lines", "nothing"] = "nothing"
    label: tuple[str, str] = ("", "")  # printed before and after the result
    prelude: str = ""  # must run just before the expression
    lines: range = range(0)  # in its script
    source: str = ""  # as the reporter wrote it
    comment: str = ""
    block: int = 0
    scope: int = 0  # the test function that it is in; 0 outside any
    reads: tuple[str, ...] = ()  # the file whose contents are its result

    shown: str | None = None
    symptom: Symptom | None = None
    approved: bool = False  # the reporter says that it is right
    suspect: bool = False  # the reporter says that it is wrong
    expect: Expectation | None = None
    check: str = ""  # replaces the expression, when the expectation is a property of it
    turn: int = 0  # the answer that gave it or its expectation, from 1; 0 for the report
    contested: Expectation | None = None  # another result that is expected of it as well
    guesses: list[tuple[Expectation, str]] = field(default_factory=list)  # each with its doubt
    quotes: list[str] = field(default_factory=list)

    @cached_property
    def node(self) -> ast.AST:
        return snippets.expression(self.expression) or ast.Pass()

    @cached_property
    def tree(self) -> ast.Module:
        return snippets.parse(self.statement) or ast.Module([], [])

    @cached_property
    def key(self) -> str:
        return snippets.canonical(self.expression)

    @cached_property
    def callee(self) -> str:
        return snippets.callee(self.node)

    @cached_property
    def arguments(self) -> set[str]:
        """Its literals, as code and, for strings, without their quotes."""
        return {
            text
            for node in ast.walk(self.node)
            if isinstance(getattr(node, "operand", node), ast.Constant)
            for text in (snippets.unparse(node), getattr(node, "value", ""))
            if isinstance(text, str)
        }

    @cached_property
    def names(self) -> set[str]:
        fields = ("id", "attr", "arg")
        return {getattr(node, key, None) or "" for node in ast.walk(self.node) for key in fields}

    @cached_property
    def binds(self) -> set[str]:
        """The names that it leaves behind."""
        definitions = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
        return {
            name
            for node in self.tree.body
            if not isinstance(node, ast.Expr)
            for name in (
                [node.name] if isinstance(node, definitions) else snippets.names_bound(node)
            )
        }

    @cached_property
    def uses(self) -> set[str]:
        names = (node for node in ast.walk(self.tree) if isinstance(node, ast.Name))
        return {name.id for name in names if not isinstance(name.ctx, ast.Store)}

    @cached_property
    def is_constant(self) -> bool:
        match self.tree.body:
            case [ast.Assign(value=ast.Constant())]:
                return True
        return False

    @cached_property
    def is_import(self) -> bool:
        return any(isinstance(node, ast.Import | ast.ImportFrom) for node in self.tree.body)

    @property
    def is_watched(self) -> bool:
        """Whether it is there to be looked at, and not only for its effect."""
        said = self.shown is not None or self.expect or self.symptom or self.approved
        return bool(self.expression) and bool(self.display != "nothing" or said)

    @property
    def shows_a_version(self) -> bool:
        """Whether it only tells of the reporter's machine, as `print(kit.__version__)` does."""
        return bool(_VERSION.fullmatch(self.key))

    @property
    def is_answer(self) -> bool:
        return bool(self.turn and self.expect)

    @property
    def goes_wrong(self) -> bool:
        return (self.suspect or self.symptom is not None) and not self.approved

    def look_at(self, expression: str) -> None:
        self.expression = expression
        for cached in ("node", "key", "callee", "arguments", "names"):
            self.__dict__.pop(cached, None)

    def unlabelled(self, printed: str) -> str:
        return printed.removeprefix(self.label[0]).removesuffix(self.label[1])

    def show(self, printed: str) -> None:
        self.shown = self.unlabelled(printed)
        if self.display == "repr":
            self.shown = straight_literal(self.shown)
        self.quotes = [*self.quotes, *printed.split("\n")]

    def guess_lines(self, text: str, doubt: str = "") -> None:
        """Notes a text that may be what the step should show, or only words about that."""
        if self.display != "lines":
            guess = Expectation(kind="prints", text=self.unlabelled(text), bare=True)
            self.guesses.insert(0, (guess, doubt))

    def fail(self, exception: str, frames: Sequence[Frame] = ()) -> None:
        displays = [frame.function for frame in frames if frame.function != "<module>"][:1]
        if displays in (["__repr__"], ["__str__"]) and self.display in ("repr", "str"):
            # The call went well, and its result could not be shown.
            self.look_at(f"{self.display}({self.expression})")
            self.display = "str"
        if exception == "KeyboardInterrupt":
            self.symptom = Symptom(kind="hangs")
        elif exception == "AssertionError" and self.expect:
            self.symptom = Symptom()
        else:
            self.symptom = Symptom(kind="raises", exception=exception or None)


MAX_STEPS = 500
