"""Reads the user's commits, with their submodules and Git LFS files, and changes none of them.

Uncommitted work gets a commit too, so that git can compare it with others. That commit's objects go
to a private store beside the snapshot, and never into the user's repository.

For a Git LFS file, a commit holds only a pointer: a few lines with the content's hash and size. The
content is looked for in the checkout, and is never downloaded.
"""

import hashlib
import posixpath
import re
import shutil
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path

from traceback_bot.domain.errors import UsageError
from traceback_bot.domain.project import FileChange
from traceback_bot.workspace.git.command import GitError, fields, git, joined, line, tracked_files
from traceback_bot.workspace.git.diff import PLAIN_DIFF, file_change, without_headers
from traceback_bot.workspace.limits import refuse_many_files

_LONGEST_POINTER = 1024
_POINTER = re.compile(rb"version \S+\n(?:ext-.+\n)*oid sha256:([0-9a-f]{64})\nsize ([0-9]+)\n")

_AUTHOR = "Traceback <traceback@localhost> 0 +0000"  # so that equal work makes an equal commit
_ABSENT, _FILE, _PROGRAM, _SUBMODULE = "000000", "100644", "100755", "160000"
_PLAIN_CHANGES = {
    *((mode, mode) for mode in (_FILE, _PROGRAM)),
    *((_ABSENT, mode) for mode in (_FILE, _PROGRAM)),
    (_FILE, _ABSENT),
}


class History:
    """Reads commits from the checkout, or from a bare `repository` that they were fetched into."""

    def __init__(
        self, checkout: Path, subfolder: str, store: Path, repository: Path | None = None
    ) -> None:
        self._checkout = checkout
        self._repository = repository or checkout
        self._env: dict[str, str] = {}
        if self._repository != checkout:
            self._env["GIT_LFS_SKIP_SMUDGE"] = "1"  # it has no server to ask, and no credentials
        if not (self._repository / ".git").exists():
            self._env["GIT_DIR"] = str(self._repository)  # for `safe.bareRepository=explicit`
        self._prefix = f"{subfolder}/" if subfolder else ""
        self._objects = store / "objects"
        self._index = {**self._env, "GIT_INDEX_FILE": str(store / "index")}
        quoted = str(self._objects).replace("\\", "\\\\").replace('"', '\\"')
        self._both_stores = {**self._env, "GIT_ALTERNATE_OBJECT_DIRECTORIES": f'"{quoted}"'}

    def resolve(self, rev: str) -> str:
        try:
            options = ("--verify", "--quiet", "--end-of-options")
            return line(self._read("rev-parse", *options, f"{rev}^{{commit}}"))
        except GitError:
            raise UsageError(
                f"git does not know the revision {rev!r}; check its name, or fetch it first."
            ) from None

    def tree(self, commit: str) -> str | None:
        """The id of a commit's tree; None if the repository lacks the commit."""
        try:
            return line(
                self._read("rev-parse", "--verify", "--end-of-options", f"{commit}^{{tree}}")
            )
        except GitError:
            return None

    def merge_base(self, rev: str, head: str) -> str:
        commit = self.resolve(rev)
        try:
            return line(self._read("merge-base", commit, head))
        except GitError:
            raise UsageError(
                f"{rev!r} shares no history with this checkout; if the clone is shallow, "
                "run `git fetch --unshallow`."
            ) from None

    def commit_work(self, head: str, files: Collection[str]) -> str:
        """Commits `files` as they stand on top of `head`, writing only to the private store."""
        git(self._repository, "read-tree", head or "--empty", env=self._index)
        # The user's objects are out of sight here: git touches any that it would write again.
        private = {**self._index, "GIT_OBJECT_DIRECTORY": str(self._objects)}
        private["GIT_NO_LAZY_FETCH"] = "1"
        update = ("update-index", "--add", "--remove", "--replace", "-z", "--stdin")
        git(self._repository, *update, stdin=joined(files), env=private)
        tree = line(git(self._repository, "write-tree", "--missing-ok", env=private))
        parent = f"parent {head}\n" if head else ""
        text = f"tree {tree}\n{parent}author {_AUTHOR}\ncommitter {_AUTHOR}\n\nUncommitted work\n"
        write = ("hash-object", "-t", "commit", "-w", "--stdin")
        return line(git(self._repository, *write, stdin=text.encode(), env=private))

    def export(self, commit: str, target: Path) -> tuple[list[str], list[str]]:
        """Writes a commit's files under `target`, and lists them and its submodules."""
        git(self._repository, "read-tree", commit, env=self._index)
        elsewhere = {**self._index, "GIT_WORK_TREE": str(target)}
        git(self._repository, "checkout-index", "--all", f"--prefix={target}/", env=elsewhere)
        return tracked_files(self._repository, self._index)

    def fill_in_lfs(self, target: Path) -> list[str]:
        """Gives the exported Git LFS files their content. Lists those that the checkout lacks."""
        elsewhere = {**self._index, "GIT_WORK_TREE": str(target)}
        return _replace_pointers(self._checkout, target, tracked(self._repository, elsewhere))

    def content(self, commit: str, file: str) -> bytes | None:
        """A file as a checkout of `commit` would hold it, line ends included."""
        path = self._prefix + file
        entry = self._read("--literal-pathspecs", "ls-tree", "-z", commit, "--", path)
        if not entry.startswith(b"100"):  # absent, or not a plain file
            return None
        data = self._read("cat-file", "--filters", f"{commit}:{path}")
        large = _lfs_content(self._checkout, path, data)
        return large.read_bytes() if large else data

    def changes(self, old: str, new: str) -> Iterator[FileChange]:
        """How each file in the project's folder differs between two commits."""
        compare = ["diff-tree", "-r", "--find-renames", "--ignore-submodules", old, new]
        if self._prefix:
            compare.append(f"--relative={self._prefix}")
        names = iter(fields(self._read(*compare, "--name-status", "-z")))
        entries = [
            (letter, next(names), next(names) if letter.startswith("R") else None)
            for letter in names
        ]
        refuse_many_files(len(entries))
        patch = self._read(*compare, "--patch", "--unified=0", *PLAIN_DIFF)
        sections = iter(re.split(rb"(?m)^diff --git ", patch)[1:])
        for letter, old_file, renamed in entries:
            file, hunks = renamed or old_file, next(sections)
            if letter == "T":  # a file that became a link is shown as removed, then as added
                hunks = without_headers(hunks) + without_headers(next(sections))
            yield file_change(file, None if letter == "A" else old_file, letter == "D", hunks)

    def messages(self, old: str, new: str) -> str:
        """The messages of the latest commits that `new` has and `old` lacks."""
        listing = self._read("log", "--max-count=20", "--format=%B", f"{old}..{new}", "--")
        return listing.decode(errors="replace").strip()

    def submodules(self, commit: str) -> dict[str, str]:
        """The commit of each submodule in the project's folder."""
        entries = (
            e.split("\t", 1) for e in fields(self._read("ls-tree", "-r", "-d", "-z", commit))
        )
        return {
            path.removeprefix(self._prefix): about.split()[2]
            for about, path in entries
            if about.startswith(_SUBMODULE) and path.startswith(self._prefix)
        }

    def beyond_text(self, old: str, new: str) -> list[str]:
        """Changed paths that are more than new text in the project's folder.

        These are links, modes, removed submodules, and all that lies outside that folder.
        """
        parts = fields(self._read("diff-tree", "-r", "-z", "--no-renames", old, new))
        found = []
        for about, path in zip(parts[::2], parts[1::2], strict=True):
            was, now = about[1:].split()[:2]
            is_text = (was, now) in _PLAIN_CHANGES or now == _SUBMODULE
            if not is_text or not path.startswith(self._prefix):
                found.append(posixpath.relpath(path, self._prefix or "."))
        return found

    def _read(self, *arguments: str) -> bytes:
        return git(self._repository, *arguments, env=self._both_stores)


