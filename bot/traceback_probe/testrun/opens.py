"""Learns which source files are opened by the processes that tests start.

A test that runs `git` or a shell script cannot see a mutant there, and is usually a slow one.
"""

from __future__ import annotations

import contextlib
import os
import struct
from typing import Any

_IN_OPEN, _OVERFLOW = 0x20, 0x4000
_EVENT = struct.Struct("iIII")


class Opens:
    """Where inotify is missing or loses events, every file counts as opened."""

    def __init__(self, root: str, files: list[str]) -> None:
        self._files = set(files)
        self._folders: dict[int, str] = {}
        self._opened: set[str] = set()
        try:
            self._watch(root)
        except (OSError, ImportError, AttributeError):
            self._folders = {}

    def take(self) -> list[str]:
        """Those opened since the last call."""
        opened = self._opened | self._heard() if self._folders else self._files
        return sorted(opened & self._files)

    def _watch(self, root: str) -> None:
        import ctypes

        libc: Any = ctypes.CDLL(None)
        self._descriptor = libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)
        present = sorted(f for f in self._files if os.path.exists(os.path.join(root, f)))
        for folder in {os.path.dirname(file) for file in present}:
            path = os.path.join(root, folder)
            watch = libc.inotify_add_watch(self._descriptor, os.fsencode(path), _IN_OPEN)
            if watch < 0 or watch in self._folders:
                raise OSError
            self._folders[watch] = folder
            if os.path.exists(os.path.join(path, "__pycache__")):  # source need not be opened
                self._opened |= {file for file in self._files if os.path.dirname(file) == folder}
        self._opened |= {file for file in self._files if os.path.islink(os.path.join(root, file))}
        for file in present[:1]:  # some file systems accept a watch and stay silent
            os.close(os.open(os.path.join(root, file), os.O_RDONLY))
            if file not in self._heard():
                raise OSError

    def _heard(self) -> set[str]:
        heard = set()
        with contextlib.suppress(BlockingIOError):
            while data := os.read(self._descriptor, 1 << 16):
                at = 0
                while at < len(data):
                    watch, mask, _, size = _EVENT.unpack_from(data, at)
                    at += _EVENT.size + size
                    name = os.fsdecode(data[at - size : at].rstrip(b"\0"))
                    if mask & _OVERFLOW:
                        heard |= self._files
                    else:
                        heard.add(os.path.join(self._folders[watch], name))
        return heard
