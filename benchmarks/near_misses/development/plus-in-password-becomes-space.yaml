why: Credentials are decoded with unquote_plus, so a literal + in a password, common in generated ones, becomes a space.
base:
  pyproject.toml: |
    [project]
    name = "envconf"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
  envconf/__init__.py: |
    """The envconf application."""
  envconf/database.py: |
    import os
    from dataclasses import dataclass
    from urllib.parse import parse_qsl, urlsplit

    PORTS = {"postgres": 5432, "mysql": 3306}
    ALIASES = {"postgresql": "postgres"}


    class ConfigError(RuntimeError):
        pass


    @dataclass(frozen=True)
    class Database:
        engine: str
        host: str
        port: int
        name: str
        user: str
        password: str
        options: dict

        def describe(self):
            return f"{self.engine} {self.name} on {self.host}:{self.port}"


    def parse_url(url):
        parts = urlsplit(url)
        engine = ALIASES.get(parts.scheme, parts.scheme)
        if engine not in PORTS:
            raise ConfigError(f"unsupported database: {parts.scheme}")
        return Database(
            engine=engine,
            host=parts.hostname or "localhost",
            port=parts.port or PORTS[engine],
            name=parts.path.lstrip("/"),
            user=parts.username or "",
            password=parts.password or "",
            options=dict(parse_qsl(parts.query)),
        )


    def from_environment():
        url = os.environ.get("DATABASE_URL", "").strip()
        if not url:
            raise ConfigError("DATABASE_URL is not set")
        return parse_url(url)
  tests/test_database.py: |
    import pytest

    from envconf.database import ConfigError, Database, from_environment


    @pytest.fixture
    def configure(monkeypatch):
        def load(url):
            monkeypatch.setenv("DATABASE_URL", url)
            return from_environment()

        return load


    def test_full_url(configure):
        assert configure("postgresql://app:example@db.test:6432/shop?sslmode=require") == Database(
            "postgres", "db.test", 6432, "shop", "app", "example", {"sslmode": "require"}
        )


    def test_defaults(configure):
        database = configure("mysql:///shop")
        assert database.describe() == "mysql shop on localhost:3306"
        assert (database.user, database.password) == ("", "")


    def test_unsupported_engine(configure):
        with pytest.raises(ConfigError, match="unsupported"):
            configure("ftp://db.test/shop")


    def test_unset(monkeypatch):
        monkeypatch.delenv("DATABASE_URL", raising=False)
        with pytest.raises(ConfigError, match="not set"):
            from_environment()
right:
  envconf/database.py: |
    import os
    from dataclasses import dataclass
    from urllib.parse import parse_qsl, unquote, urlsplit

    PORTS = {"postgres": 5432, "mysql": 3306}
    ALIASES = {"postgresql": "postgres"}


    class ConfigError(RuntimeError):
        pass


    @dataclass(frozen=True)
    class Database:
        engine: str
        host: str
        port: int
        name: str
        user: str
        password: str
        options: dict

        def describe(self):
            return f"{self.engine} {self.name} on {self.host}:{self.port}"


    def parse_url(url):
        parts = urlsplit(url)
        engine = ALIASES.get(parts.scheme, parts.scheme)
        if engine not in PORTS:
            raise ConfigError(f"unsupported database: {parts.scheme}")
        return Database(
            engine=engine,
            host=parts.hostname or "localhost",
            port=parts.port or PORTS[engine],
            name=parts.path.lstrip("/"),
            user=unquote(parts.username or ""),
            password=unquote(parts.password or ""),
            options=dict(parse_qsl(parts.query)),
        )


    def from_environment():
        url = os.environ.get("DATABASE_URL", "").strip()
        if not url:
            raise ConfigError("DATABASE_URL is not set")
        return parse_url(url)
  tests/test_database.py: |
    import pytest

    from envconf.database import ConfigError, Database, from_environment


    @pytest.fixture
    def configure(monkeypatch):
        def load(url):
            monkeypatch.setenv("DATABASE_URL", url)
            return from_environment()

        return load


    def test_full_url(configure):
        assert configure("postgresql://app:example@db.test:6432/shop?sslmode=require") == Database(
            "postgres", "db.test", 6432, "shop", "app", "example", {"sslmode": "require"}
        )


    def test_defaults(configure):
        database = configure("mysql:///shop")
        assert database.describe() == "mysql shop on localhost:3306"
        assert (database.user, database.password) == ("", "")


    def test_unsupported_engine(configure):
        with pytest.raises(ConfigError, match="unsupported"):
            configure("ftp://db.test/shop")


    def test_unset(monkeypatch):
        monkeypatch.delenv("DATABASE_URL", raising=False)
        with pytest.raises(ConfigError, match="not set"):
            from_environment()


    @pytest.mark.parametrize(
        "encoded, plain",
        [("p%40ss", "p@ss"), ("a%2Fb%3Ac", "a/b:c"), ("two%20words", "two words"), ("50%2540", "50%40")],
    )
    def test_password_is_decoded(configure, encoded, plain):
        assert configure(f"postgres://app:{encoded}@db.test/shop").password == plain


    def test_user_is_decoded(configure):
        assert configure("postgres://app%40tenant:example@db.test/shop").user == "app@tenant"
