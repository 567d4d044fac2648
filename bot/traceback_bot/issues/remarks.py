"""Applies what the reporter says, in prose and in comments, to the steps."""

import ast
import re
import sys
from collections.abc import Sequence
from dataclasses import replace

from traceback_bot.domain.text import quoted
from traceback_bot.domain.ticket import Symptom, Unused
from traceback_bot.issues import words
from traceback_bot.issues.claims import Claim, claims_in, is_call
from traceback_bot.issues.markdown import as_python, straighten
from traceback_bot.issues.scripts import read_script
from traceback_bot.issues.snippets import BUILTINS, expression, has_blank, literal, names_used
from traceback_bot.issues.steps import Step
from traceback_bot.issues.targets import (
    from_claim,
    is_about_the_result,
    is_shown,
    mentions,
    targets_of,
)
from traceback_bot.issues.timeline import THE_REST, Timeline, watch
from traceback_bot.issues.tracebacks import EXCEPTION_NAME, crash_in
from traceback_bot.issues.unused import (
    about_variables,
    as_written,
    is_a_comparison,
    unanswered,
    unread_in_code,
    unread_wish,
)
from traceback_bot.issues.words import (
    APPROVAL,
    COMPLAINT,
    CRASH,
    HANG,
    Token,
    is_wordy,
    release_of,
    sentences,
    stance_of,
)

_LABELLED = re.compile(
    r"(?im)^(\W{0,4}(?:expected|actual|got)(?: \w+)?\W{0,2}:[* ]{0,4})([^\s`'\"*][^`\n]{0,200}?) *$"
)
_WORDY = re.compile(
    r"(?i)\b(a|an|the|it|no|not|to|should|is|raises?|error|but|got|returns?|same)\b|: "
)
_JUDGES = re.compile(r"(?i)\b(true|false|passes|works|fine|not|never)\b|n't")
_ONLY_WISHES = re.compile(
    r"((i|we|i'd|would|expect\w*|want\w*|should|must|that|to|hold|have|be|get|and|then|afterwards"
    r"|behaviou?r|result|output|[,:])( |$))*"
)
_EXPLAINS = re.compile(r"\bnot `[^`]+`,? because\b")
_MOST_SENTENCES = 2000


