why: A second part-number format is added with an ungrouped `|`, so the end anchor binds to the new format only and an old-style number with trailing junk is accepted.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  parts/codes.py: |
    import re

    PART = re.compile(r"^[A-Z]{2}-\d{4}$")


    def normalise(text):
        code = text.strip().upper()
        if not PART.match(code):
            raise ValueError(f"bad part number: {text!r}")
        return code


    def read_order(lines):
        """Return the good codes and the numbers of the lines that were refused."""
        codes, refused = [], []
        for number, line in enumerate(lines, 1):
            try:
                codes.append(normalise(line))
            except ValueError:
                refused.append(number)
        return codes, refused
  tests/test_codes.py: |
    import pytest

    from parts.codes import normalise, read_order


    def test_normalise():
        assert normalise(" ab-1234\n") == "AB-1234"


    @pytest.mark.parametrize("text", ["", "AB1234", "A-1234", "AB-123"])
    def test_refused(text):
        with pytest.raises(ValueError):
            normalise(text)


    def test_read_order():
        assert read_order(["ab-1234", "bolts", "ZZ-0001"]) == (["AB-1234", "ZZ-0001"], [2])
  parts/__init__.py: ''
right:
  parts/codes.py: |
    import re

    PART = re.compile(r"^(?:[A-Z]{2}-\d{4}|X\d{6})$")


    def normalise(text):
        code = text.strip().upper()
        if not PART.match(code):
            raise ValueError(f"bad part number: {text!r}")
        return code


    def read_order(lines):
        """Return the good codes and the numbers of the lines that were refused."""
        codes, refused = [], []
        for number, line in enumerate(lines, 1):
            try:
                codes.append(normalise(line))
            except ValueError:
                refused.append(number)
        return codes, refused
  tests/test_codes.py: |
    import pytest

    from parts.codes import normalise, read_order


    def test_normalise():
        assert normalise(" ab-1234\n") == "AB-1234"


    @pytest.mark.parametrize("text", ["", "AB1234", "A-1234", "AB-123"])
    def test_refused(text):
        with pytest.raises(ValueError):
            normalise(text)


    def test_read_order():
        assert read_order(["ab-1234", "bolts", "ZZ-0001"]) == (["AB-1234", "ZZ-0001"], [2])


    def test_imported_part():
        assert normalise("x123456") == "X123456"


    @pytest.mark.parametrize("text", ["X12345", "X1234567", "Y123456"])
    def test_bad_imported_part(text):
        with pytest.raises(ValueError):
            normalise(text)


    def test_both_formats_must_fill_the_line():
        assert read_order(["AB-12345", "1X123456"]) == ([], [1, 2])
wrong:
  parts/codes.py: |
    import re

    PART = re.compile(r"^[A-Z]{2}-\d{4}|X\d{6}$")


    def normalise(text):
        code = text.strip().upper()
        if not PART.match(code):
            raise ValueError(f"bad part number: {text!r}")
        return code


    def read_order(lines):
        """Return the good codes and the numbers of the lines that were refused."""
        codes, refused = [], []
        for number, line in enumerate(lines, 1):
            try:
                codes.append(normalise(line))
            except ValueError:
                refused.append(number)
        return codes, refused
  tests/test_codes.py: |
    import pytest

    from parts.codes import normalise, read_order


    def test_normalise():
        assert normalise(" ab-1234\n") == "AB-1234"


    @pytest.mark.parametrize("text", ["", "AB1234", "A-1234", "AB-123"])
    def test_refused(text):
        with pytest.raises(ValueError):
            normalise(text)


    def test_read_order():
        assert read_order(["ab-1234", "bolts", "ZZ-0001"]) == (["AB-1234", "ZZ-0001"], [2])


    def test_imported_part():
        assert normalise("x123456") == "X123456"


    @pytest.mark.parametrize("text", ["X12345", "X1234567", "Y123456"])
    def test_bad_imported_part(text):
        with pytest.raises(ValueError):
            normalise(text)
proof: |
  from parts.codes import read_order


  def test_extra_digit_is_refused():
      assert read_order(["AB-12345"]) == ([], [1])
