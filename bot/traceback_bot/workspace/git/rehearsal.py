"""Tries a diff on a snapshot's copy, so that the checkout is written only once it fits."""

import os
from pathlib import Path

from traceback_bot.workspace.git.command import GitError, fields, git, joined, line

# Diffs are between working files, so no conversion may come between them and the copy.
_BYTES_AS_THEY_ARE = "* -text -eol -filter -ident -working-tree-encoding\n"
_NOBODY = {
    f"GIT_{role}_{part}": value
    for role in ("AUTHOR", "COMMITTER")
    for part, value in (("NAME", "Traceback"), ("EMAIL", "traceback@localhost"))
}


class Rehearsal:
    """`repository` is made here. It gets one commit for the copy, and one for the diff."""

    def __init__(
        self, repository: Path, copy: Path, files: list[str], submodules: list[str]
    ) -> None:
        self.repository = repository
        self._copy = copy
        self._env = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", **_NOBODY}
        self._git("init", "--quiet", "--bare", "--template=", str(repository))
        (repository / "info").mkdir(exist_ok=True)
        (repository / "info" / "attributes").write_text(_BYTES_AS_THEY_ARE)
        self._env |= {"GIT_DIR": str(repository), "GIT_WORK_TREE": str(copy)}
        self._git("update-index", "--add", "-z", "--stdin", stdin=joined(files))
        # Only their places matter: a snapshot takes their files from the checkout.
        anything = line(self._git("write-tree"))
        marks = joined([f"160000 {anything}\t{folder}" for folder in submodules])
        self._git("update-index", "-z", "--index-info", stdin=marks)
        self.before = self.after = self._commit()

    def apply(self, diff: bytes) -> list[str]:
        """The files that changed. Raises GitError, with none changed, if the diff does not fit."""
        self._git("apply", "--index", "--whitespace=nowarn", stdin=diff)
        self.after = self._commit("-p", self.before)
        return fields(self._git("diff-tree", "-r", "--name-only", "-z", self.before, self.after))

    def holds(self, diff: bytes) -> bool:
        try:
            self._git("apply", "--check", "--reverse", "--whitespace=nowarn", stdin=diff)
        except GitError:
            return False
        return True

    def content_before(self, file: str) -> bytes | None:
        return self._content(self.before, file)

    def content_after(self, file: str) -> bytes | None:
        return self._content(self.after, file)

    def _content(self, commit: str, file: str) -> bytes | None:
        try:
            return self._git("cat-file", "blob", f"{commit}:{file}")
        except GitError:
            return None

    def _commit(self, *parent: str) -> str:
        tree = line(self._git("write-tree"))
        return line(self._git("commit-tree", *parent, "-m", "Rehearsal", tree))

    def _git(self, *arguments: str, stdin: bytes = b"") -> bytes:
        return git(self._copy, *arguments, stdin=stdin, env=self._env)


def start_repository(folder: Path) -> str:
    """Commits all that is in the folder, and gives the commit."""
    git(folder, "init", "--quiet", "--template=", "--initial-branch=main")
    git(folder, "add", "--all", "--", ".", ":!*.pyc")
    git(folder, "commit", "--quiet", "--no-gpg-sign", "--message", "Start", env=_NOBODY)
    return line(git(folder, "rev-parse", "HEAD"))


def has_a_commit(folder: Path) -> bool:
    """Whether `start_repository` finished there. Refs need not be files, so git is asked."""
    if not (folder / ".git").is_dir():
        return False
    return bool(git(folder, "rev-parse", "--verify", "--quiet", "HEAD", accept=(0, 1, 128)))
