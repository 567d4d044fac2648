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
    # These two would end within the long limit, so a time-out shows that they were cut short.
    "loop_of_many_passes": ("while time.thread_time() < 4:\n            pass", "timeout"),
    "loop_in_a_generator": ("sum(spin(4))", "timeout"),
    "slow_passes": ("n = 30\n        while n:\n            n -= 1; work(0.03)", "survived"),
    "slow_generator": ("list(work(0.03) for _ in range(30))", "survived"),
    "slow_in_c": ("sum(range(30_000_000))", "survived"),
    "slow_in_the_kernel": ("for _ in range(150): os.urandom(1 << 20)", "survived"),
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
import itertools, os, signal, subprocess, sys, time
from contextlib import suppress

DETACHED = {"start_new_session": True}
f = int

def spin(until):
    while time.thread_time() < until:
        yield 0

def work(seconds):
    until = time.thread_time() + seconds
    for _ in itertools.count():
        if time.thread_time() > until:
            return
"""
LONG_LOOP = """
def long_loop(on=False):
    n = 20_000
    while n:
        n -= 1
        if on:
            work(0.0001)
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


def verdict_of(make_project, source, function):
    """The verdict on the one harm in a module, whose only test calls `function`."""
    test = f"import harm\n\ndef test_it():\n    harm.{function}()\n"
    repo = make_project({"harm.py": source, "tests/test_harm.py": test})
    [mutant] = audit_of(repo, only=switches_on).mutants
    return mutant.verdict


def left_behind():
    processes = psutil.process_iter(["cmdline"])
    return [p for p in processes if MARK in " ".join(p.info["cmdline"] or ())]


@pytest.mark.parametrize("sandbox", ["auto", "none"])
def test_each_harm_gets_its_verdict_and_leaves_nothing(make_project, sandbox):
    audit = audit_of(make_project(PROJECT), only=switches_on, sandbox=sandbox)
    assert {m.function: m.verdict for m in audit.mutants} == {n: h[1] for n, h in HARMS.items()}
    assert left_behind() == []


def test_a_slow_loop_is_not_taken_for_an_endless_one_by_the_confirming_run(make_project):
    def chosen(mutant):
        return switches_on(mutant) and mutant.function in ("slow_passes", "loop")

    audit = audit_of(make_project(PROJECT), only=chosen, confirm=True)
    found = {m.function: (m.verdict, m.confirmed) for m in audit.mutants}
    assert found == {"loop": ("timeout", True), "slow_passes": ("survived", True)}


def test_a_test_that_stays_in_python_is_allowed_for_the_cost_of_counting(make_project):
    busy = "for _ in itertools.takewhile(lambda _: time.thread_time() < 6, itertools.count()):"
    source = f"{HEADER}\ndef slow(on=False):\n    if on:\n        {busy} sum(range(9999))\n"
    assert verdict_of(make_project, source, "slow") == "survived"


def test_a_loop_may_make_as_many_passes_as_it_does_on_the_original_code(make_project):
    source = HEADER + LONG_LOOP
    assert verdict_of(make_project, source, "long_loop") == "survived"


def test_looking_at_a_loop_in_a_very_long_function_does_not_fail_its_test(make_project):
    padding = "    for _ in (): n += 1\n" * 1000
    loop = "    while n:\n        n -= 1\n        if on:\n            work(0.03)\n"
    source = f"{HEADER}\ndef long(on=False, n=30):\n{padding}{loop}"
    assert verdict_of(make_project, source, "long") == "survived"


def test_the_slow_engine_contains_them_too(make_project):
    def chosen(mutant):  # each endless loop costs it five seconds or more
        return switches_on(mutant) and not mutant.function.startswith("loop_")

    audit = audit_of(make_project(PROJECT), only=chosen, engine="fresh")
    assert [m.verdict for m in audit.mutants] == [HARMS[m.function][1] for m in audit.mutants]
    assert left_behind() == []
