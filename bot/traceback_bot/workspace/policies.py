"""Builds the sandbox's policy for each kind of process: its files, variables and limits.

A process sees only what its policy names. That is the interpreter, the libraries that the
environment uses and one worktree, but never the user's home folder or Traceback's own state.
"""

import os
import shutil
import site
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

import traceback_probe
from traceback_bot.config import Settings
from traceback_bot.config.settings import GITHUB_VARIABLES
from traceback_bot.sandbox.policy import SYSTEM_FOLDERS, Limits, Mount, Policy
from traceback_bot.store.files import home
from traceback_bot.workspace.interpreter import Imports, Interpreter, python_path
from traceback_bot.workspace.tree import Tree

PROBE_FOLDER = Path(traceback_probe.__file__).resolve().parent

_HARMLESS = ("LANG", "LANGUAGE", "LC_*", "TZ", "USER", "LOGNAME", "CI", "LD_LIBRARY_PATH")
# No wildcard in `env` passes these on. The files that GITHUB_* name control later steps of a job.
_ONLY_BY_NAME = ("TRACEBACK_*", "OPENAI_*", *GITHUB_VARIABLES)
_TOKENS = ("GITHUB_TOKEN", "GH_TOKEN", "INPUT_GITHUB_TOKEN", "INPUT_GITHUB-TOKEN")
_NO_LIMITS = Limits(memory=2**62, processes=2**30, file_size=2**62)
_SHORT_TEMP = Path("/tmp/traceback-tmp")  # a socket's path has room for only 107 bytes


class Policies:
    """Makes the policies of one workspace.

    `mounted` says whether the sandbox can show a worktree at the checkout's own path.
    """

    def __init__(self, imports: Imports, settings: Settings, folder: Path, mounted: bool) -> None:
        project, interpreter = imports.project, imports.interpreter
        self.bytecode = folder / "work" / "bytecode"
        self._checkout = project.checkout
        self._imports = imports
        self._settings = settings
        self._mounted = mounted
        self._limits = Limits(settings.memory_limit * 2**20, settings.process_limit)
        self._python = _python_paths(interpreter, project.checkout)
        exposed = [project.folder / Path(path).expanduser() for path in settings.expose]
        self._libraries = _library_paths(interpreter, exposed, project.checkout)
        covered = () if mounted else (project.checkout,)
        self._hidden = (home(), folder, *covered, *_private_parts(self._libraries))

    def for_shared_probe(self) -> Policy:
        """For the shared probe, which runs none of the project's code."""
        mounts = (*map(Mount.at, self._python), Mount.at(self.bytecode, writable=True))
        env = _plain_variables(self._imports.interpreter)
        return Policy(Path("/"), env, mounts, self._hidden, limits=self._limits)

    def for_tree(self, tree: Tree, offline: bool, hash_seed: int = 0) -> Policy:
        """For the project's code in a worktree. `offline` overrides the `network` setting."""
        mounts = [*map(Mount.at, (*self._python, *self._libraries)), *self._tree_mounts(tree)]
        mounts += [Mount.at(path, writable=True) for path in (tree.scratch, self.bytecode)]
        env = _plain_variables(self._imports.interpreter) | _passed_on(self._settings.env)
        env |= self._tree_variables(tree)
        env |= {"PYTHONHASHSEED": str(hash_seed)} if hash_seed else {}
        network = self._settings.network and not offline
        if network:  # pytest-django adds the second to the name of each test database
            env |= {"TRACEBACK_WORKER": str(tree.slot), "TOX_PARALLEL_ENV": f"traceback{tree.slot}"}
        return Policy(tree.inside, env, tuple(mounts), self._hidden, network, self._limits)

    def for_agent(self, tree: Tree, named: Sequence[Path]) -> Policy:
        """For an outside agent: the network, its own variables, and the files `named` for it."""
        folder = self._imports.project.folder
        exposed = [folder / Path(path).expanduser() for path in self._settings.agent_expose]
        files = [path for path in named if path.is_file()]
        own = _program_paths([*files, *exposed], self._checkout)
        mounts = [*self._tree_mounts(tree), Mount.at(tree.scratch, writable=True)]
        mounts += map(Mount.at, dict.fromkeys((*self._python, *self._libraries, *own)))
        env = _plain_variables(self._imports.interpreter) | {"PYTHONUSERBASE": site.getuserbase()}
        env |= self._tree_variables(tree) | agent_variables(self._settings)
        hidden = (*self._hidden, *_private_parts(own))
        return Policy(tree.inside, env, tuple(mounts), hidden, True, self._limits)

    def for_trusted_agent(self, tree: Tree) -> Policy:
        """For an agent that runs with no sandbox, and so finds the tree at its real path."""
        roots = (os.path.normpath(tree.folder / root) for root in self._imports.roots)
        env = {name: value for name, value in os.environ.items() if name != "TRACEBACK_HOME"}
        env |= {"PYTHONPATH": os.pathsep.join(roots), "PYTHONDONTWRITEBYTECODE": "1"}
        return Policy(tree.folder, env | {"PWD": str(tree.folder)}, limits=_NO_LIMITS)

    def _tree_mounts(self, tree: Tree) -> list[Mount]:
        if not self._mounted:
            return [Mount.at(tree.top.parent), Mount.at(tree.top, writable=True)]
        mounts = [
            Mount(tree.top, self._checkout, writable=True),
            Mount(tree.scratch / "tmp", _SHORT_TEMP, writable=True),
        ]
        for other, place in (self._imports.installed_copies | self._imports.aliases).items():
            source = Path(os.path.normpath(tree.folder / place))
            if source.exists() and source.resolve() == source:  # a test may have left a link
                mounts.append(Mount(source, other))
        return mounts

    def _tree_variables(self, tree: Tree) -> dict[str, str]:
        """The variables that point a process at the worktree and its scratch folders."""
        search = [os.path.normpath(tree.inside / root) for root in self._imports.roots]
        search += [str(path) for path in python_path() if not path.is_relative_to(self._checkout)]
        env = {"HOME": str(tree.scratch / "home"), "PWD": str(tree.inside)}
        if self._mounted:
            return env | {"PYTHONPATH": os.pathsep.join(search), "TMPDIR": str(_SHORT_TEMP)}
        staying = [path.resolve() for path in self._python]
        staying = [path for path in staying if self._checkout in path.parents]
        return env | {
            "PYTHONPATH": os.pathsep.join([str(PROBE_FOLDER / "startup"), *search]),
            "TMPDIR": str(tree.scratch / "tmp"),
            "GIT_CEILING_DIRECTORIES": str(tree.top.parent),
            "GIT_CONFIG_NOSYSTEM": "1",  # git stops at a file that it can see but not read
            "_TRACEBACK_MOVE": "\n".join(map(str, (self._checkout, tree.top, *staying))),
        }


