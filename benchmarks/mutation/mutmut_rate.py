"""How many of a whole project's mutants mutmut decides in ten minutes, start-up included.

    python -m benchmarks.mutation.mutmut_rate WORK PROJECT COMMIT PYTHON SOURCE [PYTEST_ARG]...

PYTHON must have mutmut and what the project's tests need, and not the project itself. SOURCE is the
folder to mutate.
"""

import argparse
import json
import os
from pathlib import Path

from benchmarks.mutation.measure import measure, usual_environment
from benchmarks.mutation.whole import clone

_TIMED_OUT = (124, 137, -9)


def configure(repo: Path, source: str, pytest_args: list[str]) -> None:
    """mutmut runs the tests in a copy, which has only what is named here."""
    others = sorted(path.name for path in repo.iterdir() if path.name not in (".git", source))
    settings = {"source_paths": [source], "also_copy": others, "pytest_add_cli_args": pytest_args}
    lines = (f"{name} = {json.dumps(value)}\n" for name, value in settings.items())
    with (repo / "pyproject.toml").open("a") as file:
        file.write(f"\n[tool.mutmut]\n{''.join(lines)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("work", type=lambda text: Path(text).resolve())
    parser.add_argument("project")
    parser.add_argument("commit")
    parser.add_argument("python", type=lambda text: Path(os.path.abspath(text)))
    parser.add_argument("source")
    parser.add_argument("pytest_args", nargs=argparse.REMAINDER)
    parser.add_argument("--seconds", type=int, default=600)
    options = parser.parse_args()
    repo = options.work / "mutmut"
    clone(options.project, repo, options.commit)
    configure(repo, options.source, options.pytest_args)

    command = ["timeout", "--kill-after=5", options.seconds, options.python.with_name("mutmut")]
    cost = measure([*command, "run", "--max-children=2"], repo, usual_environment())
    if cost.code not in (0, *_TIMED_OUT):
        raise SystemExit(f"mutmut failed:\n{cost.output[-2000:]}\n{cost.errors[-2000:]}")
    files = (json.loads(path.read_text()) for path in (repo / "mutants").rglob("*.py.meta"))
    codes = [code for file in files for code in file["exit_code_by_key"].values()]
    print(
        f"mutmut: {sum(code is not None for code in codes)} of {len(codes)} mutants,"
        f" {cost.wall:.0f} s, {cost.cpu:.0f} CPU s, {cost.tree_memory >> 20} MB"
    )


if __name__ == "__main__":
    main()
