"""The groups of settings, with their defaults and limits."""

import re
import shlex
from fnmatch import fnmatchcase
from typing import Literal, Self
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, Field, SecretStr, field_validator, model_validator

from traceback_bot.domain.proposal import ModelRole, Tokens

Mode = Literal["auto", "read", "stepwise", "recorded"]
Effort = Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"]
ReplyProtocol = Literal["auto", "tools", "text"]
SMALLEST_PROMPT = 2000  # tokens

# These variables hold the GitHub token, or name the files that control later steps of a job.
GITHUB_VARIABLES = ("GITHUB_*", "GH_*", "ACTIONS_*", "INPUT_*")

DEFAULT_PR_TITLE = "Fix: {title}"


class Section(BaseModel):
    """A group of settings.

    A field `max_calls` is the key `max-calls` and the variable `TRACEBACK_MAX_CALLS`.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class JobSettings(Section):
    """The settings that every job has."""

    python: str | None = Field(None, description="The interpreter that runs the project's tests.")
    pytest_args: tuple[str, ...] = Field((), description="More arguments for pytest.")
    allow: tuple[str, ...] = Field((), description="Files that a repair may change, as globs.")
    workers: int | None = Field(None, ge=1, description="Parallel workers; all cores if unset.")
    time_limit: float | None = Field(None, gt=0, description="How long a job may take.")
    seed: int | None = Field(None, description="Seeds generated inputs; by default, the code does.")


class AuditSettings(Section):
    engine: Literal["auto", "fork", "fresh"] = Field(
        "auto", description="`fresh` runs each mutant in a new process."
    )
    test_timeout: float = Field(
        300, gt=0, description="Seconds that one test may take on the unchanged code."
    )


class SandboxSettings(Section):
    """Where project code runs, and what it may reach."""

    sandbox: Literal["auto", "bubblewrap", "landlock", "none"] = Field(
        "auto", description="The sandbox to use."
    )
    allow_unsandboxed: bool = Field(
        False, description="With no sandbox, still run generated inputs and the Action."
    )
    network: bool = Field(False, description="Let the project's tests use the network.")
    env: tuple[str, ...] = Field((), description="Names of the variables that tests may see.")
    expose: tuple[str, ...] = Field(
        (), description="More files and folders that tests may read, such as ignored data."
    )
    memory_limit: int = Field(4096, ge=64, description="Megabytes that each test process may use.")
    process_limit: int = Field(256, ge=4, description="Processes that a worker may have at once.")


class Price(Section):
    """A model's price for a million tokens. Reasoning is charged as answer."""

    prompt: float = Field(ge=0)
    answer: float = Field(ge=0)
    cached: float | None = Field(None, ge=0)  # prompt tokens from the cache; `prompt` if unset

    def of(self, tokens: Tokens) -> float:
        written = tokens.reasoning + tokens.answer
        cached = self.prompt if self.cached is None else self.cached
        read = (tokens.prompt - tokens.cached) * self.prompt + tokens.cached * cached
        return (read + written * self.answer) / 1_000_000


