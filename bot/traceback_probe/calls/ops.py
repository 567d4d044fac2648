"""The `calls.*` operations. Each imports what it needs, since most probes use only one."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import Any


def run(hash_seed: int | None = None, **request: Any) -> Any:
    """Runs calls and gives a report on each: in a new interpreter, if given a `hash_seed`."""
    from traceback_probe.calls.workers import run_calls, run_elsewhere

    return run_calls(**request) if hash_seed is None else run_elsewhere(hash_seed, **request)


def record(
    setup: dict[str, Any],
    tests: list[str],
    functions: list[Any],
    sources: list[str],
    seconds: float,
) -> Iterator[Any]:
    """Streams, for each test, the calls with which it reached the `functions`."""
    from traceback_probe.calls.catalogue import Catalogue
    from traceback_probe.calls.recorder import Recorder, Wanted, watch_tests

    files = frozenset(sources)
    catalogue, wanted = Catalogue(files), Wanted(functions)
    return watch_tests(setup, tests, seconds, lambda: Recorder(catalogue, files, wanted))


def evidence(
    setup: dict[str, Any], tests: list[str], functions: list[Any], seconds: float
) -> Iterator[Any]:
    """Streams, for each test, the arguments, locals and results of the `functions`."""
    from traceback_probe.calls.evidence import EvidenceWatcher
    from traceback_probe.calls.recorder import Wanted, watch_tests

    wanted = Wanted(functions)
    return watch_tests(setup, tests, seconds, lambda: EvidenceWatcher(wanted))


def study(text: str, module: str | None, lines: list[int]) -> dict[str, Any]:
    """A file's literals on and around `lines`, and its doctests as calls."""
    from traceback_probe.calls.seeds import doctest_calls, in_source

    found: dict[str, Any] = {"near": [], "around": [], "doctests": []}
    try:
        found["near"], found["around"] = in_source(text, lines)
    except (SyntaxError, ValueError):
        return found
    if module and ">>>" in text:
        found["doctests"] = doctest_calls(text, module, lines)
    return found


def readers(text: str, lines: list[int], names: list[str]) -> Any:
    from traceback_probe.calls.seeds import readers

    try:
        return readers(text, lines, names)
    except (SyntaxError, ValueError):
        return [], []


def normalise(calls: list[list[str]]) -> list[tuple[str, str]]:
    """Puts calls into the form that varying gives them. Leaves out those that do not parse."""
    from traceback_probe.calls.program import split, tidy

    found = []
    for setup, expression in calls:
        try:
            found.append(split(tidy(f"{setup}\n({expression}\n)")))
        except (SyntaxError, ValueError):
            continue
    return found


def vary(
    parents: list[Any],
    real: list[Any],
    near: list[str],
    around: list[str],
    seed: int,
    count: int,
    boundaries: bool,
) -> list[Any]:
    from traceback_probe.calls.vary import Varier, read_values

    varier = Varier([tuple(each) for each in real], read_values(near), read_values(around), seed)
    make = varier.at_boundaries if boundaries else varier.at_random
    return make([tuple(each) for each in parents], count)


def mirrored(calls: list[Any], examples: list[Any]) -> list[Any]:
    from traceback_probe.calls.vary import mirrored

    return mirrored(calls, examples)


def emptied(calls: list[Any], count: int) -> list[Any]:
    """Up to `count` forms of each call, with one value made empty."""
    from traceback_probe.calls.vary import emptied

    return [form for call in calls for form in islice(emptied(tuple(call)), count)]


def simpler(setup: str, expression: str, count: int) -> list[tuple[str, str]]:
    from traceback_probe.calls.program import simpler_calls

    return simpler_calls(setup, expression, count)


def decision(**request: Any) -> list[Any] | None:
    from traceback_probe.calls.marks import watch_decision

    return watch_decision(**request)


def special_cases(**request: Any) -> list[Any]:
    from traceback_probe.calls.special import special_cases

    return special_cases(**request)
