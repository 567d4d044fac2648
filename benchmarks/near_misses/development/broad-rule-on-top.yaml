why: The bank statement rules should file takeaway deliveries under eating out; the wrong data change adds a broad "deliver" rule at the top, which also captures supermarket deliveries that were filed as groceries.
base:
  budget/__init__.py: ''
  budget/rules.csv: |
    contains,category
    greenmart,groceries
    corner grocer,groceries
    city rail,transport
    fuel,transport
    cafe,eating out
    pizzeria,eating out
    water board,utilities
    payroll,income
  budget/categories.py: |
    import csv
    from collections import Counter
    from pathlib import Path

    RULES = Path(__file__).with_name("rules.csv")


    def load_rules():
        with open(RULES, newline="", encoding="utf-8") as file:
            return [(row["contains"], row["category"]) for row in csv.DictReader(file)]


    def categorise(description, rules):
        """The first matching rule wins."""
        text = " ".join(description.lower().split())
        for needle, category in rules:
            if needle in text:
                return category
        return "other"


    def spending(transactions):
        rules = load_rules()
        totals = Counter()
        for description, pence in transactions:
            if pence < 0:
                totals[categorise(description, rules)] -= pence
        return dict(totals)
  tests/test_categories.py: |
    import pytest

    from budget.categories import categorise, load_rules, spending


    @pytest.mark.parametrize(
        "description, category",
        [
            ("GREENMART STORE 114", "groceries"),
            ("CITY  RAIL TICKETS", "transport"),
            ("Harbour Cafe", "eating out"),
        ],
    )
    def test_known_merchants(description, category):
        assert categorise(description, load_rules()) == category


    def test_unknown_merchant():
        assert categorise("BOOKSHOP", load_rules()) == "other"


    def test_spending_ignores_money_in():
        rows = [("PAYROLL", 200000), ("GREENMART", -1250), ("CORNER GROCER", -300)]
        assert spending(rows) == {"groceries": 1550}
  pyproject.toml: |
    [project]
    name = "budget"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
right:
  budget/rules.csv: |
    contains,category
    greenmart,groceries
    corner grocer,groceries
    city rail,transport
    fuel,transport
    cafe,eating out
    pizzeria,eating out
    deliverdish,eating out
    wok delivery,eating out
    water board,utilities
    payroll,income
  tests/test_categories.py: |
    import pytest

    from budget.categories import categorise, load_rules, spending


    @pytest.mark.parametrize(
        "description, category",
        [
            ("GREENMART STORE 114", "groceries"),
            ("CITY  RAIL TICKETS", "transport"),
            ("Harbour Cafe", "eating out"),
            ("DELIVERDISH ORDER 8841", "eating out"),
            ("WOK DELIVERY LTD", "eating out"),
        ],
    )
    def test_known_merchants(description, category):
        assert categorise(description, load_rules()) == category


    def test_unknown_merchant():
        assert categorise("BOOKSHOP", load_rules()) == "other"


    def test_spending_ignores_money_in():
        rows = [("PAYROLL", 200000), ("GREENMART", -1250), ("CORNER GROCER", -300)]
        assert spending(rows) == {"groceries": 1550}
wrong:
  budget/rules.csv: |
    contains,category
    deliver,eating out
    greenmart,groceries
    corner grocer,groceries
    city rail,transport
    fuel,transport
    cafe,eating out
    pizzeria,eating out
    water board,utilities
    payroll,income
  tests/test_categories.py: |
    import pytest

    from budget.categories import categorise, load_rules, spending


    @pytest.mark.parametrize(
        "description, category",
        [
            ("GREENMART STORE 114", "groceries"),
            ("CITY  RAIL TICKETS", "transport"),
            ("Harbour Cafe", "eating out"),
            ("DELIVERDISH ORDER 8841", "eating out"),
            ("WOK DELIVERY LTD", "eating out"),
        ],
    )
    def test_known_merchants(description, category):
        assert categorise(description, load_rules()) == category


    def test_unknown_merchant():
        assert categorise("BOOKSHOP", load_rules()) == "other"


    def test_spending_ignores_money_in():
        rows = [("PAYROLL", 200000), ("GREENMART", -1250), ("CORNER GROCER", -300)]
        assert spending(rows) == {"groceries": 1550}
proof: |
  from budget.categories import spending


  def test_supermarket_delivery_is_groceries():
      assert spending([("GREENMART HOME DELIVERY", -6400)]) == {"groceries": 6400}
