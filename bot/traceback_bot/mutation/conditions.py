"""Finds a change inside an `if` that seems to make up for a fault in its condition.

When the wrong inputs enter a branch, a change inside it can cope with them, and so lose whatever
the branch was there for.
"""

from collections.abc import Sequence

from traceback_bot.domain.patch import Edit, Patch
from traceback_bot.testrun import Engine
from traceback_bot.workspace.syntax import mutants
from traceback_bot.workspace.workspace import Workspace


def suspect_condition(
    workspace: Workspace, engine: Engine, tests: Sequence[str], file: str, repaired: str
) -> int | None:
    """The line of the `if` around a change, if its condition may hold the real fault.

    The engine has the code before the change, on which `tests` fail. The condition is suspect if
    the suite needed it before and passes without it now, or if the change only converts a value,
    for tests that would pass if they skipped the branch.
    """
    text = workspace.read(file, engine.trace.patch) or ""
    change = Edit.between(file, text, repaired)
    around = workspace.ask("syntax.enclosing_if", text=text, start=change.start, end=change.end)
    if around is None:
        return None
    line: int = around["line"]
    found = mutants(workspace, engine.trace.patch, [file], {file: [around["condition_line"]]})
    forced = {m.replacement: m.edit for m in found if m.operator == "condition_removed"}
    always, never = forced.get("True"), forced.get("False")
    if not (always and never) or always.end > change.start:
        return None
    skips = tests and workspace.ask("syntax.only_converts", old=text, text=repaired)
    if skips and engine.run(Patch.of(never), tests).outcome == "passed":
        return line
    [(_, alone)] = engine.run_mutants([(Patch.of(always), ())])
    is_needed = alone.outcome == "failed"
    return line if is_needed and engine.run(Patch.of(change, always)).outcome == "passed" else None
