"""Settings for an outside agent in the repairer's seat."""

import re
import shlex
from fnmatch import fnmatchcase

from pydantic import Field, field_validator

from traceback_bot.config.section import Section

# They hold the GitHub token, or name the files that control later steps of a job.
GITHUB_VARIABLES = ("GITHUB_*", "GH_*", "ACTIONS_*", "INPUT_*")


class AgentSettings(Section):
    agent: str | None = Field(None, description="A command that repairs by editing files.")
    agent_env: tuple[str, ...] = Field((), description="Names of the variables that it may see.")
    agent_expose: tuple[str, ...] = Field((), description="More files that it may read.")
    agent_timeout: float | None = Field(1800, gt=0, description="Seconds for one of its attempts.")
    agent_sandbox: bool = Field(True, description="`false` gives it all of your rights.")

    @field_validator("agent")
    @classmethod
    def _is_a_command(cls, command: str | None) -> str | None:
        try:
            words = shlex.split(command or "")
        except ValueError:
            raise ValueError("it has a quote that is never closed") from None
        # Inside a longer word, such as a script for `sh -c`, a report could run commands.
        if any("{task}" in w and not re.fullmatch(r"(--?[\w-]+=)?\{task\}", w) for w in words):
            raise ValueError("{task} must be a whole argument; a script can read standard input")
        return command if words else None

    @field_validator("agent_env")
    @classmethod
    def _leaves_github_out(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        for name in names:
            if any(fnmatchcase(name, pattern) for pattern in GITHUB_VARIABLES):
                raise ValueError(f"an agent never gets {name}; give it a key under another name")
        return names
