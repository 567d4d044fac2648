"""Changes the look of test code, and leaves the values of its strings as they are.

The project's own formatter is used where it has one installed, and only on new code.
"""

import io
import re
import tokenize
from collections.abc import Sequence
from contextlib import nullcontext
from itertools import dropwhile
from pathlib import PurePosixPath

from traceback_bot.domain.patch import NO_CHANGE, Edit, Patch
from traceback_bot.issues.snippets import parse
from traceback_bot.workspace.disk import decode
from traceback_bot.workspace.workspace import Workspace

_PLAIN_STRING = re.compile(r"([bBrR]{0,2})(['\"])([^'\"]*)\2")
_OPENS_FSTRING = getattr(tokenize, "FSTRING_START", -1)  # from Python 3.12
_CLOSES_FSTRING = getattr(tokenize, "FSTRING_END", -1)

_CONFIGURATION = ("pyproject.toml", ".pre-commit-config.yaml", "tox.ini", "Makefile", "ruff.toml")
_RUFF = ("ruff", "format", "--no-cache", "--quiet")
_FORMATTERS = (
    (r"ruff[-. ]format|(?m:^\[format\])", _RUFF),
    (r"\bblack\b", ("black", "--quiet")),
    (r"\[tool\.ruff", _RUFF),
)
_SECONDS = 30


def format_code(workspace: Workspace, code: str, beside: str) -> str:
    """Formats code as if it were a file `beside` another. It is unchanged if no formatter runs."""
    file = str(PurePosixPath(beside).with_name("test_to_format.py"))
    alone = Patch.of(Edit(file=file, start=0, end=0, text=code))
    formatted = _formatted(workspace, alone, [file]).get(file, "").replace("\r\n", "\n")
    return formatted if formatted.strip() and parse(formatted) else code


def _formatted(workspace: Workspace, patch: Patch, files: Sequence[str]) -> dict[str, str]:
    command = workspace.keep("formatter", lambda: nullcontext(_command(workspace)))
    if not command:
        return {}
    with workspace.tree(patch) as tree:
        ended = workspace.spawn(tree, [*command, "--", *files], _SECONDS)
        paths = {file: tree.folder / file for file in files}
        return {
            file: decode(path.read_bytes())
            for file, path in paths.items()
            if not (ended.returncode or ended.timed_out)
            if path.resolve() == tree.folder.resolve() / file and path.is_file()
        }


def _command(workspace: Workspace) -> list[str]:
    configuration = "\n".join(workspace.read(file) or "" for file in _CONFIGURATION)
    argv = next((argv for sign, argv in _FORMATTERS if re.search(sign, configuration)), None)
    if argv is None:
        return []
    python = [str(workspace.interpreter.executable), "-m"]
    with workspace.tree(NO_CHANGE) as tree:
        missing = workspace.spawn(tree, [*python, argv[0], "--version"], _SECONDS).returncode
    return [] if missing else [*python, *argv]


def format_patch(workspace: Workspace, on: Patch, patch: Patch) -> Patch:
    """Formats the patched files that were well formatted before, so that no other line moves."""
    files = [
        file for file in patch.files if file.endswith(".py") and workspace.read(file, on + patch)
    ]
    if not files or workspace.forbidden(patch):
        return patch
    after = _formatted(workspace, on + patch, files)
    untidy = [
        file for file, text in after.items() if text and text != workspace.read(file, on + patch)
    ]
    before = _formatted(workspace, on, untidy) if untidy else {}
    tidied = [file for file, text in before.items() if text == workspace.read(file, on)]
    kept = [edit for edit in patch.edits if edit.file not in tidied]
    return Patch.of(*kept, *(Edit.between(file, before[file], after[file]) for file in tidied))


def indent(code: str, by: str = "    ") -> str:
    fixed = _inside_strings(code)
    rows = enumerate(code.split("\n"), 1)
    return "\n".join(row if number in fixed or not row else by + row for number, row in rows)


def _inside_strings(code: str) -> set[int]:
    """The lines that begin inside a string."""
    spanning = (token for token in _tokens(code) if token.end[0] > token.start[0])
    return {line for token in spanning for line in range(token.start[0] + 1, token.end[0] + 1)}


def header_end(function: str) -> tuple[int, int]:
    """The line and column of the colon that ends a function's `def`."""
    depth = 0
    for token in dropwhile(lambda token: token.string != "def", _tokens(function)):
        if token.type == tokenize.OP:
            depth += (token.string in "([{") - (token.string in ")]}")
            if token.string == ":" and not depth:
                return token.start
    raise ValueError("The code defines no function.")


def _tokens(code: str) -> list[tokenize.TokenInfo]:
    tokens = tokenize.generate_tokens(io.StringIO(code).readline)
    return [token for token in tokens if token.type not in (tokenize.NEWLINE, tokenize.NL)]


def reindent(code: str, unit: str) -> str:
    """Puts `unit` in place of each four leading spaces."""
    fixed = _inside_strings(code)
    rows = code.split("\n")
    for index, row in enumerate(rows):
        if index + 1 not in fixed:
            levels = (len(row) - len(row.lstrip(" "))) // 4
            rows[index] = unit * levels + row[4 * levels :]
    return "\n".join(rows)


def requote(code: str, quote: str) -> str:
    rows = code.split("\n")
    depth = 0
    for token in _tokens(code):
        depth += (token.type == _OPENS_FSTRING) - (token.type == _CLOSES_FSTRING)
        plain = token.type == tokenize.STRING and _PLAIN_STRING.fullmatch(token.string)
        if plain and not depth and token.start[0] == token.end[0]:
            row = rows[token.start[0] - 1]
            text = plain[1] + quote + plain[3] + quote
            rows[token.start[0] - 1] = row[: token.start[1]] + text + row[token.end[1] :]
    return "\n".join(rows)


def rename(code: str, names: dict[str, str]) -> str:
    rows = code.split("\n")
    tokens = _tokens(code)
    for before, token in reversed(list(zip([None, *tokens], tokens, strict=False))):
        attribute = before is not None and before.string == "."
        if token.type == tokenize.NAME and token.string in names and not attribute:
            row = rows[token.start[0] - 1]
            new = names[token.string]
            rows[token.start[0] - 1] = row[: token.start[1]] + new + row[token.end[1] :]
    return "\n".join(rows)
