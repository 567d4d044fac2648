"""What a comparison is about: the changed code, the code that uses it, and the tests to vary."""

import json
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, zip_longest
from pathlib import PurePosixPath
from statistics import median

from traceback_bot.calls.seeds import spread
from traceback_bot.domain.outline import Definition
from traceback_bot.domain.patch import Edit, Patch
from traceback_bot.domain.project import FileChange
from traceback_bot.domain.trial import Baseline
from traceback_bot.testrun import open_engine
from traceback_bot.testrun.suite import Message
from traceback_bot.testrun.trace import EVERYWHERE
from traceback_bot.workspace.git.diff import file_change, hunks
from traceback_bot.workspace.syntax import changed_functions, outline
from traceback_bot.workspace.workspace import Workspace

_MOST_SEEDS = 36
_MOST_READERS = 20
_MOST_CALLERS = 20
_MOST_OTHERS = 100
_SLOW_SECONDS = 3.0
_WORK_FOR_OTHERS = 1.5  # nominal seconds


class Scope:
    """The changed functions of two versions, the functions that use them, and their tests.

    `files` are the changed source and data. Both versions have the same tests.
    """

    def __init__(
        self,
        workspace: Workspace,
        before: Patch,
        after: Patch,
        files: Sequence[str],
        baseline: Baseline,
    ) -> None:
        self.workspace, self.before, self.after, self.baseline = workspace, before, after, baseline
        self.engine = open_engine(workspace, after, baseline)
        self.sources = [
            f for f in files if workspace.kind(f) == "source" and not workspace.in_submodule(f)
        ]
        self.data = [file for file in files if file not in self.sources]
        new, old = (
            changed_functions(workspace, *p, self.sources)
            for p in ((before, after), (after, before))
        )
        names = {key_of(each) for each in (*new, *old)}
        self._existed = {key_of(each) for each in self._functions(before, self.sources)}
        self.changed = [
            each for each in self._functions(after, self.sources) if key_of(each) in names
        ]
        self._names = [
            name
            for file in self.sources
            for name in workspace.ask(
                "scenarios.rebound", old=self._text(file, before), text=self._text(file)
            )
        ]
        self._names += [PurePosixPath(file).name for file in self.data]
        # A changed constant, class or data file takes effect in the functions that read it.
        self.readers = self._users_of(self._names, self.sources)[:_MOST_READERS]
        self.affected = {key_of(each): each for each in (*self.changed, *self.readers)}
        self.callers = self._callers()
        self.rewritten = {  # those with statements or conditions that only one version has
            f"{file}|{name}"
            for file in self.sources
            for name in workspace.ask(
                "scenarios.rewritten", old=self._text(file, before), text=self._text(file)
            )
        }

    @property
    def to_compare(self) -> list[Definition]:
        """The changed functions that both versions have."""
        return [each for each in self.changed if key_of(each) in self._existed]

    def runs_only_on_import(self, file: str, lines: Iterable[int]) -> bool:
        """Whether lines run only on import, as a decorator's do.

        No scenario runs them, though any may show their effect.
        """
        coverage = self.engine.trace.coverage
        marks = coverage.marks_at(file, lines)
        return bool(coverage.importers(marks)) and not coverage.mask(marks)

    @cached_property
    def run_on_import(self) -> list[Definition]:
        return [each for each in self.changed if self.runs_only_on_import(each.file, _body(each))]

    def _text(self, file: str, patch: Patch | None = None) -> str:
        return self.workspace.read(file, self.after if patch is None else patch) or ""

    def _functions(self, patch: Patch, files: Iterable[str]) -> Iterator[Definition]:
        return chain.from_iterable(outline(self.workspace, file, patch).functions for file in files)

    def _users_of(self, names: Collection[str], first: Sequence[str]) -> list[Definition]:
        """The functions that mention one of the names, those in the files `first` before others."""
        found: dict[Definition, None] = {}
        files = self.workspace.source_files(self.after) if names else ()
        for file in sorted(files, key=lambda file: file not in first):
            text = self._text(file)
            if any(name in text for name in names):
                names = [
                    *names,
                    *self.workspace.ask("scenarios.derived", text=text, names=list(names)),
                ]
                whole = outline(self.workspace, file, self.after)
                lines = self.workspace.ask("scenarios.mentions", text=text, names=list(names))
                found |= dict.fromkeys(whole.at(line) for line in lines)
                found |= dict.fromkeys(f for f in whole.functions if _owner(f) in names)
        return [each for each in found if each.kind in ("function", "method")]

    def _callers(self) -> list[Definition]:
        """The functions that call affected ones, and those that call the private among them."""
        known = dict(self.affected)
        reached = [each for each in self.affected.values() if key_of(each) in self._existed]
        for _ in range(2):
            names = {_owner(e) if e.name == "__init__" else e.name for e in reached}
            users = self._users_of([n for n in names if not n.startswith("__")], self.sources)
            users = [each for each in users if key_of(each) not in known][:_MOST_CALLERS]
            known |= {key_of(each): each for each in users}
            reached = [each for each in users if each.name.startswith("_")]
        return [each for key, each in known.items() if key not in self.affected]

    def changed_among(self, marks: Iterable[str]) -> set[str]:
        """The marks of changed statements, and the entries of functions that changed otherwise."""
        return {
            mark
            for mark in marks
            if mark.split("|", 3)[2] == "+"
            or (
                mark.endswith("|entered")
                and mark[:-8] in self.affected
                and mark[:-8] not in self.rewritten
            )
        }

    @property
    def seed(self) -> int:
        """The random seed. It comes from the code, so the same change gets the same scenarios."""
        return self.workspace.seed_for((*self.sources, *self.data), self.after)

    def duration(self, test: str) -> float:
        return self.engine.suite.durations.get(test, 0.0)

    def cost(self, test: str) -> float:
        """A test's cost in nominal seconds, for budgets. Only time limits count a duration."""
        return self.engine.costs.of([test])[test]

    @cached_property
    def near(self) -> set[str]:
        """The tests that run an affected function."""
        return {test for each in self.affected.values() for test in self.tests_reaching(each)}

    def readers_of(self, data: str) -> list[Definition]:
        """The functions that name a data file."""
        return self._users_of([PurePosixPath(data).name], self.sources)

    def tests_reaching(self, function: Definition) -> tuple[str, ...]:
        return self.engine.tests_reaching(function.file, _body(function))

    @cached_property
    def untested(self) -> list[Definition]:
        """Old functions that the change affects, that no test runs, and that a caller can name."""
        return [
            each
            for each in (*self.to_compare, *self.readers, *self.callers)
            if not self.tests_reaching(each) and "<locals>" not in each.qualname
            if each.name == "__init__" or not each.name.startswith("_")
        ]

    @cached_property
    def indirect_tests(self) -> list[str]:
        """Tests that may see the change where no mark shows it: in a process, file or class."""
        trace = self.engine.trace
        found = {test for file in self.sources for test in trace.indirect_tests(file)}
        found.update(test for file in self.data for test in trace.data_readers.get(file, ()))
        modules = {test.partition("::")[0] for test in self.baseline.passed}
        naming = {m for m in modules if any(name in self._text(m) for name in self._names)}
        is_unplaced = self._names and not naming and not any(map(self.tests_reaching, self.readers))
        everyone = is_unplaced and (EVERYWHERE in found or bool(self.sources))
        for each in self.run_on_import:
            importers = trace.coverage.importers(trace.coverage.marks_at(each.file, _body(each)))
            everyone, naming = everyone or EVERYWHERE in importers, naming | importers
        return [t for t in self.baseline.passed if everyone or t in found or _module(t) in naming]

    def seeds(self, first: Sequence[str]) -> list[str]:
        """The tests to vary: `first`, then some for each changed line and each caller in turn."""
        passed, near = set(self.baseline.passed), self.near
        groups: dict[tuple[str, ...], None] = {}
        for function in self.changed:
            lines = [n for n in self._lines[function.file].added_lines if n in function.lines]
            groups |= {self.engine.tests_reaching(function.file, [n]): None for n in lines[:40]}
        groups |= dict.fromkeys(map(self.tests_reaching, self.affected.values()))
        groups |= {
            tuple(t for t in self.tests_reaching(c) if t in near): None for c in self.callers
        }
        groups[tuple(self.indirect_tests)] = None
        fit = [
            [test for test in group if test in passed and self.duration(test) < _SLOW_SECONDS]
            for group in sorted(groups, key=len)
        ]
        turns = chain.from_iterable(zip_longest(*map(_far_apart, fit)))
        chosen = dict.fromkeys(chain(first[: _MOST_SEEDS // 2], filter(None, turns)))
        return list(chosen)[:_MOST_SEEDS]

    def in_telling_order(self, first: Sequence[str], file: str, line: int) -> list[str]:
        """The tests that reach a line: those among `first`, and then others from all over."""
        reaching = self.engine.tests_reaching(file, [line]) or tuple(first)
        known = set(reaching)
        ordered = [*(test for test in first if test in known), *_far_apart(reaching), *reaching]
        return list(dict.fromkeys(ordered))[:_MOST_OTHERS]

    def others(self, varied: Sequence[str], taken: Collection[str]) -> list[str]:
        """More tests, which are run only as they stand, and lend their values to the varied ones.

        Those that reach an affected function come first, and then their neighbours.
        """
        passed, near = self.baseline.passed, self.near
        modules = set(map(_module, chain(varied, near)))
        unfit = self.engine.trace.spawners.union(varied, taken)
        quick = [t for t in passed if t not in unfit and self.duration(t) < _SLOW_SECONDS / 3]
        usual = median(self.engine.costs.of(varied).values() or [_WORK_FOR_OTHERS])
        most = min(_MOST_OTHERS, int(_WORK_FOR_OTHERS / usual))
        reaching = spread([test for test in quick if test in near], most)
        beside = [test for test in quick if test not in near and _module(test) in modules]
        return [*reaching, *spread(beside, _MOST_OTHERS - len(reaching) // 2)]

    @cached_property
    def _lines(self) -> dict[str, FileChange]:
        def change(file: str) -> FileChange:
            old, new = (self.workspace.content(file, patch) for patch in (self.before, self.after))
            return file_change(file, file, False, hunks(old, new, 0))

        return {file: change(file) for file in (*self.sources, *self.data[:10])}

    def line_in(self, function: Definition) -> int:
        """A function's first changed line."""
        change = self._lines.get(function.file)
        lines = (*change.added_lines, *change.cuts) if change else ()
        return min((line for line in lines if line in function.lines), default=function.line)

    def first_changed_line(self) -> tuple[str, int]:
        file, change = next(iter(self._lines.items()))
        return file, max(1, min((*change.added_lines, *change.cuts), default=1))

    def material(self, tests: Iterable[str]) -> str:
        """What variation draws on, for the probe's `Material`."""
        workspace = self.workspace
        changed = [
            (workspace.module_name(file) or "", self._text(file, patch), lines)
            for file, change in self._lines.items()
            for patch, lines in (
                (self.after, change.added_lines),
                (self.before, change.removed_lines),
            )
            if len(self._text(file, patch)) < 500_000
        ]
        changed += [
            (workspace.module_name(e.file) or "", self._text(e.file), (e.line,))
            for e in self.readers
        ]
        bases = sorted({_owner(each) for each in self.affected.values()} - {""})
        subclasses = [
            (base, workspace.module_name(file), name)
            for file in workspace.source_files(self.after)
            if workspace.module_name(file) and any(base in self._text(file) for base in bases)
            for base, name in workspace.ask(
                "scenarios.subclasses", text=self._text(file), bases=bases
            )
        ]
        texts = {module: self._text(module) for module in map(_module, tests)}
        return json.dumps({"changed": changed, "tests": texts, "subclasses": subclasses[:12]})

    def setup(self, tests: Sequence[str], other: Patch) -> Message:
        """What a session needs, given the version that it is compared with."""
        workspace, trace = self.workspace, self.engine.trace
        functions: dict[str, Message] = {}
        for each in (*self.affected.values(), *self.callers):
            entry = {
                "module": workspace.module_name(each.file),
                "other": self._text(each.file, other),
            }
            functions.setdefault(each.file, entry | {"names": []})["names"].append(each.qualname)
        support = [f for f in trace.imported if workspace.kind(f) == "test"]
        return {
            "scenarios": list(tests),
            "sources": [
                file for file in workspace.source_files(self.after) if file.endswith(".py")
            ],
            "functions": functions,
            "mutable": self.sources,
            "lenient": support if other is self.after else [],
            "libraries": [name for name in trace.late_imports if not name.endswith("__main__")],
        }

    def new_test_file(self, stem: str, beside: str | None = None) -> str:
        """A free name in the folder of a test module, so that the same conftest files apply."""
        folder = PurePosixPath(beside or self._a_test_module).parent
        names = (str(folder / f"{stem}{f'_{n}' * (n > 1)}.py") for n in range(1, 1000))
        return next(name for name in names if self.workspace.read(name, self.after) is None)

    @cached_property
    def _a_test_module(self) -> str:
        near = (test for each in self.affected.values() for test in self.tests_reaching(each))
        modules = map(_module, chain(near, self.baseline.passed))
        return next((m for m in modules if self.workspace.kind(m) == "test"), "test.py")


def adding_file(file: str, text: str) -> Patch:
    return Patch.of(Edit(file=file, start=0, end=0, text=text, role="flagged"))


def key_of(function: Definition) -> str:
    """A function's `file|name`, with which its marks begin."""
    return f"{function.file}|{function.qualname}"


def _body(function: Definition) -> range:
    return range(function.body_line, function.end_line + 1)


def _owner(function: Definition) -> str:
    """The name of a method's class. Empty for a function."""
    return function.qualname.split(".")[-2] if function.kind == "method" else ""


def _module(test: str) -> str:
    return test.partition("::")[0]


def _far_apart(tests: Sequence[str]) -> list[str]:
    """One case of each test function before a second of any, from all over the suite."""
    functions: dict[str, list[str]] = {}
    for test in tests:
        functions.setdefault(test.partition("[")[0], []).append(test)
    chosen = list(functions.values())
    chosen = [*spread(chosen, 4), *spread(chosen, 12), *spread(chosen, _MOST_SEEDS)]
    cases = chain.from_iterable(zip_longest(*(spread(each, 6) for each in chosen)))
    return list(dict.fromkeys(filter(None, cases)))
