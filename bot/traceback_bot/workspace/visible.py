"""Which of the host's files the project's processes need to read, and which they must not."""

import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import traceback_probe
from traceback_bot.sandbox.policy import SYSTEM_FOLDERS
from traceback_bot.workspace.interpreter import Interpreter

PROBE_FOLDER = Path(traceback_probe.__file__).resolve().parent


def python_paths(interpreter: Interpreter, checkout: Path) -> list[Path]:
    paths = [PROBE_FOLDER, *interpreter.sites, *interpreter.prefixes]
    # Where a prefix is the home folder or the checkout itself, only these parts of it are shown.
    paths += [top / part for top in interpreter.prefixes for part in ("bin", "lib", "pyvenv.cfg")]
    step = interpreter.executable
    while step.is_symlink():  # each link on the way to the real program has to be there
        paths.append(step.parent)
        step = Path(os.path.normpath(step.parent / step.readlink()))
    return _fewest([*paths, step, *(path.resolve() for path in paths)], checkout)


def library_paths(interpreter: Interpreter, exposed: Sequence[Path], checkout: Path) -> list[Path]:
    """What the environment uses from elsewhere, such as other projects in editable mode."""
    paths = [*interpreter.added_paths, *interpreter.mapped.values(), *exposed]
    paths += [Path(f"{module}.py") for module in interpreter.mapped.values()]
    paths += map(Path, filter(os.path.isabs, os.environ.get("LD_LIBRARY_PATH", "").split(":")))
    return _fewest((p for p in paths if not p.resolve().is_relative_to(checkout)), checkout)


def program_paths(paths: Iterable[Path], checkout: Path) -> list[Path]:
    """`paths`, with what the programs among them need in order to start."""
    found: set[Path] = set()
    waiting = list(paths)
    while waiting:
        path = Path(os.path.normpath(waiting.pop()))
        if path not in found and os.path.exists(path):
            found.add(path)
            waiting += _needed_by(path)
    return _fewest(found, checkout)


def _needed_by(path: Path) -> Iterator[Path]:
    """A link's target, a script's interpreter, and the libraries installed beside either."""
    if path.is_symlink():
        yield path.parent / path.readlink()
    if (path / "pyvenv.cfg").is_file():
        yield path / "bin" / "python"
    if not path.is_file() or not os.access(path, os.X_OK | os.R_OK):
        return
    yield from [up for up in path.parents if up.name == "node_modules"][-1:]
    if path.parent.name == "bin":
        top = path.parent.parent
        if (top / "pyvenv.cfg").is_file():
            yield top
        elif not path.is_symlink():
            yield from (top / part for part in ("bin", "lib", "libexec"))
    with path.open("rb") as file:
        first_line = file.readline(1024)
    if first_line.startswith(b"#!"):
        programs = map(shutil.which, os.fsdecode(first_line[2:]).split())
        yield from (Path(program).absolute() for program in programs if program)


def private_parts(libraries: Iterable[Path]) -> list[Path]:
    """Another project's folder is shown for its code, not for its history or its secrets."""
    parts = (library / name for library in libraries for name in (".git", ".env"))
    return [part for part in parts if part.exists() and not part.is_symlink()]


def _fewest(paths: Iterable[Path], checkout: Path) -> list[Path]:
    home = Path(os.path.expanduser("~"))
    shown = [*map(Path, SYSTEM_FOLDERS)]
    for path in sorted({Path(os.path.normpath(path)) for path in paths}):
        if home.is_relative_to(path) or not path.exists() or path.resolve() == checkout:
            continue
        covering = [top for top in shown if path.is_relative_to(top)]
        if checkout in path.parents:  # the worktree is mounted over whatever showed the checkout
            covering = [top for top in covering if checkout in top.parents]
        if not covering:
            shown.append(path)
    return shown[len(SYSTEM_FOLDERS) :]
