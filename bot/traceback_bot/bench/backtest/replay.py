"""Runs one commit's tests on the source of others, and judges whether `verify` caught a regression.

One private copy serves them all: another commit's source is a patch on it. The tests, their
helpers and the project's configuration stay as they are, so only the code under test differs.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from posixpath import basename

from traceback_bot.bench.backtest.commits import Commits
from traceback_bot.bench.subject import scratch, workspace_for
from traceback_bot.config import Settings
from traceback_bot.domain.clock import Clock
from traceback_bot.domain.errors import Blocked
from traceback_bot.domain.finding import Finding
from traceback_bot.domain.patch import NO_CHANGE, Edit, Patch
from traceback_bot.domain.project import Project
from traceback_bot.domain.trial import SuiteRun
from traceback_bot.testrun import run_suite
from traceback_bot.workspace.allowed import unsafe_path
from traceback_bot.workspace.disk import decode, encode
from traceback_bot.workspace.git.command import GitError, fields, git
from traceback_bot.workspace.workspace import Workspace

# Test functions by their file. None stands for all in the file.
Selection = Mapping[str, Sequence[str] | None]

_FINDINGS_READ = 3


@contextmanager
def replaying(
    project: Project, commit: str, settings: Settings, clock: Clock
) -> Iterator["Replay"]:
    """Opens a private copy of `commit`, whose tests are the ones to run."""
    with workspace_for(project, settings, clock, commit) as workspace:
        yield Replay(workspace, Commits(project))


class Replay:
    """Runs the tests that `select` picked on the source of any commit."""

    def __init__(self, workspace: Workspace, commits: Commits) -> None:
        self._workspace = workspace
        self._commits = commits
        self._tests = NO_CHANGE
        self._chosen: list[str] = []
        self._runs: dict[Patch, SuiteRun] = {}

    def changed_tests(self, since: str, files: Sequence[str]) -> Selection:
        """The tests in `files` that were added or edited after the commit `since`."""
        selection = {}
        for file in files:
            old = decode(self._commits.content(since, file) or b"")
            text = self._workspace.read(file)
            names = self._workspace.ask("syntax.backtest.changed_tests", old=old, text=text or "")
            if names != []:
                selection[file] = names
        return selection

    def is_test_file(self, file: str) -> bool:
        """Whether it holds only tests. Doctests would change along with their source."""
        return self._workspace.kind(file) == "test"

    def select(self, selection: Selection, written: Mapping[str, str] = {}) -> None:
        """Picks the tests to run. `written` has the text of any files to add or replace first."""
        workspace, texts = self._workspace, dict(written)
        conftests = {file: None for file in workspace.files() if basename(file) == "conftest.py"}
        for file, tests in {**conftests, **selection}.items():
            text = texts.get(file) or workspace.read(file) or ""
            texts[file] = workspace.ask("syntax.backtest.portable", text=text, tests=tests)
        self._tests = Patch.of(*(self._replace(file, text) for file, text in texts.items()))
        self._chosen, self._runs = list(selection), {}

    def narrow(self, tests: Sequence[str]) -> None:
        """From now on runs only these of the selected tests, given by node id."""
        self._chosen = list(tests)

    def unchanged(self) -> SuiteRun:
        """Runs the selected files as they are written, where a failed import is not hidden."""
        return run_suite(self._workspace, NO_CHANGE, self._chosen, stop_first=True)

    def on(self, commit: str, *, again: bool = False) -> SuiteRun:
        """Runs the tests on a commit's source. Equal source runs only once, unless `again`."""
        source = self._source_of(commit)
        if again or source not in self._runs:
            try:
                self._runs[source] = run_suite(self._workspace, source + self._tests, self._chosen)
            except Blocked as blocked:  # such as a file that has since become a folder
                self._runs[source] = SuiteRun(crash=blocked.message)
        return self._runs[source]

    def _source_of(self, commit: str) -> Patch:
        workspace = self._workspace
        changes = self._commits.changes(workspace.snapshot.commit, commit)
        changes = {file: blob for file, blob in changes.items() if self._is_under_test(file)}
        contents = self._commits.blobs([blob for blob in changes.values() if blob])
        edits = []
        for file, blob in changes.items():
            if blob is None:
                edits.append(Edit(file=file, start=0, end=0, text="", deletes_file=True))
            elif blob in contents:
                with suppress(UnicodeError):  # a patch holds text, so an image stays as it is
                    text = decode(contents[blob])
                    if decode(encode(text, workspace.content(file))) == text and "\0" not in text:
                        edits.append(self._replace(file, text))
        return Patch.of(*edits)

    def _is_under_test(self, file: str) -> bool:
        aside = file.startswith(("doc/", "docs/")) or unsafe_path(file)
        return not aside and self._workspace.kind(file) in ("source", "other")

    def _replace(self, file: str, text: str) -> Edit:
        return Edit(file=file, start=0, end=len(self._workspace.read(file) or ""), text=text)


