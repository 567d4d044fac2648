"""`traceback demo`, which repairs a bug in a small bundled project."""

import os
import shutil
import sys
from pathlib import Path

from traceback_bot.cli import options

_PACKAGED = Path(__file__).with_name("shop")  # the wheel's copy of fixtures/shop
_IN_CHECKOUT = Path(__file__).parents[3] / "fixtures" / "shop"


def demo(sandbox: options.Sandbox = None, as_json: options.Json = False) -> None:
    """Repair a bug in a small bundled shop, with no key and no network."""
    from traceback_bot import api
    from traceback_bot.cli import output
    from traceback_bot.config.load import load_settings
    from traceback_bot.store.runs import RunFolder

    folder = RunFolder.new()
    repo = folder.path / "shop"  # kept with the run, so that `apply` has somewhere to go
    _lay_out(repo)
    # The shop is our own code, so it may run where there is no sandbox.
    flags = {"python": sys.executable, "allow_unsandboxed": True, "sandbox": sandbox}
    chosen = {name: value for name, value in os.environ.items() if name == "TRACEBACK_SANDBOX"}
    settings = load_settings(None, flags, environ=chosen)
    request = api.Request(job="fix", repo=repo, ticket=api.ticket(issue=repo / "issue.md"))
    output.finish(output.run_job(request, settings, folder.run), as_json)


def _lay_out(repo: Path) -> None:
    from traceback_bot.workspace.git.command import git

    source = _PACKAGED if _PACKAGED.is_dir() else _IN_CHECKOUT
    shutil.copytree(source, repo, ignore=shutil.ignore_patterns("__pycache__", ".pytest_cache"))
    env = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    identity = ("-c", "user.name=Traceback", "-c", "user.email=demo@example.invalid")
    git(repo, "init", "--quiet", "--initial-branch=main", env=env)
    git(repo, "add", "--all", env=env)
    git(repo, *identity, "commit", "--quiet", "--message", "Open the shop", env=env)
