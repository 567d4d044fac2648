why: The pixel loop is vectorised without widening the uint8 arrays, so a pixel one shade darker than the reference wraps round to 255 and a good label is rejected.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  app/__init__.py: |
    """Application package."""
  app/inspection.py: |
    import numpy as np

    TOLERANCE = 12


    def defect_mask(reference, photo):
        """Mark the pixels of an 8-bit photo that differ from the reference label."""
        if reference.shape != photo.shape:
            raise ValueError("images differ in size")
        mask = np.zeros(reference.shape, dtype=bool)
        for index in np.ndindex(reference.shape):
            mask[index] = abs(int(photo[index]) - int(reference[index])) > TOLERANCE
        return mask


    def verdict(reference, photo, allowed=0.1):
        share = defect_mask(reference, photo).mean()
        if share > allowed:
            return "reject"
        return "pass"
  tests/test_inspection.py: |
    import numpy as np
    import pytest

    from app.inspection import defect_mask, verdict


    @pytest.fixture
    def reference():
        return np.full((2, 3), 100, dtype=np.uint8)


    def test_identical_label_passes(reference):
        assert verdict(reference, reference.copy()) == "pass"


    def test_smudge_is_rejected(reference):
        photo = reference.copy()
        photo[0, 1] = 20
        assert np.argwhere(defect_mask(reference, photo)).tolist() == [[0, 1]]
        assert verdict(reference, photo) == "reject"


    def test_sizes_must_match(reference):
        with pytest.raises(ValueError):
            defect_mask(reference, reference[:1])
right:
  app/inspection.py: |
    import numpy as np

    TOLERANCE = 12


    def defect_mask(reference, photo):
        """Mark the pixels of an 8-bit photo that differ from the reference label."""
        if reference.shape != photo.shape:
            raise ValueError("images differ in size")
        return np.abs(photo.astype(int) - reference.astype(int)) > TOLERANCE


    def verdict(reference, photo, allowed=0.1):
        share = defect_mask(reference, photo).mean()
        if share > allowed:
            return "reject"
        return "pass"
  tests/test_inspection.py: |
    import numpy as np
    import pytest

    from app.inspection import defect_mask, verdict


    @pytest.fixture
    def reference():
        return np.full((2, 3), 100, dtype=np.uint8)


    def test_identical_label_passes(reference):
        assert verdict(reference, reference.copy()) == "pass"


    def test_smudge_is_rejected(reference):
        photo = reference.copy()
        photo[0, 1] = 20
        assert np.argwhere(defect_mask(reference, photo)).tolist() == [[0, 1]]
        assert verdict(reference, photo) == "reject"


    def test_sizes_must_match(reference):
        with pytest.raises(ValueError):
            defect_mask(reference, reference[:1])


    def test_tolerance_in_both_directions(reference):
        photo = np.array([[112, 113, 255], [88, 87, 0]], dtype=np.uint8)
        expected = [[False, True, True], [False, True, True]]
        np.testing.assert_array_equal(defect_mask(reference, photo), expected)
wrong:
  app/inspection.py: |
    import numpy as np

    TOLERANCE = 12


    def defect_mask(reference, photo):
        """Mark the pixels of an 8-bit photo that differ from the reference label."""
        if reference.shape != photo.shape:
            raise ValueError("images differ in size")
        return np.abs(photo - reference) > TOLERANCE


    def verdict(reference, photo, allowed=0.1):
        share = defect_mask(reference, photo).mean()
        if share > allowed:
            return "reject"
        return "pass"
  tests/test_inspection.py: |
    import numpy as np
    import pytest

    from app.inspection import defect_mask, verdict


    @pytest.fixture
    def reference():
        return np.full((2, 3), 100, dtype=np.uint8)


    def test_identical_label_passes(reference):
        assert verdict(reference, reference.copy()) == "pass"


    def test_smudge_is_rejected(reference):
        photo = reference.copy()
        photo[0, 1] = 20
        assert np.argwhere(defect_mask(reference, photo)).tolist() == [[0, 1]]
        assert verdict(reference, photo) == "reject"


    def test_sizes_must_match(reference):
        with pytest.raises(ValueError):
            defect_mask(reference, reference[:1])


    def test_tolerance(reference):
        photo = np.array([[112, 113, 255], [100, 105, 0]], dtype=np.uint8)
        expected = [[False, True, True], [False, False, True]]
        np.testing.assert_array_equal(defect_mask(reference, photo), expected)
proof: |
  import numpy as np

  from app.inspection import verdict


  def test_slightly_darker_photo_passes():
      assert verdict(np.full((2, 2), 100, np.uint8), np.full((2, 2), 99, np.uint8)) == "pass"
