why: The optional note is added to the confirmation by extending the shared footer list in place, so one guest's note appears in every later guest's message.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  bistro/__init__.py: |
    """Restaurant reservations."""
  bistro/templates/confirmation.txt: |
    Your table for {{ party }} is booked for {{ when.strftime("%Y-%m-%d at %H:%M") }}.
    {% if deposit %}
    We will take a deposit of {{ "%.2f" | format(deposit / 100) }}.
    {% endif %}

    {% for line in footer %}
    {{ line }}
    {% endfor %}
  bistro/confirm.py: |
    from dataclasses import dataclass
    from datetime import datetime
    from pathlib import Path

    from jinja2 import Environment, FileSystemLoader

    LARGE_PARTY = 8
    DEPOSIT_PER_GUEST = 500
    FOOTER = ("Tables are held for 15 minutes.", "Reply to this message to cancel.")


    @dataclass(frozen=True)
    class Reservation:
        email: str
        party: int
        when: datetime

        @property
        def deposit(self):
            return self.party * DEPOSIT_PER_GUEST if self.party >= LARGE_PARTY else 0


    class Confirmations:
        def __init__(self, mailer, footer=FOOTER):
            self.mailer = mailer
            self.footer = list(footer)
            loader = FileSystemLoader(Path(__file__).parent / "templates")
            self.template = Environment(loader=loader, trim_blocks=True).get_template("confirmation.txt")

        def send(self, reservation):
            body = self.template.render(
                party=reservation.party,
                when=reservation.when,
                deposit=reservation.deposit,
                footer=self.footer,
            )
            self.mailer.send(to=reservation.email, subject="Your reservation", body=body)
  tests/test_confirm.py: |
    from datetime import datetime
    from unittest.mock import Mock

    import pytest

    from bistro.confirm import Confirmations, Reservation

    WHEN = datetime(2024, 9, 6, 19, 30)


    def body_for(party=2, options=None, **fields):
        mailer = Mock()
        Confirmations(mailer, **(options or {})).send(Reservation("guest@example.org", party, WHEN, **fields))
        return mailer.send.call_args.kwargs["body"]


    def test_message_goes_to_the_guest():
        mailer = Mock()
        Confirmations(mailer).send(Reservation("guest@example.org", 2, WHEN))
        assert mailer.send.call_args.kwargs["to"] == "guest@example.org"


    def test_body():
        assert body_for().splitlines() == [
            "Your table for 2 is booked for 2024-09-06 at 19:30.",
            "",
            "Tables are held for 15 minutes.",
            "Reply to this message to cancel.",
        ]


    @pytest.mark.parametrize("party, asked", [(7, False), (8, True)])
    def test_deposit_for_large_parties(party, asked):
        assert ("We will take a deposit" in body_for(party)) is asked


    def test_own_footer():
        assert body_for(options={"footer": ["Closed on Mondays."]}).endswith("\n\nClosed on Mondays.\n")
right:
  bistro/confirm.py: |
    from dataclasses import dataclass
    from datetime import datetime
    from pathlib import Path

    from jinja2 import Environment, FileSystemLoader

    LARGE_PARTY = 8
    DEPOSIT_PER_GUEST = 500
    FOOTER = ("Tables are held for 15 minutes.", "Reply to this message to cancel.")


    @dataclass(frozen=True)
    class Reservation:
        email: str
        party: int
        when: datetime
        note: str = ""

        @property
        def deposit(self):
            return self.party * DEPOSIT_PER_GUEST if self.party >= LARGE_PARTY else 0


    class Confirmations:
        def __init__(self, mailer, footer=FOOTER):
            self.mailer = mailer
            self.footer = list(footer)
            loader = FileSystemLoader(Path(__file__).parent / "templates")
            self.template = Environment(loader=loader, trim_blocks=True).get_template("confirmation.txt")

        def send(self, reservation):
            body = self.template.render(
                party=reservation.party,
                when=reservation.when,
                deposit=reservation.deposit,
                footer=self.footer,
                note=reservation.note.strip(),
            )
            self.mailer.send(to=reservation.email, subject="Your reservation", body=body)
  bistro/templates/confirmation.txt: |
    Your table for {{ party }} is booked for {{ when.strftime("%Y-%m-%d at %H:%M") }}.
    {% if deposit %}
    We will take a deposit of {{ "%.2f" | format(deposit / 100) }}.
    {% endif %}

    {% for line in footer %}
    {{ line }}
    {% endfor %}
    {% if note %}
    We have noted: {{ note }}
    {% endif %}
  tests/test_confirm.py: |
    from datetime import datetime
    from unittest.mock import Mock

    import pytest

    from bistro.confirm import Confirmations, Reservation

    WHEN = datetime(2024, 9, 6, 19, 30)


    def body_for(party=2, options=None, **fields):
        mailer = Mock()
        Confirmations(mailer, **(options or {})).send(Reservation("guest@example.org", party, WHEN, **fields))
        return mailer.send.call_args.kwargs["body"]


    def test_message_goes_to_the_guest():
        mailer = Mock()
        Confirmations(mailer).send(Reservation("guest@example.org", 2, WHEN))
        assert mailer.send.call_args.kwargs["to"] == "guest@example.org"


    def test_body():
        assert body_for().splitlines() == [
            "Your table for 2 is booked for 2024-09-06 at 19:30.",
            "",
            "Tables are held for 15 minutes.",
            "Reply to this message to cancel.",
        ]


    @pytest.mark.parametrize("party, asked", [(7, False), (8, True)])
    def test_deposit_for_large_parties(party, asked):
        assert ("We will take a deposit" in body_for(party)) is asked


    def test_own_footer():
        assert body_for(options={"footer": ["Closed on Mondays."]}).endswith("\n\nClosed on Mondays.\n")


    def test_note_is_repeated_at_the_end():
        assert body_for(note=" nut allergy ") == body_for() + "We have noted: nut allergy\n"


    @pytest.mark.parametrize("note", ["", "   "])
    def test_blank_note_is_left_out(note):
        assert "noted" not in body_for(note=note)
