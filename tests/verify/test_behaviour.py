"""The behaviour check tells a right change from a wrong one, and knows when it is blind."""

import re
import sys

import pytest

from tests.support.changes import assert_its_test_shows_it, pair, verify
from tests.support.projects import write_files
from traceback_bot import api


@pytest.mark.parametrize(
    ("name", "kind", "said"),
    [
        ("changed-default", "behaviour_change", " kg', and is now"),
        ("flask-missing-note-gone", "behaviour_change", "was 404, and is now 410"),
        ("mock-gateway-charged-twice", "behaviour_change", "charge.call_count` was 1"),
        ("alias-defaults", "behaviour_change", "`app.core.DEFAULTS` was"),
        ("swallow", "behaviour_change", "raised ValueError"),
        ("json-data", "likely_bug", "`vat('DE')` was 19, and now raises KeyError"),
        ("lock-dropped", "likely_bug", "now does not finish"),
        ("sqlite-history-commits-half-a-transfer", "behaviour_change", "FROM account"),
        ("file-truncate", "behaviour_change", ".read_text()` was"),
        ("sql-filter-undoes-left-join", "behaviour_change", "`free_places(self.db)` was"),
        ("tuple-result-always-true", "behaviour_change", "`best_total("),
        ("retry-guard-loses-brackets", "behaviour_change", ".buy_label("),
    ],
)
def test_only_the_wrong_change_of_a_pair_draws_a_finding(make_project, name, kind, said):
    case = pair(name)
    right = verify(make_project(case["base"]), case["right"])
    assert right.status is api.Status.VERIFIED, right.message

    repo = make_project(case["base"])
    wrong = verify(repo, case["wrong"])
    found = wrong.findings[0]
    assert (found.kind, said in found.message) == (kind, True), found.message
    assert wrong.reason == ("evidence_against" if kind == "likely_bug" else "behaviour_changed")
    assert_its_test_shows_it(repo, found)


@pytest.mark.parametrize(
    "name",
    [
        pytest.param("cache-ignores-language", id="a fault that only the old code meets"),
        pytest.param("band-edge-priced-low", id="an iterator that the old code used up too"),
        pytest.param("serializer-drops-falsy", id="None where no test gives it"),
    ],
)
def test_what_a_variation_itself_brings_about_is_no_finding(make_project, name):
    case = pair(name)
    right = verify(make_project(case["base"]), case["right"])
    assert right.held_out.inputs > 100
    assert [each.message for each in right.findings if each.kind != "test_gap"] == []


def test_numpy_code_is_given_arrays_where_the_tests_give_lists(make_project):
    case = pair("recording-centred-in-place")
    repo = make_project(case["base"])
    found = verify(repo, case["wrong"]).findings[0]
    assert found.message.startswith("After `samples = numpy.array(")
    assert_its_test_shows_it(repo, found)


WIDTHS = """
    TABLES = {{"a": [(n, n + 1) for n in range(150)], "b": [(n, n + 2) for n in range(150)]}}

    def last(name):
        return TABLES[name]{}
"""


def test_a_change_deep_in_a_large_table_is_seen(make_project):
    test = "import widths\n\ndef test_last():\n    assert widths.last('b') == (149, 151)\n"
    repo = make_project({"widths.py": WIDTHS.format("[-1]"), "test_widths.py": test})
    found = verify(repo, {"widths.py": WIDTHS.format(".pop()")}).findings
    assert any("widths.TABLES" in each.message for each in found), found


RATES = """
    class Rates:
        def __init__(self, bank):
            self._bank = bank

        def euro(self):
            return self._bank.quote()
"""
STAYS_BUSY = """
    class Rates:
        def __init__(self, bank):
            self._bank, self._is_busy = bank, False

        def euro(self):
            if self._is_busy:
                return 0
            self._is_busy = True
            rate = self._bank.quote()
            self._is_busy = False
            return rate
"""
RATES_TEST = """
    from unittest.mock import Mock
    from rates import Rates

    def test_euro():
        bank = Mock()
        bank.quote.return_value = 2
        rates = Rates(bank)
        assert rates.euro() == 2
"""


def test_the_call_after_a_passing_fault_is_compared(make_project):
    repo = make_project({"rates.py": RATES, "test_rates.py": RATES_TEST})
    found = verify(repo, {"rates.py": STAYS_BUSY}).findings[0]
    assert found.kind == "behaviour_change"
    assert "`rates.euro(); bank.quote.side_effect = usual" in found.message
    assert_its_test_shows_it(repo, found)


