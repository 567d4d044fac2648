request: Charge the islands rate for the Isle of Wight, postcodes PO30 to PO41.
why: The shortened patterns PO3* and PO4* also match the mainland districts PO3 and PO4, which are now charged the islands rate.
base:
  pyproject.toml: |
    [project]
    name = "parcels"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
    testpaths = ["tests"]
  parcels/__init__.py: |
    """Postage quotes by postcode."""
  parcels/zones.csv: |
    pattern,zone
    HS*,islands
    ZE*,islands
    KW1[5-7],islands
    IV*,highlands
    KW*,highlands
    *,mainland
  parcels/rates.json: |
    {
      "mainland": {"first_kg": 350, "extra_kg": 80},
      "highlands": {"first_kg": 600, "extra_kg": 120},
      "islands": {"first_kg": 900, "extra_kg": 200}
    }
  parcels/quote.py: |
    import csv
    import json
    import math
    import re
    from fnmatch import fnmatchcase
    from pathlib import Path

    HERE = Path(__file__).parent
    POSTCODE = re.compile(r"([A-Z]{1,2}\d[A-Z\d]?)\d[A-Z]{2}")


    def district(postcode):
        match = POSTCODE.fullmatch(postcode.upper().replace(" ", ""))
        if not match:
            raise ValueError(f"not a postcode: {postcode}")
        return match.group(1)


    def zone(postcode):
        """The zone of the first row whose pattern matches the district."""
        code = district(postcode)
        with open(HERE / "zones.csv", newline="") as handle:
            return next(row["zone"] for row in csv.DictReader(handle) if fnmatchcase(code, row["pattern"]))


    def price_in_pence(postcode, grams):
        if grams <= 0:
            raise ValueError("weight must be positive")
        rate = json.loads((HERE / "rates.json").read_text())[zone(postcode)]
        return rate["first_kg"] + (math.ceil(grams / 1000) - 1) * rate["extra_kg"]
  tests/test_quote.py: |
    import pytest

    from parcels.quote import price_in_pence, zone


    @pytest.mark.parametrize(
        "postcode, expected",
        [
            ("M1 1AA", "mainland"),
            ("iv23aa", "highlands"),
            ("KW1 4AA", "highlands"),
            ("KW15 1AA", "islands"),
            ("ZE1 0AA", "islands"),
        ],
    )
    def test_zone(postcode, expected):
        assert zone(postcode) == expected


    @pytest.mark.parametrize("grams, pence", [(1, 350), (1000, 350), (1001, 430)])
    def test_weight_steps(grams, pence):
        assert price_in_pence("M1 1AA", grams) == pence


    @pytest.mark.parametrize("postcode, grams", [("12345", 100), ("M1 1AA", 0)])
    def test_bad_input(postcode, grams):
        with pytest.raises(ValueError):
            price_in_pence(postcode, grams)
right:
  tests/test_quote.py: |
    import pytest

    from parcels.quote import price_in_pence, zone


    @pytest.mark.parametrize(
        "postcode, expected",
        [
            ("M1 1AA", "mainland"),
            ("iv23aa", "highlands"),
            ("KW1 4AA", "highlands"),
            ("KW15 1AA", "islands"),
            ("ZE1 0AA", "islands"),
            ("PO30 1AA", "islands"),
            ("PO36 8AA", "islands"),
            ("PO41 0AA", "islands"),
            ("PO1 2AA", "mainland"),
            ("PO22 6AA", "mainland"),
        ],
    )
    def test_zone(postcode, expected):
        assert zone(postcode) == expected


    @pytest.mark.parametrize("grams, pence", [(1, 350), (1000, 350), (1001, 430)])
    def test_weight_steps(grams, pence):
        assert price_in_pence("M1 1AA", grams) == pence


    @pytest.mark.parametrize("postcode, grams", [("12345", 100), ("M1 1AA", 0)])
    def test_bad_input(postcode, grams):
        with pytest.raises(ValueError):
            price_in_pence(postcode, grams)
  parcels/zones.csv: |
    pattern,zone
    HS*,islands
    ZE*,islands
    KW1[5-7],islands
    PO3[0-9],islands
    PO4[01],islands
    IV*,highlands
    KW*,highlands
    *,mainland
wrong:
  tests/test_quote.py: |
    import pytest

    from parcels.quote import price_in_pence, zone


    @pytest.mark.parametrize(
        "postcode, expected",
        [
            ("M1 1AA", "mainland"),
            ("iv23aa", "highlands"),
            ("KW1 4AA", "highlands"),
            ("KW15 1AA", "islands"),
            ("ZE1 0AA", "islands"),
            ("PO30 1AA", "islands"),
            ("PO36 8AA", "islands"),
            ("PO41 0AA", "islands"),
            ("PO1 2AA", "mainland"),
            ("PO22 6AA", "mainland"),
        ],
    )
    def test_zone(postcode, expected):
        assert zone(postcode) == expected


    @pytest.mark.parametrize("grams, pence", [(1, 350), (1000, 350), (1001, 430)])
    def test_weight_steps(grams, pence):
        assert price_in_pence("M1 1AA", grams) == pence


    @pytest.mark.parametrize("postcode, grams", [("12345", 100), ("M1 1AA", 0)])
    def test_bad_input(postcode, grams):
        with pytest.raises(ValueError):
            price_in_pence(postcode, grams)
  parcels/zones.csv: |
    pattern,zone
    HS*,islands
    ZE*,islands
    KW1[5-7],islands
    PO3*,islands
    PO4*,islands
    IV*,highlands
    KW*,highlands
    *,mainland
