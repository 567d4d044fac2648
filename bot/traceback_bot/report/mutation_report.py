"""An audit in the mutation-testing-report-schema format, which Stryker's viewers read."""

from collections import defaultdict
from typing import Any

from traceback_bot import __version__
from traceback_bot.domain.mutant import Mutant
from traceback_bot.domain.result import Result
from traceback_bot.report import wording
from traceback_bot.report.survivors import Sources

_STATUSES = {
    "killed": "Killed",
    "timeout": "Timeout",
    "survived": "Survived",
    "no_coverage": "NoCoverage",
    "error": "RuntimeError",
    "not_run": "Pending",
}


def mutation_report(result: Result, sources: Sources) -> dict[str, Any]:
    files: dict[str, list[dict[str, Any]]] = defaultdict(list)
    tests: dict[str, set[str]] = defaultdict(set)
    for mutant in result.audit.mutants:
        files[mutant.file].append(_mutant(mutant))
        for test in filter(None, (mutant.killed_by, *mutant.tests_run)):
            tests[test.partition("::")[0]].add(test)
    return {
        "schemaVersion": "2",
        "thresholds": {"high": 80, "low": 60},
        "framework": {"name": "Traceback", "version": __version__},
        "files": {
            file: {"language": "python", "source": sources.get(file, ""), "mutants": mutants}
            for file, mutants in files.items()
        },
        "testFiles": {
            file: {"tests": [{"id": t, "name": t.partition("::")[2] or t} for t in sorted(ids)]}
            for file, ids in tests.items()
        },
    }


def _mutant(mutant: Mutant) -> dict[str, Any]:
    record: dict[str, Any] = {
        "id": mutant.id,
        "mutatorName": mutant.operator,
        "replacement": mutant.replacement,
        "location": {
            "start": {"line": mutant.line, "column": mutant.column},
            "end": {"line": mutant.end_line, "column": mutant.end_column},
        },
        "status": _STATUSES[mutant.verdict],
        "static": mutant.import_time,
    }
    if mutant.killed_by:
        record["killedBy"] = [mutant.killed_by]
    if mutant.tests_run:
        record["coveredBy"] = list(mutant.tests_run)
        record["testsCompleted"] = max(mutant.tests_run_count, len(mutant.tests_run))
    if mutant.killer_is_offered:
        record |= {"status": "Survived", "statusReason": "Only an offered test kills it."}
    elif mutant.missed and not mutant.counts:  # left out of the viewer's score, as it is of ours
        record |= {"status": "Ignored", "statusReason": wording.mutant_note(mutant)}
    return record
