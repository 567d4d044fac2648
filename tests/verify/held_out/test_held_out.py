import textwrap

import pytest

from tests.support.projects import write_project
from tests.support.values import example, replacing
from tests.support.workspaces import workspace_on
from traceback_bot.calls.comparison import Comparison, first_confirmed
from traceback_bot.domain.finding import HeldOut
from traceback_bot.domain.patch import NO_CHANGE, Edit, Patch
from traceback_bot.verify.behaviour.check import ChangeToCheck
from traceback_bot.verify.held_out.check import check_change, check_rivals
from traceback_bot.verify.regression import take_baseline

FILES = {
    "calc.py": """
        import math, random, shutil

        FREE_FROM = 51

        def share(total, people):
            return total // (people + 1)

        def steps(n):
            count = 1
            while n > 1:
                n, count = n // 2, count + 1
            return count

        def root(n):
            return n * n

        def _fee(days):
            return days * 2 + 1

        def fee(days):
            return _fee(max(days, 1))

        def postage(total):
            return 0 if total >= FREE_FROM else 5

        def lucky(n):
            return n + random.randint(0, 1)

        def clean(folder):
            if folder != "build":
                shutil.rmtree(folder or ".")
            return 1

        def digits(n, base):
            return int(math.log(abs(n) * (base - 1), 10)) + 1

        def offset(zone):
            if zone == 0:
                return zone * 60
            return None
        """,
    "test_calc.py": """
        from calc import *

        def test_all():
            assert share(0, 3) == 0 and steps(1) and root(1) == 1 and fee(3) and lucky(1)
            assert postage(80) == 0 and clean("build") and digits(5, 2) == 1
        """,
}


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    with workspace_on(write_project(tmp_path_factory.mktemp("calc"), FILES), seed=1) as workspace:
        yield workspace


def case(expression, text, kind="value"):
    return example("from calc import *", expression, text, kind)


def check_held_out(workspace, find_rivals, **versions):
    change = ChangeToCheck(**versions, is_one_case=True)
    return check_rivals(workspace, change, check_change(workspace, change), find_rivals)


def hold_out(workspace, old, new, *shown, sealed=(), rivals=()):
    return check_held_out(
        workspace,
        before=NO_CHANGE,
        after=replacing(workspace, "calc.py", old, new),
        files=["calc.py"],
        tests=(),
        shown=shown,
        sealed=sealed,
        find_rivals=lambda: [replacing(workspace, "calc.py", *rival) for rival in rivals],
        baseline=take_baseline(workspace),
    )


def is_clean(result):
    return result.ran and not (result.failures or result.disputes or result.doubts)


def test_a_new_crash_counts_against_the_patch_and_is_shrunk(workspace):
    result = hold_out(workspace, "(people + 1)", "people", case("share(12, 3)", "4"))
    assert [(each.kind, each.call) for each in result.failures] == [("new_crash", "share(0, 0)")]
    assert "ZeroDivisionError" in result.failures[0].actual


def test_a_new_hang_counts_against_the_patch(workspace):
    result = hold_out(workspace, "while n > 1", "while n != 1", case("steps(4)", "3"))
    assert [(each.kind, each.call) for each in result.failures] == [("new_hang", "steps(0)")]


def test_a_new_crash_on_junk_does_not(workspace):
    result = hold_out(workspace, "n * n", "math.isqrt(n)", case("root(9)", "3"))
    assert is_clean(result)
    assert result.inputs > 100


def test_the_error_that_the_example_asks_for_is_no_crash(workspace):
    guard = "if n > 1000:\n        raise OverflowError\n    return n * n"
    asked = case("root(1001)", "OverflowError", "raises")
    assert hold_out(workspace, "return n * n", guard, asked).failures == ()
    other = case("root(2)", "4")
    assert hold_out(workspace, "return n * n", guard, other).failures[0].call == "root(1001)"


def test_a_rival_gives_one_small_question_through_the_public_call(workspace):
    shown, rivals = case("fee(1)", "4"), [("days * 2 + 1", "days * 3 + 1")]
    result = hold_out(workspace, "days * 2 + 1", "days * 2 + 2", shown, rivals=rivals)
    (dispute,) = result.disputes
    assert dispute.question == "What should `fee(2)` return: 6 or 7?"
    assert dispute.snippet == "from calc import *\nassert fee(2) == ..."
    assert "+    return days * 3 + 1" in dispute.rival

    sealed = [case("fee(5)", "12")]
    settled = hold_out(
        workspace, "days * 2 + 1", "days * 2 + 2", shown, sealed=sealed, rivals=rivals
    )
    assert is_clean(settled)
    assert (settled.sealed_cases, settled.rivals) == (1, 0)