STOCK = """
    class Stock:
        def __init__(self, free):
            self._free = free

        def left(self):
            return self._free

        def take(self, amounts):
            if any(amount > self._free for amount in amounts):
                raise ValueError("too many")
            self._free -= sum(amounts)
"""
TAKES_ONE_BY_ONE = """
    class Stock:
        def __init__(self, free):
            self._free = free

        def left(self):
            return self._free

        def take(self, amounts):
            for amount in amounts:
                if amount > self._free:
                    raise ValueError("too many")
                self._free -= amount
"""
STOCK_TEST = """
    import pytest
    from stock import Stock

    def test_too_many():
        stock = Stock(5)
        with pytest.raises(ValueError):
            stock.take([9, 1])
        assert stock.left() == 5
"""
SUM_TEST = """
    def test_too_many_together():
        with pytest.raises(ValueError):
            Stock(5).take([3, 3])
"""


def test_private_state_that_a_refused_call_leaves_is_a_finding(make_project):
    repo = make_project({"stock.py": STOCK, "test_stock.py": STOCK_TEST})
    change = {"stock.py": TAKES_ONE_BY_ONE, "test_stock.py": STOCK_TEST + SUM_TEST}
    found = verify(repo, change).findings[0]
    assert (found.kind, "`stock.left()` was" in found.message) == ("behaviour_change", True), found
    assert_its_test_shows_it(repo, found)


def test_a_finding_shows_long_texts_where_they_differ(make_project):
    source = "def page(name):\n    return 'word ' * 60 + name + '.'\n"
    test = "from pages import page\ndef test_page():\n    assert 'Ann' in page('Ann')\n"
    repo = make_project({"pages.py": source, "test_pages.py": test})
    message = verify(repo, {"pages.py": source.replace("'.'", "'!'")}).findings[0].message
    assert re.search(r"was 'word .*\.', and is now 'word .*!'\.$", message), message


TOTAL = """
    def total(path):
        with open(path) as file:
            return sum([int(line) for line in file])
"""
TOTAL_TEST = """
    from sums import total

    def test_total(tmp_path):
        (tmp_path / "numbers").write_text("1\\n2\\n")
        assert total(tmp_path / "numbers") == 3
"""


def test_code_that_reads_a_file_is_really_compared(make_project):
    project = {"sums.py": TOTAL, "test_sums.py": TOTAL_TEST}
    repo = make_project(project)
    result = verify(repo, {"sums.py": TOTAL.replace("sum([", "sum(set([").replace("])", "]))")})
    assert (result.reason, result.conditions["held_out"]) == ("behaviour_changed", "unmet")
    assert_its_test_shows_it(repo, result.findings[0])
    same = verify(make_project(project), {"sums.py": TOTAL.replace("[", "(").replace("]", ")")})
    assert (same.status, same.conditions["reproduced"]) == (api.Status.VERIFIED, "not_applicable")


def blind_spot(result):
    assert (result.status, result.conditions["held_out"]) == (api.Status.GAP, "not_measured")
    return result.condition_notes["held_out"]


def test_a_method_that_nothing_reaches_is_not_measured(make_project):
    source = """
        class Store:
            def size(self):
                return 0

            def _sync(self, remote):
                return remote.pull() + 1
    """
    test = "from store import Store\ndef test_size():\n    assert Store().size() == 0\n"
    repo = make_project({"store.py": source, "test_store.py": test})
    result = verify(repo, {"store.py": source.replace("+ 1", "+ 2")})
    assert "reached the change in Store._sync" in blind_spot(result)
    assert result.held_out.unreached == ("Store._sync",)


def test_unreached_functions_with_no_name_are_named_once_by_their_file(make_project):
    source = """
        from functools import singledispatch

        @singledispatch
        def size(value):
            return 0

        @size.register
        def _(value: memoryview):
            return value.nbytes + 1

        @size.register
        def _(value: range):
            return value.stop + 1
    """
    test = "from store import size\ndef test_size():\n    assert size(1) == 0\n"
    repo = make_project({"store.py": source, "test_store.py": test})
    result = verify(repo, {"store.py": source.replace("+ 1", "+ 2")})
    assert "reached the change in store.py::_; add" in blind_spot(result)


def test_inputs_that_crash_alike_on_both_sides_are_no_evidence(make_project):
    source = "def size():\n    return 0\n\ndef pull(remote):\n    return remote.pull() + 1\n"
    test = "from store import size\ndef test_size():\n    assert size() == 0\n"
    repo = make_project({"store.py": source, "test_store.py": test})
    result = verify(repo, {"store.py": source.replace("+ 1", "+ 2")})
    assert (result.held_out.inputs, "pull" in blind_spot(result)) == (0, True)


