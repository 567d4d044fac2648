"""How many survivors `traceback audit --close-gaps` kills with no model, and if its tests last.

    python -m benchmarks.gap_closing.run WORK [NAME]...

WORK gets the releases and each audit's result, and a second run goes on from there.
"""

import argparse
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.mutation.releases import FOR_GAPS, Installed, install, named

SEED = 1
SHUFFLES = 5
COLUMNS = ("Module", "Mutants", "Survivors", "Killed", "Possibly equivalent", "Left", "Tests")


def audit(project: Installed, work: Path) -> dict:
    saved = work / f"{project.release.name}.json"
    if not saved.exists():
        command = [sys.executable, "-m", "traceback_bot", "audit", project.release.module]
        command += ["--repo", project.repo, "--python", project.python, "--seed", SEED]
        command += ["--close-gaps", "--no-cache", "--workers", 1, "--json"]
        environment = {**os.environ, "TRACEBACK_HOME": str(work / "home")}
        ended = subprocess.run(list(map(str, command)), env=environment, stdout=subprocess.PIPE)
        if ended.returncode > 1:
            raise SystemExit(json.loads(ended.stdout)["message"])
        saved.write_bytes(ended.stdout)
    return json.loads(saved.read_text())


def failing_runs(project: Installed, result: dict) -> int:
    """Under plain pytest: the new tests in shuffled orders and hash seeds, then the whole suite."""
    tests = [test["id"] for test in result["flagged_tests"]]
    if not tests:
        return 0
    rng = random.Random(SEED)
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(shutil.copytree(project.repo, Path(folder, "repo"), symlinks=True))
        subprocess.run(["git", "apply", result["patch"]], cwd=copy, check=True)
        aside = [f"--deselect={each['test']}" for each in result["set_aside"]]
        orders = [rng.sample(tests, len(tests)) for _ in range(SHUFFLES)]
        return sum(
            _fails(project, copy, arguments, rng.randrange(2**32)) for arguments in (*orders, aside)
        )


def _fails(project: Installed, copy: Path, arguments: list[str], hash_seed: int) -> bool:
    paths = os.pathsep.join(map(str, (copy / "src", copy)))
    environment = {**os.environ, "PYTHONPATH": paths, "PYTHONHASHSEED": str(hash_seed)}
    command = [str(project.python), "-B", "-m", "pytest", "-q", *project.release.pytest_args]
    ended = subprocess.run([*command, *arguments], cwd=copy, env=environment, capture_output=True)
    if ended.returncode:
        print(ended.stdout.decode()[-2000:], file=sys.stderr)
    return ended.returncode != 0


def counts(result: dict) -> list[int]:
    """Survivors include the mutants that no test reached."""
    mutants = result["audit"]["mutants"]
    flagged = {test["id"] for test in result["flagged_tests"]}
    killed = sum(mutant["killed_by"] in flagged for mutant in mutants)
    missed = [mutant for mutant in mutants if mutant["verdict"] in ("survived", "no_coverage")]
    excused = sum(mutant["possibly_equivalent"] for mutant in missed)
    return [
        len(mutants),
        killed + len(missed),
        killed,
        excused,
        len(missed) - excused,
        len(flagged),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=lambda text: Path(text).resolve())
    parser.add_argument("names", nargs="*", help="by default, the held-out releases")
    parser.add_argument("--installed", type=Path, help="holds NAME/repo and NAME/venv already")
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    print("|", " | ".join((*COLUMNS, "Failing runs")), "|\n" + "|---" * (len(COLUMNS) + 1) + "|")
    rows = []
    for release in named(options.names, FOR_GAPS):
        ready = options.installed and Installed(release, options.installed / release.name)
        project = ready or install(release, options.work)
        result = audit(project, options.work)
        rows.append([*counts(result), failing_runs(project, result)])
        name = f"{release.name} {release.version} `{Path(release.module).name}`"
        print("|", " | ".join(map(str, (name, *rows[-1]))), "|", flush=True)
    totals = [sum(column) for column in zip(*rows, strict=True)]
    print("|", " | ".join(map(str, ("All", *totals))), "|")
    print(f"\nKilled {totals[2] / max(1, totals[1]):.0%} of the survivors.")


if __name__ == "__main__":
    main()
