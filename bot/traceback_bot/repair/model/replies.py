"""Reads a model's reply: a small JSON decision and at most one code block, or calls of a tool."""

import json
import re
from collections.abc import Collection, Sequence
from itertools import islice
from typing import Any, Literal

from pydantic import ValidationError

from traceback_bot.domain.base import Frozen
from traceback_bot.domain.proposal import Message, ToolCall
from traceback_bot.domain.text import split_lines
from traceback_bot.repair.model.prompt import fenced

_FENCE = re.compile(r"([ \t]*)(`{3,}+|~{3,}+)([^`]*+)")
_OPENS_EDIT = re.compile(r"\s*<{5,9} ?(SEARCH|FUNCTION)")
_CLOSES_EDIT = re.compile(r"\s*>{5,9} ?(REPLACE|END)")
_MOST_OBJECTS_TRIED = 100


class Malformed(Exception):
    """The reply cannot be used. The message tells the model what to change."""


class Claim(Frozen):
    """What the gap closer says of one test."""

    name: str
    why: str = ""
    kills: tuple[int, ...] = ()


class Skip(Frozen):
    """Why the gap closer writes no test for the mutant of that number."""

    mutant: int
    why: str = ""


class Decision(Frozen):
    """What a reply asks for. It has every role's fields, and each action reads only its own."""

    action: str
    code: str = ""  # the code block, never a field of the JSON
    summary: str = ""
    names: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()
    kind: Literal["orientation", "recovery", "cleanup"] = "orientation"
    call: int = 1
    symptom: Literal["wrong_result", "raises", "hangs"] = "wrong_result"
    exception: str | None = None
    question: str = ""
    tests: tuple[Claim, ...] = ()
    skipped: tuple[Skip, ...] = ()

    def required_code(self) -> str:
        if not self.code.strip():
            raise Malformed(f'The action "{self.action}" needs a code block after the JSON.')
        return self.code


def parse_reply(text: str, actions: Collection[str]) -> Decision:
    prose, blocks = _split(text)
    fields = _decision_in(prose)
    for block in list(blocks):
        if block.lstrip().startswith("{") and (fenced := _decision_in(block)):
            # Many models fence the JSON, and some put the code in the same fence.
            fields = fenced
            blocks.remove(block)
            if rest := _after_object(block):
                blocks.append(rest)
    if fields is None:
        raise Malformed('It holds no valid JSON object with an "action".')
    if len(blocks) > 1:
        raise Malformed(f"It holds {len(blocks)} code blocks; put everything in one.")
    return _decision_from(fields, "".join(blocks), actions)


def _split(text: str) -> tuple[str, list[str]]:
    """Splits a reply into its prose and its code blocks.

    A Markdown parser would not do: the source quoted in an edit may hold fences of its own.
    """
    prose: list[str] = []
    blocks: list[list[str]] = []
    fence = indent = ""
    editing = False
    for line in split_lines(text):
        marks = None if editing else _FENCE.fullmatch(line)
        editing = bool(_OPENS_EDIT.match(line)) or (editing and not _CLOSES_EDIT.match(line))
        if marks and not fence:
            indent, fence = marks[1], marks[2]
            blocks.append([])
        elif marks and _closes(marks, fence, indent):
            fence = ""
        elif fence:
            blocks[-1].append(line.removeprefix(indent))
        else:
            prose.append(line)
    found = ["\n".join(block) + "\n" for block in blocks if "".join(block).strip()]
    if not found and any(_OPENS_EDIT.match(line) for line in prose):
        found = ["\n".join(prose)]  # edits mark their own ends, so they can do without a fence
    return "\n".join(prose), found


def _closes(marks: re.Match[str], fence: str, indent: str) -> bool:
    return marks[2].startswith(fence) and not marks[3].strip() and len(marks[1]) < len(indent) + 4


def _decision_in(text: str) -> dict[str, Any] | None:
    """The last JSON object with an action, since any before it are the model thinking aloud."""
    found, read_to = None, 0
    for opening in islice(re.finditer(r'\{\s*"', text), _MOST_OBJECTS_TRIED):
        if opening.start() < read_to:
            continue
        try:
            value, read_to = json.JSONDecoder(strict=False).raw_decode(text, opening.start())
            value = _storable(value)
        except (ValueError, RecursionError):
            continue
        if "action" in value:
            found = value
    return found


def _storable(value: Any) -> Any:
    """Replaces half a surrogate pair, which a JSON escape can spell and the journal cannot hold."""
    return json.loads(json.dumps(value, ensure_ascii=False).encode(errors="replace"))


def _after_object(block: str) -> str:
    try:
        _, end = json.JSONDecoder(strict=False).raw_decode(block, block.index("{"))
    except (ValueError, RecursionError):
        return ""
    return block[end:].lstrip("\n") if block[end:].strip() else ""


def _decision_from(fields: dict[str, Any], code: str, actions: Collection[str]) -> Decision:
    action = str(fields["action"]).strip().lower()
    if action not in actions:
        offered = ", ".join(f'"{name}"' for name in actions)
        raise Malformed(f'The action "{action[:40]}" is not available now; use one of {offered}.')
    given = {name: value for name, value in fields.items() if value is not None}
    for name in ("names", "keep"):
        if isinstance(given.get(name), str):
            given[name] = [given[name]]
    try:
        return Decision.model_validate({**given, "action": action, "code": code})
    except ValidationError as error:
        first = error.errors()[0]
        raise Malformed(f'The field "{first["loc"][0]}" is wrong: {first["msg"]}.') from None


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
    decision = _decision_from({**fields, "action": first.name}, code, actions)
    call = first.model_copy(update={"arguments": json.dumps(fields)}) if calls[1:] else first
    stated = {name: value for name, value in fields.items() if name != "code"}
    text = json.dumps({**stated, "action": decision.action})
    text += f"\n{fenced(code)}" if code else ""
    return decision, Message(role="assistant", content=text, call=call)


def _arguments(call: ToolCall) -> dict[str, Any]:
    try:
        given = _storable(json.loads(call.arguments, strict=False))
    except (ValueError, RecursionError):
        given = None
    if not isinstance(given, dict):
        raise Malformed("The tool's arguments are not a JSON object.")
    if isinstance(given.get("code"), str):
        given["code"] = _unfenced(given["code"])
    return given


def _unfenced(code: str) -> str:
    """A tool's `code` argument, without the fence that some models put around it."""
    prose, blocks = _split(code)
    if len(blocks) == 1 and not prose.strip():
        return blocks[0]
    return code if code.endswith("\n") or not code else f"{code}\n"


def _joined(earlier: Any, later: Any) -> Any:
    if isinstance(earlier, list) and isinstance(later, list):
        return earlier + later
    if isinstance(earlier, str) and isinstance(later, str) and earlier != later:
        return f"{earlier}\n{later}"
    return later if earlier is None else earlier


def calls_as_text(calls: Sequence[ToolCall]) -> str:
    return "\n".join(f"{call.name}({call.arguments})" for call in calls)
