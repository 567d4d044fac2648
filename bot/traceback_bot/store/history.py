"""Keeps each audit's score apart from its run, so that pruning runs leaves the trend."""

import json
import posixpath
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from traceback_bot.domain.base import Frozen
from traceback_bot.domain.result import Result
from traceback_bot.domain.status import Status
from traceback_bot.store.files import home
from traceback_bot.store.journal import refuse_newer

FORMAT = 1
WHOLE_PROJECT = "The whole project"


class Entry(Frozen):
    """One audit's line in the history."""

    format: int = FORMAT
    run: str
    at: float
    repo: str
    scope: str  # what was audited; only scores of one scope can be compared
    commit: str = ""
    dirty: bool = False
    files: dict[str, tuple[int, int]]  # mutants killed, and mutants that count

    @property
    def killed(self) -> int:
        return sum(killed for killed, _ in self.files.values())

    @property
    def counted(self) -> int:
        return sum(counted for _, counted in self.files.values())

    @property
    def score(self) -> float:
        return 100 * self.killed / self.counted


def record(result: Result) -> None:
    """Adds a result to the history, if it is a complete audit of paths or of the whole project."""
    entry = _entry(result)
    if entry is None:
        return
    _path().parent.mkdir(parents=True, exist_ok=True)
    with _path().open("a+b", buffering=0) as file:
        file.seek(max(0, file.tell() - 1))
        after_torn_line = b"" if file.read(1) in (b"", b"\n") else b"\n"
        # One write to a file opened for appending, so that parallel runs cannot interleave.
        file.write(after_torn_line + json.dumps(entry.model_dump()).encode() + b"\n")


def entries() -> list[Entry]:
    """The audits, oldest first. A line that a kill or a full disk tore is left out."""
    found: dict[str, Entry] = {}
    for line in _path().read_bytes().splitlines() if _path().exists() else ():
        try:
            stored = json.loads(line)
            refuse_newer(stored["format"], FORMAT, _path())
            entry = Entry.model_validate(stored)
        except (ValueError, LookupError, TypeError, RecursionError):
            continue
        if entry.counted:
            found[entry.run] = entry.model_copy(update={"scope": scope_of(entry.scope.split(" "))})
    return sorted(found.values(), key=lambda entry: entry.at)


def scope_of(paths: Iterable[str]) -> str:
    """Names the audited paths, alike for each way to write them: `shop`, `shop/` or `./shop`."""
    plain = dict.fromkeys(posixpath.normpath(path.replace("\\", "/")) for path in paths if path)
    return WHOLE_PROJECT if not plain or "." in plain else " ".join(plain)


def _path() -> Path:
    return home() / "history.jsonl"


def _entry(result: Result) -> Entry | None:
    audit = result.audit
    cut_short = any(mutant.verdict == "not_run" for mutant in audit.mutants)
    partial = result.base or audit.shard or audit.missing_shards or cut_short
    if result.job != "audit" or result.status not in (Status.VERIFIED, Status.GAP) or partial:
        return None
    # Flagged tests are only offered. Until they are applied, the project does not have them.
    offered = {test.id for test in result.flagged_tests}
    counted = Counter(m.file for m in audit.mutants if m.counts)
    killed = Counter(m.file for m in audit.mutants if m.caught and m.killed_by not in offered)
    if not counted:
        return None
    return Entry(
        run=result.run,
        at=result.started,
        repo=result.repo,
        scope=result.title,
        commit=result.snapshot.head if result.snapshot else "",
        dirty=bool(result.snapshot and result.snapshot.dirty),
        files={file: (killed[file], total) for file, total in counted.items()},
    )