wrong:
  envconf/database.py: |
    import os
    from dataclasses import dataclass
    from urllib.parse import parse_qsl, unquote_plus, urlsplit

    PORTS = {"postgres": 5432, "mysql": 3306}
    ALIASES = {"postgresql": "postgres"}


    class ConfigError(RuntimeError):
        pass


    @dataclass(frozen=True)
    class Database:
        engine: str
        host: str
        port: int
        name: str
        user: str
        password: str
        options: dict

        def describe(self):
            return f"{self.engine} {self.name} on {self.host}:{self.port}"


    def parse_url(url):
        parts = urlsplit(url)
        engine = ALIASES.get(parts.scheme, parts.scheme)
        if engine not in PORTS:
            raise ConfigError(f"unsupported database: {parts.scheme}")
        return Database(
            engine=engine,
            host=parts.hostname or "localhost",
            port=parts.port or PORTS[engine],
            name=parts.path.lstrip("/"),
            user=unquote_plus(parts.username or ""),
            password=unquote_plus(parts.password or ""),
            options=dict(parse_qsl(parts.query)),
        )


    def from_environment():
        url = os.environ.get("DATABASE_URL", "").strip()
        if not url:
            raise ConfigError("DATABASE_URL is not set")
        return parse_url(url)
  tests/test_database.py: |
    import pytest

    from envconf.database import ConfigError, Database, from_environment


    @pytest.fixture
    def configure(monkeypatch):
        def load(url):
            monkeypatch.setenv("DATABASE_URL", url)
            return from_environment()

        return load


    def test_full_url(configure):
        assert configure("postgresql://app:example@db.test:6432/shop?sslmode=require") == Database(
            "postgres", "db.test", 6432, "shop", "app", "example", {"sslmode": "require"}
        )


    def test_defaults(configure):
        database = configure("mysql:///shop")
        assert database.describe() == "mysql shop on localhost:3306"
        assert (database.user, database.password) == ("", "")


    def test_unsupported_engine(configure):
        with pytest.raises(ConfigError, match="unsupported"):
            configure("ftp://db.test/shop")


    def test_unset(monkeypatch):
        monkeypatch.delenv("DATABASE_URL", raising=False)
        with pytest.raises(ConfigError, match="not set"):
            from_environment()


    @pytest.mark.parametrize(
        "encoded, plain",
        [("p%40ss", "p@ss"), ("a%2Fb%3Ac", "a/b:c"), ("two%20words", "two words"), ("50%2540", "50%40")],
    )
    def test_password_is_decoded(configure, encoded, plain):
        assert configure(f"postgres://app:{encoded}@db.test/shop").password == plain


    def test_user_is_decoded(configure):
        assert configure("postgres://app%40tenant:example@db.test/shop").user == "app@tenant"
proof: |
  from envconf.database import parse_url


  def test_plus_in_password():
      assert parse_url("postgres://app:ab+cd@db.test/shop").password == "ab+cd"
