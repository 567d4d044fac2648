"""Finds a change inside an `if` that seems to make up for a fault in its condition.

When the wrong inputs enter a branch, a change inside it can cope with them, and so lose whatever
the branch was there for.
"""

import re
from collections.abc import Sequence

from traceback_bot.domain.patch import Edit, Patch
from traceback_bot.domain.text import split_lines
from traceback_bot.testrun import Engine
from traceback_bot.workspace.syntax import mutants
from traceback_bot.workspace.workspace import Workspace


def suspect_condition(
    workspace: Workspace, engine: Engine, tests: Sequence[str], file: str, repaired: str
) -> int | None:
    """Its line. The engine has the code before the change, on which `tests` fail.

    Either the tests needed the condition and no longer do, or the change only converts a value
    for an example that would pass if it skipped the branch.
    """
    text = workspace.read(file, engine.trace.patch) or ""
    change = Edit.between(file, text, repaired)
    line = _heading(text, change)
    found = mutants(workspace, engine.trace.patch, [file], {file: [line]}) if line else ()
    forced = {m.replacement: m.edit for m in found if m.operator == "condition_removed"}
    always, never = forced.get("True"), forced.get("False")
    if not (always and never) or always.end > change.start:
        return None
    skips = tests and _only_converts(text, change)
    if skips and engine.run(Patch.of(never), tests).outcome == "passed":
        return line
    [(_, alone)] = engine.run_mutants([(Patch.of(always), ())])
    is_needed = alone.outcome == "failed"
    return line if is_needed and engine.run(Patch.of(change, always)).outcome == "passed" else None


def _only_converts(text: str, change: Edit) -> bool:
    """As from `items` to `list(items)`."""
    start, end = text.rfind("\n", 0, change.start) + 1, (text + "\n").find("\n", change.end)
    old, new = text[start:end], text[start : change.start] + change.text + text[change.end : end]
    calls = re.finditer(r"\b\w+\(([\w.]+)\)", new)
    return any(new[: call.start()] + call[1] + new[call.end() :] == old for call in calls)


def _heading(text: str, change: Edit) -> int | None:
    """The line of the `if` whose own block holds all of the change."""
    above = split_lines(text[: change.start])[:-1]
    rest = split_lines(text)[len(above) :]
    changed = rest[: len(split_lines(text[change.start : change.end]))]
    depth = min((_depth(line) for line in changed if line.strip()), default=0)
    for number, line in reversed(list(enumerate(above, 1))):
        if line.strip()[:1] not in ("", "#") and _depth(line) < depth:
            return number if re.match(r"\s*(el)?if\b", line) else None
    return None


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip())
