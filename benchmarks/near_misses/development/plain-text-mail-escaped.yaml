why: Autoescaping is switched on for every template, so the plain-text body and subject now carry entities such as &amp; and the tracking link in the text part breaks.
base:
  pyproject.toml: |
    [project]
    name = "courier"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
  courier/__init__.py: |
    """The courier application."""
  courier/templates/shipped.subject.txt: |
    Your order from {{ shop }} is on its way
  courier/templates/shipped.txt: |
    Hello {{ name }},

    We have sent:
    {% for item in items %}
    - {{ item.qty }} x {{ item.title }}
    {% endfor %}

    Track it: {{ link }}
  courier/templates/shipped.html: |
    <p>Hello {{ name }},</p>
    <ul>
    {% for item in items %}
      <li>{{ item.qty }} x {{ item.title }}</li>
    {% endfor %}
    </ul>
    <p><a href="{{ link }}">Track your parcel</a></p>
  courier/mail.py: |
    from email.message import EmailMessage
    from pathlib import Path
    from urllib.parse import urlencode

    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    env = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        undefined=StrictUndefined,
        trim_blocks=True,
    )


    def tracking_link(order):
        query = {"parcel": order["parcel"]}
        if order.get("postcode"):
            query["postcode"] = order["postcode"]
        return "https://track.example.com/?" + urlencode(query)


    def shipped_message(shop, order):
        if not order["items"]:
            raise ValueError("nothing was shipped")
        context = {"shop": shop, "name": order["name"], "items": order["items"], "link": tracking_link(order)}
        message = EmailMessage()
        message["To"] = order["email"]
        message["Subject"] = env.get_template("shipped.subject.txt").render(context)
        message.set_content(env.get_template("shipped.txt").render(context))
        message.add_alternative(env.get_template("shipped.html").render(context), subtype="html")
        return message
  tests/test_mail.py: |
    import unittest

    from courier.mail import shipped_message, tracking_link


    def order(**changes):
        base = {"name": "Ann", "email": "ann@example.com", "parcel": "P1", "items": [{"qty": 2, "title": "Mug"}]}
        return {**base, **changes}


    def part(kind, **changes):
        return shipped_message("the shop", order(**changes)).get_body((kind,)).get_content()


    class ShippedMessageTests(unittest.TestCase):
        def test_headers(self):
            message = shipped_message("the shop", order())
            self.assertEqual(message["To"], "ann@example.com")
            self.assertEqual(message["Subject"], "Your order from the shop is on its way")

        def test_text_part(self):
            self.assertIn("- 2 x Mug\n", part("plain"))
            self.assertIn("https://track.example.com/?parcel=P1", part("plain"))

        def test_html_part(self):
            self.assertIn("<li>2 x Mug</li>", part("html"))

        def test_link_carries_the_postcode(self):
            self.assertTrue(tracking_link(order(postcode="AB1 2CD")).endswith("parcel=P1&postcode=AB1+2CD"))

        def test_empty_shipment(self):
            with self.assertRaises(ValueError):
                shipped_message("the shop", order(items=[]))
