"""Holds one role's conversation with its model, in text or through the server's native tools."""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any, Literal, TypeVar

from traceback_bot.config.settings import SMALLEST_PROMPT
from traceback_bot.domain.errors import LimitReached
from traceback_bot.domain.proposal import Message, ModelRole, Reply
from traceback_bot.llm.client import ModelClient
from traceback_bot.llm.request import Tool, clip, estimate_prompt
from traceback_bot.repair.model.prompt import render
from traceback_bot.repair.model.replies import (
    Decision,
    Malformed,
    calls_as_text,
    parse_reply,
    read_calls,
)
from traceback_bot.store.budget import Ledger
from traceback_bot.workspace.workspace import Workspace

_NAME = {"type": "string"}
_EDITS = "File paths, each followed by SEARCH/REPLACE or FUNCTION/END edits."


def _record(*required: str, **fields: dict[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": fields, "required": required}


def _text(description: str, *choices: str) -> dict[str, Any]:
    return {"type": "string", "description": description} | ({"enum": choices} if choices else {})


def _list(description: str, item: dict[str, Any]) -> dict[str, Any]:
    return {"type": "array", "description": description, "items": item}


_CLAIM = _record(
    "name",
    name=_text("The test function's name."),
    kills=_list("The numbers of the mutants that it kills.", {"type": "integer"}),
    why=_text("One sentence for the reviewer."),
)
_SKIPPED = _list(
    "Each mutant that gets no test.",
    _record("mutant", "why", mutant={"type": "integer"}, why=_text("One sentence on why not.")),
)
# The roles' actions as native tools, for servers that have them.
_TOOLS = (
    Tool(
        "test",
        "Give the failing test and the sealed cases.",
        _record(
            "code",
            code=_text("A Python module that stands alone."),
            symptom=_text("How the test fails today.", "wrong_result", "raises", "hangs"),
            exception=_text("The class that is raised today, if the symptom is `raises`."),
        ),
    ),
    Tool(
        "ask",
        "Ask a person for what the report leaves out.",
        _record("question", question=_text("One question."), code=_text("A snippet to fill in.")),
    ),
    Tool(
        "look",
        "Show definitions by name, files by path, or else the lines that hold a text.",
        _record("names", names=_list("Names, paths or texts to search for.", _NAME)),
    ),
    Tool(
        "search",
        "List every line that holds one of some texts, with its file and function.",
        _record("names", names=_list("Plain texts, not patterns. Lower case matches any.", _NAME)),
    ),
    Tool(
        "try",
        "Run the failing test, and other tests of your choice, on edits that are not kept.",
        _record(names=_list("Test files, classes, functions or ids.", _NAME), code=_text(_EDITS)),
    ),
    Tool(
        "edit",
        "Offer the repair.",
        _record("summary", "code", summary=_text("The cause and the change."), code=_text(_EDITS)),
    ),
    Tool(
        "run",
        "Run a snippet on the unchanged code, once a section of evidence offers it.",
        _record("code", code=_text("Python. You get its output and its last expression's value.")),
    ),
    Tool(
        "replay",
        "Replay a recorded call, once a section of evidence lists some.",
        _record("call", call={"type": "integer"}, code=_text(f"Optional, and not kept. {_EDITS}")),
    ),
    Tool(
        "rewind",
        "Drop all but the first message, your summary and the definitions to keep.",
        _record(
            "summary",
            summary=_text("What you found and ruled out."),
            kind=_text("Why you rewind.", "orientation", "cleanup"),
            keep=_list("Definitions to show again.", _NAME),
        ),
    ),
    Tool(
        "give_up",
        "Stop, because no change to the allowed files can repair it.",
        _record("summary", summary=_text("Why not.")),
    ),
    Tool(
        "tests",
        "Offer the test functions that were asked for.",
        _record(
            "code",
            code=_text("A Python module that stands alone."),
            tests=_list("One entry for each test that kills mutants.", _CLAIM),
            skipped=_SKIPPED,
        ),
    ),
    Tool("none", "Offer no test.", _record(skipped=_SKIPPED)),
)

T = TypeVar("T")
_KEPT_OF_A_BAD_REPLY = 1500  # tokens


class NoUsableReply(Exception):
    """A reply was malformed or cut off, even after its correction."""

    def __init__(self, failure: Literal["protocol", "length"], problem: str) -> None:
        super().__init__(problem)
        self.failure = failure


class Overflow(Exception):
    """The conversation does not fit the model's context."""


class Dialogue:
    def __init__(
        self, workspace: Workspace, ledger: Ledger, client: ModelClient, role: ModelRole
    ) -> None:
        self._workspace = workspace
        self._ledger = ledger
        self._client = client
        self._role = role
        self.model = workspace.settings.model_for(role) or ""
        self.messages: list[Message] = []
        self.budget = workspace.settings.prompt_tokens  # for the first prompt

    @property
    def calls_left(self) -> int:
        return self._ledger.calls_left

    @property
    def size(self) -> int:
        return estimate_prompt(self.messages)

    def begin(self, messages: Sequence[Message]) -> None:
        self.messages = list(messages)

    def shrink(self) -> None:
        """Halves the budget after an overflow, so that the first prompt can be built again."""
        if self.budget <= SMALLEST_PROMPT:
            raise LimitReached(
                "context_limit",
                f"Even a prompt of {self.budget} tokens is too long for {self.model}; raise the "
                "server's context size, or lower `reply-tokens`.",
            )
        self.budget = max(SMALLEST_PROMPT, min(self.budget, self.size) // 2)

    def say(self, text: str) -> None:
        if text.strip():
            self.messages.append(Message(role="user", content=text.strip()))

    def decide(
        self, actions: Sequence[str], use: Callable[[Decision], T], all_actions: Sequence[str] = ()
    ) -> T:
        """Asks for one of `actions`, and gives what `use` makes of the reply.

        A reply that cannot be parsed, or that `use` finds malformed, gets one follow-up. A role
        whose actions vary names `all_actions`: a changed list of tools would spoil the server's
        prompt cache.
        """
        tools = _tools_for(all_actions or actions)
        try:
            return self._decide(actions, tools, use)
        except NoUsableReply as first:
            self.say(render("correction", problem=str(first)))
            return self._decide(actions, tools, use)

    def _decide(
        self, actions: Collection[str], tools: Sequence[Tool], use: Callable[[Decision], T]
    ) -> T:
        reply = self._ask(tools)
        try:
            if reply.cut_off:  # even if it parses, since later edits or tests may be missing
                raise Malformed("It was cut off at the length limit; think and write less.")
            if reply.calls:
                decision, message = read_calls(reply.calls, actions)
            else:
                decision = parse_reply(reply.text, actions)
                message = Message(role="assistant", content=reply.text)
            self.messages.append(message)
            return use(decision)
        except Malformed as problem:
            if reply.overflow:
                raise Overflow from None
            if self.messages[-1].role != "assistant":
                # As text, since servers refuse a conversation that holds a malformed call.
                written = f"{reply.text}\n{calls_as_text(reply.calls)}".strip()
                kept = clip(written, _KEPT_OF_A_BAD_REPLY) or "(nothing)"
                self.messages.append(Message(role="assistant", content=kept))
            raise NoUsableReply("length" if reply.cut_off else "protocol", str(problem)) from None

    def _ask(self, tools: Sequence[Tool]) -> Reply:
        prompt = _alternating(self.messages)

        def send() -> Reply:
            return self._client.complete(self.model, prompt, self._ledger.tokens_left, tools)

        reply = self._ledger.call(self._role, send, prompt)
        caveat = f"The server cut prompts short for {self.model}; raise its context size."
        is_answered = reply.text or reply.calls
        if reply.overflow and is_answered and caveat not in self._workspace.not_checked:
            self._workspace.not_checked.append(caveat)
        return reply


def _tools_for(actions: Iterable[str]) -> list[Tool]:
    by_name = {tool.name: tool for tool in _TOOLS}
    return [by_name[action] for action in actions]


def _alternating(messages: Sequence[Message]) -> list[Message]:
    """Joins neighbouring messages of one role, which several chat templates refuse.

    Joining keeps the prompt's prefix, and so the server's cache.
    """
    joined: list[Message] = []
    for message in messages:
        text = message.content.encode(errors="replace").decode()
        if joined and joined[-1].role == message.role:
            text = f"{joined.pop().content}\n\n{text}"
        joined.append(message.model_copy(update={"content": text}))
    return joined
