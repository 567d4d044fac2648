"""Confines this process for good: to some paths by Landlock, and to some calls by seccomp.

The seccomp filter refuses what Landlock has no rule for, such as sockets and key rings. The
supervisor imports this file by its bare name, so it may use only the standard library.
"""

import ctypes
import errno
import os
import struct

# Landlock's system calls and rights.
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_ASK_VERSION = _PATH_BENEATH = 1
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR, _TRUNCATE, _IOCTL_DEV = 1, 2, 4, 8, 1 << 14, 1 << 15
_READ = _EXECUTE | _READ_FILE | _READ_DIR
_FILE_RIGHTS = _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE | _IOCTL_DEV
_ABSTRACT_SOCKETS_AND_SIGNALS = 3
_OLDEST_ABI = 3  # before it, any file could be truncated
_CAPABILITY_VERSION = 0x20080522

_libc = ctypes.CDLL(None, use_errno=True)

# The parts of a seccomp filter.
_PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS, _FILTER_MODE = 22, 38, 2
_LOAD, _AND, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
_NUMBER, _ARCHITECTURE, _FIRST_ARGUMENT, _SECOND_ARGUMENT = 0, 4, 16, 24
_ALLOW, _REFUSE = 0x7FFF0000, 0x00050000 | errno.EACCES
_X32_CALLS = 0x40000000
_INET, _INET6, _NETLINK = 2, 10, 16
_STREAM, _SEQPACKET, _TYPE_MASK = 1, 5, 0xF

# A system call has a number for each machine. This gives its place in the pair, and the audit code.
_MACHINES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}
_SOCKET, _SOCKETPAIR = (41, 198), (53, 199)
_REFUSED = {
    "io_uring_setup": (425, 425),  # it can open sockets without the system call
    "add_key": (248, 217),  # the kernel's key rings hold the user's secrets
    "request_key": (249, 218),
    "keyctl": (250, 219),
    "shmget": (29, 194),  # System V objects are shared with the host
    "shmat": (30, 196),
    "shmctl": (31, 195),
    "msgget": (68, 186),
    "msgsnd": (69, 189),
    "msgrcv": (70, 188),
    "msgctl": (71, 187),
    "bpf": (321, 280),
    "perf_event_open": (298, 241),
}

_Instruction = tuple[int, int, int, int]  # code, skip if true, skip if false, operand


def filter_calls(network: bool) -> None:
    """Installs the seccomp filter. Only with `network` may the process open internet sockets."""
    program = _program(network)
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in program))
    header = struct.pack("HP", len(program), ctypes.addressof(code))
    prctl, zero = _libc.prctl, ctypes.c_long(0)
    if prctl(_PR_SET_NO_NEW_PRIVS, 1, zero, zero, zero) or prctl(
        _PR_SET_SECCOMP, _FILTER_MODE, header, zero, zero
    ):
        raise OSError(f"seccomp: {os.strerror(ctypes.get_errno())}")


def restrict_paths(listable: list[str], readable: list[str], writable: list[str]) -> None:
    """Limits the process to these paths. It needs the `no_new_privs` that `filter_calls` sets."""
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


def _program(network: bool) -> list[_Instruction]:
    """The filter, as classic BPF instructions."""
    machine = os.uname().machine
    if machine not in _MACHINES:
        raise OSError(f"there is no system-call filter for {machine}")
    column, architecture = _MACHINES[machine]
    refuse = (_RETURN, 0, 0, _REFUSE)
    program = [(_LOAD, 0, 0, _ARCHITECTURE), (_IF_EQUAL, 1, 0, architecture), refuse]
    program += [(_LOAD, 0, 0, _NUMBER), (_IF_AT_LEAST, 0, 1, _X32_CALLS), refuse]
    for numbers in _REFUSED.values():
        program += [(_IF_EQUAL, 0, 1, numbers[column]), refuse]
    families = (_INET, _INET6, _NETLINK) if network else ()
    program += _only(_SOCKET[column], _FIRST_ARGUMENT, 0xFFFFFFFF, families)
    # One end of a datagram pair could still send to a socket of the host.
    program += _only(_SOCKETPAIR[column], _SECOND_ARGUMENT, _TYPE_MASK, (_STREAM, _SEQPACKET))
    return [*program, (_RETURN, 0, 0, _ALLOW)]


def _only(call: int, argument: int, mask: int, values: tuple[int, ...]) -> list[_Instruction]:
    """Allows `call` only where the masked argument is one of `values`."""
    body = [(_LOAD, 0, 0, argument), (_AND, 0, 0, mask)]
    for value in values:
        body += [(_IF_EQUAL, 0, 1, value), (_RETURN, 0, 0, _ALLOW)]
    body.append((_RETURN, 0, 0, _REFUSE))
    return [(_IF_EQUAL, 0, len(body), call), *body]
