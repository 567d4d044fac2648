"""Cuts prose into sentences, and sentences into words and pieces of code."""

import re
from dataclasses import dataclass
from typing import Literal

from traceback_bot.issues.normalise import straighten
from traceback_bot.issues.snippets import expression, literal

_TOKEN = re.compile(
    r"""(?P<ticks>`{1,3})(?!`)(?P<span>.{1,2000}?)(?<!`)(?P=ticks)(?!`)
    |<code>(?P<html>.{1,2000}?)</code>
    |(?<![\w)\]])(?P<quoted>[bru]?"(?:[^"\n\\]|\\.){0,500}"|[bru]?'(?:[^'\n\\]|\\.){0,500}'(?!\w)
        |“[^”\n]{0,500}”|‘[^’\n]{0,500}’(?!\w))
    |(?P<opening>(?:[A-Za-z_][\w.]{0,200})?[(\[]|\{)
    |(?P<arrow>[-=]+>|→|==?)
    |(?P<number>(?<![\w.])[-−+$]?\d(?:[\w:/%+-]|[.,]\d)*)
    |(?P<word>[A-Za-z_](?:\w|['’.-]\w)*)
    |(?P<mark>[.!?](?=\s|$)|[,;:)\n—])
    """,
    re.VERBOSE | re.DOTALL,
)
_NUMBERED_ITEM = re.compile(r"(?m)^[ \t]{0,20}(\d{1,3})[.)] +\S")
_LONGEST_CODE = 500
_LONGEST_SENTENCE = 200  # tokens


@dataclass(frozen=True)
class Token:
    kind: Literal["word", "mark", "code", "quoted", "number"]
    text: str
    start: int
    end: int

    @property
    def word(self) -> str:
        """Empty for a value."""
        return self.text.lower() if self.kind in ("word", "mark") else ""


def sentences(text: str) -> list[list[Token]]:
    result: list[list[Token]] = [[]]
    position = 0
    numbering = {item.start(1) for item in _NUMBERED_ITEM.finditer(text)}
    while found := _TOKEN.search(text, position):
        token = _token(found, text)
        position = token.end
        if _ends_sentence(token, text, result[-1]):
            result.append([])
        elif token.word not in ("\n", ".") and token.start not in numbering:
            result[-1].append(token)
    return [sentence for sentence in result if sentence]


def _ends_sentence(token: Token, text: str, sentence: list[Token]) -> bool:
    if token.word == "\n":
        following = text[token.end : token.end + 60]
        starts_item = re.match(r"\s*([-*+] |\d+[.)] |\W{0,2}[A-Z][\w ]{0,30}\W{0,2}:)", following)
        starts_call = re.match(r"`?[\w.]+\(", following) and sentence and not sentence[-1].word
        return bool(starts_item or starts_call)
    abbreviated = bool(sentence) and sentence[-1].word in ("i.e", "e.g", "vs")
    return (token.word in (".", "!", "?") and not abbreviated) or len(sentence) > _LONGEST_SENTENCE


def _token(found: re.Match[str], text: str) -> Token:
    start, end = found.span()
    if code := found["span"] or found["html"]:
        padded = code[0] == code[-1] == " " and code.strip()
        return Token("code", (code[1:-1] if padded else code).replace("\n", " "), start, end)
    if quoted := found["quoted"]:
        if quoted[0] in "“‘":
            return Token("quoted", repr(quoted[1:-1]), start, end)
        return Token("quoted", quoted if literal(quoted) else repr(quoted[1:-1]), start, end)
    if opening := found["opening"]:
        if code := _code_at(text[start : start + _LONGEST_CODE]):
            return Token("code", straighten(code), start, start + len(code))
        if len(opening) > 1:
            return Token("word", opening[:-1], start, end - 1)
    if found["number"]:
        return Token("number", straighten(found[0]).removeprefix("$"), start, end)
    if found[0] in ("None", "True", "False"):
        return Token("code", found[0], start, end)
    kind: Literal["word", "mark"] = "word" if found["word"] else "mark"
    return Token(kind, "->" if found["arrow"] else straighten(found[0]), start, end)


def _code_at(text: str) -> str:
    """The call or the literal, typed with no backticks, that the text begins with."""
    text = text.partition("\n")[0]
    if not re.search(r"[)\]}]", text):
        return ""
    depth, longest, tries = 0, "", 0
    for bracket in re.finditer(r"""[(\[{]|[)\]}](?:\.[A-Za-z_]\w*)*|"[^"]*"|'[^']*'""", text):
        depth += (bracket[0][0] in "([{") - (bracket[0][0] in ")]}")
        if depth <= 0:
            code, tries = text[: bracket.end()], tries + 1
            longest = code if expression(straighten(code)) else longest
            if text[bracket.end() :][:1] not in ("(", "[") or tries > 8:
                break
    is_value = literal(straighten(longest)) or longest.endswith((", ...]", ", ...}"))
    is_aside = longest[:1] in "([{" and (not is_value or _bracketed(longest))
    return "" if is_aside else longest


def _bracketed(code: str) -> bool:
    return code.startswith("(") and "," not in code and code != "()"
