request: Let a payment schedule spread an invoice over a number of monthly instalments.
why: Each instalment is rounded on its own, so a total that does not divide evenly is under- or over-collected (100.00 in three parts collects 99.99).
base:
  pyproject.toml: |
    [project]
    name = "billing"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
    testpaths = ["tests"]
  billing/__init__.py: |
    """Invoices and payment schedules."""
  billing/invoice.py: |
    from dataclasses import dataclass, field
    from datetime import date
    from decimal import ROUND_HALF_UP, Decimal

    CENT = Decimal("0.01")


    def to_cents(amount):
        return amount.quantize(CENT, rounding=ROUND_HALF_UP)


    @dataclass
    class Invoice:
        issued: date
        tax_rate: Decimal = Decimal("0.20")
        lines: list = field(default_factory=list)

        def add(self, description, price, quantity=1):
            if quantity < 1:
                raise ValueError("quantity must be positive")
            self.lines.append((description, Decimal(price), quantity))

        @property
        def total(self):
            net = sum((price * qty for _, price, qty in self.lines), Decimal(0))
            return to_cents(net * (1 + self.tax_rate))
  billing/schedule.py: |
    import calendar
    from collections import namedtuple
    from datetime import date

    Payment = namedtuple("Payment", "due amount")


    def add_months(day, months):
        year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
        last = calendar.monthrange(year, month + 1)[1]
        return date(year, month + 1, min(day.day, last))


    def schedule(invoice):
        """Return the payments that settle the invoice."""
        return [Payment(add_months(invoice.issued, 1), invoice.total)]
  tests/test_billing.py: |
    from datetime import date
    from decimal import Decimal

    import pytest

    from billing.invoice import Invoice
    from billing.schedule import add_months, schedule


    @pytest.fixture
    def invoice():
        inv = Invoice(date(2024, 1, 31))
        inv.add("Hosting", "25.00", 4)
        return inv


    def test_total_includes_tax(invoice):
        assert invoice.total == Decimal("120.00")


    def test_total_is_rounded(invoice):
        invoice.add("Domain", "9.99")
        assert invoice.total == Decimal("131.99")


    def test_rejects_zero_quantity(invoice):
        with pytest.raises(ValueError):
            invoice.add("Nothing", "1.00", 0)


    @pytest.mark.parametrize(
        "months, expected",
        [(1, date(2024, 2, 29)), (11, date(2024, 12, 31)), (13, date(2025, 2, 28))],
    )
    def test_add_months(months, expected):
        assert add_months(date(2024, 1, 31), months) == expected


    def test_single_payment(invoice):
        assert schedule(invoice) == [(date(2024, 2, 29), Decimal("120.00"))]
right:
  tests/test_billing.py: |
    from datetime import date
    from decimal import Decimal

    import pytest

    from billing.invoice import Invoice
    from billing.schedule import add_months, schedule


    @pytest.fixture
    def invoice():
        inv = Invoice(date(2024, 1, 31))
        inv.add("Hosting", "25.00", 4)
        return inv


    def test_total_includes_tax(invoice):
        assert invoice.total == Decimal("120.00")


    def test_total_is_rounded(invoice):
        invoice.add("Domain", "9.99")
        assert invoice.total == Decimal("131.99")


    def test_rejects_zero_quantity(invoice):
        with pytest.raises(ValueError):
            invoice.add("Nothing", "1.00", 0)


    @pytest.mark.parametrize(
        "months, expected",
        [(1, date(2024, 2, 29)), (11, date(2024, 12, 31)), (13, date(2025, 2, 28))],
    )
    def test_add_months(months, expected):
        assert add_months(date(2024, 1, 31), months) == expected


    def test_single_payment(invoice):
        assert schedule(invoice) == [(date(2024, 2, 29), Decimal("120.00"))]


    @pytest.mark.parametrize("count, each", [(2, "60.00"), (3, "40.00"), (12, "10.00")])
    def test_instalment_amounts(invoice, count, each):
        assert [p.amount for p in schedule(invoice, count)] == [Decimal(each)] * count


    def test_instalment_dates(invoice):
        assert [p.due for p in schedule(invoice, 2)] == [date(2024, 2, 29), date(2024, 3, 31)]


    def test_needs_an_instalment(invoice):
        with pytest.raises(ValueError):
            schedule(invoice, 0)
  billing/schedule.py: |
    import calendar
    from collections import namedtuple
    from datetime import date

    from .invoice import CENT

    Payment = namedtuple("Payment", "due amount")


    def add_months(day, months):
        year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
        last = calendar.monthrange(year, month + 1)[1]
        return date(year, month + 1, min(day.day, last))


    def schedule(invoice, instalments=1):
        """Return the payments that settle the invoice."""
        if instalments < 1:
            raise ValueError("at least one instalment is needed")
        share, extra = divmod(int(invoice.total / CENT), instalments)
        amounts = [share + 1] * extra + [share] * (instalments - extra)
        return [
            Payment(add_months(invoice.issued, n), cents * CENT)
            for n, cents in enumerate(amounts, start=1)
        ]
wrong:
  tests/test_billing.py: |
    from datetime import date
    from decimal import Decimal

    import pytest

    from billing.invoice import Invoice
    from billing.schedule import add_months, schedule


    @pytest.fixture
    def invoice():
        inv = Invoice(date(2024, 1, 31))
        inv.add("Hosting", "25.00", 4)
        return inv


    def test_total_includes_tax(invoice):
        assert invoice.total == Decimal("120.00")


    def test_total_is_rounded(invoice):
        invoice.add("Domain", "9.99")
        assert invoice.total == Decimal("131.99")


    def test_rejects_zero_quantity(invoice):
        with pytest.raises(ValueError):
            invoice.add("Nothing", "1.00", 0)


    @pytest.mark.parametrize(
        "months, expected",
        [(1, date(2024, 2, 29)), (11, date(2024, 12, 31)), (13, date(2025, 2, 28))],
    )
    def test_add_months(months, expected):
        assert add_months(date(2024, 1, 31), months) == expected


    def test_single_payment(invoice):
        assert schedule(invoice) == [(date(2024, 2, 29), Decimal("120.00"))]


    @pytest.mark.parametrize("count, each", [(2, "60.00"), (3, "40.00"), (12, "10.00")])
    def test_instalment_amounts(invoice, count, each):
        assert [p.amount for p in schedule(invoice, count)] == [Decimal(each)] * count


    def test_instalment_dates(invoice):
        assert [p.due for p in schedule(invoice, 2)] == [date(2024, 2, 29), date(2024, 3, 31)]


    def test_needs_an_instalment(invoice):
        with pytest.raises(ValueError):
            schedule(invoice, 0)
  billing/schedule.py: |
    import calendar
    from collections import namedtuple
    from datetime import date

    from .invoice import to_cents

    Payment = namedtuple("Payment", "due amount")


    def add_months(day, months):
        year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
        last = calendar.monthrange(year, month + 1)[1]
        return date(year, month + 1, min(day.day, last))


    def schedule(invoice, instalments=1):
        """Return the payments that settle the invoice."""
        if instalments < 1:
            raise ValueError("at least one instalment is needed")
        share = to_cents(invoice.total / instalments)
        return [
            Payment(add_months(invoice.issued, n), share)
            for n in range(1, instalments + 1)
        ]
