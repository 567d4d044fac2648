"""The two sources of bugs with a known truth: a designed corpus, and faults put into a project."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from traceback_bot.bench.records import Bug, Judgement
from traceback_bot.bench.subject import commit_of, patch_after
from traceback_bot.bench.symptom import Candidate, judge_against_original, make_bug
from traceback_bot.domain.base import Frozen
from traceback_bot.domain.errors import UsageError
from traceback_bot.domain.mutant import Mutant
from traceback_bot.domain.patch import NO_CHANGE, Edit, Patch
from traceback_bot.domain.project import Project
from traceback_bot.domain.ticket import Call
from traceback_bot.domain.trial import Baseline
from traceback_bot.testrun import open_engine
from traceback_bot.verify.regression import take_baseline
from traceback_bot.workspace.syntax import mutants
from traceback_bot.workspace.workspace import Workspace

# A corpus whose bugs a person chose: each is one replacement, and the calls that may show it.


class _Module(Frozen):
    file: str
    setup: str
    calls: tuple[str, ...]
    bugs: dict[str, tuple[str, str]]  # by name: the right text, and the wrong


class _Corpus(Frozen):
    modules: tuple[_Module, ...]


def designed_bugs(workspace: Workspace, corpus: Mapping[str, Any], name: str) -> list[Candidate]:
    try:
        modules = _Corpus.model_validate(corpus).modules
    except ValidationError as error:
        where = ".".join(map(str, error.errors()[0]["loc"]))
        raise UsageError(f"{name} has no usable `{where}`; see docs/bench.md.") from None
    candidates = []
    for module in modules:
        text = workspace.read(module.file) or ""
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


# Bugs put into a working project, whose own code is then the judge.

_TRIES_FOR_EACH_BUG = 15


@dataclass
class Injected:
    workspace: Workspace
    total: int
    seed: int
    paths: Sequence[str] = ()
    designed: Sequence[Candidate] = ()  # in place of mutants

    @cached_property
    def baseline(self) -> Baseline:
        return take_baseline(self.workspace)

    def bugs(self, known: list[Bug]) -> Iterator[Bug]:
        yield from known[: self.total]
        missing, made = self.total - len(known), {bug.id for bug in known}
        candidates = (list(self.designed) or self._mutants()) if missing > 0 else []
        start = max((n + 1 for n, each in enumerate(candidates) if each.id in made), default=0)
        for candidate in candidates[start : self._most_tries]:
            if missing and (bug := make_bug(self.workspace, self.baseline, candidate, self.seed)):
                missing -= 1
                yield bug

    def _mutants(self) -> list[Candidate]:
        workspace = self.workspace
        files = [file for file in workspace.source_files() if self._is_wanted(file)]
        engine = open_engine(workspace, NO_CHANGE, self.baseline)
        reached = [
            mutant
            for mutant in mutants(workspace, NO_CHANGE, files)
            if not mutant.import_time and engine.tests_reaching(mutant.file, [mutant.line])
        ]
        dealt = islice(deal(reached, random.Random(self.seed)), self._most_tries)
        return [Candidate(each.id, Patch.of(each.edit), each.line, each.operator) for each in dealt]

    @property
    def _most_tries(self) -> int:
        return _TRIES_FOR_EACH_BUG * self.total + 50

    def _is_wanted(self, file: str) -> bool:
        folders = [Path(path) for path in self.paths]
        return not folders or any(Path(file).is_relative_to(folder) for folder in folders)

    def stage(self, bug: Bug, history: Path) -> tuple[Project, str | None]:
        return self.workspace.project, commit_of(self.workspace, bug.patch, history)

    def judge(self, bug: Bug, diff: bytes) -> Judgement:
        patch = patch_after(self.workspace, bug.patch, diff)
        # A seed of its own, so that its inputs are not those that the bot tried.
        return judge_against_original(
            self.workspace, self.baseline, bug, patch, abs(self.seed) + 2**32
        )


def deal(found: Sequence[Mutant], rng: random.Random) -> Iterator[Mutant]:
    """The operators take turns, each in the function that has had the fewest.

    Drawn at random, most bugs would be a value turned into None, which every line offers.
    """
    hands: dict[str, list[Mutant]] = defaultdict(list)
    for mutant in rng.sample(found, len(found)):
        hands[mutant.operator].append(mutant)
    order = rng.sample(sorted(hands), len(hands))
    turns: Counter[tuple[str, str]] = Counter()
    while order := [operator for operator in order if hands[operator]]:
        for hand in map(hands.__getitem__, order):
            counts = [turns[each.file, each.function] for each in hand]
            chosen = hand.pop(counts.index(min(counts)))
            turns[chosen.file, chosen.function] += 1
            yield chosen
