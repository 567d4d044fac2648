request: Remove the sensor's constant offset before computing RMS, so that a tilted sensor does not raise false alarms.
why: The offset is subtracted in place, which alters the caller's recording, so the summary then reports an offset of zero and misses clipping.
base:
  pyproject.toml: |
    [project]
    name = "shaketable"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
    testpaths = ["tests"]
  shaketable/__init__.py: |
    """Vibration checks for rotating machinery."""
  shaketable/signal.py: |
    import numpy as np

    FULL_SCALE = 16.0


    def as_samples(values):
        samples = np.asarray(values, dtype=float)
        if samples.ndim != 1 or samples.size == 0:
            raise ValueError("expected a non-empty one-dimensional recording")
        return samples


    def rms(values):
        samples = as_samples(values)
        return float(np.sqrt(np.mean(samples**2)))


    def dominant_frequency(values, rate):
        samples = as_samples(values)
        spectrum = np.abs(np.fft.rfft(samples))
        spectrum[0] = 0
        return float(np.fft.rfftfreq(samples.size, 1 / rate)[spectrum.argmax()])


    def is_clipped(values):
        """True if any raw reading hit the end of the sensor's range."""
        return bool((np.abs(as_samples(values)) >= FULL_SCALE).any())
  shaketable/report.py: |
    from .signal import as_samples, dominant_frequency, is_clipped, rms

    WARN_RMS = 1.0
    ALARM_RMS = 2.5


    def grade(level):
        if level >= ALARM_RMS:
            return "alarm"
        return "warn" if level >= WARN_RMS else "ok"


    def summarise(values, rate):
        samples = as_samples(values)
        level = rms(samples)
        return {
            "rms": round(level, 3),
            "grade": grade(level),
            "frequency": dominant_frequency(samples, rate),
            "offset": round(float(samples.mean()), 3),
            "clipped": is_clipped(samples),
        }
  tests/test_vibration.py: |
    import numpy as np
    import pytest

    from shaketable.report import summarise
    from shaketable.signal import dominant_frequency, is_clipped, rms

    RATE = 200


    def tone(amplitude, hertz=10):
        return amplitude * np.sin(2 * np.pi * hertz * np.arange(RATE) / RATE)


    def test_rms_of_a_sine():
        assert rms(tone(2)) == pytest.approx(np.sqrt(2))


    def test_dominant_frequency():
        assert dominant_frequency(tone(1, 10) + tone(3, 25), RATE) == 25


    def test_clipping():
        assert is_clipped(np.clip(tone(20), -16, 16))
        assert not is_clipped(tone(5))


    @pytest.mark.parametrize("amplitude, expected", [(0.5, "ok"), (2, "warn"), (5, "alarm")])
    def test_grades(amplitude, expected):
        assert summarise(tone(amplitude), RATE)["grade"] == expected


    def test_empty_recording():
        with pytest.raises(ValueError):
            rms([])
right:
  shaketable/signal.py: |
    import numpy as np

    FULL_SCALE = 16.0


    def as_samples(values):
        samples = np.asarray(values, dtype=float)
        if samples.ndim != 1 or samples.size == 0:
            raise ValueError("expected a non-empty one-dimensional recording")
        return samples


    def rms(values):
        samples = as_samples(values)
        centred = samples - samples.mean()
        return float(np.sqrt(np.mean(centred**2)))


    def dominant_frequency(values, rate):
        samples = as_samples(values)
        spectrum = np.abs(np.fft.rfft(samples))
        spectrum[0] = 0
        return float(np.fft.rfftfreq(samples.size, 1 / rate)[spectrum.argmax()])


    def is_clipped(values):
        """True if any raw reading hit the end of the sensor's range."""
        return bool((np.abs(as_samples(values)) >= FULL_SCALE).any())
  tests/test_vibration.py: |
    import numpy as np
    import pytest

    from shaketable.report import summarise
    from shaketable.signal import dominant_frequency, is_clipped, rms

    RATE = 200


    def tone(amplitude, hertz=10):
        return amplitude * np.sin(2 * np.pi * hertz * np.arange(RATE) / RATE)


    def test_rms_of_a_sine():
        assert rms(tone(2)) == pytest.approx(np.sqrt(2))


    def test_dominant_frequency():
        assert dominant_frequency(tone(1, 10) + tone(3, 25), RATE) == 25


    def test_clipping():
        assert is_clipped(np.clip(tone(20), -16, 16))
        assert not is_clipped(tone(5))


    @pytest.mark.parametrize("amplitude, expected", [(0.5, "ok"), (2, "warn"), (5, "alarm")])
    def test_grades(amplitude, expected):
        assert summarise(tone(amplitude), RATE)["grade"] == expected


    def test_empty_recording():
        with pytest.raises(ValueError):
            rms([])


    def test_rms_ignores_a_constant_offset():
        assert rms(tone(2) + 9.8) == pytest.approx(np.sqrt(2))


    def test_tilted_sensor_is_not_an_alarm():
        assert summarise(tone(0.5) + 4, RATE)["grade"] == "ok"
wrong:
  shaketable/signal.py: |
    import numpy as np

    FULL_SCALE = 16.0


    def as_samples(values):
        samples = np.asarray(values, dtype=float)
        if samples.ndim != 1 or samples.size == 0:
            raise ValueError("expected a non-empty one-dimensional recording")
        return samples


    def rms(values):
        samples = as_samples(values)
        samples -= samples.mean()
        return float(np.sqrt(np.mean(samples**2)))


    def dominant_frequency(values, rate):
        samples = as_samples(values)
        spectrum = np.abs(np.fft.rfft(samples))
        spectrum[0] = 0
        return float(np.fft.rfftfreq(samples.size, 1 / rate)[spectrum.argmax()])


    def is_clipped(values):
        """True if any raw reading hit the end of the sensor's range."""
        return bool((np.abs(as_samples(values)) >= FULL_SCALE).any())
  tests/test_vibration.py: |
    import numpy as np
    import pytest

    from shaketable.report import summarise
    from shaketable.signal import dominant_frequency, is_clipped, rms

    RATE = 200


    def tone(amplitude, hertz=10):
        return amplitude * np.sin(2 * np.pi * hertz * np.arange(RATE) / RATE)


    def test_rms_of_a_sine():
        assert rms(tone(2)) == pytest.approx(np.sqrt(2))


    def test_dominant_frequency():
        assert dominant_frequency(tone(1, 10) + tone(3, 25), RATE) == 25


    def test_clipping():
        assert is_clipped(np.clip(tone(20), -16, 16))
        assert not is_clipped(tone(5))


    @pytest.mark.parametrize("amplitude, expected", [(0.5, "ok"), (2, "warn"), (5, "alarm")])
    def test_grades(amplitude, expected):
        assert summarise(tone(amplitude), RATE)["grade"] == expected


    def test_empty_recording():
        with pytest.raises(ValueError):
            rms([])


    def test_rms_ignores_a_constant_offset():
        assert rms(tone(2) + 9.8) == pytest.approx(np.sqrt(2))


    def test_tilted_sensor_is_not_an_alarm():
        assert summarise(tone(0.5) + 4, RATE)["grade"] == "ok"
