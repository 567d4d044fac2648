"""What a sentence says that a call gave, or should give.

A value counts only when it follows a cue with nothing but known words in between. So "should be
`5`" is a claim, and "should work for `5`" is not. A sentence that is not understood claims nothing.
"""

import ast
import re
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

from traceback_bot.issues import words as known
from traceback_bot.issues.snippets import expression, literal
from traceback_bot.issues.tracebacks import EXCEPTION_NAME
from traceback_bot.issues.words import WISHES, Token

Part = Literal["count", "contains", "lacks", "differs", "type", "starts", "ends"]
Form = Literal["value", "raises", "some_error"] | Part
Mood = Literal["wish", "seen", "other"]  # other: "instead of X", the opposite of the rest

_NEXT_IN_A_LIST = re.compile(r"(, )?(and )?(then )?(?<=\w |, )_")


@dataclass
class Claim:
    mood: Mood
    form: Form
    text: str
    position: int  # among the sentence's tokens
    subject: str = ""  # the code that it is said of
    noun: str = ""  # the word that it is said of, as "hour" in "the hour should be 22"
    in_quotes: bool = False  # which may be the prose's, and not the value's
    loose: bool = False  # other words came between, so it must look like the result
    by_contrast: bool = False  # its mood is only the opposite of another claim's
    about: list[Token] = field(default_factory=list)  # the rest of its clause


def claims_in(tokens: list[Token], wishful: bool = False) -> list[Claim]:
    """Reads a sentence's claims. `wishful` says that it stands under "Expected"."""
    claims = _Reader(tokens, wishful).read()
    if not any(claim.mood == "wish" and claim.form != "differs" for claim in claims):
        claims += _closing_value(tokens, claims)
    moods = [claim.mood for claim in claims if claim.mood != "other"]
    previous: Mood | None = moods[0] if moods else None
    complains = any(token.word in known.COMPLAINTS for token in tokens)
    for claim in claims:
        if claim.mood != "other":
            previous = claim.mood
        elif previous or complains:
            claim.mood, claim.by_contrast = "seen" if previous == "wish" else "wish", True
    if any(claim.form == "raises" and claim.mood == "wish" for claim in claims):
        claims = [claim for claim in claims if claim.form != "some_error"]
    if any(claim.form == "value" and claim.mood == "wish" for claim in claims):
        claims = [claim for claim in claims if claim.form != "count" or claim.subject]
    _share_out(tokens, claims)
    subjects = {claim.subject for claim in claims} - {""}
    for claim in claims:
        claim.subject = claim.subject or (
            next(iter(subjects)) if len(subjects) == 1 and claim.position < 3 else ""
        )
    return [claim for claim in claims if claim.mood != "other"]


