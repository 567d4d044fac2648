why: The endif of the new optional-extras section is placed after the note, so a quote without extras no longer shows its note.
base:
  pyproject.toml: |
    [project]
    name = "quotes"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
  quotes/__init__.py: |
    """The quotes application."""
  quotes/templates/quote.html: |
    <h1>Quote {{ quote.number }}</h1>
    <table>
    {% for line in quote.lines %}
      <tr><td>{{ line.label }}</td><td>{{ line.cents | money }}</td></tr>
    {% endfor %}
      <tr class="tax"><td>Tax</td><td>{{ quote.tax | money }}</td></tr>
      <tr class="total"><td>Total</td><td>{{ quote.total | money }}</td></tr>
    </table>
    {% if quote.note %}
    <p class="note">{{ quote.note }}</p>
    {% endif %}
    <footer>Valid until {{ quote.valid_until.isoformat() }}</footer>
  quotes/model.py: |
    from dataclasses import dataclass, field
    from datetime import date, timedelta

    TAX_PERCENT = 20


    @dataclass(frozen=True)
    class Line:
        label: str
        cents: int


    @dataclass
    class Quote:
        number: str
        issued: date
        lines: list = field(default_factory=list)
        note: str = ""

        @property
        def net(self):
            return sum(line.cents for line in self.lines)

        @property
        def tax(self):
            return (self.net * TAX_PERCENT + 50) // 100

        @property
        def total(self):
            return self.net + self.tax

        @property
        def valid_until(self):
            return self.issued + timedelta(days=30)
  quotes/render.py: |
    from pathlib import Path

    from jinja2 import Environment, FileSystemLoader

    env = Environment(loader=FileSystemLoader(Path(__file__).parent / "templates"), autoescape=True, trim_blocks=True)
    env.filters["money"] = lambda cents: f"{cents / 100:,.2f}"


    def render(quote):
        return env.get_template("quote.html").render(quote=quote)
  tests/test_render.py: |
    from datetime import date

    import pytest

    from quotes.model import Line, Quote
    from quotes.render import render


    @pytest.fixture
    def quote():
        return Quote("Q-7", date(2023, 3, 1), [Line("Fence panels", 120000), Line("Labour", 30000)])


    def test_lines(quote):
        assert "<td>Fence panels</td><td>1,200.00</td>" in render(quote)


    def test_totals(quote):
        html = render(quote)
        assert "<td>Tax</td><td>300.00</td>" in html
        assert "<td>Total</td><td>1,800.00</td>" in html


    def test_validity(quote):
        assert "Valid until 2023-03-31" in render(quote)


    def test_no_empty_note(quote):
        assert 'class="note"' not in render(quote)


    def test_labels_are_escaped(quote):
        quote.lines.append(Line("Posts <2m", 100))
        assert "Posts &lt;2m" in render(quote)
right:
  quotes/model.py: |
    from dataclasses import dataclass, field
    from datetime import date, timedelta

    TAX_PERCENT = 20


    @dataclass(frozen=True)
    class Line:
        label: str
        cents: int


    @dataclass
    class Quote:
        number: str
        issued: date
        lines: list = field(default_factory=list)
        note: str = ""
        extras: list = field(default_factory=list)  # offered, but not part of the total

        @property
        def net(self):
            return sum(line.cents for line in self.lines)

        @property
        def tax(self):
            return (self.net * TAX_PERCENT + 50) // 100

        @property
        def total(self):
            return self.net + self.tax

        @property
        def valid_until(self):
            return self.issued + timedelta(days=30)
  quotes/templates/quote.html: |
    <h1>Quote {{ quote.number }}</h1>
    <table>
    {% for line in quote.lines %}
      <tr><td>{{ line.label }}</td><td>{{ line.cents | money }}</td></tr>
    {% endfor %}
      <tr class="tax"><td>Tax</td><td>{{ quote.tax | money }}</td></tr>
      <tr class="total"><td>Total</td><td>{{ quote.total | money }}</td></tr>
    </table>
    {% if quote.extras %}
    <h2>Optional extras</h2>
    <ul>
    {% for extra in quote.extras %}
      <li>{{ extra.label }}: {{ extra.cents | money }}</li>
    {% endfor %}
    </ul>
    {% endif %}
    {% if quote.note %}
    <p class="note">{{ quote.note }}</p>
    {% endif %}
    <footer>Valid until {{ quote.valid_until.isoformat() }}</footer>
  tests/test_render.py: |
    from datetime import date

    import pytest

    from quotes.model import Line, Quote
    from quotes.render import render


    @pytest.fixture
    def quote():
        return Quote("Q-7", date(2023, 3, 1), [Line("Fence panels", 120000), Line("Labour", 30000)])


    def test_lines(quote):
        assert "<td>Fence panels</td><td>1,200.00</td>" in render(quote)


    def test_totals(quote):
        html = render(quote)
        assert "<td>Tax</td><td>300.00</td>" in html
        assert "<td>Total</td><td>1,800.00</td>" in html


    def test_validity(quote):
        assert "Valid until 2023-03-31" in render(quote)


    def test_no_empty_note(quote):
        assert 'class="note"' not in render(quote)


    def test_labels_are_escaped(quote):
        quote.lines.append(Line("Posts <2m", 100))
        assert "Posts &lt;2m" in render(quote)


    def test_extras_are_listed_outside_the_total(quote):
        quote.extras = [Line("Gate", 25000), Line("Staining", 9000)]
        html = render(quote)
        assert "<li>Gate: 250.00</li>" in html
        assert "<li>Staining: 90.00</li>" in html
        assert "<td>Total</td><td>1,800.00</td>" in html


    def test_no_extras_heading_without_extras(quote):
        assert "Optional extras" not in render(quote)


    def test_extras_come_before_the_note(quote):
        quote.extras = [Line("Gate", 25000)]
        quote.note = "Access by the side path"
        html = render(quote)
        assert html.index("Optional extras") < html.index("Access by the side path")
