"""How often "possibly equivalent" is wrong.

    python -m benchmarks.equivalents.run WORK [NAME]...

A module is audited with a quarter of its suite. An excused mutant that the whole suite kills was
not equivalent. WORK gets the releases.
"""

import argparse
import random
import subprocess
from pathlib import Path

from benchmarks.mutation.releases import FOR_EQUIVALENCE, Installed, install, named
from traceback_bot import api

SEED = 1


def without_most_tests(project: Installed) -> list[str]:
    """The pytest arguments that drop three test functions in four."""
    command = [str(project.python), "-B", "-m", "pytest", "--collect-only", "--verbosity=-1"]
    listed = subprocess.run(command, cwd=project.repo, capture_output=True, text=True).stdout
    project.restore()
    tests = sorted({line.partition("[")[0] for line in listed.splitlines() if "::" in line})
    kept = random.Random(SEED).sample(tests, len(tests) // 4)
    # `--deselect` takes a prefix.
    return [f"--deselect={test}" for test in tests if not any(k.startswith(test) for k in kept)]


def audit(project: Installed, **options: object) -> api.Result:
    where = {"repo": project.repo, "python": str(project.python), "seed": SEED}
    result = api.audit(project.release.module, **where, **options)
    if result.audit is None:
        raise SystemExit(f"{project.release.name}: {result.message}")
    return result


def counts(project: Installed) -> list[int]:
    killed = {mutant.id for mutant in audit(project).audit.mutants if mutant.caught}
    part = audit(project, pytest_args=without_most_tests(project), close_gaps=True)
    left = [mutant for mutant in part.audit.mutants if mutant.missed]
    excused = {mutant.id for mutant in left if mutant.possibly_equivalent}
    return [len(part.audit.mutants), len(left), len(excused), len(excused & killed)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=lambda text: Path(text).resolve())
    parser.add_argument("names", nargs="*", help="by default, the held-out releases")
    options = parser.parse_args()
    print("| Module | Mutants | Left after gap closing | Excused | Of those, killed |")
    print("|---" * 5 + "|")
    for release in named(options.names, FOR_EQUIVALENCE):
        name = f"{release.name} {release.version} `{Path(release.module).name}`"
        row = counts(install(release, options.work))
        print("|", " | ".join(map(str, (name, *row))), "|", flush=True)


if __name__ == "__main__":
    main()
