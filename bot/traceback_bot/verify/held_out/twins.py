"""Finds a copy of the repaired code that the repair left as it was."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from traceback_bot.domain.lines import split_lines
from traceback_bot.domain.outline import Definition
from traceback_bot.domain.patch import Patch
from traceback_bot.workspace.lab import Lab
from traceback_bot.workspace.syntax import changed_functions, outline

_PROSE = re.compile(r'(?s)""".*?"""|\'\'\'.*?\'\'\'|(?<!\S)#[^\n]*')
_TOKEN = re.compile(r"\w+|[<>=!]=|\S")
_FEWEST_TOKENS, _MOST_TOKENS = 15, 2000  # shorter bodies are alike by chance
_ALIKE = 0.85


def unrepaired_twin(lab: Lab, before: Patch, after: Patch, files: Sequence[str]) -> str | None:
    """A function of the same name, such as an override, that is nearer the old code than the new.

    Inputs stay near those that reach the change, so they seldom find the same fault in a copy.
    """
    repaired = {(d.file, d.qualname): d for d in changed_functions(lab, before, after, files)}
    for old in changed_functions(lab, after, before, files):
        new, was = repaired.get((old.file, old.qualname)), _code(lab, before, old)
        if new is None or not _FEWEST_TOKENS <= len(was) <= _MOST_TOKENS:
            continue
        for twin in _namesakes(lab, after, old.name):
            if (twin.file, twin.qualname) in repaired:
                continue
            code = _code(lab, after, twin)
            likeness = _likeness(code, was)
            if likeness >= _ALIKE and likeness > _likeness(code, _code(lab, after, new)):
                return (
                    f"{twin.qualname} ({twin.file}:{twin.line}) is a near copy of the old"
                    f" {old.qualname}, and may have the same fault."
                )
    return None


def _namesakes(lab: Lab, patch: Patch, name: str) -> Iterator[Definition]:
    for file in lab.source_files(patch):
        if file.endswith(".py") and f"def {name}(" in (lab.read(file, patch) or ""):
            yield from (each for each in outline(lab, file, patch).functions if each.name == name)


def _code(lab: Lab, patch: Patch, function: Definition) -> list[str]:
    lines = split_lines(lab.read(function.file, patch) or "")
    body = "\n".join(lines[function.body_line - 1 : function.end_line])
    return _TOKEN.findall(_PROSE.sub("", body))


def _likeness(one: list[str], other: list[str]) -> float:
    return SequenceMatcher(None, one, other, autojunk=False).ratio()
