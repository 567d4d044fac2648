"""The bubblewrap back end: new namespaces, and a root that holds only what the policy names."""

import os
import shutil
import subprocess
from functools import cache
from pathlib import Path

from traceback_bot.sandbox.policy import SYSTEM_FILES, SYSTEM_FOLDERS, Policy

_ISOLATION = ("--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL")
_TEMPORARY = ("/tmp", "/var/tmp", "/dev/shm")


def command(policy: Policy) -> list[str]:
    """The words that go before the command to be confined."""
    steps: list[tuple[Path, list[str]]] = []
    shown = [*map(Path, SYSTEM_FOLDERS), *(mount.target for mount in policy.mounts)]
    for path in policy.hidden:
        if path not in shown and any(top in path.parents for top in shown):
            if path.is_dir():
                steps.append((path, ["--tmpfs", str(path)]))
            elif path.exists():
                steps.append((path, ["--dev-bind", os.devnull, str(path)]))
    for mount in policy.mounts:
        option = "--bind" if mount.writable else "--ro-bind"
        steps.append((mount.target, [option, str(mount.source), str(mount.target)]))
    steps.sort(key=lambda step: len(step[0].parts))  # or an outer mount would cover an inner one
    size = ["--size", str(policy.limits.file_size)] if _can_limit_size() else []
    return [
        shutil.which("bwrap") or "bwrap",
        *_ISOLATION,
        *(["--share-net"] if policy.network else []),
        *_system(),
        *("--proc", "/proc", "--dev", "/dev"),
        *(word for path in _TEMPORARY for word in (*size, "--tmpfs", path)),
        *(word for _, words in steps for word in words),
        *("--remount-ro", "/dev", "--remount-ro", "/", "--chdir", str(policy.cwd), "--"),
    ]


@cache
def _can_limit_size() -> bool:
    """Since bubblewrap 0.7."""
    return b"--size" in subprocess.run(["bwrap", "--help"], capture_output=True).stdout


@cache
def _system() -> list[str]:
    words = []
    for path in (*SYSTEM_FOLDERS, *SYSTEM_FILES):
        if os.path.islink(path) and os.path.realpath(path).startswith("/usr/"):
            words += ["--symlink", os.path.realpath(path), path]
        elif os.path.exists(path):
            words += ["--ro-bind", path, path]
    return words
