"""Runs code for the repairer: a recording of the failure, snippets, replays and chosen tests."""

import ast
from collections.abc import Sequence
from contextlib import nullcontext
from functools import cached_property

from traceback_bot.calls import Outcome, evaluate, record_calls, record_evidence
from traceback_bot.config.settings import Mode
from traceback_bot.domain.outline import Definition
from traceback_bot.domain.patch import Edit, Patch
from traceback_bot.domain.proposal import Message
from traceback_bot.domain.text import count, some
from traceback_bot.domain.ticket import Call
from traceback_bot.issues.snippets import unparse
from traceback_bot.llm.request import clip, estimate_tokens
from traceback_bot.repair.interface import RepairBrief
from traceback_bot.repair.locate import FUNCTION_KINDS, suspects_for
from traceback_bot.repair.model.edits import patch_from
from traceback_bot.repair.model.listing import Sources
from traceback_bot.repair.model.prompt import fenced, render
from traceback_bot.repair.model.replies import Malformed
from traceback_bot.repair.model.written_tests import parse_code
from traceback_bot.testrun import run_suite
from traceback_bot.workspace.workspace import Workspace

_MOST_TESTS = 300
_MOST_FAILURES = 3
_SECONDS_IF_IT_HANGS = 20

_HEADING = "# Evidence from real runs"
_FUNCTIONS_RECORDED = 5
_MOST_REPLAYS = 4
_LONGEST_REPLAY = 80  # tokens
_NO_SANDBOX = "The model could not run snippets, as there is no sandbox."


class Evidence:
    def __init__(self, workspace: Workspace, brief: RepairBrief, *, recorded: bool) -> None:
        self._workspace = workspace
        self._brief = brief
        self._recorded = recorded
        self.reproductions: list[dict[str, tuple[int, ...]]] = []

    @cached_property
    def sources(self) -> Sources:
        """The code that the repairer may read and run, which has no saved copy of the report."""
        copies = self._brief.saved_reports(self._workspace)
        deletions = (Edit(file=file, start=0, end=0, text="", deletes_file=True) for file in copies)
        return Sources(self._workspace, self._brief.test_patch + Patch.of(*deletions))

    @property
    def actions(self) -> list[str]:
        if not self._workspace.may_run_generated:
            return []
        return ["run", "replay"] if self._calls else ["run"]

    def describe(self, tokens: int) -> str:
        """The part of a prompt that gives the recording and offers the actions."""
        workspace = self._workspace
        if not workspace.may_run_generated and _NO_SANDBOX not in workspace.not_checked:
            workspace.not_checked.append(_NO_SANDBOX)
        recording = self._recording(3 * tokens) if self._recorded else ""
        if not recording and not self.actions:
            return ""
        return render(
            "evidence",
            heading=_HEADING,
            recorded=clip(recording, tokens),
            may_run=bool(self.actions),
            calls=[call.expression for call in self._calls],
        )

    def run(self, code: str, tokens: int) -> str:
        statements = parse_code(code).body
        last = statements[-1] if statements else None
        call = Call(setup=code, expression="None")
        if isinstance(last, ast.Expr):
            setup = "\n".join(map(unparse, statements[:-1]))
            call = Call(setup=setup, expression=unparse(last.value))
        (outcome,) = evaluate(self._workspace, self.sources.patch, [call], generated=True)
        if self._reproduces(outcome):
            files = {file for file, _, _ in outcome.functions}
            lines = {f: tuple(n for file, n, _ in outcome.functions if file == f) for f in files}
            self.reproductions.append(lines)
        return _tell(outcome, tokens)

    def replay(self, number: int, edits: str, tokens: int) -> str:
        if not 1 <= number <= len(self._calls):
            raise Malformed(f'"call" must be from 1 to {len(self._calls)}.')
        patch = self.with_edits(edits)
        (outcome,) = evaluate(self._workspace, patch, [self._calls[number - 1]], generated=True)
        return _tell(outcome, tokens)

    def with_edits(self, edits: str) -> Patch:
        """The code for one run, with a block of trial edits if there is one."""
        patch = self.sources.patch
        if edits.strip():
            tested = self._brief.test_patch
            trial = patch_from(Sources(self._workspace, tested), edits)
            if refusals := self._workspace.forbidden(tested + trial):
                raise Malformed(" ".join(refusals))
            patch += trial
        return patch

    def _recording(self, characters: int) -> str:
        patch, test = self._brief.test_patch, self._brief.tests[0]
        return record_evidence(self._workspace, patch, test, self._functions, characters=characters)

    @cached_property
    def _calls(self) -> list[Call]:
        workspace, brief = self._workspace, self._brief
        if not (self._recorded and workspace.may_run_generated):
            return []
        arguments = (brief.test_patch, brief.tests[:1], self._functions)
        calls = workspace.keep(
            ("replays", arguments), lambda: nullcontext(record_calls(workspace, *arguments))
        )
        short = [call for call in calls if estimate_tokens(call.expression) <= _LONGEST_REPLAY]
        return [call for call in short if call.expression != "None"][:_MOST_REPLAYS]

    @cached_property
    def _functions(self) -> tuple[Definition, ...]:
        found = (suspect.definition for suspect in suspects_for(self._workspace, self._brief))
        functions = [each for each in found if each.kind in FUNCTION_KINDS]
        return tuple(functions[:_FUNCTIONS_RECORDED])

    def _reproduces(self, outcome: Outcome) -> bool:
        """Whether the same line raised the same exception. A model cannot just claim that."""
        failure = self._brief.failure
        if not failure or not failure.frames or outcome.exception != failure.exception:
            return False
        return outcome.frames[-1:] == failure.frames[-1:]


