why: Audio normalisation should not turn a silent clip into NaN; the wrong change also switches to scaling in place, so exporting a clip overwrites the caller's original samples.
base:
  clips/__init__.py: ''
  clips/levels.py: |
    import numpy as np


    def peak(samples):
        return float(np.max(np.abs(samples), initial=0.0))


    def normalise(samples, target=0.9):
        """Return the clip scaled so that its loudest sample reaches the target."""
        samples = np.asarray(samples, dtype=float)
        return samples / peak(samples) * target


    def fade_out(samples, length):
        out = np.array(samples, dtype=float)
        length = min(length, len(out))
        if length:
            out[-length:] *= np.linspace(1, 0, length)
        return out
  clips/export.py: |
    import numpy as np

    from .levels import fade_out, normalise


    def to_pcm(samples):
        return np.round(np.clip(samples, -1, 1) * 32767).astype("<i2")


    def export(samples, fade=0):
        """Sixteen-bit little-endian bytes, ready for a WAV container."""
        return to_pcm(fade_out(normalise(samples), fade)).tobytes()
  tests/test_clips.py: |
    import numpy as np
    from numpy.testing import assert_allclose

    from clips.export import export, to_pcm
    from clips.levels import fade_out, normalise


    def test_normalise():
        assert_allclose(normalise(np.array([0.1, -0.2]), target=1), [0.5, -1])


    def test_fade():
        assert_allclose(fade_out(np.ones(4), 3), [1, 1, 0.5, 0])


    def test_pcm_clips():
        assert to_pcm(np.array([2.0, -2.0])).tolist() == [32767, -32767]


    def test_export_size():
        assert len(export(np.linspace(-0.5, 0.5, 10), fade=2)) == 20
  pyproject.toml: |
    [project]
    name = "clips"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
right:
  clips/levels.py: |
    import numpy as np


    def peak(samples):
        return float(np.max(np.abs(samples), initial=0.0))


    def normalise(samples, target=0.9):
        """Return the clip scaled so that its loudest sample reaches the target."""
        samples = np.asarray(samples, dtype=float)
        loudest = peak(samples)
        if loudest == 0:
            return samples.copy()
        return samples / loudest * target


    def fade_out(samples, length):
        out = np.array(samples, dtype=float)
        length = min(length, len(out))
        if length:
            out[-length:] *= np.linspace(1, 0, length)
        return out
  tests/test_clips.py: |
    import numpy as np
    from numpy.testing import assert_allclose

    from clips.export import export, to_pcm
    from clips.levels import fade_out, normalise


    def test_normalise():
        assert_allclose(normalise(np.array([0.1, -0.2]), target=1), [0.5, -1])


    def test_fade():
        assert_allclose(fade_out(np.ones(4), 3), [1, 1, 0.5, 0])


    def test_pcm_clips():
        assert to_pcm(np.array([2.0, -2.0])).tolist() == [32767, -32767]


    def test_export_size():
        assert len(export(np.linspace(-0.5, 0.5, 10), fade=2)) == 20


    def test_silence_stays_silent():
        assert_allclose(normalise(np.zeros(3)), [0, 0, 0])
        assert export(np.zeros(3)) == bytes(6)
wrong:
  clips/levels.py: |
    import numpy as np


    def peak(samples):
        return float(np.max(np.abs(samples), initial=0.0))


    def normalise(samples, target=0.9):
        """Return the clip scaled so that its loudest sample reaches the target."""
        samples = np.asarray(samples, dtype=float)
        loudest = peak(samples)
        if loudest > 0:
            samples *= target / loudest
        return samples


    def fade_out(samples, length):
        out = np.array(samples, dtype=float)
        length = min(length, len(out))
        if length:
            out[-length:] *= np.linspace(1, 0, length)
        return out
  tests/test_clips.py: |
    import numpy as np
    from numpy.testing import assert_allclose

    from clips.export import export, to_pcm
    from clips.levels import fade_out, normalise


    def test_normalise():
        assert_allclose(normalise(np.array([0.1, -0.2]), target=1), [0.5, -1])


    def test_fade():
        assert_allclose(fade_out(np.ones(4), 3), [1, 1, 0.5, 0])


    def test_pcm_clips():
        assert to_pcm(np.array([2.0, -2.0])).tolist() == [32767, -32767]


    def test_export_size():
        assert len(export(np.linspace(-0.5, 0.5, 10), fade=2)) == 20


    def test_silence_stays_silent():
        assert_allclose(normalise(np.zeros(3)), [0, 0, 0])
        assert export(np.zeros(3)) == bytes(6)
proof: |
  import numpy as np

  from clips.export import export


  def test_export_leaves_the_recording_alone():
      recording = np.array([0.1, -0.2])
      export(recording)
      assert recording.tolist() == [0.1, -0.2]
