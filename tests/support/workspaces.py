"""Opens a real workspace on a project."""

import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from traceback_bot.config import Settings
from traceback_bot.domain.clock import Clock
from traceback_bot.sandbox.backends import why_unavailable
from traceback_bot.workspace.project import find_project
from traceback_bot.workspace.workspace import open_workspace, take_snapshot


@contextmanager
def workspace_on(repo, python=sys.executable, *, commit=None, clock=None, **settings):
    """Generated inputs run even where there is no sandbox, unless a setting says otherwise."""
    if settings.get("sandbox", "auto") not in ("auto", "none"):
        need_sandbox(settings["sandbox"])
    project = find_project(Path(repo), str(python))
    with tempfile.TemporaryDirectory(prefix="workspace-") as name:
        snapshot = take_snapshot(project, Path(name), commit)
        chosen = Settings(**{"allow_unsandboxed": True, **settings})
        with open_workspace(project, snapshot, Path(name), chosen, clock or Clock()) as workspace:
            yield workspace


def need_sandbox(name):
    if why := why_unavailable(name):
        pytest.skip(f"{name} does not start here: {why}")
