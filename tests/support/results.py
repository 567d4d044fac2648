"""Results to render, with every field that a renderer reads filled in."""

import re

from traceback_bot.domain.evidence import findings_of
from traceback_bot.domain.finding import Dispute, Drift, HeldOut, HeldOutFailure, finding
from traceback_bot.domain.mutant import Audit, Mutant
from traceback_bot.domain.proposal import GapTest, Rewind, Tokens
from traceback_bot.domain.result import DoneTest, IntendedChange, LuckyPass, Result, WeakenedTest
from traceback_bot.domain.status import Status
from traceback_bot.domain.trial import SetAside
from traceback_bot.store.journal import Journal
from traceback_bot.store.runs import RunFolder

FILE = "shop/pricing.py"
SOURCE = """\
def discounted(amount):
    if amount >= 100:
        return round(amount * 0.9, 2)
    return amount
"""
SOURCES = {FILE: SOURCE}
DIFF = f"""\
diff --git a/{FILE} b/{FILE}
--- a/{FILE}
+++ b/{FILE}
@@ -1,3 +1,3 @@
 def discounted(amount):
-    if amount > 100:
+    if amount >= 100:
         return round(amount * 0.9, 2)
"""


def mutant(original, replacement, verdict="survived", *, source=SOURCE, start=None, **fields):
    start = source.index(original) if start is None else start
    end = start + len(original)
    defaults = {"id": f"m{start}-{replacement}", "file": FILE, "function": "discounted"}
    return Mutant(
        line=source.count("\n", 0, start) + 1,
        column=start - source.rfind("\n", 0, start),
        end_line=source.count("\n", 0, end) + 1,
        end_column=end - source.rfind("\n", 0, end),
        start=start,
        end=end,
        original=original,
        replacement=replacement,
        verdict=verdict,
        **{"operator": "number", **defaults, **fields},
    )


def audit_result(*mutants, **fields):
    fields = {"run": "r1", "status": Status.GAP, "reason": "weak_tests", **fields}
    return Result(job="audit", audit=Audit(mutants=mutants), **fields)


def full_result(text=""):
    """`text` is appended to each field that a report, a test or a model can fill."""
    failure = HeldOutFailure(
        kind="sealed_case",
        message=f"The result differs.{text}",
        call=f"discounted(120){text}",
        expected=f"108{text}",
        actual=f"120{text}",
    )
    question = f"What should discounted(99.5) return: 99.5 or 89.55?{text}"
    test = f"tests/test_pricing.py::test_large{text}"
    result = Result(
        run="r1",
        job="fix",
        status=Status.GAP,
        reason="needs_answer",
        message=f"The tests do not settle one input.{text}",
        title=f"Orders of exactly 100 dollars must get the discount{text}",
        conditions={
            "reproduced": "met",
            "no_regression": "met",
            "in_bounds": "not_applicable",
            "held_out": "unmet",
            "tests_are_strong": "not_measured",
        },
        condition_notes={"reproduced": f"It failed three times, then passed three times.{text}"},
        not_checked=(f"Code that runs in a subprocess.{text}",),
        set_aside=(SetAside(test=f"tests/test_clock.py::test_now{text}", why="flaky"),),
        patch="patch.diff",
        diff=DIFF + (f"+{text}\n" if text else ""),
        done_test=DoneTest(
            id=f"tests/test_pricing.py::test_exactly_100{text}",
            tests=("tests/test_pricing.py::test_exactly_100",),
            source=f"def test_exactly_100():\n    assert discounted(100) == 90{text}\n",
            before=f"assert 100 == 90{text}",
            passes_after=True,
        ),
        broken_tests=(f"tests/test_old.py::test_pinned{text}",),
        weakened_tests=(WeakenedTest(id=test, kind="xfail", detail=text),),
        flagged_tests=(
            GapTest(
                id=f"tests/test_pricing.py::test_99{text}",
                why=f"It pins that 99 gets no discount.{text}",
                source=f"def test_99():\n    assert discounted(99) == 99{text}\n",
            ),
        ),
        held_out=HeldOut(
            ran=True,
            methods=("sealed", "drift", "rivals"),
            sealed_cases=2,
            inputs=1400,
            rivals=1,
            failures=(failure,),
            disputes=(
                Dispute(
                    call=f"discounted(99.5){text}",
                    ours=f"99.5{text}",
                    theirs=f"89.55{text}",
                    rival=f"-    if amount > 100:\n+    if amount > 99:{text}\n",
                    question=question,
                ),
            ),
            drift=(Drift(call=f"discounted(100.0){text}", before=f"100{text}", after=f"90{text}"),),
            doubts=(f"Few inputs reached the change.{text}",),
        ),
        findings=(
            finding(
                "behaviour_change",
                f"`discounted(99.9)` was 99.9, and is now 89.91.{text}",
                file=FILE,
                line=2,
                test="tests/test_as_before.py::test_as_before",
                patch=f"+++ b/tests/test_as_before.py\n+assert discounted(99.9) == 99.9{text}\n",
            ),
        ),
        question=question,
        snippet=f"assert discounted(99.5) == ...{text}",
        lucky_passes=(LuckyPass(diff=f"+    if amount == 100:{text}\n", failures=(failure,)),),
        rewinds=(Rewind(kind="recovery", summary=text, suspects_before=9, suspects_after=2),),
        audit=Audit(
            mutants=(
                mutant(">=", ">", "killed", killed_by=test, operator="comparison"),
                mutant("100", f"99{text}", tests_run=(test,), tests_run_count=4),
                mutant("2", "3", possibly_equivalent=True, inputs_reached=640),
                mutant("0.9", "1.9", accepted=f"The rate is tested elsewhere.{text}"),
                mutant("return amount", "return None", "no_coverage", operator="return"),
            )
        ),
        model_calls=3,
        tokens=Tokens(prompt=4000, reasoning=900, answer=300),
        cost=0.0123,
        seconds=4.2,
        repaired=(f"discounted{text}",),
        explanation=f"The limit is inclusive.{text}",
        intended_changes=(IntendedChange(test=test, detail=f"`1` became `2`.{text}"),),
    )
    others = findings_of(result.model_copy(update={"findings": ()}))
    milder = (each for each in others if each.kind != "likely_bug")
    return result.model_copy(update={"findings": (*result.findings, *milder)})


