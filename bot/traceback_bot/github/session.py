"""What a step of the Action works with: its session, and the job that the event asks for."""

import traceback
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import PurePosixPath

from traceback_bot.config import Settings
from traceback_bot.config.load import CONFIG_FILE, load_settings
from traceback_bot.domain.clock import Clock
from traceback_bot.domain.errors import Blocked, Broken, Halt, UsageError
from traceback_bot.domain.status import Job
from traceback_bot.github.client import Client, Forge, Issue, Pull
from traceback_bot.github.runner import Inputs, Runner, Secrets

Stopping = Callable[[Clock], AbstractContextManager[Clock]]  # ties signals to a job's clock
SET_UP_WRONG = ("usage", "no_sandbox")  # reasons that fail the step whatever `fail-on` says


@dataclass(frozen=True)
class Place:
    """Where the event happened."""

    commit: str  # the one that the person saw; empty if that cannot be known
    settings_branch: str
    into: str | None  # the branch that a patch is proposed against; None for a fork
    issue: Issue | None = None
    pull: Pull | None = None

    @property
    def number(self) -> int | None:
        return self.issue.number if self.issue else None


@dataclass(frozen=True)
class JobRequest:
    """A job that an event asks for. Each step works it out again, and trusts no other step."""

    place: Place
    job: Job
    asked: bool  # by a person, who therefore gets an answer whatever the result
    close_gaps: bool = False
    paths: tuple[str, ...] = ()
    goal: str = ""
    answers: tuple[str, ...] = ()
    replies: tuple[str, ...] = ()  # the reporter's
    intended: tuple[str, ...] = ()  # the ids of findings that were said to be meant
    finding: str = ""  # the one that is being answered: `fix` repairs it, `verify` offers its test


class Session:
    """One step's inputs, its log, and its connection to the repository."""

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
        """Reads the settings from a branch on the server.

        The checkout will not do, since it may hold a pull request's own file.
        """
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


def as_halt(error: Exception, runner: Runner) -> Halt:
    """Gives any error a status, so that whoever is waiting on GitHub gets an answer."""
    if isinstance(error, Halt):
        return error
    if isinstance(error, UsageError):
        return Blocked("usage", str(error))
    runner.log("".join(traceback.format_exception(error)))  # it may quote a report or a secret
    return Broken(
        "internal_error",
        f"Traceback broke ({type(error).__name__}); please report it with the log.",
    )
