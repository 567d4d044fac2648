request: Cache forecasts for ten minutes, so that repeated page loads do not call the provider each time.
why: The cache is keyed on the city alone, so a request in other units gets the cached temperatures in the wrong units.
base:
  pyproject.toml: |
    [project]
    name = "skycast"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
    testpaths = ["tests"]
  skycast/__init__.py: |
    """Forecast summaries for the intranet home page."""
  skycast/service.py: |
    import time
    from dataclasses import dataclass

    SYMBOLS = {"metric": "C", "imperial": "F"}


    class Unavailable(Exception):
        pass


    @dataclass(frozen=True)
    class Forecast:
        low: int
        high: int
        sky: str
        fetched_at: float


    class ForecastService:
        def __init__(self, provider, clock=time.time):
            self.provider = provider
            self.clock = clock

        def forecast(self, city, units="metric"):
            if units not in SYMBOLS:
                raise ValueError(f"unknown units: {units}")
            city = city.strip().lower()
            return self._fetch(city, units)

        def _fetch(self, city, units):
            try:
                data = self.provider.get(city=city, units=units)
            except ConnectionError as error:
                raise Unavailable(city) from error
            return Forecast(round(data["min"]), round(data["max"]), data["sky"], self.clock())
  skycast/widget.py: |
    from .service import SYMBOLS, Unavailable


    def headline(service, city, units="metric"):
        try:
            forecast = service.forecast(city, units)
        except Unavailable:
            return f"{city}: no forecast"
        return f"{city}: {forecast.sky}, {forecast.low} to {forecast.high} {SYMBOLS[units]}"
  tests/test_forecast.py: |
    from unittest.mock import Mock

    import pytest

    from skycast.service import ForecastService
    from skycast.widget import headline


    @pytest.fixture
    def service():
        provider = Mock()
        provider.get.return_value = {"min": 4.4, "max": 11.6, "sky": "cloudy"}
        return ForecastService(provider, clock=Mock(return_value=1000))


    def test_headline(service):
        assert headline(service, "Northport") == "Northport: cloudy, 4 to 12 C"


    def test_city_and_units_reach_the_provider(service):
        service.forecast(" Northport ", "imperial")
        service.provider.get.assert_called_once_with(city="northport", units="imperial")


    def test_unknown_units(service):
        with pytest.raises(ValueError):
            service.forecast("Northport", "kelvin")


    def test_provider_outage(service):
        service.provider.get.side_effect = ConnectionError
        assert headline(service, "Northport") == "Northport: no forecast"
right:
  skycast/service.py: |
    import time
    from dataclasses import dataclass

    SYMBOLS = {"metric": "C", "imperial": "F"}
    CACHE_SECONDS = 600


    class Unavailable(Exception):
        pass


    @dataclass(frozen=True)
    class Forecast:
        low: int
        high: int
        sky: str
        fetched_at: float


    class ForecastService:
        def __init__(self, provider, clock=time.time):
            self.provider = provider
            self.clock = clock
            self._cache = {}

        def forecast(self, city, units="metric"):
            if units not in SYMBOLS:
                raise ValueError(f"unknown units: {units}")
            city = city.strip().lower()
            cached = self._cache.get((city, units))
            if cached is None or self.clock() - cached.fetched_at >= CACHE_SECONDS:
                cached = self._cache[city, units] = self._fetch(city, units)
            return cached

        def _fetch(self, city, units):
            try:
                data = self.provider.get(city=city, units=units)
            except ConnectionError as error:
                raise Unavailable(city) from error
            return Forecast(round(data["min"]), round(data["max"]), data["sky"], self.clock())
  tests/test_forecast.py: |
    from unittest.mock import Mock

    import pytest

    from skycast.service import ForecastService
    from skycast.widget import headline


    @pytest.fixture
    def service():
        provider = Mock()
        provider.get.return_value = {"min": 4.4, "max": 11.6, "sky": "cloudy"}
        return ForecastService(provider, clock=Mock(return_value=1000))


    def test_headline(service):
        assert headline(service, "Northport") == "Northport: cloudy, 4 to 12 C"


    def test_city_and_units_reach_the_provider(service):
        service.forecast(" Northport ", "imperial")
        service.provider.get.assert_called_once_with(city="northport", units="imperial")


    def test_unknown_units(service):
        with pytest.raises(ValueError):
            service.forecast("Northport", "kelvin")


    def test_provider_outage(service):
        service.provider.get.side_effect = ConnectionError
        assert headline(service, "Northport") == "Northport: no forecast"


    def test_each_city_is_fetched_once(service):
        for city in ["Northport", "Southvale", "northport"]:
            service.forecast(city)
        assert service.provider.get.call_count == 2


    @pytest.mark.parametrize("elapsed, calls", [(599, 1), (600, 2)])
    def test_cache_expires(service, elapsed, calls):
        service.forecast("Northport")
        service.clock.return_value += elapsed
        service.forecast("Northport")
        assert service.provider.get.call_count == calls
wrong:
  skycast/service.py: |
    import time
    from dataclasses import dataclass

    SYMBOLS = {"metric": "C", "imperial": "F"}
    CACHE_SECONDS = 600


    class Unavailable(Exception):
        pass


    @dataclass(frozen=True)
    class Forecast:
        low: int
        high: int
        sky: str
        fetched_at: float


    class ForecastService:
        def __init__(self, provider, clock=time.time):
            self.provider = provider
            self.clock = clock
            self._cache = {}

        def forecast(self, city, units="metric"):
            if units not in SYMBOLS:
                raise ValueError(f"unknown units: {units}")
            city = city.strip().lower()
            cached = self._cache.get(city)
            if cached is None or self.clock() - cached.fetched_at >= CACHE_SECONDS:
                cached = self._cache[city] = self._fetch(city, units)
            return cached

        def _fetch(self, city, units):
            try:
                data = self.provider.get(city=city, units=units)
            except ConnectionError as error:
                raise Unavailable(city) from error
            return Forecast(round(data["min"]), round(data["max"]), data["sky"], self.clock())
  tests/test_forecast.py: |
    from unittest.mock import Mock

    import pytest

    from skycast.service import ForecastService
    from skycast.widget import headline


    @pytest.fixture
    def service():
        provider = Mock()
        provider.get.return_value = {"min": 4.4, "max": 11.6, "sky": "cloudy"}
        return ForecastService(provider, clock=Mock(return_value=1000))


    def test_headline(service):
        assert headline(service, "Northport") == "Northport: cloudy, 4 to 12 C"


    def test_city_and_units_reach_the_provider(service):
        service.forecast(" Northport ", "imperial")
        service.provider.get.assert_called_once_with(city="northport", units="imperial")


    def test_unknown_units(service):
        with pytest.raises(ValueError):
            service.forecast("Northport", "kelvin")


    def test_provider_outage(service):
        service.provider.get.side_effect = ConnectionError
        assert headline(service, "Northport") == "Northport: no forecast"


    def test_each_city_is_fetched_once(service):
        for city in ["Northport", "Southvale", "northport"]:
            service.forecast(city)
        assert service.provider.get.call_count == 2


    @pytest.mark.parametrize("elapsed, calls", [(599, 1), (600, 2)])
    def test_cache_expires(service, elapsed, calls):
        service.forecast("Northport")
        service.clock.return_value += elapsed
        service.forecast("Northport")
        assert service.provider.get.call_count == calls
