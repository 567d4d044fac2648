"""Runs `traceback verify` on the change between two consecutive releases of five packages.

    python benchmarks/verify_releases.py WORK [PACKAGE]... [--workers N]

Each package's report stays in WORK/PACKAGE/report.txt, to be read line by line.
"""

import argparse
import os
import shutil
import subprocess
import sys
from pathlib import Path

from traceback_bot import api
from traceback_bot.bench.cases import Release, download, prepare
from traceback_bot.report.wording import headline

# The earlier release, the later one, and what the tests need beside pytest.
PAIRS = {
    "schedule": ("1.2.1", "1.2.2", ["pytz"]),
    "semver": ("3.0.2", "3.0.3", ["pytest-cov"]),
    "humanize": ("4.12.2", "4.12.3", ["freezegun", "pytest-cov"]),
    "cachetools": ("5.5.1", "5.5.2", []),
    "marshmallow": ("3.21.2", "3.21.3", ["pytz", "simplejson"]),
}


def pull_request(package, folder):
    """A checkout of the later release, whose branch `earlier` holds the one before."""
    earlier, later, needs = PAIRS[package]
    project = prepare(Release(package=package, buggy=later, test_deps=("pytest", *needs)), folder)

    def git(*arguments):
        identity = ("-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.invalid")
        command = ["git", *identity, "-C", project.folder, *arguments]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()

    if not git("branch", "--list", "earlier"):
        old = folder / "earlier"
        shutil.rmtree(old, ignore_errors=True)
        download(Release(package=package, buggy=earlier), old)
        git("--work-tree", old / "repo", "add", "--all")
        git("branch", "earlier", git("commit-tree", "-m", earlier, git("write-tree")))
        git("reset", git("commit-tree", "-m", later, "-p", "earlier", "HEAD^{tree}"))
    return project


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("work", type=Path)
    parser.add_argument("packages", nargs="*", metavar="PACKAGE")
    parser.add_argument("--workers", default="2")
    arguments = parser.parse_intermixed_args()
    work = arguments.work.resolve()
    os.environ["TRACEBACK_HOME"] = str(work / "home")
    print("| Change | Status | Mutants | Seconds |\n|---|---|---|---|")
    for package in arguments.packages or PAIRS:
        project = pull_request(package, work / package)
        command = [sys.executable, "-m", "traceback_bot", "verify", "--base", "earlier"]
        command += ["--repo", project.folder, "--python", project.python]
        with (work / package / "report.txt").open("w") as report:
            subprocess.run([*command, "--workers", arguments.workers], stdout=report)
        result = api.show("last")
        change = "{} {} to {}".format(package, *PAIRS[package][:2])
        cells = change, headline(result), len(result.audit.mutants), round(result.seconds)
        print("|", " | ".join(map(str, cells)), "|", flush=True)


if __name__ == "__main__":
    main()