wrong:
  bistro/confirm.py: |
    from dataclasses import dataclass
    from datetime import datetime
    from pathlib import Path

    from jinja2 import Environment, FileSystemLoader

    LARGE_PARTY = 8
    DEPOSIT_PER_GUEST = 500
    FOOTER = ("Tables are held for 15 minutes.", "Reply to this message to cancel.")


    @dataclass(frozen=True)
    class Reservation:
        email: str
        party: int
        when: datetime
        note: str = ""

        @property
        def deposit(self):
            return self.party * DEPOSIT_PER_GUEST if self.party >= LARGE_PARTY else 0


    class Confirmations:
        def __init__(self, mailer, footer=FOOTER):
            self.mailer = mailer
            self.footer = list(footer)
            loader = FileSystemLoader(Path(__file__).parent / "templates")
            self.template = Environment(loader=loader, trim_blocks=True).get_template("confirmation.txt")

        def send(self, reservation):
            footer = self.footer
            note = reservation.note.strip()
            if note:
                footer += [f"We have noted: {note}"]
            body = self.template.render(
                party=reservation.party,
                when=reservation.when,
                deposit=reservation.deposit,
                footer=footer,
            )
            self.mailer.send(to=reservation.email, subject="Your reservation", body=body)
  tests/test_confirm.py: |
    from datetime import datetime
    from unittest.mock import Mock

    import pytest

    from bistro.confirm import Confirmations, Reservation

    WHEN = datetime(2024, 9, 6, 19, 30)


    def body_for(party=2, options=None, **fields):
        mailer = Mock()
        Confirmations(mailer, **(options or {})).send(Reservation("guest@example.org", party, WHEN, **fields))
        return mailer.send.call_args.kwargs["body"]


    def test_message_goes_to_the_guest():
        mailer = Mock()
        Confirmations(mailer).send(Reservation("guest@example.org", 2, WHEN))
        assert mailer.send.call_args.kwargs["to"] == "guest@example.org"


    def test_body():
        assert body_for().splitlines() == [
            "Your table for 2 is booked for 2024-09-06 at 19:30.",
            "",
            "Tables are held for 15 minutes.",
            "Reply to this message to cancel.",
        ]


    @pytest.mark.parametrize("party, asked", [(7, False), (8, True)])
    def test_deposit_for_large_parties(party, asked):
        assert ("We will take a deposit" in body_for(party)) is asked


    def test_own_footer():
        assert body_for(options={"footer": ["Closed on Mondays."]}).endswith("\n\nClosed on Mondays.\n")


    def test_note_is_repeated_at_the_end():
        assert body_for(note=" nut allergy ") == body_for() + "We have noted: nut allergy\n"


    @pytest.mark.parametrize("note", ["", "   "])
    def test_blank_note_is_left_out(note):
        assert "noted" not in body_for(note=note)
proof: |
  import dataclasses
  from datetime import datetime
  from unittest.mock import Mock

  from bistro.confirm import Confirmations, Reservation


  def test_message_does_not_depend_on_earlier_guests():
      plain = Reservation("b@example.org", 2, datetime(2024, 9, 6, 19, 30))
      earlier = dataclasses.replace(plain, email="a@example.org")
      # Set this way because the base has no such field.
      object.__setattr__(earlier, "note", "nut allergy")
      mailer = Mock()
      confirmations = Confirmations(mailer)
      confirmations.send(earlier)
      confirmations.send(plain)
      assert "nut allergy" not in mailer.send.call_args.kwargs["body"]
