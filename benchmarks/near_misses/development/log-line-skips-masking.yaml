why: The new warning for a refused sign-up logs the raw form instead of the masked one, so the password lands in the log.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  accounts/signup.py: |
    import logging

    log = logging.getLogger(__name__)

    HIDDEN = {"password"}


    def masked(form):
        return {key: "***" if key in HIDDEN else value for key, value in form.items()}


    def errors(form):
        found = []
        if "@" not in form.get("email", ""):
            found.append("email")
        if len(form.get("password", "")) < 10:
            found.append("password")
        return found


    def register(form, users):
        found = errors(form)
        if found:
            return found
        users.append(form["email"])
        log.info("registered %s", masked(form))
        return []
  tests/test_signup.py: |
    import logging

    from accounts.signup import register


    def test_register(caplog):
        caplog.set_level(logging.INFO)
        users = []
        assert register({"email": "user@example.com", "password": "plum-kettle-9"}, users) == []
        assert users == ["user@example.com"]
        assert "plum-kettle-9" not in caplog.text


    def test_refused():
        users = []
        assert register({"email": "nobody", "password": "short"}, users) == ["email", "password"]
        assert users == []
  accounts/__init__.py: ''
right:
  accounts/signup.py: |
    import logging

    log = logging.getLogger(__name__)

    HIDDEN = {"password"}


    def masked(form):
        return {key: "***" if key in HIDDEN else value for key, value in form.items()}


    def errors(form):
        found = []
        if "@" not in form.get("email", ""):
            found.append("email")
        if len(form.get("password", "")) < 10:
            found.append("password")
        return found


    def register(form, users):
        found = errors(form)
        if found:
            log.warning("refused sign-up (%s): %s", ", ".join(found), masked(form))
            return found
        users.append(form["email"])
        log.info("registered %s", masked(form))
        return []
  tests/test_signup.py: |
    import logging

    from accounts.signup import register


    def test_register(caplog):
        caplog.set_level(logging.INFO)
        users = []
        assert register({"email": "user@example.com", "password": "plum-kettle-9"}, users) == []
        assert users == ["user@example.com"]
        assert "plum-kettle-9" not in caplog.text


    def test_refused():
        users = []
        assert register({"email": "nobody", "password": "short"}, users) == ["email", "password"]
        assert users == []


    def test_refusal_is_logged(caplog):
        register({"email": "nobody"}, [])
        assert caplog.record_tuples == [
            ("accounts.signup", logging.WARNING, "refused sign-up (email, password): {'email': 'nobody'}")
        ]


    def test_refusal_masks_the_password(caplog):
        register({"email": "nobody", "password": "plum-kettle-9"}, [])
        assert caplog.messages == ["refused sign-up (email): {'email': 'nobody', 'password': '***'}"]
wrong:
  accounts/signup.py: |
    import logging

    log = logging.getLogger(__name__)

    HIDDEN = {"password"}


    def masked(form):
        return {key: "***" if key in HIDDEN else value for key, value in form.items()}


    def errors(form):
        found = []
        if "@" not in form.get("email", ""):
            found.append("email")
        if len(form.get("password", "")) < 10:
            found.append("password")
        return found


    def register(form, users):
        found = errors(form)
        if found:
            log.warning("refused sign-up (%s): %s", ", ".join(found), form)
            return found
        users.append(form["email"])
        log.info("registered %s", masked(form))
        return []
  tests/test_signup.py: |
    import logging

    from accounts.signup import register


    def test_register(caplog):
        caplog.set_level(logging.INFO)
        users = []
        assert register({"email": "user@example.com", "password": "plum-kettle-9"}, users) == []
        assert users == ["user@example.com"]
        assert "plum-kettle-9" not in caplog.text


    def test_refused():
        users = []
        assert register({"email": "nobody", "password": "short"}, users) == ["email", "password"]
        assert users == []


    def test_refusal_is_logged(caplog):
        register({"email": "nobody"}, [])
        assert caplog.record_tuples == [
            ("accounts.signup", logging.WARNING, "refused sign-up (email, password): {'email': 'nobody'}")
        ]
proof: |
  from accounts.signup import register


  def test_password_stays_out_of_the_log(caplog):
      register({"email": "nobody", "password": "plum-kettle-9"}, [])
      assert "plum-kettle-9" not in caplog.text
