"""The checks behind `traceback doctor`. Each does what a run would do, for real."""

import re
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Literal, NamedTuple

from traceback_bot.config import Settings
from traceback_bot.config.load import find_config, load_settings
from traceback_bot.domain.clock import Clock
from traceback_bot.domain.errors import TracebackError
from traceback_bot.domain.project import Project
from traceback_bot.domain.text import some
from traceback_bot.repair.agent import command_for
from traceback_bot.sandbox.backends import choose_sandbox, why_unavailable
from traceback_bot.workspace.interpreter import survey
from traceback_bot.workspace.project import find_checkout, find_project
from traceback_bot.workspace.workspace import Workspace, open_workspace, take_snapshot

State = Literal["ok", "warning", "problem", "skipped"]
_Verdict = tuple[State, str]
_CHECKS = (
    "settings",
    "repository",
    "interpreter",
    "pytest",
    "sandbox",
    "imports",
    "tests",
    "model",
)
_COLLECT_SECONDS = 300
_NO_TESTS = 5  # pytest's exit code


class Check(NamedTuple):
    name: str
    state: State
    message: str


class _Checkup:
    def __init__(self) -> None:
        self.verdicts: dict[str, _Verdict] = {}

    @contextmanager
    def failing_as(self, name: str) -> Iterator[None]:
        try:
            yield
        except TracebackError as error:
            self.verdicts[name] = "problem", str(error)

    def passed(self, *names: str) -> bool:
        return all(self.verdicts.get(name, ("problem",))[0] != "problem" for name in names)


def examine(repo: Path, flags: Mapping[str, object]) -> list[Check]:
    """Runs every check whose prerequisites hold, and marks the others as skipped."""
    checkup = _Checkup()
    verdicts = checkup.verdicts
    with checkup.failing_as("repository"):
        verdicts["repository"] = "ok", str(find_checkout(repo.expanduser().resolve()))
    with checkup.failing_as("settings"):
        settings = load_settings(repo, flags)
        verdicts["settings"] = "ok", str(find_config(repo) or "No file, so the defaults hold.")
    if checkup.passed("settings"):
        with checkup.failing_as("sandbox"):
            verdicts["sandbox"] = _sandbox(settings)
        with checkup.failing_as("model"):
            verdicts["model"] = _model(settings, repo)
        if checkup.passed("repository"):
            _examine_project(checkup, repo, settings)
    unreached: _Verdict = "skipped", "It depends on a check that has a problem."
    return [Check(name, *verdicts.get(name, unreached)) for name in _CHECKS]


def _examine_project(checkup: _Checkup, repo: Path, settings: Settings) -> None:
    with checkup.failing_as("interpreter"):
        project = find_project(repo, settings.python)
        interpreter = survey(project)
        version = ".".join(map(str, interpreter.version))
        checkup.verdicts["interpreter"] = "ok", f"Python {version} at {interpreter.executable}"
        with checkup.failing_as("pytest"):
            checkup.verdicts["pytest"] = "ok", f"Version {interpreter.pytest_version()}"
    if checkup.passed("pytest", "sandbox"):
        with checkup.failing_as("imports"), _workspace_on(project, settings) as workspace:
            checkup.verdicts["tests"] = _tests(workspace)
            checkup.verdicts["imports"] = _imports(workspace)


@contextmanager
def _workspace_on(project: Project, settings: Settings) -> Iterator[Workspace]:
    with tempfile.TemporaryDirectory(prefix="traceback-doctor-") as name:
        snapshot = take_snapshot(project, Path(name))
        with open_workspace(project, snapshot, Path(name), settings, Clock()) as workspace:
            yield workspace


def _sandbox(settings: Settings) -> _Verdict:
    name = choose_sandbox(settings.sandbox).name
    if name == "bubblewrap" or name == settings.sandbox == "landlock":
        return "ok", name
    if settings.sandbox == "none":
        remedy = "set `sandbox` to `auto`"
    elif sys.platform != "linux":
        remedy = "use Linux or the container image"
    elif "not installed" in (why := why_unavailable("bubblewrap") or ""):
        remedy = "install the `bubblewrap` package"
    else:
        remedy = f"bubblewrap does not start ({why}), so allow it unprivileged user namespaces"
    if name == "landlock":
        return (
            "warning",
            f"Landlock is in force, so tests cannot open even local sockets; {remedy}.",
        )
    held_back = "" if settings.allow_unsandboxed else ", and generated inputs do not run"
    return "warning", f"With no sandbox, tests have all of your rights{held_back}; {remedy}."


def _imports(workspace: Workspace) -> _Verdict:
    sources = workspace.source_files()
    if not sources:
        return "warning", "No source files were found; point --repo at the project's folder."
    workspace.prove_isolation(sources)
    shown = some(sorted(workspace.imports.outermost), most=5)
    return "ok", " ".join(
        [f"Tests import {shown or 'code'} from the worktree.", *workspace.not_checked]
    )


def _tests(workspace: Workspace) -> _Verdict:
    with workspace.tree() as tree:
        bounds = (f"--rootdir={tree.inside}", f"--confcutdir={tree.inside}", "--color=no")
        collect = ("-m", "pytest", "--collect-only", *bounds, *workspace.pytest_args)
        ended = workspace.spawn(
            tree, [str(workspace.interpreter.executable), *collect], _COLLECT_SECONDS
        )
    counts = re.findall(r"(\d+)(?:/\d+)? tests? collected", ended.output)
    found = f"pytest collects {counts[-1]}" if counts else "pytest collects them"
    if ended.returncode == 0:
        return _django_at_run_time(workspace) or ("ok", f"{found}.")
    if workspace.django and (
        needs := workspace.django.remedy("" if ended.returncode == _NO_TESTS else ended.output)
    ):
        return "problem", needs
    if ended.returncode == _NO_TESTS:
        return "warning", "pytest finds no tests; point --repo at the folder where you run it."
    errors = re.findall(
        r"(?m)(?:^E +|: error: |^ERROR: (?!usage)|^(?=\w+Error: ))(.+)", ended.output
    )
    last_words = ended.output.strip().rpartition("\n")[2]
    why = "it hangs" if ended.timed_out else errors[-1] if errors else last_words
    remedy = (
        "mend that, or if it works outside Traceback, list what it needs under `env` and `expose`"
    )
    if counts:
        return "warning", f"{found}, but fails on others ({why[:200]}); {remedy}."
    return "problem", f"pytest does not start ({why[:200]}); {remedy}."


def _django_at_run_time(workspace: Workspace) -> _Verdict | None:
    """Checks Django's settings. Without them its test cases are collected, but fail when run."""
    if workspace.django is None:
        return None
    if workspace.django.pytest_args:
        return "ok", f"pytest collects them, with Django's settings from {workspace.django.module}."
    texts = (
        workspace.read(file) or "" for file in workspace.files() if workspace.kind(file) == "test"
    )
    return (
        ("problem", workspace.django.remedy()) if any("django.test" in t for t in texts) else None
    )


def _model(settings: Settings, repo: Path) -> _Verdict:
    agent = f" The agent is {command_for(settings, repo)[0]}." if settings.agent else ""
    if not settings.wants_model:
        return "ok", agent.strip() or "None is named, so the search proposes; it needs no key."
    from traceback_bot.llm.client import check_endpoint

    check_endpoint(settings)
    return "ok", f"The server answers for {', '.join(settings.named_models)}.{agent}"
