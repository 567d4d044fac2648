"""Copies, reads and writes the project's files, and turns their bytes into text and back.

No operation follows a symbolic link, because a test may have planted one. `decode` and `encode`
keep a file's encoding, so that a patch changes no byte that it did not edit.
"""

import codecs
import os
import re
import shutil
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_DECLARATION = re.compile(
    rb"(?:[ \t\f]*(?:#[^\r\n]*)?(?:\r\n?|\n))??[ \t\f]*#[^\r\n]*?coding[:=][ \t]*([-\w.]+)"
)


def copy_files(source: Path, target: Path, names: Iterable[str]) -> list[str]:
    """Copies files and links, with their modes and times. Returns those that were there."""
    copied = []
    usable: dict[str, bool] = {}
    for name in names:
        folder = os.path.dirname(name)
        if folder not in usable:
            usable[folder] = not any(crosses_link(top, folder) for top in (source, target))
        if usable[folder] and _copy(f"{source}/{name}", f"{target}/{name}"):
            copied.append(name)
    return copied


def read_plain(top: Path, name: str) -> bytes | None:
    """The content of a regular file with no link on the way to it; None for anything else."""
    path = top / name
    if top.is_symlink() or crosses_link(top, name):
        return None
    return path.read_bytes() if os.path.isfile(path) and os.access(path, os.R_OK) else None


def replace_file(top: Path, name: str, data: bytes | None, mode: int, mtime_ns: int) -> None:
    """Puts `data` at `name`, whatever is in the way; None removes the file."""
    *folders, leaf = name.split("/")
    with _opened(top, folders) as folder:
        remove(leaf, folder)
        if data is not None:
            descriptor = os.open(leaf, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode, dir_fd=folder)
            with open(descriptor, "wb") as file:
                file.write(data)
                file.flush()
                os.utime(descriptor, ns=(mtime_ns, mtime_ns))


def remove(path: str | Path, folder: int | None = None) -> None:
    """Removes a file, a link or a whole folder, even one that a test made read-only."""
    try:
        is_folder = stat.S_ISDIR(os.lstat(path, dir_fd=folder).st_mode)
    except FileNotFoundError:
        return
    if not is_folder:
        os.unlink(path, dir_fd=folder)
        return
    try:
        shutil.rmtree(path, dir_fd=folder)
    except PermissionError:
        os.chmod(path, 0o700, dir_fd=folder)
        for _, inner, _, parent in os.fwalk(path, dir_fd=folder):
            for name in inner:
                with suppress(OSError):
                    if stat.S_ISDIR(os.lstat(name, dir_fd=parent).st_mode):
                        os.chmod(name, 0o700, dir_fd=parent)
        shutil.rmtree(path, dir_fd=folder)


def crosses_link(top: Path, name: str) -> bool:
    """Whether `name`, or a folder on the way to it from `top`, is a symbolic link."""
    parts = name.split("/") if name else []
    return any(os.path.islink("/".join([str(top), *parts[: n + 1]])) for n in range(len(parts)))


def _copy(source: str, target: str) -> bool:
    try:
        about = os.lstat(source)
    except (FileNotFoundError, NotADirectoryError):
        return False
    is_link = stat.S_ISLNK(about.st_mode)
    if not is_link and not (stat.S_ISREG(about.st_mode) and os.access(source, os.R_OK)):
        return False
    if os.path.lexists(target):
        return False
    if not os.path.isdir(folder := os.path.dirname(target)):
        os.makedirs(folder)
    if is_link:
        os.symlink(os.readlink(source), target)
    else:
        shutil.copyfile(source, target)
        os.chmod(target, 0o755 if about.st_mode & stat.S_IXUSR else 0o644)
        os.utime(target, ns=(about.st_atime_ns, about.st_mtime_ns))
    return True


@contextmanager
def _opened(top: Path, folders: list[str]) -> Iterator[int]:
    """Opens a folder below `top`, replacing whatever on the way is not a real folder."""
    flags = os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW
    current = os.open(top, flags)
    try:
        for name in folders:
            try:
                inner = os.open(name, flags, dir_fd=current)
            except OSError:
                remove(name, current)
                os.mkdir(name, dir_fd=current)
                inner = os.open(name, flags, dir_fd=current)
            os.close(current)
            current = inner
        yield current
    finally:
        os.close(current)


def decode(data: bytes) -> str:
    """The text of a file, by its BOM or coding line, or else as UTF-8. It never fails."""
    return data.decode(_encoding_of(data))


def encode(text: str, original: bytes | None) -> bytes:
    """The bytes of a file's new text, in the encoding of `original` unless it declares another.

    Raises UnicodeEncodeError if that encoding cannot hold the text.
    """
    original = original or b""
    if original.startswith(codecs.BOM_UTF8):
        return text.encode(_encoding_of(original))
    declared = _declared(text[:1000].encode(errors="replace"))
    if declared == _declared(original):
        return text.encode(_encoding_of(original))
    return text.encode(declared or "utf-8")


def _encoding_of(data: bytes) -> str:
    encoding = "utf-8-sig" if data.startswith(codecs.BOM_UTF8) else _declared(data) or "utf-8"
    try:
        data.decode(encoding)
    except (ValueError, LookupError):
        return "latin-1"  # it maps every byte to a character and back
    return encoding


def _declared(data: bytes) -> str | None:
    """The encoding that a coding line names, if Python source can be written in it."""
    found = _DECLARATION.match(data[:1000])
    if not found:
        return None
    name = re.sub(r"-(unix|dos|mac)$", "", found[1].decode())  # Emacs adds the line ends
    try:
        return name if "#".encode(name) == b"#" else None
    except (LookupError, ValueError):
        return None
