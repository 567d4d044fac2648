"""The status rules, case by case and as properties."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from traceback_bot.domain.errors import Blocked, Broken, LimitReached, Stopped
from traceback_bot.domain.evidence import Evidence, Regression
from traceback_bot.domain.finding import Dispute, Drift, HeldOut, HeldOutFailure, finding
from traceback_bot.domain.mutant import Audit, Mutant
from traceback_bot.domain.result import DoneTest, WeakenedTest
from traceback_bot.domain.status import CONDITIONS, Status
from traceback_bot.jobs.status import decide


def mutant(verdict, **fields):
    span = {"line": 3, "column": 1, "end_line": 3, "end_column": 2, "start": 0, "end": 1}
    texts = {"id": verdict, "file": "a.py", "original": "1", "replacement": "2"}
    return Mutant(**span, **texts, operator="number", verdict=verdict, **fields)


KILLED = mutant("killed", confirmed=True)
DONE = DoneTest(id="t.py::test", tests=("t.py::test",), before="AssertionError", passes_after=True)
HELD_OUT = HeldOut(ran=True, sealed_cases=1, inputs=200)
DISPUTE = Dispute(call="f(0)", ours="7", theirs="9", rival="", question="7 or 9?")
FAILURE = HeldOutFailure(kind="new_crash", message="f(0) now raises.")
DRIFT = Drift(call="f(0)", before="1", after="2")
CHANGE = finding("behaviour_change", "f(0) was 1, and is now 2.")
CALLER = finding("likely_bug", "g() still calls f(1, 2).")
GOOD = Evidence(
    done_test=DONE,
    regression=Regression(compared=5),
    out_of_bounds=(),
    held_out=HELD_OUT,
    audit=Audit(mutants=(KILLED,)),
)


def changed(record, **fields):
    return record.model_copy(update=fields)


def part(name, **fields):
    def spoil(evidence):
        present = getattr(evidence, name)
        return changed(evidence, **{name: present and changed(present, **fields)})

    return spoil


def whole(**fields):
    return lambda evidence: changed(evidence, **fields)


def plus(extra):
    return lambda evidence: part("audit", mutants=(*getattr(evidence.audit, "mutants", ()), extra))(
        evidence
    )


DISABLING = mutant("survived", removes_condition=True, possibly_equivalent=True)
WEAKENED = (WeakenedTest(id="t.py::old", kind="skipped"),)
# fmt: off
FLAWS = [
    (whole(done_test=None), "reproduced", "not_measured", "not_measured"),
    (part("done_test", passes_after=False), "reproduced", "unmet", "evidence_against"),
    (part("done_test", asserts_result=False), "reproduced", "unmet", "needs_answer"),
    (whole(unused_examples=("f(1) is unused.",)), "reproduced", "unmet", "needs_answer"),
    (whole(regression=None), "no_regression", "not_measured", "not_measured"),
    (part("regression", compared=0), "no_regression", "not_measured", "not_measured"),
    (part("regression", broken=("t.py::old",)), "no_regression", "unmet", "needs_answer"),
    (part("regression", born_failing=("new",)), "no_regression", "unmet", "evidence_against"),
    (part("regression", broken=("a",), outdated=("a",)), "no_regression", "unmet", "weak_tests"),
    (part("regression", unsure="It varies."), "no_regression", "not_measured", "not_measured"),
    (whole(broken_callers=(CALLER,)), "no_regression", "unmet", "evidence_against"),
    (whole(weakened=WEAKENED), "no_regression", "unmet", "weak_tests"),
    (whole(out_of_bounds=None), "in_bounds", "not_measured", "not_measured"),
    (whole(out_of_bounds=("setup.py is not allowed.",)), "in_bounds", "unmet", "evidence_against"),
    (whole(held_out=None), "held_out", "not_measured", "not_measured"),
    (part("held_out", ran=False), "held_out", "not_measured", "not_measured"),
    (part("held_out", doubts=("Too little.",)), "held_out", "not_measured", "not_measured"),
    (part("held_out", failures=(FAILURE,)), "held_out", "unmet", "evidence_against"),
    (part("held_out", disputes=(DISPUTE,)), "held_out", "unmet", "needs_answer"),
    (part("held_out", findings=(CHANGE,)), "held_out", "unmet", "behaviour_changed"),
    (part("held_out", blind=("It saw nothing.",)), "held_out", "not_measured", "not_measured"),
    (whole(audit=None), "tests_are_strong", "not_measured", "not_measured"),
    (whole(audit=Audit()), "tests_are_strong", "not_measured", "not_measured"),
    (plus(mutant("survived")), "tests_are_strong", "unmet", "weak_tests"),
    (plus(mutant("no_coverage")), "tests_are_strong", "unmet", "weak_tests"),
    (plus(DISABLING), "tests_are_strong", "unmet", "weak_tests"),
    (plus(mutant("error")), "tests_are_strong", "not_measured", "not_measured"),
    (plus(mutant("not_run")), "tests_are_strong", "not_measured", "not_measured"),
    (plus(mutant("killed")), "tests_are_strong", "not_measured", "not_measured"),
    (plus(mutant("timeout")), "tests_are_strong", "not_measured", "not_measured"),
]
# fmt: on


def states(decision):
    return decision.as_fields()["conditions"]


def test_full_evidence_is_verified():
    decision = decide("fix", GOOD)
    assert (decision.status, decision.reason) == (Status.VERIFIED, "verified")
    assert states(decision) == dict.fromkeys(CONDITIONS, "met")


@pytest.mark.parametrize(("spoil", "condition", "state", "reason"), FLAWS)
def test_one_flaw_leaves_a_gap_in_its_own_condition(spoil, condition, state, reason):
    decision = decide("fix", spoil(GOOD))
    assert (decision.status, decision.reason) == (Status.GAP, reason)
    assert states(decision) == {**dict.fromkeys(CONDITIONS, "met"), condition: state}
    assert decision.message == decision.conditions[condition].note
    assert decision.message[-1] in ".?" and "None" not in decision.message


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.sampled_from(FLAWS), min_size=1, max_size=6))
def test_worse_evidence_never_gives_a_better_status(flaws):
    evidence = GOOD
    for spoil, *_ in flaws:
        evidence = spoil(evidence)
        assert decide("fix", evidence).status is Status.GAP


@pytest.mark.parametrize(
    "survivor",
    [
        mutant("survived", possibly_equivalent=True),
        mutant("survived", accepted="A tuning constant."),
        changed(DISABLING, accepted="Only a shortcut."),
        changed(DISABLING, aside="old"),
        changed(DISABLING, verdict="killed", confirmed=True),
        mutant("timeout", confirmed=True),
    ],
)
def test_excused_mutants_leave_verified_within_reach(survivor):
    assert decide("fix", plus(survivor)(GOOD)).status is Status.VERIFIED


def test_a_repair_needs_one_real_kill():
    for excuse in ({"possibly_equivalent": True}, {"accepted": "Fine."}):
        evidence = changed(GOOD, audit=Audit(mutants=(mutant("survived", **excuse),)))
        assert decide("fix", evidence).reason == "not_measured"
    assert decide("audit", evidence).status is Status.VERIFIED


def test_a_gap_leads_with_its_gravest_reason():
    evidence = changed(GOOD, regression=None)
    steps = [
        (plus(mutant("survived")), "weak_tests"),
        (part("held_out", findings=(CHANGE,)), "behaviour_changed"),
        (part("held_out", disputes=(DISPUTE,)), "needs_answer"),
        (whole(out_of_bounds=("No.",)), "evidence_against"),
    ]
    for spoil, reason in steps:
        evidence = spoil(evidence)
        assert decide("fix", evidence).reason == reason


@pytest.mark.parametrize(
    ("halt", "code"), [(Blocked, 3), (LimitReached, 4), (Broken, 5), (Stopped, 130)]
)
def test_a_halt_outranks_any_evidence(halt, code):
    decision = decide("fix", GOOD, halt("why", "Because."))
    assert (decision.status.exit_code, decision.reason, decision.message) == (
        code,
        "why",
        "Because.",
    )


def test_an_audit_has_the_last_condition_alone():
    decision = decide("audit", Evidence(audit=Audit(mutants=(KILLED, DISABLING))))
    assert decision.status is Status.VERIFIED
    assert list(states(decision).values()) == ["not_applicable"] * 4 + ["met"]


@pytest.mark.parametrize("job", ["verify", "audit"])
def test_nothing_to_check_says_so_and_exits_zero(job):
    decision = decide(job, Evidence(change="nothing"))
    assert (decision.status.exit_code, decision.reason) == (0, "nothing_to_check")


@pytest.mark.parametrize("change", ["nothing", "inert", "tests", "data", "new_code"])
def test_a_fix_gets_none_of_the_exemptions_of_verify(change):
    assert decide("fix", changed(GOOD, change=change, held_out=None)).status is Status.GAP


@pytest.mark.parametrize(
    ("fields", "reproduced", "reason"),
    [
        ({}, "not_applicable", "verified"),
        ({"held_out": changed(HELD_OUT, drift=(DRIFT,))}, "unmet", "weak_tests"),
        ({"held_out": changed(HELD_OUT, failures=(FAILURE,))}, "unmet", "evidence_against"),
        ({"held_out": changed(HELD_OUT, inputs=0)}, "not_measured", "not_measured"),
        ({"held_out": changed(HELD_OUT, ran=False)}, "not_measured", "not_measured"),
        ({"held_out": changed(HELD_OUT, unreached=("save",))}, "not_measured", "not_measured"),
        ({"held_out": changed(HELD_OUT, blind=("No.",))}, "not_measured", "not_measured"),
        ({"unused_examples": ("f(1) is unused.",)}, "unmet", "needs_answer"),
        ({"change": "tests", "unused_examples": ("Unused.",)}, "unmet", "needs_answer"),
        ({"change": "inert", "held_out": None}, "not_applicable", "nothing_to_check"),
        ({"held_out": None}, "not_measured", "not_measured"),
        ({"change": "new_code", "held_out": None}, "unmet", "weak_tests"),
        ({"change": "tests", "held_out": None, "audit": None}, "not_applicable", "verified"),
    ],
)
def test_verify_without_a_failing_test(fields, reproduced, reason):
    decision = decide("verify", changed(GOOD, done_test=None, out_of_bounds=None, **fields))
    assert (states(decision)["reproduced"], decision.reason) == (reproduced, reason)


def test_verify_of_new_code_has_nothing_to_compare():
    decision = decide("verify", changed(GOOD, change="new_code", held_out=None))
    assert (decision.status, states(decision)["held_out"]) == (Status.VERIFIED, "not_applicable")


@pytest.mark.parametrize("change", ["code", "tests"])
def test_verify_counts_a_broken_test_against_the_change(change):
    evidence = part("regression", broken=("t.py::old",))(changed(GOOD, change=change))
    assert decide("verify", evidence).reason == "evidence_against"


def test_verify_of_changed_code_needs_the_held_out_check():
    decision = decide("verify", changed(GOOD, change="code", held_out=None))
    assert (decision.status, states(decision)["held_out"]) == (Status.GAP, "not_measured")


@pytest.mark.parametrize(("job", "reason"), [("fix", "not_measured"), ("verify", "verified")])
def test_with_no_kill_only_an_accepted_survivor_speaks_for_the_tests(job, reason):
    excused = mutant("survived", accepted="harmless"), mutant("survived", possibly_equivalent=True)
    assert decide(job, part("audit", mutants=excused)(GOOD)).reason == reason


@pytest.mark.parametrize(("inputs", "is_disabled"), [(0, False), (299, False), (300, True)])
def test_a_removed_condition_is_called_idle_only_after_hundreds_of_inputs(inputs, is_disabled):
    removal = mutant("survived", removes_condition=True, inputs_reached=inputs)
    assert ("made no difference" in decide("fix", plus(removal)(GOOD)).message) == is_disabled


def test_changed_data_needs_the_held_out_check_and_no_mutants():
    evidence = changed(GOOD, change="data", audit=None)
    assert states(decide("verify", evidence)) == {
        **dict.fromkeys(CONDITIONS, "met"),
        "tests_are_strong": "not_applicable",
    }
    assert decide("verify", changed(evidence, held_out=None)).reason == "not_measured"


@pytest.mark.parametrize("change", ["tests", "inert"])
def test_a_change_with_no_code_must_still_stay_in_bounds(change):
    evidence = changed(GOOD, change=change, out_of_bounds=("A.", "B.", "C.", "D."))
    decision = decide("verify", evidence)
    assert (decision.reason, decision.message) == ("evidence_against", "A. B. C.")


def test_a_failing_test_outranks_an_unused_example():
    evidence = part("done_test", passes_after=False)(changed(GOOD, unused_examples=("Unused.",)))
    assert decide("fix", evidence).message == "t.py::test does not pass yet."


def test_an_answer_stands_in_for_an_asserted_result():
    evidence = part("done_test", asserts_result=False)(changed(GOOD, result_is_answered=True))
    assert decide("fix", evidence).status is Status.VERIFIED


def test_each_note_gives_what_was_counted():
    evidence = plus(mutant("survived", accepted="Fine."))(GOOD)
    notes = decide("fix", evidence).as_fields()["condition_notes"]
    assert notes["no_regression"] == "All that passed before still passes: 5 tests."
    assert notes["held_out"].endswith(" in 1 unseen example and 200 generated inputs.")
    assert notes["tests_are_strong"] == "The tests catch 1 of 2 mutants; the rest are no gaps."
    notes = decide("fix", part("held_out", sealed_cases=0)(GOOD)).as_fields()["condition_notes"]
    assert notes["held_out"] == "Nothing against the change in 200 generated inputs."
    assert notes["tests_are_strong"] == "The tests catch 1 of 1 mutant."


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"broken": ("a", "b", "c"), "cause": "Boom."}, "No longer passing: a (Boom) and 2 more."),
        ({"born_failing": ("a",)}, "New, and failing: a."),
    ],
)
def test_a_failure_is_named_with_its_cause(fields, message):
    assert decide("verify", part("regression", **fields)(GOOD)).message == message


@pytest.mark.parametrize(
    ("mutants", "reason"),
    [
        ((KILLED, mutant("survived")), "weak_tests"),
        ((mutant("survived", possibly_equivalent=True),), "not_measured"),
        ((), "not_measured"),
    ],
)
def test_verify_of_changed_code_needs_strong_tests(mutants, reason):
    assert decide("verify", changed(GOOD, audit=Audit(mutants=mutants))).reason == reason


def test_verify_of_unused_files_says_that_nothing_was_checked():
    decision = decide("verify", changed(GOOD, change="inert", held_out=None, audit=None))
    assert (decision.status, decision.reason) == (Status.VERIFIED, "nothing_to_check")
    assert "use what changed" in decision.message


def test_misses_are_counted_among_the_mutants_that_ran():
    partial = changed(GOOD, audit=Audit(mutants=(KILLED, mutant("survived"), mutant("not_run"))))
    assert decide("audit", partial).message == "The tests miss 1 of 2 mutants that ran."
