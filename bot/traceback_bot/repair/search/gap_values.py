"""What a gap test holds: values that a person could have written, and one assertion.

The project's own literals are the measure. `natsorted(["a", 0], alg=3510357616)` fails it by its
number, and `parse("a = [1,, 2")` by a text that is a test's with its punctuation broken.
"""

import ast
import re
from collections.abc import Iterable
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any

from traceback_bot.calls.running import RESULT, Input, Outcome
from traceback_bot.calls.witness import Pair, Witness
from traceback_bot.domain.patch import Patch
from traceback_bot.domain.ticket import Call, Example, Expectation
from traceback_bot.issues.snippets import literal, parse
from traceback_bot.workspace.workspace import Workspace
from traceback_bot.writing import example_as_test, name_for_call

_SMALL = 1000
_MOST_DIGITS = 3
_PLAIN_TEXT = re.compile(r"([A-Za-z0-9]{1,10}( [A-Za-z0-9]{1,10}){0,3})?|[ -~]")
_MOST_ITEMS = 12
_MOST_STATEMENTS = 12
_LONGEST = 600  # characters, but for texts that the project has

_LONGEST_RESULT = 200
_LONGEST_CALL = 1200
_HOLDS = Expectation(kind="holds")


class Vocabulary:
    """The literals and private names in the project's tests and in some of its source files."""

    def __init__(self, workspace: Workspace, patch: Patch, sources: Iterable[str]) -> None:
        tests = [
            f for f in workspace.files(patch) if f.endswith(".py") and workspace.kind(f) == "test"
        ]
        self._numbers: set[float] = set()
        self._texts: set[str] = set()
        self._private: set[str] = set()
        self.parameters: dict[str, list[str]] = {}  # of the functions that those files define
        for file in (*tests, *sources):
            found = _literals(workspace, workspace.read(file, patch) or "")
            self._numbers.update(found["numbers"])
            self._texts.update(found["texts"])
            self.parameters |= found["parameters"]
            self._private.update(found["private"] if file in tests else ())
        self._shapes = set(map(_shape, self._texts))

    def could_be_meant(self, code: str, is_refused: bool = False, known: str = "") -> bool:
        """Whether a person could have written these values. No test is better than a junk test.

        `is_refused` says that the code raises on purpose, so its input may be broken. `known` is
        the test that it was made from, whose values and length are the author's own.
        """
        tree, given = parse(code), parse(known)
        if tree is None:
            return False
        own = {ast.dump(node) for node in ast.walk(given)} if given else set()
        nodes = [node for node in ast.walk(tree) if ast.dump(node) not in own]
        statements = sum(isinstance(node, ast.stmt) for node in nodes)
        borrowed = (n.value for n in nodes if isinstance(n, ast.Constant))
        size = len(code) - len(known) - sum(len(t) for t in self._texts.intersection(borrowed))
        is_short = statements <= _MOST_STATEMENTS and size <= _LONGEST
        return is_short and all(self._is_plain(node, is_refused) for node in nodes)

    def _is_plain(self, node: ast.AST, is_refused: bool) -> bool:
        match node:
            case ast.Constant(value=bool() | None):
                return True
            case ast.Constant(value=int() | float() as number):
                return self._is_a_plain_number(number)
            case ast.Constant(value=str() | bytes() as text):
                text = text.decode("latin-1") if isinstance(text, bytes) else text
                return self._is_a_plain_text(text, is_refused)
            case ast.List(elts=items) | ast.Tuple(elts=items) | ast.Set(elts=items):
                return len(items) <= _MOST_ITEMS
            case ast.Attribute(attr=name) | ast.alias(name=name):
                return not re.fullmatch(r"_[^_].*", name) or name in self._private
        return True

    def _is_a_plain_number(self, number: float) -> bool:
        """Whether it is small, round, or next to one of the project's numbers."""
        if any(number + step in self._numbers for step in (0, 1, -1)):
            return True
        digits = re.sub(r"e.*|\D", "", repr(number)).strip("0")
        is_round = len(digits) <= (_MOST_DIGITS if number <= _SMALL else 2) or set(digits) == {"9"}
        return is_round and (number == 0 or 1e-4 <= number <= 1e12)

    def _is_a_plain_text(self, text: str, is_refused: bool) -> bool:
        if text in self._texts or _PLAIN_TEXT.fullmatch(text):
            return True
        is_legible = text.isascii() and text.replace("\n", "").isprintable()
        is_legible = is_legible and not re.search(r"\d{7}|(\w)\1{4}", text)
        return is_legible and (_shape(text) in self._shapes or (is_refused and len(text) <= 20))


