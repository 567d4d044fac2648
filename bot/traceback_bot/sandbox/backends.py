"""Chooses a sandbox, and turns a policy into its rules.

Bubblewrap gives the command new namespaces, and a root that holds only what the policy names.
Landlock needs no namespaces and so works in most containers, but it cannot show a folder at another
path. With neither, only the limits on resources apply.
"""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from traceback_bot.domain.clock import Clock
from traceback_bot.domain.errors import Blocked
from traceback_bot.domain.project import SandboxName
from traceback_bot.sandbox.policy import SYSTEM_FILES, SYSTEM_FOLDERS, Policy
from traceback_bot.sandbox.process import Process

_ISOLATION = ("--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL")
_TEMPORARY = ("/tmp", "/var/tmp", "/dev/shm")

_BACK_ENDS: tuple[SandboxName, ...] = ("bubblewrap", "landlock")
_DEVICES = ("/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom")
_SHARED_MEMORY = Path("/dev/shm")  # POSIX semaphores, and so `multiprocessing`, need it


@dataclass(frozen=True)
class Sandbox:
    name: SandboxName

    @property
    def can_mount(self) -> bool:
        """Whether it can show a folder at another path."""
        return self.name == "bubblewrap"

    def spawn(
        self, argv: Sequence[str], policy: Policy, descriptors: Sequence[int] = ()
    ) -> Process:
        wrapper = _bubblewrap_command(policy) if self.can_mount else []
        command = {
            "argv": [*wrapper, *argv],
            "env": dict(policy.env),
            "cwd": "/" if wrapper else str(policy.cwd),
            "limits": {
                "RLIMIT_DATA": policy.limits.memory,
                "RLIMIT_FSIZE": policy.limits.file_size,
                "RLIMIT_CORE": 0,
            },
            "landlock": _landlock_rules(policy) if self.name == "landlock" else None,
        }
        wrappers = 2 if wrapper else 0  # bubblewrap, and the init process that it starts
        processes = policy.limits.processes + wrappers
        return Process(
            {"command": command, "processes": processes, "wrappers": wrappers}, descriptors
        )


def choose_sandbox(wanted: str = "auto") -> Sandbox:
    """The strongest back end that starts here, or the one that is asked for by name."""
    for name in _BACK_ENDS:
        if wanted in (name, "auto") and not why_unavailable(name):
            return Sandbox(name)
        if wanted == name:
            raise Blocked(
                "no_sandbox",
                f"The {name} sandbox does not start ({why_unavailable(name)}); "
                "set `sandbox` to `auto`, or see `traceback doctor`.",
            )
    return Sandbox("none")


@cache
def why_unavailable(name: SandboxName) -> str | None:
    """Why a back end does not start here; None if it does.

    It is really tried, since kernels and containers forbid them in many ways.
    """
    if sys.platform != "linux":
        return "it needs Linux"
    if name == "bubblewrap" and not shutil.which("bwrap"):
        return "bwrap is not installed"
    policy = Policy(cwd=Path("/"))
    with closing(Sandbox(name).spawn(["/bin/sh", "-c", ":"], policy)) as process:
        ended = process.finish(60, Clock())
    if ended.returncode:
        return " ".join(ended.output.split()) or f"exit code {ended.returncode}"
    return None


def _bubblewrap_command(policy: Policy) -> list[str]:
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
    """Whether bubblewrap can cap the size of a tmpfs, as it can since version 0.7."""
    return b"--size" in subprocess.run(["bwrap", "--help"], capture_output=True).stdout


@cache
def _system() -> list[str]:
    """Bubblewrap's options that show the system's programs and libraries."""
    words = []
    for path in (*SYSTEM_FOLDERS, *SYSTEM_FILES):
        if os.path.islink(path) and os.path.realpath(path).startswith("/usr/"):
            words += ["--symlink", os.path.realpath(path), path]
        elif os.path.exists(path):
            words += ["--ro-bind", path, path]
    return words


def _landlock_rules(policy: Policy) -> dict[str, object]:
    shown = [*map(Path, (*SYSTEM_FOLDERS, *SYSTEM_FILES, "/proc"))]
    shown += [mount.source for mount in policy.mounts if not mount.writable]
    writable = [mount.source for mount in policy.mounts if mount.writable]
    if not any(_SHARED_MEMORY in secret.parents for secret in policy.hidden):
        writable.append(_SHARED_MEMORY)
    return {
        "listable": [str(p) for p in shown if any(p in secret.parents for secret in policy.hidden)],
        "readable": [str(part) for path in shown for part in _without(path, policy.hidden)],
        "writable": [*_DEVICES, *map(str, writable)],
        "network": policy.network,
    }


def _without(path: Path, hidden: Sequence[Path]) -> Iterator[Path]:
    """The paths that cover `path` except for its hidden parts.

    Landlock can only grant, so a folder that holds a hidden one is granted piece by piece.
    """
    if path in hidden:
        return
    if not any(path in secret.parents for secret in hidden):
        yield path
    elif path.is_dir():
        for inner in path.iterdir():
            if not inner.is_symlink():
                yield from _without(inner, hidden)
