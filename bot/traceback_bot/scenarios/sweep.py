"""Feeds thousands of texts through the tests that give the changed code a text.

No grammar is known, so the tests' own texts stand in for one. Most edits cross a text with another
at a token that both have, which tends to leave it well formed. At `from` and `where`,

    select a from t where b      and      select c from (select d) x where e

give `select a from (select d) x where b`. The other edits change one token, line or bracket.

A form is such a test with a gap for its text. Each form gets the other tests' texts as they are,
and then edited ones. A text that takes a new path through the changed functions, or shows a
difference, is edited further. What comes out is a few leads, to be run as scenarios.
"""

import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice, pairwise, zip_longest
from typing import NamedTuple

from traceback_bot.calls.seeds import spread
from traceback_bot.scenarios.records import Scenario
from traceback_bot.testrun.costs import typical_cost
from traceback_bot.testrun.suite import Message

_Tokens = list[str]
_TOKEN = re.compile(r"\w+|\n[ \t]*|[ \t]+|.", re.DOTALL)
_CLOSERS = {"(": ")", "[": "]", "{": "}", "'": "'", '"': '"', "`": "`"}
_SPACES = ("", " ", "  ", "\n", "\n\n", "\t")
_LONGEST_PIECE = 24  # in tokens

_GAP = "__traceback_text__"  # as `traceback_probe.scenarios.texts` writes it
_ROUNDS = 4
_MOST_TEXTS = 4000  # in all rounds, if the tests are quick
_TEXTS_A_TOKEN = 12  # few texts have few crosses
_WORK = 1.5  # in all rounds, as nominal seconds
_MOST_AT_FIRST = 40  # texts of each sort, until it is known what one costs
_MOST_EDITS = 3
_LEADS_A_PATH = 3
_MOST_LEADS = 60
_MOST_NEW_PATHS = 20


class _Turn(NamedTuple):
    """How one text went on both versions."""

    marks: frozenset[str]
    differs: bool
    crashes: tuple[bool, bool]


@dataclass
class Form:
    """A test with a gap for its text, and the texts that it has run."""

    scenario: Scenario  # with `_GAP` in its code
    texts: list[str]  # the tests' own, which reach the change
    seconds: float  # the nominal cost of a text, or at first of its test
    edits: dict[str, int] = field(default_factory=dict)  # from a test's text, for each one tried
    paths: defaultdict[_Turn, list[str]] = field(default_factory=lambda: defaultdict(list))

    def with_text(self, text: str) -> Scenario:
        tags = self.scenario.tags | ({"garbled"} if self.edits[text] else set())
        return self.scenario._replace(code=self.scenario.code.replace(_GAP, repr(text)), tags=tags)

    def plainest_first(self, texts: Iterable[str]) -> list[str]:
        return sorted(texts, key=lambda text: (self.edits[text], len(text)))


