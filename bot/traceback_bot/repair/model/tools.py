"""The roles' actions as native tools, for servers that have them."""

import json
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from traceback_bot.domain.model import Message, ToolCall
from traceback_bot.llm.request import Tool
from traceback_bot.repair.model.prompt import fenced
from traceback_bot.repair.model.replies import Decision, Malformed, decision_from, unfenced


def _text(description: str, *choices: str) -> dict[str, Any]:
    return {"type": "string", "description": description} | ({"enum": choices} if choices else {})


def _list(description: str, item: dict[str, Any]) -> dict[str, Any]:
    return {"type": "array", "description": description, "items": item}


def _record(*required: str, **fields: dict[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": fields, "required": required}


_NAME = {"type": "string"}
_EDITS = "File paths, each followed by SEARCH/REPLACE or FUNCTION/END edits."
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


def tools_for(actions: Iterable[str]) -> list[Tool]:
    by_name = {tool.name: tool for tool in _TOOLS}
    return [by_name[action] for action in actions]


def read_calls(calls: Sequence[ToolCall], actions: Collection[str]) -> tuple[Decision, Message]:
    """The decision that a reply's tool calls make, and the message that stands for them.

    Several calls of one tool count as one, since models split edits and looks in that way.
    """
    first = calls[0]
    if any(call.name != first.name for call in calls):
        raise Malformed("It calls several different tools; call one at a time.")
    fields: dict[str, Any] = {}
    for call in calls:
        for name, value in _arguments(call).items():
            fields[name] = _joined(fields.get(name), value)
    code = fields.get("code") or ""
    if not isinstance(code, str):
        raise Malformed('The field "code" is wrong: it must be text.')
    decision = decision_from({**fields, "action": first.name}, code, actions)
    call = first.model_copy(update={"arguments": json.dumps(fields)}) if calls[1:] else first
    stated = {name: value for name, value in fields.items() if name != "code"}
    text = json.dumps({**stated, "action": decision.action})
    text += f"\n{fenced(code)}" if code else ""
    return decision, Message(role="assistant", content=text, call=call)


def as_text(calls: Sequence[ToolCall]) -> str:
    return "\n".join(f"{call.name}({call.arguments})" for call in calls)


def _arguments(call: ToolCall) -> dict[str, Any]:
    try:
        given = json.loads(call.arguments, strict=False)
        # An escape can spell half a surrogate pair, which could not be stored.
        given = json.loads(json.dumps(given, ensure_ascii=False).encode(errors="replace"))
    except (ValueError, RecursionError):
        given = None
    if not isinstance(given, dict):
        raise Malformed("The tool's arguments are not a JSON object.")
    if isinstance(given.get("code"), str):
        given["code"] = unfenced(given["code"])
    return given


def _joined(earlier: Any, later: Any) -> Any:
    if isinstance(earlier, list) and isinstance(later, list):
        return earlier + later
    if isinstance(earlier, str) and isinstance(later, str) and earlier != later:
        return f"{earlier}\n{later}"
    return later if earlier is None else earlier
