"""Puts Traceback and its packages into an environment of its own: `install.py FOLDER [--to-run]`.

Every job of a workflow pays for this, so pip fetches only uv, which installs the rest in a tenth
of the time. uv is given pip's index settings, and where it still fails, pip does the work.
"""

import ast
import importlib.util
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import venv
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[1]
# The steps that run no tests never import these.
ONLY_TO_RUN = ("cryptography", "flask", "openai", "pytest", "rich", "watchfiles")
_PINNED = ("--quiet", "--only-binary", ":all:", "--constraint", str(SOURCE / "constraints.txt"))
_UV_VARIABLES = {  # by pip's name for the setting
    "index-url": "UV_DEFAULT_INDEX",
    "extra-index-url": "UV_EXTRA_INDEX_URL",
    "trusted-host": "UV_INSECURE_HOST",
    "cert": "SSL_CERT_FILE",
    "client-cert": "SSL_CLIENT_CERT",
    "proxy": "ALL_PROXY",
}
# Collecting garbage takes a quarter of pip's time.
_PIP = "import gc, runpy; gc.disable(); runpy.run_module('pip', run_name='__main__')"


def install(folder: Path, to_run: bool) -> None:
    done = folder / ("has-all" if to_run else "has-basics")
    if done.exists():
        return
    python, has_pip = folder / "bin" / "python", bool(importlib.util.find_spec("pip"))
    if not python.exists():
        venv.create(folder, symlinks=True, with_pip=not has_pip)
        library = sysconfig.get_path("purelib", "venv", {"base": str(folder)})
        for package in ("traceback_bot", "traceback_probe"):
            shutil.copytree(SOURCE / "bot" / package, Path(library, package))
    pip = [sys.executable if has_pip else str(python), "-I", "-c", _PIP]
    wanted = requirements(to_run)
    try:
        _install_with_uv(pip, folder, wanted, unwanted=() if to_run else ONLY_TO_RUN)
    except (OSError, subprocess.CalledProcessError):
        print("uv did not work here, so pip installs Traceback's packages.", flush=True)
        _run(*pip, "--python", str(python), "install", "--no-compile", *_PINNED, *wanted)
    done.touch()


def requirements(to_run: bool) -> list[str]:
    project = tomllib.loads((SOURCE / "pyproject.toml").read_text("utf-8"))["project"]
    return [each for each in project["dependencies"] if to_run or not each.startswith(ONLY_TO_RUN)]


def _install_with_uv(
    pip: list[str], folder: Path, wanted: list[str], unwanted: tuple[str, ...]
) -> None:
    uv = folder / "uv" / "bin" / "uv"
    if not uv.exists():
        _run(*pip, "install", "--no-compile", "--target", str(folder / "uv"), *_PINNED, "uv")
    listing = subprocess.run([*pip, "config", "list"], capture_output=True, text=True, check=True)
    options, variables = as_uv_settings(listing.stdout)
    (excluded := folder / "excluded.txt").write_text("\n".join(unwanted))
    options += ["--excludes", str(excluded)] if unwanted else []
    command = (str(uv), "pip", "install", "--no-config", "--no-cache", "--python", str(folder))
    _run(*command, *options, *_PINNED, *wanted, **variables)


def as_uv_settings(listing: str) -> tuple[list[str], dict[str, str]]:
    """uv's options and variables for `pip config list`, so that a company's mirror is obeyed."""
    settings = {
        name: ast.literal_eval(value).strip()
        for section in ("global", "install", ":env:")  # the later one wins
        for name, value in re.findall(rf"(?m)^{section}\.([\w-]+)=(.+)$", listing)
    }
    options = ["--index-strategy", "unsafe-best-match"]  # pip's way with several indexes
    options += [f"--find-links={place}" for place in settings.get("find-links", "").split()]
    if settings.get("no-index", "").lower() in ("1", "true", "yes", "on"):
        options.append("--no-index")
    known = (name for name in _UV_VARIABLES if settings.get(name))
    return options, {_UV_VARIABLES[name]: " ".join(settings[name].split()) for name in known}


def _run(*command: str, **variables: str) -> None:
    """Without the settings that a workflow makes for installing its project."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("UV_")}
    kept |= dict.fromkeys(("PIP_USER", "PIP_REQUIRE_VIRTUALENV", "PIP_REQUIRE_HASHES"), "0")
    kept |= {"PIP_DISABLE_PIP_VERSION_CHECK": "1", "PIP_ROOT_USER_ACTION": "ignore"}
    subprocess.run(command, env=kept | variables, check=True)


if __name__ == "__main__":
    try:
        install(Path(sys.argv[1]), to_run="--to-run" in sys.argv)
    except subprocess.CalledProcessError:
        sys.exit(1)  # it has said why
