"""Asks the probe about source text: its mutants, its outline and its changed functions.

The project's own interpreter parses it, so its syntax may be newer than the bot's.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

from traceback_bot.domain.errors import Blocked
from traceback_bot.domain.mutant import Aside, Mutant
from traceback_bot.domain.outline import Definition, Outline, Read
from traceback_bot.domain.patch import NO_CHANGE, Patch
from traceback_bot.workspace.limits import oversize
from traceback_bot.workspace.workspace import Workspace


def mutants(
    workspace: Workspace,
    patch: Patch,
    files: Iterable[str],
    lines: Mapping[str, Collection[int]] | None = None,
) -> tuple[Mutant, ...]:
    """Every mutant of the files, or only those that touch the given lines."""
    found: list[Mutant] = []
    problems = []
    for file in _python(files):
        wanted = None if lines is None else sorted(lines.get(file, ()))
        text = workspace.read(file, patch)
        if not text or wanted == []:
            continue
        if problem := oversize(text):
            problems.append(f"{file} has no mutants, as {problem}")
            continue
        reply = workspace.ask("syntax.mutants", file=file, text=text, lines=wanted)
        found += map(Mutant.model_validate, reply["mutants"])
        if reply["error"]:
            problems.append(_unparsed(file, reply["error"]))
    if problems and not found:
        raise Blocked("unreadable_source", f"{problems[0]}; mend it, or name other files.")
    workspace.not_checked += [f"{problem}." for problem in problems]
    return tuple(found)


def mutants_of_change(
    workspace: Workspace, before: Patch, after: Patch, files: Iterable[str]
) -> tuple[Mutant, ...]:
    """The mutants of the changed expressions or, for a pure deletion, of the function around it.

    A change inside a comparison or condition brings in all of it. `removes_condition` is set only
    where the removed condition is one that changed, and `aside` where a survivor would be no gap of
    the change's own.
    """
    found: list[Mutant] = []
    likenesses: dict[str, str] = {}
    old: Counter[str] = Counter()
    asides: dict[str, Aside] = {}
    for versions in _versions(workspace, before, after, files):
        reply = workspace.ask("syntax.mutants_of_change", **versions)
        found += map(Mutant.model_validate, reply["mutants"])
        likenesses |= reply["likenesses"]
        old.update(reply["old_likenesses"])
        asides |= dict.fromkeys(reply["rewording"], "message")
        if reply["error"]:
            workspace.not_checked.append(f"{_unparsed(versions['file'], reply['error'])}.")
    # Counted over all files, since code may have moved from one to another.
    brought = Counter(likenesses.values()) - old
    asides |= {each.id: "old" for each in found if likenesses[each.id] not in brought}
    return tuple(each.model_copy(update={"aside": asides.get(each.id)}) for each in found)


def outline(workspace: Workspace, file: str, patch: Patch = NO_CHANGE) -> Outline:
    reply = workspace.ask("syntax.outline", file=file, text=workspace.read(file, patch) or "")
    return Outline.model_validate(reply)


def reads(workspace: Workspace, file: str, patch: Patch = NO_CHANGE) -> dict[int, list[Read]]:
    """The names that each line of a file reads."""
    reply = workspace.ask("syntax.reads", text=workspace.read(file, patch) or "")
    return {int(line): list(map(Read.model_validate, found)) for line, found in reply.items()}


def files_defining(
    workspace: Workspace, names: Collection[str], patch: Patch = NO_CHANGE
) -> list[str]:
    """The source files that have a function, class or constant with one of these names."""
    found = []
    for file in _python(workspace.source_files(patch)):
        text = workspace.read(file, patch) or ""
        if any(name in text for name in names):
            defined = workspace.ask("syntax.defined_names", text=text)
            found += [file] * any(name in names for name in defined)
    return found


def changed_functions(
    workspace: Workspace, before: Patch, after: Patch, files: Iterable[str]
) -> tuple[Definition, ...]:
    """The functions that differ between two versions, as they stand in `after`.

    Changed code outside functions gives a `<module>` entry. Comments, layout, docstrings and
    annotations are no change.
    """
    return tuple(
        Definition.model_validate(record)
        for versions in _versions(workspace, before, after, files)
        for record in workspace.ask("syntax.changed_functions", **versions)
    )


def syntax_error(workspace: Workspace, file: str, text: str) -> str | None:
    error = workspace.ask("syntax.error", file=file, text=text)
    return None if error is None else str(error)


def _python(files: Iterable[str]) -> list[str]:
    return [file for file in dict.fromkeys(files) if file.endswith(".py")]


def _versions(
    workspace: Workspace, before: Patch, after: Patch, files: Iterable[str]
) -> Iterator[dict[str, Any]]:
    for file in _python(files):
        old, text = workspace.read(file, before) or "", workspace.read(file, after) or ""
        if old != text:
            yield {"file": file, "old": old, "text": text}


def _unparsed(file: str, error: str) -> str:
    return f"{file} has no mutants, as it does not parse ({error})"
