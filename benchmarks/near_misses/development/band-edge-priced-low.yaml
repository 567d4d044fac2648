why: The per-reading loop is vectorised with searchsorted on its default left side, so a reading taken exactly at the start of a tariff band is priced in the previous band.
base:
  pyproject.toml: |
    [project]
    name = "meterbill"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
  meterbill/__init__.py: |
    """The meterbill application."""
  meterbill/tariff.py: |
    """Time-of-use pricing for smart-meter readings."""
    import numpy as np

    MINUTES_PER_DAY = 24 * 60


    class Tariff:
        def __init__(self, bands, standing_cents=0):
            """`bands` holds (start minute, cents per kWh), in order from minute 0."""
            self.starts = np.array([start for start, _ in bands])
            self.rates = np.array([rate for _, rate in bands], dtype=float)
            self.standing_cents = standing_cents
            if self.starts[0] != 0 or (np.diff(self.starts) <= 0).any():
                raise ValueError("bands must start at midnight and increase")

        def rates_at(self, minutes):
            out = np.empty(len(minutes))
            for i, minute in enumerate(minutes):
                minute = minute % MINUTES_PER_DAY
                for start, rate in zip(self.starts, self.rates):
                    if minute >= start:
                        out[i] = rate
            return out

        def energy_cents(self, minutes, kwh):
            if len(minutes) != len(kwh):
                raise ValueError("every reading needs a time")
            total = 0.0
            for rate, used in zip(self.rates_at(minutes), kwh):
                if used > 0:  # exported energy is credited elsewhere
                    total += rate * used
            return float(total)

        def bill(self, minutes, kwh, days):
            return round(self.energy_cents(minutes, kwh)) + days * self.standing_cents


    def cheapest(tariffs, minutes, kwh, days):
        """The name of the tariff that gives the lowest bill."""
        return min(tariffs, key=lambda name: tariffs[name].bill(minutes, kwh, days))
  tests/test_tariff.py: |
    import pytest
    from numpy.testing import assert_array_equal

    from meterbill.tariff import Tariff, cheapest


    @pytest.fixture
    def economy():
        return Tariff([(0, 10), (420, 30), (1320, 15)], standing_cents=40)


    def test_rates_follow_the_bands(economy):
        assert_array_equal(economy.rates_at([60, 720, 1380]), [10, 30, 15])


    def test_times_wrap_to_the_next_day(economy):
        assert_array_equal(economy.rates_at([1440 + 60, 2880 + 720]), [10, 30])


    def test_bill(economy):
        assert economy.bill([60, 720], [2.0, 1.5], days=2) == 145


    def test_cheapest(economy):
        tariffs = {"flat": Tariff([(0, 22)], 40), "economy": economy}
        assert cheapest(tariffs, [120], [8.0], 1) == "economy"
        assert cheapest(tariffs, [720], [8.0], 1) == "flat"


    def test_bands_must_increase():
        with pytest.raises(ValueError):
            Tariff([(0, 10), (600, 20), (300, 30)])
right:
  meterbill/tariff.py: |
    """Time-of-use pricing for smart-meter readings."""
    import numpy as np

    MINUTES_PER_DAY = 24 * 60


    class Tariff:
        def __init__(self, bands, standing_cents=0):
            """`bands` holds (start minute, cents per kWh), in order from minute 0."""
            self.starts = np.array([start for start, _ in bands])
            self.rates = np.array([rate for _, rate in bands], dtype=float)
            self.standing_cents = standing_cents
            if self.starts[0] != 0 or (np.diff(self.starts) <= 0).any():
                raise ValueError("bands must start at midnight and increase")

        def rates_at(self, minutes):
            minute_of_day = np.asarray(minutes) % MINUTES_PER_DAY
            return self.rates[np.searchsorted(self.starts, minute_of_day, side="right") - 1]

        def energy_cents(self, minutes, kwh):
            if len(minutes) != len(kwh):
                raise ValueError("every reading needs a time")
            used = np.asarray(kwh, dtype=float)
            imported = np.where(used > 0, used, 0)  # exported energy is credited elsewhere
            return float(self.rates_at(minutes) @ imported)

        def bill(self, minutes, kwh, days):
            return round(self.energy_cents(minutes, kwh)) + days * self.standing_cents


    def cheapest(tariffs, minutes, kwh, days):
        """The name of the tariff that gives the lowest bill."""
        return min(tariffs, key=lambda name: tariffs[name].bill(minutes, kwh, days))
  tests/test_tariff.py: |
    import pytest
    from numpy.testing import assert_array_equal

    from meterbill.tariff import Tariff, cheapest


    @pytest.fixture
    def economy():
        return Tariff([(0, 10), (420, 30), (1320, 15)], standing_cents=40)


    def test_rates_follow_the_bands(economy):
        assert_array_equal(economy.rates_at([60, 720, 1380]), [10, 30, 15])


    def test_times_wrap_to_the_next_day(economy):
        assert_array_equal(economy.rates_at([1440 + 60, 2880 + 720]), [10, 30])


    def test_bill(economy):
        assert economy.bill([60, 720], [2.0, 1.5], days=2) == 145


    def test_cheapest(economy):
        tariffs = {"flat": Tariff([(0, 22)], 40), "economy": economy}
        assert cheapest(tariffs, [120], [8.0], 1) == "economy"
        assert cheapest(tariffs, [720], [8.0], 1) == "flat"


    def test_bands_must_increase():
        with pytest.raises(ValueError):
            Tariff([(0, 10), (600, 20), (300, 30)])


    def test_exports_and_gaps_cost_nothing(economy):
        assert economy.energy_cents([60, 720, 800], [0.5, -3.0, float("nan")]) == 5.0


    def test_no_readings(economy):
        assert economy.bill([], [], days=1) == 40


    def test_band_edges(economy):
        assert_array_equal(economy.rates_at([0, 419, 420, 1319, 1320, 1439, 1440]), [10, 10, 30, 30, 15, 15, 10])
