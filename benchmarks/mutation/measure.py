"""Wall time, CPU time and memory of a command's whole process tree."""

import ctypes
import os
import platform
import struct
import subprocess
import tempfile
import threading
import time
from contextlib import suppress
from dataclasses import dataclass

import psutil

_PERF_EVENT_OPEN = {"x86_64": 298, "aarch64": 241}
_SOFTWARE, _TASK_CLOCK = 1, 1
_INHERIT, _EXCLUDE_KERNEL = 1 << 1, 1 << 5  # the clock counts system time all the same
_SAMPLE_SECONDS = 0.25


@dataclass(frozen=True)
class Measured:
    wall: float
    cpu: float
    tree_memory: int  # the peak of the sum of proportional set sizes, as sampled
    top_memory: int  # the peak resident size of the command's own process
    code: int
    output: str
    errors: str


class TreeClock:
    """CPU time of this thread and of all that it starts from now on.

    `getrusage` would not do: it loses processes that are killed with their parent, as those of a
    sandbox are.
    """

    def __init__(self) -> None:
        attributes = ctypes.create_string_buffer(128)
        struct.pack_into("IIQ", attributes, 0, _SOFTWARE, len(attributes), _TASK_CLOCK)
        struct.pack_into("Q", attributes, 40, _INHERIT | _EXCLUDE_KERNEL)
        call = _PERF_EVENT_OPEN[platform.machine()]
        self._counter = ctypes.CDLL(None).syscall(call, attributes, 0, -1, -1, 8)
        if self._counter < 0:
            raise SystemExit("Measuring CPU time needs `sysctl kernel.perf_event_paranoid=2`.")

    def read(self) -> float:
        return struct.unpack("Q", os.read(self._counter, 8))[0] / 1e9

    def close(self) -> None:
        os.close(self._counter)


def usual_environment() -> dict[str, str]:
    """This process's, but with bytecode cached, as it is for a user."""
    return {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}


def measure(command, cwd, env=None) -> Measured:
    peaks, ended, running = [0, 0], threading.Event(), []

    def sample():
        while not ended.wait(_SAMPLE_SECONDS):
            for top in running:
                with suppress(psutil.Error, OSError, IndexError):
                    peaks[0] = max(peaks[0], sum(map(_share, [top, *top.children(recursive=True)])))
                    peaks[1] = max(peaks[1], _high_water_mark(top.pid))

    sampler = threading.Thread(target=sample)
    sampler.start()  # before the clock, which therefore does not count it
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        clock, started = TreeClock(), time.monotonic()
        words = list(map(str, command))
        process = subprocess.Popen(words, cwd=cwd, env=env, stdout=output, stderr=errors)
        running.append(psutil.Process(process.pid))
        code = process.wait()
        wall, cpu = time.monotonic() - started, clock.read()
        clock.close()
        ended.set()
        sampler.join()
        output.seek(0), errors.seek(0)
        return Measured(wall, cpu, *peaks, code, output.read(), errors.read())


def _share(process):
    try:
        return process.memory_full_info().pss
    except psutil.Error:
        return 0


def _high_water_mark(pid):
    with open(f"/proc/{pid}/status") as status:
        return int(status.read().split("VmHWM:")[1].split()[0]) * 1024
