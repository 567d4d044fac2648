request: Let RELAY_* environment variables override the values in the settings file.
why: Environment values are converted by calling the type of the field, so RELAY_USE_TLS=false or RELAY_DEBUG=0 comes out as True.
base:
  pyproject.toml: |
    [project]
    name = "relay"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
    testpaths = ["tests"]
  relay/__init__.py: |
    """Settings for the outgoing mail relay."""
  relay/settings.py: |
    import configparser
    from dataclasses import dataclass, fields


    class SettingsError(ValueError):
        pass


    @dataclass(frozen=True)
    class Settings:
        host: str = "mail.example.com"
        port: int = 587
        use_tls: bool = True
        debug: bool = False
        timeout: float = 10.0

        @property
        def url(self):
            return f"{'smtps' if self.use_tls else 'smtp'}://{self.host}:{self.port}"


    def load(path):
        """Read the [relay] section of an INI file; a missing file gives the defaults."""
        parser = configparser.ConfigParser(interpolation=None)
        parser.add_section("relay")
        parser.read(path)
        section = parser["relay"]
        readers = {
            str: section.get,
            int: section.getint,
            float: section.getfloat,
            bool: section.getboolean,
        }
        unknown = set(section) - {field.name for field in fields(Settings)}
        if unknown:
            raise SettingsError(f"unknown settings: {', '.join(sorted(unknown))}")
        values = {}
        for field in fields(Settings):
            try:
                if field.name in section:
                    values[field.name] = readers[field.type](field.name)
            except ValueError as error:
                raise SettingsError(f"{field.name}: {error}") from None
        return Settings(**values)
  tests/test_settings.py: |
    import pytest

    from relay.settings import Settings, SettingsError, load


    @pytest.fixture
    def ini(tmp_path):
        def write(*lines):
            path = tmp_path / "relay.ini"
            path.write_text("\n".join(["[relay]", *lines]))
            return path

        return write


    def test_missing_file_gives_defaults(tmp_path):
        assert load(tmp_path / "absent.ini") == Settings()


    def test_values_are_typed(ini):
        settings = load(ini("port = 25", "use_tls = no", "timeout = 2.5"))
        assert settings.url == "smtp://mail.example.com:25"
        assert settings.timeout == 2.5


    def test_unknown_setting(ini):
        with pytest.raises(SettingsError, match="colour"):
            load(ini("colour = red"))


    def test_bad_value(ini):
        with pytest.raises(SettingsError, match="port"):
            load(ini("port = many"))
right:
  relay/settings.py: |
    import configparser
    import os
    from dataclasses import dataclass, fields


    class SettingsError(ValueError):
        pass


    @dataclass(frozen=True)
    class Settings:
        host: str = "mail.example.com"
        port: int = 587
        use_tls: bool = True
        debug: bool = False
        timeout: float = 10.0

        @property
        def url(self):
            return f"{'smtps' if self.use_tls else 'smtp'}://{self.host}:{self.port}"


    def load(path):
        """Read the [relay] section of an INI file; a missing file gives the defaults.

        RELAY_<NAME> environment variables take precedence over the file.
        """
        parser = configparser.ConfigParser(interpolation=None)
        parser.add_section("relay")
        parser.read(path)
        section = parser["relay"]
        readers = {
            str: section.get,
            int: section.getint,
            float: section.getfloat,
            bool: section.getboolean,
        }
        unknown = set(section) - {field.name for field in fields(Settings)}
        if unknown:
            raise SettingsError(f"unknown settings: {', '.join(sorted(unknown))}")
        values = {}
        for field in fields(Settings):
            override = os.environ.get(f"RELAY_{field.name.upper()}")
            if override is not None:
                section[field.name] = override
            try:
                if field.name in section:
                    values[field.name] = readers[field.type](field.name)
            except ValueError as error:
                raise SettingsError(f"{field.name}: {error}") from None
        return Settings(**values)
  tests/test_settings.py: |
    import pytest

    from relay.settings import Settings, SettingsError, load


    @pytest.fixture
    def ini(tmp_path):
        def write(*lines):
            path = tmp_path / "relay.ini"
            path.write_text("\n".join(["[relay]", *lines]))
            return path

        return write


    def test_missing_file_gives_defaults(tmp_path):
        assert load(tmp_path / "absent.ini") == Settings()


    def test_values_are_typed(ini):
        settings = load(ini("port = 25", "use_tls = no", "timeout = 2.5"))
        assert settings.url == "smtp://mail.example.com:25"
        assert settings.timeout == 2.5


    def test_unknown_setting(ini):
        with pytest.raises(SettingsError, match="colour"):
            load(ini("colour = red"))


    def test_bad_value(ini):
        with pytest.raises(SettingsError, match="port"):
            load(ini("port = many"))


    def test_environment_beats_the_file(ini, monkeypatch):
        monkeypatch.setenv("RELAY_PORT", "2525")
        monkeypatch.setenv("RELAY_DEBUG", "true")
        settings = load(ini("port = 25", "host = out.example.com"))
        assert settings == Settings(host="out.example.com", port=2525, debug=True)


    def test_bad_environment_value(ini, monkeypatch):
        monkeypatch.setenv("RELAY_TIMEOUT", "soon")
        with pytest.raises(SettingsError, match="timeout"):
            load(ini())
