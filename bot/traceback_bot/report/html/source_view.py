"""Audited files with their mutants, as data. The page draws a file only when it is opened."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from traceback_bot.domain.mutant import Audit, Mutant
from traceback_bot.domain.phrases import count
from traceback_bot.report import wording
from traceback_bot.report.plain import plain, source_lines
from traceback_bot.report.survivors import Sources, surroundings, weakest_first

_WORD = re.compile(r"\w+|[<>=!*/]+|.")
_TESTS_IN_A_NOTE = 3
_LONGEST_WHOLE = 40  # characters, here and below
_LONGEST_SPAN = 160
_AROUND = 80


@dataclass(frozen=True)
class SourceFile:
    name: str
    audit: Audit
    gaps: int
    data: dict[str, Any]  # for source.js


def source_files(audit: Audit, sources: Sources) -> list[SourceFile]:
    """The files with the most gaps come first."""
    by_file: dict[str, list[Mutant]] = defaultdict(list)
    for mutant in sorted(audit.mutants, key=lambda mutant: mutant.start):
        by_file[mutant.file].append(mutant)
    files = [_file(name, mutants, sources) for name, mutants in by_file.items()]
    return sorted(files, key=lambda file: (-file.gaps, file.name))


def weak_functions(audit: Audit, files: Sequence[SourceFile]) -> list[dict[str, Any]]:
    """For source.js, which takes a function's lines and mutants from its file's data."""
    numbers = {file.name: number for number, file in enumerate(files, 1)}
    return [
        {
            "file": numbers[group.file],
            "name": plain(group.mutants[0].function),
            "title": plain(group.function),
            "place": plain(group.file),
            "gaps": len(own.gaps),
            "counts": (count(len(own.gaps), "gap"), f" in {count(len(own.mutants), 'mutant')}"),
            "score": wording.percent(own.score or 0),
        }
        for group, own in weakest_first(audit)
    ]


def _file(name: str, mutants: list[Mutant], sources: Sources) -> SourceFile:
    tests = dict.fromkeys(test for mutant in mutants for test in mutant.tests_run)
    numbers = {test: number for number, test in enumerate(tests)}
    return SourceFile(
        name=name,
        audit=Audit.model_construct(mutants=tuple(mutants)),
        gaps=sum(mutant.is_gap for mutant in mutants),
        data={
            "lines": [plain(line) for line in source_lines(sources.get(name, ""))],
            "mutants": [_mutant(mutant, sources, numbers) for mutant in mutants],
            "tests": [plain(test) for test in tests],
        },
    )


def _mutant(mutant: Mutant, sources: Sources, tests: dict[str, int]) -> dict[str, Any]:
    fate, note = wording.fate(mutant), wording.mutant_note(mutant, _TESTS_IN_A_NOTE)
    has_more = len(mutant.tests_run) > _TESTS_IN_A_NOTE and note.startswith("Missed by")
    return {
        "line": mutant.line,
        "function": plain(mutant.function),
        "tone": "good" if mutant.caught else "bad" if mutant.is_gap else "quiet",
        "fate": fate,
        "code": _code(mutant, sources),
        "note": "" if note.lower() == f"{fate}." else plain(note),
        "tests": [tests[test] for test in mutant.tests_run] if has_more else [],
        "unnamed": max(0, mutant.tests_run_count - len(mutant.tests_run)),
        "name": plain(f"{mutant.operator} · {mutant.id}"),
    }


def _code(mutant: Mutant, sources: Sources) -> list[str]:
    """What comes before, the old code, the new, and what comes after.

    What a long original has in common with its replacement counts as before and after.
    """
    lead, trail = surroundings(mutant, sources)
    old, new = (_WORD.findall(" ".join(c.split())) for c in (mutant.original, mutant.replacement))
    if len(mutant.original) > _LONGEST_WHOLE:
        head = _in_common(old, new)
        tail = _in_common(old[head:][::-1], new[head:][::-1])
        lead, trail = lead + "".join(old[:head]), "".join(old[len(old) - tail :]) + trail
        old, new = (words[head : len(words) - tail] for words in (old, new))
    lead = lead.lstrip()
    return [
        plain("..." * (len(lead) > _AROUND) + lead[-_AROUND:]),
        *(plain(_cut("".join(words), _LONGEST_SPAN)) for words in (old, new)),
        plain(_cut(trail, _AROUND)),
    ]


def _in_common(a: list[str], b: list[str]) -> int:
    return sum(1 for _ in takewhile(bool, map(str.__eq__, a, b)))


def _cut(text: str, longest: int) -> str:
    return text[:longest] + "..." * (len(text) > longest)
