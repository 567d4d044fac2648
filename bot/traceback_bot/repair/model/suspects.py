"""The source that the repairer starts from: the likeliest functions whole, the rest in outline."""

import re
from collections.abc import Sequence
from itertools import accumulate, islice

from traceback_bot.domain.outline import Definition, Suspect
from traceback_bot.domain.trial import Failure
from traceback_bot.llm.request import estimate_tokens
from traceback_bot.repair.interface import RepairBrief
from traceback_bot.repair.locate import rank_suspects
from traceback_bot.repair.model.listing import Listing, Sources
from traceback_bot.workspace.workspace import Workspace

FUNCTION_KINDS = ("function", "method")
_MOST_SUSPECTS = 80
_KEPT_FOR_CONTEXT = 0.12
_SMALL_FILE = 120  # lines
_LEADING = 3
_FRAMES = 2  # the innermost of a traceback, which are shown whatever their rank
_WITH_CALLERS, _MOST_CALL_SITES = 2, 4
_TINY, _LONG = 0.02, 0.25  # shares of the budget
_WAIT = 8  # places in the order


def suspects_for(workspace: Workspace, brief: RepairBrief) -> tuple[Suspect, ...]:
    return rank_suspects(
        workspace, brief.test_patch, brief.tests, brief.baseline, brief.reading, brief.failure
    )


def suspect_listing(
    sources: Sources, suspects: Sequence[Suspect], tokens: int, failure: Failure | None = None
) -> Listing:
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
    """With their ranks. A long runner-up waits, and a tiny one goes early, as it costs little."""

    def turn(entry: tuple[int, Suspect]) -> int:
        rank, definition = entry[0], entry[1].definition
        source = sources[definition.file]
        code = "".join(source.lines[number - 1] for number in source.abridged(definition))
        share = estimate_tokens(code) / tokens
        if share < _TINY and definition.kind in FUNCTION_KINDS:
            return min(rank, _LEADING + rank // 4)
        return rank + _WAIT * (rank > 0 and share > _LONG)

    return sorted(enumerate(suspects), key=turn)


def _add_callers(listing: Listing, callee: Definition, tokens: int) -> None:
    """The lines that call it by name, since a repair must suit them too. Its own file first."""
    sources = listing.sources
    owner, _, name = callee.qualname.rpartition(".")
    name = owner.rpartition(".")[2] if name == "__init__" else name
    call = re.compile(rf"(?<!def )(?<!class )\b{re.escape(name)}\(")
    sites = (
        (file, number)
        for file in sorted(sources.source_files(), key=lambda file: file != callee.file)
        if call.search(sources.read(file))
        for number, line in enumerate(sources[file].lines, 1)
        if call.search(line) and (holder := sources[file].outline.at(number)) != callee
        if number not in sources[file].docstring(holder)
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
    """All of the source if it fits, since a failure hides the code that would have run next."""
    sources = listing.sources
    files = sources.source_files()
    sizes = accumulate(estimate_tokens(sources.read(file)) for file in files)
    if listing.files and all(size <= listing.room for size in sizes):
        for file in files:
            listing.add_file(file)


def _add_hottest(listing: Listing, suspect: Suspect) -> None:
    """For a function that is too long to show: its likeliest lines, in half of the room."""
    with listing.within((listing.room + 1) // 2):
        listing.add_around(suspect.definition.file, _hottest(suspect), 2)


def _hottest(suspect: Suspect) -> list[int]:
    return sorted(suspect.lines, key=lambda line: -suspect.lines[line])
