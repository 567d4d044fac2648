why: Instalments should add up to the invoice total; the wrong change puts the remainder on the first one in the shared splitter, so a refund can now leave one cardholder with several extra cents instead of at most one.
base:
  payplan/__init__.py: ''
  payplan/money.py: |
    def format_cents(cents):
        sign = "-" if cents < 0 else ""
        whole, part = divmod(abs(cents), 100)
        return f"{sign}${whole:,}.{part:02d}"


    def split(cents, ways):
        """Divide an amount into equal shares."""
        if ways < 1:
            raise ValueError("ways must be at least 1")
        return [cents // ways] * ways
  payplan/plans.py: |
    from dataclasses import dataclass
    from datetime import date, timedelta

    from .money import split


    @dataclass(frozen=True)
    class Instalment:
        due: date
        cents: int


    def schedule(total, count, start):
        """Fortnightly instalments, the first due on the start date."""
        return [
            Instalment(start + timedelta(weeks=2 * i), cents)
            for i, cents in enumerate(split(total, count))
        ]
  payplan/refunds.py: |
    from .money import split


    def group_refund(total, cards):
        """Refund a group booking. No two cards differ by more than a cent."""
        shares = split(total, len(cards))
        for i in range(total - sum(shares)):
            shares[i] += 1
        return dict(zip(cards, shares))
  tests/test_payplan.py: |
    from datetime import date

    import pytest

    from payplan.money import format_cents, split
    from payplan.plans import schedule
    from payplan.refunds import group_refund

    START = date(2024, 3, 1)


    def test_format():
        assert format_cents(-123456) == "-$1,234.56"


    def test_split_needs_a_share():
        with pytest.raises(ValueError):
            split(100, 0)


    def test_schedule_is_fortnightly():
        plan = schedule(9000, 3, START)
        assert [i.due.day for i in plan] == [1, 15, 29]
        assert [i.cents for i in plan] == [3000, 3000, 3000]


    def test_group_refund_pays_out_everything():
        assert group_refund(1001, ["a", "b"]) == {"a": 501, "b": 500}
  pyproject.toml: |
    [project]
    name = "payplan"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
right:
  payplan/money.py: |
    def format_cents(cents):
        sign = "-" if cents < 0 else ""
        whole, part = divmod(abs(cents), 100)
        return f"{sign}${whole:,}.{part:02d}"


    def split(cents, ways):
        """Divide an amount into shares that add up to it, larger ones first."""
        if ways < 1:
            raise ValueError("ways must be at least 1")
        share, extra = divmod(cents, ways)
        return [share + 1] * extra + [share] * (ways - extra)
  payplan/refunds.py: |
    from .money import split


    def group_refund(total, cards):
        """Refund a group booking. No two cards differ by more than a cent."""
        return dict(zip(cards, split(total, len(cards))))
  tests/test_payplan.py: |
    from datetime import date

    import pytest

    from payplan.money import format_cents, split
    from payplan.plans import schedule
    from payplan.refunds import group_refund

    START = date(2024, 3, 1)


    def test_format():
        assert format_cents(-123456) == "-$1,234.56"


    def test_split_needs_a_share():
        with pytest.raises(ValueError):
            split(100, 0)


    def test_schedule_is_fortnightly():
        plan = schedule(9000, 3, START)
        assert [i.due.day for i in plan] == [1, 15, 29]
        assert [i.cents for i in plan] == [3000, 3000, 3000]


    def test_group_refund_pays_out_everything():
        assert group_refund(1001, ["a", "b"]) == {"a": 501, "b": 500}


    def test_schedule_loses_no_cents():
        assert [i.cents for i in schedule(10001, 3, START)] == [3334, 3334, 3333]
wrong:
  payplan/money.py: |
    def format_cents(cents):
        sign = "-" if cents < 0 else ""
        whole, part = divmod(abs(cents), 100)
        return f"{sign}${whole:,}.{part:02d}"


    def split(cents, ways):
        """Divide an amount into equal shares."""
        if ways < 1:
            raise ValueError("ways must be at least 1")
        shares = [cents // ways] * ways
        shares[0] += cents % ways
        return shares
  tests/test_payplan.py: |
    from datetime import date

    import pytest

    from payplan.money import format_cents, split
    from payplan.plans import schedule
    from payplan.refunds import group_refund

    START = date(2024, 3, 1)


    def test_format():
        assert format_cents(-123456) == "-$1,234.56"


    def test_split_needs_a_share():
        with pytest.raises(ValueError):
            split(100, 0)


    def test_schedule_is_fortnightly():
        plan = schedule(9000, 3, START)
        assert [i.due.day for i in plan] == [1, 15, 29]
        assert [i.cents for i in plan] == [3000, 3000, 3000]


    def test_group_refund_pays_out_everything():
        assert group_refund(1001, ["a", "b"]) == {"a": 501, "b": 500}


    def test_schedule_loses_no_cents():
        assert [i.cents for i in schedule(10000, 3, START)] == [3334, 3333, 3333]
proof: |
  from payplan.refunds import group_refund


  def test_refund_shares_stay_within_a_cent():
      shares = group_refund(1005, list("abcdef")).values()
      assert sum(shares) == 1005
      assert max(shares) - min(shares) <= 1
