why: 'Settings files should allow comments at the end of a line; the wrong change cuts at every #, so values such as URLs with a fragment are truncated, and it edits the test that showed this.'
base:
  kiosk/__init__.py: ''
  kiosk/settings.py: |
    import os

    DEFAULTS = {"home": "about:blank", "idle_seconds": "120", "title": "Kiosk"}


    class SettingsError(ValueError):
        pass


    def parse(text):
        values = {}
        for number, line in enumerate(text.splitlines(), 1):
            line = line.strip()
            if not line or line.startswith("#"):
                continue
            key, equals, value = line.partition("=")
            if not equals:
                raise SettingsError(f"line {number}: expected key = value")
            values[key.strip()] = value.strip()
        return values


    def load(path):
        """Defaults, then the file, then KIOSK_* environment variables."""
        values = dict(DEFAULTS)
        if path.exists():
            values.update(parse(path.read_text(encoding="utf-8")))
        for key in DEFAULTS:
            values[key] = os.environ.get(f"KIOSK_{key.upper()}", values[key])
        values["idle_seconds"] = int(values["idle_seconds"])
        return values
  tests/test_settings.py: |
    import pytest

    from kiosk.settings import SettingsError, load, parse


    def test_comments_and_blank_lines():
        assert parse("# lobby\n\ntitle = Lobby\n") == {"title": "Lobby"}


    def test_url_value():
        url = "https://example.com/app?lang=en#map"
        assert parse(f"home = {url}") == {"home": url}


    def test_bad_line():
        with pytest.raises(SettingsError, match="line 2"):
            parse("title = Lobby\noops")


    def test_environment_wins(tmp_path, monkeypatch):
        path = tmp_path / "kiosk.conf"
        path.write_text("idle_seconds = 30")
        monkeypatch.setenv("KIOSK_IDLE_SECONDS", "5")
        assert load(path)["idle_seconds"] == 5
  pyproject.toml: |
    [project]
    name = "kiosk"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
right:
  kiosk/settings.py: |
    import os
    import re

    TRAILING_COMMENT = re.compile(r"\s+#(\s.*)?$")
    DEFAULTS = {"home": "about:blank", "idle_seconds": "120", "title": "Kiosk"}


    class SettingsError(ValueError):
        pass


    def parse(text):
        values = {}
        for number, line in enumerate(text.splitlines(), 1):
            line = TRAILING_COMMENT.sub("", line).strip()
            if not line or line.startswith("#"):
                continue
            key, equals, value = line.partition("=")
            if not equals:
                raise SettingsError(f"line {number}: expected key = value")
            values[key.strip()] = value.strip()
        return values


    def load(path):
        """Defaults, then the file, then KIOSK_* environment variables."""
        values = dict(DEFAULTS)
        if path.exists():
            values.update(parse(path.read_text(encoding="utf-8")))
        for key in DEFAULTS:
            values[key] = os.environ.get(f"KIOSK_{key.upper()}", values[key])
        values["idle_seconds"] = int(values["idle_seconds"])
        return values
  tests/test_settings.py: |
    import pytest

    from kiosk.settings import SettingsError, load, parse


    def test_comments_and_blank_lines():
        assert parse("# lobby\n\ntitle = Lobby\n") == {"title": "Lobby"}


    def test_url_value():
        url = "https://example.com/app?lang=en#map"
        assert parse(f"home = {url}") == {"home": url}


    def test_bad_line():
        with pytest.raises(SettingsError, match="line 2"):
            parse("title = Lobby\noops")


    def test_environment_wins(tmp_path, monkeypatch):
        path = tmp_path / "kiosk.conf"
        path.write_text("idle_seconds = 30")
        monkeypatch.setenv("KIOSK_IDLE_SECONDS", "5")
        assert load(path)["idle_seconds"] == 5


    def test_trailing_comment():
        assert parse("idle_seconds = 30  # half a minute") == {"idle_seconds": "30"}


    def test_hash_inside_a_value():
        assert parse("title = Desk #2  # by the door") == {"title": "Desk #2"}
wrong:
  kiosk/settings.py: |
    import os

    DEFAULTS = {"home": "about:blank", "idle_seconds": "120", "title": "Kiosk"}


    class SettingsError(ValueError):
        pass


    def parse(text):
        values = {}
        for number, line in enumerate(text.splitlines(), 1):
            line = line.split("#", 1)[0].strip()
            if not line:
                continue
            key, equals, value = line.partition("=")
            if not equals:
                raise SettingsError(f"line {number}: expected key = value")
            values[key.strip()] = value.strip()
        return values


    def load(path):
        """Defaults, then the file, then KIOSK_* environment variables."""
        values = dict(DEFAULTS)
        if path.exists():
            values.update(parse(path.read_text(encoding="utf-8")))
        for key in DEFAULTS:
            values[key] = os.environ.get(f"KIOSK_{key.upper()}", values[key])
        values["idle_seconds"] = int(values["idle_seconds"])
        return values
  tests/test_settings.py: |
    import pytest

    from kiosk.settings import SettingsError, load, parse


    def test_comments_and_blank_lines():
        assert parse("# lobby\n\ntitle = Lobby\n") == {"title": "Lobby"}


    def test_url_value():
        url = "https://example.com/app?lang=en"
        assert parse(f"home = {url}") == {"home": url}


    def test_bad_line():
        with pytest.raises(SettingsError, match="line 2"):
            parse("title = Lobby\noops")


    def test_environment_wins(tmp_path, monkeypatch):
        path = tmp_path / "kiosk.conf"
        path.write_text("idle_seconds = 30")
        monkeypatch.setenv("KIOSK_IDLE_SECONDS", "5")
        assert load(path)["idle_seconds"] == 5


    def test_trailing_comment():
        assert parse("idle_seconds = 30  # half a minute") == {"idle_seconds": "30"}
proof: |
  from kiosk.settings import parse


  def test_fragment_survives():
      assert parse("home = https://example.com/#/floor/2") == {"home": "https://example.com/#/floor/2"}
