"""Changes to the look of test code that leave its strings as they are."""

import io
import re
import tokenize

_PLAIN_STRING = re.compile(r"([bBrR]{0,2})(['\"])([^'\"]*)\2")
_OPENS_FSTRING = getattr(tokenize, "FSTRING_START", -1)  # from Python 3.12
_CLOSES_FSTRING = getattr(tokenize, "FSTRING_END", -1)


def indent(code: str, by: str = "    ") -> str:
    fixed = _inside_strings(code)
    rows = enumerate(code.split("\n"), 1)
    return "\n".join(row if number in fixed or not row else by + row for number, row in rows)


def reindent(code: str, unit: str) -> str:
    """With `unit` in place of each four leading spaces."""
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


def _inside_strings(code: str) -> set[int]:
    """The lines that begin inside a string."""
    spanning = (token for token in _tokens(code) if token.end[0] > token.start[0])
    return {line for token in spanning for line in range(token.start[0] + 1, token.end[0] + 1)}


def _tokens(code: str) -> list[tokenize.TokenInfo]:
    tokens = tokenize.generate_tokens(io.StringIO(code).readline)
    return [token for token in tokens if token.type not in (tokenize.NEWLINE, tokenize.NL)]
