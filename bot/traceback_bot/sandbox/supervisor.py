"""Runs one command within limits, and leaves none of its processes behind.

This is a script, and stays outside the sandbox. The bot writes what to run to its standard input,
and then keeps that pipe open. When it closes, even because the bot was killed, or when the command
ends, every descendant is killed. Imports are few, because each sandbox pays for them.
"""

import marshal
import os
import resource
import select
import sys

_PR_SET_PDEATHSIG, _PR_SET_CHILD_SUBREAPER = 1, 36
_SIGKILL = 9
_POLL_SECONDS = 0.2
_CANNOT_START = 127


def main() -> None:
    import _signal  # type: ignore[import-not-found]  # `signal` would import `enum`

    spec = marshal.load(sys.stdin.buffer)
    _prctl(_PR_SET_CHILD_SUBREAPER, 1)  # orphans come to us
    woken, wake = os.pipe()
    os.set_blocking(wake, False)
    for number in (_signal.SIGCHLD, _signal.SIGTERM, _signal.SIGINT, _signal.SIGHUP):
        _signal.signal(number, lambda *_: None)
    _signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
    child = os.fork()
    if not child:
        try:
            for number in (_signal.SIGPIPE, _signal.SIGXFSZ):
                _signal.signal(number, _signal.SIG_DFL)
            _exec(**spec["command"])
        except BaseException as error:
            os.write(2, f"{spec['command']['argv'][0]} did not start: {error}\n".encode())
        os._exit(_CANNOT_START)
    for descriptor in spec["descriptors"]:
        os.close(descriptor)
    status = _watch(child, woken, _signal.SIGCHLD, spec["processes"])
    _kill_all(child, spare=spec["wrappers"])
    os._exit(status)


def _prctl(option: int, value: int) -> None:
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(option, value, 0, 0, 0)


def _exec(
    argv: list[str],
    env: dict[str, str],
    cwd: str,
    limits: dict[str, int],
    landlock: dict[str, object] | None,
) -> None:
    """Puts the limits on this process, and replaces it with the command."""
    os.setsid()
    _prctl(_PR_SET_PDEATHSIG, _SIGKILL)
    try:
        with open("/proc/self/oom_score_adj", "wb") as score:
            score.write(b"1000")  # if memory runs out, the tests go before the user's programs
    except OSError:
        pass
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.chdir(cwd)
    for name, wanted in limits.items():
        soft, _ = resource.getrlimit(getattr(resource, name))
        limit = wanted if soft == resource.RLIM_INFINITY else min(wanted, soft)
        if sys.platform == "linux" or name != "RLIMIT_DATA":
            resource.setrlimit(getattr(resource, name), (limit, limit))
    if landlock:
        sys.path.append(os.path.dirname(__file__))
        confinement = __import__("landlock")
        confinement.filter_calls(landlock.pop("network"))
        confinement.restrict_paths(**landlock)
    folders = [""] if "/" in argv[0] else env.get("PATH", os.defpath).split(":")
    paths = [os.path.join(folder, argv[0]) for folder in folders]
    os.execve(next((path for path in paths if os.access(path, os.X_OK)), paths[0]), argv, env)


def _watch(child: int, woken: int, harmless_signal: int, most_processes: int) -> int:
    """Waits for the end, and gives the exit code as a shell would."""
    while True:
        ready = select.select([0, woken], [], [], _POLL_SECONDS)[0]
        if 0 in ready or (ready and set(os.read(woken, 4096)) != {harmless_signal}):
            return 128 + _SIGKILL
        while (ended := os.waitpid(-1, os.WNOHANG))[0]:
            if ended[0] == child:
                code = os.waitstatus_to_exitcode(ended[1])
                return code if code >= 0 else 128 - code
        # RLIMIT_NPROC would count all of the user's processes, and does not bind root.
        if len(_descendants()) > most_processes:
            if select.select([], [2], [], 0)[1]:  # the bot may not be reading just now
                os.write(2, b"Killed for starting too many processes.\n")
            return 128 + _SIGKILL


def _kill_all(child: int, spare: int) -> None:
    """Kills every descendant, and waits for them.

    The first `spare` generations only wrap the command. They get a moment to reap it, or the CPU
    time that it used would not be counted.
    """
    for _ in range(20 if spare else 0):
        if not (doomed := _descendants(spare)):
            break
        _kill(doomed)
        select.select([], [], [], 0.002)
    _kill([-child])  # all there is to go by without /proc
    while True:
        _kill(_descendants())
        try:
            os.wait()
        except ChildProcessError:
            return


def _kill(pids: list[int]) -> None:
    for pid in pids:
        try:  # noqa: SIM105  # contextlib is slow to import
            os.kill(pid, _SIGKILL)
        except OSError:
            pass


def _descendants(skipped_generations: int = 0) -> list[int]:
    found: list[int] = []
    generation, depth = [os.getpid()], 0
    while generation := [child for pid in generation for child in _children(pid)]:
        depth += 1
        if depth > skipped_generations:
            found += generation
    return found


def _children(pid: int) -> list[int]:
    children: list[int] = []
    try:
        for thread in os.listdir(f"/proc/{pid}/task"):
            with open(f"/proc/{pid}/task/{thread}/children", "rb") as file:
                children += map(int, file.read().split())
    except OSError:
        pass
    return children


if __name__ == "__main__":
    main()
