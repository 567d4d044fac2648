"""An outside agent, given as a command, in the repairer's seat."""

import os
import shlex
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

from traceback_bot.bench.subject import edit_to, scratch, start_repository, write_copy
from traceback_bot.domain.patch import Patch
from traceback_bot.domain.proposal import Proposal
from traceback_bot.repair.interface import RepairBrief
from traceback_bot.repair.search.proposer import SearchProposer
from traceback_bot.workspace.git.command import fields, git
from traceback_bot.workspace.lab import Lab


class OutsideAgent(SearchProposer):
    """It has one go, on a copy that holds the bug and the done-test. The checks are the usual."""

    def __init__(self, lab: Lab, command: str, log: Path) -> None:
        super().__init__(lab)
        self._command, self._log = command, log

    def repair(self, brief: RepairBrief) -> Proposal | None:
        if brief.attempts or brief.steering:
            return None
        lab = self._lab
        with scratch() as folder:
            top = folder / (lab.project.checkout.name or "project")
            write_copy(lab, brief.test_patch, top)
            start = start_repository(top)
            report, project = folder / "report.md", top / lab.project.subfolder
            report.write_text(brief.reading.text, encoding="utf-8")
            failed = self._run(project, report, brief.tests)
            git(top, "add", "--all")
            names = ("--name-only", "-z", "--relative", "--no-renames")
            changed = fields(git(project, "diff", "--cached", *names, start))
            # Tests that it wrote, and litter, are its own affair.
            edits = [
                edit_to(lab, file, _content(project / file), brief.test_patch)
                for file in changed
                if lab.kind(file) == "source"
            ]
        patch = Patch.of(*filter(None, edits))
        return Proposal(
            patch=patch, proposer="agent", failure="protocol" if failed and not patch else None
        )

    def _run(self, project: Path, report: Path, tests: tuple[str, ...]) -> bool:
        lab = self._lab
        roots = os.pathsep.join(os.path.normpath(project / root) for root in lab.imports.roots)
        env = {name: value for name, value in os.environ.items() if name != "TRACEBACK_HOME"}
        env |= {"PYTHONPATH": roots, "PYTHONDONTWRITEBYTECODE": "1", "PWD": str(project)}
        places = {"{report}": str(report), "{python}": str(lab.project.python), "{test}": tests[0]}
        words = [_filled(word, places) for word in shlex.split(self._command)]
        self._log.parent.mkdir(parents=True, exist_ok=True)
        with report.open("rb") as stdin, self._log.open("wb") as log:
            process = subprocess.Popen(
                words, cwd=project, env=env, stdin=stdin, stdout=log, stderr=log, process_group=0
            )
        try:
            while process.poll() is None:
                lab.clock.sleep(0.05)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        return process.returncode != 0


def _filled(word: str, places: dict[str, str]) -> str:
    for name, value in places.items():
        word = word.replace(name, value)
    # It runs in the copy, but the person who typed `./agent.sh` meant the one beside them.
    return (
        os.path.abspath(word) if word.startswith(("./", "../")) and os.path.isfile(word) else word
    )


def _content(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None
