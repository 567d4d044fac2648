"""Reads and adds to the committed list of surviving mutants that the maintainers have accepted."""

import re

from traceback_bot.domain.errors import UsageError

ACCEPTED_FILE = ".github/traceback-accepted.yml"

_HEADER = "# Surviving mutants that Traceback does not raise again, as `id: reason`.\n"
_ID = re.compile(r"[0-9a-f]{12}")


def read_accepted(data: bytes | None) -> dict[str, str]:
    """The reason for accepting each mutant, by its id."""
    if not data:
        return {}
    from traceback_bot.config.yaml_file import read_mapping

    accepted = {}
    for key, reason in read_mapping(data, ACCEPTED_FILE).items():
        if not _ID.fullmatch(key.lower()):
            raise UsageError(
                f"`{key[:40]}` in {ACCEPTED_FILE} is not a mutant's id; write `ID: reason`, with"
                " the 12 characters that an audit prints."
            )
        if not isinstance(reason, str) or not reason.strip():
            raise UsageError(f"{key} in {ACCEPTED_FILE} has no reason; write one after the colon.")
        accepted[key.lower()] = reason.strip()
    return accepted


def with_accepted(text: str | None, mutant_id: str, reason: str) -> str:
    """The file's text with one more entry. Its comments stay, and so does an earlier reason."""
    mutant_id, reason = mutant_id.lower(), " ".join(reason.split())
    if not _ID.fullmatch(mutant_id):
        raise UsageError("That is not a mutant's id; give the 12 characters that an audit prints.")
    if not reason:
        raise UsageError("A survivor is accepted for a reason; give one after its id.")
    text = text or _HEADER
    if mutant_id in read_accepted(text.encode()):
        return text
    end = "\r\n" if "\r\n" in text else "\n"
    entry = f'"{mutant_id}": "{"".join(map(_escaped, reason))}"{end}'
    extended = text + ("" if text.endswith("\n") else end) + entry
    read_accepted(extended.encode())  # a file written as one `{...}` cannot be added to
    return extended


def _escaped(character: str) -> str:
    if character in '"\\':
        return "\\" + character
    is_plain = character.isprintable() and character not in "\u2018\u2019\u201c\u201d"
    return character if is_plain else f"\\U{ord(character):08x}"
