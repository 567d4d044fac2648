"""What earlier audits found.

A verdict is reused only while its inputs are unchanged. After that it is still worth having: the
test that killed a mutant last time is tried first, and usually settles it in a millisecond.
"""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import nullcontext
from functools import cache, partial

from traceback_bot.domain.mutant import Mutant
from traceback_bot.domain.patch import Patch
from traceback_bot.domain.trial import Baseline
from traceback_bot.mutation.inputs import digest_inputs
from traceback_bot.store import cache as store
from traceback_bot.testrun import open_engine
from traceback_bot.workspace.lab import Lab


class Memory:
    def __init__(self, lab: Lab, key: str) -> None:
        self._project, self._key = lab.project.folder, key
        self._entries = cache(partial(store.load, self._project))

    def recall(self, mutants: Iterable[Mutant]) -> dict[str, Mutant]:
        recalled = {}
        for mutant in mutants:
            entry = self._entries(mutant.file).get(mutant.id)
            if entry is None or entry.key != self._key:
                continue
            fields = entry._asdict() | {"tests_run": tuple(entry.tests_run)}
            del fields["key"]
            recalled[mutant.id] = mutant.model_copy(update=fields)
        return recalled

    def killers(self, mutant: Mutant) -> tuple[str, ...]:
        entry = self._entries(mutant.file).get(mutant.id)
        return (entry.killed_by,) if entry and entry.killed_by else ()

    def remember(self, mutants: Iterable[Mutant]) -> None:
        files: defaultdict[str, dict[str, store.Entry]] = defaultdict(dict)
        for m in mutants:
            if m.caught or m.missed:
                tests = list(m.tests_run), m.tests_run_count
                entry = store.Entry(self._key, m.verdict, m.killed_by, *tests, m.confirmed)
                if entry != self._entries(m.file).get(m.id):
                    files[m.file][m.id] = self._entries(m.file)[m.id] = entry
        for file, entries in files.items():
            store.save(self._project, file, entries)


def open_memory(lab: Lab, patch: Patch, baseline: Baseline) -> Memory:
    def make() -> nullcontext[Memory]:
        trace = open_engine(lab, patch, baseline).trace
        return nullcontext(Memory(lab, digest_inputs(lab, trace, baseline)))

    return lab.keep(("verdicts", patch), make)
