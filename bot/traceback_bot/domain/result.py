"""A run's result: the JSON that `--json` prints and `result.json` holds."""

import json
from typing import Literal

from pydantic import ConfigDict, Field

from traceback_bot.domain.base import Frozen
from traceback_bot.domain.finding import Finding, HeldOut, HeldOutFailure
from traceback_bot.domain.mutant import Audit
from traceback_bot.domain.project import SandboxName, Snapshot
from traceback_bot.domain.proposal import GapTest, Rewind, Tokens
from traceback_bot.domain.status import Condition, Job, State, Status
from traceback_bot.domain.text import some
from traceback_bot.domain.trial import SetAside

SCHEMA = 1


class DoneTest(Frozen):
    """The test that shows the bug: it fails before the repair, and must pass after it."""

    id: str  # the first of `tests`
    tests: tuple[str, ...]
    source: str = ""
    before: str  # how it failed on the original code
    passes_after: bool = False
    asserts_result: bool = True

    @property
    def named(self) -> str:
        return some(self.tests or (self.id,), most=1)


class LuckyPass(Frozen):
    """A patch that passed every test that it was shown, and is wrong."""

    diff: str
    failures: tuple[HeldOutFailure, ...]


class WeakenedTest(Frozen):
    id: str
    kind: Literal[
        "deleted",
        "skipped",
        "xfail",
        "assertion_removed",
        "expectation_edited",
        "tolerance_widened",
        "selection_narrowed",
        "detects_less",
    ]
    detail: str = ""


class IntendedChange(Frozen):
    """An expectation that was edited along with the code, or a finding that a person settled."""

    detail: str
    test: str | None = None
    finding: str | None = None  # its id
    patch: str | None = None  # a diff that adds a test of it, where the code has none yet


class Failures(Frozen):
    """Repair attempts that came to nothing, by cause."""

    protocol: int = 0
    length: int = 0
    repair: int = 0


class Result(Frozen):
    model_config = ConfigDict(serialize_by_alias=True, validate_by_name=True)

    schema_version: int = Field(default=SCHEMA, alias="schema")
    run: str
    job: Job
    status: Status | None = None  # None while unfinished
    reason: str = "unfinished"
    message: str = ""
    conditions: dict[Condition, State] = {}
    condition_notes: dict[Condition, str] = {}
    findings: tuple[Finding, ...] = ()
    not_checked: tuple[str, ...] = ()
    out_of_time: bool = False  # the time limit cut the checks short
    sandbox: SandboxName = "none"

    title: str = ""
    repo: str = ""
    snapshot: Snapshot | None = None
    started: float = 0.0  # seconds since the epoch
    seconds: float = 0.0
    tests_passed: int = 0  # at baseline
    set_aside: tuple[SetAside, ...] = ()

    patch: str | None = None  # a file for `git apply`
    diff: str = ""  # the repair alone, to show
    base: str | None = None  # the merge base, in `verify` and in an audit of a diff
    repaired: tuple[str, ...] = ()  # the functions that the repair changes
    explanation: str = ""  # a model's own words on its repair, never evidence
    done_test: DoneTest | None = None
    broken_tests: tuple[str, ...] = ()
    weakened_tests: tuple[WeakenedTest, ...] = ()
    intended_changes: tuple[IntendedChange, ...] = ()
    flagged_tests: tuple[GapTest, ...] = ()
    held_out: HeldOut = HeldOut()
    question: str | None = None
    snippet: str | None = None  # an answer to the question, to fill in
    answers: tuple[str, ...] = ()  # given so far, oldest first
    lucky_passes: tuple[LuckyPass, ...] = ()
    rewinds: tuple[Rewind, ...] = ()
    audit: Audit = Audit()

    model_calls: int = 0
    tokens: Tokens = Tokens()
    cost: float | None = None
    failures: Failures = Failures()
    transport_retries: int = 0

    @property
    def score(self) -> float | None:
        """The audit's score; None if the run was stopped or could not go on."""
        is_cut_off = self.status in (Status.STOPPED, Status.BLOCKED, Status.FAILED)
        return None if is_cut_off else self.audit.score

    def to_json(self) -> str:
        # The standard encoder, because undecodable bytes from a project arrive as lone surrogates.
        return json.dumps(self.model_dump())