class Sweep:
    """Runs rounds of texts through some forms, and keeps how each went.

    `run` gives both versions' records for each form and its texts. `changed` picks the marks of
    changed code from some marks.
    """

    def __init__(
        self,
        forms: Sequence[Form],
        donors: Sequence[str],
        words: Sequence[str],
        run: Callable[[Sequence[tuple[Scenario, list[str]]]], list[list[Message]]],
        changed: Callable[[frozenset[str]], set[str]],
        rng: random.Random,
    ) -> None:
        self._forms, self._run, self._changed, self._rng = list(forms), run, changed, rng
        self._donors = list(dict.fromkeys([*(t for form in forms for t in form.texts), *donors]))
        self._varier = TextVarier(self._donors, words, rng)
        tokens = sum(len(tokens_of(text)) for text in self._donors)
        self._size = min(_MOST_TEXTS, _TEXTS_A_TOKEN * tokens) // _ROUNDS

    def rounds(self) -> Iterator[None]:
        """Does one round at each step, so that the caller can stop early."""
        for number in range(_ROUNDS):
            if not self._forms:
                return
            batches = [(self._next if number else self._first)(form) for form in self._forms]
            old, new = self._run(
                [(form.scenario, batch) for form, batch in zip(self._forms, batches, strict=True)]
            )
            for form, batch, *records in zip(list(self._forms), batches, old, new, strict=True):
                if not number and not all(map(_is_steady, records)):
                    self._forms.remove(form)
                else:
                    self._learn(form, batch, records)
            self._forms = [form for form in self._forms if form.paths]
            yield

    def leads(self) -> list[Scenario]:
        """Texts that show a difference, and then some that only take a new path."""
        return [*self._best(True, _MOST_LEADS), *self._best(False, _MOST_NEW_PATHS)]

    def _best(self, differs: bool, count: int) -> Iterator[Scenario]:
        groups: defaultdict[object, list[tuple[Form, str]]] = defaultdict(list)
        for form in self._forms:
            for turn, texts in form.paths.items():
                path = frozenset(self._changed(turn.marks)), turn.crashes
                groups[path] += [(form, text) for text in texts if turn.differs == differs]

        def size(lead: tuple[Form, str]) -> tuple[int, int]:
            return lead[0].edits[lead[1]], len(lead[1])

        rows = [sorted(group, key=size) for group in groups.values() if group]
        rows.sort(key=lambda row: size(row[0]))
        depth = max(_LEADS_A_PATH, count // max(1, len(rows))) if differs else 1
        turns = filter(None, chain.from_iterable(zip_longest(*(row[:depth] for row in rows))))
        return (form.with_text(text) for form, text in islice(turns, count))

    def _count(self, form: Form) -> int:
        affordable = int(_WORK / _ROUNDS / form.seconds)
        return max(8, min(self._size, affordable) // len(self._forms))

    def _first(self, form: Form) -> list[str]:
        """A form's first texts. One comes twice, to show whether its results repeat."""
        count = min(self._count(form), _MOST_AT_FIRST)
        texts = dict.fromkeys([*spread(form.texts, count), *spread(self._donors, count)])
        form.edits = dict.fromkeys(texts, 0)
        return [form.texts[0], *texts]

    def _next(self, form: Form) -> list[str]:
        """A later round's texts: some that tests have, and edits of those that have run."""
        untried = [text for text in (*form.texts, *self._donors) if text not in form.edits]
        turns, found = list(form.paths), dict.fromkeys(spread(untried, self._count(form) // 3), 0)
        weights = [2 if turn.differs else 0.2 if any(turn.crashes) else 1 for turn in turns]
        for turn in self._rng.choices(turns, weights, k=2 * self._count(form)):
            parent = form.plainest_first(self._rng.choices(form.paths[turn], k=3))[0]
            edits, text = form.edits[parent] + 1, self._varier.vary(parent)
            if text not in form.edits and edits <= _MOST_EDITS and len(found) < self._count(form):
                found.setdefault(text, edits)
        form.edits |= found
        return list(found)

    def _learn(self, form: Form, texts: Sequence[str], records: Sequence[Message]) -> None:
        """Files each text under how it went, if it reached the change or differed."""
        old, new = map(_turns, records)
        form.seconds = typical_cost(calls) if (calls := records[1].get("calls")) else form.seconds
        for text, was, now in zip(texts, old, new, strict=False):
            marks = frozenset(m for m in was[2] | now[2] if "|given|" not in m)
            turn = _Turn(marks, was[0] != now[0], (was[1], now[1]))
            if turn.differs or self._changed(marks):
                form.paths[turn].append(text)


def _turns(record: Message) -> list[tuple[int, bool, set[str]]]:
    facts = record.get("facts", {})
    return [
        (digest, crashed, {facts["marks"][number] for number in marks})
        for digest, crashed, marks in facts.get("turns", ())
    ]


def _is_steady(record: Message) -> bool:
    digests = [digest for digest, *_ in _turns(record)[:2]]
    return len(digests) == 2 and digests[0] == digests[1]


class TextVarier:
    """Makes new texts in whatever language the tests feed to the code: SQL, Markdown, paths.

    `texts` are those that tests give, and `words` the strings on the changed lines.
    """

    def __init__(self, texts: Iterable[str], words: Iterable[str], rng: random.Random) -> None:
        self._rng = rng
        self._donors = [tokens_of(text) for text in dict.fromkeys(texts) if text]
        self._words = list(dict.fromkeys(filter(None, words)))
        self._places: defaultdict[str, list[tuple[_Tokens, int]]] = defaultdict(list)
        for donor in self._donors:
            for place, token in enumerate(donor):
                self._places[token].append((donor, place))
        self._vocabulary = list(self._places)
        self._groups = [donor[a:b] for donor in self._donors for a, b in _groups(donor)]

    def vary(self, text: str) -> str:
        """The text after one random edit, which may happen to change nothing."""
        edits: dict[Callable[[_Tokens], _Tokens], int] = {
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

    def _meeting(self, tokens: _Tokens) -> tuple[int, _Tokens, int]:
        """A place in the text, and a donor with the place where it has the same token."""
        shared = [place for place, token in enumerate(tokens) if token in self._places]
        if not shared:
            return 0, self._rng.choice(self._donors), 0
        ours = self._rng.choice(shared)
        return ours, *self._rng.choice(self._places[tokens[ours]])

    def _cross(self, tokens: _Tokens) -> _Tokens:
        ours, donor, theirs = self._meeting(tokens)
        if self._rng.random() < 0.5:
            return tokens[:ours] + donor[theirs:]
        return donor[:theirs] + tokens[ours:]

    def _graft(self, tokens: _Tokens) -> _Tokens:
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

    def _other_token(self, tokens: _Tokens) -> _Tokens:
        place = self._place(tokens, lambda token: not token.isspace())
        options = (self._token() for _ in range(10))
        alike = next((each for each in options if _kind(each) == _kind(tokens[place])), "x")
        return _with(tokens, place, place + 1, [alike])

    def _put_in(self, tokens: _Tokens) -> _Tokens:
        place, token = self._rng.randint(0, len(tokens)), self._token()
        piece = self._rng.choice([[token], [token, " "], [" ", token]])
        return _with(tokens, place, place, piece)

    def _other_group(self, tokens: _Tokens) -> _Tokens:
        """Something in brackets or quotes takes the place of another such, or of a word."""
        word = self._place(tokens, str.isalnum)
        start, end = self._rng.choice([*_groups(tokens), (word, word + 1)])
        return _with(tokens, start, end, self._rng.choice(self._groups or [["(", ")"]]))

    def _other_line(self, tokens: _Tokens) -> _Tokens:
        lines, theirs = _lines(tokens), _lines(self._rng.choice(self._donors))
        start, first = self._rng.randint(0, len(lines)), self._rng.randrange(len(theirs))
        piece = theirs[first : first + self._rng.choice([1, 1, 2, len(theirs)])]
        if start == len(lines) and lines and not lines[-1].endswith("\n"):
            lines[-1] += "\n"
        elif start < len(lines) and not piece[-1].endswith("\n"):
            piece[-1] += "\n"
        return _with(lines, start, start + self._rng.randint(0, 1), piece)

    def _nest(self, tokens: _Tokens) -> _Tokens:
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

    def _cut(self, tokens: _Tokens) -> _Tokens:
        return _with(tokens, *self._span(tokens), [])

    def _repeat(self, tokens: _Tokens) -> _Tokens:
        start, end = self._span(tokens)
        return _with(tokens, end, end, tokens[start:end])

    def _respace(self, tokens: _Tokens) -> _Tokens:
        place = self._rng.randrange(len(tokens))
        return _with(tokens, place, place + tokens[place].isspace(), [self._rng.choice(_SPACES)])

    def _recase(self, tokens: _Tokens) -> _Tokens:
        place = self._place(tokens, str.isalpha)
        return _with(tokens, place, place + 1, [tokens[place].swapcase()])

    def _token(self) -> str:
        is_near = self._words and self._rng.random() < 0.3
        return self._rng.choice(self._words if is_near else self._vocabulary)

    def _place(self, tokens: _Tokens, is_fit: Callable[[str], bool]) -> int:
        return self._rng.choice([n for n, token in enumerate(tokens) if is_fit(token)] or [0])

    def _span(self, tokens: _Tokens) -> tuple[int, int]:
        start = self._rng.randrange(len(tokens))
        return start, start + self._rng.choice([1, 1, 2, 2, 3, 4, 8])


def tokens_of(text: str) -> _Tokens:
    return _TOKEN.findall(text)


def _with(tokens: _Tokens, start: int, end: int, piece: _Tokens) -> _Tokens:
    return tokens[:start] + piece + tokens[end:]


def _lines(tokens: _Tokens) -> list[str]:
    return "".join(tokens).splitlines(keepends=True)


def _kind(token: str) -> tuple[bool, ...]:
    return token.isdigit(), token[:1].isalnum(), token.isspace()


def _groups(tokens: _Tokens) -> list[tuple[int, int]]:
    """Where each pair of brackets or quotes starts and ends."""
    found, waiting = [], list[int]()
    for place, token in enumerate(tokens):
        if waiting and token == _CLOSERS[tokens[waiting[-1]]]:
            found.append((waiting.pop(), place + 1))
        elif token in _CLOSERS:
            waiting.append(place)
    return [(start, end) for start, end in found if end - start <= _LONGEST_PIECE]
