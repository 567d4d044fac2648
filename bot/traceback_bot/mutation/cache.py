"""Reuses the verdicts of earlier audits while all that they depend on is unchanged.

If nothing at all has changed, the baseline and every verdict are reused, and no suite runs. After
a change the suite is traced again, and a verdict is reused if what it depends on is as it was.
Any other is still worth having: the test that killed a mutant last time is tried first, and a
survivor skips the tests that it passed and that have not changed.
"""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import nullcontext, suppress
from functools import cache, cached_property, partial

from traceback_bot.domain.errors import LimitReached
from traceback_bot.domain.mutant import Mutant
from traceback_bot.domain.patch import NO_CHANGE
from traceback_bot.domain.trial import Baseline, Trial
from traceback_bot.mutation.digests import (
    UNKNOWN,
    Basis,
    Dependencies,
    digest,
    digest_inputs,
    files_read,
    libraries_of,
)
from traceback_bot.store import cache as store
from traceback_bot.testrun import Engine, open_engine, run_suite
from traceback_bot.workspace.workspace import Workspace


def recall_baseline(workspace: Workspace) -> Baseline | None:
    """The last audit's baseline, if nothing has changed and the tests set aside still fail."""
    last = _last_suite_if_unchanged(workspace)
    failing = [each.test for each in last.baseline.set_aside if each.why == "fails"] if last else []
    # They may have lacked a service that is now there.
    return last.baseline if last and not run_suite(workspace, NO_CHANGE, failing).passed else None


def _last_suite_if_unchanged(workspace: Workspace) -> store.Suite | None:
    def make() -> nullcontext[store.Suite | None]:
        last = store.load_suite(workspace.project.folder)
        is_same = last and last.inputs == digest_inputs(workspace, last.libraries, last.read)
        return nullcontext(last if is_same else None)

    return workspace.keep("last suite", make)


class Memory:
    def __init__(self, workspace: Workspace, baseline: Baseline) -> None:
        self._workspace, self._baseline = workspace, baseline
        self._project = workspace.project.folder
        self._entries = cache(partial(store.load, self._project))
        self._fresh: dict[str, tuple[Mutant, Trial]] = {}  # how this audit judged each at first
        self._same_basis: dict[tuple[str, str], bool] = {}
        suite = _last_suite_if_unchanged(workspace)
        if suite is None or suite.baseline != baseline:
            trace = open_engine(workspace, NO_CHANGE, baseline).trace
            libraries, read = libraries_of(workspace, trace), files_read(trace)
            inputs = digest_inputs(workspace, libraries, read)
            suite = store.Suite(inputs=inputs, libraries=libraries, read=read, baseline=baseline)
            store.save_suite(self._project, suite)
        self._key = digest([suite.inputs, baseline.passed])

    @cached_property
    def _dependencies(self) -> Dependencies:
        return Dependencies(open_engine(self._workspace, NO_CHANGE, self._baseline))

    def recall(self, mutants: Iterable[Mutant]) -> dict[str, Mutant]:
        recalled = {}
        for mutant in mutants:
            if (entry := self._entries(mutant.file).get(mutant.id)) and self._holds(mutant, entry):
                fields = {name: getattr(entry, name) for name in store.OF_THE_MUTANT}
                recalled[mutant.id] = mutant.model_copy(update=fields)
        return recalled

    def _holds(self, mutant: Mutant, entry: store.Entry) -> bool:
        if entry.key == self._key:
            return True
        if not self._has_same_basis(mutant, entry):
            return False
        return not entry.passed or entry.passed == self._dependencies.passes(mutant)

    def _has_same_basis(self, mutant: Mutant, entry: store.Entry) -> bool:
        asked = mutant.id, entry.narrow_key
        if asked not in self._same_basis:
            basis = Basis(entry.functions, entry.is_wide, is_by_test=bool(entry.passed))
            today = self._dependencies.key(mutant, basis, entry.killed_by)
            self._same_basis[asked] = entry.narrow_key == today
        return self._same_basis[asked]

    def settled(self, mutant: Mutant) -> frozenset[str]:
        """The tests that an earlier audit shows to pass on the mutant."""
        entry = self._entries(mutant.file).get(mutant.id)
        if not (entry and entry.passed and self._has_same_basis(mutant, entry)):
            return frozenset()
        return self._dependencies.settled(mutant, entry.passed)

    def killers(self, mutant: Mutant) -> tuple[str, ...]:
        entry = self._entries(mutant.file).get(mutant.id)
        return (entry.killed_by,) if entry and entry.killed_by else ()

    def watch(self, engine: Engine) -> None:
        """Readies all that `remember` needs, since the project cannot be read once time is up."""
        engine.log_functions()
        self._dependencies  # noqa: B018

    def note(self, judged: Mutant, trial: Trial) -> None:
        self._fresh[judged.id] = judged, trial

    def remember(self, mutants: Iterable[Mutant]) -> None:
        files: defaultdict[str, dict[str, store.Entry]] = defaultdict(dict)
        with suppress(LimitReached):  # the audit's verdicts matter more than their entries
            for mutant in (each for each in mutants if each.caught or each.missed):
                known = self._entries(mutant.file)
                if (entry := self._entry(mutant, known.get(mutant.id))) != known.get(mutant.id):
                    files[mutant.file][mutant.id] = known[mutant.id] = entry
        for file, entries in files.items():
            store.save(self._project, file, entries)

    def _entry(self, mutant: Mutant, earlier: store.Entry | None) -> store.Entry:
        fields = {name: getattr(mutant, name) for name in store.OF_THE_MUTANT}
        first, trial = self._fresh.pop(mutant.id, (earlier, None))
        if not first or (first.verdict, first.killed_by) != (mutant.verdict, mutant.killed_by):
            basis = UNKNOWN  # a fresh process had the last word, and nothing watched it
        elif trial:
            basis = self._dependencies.basis_of(mutant, trial)
            if earlier and basis.functions is not None and mutant.missed and self.settled(mutant):
                # The tests that did not run again still take their detours.
                basis = basis._replace(functions=basis.functions.union(earlier.functions or ()))
        else:
            assert earlier
            return earlier._replace(key=self._key, **fields)
        narrow_key = self._dependencies.key(mutant, basis, mutant.killed_by)
        passed = self._dependencies.passes(mutant) if basis.is_by_test else frozenset()
        return store.Entry(self._key, narrow_key, basis.functions, passed, basis.is_wide, **fields)


def open_memory(workspace: Workspace, baseline: Baseline) -> Memory:
    return workspace.keep("verdicts", lambda: nullcontext(Memory(workspace, baseline)))
