"""Audited files with their mutants, as data. The page draws a file only when it is opened."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from traceback_bot.domain.mutant import Audit, Mutant
from traceback_bot.report import wording
from traceback_bot.report.plain import one_line, plain, source_lines
from traceback_bot.report.survivors import Sources, surroundings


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
    files = [
        SourceFile(
            name=name,
            audit=Audit.model_construct(mutants=tuple(mutants)),
            gaps=sum(mutant.is_gap for mutant in mutants),
            data={
                "lines": [plain(line) for line in source_lines(sources.get(name, ""))],
                "mutants": [_mutant(mutant, sources) for mutant in mutants],
            },
        )
        for name, mutants in by_file.items()
    ]
    return sorted(files, key=lambda file: (-file.gaps, file.name))


def _mutant(mutant: Mutant, sources: Sources) -> dict[str, Any]:
    lead, trail = surroundings(mutant, sources)
    spans = (one_line(mutant.original, 160), one_line(mutant.replacement, 160))
    fate, note = wording.fate(mutant), wording.mutant_note(mutant)
    return {
        "line": mutant.line,
        "tone": "good" if mutant.caught else "bad" if mutant.is_gap else "quiet",
        "fate": fate,
        "code": [plain(lead.lstrip()[-100:]), *spans, plain(trail[:100])],
        "note": "" if note.lower() == f"{fate}." else plain(note),
        "name": plain(f"{mutant.operator} · {mutant.id}"),
    }