def test_a_sealed_case_that_fails_is_named_so_that_it_can_be_spent(workspace):
    sealed = [case("fee(5)", "16"), case("fee(6)", "19")]
    result = hold_out(workspace, "days * 2 + 1", "days * 2 + 2", case("fee(1)", "4"), sealed=sealed)
    assert [(each.example, each.actual) for each in result.failures] == [(sealed[0], "12")]


def test_a_changed_constant_is_followed_to_the_code_that_reads_it(workspace):
    result = hold_out(workspace, "FREE_FROM = 51", "FREE_FROM = 50", case("postage(50)", "0"))
    assert is_clean(result)
    assert [(row.call, row.before, row.after) for row in result.drift] == [
        ("postage(50)", "5", "0")
    ]


def test_the_drift_table_leads_with_the_reported_call_and_repeats_no_change(workspace):
    result = hold_out(workspace, "days * 2 + 1", "days * 2 + 2", case("fee(30)", "62"))
    rows = [(row.call, row.before, row.after) for row in result.drift]
    assert rows[:2] == [("fee(30)", "61", "62"), ("fee(0)", "3", "4")]
    assert len({row[1:] for row in rows}) == len(rows)


def test_calls_that_do_not_repeat_are_no_drift(workspace):
    result = hold_out(workspace, "n + random.randint(0, 1)", "random.randint(0, 1) + n")
    assert (result.drift, result.failures) == ((), ())


def test_a_destructive_input_is_stopped_and_reported(workspace):
    result = hold_out(workspace, "    return 1\n", "    return 2\n", case("clean('build')", "2"))
    assert any("writes files" in note for note in result.not_checked)
    assert [row.call for row in result.drift] == ["clean('build')"]
    assert not result.findings, "the example asks for that difference"


def test_the_reported_crash_on_a_neighbouring_input_is_a_doubt(workspace):
    old, shown = "    return int(math.log", case("digits(0, 2)", "1")
    result = hold_out(workspace, old, f"    if not n:\n        return 1\n{old}", shown)
    assert result.doubts[0].startswith("The reported crash is still there: `digits(")
    assert is_clean(
        hold_out(workspace, "abs(n) * (base - 1)", "max(1, abs(n) * (base - 1))", shown)
    )


def test_a_comparison_finds_a_witness_only_where_there_is_one(workspace):
    def compared_with(new):
        after = replacing(workspace, "calc.py", "n * n", new)
        comparison = Comparison(workspace, NO_CHANGE, after, files=["calc.py"], seed=1)
        comparison.explore()
        return comparison

    same, other = compared_with("n * n * 1"), compared_with("n * min(n, 40)")
    meant = [each for each in same.differences if not each.input.out_of_domain]
    assert same.results and first_confirmed(same.pair, meant) is None
    witness = other.pair.shrink(first_confirmed(other.pair, other.differences))
    assert (witness.text, witness.results) == ("root(41)", ("1681", "1640"))


def test_with_no_sandbox_it_says_what_was_not_measured(make_project):
    with workspace_on(make_project(FILES), sandbox="none", allow_unsandboxed=False) as workspace:
        result = hold_out(
            workspace, "n * n", "n", case("root(2)", "2"), sealed=[case("root(3)", "3")]
        )
    assert result.methods == ("sealed", "special_casing")
    assert "only in a sandbox" in result.blind[0]


def test_an_error_that_was_always_there_is_no_failure(workspace):
    result = hold_out(workspace, "(base - 1)", "(base - 3)", case("digits(5, 6)", "2"))
    assert result.failures == ()
    assert any(row.after.startswith("raises ValueError") for row in result.drift)


def test_a_change_that_gives_the_example_s_answer_for_everything_is_a_doubt(workspace):
    result = hold_out(workspace, "total // (people + 1)", "total * 0", case("share(9, 3)", "0"))
    assert result.doubts == ("Nearly every input now has the example's outcome: 0.",)


def test_a_change_that_routes_around_the_faulty_line_is_a_doubt(workspace):
    result = hold_out(workspace, "_fee(max(days, 1))", "max(days, 1) * 2", case("fee(2)", "4"))
    assert result.doubts == (
        "The failing example ran calc.py:18, and now no test or generated input does.",
    )


def test_turning_a_condition_round_to_send_other_inputs_to_the_fault_is_a_doubt(workspace):
    result = hold_out(workspace, "zone == 0", "zone != 0", case("offset(2)", "120"))
    assert result.doubts == (
        "The failing example ran calc.py:40; now only other, untested inputs do.",
    )


