"""Reports for other programs: SARIF 2.1.0, and the mutation-testing-report-schema."""

import posixpath
from collections import defaultdict
from typing import Any
from urllib.parse import quote

from traceback_bot import __version__
from traceback_bot.domain.finding import Finding
from traceback_bot.domain.mutant import Mutant
from traceback_bot.domain.result import Result
from traceback_bot.domain.status import Status
from traceback_bot.report import findings, wording
from traceback_bot.report.diffs import Sources
from traceback_bot.report.plain import one_line

MOST_RESULTS = 25_000  # GitHub rejects a run with more
# SARIF rules by the finding's kind: the rule's id, level, title and remedy.
_FINDING_RULES = {
    "likely_bug": (
        "likely-bug",
        "error",
        "A run speaks against this change",
        "Repair the code, starting from the finding's test.",
    ),
    "behaviour_change": (
        "behaviour-change",
        "warning",
        "Behaviour changed, and no test asks for that",
        "Add a test if the change is meant, and repair the code if it is not.",
    ),
    "test_gap": (
        "weakened-test",
        "note",
        "A test got weaker",
        "Restore what it checked, or check that in another test.",
    ),
}
# The same by the mutant's fate. Accepted survivors are not raised.
_MUTANT_RULES = {
    "survived": (
        "survived",
        "warning",
        "The tests do not notice a change here",
        "Add a test that fails when the code is changed in this way.",
    ),
    "reached by no test": (
        "no-coverage",
        "warning",
        "No test reaches this code",
        "Add a test that runs this code and checks its result.",
    ),
    "possibly equivalent": (
        "possibly-equivalent",
        "note",
        "A change here made no difference on any input tried",
        "Simplify the code, or accept the mutant with a reason.",
    ),
}
_STATUSES = {
    "killed": "Killed",
    "timeout": "Timeout",
    "survived": "Survived",
    "no_coverage": "NoCoverage",
    "error": "RuntimeError",
    "not_run": "Pending",
}


def sarif(result: Result) -> dict[str, Any]:
    """A run's findings and survivors, for code scanning."""
    raised = [mutant for mutant in result.audit.mutants if wording.fate(mutant) in _MUTANT_RULES]
    raised.sort(key=lambda mutant: not mutant.is_gap)
    caveats = wording.not_checked(result)
    if len(raised) > MOST_RESULTS:
        caveats.append(f"Only {MOST_RESULTS:,} of {len(raised):,} survivors are listed.")
    subfolder = result.snapshot.subfolder if result.snapshot else ""
    rules = [
        {
            "id": rule,
            "shortDescription": {"text": title},
            "fullDescription": {"text": f"{title}."},
            "help": {"text": remedy},
            "defaultConfiguration": {"level": level},
        }
        for rule, level, title, remedy in (*_MUTANT_RULES.values(), *_FINDING_RULES.values())
    ]
    # A change has one result for each line, as its report has. An audit has every survivor.
    leads = {each.mutants[0] for each in result.findings if each.mutants}
    raised = [
        m for m in raised if result.job == "audit" or m.id in leads or not (leads and m.is_gap)
    ]
    placed = [each for each in findings.listed(result) if each.file and not each.mutants]
    results = [
        *(_finding(each, subfolder) for each in placed if each.kind in _FINDING_RULES),
        *(_survivor(mutant, subfolder) for mutant in raised[:MOST_RESULTS]),
    ]
    invocation = {
        "executionSuccessful": result.status in (Status.VERIFIED, Status.GAP),
        "toolExecutionNotifications": [
            {"level": "note", "message": _message(f"Not checked: {caveat}")} for caveat in caveats
        ],
    }
    run = {
        "tool": {"driver": {"name": "Traceback", "version": __version__, "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "invocations": [invocation],
        "results": results[:MOST_RESULTS],
        "properties": {
            "run": result.run,
            "status": result.status,
            "score": result.score,
            "headline": f"{findings.lead(result)} {wording.headline(result)}.",
        },
    }
    return {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [run],
    }


def _finding(found: Finding, subfolder: str) -> dict[str, Any]:
    rule, level, _, _ = _FINDING_RULES[found.kind]
    location = {
        "artifactLocation": _artifact(found.file or "", subfolder),
        "region": {"startLine": found.line or 1},
    }
    return {
        "ruleId": rule,
        "level": level,
        "message": _message(found.message),
        "locations": [{"physicalLocation": location}],
        "partialFingerprints": _fingerprints("tracebackFinding/v1", found.id),
    }


def _fingerprints(name: str, identity: str) -> dict[str, str]:
    """Identifies a result across commits. Code scanning reads only the second key.

    Its value is our own id, since a hash of the line would merge the line's mutants.
    """
    return {name: identity, "primaryLocationLineHash": f"{identity}:1"}


def _artifact(file: str, subfolder: str) -> dict[str, str]:
    path = posixpath.join(subfolder, file)
    return {"uri": quote(path, errors="surrogateescape"), "uriBaseId": "%SRCROOT%"}


def _survivor(mutant: Mutant, subfolder: str) -> dict[str, Any]:
    rule, level, _, _ = _MUTANT_RULES[wording.fate(mutant)]
    location = {
        "artifactLocation": _artifact(mutant.file, subfolder),
        "region": {
            "startLine": mutant.line,
            "startColumn": mutant.column,
            "endLine": mutant.end_line,
            "endColumn": mutant.end_column,
        },
    }
    change = one_line("`{}` to `{}`".format(*mutant.abridged(80)))
    return {
        "ruleId": rule,
        "level": level,
        "message": _message(f"Changing {change} goes unnoticed. {wording.mutant_note(mutant)}"),
        "locations": [{"physicalLocation": location}],
        "partialFingerprints": _fingerprints("tracebackMutant/v1", mutant.id),
        "properties": {"mutant": mutant.id, "operator": mutant.operator},
    }


def _message(text: str) -> dict[str, str]:
    """Escapes text for a SARIF message, where braces are placeholders and `[a](b)` is a link."""
    text = one_line(text, 1000).replace("{", "{{").replace("}", "}}")
    return {"text": text.replace("](", "] (")}


def mutation_report(result: Result, sources: Sources) -> dict[str, Any]:
    """An audit in the format that Stryker's viewers read."""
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
