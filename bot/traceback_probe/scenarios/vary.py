"""Makes new scenarios from old ones, each by a small edit or two.

Edits come in families: of values (`literals.py`), of calls (`arguments.py`) and of steps
(`sequences.py`). A family is drawn by its share, and then one of its unused edits by weight, so a
test with many literals still has its steps varied. An edit that adds or reshapes a step is often
followed by a second in that step. One seed decides all of this, so the same change gets the same
scenarios.

To add a variation, write a generator of `Edit`s, and list it with a share in `Varier._children`.

Each scenario carries tags that say how far a caller could mean it. The bot goes by them when it
decides whether a difference is a finding:

    odd       out of domain: a value of another type, or unlike any that the tests give there
    garbled   text with characters changed at random
    huge      a number far beyond those that the tests give
    named     None, True or False, where a changed line names that value
    guessed   an argument that was made up, or that another test gave in another setting
    iterator  an iterator where nothing says that one is welcome
    fault     a collaborator raises
    slow      a collaborator takes longer over its first call
"""

from __future__ import annotations

import ast
import random
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import Any

from traceback_probe.scenarios import sequences, steps
from traceback_probe.scenarios.arguments import CallEdits, whole_results
from traceback_probe.scenarios.literals import (
    ValueEdits,
    at_limits,
    list_shapes,
    swaps,
    zero_values,
)
from traceback_probe.scenarios.material import Material
from traceback_probe.scenarios.steps import REACHING_WEIGHT, Edit, Scenario, identity
from traceback_probe.syntax.nodes import Function

Family = tuple[float, Iterable[Edit]]  # edits of one sort, and their share
_SHARE_WITH_TWO_EDITS = 0.6


