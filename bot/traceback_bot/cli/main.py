"""The `traceback` command."""

import errno
import gc
import json
import os
import sys
from importlib import import_module
from typing import Annotated, NoReturn

import typer

from traceback_bot import __version__
from traceback_bot.domain.errors import Halt, UsageError
from traceback_bot.domain.status import USAGE_EXIT_CODE, Status

# Each command is the function of its name in one module, which imports its work only when it runs.
_COMMANDS = {
    "fix": "jobs", "verify": "jobs", "audit": "jobs",
    "runs": "runs", "show": "runs", "resume": "runs", "retry": "runs", "stop": "runs",
    "prune": "runs", "apply": "runs", "intended": "runs", "not-intended": "runs",
    "merge": "jobs", "github": "servers", "mcp": "servers", "pre-push": "jobs",
    "serve": "servers", "watch": "queue", "queue": "queue", "backtest": "bench", "bench": "bench",
    "init": "setup", "doctor": "setup", "demo": "demo",
}  # fmt: skip


def main() -> None:
    gc.set_threshold(50_000)  # the default spends a tenth of a second on imports alone
    for stream in (sys.stdout, sys.stderr):
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(errors="backslashreplace")
    command = sys.argv[1] if len(sys.argv) > 1 else None
    try:
        build_app(command)(prog_name="traceback")
    except UsageError as error:
        _fail(str(error), "usage", None)
    except Halt as halt:
        _fail(halt.message, halt.reason, halt.status)
    except BrokenPipeError:  # as with `traceback runs | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            _fail("The disk is full; free some space and try again.", "disk_full", Status.FAILED)
        where = f" {error.filename}" if error.filename else " a file"
        message = f"Could not use{where} ({error.strerror or error}); mend that and try again."
        _fail(message, "file_error", Status.FAILED)


def build_app(command: str | None = None) -> typer.Typer:
    """The command line. Given the name of a command, it loads that one alone."""
    app = typer.Typer(
        name="traceback",
        help="Repair Python projects and audit their tests, saying what was checked.",
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    app.callback()(_global_options)
    for name in (command,) if command in _COMMANDS else _COMMANDS:
        module = import_module(f"traceback_bot.cli.{_COMMANDS[name]}")
        app.command(name)(getattr(module, name.replace("-", "_")))
    return app


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"traceback {__version__}")
        raise typer.Exit


def _global_options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Typer needs a function to hang the options on."""


def _fail(message: str, reason: str, status: Status | None) -> NoReturn:
    print(f"traceback: {message}", file=sys.stderr)
    if "--json" in sys.argv:
        print(json.dumps({"schema": 1, "status": status, "reason": reason, "message": message}))
    sys.exit(status.exit_code if status else USAGE_EXIT_CODE)