def _literals(workspace: Workspace, text: str) -> Any:
    return workspace.keep(
        ("literals", text),
        lambda: nullcontext(workspace.ask("syntax.test_layout.literals", text=text)),
    )


def _shape(text: str) -> str:
    """The text's punctuation, and where words and numbers stand."""
    return re.sub(r"[^\W\d]+", "a", re.sub(r"\d+", "0", text))


@dataclass(frozen=True)
class Pin:
    """One assertion that holds on the real code and fails on a mutant."""

    input: Input
    expect: Expectation  # a literal value, or an exception
    message: str = ""  # the exception's, if that is what differs
    imports: str = ""  # for the exception

    def holds_on(self, seen: Outcome) -> bool:
        if self.expect.kind == "raises":
            raised = self.expect.text in (seen.exception, *seen.bases) and not seen.in_setup
            return raised and (not self.message or self.message == seen.message)
        value, expected = literal(seen.views.get(RESULT, "")), literal(self.expect.text)
        if self.expect.text in ("True", "False", "None"):
            return seen.views.get(RESULT) == self.expect.text
        return seen.via == RESULT and value is not None and value == expected

    def fails_on(self, seen: Outcome) -> bool:
        """Whether it surely fails. An object that is no literal might still equal one."""
        opaque = seen.kind == "returned" and RESULT not in seen.views and seen.via == RESULT
        unsure = seen.kind == "unmeasured" or (opaque and self.expect.kind == "value")
        return not unsure and not self.holds_on(seen)

    @property
    def may_depend_on_hashing(self) -> bool:
        return bool(re.search(r"[a-zA-Z]'.*, |\[", f"{self.expect.text} {self.message}"))

    @property
    def name(self) -> str:
        if self.message:
            return name_for_call(self.input.expression, _HOLDS, "explains its error")
        return name_for_call(self.input.expression, self.expect)

    def as_test(self, name: str) -> str:
        setup = f"{self.imports}\n{self.input.setup}".strip()
        call = Call(setup=setup, expression=self.input.expression)
        code = example_as_test(name, [Example(call=call, expect=self.expect)])
        if not self.message:
            return code
        check = f"assert str(raised.value) == {ast.unparse(ast.Constant(self.message))}"
        opening = f"pytest.raises({self.expect.text})"
        return f"{code.replace(f'{opening}:', f'{opening} as raised:')}    {check}\n"


def pin_for(pair: Pair, found: Witness) -> Pin | None:
    """Makes an assertion of a difference.

    It runs the assertion's own expression, since looking at an object can change it.
    """
    if found.a.kind == "hung" or found.a.in_setup or found.input.size > _LONGEST_CALL:
        return None
    for given in _forms(found):
        (ours,) = pair.a.run([given], purity=True, seconds=1)
        if ours.impure or ours.warnings:
            return None
        (theirs,) = pair.b.run([given], seconds=0.1 if found.hangs else 1)
        for pin in _pins(given, ours):
            if pin.holds_on(ours) and pin.fails_on(theirs):
                return pin
    return None


def _forms(found: Witness) -> list[Input]:
    """The expressions to try asserting on. `repr` comes last, to tell 1 from 1.0.

    Where only the mutant raises, any look at the result will do.
    """
    looks = [view for view, seen in found.a.views.items() if seen != "None"]
    views = [found.view] if found.view else [*looks[:3], ""]
    calls = [Witness(found.input, found.a, found.b, view).call for view in views]
    plain = [Input(call.setup, call.expression, found.input.out_of_domain) for call in calls]
    return [*plain, plain[0]._replace(expression=f"repr({plain[0].expression})")]


def _pins(given: Input, ours: Outcome) -> list[Pin]:
    if ours.exception and ours.via == RESULT:
        expect = Expectation(kind="raises", text=ours.exception)
        module = ours.exception_module
        is_known = module in ("builtins", "__call__")
        imports = "" if is_known else f"from {module} import {ours.exception}"
        messages = ["", ours.message] if ours.deliberate and len(ours.message) < 200 else [""]
        return [Pin(given, expect, message, imports) for message in messages]
    value = ours.views.get(RESULT)
    if ours.via != RESULT or value is None or given.is_statement or len(value) > _LONGEST_RESULT:
        return []
    return [Pin(given, Expectation(kind="value", text=value))]
