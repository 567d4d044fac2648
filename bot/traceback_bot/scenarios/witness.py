"""From a difference to a test that shows it: repeated, shrunk, written and run for real."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from traceback_bot.domain.patch import Patch
from traceback_bot.scenarios.comparison import Comparison, run_in
from traceback_bot.scenarios.records import (
    SETUP,
    WARNED,
    Change,
    Difference,
    Scenario,
    differences,
    is_assertable,
    tells_the_time,
)
from traceback_bot.scenarios.scope import adding_file
from traceback_bot.testrun import run_suite
from traceback_bot.workspace.probe import ProbeError

_SHRINK_ROUNDS = 8
_SHRINK_WIDTH = 10
_OTHER_HASH_SEEDS = (1, 2)


@dataclass(frozen=True)
class Written:
    """A test module that asserts the old behaviour."""

    text: str
    name: str  # of the test within the module
    alone: str  # the test without that module, if it can go beside the one that it came from
    subject: str  # the expression that it asserts on
    story: tuple[str, ...]  # the statements that lead up to that


def repeats(comparison: Comparison, found: Difference) -> Difference | None:
    """Runs a difference twice more on each side, and keeps the views that stay the same.

    None if it does not repeat.
    """
    step, steady = len(found.old_run), set(found.changes)
    for again in comparison.run_both([found.scenario] * 2):
        same = next((each for each in again.differences if len(each.old_run) == step), None)
        if same is None or _errors(same) != _errors(found):
            return None
        steady &= set(same.changes)
    changes = tuple(
        each for each in found.changes if each in steady and not tells_the_time(each.old)
    )
    if found.changes and not changes and not found.errors_differ:
        return None
    return replace(found, changes=changes)


def in_any_copy(comparison: Comparison, found: Difference) -> Difference | None:
    """Keeps the views that another copy of the new code gives alike. None if none is left.

    The versions lie in two copies, whose files have their own inodes and times. What is made from
    those, such as an ETag, differs every time, and would with no change at all.
    """
    if found.errors_differ or not found.changes:
        return found
    (record,) = comparison.control.records([comparison.job(found.scenario)])
    others = differences(found.scenario, found.new_run, run_in(record))
    own = {c.view for each in others if each.old.step == found.new.step for c in each.changes}
    changes = tuple(each for each in found.changes if each.view not in own)
    return replace(found, changes=changes) if changes else None


def _errors(found: Difference) -> list[tuple[str, str] | None]:
    is_by_message = not found.changes and not found.errors_differ
    errors = found.old.error, found.new.error
    return [(error.name, error.message * is_by_message) if error else None for error in errors]


def took_its_iterators(comparison: Comparison, found: Difference) -> bool:
    """Whether the old code does with the scenario's iterators just what it does with lists."""
    scenario = found.scenario
    listed = comparison.scope.workspace.ask("scenarios.with_lists", scenario=scenario.message())
    (result,) = comparison.run_both([Scenario.of(listed)])
    unsteady = comparison.unsteady[scenario.test]
    return not any(differences(scenario, found.old_run, result.old, unsteady))


