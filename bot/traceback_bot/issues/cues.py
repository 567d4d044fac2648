"""The words by which a reporter tells what they want from what they got."""

import re
from typing import Literal

Stance = Literal["expected", "observed", "neutral"]
Release = Literal["works", "older", "some"]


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
    """With nothing to mark it as a value, it could as well be the reporter's own words."""
    return bool(re.search(r"(?m)[^\W\d_]{2}[,:]? +[^\W\d_]{2}|^\W*[A-Z]?[a-z]+[.!]?$", text))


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
