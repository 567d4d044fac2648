why: The placeholder {id} is renamed {order} in the code and the English messages, but one French message keeps the old name, so it raises KeyError.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  notices/messages.json: |
    {
      "en": {
        "shipped": "Order {id} is on its way.",
        "delayed": "Order {id} is {days} days late."
      },
      "fr": {
        "shipped": "La commande {id} est en route.",
        "delayed": "Retard de {days} jours pour la commande {id}."
      }
    }
  notices/text.py: |
    import json
    from importlib.resources import files

    MESSAGES = json.loads(files("notices").joinpath("messages.json").read_text(encoding="utf-8"))


    def notice(order, language="en"):
        catalogue = MESSAGES.get(language, MESSAGES["en"])
        days = order.get("days_late", 0)
        template = catalogue["delayed" if days else "shipped"]
        return template.format(id=order["id"], days=days)
  tests/test_text.py: |
    import pytest

    from notices.text import notice


    @pytest.mark.parametrize(
        "language, text",
        [("en", "Order 41 is on its way."), ("fr", "La commande 41 est en route."), ("sv", "Order 41 is on its way.")],
    )
    def test_shipped(language, text):
        assert notice({"id": 41}, language) == text


    def test_delayed():
        assert notice({"id": 41, "days_late": 2}) == "Order 41 is 2 days late."
  notices/__init__.py: ''
right:
  notices/text.py: |
    import json
    from importlib.resources import files

    MESSAGES = json.loads(files("notices").joinpath("messages.json").read_text(encoding="utf-8"))


    def notice(order, language="en"):
        catalogue = MESSAGES.get(language, MESSAGES["en"])
        days = order.get("days_late", 0)
        template = catalogue["delayed" if days else "shipped"]
        return template.format(order=order.get("reference") or order["id"], days=days)
  notices/messages.json: |
    {
      "en": {
        "shipped": "Order {order} is on its way.",
        "delayed": "Order {order} is {days} days late."
      },
      "fr": {
        "shipped": "La commande {order} est en route.",
        "delayed": "Retard de {days} jours pour la commande {order}."
      }
    }
  tests/test_text.py: |
    import pytest

    from notices.text import notice


    @pytest.mark.parametrize(
        "language, text",
        [("en", "Order 41 is on its way."), ("fr", "La commande 41 est en route."), ("sv", "Order 41 is on its way.")],
    )
    def test_shipped(language, text):
        assert notice({"id": 41}, language) == text


    def test_delayed():
        assert notice({"id": 41, "days_late": 2}) == "Order 41 is 2 days late."


    def test_customer_reference_is_preferred():
        assert notice({"id": 41, "reference": "PO-7"}) == "Order PO-7 is on its way."


    @pytest.mark.parametrize("language", ["en", "fr"])
    @pytest.mark.parametrize("days", [0, 2])
    def test_every_message_names_the_order(language, days):
        assert "PO-7" in notice({"id": 41, "reference": "PO-7", "days_late": days}, language)
wrong:
  notices/text.py: |
    import json
    from importlib.resources import files

    MESSAGES = json.loads(files("notices").joinpath("messages.json").read_text(encoding="utf-8"))


    def notice(order, language="en"):
        catalogue = MESSAGES.get(language, MESSAGES["en"])
        days = order.get("days_late", 0)
        template = catalogue["delayed" if days else "shipped"]
        return template.format(order=order.get("reference") or order["id"], days=days)
  notices/messages.json: |
    {
      "en": {
        "shipped": "Order {order} is on its way.",
        "delayed": "Order {order} is {days} days late."
      },
      "fr": {
        "shipped": "La commande {order} est en route.",
        "delayed": "Retard de {days} jours pour la commande {id}."
      }
    }
  tests/test_text.py: |
    import pytest

    from notices.text import notice


    @pytest.mark.parametrize(
        "language, text",
        [("en", "Order 41 is on its way."), ("fr", "La commande 41 est en route."), ("sv", "Order 41 is on its way.")],
    )
    def test_shipped(language, text):
        assert notice({"id": 41}, language) == text


    def test_delayed():
        assert notice({"id": 41, "days_late": 2}) == "Order 41 is 2 days late."


    def test_customer_reference_is_preferred():
        assert notice({"id": 41, "reference": "PO-7"}) == "Order PO-7 is on its way."
proof: |
  from notices.text import notice


  def test_french_delay():
      assert notice({"id": 41, "days_late": 2}, "fr") == "Retard de 2 jours pour la commande 41."
