request: Vectorise changed_fraction, whose per-pixel loop is too slow for full-size frames.
why: Subtracting uint8 frames wraps around, so a pixel that darkens by one level counts as a change of 255 and triggers motion.
base:
  pyproject.toml: |
    [project]
    name = "trailcam"
    version = "0.1.0"
    dependencies = ["numpy"]

    [tool.pytest.ini_options]
    pythonpath = ["."]
    testpaths = ["tests"]
  trailcam/__init__.py: |
    """Motion detection for a wildlife camera."""
  trailcam/frames.py: |
    import numpy as np


    def decode(raw, width, height):
        """Turn the sensor's 8-bit greyscale bytes into a frame."""
        if len(raw) != width * height:
            raise ValueError("truncated frame")
        return np.frombuffer(raw, dtype=np.uint8).reshape(height, width)


    def changed_fraction(before, after, threshold=20):
        if before.shape != after.shape:
            raise ValueError("frames differ in size")
        changed = 0
        for old, new in zip(before.flat, after.flat):
            if abs(int(new) - int(old)) > threshold:
                changed += 1
        return changed / before.size
  trailcam/detector.py: |
    from .frames import changed_fraction, decode


    class Detector:
        def __init__(self, width, height, min_fraction=0.1):
            self.width = width
            self.height = height
            self.min_fraction = min_fraction
            self.previous = None
            self.triggers = 0

        def feed(self, raw):
            """Return whether this frame shows motion."""
            frame = decode(raw, self.width, self.height)
            previous, self.previous = self.previous, frame
            if previous is None:
                return False
            moved = changed_fraction(previous, frame) >= self.min_fraction
            if moved:
                self.triggers += 1
            return moved
  tests/test_motion.py: |
    import numpy as np
    import pytest

    from trailcam.detector import Detector
    from trailcam.frames import changed_fraction, decode


    def frame(level, shape=(4, 4)):
        return np.full(shape, level, dtype=np.uint8)


    def test_decode():
        np.testing.assert_array_equal(decode(bytes(range(6)), 3, 2), [[0, 1, 2], [3, 4, 5]])


    def test_truncated_frame():
        with pytest.raises(ValueError):
            decode(b"\x00", 2, 2)


    @pytest.mark.parametrize("level, expected", [(100, 0), (120, 0), (121, 0.25), (30, 0.25)])
    def test_changed_fraction(level, expected):
        after = frame(100)
        after[0] = level
        assert changed_fraction(frame(100), after) == pytest.approx(expected)


    def test_size_mismatch():
        with pytest.raises(ValueError):
            changed_fraction(frame(0), frame(0, (1, 4)))


    def test_detector():
        detector = Detector(4, 4)
        assert [detector.feed(frame(v).tobytes()) for v in (50, 55, 200)] == [False, False, True]
        assert detector.triggers == 1
right:
  trailcam/frames.py: |
    import numpy as np


    def decode(raw, width, height):
        """Turn the sensor's 8-bit greyscale bytes into a frame."""
        if len(raw) != width * height:
            raise ValueError("truncated frame")
        return np.frombuffer(raw, dtype=np.uint8).reshape(height, width)


    def changed_fraction(before, after, threshold=20):
        if before.shape != after.shape:
            raise ValueError("frames differ in size")
        delta = np.abs(after.astype(np.int16) - before.astype(np.int16))
        return int(np.count_nonzero(delta > threshold)) / before.size
wrong:
  trailcam/frames.py: |
    import numpy as np


    def decode(raw, width, height):
        """Turn the sensor's 8-bit greyscale bytes into a frame."""
        if len(raw) != width * height:
            raise ValueError("truncated frame")
        return np.frombuffer(raw, dtype=np.uint8).reshape(height, width)


    def changed_fraction(before, after, threshold=20):
        if before.shape != after.shape:
            raise ValueError("frames differ in size")
        delta = np.abs(after - before)
        return int(np.count_nonzero(delta > threshold)) / before.size
