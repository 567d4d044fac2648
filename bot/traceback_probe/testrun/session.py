"""A pytest session whose test loop is ours."""

from __future__ import annotations

import gc
import os
import sys
from collections.abc import Sequence
from typing import Any, Callable

import pytest

from traceback_probe.testrun import containment, launch
from traceback_probe.testrun.failures import clip
from traceback_probe.testrun.processes import Message

# Rewriting asserts only improves their messages, and it is the dearest part of collection.
PLAIN_ASSERTS = "--assert=plain"


class _Loop:
    def __init__(self, loop: Callable[[pytest.Session], object]) -> None:
        self._loop = loop
        self.has_run = False

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        self._loop(session)
        self.has_run = True
        gc.freeze()  # pytest ends with several full collections
        return True

    def pytest_internalerror(self, excrepr: Any) -> None:
        print(excrepr, file=sys.__stderr__)


def run_session(
    setup: Message,
    loop: Callable[[pytest.Session], object],
    plugins: Sequence[object],
    arguments: Sequence[str] = (),
) -> str | None:
    """Collects, then calls `loop`. Returns what pytest said if it did not get through."""
    log = os.path.join(setup["scratch"], f"{os.getpid()}-pytest.log")
    launch.redirect(1, os.devnull)
    launch.redirect(2, log)
    with open(log, errors="replace") as said:
        os.unlink(log)
        if setup["memory"]:
            containment.limit_memory(setup["memory"])
        ours = _Loop(loop)
        cache = f"cache_dir={os.path.join(setup['scratch'], 'pytest-cache')}"
        try:
            code: object = launch.run_pytest(
                [*setup["pytest_args"], *arguments, "-o", cache], [ours, *plugins]
            )
        except BaseException as error:  # a plug-in that cannot be imported, or sys.exit
            code = repr(error)
        if ours.has_run:
            return None
        sys.stderr.flush()
        return clip(said.read(1 << 20).strip(), 4000) or f"pytest ended with {code}"
