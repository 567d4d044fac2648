"""Makes and reads diffs, and tries them on a copy of the project before the checkout is written.

Git makes the diffs, so that they agree with what reviewers see.
"""

import os
import re
import tempfile
from pathlib import Path

from traceback_bot.domain.project import FileChange
from traceback_bot.workspace.git.command import GitError, fields, git, joined, line

PLAIN_DIFF = ("--no-color", "--no-ext-diff", "--no-textconv", "--text", "--inter-hunk-context=0")
_NO_USER_SETTINGS = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
_HUNK = re.compile(rb"^@@ ", re.MULTILINE)

# Diffs are between working files, so no conversion may come between them and the copy.
_BYTES_AS_THEY_ARE = "* -text -eol -filter -ident -working-tree-encoding\n"
_IDENTITY = {
    f"GIT_{role}_{part}": value
    for role in ("AUTHOR", "COMMITTER")
    for part, value in (("NAME", "Traceback"), ("EMAIL", "traceback@localhost"))
}


def hunks(old: bytes | None, new: bytes | None, context: int) -> bytes:
    """The diff of two contents without its headers, with `context` lines around each change."""
    with tempfile.TemporaryDirectory(prefix="traceback-diff-") as name:
        folder = Path(name)
        (folder / "old").write_bytes(old or b"")
        (folder / "new").write_bytes(new or b"")
        env = {**_NO_USER_SETTINGS, "GIT_CEILING_DIRECTORIES": str(folder.parent)}
        options = ("--no-index", f"--unified={context}", *PLAIN_DIFF)
        output = git(folder, "diff", *options, "old", "new", env=env, accept=(0, 1))
    return without_headers(output)


def file_diff(path: str, old: bytes | None, new: bytes | None, executable: bool = False) -> bytes:
    """One file's part of a patch for `git apply`. None stands for a file that is absent."""
    before, after = _quoted(f"a/{path}"), _quoted(f"b/{path}")
    header = b"diff --git %s %s\n" % (before, after)
    if old is None:
        header += b"new file mode 100644\n"
    if new is None:
        header += b"deleted file mode %s\n" % (b"100755" if executable else b"100644")
    body = hunks(old, new, context=3)
    if not body:
        return header
    end = b"\t\n" if " " in path else b"\n"
    header += b"--- " + (b"/dev/null\n" if old is None else before + end)
    header += b"+++ " + (b"/dev/null\n" if new is None else after + end)
    return header + body


def file_change(file: str, old_file: str | None, deleted: bool, diff: bytes) -> FileChange:
    """Reads the changed line numbers from one file's diff, which must have no context lines."""
    from unidiff.patch import PatchSet

    added: list[int] = []
    removed: list[int] = []
    cuts: list[int] = []
    # Under plain headers, since unidiff leaves odd names quoted; as Latin-1, which never fails.
    text = "--- old\n+++ new\n" + without_headers(diff).decode("latin-1")
    for hunk in PatchSet(text, metadata_only=True)[0]:
        removed += range(hunk.source_start, hunk.source_start + hunk.source_length)
        added += range(hunk.target_start, hunk.target_start + hunk.target_length)
        if not hunk.target_length and not deleted:
            cuts.append(hunk.target_start)
    return FileChange(
        file=file,
        old_file=old_file,
        deleted=deleted,
        added_lines=tuple(added),
        removed_lines=tuple(removed),
        cuts=tuple(cuts),
    )


def without_headers(diff: bytes) -> bytes:
    first = _HUNK.search(diff)
    return diff[first.start() :] if first else b""


def _quoted(path: str) -> bytes:
    raw = os.fsencode(path)
    escaped = re.sub(rb'["\\]', rb"\\\g<0>", raw)
    escaped = re.sub(rb"[\x00-\x1f\x7f]", lambda found: b"\\%03o" % found[0][0], escaped)
    return raw if escaped == raw else b'"%s"' % escaped


class Rehearsal:
    """A dry run of a diff, in a scratch repository whose work tree is `copy`.

    The repository is made here. `before` is the commit of the copy as it was given, and `after` is
    the commit with the diff applied.
    """

    def __init__(
        self, repository: Path, copy: Path, files: list[str], submodules: list[str]
    ) -> None:
        self.repository = repository
        self._copy = copy
        self._env = _NO_USER_SETTINGS | _IDENTITY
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
        """Applies the diff and lists the changed files. Raises GitError if it does not fit."""
        self._git("apply", "--index", "--whitespace=nowarn", stdin=diff)
        self.after = self._commit("-p", self.before)
        return fields(self._git("diff-tree", "-r", "--name-only", "-z", self.before, self.after))

    def holds(self, diff: bytes) -> bool:
        """Whether the copy has this diff in it already."""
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
    git(folder, "commit", "--quiet", "--no-gpg-sign", "--message", "Start", env=_IDENTITY)
    return line(git(folder, "rev-parse", "HEAD"))


def has_a_commit(folder: Path) -> bool:
    """Whether `start_repository` finished there. Refs need not be files, so git is asked."""
    if not (folder / ".git").is_dir():
        return False
    return bool(git(folder, "rev-parse", "--verify", "--quiet", "HEAD", accept=(0, 1, 128)))
