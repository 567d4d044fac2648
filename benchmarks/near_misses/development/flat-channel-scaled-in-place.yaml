why: The fix for flat channels scales the array in place, and np.asarray does not copy float input, so the caller's raw samples are overwritten and the summary reports scaled peaks.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  vibration/__init__.py: |
    """Machine vibration monitoring."""
  vibration/signal.py: |
    import numpy as np


    def as_samples(samples):
        """Rows are moments in time, and columns are sensor channels."""
        data = np.asarray(samples, dtype=float)
        if data.ndim != 2 or len(data) == 0:
            raise ValueError("expected a non-empty table of samples")
        return data


    def standardise(samples):
        data = as_samples(samples)
        return (data - data.mean(axis=0)) / data.std(axis=0)


    def spikes(samples, threshold=2.5):
        """The rows in which any channel is unusually far from its mean."""
        scores = np.abs(standardise(samples))
        return np.flatnonzero(scores.max(axis=1) > threshold).tolist()


    def rms(samples):
        return np.sqrt(np.mean(as_samples(samples) ** 2, axis=0))


    def peaks(samples):
        return np.abs(as_samples(samples)).max(axis=0)
  vibration/summary.py: |
    from vibration import signal


    def summarise(samples, limit):
        found = signal.spikes(samples)
        peaks = signal.peaks(samples)
        return {
            "spikes": found,
            "peaks": peaks.tolist(),
            "alarm": bool((peaks > limit).any()),
        }
  tests/test_signal.py: |
    import numpy as np
    import pytest
    from numpy.testing import assert_allclose

    from vibration.signal import rms, spikes, standardise
    from vibration.summary import summarise


    def test_standardise_each_channel():
        assert_allclose(standardise(np.array([[1.0, 10.0], [3.0, 30.0]])), [[-1, -1], [1, 1]])


    def test_spike_is_found():
        samples = np.tile([[1.0, 2.0], [1.2, 2.2]], (10, 1))
        samples[7, 1] = 40
        assert spikes(samples) == [7]


    def test_rms():
        assert_allclose(rms([[3, 0], [-3, 0]]), [3, 0])


    @pytest.mark.parametrize("samples", [[], [1, 2, 3]])
    def test_shape_is_checked(samples):
        with pytest.raises(ValueError):
            standardise(samples)


    def test_summary():
        assert summarise([[1, -9], [2, 4]], limit=8) == {"spikes": [], "peaks": [2, 9], "alarm": True}
right:
  vibration/signal.py: |
    import numpy as np


    def as_samples(samples):
        """Rows are moments in time, and columns are sensor channels."""
        data = np.asarray(samples, dtype=float)
        if data.ndim != 2 or len(data) == 0:
            raise ValueError("expected a non-empty table of samples")
        return data


    def standardise(samples):
        data = as_samples(samples)
        spread = data.std(axis=0)
        # An unplugged sensor gives a flat channel, which must score 0 and not NaN.
        spread[spread == 0] = 1.0
        return (data - data.mean(axis=0)) / spread


    def spikes(samples, threshold=2.5):
        """The rows in which any channel is unusually far from its mean."""
        scores = np.abs(standardise(samples))
        return np.flatnonzero(scores.max(axis=1) > threshold).tolist()


    def rms(samples):
        return np.sqrt(np.mean(as_samples(samples) ** 2, axis=0))


    def peaks(samples):
        return np.abs(as_samples(samples)).max(axis=0)
  tests/test_signal.py: |
    import numpy as np
    import pytest
    from numpy.testing import assert_allclose

    from vibration.signal import rms, spikes, standardise
    from vibration.summary import summarise


    def test_standardise_each_channel():
        assert_allclose(standardise(np.array([[1.0, 10.0], [3.0, 30.0]])), [[-1, -1], [1, 1]])


    def test_spike_is_found():
        samples = np.tile([[1.0, 2.0], [1.2, 2.2]], (10, 1))
        samples[7, 1] = 40
        assert spikes(samples) == [7]


    def test_rms():
        assert_allclose(rms([[3, 0], [-3, 0]]), [3, 0])


    @pytest.mark.parametrize("samples", [[], [1, 2, 3]])
    def test_shape_is_checked(samples):
        with pytest.raises(ValueError):
            standardise(samples)


    def test_summary():
        assert summarise([[1, -9], [2, 4]], limit=8) == {"spikes": [], "peaks": [2, 9], "alarm": True}


    @pytest.mark.filterwarnings("error")
    def test_flat_channel_scores_zero():
        assert_allclose(standardise(np.array([[5.0, 1.0], [5.0, 1.5]])), [[0, -1], [0, 1]])


    def test_flat_channel_does_not_hide_a_spike():
        samples = np.zeros((20, 2))
        samples[4, 1] = 12
        assert spikes(samples) == [4]


    def test_single_row_scores_zero():
        assert_allclose(standardise([[2, 7]]), [[0, 0]])
