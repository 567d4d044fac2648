"""Reads the few pytest settings that say where tests and source are."""

import configparser
import os
import shlex
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any

# In pytest's own order.
_PLACES = (
    ("pytest.toml", "pytest"),
    (".pytest.toml", "pytest"),
    ("pytest.ini", "pytest"),
    (".pytest.ini", "pytest"),
    ("pyproject.toml", "tool.pytest.ini_options"),
    ("pyproject.toml", "tool.pytest"),
    ("tox.ini", "pytest"),
    ("setup.cfg", "tool:pytest"),
)


def has_settings_above(folder: Path) -> bool:
    """pytest looks upwards for its settings, all the way to the root."""
    return any(os.path.exists(above / file) for above in folder.parents for file, _ in _PLACES)


class PytestConfig:
    def __init__(self, read: Callable[[str], str | None]) -> None:
        sections = (_section(file, name, read(file) or "") for file, name in _PLACES)
        self.section = next(filter(None, sections), {})

    def words(self, key: str) -> list[str]:
        """A setting that is a list, such as `python_files`, `testpaths` or `pythonpath`."""
        value = self.section.get(key, [])
        try:
            return [str(word) for word in (shlex.split(value) if isinstance(value, str) else value)]
        except (ValueError, TypeError):
            return []


def _section(file: str, name: str, text: str) -> dict[str, Any]:
    """Empty where the file is broken: pytest will say what is wrong with it."""
    if "pytest" not in text:
        return {}
    try:
        if file.endswith(".toml"):
            table = tomllib.loads(text)
            for key in name.split("."):
                table = table[key]
            return dict(table)
        parser = configparser.ConfigParser(interpolation=None, strict=False)
        parser.read_string(text)
        return dict(parser[name])
    except (ValueError, KeyError, TypeError, configparser.Error):
        return {}
