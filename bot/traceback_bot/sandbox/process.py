"""Starts a command's supervisor, and collects the command's output and exit code."""

import marshal
import os
import select
import subprocess
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from traceback_bot.domain.clock import Clock

KEPT_OUTPUT_BYTES = 2**20
_LAST_READS = 32  # together, more than a pipe can hold
_CLOCK_SECONDS = 0.1  # how long a request to stop may go unnoticed
# Imported rather than run by its path, so that its bytecode is used.
_START_SUPERVISOR = "import sys; sys.path.append(sys.argv[1]); import supervisor; supervisor.main()"


@dataclass(frozen=True)
class Finished:
    returncode: int  # 128 plus the signal, if one ended it
    output: str  # the end of stdout and stderr, interleaved
    timed_out: bool = False


class Process:
    """A running sandboxed command. `spec` tells the supervisor what to run, and how."""

    def __init__(self, spec: Mapping[str, object], descriptors: Sequence[int]) -> None:
        options = "-ISB" if sys.dont_write_bytecode else "-IS"
        self._supervisor = subprocess.Popen(
            [sys.executable, options, "-c", _START_SUPERVISOR, str(Path(__file__).parent)],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            pass_fds=descriptors,
            env={k: v for k, v in os.environ.items() if k in ("LD_LIBRARY_PATH", "LANG", "LC_ALL")},
            start_new_session=True,  # a Ctrl-C is for the bot to handle
        )
        assert self._supervisor.stdin and self._supervisor.stdout
        self._control, self._output = self._supervisor.stdin, self._supervisor.stdout
        os.set_blocking(self._output.fileno(), False)
        self._tail = bytearray()
        self._output_ended = False
        self._lock = threading.Lock()
        with suppress(BrokenPipeError):
            self._control.write(marshal.dumps({**spec, "descriptors": list(descriptors)}))

    @property
    def output(self) -> str:
        return self._tail[-KEPT_OUTPUT_BYTES:].decode(errors="replace")

    @property
    def running(self) -> bool:
        return self._supervisor.poll() is None

    def wait_for(
        self, descriptor: int | None, deadline: float, clock: Clock, event: int = select.POLLIN
    ) -> bool:
        """Collects output until `descriptor` is ready or the command ends. False at `deadline`."""
        poller = select.poll()
        if descriptor is not None:
            poller.register(descriptor, event)
        if not self._output_ended:
            poller.register(self._output, select.POLLIN)
        while not self._output_ended:
            clock.check()
            left = deadline - time.monotonic()
            ready = dict(poller.poll(1000 * max(0, min(left, _CLOCK_SECONDS))))
            if descriptor in ready:
                return True
            if ready:
                self._collect()
            elif not self.running:
                break
            if left <= 0 and not self._output_ended:
                return False
        return True

    def finish(self, timeout: float, clock: Clock) -> Finished:
        """Waits for the command to end, and kills it after `timeout` seconds."""
        try:
            ended = self.wait_for(None, time.monotonic() + timeout, clock)
        finally:
            returncode = self.kill()
        return Finished(returncode, self.output, timed_out=not ended)

    def kill(self) -> int:
        """Kills every process, waits until all are gone, and returns the exit code. Thread-safe."""
        with self._lock:
            self._control.close()
        returncode = self._supervisor.wait()
        for _ in range(_LAST_READS):
            if not self._collect():
                break
        self._output_ended = True
        return returncode if returncode >= 0 else 128 - returncode

    def close(self) -> None:
        self.kill()
        self._output.close()

    def _collect(self) -> bool:
        """Reads some of the output, and says whether there was any."""
        with self._lock:
            chunk = b"" if self._output_ended else self._output.read(1 << 16)
            self._output_ended = chunk == b""
            self._tail += chunk or b""
            if len(self._tail) > 2 * KEPT_OUTPUT_BYTES:
                del self._tail[:-KEPT_OUTPUT_BYTES]
        return bool(chunk)
