"""Verifies a right and a plausible wrong change to each of some small projects.

    python benchmarks/near_misses/run.py shared development --python VENV/bin/python

The interpreter needs the packages in requirements.txt. docs/benchmarks.md has the method.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import yaml

from traceback_bot import api

HERE = Path(__file__).parent
SIDES = ("right", "wrong")


def commit(repo: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        (repo / name).parent.mkdir(parents=True, exist_ok=True)
        (repo / name).write_text(text)
    identity = ["-c", "user.name=Bench", "-c", "user.email=bench@example.invalid"]
    for command in (["init", "--quiet"], ["add", "--all"], ["commit", "--quiet", "-m", "Change"]):
        subprocess.run(["git", *identity, *command], cwd=repo, check=True)


def verify(case: dict[str, dict[str, str]], side: str, **settings: object) -> api.Result:
    with tempfile.TemporaryDirectory() as name:
        commit(Path(name), case["base"])
        commit(Path(name), case[side])
        return api.verify("HEAD~1", repo=name, **settings)


def is_accused(result: api.Result) -> bool:
    alarms = (each.kind in ("likely_bug", "behaviour_change") for each in result.findings)
    return any(alarms) or bool(result.weakened_tests)


def is_verified(result: api.Result) -> bool:
    return result.status is api.Status.VERIFIED


def is_told_apart(right: api.Result, wrong: api.Result) -> bool:
    by_status = is_verified(right) and not is_verified(wrong)
    return by_status or (is_accused(wrong) and not is_accused(right))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+", help="folders beside this script")
    parser.add_argument("--only", nargs="*", default=[""], help="parts of the cases' names")
    parser.add_argument("--python", default=sys.executable)
    parser.add_argument("--workers", type=int)
    options = parser.parse_args()
    paths = [path for name in options.sets for path in sorted((HERE / name).glob("*.yaml"))]
    pairs = []
    for path in (path for path in paths if any(part in path.stem for part in options.only)):
        case = yaml.safe_load(path.read_text())
        pair = [
            verify(case, side, python=options.python, workers=options.workers) for side in SIDES
        ]
        pairs.append(pair)
        print(f"{path.stem}: {'told apart' if is_told_apart(*pair) else 'NOT told apart'}")
        for side, result in zip(SIDES, pair, strict=True):
            print(f"  {side} {result.reason} {result.seconds:.0f} s: {result.message}", flush=True)
    print(f"Of {len(pairs)} pairs:")
    print(f"  told apart       {sum(is_told_apart(*pair) for pair in pairs)}")
    print(f"  wrong Verified   {sum(is_verified(wrong) for _, wrong in pairs)}")
    print(f"  right accused    {sum(is_accused(right) for right, _ in pairs)}")
    print(f"  right Verified   {sum(is_verified(right) for right, _ in pairs)}")


if __name__ == "__main__":
    main()
