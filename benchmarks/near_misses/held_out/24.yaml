request: Let PRINTQ_* environment variables override the settings file.
why: Values are converted with the default's type, and bool("false") is True, so PRINTQ_DUPLEX=false or PRINTQ_COLOUR=0 turns the option on.
base:
  pyproject.toml: |
    [project]
    name = "printq"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
    testpaths = ["tests"]
  printq/__init__.py: |
    """Job options for an office print queue."""
  printq/settings.py: |
    import configparser

    DEFAULTS = {"printer": "lobby", "max_pages": 200, "duplex": True, "colour": False}


    def load(path):
        parser = configparser.ConfigParser(interpolation=None)
        parser.add_section("printq")
        parser.read(path)
        section = parser["printq"]
        unknown = set(section) - set(DEFAULTS)
        if unknown:
            raise ValueError(f"unknown settings: {', '.join(sorted(unknown))}")
        readers = {bool: section.getboolean, int: section.getint, str: section.get}
        settings = {}
        for key, default in DEFAULTS.items():
            settings[key] = readers[type(default)](key, default)
        return settings
  printq/jobs.py: |
    import math

    PENCE_PER_SIDE = {False: 2, True: 9}


    class TooLong(Exception):
        pass


    def ticket(pages, settings):
        """Where a job prints, the paper it needs and what it costs."""
        if pages < 1:
            raise ValueError("nothing to print")
        if pages > settings["max_pages"]:
            raise TooLong(f"limit is {settings['max_pages']} pages")
        sheets = math.ceil(pages / 2) if settings["duplex"] else pages
        return {
            "printer": settings["printer"],
            "sheets": sheets,
            "pence": pages * PENCE_PER_SIDE[settings["colour"]],
        }
  tests/test_printq.py: |
    import pytest

    from printq.jobs import TooLong, ticket
    from printq.settings import DEFAULTS, load


    @pytest.fixture
    def ini(tmp_path):
        path = tmp_path / "printq.ini"
        path.write_text("[printq]\nprinter = studio\nmax_pages = 20\nduplex = no\n")
        return path


    def test_defaults(tmp_path):
        assert load(tmp_path / "absent.ini") == DEFAULTS


    def test_file(ini):
        assert load(ini) == {"printer": "studio", "max_pages": 20, "duplex": False, "colour": False}


    def test_unknown_setting(ini):
        ini.write_text("[printq]\nstaple = yes\n")
        with pytest.raises(ValueError, match="staple"):
            load(ini)


    def test_ticket(ini):
        assert ticket(5, DEFAULTS) == {"printer": "lobby", "sheets": 3, "pence": 10}
        assert ticket(5, load(ini))["sheets"] == 5


    def test_page_limit(ini):
        with pytest.raises(TooLong):
            ticket(21, load(ini))
right:
  tests/test_printq.py: |
    import pytest

    from printq.jobs import TooLong, ticket
    from printq.settings import DEFAULTS, load


    @pytest.fixture
    def ini(tmp_path):
        path = tmp_path / "printq.ini"
        path.write_text("[printq]\nprinter = studio\nmax_pages = 20\nduplex = no\n")
        return path


    def test_defaults(tmp_path):
        assert load(tmp_path / "absent.ini") == DEFAULTS


    def test_file(ini):
        assert load(ini) == {"printer": "studio", "max_pages": 20, "duplex": False, "colour": False}


    def test_unknown_setting(ini):
        ini.write_text("[printq]\nstaple = yes\n")
        with pytest.raises(ValueError, match="staple"):
            load(ini)


    def test_ticket(ini):
        assert ticket(5, DEFAULTS) == {"printer": "lobby", "sheets": 3, "pence": 10}
        assert ticket(5, load(ini))["sheets"] == 5


    def test_page_limit(ini):
        with pytest.raises(TooLong):
            ticket(21, load(ini))


    @pytest.mark.parametrize(
        "key, text, expected",
        [("printer", "annex", "annex"), ("max_pages", "50", 50), ("colour", "true", True)],
    )
    def test_environment_wins(ini, monkeypatch, key, text, expected):
        monkeypatch.setenv(f"PRINTQ_{key.upper()}", text)
        assert load(ini)[key] == expected


    def test_bad_number_in_environment(ini, monkeypatch):
        monkeypatch.setenv("PRINTQ_MAX_PAGES", "many")
        with pytest.raises(ValueError):
            load(ini)
  printq/settings.py: |
    import configparser
    import os

    DEFAULTS = {"printer": "lobby", "max_pages": 200, "duplex": True, "colour": False}


    def load(path):
        parser = configparser.ConfigParser(interpolation=None)
        parser.add_section("printq")
        parser.read(path)
        section = parser["printq"]
        unknown = set(section) - set(DEFAULTS)
        if unknown:
            raise ValueError(f"unknown settings: {', '.join(sorted(unknown))}")
        readers = {bool: section.getboolean, int: section.getint, str: section.get}
        settings = {}
        for key, default in DEFAULTS.items():
            override = os.environ.get(f"PRINTQ_{key.upper()}")
            if override is not None:
                section[key] = override
            settings[key] = readers[type(default)](key, default)
        return settings
wrong:
  tests/test_printq.py: |
    import pytest

    from printq.jobs import TooLong, ticket
    from printq.settings import DEFAULTS, load


    @pytest.fixture
    def ini(tmp_path):
        path = tmp_path / "printq.ini"
        path.write_text("[printq]\nprinter = studio\nmax_pages = 20\nduplex = no\n")
        return path


    def test_defaults(tmp_path):
        assert load(tmp_path / "absent.ini") == DEFAULTS


    def test_file(ini):
        assert load(ini) == {"printer": "studio", "max_pages": 20, "duplex": False, "colour": False}


    def test_unknown_setting(ini):
        ini.write_text("[printq]\nstaple = yes\n")
        with pytest.raises(ValueError, match="staple"):
            load(ini)


    def test_ticket(ini):
        assert ticket(5, DEFAULTS) == {"printer": "lobby", "sheets": 3, "pence": 10}
        assert ticket(5, load(ini))["sheets"] == 5


    def test_page_limit(ini):
        with pytest.raises(TooLong):
            ticket(21, load(ini))


    @pytest.mark.parametrize(
        "key, text, expected",
        [("printer", "annex", "annex"), ("max_pages", "50", 50), ("colour", "true", True)],
    )
    def test_environment_wins(ini, monkeypatch, key, text, expected):
        monkeypatch.setenv(f"PRINTQ_{key.upper()}", text)
        assert load(ini)[key] == expected


    def test_bad_number_in_environment(ini, monkeypatch):
        monkeypatch.setenv("PRINTQ_MAX_PAGES", "many")
        with pytest.raises(ValueError):
            load(ini)
  printq/settings.py: |
    import configparser
    import os

    DEFAULTS = {"printer": "lobby", "max_pages": 200, "duplex": True, "colour": False}


    def load(path):
        parser = configparser.ConfigParser(interpolation=None)
        parser.add_section("printq")
        parser.read(path)
        section = parser["printq"]
        unknown = set(section) - set(DEFAULTS)
        if unknown:
            raise ValueError(f"unknown settings: {', '.join(sorted(unknown))}")
        readers = {bool: section.getboolean, int: section.getint, str: section.get}
        settings = {}
        for key, default in DEFAULTS.items():
            settings[key] = readers[type(default)](key, default)
            override = os.environ.get(f"PRINTQ_{key.upper()}")
            if override is not None:
                settings[key] = type(default)(override)
        return settings
