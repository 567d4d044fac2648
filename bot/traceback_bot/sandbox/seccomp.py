"""Refuses the system calls that Landlock has no rule for. The warden imports it, like Landlock."""

import ctypes
import errno
import os
import struct

_PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS, _FILTER_MODE = 22, 38, 2
_LOAD, _AND, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
_NUMBER, _ARCHITECTURE, _FIRST_ARGUMENT, _SECOND_ARGUMENT = 0, 4, 16, 24
_ALLOW, _REFUSE = 0x7FFF0000, 0x00050000 | errno.EACCES
_X32_CALLS = 0x40000000
_INET, _INET6, _NETLINK = 2, 10, 16
_STREAM, _SEQPACKET, _TYPE_MASK = 1, 5, 0xF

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


def install(network: bool) -> None:
    program = _program(network)
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in program))
    header = struct.pack("HP", len(program), ctypes.addressof(code))
    prctl, zero = ctypes.CDLL(None, use_errno=True).prctl, ctypes.c_long(0)
    if prctl(_PR_SET_NO_NEW_PRIVS, 1, zero, zero, zero) or prctl(
        _PR_SET_SECCOMP, _FILTER_MODE, header, zero, zero
    ):
        raise OSError(f"seccomp: {os.strerror(ctypes.get_errno())}")


def _program(network: bool) -> list[_Instruction]:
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
