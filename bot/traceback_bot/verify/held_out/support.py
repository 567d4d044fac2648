"""A patch from the search was fitted to one example, so it needs something more to speak for it.

Among thousands of small edits, some meet any example by accident. Such an edit is unlikely to also
mend a case that the search never saw. Where there is none, one answer from a person makes one.
"""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from traceback_bot.domain.held_out import Dispute, Drift
from traceback_bot.domain.patch import Patch
from traceback_bot.domain.ticket import Example
from traceback_bot.domain.trial import Baseline
from traceback_bot.testrun import run_suite
from traceback_bot.verify.regression import with_doctests
from traceback_bot.verify.reproduced import patience
from traceback_bot.workspace.lab import Lab

_TOKEN = re.compile(r"\w+|[<>=!]=|\S")
_EDGES = ({"<", "<="}, {">", ">="})


def is_supported(
    lab: Lab,
    before: Patch,
    after: Patch,
    files: Sequence[str],
    others: Sequence[Example],
    repaired: Sequence[str],
    baseline: Baseline,
) -> bool:
    """`others` are the sealed cases, and answers about other calls than the reported one.

    `repaired` are the tests that failed before it and now pass, other than its done-tests.
    """
    return (
        bool(repaired)
        or any(case.symptom and case.expect.asserts_result for case in others)
        or _only_moves_an_edge(lab, before, after, files)
        or _mends_a_doctest(lab, before, after, files, baseline)
    )


def _only_moves_an_edge(lab: Lab, before: Patch, after: Patch, files: Sequence[str]) -> bool:
    """From `>` to `>=` changes the outcome at one value, and the example has settled that one."""
    swaps = []
    for file in files:
        old, new = ((lab.read(file, side) or "").splitlines() for side in (before, after))
        for kind, a, b, c, d in SequenceMatcher(None, old, new).get_opcodes():
            was, now = (_TOKEN.findall("\n".join(lines)) for lines in (old[a:b], new[c:d]))
            if kind != "equal" and len(was) != len(now):
                return False
            swaps += [{one, other} for one, other in zip(was, now, strict=True) if one != other]
    return len(swaps) == 1 and swaps[0] in _EDGES


def _mends_a_doctest(
    lab: Lab, before: Patch, after: Patch, files: Sequence[str], baseline: Baseline
) -> bool:
    if not (modules := with_doctests(lab, before, files)):
        return False
    old, new = (
        run_suite(lab, side, tests=(), doctests=modules, timeout=patience(baseline))
        for side in (before, after)
    )
    return any(test in old.failed for test in new.passed)


def question_about(row: Drift) -> Dispute:
    return Dispute(
        call=row.call,
        ours=row.after,
        theirs=row.before,
        rival="",
        question=(
            f"Only the reported example speaks for this patch. What should `{row.call}` give?"
            f" With the patch: {row.after}. Today: {row.before}."
        ),
        snippet=f"{row.call} == ...",
    )
