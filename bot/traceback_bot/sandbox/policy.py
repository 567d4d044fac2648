"""What a sandboxed process may reach."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

SYSTEM_FOLDERS = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store", "/gnu/store")
# Not all of /etc: it also holds password hashes, private keys and package-index tokens.
SYSTEM_FILES = (
    "/etc/alternatives",
    "/etc/fonts",
    "/etc/group",
    "/etc/host.conf",
    "/etc/hosts",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/etc/mime.types",
    "/etc/nsswitch.conf",
    "/etc/os-release",
    "/etc/passwd",
    "/etc/pki/ca-trust",
    "/etc/pki/tls/certs",
    "/etc/protocols",
    "/etc/resolv.conf",
    "/etc/services",
    "/etc/ssl/cert.pem",
    "/etc/ssl/certs",
    "/etc/timezone",
    "/sys/devices/system/cpu",
)


@dataclass(frozen=True)
class Mount:
    source: Path
    target: Path  # only bubblewrap can show it at another path
    writable: bool = False

    @classmethod
    def at(cls, path: Path, writable: bool = False) -> "Mount":
        return cls(path, path, writable)


@dataclass(frozen=True)
class Limits:
    memory: int = 4 * 2**30  # bytes, for each process
    processes: int = 256
    file_size: int = 2**30


@dataclass(frozen=True)
class Policy:
    """What one process gets. Beyond the system's programs and libraries, it sees only `mounts`."""

    cwd: Path
    env: Mapping[str, str] = field(default_factory=dict)
    mounts: tuple[Mount, ...] = ()
    hidden: tuple[Path, ...] = ()  # kept out of sight even if they lie within a mount
    network: bool = False
    limits: Limits = Limits()
