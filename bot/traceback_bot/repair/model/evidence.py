"""What runs can tell the repairer: a recording of the failure, snippets and replays."""

import ast
import re
from collections.abc import Sequence
from contextlib import nullcontext
from functools import cached_property

from traceback_bot.calls import Outcome, evaluate, record_calls, record_evidence
from traceback_bot.domain.model import Message
from traceback_bot.domain.outline import Definition
from traceback_bot.domain.patch import Edit, Patch
from traceback_bot.domain.ticket import Call
from traceback_bot.issues.snippets import unparse
from traceback_bot.llm.tokens import clip, estimate_tokens
from traceback_bot.repair.interface import RepairBrief
from traceback_bot.repair.model.edits import patch_from
from traceback_bot.repair.model.listing import Sources
from traceback_bot.repair.model.prompt import render
from traceback_bot.repair.model.replies import Malformed
from traceback_bot.repair.model.suspects import FUNCTION_KINDS, suspects_for
from traceback_bot.repair.model.written import parse_code
from traceback_bot.workspace.lab import Lab

_HEADING = "# Evidence from real runs"
_FUNCTIONS_RECORDED = 5
_MOST_REPLAYS = 4
_LONGEST_REPLAY = 80  # tokens
_NO_SANDBOX = "The model could not run snippets, as there is no sandbox."
_TEXT_FILES = (".md", ".markdown", ".txt", ".rst")


def has_evidence(conversation: Sequence[Message]) -> bool:
    return any(_HEADING in message.content for message in conversation if message.role == "user")


class Evidence:
    def __init__(self, lab: Lab, brief: RepairBrief, *, recorded: bool) -> None:
        self._lab = lab
        self._brief = brief
        self._recorded = recorded
        self.reproductions: list[dict[str, tuple[int, ...]]] = []

    @cached_property
    def sources(self) -> Sources:
        """Without any saved copy of the report, which would still hold the sealed cases."""
        lab, patch = self._lab, self._brief.test_patch
        title = _letters(self._brief.reading.text.strip().partition("\n")[0])
        copies = [
            Edit(file=file, start=0, end=0, text="", deletes_file=True)
            for file in lab.files(patch)
            if title and file.lower().endswith(_TEXT_FILES)
            if title in _letters((lab.read(file) or "")[:2000])
        ]
        return Sources(lab, patch + Patch.of(*copies))

    @property
    def actions(self) -> list[str]:
        if not self._lab.may_run_generated:
            return []
        return ["run", "replay"] if self._calls else ["run"]

    def describe(self, tokens: int) -> str:
        """The part of a prompt that gives the recording and offers the actions."""
        lab = self._lab
        if not lab.may_run_generated and _NO_SANDBOX not in lab.not_checked:
            lab.not_checked.append(_NO_SANDBOX)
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
        (outcome,) = evaluate(self._lab, self.sources.patch, [call], generated=True)
        if self._reproduces(outcome):
            files = {file for file, _, _ in outcome.functions}
            lines = {f: tuple(n for file, n, _ in outcome.functions if file == f) for f in files}
            self.reproductions.append(lines)
        return _tell(outcome, tokens)

    def replay(self, number: int, edits: str, tokens: int) -> str:
        if not 1 <= number <= len(self._calls):
            raise Malformed(f'"call" must be from 1 to {len(self._calls)}.')
        patch = self.with_edits(edits)
        (outcome,) = evaluate(self._lab, patch, [self._calls[number - 1]], generated=True)
        return _tell(outcome, tokens)

    def with_edits(self, edits: str) -> Patch:
        """The code for one run, with a block of trial edits if there is one."""
        patch = self.sources.patch
        if edits.strip():
            tested = self._brief.test_patch
            trial = patch_from(Sources(self._lab, tested), edits)
            if refusals := self._lab.forbidden(tested + trial):
                raise Malformed(" ".join(refusals))
            patch += trial
        return patch

    def _recording(self, characters: int) -> str:
        patch, test = self._brief.test_patch, self._brief.tests[0]
        return record_evidence(self._lab, patch, test, self._functions, characters=characters)

    @cached_property
    def _calls(self) -> list[Call]:
        lab, brief = self._lab, self._brief
        if not (self._recorded and lab.may_run_generated):
            return []
        arguments = (brief.test_patch, brief.tests[:1], self._functions)
        calls = lab.keep(("replays", arguments), lambda: nullcontext(record_calls(lab, *arguments)))
        short = [call for call in calls if estimate_tokens(call.expression) <= _LONGEST_REPLAY]
        return [call for call in short if call.expression != "None"][:_MOST_REPLAYS]

    @cached_property
    def _functions(self) -> tuple[Definition, ...]:
        found = (suspect.definition for suspect in suspects_for(self._lab, self._brief))
        functions = [each for each in found if each.kind in FUNCTION_KINDS]
        return tuple(functions[:_FUNCTIONS_RECORDED])

    def _reproduces(self, outcome: Outcome) -> bool:
        """The same exception from the same line: a model cannot claim that, only bring it about."""
        failure = self._brief.failure
        if not failure or not failure.frames or outcome.exception != failure.exception:
            return False
        return outcome.frames[-1:] == failure.frames[-1:]


def _letters(text: str) -> str:
    """What is left of a text in any encoding and with any punctuation."""
    return re.sub(r"[^a-zA-Z0-9]", "", text)


def _tell(outcome: Outcome, tokens: int) -> str:
    return render("outcome", outcome=outcome, tokens=tokens)