def agent_variables(settings: Settings) -> dict[str, str]:
    """The variables named in `agent-env`, except any that holds the GitHub token."""
    tokens = [token for name in _TOKENS if (token := os.environ.get(name, "").strip())]
    named = _passed_on(settings.agent_env)
    return {name: value for name, value in named.items() if not any(t in value for t in tokens)}


def _passed_on(wanted: tuple[str, ...]) -> dict[str, str]:
    return {
        name: value
        for name, value in os.environ.items()
        if name in wanted or (_matches(name, wanted) and not _matches(name, _ONLY_BY_NAME))
    }


def _plain_variables(interpreter: Interpreter) -> dict[str, str]:
    env = {name: value for name, value in os.environ.items() if _matches(name, _HARMLESS)}
    path = [str(interpreter.executable.parent), *os.get_exec_path(), "/usr/bin", "/bin"]
    env["PATH"] = os.pathsep.join(dict.fromkeys(path))
    env |= {"PYTHONHASHSEED": "0", "PYTHONDONTWRITEBYTECODE": "1"}
    if interpreter.user_site:
        env["PYTHONUSERBASE"] = str(interpreter.user_site.parents[2])
    return env


def _matches(name: str, patterns: tuple[str, ...]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)


def _python_paths(interpreter: Interpreter, checkout: Path) -> list[Path]:
    """The paths that the interpreter and the probe need in order to start."""
    paths = [PROBE_FOLDER, *interpreter.sites, *interpreter.prefixes]
    # Where a prefix is the home folder or the checkout itself, only these parts of it are shown.
    paths += [top / part for top in interpreter.prefixes for part in ("bin", "lib", "pyvenv.cfg")]
    step = interpreter.executable
    while step.is_symlink():  # each link on the way to the real program has to be there
        paths.append(step.parent)
        step = Path(os.path.normpath(step.parent / step.readlink()))
    return _fewest([*paths, step, *(path.resolve() for path in paths)], checkout)


def _library_paths(interpreter: Interpreter, exposed: Sequence[Path], checkout: Path) -> list[Path]:
    """What the environment uses from elsewhere, such as other projects in editable mode."""
    paths = [*interpreter.added_paths, *interpreter.mapped.values(), *exposed]
    paths += [Path(f"{module}.py") for module in interpreter.mapped.values()]
    paths += map(Path, filter(os.path.isabs, os.environ.get("LD_LIBRARY_PATH", "").split(":")))
    return _fewest((p for p in paths if not p.resolve().is_relative_to(checkout)), checkout)


def _program_paths(paths: Iterable[Path], checkout: Path) -> list[Path]:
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


def _private_parts(libraries: Iterable[Path]) -> list[Path]:
    """The history and secrets to hide in other projects, which are shown only for their code."""
    parts = (library / name for library in libraries for name in (".git", ".env"))
    return [part for part in parts if part.exists() and not part.is_symlink()]


def _fewest(paths: Iterable[Path], checkout: Path) -> list[Path]:
    """The fewest paths that cover `paths`, never exposing the home folder or the checkout."""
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
