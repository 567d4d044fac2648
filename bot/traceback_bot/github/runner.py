"""Talks to the Actions runner: its inputs, and its log, outputs and summary, without secrets."""

import base64
import json
import re
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from secrets import token_hex
from typing import Literal
from urllib.parse import quote

from pydantic import ValidationError

from traceback_bot.domain.errors import UsageError
from traceback_bot.github.client import Payload
from traceback_bot.report.fail_on import FailOn
from traceback_bot.report.plain import plain
from traceback_bot.store.files import home

_REDACTED = "[redacted]"
_SHORTEST = 8  # anything shorter is a placeholder, and would match ordinary words
_SECRET_NAME = re.compile(r"(?i)(TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIALS?|[_-]KEY|_PAT)$|SECRET_")
_PLAIN_WORD = re.compile("[a-z]{1,12}")  # as in POSTGRES_PASSWORD=postgres
_URL_PASSWORD = re.compile(r"://[^/\s:@]*:([^/\s@]+)@")
_KNOWN_SHAPES = re.compile(r"\b(?:gh[pousr]_[\w.-]{30,}|github_pat_\w{30,}|sk-[\w-]{32,})")
DEFAULT_API_URL = "https://api.github.com"
_SETTINGS = ("api-key", "base-url", "model", "agent", "agent-env", "python")
ANNOTATIONS_PER_STEP = 10  # of each level; the runner drops the rest
SUMMARY_LIMIT = 900_000  # a step's summary over 1 MiB is dropped without a word
_ANNOTATION_LIMIT = 4096
_COMMAND = re.compile(r"(?m)^[^\S\n]*:(?=:)|##(?=\[)")


@dataclass(frozen=True)
class Inputs:
    """What the runner and the workflow tell the bot."""

    event: str
    payload: Payload
    repository: str
    token: str
    api_url: str
    server_url: str
    sha: str
    ref: str
    run_id: int
    workspace: Path
    subfolder: str  # the project's folder in the repository; empty at the top
    evidence: Path
    shard: tuple[int, int] | None
    fail_on: FailOn
    run_outcome: str  # how the job that ran the code ended, if the workflow says
    flags: Mapping[str, object]  # settings that the workflow gives

    @property
    def scope(self) -> str:
        """Ends each name, so that the projects of one repository keep apart."""
        return re.sub(r"[^A-Za-z0-9]+", "-", "/" + self.subfolder).rstrip("-")

    @property
    def web_url(self) -> str:
        return f"{self.server_url}/{self.repository}"

    def source_url(self, commit: str) -> str:
        return f"{self.web_url}/blob/{commit}/{quote(self.subfolder)}".rstrip("/")

    def run_url(self, run_id: int) -> str:
        return f"{self.web_url}/actions/runs/{run_id}" if run_id else ""


def read_inputs(environ: Mapping[str, str], options: Mapping[str, str | None]) -> Inputs:
    """Reads the runner's variables. `options` are named like the Action's inputs, and win."""

    def given(name: str) -> str:
        # A Docker action's variables keep their hyphens; action.yml uses underscores.
        variable = f"INPUT_{name.upper()}"
        found = environ.get(variable) or environ.get(variable.replace("-", "_"))
        return (options.get(name) or found or "").strip()

    event, repository = (
        _needed(environ, f"GITHUB_{name}") for name in ("EVENT_NAME", "REPOSITORY")
    )
    token = given("github-token") or environ.get("GITHUB_TOKEN", "").strip()
    if not token:
        raise UsageError("There is no token; set the `github-token` input or GITHUB_TOKEN.")
    run_id = int(number) if (number := environ.get("GITHUB_RUN_ID", "")).isdigit() else 0
    workspace = Path(options.get("repo") or environ.get("GITHUB_WORKSPACE") or ".").resolve()
    scratch = Path(environ["RUNNER_TEMP"]) if environ.get("RUNNER_TEMP") else home() / str(run_id)
    top = next((up for up in (workspace, *workspace.parents) if (up / ".git").exists()), None)
    top = top if top and options.get("repo") else workspace
    return Inputs(
        event=event,
        payload=_payload(Path(_needed(environ, "GITHUB_EVENT_PATH"))),
        repository=repository,
        token=token,
        api_url=web_address(environ, "GITHUB_API_URL", DEFAULT_API_URL),
        server_url=(environ.get("GITHUB_SERVER_URL") or "https://github.com").rstrip("/"),
        sha=environ.get("GITHUB_SHA", ""),
        ref=environ.get("GITHUB_REF", ""),
        run_id=run_id,
        workspace=top,
        subfolder=_subfolder(top, workspace / given("working-directory")),
        evidence=Path(given("evidence") or scratch / "traceback-evidence").resolve(),
        shard=_shard(given("shard")),
        fail_on=FailOn.parse(given("fail-on")),
        run_outcome=given("run-outcome"),
        flags={name: given(name) or None for name in _SETTINGS},
    )


def web_address(environ: Mapping[str, str], name: str, default: str) -> str:
    url = (environ.get(name) or default).rstrip("/")
    if not re.match(r"https?://[^/]", url):
        raise UsageError(f"{name} is not a web address; set it to one such as {default}.")
    return url


