"""The findings that follow from evidence."""

import pytest

from tests.support.results import FILE, mutant
from traceback_bot.domain.evidence import Evidence, Regression, findings_from
from traceback_bot.domain.finding import Dispute, HeldOut, HeldOutFailure, finding
from traceback_bot.domain.mutant import Audit
from traceback_bot.domain.result import WeakenedTest

CRASH = finding("likely_bug", "`f(0)` now raises.", file=FILE)
DISPUTE = Dispute(call="f(0)", ours="7", theirs="9", rival="", question="7 or 9?")


def found(**fields):
    return findings_from(Evidence(**fields), ())


def told(**fields):
    return [(each.kind, each.file, each.message) for each in found(**fields)]


def failing(**fields):
    return Regression(compared=9, **fields)


def failure(message):
    return HeldOutFailure(kind="new_crash", message=message)


def test_no_evidence_gives_no_finding():
    assert found() == ()


@pytest.mark.parametrize(
    "fields",
    [
        {"held_out": HeldOut(failures=(failure("No."),))},
        {"held_out": HeldOut(disputes=(DISPUTE,))},
        {"held_out": HeldOut(findings=(CRASH,))},
        {"broken_callers": (CRASH,)},
        {"unused_examples": ("Unused.",)},
        {"regression": failing(broken=("t.py::a",))},
    ],
)
def test_anything_against_a_change_puts_it_in_doubt_and_is_shown(fields):
    assert Evidence(**fields).is_in_doubt
    assert len(found(**fields)) == 1


@pytest.mark.parametrize("fields", [{}, {"regression": failing(), "held_out": HeldOut(ran=True)}])
def test_a_change_with_nothing_against_it_is_not_in_doubt(fields):
    assert not Evidence(**fields).is_in_doubt


def test_failing_tests_are_told_by_function_and_the_first_has_the_cause():
    regression = failing(
        broken=("t.py::C::a[x[0]]", "t.py::C::a[y::z]", "u.py::b", "u.py::pin"),
        outdated=("u.py::pin",),
        born_failing=("v.py::c", "v.py::d"),
        cause="KeyError.",
    )
    first = "t.py::C::a[x[0]] passed before, and now fails: KeyError. The same goes for [y::z]."
    assert told(regression=regression) == [
        ("likely_bug", "t.py", first),
        ("likely_bug", "u.py", "u.py::b passed before, and now fails."),
        ("likely_bug", "v.py", "v.py::c is new, and fails."),
        ("likely_bug", "v.py", "v.py::d is new, and fails."),
        (
            "test_gap",
            "u.py",
            "u.py::pin pins the bug, and fails with the patch until it is updated.",
        ),
    ]


def test_a_broken_test_is_its_own_evidence_and_keeps_its_id_whatever_the_cause():
    (one,), (other,) = (found(regression=failing(broken=("t.py::a",), cause=c)) for c in "AB")
    assert (one.test, one.patch, one.id) == ("t.py::a", "", other.id)


def test_ten_broken_tests_are_enough():
    assert len(found(regression=failing(broken=tuple(f"t.py::a{n}" for n in range(12))))) == 10


def test_a_failure_that_a_finding_tells_of_is_not_told_again():
    held_out = HeldOut(findings=(CRASH,), failures=(failure(CRASH.message), failure("It hangs.")))
    assert told(held_out=held_out, out_of_bounds=("Not allowed.",)) == [
        ("likely_bug", FILE, CRASH.message),
        ("likely_bug", None, "It hangs."),
        ("likely_bug", None, "Not allowed."),
    ]


def test_tests_that_were_weakened_alike_share_a_finding():
    skipped = [WeakenedTest(id=f"{name}.py::t", kind="skipped") for name in "abc"]
    gone = WeakenedTest(id="a.py::t", kind="deleted", detail="It is gone.")
    assert told(weakened=(*skipped, gone)) == [
        ("test_gap", "a.py", "a.py::t, b.py::t and 1 more got weaker."),
        ("test_gap", "a.py", "a.py::t got weaker. It is gone."),
    ]


@pytest.mark.parametrize(
    ("verdicts", "message"),
    [
        (["survived"], "No test notices `100` becoming `101`."),
        (["no_coverage", "no_coverage"], "No test runs this line."),
        (
            ["survived", "no_coverage"],
            "No test notices `100` becoming `101`, or 1 other fault on this line.",
        ),
    ],
)
def test_the_survivors_of_a_line_are_one_gap(verdicts, message):
    mutants = tuple(mutant("100", str(n), verdict) for n, verdict in enumerate(verdicts, 101))
    (gap,) = found(audit=Audit(mutants=mutants))
    assert (gap.message, gap.file, gap.line) == (message, FILE, mutants[0].line)
    assert gap.mutants == tuple(each.id for each in mutants)


def test_an_id_comes_from_the_subject_and_not_from_the_line():
    def identity(message, **fields):
        return finding("test_gap", message, **fields).id

    assert identity("A.", about="x", line=1) == identity("B.", about="x", line=2)
    assert len({identity("A."), identity("B."), identity("A.", file=FILE), identity("\udcff")}) == 4


def test_the_module_of_a_finding_is_what_its_patch_adds():
    patch = "--- /dev/null\n+++ b/t.py\n@@ -0,0 +1,3 @@\n+import f\n+\n+assert f\n"
    assert finding("likely_bug", "No.", patch=patch).test_module == "import f\n\nassert f\n"
    assert CRASH.test_module == ""
