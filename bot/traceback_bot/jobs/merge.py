"""Puts the shards of one audit together, as a run of its own."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from traceback_bot.domain.errors import UsageError
from traceback_bot.domain.evidence import Evidence, findings_from
from traceback_bot.domain.mutant import Audit
from traceback_bot.domain.result import Result
from traceback_bot.domain.status import Status
from traceback_bot.jobs.status import decide
from traceback_bot.store import history
from traceback_bot.store.files import write_atomically
from traceback_bot.store.journal import Journal
from traceback_bot.store.runs import RunFolder

_Shards = dict[RunFolder, Result]
_PATCHED_FILE = re.compile(rb"^diff --git .*$", re.MULTILINE)


def merge_shards(folders: Sequence[Path | str]) -> Result:
    """Merges shards, each given as a run's id, its folder, or a folder of such folders.

    A shard that is missing or unfinished is reported, and keeps the result from being Verified.
    """
    shards = _read([run for folder in folders for run in _runs_in(folder)])
    source, first = next(iter(shards.items()))
    audit = _merged_audit(list(shards.values()))
    merged = RunFolder.new()
    with merged.locked():
        created = source.state().created
        request = created["request"] | {"shard": None}
        journal = Journal(merged.journal)
        journal.record("created", data=created | {"request": request})
        fields = _status(audit) | _gap_tests(shards, merged)
        caveats = [caveat for result in shards.values() for caveat in result.not_checked]
        if fields["flagged_tests"] and not fields["patch"]:
            caveats.append("The shards add tests to the same file, so apply each shard's patch.")
        set_aside = {entry.test: entry for r in shards.values() for entry in r.set_aside}
        result = first.model_copy(
            update=fields
            | {
                "run": merged.run,
                "audit": audit,
                "findings": findings_from(Evidence(audit=audit), [*audit.not_checked, *caveats]),
                "not_checked": tuple(dict.fromkeys([*audit.not_checked, *caveats])),
                "set_aside": tuple(set_aside.values()),
                "tests_passed": max(result.tests_passed for result in shards.values()),
                "seconds": max(result.seconds for result in shards.values()),
                "model_calls": sum(result.model_calls for result in shards.values()),
                "tokens": sum((r.tokens for r in list(shards.values())[1:]), first.tokens),
            }
        )
        merged.save_sources({k: v for folder in shards for k, v in folder.sources().items()})
        ending = {"status": result.status, "reason": result.reason, "final": not result.out_of_time}
        journal.record("finished", stage="status", text=result.message, data=ending)
        merged.save_result(result)
    if not audit.missing_shards:
        history.record(result)
    return result


def _runs_in(folder: Path | str) -> list[RunFolder]:
    path = Path(folder)
    if path.is_dir() and not RunFolder(path).exists():
        runs = [RunFolder(found.parent.resolve()) for found in sorted(path.rglob("journal.jsonl"))]
        if not runs:
            raise UsageError(f"{folder} holds no run; name the folders of `audit --shard` runs.")
        return runs
    return [RunFolder.find(folder)]


def _read(folders: list[RunFolder]) -> _Shards:
    """The shards' results, in order. Of two runs of one shard, the later counts."""
    latest: dict[int, tuple[RunFolder, Result]] = {}
    results = {folder: folder.result() for folder in folders}
    for folder, result in sorted(results.items(), key=lambda item: item[1].started):
        if folder.state().request.shard is None:
            raise UsageError(f"{folder.path} is not a shard; merge only `audit --shard I/N` runs.")
        if result.audit.shard:  # one that was killed has no findings, and counts as missing
            latest[result.audit.shard[0]] = folder, result
    if not latest:
        raise UsageError("None of these shards has a result; resume them, or run them again.")
    audits = [result.audit for _, result in latest.values()]
    if len({(audit.scope, audit.shard and audit.shard[1]) for audit in audits}) > 1:
        raise UsageError(
            "These shards are not of one audit; run all on the same code, with the same paths and"
            " the same N."
        )
    return dict(latest[number] for number in sorted(latest))


def _merged_audit(results: list[Result]) -> Audit:
    audits = [result.audit for result in results]
    present = dict(audit.shard for audit in audits if audit.shard)
    count = max(present.values())
    missing = tuple(number for number in range(1, count + 1) if number not in present)
    caveats = [f"Shard {number}/{count} is missing, with its mutants." for number in missing]
    caveats += [
        f"Shard {result.audit.shard[0]}/{count} did not finish. {result.message}"
        for result in results
        if result.audit.shard and result.status not in (Status.VERIFIED, Status.GAP)
    ]
    # Undoes the dealing, so that mutants come in the order of an audit without shards.
    dealt = [(n, turn, m) for turn, a in enumerate(audits) for n, m in enumerate(a.mutants)]
    return Audit(
        mutants=tuple(mutant for *_, mutant in sorted(dealt, key=lambda card: card[:2])),
        scope=audits[0].scope,
        missing_shards=missing,
        cached=sum(audit.cached for audit in audits),
        not_checked=tuple(caveats),
    )


def _status(audit: Audit) -> dict[str, Any]:
    evidence = Evidence(audit=audit, change="code" if audit.mutants else "nothing")
    decision = decide("audit", evidence)
    if audit.missing_shards and decision.status is Status.VERIFIED:
        return decide("audit", Evidence()).as_fields() | {"message": audit.not_checked[0]}
    return decision.as_fields()


def _gap_tests(shards: _Shards, merged: RunFolder) -> dict[str, Any]:
    """The shards' flagged tests, as one patch."""
    diffs = [folder.diff().read_bytes() for folder, result in shards.items() if result.patch]
    files = [name for diff in diffs for name in _PATCHED_FILE.findall(diff)]
    flagged = tuple(test for result in shards.values() for test in result.flagged_tests)
    if not diffs or len(files) > len(set(files)):
        return {"patch": None, "flagged_tests": flagged}
    write_atomically(merged.diff(), b"".join(diffs))
    return {"patch": str(merged.diff()), "flagged_tests": flagged}
