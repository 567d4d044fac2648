"""Digests of all that a verdict depends on, by which it can outlive a commit.

Coverage of the original code is not enough, since a mutant can send a test into code that it never
ran before. So a verdict rests on:

- the functions that ran under the mutant, and the mutated one;
- its tests: the one that killed it, or all that could see it. A test is its own text, the rest of
  its module but for other tests, and the functions that it runs today;
- what any test may depend on: code that runs on import, conftest files and helpers, data, settings
  and installed packages.

Suppose that a mutant of `total` is killed by `test_total`, which also runs `price`. The verdict
holds after an edit to `weight`, or a new test. It is made again after an edit to `price`, or once
a new override of `price` makes the test go another way.

A survivor has passed many tests, and most commits bear on one of them. So each pass is kept apart,
by its test's digest, and only new or changed tests run again. That holds while the mutant's detours
are unchanged: the functions that a test ran only under the mutant, or ran for other tests.
"""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import cache, cached_property
from hashlib import blake2b, file_digest
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from traceback_bot import __version__
from traceback_bot.config.accepted import ACCEPTED_FILE
from traceback_bot.domain.mutant import Mutant
from traceback_bot.domain.trial import Trial
from traceback_bot.testrun import Engine
from traceback_bot.testrun.trace import EVERYWHERE, Trace
from traceback_bot.workspace.workspace import Workspace

_SETTINGS = {"pytest_args", "engine", "test_timeout", "network", "env", "expose", "memory_limit"}


_LOCALE = ("LANG", "LANGUAGE", "LC_*", "TZ", "CI")


_PROSE_AND_REPORTS = (".md", ".rst", ".sarif", ".html", ".json", ".log", ".diff")


class Basis(NamedTuple):
    """How a verdict was reached. Functions are named as `shop/cart.py|Cart.total`."""

    functions: frozenset[str] | None  # that ran, or None if that is not known
    is_wide: bool = False  # it took more tests than those that reach the mutant
    is_by_test: bool = False  # it survived, and `functions` are only its detours


UNKNOWN = Basis(None, is_wide=True)