wrong:
  relay/settings.py: |
    import configparser
    import os
    from dataclasses import dataclass, fields


    class SettingsError(ValueError):
        pass


    @dataclass(frozen=True)
    class Settings:
        host: str = "mail.example.com"
        port: int = 587
        use_tls: bool = True
        debug: bool = False
        timeout: float = 10.0

        @property
        def url(self):
            return f"{'smtps' if self.use_tls else 'smtp'}://{self.host}:{self.port}"


    def load(path):
        """Read the [relay] section of an INI file; a missing file gives the defaults.

        RELAY_<NAME> environment variables take precedence over the file.
        """
        parser = configparser.ConfigParser(interpolation=None)
        parser.add_section("relay")
        parser.read(path)
        section = parser["relay"]
        readers = {
            str: section.get,
            int: section.getint,
            float: section.getfloat,
            bool: section.getboolean,
        }
        unknown = set(section) - {field.name for field in fields(Settings)}
        if unknown:
            raise SettingsError(f"unknown settings: {', '.join(sorted(unknown))}")
        values = {}
        for field in fields(Settings):
            override = os.environ.get(f"RELAY_{field.name.upper()}")
            try:
                if override is not None:
                    values[field.name] = field.type(override)
                elif field.name in section:
                    values[field.name] = readers[field.type](field.name)
            except ValueError as error:
                raise SettingsError(f"{field.name}: {error}") from None
        return Settings(**values)
  tests/test_settings.py: |
    import pytest

    from relay.settings import Settings, SettingsError, load


    @pytest.fixture
    def ini(tmp_path):
        def write(*lines):
            path = tmp_path / "relay.ini"
            path.write_text("\n".join(["[relay]", *lines]))
            return path

        return write


    def test_missing_file_gives_defaults(tmp_path):
        assert load(tmp_path / "absent.ini") == Settings()


    def test_values_are_typed(ini):
        settings = load(ini("port = 25", "use_tls = no", "timeout = 2.5"))
        assert settings.url == "smtp://mail.example.com:25"
        assert settings.timeout == 2.5


    def test_unknown_setting(ini):
        with pytest.raises(SettingsError, match="colour"):
            load(ini("colour = red"))


    def test_bad_value(ini):
        with pytest.raises(SettingsError, match="port"):
            load(ini("port = many"))


    def test_environment_beats_the_file(ini, monkeypatch):
        monkeypatch.setenv("RELAY_PORT", "2525")
        monkeypatch.setenv("RELAY_DEBUG", "true")
        settings = load(ini("port = 25", "host = out.example.com"))
        assert settings == Settings(host="out.example.com", port=2525, debug=True)


    def test_bad_environment_value(ini, monkeypatch):
        monkeypatch.setenv("RELAY_TIMEOUT", "soon")
        with pytest.raises(SettingsError, match="timeout"):
            load(ini())
