"""Runs generated calls on any version of the code, without a process start for each version."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from traceback_bot.calls.outcome import Input, Outcome
from traceback_bot.domain.patch import Patch
from traceback_bot.workspace.lab import Lab
from traceback_bot.workspace.probe import Probe, ProbeDied

QUICK_SECONDS = 0.1  # of CPU time, for each call
NO_SANDBOX = "needs a sandbox, or allow-unsandboxed"


class Spot(NamedTuple):
    """An expression, as in a Mutant. With no columns, the statement on the line."""

    file: str
    line: int
    column: int = 0
    end_line: int = 0
    end_column: int = 0


class Version:
    """Changed modules are laid over a shared worktree on import; only other changes need another.

    An outcome's `spots` are the places in `spots` that the call evaluated.
    """

    def __init__(self, lab: Lab, patch: Patch, spots: Sequence[Spot] = ()) -> None:
        self.lab, self.patch, self.spots = lab, patch, tuple(spots)
        self._texts: dict[str, str] = {}
        on_disk = set()
        for file in patch.files:
            old, new = lab.read(file), lab.read(file, patch)
            if file.endswith(".py") and old is not None and new is not None:
                self._texts[file] = new
            elif lab.kind(file) != "test":
                on_disk.add(file)
        self._base = Patch.of(*(edit for edit in patch.edits if edit.file in on_disk))

    def run(self, inputs: Sequence[Input], **options: Any) -> list[Outcome]:
        """`options` are those of the probe's `execute.Options`, and `hash_seed`."""
        if not inputs:
            return []
        if not self.lab.may_run_generated:
            return [Outcome(kind="unmeasured", message=NO_SANDBOX)] * len(inputs)
        hash_seed = options.pop("hash_seed", None)
        usual = {"seconds": QUICK_SECONDS, "deep": True, "max_hangs": 4, "text_limit": 2000}
        key = ("values.stage", self._base, threading.get_ident())
        probe = self.lab.keep(key, lambda: _stage(self.lab, self._base))
        try:
            reports = probe.ask(
                "values.run",
                calls=[each[:2] for each in inputs],
                options={**usual, **options, "guarded": True},
                texts=self._texts,
                spots=self.spots,
                hash_seed=hash_seed,
            )
        except ProbeDied:
            self.lab.drop(key)
            return [Outcome(kind="unmeasured", message="ends the process")] * len(inputs)
        return [Outcome.model_validate(report) for report in reports]


@contextmanager
def _stage(lab: Lab, patch: Patch) -> Iterator[Probe]:
    with lab.tree(patch) as tree, lab.probe(tree, offline=True) as probe:
        yield probe
