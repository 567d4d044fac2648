"""Flagged tests have values that could be meant, a telling name, and no near twins."""

import sys

import pytest

from tests.support.changes import outcome_of
from tests.support.projects import write_project
from tests.support.results import mutant
from tests.support.workspaces import workspace_on
from traceback_bot import api
from traceback_bot.calls.running import Input
from traceback_bot.domain.patch import NO_CHANGE
from traceback_bot.domain.ticket import Expectation
from traceback_bot.repair.search.gap_values import Usage, Vocabulary
from traceback_bot.writing import place_tests
from traceback_bot.writing.merging import as_table, shape_of, stacked
from traceback_bot.writing.naming import describe, name_for_call, name_for_checks

PROJECT = {
    "fees.py": """
        def fee(weight):
            if weight <= 2:
                return 5
            if weight <= 10:
                return 9
            return 86400
    """,
    "test_fees.py": """
        import pytest

        from fees import fee

        SAMPLE = "a = [1, 2]"


        @pytest.mark.parametrize("weight", [1, 5, 20])
        def test_positive(weight):
            assert fee(weight) > 0
    """,
}


@pytest.fixture(scope="module")
def vocabulary(tmp_path_factory):
    with workspace_on(write_project(tmp_path_factory.mktemp("fees"), PROJECT)) as workspace:
        return Vocabulary(workspace, NO_CHANGE, ["fees.py"])


@pytest.mark.parametrize(
    ("code", "is_meant"),
    [
        ("f(['a', 0], alg=3510357616)", False),
        ("f(86401, 999999, 2.5, -3, 'two words', '')", True),
        ("f(0.8371924)", False),
        ("parse('size = [30, 4]')", True),
        ("parse('a = [1,, 2')", False),
        ("f('\\x00\\udc80')", False),
        ("f('XXaXX')", False),
        ("f('[^a-z]+')", False),
        ("Cache()._evict()", False),
        ("Cache().__setstate__({})", False),
        ("from fees import _rate", False),
    ],
)
def test_only_values_that_a_person_would_write_pass(vocabulary, code, is_meant):
    assert vocabulary.could_be_meant(code) is is_meant


def test_broken_input_may_be_pinned_as_refused(vocabulary):
    assert vocabulary.could_be_meant("parse('a = [1,, 2')", is_refused=True)


WRITTEN = [
    Input("from shop import Order, order, ship", "order(12, 'tea', sort=Order.NEWEST)"),
    Input("from shop import ship\nimport datetime", "ship(start=datetime.date(2020, 5, 1))"),
]
USAGE = Usage(WRITTEN, {"order": ["count", "item"]}, {"tea"})


def test_a_value_costs_more_the_less_it_is_like_what_the_tests_pass():
    calls = ["order(12, 'tea')", "order(1, 'tea')", "order(1, 'tqz')", "order(-1.25, 'tqz')"]
    costs = [USAGE.cost(Input("", call)) for call in calls]
    assert costs == sorted(set(costs))


@pytest.mark.parametrize(
    ("call", "is_foreign"),
    [("order(3, 'a')", False), ("order([], 'a')", True), ("order(3, 'a', sort=40)", True)],
)
def test_a_kind_of_value_that_no_test_passes_is_foreign(call, is_foreign):
    assert USAGE.is_foreign(Input("", call)) is is_foreign


def test_a_parameter_that_no_test_passes_borrows_its_neighbours_value():
    (form,) = USAGE.plainer_forms(Input("from shop import ship", "ship(end=0)"))
    assert form[:2] == (
        "import datetime\nfrom shop import ship",
        "ship(end=datetime.date(2020, 5, 1))",
    )


@pytest.mark.parametrize(
    ("setup", "subject", "raised", "wanted"),
    [
        ("", "fee(2)", (), "test_fee_with_weight_2"),
        ("", "fee(0)", (), "test_fee_with_zero_weight"),
        ("", "fee(3, 4, express=True)", (), "test_fee_with_express"),
        ("", "fee(3, 4)", (), "test_fee_rate"),
        ("", "Span(days=2) + date(2000, 1, 1)", (), "test_span_plus_date_with_days"),
        ("s = Stack()\ns.drop()", "len(s)", (), "test_stack_len_after_drop"),
        ("", "fee(-1)", ("ValueError", "'-1' is too light"), "test_fee_raises_too_light"),
        ("", "Cache(2)[0]", ("KeyError", "0"), "test_cache_item_raises_key_error"),
    ],
)
def test_a_name_says_what_is_checked(setup, subject, raised, wanted):
    check = describe(setup, subject, {"fee": ["weight"]}, *raised)
    assert name_for_checks([check], [mutant("100", "99", function="_rate")], [], ()) == wanted


@pytest.mark.parametrize(
    ("call", "expected", "wanted"),
    [
        ("shop.discounted(100)", "90", "test_discounted_with_100_is_90"),
        ("parseDate('')", "None", "test_parse_date_with_empty_string_is_none"),
        ("slugify('A b', lower=True)", "'a-b'", "test_slugify_with_lower_true"),
        ("list(chunked('ab', 0))", "[]", "test_chunked_with_ab_and_0_is_empty_list"),
        ("c['a']", "1", "test_lru_cache_item_with_a_is_1"),
        ("len(c)", "0", "test_lru_cache_len_is_0"),
        ("Span(2).days", "2", "test_span_days_is_2"),
    ],
)
def test_an_example_is_named_by_its_call_and_result(call, expected, wanted):
    expect = Expectation(kind="value", text=expected)
    assert name_for_call(call, expect, setup="c = LRUCache(2)") == wanted


