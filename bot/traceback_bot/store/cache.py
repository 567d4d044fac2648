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
from typing import NamedTuple, get_args

from traceback_bot.domain.base import Frozen
from traceback_bot.domain.mutant import Verdict
from traceback_bot.domain.trial import Baseline
from traceback_bot.store.files import home, write_atomically

FORMAT = 2
# The fields that an Entry shares with a Mutant.
OF_THE_MUTANT = ("verdict", "killed_by", "tests_run", "tests_run_count", "confirmed")
_MOST_ENTRIES = 50_000
_DAMAGED = (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError)


class Entry(NamedTuple):
    """One mutant's verdict, with what tells whether it still holds."""

    key: str  # a digest of the whole project, when the verdict was last known to hold
    narrow_key: str  # and of only what the verdict depends on
    functions: frozenset[str] | None  # that ran under the mutant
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
    def named(bits: str | None) -> frozenset[str] | None:
        chosen = zip(stored["functions"], reversed(f"{int(bits or '0', 16):b}"), strict=False)
        return frozenset(name for name, bit in chosen if bit == "1") if bits else None

    try:
        stored = json.loads(_path(project, file).read_bytes())
        rows = stored["entries"] if stored["format"] == FORMAT else {}
        entries = {name: Entry(*fields) for name, fields in rows.items()}
        return {
            name: each._replace(functions=named(rows[name][2]), tests_run=tuple(each.tests_run))
            for name, each in entries.items()
            if each.verdict in get_args(Verdict)
        }
    except _DAMAGED:
        return {}


def save(project: Path, file: str, entries: dict[str, Entry]) -> None:
    """Adds verdicts to a source file's cache.

    Many entries name the same functions, so the names are stored once, and each set of them as a
    number with a bit for each.
    """
    older = [item for item in load(project, file).items() if item[0] not in entries]
    kept = [*older, *entries.items()][-_MOST_ENTRIES:]
    places = defaultdict[str, int](count().__next__)

    @cache
    def bits(names: frozenset[str] | None) -> str | None:
        return None if names is None else f"{sum(1 << places[name] for name in names):x}"

    rows = {name: [*each[:2], bits(each.functions), *each[3:]] for name, each in kept}
    stored = {"format": FORMAT, "functions": list(places), "entries": rows}
    _write(_path(project, file), json.dumps(stored))


def _write(path: Path, text: str) -> None:
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, text.encode())


def _path(project: Path, file: str) -> Path:
    return home() / "cache" / _name(str(project)) / f"{_name(file)}.json"


def _name(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()[:20]
