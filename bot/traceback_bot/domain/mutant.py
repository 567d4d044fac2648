"""Mutants and their verdicts."""

from collections import Counter
from collections.abc import Iterable
from typing import Literal

from traceback_bot.domain.base import Frozen
from traceback_bot.domain.patch import Edit, Patch

Verdict = Literal["killed", "survived", "timeout", "no_coverage", "error", "not_run"]
# Why a survivor is no gap in a change: it only rewords a message, or the old code had it too.
Aside = Literal["message", "old"]
HUNDREDS = 300  # distinct inputs with no difference, after which none is expected
# A missed boundary or branch is most often a real gap; a changed string is least often one.
_MOST_TELLING = ("boundary", "comparison", "condition", "logic", "number", "arithmetic", "return")


class Mutant(Frozen):
    """One small deliberate fault, and what the tests made of it.

    Lines and columns count characters from 1, and the end is exclusive.
    """

    id: str
    file: str
    line: int
    column: int
    end_line: int
    end_column: int
    replacement: str
    operator: str
    verdict: Verdict = "not_run"
    killed_by: str | None = None

    start: int  # the same span as offsets, as in Edit
    end: int
    original: str
    function: str = ""  # qualified name; empty at module level
    import_time: bool = False  # at module or class level
    removes_condition: bool = False
    tests_run: tuple[str, ...] = ()  # for a survivor: the first tests that missed it
    tests_run_count: int = 0
    confirmed: bool = False  # a fresh process gave the verdict
    accepted: str | None = None  # the maintainer's reason
    possibly_equivalent: bool = False
    inputs_reached: int = 0  # distinct generated inputs that reached it with no difference
    aside: Aside | None = None
    killer_is_offered: bool = False  # a flagged test, which the project does not have yet
    skipped: str | None = None  # a model's reason for writing it no test, never evidence

    @property
    def is_off_by_one(self) -> bool:
        return self.operator in ("boundary", "number", "slice")

    @property
    def edit(self) -> Edit:
        return Edit(file=self.file, start=self.start, end=self.end, text=self.replacement)

    def abridged(self, longest: int) -> tuple[str, str]:
        """The original and the replacement, each on one short line that shows where they differ."""
        old, new = (" ".join(code.split()) for code in (self.original, self.replacement))
        differs_at = Edit.between("", old, new).start
        is_cut_off = max(len(old), len(new)) > longest and differs_at > longest // 2
        start = differs_at - longest // 3 if is_cut_off else 0
        old, new = (
            "..." * bool(start) + code[start:][:longest] + "..." * (len(code) > start + longest)
            for code in (old, new)
        )
        return old, new

    def as_a_change(self, longest: int) -> str:
        """What it does, in words that can follow "no test notices"."""
        if self.operator == "argument_dropped":
            given, kept = (
                Counter(" ".join(code.split()).rstrip(",").split(", "))
                for code in (self.original, self.replacement)
            )
            dropped = ", ".join((given - kept).elements())
            if 0 < len(dropped) <= longest:
                return f"the argument `{dropped}` being left out"
        return "`{}` becoming `{}`".format(*self.abridged(longest))

    @property
    def caught(self) -> bool:
        return self.verdict in ("killed", "timeout")

    @property
    def missed(self) -> bool:
        return self.verdict in ("survived", "no_coverage")

    @property
    def is_gap(self) -> bool:
        """Whether the tests missed it, and nothing excuses that."""
        is_excused = self.accepted is not None or self.possibly_equivalent or self.aside
        return self.missed and not is_excused

    @property
    def counts(self) -> bool:
        """Whether it counts towards the score: it has a verdict, and is not accepted or aside."""
        return self.caught or (self.missed and self.accepted is None and not self.aside)


class Audit(Frozen):
    """The mutants of one audit, and its score."""

    mutants: tuple[Mutant, ...] = ()
    shard: tuple[int, int] | None = None
    scope: str = ""  # a digest of the code and of all shards' mutants; shards of one audit share it
    missing_shards: tuple[int, ...] = ()  # after a merge
    cached: int = 0  # verdicts that were taken from the cache
    not_checked: tuple[str, ...] = ()

    def updated(self, mutants: Iterable[Mutant]) -> "Audit":
        """A copy in which these replace the mutants that have their ids."""
        newer = {mutant.id: mutant for mutant in mutants}
        return self.model_copy(update={"mutants": tuple(newer.get(m.id, m) for m in self.mutants)})

    @property
    def gaps(self) -> tuple[Mutant, ...]:
        return tuple(mutant for mutant in self.mutants if mutant.is_gap)

    @property
    def score(self) -> float | None:
        """The percentage that the project's own tests catch, of the mutants that count."""
        caught, counted = self.tally
        return 100 * caught / counted if counted else None

    @property
    def tally(self) -> tuple[int, int]:
        """How many mutants the project's own tests catch, and how many count."""
        counted = [mutant for mutant in self.mutants if mutant.counts]
        return sum(m.caught and not m.killer_is_offered for m in counted), len(counted)

    @property
    def best_score(self) -> float | None:
        """The score with the offered tests, and without possibly equivalent survivors."""
        caught = sum(mutant.caught for mutant in self.mutants)
        return 100 * caught / (caught + len(self.gaps)) if caught or self.gaps else None

    @property
    def undecided(self) -> int:
        return sum(not (mutant.caught or mutant.missed) for mutant in self.mutants)


def together(mutants: Iterable[Mutant]) -> Patch:
    """One patch with as many of the mutants as do not overlap.

    Its edits go from the end of each file, so that none moves another.
    """
    kept: list[Mutant] = []
    for mutant in sorted(mutants, key=lambda each: (each.file, -each.start, each.end)):
        is_apart = not kept or mutant.file != kept[-1].file or mutant.end < kept[-1].start
        kept += [mutant] if is_apart else []
    return Patch.of(*(mutant.edit for mutant in kept))


def most_useful_first(gaps: Iterable[Mutant]) -> list[Mutant]:
    """Sorts survivors in the order that a maintainer should see them, where not all fit."""
    return sorted(gaps, key=_usefulness)


def _usefulness(mutant: Mutant) -> tuple[bool, int, int, str, int]:
    """A sort key. Lines that tests run but do not check come first: coverage shows the others."""
    kind = next((i for i, name in enumerate(_MOST_TELLING) if name in mutant.operator), 99)
    return mutant.verdict != "survived", kind, -mutant.tests_run_count, mutant.file, mutant.start