class Remarks:
    def __init__(self, timeline: Timeline, title: str) -> None:
        self._timeline = timeline
        self._title = [token for sentence in sentences(title) for token in sentence]
        self._sentences = 0
        self._topic: tuple[int, list[Step]] = (-1, [])  # the call that the prose last named

    def read_comment(self, step: Step, wishful: bool) -> None:
        """Applies a step's own comment, such as `# should be 5`, to it."""
        text = straighten(step.comment).strip()
        if not text or step.is_import or not _watch_if_said(step, text):
            return
        claims = [c for tokens in sentences(_marked_up(text)) for c in claims_in(tokens, wishful)]
        for line in filter(_may_be_words, () if claims else _LABELLED.finditer(text)):
            step.guess_lines(line[2])
        bare = re.split(r"\s+(?:\(|<-|--? |#)|, (?=[a-z]{2,})|\n", text)[0].strip()
        if crash := crash_in(text):
            step.fail(crash.exception)
        elif literal(bare) and not any(claim.text == bare for claim in claims):
            claims.insert(0, Claim("wish" if wishful else "seen", "value", bare, 0))
        wishes = [claim for claim in claims if claim.mood == "wish"]
        if COMPLAINT.search(text):
            step.suspect = True
        elif APPROVAL.search(text) and not wishes:
            step.approved = True
        if HANG.search(text):
            step.symptom = Symptom(kind="hangs")
        pins_the_fault = re.search(r"(?i)\b(passes|currently|current behaviou?r)\b", text)
        if step.expect and (wishes or (pins_the_fault and not step.approved)):
            step.shown, step.expect = step.expect.text or "True", None
        for claim in sorted(claims, key=lambda claim: claim.mood == "wish"):
            self._apply(claim, step, "")
        for claim in wishes:
            if claim.form == "value" and not step.expect and not is_shown(claim.text, step):
                stated = replace(claim, subject=step.expression)
                self._timeline.leave_out(unread_wish(stated, step.source, []))

    def read_prose(self, text: str, wishful: bool, position: int) -> None:
        """Applies each sentence to the steps. `position` counts the blocks of code above."""
        text = _marked_up(text)
        for tokens in sentences(text):
            self._sentences += 1
            quote = text[tokens[0].start : tokens[-1].end]
            if self._sentences > _MOST_SENTENCES and not self._timeline.answering:
                if stance_of(quote) == "expected" or "==" in quote:
                    why = f"only {_MOST_SENTENCES:,} sentences are read"
                    self._timeline.leave_out([Unused(text=THE_REST, why=why)])
                    return
                continue
            self._take_code(tokens, quote)
            tokens = self._take_comparisons(tokens, quote, wishful)
            claims = self._about_results(claims_in(tokens, wishful), tokens)
            self._read_sentence(claims, tokens, quote, position)
            if self._timeline.answering:
                self._timeline.leave_out(unanswered(tokens, quote, claims, self._timeline))

    def _is_pythons(self, code: str) -> bool:
        """Whether the code calls only Python, as an `int("n/a")` that explains a crash does."""
        node = expression(code) or ast.Pass()
        owners = (part.value for part in ast.walk(node) if isinstance(part, ast.Attribute))
        modules = {getattr(owner, "id", "") for owner in owners} & sys.stdlib_module_names
        own = {name for step in self._timeline.steps for name in step.binds}
        pythons = (BUILTINS - own) | (modules - self._timeline.variables)
        return is_call(code) and names_used(node) <= pythons

    def _about_results(self, claims: list[Claim], tokens: list[Token]) -> list[Claim]:
        """The claims, less any about a crash of Python's own or a release: "1.2 is correct"."""
        if tokens and tokens[0].kind == "number" and tokens[0].text in self._timeline.versions:
            claims = [claim for claim in claims if claim.position]
        crashes = (c for c in claims if (c.mood, c.form) == ("seen", "raises"))
        explaining = [claim for claim in crashes if self._is_pythons(claim.subject)]
        return [claim for claim in claims if claim not in explaining]

    def _take_code(self, tokens: list[Token], quote: str) -> None:
        """Adds a step for each import, assignment or assert in backticks."""
        for token in tokens:
            found = token.kind == "code" and re.match(r"(from|import|assert) |(\w+ = )", token.text)
            is_own = found and not (found[2] and self._timeline.candidates())
            if is_own and "passes" not in quote:
                code = as_python(token.text)
                steps = read_script(code) if code else []
                self._timeline.leave_out(unread_in_code(token.text, steps))
                if code:
                    self._timeline.add(steps)

    def _take_comparisons(self, tokens: list[Token], quote: str, wishful: bool) -> list[Token]:
        """Reads each `f(1) == 2` in backticks that is wished for, and returns the other tokens."""
        code = [token for token in tokens if token.kind == "code"]
        variables = self._timeline.variables if code else set()
        claims = {token: about_variables(token.text, variables) for token in code}
        found = [token for token in code if claims[token] or is_a_comparison(token.text)]
        rest = [token for token in tokens if token not in found]
        words = " ".join(token.word or token.text for token in rest)
        stance = stance_of(words)
        if stance == "observed" or _JUDGES.search(words) or COMPLAINT.search(words):
            return tokens
        if any(map(claims.get, found)) and not _ONLY_WISHES.fullmatch(words):
            # Among other words, `x == 1` may be an input, a condition or a result's text.
            found = [token for token in found if not claims[token]]
            rest = [token for token in tokens if token not in found]
        for token in (token for token in found if not self._timeline.find(token.text)):
            if wishful or stance == "expected":
                steps = read_script(f"assert {claims[token] or token.text.strip()}")
                steps[0].quotes = quote.split("\n")
                self._timeline.add(steps)
            elif not claims[token] and not self._timeline.find(token.text.partition("==")[0]):
                why = "the report does not say whether this is what happens or what should"
                self._timeline.leave_out([as_written(token.text, why)])
        return rest if wishful or stance == "expected" else tokens

    def _read_sentence(
        self, claims: list[Claim], tokens: list[Token], quote: str, position: int
    ) -> None:
        steps = self._timeline.candidates(position)
        if self._topic[0] == position:
            steps = self._topic[1]
        _settle_contrast(claims, steps)
        wishes = [claim for claim in claims if claim.mood == "wish"]
        wrong_values = [claim.text for claim in claims if claim.mood == "seen"]
        listed = len(wishes) > 1 and not any(claim.subject for claim in wishes)
        for claim in sorted(claims, key=lambda claim: claim.mood == "wish"):
            self._timeline.wants_some_error |= claim.form == "some_error"
            targets = self._subject(claim, position)
            if targets is None and listed and claim.mood == "wish":
                targets = _in_order(claim, wishes, steps)
            if targets is None:
                targets = targets_of(claim, steps or self._topic[1], wrong_values, self._title)
            for step in targets:
                if claim.by_contrast and claim.mood == "wish" and _EXPLAINS.search(quote):
                    doubt = f"the report may only explain why it is not {quoted(claim.text)}"
                    step.guess_lines(claim.text, doubt)
                elif claim.mood == "seen" or is_about_the_result(claim, step):
                    self._apply(claim, step, quote)
                release = release_of(" ".join(token.text for token in claim.about))
                if release and (claim.mood, claim.form) == ("seen", "value"):
                    self._timeline.other_releases.append((step, claim.text, release))
            is_lost = claim.mood == "wish" and not any(s.expect or s.guesses for s in targets)
            if is_lost and not self._timeline.is_cut_short:
                self._timeline.leave_out(unread_wish(claim, quote, [] if targets else steps))
        if not claims:
            self._take_verdict(tokens, quote, position)

    def _subject(self, claim: Claim, position: int) -> list[Step] | None:
        """The steps for the code that a claim names; None if it names none."""
        if claim.noun in words.NOT_RESULTS:
            return []
        if not claim.subject:
            return None
        steps = self._steps_for(claim.subject, create=True)
        if steps:
            self._topic = (position, steps[-1:])
            return steps[-1:]
        if self._timeline.is_cut_short:
            return []
        token = Token("code", claim.subject, 0, 0)
        known = (s for s in self._timeline.steps if mentions([token], s) or is_shown(token.text, s))
        return None if any(known) or re.fullmatch(EXCEPTION_NAME, token.text) else []

    def _steps_for(self, code: str, create: bool) -> list[Step]:
        timeline = self._timeline
        if found := timeline.find(code):
            return [step for step in found if step.goes_wrong] or found
        node = expression(code)
        is_variable = node is not None and set() < names_used(node) <= timeline.variables
        only_a_name = (
            code.endswith("()")
            and isinstance(node, ast.Call)
            and any(step.callee == code[:-2].rpartition(".")[2] for step in timeline.steps)
        )
        is_abridged = node is not None and has_blank(node) and not timeline.answering
        if not create or only_a_name or not (is_call(code) or is_variable) or is_abridged:
            return []
        printed = read_script(code) if code.startswith("print(") else []
        steps = printed or [Step("", code)]
        timeline.add(steps)
        return steps

    def _take_verdict(self, tokens: Sequence[Token], quote: str, position: int) -> None:
        """Reads a sentence with no value, which may still say that a call hangs or crashes."""
        words = " ".join(token.word for token in tokens)
        calls = [token.text for token in tokens if token.kind == "code" and is_call(token.text)]
        calls = [call for call in calls if not self._is_pythons(call)] or calls
        fails = HANG.search(words) or CRASH.search(words)
        if len(calls) != 1 or calls[0].endswith("()"):
            return
        has_code = any(step.statement or step.is_watched for step in self._timeline.steps)
        create = bool(fails) or (not has_code and _has_its_arguments(calls[0]))
        for step in self._steps_for(calls[0], create)[-1:]:
            self._topic = (position, [step])
            if fails and not re.search(r"\b(not|no|without|should)\b|n't", words):
                hangs = HANG.search(words)
                step.symptom = step.symptom or Symptom(kind="hangs" if hangs else "raises")

    def _apply(self, claim: Claim, step: Step, quote: str) -> None:
        if claim.mood == "wish":
            expect, check = from_claim(claim, step)
            if not (step.suspect and is_shown(claim.text, step) and claim.form == "value"):
                self._timeline.expect(step, expect, check)
            step.suspect |= expect is None
        elif claim.form == "raises" and step.symptom is None and step.shown is None:
            step.fail(claim.text)
        elif claim.form == "value" and step.shown is None and step.symptom is None:
            step.shown = claim.text
        step.quotes = [*step.quotes, *quote.split("\n")]

    def conclude(self, prose: str) -> None:
        """Notes the hangs and crashes that the prose tells of without a traceback."""
        suspects = [step for step in self._timeline.steps if step.suspect and step.shown is None]
        steps = suspects or self._timeline.candidates()
        if not steps or any(step.symptom for step in self._timeline.steps):
            return
        unsettled = [step for step in steps if step.shown is None and not step.approved]
        culprit = [step for step in unsettled if step.suspect or step.expect][-1:] or unsettled[-1:]
        plain = re.sub(r"(?i)\b(should|expect|ought|must)[^.\n]*", "", prose)
        names = re.findall(rf"\b({EXCEPTION_NAME})\b", plain)
        errors = [name for name in names if not name.endswith("Warning")]
        # "Error when the list is empty" tells of a crash, and names none.
        named = next((name for name in errors if name not in ("Error", "Exception")), "")
        for step in culprit:
            if HANG.search(prose):
                step.symptom = Symptom(kind="hangs")
            elif errors and not step.expect and not self._timeline.wants_some_error:
                step.fail(named)
            elif CRASH.search(plain) and not step.expect:
                step.fail("")


