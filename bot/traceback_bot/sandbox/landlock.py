"""Confines this process to some paths, for good. The warden imports it, so it stands alone."""

import ctypes
import os
import struct

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_ASK_VERSION = _PATH_BENEATH = 1
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR, _TRUNCATE, _IOCTL_DEV = 1, 2, 4, 8, 1 << 14, 1 << 15
_READ = _EXECUTE | _READ_FILE | _READ_DIR
_FILE_RIGHTS = _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE | _IOCTL_DEV
_ABSTRACT_SOCKETS_AND_SIGNALS = 3
_OLDEST_ABI = 3  # before it, any file could be truncated
_CAPABILITY_VERSION = 0x20080522

_libc = ctypes.CDLL(None, use_errno=True)


def restrict(listable: list[str], readable: list[str], writable: list[str]) -> None:
    """Needs `no_new_privs`, which `seccomp.install` sets."""
    abi = _call(_CREATE_RULESET, None, 0, _ASK_VERSION)
    if abi < _OLDEST_ABI:
        raise OSError("this kernel's Landlock is too old; it needs Linux 6.2")
    everything = (1 << (16 if abi >= 5 else 15)) - 1
    handled = struct.pack("QQQ", everything, 0, _ABSTRACT_SOCKETS_AND_SIGNALS if abi >= 6 else 0)
    ruleset = _call(_CREATE_RULESET, handled, len(handled), 0)
    for paths, rights in ((listable, _READ_DIR), (readable, _READ), (writable, everything)):
        for path in filter(os.path.exists, paths):
            descriptor = os.open(path, os.O_PATH)
            granted = rights if os.path.isdir(path) else rights & _FILE_RIGHTS
            _call(_ADD_RULE, ruleset, _PATH_BENEATH, struct.pack("=Qi", granted, descriptor), 0)
            os.close(descriptor)
    _call(_RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)
    # Root keeps its files but loses its powers, and `no_new_privs` stops exec restoring them.
    if _libc.capset(struct.pack("Ii", _CAPABILITY_VERSION, 0), bytes(24)):
        raise OSError(ctypes.get_errno(), "capabilities cannot be dropped")


def _call(*arguments: int | bytes | None) -> int:
    words = [ctypes.c_long(word) if isinstance(word, int) else word for word in arguments]
    answer: int = _libc.syscall(*words)
    if answer < 0:
        raise OSError(f"Landlock: {os.strerror(ctypes.get_errno())}")
    return answer
