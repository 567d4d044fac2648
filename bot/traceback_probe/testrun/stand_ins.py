"""The parts of pytest's protocol that can fail a test, for runs that skip the protocol."""

from __future__ import annotations

import logging
import sys
import threading
import warnings
from typing import Any

import pytest
from _pytest.logging import get_log_level_for_setting
from _pytest.warnings import catch_warnings_for_item

_Unraisable = pytest.PytestUnraisableExceptionWarning
_InThread = pytest.PytestUnhandledThreadExceptionWarning


class _StrictHandler(logging.Handler):
    """Like pytest's own, it fails the test on a message that cannot be formatted."""

    def emit(self, record: logging.LogRecord) -> None:
        record.getMessage()


class Surroundings(warnings.catch_warnings):
    """What pytest does about warnings, and about errors in threads and finalisers."""

    def __init__(self, filters: list[Any]) -> None:
        super().__init__(record=True)
        self._rules = filters
        self._strays: list[Warning] = []

    def __enter__(self) -> None:
        super().__enter__()
        warnings.filters = list(self._rules)
        self._hooks = sys.unraisablehook, threading.excepthook
        sys.unraisablehook = lambda _: self._strays.append(_Unraisable("Exception ignored in"))
        threading.excepthook = lambda _: self._strays.append(_InThread("Exception in thread"))

    def __exit__(self, *ending: Any) -> None:
        sys.unraisablehook, threading.excepthook = self._hooks
        try:
            for stray in self._strays:
                warnings.warn(stray, stacklevel=1)
        finally:
            super().__exit__(*ending)


def warning_filters(config: pytest.Config) -> list[Any]:
    if not config.pluginmanager.has_plugin("warnings"):
        return list(warnings.filters)
    with catch_warnings_for_item(config, config.hook, "runtest", None):
        return list(warnings.filters)


def watch_logging(config: pytest.Config) -> None:
    if config.pluginmanager.has_plugin("logging"):
        root, level = logging.getLogger(), get_log_level_for_setting(config, "log_level")
        root.addHandler(_StrictHandler())
        if level is not None:
            root.setLevel(min(root.level, level))