right:
  courier/mail.py: |
    from email.message import EmailMessage
    from pathlib import Path
    from urllib.parse import urlencode

    from jinja2 import Environment, FileSystemLoader, StrictUndefined, select_autoescape

    env = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        undefined=StrictUndefined,
        trim_blocks=True,
        autoescape=select_autoescape(["html"]),
    )


    def tracking_link(order):
        query = {"parcel": order["parcel"]}
        if order.get("postcode"):
            query["postcode"] = order["postcode"]
        return "https://track.example.com/?" + urlencode(query)


    def shipped_message(shop, order):
        if not order["items"]:
            raise ValueError("nothing was shipped")
        context = {"shop": shop, "name": order["name"], "items": order["items"], "link": tracking_link(order)}
        message = EmailMessage()
        message["To"] = order["email"]
        message["Subject"] = env.get_template("shipped.subject.txt").render(context)
        message.set_content(env.get_template("shipped.txt").render(context))
        message.add_alternative(env.get_template("shipped.html").render(context), subtype="html")
        return message
  tests/test_mail.py: |
    import unittest

    from courier.mail import shipped_message, tracking_link


    def order(**changes):
        base = {"name": "Ann", "email": "ann@example.com", "parcel": "P1", "items": [{"qty": 2, "title": "Mug"}]}
        return {**base, **changes}


    def part(kind, **changes):
        return shipped_message("the shop", order(**changes)).get_body((kind,)).get_content()


    class ShippedMessageTests(unittest.TestCase):
        def test_headers(self):
            message = shipped_message("the shop", order())
            self.assertEqual(message["To"], "ann@example.com")
            self.assertEqual(message["Subject"], "Your order from the shop is on its way")

        def test_text_part(self):
            self.assertIn("- 2 x Mug\n", part("plain"))
            self.assertIn("https://track.example.com/?parcel=P1", part("plain"))

        def test_html_part(self):
            self.assertIn("<li>2 x Mug</li>", part("html"))

        def test_link_carries_the_postcode(self):
            self.assertTrue(tracking_link(order(postcode="AB1 2CD")).endswith("parcel=P1&postcode=AB1+2CD"))

        def test_empty_shipment(self):
            with self.assertRaises(ValueError):
                shipped_message("the shop", order(items=[]))

        def test_markup_in_a_title_is_escaped(self):
            html = part("html", items=[{"qty": 1, "title": "Cable <2m>"}])
            self.assertIn("<li>1 x Cable &lt;2m&gt;</li>", html)

        def test_name_and_link_are_escaped(self):
            html = part("html", name="Ann & Bo", postcode="AB1")
            self.assertIn("Hello Ann &amp; Bo,", html)
            self.assertIn('href="https://track.example.com/?parcel=P1&amp;postcode=AB1"', html)

        def test_text_part_is_not_escaped(self):
            self.assertIn("Hello Ann & Bo,", part("plain", name="Ann & Bo"))
wrong:
  courier/mail.py: |
    from email.message import EmailMessage
    from pathlib import Path
    from urllib.parse import urlencode

    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    env = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        undefined=StrictUndefined,
        trim_blocks=True,
        autoescape=True,
    )


    def tracking_link(order):
        query = {"parcel": order["parcel"]}
        if order.get("postcode"):
            query["postcode"] = order["postcode"]
        return "https://track.example.com/?" + urlencode(query)


    def shipped_message(shop, order):
        if not order["items"]:
            raise ValueError("nothing was shipped")
        context = {"shop": shop, "name": order["name"], "items": order["items"], "link": tracking_link(order)}
        message = EmailMessage()
        message["To"] = order["email"]
        message["Subject"] = env.get_template("shipped.subject.txt").render(context)
        message.set_content(env.get_template("shipped.txt").render(context))
        message.add_alternative(env.get_template("shipped.html").render(context), subtype="html")
        return message
  tests/test_mail.py: |
    import unittest

    from courier.mail import shipped_message, tracking_link


    def order(**changes):
        base = {"name": "Ann", "email": "ann@example.com", "parcel": "P1", "items": [{"qty": 2, "title": "Mug"}]}
        return {**base, **changes}


    def part(kind, **changes):
        return shipped_message("the shop", order(**changes)).get_body((kind,)).get_content()


    class ShippedMessageTests(unittest.TestCase):
        def test_headers(self):
            message = shipped_message("the shop", order())
            self.assertEqual(message["To"], "ann@example.com")
            self.assertEqual(message["Subject"], "Your order from the shop is on its way")

        def test_text_part(self):
            self.assertIn("- 2 x Mug\n", part("plain"))
            self.assertIn("https://track.example.com/?parcel=P1", part("plain"))

        def test_html_part(self):
            self.assertIn("<li>2 x Mug</li>", part("html"))

        def test_link_carries_the_postcode(self):
            self.assertTrue(tracking_link(order(postcode="AB1 2CD")).endswith("parcel=P1&postcode=AB1+2CD"))

        def test_empty_shipment(self):
            with self.assertRaises(ValueError):
                shipped_message("the shop", order(items=[]))

        def test_markup_in_a_title_is_escaped(self):
            html = part("html", items=[{"qty": 1, "title": "Cable <2m>"}])
            self.assertIn("<li>1 x Cable &lt;2m&gt;</li>", html)

        def test_name_and_link_are_escaped(self):
            html = part("html", name="Ann & Bo", postcode="AB1")
            self.assertIn("Hello Ann &amp; Bo,", html)
            self.assertIn('href="https://track.example.com/?parcel=P1&amp;postcode=AB1"', html)
proof: |
  from courier.mail import shipped_message


  def test_text_link_is_usable():
      order = {"name": "A", "email": "a@example.com", "parcel": "P1", "postcode": "Z9", "items": [{"qty": 1, "title": "Mug"}]}
      text = shipped_message("shop", order).get_body(("plain",)).get_content()
      assert "?parcel=P1&postcode=Z9" in text
