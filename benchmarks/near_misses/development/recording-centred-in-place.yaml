why: The rewrite centres the samples in place, and np.asarray does not copy a float array, so the caller's recording is altered and the peaks reported afterwards are wrong.
base:
  pyproject.toml: |
    [project]
    name = "vibra"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
  vibra/__init__.py: |
    """The vibra application."""
  vibra/analysis.py: |
    """Checks on vibration recordings: one row per sample, one column per sensor."""
    import numpy as np


    def as_recording(samples):
        data = np.asarray(samples, dtype=float)
        if data.ndim != 2:
            raise ValueError("expected samples x sensors")
        if len(data) < 2:
            raise ValueError("recording is too short")
        return data


    def zscores(samples):
        data = as_recording(samples)
        return (data - data.mean(axis=0)) / data.std(axis=0)


    def spikes(samples, threshold):
        """Indexes of the samples at which any sensor is beyond the threshold."""
        worst = np.abs(zscores(samples)).max(axis=1)
        return np.flatnonzero(worst > threshold).tolist()


    def rms(samples):
        return np.sqrt((as_recording(samples) ** 2).mean(axis=0))


    def peaks(samples):
        return np.abs(as_recording(samples)).max(axis=0)


    def inspect(samples, threshold=2.0):
        data = as_recording(samples)
        found = spikes(data, threshold)
        return {
            "status": "check" if found else "ok",
            "spikes": found,
            "peaks": peaks(data).round(2).tolist(),
        }
  tests/test_analysis.py: |
    import numpy as np
    import pytest
    from numpy.testing import assert_allclose

    from vibra.analysis import inspect, peaks, rms, spikes, zscores


    def test_zscores():
        assert_allclose(zscores([[1, 10], [3, 30]]), [[-1, -1], [1, 1]])


    def test_spike_is_located():
        samples = [[0, n % 2] for n in range(9)] + [[9, 1]]
        assert spikes(samples, 2.0) == [9]


    def test_rms_and_peaks():
        assert_allclose(rms([[3, 0], [-3, 2]]), [3, np.sqrt(2)])
        assert_allclose(peaks([[3, 0], [-4, 2]]), [4, 2])


    def test_steady_machine_is_ok():
        assert inspect([[1, -2], [-1, 2], [1, -2], [-1, 2]]) == {"status": "ok", "spikes": [], "peaks": [1, 2]}


    @pytest.mark.parametrize("samples", [[1, 2, 3], [[1, 2]]])
    def test_bad_shapes(samples):
        with pytest.raises(ValueError):
            zscores(samples)
right:
  vibra/analysis.py: |
    """Checks on vibration recordings: one row per sample, one column per sensor."""
    import numpy as np


    def as_recording(samples):
        data = np.asarray(samples, dtype=float)
        if data.ndim != 2:
            raise ValueError("expected samples x sensors")
        if len(data) < 2:
            raise ValueError("recording is too short")
        return data


    def zscores(samples):
        data = as_recording(samples)
        centred = data - data.mean(axis=0)
        spread = data.std(axis=0)
        # An unplugged sensor reads a constant: score it 0 rather than NaN.
        return np.divide(centred, spread, out=np.zeros_like(centred), where=spread != 0)


    def spikes(samples, threshold):
        """Indexes of the samples at which any sensor is beyond the threshold."""
        worst = np.abs(zscores(samples)).max(axis=1)
        return np.flatnonzero(worst > threshold).tolist()


    def rms(samples):
        return np.sqrt((as_recording(samples) ** 2).mean(axis=0))


    def peaks(samples):
        return np.abs(as_recording(samples)).max(axis=0)


    def inspect(samples, threshold=2.0):
        data = as_recording(samples)
        found = spikes(data, threshold)
        return {
            "status": "check" if found else "ok",
            "spikes": found,
            "peaks": peaks(data).round(2).tolist(),
        }
  tests/test_analysis.py: |
    import numpy as np
    import pytest
    from numpy.testing import assert_allclose

    from vibra.analysis import inspect, peaks, rms, spikes, zscores


    def test_zscores():
        assert_allclose(zscores([[1, 10], [3, 30]]), [[-1, -1], [1, 1]])


    def test_spike_is_located():
        samples = [[0, n % 2] for n in range(9)] + [[9, 1]]
        assert spikes(samples, 2.0) == [9]


    def test_rms_and_peaks():
        assert_allclose(rms([[3, 0], [-3, 2]]), [3, np.sqrt(2)])
        assert_allclose(peaks([[3, 0], [-4, 2]]), [4, 2])


    def test_steady_machine_is_ok():
        assert inspect([[1, -2], [-1, 2], [1, -2], [-1, 2]]) == {"status": "ok", "spikes": [], "peaks": [1, 2]}


    @pytest.mark.parametrize("samples", [[1, 2, 3], [[1, 2]]])
    def test_bad_shapes(samples):
        with pytest.raises(ValueError):
            zscores(samples)


    def test_flat_sensor_scores_zero():
        assert_allclose(zscores([[1, 5], [3, 5]]), [[-1, 0], [1, 0]])


    def test_small_variation_is_not_flat():
        assert_allclose(zscores([[0.001], [0.003]]), [[-1], [1]])


    def test_flat_sensor_does_not_hide_a_spike():
        report = inspect([[0, 5]] * 9 + [[9, 5]])
        assert report["status"] == "check"
        assert report["spikes"] == [9]
