"""Reads YAML as people write it, without YAML's surprises."""

from typing import Any

import yaml

from traceback_bot.domain.errors import UsageError
from traceback_bot.domain.text import decode_text

_MAX_BYTES = 1024 * 1024
_MAX_DEPTH = 20
_PASTED = str.maketrans("\u00a0\u202f\u2018\u2019\u201c\u201d", "  ''\"\"", "\u200b\ufeff")


def read_mapping(data: bytes, name: str, verbatim: bool = False) -> dict[str, Any]:
    """Reads a file of `key: value` lines, which errors call `name`.

    Scalars stay text, so that `3.10` and `no` mean what the setting's type says they mean. Unless
    `verbatim`, pasted quotes, spaces and tabs are read as their plain forms.
    """
    if len(data) > _MAX_BYTES:
        raise UsageError(f"{name} is over {_MAX_BYTES // 1024} KiB; shorten it.")
    text = decode_text(data, name)
    if not verbatim:
        text = text.translate(_PASTED).replace("\t", "  ")
    try:
        _refuse_depth(text, name)
        nodes = yaml.compose_all(text, Loader=yaml.SafeLoader)
        documents = [plain for node in nodes if (plain := _plain(node, name, set())) is not None]
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        where = f"Line {mark.line + 1} of {name}" if mark else name
        problem = getattr(error, "problem", None) or "it holds a control character"
        raise UsageError(
            f"{where} is not YAML ({problem}); mend it, and quote values that start with `*`."
        ) from None
    if len(documents) > 1 or not all(isinstance(document, dict) for document in documents):
        raise UsageError(f"{name} must be one set of `key: value` lines; rewrite it as such.")
    return documents[0] if documents else {}


def _refuse_depth(text: str, name: str) -> None:
    """Refuses deep nesting before the whole text is read, since each level slows PyYAML down."""
    depth = 0
    for event in yaml.parse(text, Loader=yaml.SafeLoader):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > _MAX_DEPTH + 1:
            raise UsageError(f"{name} nests more than {_MAX_DEPTH} deep; flatten it.")


def _plain(node: yaml.Node, name: str, seen: set[int]) -> Any:
    if isinstance(node, yaml.ScalarNode):
        return None if node.tag.endswith(":null") else node.value
    if id(node) in seen:  # nested aliases multiply without bound
        raise UsageError(f"{name} repeats a list or mapping through an alias; write it out.")
    seen.add(id(node))
    if isinstance(node, yaml.SequenceNode):
        return [_plain(item, name, seen) for item in node.value]
    mapping: dict[str, Any] = {}
    for key_node, value in node.value:
        key = str(_plain(key_node, name, seen))
        if key in mapping:
            line = key_node.start_mark.line + 1
            raise UsageError(f"Line {line} of {name} sets `{key}` a second time; remove one.")
        mapping[key] = _plain(value, name, seen)
    return mapping
