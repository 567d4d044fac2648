why: The new grace period measures the stay with timedelta.seconds, which leaves out whole days, so a car parked for 26 hours pays for two.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  parking/tariff.py: |
    import math
    from dataclasses import dataclass
    from datetime import datetime, timedelta

    HOURLY = 250


    @dataclass
    class Stay:
        entered: datetime
        left: datetime
        permit: bool = False


    def charge(stay):
        if stay.left < stay.entered:
            raise ValueError("left before entering")
        if stay.permit:
            return 0
        hours = math.ceil((stay.left - stay.entered) / timedelta(hours=1))
        return hours * HOURLY


    def takings(stays):
        return sum(charge(stay) for stay in stays)
  tests/test_tariff.py: |
    from datetime import datetime, timedelta

    import pytest

    from parking.tariff import Stay, charge, takings

    START = datetime(2030, 3, 4, 9, 0)


    def stay(minutes, permit=False):
        return Stay(START, START + timedelta(minutes=minutes), permit)


    @pytest.mark.parametrize("minutes, cents", [(30, 250), (60, 250), (61, 500), (480, 2000)])
    def test_started_hours_are_charged(minutes, cents):
        assert charge(stay(minutes)) == cents


    def test_permit_holders_pay_nothing():
        assert takings([stay(90, permit=True), stay(45)]) == 250
  parking/__init__.py: ''
right:
  parking/tariff.py: |
    import math
    from dataclasses import dataclass
    from datetime import datetime

    HOURLY = 250
    GRACE_MINUTES = 10


    @dataclass
    class Stay:
        entered: datetime
        left: datetime
        permit: bool = False


    def charge(stay):
        if stay.left < stay.entered:
            raise ValueError("left before entering")
        minutes = (stay.left - stay.entered).total_seconds() / 60
        if stay.permit or minutes <= GRACE_MINUTES:
            return 0
        return math.ceil(minutes / 60) * HOURLY


    def takings(stays):
        return sum(charge(stay) for stay in stays)
  tests/test_tariff.py: |
    from datetime import datetime, timedelta

    import pytest

    from parking.tariff import Stay, charge, takings

    START = datetime(2030, 3, 4, 9, 0)


    def stay(minutes, permit=False):
        return Stay(START, START + timedelta(minutes=minutes), permit)


    @pytest.mark.parametrize("minutes, cents", [(30, 250), (60, 250), (61, 500), (480, 2000)])
    def test_started_hours_are_charged(minutes, cents):
        assert charge(stay(minutes)) == cents


    def test_permit_holders_pay_nothing():
        assert takings([stay(90, permit=True), stay(45)]) == 250


    @pytest.mark.parametrize("minutes, cents", [(0, 0), (10, 0), (11, 250)])
    def test_grace_period(minutes, cents):
        assert charge(stay(minutes)) == cents


    def test_no_grace_on_the_second_day():
        assert charge(stay(24 * 60 + 5)) == 25 * 250
wrong:
  parking/tariff.py: |
    import math
    from dataclasses import dataclass
    from datetime import datetime

    HOURLY = 250
    GRACE_MINUTES = 10


    @dataclass
    class Stay:
        entered: datetime
        left: datetime
        permit: bool = False


    def charge(stay):
        if stay.left < stay.entered:
            raise ValueError("left before entering")
        minutes = (stay.left - stay.entered).seconds / 60
        if stay.permit or minutes <= GRACE_MINUTES:
            return 0
        return math.ceil(minutes / 60) * HOURLY


    def takings(stays):
        return sum(charge(stay) for stay in stays)
  tests/test_tariff.py: |
    from datetime import datetime, timedelta

    import pytest

    from parking.tariff import Stay, charge, takings

    START = datetime(2030, 3, 4, 9, 0)


    def stay(minutes, permit=False):
        return Stay(START, START + timedelta(minutes=minutes), permit)


    @pytest.mark.parametrize("minutes, cents", [(30, 250), (60, 250), (61, 500), (480, 2000)])
    def test_started_hours_are_charged(minutes, cents):
        assert charge(stay(minutes)) == cents


    def test_permit_holders_pay_nothing():
        assert takings([stay(90, permit=True), stay(45)]) == 250


    @pytest.mark.parametrize("minutes, cents", [(0, 0), (10, 0), (11, 250)])
    def test_grace_period(minutes, cents):
        assert charge(stay(minutes)) == cents
proof: |
  from datetime import datetime

  from parking.tariff import Stay, charge


  def test_long_stay():
      assert charge(Stay(datetime(2030, 3, 4, 9), datetime(2030, 3, 5, 11))) == 26 * 250
