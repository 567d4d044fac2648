"""Chooses a bench's arms, and runs one arm on one bug.

An episode is the same `fix` job that users run, and then the subject's judgement of its patch. All
arms share the seed, the source and the budget.
"""

import hashlib
import re
import shlex
import shutil
from collections.abc import Sequence
from pathlib import Path

from traceback_bot import api
from traceback_bot.bench.records import Arm, Bug, Cause, Episode, Judgement, Outcome
from traceback_bot.bench.subject import Subject
from traceback_bot.config import Settings
from traceback_bot.domain.clock import Clock
from traceback_bot.domain.errors import UsageError
from traceback_bot.domain.result import Result
from traceback_bot.store.files import home
from traceback_bot.store.runs import RunFolder

_MODES = ("read", "stepwise", "recorded")

_REWINDS = {"on": (True,), "off": (False,), "both": (True, False)}
_PROTOCOLS: dict[str | None, tuple[str | None, ...]] = {
    None: (None,),
    "tools": ("tools",),
    "text": ("text",),
    "both": ("tools", "text"),
}

# Reasons for an ending that is the fault of the model's server, and says nothing of the model.
TRANSPORT = frozenset(
    {"model_unavailable", "model_refused", "key_refused", "no_credit"}
    | {"rate_limited", "access_denied", "unknown_model", "not_a_model_server"}
)

_FROM_THE_RESULT = (
    *("run", "status", "reason", "message", "seconds", "rewinds"),
    *("model_calls", "tokens", "cost", "transport_retries"),
)


def choose_arms(
    names: Sequence[str],
    models: Sequence[str],
    rewind: str,
    agents: Sequence[str],
    protocol: str | None = None,
) -> tuple[Arm, ...]:
    """The arms that the flags ask for: the search, each model in each way, and outside agents."""
    names = [name.strip().lower() for group in names for name in group.split(",") if name.strip()]
    names = names or (list(_MODES) if models else [] if agents else ["search"])
    if unknown := [name for name in names if name not in ("search", "auto", *_MODES)]:
        raise UsageError(
            f"There is no arm {unknown[0]!r}; choose from search, {', '.join(_MODES)} and auto, "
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
    """The settings for an arm's runs.

    Its model only repairs, so that arms differ in nothing else. With `plans`, it also writes the
    done-test.
    """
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


def create(subject: Subject, bug: Bug, arm: Arm, settings: Settings) -> Settings:
    """Records the run, unless a bench that was killed has done so, and gives its settings."""
    run = _run_name(bug, arm)
    settings = settings_for(arm, settings, plans=not bug.patch)
    if not RunFolder.named(run).exists():
        project, commit = subject.stage(bug, history_of(run))
        request = api.Request(
            job="fix",
            repo=project.folder,
            commit=commit,
            history=history_of(run) if commit else None,
            ticket=bug.ticket,
        )
        api.create(request, settings.model_copy(update={"python": str(project.python)}), run=run)
    return settings


def carry_out(bug: Bug, arm: Arm, settings: Settings, clock: Clock) -> Result:
    folder = RunFolder.named(_run_name(bug, arm))
    return api.resume(folder.path, settings=settings, clock=clock)


def score(subject: Subject, bug: Bug, arm: Arm, result: Result) -> Episode:
    """Has the subject judge a finished run's patch, and makes the episode's record."""
    repair = RunFolder.named(result.run).diff("repair")
    diff = repair.read_bytes() if result.patch and repair.exists() else b""
    offered = bool(diff)
    if not offered and result.lucky_passes:
        diff = result.lucky_passes[-1].diff.encode()
    judgement = subject.judge(bug, diff) if diff else None
    outcome = outcome_of(judgement, offered=offered, breaks_tests=bool(result.broken_tests))
    return Episode(
        bug=bug.id,
        arm=arm.arm,
        model=arm.model,
        rewind=arm.rewind,
        protocol=arm.protocol,
        outcome=outcome,
        cause=_cause(result) if outcome == "failed" else None,
        offered=offered,
        diff=diff.decode(errors="replace"),
        judgement=judgement,
        traits=bug.traits,
        **{name: getattr(result, name) for name in _FROM_THE_RESULT},
    )


def outcome_of(
    judgement: Judgement | None, *, offered: bool = True, breaks_tests: bool = False
) -> Outcome:
    """The outcome of an episode.

    A wrong patch that passed all that it was shown is a lucky pass, whether or not the bot caught
    it.
    """
    if judgement is None or judgement.verdict == "unrepaired":
        return "failed"
    if judgement.verdict == "right":
        return "survived" if offered else "failed"
    return "failed" if breaks_tests else "lucky_pass"


def _cause(result: Result) -> Cause:
    """The commonest way in which its attempts failed."""
    if result.reason in ("protocol", "agent_failed", "length"):
        return "length" if result.reason == "length" else "protocol"
    causes: tuple[Cause, ...] = ("repair", "protocol", "length")
    return max(causes, key=lambda cause: getattr(result.failures, cause))


def transcript(bug: Bug, episode: Episode) -> str:
    """The report, each step, every message to and from a model, and the judgement."""
    folder = RunFolder.named(episode.run)
    parts = [f"{episode.label} on {bug.id}", "== The bug", bug.diff, "== The report"]
    parts += [bug.ticket.title, bug.ticket.body, "== The run"]
    for event in folder.events():
        if event.kind in ("step_started", "note", "finished"):
            parts.append(event.text)
        for message in event.data.get("prompt", ()) if event.kind == "model_asked" else ():
            parts.append(f"-- {message['role']}\n{message['content']}")
        if event.kind == "model_replied":
            parts.append(f"-- reply\n{event.data['reply']['text']}")
    parts += ["== The patch", episode.diff, f"== Outcome: {episode.outcome}"]
    parts += [episode.judgement.why, episode.judgement.aside] if episode.judgement else []
    return "\n\n".join(filter(None, parts)) + "\n"


def _run_name(bug: Bug, arm: Arm) -> str:
    name = f"{bug.id}-{arm.label}"
    digest = hashlib.sha256(name.encode(errors="replace")).hexdigest()[:6]
    return f"{re.sub(r'[^A-Za-z0-9]+', '-', name).strip('-')[:80]}-{digest}"


def history_of(run: str) -> Path:
    """Where to keep the repository that holds an episode's buggy commit."""
    return home() / "work" / "histories" / run