def store_run(result, sources=SOURCES, *, repo, report="", reply=""):
    """Writes `result` to the state folder as a finished run of the project in `repo`."""
    folder = RunFolder.new(result.run)
    journal = Journal(folder.journal)
    ticket = {"title": result.title, "body": report}
    created = {
        "format": 1,
        "request": {"job": result.job, "repo": str(repo), "ticket": ticket},
        "project": {"checkout": str(repo), "python": "python"},
        "snapshot": {"head": "a" * 40, "commit": "a" * 40},
    }
    journal.record("created", data=created)
    step = {"stage": "repair", "step": "0/repair/1"}
    journal.record("step_started", text="Looking for a repair", **step)
    journal.record("model_replied", data={"role": "repairer", "reply": {"text": reply}}, **step)
    journal.record("step_finished", **step)
    folder.save_result(result.model_copy(update={"repo": str(repo), "started": folder.started}))
    folder.save_sources(sources)
    if result.patch:
        folder.diff().write_text(DIFF)
    return folder


LEDGER = "".join(
    f"def {name}(x):\n" + "    x = abs(x)\n" * 8 + f"    return x * {n} + {n}0\n\n\n"
    for n, name in enumerate(("solid", "patchy", "untested"), 1)
)


def ledger_audit():
    """Three functions, each weaker than the last, whose mutants are far from their `def`."""
    tests = tuple(f"tests/test_ledger.py::test_{n}" for n in range(5))

    def at(original, replacement, function, verdict="survived"):
        missed = {"tests_run": tests, "tests_run_count": 7} if verdict == "survived" else {}
        return mutant(original, replacement, verdict, source=LEDGER, function=function, **missed)

    mutants = [at("10", str(n), "solid", "killed") for n in range(20)]
    mutants += [
        at("* 2", "/ 2", "patchy"),
        at("20", "21", "patchy"),
        at("20", "0", "patchy", "killed"),
    ]
    return audit_result(*mutants, at("30", "31", "untested")), {FILE: LEDGER}


def large_audit(files, mutants_each):
    """An audit in which every other mutant survives, with the sources that it refers to."""
    source = "".join(f"def f{n}(x):\n    return x + {n}\n\n\n" for n in range(mutants_each))
    tests = tuple(f"tests/test_large.py::test_{n}" for n in range(5))
    kinds = [{"verdict": "killed", "killed_by": tests[0]}, {"tests_run": tests}]
    one_file = [
        mutant("+", "-", source=source, start=found.start(), **kinds[n % 2])
        for n, found in enumerate(re.finditer(r"\+", source))
    ]
    sources = {f"large/part_{n}.py": source for n in range(files)}
    mutants = [m.model_copy(update={"file": file}) for file in sources for m in one_file]
    return audit_result(*mutants, title="The whole project"), sources
