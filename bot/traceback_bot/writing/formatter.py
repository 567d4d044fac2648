"""Runs the project's own formatter, where it has one installed, on new code alone."""

import re
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import PurePosixPath

from traceback_bot.domain.patch import NO_CHANGE, Edit, Patch
from traceback_bot.issues.snippets import parse
from traceback_bot.workspace.encoding import decode
from traceback_bot.workspace.lab import Lab

_CONFIGURATION = ("pyproject.toml", ".pre-commit-config.yaml", "tox.ini", "Makefile", "ruff.toml")
_RUFF = ("ruff", "format", "--no-cache", "--quiet")
_FORMATTERS = (
    (r"ruff[-. ]format|(?m:^\[format\])", _RUFF),
    (r"\bblack\b", ("black", "--quiet")),
    (r"\[tool\.ruff", _RUFF),
)
_SECONDS = 30


def format_code(lab: Lab, code: str, beside: str) -> str:
    """`code` unchanged when no formatter is set up, or it does not run."""
    file = str(PurePosixPath(beside).with_name("test_to_format.py"))
    alone = Patch.of(Edit(file=file, start=0, end=0, text=code))
    formatted = _formatted(lab, alone, [file]).get(file, "").replace("\r\n", "\n")
    return formatted if formatted.strip() and parse(formatted) else code


def format_patch(lab: Lab, on: Patch, patch: Patch) -> Patch:
    """Only in files that the formatter left alone before, so that no other line moves."""
    files = [file for file in patch.files if file.endswith(".py") and lab.read(file, on + patch)]
    if not files or lab.forbidden(patch):
        return patch
    after = _formatted(lab, on + patch, files)
    untidy = [file for file, text in after.items() if text and text != lab.read(file, on + patch)]
    before = _formatted(lab, on, untidy) if untidy else {}
    tidied = [file for file, text in before.items() if text == lab.read(file, on)]
    kept = [edit for edit in patch.edits if edit.file not in tidied]
    return Patch.of(*kept, *(Edit.between(file, before[file], after[file]) for file in tidied))


def _formatted(lab: Lab, patch: Patch, files: Sequence[str]) -> dict[str, str]:
    command = lab.keep("formatter", lambda: nullcontext(_command(lab)))
    if not command:
        return {}
    with lab.tree(patch) as tree:
        ended = lab.spawn(tree, [*command, "--", *files], _SECONDS)
        paths = {file: tree.folder / file for file in files}
        return {
            file: decode(path.read_bytes())
            for file, path in paths.items()
            if not (ended.returncode or ended.timed_out)
            if path.resolve() == tree.folder.resolve() / file and path.is_file()
        }


def _command(lab: Lab) -> list[str]:
    configuration = "\n".join(lab.read(file) or "" for file in _CONFIGURATION)
    argv = next((argv for sign, argv in _FORMATTERS if re.search(sign, configuration)), None)
    if argv is None:
        return []
    python = [str(lab.interpreter.executable), "-m"]
    with lab.tree(NO_CHANGE) as tree:
        missing = lab.spawn(tree, [*python, argv[0], "--version"], _SECONDS).returncode
    return [] if missing else [*python, *argv]
