"""Cuts prose into sentences and words, and knows the words of wishes and complaints."""

import re
from dataclasses import dataclass
from typing import Literal

from traceback_bot.issues.markdown import straighten
from traceback_bot.issues.snippets import expression, literal

Stance = Literal["expected", "observed", "neutral"]
Release = Literal["works", "older", "some"]


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


WISHES = _words(
    "expect expects expected expecting expectation should ought must supposed hoping hoped want "
    "wanted desired intended correct"
)
HANG = re.compile(
    r"(?i)\b(hangs?|hanging|hung|freezes?|frozen|(infinite|endless) loop|for ?ever|deadlocks?"
    r"|never (returns?|finish(es)?|ends?|terminates?|gets here|completes?|comes back|reached)"
    r"|(does ?n[o']t|won't) (terminate|finish)|ctrl[-+ ]?c)\b"
)
CRASH = re.compile(r"(?i)\b(crash(es|ed)?|dies|blows up|boom|raises|raised|throws|traceback)\b")
APPROVAL = re.compile(r"(?i)\b(fine|ok(ay)?|good|correct|right|works|as expected)\b|[✓✔✅]")
COMPLAINT = re.compile(
    r"(?i)\b(wrong|incorrect|bug(gy)?|bad|broken|fails?|oops|unexpected|wtf"
    r"|(not|n't) (fine|ok(ay)?|good|correct|right))\b|[✗✘❌]|\?\?|!!"
)
# The report may show more wrong results than it corrects.
MORE_WRONG = re.compile(
    r"(?i)\b(both|all of|these|those|others?|also|too|likewise|similarly|same (for|with|goes)"
    r"|and so on|etc|for (example|instance)|e\.g|neither|none of|always|every)\b"
)
ASIDE = re.compile(
    r"(?i)work-? ?around|(suggested|proposed|possible|likely|the|a|my) (fix|patch|solution)"
    r"|\bculprit|\b(source|implementation)\b|\bon line \d|\b(problem|bug|cause) (is|lies) (in|here)"
)
# Words about a result, which no result is likely to hold.
DESCRIBES = re.compile(
    r"(?i)\b(should(n't)?|expect(ed)? (it|to|that)|I('d| would)? (expect|want)\w*"
    r"|(no|without( an| any)?) (\w*errors?|\w*exceptions?|crash\w*|traceback|warnings?|hang)"
    r"|(not|never|doesn't|don't) (to )?(crash|raise|fail|throw|hang)\w*)\b"
    r"|^\W*(n/a|no response)\W*$"
)

_OLDER = re.compile(
    r"(?i)\b((previous|older|old|earlier|prior|former) (\w+ )?(release|version)s?|previously"
    r"|before (the |I |we )?(upgrad|updat)\w*|used to|downgrad\w*)\b"
)
_VERSION = re.compile(r"(?i)(\b(version|release|in|with|on|until|under) +v?|\bv|==|^\W*)\d+\.\d+")
_WORKS = re.compile(
    r"(?i)\b(work(s|ed|ing)?|correct(ly)?|fine|right|properly|as expected|good|ok)\b"
)
_NO_MORE = re.compile(r"(?i)\b(not|no|never|stopped|broke|since|now|after(?! down))\b|n't")
_CUES = re.compile(
    r"(?i)\b(?:(?P<denied>(?:not|n't|never) (?:what (?:I|we) |as |the )?(?:expect|want)\w*"
    r"|(?:should|must)(?: not|n't)|unexpected\w*|incorrect\w*|wrong)"
    r"|(?P<contrast>instead of|rather than)"
    r"|(?P<wish>expect\w*|should|ought|must|supposed|hop(?:ing|ed)|want(?:ed)?|would like|desired"
    r"|(?:correct|right) (?:output|result|answer|value)|(?:doc)?test (?:that |which )?fails"
    r"|failing (?:doc)?test|(?:docs|documentation|docstring|readme) (?:says?|shows?|promises?))"
    r"|(?P<seen>actual(?:ly)?|current(?:ly)?|observed|instead|but|however|got|happens|happened"
    r"|(?:I|we) (?:get|see|am getting|'m getting)|reproduc\w+|repro|now|today))\b"
)
_SHOWS_OUTPUT = re.compile(
    r"(?i)\b(outputs?|prints?|gives|returns|results?|produces|shows|yields)\b"
)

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

