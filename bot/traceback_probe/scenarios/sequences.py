"""Varies what happens in a scenario: its steps, their order, and how collaborators behave.

Many faults need two things that the tests only do apart, such as a read before and after a write.
So steps are also taken from the module's other tests and from the fixtures.
"""

from __future__ import annotations

import ast
import copy
import random
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial

from traceback_probe.scenarios import steps
from traceback_probe.scenarios.steps import FAULT, Edit, put_after, put_before, set_step
from traceback_probe.syntax.nodes import DEFINITIONS, Function
from traceback_probe.syntax.source import parse

_FAULTS = (f"ConnectionError({FAULT!r})", f"RuntimeError({FAULT!r})")
_MOST_STEPS = 60
_MOST_DONORS = 8
_SLOW_AT_FIRST = """
import asyncio
usual, delays = {method}, iter([20])
async def slow_at_first(*args, **kwargs):
    for _ in range(next(delays, 0)):
        await asyncio.sleep(0)
    return await usual(*args, **kwargs)
{method} = slow_at_first
"""


def reordered(function: Function, reaching: Sequence[int]) -> Iterator[Edit]:
    """Repeats a step, drops it, or does it at another time too."""
    found = steps.steps_of(function.body)
    acts = _actions(function)
    for number in acts:
        node, block = found[number]
        weight = 3.0 if number in reaching else 1.0
        yield Edit(weight, partial(put_after, number, [node]), step=number + 1)
        yield Edit(weight, partial(put_before, number, [node]), step=number)
        if isinstance(node, ast.Expr):
            yield Edit(1.0, partial(set_step, number, ast.Pass()))
        for other in (n for n in acts if n != number and found[n][1] is block):
            if _is_defined(node, function, [each for each, _ in found[:other]]):
                yield Edit(weight / len(acts), partial(put_before, other, [node]), step=other)
            if other > number:
                yield Edit(weight / len(acts), partial(put_after, other, [node]), step=other + 1)


def _actions(function: Function) -> list[int]:
    found = steps.steps_of(function.body)
    return [n for n, (node, _) in enumerate(found) if _is_action(node) and not found[_MOST_STEPS:]]


def _is_action(node: ast.stmt) -> bool:
    is_simple = not steps.blocks_of(node) and not isinstance(node, DEFINITIONS)
    return is_simple and not steps.is_mock_check(node) and bool(steps.calls_in(node))


def _is_defined(
    node: ast.stmt,
    function: Function,
    before: list[ast.stmt],
    donor: Function | None = None,
    needs_local: bool = False,
) -> bool:
    """Whether each local name that a statement reads is bound by the steps `before`."""
    home, needed = donor or function, steps.names_in(node)
    local = needed if needs_local else needed & _bound(home, home.body)
    return local <= _bound(function, before)


def _bound(function: Function, body: list[ast.stmt]) -> set[str]:
    return {argument.arg for argument in function.args.args}.union(*map(_bound_by, body))


@lru_cache(maxsize=4096)
def _bound_by(node: ast.stmt) -> frozenset[str]:
    inner = (each.name for each in ast.walk(node) if isinstance(each, DEFINITIONS))
    return frozenset((*inner, *steps.names_in(node, ast.Store)))


def borrowed(
    function: Function, reaching: Sequence[int], donors: Sequence[Function], rng: random.Random
) -> Iterator[Edit]:
    """Adds a step of one of the `donors`, where this scenario has all the names that it needs."""
    found, acts = steps.steps_of(function.body), _actions(function)
    hits = [number for number in acts if number in reaching] or acts
    own = {steps.text_of(node) for node, _ in found}
    subject = next(_words_in(function), None)
    for donor in rng.sample(donors, min(_MOST_DONORS, len(donors))) if acts else ():
        for node in (n for n in donor.body if _is_action(n) or isinstance(n, ast.For)):
            if steps.text_of(node) in own:
                continue
            for step in (node, *_about(node, subject)):
                for place in dict.fromkeys([rng.choice(acts), rng.choice(hits)]):
                    if _is_defined(node, function, [each for each, _ in found[:place]], donor):
                        yield Edit(1.0, partial(put_before, place, [step]), step=place)
                        again = [step, found[place][0]] if place in hits else [step]
                        yield Edit(1.0, partial(put_after, place, again), step=place + 1)
        if not donor.decorator_list:
            yield from _joined(function, donor)


def _words_in(node: ast.AST) -> Iterator[ast.Constant]:
    return (n for n in ast.walk(node) if isinstance(n, ast.Constant) and isinstance(n.value, str))


def _about(step: ast.stmt, subject: ast.Constant | None) -> Iterator[ast.stmt]:
    """A borrowed step with this test's first string for its own, so that both use one record."""
    step = copy.deepcopy(step)
    if subject and (own := next(_words_in(step), None)) and own.value != subject.value:
        own.value = subject.value
        yield step


