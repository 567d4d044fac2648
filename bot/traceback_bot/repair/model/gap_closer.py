"""Asks for tests that kill the mutants which survived."""

import re
from collections.abc import Sequence
from functools import partial

from traceback_bot.domain.errors import LimitReached
from traceback_bot.domain.mutant import Mutant
from traceback_bot.domain.outline import Definition
from traceback_bot.domain.proposal import Message
from traceback_bot.domain.text import lines_of
from traceback_bot.llm.request import clip, estimate_prompt
from traceback_bot.repair.interface import GapBrief, GapOffer, GapSkip
from traceback_bot.repair.model.dialogue import Dialogue, NoUsableReply, Overflow
from traceback_bot.repair.model.listing import Listing, SourceFile, Sources
from traceback_bot.repair.model.prompt import opening, render
from traceback_bot.repair.model.relevance import sample_tests
from traceback_bot.repair.model.replies import Claim, Decision
from traceback_bot.repair.model.task import python_version
from traceback_bot.repair.model.written_tests import Written
from traceback_bot.workspace.workspace import Workspace

_TOKENS_PER_MUTANT = 500  # of the prompt's budget, source included
_LONGEST_REASON = 200
_LONGEST_ENTRY_POINT = 120  # lines


def close_gaps(
    workspace: Workspace, dialogue: Dialogue, brief: GapBrief
) -> tuple[GapOffer | GapSkip, ...]:
    """Asks once for each batch of survivors, for as long as there are calls left."""
    sources = Sources(workspace, brief.patch)
    waiting = sorted(brief.survivors, key=lambda mutant: (mutant.file, mutant.start))
    offers: list[GapOffer | GapSkip] = []
    while waiting and dialogue.calls_left:
        batch = waiting[: dialogue.budget // _TOKENS_PER_MUTANT]
        dialogue.begin(_prompt(sources, brief, batch, dialogue.budget))
        try:
            offers += dialogue.decide(("tests", "none"), partial(_answers, batch))
        except NoUsableReply:
            break  # the gaps stay open, which the status reports
        except Overflow:
            dialogue.shrink()
            continue
        except LimitReached:
            if not offers:
                raise
            break
        waiting = waiting[len(batch) :]
    return tuple(offers)


def _prompt(
    sources: Sources, brief: GapBrief, mutants: Sequence[Mutant], tokens: int
) -> list[Message]:
    system = render("gap_system")
    functions = " ".join(f"{mutant.function}()" for mutant in mutants)
    ran = [test for mutant in mutants for test in mutant.tests_run]
    variables = {
        "python": python_version(sources.workspace),
        "mutants": [_describe(sources, mutant) for mutant in mutants],
        "tests": sample_tests(sources, functions, tokens // 6, ran),
        "refusals": brief.refusals[-3:],
    }
    bare = opening(system, render("gap_task", **variables, source=""))
    listing = Listing(sources, (tokens - estimate_prompt(bare)) * 9 // 10)
    holders = [sources[mutant.file].outline.at(mutant.line) for mutant in mutants]
    for mutant, holder in zip(mutants, holders, strict=True):
        if holder.kind == "module" or not listing.add_whole(holder):
            listing.add_around(mutant.file, [mutant.line], 8)
    for holder in holders:
        listing.add_names_used(holder)
        for function in _entry_points(sources[holder.file], holder, mutants):
            listing.add_header(function)
            if len(function.lines) <= _LONGEST_ENTRY_POINT:
                listing.add_whole(function, 4)
    return opening(system, render("gap_task", **variables, source=listing.render()))


def _describe(sources: Sources, mutant: Mutant) -> dict[str, str]:
    source = sources[mutant.file]
    old = source.text(range(mutant.line, mutant.end_line + 1))
    after = source.lines[mutant.end_line - 1][mutant.end_column - 1 :]
    new = old[: mutant.column - 1] + mutant.replacement + after
    # The same line may occur twice in a function.
    above = source.text(range(max(1, mutant.line - 1), mutant.line))
    below = source.text(range(mutant.end_line + 1, mutant.end_line + 2))
    parts = (" ", above), ("-", old), ("+", new), (" ", below)
    diff = [sign + line.rstrip() for sign, text in parts for line in lines_of(text)]
    module = sources.workspace.module_name(mutant.file) or mutant.file
    place = f"`{mutant.function}` of {module}" if mutant.function else module
    return {"place": place, "diff": clip("\n".join(diff), 200)}


def _entry_points(
    source: SourceFile, holder: Definition, mutants: Sequence[Mutant]
) -> list[Definition]:
    """The function's callers and constructor, and the methods that set what the mutants read."""
    lines = "".join(
        source.text(range(m.line, m.end_line + 1)) for m in mutants if m.line in holder.lines
    )
    sets = [f"{read} = " for read in re.findall(r"\bself\.\w+", lines)]
    owner = holder.qualname.rpartition(".")[0]
    return [
        function
        for function in source.outline.functions
        if f"{holder.name}(" in (code := source.text(function.lines))
        or (
            function.qualname.rpartition(".")[0] == owner
            and (function.name == "__init__" or any(each in code for each in sets))
        )
    ]


def _answers(mutants: Sequence[Mutant], decision: Decision) -> list[GapOffer | GapSkip]:
    reasons = {skip.mutant: " ".join(skip.why.split()) for skip in decision.skipped}
    skips = [
        GapSkip(mutant.id, why[:_LONGEST_REASON])
        for number, mutant in enumerate(mutants, 1)
        if (why := reasons.get(number))
    ]
    return [*_offers(mutants, decision), *skips]


def _offers(mutants: Sequence[Mutant], decision: Decision) -> list[GapOffer]:
    if decision.action == "none":
        return []
    written = Written(decision.required_code())
    claims = {claim.name: claim for claim in decision.tests}
    offers = []
    for test in written.test_functions():
        claim = claims.get(test.name, Claim(name=test.name))
        aimed = [m for number, m in enumerate(mutants, 1) if number in claim.kills] or mutants
        offers.append(
            GapOffer(
                name=test.name,
                code=written.alone([test]),
                why=" ".join(claim.why.split())[:_LONGEST_REASON] or "Pins present behaviour.",
                near=aimed[0].file,
                mutants=tuple(mutant.id for mutant in aimed),
                proposer="model",
            )
        )
    return offers
