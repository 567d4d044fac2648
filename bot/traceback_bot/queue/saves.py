"""Notices when a project's code is saved."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import watchfiles

from traceback_bot.domain.errors import UsageError
from traceback_bot.store.files import home
from traceback_bot.workspace.git.command import GitError, fields, git, joined

_CONFIG_SUFFIXES = (".toml", ".ini", ".cfg")
_TICK_MILLISECONDS = 150


@contextmanager
def noticing_saves(folder: Path, tick: Callable[[list[str]], None]) -> Iterator[None]:
    """Calls `tick` from a thread, several times a second, with the files saved since."""
    closing = threading.Event()
    batches = watchfiles.watch(
        folder,
        watch_filter=watchfiles.PythonFilter(
            extra_extensions=_CONFIG_SUFFIXES, ignore_paths=[f"{home()}{os.sep}"]
        ),
        stop_event=closing,
        rust_timeout=_TICK_MILLISECONDS,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    )
    try:
        next(batches)  # the watch begins only now, and must begin before the first audit does
    except (OSError, RuntimeError) as error:
        raise UsageError(
            f"{folder} cannot be watched ({error}); set WATCHFILES_FORCE_POLLING=1."
        ) from None

    def listen() -> None:
        for batch in batches:
            tick(_not_ignored(folder, {os.path.relpath(path, folder) for _, path in batch}))

    listener = threading.Thread(target=listen, daemon=True)
    listener.start()
    try:
        yield
    finally:
        closing.set()
        listener.join()


def _not_ignored(folder: Path, files: set[str]) -> list[str]:
    if files:
        with suppress(GitError):  # as for a file in a submodule
            names = joined(files)
            ignored = git(folder, "check-ignore", "-z", "--stdin", stdin=names, accept=(0, 1))
            files -= set(fields(ignored))
    return sorted(files)
