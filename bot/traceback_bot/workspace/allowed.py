"""The rule for which files a patch may change. It needs no lab, so a publisher can apply it too."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from posixpath import basename

from traceback_bot.domain.errors import UsageError
from traceback_bot.workspace.kinds import Kinds
from traceback_bot.workspace.pytest_config import PytestConfig

_LONGEST_NAME = 255
_LONGEST_PATH = 1024
# What macOS and Windows take for `.git`, as git itself reckons.
_GIT_FOLDER = re.compile(r"(\.git|git~1)[. ]*(:.*)?", re.IGNORECASE)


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


class AllowedFiles:
    """By default a repair may change source files only.

    `allow` replaces that with globs in the style of `.gitignore`. A wildcard or a folder never
    opens tests or configuration: only a file's exact path does. `.github/` is always closed.
    `links` are the project's symbolic links.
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
        """Why a new test may not go into `file`."""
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


def _matcher(globs: Sequence[str]) -> Callable[[str], bool]:
    from pathspec import GitIgnoreSpec

    try:
        return GitIgnoreSpec.from_lines(globs).match_file
    except (ValueError, re.error):
        raise UsageError(
            f"The allowed files ({', '.join(globs)}) are not valid globs; "
            "write them as in .gitignore."
        ) from None
