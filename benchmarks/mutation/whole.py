"""Audits a whole project, and then its next commits with the cache.

    python -m benchmarks.mutation.whole [--commits N] WORK PROJECT COMMIT PYTHON [PYTEST_ARG]...

PROJECT is a git repository, and PYTHON an interpreter that can run its tests from a checkout. The
commits are the last N up to COMMIT that change a Python file without "test" in its path. The first
audit is of the code before them, and a sample of its verdicts is held against the slow engine. The
last is held against one with no cache.
"""

import argparse
import json
import os
import random
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from benchmarks.mutation.measure import Measured, measure, usual_environment
from benchmarks.mutation.oracle import disagreements, slow_verdicts
from traceback_bot.domain.mutant import Mutant

SAMPLE = 100


def audit(options: argparse.Namespace, *flags: str) -> tuple[list[Mutant], int, Measured]:
    """The mutants, how many of their verdicts came from the cache, and the cost."""
    command = [sys.executable, "-m", "traceback_bot", "audit", "--json", "--workers=2", *flags]
    command += ["--python", options.python, f"--pytest-args={shlex.join(options.pytest_args)}"]
    env = usual_environment()
    cost = measure(command, options.work / "repo", env | {"TRACEBACK_HOME": options.work / "state"})
    if cost.code not in (0, 1):
        raise SystemExit(f"The audit failed:\n{cost.errors[-2000:]}")
    found = json.loads(cost.output)["audit"]
    return list(map(Mutant.model_validate, found["mutants"])), found["cached"], cost


def clone(project: str, repo: Path, commit: str) -> None:
    shutil.rmtree(repo, ignore_errors=True)
    subprocess.run(["git", "clone", "--quiet", project, repo], check=True)
    check_out(repo, commit)


def check_out(repo: Path, commit: str) -> None:
    subprocess.run(["git", "checkout", "--quiet", commit], cwd=repo, check=True)


def last_commits(project: str, commit: str, count: int) -> list[str]:
    """The oldest first."""
    log = ["git", "log", "--first-parent", "--reverse", "--format=%h", f"-{count}", commit]
    listed = subprocess.check_output([*log, "--", "*.py", ":!*test*"], cwd=project, text=True)
    return listed.split()


def report(title: str, mutants: list[Mutant], cached: int, cost: Measured) -> None:
    print(
        f"{title}: {len(mutants)} mutants, {cached} from the cache, {cost.wall:.0f} s,"
        f" {cost.cpu:.0f} CPU s, {cost.tree_memory >> 20} MB",
        flush=True,
    )


def report_disagreements(title: str, mutants: list[Mutant], others: dict[str, str]) -> None:
    wrong = [mutant.id for mutant in disagreements(mutants, others)]
    print(f"{title}: {len(wrong)} of {len(mutants)} verdicts differ", *wrong, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("work", type=lambda text: Path(text).resolve())
    parser.add_argument("project")
    parser.add_argument("commit")
    parser.add_argument("python", type=os.path.abspath)
    parser.add_argument("pytest_args", nargs=argparse.REMAINDER)
    parser.add_argument("--commits", type=int, default=1, help="how many commits to follow")
    parser.add_argument("--first-only", action="store_true", help="leave out the commits")
    options = parser.parse_args()
    repo = options.work / "repo"
    shutil.rmtree(options.work / "state", ignore_errors=True)
    commits = last_commits(options.project, options.commit, options.commits)
    clone(options.project, repo, f"{commits[0]}^")
    report("First audit", *(first := audit(options)))
    sample = random.Random(1).sample(first[0], min(SAMPLE, len(first[0])))
    slow = slow_verdicts(repo, options.python, sample, pytest_args=options.pytest_args)
    report_disagreements("Against the slow engine", sample, dict(slow))
    if options.first_only:
        return

    for commit in commits:
        check_out(repo, commit)
        report(f"After {commit}", *(cached := audit(options)))
    report("The same with no cache", *(afresh := audit(options, "--no-cache")))
    report_disagreements("With the cache", cached[0], {m.id: m.verdict for m in afresh[0]})


if __name__ == "__main__":
    main()