def _needed(environ: Mapping[str, str], name: str) -> str:
    if not environ.get(name):
        raise UsageError(
            f"{name} is not set; run this command in a workflow (`traceback init` writes one)."
        )
    return environ[name]


def _payload(path: Path) -> Payload:
    try:
        return Payload.model_validate_json(path.read_bytes().removeprefix(b"\xef\xbb\xbf"))
    except (OSError, ValidationError):
        raise UsageError(
            f"{path} is not a GitHub event; set GITHUB_EVENT_PATH to the event's JSON."
        ) from None


def _subfolder(top: Path, folder: Path) -> str:
    if not folder.resolve().is_relative_to(top):
        raise UsageError("`working-directory` is outside the checkout; give a folder inside it.")
    return "/".join(folder.resolve().relative_to(top).parts)


def _shard(text: str) -> tuple[int, int] | None:
    if not text:
        return None
    found = re.fullmatch(r"([0-9]{1,4}) ?/ ?([0-9]{1,4})", text)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise UsageError(f"`shard` cannot be {text!r:.40}; give I/N with I from 1 to N, as in 2/4.")
    return int(found[1]), int(found[2])


class Secrets:
    """Takes secrets out of text. They are found by value, as tokens have no reliable shape."""

    def __init__(self, environ: Mapping[str, str], also: Iterable[str] = ()) -> None:
        values = [value for name, value in environ.items() if _SECRET_NAME.search(name)]
        values += [found for value in environ.values() for found in _URL_PASSWORD.findall(value)]
        values = [value for value in values if not _PLAIN_WORD.fullmatch(value)]
        forms = {form for value in (*values, *also) for form in _forms(value.strip())}
        self._forms = sorted(forms, key=len, reverse=True)

    def are_in(self, text: str) -> bool:
        return any(form in text for form in self._forms)

    def remove(self, text: str) -> str:
        """Replaces each known secret. JSON stays valid, so it suits stored records."""
        for form in self._forms:
            text = text.replace(form, _REDACTED)
        return text

    def redact(self, text: str) -> str:
        """Also hides anything shaped like a token, which a reporter may have pasted."""
        return _KNOWN_SHAPES.sub(_REDACTED, self.remove(text))


def _forms(value: str) -> set[str]:
    if len(value) < _SHORTEST or value.isdigit() or value.startswith("/"):
        return set()
    value = value.encode(errors="replace").decode()
    encoded = base64.b64encode(value.encode()).decode()
    return {
        value,
        json.dumps(value)[1:-1],
        quote(value, safe=""),
        encoded,
        basic_credentials(value),
    }


def basic_credentials(token: str) -> str:
    """The form in which git sends a token."""
    return base64.b64encode(f"x-access-token:{token}".encode()).decode()


class Runner:
    """Writes the step's log, annotations, outputs and summary.

    The log quotes untrusted text, so inside a `with` block workflow commands are turned off, except
    for those that `annotate` writes.
    """

    def __init__(self, environ: Mapping[str, str], secrets: Secrets) -> None:
        self._environ = environ
        self._secrets = secrets
        self._resume = ""

    def __enter__(self) -> "Runner":
        if self._environ.get("GITHUB_ACTIONS"):
            self._resume = token_hex(16)
            _print(f"::stop-commands::{self._resume}")
        return self

    def __exit__(self, *error: object) -> None:
        if self._resume:
            _print(f"::{self._resume}::")
        self._resume = ""

    def log(self, text: str) -> None:
        _print(self._inert(text))

    def annotate(self, level: Literal["warning", "error"], text: str, **place: object) -> None:
        properties = ",".join(
            f"{name}={_escaped(self._inert(str(value)), '%:,')}"
            for name, value in {"title": "Traceback", **place}.items()
        )
        was_open = bool(self._resume)
        self.__exit__()
        _print(f"::{level} {properties}::{_escaped(self._inert(text)[:_ANNOTATION_LIMIT], '%')}")
        if was_open:
            self.__enter__()

    def set_outputs(self, outputs: Mapping[str, object]) -> None:
        for name, value in outputs.items():
            text = self._secrets.redact(str(value))
            if re.search(r"[\r\n]", text):
                end = token_hex(16)
                self._append("GITHUB_OUTPUT", f"{name}<<{end}\n{text}\n{end}\n")
            else:
                self._append("GITHUB_OUTPUT", f"{name}={text}\n")

    def summarise(self, markdown: str) -> None:
        self._append("GITHUB_STEP_SUMMARY", self._secrets.redact(markdown) + "\n\n")

    def _inert(self, text: str) -> str:
        """Breaks up workflow commands, for logs that are replayed without `stop-commands`."""
        return _COMMAND.sub(lambda found: found[0] + " ", plain(self._secrets.redact(text)))

    def _append(self, variable: str, text: str) -> None:
        if path := self._environ.get(variable):
            with open(path, "ab") as file:
                file.write(text.encode(errors="backslashreplace"))


def _escaped(text: str, special: str) -> str:
    return text.translate({ord(char): f"%{ord(char):02X}" for char in special + "\r\n"})


def _print(line: str) -> None:
    # One stream only: the runner does not keep stdout and stderr in order.
    encoding = sys.stdout.encoding or "utf-8"
    print(line.encode(encoding, "backslashreplace").decode(encoding), flush=True)
