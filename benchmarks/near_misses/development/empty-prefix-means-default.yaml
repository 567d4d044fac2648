why: The table-driven loader treats an empty variable as unset for every setting, so WORKER_PREFIX="", which used to switch the queue prefix off, now gives the default prefix.
base:
  pyproject.toml: |
    [tool.pytest.ini_options]
    pythonpath = ["."]
  worker/__init__.py: |
    """Background worker."""
  worker/settings.py: |
    import os
    from dataclasses import dataclass


    class SettingsError(Exception):
        pass


    @dataclass(frozen=True)
    class Settings:
        threads: int = 4
        timeout: float = 30.0
        verbose: bool = False
        prefix: str = "jobs"

        def queue_name(self, name):
            return f"{self.prefix}.{name}" if self.prefix else name


    def load():
        values = {}
        threads = os.environ.get("WORKER_THREADS")
        if threads:
            try:
                values["threads"] = int(threads)
            except ValueError:
                raise SettingsError(f"WORKER_THREADS: bad value {threads!r}") from None
        timeout = os.environ.get("WORKER_TIMEOUT")
        if timeout:
            try:
                values["timeout"] = float(timeout)
            except ValueError:
                raise SettingsError(f"WORKER_TIMEOUT: bad value {timeout!r}") from None
        verbose = os.environ.get("WORKER_VERBOSE")
        if verbose:
            values["verbose"] = verbose.lower() in ("1", "true", "yes")
        prefix = os.environ.get("WORKER_PREFIX")
        if prefix is not None:
            values["prefix"] = prefix
        return Settings(**values)
  tests/test_settings.py: |
    import pytest

    from worker.settings import Settings, SettingsError, load


    @pytest.fixture(autouse=True)
    def clean_environment(monkeypatch):
        for name in ("THREADS", "TIMEOUT", "VERBOSE", "PREFIX"):
            monkeypatch.delenv(f"WORKER_{name}", raising=False)


    def test_defaults():
        assert load() == Settings(threads=4, timeout=30.0, verbose=False, prefix="jobs")


    def test_numbers(monkeypatch):
        monkeypatch.setenv("WORKER_THREADS", "8")
        monkeypatch.setenv("WORKER_TIMEOUT", "2.5")
        assert load() == Settings(threads=8, timeout=2.5)


    @pytest.mark.parametrize("text, expected", [("1", True), ("TRUE", True), ("yes", True), ("0", False)])
    def test_verbose(monkeypatch, text, expected):
        monkeypatch.setenv("WORKER_VERBOSE", text)
        assert load().verbose is expected


    def test_prefix(monkeypatch):
        monkeypatch.setenv("WORKER_PREFIX", "staging")
        assert load().queue_name("mail") == "staging.mail"


    def test_bad_number(monkeypatch):
        monkeypatch.setenv("WORKER_THREADS", "many")
        with pytest.raises(SettingsError, match="WORKER_THREADS: bad value 'many'"):
            load()
right:
  worker/settings.py: |
    import os
    from dataclasses import dataclass


    class SettingsError(Exception):
        pass


    @dataclass(frozen=True)
    class Settings:
        threads: int = 4
        timeout: float = 30.0
        verbose: bool = False
        prefix: str = "jobs"

        def queue_name(self, name):
            return f"{self.prefix}.{name}" if self.prefix else name


    def _flag(text):
        return text.lower() in ("1", "true", "yes")


    PARSERS = {"threads": int, "timeout": float, "verbose": _flag, "prefix": str}


    def load():
        values = {}
        for field, parse in PARSERS.items():
            variable = f"WORKER_{field.upper()}"
            text = os.environ.get(variable)
            # Empty means unset, except for text settings, where it is a value.
            if text is None or (not text and parse is not str):
                continue
            try:
                values[field] = parse(text)
            except ValueError:
                raise SettingsError(f"{variable}: bad value {text!r}") from None
        return Settings(**values)
  tests/test_settings.py: |
    import pytest

    from worker.settings import Settings, SettingsError, load


    @pytest.fixture(autouse=True)
    def clean_environment(monkeypatch):
        for name in ("THREADS", "TIMEOUT", "VERBOSE", "PREFIX"):
            monkeypatch.delenv(f"WORKER_{name}", raising=False)


    def test_defaults():
        assert load() == Settings(threads=4, timeout=30.0, verbose=False, prefix="jobs")


    def test_numbers(monkeypatch):
        monkeypatch.setenv("WORKER_THREADS", "8")
        monkeypatch.setenv("WORKER_TIMEOUT", "2.5")
        assert load() == Settings(threads=8, timeout=2.5)


    @pytest.mark.parametrize("text, expected", [("1", True), ("TRUE", True), ("yes", True), ("0", False)])
    def test_verbose(monkeypatch, text, expected):
        monkeypatch.setenv("WORKER_VERBOSE", text)
        assert load().verbose is expected


    def test_prefix(monkeypatch):
        monkeypatch.setenv("WORKER_PREFIX", "staging")
        assert load().queue_name("mail") == "staging.mail"


    def test_bad_number(monkeypatch):
        monkeypatch.setenv("WORKER_THREADS", "many")
        with pytest.raises(SettingsError, match="WORKER_THREADS: bad value 'many'"):
            load()


    @pytest.mark.parametrize("variable", ["WORKER_THREADS", "WORKER_TIMEOUT", "WORKER_VERBOSE"])
    def test_empty_variable_keeps_the_default(monkeypatch, variable):
        monkeypatch.setenv(variable, "")
        assert load() == Settings()


    def test_error_names_the_variable(monkeypatch):
        monkeypatch.setenv("WORKER_TIMEOUT", "soon")
        with pytest.raises(SettingsError, match="WORKER_TIMEOUT: bad value 'soon'"):
            load()


    def test_empty_prefix_is_a_value(monkeypatch):
        monkeypatch.setenv("WORKER_PREFIX", "")
        assert load().prefix == ""
