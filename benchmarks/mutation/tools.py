"""One measured run of each tool."""

import json
import os
import sys
from dataclasses import dataclass
from pathlib import Path

from benchmarks.mutation.measure import Measured, measure, usual_environment
from benchmarks.mutation.releases import Installed

_NARROWED = Path(__file__).with_name("narrowed.py")


@dataclass(frozen=True)
class Run:
    mutants: list  # as the tool reports them
    cost: Measured

    @property
    def rate(self) -> float:
        return len(self.mutants) / self.cost.cpu


def traceback(project: Installed, *arguments, narrowed=None, workers=1, cache=False) -> Run:
    start = [_NARROWED, narrowed] if narrowed else ["-m", "traceback_bot"]
    command = [sys.executable, *start, "audit", *arguments, "--python", project.python, "--json"]
    command += ["--workers", workers, *([] if cache else ["--no-cache"])]
    cost = _measured(command, project, (0, 1))
    mutants = json.loads(cost.output)["audit"]["mutants"]
    if any(mutant["verdict"] in ("not_run", "error") for mutant in mutants):
        raise SystemExit(f"The audit of {project.repo} left mutants without a verdict.")
    return Run(mutants, cost)


def plain_pytest(project: Installed) -> Measured:
    command = [project.python, "-m", "pytest", "-q", *project.release.pytest_args]
    return _measured(command, project, (0,))


def mutmut(project: Installed) -> Run:
    project.restore()
    release = project.release
    source = "src" if release.module.startswith("src/") else release.module.partition("/")[0]
    settings = f'source_paths = ["{source}"]\nonly_mutate = ["{release.module}"]\n{release.mutmut}'
    with (project.repo / "pyproject.toml").open("a") as file:
        file.write(f"\n[tool.mutmut]\n{settings}\n")
    cost = _measured(
        [project.python.with_name("mutmut"), "run", "--max-children", 1], project, (0,)
    )
    meta = json.loads((project.repo / "mutants" / f"{release.module}.meta").read_text())
    codes = list(meta["exit_code_by_key"].values())
    if None in codes:
        raise SystemExit(f"mutmut did not finish:\n{cost.output[-2000:]}")
    return Run(codes, cost)


def irradiate(project: Installed) -> Run:
    project.restore()
    release, report = project.release, project.folder / "irradiate.json"
    command = [project.python.with_name("irradiate"), "run", release.module, "--workers", 1]
    command += ["--no-cache", "--no-source-patch", "--tests-dir", release.tests]
    command += ["--python", project.python, "--report", "json", "--output", report]
    command += [f"--pytest-args={word}" for word in ("--tb=no", *release.pytest_args)]
    cost = _measured(command, project, (0,))
    files = json.loads(report.read_text())["files"].values()
    return Run([mutant for file in files for mutant in file["mutants"]], cost)


def _measured(command, project: Installed, good_codes) -> Measured:
    env = usual_environment()
    env["TRACEBACK_HOME"] = str(project.folder / "state")
    env["PATH"] = f"{project.python.parent}{os.pathsep}{env['PATH']}"
    cost = measure(command, project.repo, env)
    if cost.code not in good_codes:
        raise SystemExit(f"{command} failed:\n{cost.output[-2000:]}\n{cost.errors[-2000:]}")
    return cost
