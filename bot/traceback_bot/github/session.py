"""What one step of the Action works with, and the status that each of its errors gets."""

import traceback
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from pathlib import PurePosixPath

from traceback_bot.config import Settings
from traceback_bot.config.load import CONFIG_FILE, load_settings
from traceback_bot.domain.clock import Clock
from traceback_bot.domain.errors import Blocked, Broken, Halt, UsageError
from traceback_bot.github.client import Client, Forge
from traceback_bot.github.runner import Inputs, Runner, Secrets

# All that one step of the Action works with.

Stopping = Callable[[Clock], AbstractContextManager[Clock]]  # ties signals to a job's clock


class Session:
    def __init__(
        self, inputs: Inputs, environ: Mapping[str, str], runner: Runner, secrets: Secrets
    ) -> None:
        self.inputs = inputs
        self.environ = environ
        self.runner = runner
        self.secrets = secrets
        self.forge = Forge(Client(inputs.api_url, inputs.token, runner.log), inputs.repository)
        self._configs: dict[str, bytes] = {}
        known = inputs.payload.repository
        self._default_branch = known.default_branch if known else ""

    @property
    def default_branch(self) -> str:
        if not self._default_branch:
            self._default_branch = self.forge.client.get(self.forge.path)["default_branch"]
        return self._default_branch

    @property
    def run_url(self) -> str:
        return self.inputs.run_url(self.inputs.run_id)

    def settings(self, branch: str) -> Settings:
        """From that branch on the server. The checkout may hold a pull request's own file."""
        if branch not in self._configs:
            self._configs[branch] = self._config(branch)
        text = self._configs[branch]
        return load_settings(None, self.inputs.flags, text=text, environ=self.environ)

    def _config(self, branch: str) -> bytes:
        project = PurePosixPath(self.inputs.subfolder)
        for folder in (project, *project.parents):
            for name in (CONFIG_FILE, CONFIG_FILE.replace(".yml", ".yaml")):
                if (text := self.forge.file(str(folder / name), branch)) is not None:
                    return text
        return b""


# Gives every error a status, so that whoever is waiting on GitHub gets an answer.

SET_UP_WRONG = ("usage", "no_sandbox")  # reasons that fail the step whatever `fail-on` says


def as_halt(error: Exception, runner: Runner) -> Halt:
    if isinstance(error, Halt):
        return error
    if isinstance(error, UsageError):
        return Blocked("usage", str(error))
    runner.log("".join(traceback.format_exception(error)))  # it may quote a report or a secret
    return Broken(
        "internal_error",
        f"Traceback broke ({type(error).__name__}); please report it with the log.",
    )
