"""Options that several commands share. Each defaults to None, which leaves the setting alone."""

import re
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from traceback_bot.domain.errors import UsageError

HERE = Path(".")

Repo = Annotated[Path, Option("--repo", metavar="DIR", help="The project's folder.")]
Checkout = Annotated[
    Path | None, Option("--repo", metavar="DIR", help="The checkout; by default the run's own.")
]
Python = Annotated[
    str | None,
    Option(
        "--python",
        metavar="EXE",
        help="The interpreter for the tests; by default the active or the project's environment.",
    ),
]
Workers = Annotated[
    int | None, Option("--workers", metavar="N", help="Parallel workers; by default all cores.")
]
TimeLimit = Annotated[
    str | None, Option("--time-limit", metavar="TIME", help="Such as 90 (seconds), 10m or 2h.")
]
PytestArgs = Annotated[
    str | None, Option("--pytest-args", metavar="ARGS", help="More arguments for pytest.")
]
Sandbox = Annotated[
    str | None, Option("--sandbox", metavar="NAME", help="auto, bubblewrap, landlock or none.")
]
AllowUnsandboxed = Annotated[
    bool | None,
    Option("--allow-unsandboxed", help="With no sandbox, still run generated inputs."),
]
Seed = Annotated[int | None, Option("--seed", metavar="N", help="Seeds the generated inputs.")]
Allow = Annotated[
    list[str] | None,
    Option("--allow", metavar="GLOB", help="Files that may change, in place of the default."),
]
Model = Annotated[
    str | None, Option("--model", metavar="NAME", help="Use this model; by default none.")
]
BaseUrl = Annotated[
    str | None, Option("--base-url", metavar="URL", help="An OpenAI-compatible server.")
]
Agent = Annotated[
    str | None, Option("--agent", metavar="CMD", help="A coding agent that repairs, as a command.")
]
AgentEnv = Annotated[
    list[str] | None, Option("--agent-env", metavar="NAME", help="A variable that the agent gets.")
]
MaxCalls = Annotated[
    int | None, Option("--max-calls", metavar="N", help="The most model calls; by default 12.")
]
CloseGaps = Annotated[
    bool, Option("--close-gaps", help="Offer flagged tests for surviving mutants.")
]
Json = Annotated[bool, Option("--json", help="Print one JSON object on stdout.")]
Run = Annotated[
    str, Argument(metavar="RUN", help="A run's id or a part of it, its folder, or `last`.")
]


def read_shard(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"\s*(\d{1,6})\s*/\s*(\d{1,6})\s*", text)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise UsageError(f"There is no shard {text!r}; write I/N with I from 1 to N, such as 2/4.")
    return int(match[1]), int(match[2])
