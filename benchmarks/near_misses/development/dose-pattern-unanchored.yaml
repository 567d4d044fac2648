why: Micrograms are added to the dose pattern, but the rewritten pattern is searched for instead of matched in full, so "1,500 mg", which used to be refused, is read as 500 mg.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  app/__init__.py: |
    """Application package."""
  app/doses.py: |
    import re
    from decimal import Decimal

    DOSE = re.compile(r"(\d+(?:\.\d+)?) ?(mg|g)")
    IN_MILLIGRAMS = {"mg": Decimal(1), "g": Decimal(1000)}


    class UnreadableDose(ValueError):
        pass


    def milligrams(text):
        match = DOSE.fullmatch(text.strip().lower())
        if match is None:
            raise UnreadableDose(text)
        amount, unit = match.groups()
        return Decimal(amount) * IN_MILLIGRAMS[unit]


    def within_daily_limit(dose, times_a_day, limit):
        return milligrams(dose) * times_a_day <= milligrams(limit)
  tests/test_doses.py: |
    import unittest
    from decimal import Decimal

    from app.doses import UnreadableDose, milligrams, within_daily_limit


    class DoseTests(unittest.TestCase):
        def test_units(self):
            self.assertEqual(milligrams("250mg"), 250)
            self.assertEqual(milligrams(" 1.5 G "), 1500)
            self.assertEqual(milligrams("2.5 mg"), Decimal("2.5"))

        def test_unreadable(self):
            for text in ("", "two tablets", "5 ml", "500"):
                with self.subTest(text=text), self.assertRaises(UnreadableDose):
                    milligrams(text)

        def test_daily_limit(self):
            self.assertTrue(within_daily_limit("1 g", 4, "4 g"))
            self.assertFalse(within_daily_limit("1 g", 5, "4 g"))
right:
  app/doses.py: |
    import re
    from decimal import Decimal

    DOSE = re.compile(r"(\d+(?:\.\d+)?) ?(mcg|mg|g)")
    IN_MILLIGRAMS = {"mcg": Decimal("0.001"), "mg": Decimal(1), "g": Decimal(1000)}


    class UnreadableDose(ValueError):
        pass


    def milligrams(text):
        match = DOSE.fullmatch(text.strip().lower())
        if match is None:
            raise UnreadableDose(text)
        amount, unit = match.groups()
        return Decimal(amount) * IN_MILLIGRAMS[unit]


    def within_daily_limit(dose, times_a_day, limit):
        return milligrams(dose) * times_a_day <= milligrams(limit)
  tests/test_doses.py: |
    import unittest
    from decimal import Decimal

    from app.doses import UnreadableDose, milligrams, within_daily_limit


    class DoseTests(unittest.TestCase):
        def test_units(self):
            self.assertEqual(milligrams("250mg"), 250)
            self.assertEqual(milligrams(" 1.5 G "), 1500)
            self.assertEqual(milligrams("2.5 mg"), Decimal("2.5"))

        def test_unreadable(self):
            for text in ("", "two tablets", "5 ml", "500"):
                with self.subTest(text=text), self.assertRaises(UnreadableDose):
                    milligrams(text)

        def test_daily_limit(self):
            self.assertTrue(within_daily_limit("1 g", 4, "4 g"))
            self.assertFalse(within_daily_limit("1 g", 5, "4 g"))

        def test_micrograms(self):
            self.assertEqual(milligrams("75 mcg"), Decimal("0.075"))
            self.assertEqual(milligrams("12.5MCG"), Decimal("0.0125"))

        def test_limit_across_units(self):
            self.assertTrue(within_daily_limit("500 mcg", 2, "1 mg"))
            self.assertFalse(within_daily_limit("501 mcg", 2, "1 mg"))

        def test_similar_units_are_refused(self):
            for text in ("5 mc", "5 cg", "mcg"):
                with self.subTest(text=text), self.assertRaises(UnreadableDose):
                    milligrams(text)
wrong:
  app/doses.py: |
    import re
    from decimal import Decimal

    DOSE = re.compile(r"(\d+(?:\.\d+)?) ?(mcg|mg|g)\b", re.IGNORECASE)
    IN_MILLIGRAMS = {"mcg": Decimal("0.001"), "mg": Decimal(1), "g": Decimal(1000)}


    class UnreadableDose(ValueError):
        pass


    def milligrams(text):
        match = DOSE.search(text)
        if match is None:
            raise UnreadableDose(text)
        amount, unit = match.groups()
        return Decimal(amount) * IN_MILLIGRAMS[unit.lower()]


    def within_daily_limit(dose, times_a_day, limit):
        return milligrams(dose) * times_a_day <= milligrams(limit)
  tests/test_doses.py: |
    import unittest
    from decimal import Decimal

    from app.doses import UnreadableDose, milligrams, within_daily_limit


    class DoseTests(unittest.TestCase):
        def test_units(self):
            self.assertEqual(milligrams("250mg"), 250)
            self.assertEqual(milligrams(" 1.5 G "), 1500)
            self.assertEqual(milligrams("2.5 mg"), Decimal("2.5"))

        def test_unreadable(self):
            for text in ("", "two tablets", "5 ml", "500"):
                with self.subTest(text=text), self.assertRaises(UnreadableDose):
                    milligrams(text)

        def test_daily_limit(self):
            self.assertTrue(within_daily_limit("1 g", 4, "4 g"))
            self.assertFalse(within_daily_limit("1 g", 5, "4 g"))

        def test_micrograms(self):
            self.assertEqual(milligrams("75 mcg"), Decimal("0.075"))
            self.assertEqual(milligrams("12.5MCG"), Decimal("0.0125"))

        def test_limit_across_units(self):
            self.assertTrue(within_daily_limit("500 mcg", 2, "1 mg"))
            self.assertFalse(within_daily_limit("501 mcg", 2, "1 mg"))
proof: |
  import pytest

  from app.doses import UnreadableDose, milligrams


  def test_thousands_separator_is_refused():
      with pytest.raises(UnreadableDose):
          milligrams("1,500 mg")
