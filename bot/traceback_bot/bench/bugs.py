"""Injects bugs into a working project, whose original code is then the judge of each repair.

The bugs are mutants, or come from a corpus in which a person has chosen each replacement.
"""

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
from traceback_bot.bench.symptom import Candidate, is_conclusive, make_bug
from traceback_bot.calls import Witness, check_examples
from traceback_bot.calls.comparison import Comparison, first_confirmed
from traceback_bot.domain.base import Frozen
from traceback_bot.domain.errors import UsageError
from traceback_bot.domain.mutant import Mutant
from traceback_bot.domain.patch import NO_CHANGE, Edit, Patch
from traceback_bot.domain.project import Project
from traceback_bot.domain.ticket import Call
from traceback_bot.domain.trial import Baseline
from traceback_bot.testrun import open_engine
from traceback_bot.verify.regression import take_baseline
from traceback_bot.workspace.syntax import changed_functions, mutants
from traceback_bot.workspace.versions import Versions
from traceback_bot.workspace.workspace import Workspace

_TRIES_FOR_EACH_BUG = 15
_JUDGED_INPUTS = 3000  # for each changed function


class _Module(Frozen):
    file: str
    setup: str
    calls: tuple[str, ...]
    bugs: dict[str, tuple[str, str]]  # by name: the right text, and the wrong


class _Corpus(Frozen):
    modules: tuple[_Module, ...]


@dataclass
class Injected:
    """The subject whose bugs are faults put into the project of `workspace`."""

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
        chosen = islice(interleave(reached, random.Random(self.seed)), self._most_tries)
        return [
            Candidate(each.id, Patch.of(each.edit), each.line, each.operator) for each in chosen
        ]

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
        return _judge_against_original(
            self.workspace, self.baseline, bug, patch, abs(self.seed) + 2**32
        )


def designed_bugs(versions: Versions, corpus: Mapping[str, Any], name: str) -> list[Candidate]:
    """Reads a corpus. Each bug is one replacement, with the calls that may show it."""
    try:
        modules = _Corpus.model_validate(corpus).modules
    except ValidationError as error:
        where = ".".join(map(str, error.errors()[0]["loc"]))
        raise UsageError(f"{name} has no usable `{where}`; see docs/bench.md.") from None
    candidates = []
    for module in modules:
        text = versions.read(module.file) or ""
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


def interleave(found: Sequence[Mutant], rng: random.Random) -> Iterator[Mutant]:
    """Orders mutants so that the operators take turns, each in the function that has had fewest.

    Drawn at random, most bugs would be a value turned into None, which every line offers.
    """
    by_operator: dict[str, list[Mutant]] = defaultdict(list)
    for mutant in rng.sample(found, len(found)):
        by_operator[mutant.operator].append(mutant)
    order = rng.sample(sorted(by_operator), len(by_operator))
    turns: Counter[tuple[str, str]] = Counter()
    while order := [operator for operator in order if by_operator[operator]]:
        for left in map(by_operator.__getitem__, order):
            counts = [turns[each.file, each.function] for each in left]
            chosen = left.pop(counts.index(min(counts)))
            turns[chosen.file, chosen.function] += 1
            yield chosen


def _judge_against_original(
    workspace: Workspace, baseline: Baseline, bug: Bug, patch: Patch, seed: int
) -> Judgement:
    """Compares repaired code with the original, on inputs that the repairer never saw.

    `patch` goes from the original code to the repaired code.
    """
    files = [file for file in patch.files if workspace.kind(file) == "source"]
    sides = ((NO_CHANGE, patch), (patch, NO_CHANGE))
    if len(files) == len(patch.files) and not any(
        changed_functions(workspace, *s, files) for s in sides
    ):
        return Judgement(verdict="right", identical=True)

    engine = open_engine(workspace, NO_CHANGE, baseline)
    if bug.shown:
        is_repaired = check_examples(workspace, patch, bug.shown[:1])[0].met
    else:
        is_repaired = engine.run(patch, bug.ticket.tests).outcome == "passed"
    if not is_repaired:
        return Judgement(verdict="unrepaired", why="The reported symptom is still there.")

    trial = engine.run(patch)
    if trial.outcome not in ("passed", "no_tests"):
        return Judgement(verdict="wrong", why=f"{trial.failed_test} passes on the original.")

    calls = [*(example.call for example in bug.shown), *bug.held_out]
    comparison = Comparison(
        workspace, patch, NO_CHANGE, files=files, calls=calls, baseline=baseline, seed=seed
    )
    comparison.explore(_JUDGED_INPUTS)
    telling = [each for each in comparison.differences if is_conclusive(each)]
    inputs = len(comparison.results)
    if found := first_confirmed(comparison.pair, telling):
        return Judgement(verdict="wrong", why=_described(found), inputs=inputs)
    others = [each for each in comparison.differences if not is_conclusive(each)]
    found = first_confirmed(comparison.pair, others, tries=3)
    return Judgement(verdict="right", inputs=inputs, aside=_described(found) if found else "")


def _described(found: Witness) -> str:
    ours, original = found.results
    return f"{found.text[:500]}: {ours[:200]}, where the original has {original[:200]}"
