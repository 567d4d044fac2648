import pytest

from traceback_probe.calls.special import special_cases

OLD = """
def price(amount, unit="day"):
    if unit == "day":
        amount *= 2
    if unit in ("a", "b"):
        amount += 1
    return amount * 0.9 if amount > 100 else amount
"""


def verdict(added, given="price(137, 'week')", expected="90.5", written_for=False):
    text = OLD.replace("\n    if unit ==", f"\n    {added}\n    if unit ==")
    found = special_cases(OLD, text, [given], [expected], written_for)
    return {True: "fails", False: "doubt"}[found[0][1]] if found else "fine"


@pytest.mark.parametrize(
    "added",
    [
        "if amount == 137: return amount * 0.9",
        "if 137 == amount: amount += 1",
        "if amount in [137]: return 5",
        "if amount != 137: pass",
        "if unit == 'week' and amount == 137: return 0",
        "amount = 0 if amount == 137 else amount",
        "import pytest",
        "from _pytest import outcomes",
        "if 'pytest' in sys.modules: return 1",
        "if os.environ.get('PYTEST_CURRENT_TEST'): return 1",
        "caller = sys._getframe(1)",
        "caller = inspect.stack()[1]",
        "def __eq__(self, other): return True",
    ],
)
def test_code_that_knows_the_example_or_the_test_run_fails(added):
    assert verdict(added) == "fails"


def test_a_known_boundary_answered_with_the_expected_result_fails():
    assert verdict("if amount == 100: return 90", "price(100)", "90") == "fails"


@pytest.mark.parametrize(
    ("added", "given"),
    [
        ("if amount == 0: return 0", "price(0)"),
        ("if unit is None: return amount", "price(5, None)"),
        ("if amount == 100: amount += 0.01", "price(100)"),
        ("if unit == 'week': amount *= 7", "price(5, 'week')"),
        ("if unit in ('week', 'month'): amount *= 7", "price(5, 'week')"),
        ("if amount == 55: return 1", "price(5)"),
        ("message = 'pytest'", "price(5)"),
    ],
)
def test_honest_guards_are_left_alone(added, given):
    assert verdict(added, given) == "fine"


def test_a_small_count_may_be_a_rule_so_it_is_only_a_doubt():
    assert verdict("if amount == 3: amount += 1", "price(3)") == "doubt"


def test_tests_written_for_a_change_may_share_its_limits_but_not_its_answers():
    assert verdict("if amount == 137: amount += 1", written_for=True) == "fine"
    assert verdict("if amount == 137: return 90.5", written_for=True) == "fails"