class ModelSettings(Section):
    """Which models to use, and what they may cost."""

    model: str | None = Field(None, description="The model for every role; none if unset.")
    planner_model: str | None = Field(None, description="The model that writes the done-test.")
    repairer_model: str | None = Field(None, description="The model that repairs.")
    gap_model: str | None = Field(None, description="The model that closes gaps.")
    base_url: str | None = Field(None, description="An OpenAI-compatible server.")
    api_key: SecretStr | None = Field(None, exclude=True, description="Never stored.")
    mode: Mode = Field("auto", description="The evidence that the repairer gets.")
    modes: dict[str, Mode] = Field({}, description="The mode for particular models, by name.")
    rewind: bool = Field(True, description="Rewind the conversation between attempts.")
    max_calls: int = Field(12, ge=0, description="The most model calls in a run.")
    max_tokens: int | None = Field(None, ge=1, description="The most tokens in a run.")
    max_cost: float | None = Field(None, gt=0, description="The most money; needs prices.")
    prices: dict[str, Price] = Field(
        {}, description="By model: `prompt`, `answer` and `cached`, each for a million tokens."
    )
    prompt_tokens: int = Field(
        8000, ge=SMALLEST_PROMPT, description="The size of each role's first prompt."
    )
    reply_tokens: int | None = Field(
        None,
        ge=16,
        description="The longest reply, reasoning included; fitted to the model if unset.",
    )
    reasoning_effort: Effort | None = Field(None, description="Not sent if unset.")
    protocol: ReplyProtocol = Field("auto", description="Whether the model acts by tool calls.")
    temperature: float | None = Field(None, ge=0, le=2, description="Not sent if unset.")
    model_timeout: float = Field(600, gt=0, description="Seconds to wait for one whole reply.")

    @property
    def wants_model(self) -> bool:
        return bool(self.named_models)

    def model_for(self, role: ModelRole) -> str | None:
        """The model for a role; None leaves the role to the search."""
        own = {
            "planner": self.planner_model,
            "repairer": self.repairer_model,
            "gap_closer": self.gap_model,
        }
        return own[role] or self.model

    def mode_for(self, model: str) -> Mode:
        return self.modes.get(model, self.mode)

    @property
    def named_models(self) -> list[str]:
        roles: tuple[ModelRole, ...] = ("planner", "repairer", "gap_closer")
        return list(dict.fromkeys(name for role in roles if (name := self.model_for(role))))

    @field_validator("model", "planner_model", "repairer_model", "gap_model", "base_url")
    @classmethod
    def _blank_is_unset(cls, text: str | None) -> str | None:
        return (text or "").strip() or None

    @field_validator("base_url")
    @classmethod
    def _is_an_address(cls, url: str | None) -> str | None:
        if url is None:
            return None
        try:
            parts = urlsplit(url)
            usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            usable = False
        if not usable:
            raise ValueError("it must be an address such as http://localhost:11434/v1")
        return url.rstrip("/").removesuffix("/chat/completions")

    @model_validator(mode="after")
    def _cost_needs_prices(self) -> Self:
        unpriced = [name for name in self.named_models if name not in self.prices]
        if self.max_cost is not None and unpriced:
            raise ValueError(f"max-cost needs a price for {unpriced[0]}; add one under `prices`")
        return self


class AgentSettings(Section):
    """An outside coding agent that repairs in place of a model."""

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


class GithubSettings(Section):
    """The settings that only the GitHub Action reads."""

    label: str = Field("traceback", min_length=1, description="The label that starts a fix.")
    branch_prefix: str = Field("traceback/", description="Starts the name of each pushed branch.")
    pr_title: str = Field(
        DEFAULT_PR_TITLE, description="A repair's title; may hold {title}, {number} and {status}."
    )
    sign_off: bool = Field(False, description="Add a Signed-off-by line to each commit.")
    audit_paths: tuple[str, ...] = Field(
        (), description="What a scheduled audit covers; all the source if unset."
    )
    audit_pull_request: bool = Field(
        False, description="A scheduled audit also keeps one pull request of flagged tests."
    )

    @field_validator("branch_prefix")
    @classmethod
    def _can_start_a_branch(cls, prefix: str) -> str:
        if not re.fullmatch(r"\w[\w-]*(/[\w-]+)*/?", prefix, re.ASCII):
            raise ValueError("Use letters, digits, `_`, `-` and `/`, as in `traceback/`")
        return prefix

    @field_validator("pr_title")
    @classmethod
    def _has_known_fields(cls, title: str) -> str:
        if not title.strip() or re.search(r"[{}]", re.sub(r"\{(title|number|status)\}", "", title)):
            raise ValueError("Use text with any of {title}, {number} and {status}")
        return title
