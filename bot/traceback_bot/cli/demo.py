"""`traceback demo`: reviews a pull request to a small bundled shop, and then repairs a bug in it.

Both are ordinary runs. Each keeps its own checkout of the shop in its folder, so that the commands
which its report suggests, such as `not-intended` and `apply`, have somewhere to go.
"""

import os
import shutil
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from traceback_bot.cli import options
from traceback_bot.domain.status import Status

if TYPE_CHECKING:
    from traceback_bot.config import Settings
    from traceback_bot.domain.result import Result

_PACKAGED_SHOP = Path(__file__).with_name("shop")  # the wheel's copy of fixtures/shop
_SHOP_IN_CHECKOUT = Path(__file__).parents[3] / "fixtures" / "shop"
_PULL_REQUEST = Path(__file__).with_name("demo.diff")
_PULL_REQUEST_TITLE = "Count an item with no quantity once"


def demo(sandbox: options.Sandbox = None, as_json: options.Json = False) -> None:
    """Review a pull request and repair a bug in a small bundled shop, with no key or network."""
    from traceback_bot.cli import output
    from traceback_bot.config.load import load_settings

    # The shop is our own code, so it may run where there is no sandbox.
    flags = {"python": sys.executable, "allow_unsandboxed": True, "sandbox": sandbox}
    chosen = {name: value for name, value in os.environ.items() if name == "TRACEBACK_SANDBOX"}
    settings = load_settings(None, flags, environ=chosen)

    # Scripts get the repair alone: its result, its exit code, and its run as `last`.
    if not as_json:
        _introduce(
            "1. A pull request that passes its tests",
            _PULL_REQUEST_TITLE,
            _changed_lines(_PULL_REQUEST.read_text("utf-8")),
            "traceback verify --base main",
        )
        review = _review(settings)
        output.print_result(review, as_json=False, brief=True)
        if review.status is Status.STOPPED:
            raise typer.Exit(Status.STOPPED.exit_code)
        _introduce(
            "2. A bug report",
            "A customer with a 100 dollar order was charged the full price.",
            [],
            "traceback fix --issue issue.md",
        )
    output.finish(_repair(settings), as_json)


def _review(settings: "Settings") -> "Result":
    from traceback_bot import api
    from traceback_bot.cli.output import run_job

    run, shop = _new_run()
    _git(shop, "switch", "--quiet", "--create", "optional-quantity")
    _git(shop, "apply", str(_PULL_REQUEST))
    _git(shop, "commit", "--quiet", "--all", "--message", _PULL_REQUEST_TITLE)
    return run_job(api.Request(job="verify", repo=shop, base="main"), settings, run)


def _repair(settings: "Settings") -> "Result":
    from traceback_bot import api
    from traceback_bot.cli.output import run_job

    run, shop = _new_run()
    request = api.Request(job="fix", repo=shop, ticket=api.ticket(issue=shop / "issue.md"))
    return run_job(request, settings, run)


def _new_run() -> tuple[str, Path]:
    """Makes a run's folder with a checkout of the shop in it. Returns the id and the checkout."""
    from traceback_bot.store.runs import RunFolder

    folder = RunFolder.new()
    shop = folder.path / "shop"
    source = _PACKAGED_SHOP if _PACKAGED_SHOP.is_dir() else _SHOP_IN_CHECKOUT
    shutil.copytree(source, shop, ignore=shutil.ignore_patterns("__pycache__", ".pytest_cache"))
    _git(shop, "init", "--quiet", "--initial-branch=main")
    _git(shop, "add", "--all")
    _git(shop, "commit", "--quiet", "--message", "Open the shop")
    return folder.run, shop


def _git(shop: Path, *arguments: str) -> None:
    """Runs git without the user's configuration, which may lack a name or ask for a signature."""
    from traceback_bot.workspace.git.command import git

    env = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    identity = ("-c", "user.name=Traceback", "-c", "user.email=demo@example.invalid")
    git(shop, *identity, *arguments, env=env)


def _introduce(heading: str, story: str, diff: list[str], command: str) -> None:
    """Says what the next run is about, and which command would start it."""
    from traceback_bot.report.terminal import Terminal

    out = Terminal()
    out.heading(heading)
    out.prose(story)
    out.diff(diff)
    out.heading(f"$ {command}")


def _changed_lines(diff: str) -> list[str]:
    """The lines that a diff removes or adds, under the names of their files."""
    rows = (row for row in diff.splitlines() if row.startswith(("+", "-")) and row[1:])
    return [row.removeprefix("+++ b/") for row in rows if not row.startswith("--- ")]