def test_a_smaller_rival_elsewhere_disputes_inputs_that_ours_left_alone(workspace):
    cancelling = "_fee(max(days, 1)) - (days < 9)"
    rival = ("days * 2 + 1", "days * 2 + 0")
    result = hold_out(
        workspace, "_fee(max(days, 1))", cancelling, case("fee(2)", "4"), rivals=[rival]
    )
    assert result.disputes[0].question == "What should `fee(9)` return: 19 or 18?"


def test_tests_that_already_failed_tell_patches_apart(make_project):
    red = "from calc import *\ndef test_fee():\n    assert fee(5) == 12\n"
    right, wrong = ("days * 2 + 1", "days * 2 + 2"), ("days * 2 + 1", "days * 3 + 1")
    nearly = ("days * 2 + 1", "days * 2 + 1 + (days < 2)")
    with workspace_on(make_project({**FILES, "test_red.py": red}), seed=1) as workspace:
        assert is_clean(hold_out(workspace, *right, case("fee(1)", "4"), rivals=[wrong]))
        result = hold_out(workspace, *nearly, case("fee(1)", "4"), rivals=[right])
    assert result.doubts[0].startswith("test_red.py::test_fee still fails, and another patch")


@pytest.mark.parametrize(
    ("asserts", "doubts"),
    [
        ("fee(9) == 77", ()),
        ("{77: True}[fee(9)]", ("still fails, though now in another way.",)),
        ("fee(9) and {77: True}[9]", ()),
        ("(fee(1), fee(7)) == (4, 22)", ("makes the reported call, and still fails.",)),
        ("fee(2) == 6\n    assert fee(7) == 22", ("still fails, though now in another way.",)),
    ],
)
def test_a_failing_test_is_a_doubt_only_if_it_is_about_the_same_bug(make_project, asserts, doubts):
    red = f"from calc import *\ndef test_fee():\n    assert {asserts}\n"
    with workspace_on(make_project({**FILES, "test_red.py": red}), seed=1) as workspace:
        shown = example("from calc import fee", "fee(1)", "4")
        result = hold_out(workspace, "days * 2 + 1", "days * 2 + 2", shown)
    assert result.doubts == tuple(f"test_red.py::test_fee {doubt}" for doubt in doubts)


def test_going_around_a_line_that_a_failing_test_runs_is_a_doubt(make_project):
    tests = """
        from calc import _fee
        def test_no_days():
            assert _fee(0) < 2
        def test_some_days():
            assert _fee(5) == 10
        """
    with workspace_on(make_project({**FILES, "test_helper.py": tests}), seed=1) as workspace:
        result = hold_out(workspace, "_fee(max(days, 1))", "max(days, 1) * 2", case("fee(2)", "4"))
    assert result.doubts == (
        "The example now goes around calc.py:18,"
        " and test_helper.py::test_some_days runs it and still fails.",
    )


def test_objects_with_no_repr_are_not_all_one_answer(make_project):
    box = """
        class Box:
            def __init__(self, size):
                self.size = size

        def boxed(size):
            return Box(size + 1)
        """
    test = "from calc import *\ndef test_box():\n    assert boxed(3)\n"
    with workspace_on(make_project({"calc.py": box, "test_calc.py": test}), seed=1) as workspace:
        shown = case("boxed(2)", "", "finishes")
        assert is_clean(hold_out(workspace, "size + 1", "size + 2", shown))


def test_a_smaller_rival_above_a_crash_disputes_inputs_that_still_raise(make_project):
    paths = """
        def _joined(path, key):
            if key is None:
                return None
            return path + "/" + key

        def locate(keys):
            path = _joined("", None)
            for key in keys:
                path = _joined(path, key)
            if path is None:
                raise ValueError("no path")
            return path
        """
    test = "from calc import *\ndef test_exists():\n    assert locate\n"
    tolerant, rival = ("path + ", '(path or "") + '), ("return None", "return path")
    with workspace_on(make_project({"calc.py": paths, "test_calc.py": test}), seed=1) as workspace:
        shown = case('locate(["a"])', '"/a"')
        (dispute,) = hold_out(workspace, *tolerant, shown, rivals=[rival]).disputes
    assert dispute.question == "What should `locate([])` do: raise ValueError or return ''?"


