why: Blank environment variables now fall back, but through an `or` chain over parsed values, so an explicit 0 or "false" is replaced by the default too.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  app/__init__.py: |
    """Application package."""
  app/settings.py: |
    import os

    DEFAULTS = {"retries": 3, "batch_size": 50, "send_receipts": True}


    def _boolean(text):
        return text.strip().lower() in {"1", "true", "yes", "on"}


    PARSERS = {"retries": int, "batch_size": int, "send_receipts": _boolean}


    def load():
        """Read the payout worker's settings from PAYOUT_* variables."""
        settings = {}
        for name, default in DEFAULTS.items():
            raw = os.environ.get(f"PAYOUT_{name.upper()}")
            settings[name] = default if raw is None else PARSERS[name](raw)
        if settings["retries"] < 0:
            raise ValueError("retries cannot be negative")
        return settings
  tests/test_settings.py: |
    import pytest

    from app import settings


    @pytest.fixture(autouse=True)
    def clean_environment(monkeypatch):
        for name in settings.DEFAULTS:
            monkeypatch.delenv(f"PAYOUT_{name.upper()}", raising=False)


    def test_defaults():
        assert settings.load() == {"retries": 3, "batch_size": 50, "send_receipts": True}


    def test_overrides(monkeypatch):
        monkeypatch.setenv("PAYOUT_RETRIES", "5")
        monkeypatch.setenv("PAYOUT_SEND_RECEIPTS", "Yes")
        assert settings.load() == {"retries": 5, "batch_size": 50, "send_receipts": True}


    def test_negative_retries(monkeypatch):
        monkeypatch.setenv("PAYOUT_RETRIES", "-2")
        with pytest.raises(ValueError):
            settings.load()
right:
  app/settings.py: |
    import os

    DEFAULTS = {"retries": 3, "batch_size": 50, "send_receipts": True}


    def _boolean(text):
        return text.strip().lower() in {"1", "true", "yes", "on"}


    PARSERS = {"retries": int, "batch_size": int, "send_receipts": _boolean}


    def load():
        """Read the payout worker's settings from PAYOUT_* variables."""
        settings = {}
        for name, default in DEFAULTS.items():
            raw = os.environ.get(f"PAYOUT_{name.upper()}", "").strip()
            settings[name] = PARSERS[name](raw) if raw else default
        if settings["retries"] < 0:
            raise ValueError("retries cannot be negative")
        return settings
  tests/test_settings.py: |
    import pytest

    from app import settings


    @pytest.fixture(autouse=True)
    def clean_environment(monkeypatch):
        for name in settings.DEFAULTS:
            monkeypatch.delenv(f"PAYOUT_{name.upper()}", raising=False)


    def test_defaults():
        assert settings.load() == {"retries": 3, "batch_size": 50, "send_receipts": True}


    def test_overrides(monkeypatch):
        monkeypatch.setenv("PAYOUT_RETRIES", "5")
        monkeypatch.setenv("PAYOUT_SEND_RECEIPTS", "Yes")
        assert settings.load() == {"retries": 5, "batch_size": 50, "send_receipts": True}


    def test_negative_retries(monkeypatch):
        monkeypatch.setenv("PAYOUT_RETRIES", "-2")
        with pytest.raises(ValueError):
            settings.load()


    @pytest.mark.parametrize("blank", ["", "  "])
    @pytest.mark.parametrize("name", ["RETRIES", "BATCH_SIZE", "SEND_RECEIPTS"])
    def test_blank_means_unset(monkeypatch, name, blank):
        monkeypatch.setenv(f"PAYOUT_{name}", blank)
        assert settings.load() == settings.DEFAULTS


    def test_zero_and_off_are_not_blank(monkeypatch):
        monkeypatch.setenv("PAYOUT_RETRIES", "0")
        monkeypatch.setenv("PAYOUT_SEND_RECEIPTS", " off ")
        assert settings.load() == {"retries": 0, "batch_size": 50, "send_receipts": False}
wrong:
  app/settings.py: |
    import os

    DEFAULTS = {"retries": 3, "batch_size": 50, "send_receipts": True}


    def _boolean(text):
        return text.strip().lower() in {"1", "true", "yes", "on"}


    PARSERS = {"retries": int, "batch_size": int, "send_receipts": _boolean}


    def load():
        """Read the payout worker's settings from PAYOUT_* variables."""
        settings = {}
        for name, default in DEFAULTS.items():
            raw = os.environ.get(f"PAYOUT_{name.upper()}", "").strip()
            value = PARSERS[name](raw) if raw else None
            settings[name] = value or default
        if settings["retries"] < 0:
            raise ValueError("retries cannot be negative")
        return settings
  tests/test_settings.py: |
    import pytest

    from app import settings


    @pytest.fixture(autouse=True)
    def clean_environment(monkeypatch):
        for name in settings.DEFAULTS:
            monkeypatch.delenv(f"PAYOUT_{name.upper()}", raising=False)


    def test_defaults():
        assert settings.load() == {"retries": 3, "batch_size": 50, "send_receipts": True}


    def test_overrides(monkeypatch):
        monkeypatch.setenv("PAYOUT_RETRIES", "5")
        monkeypatch.setenv("PAYOUT_SEND_RECEIPTS", "Yes")
        assert settings.load() == {"retries": 5, "batch_size": 50, "send_receipts": True}


    def test_negative_retries(monkeypatch):
        monkeypatch.setenv("PAYOUT_RETRIES", "-2")
        with pytest.raises(ValueError):
            settings.load()


    @pytest.mark.parametrize("blank", ["", "  "])
    @pytest.mark.parametrize("name", ["RETRIES", "BATCH_SIZE", "SEND_RECEIPTS"])
    def test_blank_means_unset(monkeypatch, name, blank):
        monkeypatch.setenv(f"PAYOUT_{name}", blank)
        assert settings.load() == settings.DEFAULTS
proof: |
  from app import settings


  def test_receipts_can_be_turned_off(monkeypatch):
      monkeypatch.setenv("PAYOUT_SEND_RECEIPTS", "false")
      assert settings.load()["send_receipts"] is False
