"""The audit job: mutants of a diff, of some paths or of the whole project."""

import math
import os
import random
from collections.abc import Collection, Sequence
from difflib import get_close_matches
from fnmatch import fnmatchcase
from functools import partial
from hashlib import blake2b
from pathlib import Path
from time import monotonic

from traceback_bot.domain.errors import Blocked, UsageError
from traceback_bot.domain.mutant import Audit, Mutant
from traceback_bot.domain.patch import NO_CHANGE
from traceback_bot.domain.text import count, roughly
from traceback_bot.domain.ticket import Request
from traceback_bot.domain.trial import Baseline
from traceback_bot.jobs.context import JobContext, establish_baseline
from traceback_bot.jobs.strength import settle_audit
from traceback_bot.mutation import audit_mutants
from traceback_bot.mutation.audit import accepted_in
from traceback_bot.mutation.cache import open_memory, recall_baseline
from traceback_bot.testrun import warm_up
from traceback_bot.workspace.syntax import mutants
from traceback_bot.workspace.versions import Versions
from traceback_bot.workspace.workspace import Workspace

_MUTANTS_A_STEP = 2500  # what a resumed run may have to do again
_MUTANTS_A_SAMPLE = 40


def run_audit(context: JobContext) -> None:
    workspace, request = context.workspace, context.request
    accepted_in(workspace, NO_CHANGE)  # a mistake in that file is told before the long part
    warm_up(workspace)
    audit = _plan_audit(workspace, request)
    context.learn(audit=audit)
    if not audit.mutants and not _may_be_source(workspace, request):
        context.learn(change="nothing")
        return
    context.keep_sources(NO_CHANGE)
    workspace.prove_isolation(dict.fromkeys(mutant.file for mutant in audit.mutants))
    confirm = request.confirm or bool(request.base)
    recall = partial(recall_baseline, workspace) if request.cache else None
    baseline = establish_baseline(
        context, mutants=len(audit.mutants), confirm=confirm, recall=recall
    )
    if baseline.also_source:
        audit = _plan_audit(workspace, request)
        context.learn(audit=audit)
        context.keep_sources(NO_CHANGE)
    if not audit.mutants:
        context.learn(change="nothing")
        return
    if not baseline.passed:
        problem = "pytest finds no test that runs"
        for first in baseline.set_aside[:1]:
            problem = f"No test passes ({first.test}: {first.detail})"
        remedy = "make `python -m pytest` pass, or point to the tests with --pytest-args"
        if "connect" in problem.lower() and not workspace.settings.network:
            remedy = "if the tests need a service such as a database, set `network: true`"
        raise Blocked("no_passing_tests", f"{problem}, so no mutant could be noticed; {remedy}.")
    audit = _run_in_steps(context, audit, baseline, confirm)
    settle_audit(context, NO_CHANGE, audit, baseline, close=request.close_gaps)
    if request.cache and context.evidence.audit and not request.close_gaps:
        # Kills may have been confirmed since.
        open_memory(workspace, baseline).remember(context.evidence.audit.mutants)


def _run_in_steps(context: JobContext, audit: Audit, baseline: Baseline, confirm: bool) -> Audit:
    """Runs the mutants, in steps small enough that a resumed run loses little."""
    request, total, left = context.request, len(audit.mutants), audit.mutants
    # No estimate can rule out that time runs short, and then the score needs a fair sample.
    if math.isfinite(context.workspace.clock.remaining()):
        left = _as_samples(left)
    paces: list[float] = []  # seconds a mutant, in each step that ran in this sitting

    def run(mutants: Sequence[Mutant]) -> Audit:
        began = monotonic()
        part = audit_mutants(
            context.workspace, NO_CHANGE, mutants, baseline, confirm=confirm, cache=request.cache
        )
        paces.append((monotonic() - began) / len(mutants))
        return part

    for start in range(0, total, _MUTANTS_A_STEP):
        mutants = left[:_MUTANTS_A_STEP]
        text = f"Running mutants {start + 1:,} to {start + len(mutants):,} of {total:,}"
        if len(mutants) == total:
            text = f"Running {count(total, 'mutant')}"
        if paces:
            text += f" (about {roughly(sum(paces) / len(paces) * len(left))} left at this pace)"
        part = context.step("audit", f"from {start}", text, Audit, partial(run, mutants))
        caveats = tuple(dict.fromkeys(audit.not_checked + part.not_checked))
        totals = {"cached": audit.cached + part.cached, "not_checked": caveats}
        audit = audit.updated(part.mutants).model_copy(update=totals)
        context.learn(audit=audit)
        # A step that an earlier sitting finished may have had them in another order.
        taken = {mutant.id for mutant in part.mutants}
        left = tuple(mutant for mutant in left if mutant.id not in taken)
    return audit


