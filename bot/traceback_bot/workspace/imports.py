"""Where the project's modules are imported from, and under which names."""

import os
from functools import cached_property
from pathlib import Path
from posixpath import dirname, normpath

from traceback_bot.workspace.interpreter import Interpreter
from traceback_bot.workspace.versions import Versions

_USUAL_ROOTS = ("src", "lib", "python")


class Imports:
    """Places count from the project's folder, which is itself the root `.`."""

    def __init__(self, versions: Versions, interpreter: Interpreter) -> None:
        self.project = versions.project
        self.interpreter = interpreter
        self._source = versions.source_files()
        self._packages = {dirname(f) for f in versions.files() if f.endswith("/__init__.py")}
        self._mapped = {
            place: name
            for name, path in interpreter.mapped.items()
            if (place := self._place_of(path))
        }
        installed = filter(None, map(self._place_of, interpreter.added_paths))
        configured = map(normpath, versions.pytest_config.words("pythonpath"))
        usual = [
            root
            for root in _USUAL_ROOTS
            if root not in self._packages
            and root not in self._mapped
            and any(file.startswith(f"{root}/") for file in self._source)
        ]
        # The project's folder is there as it is under `python -m pytest`.
        self.roots = tuple(dict.fromkeys([*configured, *installed, *usual, "."]))
        # A root that is itself a package gives its modules a second, less usual name.
        starts = {root: "" for root in self.roots if root not in self._packages} | self._mapped
        self._starts = sorted(starts.items(), key=lambda start: -len(start[0]))

    def module_name(self, file: str) -> str | None:
        if not file.endswith(".py"):
            return None
        path = file.removesuffix(".py").removesuffix("/__init__")
        holding = (start for start in self._starts if f"{path}/".startswith(f"{start[0]}/"))
        place, package = next(holding, ("", ""))
        below = path.removeprefix(place).split("/")
        parts = [part for part in (*package.split("."), *below) if part]
        return ".".join(parts) if parts and all(map(str.isidentifier, parts)) else None

    @cached_property
    def outermost(self) -> dict[str, str]:
        """The places of the packages and modules that lie in no other package, by their names."""
        places = (file.removesuffix("/__init__.py") for file in self._source)
        return {
            name: place
            for file, place in zip(self._source, places, strict=True)
            if dirname(place) not in self._packages and (name := self.module_name(file))
        }

    @cached_property
    def installed_copies(self) -> dict[Path, str]:
        """Other copies of the project's packages that the interpreter sees, as a wheel leaves."""
        added = [path for path in self.interpreter.added_paths if not self._place_of(path)]
        copies = {}
        for name, place in self.outermost.items():
            homes = [top / name.replace(".", "/") for top in (*added, *self.interpreter.sites)]
            if name in self.interpreter.mapped and name not in self._mapped.values():
                homes.append(self.interpreter.mapped[name])
            suffix = ".py" if place.endswith(".py") else ""
            for home in homes:
                if os.path.isfile(f"{home}{suffix or '/__init__.py'}"):
                    copies[Path(f"{home}{suffix}")] = place
        return copies

    @cached_property
    def aliases(self) -> dict[Path, str]:
        """Paths by which an editable install reaches the checkout through a symbolic link."""
        mapped = self.interpreter.mapped.values()
        paths = [*self.interpreter.added_paths, *mapped, *(Path(f"{path}.py") for path in mapped)]
        return {
            path: place
            for path in paths
            if not path.is_relative_to(self.project.checkout) and (place := self._place_of(path))
        }

    def _place_of(self, path: Path) -> str | None:
        """None for a path outside the checkout, or in an environment that is inside it."""
        real, checkout = path.resolve(), self.project.checkout
        prefixes = [prefix.resolve() for prefix in self.interpreter.prefixes]
        environments = [prefix for prefix in prefixes if checkout in prefix.parents]
        if not real.is_relative_to(checkout) or any(map(real.is_relative_to, environments)):
            return None
        return os.path.relpath(real, self.project.folder)