def shrunk(
    comparison: Comparison,
    found: Difference,
    is_alike: Callable[[Difference], bool],
    is_excuse: Callable[[Difference], bool],
) -> Difference | None:
    """The simplest scenario that shows a difference which `is_alike` accepts.

    None if a simpler one gives the very same results on both sides, and `is_excuse` accepts it.
    """
    is_slow = found.new.error is not None and found.new.error.is_hang
    for _ in range(_SHRINK_ROUNDS // (3 if is_slow else 1)):
        step = found.old.step
        forms = comparison.scope.workspace.ask(
            "scenarios.simpler",
            scenario=found.scenario.message(),
            written=_as_written(comparison, found.scenario),
            step=step,
            turn=_turn(found),
            count=_SHRINK_WIDTH // (3 if is_slow else 1),
        )
        results = comparison.run_both([Scenario.of(form) for form, _ in forms])
        smaller = [
            each
            for (_, number), result in zip(forms, results, strict=True)
            for each in result.differences
            if each.old.step == number and _earlier_errors(each) <= _earlier_errors(found)
        ]
        if any(_results(each) == _results(found) and is_excuse(each) for each in smaller):
            return None
        if (best := next(filter(is_alike, smaller), None)) is None:
            break
        found = best
    return found


def _as_written(comparison: Comparison, scenario: Scenario) -> str:
    examples = (each.code for each in comparison.examples if each.test == scenario.test)
    return str(next(examples, comparison.seeds[scenario.test]["code"]))


def _results(found: Difference) -> tuple[object, ...]:
    return _errors(found), found.changes[:1], found.old.views, found.new.views


def _turn(found: Difference) -> int:
    """How often the step had run before, in a loop."""
    return sum(step.step == found.old.step for step in found.old_run[:-1])


def _earlier_errors(found: Difference) -> int:
    return sum(step.error is not None for step in found.old_run[:-1])


def shown_change(found: Difference) -> Change | None:
    """The view to assert, unless the error itself is what differs."""
    if found.errors_differ and found.old.error:
        return None
    if found.errors_differ:
        own = {**found.old.views} or found.old.state
        fit = (view for view, text in own.items() if is_assertable(text) and view != WARNED)
        view = min(fit, key=lambda each: (own[each].startswith("<"), len(each)), default=None)
        return Change(view, own[view], "") if view and own[view] != "None" else None
    return next((each for each in found.changes if each.view != WARNED), None)


def as_test(
    comparison: Comparison, found: Difference, change: Change | None, name: str
) -> Written | None:
    """Writes a test that asserts the old side of a difference.

    None if the step lies in a loop, or its old value cannot be written down.
    """
    in_fixture = found.old.step == SETUP and found.old.error
    if _turn(found) or in_fixture or (change and not is_assertable(change.old)):
        return None
    workspace, seed = comparison.scope.workspace, comparison.seeds[found.scenario.test]
    error = found.old.error
    shown: dict[str, Any] = {
        "name": name,
        "step": found.old.step,
        "errors": [(s.step, s.error.model_dump()) for s in found.old_run[:-1] if s.error],
        "error": error and error.model_dump(),
        "message": error.message if error and not change and not found.errors_differ else "",
        "hangs": bool(found.new.error and found.new.error.is_hang),
        "view": change.view if change else "",
        "value": change.old if change else "",
    }
    varied = [seed["fixtures"][fixture]["place"][0] for fixture, _ in found.scenario.fixtures]
    files = {found.scenario.test.partition("::")[0], seed["place"][0], *varied}
    texts = {file: comparison.text_of(file) for file in files}
    try:
        message = found.scenario.message()
        made = workspace.ask(
            "scenarios.as_test", scenario=message, seed=seed, texts=texts, shown=shown
        )
    except ProbeError:  # such as for a class that a function makes; the finding stands without
        return None
    return Written(made["text"], made["name"], made["alone"], made["subject"], tuple(made["story"]))


def turns_on_hashing(comparison: Comparison, found: Difference, version: Patch) -> bool:
    """Whether what the old side shows, on that `version`, changes with the hash seed."""
    scope, test = comparison.scope, as_test(comparison, found, shown_change(found), "test_steady")
    if test is None:
        return False
    file = scope.new_test_file("test_steady", found.scenario.test.partition("::")[0])
    patch, tests = version + adding_file(file, test.text), [f"{file}::{test.name}"]
    limit = 30 + 10 * scope.duration(found.scenario.test)
    runs = (
        run_suite(scope.workspace, patch, tests, timeout=limit, offline=True, hash_seed=seed)
        for seed in _OTHER_HASH_SEEDS
    )
    return any(each.exception == "AssertionError" for run in runs for each in run.failures.values())


def identifier(words: Sequence[str]) -> str:
    """Joins words into a name, such as `test_cart_total_is_as_before`."""
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", "_".join(words))
    return re.sub(r"[\W_]+", "_", text).strip("_").lower()
