"""Digests of what tests can depend on: the project's files, the settings and the environment."""

import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from fnmatch import fnmatchcase
from hashlib import blake2b, file_digest
from pathlib import Path, PurePosixPath

from traceback_bot import __version__
from traceback_bot.config.accepted import ACCEPTED_FILE
from traceback_bot.testrun.trace import Trace
from traceback_bot.workspace.lab import Lab

_SETTINGS = {"pytest_args", "engine", "test_timeout", "network", "env", "expose", "memory_limit"}
_LOCALE = ("LANG", "LANGUAGE", "LC_*", "TZ", "CI")
_PROSE_AND_REPORTS = (".md", ".rst", ".sarif", ".html", ".json", ".log", ".diff")


def digest(facts: Iterable[object]) -> str:
    return blake2b(ascii(list(facts)).encode(), digest_size=16).hexdigest()


def libraries_of(lab: Lab, trace: Trace) -> dict[str, str]:
    """The files of the installed modules that the tests import."""
    interpreter = lab.interpreter
    places = (*interpreter.sites, *interpreter.added_paths, *interpreter.mapped.values())
    homes = tuple(map(str, places))
    return {
        name: path
        for name, path in sorted((trace.libraries | trace.late_imports).items())
        if path.startswith(homes) and not name.startswith("traceback_probe")
    }


def files_read(trace: Trace) -> list[str]:
    """The project's files that hold tests, or that tests were seen to import or open."""
    modules = (test.partition("::")[0] for test in trace.tests)
    return sorted({*modules, *trace.imported, *trace.opened_outside, *trace.other_reads})


def digest_inputs(
    lab: Lab, libraries: Mapping[str, str], read: Collection[str], but: Collection[str] = ()
) -> str:
    """Of everything but the files that no test can be expected to read, and those in `but`."""
    names = {*_unread(lab).difference(read), ACCEPTED_FILE, *but}
    left_out = {os.path.join(lab.project.subfolder, name) for name in names}
    files = sorted({*lab.listing.own, *lab.listing.carried} - left_out)
    facts = __version__, lab.sandbox, lab.settings.model_dump_json(include=_SETTINGS)
    contents = [(name, _content(lab.stored.copy / name)) for name in files]
    return digest([*facts, contents, *_environment(lab, libraries)])


def digest_surroundings(trace: Trace, but: Collection[str]) -> str:
    return digest_inputs(trace.lab, libraries_of(trace.lab, trace), files_read(trace), but)


def _unread(lab: Lab) -> set[str]:
    """Prose, reports and folders such as `docs` that no code names, even by a suffix.

    Most commits touch a changelog, and an audit's own output often lands in the project.
    """
    code = [f for f in lab.files() if f.endswith(".py") and lab.kind(f) in ("source", "test")]
    homes = {file.partition("/")[0] for file in code}
    text = "\n".join(lab.read(file) or "" for file in code)
    # The start of a quoted path, or a suffix.
    named = set(re.findall(r"""(?:['"*]|\.\./)(\.?[\w-]+(?:\.\w+)?)(?=['"/])""", text))

    def is_aside(path: PurePosixPath) -> bool:
        if len(path.parts) == 1:
            return path.suffix in _PROSE_AND_REPORTS and path.suffix not in named
        return path.parts[0] not in homes and path.parts[0] not in named and _is_for_people(path)

    return {f for f in lab.files() if is_aside(path := PurePosixPath(f)) and path.name not in text}


def _is_for_people(path: PurePosixPath) -> bool:
    return bool(re.match(r"docs?$|\.github$|news|change|examples?$", path.parts[0].lower()))


def _environment(lab: Lab, libraries: Mapping[str, str]) -> Iterator[object]:
    interpreter, checkout = lab.interpreter, lab.project.checkout
    yield interpreter.version, str(interpreter.executable.resolve())
    patterns = (*_LOCALE, *lab.settings.env)
    yield sorted(v for v in os.environ.items() if any(fnmatchcase(v[0], p) for p in patterns))
    for site in interpreter.sites:
        yield sorted(path.name for path in site.glob("*-info"))
    # What the tests import is read too, as it may be edited in place or installed as editable.
    for name, path in libraries.items():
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
