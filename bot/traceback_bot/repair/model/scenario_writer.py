"""Asks for scenarios aimed at a change: uses of the code whose behaviour it may have altered."""

from collections.abc import Sequence
from dataclasses import dataclass

from traceback_bot.domain.patch import NO_CHANGE, Patch
from traceback_bot.domain.proposal import Message
from traceback_bot.domain.trial import Baseline
from traceback_bot.llm.request import clip, estimate_prompt
from traceback_bot.repair.model.dialogue import Dialogue, NoUsableReply, Overflow
from traceback_bot.repair.model.listing import Listing, Sources
from traceback_bot.repair.model.prompt import opening, render
from traceback_bot.repair.model.relevance import sample_tests
from traceback_bot.repair.model.replies import Decision
from traceback_bot.repair.model.task import python_version
from traceback_bot.repair.model.written_tests import Written
from traceback_bot.testrun import open_engine
from traceback_bot.workspace.syntax import changed_functions
from traceback_bot.workspace.workspace import Workspace


@dataclass(frozen=True)
class ScenarioBrief:
    before: Patch
    change: Patch  # goes on top of `before`, and gives the snapshot
    description: str
    own_tests: Sequence[str]  # those that fail without the change
    baseline: Baseline


def write_scenarios(workspace: Workspace, dialogue: Dialogue, brief: ScenarioBrief) -> str:
    """Asks for the scenarios, and returns them as a test module, or nothing."""
    while dialogue.calls_left:
        dialogue.begin(_prompt(workspace, brief, dialogue.budget))
        try:
            return dialogue.decide(("tests", "none"), _module)
        except NoUsableReply:
            workspace.not_checked.append("The model gave no usable scenarios.")
            break
        except Overflow:
            dialogue.shrink()
    return ""


def _prompt(workspace: Workspace, brief: ScenarioBrief, tokens: int) -> Sequence[Message]:
    before, change = brief.before, brief.change
    engine = open_engine(workspace, NO_CHANGE, brief.baseline)
    sources, system = Sources(workspace, NO_CHANGE), render("scenario_system")
    functions = changed_functions(workspace, before, NO_CHANGE, change.files)
    names = " ".join(f"{function.qualname}()" for function in functions)
    reaching = [test for f in functions for test in engine.tests_reaching(f.file, f.lines[1:])]
    variables = {
        "python": python_version(workspace),
        "description": clip(brief.description, tokens // 10),
        "diff": clip(workspace.diff(change, on=before).decode(errors="replace"), tokens // 3),
        "tests": sample_tests(sources, names, tokens // 4, [*brief.own_tests, *reaching]),
        "own_tests": list(dict.fromkeys(test.partition("[")[0] for test in brief.own_tests))[:10],
    }
    bare = opening(system, render("scenario_task", **variables, source=""))
    listing = Listing(sources, (tokens - estimate_prompt(bare)) * 9 // 10)
    for function in (each for each in functions if each.kind != "module"):
        listing.add_whole(function)
        listing.add_names_used(function)
    return opening(system, render("scenario_task", **variables, source=listing.render()))


def _module(decision: Decision) -> str:
    if decision.action == "none":
        return ""
    written = Written(decision.required_code())
    return written.alone(written.test_functions())
