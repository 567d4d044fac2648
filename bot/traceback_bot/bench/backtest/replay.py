"""Runs the tests of one commit on the source of others.

One private copy serves them all: another commit's source is a patch on it. The tests, their
helpers and the project's configuration stay as they are, so only the code under test differs.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from posixpath import basename

from traceback_bot.bench.backtest.commits import Commits
from traceback_bot.bench.subject import scratch
from traceback_bot.config import Settings
from traceback_bot.domain.clock import Clock
from traceback_bot.domain.errors import Blocked
from traceback_bot.domain.patch import NO_CHANGE, Edit, Patch
from traceback_bot.domain.project import Project
from traceback_bot.domain.trial import SuiteRun
from traceback_bot.testrun import run_suite
from traceback_bot.workspace.allowed import unsafe_path
from traceback_bot.workspace.encoding import decode, encode
from traceback_bot.workspace.lab import Lab, open_lab, take_snapshot

# Test functions by their file. None stands for all in the file.
Selection = Mapping[str, Sequence[str] | None]


class Replay:
    """`select` picks the tests, and `on` runs them."""

    def __init__(self, lab: Lab, commits: Commits) -> None:
        self._lab = lab
        self._commits = commits
        self._tests = NO_CHANGE
        self._chosen: list[str] = []
        self._runs: dict[Patch, SuiteRun] = {}

    def changed_tests(self, since: str, files: Sequence[str]) -> Selection:
        """The tests in `files` that were added or edited after the commit `since`."""
        selection = {}
        for file in files:
            old, text = decode(self._commits.content(since, file) or b""), self._lab.read(file)
            names = self._lab.ask("backtest.changed_tests", old=old, text=text or "")
            if names != []:
                selection[file] = names
        return selection

    def is_test_file(self, file: str) -> bool:
        """False for a source file with doctests, which would change along with the source."""
        return self._lab.kind(file) == "test"

    def select(self, selection: Selection, written: Mapping[str, str] = {}) -> None:
        """Picks the tests to run. `written` has the text of any files to add or replace first."""
        lab, texts = self._lab, dict(written)
        conftests = {file: None for file in lab.files() if basename(file) == "conftest.py"}
        for file, tests in {**conftests, **selection}.items():
            text = texts.get(file) or lab.read(file) or ""
            texts[file] = lab.ask("backtest.portable", text=text, tests=tests)
        self._tests = Patch.of(*(self._replace(file, text) for file, text in texts.items()))
        self._chosen, self._runs = list(selection), {}

    def narrow(self, tests: Sequence[str]) -> None:
        """From now on runs only these of the selected tests, given by node id."""
        self._chosen = list(tests)

    def unchanged(self) -> SuiteRun:
        """Runs the selected files as they are written, where a failed import is not hidden."""
        return run_suite(self._lab, NO_CHANGE, self._chosen, stop_first=True)

    def on(self, commit: str, *, again: bool = False) -> SuiteRun:
        """Runs the tests on a commit's source. Equal source runs only once, unless `again`."""
        source = self._source_of(commit)
        if again or source not in self._runs:
            try:
                self._runs[source] = run_suite(self._lab, source + self._tests, self._chosen)
            except Blocked as blocked:  # such as a file that has since become a folder
                self._runs[source] = SuiteRun(crash=blocked.message)
        return self._runs[source]

    def _source_of(self, commit: str) -> Patch:
        lab = self._lab
        changes = self._commits.changes(lab.snapshot.commit, commit)
        changes = {file: blob for file, blob in changes.items() if self._is_under_test(file)}
        contents = self._commits.blobs([blob for blob in changes.values() if blob])
        edits = []
        for file, blob in changes.items():
            if blob is None:
                edits.append(Edit(file=file, start=0, end=0, text="", deletes_file=True))
            elif blob in contents:
                with suppress(UnicodeError):  # a patch holds text, so an image stays as it is
                    text = decode(contents[blob])
                    if decode(encode(text, lab.content(file))) == text and "\0" not in text:
                        edits.append(self._replace(file, text))
        return Patch.of(*edits)

    def _is_under_test(self, file: str) -> bool:
        aside = file.startswith(("doc/", "docs/")) or unsafe_path(file)
        return not aside and self._lab.kind(file) in ("source", "other")

    def _replace(self, file: str, text: str) -> Edit:
        return Edit(file=file, start=0, end=len(self._lab.read(file) or ""), text=text)


@contextmanager
def replaying(project: Project, commit: str, settings: Settings, clock: Clock) -> Iterator[Replay]:
    """Opens a private copy of `commit`, whose tests are the ones to run."""
    with scratch() as folder:
        snapshot = take_snapshot(project, folder, commit)
        with open_lab(project, snapshot, folder, settings, clock) as lab:
            yield Replay(lab, Commits(project))
