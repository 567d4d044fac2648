"""Finds project code that a change breaks, and that no test would notice.

Modules that no test imports are imported, on the change and on the base. Imports and calls that no
import runs are read against the old and the new definitions.
"""

import re
from collections.abc import Collection, Iterator
from pathlib import PurePosixPath

from traceback_bot.domain.finding import Finding, finding
from traceback_bot.domain.patch import Edit, Patch
from traceback_bot.domain.trial import Baseline
from traceback_bot.testrun import open_engine, run_suite
from traceback_bot.verify.reproduced import describe, hang_timeout
from traceback_bot.workspace.versions import Versions
from traceback_bot.workspace.workspace import Workspace

_MOST_FINDINGS = 10


def broken_callers(
    workspace: Workspace, before: Patch, after: Patch, baseline: Baseline
) -> tuple[Finding, ...]:
    """The likely bugs in code that no test runs. `baseline` is of the code `after`."""
    imports = list(_broken_imports(workspace, before, after, baseline))
    uses = _broken_uses(workspace, before, after, baseline, {each.file for each in imports})
    return (*imports, *uses)[:_MOST_FINDINGS]


def _broken_imports(
    workspace: Workspace, before: Patch, after: Patch, baseline: Baseline
) -> Iterator[Finding]:
    imported = open_engine(workspace, after, baseline).trace.imported
    modules = {
        name: file
        for file in workspace.source_files(after)
        if file not in imported and workspace.read(file, before) is not None
        if (name := workspace.module_name(file)) and not name.endswith("__main__")
    }
    if not modules:
        return
    if not workspace.may_run_generated:
        workspace.not_checked.append("Modules that no test imports are imported only in a sandbox.")
        return
    file = _new_test_file(workspace, after, baseline)
    names = {f"{file}::{_test_name(name)}": name for name in modules}
    adding, limit = _import_tests(file, modules), hang_timeout(baseline)
    new = run_suite(workspace, after + adding, list(names), timeout=limit, offline=True)
    failing = [test for test in names if test in new.failed]
    old = run_suite(workspace, before + adding, failing, timeout=limit, offline=True)
    for test in failing:
        if old.outcomes.get(test) == "passed":
            name, frames = names[test], new.failures[test].frames if test in new.failures else ()
            yield finding(
                "likely_bug",
                f"`import {name}` worked, and now fails: {_without_path(describe(new, test))}.",
                about=f"import {name}",
                file=modules[name],
                line=next((line for at, line, _ in frames if at == modules[name]), 1),
                test=test,
                patch=workspace.diff(_import_tests(file, [name]), on=after).decode(
                    errors="replace"
                ),
            )


def _new_test_file(workspace: Versions, patch: Patch, baseline: Baseline) -> str:
    """A free name beside the project's tests, whose conftest sets up what a framework needs."""
    folders = (PurePosixPath(test.partition("::")[0]).parent for test in baseline.passed)
    among_tests = {folder for folder in folders if workspace.kind(f"{folder}/x.py") == "test"}
    folder = min(among_tests, key=lambda each: (len(each.parts), each), default=PurePosixPath())
    names = (str(folder / f"test_modules_import{number or ''}.py") for number in range(1000))
    return next(name for name in names if workspace.read(name, patch) is None)


def _test_name(module: str) -> str:
    return f"test_{module.replace('.', '__')}_imports"


def _import_tests(file: str, modules: Collection[str]) -> Patch:
    tests = (
        f'\n\ndef {_test_name(name)}():\n    importlib.import_module("{name}")\n'
        for name in modules
    )
    text = "import importlib\n" + "".join(tests)
    return Patch.of(Edit(file=file, start=0, end=0, text=text, role="flagged"))


def _without_path(failure: str) -> str:
    return re.sub(r" \(/[^()]*\)$", "", failure).rstrip(".")


def _broken_uses(
    workspace: Workspace,
    before: Patch,
    after: Patch,
    baseline: Baseline,
    reported: Collection[str | None],
) -> Iterator[Finding]:
    def modules(patch: Patch) -> dict[str, tuple[str, str]]:
        files = workspace.python_files(patch)
        return {workspace.module_name(f) or f: (f, workspace.read(f, patch) or "") for f in files}

    engine = open_engine(workspace, after, baseline)
    for use in workspace.ask("syntax.review.broken_uses", new=modules(after), old=modules(before)):
        file, line = use["file"], use["line"]
        # A test that runs the line and passes shows that its object is of some other class.
        if file not in reported and not (use["is_guess"] and engine.tests_reaching(file, [line])):
            message = f"{file}:{line}: {use['problem']}."
            yield finding("likely_bug", message, about=use["problem"], file=file, line=line)
