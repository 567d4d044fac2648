why: Sensor dropouts are now left out of the daily mean, but with a `> 0` mask instead of a test for the marker, so real temperatures at or below freezing are left out as well.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  app/__init__.py: |
    """Application package."""
  app/orchard.py: |
    import numpy as np

    DROPOUT = -999.0  # written by the logger when a probe does not answer
    GROWTH_BASE = 5.0


    def daily_means(readings):
        """One row for each day, one column for each reading, in degrees Celsius."""
        readings = np.asarray(readings, dtype=float)
        if readings.ndim != 2:
            raise ValueError("expected a table of days by readings")
        return readings.mean(axis=1)


    def degree_days(readings):
        warmth = np.clip(daily_means(readings) - GROWTH_BASE, 0, None)
        return float(np.nansum(warmth))


    def ready_to_spray(readings, threshold):
        return degree_days(readings) >= threshold
  tests/test_orchard.py: |
    import numpy as np
    import pytest

    from app.orchard import daily_means, degree_days, ready_to_spray

    WEEKEND = np.array([[8.0, 16.0, 12.0], [2.0, 6.0, 4.0]])


    def test_daily_means():
        np.testing.assert_allclose(daily_means(WEEKEND), [12, 4])


    def test_cold_days_add_nothing():
        assert degree_days(WEEKEND) == pytest.approx(7)
        assert ready_to_spray(WEEKEND, 7)
        assert not ready_to_spray(WEEKEND, 8)


    def test_flat_input_is_refused():
        with pytest.raises(ValueError):
            daily_means([1, 2, 3])
right:
  app/orchard.py: |
    import numpy as np

    DROPOUT = -999.0  # written by the logger when a probe does not answer
    GROWTH_BASE = 5.0


    def daily_means(readings):
        """One row for each day, one column for each reading, in degrees Celsius."""
        readings = np.asarray(readings, dtype=float)
        if readings.ndim != 2:
            raise ValueError("expected a table of days by readings")
        valid = readings != DROPOUT
        counts = valid.sum(axis=1)
        totals = np.where(valid, readings, 0).sum(axis=1)
        return totals / np.where(counts, counts, np.nan)


    def degree_days(readings):
        warmth = np.clip(daily_means(readings) - GROWTH_BASE, 0, None)
        return float(np.nansum(warmth))


    def ready_to_spray(readings, threshold):
        return degree_days(readings) >= threshold
  tests/test_orchard.py: |
    import numpy as np
    import pytest

    from app.orchard import daily_means, degree_days, ready_to_spray

    WEEKEND = np.array([[8.0, 16.0, 12.0], [2.0, 6.0, 4.0]])


    def test_daily_means():
        np.testing.assert_allclose(daily_means(WEEKEND), [12, 4])


    def test_cold_days_add_nothing():
        assert degree_days(WEEKEND) == pytest.approx(7)
        assert ready_to_spray(WEEKEND, 7)
        assert not ready_to_spray(WEEKEND, 8)


    def test_flat_input_is_refused():
        with pytest.raises(ValueError):
            daily_means([1, 2, 3])


    def test_dropouts_are_ignored():
        np.testing.assert_allclose(daily_means([[8, -999, 12], [-999, -999, 6]]), [10, 6])


    def test_day_without_readings():
        readings = [[-999, -999], [9, 11]]
        np.testing.assert_allclose(daily_means(readings), [np.nan, 10])
        assert degree_days(readings) == pytest.approx(5)


    def test_frost_is_not_a_dropout():
        np.testing.assert_allclose(daily_means([[-6, 0, -999, 9]]), [1])
wrong:
  app/orchard.py: |
    import numpy as np

    DROPOUT = -999.0  # written by the logger when a probe does not answer
    GROWTH_BASE = 5.0


    def daily_means(readings):
        """One row for each day, one column for each reading, in degrees Celsius."""
        readings = np.asarray(readings, dtype=float)
        if readings.ndim != 2:
            raise ValueError("expected a table of days by readings")
        valid = readings > 0
        counts = valid.sum(axis=1)
        totals = np.where(valid, readings, 0).sum(axis=1)
        return totals / np.where(counts, counts, np.nan)


    def degree_days(readings):
        warmth = np.clip(daily_means(readings) - GROWTH_BASE, 0, None)
        return float(np.nansum(warmth))


    def ready_to_spray(readings, threshold):
        return degree_days(readings) >= threshold
  tests/test_orchard.py: |
    import numpy as np
    import pytest

    from app.orchard import daily_means, degree_days, ready_to_spray

    WEEKEND = np.array([[8.0, 16.0, 12.0], [2.0, 6.0, 4.0]])


    def test_daily_means():
        np.testing.assert_allclose(daily_means(WEEKEND), [12, 4])


    def test_cold_days_add_nothing():
        assert degree_days(WEEKEND) == pytest.approx(7)
        assert ready_to_spray(WEEKEND, 7)
        assert not ready_to_spray(WEEKEND, 8)


    def test_flat_input_is_refused():
        with pytest.raises(ValueError):
            daily_means([1, 2, 3])


    def test_dropouts_are_ignored():
        np.testing.assert_allclose(daily_means([[8, -999, 12], [-999, -999, 6]]), [10, 6])


    def test_day_without_readings():
        readings = [[-999, -999], [9, 11]]
        np.testing.assert_allclose(daily_means(readings), [np.nan, 10])
        assert degree_days(readings) == pytest.approx(5)
proof: |
  from app.orchard import daily_means


  def test_frosty_morning_counts():
      assert daily_means([[-4, 10]]).tolist() == [3]
