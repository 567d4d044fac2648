"""Takes a private copy of the project, so that later edits to the checkout change nothing.

The copy holds the bytes of the working files, so line-end conversion, filters and submodules come
out as the user sees them. It holds no `.git`: tests find no history to read and no hooks to plant.

Of the files that git does not track, it takes new work and the build products that imports need. It
leaves out caches, virtual environments and files that usually hold secrets.
"""

import json
import os
import re
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from traceback_bot.domain.errors import Blocked, UsageError
from traceback_bot.domain.project import Project, Snapshot
from traceback_bot.store.files import home
from traceback_bot.workspace.disk import copy_files, remove
from traceback_bot.workspace.git.command import CheckoutStatus, read_status, tracked_files
from traceback_bot.workspace.git.history import History

_TOOL_FOLDERS = {
    "__pycache__",
    ".pytest_cache",
    ".mypy_cache",
    ".ruff_cache",
    ".hypothesis",
    ".tox",
    ".nox",
    "node_modules",
}
_SECRET_FILE = re.compile(r"\.env(\..*|rc)?|\.(netrc|pypirc|npmrc|git-credentials)")
_BUILT = re.compile(r".*\.(pyi?|pyd|dylib|mo|so(\.\d+)*)")
_PRIVATE_MODULE = re.compile(
    r"secret|credential|password|token(?!iz)s?\b|keys?\b|settings|conf(ig)?\b|^_?(env|local)\b",
    re.IGNORECASE,
)

_FORMAT = 1
_STORED_AS = {"untracked": "carried"}  # fields of Listing that have another name in its file
LARGEST_UNTRACKED_MB = 100


class Listing(NamedTuple):
    """The files of a snapshot, by their paths from the top of the checkout."""

    repository: str  # where the commits are
    own: list[str]  # tracked files and new work
    links: list[str]  # those of `own` that are symbolic links
    nested: list[str]  # the folders of submodules
    untracked: list[str]  # build products and submodules' files: needed, but closed to patches
    too_large: list[str]  # new files that were left out
    lfs_pointers: list[str]  # Git LFS files whose content the checkout lacks


class SnapshotFolder:
    """Where a snapshot is stored: the copy of its files, and their listing."""

    def __init__(self, folder: Path) -> None:
        self.path = folder.resolve() / "snapshot"
        self.copy = self.path / "files"
        self._listing = self.path / "files.json"

    def save_listing(self, listing: Listing) -> None:
        stored = {_STORED_AS.get(name, name): value for name, value in listing._asdict().items()}
        self._listing.write_text(json.dumps({"format": _FORMAT, **stored}))

    def listing(self) -> Listing:
        try:
            listing = json.loads(self._listing.read_bytes())
        except (FileNotFoundError, ValueError):
            raise Blocked(
                "snapshot_gone", "This run's copy of the project is gone; start a new run."
            ) from None
        if listing["format"] > _FORMAT:
            raise UsageError("A newer Traceback started this run; upgrade to go on with it.")
        return Listing(*(listing.get(_STORED_AS.get(name, name), []) for name in Listing._fields))


def take_snapshot(
    project: Project, folder: Path, commit: str | None = None, history: Path | None = None
) -> Snapshot:
    """Copies `commit`, or else the checkout as it stands, to a place under `folder`.

    `history` is a repository to take `commit` and its ancestors from, in place of the checkout.
    """
    checkout, stored = project.checkout, SnapshotFolder(folder)
    repository = history.resolve() if history and commit else checkout
    commits = History(checkout, project.subfolder, stored.path, repository)
    remove(stored.path)
    stored.copy.mkdir(parents=True)
    (stored.path / "objects").mkdir()
    status = read_status(checkout)
    too_large: list[str] = []
    pointers: list[str] = []
    if commit is None:
        head = commit = status.head
        tracked, nested = tracked_files(checkout)
        new = _new_work(checkout, status, folder)
        nested += [name.rstrip("/") for name in new if name.endswith("/")]
        too_large = [n for n in new if _size(checkout / n) > LARGEST_UNTRACKED_MB * 2**20]
        new = [name for name in new if not name.endswith("/") and name not in too_large]
        own = copy_files(checkout, stored.copy, [*tracked, *new])
        work = [name for name in (*status.changed, *new) if name not in nested]
        if status.changed or new or not head:
            commit = commits.commit_work(head, work)
    else:
        head = commit = commits.resolve(commit)
        own, nested = commits.export(commit, stored.copy)
        if head == status.head:
            _prefer_working_files(checkout, stored.copy, set(own) - set(status.changed))
        pointers = commits.fill_in_lfs(stored.copy)
    needed = list(_build_products(checkout, status.ignored, own))
    needed += [file for name in nested for file in _nested_files(checkout, name)]
    untracked = copy_files(checkout, stored.copy, needed)
    links = _keep_links_inside(checkout, stored.copy, own)
    listing = Listing(str(repository), sorted(own), links, nested, untracked, too_large, pointers)
    stored.save_listing(listing)
    branch = status.branch if head == status.head else None
    return Snapshot(head=head, commit=commit, branch=branch, subfolder=project.subfolder)


