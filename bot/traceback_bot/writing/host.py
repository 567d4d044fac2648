"""Chooses the file that a new test goes into."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from fnmatch import fnmatch
from itertools import count
from pathlib import PurePosixPath

from traceback_bot.domain.patch import Patch
from traceback_bot.domain.trial import Baseline
from traceback_bot.workspace.workspace import Workspace
from traceback_bot.writing.layout import Layout, read_layout

# Which files and functions the project's pytest collects.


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


def read_conventions(workspace: Workspace) -> Conventions:
    keys = ("testpaths", "python_files", "python_functions")
    return Conventions(
        **{key: tuple(words) for key in keys if (words := workspace.pytest_config.words(key))}
    )


# Each of these would reach a test that is added to the file, and could skip or repeat it.
_GOVERNS_WHOLE_FILE = re.compile(
    r"^pytestmark\b|^(\w+ = )?pytest\.importorskip\(|allow_module_level|^__test__\b"
    r"|^@pytest\.fixture\((?=.*autouse)(?=.*params)",
    re.MULTILINE,
)
_HAS_TESTS = re.compile(r"^\s*(async )?def \w", re.MULTILINE)


@dataclass(frozen=True)
class Host:
    file: str
    text: str  # empty for a new file
    layout: Layout
    newline: str


def choose_host(
    workspace: Workspace,
    patch: Patch,
    conventions: Conventions,
    subject: str,
    names: Collection[str],
    baseline: Baseline | None,
) -> Host:
    """The test file that is most about `subject` and `names`, or else a new one in its style."""
    texts = {
        file: workspace.read(file, patch) or ""
        for file in _test_files(workspace, patch, conventions, baseline)
    }
    texts = {file: text for file, text in texts.items() if _HAS_TESTS.search(text)}
    scores = {file: _relevance(file, text, subject, names) for file, text in texts.items()}
    ranked = sorted(texts, key=lambda file: (-scores[file], file.count("/"), file))
    for file in ranked:
        text = texts[file]
        alone = len(texts) == 1 and ("/" not in file or file.endswith(("/test.py", "/tests.py")))
        fits = (scores[file] or alone) and not _GOVERNS_WHOLE_FILE.search(text)
        if fits and not _declares_encoding(text) and (layout := read_layout(workspace, text)):
            return Host(file, text, layout, newline_of(text))
    sample = texts[ranked[0]] if ranked else ""
    style = read_layout(workspace, sample) or Layout()
    layout = Layout(unittest=style.unittest, quote=style.quote, indent=style.indent)
    file = _new_file(workspace.files(patch), conventions, ranked, subject)
    return Host(file, "", layout, newline_of(sample))


def _test_files(
    workspace: Workspace, patch: Patch, conventions: Conventions, baseline: Baseline | None
) -> list[str]:
    files = [file for file in workspace.files(patch) if file.endswith(".py")]
    if baseline is not None:
        ran = {test.partition("::")[0] for test in baseline.passed} | set(patch.files)
        return [file for file in files if file in ran and workspace.kind(file) == "test"]
    roots = [root.strip("/") for root in conventions.testpaths if root != "."]
    named = [file for file in files if conventions.collects(file) or file in roots]
    return [
        file
        for file in named
        if not roots or any(_is_under(file, root) for root in roots)
        if not any(part.startswith(".") for part in file.split("/"))
    ]


def _is_under(file: str, root: str) -> bool:
    path = PurePosixPath("/", file)
    return any(part.match(f"/{root}") for part in (path, *path.parents))


def _relevance(file: str, text: str, subject: str, names: Collection[str]) -> float:
    stem = re.sub(r"^tests?_|_tests?$", "", PurePosixPath(file).stem).strip("_")
    uses = [len(re.findall(rf"\b{re.escape(name)}\(", text)) for name in names]
    about_it = 3 * (stem == subject) + (stem in {name.lower() for name in names})
    about_it += any(re.search(rf"def test_{re.escape(name)}\(", text) for name in names)
    return about_it + sum(1 + used / (used + 10) for used in uses if used)


def _declares_encoding(text: str) -> bool:
    """Other than UTF-8, which might not be able to hold the new test."""
    declared = re.match(r"(?:#.*\n)?#.*coding[:=]\s*([-\w.]+)", text)
    return bool(declared) and not re.fullmatch(r"(?i)utf[-_]?8", declared[1] if declared else "")


def newline_of(text: str) -> str:
    return "\r\n" if text.count("\r\n") * 2 > text.count("\n") else "\n"


def _new_file(
    existing: Collection[str], conventions: Conventions, tests: list[str], subject: str
) -> str:
    folders = Counter(str(PurePosixPath(file).parent) for file in tests)
    roots = [root for root in conventions.testpaths if not re.search(r"\*|\.\w+$", root)]
    folder = folders.most_common(1)[0][0] if folders else next(iter(roots), "tests")
    patterns = [rule for rule in conventions.python_files if "*" in rule] or ["test_*.py"]
    pattern = max(patterns, key=lambda rule: sum(PurePosixPath(f).match(rule) for f in tests))
    pattern = re.sub(r"^(test|check)\*", r"\1_*", PurePosixPath(pattern).name)
    # Two test modules of one name clash even when they are in different folders.
    taken = {PurePosixPath(file).name for file in existing}
    stems = (subject if n == 0 else f"{subject}_cases{n if n > 1 else ''}" for n in count())
    names = (pattern.replace("*", stem, 1).replace("*", "") for stem in stems)
    return str(PurePosixPath(folder, next(name for name in names if name not in taken)))