# The words that may stand around a value in a claim about it, from here to the last constant.
VERBS: dict[str, Literal["value", "raises", "contains"]] = {
    **dict.fromkeys(
        _words(
            "be been is was are it's being return returns returned returning give gives gave given "
            "giving get gets got getting print prints printed output outputs produce produces "
            "produced yield yields yielded show shows showed equal equals become becomes became "
            "come comes came evaluate evaluates see saw say says read reads answer answers result "
            "results render renders rendered stay remain actual observed ->"
        ),
        "value",
    ),
    **dict.fromkeys(
        _words("raise raises raised raising throw throws thrown crashes dies fails"), "raises"
    ),
    **dict.fromkeys(_words("contain include"), "contains"),
}
BASE_VERBS = _words("be return give get print produce yield show equal become raise throw contain")
PRODUCING = _words("return give yield produce print raise throw")
AFFIXES: dict[str, Literal["starts", "ends"]] = {
    "start with": "starts",
    "begin with": "starts",
    "end with": "ends",
    "end in": "ends",
}
TO_VERBS = frozenset(f"to {verb}" for verb in VERBS)
# A preposition that belongs to the verb or the cue before it.
PHRASES = frozenset(
    {"hoping for", "hoped for", "results in", "result in", "fail with", "fails with", "dies with"}
    | {"crashes with", "should of", "of course", "rejected with", "refused with"}
)
WISH_PAIRS = frozenset(
    {
        "would like",
        "i'd like",
        "needs to",
        "need to",
        "has to",
        "meant to",
        "used to",
        "have thought",
        "i thought",
        "i assumed",
    }
)
NEGATIONS = _words("not never don't doesn't didn't wouldn't isn't wasn't longer")
FILLERS = _words(
    "to a an the it its that this have just simply also still really actually instead only exactly "
    "always probably surely back out as me us value behaviour behavior here then too "
    "would will empty plain string list number integer tuple text : clear proper "
    "rather i we now ("
)
BREAKS = _words(
    "but however although though whereas while when if because since unless where which so ; able "
    "like until after before currently"
)
COMPARISONS = _words(
    "like same than under above below between about around roughly approximately near inside "
    "within except accept handle support use call work start end begin match example e.g such"
)
AFTER_A_VALUE = _words(
    ", ; : ( ) — for from but instead not as here there and because since when too back in rather "
    "like with on at so which if though however again now then respectively while whereas either "
    "just the i we to is was would got actual"
)
NOT_BEFORE_SUBJECT = _words("like as than unlike with without using on in")
COMPLAINTS = _words("raises crashes fails dies throws hangs error exception traceback")
WAS_WANTED = re.compile(
    r"(here )?(, )?(which |and that )?(is|was|would be|would have been) "
    r"(what (i|i'd|we)( would)? (expect|want)|what the (docs|doc\w+|readme) (say|show|promise)"
    r"|what (it |this |that )?(should|ought to) (come|be|return|give|print)"
    r"|(the )?(right|correct|expected))|expected( ?[,;)]|$)|(here )?, and i'd like that back"
)
BEFORE_AN_INPUT = _words("for with on in from of by using at passing given into and or not per")
NOT_ABOUT_A_RESULT = COMPARISONS | _words(
    "when if unless but because since where which default treat treated ignore skip keep remove "
    "drop strip escape replace change changed pass allow reject separated followed contain include"
)
PASSIVES = frozenset({"is returned", "is printed", "is raised"})
MODALS = _words("should shouldn't must ought supposed")
AUXILIARIES = _words("to is was are really probably surely also then not still just")
NAMED_VALUES = {
    **dict(zip(["zero", "one", "two", "three", "four", "five"], "012345", strict=True)),
    "true": "True",
    "false": "False",
}
EMPTY = {
    "list": "[]",
    "string": "''",
    "dict": "{}",
    "dictionary": "{}",
    "tuple": "()",
    "set": "set()",
}
TYPES = _words("str bytes int float bool list tuple dict set")
INPUTS = _words("input argument parameter option flag pattern comparison check")
# A wish about one of these is not about a result.
NOT_RESULTS = INPUTS | _words(
    "default defaults docs documentation docstring signature annotation condition operator regex "
    "fix constant message threshold limit"
)
# A wish about one of these is about the whole result.
RESULTS = _words(
    "it this that which they these both all each result results output value answer call calls "
    "function method code script example line one first second third last latter former so and but"
)
PARTS = _words(
    "item element entry length size key field attribute character char digit row column cell part "
    "type year month day hour minute index prefix suffix sign word"
)