def differing_files(
    repository: Path, commit: str | None, copy: Path, copied: Collection[str]
) -> dict[str, bytes | None] | None:
    """Compares a submodule's files under `copy`, which `copied` lists, with one of its commits.

    Returns what each differing file held at `commit`, or None if the submodule lacks that commit. A
    `commit` of None stands for a submodule that was not there.
    """
    if not (repository / ".git").exists():
        return None
    try:
        listing = fields(git(repository, "ls-tree", "-r", "-z", commit)) if commit else []
        entries = {name: about.split() for about, name in (e.split("\t", 1) for e in listing)}
        inner = tuple(f"{name}/" for name, (_, kind, _) in entries.items() if kind == "commit")
        found: dict[str, bytes | None] = {
            name: None for name in copied if name not in entries and not name.startswith(inner)
        }
        for name, (mode, _, blob) in entries.items():
            now = (copy / name).read_bytes() if (copy / name).is_file() else None
            if mode.startswith("100") and (now is None or _blob_id(now, len(blob)) != blob):
                then = git(repository, "cat-file", "--filters", f"{commit}:{name}")
                if then != now:
                    found[name] = then
    except GitError:
        return None
    return found


def _blob_id(data: bytes, digits: int) -> str:
    algorithm = "sha1" if digits == 40 else "sha256"
    return hashlib.new(algorithm, b"blob %d\0" % len(data) + data).hexdigest()


def tracked(repository: Path, env: Mapping[str, str] | None = None) -> list[str]:
    """The files in the index that Git LFS keeps."""
    return fields(git(repository, "ls-files", "-z", ":(attr:filter=lfs)", env=env))


def is_pointer(data: bytes | None) -> bool:
    """Whether this content is a Git LFS pointer."""
    return bool(data and _POINTER.fullmatch(data))


def _replace_pointers(checkout: Path, copy: Path, names: Iterable[str]) -> list[str]:
    """Replaces the pointers among these files of `copy`. Returns those that stay pointers."""
    missing = []
    for name in names:
        path = copy / name
        if path.is_symlink() or not path.is_file() or path.stat().st_size > _LONGEST_POINTER:
            continue
        if content := _lfs_content(checkout, name, pointer := path.read_bytes()):
            shutil.copyfile(content, path)
        elif is_pointer(pointer):
            missing.append(name)
    return missing


def _lfs_content(checkout: Path, name: str, pointer: bytes) -> Path | None:
    """The file that a pointer stands for: the working file, or else Git LFS's stored copy."""
    found = _POINTER.fullmatch(pointer)
    if found is None:
        return None
    digest, size = found[1].decode(), int(found[2])
    if _holds(checkout / name, digest, size):
        return checkout / name
    store = checkout / line(git(checkout, "rev-parse", "--git-common-dir")) / "lfs" / "objects"
    stored = store / digest[:2] / digest[2:4] / digest
    return stored if _holds(stored, digest, size) else None


def _holds(path: Path, digest: str, size: int) -> bool:
    if not path.is_file() or path.stat().st_size != size:
        return False
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == digest
