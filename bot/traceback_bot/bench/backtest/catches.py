"""Judges whether `verify` caught a regression: did it show the very bug that was later fixed?"""

from collections.abc import Sequence

from traceback_bot.bench.backtest.commits import Commits
from traceback_bot.bench.backtest.replay import replaying
from traceback_bot.bench.subject import scratch
from traceback_bot.config import Settings
from traceback_bot.domain.clock import Clock
from traceback_bot.domain.finding import Finding
from traceback_bot.domain.project import Project
from traceback_bot.domain.trial import SuiteRun
from traceback_bot.workspace.allowed import unsafe_path
from traceback_bot.workspace.encoding import decode
from traceback_bot.workspace.git.command import GitError, fields, git

_FINDINGS_READ = 3


def catching_finding(
    project: Project,
    commit: str,
    findings: Sequence[Finding],
    fixes: Sequence[str],
    settings: Settings,
    clock: Clock,
) -> Finding | None:
    """The first of the leading findings whose test passes at a fix and fails just before it.

    The project's tests will have moved on by then. So the finding's test stays among the helpers
    and fixtures that it was written for, and the fix's source is brought to it.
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
    """A node id may name a whole file, or a function that has parameters."""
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
