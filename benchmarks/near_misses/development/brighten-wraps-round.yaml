request: Add a "brighten" step to scan recipes that adds a given amount to every pixel, up to white.
why: The amount is added in uint8 before clipping, so bright pixels wrap round to near black instead of stopping at 255.
base:
  pyproject.toml: |
    [project]
    name = "darkroom"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
    testpaths = ["tests"]
  darkroom/__init__.py: |
    """Adjustments for 8-bit greyscale scans."""
  darkroom/steps.py: |
    import numpy as np


    def invert(image):
        return 255 - image


    def threshold(image, level):
        return np.where(image >= level, 255, 0).astype(np.uint8)


    def crop(image, margin):
        height, width = image.shape
        if margin < 0 or 2 * margin >= min(height, width):
            raise ValueError("margin does not fit the image")
        return image[margin : height - margin, margin : width - margin]


    def stretch(image):
        """Spread the tones over the full range."""
        low, high = int(image.min()), int(image.max())
        if low == high:
            return image
        return np.rint((image.astype(float) - low) * 255 / (high - low)).astype(np.uint8)


    STEPS = {"invert": invert, "threshold": threshold, "crop": crop, "stretch": stretch}
  darkroom/recipe.py: |
    import numpy as np

    from .steps import STEPS


    def apply(image, recipe):
        """Run a recipe such as "crop 4 | stretch | threshold 128" on an image."""
        if image.dtype != np.uint8 or image.ndim != 2:
            raise TypeError("expected an 8-bit greyscale image")
        for part in recipe.split("|"):
            name, *arguments = part.split()
            if name not in STEPS:
                raise ValueError(f"unknown step: {name}")
            image = STEPS[name](image, *map(int, arguments))
        return image
  tests/test_recipe.py: |
    import numpy as np
    import pytest
    from numpy.testing import assert_array_equal

    from darkroom.recipe import apply


    @pytest.fixture
    def scan():
        return np.array([[10, 60], [110, 180]], dtype=np.uint8)


    def test_invert(scan):
        assert_array_equal(apply(scan, "invert"), [[245, 195], [145, 75]])


    def test_stretch(scan):
        assert_array_equal(apply(scan, "stretch"), [[0, 75], [150, 255]])


    def test_steps_chain(scan):
        assert_array_equal(apply(scan, "threshold 100 | invert"), [[255, 255], [0, 0]])


    def test_crop():
        assert apply(np.zeros((6, 8), np.uint8), "crop 2").shape == (2, 4)


    def test_unknown_step(scan):
        with pytest.raises(ValueError, match="blur"):
            apply(scan, "blur 3")


    def test_only_eight_bit_images(scan):
        with pytest.raises(TypeError):
            apply(scan.astype(float), "invert")
right:
  darkroom/steps.py: |
    import numpy as np


    def invert(image):
        return 255 - image


    def threshold(image, level):
        return np.where(image >= level, 255, 0).astype(np.uint8)


    def crop(image, margin):
        height, width = image.shape
        if margin < 0 or 2 * margin >= min(height, width):
            raise ValueError("margin does not fit the image")
        return image[margin : height - margin, margin : width - margin]


    def stretch(image):
        """Spread the tones over the full range."""
        low, high = int(image.min()), int(image.max())
        if low == high:
            return image
        return np.rint((image.astype(float) - low) * 255 / (high - low)).astype(np.uint8)


    def brighten(image, amount):
        return np.clip(image.astype(int) + amount, 0, 255).astype(np.uint8)


    STEPS = {
        "invert": invert,
        "threshold": threshold,
        "crop": crop,
        "stretch": stretch,
        "brighten": brighten,
    }
  tests/test_recipe.py: |
    import numpy as np
    import pytest
    from numpy.testing import assert_array_equal

    from darkroom.recipe import apply


    @pytest.fixture
    def scan():
        return np.array([[10, 60], [110, 180]], dtype=np.uint8)


    def test_invert(scan):
        assert_array_equal(apply(scan, "invert"), [[245, 195], [145, 75]])


    def test_stretch(scan):
        assert_array_equal(apply(scan, "stretch"), [[0, 75], [150, 255]])


    def test_steps_chain(scan):
        assert_array_equal(apply(scan, "threshold 100 | invert"), [[255, 255], [0, 0]])


    def test_crop():
        assert apply(np.zeros((6, 8), np.uint8), "crop 2").shape == (2, 4)


    def test_unknown_step(scan):
        with pytest.raises(ValueError, match="blur"):
            apply(scan, "blur 3")


    def test_only_eight_bit_images(scan):
        with pytest.raises(TypeError):
            apply(scan.astype(float), "invert")


    def test_brighten(scan):
        result = apply(scan, "brighten 40")
        assert_array_equal(result, [[50, 100], [150, 220]])
        assert result.dtype == np.uint8
        assert scan[0, 0] == 10
wrong:
  darkroom/steps.py: |
    import numpy as np


    def invert(image):
        return 255 - image


    def threshold(image, level):
        return np.where(image >= level, 255, 0).astype(np.uint8)


    def crop(image, margin):
        height, width = image.shape
        if margin < 0 or 2 * margin >= min(height, width):
            raise ValueError("margin does not fit the image")
        return image[margin : height - margin, margin : width - margin]


    def stretch(image):
        """Spread the tones over the full range."""
        low, high = int(image.min()), int(image.max())
        if low == high:
            return image
        return np.rint((image.astype(float) - low) * 255 / (high - low)).astype(np.uint8)


    def brighten(image, amount):
        return np.clip(image + amount, 0, 255).astype(np.uint8)


    STEPS = {
        "invert": invert,
        "threshold": threshold,
        "crop": crop,
        "stretch": stretch,
        "brighten": brighten,
    }
  tests/test_recipe.py: |
    import numpy as np
    import pytest
    from numpy.testing import assert_array_equal

    from darkroom.recipe import apply


    @pytest.fixture
    def scan():
        return np.array([[10, 60], [110, 180]], dtype=np.uint8)


    def test_invert(scan):
        assert_array_equal(apply(scan, "invert"), [[245, 195], [145, 75]])


    def test_stretch(scan):
        assert_array_equal(apply(scan, "stretch"), [[0, 75], [150, 255]])


    def test_steps_chain(scan):
        assert_array_equal(apply(scan, "threshold 100 | invert"), [[255, 255], [0, 0]])


    def test_crop():
        assert apply(np.zeros((6, 8), np.uint8), "crop 2").shape == (2, 4)


    def test_unknown_step(scan):
        with pytest.raises(ValueError, match="blur"):
            apply(scan, "blur 3")


    def test_only_eight_bit_images(scan):
        with pytest.raises(TypeError):
            apply(scan.astype(float), "invert")


    def test_brighten(scan):
        result = apply(scan, "brighten 40")
        assert_array_equal(result, [[50, 100], [150, 220]])
        assert result.dtype == np.uint8
        assert scan[0, 0] == 10