class Dependencies:
    """What each verdict rests on, in the code as it stands."""

    def __init__(self, engine: Engine) -> None:
        trace = self._trace = engine.trace
        self._engine, self._coverage, workspace = engine, trace.coverage, trace.workspace
        # A module with no fit test can still fail on import, and no test's digest would hold it.
        self._test_modules = set(map(_module_of, engine.fit_tests))
        self._test_modules -= self._coverage.first_marks.keys()
        files = {*self._coverage.first_marks, *trace.imported, *map(_module_of, trace.tests)}
        self._texts = {file: workspace.read(file, trace.patch) or "" for file in sorted(files)}
        self._parts = {
            file: workspace.ask(
                "syntax.digests", text=text, is_a_test_module=file in self._test_modules
            )
            for file, text in self._texts.items()
            if file.endswith(".py")
        }
        self._functions = {
            f"{file}|{name}": found
            for file in self._coverage.first_marks
            for name, found in self._parts[file]["functions"].items()
        }
        self._of_functions = cache(self._digest_functions)
        self._of_tests = cache(lambda tests: digest(map(self._of_test, tests)))
        self._of_test = cache(self._digest_test)
        self._of_each = cache(lambda tests: frozenset(map(self._of_test, tests)))
        self._among = cache(self._tests_among)

    def basis_of(self, mutant: Mutant, trial: Trial) -> Basis:
        if trial.outcome == "no_tests":
            return Basis(frozenset())
        if trial.functions is None:
            return UNKNOWN
        is_wide = len(trial.tests_run) > max(1, len(self._could_see(mutant)))
        is_by_test = trial.outcome == "passed" and (
            not is_wide or self._engine.acts_on_import(mutant)
        )
        names = set(self._names(trial.detours if is_by_test else trial.functions))
        if not trial.was_swapped:  # the edited file was imported as it stood, with no counts
            names.update(f"{mutant.file}|{name}" for name in self._parts[mutant.file]["functions"])
        return Basis(frozenset(names), is_wide, is_by_test)

    def key(self, mutant: Mutant, basis: Basis, killer: str | None) -> str:
        """A digest of what the verdict rests on today, but for tests that are kept apart."""
        if basis.functions is None:
            return digest([self._shared, self._all_code])
        if basis.is_by_test:
            tests: tuple[str, ...] = ()
        elif killer and killer in self._fit and not basis.is_wide:
            tests = (killer,)
        elif killer or basis.is_wide:
            tests = self._engine.fit_tests  # the killer may be a module that did not import
        else:
            tests = self._to_pass(mutant)
        own = f"{mutant.file}|{mutant.function.partition('.<locals>')[0]}"
        ran = self._of_functions(basis.functions), self._functions.get(own)
        place = bool(self._engine.marks_of(mutant)), self._engine.acts_on_import(mutant)
        return digest([self._shared, ran, self._of_tests(tests), place])

    def passes(self, survivor: Mutant) -> frozenset[str]:
        """The digest of each test that it must pass today."""
        return self._of_each(self._to_pass(survivor))

    def settled(self, survivor: Mutant, passed: frozenset[str]) -> frozenset[str]:
        """The tests that it must pass today, and that are as they were when it passed them."""
        return self._among(self._to_pass(survivor), passed)

    def _tests_among(self, tests: Iterable[str], digests: frozenset[str]) -> frozenset[str]:
        return frozenset(test for test in tests if self._of_test(test) in digests)

    def _to_pass(self, mutant: Mutant) -> tuple[str, ...]:
        return (
            self._engine.fit_tests
            if self._engine.acts_on_import(mutant)
            else self._could_see(mutant)
        )

    def _could_see(self, mutant: Mutant) -> tuple[str, ...]:
        return self._engine.could_see(mutant.file, self._engine.marks_of(mutant))

    @cached_property
    def _fit(self) -> set[str]:
        return set(self._engine.fit_tests)

    def _names(self, functions: Iterable[int]) -> Iterable[str]:
        """One that has no name lies in its module's frame, as under an `if`."""
        for mark in functions:
            file = self._coverage.file_of(mark)
            line = mark - self._coverage.first_marks[file]
            if name := self._parts[file]["lines"].get(str(line)):
                yield f"{file}|{name}"

    def _digest_functions(self, names: Collection[str]) -> str:
        return digest((name, self._functions.get(name)) for name in sorted(names))

    def _digest_test(self, test: str) -> str:
        trace, module = self._trace, _module_of(test)
        if test in trace.spawners or any(test in each for each in trace.readers.values()):
            return digest([test, self._all_code])
        name = test.partition("[")[0].rpartition("::")[2]
        parts = self._parts.get(module) if module in self._test_modules else None
        own = parts and name in parts["functions"] and (parts["frame"], parts["functions"][name])
        ran = [*self._footprints[test], *self._run_on_import[module]]
        return digest([test, own or self._texts[module], self._digest_functions(set(ran))])

    @cached_property
    def _footprints(self) -> defaultdict[str, list[str]]:
        """The functions that each test runs."""
        found = defaultdict[str, list[str]](list)
        for function, marks in self._coverage.functions():
            for name in self._names([function]):
                for test in self._coverage.tests_in(self._coverage.mask(marks)):
                    found[test].append(name)
        return found

    @cached_property
    def _run_on_import(self) -> defaultdict[str, list[str]]:
        """The functions that ran while each test module, or any other, was imported."""
        found = defaultdict[str, list[str]](list)
        for function, marks in self._coverage.functions():
            for importer in self._coverage.importers(marks):
                found[importer] += self._names([function])
        return found

    @cached_property
    def _shared(self) -> str:
        """What any test may depend on."""
        imported = {word for parts in self._parts.values() for word in parts["imports"]}
        traced = self._coverage.first_marks.keys() - self._trace.bypassed
        frames = [(file, self._parts[file]["frame"]) for file in sorted(traced)]
        untraced = [
            (file, text)
            for file, text in self._texts.items()
            if file not in traced
            if file not in self._test_modules or PurePosixPath(file).stem in imported
        ]
        on_import = self._digest_functions(self._run_on_import[EVERYWHERE])
        surroundings = _digest_surroundings(self._trace, but=self._texts)
        return digest([surroundings, [each for each in frames if each[1]], untraced, on_import])

    @cached_property
    def _all_code(self) -> str:
        return digest([*self._texts.items(), self._engine.fit_tests])