def test_a_name_that_is_taken_gets_more_words_and_no_number():
    check, missed = describe("", "fee(0)", {"fee": ["weight"]}), mutant("1", "2", function="_rate")
    name = name_for_checks([check], [missed], [], {"test_fee_with_zero_weight"})
    assert name == "test_fee_with_zero_weight_rate"


def test_a_table_is_only_for_values_that_each_have_a_name():
    one, two = (f"def test():\n    assert fee({n}) == {n + 5}\n" for n in (0, 2))
    assert shape_of(one) == shape_of(two) != shape_of(two.replace("fee(2)", "fee(2, True)"))
    assert as_table([one, two], {"fee": ["weight"]})[1] == ["weight", "expected"]
    dates = [f"def test():\n    assert due(date(2000, {n}, {n}))\n" for n in (1, 2)]
    assert as_table(dates, {}) is None
    assert stacked([one, two]) == "def test():\n    assert fee(0) == 5\n    assert fee(2) == 7\n"


DUE = {
    "due.py": """
        import datetime


        def due(sent, days):
            if days < 0:
                raise ValueError("days must not be negative. Count from the day it was sent.")
            return sent + datetime.timedelta(days=days + 1)
    """,
    "tests/test_due.py": """
        from datetime import date

        from due import due


        def test_is_later():
            assert due(date(2021, 3, 4), 14) > date(2021, 3, 4)
    """,
}


def test_objects_are_compared_by_value_in_the_files_own_spelling(make_project):
    repo = make_project(DUE)
    settings = {"python": sys.executable, "allow_unsandboxed": True, "workers": 1}
    result = api.audit("due.py", repo=repo, close_gaps=True, **settings)
    assert result.audit.gaps == ()
    api.apply(result.run, force=True)
    text = (repo / "tests/test_due.py").read_text()
    assert "assert due(date(2021, 3, 4), 0) == date(2021, 3, 5)" in text
    assert text.count("pytest.raises") == 1
    assert "def test_due_raises_days_must_not_be_negative():" in text
    assert 'pytest.raises(ValueError, match="^days must not be negative"):' in text
    assert not any(junk in text for junk in ("repr(", "import datetime", "XX"))


def test_gaps_of_one_function_get_one_table_beside_its_tests(make_project):
    repo = make_project(PROJECT)
    settings = {"python": sys.executable, "allow_unsandboxed": True, "workers": 1}
    result = api.audit("fees.py", repo=repo, close_gaps=True, **settings)
    assert [test.id for test in result.flagged_tests] == ["test_fees.py::test_fee_by_weight"]
    assert result.audit.gaps == ()
    api.apply(result.run, force=True)
    assert '("weight", "expected")' in (repo / "test_fees.py").read_text()
    assert outcome_of(repo, "test_fees.py::test_fee_by_weight") == 0


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("min=1, max=f(2, 3)", "max=f(2, 3)", "the argument `min=1` being left out"),
        ("min=1,\n  max=f(2, 3)", "min=1", "the argument `max=f(2, 3)` being left out"),
        ("strict=True,", "", "the argument `strict=True` being left out"),
    ],
)
def test_a_dropped_argument_is_named_alone(old, new, words):
    assert mutant(old, new, source=old, operator="argument_dropped").as_a_change(60) == words


@pytest.mark.parametrize("theirs", ["shop.cart", "..cart"])
@pytest.mark.parametrize("ours", ["shop", "shop.cart"])
def test_a_class_that_the_file_has_is_not_imported_again(make_project, ours, theirs):
    files = {
        "shop/__init__.py": "from shop.cart import Cart\n",
        "shop/cart.py": "class Cart: ...\n",
        "shop/tests/test_cart.py": f"from {theirs} import Cart\n\n\ndef test_a():\n    Cart()\n",
    }
    code = f"from {ours} import Cart\n\n\ndef test_b():\n    assert Cart()\n"
    with workspace_on(make_project(files)) as workspace:
        added, _ = place_tests(workspace, NO_CHANGE, code, near="shop/cart.py", role="flagged")
        assert workspace.read("shop/tests/test_cart.py", added).count("import") == 1


@pytest.mark.parametrize("remark", ["", "  # as in:"])
def test_a_new_file_has_the_habits_of_the_others_and_stays_out_of_their_subfolder(
    make_project, remark
):
    test = 'def test_a() -> None:\n    """It holds."""\n'
    files = {f"tests/{name}.py": test for name in ("test_api", "css/test_a", "css/test_b")}
    code = f"from fees import fee\n\n\ndef test_fee_with_zero():{remark}\n    assert fee(0) == 0\n"
    with workspace_on(make_project(files)) as workspace:
        added, _ = place_tests(workspace, NO_CHANGE, code, near="fees.py", role="flagged")
        text = workspace.read("tests/test_fees.py", added)
    assert (
        f'def test_fee_with_zero() -> None:{remark}\n    """Test fee with zero."""\n    assert'
        in text
    )
