"""Which files and functions the project's pytest collects."""

from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import PurePosixPath

from traceback_bot.workspace.lab import Lab


@dataclass(frozen=True)
class Conventions:
    testpaths: tuple[str, ...] = ()
    python_files: tuple[str, ...] = ("test_*.py", "*_test.py")
    python_functions: tuple[str, ...] = ("test",)

    def collects(self, file: str) -> bool:
        return any(PurePosixPath(file).match(pattern) for pattern in self.python_files)

    def function_name(self, name: str) -> str:
        """`name`, or the nearest to it that is collected."""
        if any(name.startswith(rule) or fnmatch(name, rule) for rule in self.python_functions):
            return name
        rule, stem = self.python_functions[0], name.removeprefix("test").lstrip("_")
        return rule.replace("*", stem, 1) if "*" in rule else f"{rule.rstrip('_')}_{stem}"


def read_conventions(lab: Lab) -> Conventions:
    keys = ("testpaths", "python_files", "python_functions")
    return Conventions(
        **{key: tuple(words) for key in keys if (words := lab.pytest_config.words(key))}
    )
