"""Flagged tests have values that could be meant, a telling name, and no near twins."""

import sys

import pytest

from tests.support.changes import outcome_of
from tests.support.projects import write_project
from tests.support.results import mutant
from tests.support.workspaces import workspace_on
from traceback_bot import api
from traceback_bot.domain.patch import NO_CHANGE
from traceback_bot.repair.search.gap_values import Vocabulary
from traceback_bot.writing import name_for_mutant
from traceback_bot.writing.merging import merged, shape_of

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
        ("Cache()._evict()", False),
        ("from fees import _rate", False),
    ],
)
def test_only_values_that_a_person_would_write_pass(vocabulary, code, is_meant):
    assert vocabulary.could_be_meant(code) is is_meant


def test_broken_input_may_be_pinned_as_refused(vocabulary):
    assert vocabulary.could_be_meant("parse('a = [1,, 2')", is_refused=True)


@pytest.mark.parametrize(
    ("name", "function", "wanted"),
    [
        ("test_function", "memoize.<locals>.wrap", "test_wrap_function_at_the_boundary"),
        ("test_fee", "fee", "test_fee_at_the_boundary"),
        ("test_fee_with_2_is_5", "_rate", "test_fee_with_2_is_5"),
    ],
)
def test_a_name_says_what_is_checked(name, function, wanted):
    assert name_for_mutant(name, mutant("100", "99", function=function)) == wanted


def test_tests_are_joined_only_if_they_differ_in_values_alone():
    one, two = (f"def test_fee_with_{n}():\n    assert fee({n}) == {n + 5}\n" for n in (0, 2))
    assert shape_of(one) == shape_of(two) != shape_of(two.replace("fee(2)", "fee(2, True)"))
    assert merged([one, two], {}, has_tables=False) == (
        "test_fee_by_value",
        "def test_fee_by_value():\n    assert fee(0) == 5\n    assert fee(2) == 7\n",
    )


def test_gaps_of_one_function_get_one_table_beside_its_tests(make_project):
    repo = make_project(PROJECT)
    settings = {"python": sys.executable, "allow_unsandboxed": True, "workers": 1}
    result = api.audit("fees.py", repo=repo, close_gaps=True, **settings)
    assert [test.id for test in result.flagged_tests] == ["test_fees.py::test_fee_by_weight"]
    assert result.audit.gaps == ()
    api.apply(result.run, force=True)
    assert '("weight", "expected")' in (repo / "test_fees.py").read_text()
    assert outcome_of(repo, "test_fees.py::test_fee_by_weight") == 0