def _new_work(checkout: Path, status: CheckoutStatus, folder: Path) -> list[str]:
    """Untracked files, without Traceback's own if its state is kept inside the checkout."""
    state = (folder.resolve(), home())
    ours = tuple(f"{path.relative_to(checkout)}/" for path in state if checkout in path.parents)
    return _untracked_work(checkout, (f for f in status.untracked if not f.startswith(ours)))


def _untracked_work(checkout: Path, untracked: Iterable[str]) -> list[str]:
    """Leaves out caches, virtual environments and the usual files of secrets."""

    @cache
    def wanted(folder: str) -> bool:
        parent, name = os.path.split(folder)
        return not folder or (wanted(parent) and not _is_tool_folder(checkout / parent, name))

    return [
        file
        for file in untracked
        if wanted(os.path.dirname(file)) and not _SECRET_FILE.fullmatch(os.path.basename(file))
    ]


def _build_products(
    checkout: Path, ignored: Iterable[str], files: Collection[str]
) -> Iterator[str]:
    """Ignored files that imports may need: extensions, generated modules, package metadata."""
    code_folders = {os.path.dirname(file) for file in files if file.endswith(".py")}
    packages = {os.path.dirname(file) for file in files if file.endswith("/__init__.py")}
    files = set(files)
    for entry in ignored:
        parent, name = os.path.split(entry.rstrip("/"))
        if not entry.endswith("/"):
            beside_code = parent in code_folders or _is_within(parent, packages)
            if beside_code and is_built(name) and not shadows_source(entry, files):
                yield entry
        elif name.endswith((".egg-info", ".dist-info")):
            yield from (entry + file for file in files_under(checkout / entry))
        elif _is_within(parent, packages) and not _is_tool_folder(checkout / parent, name):
            inside = files_under(checkout / entry)
            yield from (entry + file for file in inside if is_built(os.path.basename(file)))


def is_built(name: str) -> bool:
    """Whether an ignored file of this name may be a build product, and is unlikely to be secret."""
    private = name.endswith(".py") and _PRIVATE_MODULE.search(name)
    return bool(_BUILT.fullmatch(name)) and not private


def shadows_source(file: str, files: Collection[str]) -> bool:
    """Whether `file` is an extension compiled from a module, whose changes it would hide."""
    folder, name = os.path.split(file)
    source = os.path.join(folder, name.partition(".")[0] + ".py")
    return name.endswith((".so", ".pyd")) and source in files


def files_under(top: Path) -> Iterator[str]:
    """The files below a folder, without caches and virtual environments."""
    for folder, inner, names in os.walk(top):
        inner[:] = [name for name in inner if not _is_tool_folder(Path(folder), name)]
        yield from (os.path.relpath(os.path.join(folder, name), top) for name in names)


def _is_within(folder: str, tops: Collection[str]) -> bool:
    return bool(folder) and (folder in tops or _is_within(os.path.dirname(folder), tops))


def _is_tool_folder(parent: Path, name: str) -> bool:
    marks = ("pyvenv.cfg", "conda-meta")
    return name in _TOOL_FOLDERS or any(os.path.exists(parent / name / mark) for mark in marks)


def _size(path: Path) -> int:
    try:
        return path.lstat().st_size
    except FileNotFoundError:  # an editor's temporary file
        return 0


def _prefer_working_files(checkout: Path, copy: Path, unchanged: set[str]) -> None:
    """Replaces exported files by the checkout's own, where git calls them unchanged.

    Their line ends may differ from a fresh checkout's, and a resumed run needs the very bytes that
    its patches were made for.
    """
    present = [file for file in unchanged if os.path.isfile(f"{checkout}/{file}")]
    for file in present:
        remove(copy / file)
    copy_files(checkout, copy, present)


def _keep_links_inside(checkout: Path, copy: Path, files: list[str]) -> list[str]:
    """Lists the links. One that names a path in the checkout is made to point into the copy."""
    links = [file for file in files if os.path.islink(f"{copy}/{file}")]
    for link in links:
        target = (copy / link).readlink()
        if target.is_relative_to(checkout):
            (copy / link).unlink()
            (copy / link).symlink_to(os.path.relpath(target, (checkout / link).parent))
    return links


def _nested_files(checkout: Path, name: str) -> list[str]:
    if not (checkout / name / ".git").exists():
        return []  # a submodule that was never fetched
    files, submodules = tracked_files(checkout / name)
    files += [file for inner in submodules for file in _nested_files(checkout / name, inner)]
    return [f"{name}/{file}" for file in files]
