"""One assertion that holds on the real code and fails on a mutant."""

import ast
import re
from dataclasses import dataclass

from traceback_bot.calls.outcome import RESULT, Input, Outcome
from traceback_bot.calls.witness import Pair, Witness
from traceback_bot.domain.ticket import Call, Example, Expectation
from traceback_bot.issues.snippets import literal
from traceback_bot.writing import example_as_test, name_for_call

_LONGEST_RESULT = 200
_LONGEST_CALL = 1200
_HOLDS = Expectation(kind="holds")


@dataclass(frozen=True)
class Pin:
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
        """An object that is no literal might still equal one, so it does not count."""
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
    """Runs the assertion's own expression, since looking at an object can change it."""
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
    """Where only the mutant raises, any look at the result will do. `repr` tells 1 from 1.0."""
    looks = [view for view, seen in found.a.views.items() if seen != "None"]
    views = [found.view] if found.view else [*looks[:3], ""]
    calls = [Witness(found.input, found.a, found.b, view).call for view in views]
    plain = [Input(call.setup, call.expression, found.input.odd) for call in calls]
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
