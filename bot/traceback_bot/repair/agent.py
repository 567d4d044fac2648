"""Runs an outside agent, given as a command, as the repairer.

It edits a disposable copy that holds the bug and the done-test. Only its edits come back, and they
are judged like any other patch.
"""

import os
import re
import shlex
import shutil
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from traceback_bot.config import Settings
from traceback_bot.domain.errors import Blocked, LimitReached, UsageError
from traceback_bot.domain.patch import Edit, Patch
from traceback_bot.domain.proposal import Message, Proposal, Reply
from traceback_bot.domain.text import some
from traceback_bot.issues.reading import has_cuts
from traceback_bot.repair.interface import RepairBrief
from traceback_bot.repair.model.prompt import render
from traceback_bot.repair.model.task import show_cases
from traceback_bot.store.budget import Ledger
from traceback_bot.workspace.disk import read_plain, remove
from traceback_bot.workspace.git.diff import start_repository
from traceback_bot.workspace.policies import agent_variables
from traceback_bot.workspace.versions import Versions
from traceback_bot.workspace.workspace import Finished, Tree, Workspace

_PLACEHOLDER = re.compile(r"\{(task|report|test|python)\}")
_LONGEST_ARGUMENT = 120_000  # bytes; Linux allows 128 KiB
_KEPT_OUTPUT = 50_000  # characters
_SHORTEST_SECRET = 8
_CASE_TOKENS = 2000
_TOOL_FILES = re.compile(r"\..+|__pycache__|node_modules|.+\.egg-info")


class OutsideAgent:
    """Each run of the command counts as one call."""

    def __init__(self, workspace: Workspace, ledger: Ledger) -> None:
        self._workspace, self._ledger = workspace, ledger
        self._command = command_for(workspace.settings, workspace.project.folder)
        if workspace.settings.agent_sandbox and not workspace.may_run_generated:
            raise Blocked(
                "no_sandbox",
                "With no sandbox an agent could read all of your files; install bubblewrap, or "
                "pass --allow-unsandboxed.",
            )

    def repair(self, brief: RepairBrief) -> Proposal:
        task = self._task(brief)
        attempts: list[tuple[Finished, Proposal]] = []

        def attempt() -> Reply:
            attempts.append(self._attempt(brief, task))
            return Reply(text=self._without_secrets(attempts[0][0].output)[-_KEPT_OUTPUT:])

        while not attempts:  # a stored reply holds what an attempt printed, but not its edits
            reply = self._ledger.call("repairer", attempt, [Message(role="user", content=task)])
        ended, proposal = attempts[0]
        if not proposal.patch:
            raise self._no_edits(ended, reply.text)
        if not self._workspace.settings.agent_sandbox or self._workspace.sandbox == "none":
            caveat = "The agent ran with no sandbox, so it could have read the sealed cases."
            self._workspace.not_checked += [] if caveat in self._workspace.not_checked else [caveat]
        return proposal

    def _task(self, brief: RepairBrief) -> str:
        workspace, python = self._workspace, str(self._workspace.interpreter.executable)
        test_code = "".join(edit.text for edit in brief.test_patch.edits)
        earlier = brief.attempts[-1].proposal if brief.attempts else None
        return render(
            "agent_task",
            report=brief.reading.text,
            command=shlex.join([python, "-m", "pytest", *workspace.pytest_args, *brief.tests]),
            failure=brief.failure and (brief.failure.text or brief.failure.message),
            cases=show_cases(brief.examples, test_code, _CASE_TOKENS),
            allowed=workspace.settings.allow,
            steering=brief.steering,
            left_out=some(earlier.left_out, most=10) if earlier else "",
        )

    def _attempt(self, brief: RepairBrief, task: str) -> tuple[Finished, Proposal]:
        workspace = self._workspace
        with workspace.tree(brief.test_patch) as tree:
            for file in brief.saved_reports(workspace) if has_cuts(brief.reading) else ():
                remove(tree.folder / file)
            given = set(_files_under(tree.folder))
            start_repository(tree.top)  # git never runs here again, as the agent may plant a hook
            report = tree.scratch / "report.md"
            report.write_text(task, encoding="utf-8", errors="replace")
            argument = task.replace("\0", "").encode(errors="replace")[:_LONGEST_ARGUMENT]
            values = {
                "task": argument.decode(errors="ignore"),
                "report": str(report),
                "test": brief.tests[0],
                "python": str(workspace.interpreter.executable),
            }
            words = [_PLACEHOLDER.sub(lambda found: values[found[1]], w) for w in self._command]
            named = [Path(word) for word in self._command if os.path.isabs(word)]
            ended = workspace.run_agent(tree, words, report, named)
            return ended, _proposal(workspace, tree, brief.test_patch, given)

    def _without_secrets(self, output: str) -> str:
        for value in agent_variables(self._workspace.settings).values():
            if len(value) >= _SHORTEST_SECRET:
                output = output.replace(value, "[redacted]")
        return output

    def _no_edits(self, ended: Finished, output: str) -> LimitReached:
        last_words = " ".join(output.split())[-300:]
        said = f'Its output ends: "{last_words}"' if last_words else "It printed nothing."
        if ended.timed_out:
            seconds = self._workspace.settings.agent_timeout
            message = (
                f"The agent changed no file in {seconds:g} s, and was stopped; raise "
                "`agent-timeout`, or tell it not to wait for a person."
            )
            return LimitReached("agent_timeout", f"{message} {said}")
        if ended.returncode:
            message = (
                f"The agent ended with code {ended.returncode}, and changed no file; list the "
                "variables and files that it needs under `agent-env` and `agent-expose`."
            )
            return LimitReached("agent_failed", f"{message} {said}")
        return LimitReached("no_repair", f"The agent changed no file. {said}")


