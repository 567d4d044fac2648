why: The new rule matches the bare word "rent" as a substring and sits first in the file, so "CURRENT ACCOUNT FEE" and "CAR RENTAL" are now filed under housing.
base:
  pyproject.toml: |
    [project]
    name = "pocketbook"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
  pocketbook/__init__.py: |
    """The pocketbook application."""
  pocketbook/rules.json: |
    [
      {"category": "income", "contains": ["salary", "interest paid"], "direction": "in"},
      {"category": "bank fees", "contains": ["account fee", "overdraft"], "direction": "out"},
      {"category": "travel", "contains": ["rail", "car rental", "airport"], "direction": "out"},
      {"category": "groceries", "contains": ["supermarket", "grocer", "bakery"], "direction": "out"},
      {"category": "utilities", "contains": ["electric", "water", "broadband"], "direction": "out"},
      {"category": "housing", "contains": ["mortgage", "letting"], "direction": "out"}
    ]
  pocketbook/categories.py: |
    import json
    from collections import Counter
    from functools import cache
    from pathlib import Path

    FALLBACK = "other"


    @cache
    def rules():
        return json.loads(Path(__file__).with_name("rules.json").read_text())


    def categorise(description, cents):
        """The category of the first rule that matches a statement line."""
        text = " " + " ".join(description.lower().split()) + " "
        direction = "in" if cents > 0 else "out"
        for rule in rules():
            if rule["direction"] == direction and any(word in text for word in rule["contains"]):
                return rule["category"]
        return FALLBACK


    def spending(lines):
        totals = Counter()
        for description, cents in lines:
            if cents < 0:
                totals[categorise(description, cents)] -= cents
        return dict(totals.most_common())


    def over_budget(lines, budget):
        return {
            category: spent - budget[category]
            for category, spent in spending(lines).items()
            if category in budget and spent > budget[category]
        }
  tests/test_categories.py: |
    import pytest

    from pocketbook.categories import categorise, over_budget, spending


    @pytest.mark.parametrize(
        "description, cents, category",
        [
            ("SALARY MARCH", 250000, "income"),
            ("OVERDRAFT CHARGE", -500, "bank fees"),
            ("RAIL  TICKET", -2300, "travel"),
            ("Corner Bakery", -450, "groceries"),
            ("MORTGAGE 0042", -90000, "housing"),
        ],
    )
    def test_known_lines(description, cents, category):
        assert categorise(description, cents) == category


    def test_unknown_line():
        assert categorise("CINEMA", -1200) == "other"


    def test_spending_ignores_income():
        assert spending([("SALARY", 1000), ("BAKERY", -300), ("GROCER", -200)]) == {"groceries": 500}


    def test_over_budget():
        lines = [("BAKERY", -300), ("RAIL", -900)]
        assert over_budget(lines, {"groceries": 300, "travel": 500}) == {"travel": 400}
right:
  pocketbook/rules.json: |
    [
      {"category": "income", "contains": ["salary", "interest paid"], "direction": "in"},
      {"category": "housing", "contains": [" rent "], "direction": "out"},
      {"category": "bank fees", "contains": ["account fee", "overdraft"], "direction": "out"},
      {"category": "travel", "contains": ["rail", "car rental", "airport"], "direction": "out"},
      {"category": "groceries", "contains": ["supermarket", "grocer", "bakery"], "direction": "out"},
      {"category": "utilities", "contains": ["electric", "water", "broadband"], "direction": "out"},
      {"category": "housing", "contains": ["mortgage", "letting"], "direction": "out"}
    ]
  tests/test_categories.py: |
    import pytest

    from pocketbook.categories import categorise, over_budget, spending


    @pytest.mark.parametrize(
        "description, cents, category",
        [
            ("SALARY MARCH", 250000, "income"),
            ("OVERDRAFT CHARGE", -500, "bank fees"),
            ("RAIL  TICKET", -2300, "travel"),
            ("Corner Bakery", -450, "groceries"),
            ("MORTGAGE 0042", -90000, "housing"),
        ],
    )
    def test_known_lines(description, cents, category):
        assert categorise(description, cents) == category


    def test_unknown_line():
        assert categorise("CINEMA", -1200) == "other"


    def test_spending_ignores_income():
        assert spending([("SALARY", 1000), ("BAKERY", -300), ("GROCER", -200)]) == {"groceries": 500}


    def test_over_budget():
        lines = [("BAKERY", -300), ("RAIL", -900)]
        assert over_budget(lines, {"groceries": 300, "travel": 500}) == {"travel": 400}


    @pytest.mark.parametrize("description", ["RENT 12 WATERSIDE", "Flat 3 Railway Road rent", "SO RENT APRIL"])
    def test_rent_is_housing_whatever_the_street(description):
        assert categorise(description, -85000) == "housing"


    def test_rent_received_is_not_housing():
        assert categorise("RENT ROOM 2", 40000) == "other"


    def test_water_bill_is_still_a_utility():
        assert categorise("WATER BILL", -3100) == "utilities"
wrong:
  pocketbook/rules.json: |
    [
      {"category": "income", "contains": ["salary", "interest paid"], "direction": "in"},
      {"category": "housing", "contains": ["rent"], "direction": "out"},
      {"category": "bank fees", "contains": ["account fee", "overdraft"], "direction": "out"},
      {"category": "travel", "contains": ["rail", "car rental", "airport"], "direction": "out"},
      {"category": "groceries", "contains": ["supermarket", "grocer", "bakery"], "direction": "out"},
      {"category": "utilities", "contains": ["electric", "water", "broadband"], "direction": "out"},
      {"category": "housing", "contains": ["mortgage", "letting"], "direction": "out"}
    ]
  tests/test_categories.py: |
    import pytest

    from pocketbook.categories import categorise, over_budget, spending


    @pytest.mark.parametrize(
        "description, cents, category",
        [
            ("SALARY MARCH", 250000, "income"),
            ("OVERDRAFT CHARGE", -500, "bank fees"),
            ("RAIL  TICKET", -2300, "travel"),
            ("Corner Bakery", -450, "groceries"),
            ("MORTGAGE 0042", -90000, "housing"),
        ],
    )
    def test_known_lines(description, cents, category):
        assert categorise(description, cents) == category


    def test_unknown_line():
        assert categorise("CINEMA", -1200) == "other"


    def test_spending_ignores_income():
        assert spending([("SALARY", 1000), ("BAKERY", -300), ("GROCER", -200)]) == {"groceries": 500}


    def test_over_budget():
        lines = [("BAKERY", -300), ("RAIL", -900)]
        assert over_budget(lines, {"groceries": 300, "travel": 500}) == {"travel": 400}


    @pytest.mark.parametrize("description", ["RENT 12 WATERSIDE", "Flat 3 Railway Road rent", "SO RENT APRIL"])
    def test_rent_is_housing_whatever_the_street(description):
        assert categorise(description, -85000) == "housing"


    def test_rent_received_is_not_housing():
        assert categorise("RENT ROOM 2", 40000) == "other"


    def test_water_bill_is_still_a_utility():
        assert categorise("WATER BILL", -3100) == "utilities"
proof: |
  from pocketbook.categories import categorise


  def test_words_that_merely_contain_rent():
      assert categorise("CURRENT ACCOUNT FEE", -300) == "bank fees"
      assert categorise("CAR RENTAL DEPOSIT", -9000) == "travel"
