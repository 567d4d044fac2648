"""A corpus whose bugs a person chose: each is one replacement, and the calls that may show it."""

from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError

from traceback_bot.bench.symptom import Candidate
from traceback_bot.domain.base import Frozen
from traceback_bot.domain.errors import UsageError
from traceback_bot.domain.patch import Edit, Patch
from traceback_bot.domain.ticket import Call
from traceback_bot.workspace.lab import Lab


class _Module(Frozen):
    file: str
    setup: str
    calls: tuple[str, ...]
    bugs: dict[str, tuple[str, str]]  # by name: the right text, and the wrong


class _Corpus(Frozen):
    modules: tuple[_Module, ...]


def designed_bugs(lab: Lab, corpus: Mapping[str, Any], name: str) -> list[Candidate]:
    try:
        modules = _Corpus.model_validate(corpus).modules
    except ValidationError as error:
        where = ".".join(map(str, error.errors()[0]["loc"]))
        raise UsageError(f"{name} has no usable `{where}`; see docs/bench.md.") from None
    candidates = []
    for module in modules:
        text = lab.read(module.file) or ""
        calls = [Call(setup=module.setup.strip(), expression=call) for call in module.calls]
        for bug, (right, wrong) in module.bugs.items():
            if text.count(right) != 1:
                raise UsageError(
                    f"The bug {bug} matches {module.file} {text.count(right)} times; make it match "
                    "once, and point --repo at the corpus's project."
                )
            start = text.index(right)
            edit = Edit(file=module.file, start=start, end=start + len(right), text=wrong)
            line = text.count("\n", 0, start) + 1
            candidates.append(Candidate(bug, Patch.of(edit), line, "designed", calls))
    return candidates
