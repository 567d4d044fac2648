"""The calls that variation starts from: examples, doctests, and what the tests really passed."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from typing import TypeVar

from traceback_bot.calls.outcome import Input
from traceback_bot.calls.recording import Recorded, record
from traceback_bot.calls.targets import Target, Targets
from traceback_bot.domain.outline import Definition
from traceback_bot.domain.ticket import Call
from traceback_bot.domain.trial import Baseline
from traceback_bot.testrun import open_engine

T = TypeVar("T")
_TESTS = 600  # to record, shared among the functions
_CALLS = 3000  # to keep, likewise
_SET_ASIDE_TESTS = 25
_LONGEST = 6000


@dataclass
class Seeds:
    written: list[Input] = field(default_factory=list)  # by people: examples, doctests, tests
    of_done_tests: list[Input] = field(default_factory=list)
    by_test: dict[str, set[Input]] = field(default_factory=dict)  # calls that reach a target
    examples: list[Input] = field(default_factory=list)
    names: list[Input] = field(default_factory=list)  # bare functions and classes, to guess from
    near: dict[Definition, list[str]] = field(default_factory=dict)  # literals on the lines
    around: dict[Definition, list[str]] = field(default_factory=dict)  # and in the function

    @property
    def reported(self) -> list[Input]:
        return list(dict.fromkeys([*self.examples, *self.of_done_tests]))


def spread(items: Sequence[T], count: int) -> list[T]:
    """At most `count`, evenly from all over."""
    if len(items) <= count:
        return list(items)
    return [items[place * len(items) // count] for place in range(count)]


def gather_seeds(
    targets: Targets,
    calls: Sequence[Call],
    baseline: Baseline | None,
    done_tests: Sequence[str] = (),
) -> Seeds:
    lab, seeds = targets.lab, Seeds()
    written = lab.ask("values.normalise", calls=[(each.setup, each.expression) for each in calls])
    seeds.examples = [Input(*each) for each in written]
    seeds.written += seeds.examples
    share = max(40, min(150, _CALLS // max(1, len(targets.all))))
    recorded = _recorded(targets, baseline, done_tests)
    for target in targets.all:
        own = recorded.get(target.function, [])
        seeds.of_done_tests += [each.input for each in own if _is_among(each.test, done_tests)]
        for each in own:
            seeds.by_test.setdefault(each.test, set()).add(each.input)
        distinct = list(dict.fromkeys(each.input for each in own if each.input.size < _LONGEST))
        seeds.written += spread([each for each in distinct if not each.odd], share)
        seeds.written += spread([each for each in distinct if each.odd], share // 4)
        _study(targets, target, seeds)
    seeds.of_done_tests = list(dict.fromkeys(seeds.of_done_tests))
    seeds.written = list(dict.fromkeys([*seeds.written, *spread(seeds.of_done_tests, _CALLS)]))
    return seeds


def _is_among(test: str, names: Sequence[str]) -> bool:
    return any(test == name or test.startswith((f"{name}[", f"{name}::")) for name in names)


def _recorded(
    targets: Targets, baseline: Baseline | None, done_tests: Sequence[str]
) -> dict[Definition, list[Recorded]]:
    """Inputs stay good when the code changes, so a function is recorded once in a lab."""
    lab = targets.lab
    known: dict[tuple[str, str], tuple[set[str], list[Recorded]]]
    known = lab.keep("values.recorded", lambda: nullcontext({}))

    def key(target: Target) -> tuple[str, str]:
        return target.function.file, target.function.qualname

    missing = [t for t in targets.all if key(t) not in known or {*done_tests} - known[key(t)][0]]
    if missing:
        engine = open_engine(lab, targets.patch, baseline)
        share = max(8, min(80, _TESTS // len(missing)))
        tests = spread(done_tests, _TESTS // 3)
        # A test that is set aside gives no verdict, but its arguments are as real as any.
        aside = [each.test for each in baseline.set_aside] if baseline else []
        tests += spread([test for test in aside if "::" in test], _SET_ASIDE_TESTS)
        for target in missing:
            file = target.function.file
            for line in spread(sorted(target.lines), 30):
                tests += spread(engine.tests_reaching(file, [line]), 2 + share // len(target.lines))
            tests += spread(engine.tests_reaching(file, target.function.lines[1:]), share // 2)
        functions = [target.function for target in missing]
        found = record(lab, targets.patch, list(dict.fromkeys(tests)), functions)
        for number, target in enumerate(missing):
            known[key(target)] = {*done_tests}, [each for each in found if number in each.reached]
    return {target.function: known[key(target)][1] for target in targets.all}


def _study(targets: Targets, target: Target, seeds: Seeds) -> None:
    lab, function = targets.lab, target.function
    module = lab.module_name(function.file)
    found = lab.ask(
        "values.study",
        text=lab.read(function.file, targets.patch),
        module=module,
        lines=sorted(target.lines),
    )
    seeds.near[function], seeds.around[function] = found["near"], found["around"]
    own = [Input(setup, expression) for setup, expression, is_own in found["doctests"] if is_own]
    # A helper has no doctest of its own, but those of its callers may reach it.
    others = [Input(setup, expression) for setup, expression, _ in found["doctests"]]
    seeds.written += spread(own, 40) or spread(others, 60)
    name = function.qualname.partition(".")[0]
    if module and function.kind != "module":
        seeds.names.append(Input(f"from {module} import {name}", name, name.startswith("_")))
