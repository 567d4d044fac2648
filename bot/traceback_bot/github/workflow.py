"""The recommended workflow, which `traceback init` writes."""

import json
import re
import shlex
from pathlib import Path
from typing import Literal

# PLACEHOLDER: the Action has no published home yet. Once it has, name it here and run
# `python examples/refresh.py`.
ACTION = "OWNER/traceback@v1"
WORKFLOW_FILE = ".github/workflows/traceback.yml"
PULL_REQUEST_SETTING = "Allow GitHub Actions to create and approve pull requests"
Installer = Literal["pip", "uv", "poetry"]
INSTALL: dict[Installer, str] = {
    "pip": "python -m pip install --editable . pytest",
    "uv": "pipx install uv\nuv sync",
    "poetry": "pipx install poetry\nPOETRY_VIRTUALENVS_IN_PROJECT=true poetry install",
}
# Each is a tag, and the commit to use in its place where the Action itself is pinned to one.
_GITHUBS_OWN = {
    "checkout": ("v7", "3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1"),
    "setup-python": ("v7", "5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0"),
}


def recommended_workflow(
    installer: Installer = "pip",
    *,
    python: str = "3.13",
    label: str = "traceback",
    install: str | None = None,
    action: str = ACTION,
    working_directory: str = "",
    lfs: bool = True,
) -> str:
    """Fills in `workflow.yml`. `install` replaces the installer's usual commands."""
    commands = (install or INSTALL[installer]).strip().split("\n")
    if working_directory:
        commands.insert(0, f"cd {shlex.quote(working_directory)}")
    is_pinned = re.search(r"@[0-9a-f]{40}$", action)
    values = {name: commit if is_pinned else tag for name, (tag, commit) in _GITHUBS_OWN.items()}
    values |= {
        "image": _runner_image(python),
        "lfs": json.dumps(lfs),
        "action": action,
        "python": python,
        "label": label.replace("'", "''"),
        "install": "\n          ".join(commands),
    }
    template = Path(__file__).with_suffix(".yml").read_text(encoding="utf-8")
    if working_directory:
        folder = f"          working-directory: {json.dumps(working_directory)}\n"
        template = re.sub(r" +step: [\w-]+\n", lambda found: found[0] + folder, template)
    return re.sub(r"<([a-z-]+)>", lambda found: values[found[1]], template)


def _runner_image(python: str) -> str:
    """An image for which setup-python has that version. It has none before 3.10 for 26.04."""
    return "ubuntu-24.04" if int(python.split(".")[1]) < 10 else "ubuntu-latest"