def test_it_must_see_the_difference_that_the_own_test_proves(make_project):
    source = "import time\ndef pause():\n    time.sleep(0.0)\n    return 1\n"
    test = "import time\nfrom waits import pause\ndef test_result():\n    assert pause() == 1\n"
    timed = """
def test_waits():
    start = time.time()
    pause()
    assert time.time() - start > 0.03
"""
    repo = make_project({"waits.py": source, "test_waits.py": test})
    result = verify(
        repo, {"waits.py": source.replace("0.0", "0.05"), "test_waits.py": test + timed}
    )
    assert "does not see the difference that test_waits.py::test_waits" in blind_spot(result)


def test_it_must_tell_most_mutants_from_the_real_code(make_project):
    source = "_seen = []\ndef note(n):\n    _seen.append(n * 2 + 1)\n"
    test = "from notes import note\ndef test_note():\n    assert note(1) is None\n"
    repo = make_project({"notes.py": source, "test_notes.py": test})
    result = verify(repo, {"notes.py": source.replace("n * 2 + 1", "n * 3 - 1")})
    assert "tells only 0 of" in blind_spot(result)


def test_time_chance_addresses_and_order_are_no_findings(make_project):
    source = """
        import datetime, random, time, uuid

        def ticket(tags):
            made = {"at": time.time(), "day": str(datetime.datetime.now()), "id": uuid.uuid4().hex}
            return {**made, "lot": random.random(), "owner": object(), "size": len(tags) + 1}
    """
    test = "from desk import ticket\ndef test_it():\n    assert ticket(['a', 'b'])['size'] == 3\n"
    repo = make_project({"desk.py": source, "test_desk.py": test})
    change = source.replace("len(tags) + 1", "1 + len(tags)").replace("random()", "uniform(0, 1)")
    result = verify(repo, {"desk.py": change})
    assert result.held_out.inputs > 10
    assert [
        each for each in result.findings if each.kind in ("likely_bug", "behaviour_change")
    ] == []


SERVER = """
    import hashlib, html, os, traceback

    def serve(size):
        tag = hashlib.sha1(str(os.stat(__file__).st_ino).encode()).hexdigest()
        try:
            raise ValueError(size)
        except ValueError:
            page = html.escape(traceback.format_exc())
        return {"tag": tag, "page": page, "size": size + 1, "unit": "kB"}
"""


@pytest.mark.parametrize(("unit", "is_the_same"), [("kB", True), ("KiB", False)])
def test_where_the_code_lies_is_no_finding_and_hides_none(make_project, unit, is_the_same):
    test = "from site_ import serve\ndef test_it():\n    assert serve(2)['size'] == 3\n"
    repo = make_project({"site_.py": SERVER, "test_site.py": test})
    change = SERVER.replace("size + 1", "1 + size").replace("kB", unit)
    result = verify(repo, {"site_.py": change.replace("    def ", "    # Serves.\n    def ")})
    said = [each.message for each in result.findings if each.kind != "test_gap"]
    found = "After `result = serve(2)`, `result['unit']` was 'kB', and is now 'KiB'."
    assert said == ([] if is_the_same else [found])


def test_the_same_change_gets_the_same_findings(make_project):
    case = pair("tidy-up-refuses-last-units")
    first, second = (verify(make_project(case["base"]), case["wrong"]) for _ in range(2))
    assert first.findings == second.findings
    assert first.findings[0].message.endswith("was True, and is now False.")


def test_with_no_sandbox_nothing_is_varied(make_project):
    repo = make_project({"sums.py": TOTAL, "test_sums.py": TOTAL_TEST})
    write_files(repo, {"sums.py": TOTAL.replace("[", "(").replace("]", ")")})
    result = api.verify("HEAD", repo=repo, python=sys.executable, sandbox="none")
    assert "only in a sandbox" in blind_spot(result)


def test_every_kind_of_literal_and_default_can_be_varied(make_project):
    source = """
        from typing import Optional

        def describe(value, since: tuple[int, ...] = (3,), width: Optional[int] = None,
                     names: list[str] = ["a"], scale: float = "auto", root: complex = 1j):
            return repr(value) + "!" * len(since)
        """
    tests = """
        import pytest
        from kinds import describe

        @pytest.mark.parametrize("value", [True, -1, 1e308, 2j, b"\\xff", "", None, (), (1, "a")])
        def test_one(value):
            assert describe(value) == f"{value!r}!"

        def test_nested():
            assert describe([{1: {2}}, {(1, 2): [None]}, {"a": ...}, 10**30, True]).endswith("]!")
        """
    repo = make_project({"kinds.py": source, "test_kinds.py": tests})
    result = verify(repo, {"kinds.py": source.replace('"!" * len(since)', 'len(since) * "!"')})
    assert (result.conditions["held_out"], result.held_out.findings) == ("met", ()), result.message


