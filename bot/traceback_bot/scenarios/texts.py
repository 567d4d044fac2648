"""Makes new texts in whatever language the tests feed to the code: SQL, Markdown, paths, Python.

No grammar is known, so the tests' own texts stand in for one. Most edits cross a text with another
at a token that both have, which tends to leave it well formed. At `from` and `where`,

    select a from t where b      and      select c from (select d) x where e

give `select a from (select d) x where b`. The other edits change one token, line or bracket.
"""

import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import pairwise

Tokens = list[str]
_TOKEN = re.compile(r"\w+|\n[ \t]*|[ \t]+|.", re.DOTALL)
_CLOSERS = {"(": ")", "[": "]", "{": "}", "'": "'", '"': '"', "`": "`"}
_SPACES = ("", " ", "  ", "\n", "\n\n", "\t")
_LONGEST_PIECE = 24  # in tokens


def tokens_of(text: str) -> Tokens:
    return _TOKEN.findall(text)


class TextVarier:
    """`texts` are those that tests give, and `words` the strings on the changed lines."""

    def __init__(self, texts: Iterable[str], words: Iterable[str], rng: random.Random) -> None:
        self._rng = rng
        self._donors = [tokens_of(text) for text in dict.fromkeys(texts) if text]
        self._words = list(dict.fromkeys(filter(None, words)))
        self._places: defaultdict[str, list[tuple[Tokens, int]]] = defaultdict(list)
        for donor in self._donors:
            for place, token in enumerate(donor):
                self._places[token].append((donor, place))
        self._vocabulary = list(self._places)
        self._groups = [donor[a:b] for donor in self._donors for a, b in _groups(donor)]

    def vary(self, text: str) -> str:
        """After one edit, which may happen to change nothing."""
        edits: dict[Callable[[Tokens], Tokens], int] = {
            self._graft: 5,
            self._cross: 4,
            self._other_token: 4,
            self._put_in: 3,
            self._other_group: 3,
            self._other_line: 3,
            self._cut: 2,
            self._repeat: 1,
            self._respace: 2,
            self._recase: 1,
            self._nest: 1,
        }
        (edit,) = self._rng.choices(list(edits), list(edits.values()))
        return "".join(edit(tokens_of(text) or [""]))

    def _meeting(self, tokens: Tokens) -> tuple[int, Tokens, int]:
        """A place in the text, and a donor with the place where it has the same token."""
        shared = [place for place, token in enumerate(tokens) if token in self._places]
        if not shared:
            return 0, self._rng.choice(self._donors), 0
        ours = self._rng.choice(shared)
        return ours, *self._rng.choice(self._places[tokens[ours]])

    def _cross(self, tokens: Tokens) -> Tokens:
        ours, donor, theirs = self._meeting(tokens)
        if self._rng.random() < 0.5:
            return tokens[:ours] + donor[theirs:]
        return donor[:theirs] + tokens[ours:]

    def _graft(self, tokens: Tokens) -> Tokens:
        """Follows a donor from one shared token to another."""
        ours, donor, theirs = self._meeting(tokens)
        ways_back = [
            (end, back)
            for end in range(theirs + 1, min(len(donor), theirs + _LONGEST_PIECE))
            for back in range(ours, min(len(tokens), ours + _LONGEST_PIECE))
            if donor[end] == tokens[back]
        ]
        end, back = self._rng.choice(ways_back or [(theirs + 2, ours + 1)])
        return tokens[:ours] + donor[theirs:end] + tokens[back:]

    def _other_token(self, tokens: Tokens) -> Tokens:
        place = self._place(tokens, lambda token: not token.isspace())
        options = (self._token() for _ in range(10))
        alike = next((each for each in options if _kind(each) == _kind(tokens[place])), "x")
        return _with(tokens, place, place + 1, [alike])

    def _put_in(self, tokens: Tokens) -> Tokens:
        place, token = self._rng.randint(0, len(tokens)), self._token()
        piece = self._rng.choice([[token], [token, " "], [" ", token]])
        return _with(tokens, place, place, piece)

    def _other_group(self, tokens: Tokens) -> Tokens:
        """Something in brackets or quotes takes the place of another such, or of a word."""
        word = self._place(tokens, str.isalnum)
        start, end = self._rng.choice([*_groups(tokens), (word, word + 1)])
        return _with(tokens, start, end, self._rng.choice(self._groups or [["(", ")"]]))

    def _other_line(self, tokens: Tokens) -> Tokens:
        lines, theirs = _lines(tokens), _lines(self._rng.choice(self._donors))
        start, first = self._rng.randint(0, len(lines)), self._rng.randrange(len(theirs))
        piece = theirs[first : first + self._rng.choice([1, 1, 2, len(theirs)])]
        if start == len(lines) and lines and not lines[-1].endswith("\n"):
            lines[-1] += "\n"
        elif start < len(lines) and not piece[-1].endswith("\n"):
            piece[-1] += "\n"
        return _with(lines, start, start + self._rng.randint(0, 1), piece)

    def _nest(self, tokens: Tokens) -> Tokens:
        """Puts the last lines under one that some test has an indented line under."""
        openers = [
            (line, indent[0])
            for theirs in (_lines(self._rng.choice(self._donors)) for _ in range(20))
            for line, following in pairwise(theirs)
            if not line[0].isspace() and (indent := re.match(r"[ \t]+", following))
        ]
        opener, margin = self._rng.choice(openers or [("", "    ")])
        lines = _lines(tokens)
        start = self._rng.randrange(len(lines) or 1)
        return [*lines[:start], opener, *(margin + line for line in lines[start:])]

    def _cut(self, tokens: Tokens) -> Tokens:
        return _with(tokens, *self._span(tokens), [])

    def _repeat(self, tokens: Tokens) -> Tokens:
        start, end = self._span(tokens)
        return _with(tokens, end, end, tokens[start:end])

    def _respace(self, tokens: Tokens) -> Tokens:
        place = self._rng.randrange(len(tokens))
        return _with(tokens, place, place + tokens[place].isspace(), [self._rng.choice(_SPACES)])

    def _recase(self, tokens: Tokens) -> Tokens:
        place = self._place(tokens, str.isalpha)
        return _with(tokens, place, place + 1, [tokens[place].swapcase()])

    def _token(self) -> str:
        is_near = self._words and self._rng.random() < 0.3
        return self._rng.choice(self._words if is_near else self._vocabulary)

    def _place(self, tokens: Tokens, is_fit: Callable[[str], bool]) -> int:
        return self._rng.choice([n for n, token in enumerate(tokens) if is_fit(token)] or [0])

    def _span(self, tokens: Tokens) -> tuple[int, int]:
        start = self._rng.randrange(len(tokens))
        return start, start + self._rng.choice([1, 1, 2, 2, 3, 4, 8])


def _with(tokens: Tokens, start: int, end: int, piece: Tokens) -> Tokens:
    return tokens[:start] + piece + tokens[end:]


def _lines(tokens: Tokens) -> list[str]:
    return "".join(tokens).splitlines(keepends=True)


def _kind(token: str) -> tuple[bool, ...]:
    return token.isdigit(), token[:1].isalnum(), token.isspace()


def _groups(tokens: Tokens) -> list[tuple[int, int]]:
    """Where each pair of brackets or quotes starts and ends."""
    found, waiting = [], list[int]()
    for place, token in enumerate(tokens):
        if waiting and token == _CLOSERS[tokens[waiting[-1]]]:
            found.append((waiting.pop(), place + 1))
        elif token in _CLOSERS:
            waiting.append(place)
    return [(start, end) for start, end in found if end - start <= _LONGEST_PIECE]
