"""An audit's survivors as SARIF 2.1.0, for code scanning."""

import posixpath
from typing import Any
from urllib.parse import quote

from traceback_bot import __version__
from traceback_bot.domain.mutant import Mutant
from traceback_bot.domain.result import Result
from traceback_bot.domain.status import Status
from traceback_bot.report import wording
from traceback_bot.report.plain import one_line

MOST_RESULTS = 25_000  # GitHub rejects a run with more

# By the mutant's fate: the rule's id, level, title and remedy. Accepted survivors are not raised.
_RULES = {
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


def sarif(result: Result) -> dict[str, Any]:
    raised = [mutant for mutant in result.audit.mutants if wording.fate(mutant) in _RULES]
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
        for rule, level, title, remedy in _RULES.values()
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
        "results": [_finding(mutant, subfolder) for mutant in raised[:MOST_RESULTS]],
        "properties": {"run": result.run, "status": result.status, "score": result.audit.score},
    }
    return {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [run],
    }


def _finding(mutant: Mutant, subfolder: str) -> dict[str, Any]:
    rule, level, _, _ = _RULES[wording.fate(mutant)]
    path = posixpath.join(subfolder, mutant.file)
    location = {
        "artifactLocation": {
            "uri": quote(path, errors="surrogateescape"),
            "uriBaseId": "%SRCROOT%",
        },
        "region": {
            "startLine": mutant.line,
            "startColumn": mutant.column,
            "endLine": mutant.end_line,
            "endColumn": mutant.end_column,
        },
    }
    change = f"`{one_line(mutant.original, 80)}` to `{one_line(mutant.replacement, 80)}`"
    return {
        "ruleId": rule,
        "level": level,
        "message": _message(f"Changing {change} goes unnoticed. {wording.mutant_note(mutant)}"),
        "locations": [{"physicalLocation": location}],
        "partialFingerprints": {"tracebackMutant/v1": mutant.id},
        "properties": {"mutant": mutant.id, "operator": mutant.operator},
    }


def _message(text: str) -> dict[str, str]:
    """In a SARIF message, braces are placeholders and `[text](target)` is a link."""
    text = one_line(text, 1000).replace("{", "{{").replace("}", "}}")
    return {"text": text.replace("](", "] (")}
