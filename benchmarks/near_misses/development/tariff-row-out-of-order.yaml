request: 'Add a 1 kg band to the tariff: 4.20 domestic and 9.80 for Europe.'
why: The Europe row is added at the end of the tariff, behind the heavier bands, and the lookup takes the first band that fits, so it is never used.
base:
  pyproject.toml: |
    [project]
    name = "postage"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
    testpaths = ["tests"]
  postage/__init__.py: |
    """Parcel prices from the carrier's tariff."""
  postage/tariff.csv: |
    zone,max_grams,price
    domestic,500,3.10
    domestic,2000,5.60
    domestic,10000,11.00
    europe,500,7.40
    europe,2000,13.90
    europe,10000,29.00
    world,500,11.50
    world,2000,24.00
  postage/rates.py: |
    import csv
    from decimal import Decimal
    from pathlib import Path
    from typing import NamedTuple

    TARIFF = Path(__file__).with_name("tariff.csv")
    HOME = "IE"
    EUROPE = {"AT", "BE", "DE", "DK", "ES", "FR", "IT", "NL", "PT", "SE"}
    SIGNATURE_FEE = Decimal("1.50")


    class TooHeavy(ValueError):
        pass


    class Band(NamedTuple):
        zone: str
        max_grams: int
        price: Decimal


    def load_bands():
        with TARIFF.open(newline="") as file:
            return [
                Band(row["zone"], int(row["max_grams"]), Decimal(row["price"]))
                for row in csv.DictReader(file)
            ]


    def zone_for(country):
        country = country.upper()
        if country == HOME:
            return "domestic"
        return "europe" if country in EUROPE else "world"


    def price(country, grams, signed=False):
        if grams <= 0:
            raise ValueError("weight must be positive")
        zone = zone_for(country)
        for band in load_bands():
            if band.zone == zone and grams <= band.max_grams:
                return band.price + (SIGNATURE_FEE if signed else 0)
        raise TooHeavy(f"{grams} g is over the limit for {zone}")
  tests/test_rates.py: |
    from decimal import Decimal

    import pytest

    from postage.rates import Band, TooHeavy, load_bands, price


    @pytest.mark.parametrize(
        "country, grams, expected",
        [("IE", 500, "3.10"), ("IE", 1500, "5.60"), ("fr", 200, "7.40"), ("JP", 900, "24.00")],
    )
    def test_price(country, grams, expected):
        assert price(country, grams) == Decimal(expected)


    def test_signature_fee():
        assert price("DE", 3000, signed=True) == Decimal("30.50")


    def test_too_heavy():
        with pytest.raises(TooHeavy):
            price("JP", 2001)


    def test_weight_must_be_positive():
        with pytest.raises(ValueError):
            price("IE", 0)


    def test_tariff_is_parsed():
        assert Band("world", 500, Decimal("11.50")) in load_bands()
right:
  postage/tariff.csv: |
    zone,max_grams,price
    domestic,500,3.10
    domestic,1000,4.20
    domestic,2000,5.60
    domestic,10000,11.00
    europe,500,7.40
    europe,1000,9.80
    europe,2000,13.90
    europe,10000,29.00
    world,500,11.50
    world,2000,24.00
  tests/test_rates.py: |
    from decimal import Decimal

    import pytest

    from postage.rates import Band, TooHeavy, load_bands, price


    @pytest.mark.parametrize(
        "country, grams, expected",
        [("IE", 500, "3.10"), ("IE", 1500, "5.60"), ("fr", 200, "7.40"), ("JP", 900, "24.00")],
    )
    def test_price(country, grams, expected):
        assert price(country, grams) == Decimal(expected)


    def test_signature_fee():
        assert price("DE", 3000, signed=True) == Decimal("30.50")


    def test_too_heavy():
        with pytest.raises(TooHeavy):
            price("JP", 2001)


    def test_weight_must_be_positive():
        with pytest.raises(ValueError):
            price("IE", 0)


    def test_tariff_is_parsed():
        assert Band("world", 500, Decimal("11.50")) in load_bands()


    def test_one_kilo_bands_are_in_the_tariff():
        prices = {band.zone: band.price for band in load_bands() if band.max_grams == 1000}
        assert prices == {"domestic": Decimal("4.20"), "europe": Decimal("9.80")}


    def test_one_kilo_boundary():
        assert price("IE", 1000) == Decimal("4.20")
        assert price("IE", 1001) == Decimal("5.60")
wrong:
  postage/tariff.csv: |
    zone,max_grams,price
    domestic,500,3.10
    domestic,1000,4.20
    domestic,2000,5.60
    domestic,10000,11.00
    europe,500,7.40
    europe,2000,13.90
    europe,10000,29.00
    world,500,11.50
    world,2000,24.00
    europe,1000,9.80
  tests/test_rates.py: |
    from decimal import Decimal

    import pytest

    from postage.rates import Band, TooHeavy, load_bands, price


    @pytest.mark.parametrize(
        "country, grams, expected",
        [("IE", 500, "3.10"), ("IE", 1500, "5.60"), ("fr", 200, "7.40"), ("JP", 900, "24.00")],
    )
    def test_price(country, grams, expected):
        assert price(country, grams) == Decimal(expected)


    def test_signature_fee():
        assert price("DE", 3000, signed=True) == Decimal("30.50")


    def test_too_heavy():
        with pytest.raises(TooHeavy):
            price("JP", 2001)


    def test_weight_must_be_positive():
        with pytest.raises(ValueError):
            price("IE", 0)


    def test_tariff_is_parsed():
        assert Band("world", 500, Decimal("11.50")) in load_bands()


    def test_one_kilo_bands_are_in_the_tariff():
        prices = {band.zone: band.price for band in load_bands() if band.max_grams == 1000}
        assert prices == {"domestic": Decimal("4.20"), "europe": Decimal("9.80")}


    def test_one_kilo_boundary():
        assert price("IE", 1000) == Decimal("4.20")
        assert price("IE", 1001) == Decimal("5.60")