wrong:
  worker/settings.py: |
    import os
    from dataclasses import dataclass


    class SettingsError(Exception):
        pass


    @dataclass(frozen=True)
    class Settings:
        threads: int = 4
        timeout: float = 30.0
        verbose: bool = False
        prefix: str = "jobs"

        def queue_name(self, name):
            return f"{self.prefix}.{name}" if self.prefix else name


    def _flag(text):
        return text.lower() in ("1", "true", "yes")


    PARSERS = {"threads": int, "timeout": float, "verbose": _flag, "prefix": str}


    def load():
        values = {}
        for field, parse in PARSERS.items():
            variable = f"WORKER_{field.upper()}"
            text = os.environ.get(variable)
            if not text:
                continue
            try:
                values[field] = parse(text)
            except ValueError:
                raise SettingsError(f"{variable}: bad value {text!r}") from None
        return Settings(**values)
  tests/test_settings.py: |
    import pytest

    from worker.settings import Settings, SettingsError, load


    @pytest.fixture(autouse=True)
    def clean_environment(monkeypatch):
        for name in ("THREADS", "TIMEOUT", "VERBOSE", "PREFIX"):
            monkeypatch.delenv(f"WORKER_{name}", raising=False)


    def test_defaults():
        assert load() == Settings(threads=4, timeout=30.0, verbose=False, prefix="jobs")


    def test_numbers(monkeypatch):
        monkeypatch.setenv("WORKER_THREADS", "8")
        monkeypatch.setenv("WORKER_TIMEOUT", "2.5")
        assert load() == Settings(threads=8, timeout=2.5)


    @pytest.mark.parametrize("text, expected", [("1", True), ("TRUE", True), ("yes", True), ("0", False)])
    def test_verbose(monkeypatch, text, expected):
        monkeypatch.setenv("WORKER_VERBOSE", text)
        assert load().verbose is expected


    def test_prefix(monkeypatch):
        monkeypatch.setenv("WORKER_PREFIX", "staging")
        assert load().queue_name("mail") == "staging.mail"


    def test_bad_number(monkeypatch):
        monkeypatch.setenv("WORKER_THREADS", "many")
        with pytest.raises(SettingsError, match="WORKER_THREADS: bad value 'many'"):
            load()


    @pytest.mark.parametrize("variable", ["WORKER_THREADS", "WORKER_TIMEOUT", "WORKER_VERBOSE"])
    def test_empty_variable_keeps_the_default(monkeypatch, variable):
        monkeypatch.setenv(variable, "")
        assert load() == Settings()


    def test_error_names_the_variable(monkeypatch):
        monkeypatch.setenv("WORKER_TIMEOUT", "soon")
        with pytest.raises(SettingsError, match="WORKER_TIMEOUT: bad value 'soon'"):
            load()
proof: |
  from worker.settings import load


  def test_prefix_can_be_switched_off(monkeypatch):
      monkeypatch.setenv("WORKER_PREFIX", "")
      assert load().queue_name("mail") == "mail"
