"""What the runner and the workflow tell the bot."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from pydantic import ValidationError

from traceback_bot.domain.errors import UsageError
from traceback_bot.github.records import Payload
from traceback_bot.report.fail_on import FailOn
from traceback_bot.store.files import home

DEFAULT_API_URL = "https://api.github.com"
_SETTINGS = ("api-key", "base-url", "model", "agent", "agent-env", "python")


@dataclass(frozen=True)
class Inputs:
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
    """`options` are the command line's, named like the Action's inputs, and win over them."""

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
