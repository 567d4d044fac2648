"""`traceback init` and `traceback doctor`, which set a project up and check it."""

import json
from typing import Annotated

import typer

from traceback_bot.cli import options
from traceback_bot.domain.status import Status

_STYLES = {"ok": "green", "warning": "yellow", "problem": "bold red", "skipped": "dim"}


def init(
    action: Annotated[
        str | None,
        typer.Option(metavar="OWNER/NAME@REF", help="Where the workflow gets Traceback from."),
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Replace a workflow that differs.")
    ] = False,
    repo: options.Repo = options.HERE,
    python: options.Python = None,
    as_json: options.Json = False,
) -> None:
    """Write the recommended GitHub workflow and a short config for this project."""
    from traceback_bot.cli.scaffold import scaffold

    done = scaffold(repo, python, action, force)
    if as_json:
        print(json.dumps({"schema": 1, **done._asdict()}))
        return
    print(f"Found a {done.installer} project on Python {done.python}.")
    for verb, files in (("Wrote", done.written), ("Kept", done.kept)):
        for file in files:
            print(f"{verb} {file}")
    print("\nLeft to do:")
    for number, step in enumerate(done.left_to_do, 1):
        print(f"  {number}. {step}")


def doctor(
    repo: options.Repo = options.HERE,
    python: options.Python = None,
    sandbox: options.Sandbox = None,
    pytest_args: options.PytestArgs = None,
    model: options.Model = None,
    base_url: options.BaseUrl = None,
    as_json: options.Json = False,
) -> None:
    """Check the interpreter, pytest, imports, the sandbox and the model, with remedies."""
    given = dict(locals())
    from traceback_bot.cli.checkup import examine
    from traceback_bot.cli.output import flags_among

    checks = examine(repo, flags_among(given))
    healthy = all(each.state != "problem" for each in checks)
    if as_json:
        print(
            json.dumps({"schema": 1, "ok": healthy, "checks": [each._asdict() for each in checks]})
        )
    else:
        from traceback_bot.report.terminal import Terminal

        terminal = Terminal()
        for name, state, message in checks:
            lead = [(f"{state:9}", _STYLES[state]), (f"{name:13}", "bold")]
            terminal.prose(message, indent=0, lead=lead)
    raise typer.Exit(0 if healthy else Status.BLOCKED.exit_code)