def _watch_if_said(step: Step, comment: str) -> bool:
    """Whether the step has a result. A comment such as `# should be 5` gives an assignment one."""
    said = HANG.search(comment) or COMPLAINT.search(comment) or crash_in(comment)
    if said or CRASH.search(comment) or stance_of(comment) == "expected":
        watch(step)
    return bool(step.expression) and (step.is_watched or not literal(step.expression))


def _marked_up(text: str) -> str:
    """Puts backticks around the bare value in a line such as "Expected: 1.5 kW"."""

    def marked(line: re.Match[str]) -> str:
        is_one_value = " " not in line[2] and not line[2].rstrip(".").isalpha()
        is_words = (_WORDY.search(line[2]) and not is_one_value) or _may_be_words(line)
        is_value = literal(line[2]) or not (is_words or line[2].count(" ") > 3)
        return f"{line[1]}`{line[2].removesuffix('.')}`" if is_value else line[0]

    return _LABELLED.sub(marked, text)


def _may_be_words(line: re.Match[str]) -> bool:
    """Whether a labelled line may only describe the result, as "Expected: sorted list" does."""
    return "expected" in line[1].lower() and is_wordy(line[2]) and not literal(line[2])


def _settle_contrast(claims: list[Claim], steps: list[Step]) -> None:
    """Decides by the output whether "It is 2.5, not 3" tells the fault or the truth."""
    if [(claim.mood, claim.by_contrast) for claim in claims] == [("seen", False), ("wish", True)]:
        stated, denied = ([is_shown(claim.text, step) for step in steps] for claim in claims)
        if any(denied) and not any(stated):
            claims[0].mood, claims[1].mood = "wish", "seen"


def _in_order(claim: Claim, wishes: list[Claim], steps: list[Step]) -> list[Step] | None:
    """Matches listed values to the steps in order, as in "I expected `a` and `b`"."""
    if any(t.word in ("for", "from") for wish in wishes for t in wish.about):
        return None
    for group in (steps, [step for step in steps if step.goes_wrong]):
        if len(group) == len(wishes):
            return [group[wishes.index(claim)]]
    return None if any(wish.form != "value" for wish in wishes) else []


def _has_its_arguments(code: str) -> bool:
    """Whether the call gives values, unlike the `f(x)` by which prose names a function."""
    calls = [
        node for node in ast.walk(expression(code) or ast.Pass()) if isinstance(node, ast.Call)
    ]
    called = {name for call in calls for name in names_used(call.func)}
    return bool(calls) and names_used(calls[0]) <= called