@dataclass(frozen=True)
class Token:
    kind: Literal["word", "mark", "code", "quoted", "number"]
    text: str
    start: int
    end: int

    @property
    def word(self) -> str:
        """The text in lower case, or nothing if the token is a value."""
        return self.text.lower() if self.kind in ("word", "mark") else ""


def sentences(text: str) -> list[list[Token]]:
    """Cuts prose into sentences, and each sentence into words and pieces of code."""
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


def _ends_sentence(token: Token, text: str, sentence: list[Token]) -> bool:
    if token.word == "\n":
        following = text[token.end : token.end + 60]
        starts_item = re.match(r"\s*([-*+] |\d+[.)] |\W{0,2}[A-Z][\w ]{0,30}\W{0,2}:)", following)
        starts_call = re.match(r"`?[\w.]+\(", following) and sentence and not sentence[-1].word
        return bool(starts_item or starts_call)
    abbreviated = bool(sentence) and sentence[-1].word in ("i.e", "e.g", "vs")
    return (token.word in (".", "!", "?") and not abbreviated) or len(sentence) > _LONGEST_SENTENCE


def stance_of(lead_in: str) -> Stance:
    """How a heading, or the sentence before a block, presents it. The last cue decides."""
    stance: Stance = "observed" if _SHOWS_OUTPUT.search(lead_in) else "neutral"
    cues = list(_CUES.finditer(lead_in.replace("’", "'")))
    for cue in cues:
        if cue["wish"]:
            stance = "expected"
        elif cue["contrast"]:
            stance = "observed" if stance == "expected" else "expected"
        elif not (stance == "expected" and cue[0].lower() in ("instead", "now")):
            stance = "observed"
    # "Expected and actual output" does not say which is which.
    both = re.search(
        r"(?i)\b(expected|actual)\w* ?(and|vs\.?|versus|/|&) ?(expected|actual)", lead_in
    )
    return "observed" if both else stance


def release_of(lead_in: str) -> Release | None:
    """Whether the last clause speaks of a release that works, an older one, or some other run."""
    clause = re.split(r"(?i)\b(?:but|however|while|whereas|and now)\b|;", lead_in)[-1]
    is_older = _OLDER.search(clause)
    is_a_release, works = is_older or _VERSION.search(clause), _WORKS.search(clause)
    if not (is_a_release or works) or COMPLAINT.search(clause) or _NO_MORE.search(clause):
        return None
    is_unconditional = not re.search(r"(?i)\b(other|another|different|if|without|except)\b", clause)
    return (
        "works" if is_a_release and works and is_unconditional else "older" if is_older else "some"
    )


def is_wordy(text: str) -> bool:
    """Whether unmarked text could be the reporter's own words, and not a value."""
    return bool(re.search(r"(?m)[^\W\d_]{2}[,:]? +[^\W\d_]{2}|^\W*[A-Z]?[a-z]+[.!]?$", text))
