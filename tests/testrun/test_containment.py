"""Mutants that hang, eat memory, end the process or leave others behind."""

import uuid

import psutil
import pytest

from tests.support.audits import audit_of

MARK = f"orphan-{uuid.uuid4()}"
# Each does its harm once its condition is negated.
HARMS = {
    "loop": ("while True:\n            pass", "timeout"),
    "loop_that_catches": ("while True:\n            with suppress(BaseException): f()", "timeout"),
    "loop_in_c": ("sum(itertools.repeat(0))", "timeout"),
    "memory": ("bytearray(1 << 36)", "killed"),
    "exit_quietly": ("os._exit(0)", "killed"),
    "system_exit": ("sys.exit(0)", "killed"),
    "interrupt": ("raise KeyboardInterrupt", "killed"),
    "crash": ("os.kill(os.getpid(), signal.SIGSEGV)", "killed"),
    "recursion": ("recursion()", "killed"),
    "orphan": (f"subprocess.Popen(['sh', '-c', 'sleep 600; : {MARK}'], **DETACHED)", "survived"),
    "harmless": ("pass", "survived"),
}
HEADER = """
import itertools, os, signal, subprocess, sys
from contextlib import suppress

DETACHED = {"start_new_session": True}
f = int
"""
PROJECT = {
    "harm.py": HEADER
    + "".join(
        f"\ndef {name}(on=False):\n    if on:\n        {code}\n"
        for name, (code, _) in HARMS.items()
    ),
    "tests/test_harm.py": "import harm\n"
    + "".join(f"\ndef test_{name}():\n    harm.{name}()\n" for name in HARMS),
}


def switches_on(mutant):
    return mutant.original == "on" and mutant.replacement == "True"


def left_behind():
    processes = psutil.process_iter(["cmdline"])
    return [p for p in processes if MARK in " ".join(p.info["cmdline"] or ())]


@pytest.mark.parametrize("sandbox", ["auto", "none"])
def test_each_harm_gets_its_verdict_and_leaves_nothing(make_project, sandbox):
    audit = audit_of(make_project(PROJECT), only=switches_on, sandbox=sandbox)
    assert {m.function: m.verdict for m in audit.mutants} == {n: h[1] for n, h in HARMS.items()}
    assert left_behind() == []


def test_the_slow_engine_contains_them_too(make_project):
    def chosen(mutant):  # each endless loop costs it five seconds or more
        return switches_on(mutant) and not mutant.function.startswith("loop_")

    audit = audit_of(make_project(PROJECT), only=chosen, engine="fresh")
    assert [m.verdict for m in audit.mutants] == [HARMS[m.function][1] for m in audit.mutants]
    assert left_behind() == []
