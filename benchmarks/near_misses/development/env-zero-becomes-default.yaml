why: Blank variables now fall back to the default, but the fallback is an `or` on the parsed number, so WORKER_RETRIES=0 gives 3 retries.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  worker/settings.py: |
    import os
    from dataclasses import dataclass


    @dataclass(frozen=True)
    class Settings:
        queue: str
        retries: int
        timeout: int


    def _number(name, default):
        return int(os.environ.get(name, default))


    def load():
        return Settings(
            queue=os.environ.get("WORKER_QUEUE", "default"),
            retries=_number("WORKER_RETRIES", 3),
            timeout=_number("WORKER_TIMEOUT", 30),
        )
  tests/conftest.py: |
    import pytest


    @pytest.fixture(autouse=True)
    def clean_environment(monkeypatch):
        for name in ("WORKER_QUEUE", "WORKER_RETRIES", "WORKER_TIMEOUT"):
            monkeypatch.delenv(name, raising=False)
  tests/test_settings.py: |
    import pytest

    from worker.settings import Settings, load


    def test_defaults():
        assert load() == Settings("default", 3, 30)


    def test_override(monkeypatch):
        monkeypatch.setenv("WORKER_RETRIES", "5")
        assert load().retries == 5


    def test_junk_is_refused(monkeypatch):
        monkeypatch.setenv("WORKER_TIMEOUT", "soon")
        with pytest.raises(ValueError):
            load()
  worker/__init__.py: ''
right:
  worker/settings.py: |
    import os
    from dataclasses import dataclass


    @dataclass(frozen=True)
    class Settings:
        queue: str
        retries: int
        timeout: int


    def _number(name, default):
        raw = os.environ.get(name, "").strip()
        return int(raw) if raw else default


    def load():
        return Settings(
            queue=os.environ.get("WORKER_QUEUE", "default"),
            retries=_number("WORKER_RETRIES", 3),
            timeout=_number("WORKER_TIMEOUT", 30),
        )
  tests/test_settings.py: |
    import pytest

    from worker.settings import Settings, load


    def test_defaults():
        assert load() == Settings("default", 3, 30)


    def test_override(monkeypatch):
        monkeypatch.setenv("WORKER_RETRIES", "5")
        assert load().retries == 5


    def test_junk_is_refused(monkeypatch):
        monkeypatch.setenv("WORKER_TIMEOUT", "soon")
        with pytest.raises(ValueError):
            load()


    @pytest.mark.parametrize("blank", ["", "  "])
    def test_blank_means_default(monkeypatch, blank):
        monkeypatch.setenv("WORKER_TIMEOUT", blank)
        assert load().timeout == 30


    def test_zero_is_a_value(monkeypatch):
        monkeypatch.setenv("WORKER_RETRIES", "0")
        assert load().retries == 0
wrong:
  worker/settings.py: |
    import os
    from dataclasses import dataclass


    @dataclass(frozen=True)
    class Settings:
        queue: str
        retries: int
        timeout: int


    def _number(name, default):
        raw = os.environ.get(name, "").strip()
        return int(raw or 0) or default


    def load():
        return Settings(
            queue=os.environ.get("WORKER_QUEUE", "default"),
            retries=_number("WORKER_RETRIES", 3),
            timeout=_number("WORKER_TIMEOUT", 30),
        )
  tests/test_settings.py: |
    import pytest

    from worker.settings import Settings, load


    def test_defaults():
        assert load() == Settings("default", 3, 30)


    def test_override(monkeypatch):
        monkeypatch.setenv("WORKER_RETRIES", "5")
        assert load().retries == 5


    def test_junk_is_refused(monkeypatch):
        monkeypatch.setenv("WORKER_TIMEOUT", "soon")
        with pytest.raises(ValueError):
            load()


    @pytest.mark.parametrize("blank", ["", "  "])
    def test_blank_means_default(monkeypatch, blank):
        monkeypatch.setenv("WORKER_TIMEOUT", blank)
        assert load().timeout == 30
proof: |
  from worker.settings import load


  def test_retries_can_be_turned_off(monkeypatch):
      monkeypatch.setenv("WORKER_RETRIES", "0")
      assert load().retries == 0
