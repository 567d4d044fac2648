"""Tells source from tests and configuration, and says which files a patch may change.

Both go by paths alone and need no workspace, so the Action's publishing step, which runs no project
code, can apply the same rules.
"""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from fnmatch import fnmatchcase
from posixpath import basename, dirname

from traceback_bot.domain.errors import UsageError
from traceback_bot.domain.project import FileKind
from traceback_bot.workspace.project import PytestConfig

_TEST_FILES = ("test_*.py", "*_test.py", "tests.py", "conftest.py")
_TEST_FOLDER = re.compile(r"((unit|integration|functional|e2e)[-_]?)?tests|_+tests_*|testsuite")
# Packages ship helpers under these names too, as `django.test` and `numpy.testing` do.
_MAYBE_TEST_FOLDER = {"test", "testing", "spec", "specs", "t"}
_CONFIG_FILE = re.compile(
    r"pyproject\.toml|setup\.(py|cfg)|\.?pytest\.(ini|toml)|tox\.(ini|toml)|\.coveragerc"
    r"|(site|user)customize\.py|.*\.pth|(hatch|pdm)_build\.py|noxfile\.py|versioneer\.py"
    r"|(requirements|constraints).*\.(txt|in)|.*\.lock|pipfile|manifest\.in|makefile|meson\.build"
    r"|\.git(attributes|ignore|modules)|\.pre-commit-config\.yaml"
)
_TOP_LEVEL_CONFIG = {"build.py", "tasks.py", "fabfile.py", "dodo.py", "manage.py", "pavement.py"}
_TOP_LEVEL_SCRIPTS = {"bench.py", "benchmark.py", "benchmarks.py"}
_NEVER_SOURCE = {"doc", "docs", "example", "examples", "benchmark", "benchmarks"}
_SOURCE_IF_A_PACKAGE = {"scripts", "tools", "misc", "ci", "bench", "build", "dist", "extras", "dev"}

_LONGEST_NAME = 255
_LONGEST_PATH = 1024
# What macOS and Windows take for `.git`, as git itself reckons.
_GIT_FOLDER = re.compile(r"(\.git|git~1)[. ]*(:.*)?", re.IGNORECASE)


class Kinds:
    """Classifies a path as source, test, config or other.

    `files` are the project's. `test_patterns` are pytest's `python_files`, if it sets any.
    """

    def __init__(self, files: Iterable[str] = (), test_patterns: Iterable[str] = ()) -> None:
        names = [file.lower() for file in files]
        # `*.py` only says that pytest looks everywhere.
        own = [pattern.lower() for pattern in test_patterns if not fnmatchcase("x.py", pattern)]
        self._patterns = (*_TEST_FILES, *own)
        self._packages = {dirname(file) for file in names if basename(file) == "__init__.py"}
        self._holding_tests: set[str] = set()
        for folder in {dirname(file) for file in names if self._named_as_test(file)}:
            while folder:
                self._holding_tests.add(folder)
                folder = dirname(folder)

    def __call__(self, file: str) -> FileKind:
        file = file.lower()  # some file systems ignore case
        *folders, name = file.split("/")
        if ".github" in folders or _CONFIG_FILE.fullmatch(name) or file in _TOP_LEVEL_CONFIG:
            in_package = name == "setup.py" and folders and dirname(file) in self._packages
            if not in_package:
                return "config"
        if file == "test.py" or self._named_as_test(file) or self._in_test_folder(folders):
            return "test"
        top = folders[0] if folders else ""
        aside = top in _NEVER_SOURCE or (top in _SOURCE_IF_A_PACKAGE and top not in self._packages)
        aside = aside or file in _TOP_LEVEL_SCRIPTS
        hidden = any(part.startswith(".") for part in (*folders, name))
        return "source" if name.endswith(".py") and not aside and not hidden else "other"

    def _named_as_test(self, file: str) -> bool:
        name = basename(file)
        return name.endswith(".py") and any(
            fnmatchcase(f"/{file}", f"*/{pattern}")
            if "/" in pattern
            else fnmatchcase(name, pattern)
            for pattern in self._patterns
        )

    def _in_test_folder(self, folders: list[str]) -> bool:
        for depth, name in enumerate(folders):
            if _TEST_FOLDER.fullmatch(name):
                return True
            if name in _MAYBE_TEST_FOLDER and (
                (depth == 0 and name.startswith("test"))
                or "/".join(folders[: depth + 1]) in self._holding_tests
            ):
                return True
        return False