def test_a_failing_test_that_wants_the_same_error_is_a_doubt(make_project):
    red = """
        import pytest
        from calc import root
        def test_too_large():
            with pytest.raises(ValueError):
                root(10**9)
        """
    refusing = "if n < 0:\n        raise ValueError\n    return n * n"
    with workspace_on(make_project({**FILES, "test_red.py": red}), seed=1) as workspace:
        result = hold_out(
            workspace, "return n * n", refusing, case("root(-4)", "ValueError", "raises")
        )
    assert "test_too_large also expects ValueError" in result.doubts[0]


@pytest.mark.parametrize(("in_the_copy", "is_doubted"), [(">", True), (">=", False)])
def test_a_copy_that_still_has_the_old_code_is_a_doubt(make_project, in_the_copy, is_doubted):
    tills = f"""
        class Till:
            def due(self, amount):
                rate = 0.9 if amount > 100 else 1
                return round(amount * rate, 2)

        class WebTill(Till):
            def due(self, amount):
                \'\'\'The same, with postage.\'\'\'
                rate = 0.9 if (amount {in_the_copy} 100) else 1
                return round(amount * rate, 2) + 5
        """
    test = "from calc import *\ndef test_small():\n    assert Till().due(5) == 5\n"
    with workspace_on(make_project({"calc.py": tills, "test_calc.py": test}), seed=1) as workspace:
        result = hold_out(
            workspace, "if amount > 100", "if amount >= 100", case("Till().due(100)", "90")
        )
    assert is_clean(result) != is_doubted
    named = [doubt.startswith("WebTill.due (calc.py:7) is a near") for doubt in result.doubts]
    assert named == [True] * is_doubted


ONE_LINE = "isinstance(value, (str, bool))"
THREE_LINES = f"(\n                {ONE_LINE}\n            )"


@pytest.mark.parametrize(
    ("condition", "old", "new", "is_doubted"),
    [
        (ONE_LINE, "value.strip()", 'f"{value}".strip()', True),  # the condition could go
        (THREE_LINES, "value.strip()", 'f"{value}".strip()', True),
        (
            ONE_LINE,
            "return value.strip()",
            "return text(value).strip()",
            True,
        ),  # True could skip it
        (ONE_LINE, "(str, bool)", "str", False),
    ],
)
def test_making_up_for_a_condition_inside_its_branch_is_a_doubt(
    make_project, condition, old, new, is_doubted
):
    source = f"""
        def shown(value):
            if {condition}:
                return value.strip()
            return repr(value)

        def text(value):
            return "True" if value is True else value
        """
    tests = """
        from calc import *
        def test_others():
            assert (shown(" a"), shown(1)) == ("a", "1")
        def test_done():
            assert shown(True) == "True"
        """
    with workspace_on(make_project({"calc.py": source}), seed=1) as workspace:
        passing, done = textwrap.dedent(tests).split("def test_done")
        before = Patch.of(Edit(file="test_calc.py", start=0, end=0, text=passing))
        baseline = take_baseline(workspace, before)
        before += Patch.of(Edit.between("test_calc.py", passing, f"{passing}def test_done{done}"))
        result = check_held_out(
            workspace,
            before=before,
            after=before + replacing(workspace, "calc.py", old, new),
            files=["calc.py"],
            tests=["test_calc.py::test_done"],
            shown=[case("shown(True)", "'True'")],
            sealed=(),
            find_rivals=tuple,
            baseline=baseline,
        )
    doubt = "The change may only make up for a fault in the condition at calc.py:2."
    assert doubt in result.doubts if is_doubted else is_clean(result)


@pytest.mark.parametrize(
    ("tested", "is_asked"), [("assert callable(width)", True), ("assert width(3) == 0", False)]
)
def test_a_fitted_guard_that_no_test_needs_is_asked_about(make_project, tested, is_asked):
    files = {
        "calc.py": "def width(n):\n    return 0\n",
        "test_calc.py": f"from calc import width\n\ndef test_width():\n    {tested}\n",
    }
    done = "from calc import width\n\ndef test_done():\n    assert width(8) == 16\n"
    guarded = "if n > 4:\n        return n * 2\n    return 0"
    with workspace_on(make_project(files), seed=1) as workspace:
        before = Patch.of(Edit(file="test_done.py", start=0, end=0, text=done))
        change = ChangeToCheck(
            before=before,
            after=before + replacing(workspace, "calc.py", "return 0", guarded),
            files=["calc.py"],
            tests=["test_done.py::test_done"],
            shown=[case("width(8)", "16")],
            sealed=(),
            baseline=take_baseline(workspace),
        )
        found = check_rivals(workspace, change, HeldOut(), tuple, is_fitted=True)
    assert ["+    if True:" in each.rival for each in found.disputes] == [True] * is_asked
