"""Turns examples into the text of a test."""

import ast
import re
import unicodedata
from collections.abc import Sequence

from traceback_bot.domain.ticket import Example
from traceback_bot.issues.files import TEMPORARY_FOLDER
from traceback_bot.issues.snippets import names_bound, names_used, parse
from traceback_bot.writing.assertions import assertion
from traceback_bot.writing.imports import Import, import_lines, split_imports
from traceback_bot.writing.restyle import indent, requote

HANG_SECONDS = 2
HANG_MESSAGE = "Still running after"

_LONGEST_NAME = 64
_LOOSE_ENDS = r"(_(a|an|the|of|in|on|to|for|with|when|that|is|and|or|as|from|once|if))+$"


def name_for_test(words: str) -> str:
    """A test function's name, from a title."""
    plain = unicodedata.normalize("NFKD", words).encode("ascii", "ignore").decode().lower()
    name = "test"
    for word in re.findall(r"[a-z0-9]+", plain.replace("'", "")):
        if len(name) + len(word) >= _LONGEST_NAME:
            name = re.sub(_LOOSE_ENDS, "", name)
            break
        name += f"_{word}"
    return name if name != "test" else "test_reported_example"


def example_as_test(name: str, examples: Sequence[Example], *, docstring: str = "") -> str:
    """Imports, then one pytest function that checks each example in turn."""
    imports: list[Import] = []
    body: list[str] = []
    for example in examples:
        own, setup = split_imports(example.call.setup)
        check, needed = assertion(
            example, own, names_bound(parse(example.call.setup) or ast.Pass())
        )
        imports += [*own, *needed]
        body += [""] if body and setup else []
        body += [*setup, check]
    fixture = "tmp_path" if TEMPORARY_FOLDER in body else ""
    text = "\n".join(line for line in body if line != TEMPORARY_FOLDER)
    if fixture:
        unneeded = {"Path", "mkdtemp"} - names_used(parse(text) or ast.Pass())
        imports = [item for item in imports if item.binds not in unneeded]
    if any(example.symptom and example.symptom.kind == "hangs" for example in examples):
        imports += [Import("signal"), Import("pytest")]
        text = _bounded(text)
    if docstring:
        text = f'"""{_escaped(docstring)}"""\n{text}'
    code = f"{import_lines(imports)}\n\n\ndef {name}({fixture}):\n{indent(text)}\n"
    return requote(code.lstrip("\n"), '"')


def _bounded(body: str) -> str:
    return (
        "def give_up(*_):\n"
        f'    pytest.fail("{HANG_MESSAGE} {HANG_SECONDS} s")\n\n'
        "previous = signal.signal(signal.SIGALRM, give_up)\n"
        f"signal.alarm({HANG_SECONDS})\n"
        f"try:\n{indent(body)}\n"
        "finally:\n"
        "    signal.alarm(0)\n"
        "    signal.signal(signal.SIGALRM, previous)"
    )


def _escaped(text: str) -> str:
    return " ".join(text.split()).replace("\\", "\\\\").replace('"', '\\"')
