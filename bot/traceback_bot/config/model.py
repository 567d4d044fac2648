"""Settings for models and what they may cost."""

from typing import Literal, Self
from urllib.parse import urlsplit

from pydantic import Field, SecretStr, field_validator, model_validator

from traceback_bot.config.section import Section
from traceback_bot.domain.model import ModelRole, Tokens

Mode = Literal["auto", "read", "stepwise", "recorded"]
Effort = Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"]
ReplyProtocol = Literal["auto", "tools", "text"]
SMALLEST_PROMPT = 2000  # tokens


class Price(Section):
    """For a million tokens. Reasoning is charged as answer."""

    prompt: float = Field(ge=0)
    answer: float = Field(ge=0)
    cached: float | None = Field(None, ge=0)  # prompt tokens from the cache; `prompt` if unset

    def of(self, tokens: Tokens) -> float:
        written = tokens.reasoning + tokens.answer
        cached = self.prompt if self.cached is None else self.cached
        read = (tokens.prompt - tokens.cached) * self.prompt + tokens.cached * cached
        return (read + written * self.answer) / 1_000_000


class ModelSettings(Section):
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
        """None leaves the role to the search."""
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
