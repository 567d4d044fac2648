"""Writes the repairer's prompts: the first one, and what it is told after each attempt.

The first is built from the brief alone, which holds no sealed case. It shows the likeliest
functions whole, and the rest in outline.
"""

import re
from collections.abc import Sequence
from itertools import accumulate, islice

from traceback_bot.config.settings import Mode
from traceback_bot.domain.outline import Definition, Suspect
from traceback_bot.domain.patch import NO_CHANGE
from traceback_bot.domain.proposal import Attempt, Message
from traceback_bot.domain.ticket import Example
from traceback_bot.domain.trial import Failure
from traceback_bot.llm.request import clip, estimate_prompt, estimate_tokens
from traceback_bot.repair.interface import RepairBrief
from traceback_bot.repair.locate import FUNCTION_KINDS, suspects_for, tests_pinning
from traceback_bot.repair.model.listing import Listing, Sources
from traceback_bot.repair.model.prompt import opening, render
from traceback_bot.repair.model.relevance import api_listing, sample_tests
from traceback_bot.repair.model.runs import Evidence, may_try
from traceback_bot.repair.model.written_tests import appears_in
from traceback_bot.workspace.syntax import reads
from traceback_bot.workspace.versions import Versions
from traceback_bot.workspace.workspace import Workspace
from traceback_bot.writing import example_as_test

_PACKAGING = ("pyproject.toml", "setup.cfg", "setup.py")
_SUPPORTED = re.compile(
    r"""(?:requires-python|python_requires) *= *["']?([<>=!~][-<>=!~\d.*, ]{1,80})"""
)

_MOST_ATTEMPTS = 5
_OUTCOMES = {
    "accepted": "It passed.",
    "no_patch": "No edit was made.",
    "out_of_bounds": "It was refused: it changes what a repair may not.",
    "still_fails": "It does not meet the test and the cases.",
    "breaks_tests": "It breaks tests that passed before.",
    "lucky_pass": "It passed the tests that you saw, but a check on other inputs sent it back.",
}

_MOST_SUSPECTS = 80
_KEPT_FOR_CONTEXT = 0.12
_SMALL_FILE = 120  # lines
_LEADING = 3
_FRAMES = 2  # the innermost of a traceback, which are shown whatever their rank
_WITH_CALLERS, _MOST_CALL_SITES = 2, 4
_TINY, _LONG = 0.02, 0.25  # shares of the budget
_WAIT = 8  # places in the order


