request: Fetch the cities' readings concurrently so that the board no longer waits for each in turn.
why: Readings are collected in completion order and then zipped with the cities, so a slow city is shown with another city's weather.
base:
  pyproject.toml: |
    [project]
    name = "forecast"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
    testpaths = ["tests"]
    asyncio_mode = "auto"
  forecast/__init__.py: |
    """A weather board for several cities."""
  forecast/readings.py: |
    from dataclasses import dataclass


    class Unavailable(Exception):
        """The provider has no reading for a city."""


    @dataclass(frozen=True)
    class Reading:
        celsius: float
        wind_kmh: float

        def describe(self):
            text = f"{self.celsius:.0f} C"
            if self.wind_kmh >= 50:
                text += ", gales"
            return text


    async def read(provider, city):
        try:
            data = await provider.current(city)
        except Unavailable:
            return None
        return Reading(data["kelvin"] - 273.15, data["wind_ms"] * 3.6)
  forecast/board.py: |
    from .readings import read


    async def collect(provider, cities):
        readings = []
        for city in cities:
            readings.append(await read(provider, city))
        return dict(zip(cities, readings))


    async def render(provider, cities):
        readings = await collect(provider, cities)
        lines = []
        for city, reading in readings.items():
            lines.append(f"{city}: {reading.describe() if reading else 'no data'}")
        return lines
  tests/test_board.py: |
    import asyncio

    from forecast.board import render
    from forecast.readings import Unavailable

    DATA = {
        "Oslo": {"kelvin": 275.15, "wind_ms": 15},
        "Rome": {"kelvin": 294.15, "wind_ms": 2},
    }


    class FakeProvider:
        def __init__(self):
            self.active = self.peak = 0

        async def current(self, city):
            self.active += 1
            self.peak = max(self.peak, self.active)
            await asyncio.sleep(0)
            self.active -= 1
            if city not in DATA:
                raise Unavailable(city)
            return DATA[city]


    async def test_board():
        assert await render(FakeProvider(), ["Rome", "Oslo"]) == ["Rome: 21 C", "Oslo: 2 C, gales"]


    async def test_missing_city():
        assert await render(FakeProvider(), ["Lima", "Rome"]) == ["Lima: no data", "Rome: 21 C"]


    async def test_empty_board():
        assert await render(FakeProvider(), []) == []
right:
  tests/test_board.py: |
    import asyncio

    from forecast.board import render
    from forecast.readings import Unavailable

    DATA = {
        "Oslo": {"kelvin": 275.15, "wind_ms": 15},
        "Rome": {"kelvin": 294.15, "wind_ms": 2},
    }


    class FakeProvider:
        def __init__(self):
            self.active = self.peak = 0

        async def current(self, city):
            self.active += 1
            self.peak = max(self.peak, self.active)
            await asyncio.sleep(0)
            self.active -= 1
            if city not in DATA:
                raise Unavailable(city)
            return DATA[city]


    async def test_board():
        assert await render(FakeProvider(), ["Rome", "Oslo"]) == ["Rome: 21 C", "Oslo: 2 C, gales"]


    async def test_missing_city():
        assert await render(FakeProvider(), ["Lima", "Rome"]) == ["Lima: no data", "Rome: 21 C"]


    async def test_empty_board():
        assert await render(FakeProvider(), []) == []


    async def test_requests_overlap():
        provider = FakeProvider()
        await render(provider, ["Rome", "Oslo", "Lima"])
        assert provider.peak == 3
  forecast/board.py: |
    import asyncio

    from .readings import read


    async def collect(provider, cities):
        readings = await asyncio.gather(*(read(provider, city) for city in cities))
        return dict(zip(cities, readings))


    async def render(provider, cities):
        readings = await collect(provider, cities)
        lines = []
        for city, reading in readings.items():
            lines.append(f"{city}: {reading.describe() if reading else 'no data'}")
        return lines
wrong:
  tests/test_board.py: |
    import asyncio

    from forecast.board import render
    from forecast.readings import Unavailable

    DATA = {
        "Oslo": {"kelvin": 275.15, "wind_ms": 15},
        "Rome": {"kelvin": 294.15, "wind_ms": 2},
    }


    class FakeProvider:
        def __init__(self):
            self.active = self.peak = 0

        async def current(self, city):
            self.active += 1
            self.peak = max(self.peak, self.active)
            await asyncio.sleep(0)
            self.active -= 1
            if city not in DATA:
                raise Unavailable(city)
            return DATA[city]


    async def test_board():
        assert await render(FakeProvider(), ["Rome", "Oslo"]) == ["Rome: 21 C", "Oslo: 2 C, gales"]


    async def test_missing_city():
        assert await render(FakeProvider(), ["Lima", "Rome"]) == ["Lima: no data", "Rome: 21 C"]


    async def test_empty_board():
        assert await render(FakeProvider(), []) == []


    async def test_requests_overlap():
        provider = FakeProvider()
        await render(provider, ["Rome", "Oslo", "Lima"])
        assert provider.peak == 3
  forecast/board.py: |
    import asyncio

    from .readings import read


    async def collect(provider, cities):
        tasks = [asyncio.create_task(read(provider, city)) for city in cities]
        readings = []
        for task in asyncio.as_completed(tasks):
            readings.append(await task)
        return dict(zip(cities, readings))


    async def render(provider, cities):
        readings = await collect(provider, cities)
        lines = []
        for city, reading in readings.items():
            lines.append(f"{city}: {reading.describe() if reading else 'no data'}")
        return lines
