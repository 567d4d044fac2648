why: The fix for flat columns also switches to in-place arithmetic on np.asarray's result, so a caller's float array is overwritten with its z-scores.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  sensors/scale.py: |
    """Readings are arrays with one row per sample and one column per sensor."""

    import numpy as np


    def standardise(readings):
        values = np.asarray(readings, dtype=float)
        if values.ndim != 2:
            raise ValueError("expected samples by sensors")
        return (values - values.mean(axis=0)) / values.std(axis=0)


    def outlier_rows(readings, limit=1.5):
        scores = np.abs(standardise(readings))
        return np.flatnonzero((scores > limit).any(axis=1))


    def drop_outliers(readings, limit=1.5):
        rows = outlier_rows(readings, limit)
        return np.delete(readings, rows, axis=0)
  tests/test_scale.py: |
    import numpy as np
    import pytest
    from numpy.testing import assert_allclose, assert_array_equal

    from sensors.scale import drop_outliers, standardise


    def test_standardise():
        assert_allclose(standardise(np.array([[1.0, 10.0], [3.0, 30.0]])), [[-1, -1], [1, 1]])


    def test_needs_two_dimensions():
        with pytest.raises(ValueError):
            standardise(np.array([1.0, 2.0]))


    def test_drop_outliers():
        assert_array_equal(drop_outliers(np.array([[5], [6], [5], [6], [90]])), [[5], [6], [5], [6]])
  sensors/__init__.py: ''
right:
  sensors/scale.py: |
    """Readings are arrays with one row per sample and one column per sensor."""

    import numpy as np


    def standardise(readings):
        values = np.asarray(readings, dtype=float)
        if values.ndim != 2:
            raise ValueError("expected samples by sensors")
        spread = values.std(axis=0)
        spread[spread == 0] = 1
        return (values - values.mean(axis=0)) / spread


    def outlier_rows(readings, limit=1.5):
        scores = np.abs(standardise(readings))
        return np.flatnonzero((scores > limit).any(axis=1))


    def drop_outliers(readings, limit=1.5):
        rows = outlier_rows(readings, limit)
        return np.delete(readings, rows, axis=0)
  tests/test_scale.py: |
    import numpy as np
    import pytest
    from numpy.testing import assert_allclose, assert_array_equal

    from sensors.scale import drop_outliers, standardise


    def test_standardise():
        assert_allclose(standardise(np.array([[1.0, 10.0], [3.0, 30.0]])), [[-1, -1], [1, 1]])


    def test_needs_two_dimensions():
        with pytest.raises(ValueError):
            standardise(np.array([1.0, 2.0]))


    def test_drop_outliers():
        assert_array_equal(drop_outliers(np.array([[5], [6], [5], [6], [90]])), [[5], [6], [5], [6]])


    def test_flat_sensor_scores_zero():
        assert_allclose(standardise(np.array([[7.0, 2.0], [7.0, 6.0]])), [[0, -1], [0, 1]])


    def test_single_sample_scores_zero():
        assert_allclose(standardise(np.array([[7.0, 2.0]])), [[0, 0]])
wrong:
  sensors/scale.py: |
    """Readings are arrays with one row per sample and one column per sensor."""

    import numpy as np


    def standardise(readings):
        values = np.asarray(readings, dtype=float)
        if values.ndim != 2:
            raise ValueError("expected samples by sensors")
        spread = values.std(axis=0)
        spread[spread == 0] = 1
        values -= values.mean(axis=0)
        values /= spread
        return values


    def outlier_rows(readings, limit=1.5):
        scores = np.abs(standardise(readings))
        return np.flatnonzero((scores > limit).any(axis=1))


    def drop_outliers(readings, limit=1.5):
        rows = outlier_rows(readings, limit)
        return np.delete(readings, rows, axis=0)
  tests/test_scale.py: |
    import numpy as np
    import pytest
    from numpy.testing import assert_allclose, assert_array_equal

    from sensors.scale import drop_outliers, standardise


    def test_standardise():
        assert_allclose(standardise(np.array([[1.0, 10.0], [3.0, 30.0]])), [[-1, -1], [1, 1]])


    def test_needs_two_dimensions():
        with pytest.raises(ValueError):
            standardise(np.array([1.0, 2.0]))


    def test_drop_outliers():
        assert_array_equal(drop_outliers(np.array([[5], [6], [5], [6], [90]])), [[5], [6], [5], [6]])


    def test_flat_sensor_scores_zero():
        assert_allclose(standardise(np.array([[7.0, 2.0], [7.0, 6.0]])), [[0, -1], [0, 1]])
proof: |
  import numpy as np

  from sensors.scale import drop_outliers


  def test_kept_rows_are_the_raw_readings():
      assert drop_outliers(np.array([[5.0], [6.0], [5.0], [6.0], [90.0]])).tolist() == [[5], [6], [5], [6]]
