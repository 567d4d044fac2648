"""A run of tests under the tracer, and its summary."""

from __future__ import annotations

import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence

import pytest

from traceback_probe.testrun import containment
from traceback_probe.testrun.effects import Effects
from traceback_probe.testrun.loader import module_paths
from traceback_probe.testrun.processes import Link, Message
from traceback_probe.testrun.recorder import Recorder
from traceback_probe.testrun.tracer import Tracer


def describe_collection(tracer: Tracer) -> Message:
    return {
        "spans": tracer.marked.take_spans(),
        "at_import": {file: list(marks) for file, marks in tracer.at_import.items() if marks},
        "data": tracer.data.take(),
        "libraries": _libraries(tracer),
        **_project_modules(tracer),
    }


def run_traced(
    items: Sequence[pytest.Item], link: Link, plan: Message, tracer: Tracer, recorder: Recorder
) -> None:
    effects, known = Effects(tracer.loader.sources, tracer.watched), set(sys.modules)

    def annotate(message: Message) -> None:
        message["hits"] = list(tracer.take_hits())
        if spans := tracer.marked.take_spans():
            message["spans"] = spans
        if data := tracer.data.take():
            message["data"] = data
        effects.annotate(message)

    recorder.annotate = annotate
    recorder.run(items, link, plan)
    late = {name: path for name, path in _libraries(tracer).items() if name not in known}
    peak = containment.peak_memory()
    found = {"late_imports": late, "peak": peak, "other_reads": effects.other_reads()}
    link.send({**_project_modules(tracer), **found})


def fold_hits(messages: Iterator[Message]) -> Iterator[Message]:
    """Turns each test's statements into each statement's tests, which is far smaller.

    A set of tests is a number in hexadecimal, with one bit for each of `traced`.
    """
    traced: list[str] = []
    reached: defaultdict[int, bytearray] = defaultdict(bytearray)
    for message in messages:
        if "hits" in message:
            byte, bit = divmod(len(traced), 8)
            traced.append(message["test"])
            for mark in message.pop("hits"):
                mask = reached[mark]
                if len(mask) <= byte:
                    mask.extend(bytes(byte + 1 - len(mask)))
                mask[byte] |= 1 << bit
        yield message
    groups = defaultdict(list)
    for mark, mask in reached.items():
        groups[mask[::-1].hex()].append(mark)
    yield {"traced": traced, "reached": groups}


def _project_modules(tracer: Tracer) -> Message:
    imported = set(filter(None, map(tracer.files.find, module_paths().values())))
    return {"imported": sorted(imported), "bypassed": tracer.bypassed()}


def _libraries(tracer: Tracer) -> dict[str, str]:
    return {name: path for name, path in module_paths().items() if not tracer.files.find(path)}
