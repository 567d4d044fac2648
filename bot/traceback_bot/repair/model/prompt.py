"""Renders the prompt templates. A missing variable is an error, never an empty string."""

import re
from functools import cache
from pathlib import Path
from typing import Any

from traceback_bot.domain.proposal import Message
from traceback_bot.llm.request import clip


def render(name: str, **variables: object) -> str:
    text: str = _environment().get_template(f"{name}.j2").render(variables)
    return text.strip()


def opening(system: str, user: str) -> list[Message]:
    return [Message(role="system", content=system), Message(role="user", content=user)]


def fenced(text: str, language: str = "") -> str:
    """Puts the text in a fence that nothing in it can close."""
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    body = re.sub(r"\r\n?", "\n", text).strip("\n")
    return f"{fence}{language}\n{body}\n{fence}"


@cache
def _environment() -> Any:
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "prompts"),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(fenced=fenced, clip=clip)
    return environment
