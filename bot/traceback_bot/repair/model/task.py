"""The repairer's prompts: the first, from the brief alone, and those after each attempt."""

import re
from collections.abc import Sequence

from traceback_bot.config.settings import Mode
from traceback_bot.domain.patch import NO_CHANGE
from traceback_bot.domain.proposal import Attempt, Message
from traceback_bot.domain.ticket import Example
from traceback_bot.llm.request import clip, estimate_prompt, estimate_tokens
from traceback_bot.repair.interface import RepairBrief
from traceback_bot.repair.locate import tests_pinning
from traceback_bot.repair.model.listing import Listing, Sources
from traceback_bot.repair.model.look import api_listing, sample_tests
from traceback_bot.repair.model.prompt import opening, render
from traceback_bot.repair.model.runs import Evidence, may_try
from traceback_bot.repair.model.suspects import FUNCTION_KINDS, suspect_listing, suspects_for
from traceback_bot.repair.model.written_tests import appears_in
from traceback_bot.workspace.workspace import Workspace
from traceback_bot.writing import example_as_test

# The repairer's first prompt. It is built from the brief alone, which holds no sealed case.

_PACKAGING = ("pyproject.toml", "setup.cfg", "setup.py")
_SUPPORTED = re.compile(
    r"""(?:requires-python|python_requires) *= *["']?([<>=!~][-<>=!~\d.*, ]{1,80})"""
)


def first_prompt(
    workspace: Workspace, brief: RepairBrief, mode: Mode, tokens: int
) -> list[Message]:
    """In `auto`, code that fits is only read, and code that does not comes with a recording."""
    sources = Sources(workspace, brief.test_patch)
    suspects = suspects_for(workspace, brief)
    settings = workspace.settings
    system = render(
        "repairer_system",
        allowed=settings.allow,
        may_rewind=settings.rewind,
        may_try=may_try(workspace, mode),
        calls=settings.max_calls,
    )
    leaders = " ".join(f"{suspect.definition.name}()" for suspect in suspects[:2])
    title = brief.reading.text.partition("\n")[0]
    tests = show_tests(sources, brief.tests, tokens // 8)
    variables = {
        "report": clip(brief.reading.text, tokens // 7),
        "python": python_version(workspace),
        "tests": tests,
        "failure": brief.failure
        and clip(_visible(brief.failure.text or brief.failure.message), tokens // 16),
        "others": sample_tests(
            Sources(workspace, NO_CHANGE),
            f"{title} {leaders}",
            tokens // 12,
            tests_pinning(workspace, brief.test_patch, brief.baseline, suspects),
        ),
        "examples": show_cases(brief.examples, tests, tokens // 12),
    }

    def build(evidence: str) -> tuple[list[Message], bool]:
        bare = render("repairer_task", **variables, whole=False, source="", evidence=evidence)
        room = tokens - estimate_prompt(opening(system, bare))
        while True:  # a listing's own count leaves out the blank lines between its parts
            listing = suspect_listing(sources, suspects, room, brief.failure)
            source = listing.render() or api_listing(sources, brief.reading.text + tests, room)
            functions = [s.definition for s in suspects if s.definition.kind in FUNCTION_KINDS]
            whole = bool(functions) and all(map(listing.shows, functions))
            task = render(
                "repairer_task", **variables, whole=whole, source=source, evidence=evidence
            )
            excess = estimate_prompt(opening(system, task)) - tokens
            if excess <= 0 or room <= 0:
                return opening(system, task), whole
            room -= excess + estimate_tokens(source) // 100

    if mode in ("auto", "read"):
        prompt, whole = build("")
        if whole or mode == "read":
            return prompt
    return build(Evidence(workspace, brief, recorded=mode != "stepwise").describe(tokens // 7))[0]


def _visible(text: str) -> str:
    """An unprintable character in a result may be the very fault."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f]", lambda found: repr(found[0])[1:-1], text)


def show_tests(sources: Sources, tests: Sequence[str], tokens: int) -> str:
    """Their ids, and their source with the helpers and fixtures of their own files."""
    listing = Listing(sources, tokens)
    for test in tests:
        file, *names = test.partition("[")[0].split("::")
        if not file.endswith(".py"):
            continue
        for definition in sources[file].named(".".join(names)):
            if not listing.add_whole(definition):
                listing.add_around(file, definition.lines, 0)
            listing.add_helpers(definition)
    return f"{clip(', '.join(tests), 100)}\n\n{listing.render()}".strip()


def show_cases(examples: Sequence[Example], seen: str, tokens: int) -> str:
    """Those that are not in `seen` already."""
    unseen = [case for case in examples if not appears_in(case, seen)]
    code = clip(example_as_test("cases", unseen), tokens) if unseen else ""
    return render("cases", code=code)


def python_version(workspace: Workspace) -> str:
    """The one that runs the tests, and those that the project says it supports."""
    running = ".".join(map(str, workspace.python_version))
    declared = (_SUPPORTED.search(workspace.read(file) or "") for file in _PACKAGING)
    found = next(filter(None, declared), None)
    return f"{running}; the project supports {found[1].strip()}" if found else running


# What the repairer is told after an attempt: what was tried, and what the runs showed.

_MOST_ATTEMPTS = 5
_OUTCOMES = {
    "accepted": "It passed.",
    "no_patch": "No edit was made.",
    "out_of_bounds": "It was refused: it changes what a repair may not.",
    "still_fails": "It does not meet the test and the cases.",
    "breaks_tests": "It breaks tests that passed before.",
    "lucky_pass": "It passed the tests that you saw, but is wrong on an input that you did not.",
}


def checkpoint(conversation: Sequence[Message]) -> tuple[Message, ...]:
    """The instructions and the task, which every later prompt starts with."""
    return tuple(conversation[:2])


def steer(
    workspace: Workspace,
    brief: RepairBrief,
    attempts: Sequence[Attempt],
    *,
    rewound: bool = True,
    given_up: str = "",
) -> str:
    """Unless `rewound`, the conversation still holds the edits, so only the outcome is told."""
    tried = [
        {
            "summary": attempt.proposal.summary,
            "diff": _diff(workspace, brief, attempt),
            "outcome": _OUTCOMES[attempt.verdict],
            "feedback": attempt.feedback if attempt.proposal.patch else "",
        }
        for attempt in attempts[-_MOST_ATTEMPTS:]
    ]
    test = "".join(edit.text for edit in brief.test_patch.edits) or "\n".join(brief.tests)
    return render("steering", attempts=tried, rewound=rewound, given_up=given_up, test=test)


def _diff(workspace: Workspace, brief: RepairBrief, attempt: Attempt) -> str:
    if attempt.verdict == "out_of_bounds":  # it may name a path that cannot be written
        return ""
    diff = workspace.diff(attempt.proposal.patch, on=brief.test_patch).decode(errors="replace")
    return "\n".join(
        row for row in diff.split("\n") if not row.startswith(("diff --git", "--- a/"))
    )
