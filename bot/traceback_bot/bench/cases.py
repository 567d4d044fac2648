"""Real bugs: a released package, a report, and an oracle that the repairer never sees."""

import re
import shutil
import subprocess
import sys
import tarfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from traceback_bot.bench.records import Bug, Judgement
from traceback_bot.bench.subject import patch_after, workspace_for
from traceback_bot.config import Settings
from traceback_bot.domain.base import Frozen
from traceback_bot.domain.clock import Clock
from traceback_bot.domain.errors import Broken, UsageError
from traceback_bot.domain.patch import NO_CHANGE
from traceback_bot.domain.project import Project
from traceback_bot.domain.ticket import Ticket
from traceback_bot.workspace.allowed import unsafe_path
from traceback_bot.workspace.disk import remove
from traceback_bot.workspace.git.diff import has_a_commit, start_repository
from traceback_bot.workspace.project import find_project

_ORACLE_SECONDS = 120
_PIP = (sys.executable, "-m", "pip", "--quiet")


class Release(Frozen):
    package: str
    buggy: str  # the version
    test_deps: tuple[str, ...] = ("pytest",)
    remove: tuple[str, ...] = ()


class Case(Release):
    title: str
    report: str
    oracle: str  # a test module


@dataclass
class RealCases:
    """The subject whose bugs are those of released packages, each judged by its oracle."""

    cases: dict[str, Case]
    store: Path  # where releases are laid out, and kept
    settings: Settings
    clock: Clock
    total: int

    def project(self, name: str) -> Project:
        return prepare(self.cases[name], self.store / re.sub(r"[^\w.-]", "_", name))

    def bugs(self, known: list[Bug]) -> Iterator[Bug]:
        for name, case in list(self.cases.items())[: self.total]:
            ticket = Ticket(title=case.title, body=case.report)
            yield Bug(id=name, ticket=ticket, operator="real")

    def stage(self, bug: Bug, history: Path) -> tuple[Project, str | None]:
        return self.project(bug.id), None

    def judge(self, bug: Bug, diff: bytes) -> Judgement:
        with (
            workspace_for(self.project(bug.id), self.settings, self.clock) as workspace,
            workspace.tree(patch_after(workspace, NO_CHANGE, diff)) as tree,
        ):
            oracle = tree.scratch / "oracle" / "test_oracle.py"
            oracle.parent.mkdir()
            oracle.write_text(self.cases[bug.id].oracle, encoding="utf-8")
            oracle.with_name("pytest.ini").write_text("[pytest]\n")
            python = str(workspace.interpreter.executable)
            command = [python, "-m", "pytest", "-q", "--tb=no", "--color=no", str(oracle)]
            ended = workspace.spawn(tree, command, _ORACLE_SECONDS)
        if not (ended.timed_out or re.search(r"\d+ (passed|failed|error)", ended.output)):
            raise Broken(
                "oracle_did_not_run", f"The oracle of {bug.id} ran no test; mend the case."
            )
        if ended.timed_out or ended.returncode:
            return Judgement(
                verdict="wrong", why=f"The oracle fails: {ended.output[-400:].strip()}"
            )
        return Judgement(verdict="right")


def read_case(data: Mapping[str, Any], name: str) -> Case:
    try:
        return Case.model_validate(data)
    except ValidationError as error:
        key = error.errors()[0]["loc"][0]
        raise UsageError(f"The case {name} has no usable `{key}`; see docs/bench.md.") from None


def prepare(release: Release, folder: Path) -> Project:
    """Lays a release out as its maintainers have it: in git, and installed in editable mode."""
    repo, python = folder / "repo", folder / "venv" / "bin" / "python"
    if not has_a_commit(repo):
        remove(folder)
        download(release, folder)
        for name in release.remove:
            if not unsafe_path(name):
                remove(repo / name)
        _run(sys.executable, "-m", "venv", "--without-pip", folder / "venv")
        _run(*_PIP, "--python", python, "install", "-e", repo, *release.test_deps)
        start_repository(repo)
    return find_project(repo, str(python))


def download(release: Release, folder: Path) -> None:
    """Unpacks a release's source archive as `repo` in the folder."""
    wanted, staging = f"{release.package}=={release.buggy}", folder / "download"
    _run(*_PIP, "download", "--no-deps", "--no-binary", release.package, "-d", staging, wanted)
    for archive in list(staging.glob("*.tar.gz")):
        with tarfile.open(archive) as tar:
            tar.extractall(staging / "tree", filter="data")
    trees = list(staging.glob("tree/*"))
    if len(trees) != 1:
        raise UsageError(f"{wanted} has no source archive; choose a release that has one.")
    shutil.move(trees[0], folder / "repo")
    remove(staging)


def _run(*command: str | Path) -> None:
    ended = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if ended.returncode:
        last = (ended.stderr.strip().split("\n") or [""])[-1][:200]
        raise Broken("case_not_prepared", f"A case could not be installed ({last}); check pip.")