class Varier:
    """Draws edits and applies them.

    `seeds` holds what is known of each test: its code, fixtures, callees and collaborators.
    """

    def __init__(self, seeds: dict[str, Any], material: Material, seed: int) -> None:
        self._seeds, self._material = seeds, material
        self._rng = random.Random(seed)
        self._values = ValueEdits(material, self._rng)
        self._calls = CallEdits(material, self._rng)
        self._seen: set[str] = set()

    def vary(self, parents: Sequence[Scenario], count: int, seen: set[str]) -> list[Scenario]:
        """Up to `count` scenarios whose identities are not yet `seen`.

        The parents take turns, and the likeliest edits of each tend to come first.
        """
        self._seen = seen
        queues = [self._children(parent) for parent in parents]
        found: list[Scenario] = []
        while queues and len(found) < count:
            queue = queues.pop(0)
            if child := next((each for each in queue if identity(each) not in seen), None):
                seen.add(identity(child))
                found.append(child)
                queues.append(queue)
        return found

    def _children(self, parent: Scenario) -> Iterator[Scenario]:
        """Every variant of a scenario. Its `reaching` lists the steps that reach the change."""
        seed, function = self._seeds[parent["test"]], steps.function_in(parent["code"])
        reaching, rng = parent["reaching"], self._rng
        weights = _step_weights(function, reaching)
        failing = [] if {"fault", "slow"} & set(parent["tags"]) else reaching
        errors = self._material.errors
        is_unvaried = parent["code"] == seed["code"]
        faults = sequences.faults(function, failing, seed["collaborators"], errors)
        families = [
            *self._within_steps(function, seed, weights),
            (8.0, whole_results(function, weights)),
            (8.0, zero_values(function, weights) if is_unvaried else ()),
            (2.0, self._values.in_fixtures(parent, seed)),
            (1.5, sequences.reordered(function, reaching)),
            (3.0, sequences.recoveries(function, failing)),
            (2.0, sequences.borrowed(function, reaching, self._donors(seed), rng)),
            (3.0 if errors else 1.0, faults),
        ]
        if is_unvaried and self._material.limits:
            families.append((8.0, at_limits(function, weights, self._material.limits)))
        for edit, child in self._edited(parent, families):
            is_to_be_followed = edit.step is not None and rng.random() < _SHARE_WITH_TWO_EDITS
            if not is_to_be_followed or rng.random() < 0.5:
                yield child
            if is_to_be_followed:
                yield from islice(self._following(child, edit.step or 0), 2)

    def _following(self, child: Scenario, step: int) -> Iterator[Scenario]:
        """Varies a step that was added or reshaped, as it often needs other values there."""
        seed, function = self._seeds[child["test"]], steps.function_in(child["code"])
        weights = [REACHING_WEIGHT * (n == step) for n in range(len(steps.steps_of(function.body)))]
        families = self._within_steps(function, seed, weights)
        families.append((1.5, sequences.reordered(function, [step])))
        return (each for edit, each in self._edited(child, families) if edit.tag != "odd")

    def _within_steps(self, function: Function, seed: Any, weights: list[float]) -> list[Family]:
        return [
            (6.0, self._values.in_test(function, seed, weights)),
            (1.5, self._calls.in_test(function, seed, weights)),
            (1.5, self._values.objects(function, seed, weights)),
            (1.0, list_shapes(function, weights)),
            (0.5, swaps(function, weights)),
        ]

    def _edited(self, parent: Scenario, families: list[Family]) -> Iterator[tuple[Edit, Scenario]]:
        """Applies edits as they are drawn.

        One whose result has been seen does not use up its family's turn, unless a second may
        follow.
        """
        for left in self._by_chance(families):
            while left:
                child = self._applied(edit := left.pop(), parent)
                if child and (edit.step is not None or identity(child) not in self._seen):
                    yield edit, child
                    break

    def _applied(self, edit: Edit, parent: Scenario) -> Scenario | None:
        seed, fixture = self._seeds[parent["test"]], edit.fixture
        code = parent["fixtures"].get(fixture) or seed["fixtures"].get(fixture, parent)["code"]
        tree = steps.function_in(code)
        try:
            edit.apply(tree)
            text = steps.text_of(tree)
            steps.function_in(text)
        except (SyntaxError, ValueError):  # another test's code may not fit in this place
            return None
        return {
            "test": parent["test"],
            "code": parent["code"] if fixture else text,
            "fixtures": {**parent["fixtures"], **({fixture: text} if fixture else {})},
            "tags": sorted({*parent["tags"], edit.tag} - {""}),
        }

    def _by_chance(self, families: list[Family]) -> Iterator[list[Edit]]:
        """Draws families by their shares. Each gives its unused edits, the likeliest last."""
        rng, listed = self._rng, dict[int, list[Edit]]()
        left = list(range(len(families)))
        while left:
            (number,) = rng.choices(left, [families[each][0] for each in left])
            if number not in listed:  # not before, since listing takes time
                found = (each for each in families[number][1] if each.weight)
                listed[number] = sorted(found, key=lambda each: -rng.expovariate(each.weight))
            if listed[number]:
                yield listed[number]
            else:
                left.remove(number)

    def _donors(self, seed: Any) -> list[Function]:
        """What steps may be borrowed from: the module's tests, and this test's fixtures."""
        tests = (each for each in self._seeds.values() if each["place"][0] == seed["place"][0])
        fixtures = seed["fixtures"].items()
        return [
            *(_tree(each["code"]) for each in tests),
            *(sequences.as_donor(name, steps.function_in(f["code"])) for name, f in fixtures),
        ]


def _step_weights(function: Function, reaching: Sequence[int]) -> list[float]:
    """How much each step is worth varying: most if it reaches the change, and not after that."""
    found = [node for node, _ in steps.steps_of(function.body)]
    last = max(reaching, default=len(found))

    def weight(number: int, node: ast.stmt) -> float:
        if number in reaching:
            return REACHING_WEIGHT
        if number > last >= 0:
            return 0.0
        return 0.5 if isinstance(node, ast.Expr) else 2.0

    return [weight(number, node) for number, node in enumerate(found)]


@lru_cache(maxsize=512)
def _tree(code: str) -> Function:
    """Parses a scenario once. The tree is shared, so it must not be changed."""
    return steps.function_in(code)
