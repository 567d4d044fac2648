why: The letter gains a late-fee paragraph, but its endif is placed after the payment details, so tenants who owe no late fee are no longer told how to pay.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  app/__init__.py: |
    """Application package."""
  app/templates/rent_due.txt: |
    Dear {{ tenant }},

    Rent of {{ rent | money }} for {{ unit }} is due on {{ due }}.
    Please pay {{ total | money }}.
    Use account {{ account }} and the reference {{ unit | upper }}.

    The estate office
  app/letters.py: |
    from pathlib import Path

    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    ACCOUNT = "00-11-22 12345678"

    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        undefined=StrictUndefined,
        trim_blocks=True,
    )
    environment.filters["money"] = lambda cents: f"{cents / 100:,.2f}"


    def rent_due(tenant, unit, rent, due, late_fee=0):
        return environment.get_template("rent_due.txt").render(
            tenant=tenant,
            unit=unit,
            rent=rent,
            due=due.isoformat(),
            late_fee=late_fee,
            total=rent + late_fee,
            account=ACCOUNT,
        )
  tests/test_letters.py: |
    from datetime import date

    from app.letters import rent_due


    def letter(**extra):
        return rent_due("Corner Florist", "unit-7", 125000, date(2024, 9, 1), **extra)


    def test_rent_and_date():
        assert letter().startswith("Dear Corner Florist,")
        assert "Rent of 1,250.00 for unit-7 is due on 2024-09-01." in letter()
        assert "Please pay 1,250.00." in letter()


    def test_total_includes_the_late_fee():
        text = letter(late_fee=4000)
        assert "Please pay 1,290.00." in text
        assert "the reference UNIT-7." in text
right:
  app/templates/rent_due.txt: |
    Dear {{ tenant }},

    Rent of {{ rent | money }} for {{ unit }} is due on {{ due }}.
    Please pay {{ total | money }}.
    {% if late_fee %}
    This includes a late fee of {{ late_fee | money }} from last month.
    {% endif %}
    Use account {{ account }} and the reference {{ unit | upper }}.

    The estate office
  tests/test_letters.py: |
    from datetime import date

    from app.letters import rent_due


    def letter(**extra):
        return rent_due("Corner Florist", "unit-7", 125000, date(2024, 9, 1), **extra)


    def test_rent_and_date():
        assert letter().startswith("Dear Corner Florist,")
        assert "Rent of 1,250.00 for unit-7 is due on 2024-09-01." in letter()
        assert "Please pay 1,250.00." in letter()


    def test_total_includes_the_late_fee():
        text = letter(late_fee=4000)
        assert "Please pay 1,290.00." in text
        assert "the reference UNIT-7." in text


    def test_late_fee_is_explained():
        assert "This includes a late fee of 40.00 from last month." in letter(late_fee=4000)


    def test_no_late_fee_is_not_mentioned():
        assert "late fee" not in letter()


    def test_smallest_fee_follows_the_total():
        assert "Please pay 1,250.01.\nThis includes a late fee of 0.01" in letter(late_fee=1)
wrong:
  app/templates/rent_due.txt: |
    Dear {{ tenant }},

    Rent of {{ rent | money }} for {{ unit }} is due on {{ due }}.
    Please pay {{ total | money }}.
    {% if late_fee %}
    This includes a late fee of {{ late_fee | money }} from last month.
    Use account {{ account }} and the reference {{ unit | upper }}.
    {% endif %}

    The estate office
  tests/test_letters.py: |
    from datetime import date

    from app.letters import rent_due


    def letter(**extra):
        return rent_due("Corner Florist", "unit-7", 125000, date(2024, 9, 1), **extra)


    def test_rent_and_date():
        assert letter().startswith("Dear Corner Florist,")
        assert "Rent of 1,250.00 for unit-7 is due on 2024-09-01." in letter()
        assert "Please pay 1,250.00." in letter()


    def test_total_includes_the_late_fee():
        text = letter(late_fee=4000)
        assert "Please pay 1,290.00." in text
        assert "the reference UNIT-7." in text


    def test_late_fee_is_explained():
        assert "This includes a late fee of 40.00 from last month." in letter(late_fee=4000)


    def test_no_late_fee_is_not_mentioned():
        assert "late fee" not in letter()
proof: |
  from datetime import date

  from app.letters import ACCOUNT, rent_due


  def test_every_letter_says_how_to_pay():
      assert ACCOUNT in rent_due("Shop", "unit-1", 1000, date(2024, 9, 1))
