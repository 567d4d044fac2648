"""What a bench stores: its bugs, arms and episodes, and the folder that holds them."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, ValidationError

from traceback_bot.domain.base import Frozen
from traceback_bot.domain.errors import UsageError
from traceback_bot.domain.patch import NO_CHANGE, Patch
from traceback_bot.domain.proposal import Rewind, Tokens
from traceback_bot.domain.status import Status
from traceback_bot.domain.ticket import Call, Example, Ticket
from traceback_bot.store import files
from traceback_bot.store.files import write_atomically
from traceback_bot.store.journal import refuse_newer

FORMAT = 1

Outcome = Literal["survived", "lucky_pass", "failed"]
Cause = Literal["protocol", "length", "repair"]

Record = TypeVar("Record", bound=BaseModel)


class Traits(Frozen):
    """What may make a bug easy or hard, and what shows whether the bench measures it fairly."""

    visible: bool = True  # a public call shows it; otherwise only a test of the suite does
    names_its_bug: bool = False
    evidence_empty: bool | None = None
    fits_prompt: bool | None = None
    symptom_in: str = ""  # the function that gives the wrong result, or raises
    path: tuple[str, ...] = ()  # the functions from the bug to the symptom
    replayed: int = 0  # calls that were run twice
    replay_exceptions: tuple[str, ...] = ()  # for each that did not repeat, why

    @property
    def distance(self) -> int | None:
        """How many steps lie between the faulty function and the one that shows the symptom."""
        return len(self.path) - 1 if self.path else None


class Bug(Frozen):
    id: str
    ticket: Ticket
    patch: Patch = NO_CHANGE  # injects it; a real bug is there already
    diff: str = ""
    function: str = ""
    operator: str = ""
    shown: tuple[Example, ...] = ()  # the first of them fails
    held_out: tuple[Call, ...] = ()
    traits: Traits = Traits()


class Arm(Frozen):
    """One way to repair."""

    arm: str  # search, a mode of evidence, or an outside agent's name
    model: str | None = None
    rewind: bool | None = None  # None where it plays no part
    command: str | None = None
    protocol: str | None = None  # None leaves it to the setting

    @property
    def label(self) -> str:
        return label_of(self.arm, self.model, self.rewind, self.protocol)


class Judgement(Frozen):
    """The hidden judge on one patch."""

    verdict: Literal["right", "wrong", "unrepaired"]  # wrong: it meets what was shown, and no more
    why: str = ""
    identical: bool = False  # it restores the original code
    inputs: int = 0  # held-out inputs that reached it
    aside: str = ""  # a difference only where the original crashes, or out of its domain


class Episode(Frozen):
    """One arm on one bug."""

    bug: str
    arm: str
    outcome: Outcome
    cause: Cause | None = None  # of a failure
    model: str | None = None
    rewind: bool | None = None
    protocol: str | None = None

    status: Status | None
    reason: str = ""
    message: str = ""
    offered: bool = False  # the bot handed a patch over
    diff: str = ""  # that patch, or else the last that it threw out as a lucky pass
    judgement: Judgement | None = None

    seconds: float = 0.0
    model_calls: int = 0
    tokens: Tokens = Tokens()
    cost: float | None = None
    transport_retries: int = 0
    rewinds: tuple[Rewind, ...] = ()
    traits: Traits = Traits()
    run: str = ""

    @property
    def label(self) -> str:
        return label_of(self.arm, self.model, self.rewind, self.protocol)


class TransportError(Frozen):
    """An episode that the model's server cut short. It says nothing of the model."""

    bug: str
    label: str
    reason: str
    message: str


class Calibration(Frozen):
    """The bench on a planted bug, whose answers are known."""

    lucky_patch: Outcome
    right_patch: Outcome
    distance: int | None
    true_distance: int


_FILES: dict[type[BaseModel], str] = {
    Bug: "corpus.jsonl",
    Episode: "episodes.jsonl",
    TransportError: "transport_errors.jsonl",
    Calibration: "calibration.jsonl",
}


@dataclass(frozen=True)
class BenchFolder:
    """The folder that a bench writes to. A kill at any moment loses no finished episode."""

    path: Path

    def read(self, kind: type[Record]) -> list[Record]:
        file = self.path / _FILES[kind]
        # What follows the last line end is a record that a kill tore, or nothing.
        lines = file.read_bytes().split(b"\n")[:-1] if file.exists() else []
        records = []
        for number, line in enumerate(lines, 1):
            try:
                records += [kind.model_validate_json(line)] if line.strip() else []
            except ValidationError:
                raise UsageError(
                    f"Line {number} of {file} is damaged; delete it and run the bench again."
                ) from None
        return records

    def append(self, record: BaseModel) -> None:
        with (self.path / _FILES[type(record)]).open("a+b") as file:
            if file.seek(0, os.SEEK_END) and os.pread(file.fileno(), 1, file.tell() - 1) != b"\n":
                file.seek(0)
                file.truncate(file.read().rfind(b"\n") + 1)
            file.write(json.dumps(record.model_dump(mode="json")).encode() + b"\n")
            file.flush()
            os.fsync(file.fileno())

    def write(self, name: str, text: str) -> None:
        (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        write_atomically(self.path / name, text.encode(errors="replace"))

    def setup(self) -> dict[str, Any]:
        file = self.path / "bench.json"
        try:
            stored = dict(json.loads(file.read_bytes()))
            refuse_newer(stored["format"], FORMAT, file)
        except (OSError, ValueError, KeyError, TypeError):
            raise UsageError(
                f"{self.path} holds no bench; name a folder that --out wrote."
            ) from None
        return stored

    def begin(self, setup: Mapping[str, object]) -> None:
        """Stores the set-up, or refuses one that differs: its episodes could not be compared."""
        wanted = json.loads(json.dumps({"format": FORMAT, **setup}))
        if not self.read(Bug):
            self.write("bench.json", json.dumps(wanted, indent=2) + "\n")
        stored = self.setup()
        if changed := [key for key in wanted if stored.get(key) != wanted[key]]:
            raise UsageError(
                f"{self.path} holds a bench whose {changed[0].replace('_', ' ')} was "
                f"{stored.get(changed[0])}; go on with that, or give another --out."
            )

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Locks the folder and keeps the episodes' runs in it, out of the user's own list."""
        if self.path.is_file() or (
            any(self.path.glob("*")) and not (self.path / "bench.lock").exists()
        ):
            raise UsageError(
                f"{self.path} has other files in it; give --out a new or empty folder."
            )
        self.path.mkdir(parents=True, exist_ok=True)
        earlier = os.environ.get("TRACEBACK_HOME")
        refusal = f"A bench is writing to {self.path}; wait, or give another --out."
        with files.exclusive(self.path / "bench.lock", refusal):
            os.environ["TRACEBACK_HOME"] = str(self.path)
            try:
                yield
            finally:
                del os.environ["TRACEBACK_HOME"]
                os.environ.update({} if earlier is None else {"TRACEBACK_HOME": earlier})


def label_of(arm: str, model: str | None, rewind: bool | None, protocol: str | None) -> str:
    return ", ".join(filter(None, (model, arm, "no rewind" if rewind is False else "", protocol)))