def _module_of(test: str) -> str:
    return test.partition("::")[0]


def digest(facts: Iterable[object]) -> str:
    return blake2b(ascii(list(facts)).encode(), digest_size=16).hexdigest()


def libraries_of(workspace: Workspace, trace: Trace) -> dict[str, str]:
    """The files of the installed modules that the tests import."""
    interpreter = workspace.interpreter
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
    workspace: Workspace,
    libraries: Mapping[str, str],
    read: Collection[str],
    but: Collection[str] = (),
) -> str:
    """A digest of the files, settings and packages that tests can depend on, except `but`."""
    names = {*_unread(workspace).difference(read), ACCEPTED_FILE, *but}
    left_out = {os.path.join(workspace.project.subfolder, name) for name in names}
    files = sorted({*workspace.listing.own, *workspace.listing.untracked} - left_out)
    facts = __version__, workspace.sandbox, workspace.settings.model_dump_json(include=_SETTINGS)
    contents = [(name, _content(workspace.stored.copy / name)) for name in files]
    return digest([*facts, contents, *_environment(workspace, libraries)])


def _digest_surroundings(trace: Trace, but: Collection[str]) -> str:
    return digest_inputs(
        trace.workspace, libraries_of(trace.workspace, trace), files_read(trace), but
    )


def _unread(workspace: Workspace) -> set[str]:
    """Prose, reports and folders such as `docs` that no code names, even by a suffix.

    Most commits touch a changelog, and an audit's own output often lands in the project.
    """
    code = [
        f
        for f in workspace.files()
        if f.endswith(".py") and workspace.kind(f) in ("source", "test")
    ]
    homes = {file.partition("/")[0] for file in code}
    text = "\n".join(workspace.read(file) or "" for file in code)
    # The start of a quoted path, or a suffix.
    named = set(re.findall(r"""(?:['"*]|\.\./)(\.?[\w-]+(?:\.\w+)?)(?=['"/])""", text))

    def is_aside(path: PurePosixPath) -> bool:
        if len(path.parts) == 1:
            return path.suffix in _PROSE_AND_REPORTS and path.suffix not in named
        return path.parts[0] not in homes and path.parts[0] not in named and _is_for_people(path)

    return {
        f for f in workspace.files() if is_aside(path := PurePosixPath(f)) and path.name not in text
    }


def _is_for_people(path: PurePosixPath) -> bool:
    return bool(re.match(r"docs?$|\.github$|news|change|examples?$", path.parts[0].lower()))


def _environment(workspace: Workspace, libraries: Mapping[str, str]) -> Iterator[object]:
    interpreter, checkout = workspace.interpreter, workspace.project.checkout
    yield interpreter.version, str(interpreter.executable.resolve())
    patterns = (*_LOCALE, *workspace.settings.env)
    yield sorted(v for v in os.environ.items() if any(fnmatchcase(v[0], p) for p in patterns))
    for site in interpreter.sites:
        yield sorted(path.name for path in site.glob("*-info"))
    # What the tests import is read too, as it may be edited in place or installed as editable.
    for name, path in libraries.items():
        yield name, _content(Path(path))
    for exposed in workspace.settings.expose:
        top = checkout / workspace.project.subfolder / Path(exposed).expanduser()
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
