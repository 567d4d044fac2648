"""What earlier audits of a project found: its suite's last run, and each source file's verdicts.

A cache that is damaged, or in another format, is an empty one. An audit does not fail because its
cache cannot be written.
"""

import json
from collections import defaultdict
from contextlib import suppress
from functools import cache
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple, get_args

from traceback_bot.domain.base import Frozen
from traceback_bot.domain.mutant import Verdict
from traceback_bot.domain.trial import Baseline
from traceback_bot.store.files import home, write_atomically

FORMAT = 3
# The fields that an Entry shares with a Mutant.
OF_THE_MUTANT = ("verdict", "killed_by", "tests_run", "tests_run_count", "confirmed")
_MOST_ENTRIES = 50_000
_DAMAGED = (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError)


class Entry(NamedTuple):
    """One mutant's verdict, with what tells whether it still holds."""

    key: str  # a digest of the whole project, when the verdict was last known to hold
    narrow_key: str  # and of only what the verdict depends on
    functions: frozenset[str] | None  # that ran under the mutant
    passed: frozenset[str]  # a survivor's tests, by digest; `functions` then leaves out their own
    is_wide: bool
    verdict: Verdict
    killed_by: str | None
    tests_run: tuple[str, ...]
    tests_run_count: int
    confirmed: bool


class Suite(Frozen):
    """The suite's last run, with what tells whether it still holds."""

    inputs: str  # a digest, for which the next two are needed
    libraries: dict[str, str]
    read: list[str]
    baseline: Baseline


def load_suite(project: Path) -> Suite | None:
    try:
        return Suite.model_validate_json(_path(project, "").read_bytes())
    except _DAMAGED:
        return None


def save_suite(project: Path, suite: Suite) -> None:
    _write(_path(project, ""), suite.model_dump_json())


def load(project: Path, file: str) -> dict[str, Entry]:
    """The cached verdicts of one source file, by mutant id."""

    @cache
    def named(table: str, bits: str) -> frozenset[str]:
        chosen = zip(stored[table], reversed(f"{int(bits, 16):b}"), strict=False)
        return frozenset(name for name, bit in chosen if bit == "1")

    def read(row: list[Any]) -> Entry:
        entry = Entry(*row)
        return entry._replace(
            functions=row[2] and named("functions", row[2]),
            passed=named("tests", row[3]),
            tests_run=tuple(entry.tests_run),
        )

    try:
        stored = json.loads(_path(project, file).read_bytes())
        rows = stored["entries"] if stored["format"] == FORMAT else {}
        entries = {name: read(row) for name, row in rows.items()}
        return {name: each for name, each in entries.items() if each.verdict in get_args(Verdict)}
    except _DAMAGED:
        return {}


def save(project: Path, file: str, entries: dict[str, Entry]) -> None:
    """Adds verdicts to a source file's cache.

    Many entries name the same functions and tests, so the names are stored once, and each set of
    them as a number with a bit for each.
    """
    older = [item for item in load(project, file).items() if item[0] not in entries]
    kept = [*older, *entries.items()][-_MOST_ENTRIES:]
    tables = {name: defaultdict[str, int](count().__next__) for name in ("functions", "tests")}

    @cache
    def bits(table: str, names: frozenset[str] | None) -> str | None:
        return None if names is None else f"{sum(1 << tables[table][name] for name in names):x}"

    rows = {
        name: [*each[:2], bits("functions", each.functions), bits("tests", each.passed), *each[4:]]
        for name, each in kept
    }
    stored = {"format": FORMAT, "entries": rows} | {name: list(tables[name]) for name in tables}
    _write(_path(project, file), json.dumps(stored))


def _write(path: Path, text: str) -> None:
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, text.encode())


def _path(project: Path, file: str) -> Path:
    return home() / "cache" / _name(str(project)) / f"{_name(file)}.json"


def _name(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()[:20]
