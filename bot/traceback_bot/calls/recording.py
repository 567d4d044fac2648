"""What the project's own tests pass to some functions."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from traceback_bot.calls.outcome import Input
from traceback_bot.domain.outline import Definition
from traceback_bot.domain.patch import Patch
from traceback_bot.domain.ticket import Call
from traceback_bot.testrun.litter import tidying
from traceback_bot.testrun.stations import stations_of
from traceback_bot.workspace.lab import Lab
from traceback_bot.workspace.probe import ProbeDied

_TEST_SECONDS = 5  # of CPU time
_EVIDENCE_SECONDS = 1.5


class Recorded(NamedTuple):
    test: str
    input: Input
    reached: tuple[int, ...]  # places in `functions`


def record(
    lab: Lab, patch: Patch, tests: Sequence[str], functions: Sequence[Definition]
) -> list[Recorded]:
    sources = lab.source_files(patch)
    return [
        Recorded(message["test"], Input(setup, expression, odd), tuple(reached))
        for message in _watch(
            lab, patch, "values.record", tests, functions, sources=sources, seconds=_TEST_SECONDS
        )
        for setup, expression, odd, reached in message["seen"]
    ]


def record_calls(
    lab: Lab, patch: Patch, tests: Sequence[str], functions: Sequence[Definition]
) -> tuple[Call, ...]:
    """The calls through which the tests reach the functions, the public ones first."""
    found = dict.fromkeys(each.input for each in record(lab, patch, tests, functions))
    return tuple(each.call for each in sorted(found, key=lambda each: each.odd))


def record_evidence(
    lab: Lab, patch: Patch, test: str, functions: Sequence[Definition], characters: int = 6000
) -> str:
    """The first and last calls of each function while the test runs. Empty if there are none."""
    watched = _watch(lab, patch, "values.evidence", [test], functions, seconds=_EVIDENCE_SECONDS)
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


def _without_repeats(text: str) -> str:
    """An object's long state, such as that of `self`, is written once while it stays the same."""
    latest: dict[str, str] = {}

    def once(found: re.Match[str]) -> str:
        lead, name, value = found.groups()
        is_repeat = latest.get(name) == value
        latest[name] = value
        return f"{lead}{name} = {'(as above)' if is_repeat else value}"

    return re.sub(r"(?m)^(  argument |  at the end )(\w+) = (.{80,})$", once, text)


def _describe(call: dict[str, Any], function: Definition, total: int) -> str:
    name = call["name"] if function.kind == "module" else function.qualname
    lines = [f"{function.file}: {name}, call {call['ordinal']} of {total}"]
    lines += [f"  argument {key} = {value}" for key, value in call["arguments"].items()]
    lines += ["  last lines run:", *(f"    {text}" for text in call["lines"])]
    lines += [f"  at the end {key} = {value}" for key, value in call.get("locals", {}).items()]
    return "\n".join([*lines, f"  {call['end'] or 'did not finish'}"])


def _watch(
    lab: Lab,
    patch: Patch,
    op: str,
    tests: Sequence[str],
    functions: Sequence[Definition],
    **arguments: Any,
) -> list[dict[str, Any]]:
    if not tests or not functions:
        return []
    wanted = [(each.file, each.name, each.line, each.end_line) for each in functions]
    with (
        suppress(ProbeDied),
        stations_of(lab).borrow(patch) as station,
        tidying(lab, station.tree, project_too=True),
    ):
        return list(
            station.probe.stream(
                op, setup=station.setup(), tests=tests, functions=wanted, **arguments
            )
        )
    return []
