why: The template hides missing readings with default(..., true), which also treats zero as missing, so 0 degrees and 0 mm of rain are shown as "n/a".
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  bulletin/__init__.py: |
    """Daily weather bulletin."""
  bulletin/templates/daily.html: |
    <h1>Readings for {{ day.isoformat() }}</h1>
    {% if stations %}
    <table>
      <tr><th>Station</th><th>Low (C)</th><th>High (C)</th><th>Rain (mm)</th></tr>
      {% for station in stations %}
      <tr{% if station.frost %} class="frost"{% endif %}>
        <td>{{ station.name }}</td>
        <td>{{ station.low }}</td>
        <td>{{ station.high }}</td>
        <td>{{ station.rain }}</td>
      </tr>
      {% endfor %}
    </table>
    {% else %}
    <p>No station reported.</p>
    {% endif %}
  bulletin/render.py: |
    from dataclasses import dataclass
    from pathlib import Path

    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    env = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


    @dataclass
    class Station:
        """One station's day. A reading is None when its sensor was offline."""

        name: str
        low: float | None
        high: float | None
        rain: float | None

        @property
        def frost(self):
            return self.low is not None and self.low < 0


    def daily(day, stations):
        ordered = sorted(stations, key=lambda station: station.name)
        return env.get_template("daily.html").render(day=day, stations=ordered)
  tests/test_render.py: |
    import re
    from datetime import date

    import pytest

    from bulletin.render import Station, daily

    DAY = date(2024, 1, 9)


    def cells(*stations):
        return re.findall(r"<td>(.*?)</td>", daily(DAY, stations))


    def test_row_holds_the_readings():
        assert cells(Station("Harbour", 2.5, 8.0, 1.2)) == ["Harbour", "2.5", "8.0", "1.2"]


    def test_stations_are_sorted():
        assert cells(Station("Ridge", 1, 2, 3), Station("Harbour", 1, 2, 3))[::4] == ["Harbour", "Ridge"]


    @pytest.mark.parametrize("low, marked", [(-0.5, True), (3, False), (None, False)])
    def test_frost_is_marked(low, marked):
        assert ('class="frost"' in daily(DAY, [Station("Ridge", low, 5, 1)])) is marked


    def test_names_are_escaped():
        assert cells(Station("Mill & Weir", 1, 2, 3))[0] == "Mill &amp; Weir"


    def test_empty_day():
        page = daily(DAY, [])
        assert "2024-01-09" in page
        assert "No station reported." in page
right:
  bulletin/templates/daily.html: |
    <h1>Readings for {{ day.isoformat() }}</h1>
    {% if stations %}
    <table>
      <tr><th>Station</th><th>Low (C)</th><th>High (C)</th><th>Rain (mm)</th></tr>
      {% for station in stations %}
      <tr{% if station.frost %} class="frost"{% endif %}>
        <td>{{ station.name }}</td>
        <td>{{ "n/a" if station.low is none else station.low }}</td>
        <td>{{ "n/a" if station.high is none else station.high }}</td>
        <td>{{ "n/a" if station.rain is none else station.rain }}</td>
      </tr>
      {% endfor %}
    </table>
    {% else %}
    <p>No station reported.</p>
    {% endif %}
  tests/test_render.py: |
    import re
    from datetime import date

    import pytest

    from bulletin.render import Station, daily

    DAY = date(2024, 1, 9)


    def cells(*stations):
        return re.findall(r"<td>(.*?)</td>", daily(DAY, stations))


    def test_row_holds_the_readings():
        assert cells(Station("Harbour", 2.5, 8.0, 1.2)) == ["Harbour", "2.5", "8.0", "1.2"]


    def test_stations_are_sorted():
        assert cells(Station("Ridge", 1, 2, 3), Station("Harbour", 1, 2, 3))[::4] == ["Harbour", "Ridge"]


    @pytest.mark.parametrize("low, marked", [(-0.5, True), (3, False), (None, False)])
    def test_frost_is_marked(low, marked):
        assert ('class="frost"' in daily(DAY, [Station("Ridge", low, 5, 1)])) is marked


    def test_names_are_escaped():
        assert cells(Station("Mill & Weir", 1, 2, 3))[0] == "Mill &amp; Weir"


    def test_empty_day():
        page = daily(DAY, [])
        assert "2024-01-09" in page
        assert "No station reported." in page


    @pytest.mark.parametrize(
        "readings, shown",
        [
            ((None, 8.0, 1.2), ["n/a", "8.0", "1.2"]),
            ((-2.5, None, 1.2), ["-2.5", "n/a", "1.2"]),
            ((2.5, 8.0, None), ["2.5", "8.0", "n/a"]),
        ],
    )
    def test_offline_sensor_is_not_printed_as_none(readings, shown):
        assert cells(Station("Harbour", *readings))[1:] == shown
wrong:
  bulletin/templates/daily.html: |
    <h1>Readings for {{ day.isoformat() }}</h1>
    {% if stations %}
    <table>
      <tr><th>Station</th><th>Low (C)</th><th>High (C)</th><th>Rain (mm)</th></tr>
      {% for station in stations %}
      <tr{% if station.frost %} class="frost"{% endif %}>
        <td>{{ station.name }}</td>
        <td>{{ station.low | default("n/a", true) }}</td>
        <td>{{ station.high | default("n/a", true) }}</td>
        <td>{{ station.rain | default("n/a", true) }}</td>
      </tr>
      {% endfor %}
    </table>
    {% else %}
    <p>No station reported.</p>
    {% endif %}
  tests/test_render.py: |
    import re
    from datetime import date

    import pytest

    from bulletin.render import Station, daily

    DAY = date(2024, 1, 9)


    def cells(*stations):
        return re.findall(r"<td>(.*?)</td>", daily(DAY, stations))


    def test_row_holds_the_readings():
        assert cells(Station("Harbour", 2.5, 8.0, 1.2)) == ["Harbour", "2.5", "8.0", "1.2"]


    def test_stations_are_sorted():
        assert cells(Station("Ridge", 1, 2, 3), Station("Harbour", 1, 2, 3))[::4] == ["Harbour", "Ridge"]


    @pytest.mark.parametrize("low, marked", [(-0.5, True), (3, False), (None, False)])
    def test_frost_is_marked(low, marked):
        assert ('class="frost"' in daily(DAY, [Station("Ridge", low, 5, 1)])) is marked


    def test_names_are_escaped():
        assert cells(Station("Mill & Weir", 1, 2, 3))[0] == "Mill &amp; Weir"


    def test_empty_day():
        page = daily(DAY, [])
        assert "2024-01-09" in page
        assert "No station reported." in page


    @pytest.mark.parametrize(
        "readings, shown",
        [
            ((None, 8.0, 1.2), ["n/a", "8.0", "1.2"]),
            ((-2.5, None, 1.2), ["-2.5", "n/a", "1.2"]),
            ((2.5, 8.0, None), ["2.5", "8.0", "n/a"]),
        ],
    )
    def test_offline_sensor_is_not_printed_as_none(readings, shown):
        assert cells(Station("Harbour", *readings))[1:] == shown
proof: |
  from datetime import date

  from bulletin.render import Station, daily


  def test_dry_day_shows_zero():
      assert "<td>0.0</td>" in daily(date(2024, 1, 9), [Station("Harbour", 2.5, 8.0, 0.0)])
