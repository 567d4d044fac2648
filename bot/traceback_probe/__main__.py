"""Starts the probe: `python __main__.py BYTECODE_FOLDER REQUESTS REPLIES`.

It is run by its path, so that the bot's other packages never reach the project's `sys.path`.
"""

from __future__ import annotations

import posix
import sys


def _redirect_bytecode(cache: str) -> None:
    """Writes new bytecode to one folder, yet still reads what is already compiled elsewhere.

    A cache prefix alone would hide the installed `.pyc` files, and compiling the standard library
    and pytest again takes seconds.
    """
    loader = sys.modules["_frozen_importlib_external"].SourceFileLoader
    read = loader.get_data

    def get_data(self: object, path: str) -> object:
        if path.startswith(f"{cache}/") and not posix.access(path, posix.R_OK):
            folder, _, name = path[len(cache) :].rpartition("/")
            path = f"{folder}/__pycache__/{name}"
        return read(self, path)

    loader.get_data = get_data
    sys.pycache_prefix = cache
    sys.dont_write_bytecode = False


def main() -> None:
    bytecode, requests, replies = sys.argv[1:]
    del sys.argv[1:]
    _redirect_bytecode(bytecode)

    # The project may have modules named like those of the standard library that the probe needs.
    here, *search_path = sys.path
    project = posix.environ.get(b"PYTHONPATH", b"").decode(errors="surrogateescape").split(":")
    sys.path[:] = [entry for entry in search_path if entry not in project]
    package = sys.modules["traceback_probe"] = type(sys)("traceback_probe")
    package.__path__ = [here]
    package.__file__ = f"{here}/__init__.py"
    from traceback_probe.server import Channel, serve

    sys.path[:] = search_path
    try:
        serve(Channel(int(requests), int(replies)))
    finally:
        posix._exit(0)  # threads and exit handlers of the project must not keep it alive


if __name__ == "__main__":
    main()
