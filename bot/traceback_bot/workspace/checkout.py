"""Writes files to the user's checkout, all or nothing. Only `apply`, `intended` and `init` may."""

import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from traceback_bot.domain.errors import UsageError
from traceback_bot.workspace.disk import crosses_link


@contextmanager
def writing(checkout: Path, files: Mapping[str, bytes | None]) -> Iterator[None]:
    """Writes the files, and puts all back as it was if a write or the `with` block fails.

    A value of None deletes the file.
    """
    for name in files:
        if crosses_link(checkout, name):
            raise UsageError(f"{name} is or lies behind a symbolic link; replace the link first.")
    with ExitStack() as undo:
        originals = [_write(checkout / name, data, undo) for name, data in files.items()]
        yield
        undo.pop_all()
    for original in originals:
        original.unlink(missing_ok=True)


def _write(path: Path, data: bytes | None, undo: ExitStack) -> Path:
    """Writes one file, and returns the path of its backup.

    The backup lies beside the file, so that undoing is a rename and needs no free space.
    """
    token = os.urandom(4).hex()
    original, draft = (path.with_name(f".traceback-{token}.{end}") for end in ("old", "new"))
    for folder in reversed([folder for folder in path.parents if not folder.exists()]):
        folder.mkdir()
        undo.callback(folder.rmdir)
    if path.exists():
        undo.callback(original.unlink, missing_ok=True)
        shutil.copy2(path, original)
        undo.callback(original.replace, path)
    else:
        undo.callback(path.unlink, missing_ok=True)
    if data is None:
        path.unlink(missing_ok=True)
        return original
    undo.callback(draft.unlink, missing_ok=True)
    draft.write_bytes(data)
    if path.exists():
        shutil.copymode(path, draft)
    draft.replace(path)
    return original
