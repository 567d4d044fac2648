"""The releases and the two other tools, each in an environment of its own."""

import shutil
import subprocess
import sys
import tarfile
from dataclasses import dataclass
from pathlib import Path

PYTEST = "pytest==9.2.0"
PEERS = ("mutmut==3.8.1", "irradiate==0.4.3")


@dataclass(frozen=True)
class Release:
    name: str
    version: str
    module: str
    tests: str
    needs: tuple[str, ...] = ()
    without: tuple[str, ...] = ()  # files of the release that need more than pytest
    mutmut: str = ""  # the settings that mutmut needs, beyond what to mutate
    pytest_args: tuple[str, ...] = ()  # for the other tools, and for the plain run
    pytest: str = PYTEST


RELEASES = (
    Release(
        "humanize",
        "4.17.0",
        "src/humanize/number.py",
        "tests",
        needs=("freezegun",),
        without=("tests/test_benchmarks.py",),
        mutmut='also_copy = ["scripts"]\nprocess_isolation = "forkserver"',
    ),
    Release("cachetools", "8.0.0", "src/cachetools/__init__.py", "tests"),
    Release(
        "semver",
        "3.1.1",
        "src/semver/version.py",
        "tests",
        needs=("pytest-cov",),
        mutmut='also_copy = ["docs", ".pytest.ini", "README.rst", "CHANGELOG.rst"]\n'
        'process_isolation = "forkserver"\npytest_add_cli_args = ["--no-cov"]',
        pytest_args=("--no-cov",),
    ),
    Release("toolz", "1.2.0", "toolz/itertoolz.py", "toolz/tests", mutmut='also_copy = ["tlz"]'),
)
# Gap closing and equivalence were developed on these too.
SEEN = (
    Release("inflection", "0.5.1", "inflection/__init__.py", "test_inflection.py"),
    Release("natsort", "8.4.0", "natsort/utils.py", "tests", needs=("hypothesis", "pytest-mock")),
    Release("isodate", "0.7.2", "src/isodate/duration.py", "tests"),
    Release("uritemplate", "4.1.1", "uritemplate/variable.py", "tests"),
    Release("shortuuid", "1.0.13", "shortuuid/main.py", "shortuuid/test_shortuuid.py"),
    Release("itsdangerous", "2.2.0", "src/itsdangerous/signer.py", "tests", needs=("freezegun",)),
    Release("rfc3986", "2.0.0", "src/rfc3986/normalizers.py", "tests"),
    Release("pathspec", "0.12.1", "pathspec/patterns/gitwildmatch.py", "tests"),
    Release("hashids", "1.3.1", "hashids.py", "test"),
)
# Gap closing was not developed on these, but equivalence was.
FOR_GAPS = (
    Release("webcolors", "24.11.1", "src/webcolors/_normalization.py", "tests"),
    Release("mistune", "3.0.2", "src/mistune/util.py", "tests"),
    Release("idna", "3.10", "idna/intranges.py", "tests", without=("tests/test_idna_uts46.py",)),
    Release("h11", "0.14.0", "h11/_headers.py", "h11/tests"),
    Release("soupsieve", "2.6", "soupsieve/util.py", "tests", needs=("beautifulsoup4==4.12.3",)),
)
# Equivalence was not developed on these.
FOR_EQUIVALENCE = (
    Release("iniconfig", "2.0.0", "src/iniconfig/_parse.py", "testing"),
    Release("w3lib", "2.2.1", "w3lib/html.py", "tests"),
    Release("wsproto", "1.2.0", "src/wsproto/extensions.py", "test"),
    Release("cssselect", "1.2.0", "cssselect/xpath.py", "tests", needs=("lxml",)),
    Release("wcwidth", "0.2.13", "wcwidth/wcwidth.py", "tests", needs=("pytest-cov",)),
)


def named(names: list[str], held_out: tuple[Release, ...]) -> tuple[Release, ...]:
    """The releases of those names, or with none, those that are held out."""
    known = {each.name: each for each in (*RELEASES, *SEEN, *FOR_GAPS, *FOR_EQUIVALENCE)}
    if unknown := set(names) - set(known):
        raise SystemExit(f"There is no release {min(unknown)}. Choose from {', '.join(known)}.")
    return tuple(known[name] for name in names) or held_out


@dataclass(frozen=True)
class Installed:
    release: Release
    folder: Path

    @property
    def repo(self) -> Path:
        return self.folder / "repo"

    @property
    def python(self) -> Path:
        return self.folder / "venv" / "bin" / "python"

    def git(self, *arguments: str) -> None:
        identity = ("-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.invalid")
        _run("git", "-C", self.repo, *identity, "-c", "commit.gpgsign=false", *arguments)

    def restore(self) -> None:
        """So that no tool finds what an earlier run left, bytecode included."""
        self.git("reset", "--quiet", "--hard")
        self.git("clean", "--quiet", "-fdx")


def install(release: Release, work: Path, peers: bool = False) -> Installed:
    """The other tools get their own copy, so that their plug-ins never slow another's runs."""
    made = Installed(release, work / (f"{release.name}-peers" if peers else release.name))
    if (made.folder / "ready").exists():
        made.restore()
        return made
    shutil.rmtree(made.folder, ignore_errors=True)
    made.folder.mkdir(parents=True)
    pip = (sys.executable, "-m", "pip", "--quiet")
    wanted = f"{release.name}=={release.version}"
    _run(*pip, "download", "--no-deps", "--no-binary", release.name, "-d", made.folder, wanted)
    with tarfile.open(next(made.folder.glob("*.tar.gz"))) as archive:
        archive.extractall(made.folder, filter="data")
    (made.folder / f"{release.name}-{release.version}").rename(made.repo)
    for file in release.without:
        (made.repo / file).unlink()
    _run(sys.executable, "-m", "venv", "--without-pip", made.folder / "venv")
    packages = (release.pytest, *release.needs, *(PEERS if peers else ()))
    _run(*pip, "--python", made.python, "install", *packages, "--editable", made.repo)
    made.git("init", "--quiet", "--initial-branch=main")
    made.git("add", "--all", "--force")
    made.git("commit", "--quiet", "--message", "Release")
    (made.folder / "ready").touch()
    return made


def _run(*command: object) -> None:
    subprocess.run(list(map(str, command)), check=True)