def _joined(function: Function, donor: Function) -> Iterator[Edit]:
    """Puts another test's steps before or after this one's, on the objects that both have."""
    if len(function.body) + len(donor.body) > _MOST_STEPS or function.name == donor.name:
        return
    if not {a.arg for a in donor.args.args} <= {a.arg for a in function.args.args}:
        return
    for first, second in ((function.body, donor.body), (donor.body, function.body)):
        made = set[str]().union(*map(_objects_made_by, first))
        body = [*first, *(node for node in second if not made & _objects_made_by(node))]
        yield Edit(2.0, partial(_set_body, body))


def _objects_made_by(node: ast.stmt) -> set[str]:
    """The name in `cart = Cart()`, but not in `total = cart.total()`."""
    value = getattr(node, "value", None)
    if not isinstance(node, ast.Assign) or not isinstance(value, ast.Call):
        return set()
    is_a_use = isinstance(value.func, ast.Attribute) and steps.text_of(value.func)[0].islower()
    return set() if is_a_use else steps.names_in(node, ast.Store)


def _set_body(body: list[ast.stmt], function: Function) -> None:
    function.body = list(map(copy.deepcopy, body))


def as_donor(name: str, fixture: Function) -> Function:
    """A fixture's steps, with the name that tests know for what it gives."""
    ends = (n.value for n in ast.walk(fixture) if isinstance(n, (ast.Return, ast.Yield)))
    given = next((each.id for each in ends if isinstance(each, ast.Name)), name)
    for node in ast.walk(fixture):
        if isinstance(node, ast.Name) and node.id == given:
            node.id = name
    fixture.body = [
        n for n in fixture.body if isinstance(n, ast.Expr) and not isinstance(n.value, ast.Yield)
    ]
    fixture.args.args.append(ast.arg(name))
    fixture.decorator_list = [steps.expression("fixture")]
    return fixture


def faults(
    function: Function,
    reaching: Sequence[int],
    collaborators: dict[str, str],
    errors: Sequence[tuple[str, str]],
) -> Iterator[Edit]:
    """Makes a collaborator raise, for good or for one step, or be slow; or a `with` body raise.

    A collaborator is a method of a mock or of a hand-written fake. Each of the `errors` that the
    changed code catches comes with its import.
    """
    found = steps.steps_of(function.body)
    weights = {**{("", fault): 0.3 for fault in _FAULTS}, **dict.fromkeys(errors, 4.0)}
    for number in (each for each in reaching[:6] if 0 <= each < len(found)):
        node, before = found[number][0], [node for node, _ in found[:number]]
        for method, kind in list(collaborators.items())[:8]:
            if not _is_defined(steps.statement(method), function, before, needs_local=True):
                continue
            for (needs, error), weight in weights.items():
                lines = parse(f"{needs}\n{_failing(method, kind, error)}").body
                yield Edit(weight, partial(put_before, number, lines), "fault")
                yield Edit(weight, partial(_for_one_step, number, lines), "fault")
            if kind == "async":
                lines = parse(_SLOW_AT_FIRST.format(method=method)).body
                yield Edit(
                    3.0, partial(put_before, number, lines), "slow", step=number + len(lines)
                )
        if isinstance(node, (ast.With, ast.AsyncWith)):
            failing = copy.deepcopy(node)
            failing.body = [steps.statement(f"raise {_FAULTS[-1]}")]
            whole = ast.Try([failing], [], [], [ast.Pass()])
            yield Edit(2.0, partial(put_before, number, [whole]), "fault")


def _failing(method: str, kind: str, error: str) -> str:
    if kind == "mock":
        return f"{method}.side_effect = {error}"
    return f"from unittest import mock\n{method} = mock.Mock(side_effect={error})"


def _for_one_step(number: int, lines: list[ast.stmt], function: Function) -> None:
    put_before(number, lines, function)
    _taken_back(number + len(lines), function)


def _taken_back(number: int, function: Function) -> None:
    """Undoes the assignment before a step once that has run, and runs the step again."""
    found = steps.steps_of(function.body)
    target = steps.text_of(found[number - 1][0].targets[0])  # type: ignore[attr-defined]
    put_after(number, [steps.statement(f"{target} = usual"), found[number][0]], function)
    put_before(number - 1, [steps.statement(f"usual = {target}")], function)


def recoveries(function: Function, reaching: Sequence[int]) -> Iterator[Edit]:
    """Takes back what the test set up for a step, such as `server.down = True`, and repeats it."""
    found = steps.steps_of(function.body)
    for number in (each for each in reaching if 0 < each < len(found)):
        setting, block = found[number - 1]
        targets = getattr(setting, "targets", [None])
        if isinstance(targets[0], ast.Attribute) and block is found[number][1]:
            yield Edit(4.0, partial(_taken_back, number))
