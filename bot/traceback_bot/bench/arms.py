"""The arms of a comparison. All share the seed, the source and the budget."""

import re
import shlex
import shutil
from collections.abc import Sequence

from traceback_bot.bench.records import Arm
from traceback_bot.config import Settings
from traceback_bot.domain.errors import UsageError

MODES = ("read", "stepwise", "recorded")

_REWINDS = {"on": (True,), "off": (False,), "both": (True, False)}
_PROTOCOLS: dict[str | None, tuple[str | None, ...]] = {
    None: (None,),
    "tools": ("tools",),
    "text": ("text",),
    "both": ("tools", "text"),
}


def choose_arms(
    names: Sequence[str],
    models: Sequence[str],
    rewind: str,
    agents: Sequence[str],
    protocol: str | None = None,
) -> tuple[Arm, ...]:
    names = [name.strip().lower() for group in names for name in group.split(",") if name.strip()]
    names = names or (list(MODES) if models else [] if agents else ["search"])
    if unknown := [name for name in names if name not in ("search", "auto", *MODES)]:
        raise UsageError(
            f"There is no arm {unknown[0]!r}; choose from search, {', '.join(MODES)} and auto, "
            "or name an outside agent with --agent."
        )
    if rewind not in _REWINDS:
        raise UsageError(f"--rewind cannot be {rewind!r}; give on, off or both.")
    if protocol not in _PROTOCOLS:
        raise UsageError(f"--protocol cannot be {protocol!r}; give tools, text or both.")
    modes = [name for name in names if name != "search"]
    if modes and not models:
        raise UsageError(f"The arm {modes[0]} needs a model; name one with --model.")
    arms = [Arm(arm="search")] * ("search" in names)
    arms += [
        Arm(arm=mode, model=model, rewind=rewinds, protocol=each)
        for model in models
        for mode in modes
        for rewinds in _REWINDS[rewind]
        for each in _PROTOCOLS[protocol]
    ]
    arms = list(dict.fromkeys([*arms, *map(_agent, agents)]))
    if len({arm.label for arm in arms}) < len(arms):
        raise UsageError("Two arms have one name; give each --agent its own, as NAME=COMMAND.")
    return tuple(arms)


def _agent(text: str) -> Arm:
    named = re.fullmatch(r"([a-z][\w.-]*)=(.+)", text.strip(), re.DOTALL)
    name, command = named.groups() if named else ("agent", text)
    try:
        words = shlex.split(command)
    except ValueError:
        words = []
    if not words or not shutil.which(words[0]):
        raise UsageError(f"The agent {command!r} cannot be run; give --agent NAME=COMMAND.")
    return Arm(arm=name, command=command)


def settings_for(arm: Arm, settings: Settings, *, plans: bool = False) -> Settings:
    """The model only repairs, so that arms differ in nothing else, unless it has to `plan` too."""
    roles = {"model": None, "gap_model": None, "planner_model": arm.model if plans else None}
    update: dict[str, object] = {**roles, "repairer_model": arm.model, "modes": {}, "workers": 1}
    update["agent"] = arm.command or None
    # Unless told otherwise, a bench leaves its agents the host's files and variables, and all day.
    update |= {
        name: value
        for name, value in {"agent_sandbox": False, "agent_timeout": None}.items()
        if name not in settings.model_fields_set
    }
    if arm.model:
        update |= {"mode": arm.arm, "rewind": arm.rewind}
        update["protocol"] = arm.protocol or settings.protocol
    return settings.model_copy(update=update)
