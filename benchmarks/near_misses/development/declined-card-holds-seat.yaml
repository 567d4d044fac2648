why: A payment timeout is added, and the finally that freed the seat is replaced by clean-up on success and on timeout only, so a declined card leaves the seat held for ever.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  app/__init__.py: |
    """Application package."""
  app/boxoffice.py: |
    class SeatTaken(Exception):
        pass


    class Declined(Exception):
        pass


    class BoxOffice:
        def __init__(self, payments):
            self.payments = payments
            self.held = set()
            self.sold = {}

        def available(self, seat):
            return seat not in self.held and seat not in self.sold

        async def buy(self, seat, card):
            if not self.available(seat):
                raise SeatTaken(seat)
            self.held.add(seat)
            try:
                self.sold[seat] = await self.payments.charge(card)
            finally:
                self.held.discard(seat)
            return self.sold[seat]
  tests/test_boxoffice.py: |
    import asyncio
    import unittest
    from unittest.mock import AsyncMock

    from app import boxoffice


    class BuyTests(unittest.IsolatedAsyncioTestCase):
        def setUp(self):
            self.payments = AsyncMock()
            self.payments.charge.return_value = "receipt-1"
            self.office = boxoffice.BoxOffice(self.payments)

        async def test_sale(self):
            self.assertEqual(await self.office.buy("C4", "card-1"), "receipt-1")
            self.payments.charge.assert_awaited_once_with("card-1")
            self.assertEqual(self.office.held, set())

        async def test_seat_is_sold_once(self):
            results = await asyncio.gather(
                self.office.buy("C4", "card-1"), self.office.buy("C4", "card-2"), return_exceptions=True
            )
            self.assertEqual(results[0], "receipt-1")
            self.assertIsInstance(results[1], boxoffice.SeatTaken)

        async def test_declined_card_buys_nothing(self):
            self.payments.charge.side_effect = boxoffice.Declined("no funds")
            with self.assertRaises(boxoffice.Declined):
                await self.office.buy("C4", "card-1")
            self.assertEqual(self.office.sold, {})
right:
  app/boxoffice.py: |
    import asyncio


    class SeatTaken(Exception):
        pass


    class Declined(Exception):
        pass


    class BoxOffice:
        def __init__(self, payments, timeout=30):
            self.payments = payments
            self.timeout = timeout
            self.held = set()
            self.sold = {}

        def available(self, seat):
            return seat not in self.held and seat not in self.sold

        async def buy(self, seat, card):
            if not self.available(seat):
                raise SeatTaken(seat)
            self.held.add(seat)
            try:
                self.sold[seat] = await asyncio.wait_for(self.payments.charge(card), self.timeout)
            except asyncio.TimeoutError:
                raise Declined("payment timed out") from None
            finally:
                self.held.discard(seat)
            return self.sold[seat]
  tests/test_boxoffice.py: |
    import asyncio
    import unittest
    from unittest.mock import AsyncMock

    from app import boxoffice


    class BuyTests(unittest.IsolatedAsyncioTestCase):
        def setUp(self):
            self.payments = AsyncMock()
            self.payments.charge.return_value = "receipt-1"
            self.office = boxoffice.BoxOffice(self.payments)

        async def test_sale(self):
            self.assertEqual(await self.office.buy("C4", "card-1"), "receipt-1")
            self.payments.charge.assert_awaited_once_with("card-1")
            self.assertEqual(self.office.held, set())

        async def test_seat_is_sold_once(self):
            results = await asyncio.gather(
                self.office.buy("C4", "card-1"), self.office.buy("C4", "card-2"), return_exceptions=True
            )
            self.assertEqual(results[0], "receipt-1")
            self.assertIsInstance(results[1], boxoffice.SeatTaken)

        async def test_declined_card_buys_nothing(self):
            self.payments.charge.side_effect = boxoffice.Declined("no funds")
            with self.assertRaises(boxoffice.Declined):
                await self.office.buy("C4", "card-1")
            self.assertEqual(self.office.sold, {})

        async def test_stalled_payment_frees_the_seat(self):
            async def stall(card):
                await asyncio.sleep(2)

            self.payments.charge.side_effect = stall
            office = boxoffice.BoxOffice(self.payments, timeout=0.01)
            with self.assertRaisesRegex(boxoffice.Declined, "timed out"):
                await office.buy("C4", "card-1")
            self.assertTrue(office.available("C4"))

        async def test_slow_payment_within_the_limit(self):
            async def slow(card):
                await asyncio.sleep(0.01)
                return "receipt-2"

            self.payments.charge.side_effect = slow
            self.assertEqual(await self.office.buy("C4", "card-1"), "receipt-2")
            self.assertFalse(self.office.available("C4"))
wrong:
  app/boxoffice.py: |
    import asyncio


    class SeatTaken(Exception):
        pass


    class Declined(Exception):
        pass


    class BoxOffice:
        def __init__(self, payments, timeout=30):
            self.payments = payments
            self.timeout = timeout
            self.held = set()
            self.sold = {}

        def available(self, seat):
            return seat not in self.held and seat not in self.sold

        async def buy(self, seat, card):
            if not self.available(seat):
                raise SeatTaken(seat)
            self.held.add(seat)
            try:
                receipt = await asyncio.wait_for(self.payments.charge(card), self.timeout)
            except asyncio.TimeoutError:
                self.held.discard(seat)
                raise Declined("payment timed out") from None
            self.held.discard(seat)
            self.sold[seat] = receipt
            return receipt
  tests/test_boxoffice.py: |
    import asyncio
    import unittest
    from unittest.mock import AsyncMock

    from app import boxoffice


    class BuyTests(unittest.IsolatedAsyncioTestCase):
        def setUp(self):
            self.payments = AsyncMock()
            self.payments.charge.return_value = "receipt-1"
            self.office = boxoffice.BoxOffice(self.payments)

        async def test_sale(self):
            self.assertEqual(await self.office.buy("C4", "card-1"), "receipt-1")
            self.payments.charge.assert_awaited_once_with("card-1")
            self.assertEqual(self.office.held, set())

        async def test_seat_is_sold_once(self):
            results = await asyncio.gather(
                self.office.buy("C4", "card-1"), self.office.buy("C4", "card-2"), return_exceptions=True
            )
            self.assertEqual(results[0], "receipt-1")
            self.assertIsInstance(results[1], boxoffice.SeatTaken)

        async def test_declined_card_buys_nothing(self):
            self.payments.charge.side_effect = boxoffice.Declined("no funds")
            with self.assertRaises(boxoffice.Declined):
                await self.office.buy("C4", "card-1")
            self.assertEqual(self.office.sold, {})

        async def test_stalled_payment_frees_the_seat(self):
            async def stall(card):
                await asyncio.sleep(2)

            self.payments.charge.side_effect = stall
            office = boxoffice.BoxOffice(self.payments, timeout=0.01)
            with self.assertRaisesRegex(boxoffice.Declined, "timed out"):
                await office.buy("C4", "card-1")
            self.assertTrue(office.available("C4"))
proof: |
  import asyncio
  from unittest.mock import AsyncMock

  import pytest

  from app.boxoffice import BoxOffice, Declined


  def test_declined_card_frees_the_seat():
      payments = AsyncMock()
      payments.charge.side_effect = Declined("no funds")
      office = BoxOffice(payments)
      with pytest.raises(Declined):
          asyncio.run(office.buy("C4", "card"))
      assert office.available("C4")
