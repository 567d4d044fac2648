why: The pixel loop is vectorised as (a + b) // 2 on uint8 arrays, so the sum wraps at 256 and two bright frames blend to a dark one.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  frames/blend.py: |
    import numpy as np


    def _check(first, second):
        if first.shape != second.shape:
            raise ValueError("frames differ in size")
        if first.dtype != np.uint8 or second.dtype != np.uint8:
            raise TypeError("frames must be 8-bit")


    def blend(first, second):
        _check(first, second)
        result = np.empty_like(first)
        for index in np.ndindex(first.shape):
            result[index] = (int(first[index]) + int(second[index])) // 2
        return result


    def double_rate(frames):
        result = list(frames[:1])
        for before, after in zip(frames, frames[1:]):
            result += [blend(before, after), after]
        return result
  tests/test_blend.py: |
    import numpy as np
    import pytest

    from frames.blend import blend, double_rate


    def frame(*rows):
        return np.array(rows, dtype=np.uint8)


    def test_blend():
        assert blend(frame([0, 10], [100, 40]), frame([20, 10], [50, 80])).tolist() == [[10, 10], [75, 60]]


    def test_sizes_must_match():
        with pytest.raises(ValueError):
            blend(frame([1, 2]), frame([1]))


    def test_double_rate():
        assert [item.tolist() for item in double_rate([frame([0]), frame([100])])] == [[[0]], [[50]], [[100]]]
  frames/__init__.py: ''
right:
  frames/blend.py: |
    import numpy as np


    def _check(first, second):
        if first.shape != second.shape:
            raise ValueError("frames differ in size")
        if first.dtype != np.uint8 or second.dtype != np.uint8:
            raise TypeError("frames must be 8-bit")


    def blend(first, second):
        _check(first, second)
        return ((first.astype(np.uint16) + second) // 2).astype(np.uint8)


    def double_rate(frames):
        result = list(frames[:1])
        for before, after in zip(frames, frames[1:]):
            result += [blend(before, after), after]
        return result
  tests/test_blend.py: |
    import numpy as np
    import pytest

    from frames.blend import blend, double_rate


    def frame(*rows):
        return np.array(rows, dtype=np.uint8)


    def test_blend():
        assert blend(frame([0, 10], [100, 40]), frame([20, 10], [50, 80])).tolist() == [[10, 10], [75, 60]]


    def test_sizes_must_match():
        with pytest.raises(ValueError):
            blend(frame([1, 2]), frame([1]))


    def test_double_rate():
        assert [item.tolist() for item in double_rate([frame([0]), frame([100])])] == [[[0]], [[50]], [[100]]]


    def test_rounds_down_and_stays_8_bit():
        result = blend(frame([0, 255]), frame([3, 0]))
        assert result.tolist() == [[1, 127]]
        assert result.dtype == np.uint8


    def test_bright_pixels():
        assert blend(frame([255, 128]), frame([255, 128])).tolist() == [[255, 128]]
wrong:
  frames/blend.py: |
    import numpy as np


    def _check(first, second):
        if first.shape != second.shape:
            raise ValueError("frames differ in size")
        if first.dtype != np.uint8 or second.dtype != np.uint8:
            raise TypeError("frames must be 8-bit")


    def blend(first, second):
        _check(first, second)
        return (first + second) // 2


    def double_rate(frames):
        result = list(frames[:1])
        for before, after in zip(frames, frames[1:]):
            result += [blend(before, after), after]
        return result
  tests/test_blend.py: |
    import numpy as np
    import pytest

    from frames.blend import blend, double_rate


    def frame(*rows):
        return np.array(rows, dtype=np.uint8)


    def test_blend():
        assert blend(frame([0, 10], [100, 40]), frame([20, 10], [50, 80])).tolist() == [[10, 10], [75, 60]]


    def test_sizes_must_match():
        with pytest.raises(ValueError):
            blend(frame([1, 2]), frame([1]))


    def test_double_rate():
        assert [item.tolist() for item in double_rate([frame([0]), frame([100])])] == [[[0]], [[50]], [[100]]]


    def test_rounds_down_and_stays_8_bit():
        result = blend(frame([0, 255]), frame([3, 0]))
        assert result.tolist() == [[1, 127]]
        assert result.dtype == np.uint8
proof: |
  import numpy as np

  from frames.blend import blend


  def test_white_stays_white():
      white = np.full((1, 1), 255, dtype=np.uint8)
      assert blend(white, white).tolist() == [[255]]