wrong:
  quotes/model.py: |
    from dataclasses import dataclass, field
    from datetime import date, timedelta

    TAX_PERCENT = 20


    @dataclass(frozen=True)
    class Line:
        label: str
        cents: int


    @dataclass
    class Quote:
        number: str
        issued: date
        lines: list = field(default_factory=list)
        note: str = ""
        extras: list = field(default_factory=list)  # offered, but not part of the total

        @property
        def net(self):
            return sum(line.cents for line in self.lines)

        @property
        def tax(self):
            return (self.net * TAX_PERCENT + 50) // 100

        @property
        def total(self):
            return self.net + self.tax

        @property
        def valid_until(self):
            return self.issued + timedelta(days=30)
  quotes/templates/quote.html: |
    <h1>Quote {{ quote.number }}</h1>
    <table>
    {% for line in quote.lines %}
      <tr><td>{{ line.label }}</td><td>{{ line.cents | money }}</td></tr>
    {% endfor %}
      <tr class="tax"><td>Tax</td><td>{{ quote.tax | money }}</td></tr>
      <tr class="total"><td>Total</td><td>{{ quote.total | money }}</td></tr>
    </table>
    {% if quote.extras %}
    <h2>Optional extras</h2>
    <ul>
    {% for extra in quote.extras %}
      <li>{{ extra.label }}: {{ extra.cents | money }}</li>
    {% endfor %}
    </ul>
    {% if quote.note %}
    <p class="note">{{ quote.note }}</p>
    {% endif %}
    {% endif %}
    <footer>Valid until {{ quote.valid_until.isoformat() }}</footer>
  tests/test_render.py: |
    from datetime import date

    import pytest

    from quotes.model import Line, Quote
    from quotes.render import render


    @pytest.fixture
    def quote():
        return Quote("Q-7", date(2023, 3, 1), [Line("Fence panels", 120000), Line("Labour", 30000)])


    def test_lines(quote):
        assert "<td>Fence panels</td><td>1,200.00</td>" in render(quote)


    def test_totals(quote):
        html = render(quote)
        assert "<td>Tax</td><td>300.00</td>" in html
        assert "<td>Total</td><td>1,800.00</td>" in html


    def test_validity(quote):
        assert "Valid until 2023-03-31" in render(quote)


    def test_no_empty_note(quote):
        assert 'class="note"' not in render(quote)


    def test_labels_are_escaped(quote):
        quote.lines.append(Line("Posts <2m", 100))
        assert "Posts &lt;2m" in render(quote)


    def test_extras_are_listed_outside_the_total(quote):
        quote.extras = [Line("Gate", 25000), Line("Staining", 9000)]
        html = render(quote)
        assert "<li>Gate: 250.00</li>" in html
        assert "<li>Staining: 90.00</li>" in html
        assert "<td>Total</td><td>1,800.00</td>" in html


    def test_no_extras_heading_without_extras(quote):
        assert "Optional extras" not in render(quote)


    def test_extras_come_before_the_note(quote):
        quote.extras = [Line("Gate", 25000)]
        quote.note = "Access by the side path"
        html = render(quote)
        assert html.index("Optional extras") < html.index("Access by the side path")
proof: |
  from datetime import date

  from quotes.model import Line, Quote
  from quotes.render import render


  def test_note_is_shown():
      assert "Deposit required" in render(Quote("Q", date(2023, 1, 1), [Line("Work", 100)], note="Deposit required"))