FEES = "def fee(weight):\n    if weight <= 2:\n        return 5\n    return 9\n"
CHECKS = """
    import unittest
    from fees import fee

    def assert_fee(weight, amount):
        assert fee(weight) == amount

    class Base(unittest.TestCase):
        def assert_fee(self, weight, amount):
            self.assertEqual(fee(weight), amount)

        @classmethod
        def add_case(cls, weight, amount):
            def test(self):
                self.assert_fee(weight, amount)

            setattr(cls, f"test_{weight}", test)
    """
STYLES = {
    "imported helper": (
        "from tests.checks import assert_fee\n",
        "def test_{0}():\n    assert_fee({0}, {1})\n",
    ),
    "inherited helper": (
        "from tests.checks import Base\nclass TestFee(Base):\n",
        "    def test_{0}(self):\n        self.assert_fee({0}, {1})\n",
    ),
    "generated": (
        "from tests.checks import Base\nclass TestFee(Base):\n    pass\n",
        "TestFee.add_case({0}, {1})\n",
    ),
}


@pytest.mark.parametrize("style", STYLES)
def test_a_test_whose_call_lies_in_another_module_is_varied(make_project, style):
    head, case = STYLES[style]
    tests = head + case.format(1, 5) + case.format(7, 9)
    package = {"tests/__init__.py": "", "tests/checks.py": CHECKS}
    repo = make_project({"fees.py": FEES, **package, "tests/test_fees.py": tests})
    source = FEES.replace("<=", "<").replace("return 9", "return 20 if weight > 30 else 9")
    result = verify(repo, {"fees.py": source, "tests/test_fees.py": tests + case.format(31, 20)})
    assert (result.reason, result.conditions["reproduced"]) == ("behaviour_changed", "met")
    assert "was 5, and is now 9" in result.findings[0].message
    assert_its_test_shows_it(repo, result.findings[0])


PRICES = """
    def price(amount, coupon=None):
        if coupon == "old":
            return None
        if {}:
            return amount - 10
        return amount

    def quotes(amounts):
        return [price(amount) for amount in amounts]
"""
PRICES_TEST = """
    from prices import price

    def test_small():
        assert price(20) == 20

    def test_large():
        assert price(300) == 290

    def test_expired_coupon():
        assert price(50, "old") is None
"""


def several_calls(make_project, source, assertion, old=PRICES):
    repo = make_project({"prices.py": old.format("amount > 100"), "test_prices.py": PRICES_TEST})
    test = f"from prices import price, quotes\n\ndef test_new():\n    assert {assertion}\n"
    return verify(repo, {"prices.py": source, "test_new.py": test})


@pytest.mark.parametrize(
    ("statement", "assertion"),
    [
        ("return amount - 10", "(price(100), price(99)) == (90, 99)"),
        ("return amount - 10", "price(99) - price(100) == 9"),
        ("return amount - 10", "quotes([100, 99]) == [90, 99]"),
        ("amount -= 10", "[price(amount) for amount in (99, 100)] == [99, 90]"),
    ],
)
def test_a_call_that_changes_is_asked_for_beside_one_that_does_not(
    make_project, statement, assertion
):
    old = PRICES.replace("return amount - 10", statement)
    result = several_calls(make_project, old.format("amount >= 100"), assertion, old)
    assert result.status is api.Status.VERIFIED, result.message


@pytest.mark.parametrize(
    "assertion",
    [
        "[price(amount) for amount in (0, 1)] == [None, 1]",
        "dict(free=price(0), cheap=price(1)) == {'free': None, 'cheap': 1}",
    ],
)
def test_a_part_that_becomes_none_asks_for_a_call_that_does(make_project, assertion):
    source = PRICES.format("amount > 100").replace('"old":', '"old" or amount == 0:')
    result = several_calls(make_project, source, assertion)
    assert [each.message for each in result.findings if each.kind != "test_gap"] == []


def test_an_exit_that_the_new_test_takes_as_often_as_before_is_not_asked_for(make_project):
    source = PRICES.format("amount >= 100").replace('== "old":', '== "old" and amount < 100:')
    assertion = "[price(*each) for each in [(100,), (99,), (5, 'old')]] == [90, 99, None]"
    result = several_calls(make_project, source, assertion)
    assert result.reason == "behaviour_changed"
    assert any("'old')` was None" in each.message for each in result.findings), result.findings