def first_prompt(
    workspace: Workspace, brief: RepairBrief, mode: Mode, tokens: int
) -> list[Message]:
    """Builds the first prompt. In `auto` mode, code that does not fit comes with a recording."""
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
            listing = _suspect_listing(sources, suspects, room, brief.failure)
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
    """Escapes unprintable characters, since one in a result may be the very fault."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f]", lambda found: repr(found[0])[1:-1], text)


def _suspect_listing(
    sources: Sources, suspects: Sequence[Suspect], tokens: int, failure: Failure | None = None
) -> Listing:
    """Lists the suspects' source, and then as much of what surrounds them as fits."""
    suspects = suspects[:_MOST_SUSPECTS]
    reserve = int(tokens * _KEPT_FOR_CONTEXT)
    listing = Listing(sources, tokens - reserve)
    frames = (
        [f for f in failure.frames if sources.workspace.kind(f[0]) == "source"] if failure else []
    )
    for file, line, _ in frames[-_FRAMES:]:
        listing.add_around(file, [line], 3)
    for rank, suspect in _in_turn(sources, suspects, tokens):
        definition = suspect.definition
        if definition.kind in ("module", "class"):
            listing.add_around(definition.file, _hottest(suspect)[:8], 1)
        elif definition.kind == "constant" and rank >= _LEADING:
            listing.add_constant(definition)
        elif listing.add_whole(definition) or listing.add_whole(definition, 1):
            continue
        elif rank < _LEADING:
            _add_hottest(listing, suspect)
    listing.room += reserve
    functions = [each.definition for each in suspects if each.definition.kind in FUNCTION_KINDS]
    whole = [each for each in functions if listing.shows(each)]
    for definition in whole[:_LEADING]:
        listing.add_names_used(definition)
    for definition in whole[:_WITH_CALLERS]:
        _add_callers(listing, definition, reserve // (2 * _WITH_CALLERS))
    for definition in functions:
        listing.add_header(definition)
    for rank, definition in enumerate(whole):
        listing.add_names_used(definition, all_imports=rank < _LEADING)
    # A budget is a cap, not a target: the code around the leaders gets little of what is left.
    listing.room = min(listing.room, 2 * reserve)
    _add_surroundings(listing, whole[:_LEADING])
    _add_small_project(listing)
    return listing


def _in_turn(
    sources: Sources, suspects: Sequence[Suspect], tokens: int
) -> list[tuple[int, Suspect]]:
    """Orders the suspects, with their ranks. A long runner-up waits, and a tiny one goes early."""

    def turn(entry: tuple[int, Suspect]) -> int:
        rank, definition = entry[0], entry[1].definition
        source = sources[definition.file]
        code = "".join(source.lines[number - 1] for number in source.abridged(definition))
        share = estimate_tokens(code) / tokens
        if share < _TINY and definition.kind in FUNCTION_KINDS:
            return min(rank, _LEADING + rank // 4)
        return rank + _WAIT * (rank > 0 and share > _LONG)

    return sorted(enumerate(suspects), key=turn)


def _hottest(suspect: Suspect) -> list[int]:
    return sorted(suspect.lines, key=lambda line: -suspect.lines[line])


def _add_hottest(listing: Listing, suspect: Suspect) -> None:
    """Adds the likeliest lines of a function that is too long to show, in half of the room."""
    with listing.within((listing.room + 1) // 2):
        listing.add_around(suspect.definition.file, _hottest(suspect), 2)


def _add_callers(listing: Listing, callee: Definition, tokens: int) -> None:
    """Adds the lines that call it by name, its own file first: a repair must suit them too."""
    sources = listing.sources
    owner, _, name = callee.qualname.rpartition(".")
    name = owner.rpartition(".")[2] if name == "__init__" else name
    sites = (
        (file, number)
        for file in sorted(sources.source_files(), key=lambda file: file != callee.file)
        if f"{name}(" in sources.read(file)
        for number, found in sorted(reads(sources.workspace, file, sources.patch).items())
        if any(each.is_called and each.name == name for each in found)
        if sources[file].outline.at(number) != callee
    )
    with listing.within(tokens):
        for file, number in islice(sites, _MOST_CALL_SITES):
            listing.add_around(file, [number], 1)


def _add_surroundings(listing: Listing, leaders: Sequence[Definition]) -> None:
    for definition in leaders:
        listing.add_helpers(definition)
    for definition in leaders[:1]:
        source = listing.sources[definition.file]
        if len(source.lines) > _SMALL_FILE or not listing.add_file(definition.file):
            for owner in source.named(definition.qualname.rpartition(".")[0]):
                listing.add_outline(owner)


def _add_small_project(listing: Listing) -> None:
    """Adds all of the source if it fits, since a failure hides the code that would run next."""
    sources = listing.sources
    files = sources.source_files()
    sizes = accumulate(estimate_tokens(sources.read(file)) for file in files)
    if listing.files and all(size <= listing.room for size in sizes):
        for file in files:
            listing.add_file(file)


def steer(
    versions: Versions,
    brief: RepairBrief,
    attempts: Sequence[Attempt],
    *,
    rewound: bool = True,
    given_up: str = "",
) -> str:
    """Tells the repairer what was tried, and what the runs showed.

    Unless `rewound`, the conversation still holds the edits, so only the outcome is told.
    """
    tried = [
        {
            "summary": attempt.proposal.summary,
            "diff": _diff(versions, brief, attempt),
            "outcome": _OUTCOMES[attempt.verdict],
            "feedback": attempt.feedback if attempt.proposal.patch else "",
        }
        for attempt in attempts[-_MOST_ATTEMPTS:]
    ]
    test = "".join(edit.text for edit in brief.test_patch.edits) or "\n".join(brief.tests)
    return render("steering", attempts=tried, rewound=rewound, given_up=given_up, test=test)


def _diff(versions: Versions, brief: RepairBrief, attempt: Attempt) -> str:
    if attempt.verdict == "out_of_bounds":  # it may name a path that cannot be written
        return ""
    diff = versions.diff(attempt.proposal.patch, on=brief.test_patch).decode(errors="replace")
    return "\n".join(
        row for row in diff.split("\n") if not row.startswith(("diff --git", "--- a/"))
    )


def checkpoint(conversation: Sequence[Message]) -> tuple[Message, ...]:
    """The instructions and the task, which every later prompt starts with."""
    return tuple(conversation[:2])


def show_tests(sources: Sources, tests: Sequence[str], tokens: int) -> str:
    """Shows the tests' ids, and their source with the helpers and fixtures of their own files."""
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
    """Shows, as a test, the examples that are not in `seen` already."""
    unseen = [case for case in examples if not appears_in(case, seen)]
    code = clip(example_as_test("cases", unseen), tokens) if unseen else ""
    return render("cases", code=code)


def python_version(workspace: Workspace) -> str:
    """The Python that runs the tests, and the versions that the project says it supports."""
    running = ".".join(map(str, workspace.python_version))
    declared = (_SUPPORTED.search(workspace.read(file) or "") for file in _PACKAGING)
    found = next(filter(None, declared), None)
    return f"{running}; the project supports {found[1].strip()}" if found else running