wrong:
  vibra/analysis.py: |
    """Checks on vibration recordings: one row per sample, one column per sensor."""
    import numpy as np


    def as_recording(samples):
        data = np.asarray(samples, dtype=float)
        if data.ndim != 2:
            raise ValueError("expected samples x sensors")
        if len(data) < 2:
            raise ValueError("recording is too short")
        return data


    def zscores(samples):
        data = as_recording(samples)
        data -= data.mean(axis=0)
        spread = data.std(axis=0)
        # An unplugged sensor reads a constant: score it 0 rather than NaN.
        return np.divide(data, spread, out=np.zeros_like(data), where=spread != 0)


    def spikes(samples, threshold):
        """Indexes of the samples at which any sensor is beyond the threshold."""
        worst = np.abs(zscores(samples)).max(axis=1)
        return np.flatnonzero(worst > threshold).tolist()


    def rms(samples):
        return np.sqrt((as_recording(samples) ** 2).mean(axis=0))


    def peaks(samples):
        return np.abs(as_recording(samples)).max(axis=0)


    def inspect(samples, threshold=2.0):
        data = as_recording(samples)
        found = spikes(data, threshold)
        return {
            "status": "check" if found else "ok",
            "spikes": found,
            "peaks": peaks(data).round(2).tolist(),
        }
  tests/test_analysis.py: |
    import numpy as np
    import pytest
    from numpy.testing import assert_allclose

    from vibra.analysis import inspect, peaks, rms, spikes, zscores


    def test_zscores():
        assert_allclose(zscores([[1, 10], [3, 30]]), [[-1, -1], [1, 1]])


    def test_spike_is_located():
        samples = [[0, n % 2] for n in range(9)] + [[9, 1]]
        assert spikes(samples, 2.0) == [9]


    def test_rms_and_peaks():
        assert_allclose(rms([[3, 0], [-3, 2]]), [3, np.sqrt(2)])
        assert_allclose(peaks([[3, 0], [-4, 2]]), [4, 2])


    def test_steady_machine_is_ok():
        assert inspect([[1, -2], [-1, 2], [1, -2], [-1, 2]]) == {"status": "ok", "spikes": [], "peaks": [1, 2]}


    @pytest.mark.parametrize("samples", [[1, 2, 3], [[1, 2]]])
    def test_bad_shapes(samples):
        with pytest.raises(ValueError):
            zscores(samples)


    def test_flat_sensor_scores_zero():
        assert_allclose(zscores([[1, 5], [3, 5]]), [[-1, 0], [1, 0]])


    def test_small_variation_is_not_flat():
        assert_allclose(zscores([[0.001], [0.003]]), [[-1], [1]])


    def test_flat_sensor_does_not_hide_a_spike():
        report = inspect([[0, 5]] * 9 + [[9, 5]])
        assert report["status"] == "check"
        assert report["spikes"] == [9]
proof: |
  from vibra.analysis import inspect


  def test_peaks_include_the_offset():
      assert inspect([[10, 1], [12, 3]])["peaks"] == [12, 3]