def _as_samples(mutants: tuple[Mutant, ...]) -> tuple[Mutant, ...]:
    """Reorders mutants so that, if time runs out, those that ran are a sample of all files."""
    rounds = list(range(len(mutants) // _MUTANTS_A_SAMPLE + 1))
    random.Random(0).shuffle(rounds)
    return tuple(mutant for first in rounds for mutant in mutants[first :: len(rounds)])


def _plan_audit(workspace: Workspace, request: Request) -> Audit:
    """The mutants that the request is about, or its shard of them, with none of them run."""
    files = _named_files(workspace, request.paths) if request.paths else workspace.source_files()
    lines = _changed_lines(workspace, request.base) if request.base else None
    found = mutants(workspace, NO_CHANGE, [f for f in files if lines is None or f in lines], lines)
    if request.shard is None:
        return Audit(mutants=found)
    number, count = request.shard
    if not 1 <= number <= count:
        raise UsageError(f"There is no shard {number}/{count}; write I/N with I from 1 to N.")
    scope = blake2b(digest_size=8)
    for file in workspace.files():
        if file.endswith(".py"):
            scope.update((workspace.read(file) or "").encode(errors="replace"))
    scope.update(" ".join(mutant.id for mutant in found).encode())
    # Dealt out like cards, so that slow and quick functions are shared evenly.
    return Audit(mutants=found[number - 1 :: count], shard=request.shard, scope=scope.hexdigest())


def _may_be_source(workspace: Versions, request: Request) -> bool:
    """Whether the scope holds Python that only a run of the tests can show to be source."""
    files = {file for file in workspace.python_files() if workspace.kind(file) != "source"}
    if request.paths:
        files &= {file for path in request.paths for file in _python_under(workspace, path)}
    if request.base:
        files &= _changed_lines(workspace, request.base).keys()
    return bool(files)


def _changed_lines(workspace: Versions, base: str) -> dict[str, Collection[int]]:
    return {
        change.file: change.added_lines
        for change in workspace.changes_since(workspace.merge_base(base))
    }


def _named_files(workspace: Versions, paths: Sequence[str]) -> list[str]:
    return sorted({file for path in paths for file in _files_under(workspace, path)})


def _files_under(workspace: Versions, given: str) -> list[str]:
    python = _python_under(workspace, given)
    # Scripts and examples are left out of a folder that has source, but can be asked for.
    chosen = [file for file in python if workspace.kind(file) == "source"] or [
        file for file in python if workspace.kind(file) != "test"
    ]
    if not chosen:
        raise UsageError(f"{given} holds no Python source to mutate; name the code, not its tests.")
    return chosen


def _python_under(workspace: Versions, given: str) -> list[str]:
    folder = workspace.project.folder
    place = folder / given.replace("\\", "/")
    path = os.path.relpath(place.parent.resolve() / place.name, folder)
    if Path(path).parts[:1] == ("..",):
        raise UsageError(f"{given} lies outside {folder}; name the project with --repo.")
    prefix = "" if path == "." else f"{path}/"
    matches = [
        f for f in workspace.files() if f == path or f.startswith(prefix) or fnmatchcase(f, path)
    ]
    if not matches:
        near = get_close_matches(path, workspace.source_files(), n=1)
        remedy = f"did you mean {near[0]}?" if near else "name a file that git does not ignore."
        raise UsageError(f"The project has no {given}; {remedy}")
    return [file for file in matches if file.endswith(".py")]
