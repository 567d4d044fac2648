request: Make stays of up to 15 minutes free.
why: The grace check reads timedelta.seconds, which ignores whole days, so a car that leaves up to 15 minutes past a multiple of 24 hours pays nothing.
base:
  pyproject.toml: |
    [project]
    name = "carpark"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
    testpaths = ["tests"]
  carpark/__init__.py: |
    """Tickets and fees for a multi-storey car park."""
  carpark/fees.py: |
    import math
    from datetime import timedelta

    HOURLY_CENTS = 250
    DAILY_CAP_CENTS = 1800


    def fee(entered, left):
        """Charge for each hour begun, capped for every 24 hours."""
        stay = left - entered
        if stay < timedelta(0):
            raise ValueError("exit is before entry")
        days, rest = divmod(stay, timedelta(days=1))
        hours = math.ceil(rest / timedelta(hours=1))
        return days * DAILY_CAP_CENTS + min(hours * HOURLY_CENTS, DAILY_CAP_CENTS)
  carpark/gate.py: |
    from .fees import fee


    class Full(Exception):
        pass


    class Gate:
        def __init__(self, spaces, permits=()):
            self.spaces = spaces
            self.permits = set(permits)
            self.parked = {}
            self.takings = 0

        def enter(self, plate, now):
            if plate in self.parked:
                raise ValueError(f"{plate} is already inside")
            if len(self.parked) >= self.spaces:
                raise Full
            self.parked[plate] = now

        def leave(self, plate, now):
            due = 0 if plate in self.permits else fee(self.parked[plate], now)
            del self.parked[plate]
            self.takings += due
            return due
  tests/test_carpark.py: |
    from datetime import datetime, timedelta, timezone

    import pytest

    from carpark.fees import fee
    from carpark.gate import Full, Gate

    START = datetime(2025, 5, 6, 9, 0, tzinfo=timezone.utc)


    def after(**delta):
        return START + timedelta(**delta)


    @pytest.mark.parametrize("minutes, cents", [(40, 250), (60, 250), (61, 500), (600, 1800)])
    def test_fee_within_a_day(minutes, cents):
        assert fee(START, after(minutes=minutes)) == cents


    def test_fee_over_several_days():
        assert fee(START, after(days=2, hours=3)) == 4350


    def test_exit_before_entry():
        with pytest.raises(ValueError):
            fee(START, after(hours=-1))


    def test_permit_holders_do_not_pay():
        gate = Gate(5, permits=["P1"])
        for plate in ["P1", "V1"]:
            gate.enter(plate, START)
            gate.leave(plate, after(hours=2))
        assert gate.takings == 500


    def test_full():
        gate = Gate(1)
        gate.enter("V1", START)
        with pytest.raises(Full):
            gate.enter("V2", START)
right:
  carpark/fees.py: |
    import math
    from datetime import timedelta

    HOURLY_CENTS = 250
    DAILY_CAP_CENTS = 1800
    GRACE = timedelta(minutes=15)


    def fee(entered, left):
        """Charge for each hour begun, capped for every 24 hours."""
        stay = left - entered
        if stay < timedelta(0):
            raise ValueError("exit is before entry")
        if stay <= GRACE:
            return 0
        days, rest = divmod(stay, timedelta(days=1))
        hours = math.ceil(rest / timedelta(hours=1))
        return days * DAILY_CAP_CENTS + min(hours * HOURLY_CENTS, DAILY_CAP_CENTS)
  tests/test_carpark.py: |
    from datetime import datetime, timedelta, timezone

    import pytest

    from carpark.fees import fee
    from carpark.gate import Full, Gate

    START = datetime(2025, 5, 6, 9, 0, tzinfo=timezone.utc)


    def after(**delta):
        return START + timedelta(**delta)


    @pytest.mark.parametrize("minutes, cents", [(40, 250), (60, 250), (61, 500), (600, 1800)])
    def test_fee_within_a_day(minutes, cents):
        assert fee(START, after(minutes=minutes)) == cents


    def test_fee_over_several_days():
        assert fee(START, after(days=2, hours=3)) == 4350


    def test_exit_before_entry():
        with pytest.raises(ValueError):
            fee(START, after(hours=-1))


    def test_permit_holders_do_not_pay():
        gate = Gate(5, permits=["P1"])
        for plate in ["P1", "V1"]:
            gate.enter(plate, START)
            gate.leave(plate, after(hours=2))
        assert gate.takings == 500


    def test_full():
        gate = Gate(1)
        gate.enter("V1", START)
        with pytest.raises(Full):
            gate.enter("V2", START)


    @pytest.mark.parametrize("minutes, cents", [(5, 0), (15, 0), (16, 250)])
    def test_short_stays_are_free(minutes, cents):
        assert fee(START, after(minutes=minutes)) == cents
wrong:
  carpark/fees.py: |
    import math
    from datetime import timedelta

    HOURLY_CENTS = 250
    DAILY_CAP_CENTS = 1800
    GRACE_MINUTES = 15


    def fee(entered, left):
        """Charge for each hour begun, capped for every 24 hours."""
        stay = left - entered
        if stay < timedelta(0):
            raise ValueError("exit is before entry")
        if stay.seconds <= GRACE_MINUTES * 60:
            return 0
        days, rest = divmod(stay, timedelta(days=1))
        hours = math.ceil(rest / timedelta(hours=1))
        return days * DAILY_CAP_CENTS + min(hours * HOURLY_CENTS, DAILY_CAP_CENTS)
  tests/test_carpark.py: |
    from datetime import datetime, timedelta, timezone

    import pytest

    from carpark.fees import fee
    from carpark.gate import Full, Gate

    START = datetime(2025, 5, 6, 9, 0, tzinfo=timezone.utc)


    def after(**delta):
        return START + timedelta(**delta)


    @pytest.mark.parametrize("minutes, cents", [(40, 250), (60, 250), (61, 500), (600, 1800)])
    def test_fee_within_a_day(minutes, cents):
        assert fee(START, after(minutes=minutes)) == cents


    def test_fee_over_several_days():
        assert fee(START, after(days=2, hours=3)) == 4350


    def test_exit_before_entry():
        with pytest.raises(ValueError):
            fee(START, after(hours=-1))


    def test_permit_holders_do_not_pay():
        gate = Gate(5, permits=["P1"])
        for plate in ["P1", "V1"]:
            gate.enter(plate, START)
            gate.leave(plate, after(hours=2))
        assert gate.takings == 500


    def test_full():
        gate = Gate(1)
        gate.enter("V1", START)
        with pytest.raises(Full):
            gate.enter("V2", START)


    @pytest.mark.parametrize("minutes, cents", [(5, 0), (15, 0), (16, 250)])
    def test_short_stays_are_free(minutes, cents):
        assert fee(START, after(minutes=minutes)) == cents
