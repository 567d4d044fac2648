"""The words that may stand around a value in a claim about it."""

import re
from typing import Literal

from traceback_bot.issues.cues import words

VERBS: dict[str, Literal["value", "raises", "contains"]] = {
    **dict.fromkeys(
        words(
            "be been is was are it's being return returns returned returning give gives gave given "
            "giving get gets got getting print prints printed output outputs produce produces "
            "produced yield yields yielded show shows showed equal equals become becomes became "
            "come comes came evaluate evaluates see saw say says read reads answer answers result "
            "results render renders rendered stay remain actual observed ->"
        ),
        "value",
    ),
    **dict.fromkeys(
        words("raise raises raised raising throw throws thrown crashes dies fails"), "raises"
    ),
    **dict.fromkeys(words("contain include"), "contains"),
}
BASE_VERBS = words("be return give get print produce yield show equal become raise throw contain")
PRODUCING = words("return give yield produce print raise throw")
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
NEGATIONS = words("not never don't doesn't didn't wouldn't isn't wasn't longer")
FILLERS = words(
    "to a an the it its that this have just simply also still really actually instead only exactly "
    "always probably surely back out as me us value behaviour behavior here then too "
    "would will empty plain string list number integer tuple text : clear proper "
    "rather i we now ("
)
BREAKS = words(
    "but however although though whereas while when if because since unless where which so ; able "
    "like until after before currently"
)
COMPARISONS = words(
    "like same than under above below between about around roughly approximately near inside "
    "within except accept handle support use call work start end begin match example e.g such"
)
AFTER_A_VALUE = words(
    ", ; : ( ) — for from but instead not as here there and because since when too back in rather "
    "like with on at so which if though however again now then respectively while whereas either "
    "just the i we to is was would got actual"
)
NOT_BEFORE_SUBJECT = words("like as than unlike with without using on in")
COMPLAINTS = words("raises crashes fails dies throws hangs error exception traceback")
WAS_WANTED = re.compile(
    r"(here )?(, )?(which |and that )?(is|was|would be|would have been) "
    r"(what (i|i'd|we)( would)? (expect|want)|what the (docs|doc\w+|readme) (say|show|promise)"
    r"|what (it |this |that )?(should|ought to) (come|be|return|give|print)"
    r"|(the )?(right|correct|expected))|expected( ?[,;)]|$)|(here )?, and i'd like that back"
)
BEFORE_AN_INPUT = words("for with on in from of by using at passing given into and or not per")
NOT_ABOUT_A_RESULT = COMPARISONS | words(
    "when if unless but because since where which default treat treated ignore skip keep remove "
    "drop strip escape replace change changed pass allow reject separated followed contain include"
)
PASSIVES = frozenset({"is returned", "is printed", "is raised"})
MODALS = words("should shouldn't must ought supposed")
AUXILIARIES = words("to is was are really probably surely also then not still just")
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
TYPES = words("str bytes int float bool list tuple dict set")
INPUTS = words("input argument parameter option flag pattern comparison check")
# A wish about one of these is not about a result.
NOT_RESULTS = INPUTS | words(
    "default defaults docs documentation docstring signature annotation condition operator regex "
    "fix constant message threshold limit"
)
# A wish about one of these is about the whole result.
RESULTS = words(
    "it this that which they these both all each result results output value answer call calls "
    "function method code script example line one first second third last latter former so and but"
)
PARTS = words(
    "item element entry length size key field attribute character char digit row column cell part "
    "type year month day hour minute index prefix suffix sign word"
)
