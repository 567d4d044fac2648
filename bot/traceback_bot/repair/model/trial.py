"""Runs the tests that the repairer chooses, on an edit that is not kept."""

from collections.abc import Sequence

from traceback_bot.config.model import Mode
from traceback_bot.domain.patch import Patch
from traceback_bot.domain.phrases import count, some
from traceback_bot.llm.tokens import clip
from traceback_bot.repair.interface import RepairBrief
from traceback_bot.repair.model.prompt import fenced
from traceback_bot.repair.model.replies import Malformed
from traceback_bot.testrun import run_suite
from traceback_bot.workspace.lab import Lab

_MOST_TESTS = 300
_MOST_FAILURES = 3
_SECONDS_IF_IT_HANGS = 20


def may_try(lab: Lab, mode: Mode) -> bool:
    return mode != "read" and lab.may_run_generated


def try_tests(lab: Lab, brief: RepairBrief, patch: Patch, names: Sequence[str], tokens: int) -> str:
    """The done-test always runs. Only ids from the baseline reach pytest, never a model's words."""
    chosen = dict.fromkeys(brief.tests)
    for name in filter(None, map(str.strip, names)):
        if not (found := [t for t in (*brief.tests, *brief.baseline.passed) if _selects(name, t)]):
            raise Malformed(f'No test that passes today is named "{name[:200]}".')
        chosen |= dict.fromkeys(found)
    tests = list(chosen)[:_MOST_TESTS]
    timeout = None if brief.failure else _SECONDS_IF_IT_HANGS
    run = run_suite(lab, patch, tests, timeout=timeout, offline=True)
    parts = [f"{len(run.passed)} of {count(len(tests), 'test')} passed."]
    if len(chosen) > len(tests):
        parts.append(f"{len(chosen) - len(tests)} more were named, and not run.")
    if run.crash:
        parts.append(f"pytest did not finish: {clip(run.crash, tokens // 2)}")
    shown = run.failed[:_MOST_FAILURES]
    for test in shown:
        failure = run.failures.get(test)
        text = clip(failure.text or failure.message, tokens // len(shown)) if failure else ""
        parts.append(
            f"{test} fails:\n{fenced(text, 'text')}" if text else f"{test} never finishes."
        )
    if others := run.failed[_MOST_FAILURES:]:
        parts.append(f"These fail too: {some(others, most=10)}.")
    return "\n\n".join([*parts, "Nothing was kept; use `edit` to offer a repair."])


def _selects(name: str, test: str) -> bool:
    """A folder, a file, a class, a function or an id; or the end of one."""
    name = name.rstrip("/")
    ends = [at for at, mark in enumerate(test) if mark in "/:["] + [len(test)]
    return any(f"/{test[:end]}".endswith((f"/{name}", f"::{name}")) for end in ends)
