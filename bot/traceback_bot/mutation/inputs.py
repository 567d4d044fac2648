"""A digest of all that a verdict can depend on.

A mutant can send a test into code and data that the test never touched before. So coverage cannot
narrow this down, and nearly any change to the project or its environment changes the digest.
"""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from hashlib import blake2b, file_digest
from pathlib import Path

from traceback_bot import __version__
from traceback_bot.config.accepted import ACCEPTED_FILE
from traceback_bot.domain.trial import Baseline
from traceback_bot.testrun.trace import Trace
from traceback_bot.workspace.lab import Lab

_SETTINGS = {"pytest_args", "engine", "test_timeout", "network", "env", "expose", "memory_limit"}
_LOCALE = ("LANG", "LANGUAGE", "LC_*", "TZ", "CI")
_PROSE_AND_REPORTS = (".md", ".rst", ".sarif", ".html", ".json", ".log", ".diff")


def digest_inputs(lab: Lab, trace: Trace, baseline: Baseline) -> str:
    digest = blake2b(digest_size=16)
    facts = (
        __version__,
        lab.sandbox,
        lab.settings.model_dump_json(include=_SETTINGS),
        trace.patch.model_dump_json(),
        baseline.passed,
        sorted(entry.test for entry in baseline.set_aside),
        *_project(lab, trace),
        *_environment(lab, trace),
    )
    for fact in facts:
        digest.update(ascii(fact).encode())
    return digest.hexdigest()


def _project(lab: Lab, trace: Trace) -> Iterator[object]:
    unread = _unread(lab, trace)
    for name in sorted({*lab.listing.own, *lab.listing.carried} - unread):
        yield name, _content(lab.stored.copy / name)


def _unread(lab: Lab, trace: Trace) -> set[str]:
    """Prose and reports at the top of the project that no code names, even by their suffix.

    An audit's own output often lands there, and must not empty the cache.
    """
    files = [f for f in lab.files() if "/" not in f and f.endswith(_PROSE_AND_REPORTS)]
    code = [*(lab.read(f) or "" for f in lab.files() if f.endswith(".py")), *trace.tests]
    text = "\n".join(code) if files else ""
    globbed = set(re.findall(r"""['"*](\.\w+)['"]""", text))
    unread = [f for f in files if f not in text and Path(f).suffix not in globbed]
    return {os.path.join(lab.project.subfolder, file) for file in (*unread, ACCEPTED_FILE)}


def _environment(lab: Lab, trace: Trace) -> Iterator[object]:
    interpreter, checkout = lab.interpreter, lab.project.checkout
    yield interpreter.version, str(interpreter.executable.resolve())
    patterns = (*_LOCALE, *lab.settings.env)
    yield sorted(v for v in os.environ.items() if any(fnmatchcase(v[0], p) for p in patterns))
    for site in interpreter.sites:
        yield sorted(path.name for path in site.glob("*-info"))
    # What the tests import is read too, as it may be edited in place or installed as editable.
    homes = tuple(map(str, (*interpreter.sites, *interpreter.added_paths)))
    homes += tuple(str(path) for path in interpreter.mapped.values())
    for name, path in sorted((trace.libraries | trace.late_imports).items()):
        if path.startswith(homes) and not name.startswith("traceback_probe"):
            yield name, _content(Path(path))
    for exposed in lab.settings.expose:
        top = checkout / lab.project.subfolder / Path(exposed).expanduser()
        for place in sorted([top, *top.rglob("*")]):
            with suppress(OSError):
                yield str(place), place.stat().st_size, place.stat().st_mtime_ns


def _content(path: Path) -> str:
    if path.is_symlink() and not path.exists():
        return os.readlink(path)
    if not path.is_file():
        return ""
    with path.open("rb") as file:
        return file_digest(file, "sha1").hexdigest()
