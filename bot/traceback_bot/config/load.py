"""Gathers settings from flags, variables and the project's file."""

import difflib
import os
import re
import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Any, get_origin

from pydantic import ValidationError

from traceback_bot.config import Settings
from traceback_bot.domain.errors import UsageError

CONFIG_FILE = ".github/traceback.yml"
_OPENAI_VARIABLES = {"OPENAI_API_KEY": "api_key", "OPENAI_BASE_URL": "base_url"}
_SECONDS = {"": 1, "s": 1, "m": 60, "min": 60, "h": 3600}

_Given = dict[str, tuple[Any, str]]  # each setting's value, and where it came from


def load_settings(
    repo: Path | None,
    flags: Mapping[str, object] = {},
    *,
    text: bytes | None = None,
    environ: Mapping[str, str] = os.environ,
) -> Settings:
    """The settings for a project, from `flags`, the variables and its file.

    `text` stands in for the checkout's file, as when that must come from a base branch.
    """
    if text is None and repo and (path := find_config(repo)):
        text = path.read_bytes()
    return _validate(_from_file(text) if text else {}, _from_variables(environ), _from_flags(flags))


def restore_settings(stored: Mapping[str, Any], flags: Mapping[str, object] = {}) -> Settings:
    """The settings that a run started with, changed only by `flags`.

    The API key is never stored, so it is read from the variables again.
    """
    known = {name: value for name, value in stored.items() if name in Settings.model_fields}
    key = {name: given for name, given in _from_variables(os.environ).items() if name == "api_key"}
    run = {name: (value, "the run's journal") for name, value in known.items()}
    return _validate(run, key, _from_flags(flags))


def find_config(repo: Path) -> Path | None:
    """The nearest config file, from the project's folder up to the top of its checkout."""
    start = repo.resolve()
    for folder in (start, *start.parents):
        for name in (CONFIG_FILE, CONFIG_FILE.replace(".yml", ".yaml")):
            if (folder / name).is_file():
                return folder / name
        if (folder / ".git").exists():
            break
    return None


def _from_flags(flags: Mapping[str, object]) -> _Given:
    return {
        _known(name, "the settings"): (value, "--" + name.replace("_", "-"))
        for name, value in flags.items()
        if value is not None and value != []
    }


def _from_variables(environ: Mapping[str, str]) -> _Given:
    names = _OPENAI_VARIABLES | {
        f"TRACEBACK_{name.upper()}": name for name in Settings.model_fields
    }
    return {
        name: (environ[variable].strip(), variable)
        for variable, name in names.items()
        if environ.get(variable, "").strip()
    }


def _from_file(data: bytes) -> _Given:
    from traceback_bot.config.yaml_file import read_mapping

    given: _Given = {}
    for key, value in read_mapping(data, CONFIG_FILE).items():
        name = _known(key, CONFIG_FILE)
        if name == "api_key":
            raise UsageError(f"{CONFIG_FILE} must not hold a key; set OPENAI_API_KEY instead.")
        if name in given:
            raise UsageError(f"{CONFIG_FILE} sets `{key}` twice; remove one.")
        if value is not None:
            given[name] = (value, f"`{key}` in {CONFIG_FILE}")
    return given


def _known(key: str, where: str) -> str:
    name = re.sub(r"[-\s]+", "_", key.strip().lower())
    if name in Settings.model_fields:
        return name
    (nearest,) = difflib.get_close_matches(name, list(Settings.model_fields), n=1, cutoff=0)
    raise UsageError(f"Unknown key `{key}` in {where}; did you mean `{nearest.replace('_', '-')}`?")


def _validate(*layers: _Given) -> Settings:
    """Makes the settings from layers, of which a later one wins."""
    given = {name: pair for layer in layers for name, pair in layer.items()}
    try:
        return Settings.model_validate({name: _parse(name, *pair) for name, pair in given.items()})
    except ValidationError as error:
        first = error.errors()[0]
        problem = first["msg"].removeprefix("Value error, ").rstrip(".")
        if not first["loc"]:
            raise UsageError(f"{problem}.") from None
        value, where = given[str(first["loc"][0])]
        problem = problem[0].lower() + problem[1:]
        raise UsageError(f"{where} cannot be {value!r:.80}: {problem}.") from None


def _parse(name: str, value: Any, where: str) -> Any:
    """Reads the short forms that a flag or a variable must use."""
    if not isinstance(value, str):
        return value
    if name == "time_limit" or name.endswith("_timeout"):
        match = re.fullmatch(r"(\d+(?:\.\d+)?) ?(s|min|m|h|)", value.strip().lower())
        if match:
            return float(match[1]) * _SECONDS[match[2]]
        if name == "time_limit":  # a timeout may also be any number, such as `inf`
            raise UsageError(f"{where} cannot be {value!r:.80}: give a time such as 90, 10m or 2h.")
    if name == "pytest_args":
        try:
            return shlex.split(value)
        except ValueError:
            raise UsageError(f"{where} has a quote that is never closed; close it.") from None
    if get_origin(Settings.model_fields[name].annotation) is tuple:
        return [part.strip() for part in re.split(r"[,\n]", value) if part.strip()]
    return value
