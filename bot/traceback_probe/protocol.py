"""The messages between the bot and the probe: one JSON object a line.

The bot sends `{"op": "syntax.mutants", "arguments": {...}}`. The probe answers with any number of
`item` messages, then one `result` or `error`. `cancel` asks it to cut a stream short.
"""

from __future__ import annotations

import json

TYPE_CHECKING = False  # importing `typing` would add a third to the probe's start-up
if TYPE_CHECKING:
    from typing import Any

MAX_MESSAGE_BYTES = 256 * 2**20

OP = "op"
ARGUMENTS = "arguments"
CANCEL = "cancel"
ITEM = "item"
RESULT = "result"
ERROR = "error"
TRACE = "trace"

# Bound now, because the project's tests may patch `json`.
_to_json = json.JSONEncoder(separators=(",", ":")).encode
_from_json = json.JSONDecoder().decode


def encode(message: dict[str, Any]) -> bytes:
    return _to_json(message).encode("ascii") + b"\n"


def decode(line: bytes) -> dict[str, Any]:
    """Reads one message. Raises ValueError for anything but a JSON object."""
    try:
        message = _from_json(line.decode("ascii"))
    except RecursionError:
        raise ValueError("The message is nested too deeply.") from None
    if not isinstance(message, dict):
        raise ValueError("The message is not an object.")
    return message