@dataclass
class _Reader:
    """Walks a sentence from left to right.

    A cue such as "should" opens a claim, and a value closes it.
    """

    tokens: list[Token]
    wishful: bool  # under an "Expected" heading, where "returns" means "should return"
    claims: list[Claim] = field(default_factory=list)
    mood: Mood | None = None
    form: Form = "value"
    is_open: bool = False  # only known words have come since the cue
    negated: bool = False
    subject: str = ""
    noun: str = ""

    def read(self) -> list[Claim]:
        if self.wishful and not (self.tokens and is_call(self.tokens[0].text) and self._next(0)):
            self._cue("wish")
        for index, token in enumerate(self.tokens):
            if token.word and not self._names_value(index):
                self._word(index, token.word)
            else:
                self._value(index, token)
        return self.claims

    def _next(self, index: int, count: int = 1) -> str:
        return " ".join(token.word or "_" for token in self.tokens[index + 1 : index + 1 + count])

    def _previous(self, index: int) -> str:
        return self.tokens[index - 1].word if index else ""

    def _cue(self, mood: Mood | None) -> None:
        self.mood, self.form, self.is_open, self.negated = mood, "value", mood is not None, False

    def _word(self, index: int, word: str) -> None:
        pair = f"{self._previous(index)} {word}"
        if pair in ("instead of", "rather than") or (word == "not" and self._follows_claim(index)):
            self._cue("other")
        elif _is_wish(word, pair, self._next(index)):
            self._cue("wish")
            self.noun = self._noun_before(index) if word in known.MODALS else ""
            self.negated = word.endswith("n't") or self._previous(index) in known.NEGATIONS
        elif word in known.BREAKS:
            self._cue(None)
            self.subject = "" if word in ("so", "because", "since") else self.subject
            self.wishful &= word not in ("but", "however", "currently", "now")
        elif pair in known.AFFIXES and self.mood == "wish" and not self.negated:
            self.is_open, self.form = True, known.AFFIXES[pair]
        elif word in known.NEGATIONS:
            self.negated = True
        elif word in known.VERBS:
            self._verb(index, word)
        elif word in ("error", "exception", "rejected", "fail", "refused") and self.is_open:
            self._some_error(index)
        elif word in (",", ":", "i.e", "namely", "(") and self.mood == "wish":
            described = self._is_described(index)
            self.is_open = described or (
                self.is_open and (word != "," or not self._previous(index))
            )
        elif word not in known.FILLERS and pair not in known.PHRASES:
            self.is_open &= word == "and" and self._previous(index) in ("", ",")

    def _noun_before(self, index: int) -> str:
        before = (token.word for token in reversed(self.tokens[:index]))
        noun = next((word for word in before if word not in known.AUXILIARIES), "")
        return noun if noun.isalpha() and noun not in WISHES else ""

    def _follows_claim(self, index: int) -> bool:
        recent = bool(self.claims) and self.claims[-1].position >= index - 3
        return recent and self._previous(index) in (",", "and", "(", "")

    def _verb(self, index: int, word: str) -> None:
        previous = self._previous(index)
        fulfilled = bool(self.claims) and self.claims[-1].mood == "wish"
        reports = word in ("got", "actual", "observed") or previous in ("i", "we", "i'm")
        if self.mood != "wish" or reports or (fulfilled and word not in known.BASE_VERBS):
            negated = self.negated and previous in known.NEGATIONS
            self._cue("wish" if self.wishful and not reports else "seen")
            self.negated = negated
        elif previous in ("and", ",", "just", "simply"):
            self.negated = self.negated and previous in ("just", "simply")
        if previous == "to" and not self.noun:
            self.noun = self._noun_before(index)
        if word in known.PRODUCING and self.noun in known.INPUTS:
            self.noun = ""  # "an empty input should give `[]`" is about the result
        self.is_open, self.form = True, known.VERBS[word]
        if self.form == "raises":
            self._some_error(index)

    def _is_described(self, index: int) -> bool:
        """Whether a value may follow that spells out the words before it.

        An example is the `x` in "should be plain text, `x`".
        """
        words = [token.word for token in self.tokens[max(0, index - 12) : index]]
        cue = max((n for n, word in enumerate(words) if word in WISHES), default=None)
        settled = any(claim.mood == "wish" and claim.form != "count" for claim in self.claims)
        if cue is None or self.negated or settled:
            return False
        since = set(words[cue + 1 :])
        return not since & known.COMPARISONS and (len(since) < 4 or bool(since & {*known.VERBS}))

    def _some_error(self, index: int) -> None:
        none = any(
            token.word in ("no", "nothing") for token in self.tokens[max(0, index - 5) : index]
        )
        if self.mood == "wish" and not (self.negated or none):
            self.claims.append(Claim("wish", "some_error", "", index, self.subject))
            self.form = "raises"

    def _names_value(self, index: int) -> bool:
        token = self.tokens[index]
        name = token.text.rpartition(".")[2]
        camel = self.form == "raises" and re.fullmatch(r"([A-Z]+[a-z\d]+){2,}", name)
        if token.kind == "word" and (camel or re.fullmatch(EXCEPTION_NAME, name)):
            return name not in ("Error", "Exception", "Warning")
        empty = self._previous(index) == "empty" and token.word in known.EMPTY
        return self.is_open and (empty or token.word in known.NAMED_VALUES)

    def _value(self, index: int, token: Token) -> None:
        following = self._next(index, 9)
        if known.WAS_WANTED.match(following) and ("what" in following or not is_call(token.text)):
            self._cue("wish")
        elif not self.is_open or self.mood is None or self._is_subject(index, token):
            is_code = token.kind == "code" and not literal(token.text)
            if is_code and self._previous(index) not in known.NOT_BEFORE_SUBJECT:
                self.subject = (
                    token.text if is_call(token.text) or not self.subject else self.subject
                )
            self.is_open = self.is_open and following.startswith(("to", "-"))
            return
        if self.mood and (claim := self._claim(index, token, self.mood)):
            self.claims.append(claim)
        self.is_open = bool(_NEXT_IN_A_LIST.match(following))

    def _is_subject(self, index: int, token: Token) -> bool:
        after = self._next(index)
        if after in ("got", "actual", "observed", "get") or self._next(index, 2) in known.PASSIVES:
            return False
        acts = after in WISHES or after in known.VERBS or self._next(index, 2) in known.TO_VERBS
        return acts or self._next(index, 2) in ("to not", "not to")

    def _claim(self, index: int, token: Token, mood: Mood) -> Claim | None:
        form, text = self._form(index, token)
        after = self._next(index)
        if form is None or after == "or" or self._previous(index) == "or":
            return None
        if self.negated:
            opposites: dict[Form, Form] = {"value": "differs", "contains": "lacks"}
            if mood == "wish" and form == "raises":
                return Claim("seen", form, text, index, self.subject)
            if mood != "wish" or form not in opposites:
                return None
            form = opposites[form]
        return Claim(mood, form, text, index, self.subject, self.noun, token.kind == "quoted")

    def _form(self, index: int, token: Token) -> tuple[Form | None, str]:
        text, after, previous = token.text, self._next(index), self._previous(index)
        name = re.split(r"[:(]", text)[0].rpartition(".")[2]
        raised = self.form == "raises" and re.fullmatch(r"[A-Z]\w+", name) and not literal(name)
        if token.kind != "quoted" and (raised or re.fullmatch(EXCEPTION_NAME, name)):
            return (None if name.endswith("Warning") else "raises"), name
        if self.form == "raises":
            return None, ""
        if token.word and self._next(index, 2) in (", _", ": _"):
            return None, ""
        if token.word:
            text = (known.EMPTY if previous == "empty" else known.NAMED_VALUES)[token.word]
        elif token.kind == "number" and re.fullmatch(r"-?\d{1,3}(,\d{3})+(\.\d+)?", text):
            text = text.replace(",", "")
        if text in known.TYPES and previous in ("a", "an"):
            return "type", text
        if not after or after in known.AFTER_A_VALUE or after in WISHES:
            return self.form, text
        ends = self._next(index + 1) in ("", *known.AFTER_A_VALUE)
        counts = after.endswith("s") or (text == "1" and after.isalpha())
        if literal(text) and text[0].isdigit() and counts and ends and after not in known.VERBS:
            return "count", text
        return None, ""