wrong:
  vibration/signal.py: |
    import numpy as np


    def as_samples(samples):
        """Rows are moments in time, and columns are sensor channels."""
        data = np.asarray(samples, dtype=float)
        if data.ndim != 2 or len(data) == 0:
            raise ValueError("expected a non-empty table of samples")
        return data


    def standardise(samples):
        data = as_samples(samples)
        spread = data.std(axis=0)
        # An unplugged sensor gives a flat channel, which must score 0 and not NaN.
        live = spread != 0
        data -= data.mean(axis=0)
        data[:, live] /= spread[live]
        return data


    def spikes(samples, threshold=2.5):
        """The rows in which any channel is unusually far from its mean."""
        scores = np.abs(standardise(samples))
        return np.flatnonzero(scores.max(axis=1) > threshold).tolist()


    def rms(samples):
        return np.sqrt(np.mean(as_samples(samples) ** 2, axis=0))


    def peaks(samples):
        return np.abs(as_samples(samples)).max(axis=0)
  tests/test_signal.py: |
    import numpy as np
    import pytest
    from numpy.testing import assert_allclose

    from vibration.signal import rms, spikes, standardise
    from vibration.summary import summarise


    def test_standardise_each_channel():
        assert_allclose(standardise(np.array([[1.0, 10.0], [3.0, 30.0]])), [[-1, -1], [1, 1]])


    def test_spike_is_found():
        samples = np.tile([[1.0, 2.0], [1.2, 2.2]], (10, 1))
        samples[7, 1] = 40
        assert spikes(samples) == [7]


    def test_rms():
        assert_allclose(rms([[3, 0], [-3, 0]]), [3, 0])


    @pytest.mark.parametrize("samples", [[], [1, 2, 3]])
    def test_shape_is_checked(samples):
        with pytest.raises(ValueError):
            standardise(samples)


    def test_summary():
        assert summarise([[1, -9], [2, 4]], limit=8) == {"spikes": [], "peaks": [2, 9], "alarm": True}


    @pytest.mark.filterwarnings("error")
    def test_flat_channel_scores_zero():
        assert_allclose(standardise(np.array([[5.0, 1.0], [5.0, 1.5]])), [[0, -1], [0, 1]])


    def test_flat_channel_does_not_hide_a_spike():
        samples = np.zeros((20, 2))
        samples[4, 1] = 12
        assert spikes(samples) == [4]


    def test_single_row_scores_zero():
        assert_allclose(standardise([[2, 7]]), [[0, 0]])
proof: |
  import numpy as np

  from vibration.summary import summarise


  def test_summary_of_an_array_uses_raw_values():
      summary = summarise(np.array([[1.0, -9.0], [2.0, 4.0]]), limit=8)
      assert summary["peaks"] == [2.0, 9.0]
      assert summary["alarm"]