def catching_finding(
    project: Project,
    commit: str,
    findings: Sequence[Finding],
    fixes: Sequence[str],
    settings: Settings,
    clock: Clock,
) -> Finding | None:
    """Finds the finding, if any, that showed the very bug which a later commit fixed.

    It must be among the first few, and its test must pass at the fix and fail just before it. The
    project's tests will have moved on by then. So the finding's test stays among the helpers and
    fixtures that it was written for, and the fix's source is brought to it.
    """
    shown = [finding for finding in findings[:_FINDINGS_READ] if finding.test]
    if not shown:
        return None
    commits = Commits(project)
    with replaying(project, commit, settings, clock) as replay:
        for finding in shown:
            test = finding.test or ""
            file, *names = test.partition("[")[0].split("::")
            written = _patched_files(project, commit, finding.patch or "")
            if written is None or not replay.is_test_file(file):
                continue
            replay.select({file: names[-1:] or None}, written)
            for fix in fixes:
                before = commits.parents(fix)[0]
                if _passes(replay.on(fix), test) and _fails(replay.on(before), test):
                    return finding
    return None


def _is_part_of(case: str, test: str) -> bool:
    """Whether `case` is `test` or lies in it. A node id may name a file or a function."""
    return case == test or case.startswith((f"{test}[", f"{test}::"))


def _passes(run: SuiteRun, test: str) -> bool:
    seen = {outcome for case, outcome in run.outcomes.items() if _is_part_of(case, test)}
    return seen - {"skipped", "xfailed"} == {"passed"}


def _fails(run: SuiteRun, test: str) -> bool:
    return any(_is_part_of(case, test) for case in run.failed)


def _patched_files(project: Project, commit: str, patch: str) -> dict[str, str] | None:
    """The text of each file that the patch writes at `commit`; None if it does not apply."""
    if not patch:
        return {}
    commits, diff = Commits(project), patch.encode(errors="surrogateescape")
    prefix = f"{project.subfolder}/" if project.subfolder else ""
    with scratch() as top:
        outside = {"GIT_CEILING_DIRECTORIES": str(top.parent)}
        try:
            counts = fields(git(top, "apply", "--numstat", "-z", stdin=diff, env=outside))
            files = [entry.split("\t", 2)[-1].removeprefix(prefix) for entry in counts]
            if any(map(unsafe_path, files)):
                return None
            paths = {file: top / project.subfolder / file for file in files}
            for file, path in paths.items():
                if (data := commits.content(commit, file)) is not None:
                    path.parent.mkdir(parents=True, exist_ok=True)
                    path.write_bytes(data)
            git(top, "apply", "--whitespace=nowarn", stdin=diff, env=outside)
        except GitError:
            return None
        return {file: decode(path.read_bytes()) for file, path in paths.items() if path.is_file()}
