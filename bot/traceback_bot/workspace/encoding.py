"""Turns a file's bytes into text and back, without changing a byte that was not edited."""

import codecs
import re

_DECLARATION = re.compile(
    rb"(?:[ \t\f]*(?:#[^\r\n]*)?(?:\r\n?|\n))??[ \t\f]*#[^\r\n]*?coding[:=][ \t]*([-\w.]+)"
)


def decode(data: bytes) -> str:
    return data.decode(_encoding_of(data))


def encode(text: str, original: bytes | None) -> bytes:
    """Raises UnicodeEncodeError when the file's encoding cannot hold the text."""
    original = original or b""
    if original.startswith(codecs.BOM_UTF8):
        return text.encode(_encoding_of(original))
    declared = _declared(text[:1000].encode(errors="replace"))
    if declared == _declared(original):
        return text.encode(_encoding_of(original))
    return text.encode(declared or "utf-8")


def _encoding_of(data: bytes) -> str:
    encoding = "utf-8-sig" if data.startswith(codecs.BOM_UTF8) else _declared(data) or "utf-8"
    try:
        data.decode(encoding)
    except (ValueError, LookupError):
        return "latin-1"  # it maps every byte to a character and back
    return encoding


def _declared(data: bytes) -> str | None:
    found = _DECLARATION.match(data[:1000])
    if not found:
        return None
    name = re.sub(r"-(unix|dos|mac)$", "", found[1].decode())  # Emacs adds the line ends
    try:
        return name if "#".encode(name) == b"#" else None
    except (LookupError, ValueError):
        return None
