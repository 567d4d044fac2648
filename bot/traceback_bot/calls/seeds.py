"""What generated calls aim at, and what they start from.

Targets are the places in the code that calls should reach. Seeds are the report's examples, the
doctests, and the calls that the project's tests really make. The recorder keeps the outermost call
into the project, so a private helper is reached as users reach it. It writes an object as the
constructor and method calls that made it.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from traceback_bot.calls.running import Input, Spot
from traceback_bot.domain.mutant import Mutant
from traceback_bot.domain.outline import Definition, Outline
from traceback_bot.domain.patch import Patch
from traceback_bot.domain.text import split_lines
from traceback_bot.domain.ticket import Call
from traceback_bot.domain.trial import Baseline
from traceback_bot.testrun import open_engine
from traceback_bot.testrun.suite import cleaning_up
from traceback_bot.testrun.workers import worker_pool
from traceback_bot.workspace.probe import ProbeDied
from traceback_bot.workspace.syntax import outline
from traceback_bot.workspace.workspace import Workspace

_MOST_READERS = 12  # functions, for each changed constant

_TEST_SECONDS = 5  # of CPU time
_EVIDENCE_SECONDS = 1.5

T = TypeVar("T")
_TESTS = 600  # to record, shared among the functions
_CALLS = 3000  # to keep, likewise
_SET_ASIDE_TESTS = 25
_LONGEST = 6000


@dataclass
class Target:
    """Some spots in one function. The numbers are places in `Targets.spots`."""

    function: Definition
    entry: int  # reached by every call of the function
    spots: set[int] = field(default_factory=set)
    lines: set[int] = field(default_factory=set)


class _Recorded(NamedTuple):
    """A call that a test made."""

    test: str
    input: Input
    reached: tuple[int, ...]  # places in `functions`


@dataclass
class Seeds:
    """The calls that variation starts from, and the literals that it draws on."""

    written: list[Input] = field(default_factory=list)  # by people: examples, doctests, tests
    of_done_tests: list[Input] = field(default_factory=list)
    by_test: dict[str, set[Input]] = field(default_factory=dict)  # calls that reach a target
    examples: list[Input] = field(default_factory=list)
    names: list[Input] = field(default_factory=list)  # bare functions and classes, to guess from
    near: dict[Definition, list[str]] = field(default_factory=dict)  # literals on the lines
    around: dict[Definition, list[str]] = field(default_factory=dict)  # and in the function

    @property
    def reported(self) -> list[Input]:
        """The calls of the examples and of the done-tests."""
        return list(dict.fromkeys([*self.examples, *self.of_done_tests]))


class Targets:
    """The spots that inputs should reach in one version, by function."""

    def __init__(self, workspace: Workspace, patch: Patch) -> None:
        self.workspace, self.patch = workspace, patch
        self._numbers: dict[Spot, int] = {}
        self._outlines: dict[str, Outline] = {}
        self._targets: dict[Definition, Target] = {}

    @property
    def spots(self) -> tuple[Spot, ...]:
        return tuple(self._numbers)

    @property
    def all(self) -> list[Target]:
        return list(self._targets.values())

    def holding(self, spots: Collection[int]) -> list[Target]:
        """The targets that have any of the spots."""
        return [target for target in self.all if not target.spots.isdisjoint(spots)]

    def add_lines(self, file: str, lines: Collection[int]) -> set[int]:
        """Adds the lines as spots, and gives their numbers.

        A line outside every function stands for the lines that use what it defines.
        """
        inside = [line for line in lines if self._function_at(file, line)]
        spots = [Spot(file, line) for line in inside]
        if outside := [line for line in lines if line not in inside]:
            spots += self._readers(file, outside)
        return {number for spot in spots for number in self._add(spot)}

    def add_mutant(self, mutant: Mutant) -> set[int]:
        if mutant.import_time:
            return self.add_lines(mutant.file, [mutant.line])
        return self._add(
            Spot(mutant.file, mutant.line, mutant.column, mutant.end_line, mutant.end_column)
        )

    def add_function_at(self, file: str, line: int) -> None:
        if function := self._function_at(file, line):
            self._target(function).lines.add(line)

    def _add(self, spot: Spot) -> set[int]:
        function = self._function_at(spot.file, spot.line)
        if function is None:  # a lambda at the top of a module
            function = self._outlines[spot.file].module
        target = self._target(function)
        number = self._numbers.setdefault(spot, len(self._numbers))
        target.spots.add(number)
        target.lines.add(spot.line)
        return {number}

    def _target(self, function: Definition) -> Target:
        if function not in self._targets:
            entry = self._numbers.setdefault(Spot(function.file, function.line), len(self._numbers))
            self._targets[function] = Target(function, entry)
        return self._targets[function]

    def _function_at(self, file: str, line: int) -> Definition | None:
        if file not in self._outlines:
            self._outlines[file] = outline(self.workspace, file, self.patch)
        holders = (each for each in reversed(self._outlines[file].functions) if line in each.lines)
        return next(holders, None)

    def _readers(self, file: str, lines: Sequence[int]) -> list[Spot]:
        """The lines that use what some top-level lines define: in that file, or else in others."""
        workspace = self.workspace
        text = workspace.read(file, self.patch)
        names, found = workspace.ask("calls.readers", text=text, lines=lines, names=[])
        spots = [Spot(file, line) for line in found]
        mention = re.compile(rf"\b({'|'.join(map(re.escape, names))})\b")
        for other in workspace.source_files(self.patch) if names and not spots else ():
            text = workspace.read(other, self.patch) or ""
            if other != file and other.endswith(".py") and mention.search(text):
                found = workspace.ask("calls.readers", text=text, lines=[], names=names)[1]
                spots += [Spot(other, line) for line in found]
        functions = list(dict.fromkeys(self._function_at(*spot[:2]) for spot in spots))
        return [s for s in spots if self._function_at(*s[:2]) in functions[:_MOST_READERS]]


def code_lines(text: str, lines: Collection[int], within: Sequence[Definition]) -> list[int]:
    """The lines that are not blank, comments, or in functions that did not really change."""
    written: Mapping[int, str] = dict(enumerate(split_lines(text), 1))
    return [
        line
        for line in lines
        if written.get(line, "").strip()[:1] not in ("", "#")
        if any(line in definition.lines for definition in within)
    ]


def gather_seeds(
    targets: Targets,
    calls: Sequence[Call],
    baseline: Baseline | None,
    done_tests: Sequence[str] = (),
) -> Seeds:
    """Collects the seeds for the targets. `calls` are those of the examples."""
    workspace, seeds = targets.workspace, Seeds()
    written = workspace.ask(
        "calls.normalise", calls=[(each.setup, each.expression) for each in calls]
    )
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
        seeds.written += spread([each for each in distinct if not each.out_of_domain], share)
        seeds.written += spread([each for each in distinct if each.out_of_domain], share // 4)
        _study(targets, target, seeds)
    seeds.of_done_tests = list(dict.fromkeys(seeds.of_done_tests))
    seeds.written = list(dict.fromkeys([*seeds.written, *spread(seeds.of_done_tests, _CALLS)]))
    return seeds


def _is_among(test: str, names: Sequence[str]) -> bool:
    return any(test == name or test.startswith((f"{name}[", f"{name}::")) for name in names)


def _recorded(
    targets: Targets, baseline: Baseline | None, done_tests: Sequence[str]
) -> dict[Definition, list[_Recorded]]:
    """The calls through which tests reach each target.

    Inputs stay good when the code changes, so a function is recorded once in a workspace.
    """
    workspace = targets.workspace
    known: dict[tuple[str, str], tuple[set[str], list[_Recorded]]]
    known = workspace.keep("calls.recorded", lambda: nullcontext({}))

    def key(target: Target) -> tuple[str, str]:
        return target.function.file, target.function.qualname

    missing = [t for t in targets.all if key(t) not in known or {*done_tests} - known[key(t)][0]]
    if missing:
        engine = open_engine(workspace, targets.patch, baseline)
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
        found = _record(workspace, targets.patch, list(dict.fromkeys(tests)), functions)
        for number, target in enumerate(missing):
            known[key(target)] = {*done_tests}, [each for each in found if number in each.reached]
    return {target.function: known[key(target)][1] for target in targets.all}


def _study(targets: Targets, target: Target, seeds: Seeds) -> None:
    """Adds the literals and doctests of a target's function to the seeds."""
    workspace, function = targets.workspace, target.function
    module = workspace.module_name(function.file)
    found = workspace.ask(
        "calls.study",
        text=workspace.read(function.file, targets.patch),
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


def record_calls(
    workspace: Workspace, patch: Patch, tests: Sequence[str], functions: Sequence[Definition]
) -> tuple[Call, ...]:
    """The calls through which the tests reach the functions, the public ones first."""
    found = dict.fromkeys(each.input for each in _record(workspace, patch, tests, functions))
    return tuple(each.call for each in sorted(found, key=lambda each: each.out_of_domain))


def _record(
    workspace: Workspace, patch: Patch, tests: Sequence[str], functions: Sequence[Definition]
) -> list[_Recorded]:
    sources = workspace.source_files(patch)
    return [
        _Recorded(message["test"], Input(setup, expression, out_of_domain), tuple(reached))
        for message in _watch(
            workspace,
            patch,
            "calls.record",
            tests,
            functions,
            sources=sources,
            seconds=_TEST_SECONDS,
        )
        for setup, expression, out_of_domain, reached in message["seen"]
    ]


def record_evidence(
    workspace: Workspace,
    patch: Patch,
    test: str,
    functions: Sequence[Definition],
    characters: int = 6000,
) -> str:
    """The first and last calls of each function while the test runs. Empty if there are none."""
    watched = _watch(
        workspace, patch, "calls.evidence", [test], functions, seconds=_EVIDENCE_SECONDS
    )
    seen = next((message["seen"] for message in watched if message["seen"]["calls"]), None)
    if seen is None:
        return ""
    counts = dict(seen["counts"])
    room = characters
    blocks: dict[tuple[int, int], str] = {}
    # When room is short, each function's last call matters most: that is where it went wrong.
    for call in sorted(seen["calls"], key=lambda c: counts[c["function"]] - c["ordinal"] > 0):
        block = _describe(call, functions[call["function"]], counts[call["function"]])
        if len(block) <= room:
            room -= len(block) + 2
            blocks[call["function"], call["ordinal"]] = block
    return _without_repeats("\n\n".join(block for _, block in sorted(blocks.items())))


def _describe(call: dict[str, Any], function: Definition, total: int) -> str:
    name = call["name"] if function.kind == "module" else function.qualname
    lines = [f"{function.file}: {name}, call {call['ordinal']} of {total}"]
    lines += [f"  argument {key} = {value}" for key, value in call["arguments"].items()]
    lines += ["  last lines run:", *(f"    {text}" for text in call["lines"])]
    lines += [f"  at the end {key} = {value}" for key, value in call.get("locals", {}).items()]
    return "\n".join([*lines, f"  {call['end'] or 'did not finish'}"])


def _without_repeats(text: str) -> str:
    """Writes an object's long state, such as that of `self`, once while it stays the same."""
    latest: dict[str, str] = {}

    def once(found: re.Match[str]) -> str:
        lead, name, value = found.groups()
        is_repeat = latest.get(name) == value
        latest[name] = value
        return f"{lead}{name} = {'(as above)' if is_repeat else value}"

    return re.sub(r"(?m)^(  argument |  at the end )(\w+) = (.{80,})$", once, text)


def _watch(
    workspace: Workspace,
    patch: Patch,
    op: str,
    tests: Sequence[str],
    functions: Sequence[Definition],
    **arguments: Any,
) -> list[dict[str, Any]]:
    """Runs tests under a probe operation that watches the functions, and gives its messages."""
    if not tests or not functions:
        return []
    wanted = [(each.file, each.name, each.line, each.end_line) for each in functions]
    with (
        suppress(ProbeDied),
        worker_pool(workspace).borrow(patch) as worker,
        cleaning_up(workspace, worker.tree, project_too=True),
    ):
        return list(
            worker.probe.stream(
                op, setup=worker.setup(), tests=tests, functions=wanted, **arguments
            )
        )
    return []


def spread(items: Sequence[T], count: int) -> list[T]:
    """At most `count` of the items, evenly from all over."""
    if len(items) <= count:
        return list(items)
    return [items[place * len(items) // count] for place in range(count)]