def _tell(outcome: Outcome, tokens: int) -> str:
    return render("outcome", outcome=outcome, tokens=tokens)


def try_tests(
    workspace: Workspace, brief: RepairBrief, patch: Patch, names: Sequence[str], tokens: int
) -> str:
    """Runs the done-test and the named tests on an edit that is not kept, and tells the outcome.

    Only ids from the baseline reach pytest, never a model's words.
    """
    chosen = dict.fromkeys(brief.tests)
    for name in filter(None, map(str.strip, names)):
        if not (found := [t for t in (*brief.tests, *brief.baseline.passed) if _selects(name, t)]):
            raise Malformed(f'No test that passes today is named "{name[:200]}".')
        chosen |= dict.fromkeys(found)
    tests = list(chosen)[:_MOST_TESTS]
    timeout = None if brief.failure else _SECONDS_IF_IT_HANGS
    run = run_suite(workspace, patch, tests, timeout=timeout, offline=True)
    parts = [f"{len(run.passed)} of {count(len(tests), 'test')} passed."]
    if len(chosen) > len(tests):
        parts.append(f"{len(chosen) - len(tests)} more were named, and not run.")
    if run.crash:
        parts.append(f"pytest did not finish: {clip(run.crash, tokens // 2)}")
    shown = run.failed[:_MOST_FAILURES]
    for test in shown:
        failure = run.failures.get(test)
        text = clip(failure.text or failure.message, tokens // len(shown)) if failure else ""
        parts.append(
            f"{test} fails:\n{fenced(text, 'text')}" if text else f"{test} never finishes."
        )
    if others := run.failed[_MOST_FAILURES:]:
        parts.append(f"These fail too: {some(others, most=10)}.")
    return "\n\n".join([*parts, "Nothing was kept; use `edit` to offer a repair."])


def _selects(name: str, test: str) -> bool:
    """Whether the name is the test's folder, file, class, function or id, or the end of one."""
    name = name.rstrip("/")
    ends = [at for at, mark in enumerate(test) if mark in "/:["] + [len(test)]
    return any(f"/{test[:end]}".endswith((f"/{name}", f"::{name}")) for end in ends)


def may_try(workspace: Workspace, mode: Mode) -> bool:
    return mode != "read" and workspace.may_run_generated


def has_evidence(conversation: Sequence[Message]) -> bool:
    return any(_HEADING in message.content for message in conversation if message.role == "user")