def _is_wish(word: str, pair: str, following: str) -> bool:
    if word in ("correct", "right"):
        return following in ("answer", "result", "value", "output", "one", ":")
    if word == "expected" and pair.split(" ")[0] in ("as", "than"):
        return False
    return word.removesuffix("n't") in WISHES or pair in known.WISH_PAIRS


def _closing_value(tokens: list[Token], claims: list[Claim]) -> list[Claim]:
    """Finds the value that a wish leads up to, as in "it ought to roll over to `'1.0 MB'`"."""
    words = [token.word for token in tokens]
    cue = max((n for n, word in enumerate(words) if word in WISHES), default=len(words))
    taken = {claim.position for claim in claims}
    for index in range(len(tokens) - 1, cue, -1):
        since, token = set(words[cue:index]), tokens[index]
        if (
            token.kind != "code"
            or index in taken
            or words[index + 1 :][:1] not in ([], [","], ["("])
        ):
            continue
        spelled_out = words[index - 1] == ":" and not since & {"like", "example", "e.g", "such"}
        off_topic = since & (known.NEGATIONS | known.NOT_ABOUT_A_RESULT) and not spelled_out
        if off_topic or words[index - 1] in known.BEFORE_AN_INPUT:
            return []
        subject = next((t.text for t in tokens[:cue] if t.kind == "code" and is_call(t.text)), "")
        return [Claim("wish", "value", token.text, index, subject, loose=True)]
    return []


def _share_out(tokens: list[Token], claims: list[Claim]) -> None:
    """Gives each claim the words around it, up to the joint with the next claim."""
    taken = {claim.position for claim in claims}
    joints = [n for n, token in enumerate(tokens) if token.word in (",", ";", "and", "but", "so")]
    cuts = [0]
    for claim, following in pairwise(claims):
        between = [n for n in joints if claim.position < n < following.position]
        cuts.append(between[0] if between else claim.position + 1)
    for claim, start, end in zip(claims, cuts, [*cuts[1:], len(tokens)], strict=False):
        claim.about = [tokens[n] for n in range(start, end) if n not in taken]
        for before, token in pairwise(claim.about):
            if (
                before.word in ("for", "from", "of")
                and token.kind == "code"
                and is_call(token.text)
            ):
                claim.subject = token.text


def is_call(text: str) -> bool:
    """Whether the text is code that computes something, as against a name or a literal."""
    node = expression(text)
    computing = (ast.Call, ast.Subscript)
    return node is not None and any(isinstance(part, computing) for part in ast.walk(node))
