"""Reads the project's history: which commits to look at, what each changed, and who is to blame.

Nothing here writes to the repository. Paths count from the project's folder.
"""

import re
from collections.abc import Collection, Iterable, Sequence

from traceback_bot.domain.errors import UsageError
from traceback_bot.domain.project import Project
from traceback_bot.workspace.git.command import GitError, fields, git, line
from traceback_bot.workspace.git.diff import PLAIN_DIFF

_HASH = re.compile(r"[0-9a-f]{40,64}")
_OLD_LINES = re.compile(rb"^@@ -(\d+)(?:,(\d+))? ", re.MULTILINE)
_BLAMED = re.compile(rb"^([0-9a-f]{40,64}) \d+ \d+", re.MULTILINE)
_PLAIN_FILE_OR_NONE = ("100644", "100755", "000000")


class Commits:
    def __init__(self, project: Project) -> None:
        self._folder = project.folder

    def choose(self, revisions: Sequence[str], last: int | None, *, merged: bool) -> list[str]:
        """The commits that the command line names, without repeats.

        A range `A..B`, or the `last` commits up to a revision, follows first parents, newest
        first. With `merged`, each merge also brings the commits that it merged.
        """
        chosen: list[str] = []
        for revision in revisions or ["HEAD"]:
            mainline = self._mainline(revision, last)
            if merged and mainline:
                before = self.parents(mainline[-1])[:1]
                mainline = self._list("--topo-order", mainline[0], "--not", *before)
            chosen += mainline
        if not chosen:
            raise UsageError(f"There is no commit in {' '.join(revisions)}; write it as OLD..NEW.")
        return list(dict.fromkeys(chosen))

    def _mainline(self, revision: str, last: int | None) -> list[str]:
        old, is_range, new = revision.partition("..")
        if new.startswith("."):
            raise UsageError(f"{revision!r} is not one line of history; write it as OLD..NEW.")
        if not is_range:
            return self._list("--first-parent", f"--max-count={last or 1}", self._resolve(revision))
        ends = self._resolve(new or "HEAD"), "--not", self._resolve(old or "HEAD")
        return self._list("--first-parent", *ends)[:last]

    def _resolve(self, revision: str) -> str:
        check = ("rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")
        commit = line(git(self._folder, *check, accept=(0, 1, 128)))
        if not _HASH.fullmatch(commit):
            remedy = "run `git fetch --unshallow`" if self.is_shallow() else "fetch it first"
            raise UsageError(f"git knows no commit {revision!r}; check its name, or {remedy}.")
        return commit

    def parents(self, commit: str) -> list[str]:
        return self._list("--parents", "--max-count=1", commit)[1:]

    def why_no_parent(self, commit: str) -> tuple[str, str]:
        """A reason and a sentence, for a commit that has no parent here."""
        header = git(self._folder, "cat-file", "commit", commit).partition(b"\n\n")[0]
        if b"\nparent " in header:
            return "shallow_clone", (
                f"The parent of {commit[:8]} is not in this shallow clone; "
                "run `git fetch --unshallow`."
            )
        return "root_commit", (
            f"{commit[:8]} is the first commit, so there is nothing to compare it with; "
            "name a later one."
        )

    def is_shallow(self) -> bool:
        return line(git(self._folder, "rev-parse", "--is-shallow-repository")) == "true"

    def subject(self, commit: str) -> str:
        text = git(self._folder, "rev-list", "--max-count=1", "--format=%s", commit, "--")
        return text.decode(errors="replace").partition("\n")[2].strip()

    def merged_by(self, merge: str) -> list[str]:
        return self._list("--no-merges", merge, "--not", f"{merge}^")

    def first_parents(self, commit: str, most: int) -> list[str]:
        """`commit` and those before it, newest first."""
        return self._list("--first-parent", f"--max-count={most}", commit)

    def newest_first(self, commits: Collection[str]) -> list[str]:
        """Each comes before its ancestors, even where their dates say otherwise."""
        depths = {commit: int(self._list("--count", commit)[0]) for commit in commits}
        return sorted(depths, key=lambda commit: -depths[commit])

    def midpoint(self, bad: str, good: Iterable[str]) -> str:
        """The next commit for a bisection to try, or `bad` itself once none is left."""
        ranked = self._list("--bisect-all", bad, "--not", *good)
        return next((c for c in ranked if c != bad and _HASH.fullmatch(c)), bad)

    def files(self, commit: str) -> list[str]:
        return fields(git(self._folder, "ls-tree", "-r", "--name-only", "-z", commit))

    def content(self, commit: str, file: str) -> bytes | None:
        """A file as a checkout of `commit` would hold it; None if it is not there."""
        try:
            return git(self._folder, "cat-file", "--filters", f"{commit}:./{file}")
        except GitError:
            return None

    def changes(self, old: str, new: str) -> dict[str, str | None]:
        """The plain files that differ, each with its blob in `new`, or None if it is not there."""
        compare = ("diff-tree", "-r", "--no-renames", "--relative", "-z", old, new)
        entries = fields(git(self._folder, *compare))
        changed = {}
        for entry, file in zip(entries[::2], entries[1::2], strict=True):
            old_mode, mode, _, blob, letter = entry.removeprefix(":").split()
            if old_mode in _PLAIN_FILE_OR_NONE and mode in _PLAIN_FILE_OR_NONE:
                changed[file] = None if letter == "D" else blob
        return changed

    def blobs(self, names: Collection[str]) -> dict[str, bytes]:
        """Reads many at once. Any that a partial clone lacks is left out."""
        request = "".join(f"{name}\n" for name in names).encode()
        output = git(self._folder, "cat-file", "--batch", stdin=request)
        contents, start = {}, 0
        for name in names:
            end = output.index(b"\n", start)
            size, start = output[start:end].split()[-1], end + 1
            if size.isdigit():
                contents[name] = output[start : start + int(size)]
                start += int(size) + 1
        return contents

    def ever_held(self, word: str, commit: str, files: Collection[str]) -> bool:
        """Whether any version of the files, up to `commit`, has the word."""
        search = ("log", "--max-count=1", "--format=%H", "--no-textconv", f"-S{word}", commit)
        return bool(git(self._folder, "--literal-pathspecs", *search, "--", *files))

    def blame(self, parent: str, commit: str, file: str) -> list[str]:
        """For each line that `commit` changed in a file, the commit that had written it.

        A pure addition blames the lines beside it. Blame looks past re-indented and moved code.
        """
        compare = ("diff-tree", "--patch", "--unified=0", *PLAIN_DIFF, parent, commit)
        hunks = _OLD_LINES.findall(git(self._folder, *compare, "--", f":(literal){file}"))
        ranges = [f"-L{max(1, int(first))},+{int(count or 1) or 2}" for first, count in hunks]
        # An empty name cancels `blame.ignoreRevsFile`, since a reformatting can break things too.
        options = ("--porcelain", "--no-textconv", "--ignore-revs-file=", "-w", "-M", "-C", *ranges)
        try:
            output = git(self._folder, "blame", *options, parent, "--", file) if ranges else b""
        except GitError:  # the file is new, or was empty
            return []
        return [found.decode() for found in _BLAMED.findall(output)]

    def _list(self, *arguments: str) -> list[str]:
        return git(self._folder, "rev-list", *arguments, "--").decode().split()
