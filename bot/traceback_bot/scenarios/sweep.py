"""Feeds thousands of texts through the tests that give the changed code a text.

A form is such a test with a gap for its text. Each form gets the other tests' texts as they are,
and then edited ones. A text that takes a new way through the changed functions, or shows a
difference, is edited further. What comes out is a few leads, to be run as scenarios.
"""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from traceback_bot.calls.seeds import spread
from traceback_bot.scenarios.records import Scenario
from traceback_bot.scenarios.texts import TextVarier, tokens_of
from traceback_bot.testrun.costs import typical_cost
from traceback_bot.testrun.suite import Message

GAP = "__traceback_text__"  # as `traceback_probe.scenarios.forms` writes it
_ROUNDS = 4
_MOST_TEXTS = 4000  # in all rounds, if the tests are quick
_TEXTS_A_TOKEN = 12  # few texts have few crosses
_WORK = 1.5  # in all rounds, as nominal seconds
_MOST_AT_FIRST = 40  # texts of each sort, until it is known what one costs
_MOST_EDITS = 3
_LEADS_A_WAY = 3
_MOST_LEADS = 60
_MOST_NEW_WAYS = 20


class Turn(NamedTuple):
    """How one text went on both versions."""

    marks: frozenset[str]
    differs: bool
    crashes: tuple[bool, bool]


@dataclass
class Form:
    scenario: Scenario  # with `GAP` in its code
    texts: list[str]  # the tests' own, which reach the change
    seconds: float  # the nominal cost of a text, or at first of its test
    edits: dict[str, int] = field(default_factory=dict)  # from a test's text, for each one tried
    ways: defaultdict[Turn, list[str]] = field(default_factory=lambda: defaultdict(list))

    def with_text(self, text: str) -> Scenario:
        tags = self.scenario.tags | ({"garbled"} if self.edits[text] else set())
        return self.scenario._replace(code=self.scenario.code.replace(GAP, repr(text)), tags=tags)

    def plainest_first(self, texts: Iterable[str]) -> list[str]:
        return sorted(texts, key=lambda text: (self.edits[text], len(text)))


class Sweep:
    """`run` gives both versions' records for each form and its texts.

    `changed` picks the marks of changed code from some marks.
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
            self._forms = [form for form in self._forms if form.ways]
            yield

    def leads(self) -> list[Scenario]:
        """Texts that show a difference, and then some that only take a new way."""
        return [*self._best(True, _MOST_LEADS), *self._best(False, _MOST_NEW_WAYS)]

    def _best(self, differs: bool, count: int) -> Iterator[Scenario]:
        groups: defaultdict[object, list[tuple[Form, str]]] = defaultdict(list)
        for form in self._forms:
            for turn, texts in form.ways.items():
                way = frozenset(self._changed(turn.marks)), turn.crashes
                groups[way] += [(form, text) for text in texts if turn.differs == differs]

        def size(lead: tuple[Form, str]) -> tuple[int, int]:
            return lead[0].edits[lead[1]], len(lead[1])

        rows = [sorted(group, key=size) for group in groups.values() if group]
        rows.sort(key=lambda row: size(row[0]))
        depth = max(_LEADS_A_WAY, count // max(1, len(rows))) if differs else 1
        turns = filter(None, chain.from_iterable(zip_longest(*(row[:depth] for row in rows))))
        return (form.with_text(text) for form, text in islice(turns, count))

    def _count(self, form: Form) -> int:
        affordable = int(_WORK / _ROUNDS / form.seconds)
        return max(8, min(self._size, affordable) // len(self._forms))

    def _first(self, form: Form) -> list[str]:
        """It begins with one text twice, to show whether a digest can be trusted."""
        count = min(self._count(form), _MOST_AT_FIRST)
        texts = dict.fromkeys([*spread(form.texts, count), *spread(self._donors, count)])
        form.edits = dict.fromkeys(texts, 0)
        return [form.texts[0], *texts]

    def _next(self, form: Form) -> list[str]:
        untried = [text for text in (*form.texts, *self._donors) if text not in form.edits]
        turns, found = list(form.ways), dict.fromkeys(spread(untried, self._count(form) // 3), 0)
        weights = [2 if turn.differs else 0.2 if any(turn.crashes) else 1 for turn in turns]
        for turn in self._rng.choices(turns, weights, k=2 * self._count(form)):
            parent = form.plainest_first(self._rng.choices(form.ways[turn], k=3))[0]
            edits, text = form.edits[parent] + 1, self._varier.vary(parent)
            if text not in form.edits and edits <= _MOST_EDITS and len(found) < self._count(form):
                found.setdefault(text, edits)
        form.edits |= found
        return list(found)

    def _learn(self, form: Form, texts: Sequence[str], records: Sequence[Message]) -> None:
        old, new = map(_turns, records)
        form.seconds = typical_cost(calls) if (calls := records[1].get("calls")) else form.seconds
        for text, was, now in zip(texts, old, new, strict=False):
            marks = frozenset(m for m in was[2] | now[2] if "|given|" not in m)
            turn = Turn(marks, was[0] != now[0], (was[1], now[1]))
            if turn.differs or self._changed(marks):
                form.ways[turn].append(text)


def _turns(record: Message) -> list[tuple[int, bool, set[str]]]:
    facts = record.get("facts", {})
    return [
        (digest, crashed, {facts["marks"][number] for number in marks})
        for digest, crashed, marks in facts.get("turns", ())
    ]


def _is_steady(record: Message) -> bool:
    digests = [digest for digest, *_ in _turns(record)[:2]]
    return len(digests) == 2 and digests[0] == digests[1]
