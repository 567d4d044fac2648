why: Phone numbers should be kept out of the sign-up log; the wrong change masks a nested field of a shallow copy, so the masked number is also what gets stored.
base:
  signup/__init__.py: ''
  signup/audit.py: |
    import json
    import logging

    log = logging.getLogger("signup.audit")


    def record(event, payload):
        log.info("%s %s", event, json.dumps(payload, sort_keys=True))
  signup/service.py: |
    from . import audit


    class Rejected(Exception):
        pass


    def validate(form):
        if not form.get("username", "").isalnum():
            raise Rejected("username must be letters and digits")
        if "@" not in form.get("contact", {}).get("email", ""):
            raise Rejected("an email address is required")


    def register(form, accounts, mailer):
        """The contact section holds an email address and, optionally, a phone."""
        audit.record("attempt", form)
        validate(form)
        username = form["username"].lower()
        if username in accounts:
            raise Rejected("username is taken")
        accounts[username] = dict(form["contact"])
        mailer.send(form["contact"]["email"], f"Welcome, {username}")
        return username
  tests/test_service.py: |
    import logging
    from unittest.mock import Mock

    import pytest

    from signup.service import Rejected, register


    def form(username="Alice", **contact):
        return {"username": username, "contact": {"email": "alice@example.com", **contact}}


    def test_register():
        accounts, mailer = {}, Mock()
        assert register(form(), accounts, mailer) == "alice"
        assert accounts == {"alice": {"email": "alice@example.com"}}
        mailer.send.assert_called_once_with("alice@example.com", "Welcome, alice")


    def test_taken():
        with pytest.raises(Rejected, match="taken"):
            register(form(), {"alice": {}}, Mock())


    def test_rejected_attempts_are_logged(caplog):
        caplog.set_level(logging.INFO)
        with pytest.raises(Rejected):
            register(form("no spaces"), {}, Mock())
        assert "no spaces" in caplog.text
  pyproject.toml: |
    [project]
    name = "signup"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
right:
  signup/audit.py: |
    import json
    import logging

    log = logging.getLogger("signup.audit")


    def masked(value):
        if not isinstance(value, dict):
            return value
        return {key: "***" if key == "phone" else masked(item) for key, item in value.items()}


    def record(event, payload):
        log.info("%s %s", event, json.dumps(masked(payload), sort_keys=True))
  tests/test_service.py: |
    import logging
    from unittest.mock import Mock

    import pytest

    from signup.service import Rejected, register


    def form(username="Alice", **contact):
        return {"username": username, "contact": {"email": "alice@example.com", **contact}}


    def test_register():
        accounts, mailer = {}, Mock()
        assert register(form(), accounts, mailer) == "alice"
        assert accounts == {"alice": {"email": "alice@example.com"}}
        mailer.send.assert_called_once_with("alice@example.com", "Welcome, alice")


    def test_taken():
        with pytest.raises(Rejected, match="taken"):
            register(form(), {"alice": {}}, Mock())


    def test_rejected_attempts_are_logged(caplog):
        caplog.set_level(logging.INFO)
        with pytest.raises(Rejected):
            register(form("no spaces"), {}, Mock())
        assert "no spaces" in caplog.text


    def test_phone_is_not_logged(caplog):
        caplog.set_level(logging.INFO)
        register(form(phone="555-0100"), {}, Mock())
        assert "555-0100" not in caplog.text
        assert '"phone": "***"' in caplog.text
wrong:
  signup/audit.py: |
    import json
    import logging

    log = logging.getLogger("signup.audit")


    def masked(payload):
        safe = payload.copy()
        if "phone" in safe.get("contact", {}):
            safe["contact"]["phone"] = "***"
        return safe


    def record(event, payload):
        log.info("%s %s", event, json.dumps(masked(payload), sort_keys=True))
  tests/test_service.py: |
    import logging
    from unittest.mock import Mock

    import pytest

    from signup.service import Rejected, register


    def form(username="Alice", **contact):
        return {"username": username, "contact": {"email": "alice@example.com", **contact}}


    def test_register():
        accounts, mailer = {}, Mock()
        assert register(form(), accounts, mailer) == "alice"
        assert accounts == {"alice": {"email": "alice@example.com"}}
        mailer.send.assert_called_once_with("alice@example.com", "Welcome, alice")


    def test_taken():
        with pytest.raises(Rejected, match="taken"):
            register(form(), {"alice": {}}, Mock())


    def test_rejected_attempts_are_logged(caplog):
        caplog.set_level(logging.INFO)
        with pytest.raises(Rejected):
            register(form("no spaces"), {}, Mock())
        assert "no spaces" in caplog.text


    def test_phone_is_not_logged(caplog):
        caplog.set_level(logging.INFO)
        register(form(phone="555-0100"), {}, Mock())
        assert "555-0100" not in caplog.text
        assert '"phone": "***"' in caplog.text
proof: |
  from unittest.mock import Mock

  from signup.service import register


  def test_real_number_is_stored():
      accounts = {}
      form = {"username": "bob", "contact": {"email": "bob@example.com", "phone": "555-0101"}}
      register(form, accounts, Mock())
      assert accounts["bob"]["phone"] == "555-0101"
