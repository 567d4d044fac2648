"""Bugs put into a working project, whose own code is then the judge."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

from traceback_bot.bench.judge import judge_against_original
from traceback_bot.bench.records import Bug, Judgement
from traceback_bot.bench.subject import commit_of, patch_after
from traceback_bot.bench.symptom import Candidate, make_bug
from traceback_bot.domain.mutant import Mutant
from traceback_bot.domain.patch import NO_CHANGE, Patch
from traceback_bot.domain.project import Project
from traceback_bot.domain.trial import Baseline
from traceback_bot.testrun import open_engine
from traceback_bot.verify.baseline import take_baseline
from traceback_bot.workspace.lab import Lab
from traceback_bot.workspace.syntax import mutants

_TRIES_FOR_EACH_BUG = 15


@dataclass
class Injected:
    lab: Lab
    total: int
    seed: int
    paths: Sequence[str] = ()
    designed: Sequence[Candidate] = ()  # in place of mutants

    @cached_property
    def baseline(self) -> Baseline:
        return take_baseline(self.lab)

    def bugs(self, known: list[Bug]) -> Iterator[Bug]:
        yield from known[: self.total]
        missing, made = self.total - len(known), {bug.id for bug in known}
        candidates = (list(self.designed) or self._mutants()) if missing > 0 else []
        start = max((n + 1 for n, each in enumerate(candidates) if each.id in made), default=0)
        for candidate in candidates[start : self._most_tries]:
            if missing and (bug := make_bug(self.lab, self.baseline, candidate, self.seed)):
                missing -= 1
                yield bug

    def _mutants(self) -> list[Candidate]:
        lab = self.lab
        files = [file for file in lab.source_files() if self._is_wanted(file)]
        engine = open_engine(lab, NO_CHANGE, self.baseline)
        reached = [
            mutant
            for mutant in mutants(lab, NO_CHANGE, files)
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
        return self.lab.project, commit_of(self.lab, bug.patch, history)

    def judge(self, bug: Bug, diff: bytes) -> Judgement:
        patch = patch_after(self.lab, bug.patch, diff)
        # A seed of its own, so that its inputs are not those that the bot tried.
        return judge_against_original(self.lab, self.baseline, bug, patch, abs(self.seed) + 2**32)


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
