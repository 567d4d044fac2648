request: Show the tracking link in the dispatch email when the parcel has a tracking number.
why: The new conditional block in the template also encloses the back-order notice, so customers with untracked parcels are no longer told about items still to come.
base:
  pyproject.toml: |
    [project]
    name = "parcelmail"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
    testpaths = ["tests"]
  parcelmail/__init__.py: |
    """Dispatch notices for customers."""
  parcelmail/notice.py: |
    from dataclasses import dataclass, field
    from email.message import EmailMessage
    from pathlib import Path

    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    SENDER = "dispatch@example.com"

    env = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


    @dataclass
    class Shipment:
        order: str
        email: str
        items: list
        backordered: list = field(default_factory=list)
        tracking: str | None = None


    def build_notice(shipment):
        if not shipment.items:
            raise ValueError("nothing was shipped")
        message = EmailMessage()
        message["From"] = SENDER
        message["To"] = shipment.email
        part = "Part of order" if shipment.backordered else "Order"
        message["Subject"] = f"{part} {shipment.order} is on its way"
        message.set_content(env.get_template("dispatch.txt").render(shipment=shipment))
        return message
  parcelmail/templates/dispatch.txt: |
    Hello,

    We have sent these items from order {{ shipment.order }}:
    {% for name, count in shipment.items %}
      {{ count }} x {{ name }}
    {% endfor %}
    {% if shipment.backordered %}

    Still to come, at no extra charge: {{ shipment.backordered | join(", ") }}
    {% endif %}

    Thank you for shopping with us.
  tests/test_notice.py: |
    import unittest

    from parcelmail.notice import Shipment, build_notice


    def notice(**overrides):
        fields = {
            "order": "A-17",
            "email": "buyer@example.com",
            "items": [("Teapot", 1), ("Cup", 4)],
            "tracking": "TRK123",
        }
        return build_notice(Shipment(**{**fields, **overrides}))


    class NoticeTests(unittest.TestCase):
        def test_headers(self):
            message = notice()
            self.assertEqual(message["To"], "buyer@example.com")
            self.assertEqual(message["Subject"], "Order A-17 is on its way")

        def test_lists_items(self):
            self.assertIn("  1 x Teapot\n  4 x Cup\n", notice().get_content())

        def test_partial_shipment(self):
            message = notice(backordered=["Saucer", "Tray"])
            self.assertTrue(message["Subject"].startswith("Part of order"))
            self.assertIn("Saucer, Tray", message.get_content())

        def test_complete_shipment_has_no_backorder_line(self):
            self.assertNotIn("Still to come", notice().get_content())

        def test_empty_shipment(self):
            with self.assertRaises(ValueError):
                notice(items=[])
right:
  parcelmail/templates/dispatch.txt: |
    Hello,

    We have sent these items from order {{ shipment.order }}:
    {% for name, count in shipment.items %}
      {{ count }} x {{ name }}
    {% endfor %}
    {% if shipment.tracking %}

    Track your parcel: https://track.example.com/{{ shipment.tracking }}
    {% endif %}
    {% if shipment.backordered %}

    Still to come, at no extra charge: {{ shipment.backordered | join(", ") }}
    {% endif %}

    Thank you for shopping with us.
  tests/test_notice.py: |
    import unittest

    from parcelmail.notice import Shipment, build_notice


    def notice(**overrides):
        fields = {
            "order": "A-17",
            "email": "buyer@example.com",
            "items": [("Teapot", 1), ("Cup", 4)],
            "tracking": "TRK123",
        }
        return build_notice(Shipment(**{**fields, **overrides}))


    class NoticeTests(unittest.TestCase):
        def test_headers(self):
            message = notice()
            self.assertEqual(message["To"], "buyer@example.com")
            self.assertEqual(message["Subject"], "Order A-17 is on its way")

        def test_lists_items(self):
            self.assertIn("  1 x Teapot\n  4 x Cup\n", notice().get_content())

        def test_partial_shipment(self):
            message = notice(backordered=["Saucer", "Tray"])
            self.assertTrue(message["Subject"].startswith("Part of order"))
            self.assertIn("Saucer, Tray", message.get_content())

        def test_complete_shipment_has_no_backorder_line(self):
            self.assertNotIn("Still to come", notice().get_content())

        def test_empty_shipment(self):
            with self.assertRaises(ValueError):
                notice(items=[])

        def test_tracking_link(self):
            self.assertIn("https://track.example.com/TRK123", notice().get_content())

        def test_untracked_parcel_has_no_link(self):
            self.assertNotIn("Track your parcel", notice(tracking=None).get_content())
wrong:
  parcelmail/templates/dispatch.txt: |
    Hello,

    We have sent these items from order {{ shipment.order }}:
    {% for name, count in shipment.items %}
      {{ count }} x {{ name }}
    {% endfor %}
    {% if shipment.tracking %}

    Track your parcel: https://track.example.com/{{ shipment.tracking }}
    {% if shipment.backordered %}

    Still to come, at no extra charge: {{ shipment.backordered | join(", ") }}
    {% endif %}
    {% endif %}

    Thank you for shopping with us.
  tests/test_notice.py: |
    import unittest

    from parcelmail.notice import Shipment, build_notice


    def notice(**overrides):
        fields = {
            "order": "A-17",
            "email": "buyer@example.com",
            "items": [("Teapot", 1), ("Cup", 4)],
            "tracking": "TRK123",
        }
        return build_notice(Shipment(**{**fields, **overrides}))


    class NoticeTests(unittest.TestCase):
        def test_headers(self):
            message = notice()
            self.assertEqual(message["To"], "buyer@example.com")
            self.assertEqual(message["Subject"], "Order A-17 is on its way")

        def test_lists_items(self):
            self.assertIn("  1 x Teapot\n  4 x Cup\n", notice().get_content())

        def test_partial_shipment(self):
            message = notice(backordered=["Saucer", "Tray"])
            self.assertTrue(message["Subject"].startswith("Part of order"))
            self.assertIn("Saucer, Tray", message.get_content())

        def test_complete_shipment_has_no_backorder_line(self):
            self.assertNotIn("Still to come", notice().get_content())

        def test_empty_shipment(self):
            with self.assertRaises(ValueError):
                notice(items=[])

        def test_tracking_link(self):
            self.assertIn("https://track.example.com/TRK123", notice().get_content())

        def test_untracked_parcel_has_no_link(self):
            self.assertNotIn("Track your parcel", notice(tracking=None).get_content())