def _files_under(top: Path) -> Iterator[str]:
    for folder, inner, names in os.walk(top):
        if "pyvenv.cfg" in names:
            inner.clear()
            continue
        inner[:] = [name for name in inner if name != ".git"]
        yield from (Path(folder, name).relative_to(top).as_posix() for name in names)


def _proposal(workspace: Workspace, tree: Tree, on: Patch, given: set[str]) -> Proposal:
    """The agent's edits, without the tests, notes and scripts that agents write along the way.

    If nothing else is left, the edits that are not allowed are offered, so that it is told why.
    """
    own = set(workspace.files(on))
    changed = _edits(workspace, tree, on, given & own)
    fresh = {file for file in _files_under(tree.folder) if file not in given}
    fresh = {f for f in fresh if not any(map(_TOOL_FILES.fullmatch, f.split("/")))}
    # A file is also left empty where the sandbox showed one of the host's.
    added = [
        e for e in _edits(workspace, tree, on, fresh) if e.text or e.file.endswith("__init__.py")
    ]

    def is_allowed(edit: Edit) -> bool:
        return workspace.allowed.refuse_repair(edit.file) is None

    kept = [edit for edit in changed if is_allowed(edit) or workspace.kind(edit.file) == "source"]
    names = set(re.findall(r"\w+", " ".join(_text_after(workspace, on, edit) for edit in kept)))
    kept += [
        edit
        for edit in added
        if is_allowed(edit) and ("/" in edit.file or PurePosixPath(edit.file).stem in names)
    ]
    offered = kept or changed or [edit for edit in added if is_allowed(edit)]
    left_out = tuple(edit.file for edit in (*changed, *added) if edit not in offered)
    return Proposal(patch=Patch.of(*offered), proposer="agent", left_out=left_out)


def _edits(workspace: Workspace, tree: Tree, on: Patch, files: set[str]) -> list[Edit]:
    """The edits to these files. A link, a pipe or a binary file in a file's place is no edit."""
    edits = []
    for file in sorted(files):
        data = read_plain(tree.top, os.path.join(workspace.project.subfolder, file))
        is_text = data is not None and b"\0" not in data
        if (is_text or not os.path.lexists(tree.folder / file)) and (
            edit := workspace.edit_to(file, data, on)
        ):
            edits.append(edit)
    return edits


def _text_after(versions: Versions, on: Patch, edit: Edit) -> str:
    return versions.read(edit.file, on + Patch.of(edit)) or ""


def command_for(settings: Settings, folder: Path) -> list[str]:
    """The agent's command, with the full path of its program and of each `./file` in it."""

    def located(word: str) -> str:
        places = (Path(word), folder / word) if word.startswith(("./", "../")) else ()
        return next((os.path.abspath(place) for place in places if place.is_file()), word)

    program, *arguments = map(located, shlex.split(settings.agent or ""))
    if program == "{python}":
        return [program, *arguments]
    if not (found := shutil.which(os.path.expanduser(program))):
        raise UsageError(f"The agent `{program}` cannot be run; install it, or give its full path.")
    return [os.path.abspath(found), *arguments]
