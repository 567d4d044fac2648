"""What `traceback init` writes, and what it leaves to a person."""

import re
import shlex
from pathlib import Path
from typing import NamedTuple

from traceback_bot.cli.installers import Installation, python_version
from traceback_bot.config.load import CONFIG_FILE, find_config, load_settings
from traceback_bot.domain.errors import UsageError
from traceback_bot.github import workflow
from traceback_bot.workspace.checkout import writing
from traceback_bot.workspace.git import lfs
from traceback_bot.workspace.project import find_project

_CONFIG = """\
# Traceback's settings. Flags and TRACEBACK_* variables override them.
time-limit: 30m

# allow: [src/**]              # what a repair may change; by default the source, never the tests
# pytest-args: -m "not slow"
# env: [DATABASE_URL]          # variables that the tests may see
# network: true                # if the tests need a local service
# model: NAME                  # by default none: the search needs no key
"""


class Scaffold(NamedTuple):
    installer: str
    python: str
    written: list[str]
    kept: list[str]
    left_to_do: list[str]


def scaffold(repo: Path, python: str | None, action: str | None, force: bool) -> Scaffold:
    if action is not None and not re.fullmatch(r"[\w.-]+/[\w./-]+@[\w./-]+|\./[\w./-]*", action):
        raise UsageError(f"{action!r} does not name an action; write it as OWNER/NAME@REF.")
    label = load_settings(repo).label
    project = find_project(repo, python)
    installation = Installation(project)
    version = python_version(project, named=python is not None)
    text = workflow.recommended_workflow(
        installation.installer,
        python=version,
        label=label,
        install=installation.commands(),
        action=action or workflow.ACTION,
        working_directory=project.subfolder,
        lfs=bool(lfs.tracked(project.checkout)),
    ).encode()

    files, kept = {workflow.WORKFLOW_FILE: text}, []
    path = project.checkout / workflow.WORKFLOW_FILE
    if path.exists() and path.read_bytes().replace(b"\r\n", b"\n") == text:
        files, kept = {}, [workflow.WORKFLOW_FILE]
    elif path.exists() and not force:
        raise UsageError(f"{workflow.WORKFLOW_FILE} exists and differs; add --force to replace it.")
    if config := find_config(project.folder):
        kept.append(config.relative_to(project.checkout).as_posix())
    else:
        files[CONFIG_FILE] = _CONFIG.encode()
    with writing(project.checkout, files):
        steps = _left_to_do(label, action or workflow.ACTION)
    return Scaffold(installation.installer, version, list(files), kept, steps)


def _left_to_do(label: str, action: str) -> list[str]:
    steps = [
        "Check the workflow's install step, then commit the files to the default branch.",
        f"Create the label that starts a fix: gh label create {shlex.quote(label)}",
        f'Under Settings > Actions > General, turn on "{workflow.PULL_REQUEST_SETTING}".',
    ]
    if action.startswith("OWNER/"):
        steps.insert(0, f"In the workflow, replace {action} with your copy of the Action.")
    return steps
