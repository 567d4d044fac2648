"""Cuts a report into prose, code, sessions and output, fenced or not."""

import ast
import re
import shlex
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from traceback_bot.issues import tracebacks
from traceback_bot.issues.markdown import as_python, fences, left_open, straighten
from traceback_bot.issues.sessions import PROMPT, STATEMENT, only_output, without_trailing_prompts
from traceback_bot.issues.snippets import parse
from traceback_bot.issues.unused import looks_like_an_assertion
from traceback_bot.issues.words import release_of, stance_of

_RULE = re.compile(r"[\s|:-]+")

Kind = Literal["heading", "prose", "code", "session", "output", "broken"]

_PYTHON = {"python", "python3", "py", "py3", "ipython", "pycon"}
_IGNORED = {"diff", "patch", "suggestion"}
HEADING = re.compile(
    r"#{1,6}\s+(.*)|(?:\*\*|__)([^*_`]{1,60})(?:\*\*|__):?|<summary>(.*)</summary>"
)
_SENTENCE = re.compile(r"(?i)`|[.?:]$|\b(the|it|i|we|is|to|should|no|not|a|an|that|but|of)\b")
_INTRODUCES_OUTPUT = re.compile(
    r"(?i)\b(output|prints?|results?|gives|get|got|expected|actual)\W*$"
)
_NAMES_OUTPUT = re.compile(r"(?i)\b(output|result|printed|gave)\b")
_NAMES_A_RESULT = re.compile(r"(?i)\b(expected|actual) (output|result|value)")
# One piece of text that is neither a word nor a form's placeholder.
_BARE_VALUE = re.compile(r"(?!(?i:n/a)$)(?=.*\w)(?=.*[^A-Za-z.!])[^\s`_*!<][^\s`]*(?<!\.)")
_LONGEST_STATEMENT = 80  # lines, where no fence marks its end


@dataclass(frozen=True)
class Block:
    kind: Kind  # broken: an assertion that does not parse
    text: str
    is_unmarked: bool = False  # output with no fence and no indent, which may be prose


def split_blocks(text: str) -> list[Block]:
    text = without_trailing_prompts(text)
    lines, position = text.split("\n"), 0
    blocks: list[Block] = []
    for fence in fences(text):
        blocks += _unfenced(lines[position : fence.start])
        if fence.language not in _IGNORED:
            blocks += _fenced(fence.text.strip("\n"), fence.language in _PYTHON)
        position = fence.end
    return blocks + _unfenced(lines[position:])


def _unfenced(lines: list[str]) -> list[Block]:
    pieces: list[tuple[Kind, list[str]]] = []
    index, after_blank = 0, True
    while index < len(lines):
        if not lines[index].strip():
            index, after_blank = index + 1, True
            continue
        kind, end = _piece(lines, index)
        if kind == "prose" and _is_output(lines[index], pieces, after_blank):
            kind = "output"
        elif kind == "output" and not after_blank and _was_printed(pieces[-1]):
            pieces[-1] = ("output", pieces[-1][1])
        continues = not after_blank or kind in ("code", "session")
        if pieces and pieces[-1][0] == kind != "heading" and continues:
            pieces[-1][1].extend(lines[index:end])
        else:
            pieces.append((kind, lines[index:end]))
        index, after_blank = end, False
    return [_block(kind, "\n".join(rows)) for kind, rows in pieces]


def _piece(lines: list[str], start: int) -> tuple[Kind, int]:
    """What begins at a line, and where it ends."""
    line = straighten(lines[start]).strip()
    if PROMPT.match(line):
        ends = (n for n in range(start + 1, len(lines)) if _leaves_session(lines, n))
        return "session", next(ends, len(lines))
    if tracebacks.START.match(line):
        margin = len(lines[start]) - len(lines[start].lstrip()) if "Traceback" in line else 0
        ends = (n for n in range(start + 1, len(lines)) if lines[n][margin:][:1] not in (" ", "\t"))
        end = next(ends, len(lines))
        return "output", end + (end < len(lines) and tracebacks.ends_traceback(lines[end].strip()))
    if HEADING.fullmatch(line) and not _is_comment(lines, start):
        return "heading", start + 1
    if _is_comment(lines, start):
        return "code", start + 1
    if STATEMENT.match(line) and (last := _statement_end(lines, start)):
        return "code", last
    if line.startswith("assert") and looks_like_an_assertion(line) and "`" not in line:
        return "broken", start + 1
    return "prose", start + 1


def _leaves_session(lines: list[str], index: int) -> bool:
    if not lines[index].strip():
        following = lines[index + 1] if index + 1 < len(lines) else ""
        return not re.match(r"\s*(Out ?\[|During handling|The above exc|Traceback)", following)
    return lines[index].startswith("#") or (
        bool(re.match(r"[A-Z][a-z']* (\S+ ){2}", lines[index]))
        and (
            not re.match(r"Traceback|During handling|The above exc", lines[index])
            and not PROMPT.match(lines[index - 1].strip())
            and not PROMPT.match(lines[index])
        )
    )


def _is_comment(lines: list[str], index: int) -> bool:
    near = lines[max(0, index - 2) : index + 2] if index else []
    touching = [line for line in near[-3:] if STATEMENT.match(line.strip()) and as_python(line)]
    return lines[index].lstrip().startswith("# ") and bool(touching)