class AllowedFiles:
    """Decides which files a repair may change, and where a new test may go.

    By default a repair may change source files only. `allow` replaces that with globs in the style
    of `.gitignore`. A wildcard or a folder never opens tests or configuration: only a file's exact
    path does. `.github/` is always closed. `links` are the project's symbolic links.
    """

    def __init__(
        self, allow: Sequence[str] = (), kinds: Kinds | None = None, links: Iterable[str] = ()
    ) -> None:
        self._allow = [glob.removeprefix("./") for glob in allow]
        self._matches = _matcher(self._allow) if allow else None
        self._kind = kinds or Kinds()
        self._links = tuple(f"{link.lower()}/" for link in links)

    @classmethod
    def of(
        cls,
        files: Collection[str],
        read: Callable[[str], str | None],
        allow: Sequence[str] = (),
        links: Iterable[str] = (),
    ) -> "AllowedFiles":
        """The rule for a project that has `files`."""
        return cls(allow, Kinds(files, PytestConfig(read).words("python_files")), links)

    def refuse_repair(self, file: str) -> str | None:
        """Why a repair may not change `file`, as a sentence; None if it may."""
        if refusal := self._refuse_any(file):
            return refusal
        kind = self._kind(file)
        if self._matches and not self._matches(file):
            return f"{file} is not among the allowed files ({', '.join(self._allow)})."
        if kind in ("test", "config") and file not in self._allow:
            what = "part of the tests" if kind == "test" else "configuration"
            return f"{file} is {what}, which a repair may not change."
        if kind == "other" and not self._matches:
            return f"{file} is not the project's source; name it with --allow to open it."
        return None

    def refuse_test(self, file: str) -> str | None:
        """Why a new test may not go into `file`, as a sentence; None if it may."""
        if refusal := self._refuse_any(file):
            return refusal
        name = basename(file).lower()
        if self._kind(file) != "test" or name == "conftest.py" or not name.endswith(".py"):
            return f"{file} is not a test module, so a new test may not go there."
        return None

    def _refuse_any(self, file: str) -> str | None:
        if refusal := unsafe_path(file):
            return refusal
        if ".github" in file.lower().split("/"):
            return f"{file} is under .github/, which no patch may change."
        if f"{file.lower()}/".startswith(self._links):
            return f"{file} is a symbolic link or lies behind one."
        return None


def unsafe_path(file: str) -> str | None:
    """Why no patch at all may touch this path, as a sentence; None if it is a plain one."""
    parts = file.split("/")
    if any(part in ("", ".", "..") for part in parts):
        return f"{file!r} is not a plain path inside the project."
    if "\\" in file or not file.replace("\xa0", " ").isprintable():
        return f"{file!r} has a backslash or an invisible character in its name."
    if len(file) > _LONGEST_PATH or any(len(part.encode()) > _LONGEST_NAME for part in parts):
        return f"{file[:60]!r}... is too long for a file name."
    if any(_GIT_FOLDER.fullmatch(part) for part in parts):
        return f"{file} belongs to git."
    return None


def _matcher(globs: Sequence[str]) -> Callable[[str], bool]:
    from pathspec import GitIgnoreSpec

    try:
        return GitIgnoreSpec.from_lines(globs).match_file
    except (ValueError, re.error):
        raise UsageError(
            f"The allowed files ({', '.join(globs)}) are not valid globs; "
            "write them as in .gitignore."
        ) from None
