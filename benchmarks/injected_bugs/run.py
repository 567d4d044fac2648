"""How often is Verified wrong, and how often does a right patch reach it?

    python benchmarks/injected_bugs/run.py WORK [--set tuning] [--bugs 30] [--workers 2]

Downloads each package into WORK, and runs `traceback bench` with the search arm on it. It goes
round the packages a few bugs at a time, so a run that is cut short is still spread over them all.
The same command goes on from there.
"""

import argparse
import subprocess
import sys
import tomllib
from itertools import product
from multiprocessing.pool import ThreadPool
from pathlib import Path
from threading import Lock

from traceback_bot.bench.cases import Release, prepare

BENCH = [sys.executable, "-m", "traceback_bot", "bench"]
PACKAGES = tomllib.loads(Path(__file__).with_name("packages.toml").read_text())
SEED = 4  # rules were drawn from runs with the seeds before it
TIME_LIMIT = 150  # seconds, for each episode


def bench(name: str, package: dict, bugs: int, work: Path, out: Path) -> None:
    release = Release(package=name, buggy=package["version"], **package)
    project = prepare(release, work / "releases" / name)
    command = [*BENCH, "--repo", project.folder, "--python", project.python, "--out", out]
    command += [f"--path={path}" for path in package.get("paths", [])]
    if "test_files" in package:
        command += [f"--pytest-args=-o python_files={package['test_files']}"]
    command += [f"--bugs={bugs}", f"--seed={SEED}", f"--time-limit={TIME_LIMIT}", "--workers=1"]
    ended = subprocess.run(command, capture_output=True, text=True)
    failure = f": failed. {ended.stderr.strip()[-300:]}" if ended.returncode else ""
    print(f"{name}, up to {bugs} bugs{failure}", file=sys.stderr, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("work", type=Path)
    parser.add_argument("--set", choices=list(PACKAGES), default="held_out")
    parser.add_argument("--bugs", type=int, default=30, help="for each package")
    parser.add_argument("--round", type=int, default=10, help="bugs before the next package's turn")
    parser.add_argument("--workers", type=int, default=2, help="packages at a time")
    arguments = parser.parse_args()
    work, packages = arguments.work.resolve(), PACKAGES[arguments.set]
    outs = {name: work / arguments.set / name for name in packages}
    locks = {name: Lock() for name in packages}

    def take_turn(bugs: int, name: str) -> None:
        with locks[name]:
            bench(name, packages[name], bugs, work, outs[name])

    rounds = [*range(arguments.round, arguments.bugs, arguments.round), arguments.bugs]
    with ThreadPool(arguments.workers) as pool:
        pool.starmap(take_turn, product(rounds, packages), chunksize=1)
    merges = [f"--merge={out}" for out in outs.values()]
    subprocess.run([*BENCH, *merges, "--out", work / arguments.set / "all"], check=True)


if __name__ == "__main__":
    main()