def _statement_end(lines: list[str], start: int) -> int | None:
    """Where the unfenced statement that begins at `start` ends, if it parses."""
    margin = len(lines[start]) - len(lines[start].lstrip())
    last = min(len(lines), start + _LONGEST_STATEMENT)
    is_compound = bool(re.match(r"\s*(@|.*:\s*(#.*)?$)", lines[start]))
    for end, is_open in zip(range(start + 1, last + 1), left_open(lines[start:last]), strict=True):
        if is_open or lines[end - 1].lstrip().startswith("@"):
            continue
        following = next((line for line in lines[end:last] if line.strip()), "")
        deeper = len(following) - len(following.lstrip()) > margin
        if not (
            is_compound and (deeper or re.match(r"\s*(else|elif|except|finally)\b", following))
        ):
            code = as_python("\n".join(lines[start:end]))
            return end if code and not _is_english(code) else None
    return None


def _is_english(code: str) -> bool:
    """Whether it only happens to parse, as "total(3) is wrong" does."""
    match getattr(parse(code), "body", None):
        case [ast.Expr(ast.Compare(ops=[ast.Is() | ast.IsNot()], comparators=[ast.Name(word)]))]:
            return word.isalpha() and word.islower()
    return False


def _is_output(line: str, pieces: list[tuple[Kind, list[str]]], after_blank: bool) -> bool:
    """Whether an unfenced line that is no code is output, by what stands above it."""
    if not pieces or re.match(r"\s*([-*+]|\d+\.) |(?i:\W*(expected|actual|got)\b)", line):
        return False
    kind, rows = pieces[-1]
    if line.startswith(("    ", "\t")) and (after_blank or kind == "output"):
        return True
    if kind == "heading" and _NAMES_A_RESULT.search(rows[-1]):
        return bool(_BARE_VALUE.fullmatch(line.strip()))
    introduced = kind != "code" and rows[-1].rstrip("* ").endswith(":")
    introduced = introduced and _introduces_output(rows[-1])
    return (introduced or (kind == "output" and not after_blank)) and not _SENTENCE.search(line)


def _introduces_output(line: str) -> bool:
    """Whether it ends in a word such as "prints", or names the output of some release."""
    line = line[-200:]
    of_a_release = _NAMES_OUTPUT.search(line) and release_of(line)
    return bool(of_a_release or _INTRODUCES_OUTPUT.search(line[-40:]))


def _was_printed(piece: tuple[Kind, list[str]]) -> bool:
    """Whether the lines just above a traceback are output, and not sentences."""
    return piece[0] == "prose" and not any(map(_SENTENCE.search, piece[1]))


def _block(kind: Kind, text: str) -> Block:
    if kind == "heading" and (heading := HEADING.fullmatch(text.strip())):
        return Block(kind, next(group for group in heading.groups() if group is not None))
    if kind == "code":
        return Block(kind, as_python(text) or "")
    if kind == "session" and (output := only_output(text)):
        return Block("output", output)
    if kind == "prose":
        return Block(kind, _table_as_sentences(text))
    return Block(kind, textwrap.dedent(text), kind == "output" and not text[:1].isspace())


def _table_as_sentences(text: str) -> str:
    """Rewrites a table of calls and their results as prose, one sentence a row.

    Other text is left as it is.
    """
    rows = text.strip().split("\n")
    if len(rows) < 3 or "|" not in rows[0] or not _RULE.fullmatch(rows[1]):
        return text
    stances = [stance_of(cell) for cell in _cells(rows[0])]
    if "expected" not in stances or "neutral" not in stances:
        return text
    cues = {"expected": "expected ", "observed": "got ", "neutral": ""}
    order = sorted(range(len(stances)), key=lambda column: stances[column] != "neutral")
    return "\n".join(
        "- " + "; ".join(cues[stances[column]] + _span(cells[column]) for column in order)
        for cells in (_cells(row) + [""] * len(stances) for row in rows[2:] if "|" in row)
    )


def _cells(row: str) -> list[str]:
    cells: list[str] = []
    in_code = False
    for piece in re.split(r"(?<!\\)\|", row.strip().removeprefix("|").removesuffix("|")):
        cells.append(f"{cells.pop()}|{piece}" if in_code else piece)
        in_code ^= piece.count("`") % 2 == 1
    return [cell.strip().replace("\\|", "|") for cell in cells]


def _span(cell: str) -> str:
    is_words = re.fullmatch(r"[A-Za-z]+( [A-Za-z]+)+", cell)
    return cell if "`" in cell or is_words or not cell else f"`{cell}`"


def _fenced(text: str, is_python: bool) -> Iterator[Block]:
    lines = textwrap.dedent(text).split("\n")
    if any(PROMPT.match(straighten(line)) for line in lines):
        yield _block("session", text)
    elif command := _python_command(lines[0]):
        yield Block("code", command)
        yield from [Block("output", "\n".join(lines[1:]))] * (len(lines) > 1)
    elif (code := as_python(text)) and (is_python or _does_something(code)):
        yield Block("code", code)
    elif (
        STATEMENT.match(lines[0]) and len(blocks := _unfenced(lines)) > 1 and _is_script(blocks[0])
    ):
        # A script, and then what it printed.
        for block in blocks:
            is_output = block.kind == "prose" and not _SENTENCE.search(block.text)
            yield Block("output", block.text) if is_output else block
    else:
        yield Block("output", text)


def _python_command(line: str) -> str | None:
    if not re.match(r"(\$ )?(python[\d.]*|py) -c ", line):
        return None
    try:
        arguments = shlex.split(line)
        return as_python(arguments[arguments.index("-c") + 1])
    except (ValueError, IndexError):
        return None


def _does_something(code: str) -> bool:
    doing = (ast.Call, ast.Import, ast.ImportFrom, ast.Assert, ast.FunctionDef, ast.ClassDef)
    return any(isinstance(node, doing) for node in ast.walk(parse(code) or ast.Pass()))


def _is_script(block: Block) -> bool:
    is_code = block.kind == "code" and bool(re.search(r"\b(import |print\(|assert )", block.text))
    return is_code or block.kind == "broken"
