"""Tells source from tests, configuration and the rest."""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from posixpath import basename, dirname

from traceback_bot.domain.project import FileKind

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


class Kinds:
    """`files` are the project's; `test_patterns` are pytest's `python_files`, where it sets any."""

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
