"""The words by which a reporter tells what they want from what they got."""

import re
from typing import Literal

Stance = Literal["expected", "observed", "neutral"]


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


WISHES = words(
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