wrong:
  meterbill/tariff.py: |
    """Time-of-use pricing for smart-meter readings."""
    import numpy as np

    MINUTES_PER_DAY = 24 * 60


    class Tariff:
        def __init__(self, bands, standing_cents=0):
            """`bands` holds (start minute, cents per kWh), in order from minute 0."""
            self.starts = np.array([start for start, _ in bands])
            self.rates = np.array([rate for _, rate in bands], dtype=float)
            self.standing_cents = standing_cents
            if self.starts[0] != 0 or (np.diff(self.starts) <= 0).any():
                raise ValueError("bands must start at midnight and increase")

        def rates_at(self, minutes):
            minute_of_day = np.asarray(minutes) % MINUTES_PER_DAY
            return self.rates[np.searchsorted(self.starts, minute_of_day) - 1]

        def energy_cents(self, minutes, kwh):
            if len(minutes) != len(kwh):
                raise ValueError("every reading needs a time")
            used = np.asarray(kwh, dtype=float)
            imported = np.where(used > 0, used, 0)  # exported energy is credited elsewhere
            return float(self.rates_at(minutes) @ imported)

        def bill(self, minutes, kwh, days):
            return round(self.energy_cents(minutes, kwh)) + days * self.standing_cents


    def cheapest(tariffs, minutes, kwh, days):
        """The name of the tariff that gives the lowest bill."""
        return min(tariffs, key=lambda name: tariffs[name].bill(minutes, kwh, days))
  tests/test_tariff.py: |
    import pytest
    from numpy.testing import assert_array_equal

    from meterbill.tariff import Tariff, cheapest


    @pytest.fixture
    def economy():
        return Tariff([(0, 10), (420, 30), (1320, 15)], standing_cents=40)


    def test_rates_follow_the_bands(economy):
        assert_array_equal(economy.rates_at([60, 720, 1380]), [10, 30, 15])


    def test_times_wrap_to_the_next_day(economy):
        assert_array_equal(economy.rates_at([1440 + 60, 2880 + 720]), [10, 30])


    def test_bill(economy):
        assert economy.bill([60, 720], [2.0, 1.5], days=2) == 145


    def test_cheapest(economy):
        tariffs = {"flat": Tariff([(0, 22)], 40), "economy": economy}
        assert cheapest(tariffs, [120], [8.0], 1) == "economy"
        assert cheapest(tariffs, [720], [8.0], 1) == "flat"


    def test_bands_must_increase():
        with pytest.raises(ValueError):
            Tariff([(0, 10), (600, 20), (300, 30)])


    def test_exports_and_gaps_cost_nothing(economy):
        assert economy.energy_cents([60, 720, 800], [0.5, -3.0, float("nan")]) == 5.0


    def test_no_readings(economy):
        assert economy.bill([], [], days=1) == 40
proof: |
  from meterbill.tariff import Tariff


  def test_reading_on_the_hour():
      assert Tariff([(0, 10), (420, 30)]).rates_at([0, 420]).tolist() == [10, 30]
