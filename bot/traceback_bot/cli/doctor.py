"""`traceback doctor`."""

import json

import typer

from traceback_bot.cli import options
from traceback_bot.domain.status import Status

_STYLES = {"ok": "green", "warning": "yellow", "problem": "bold red", "skipped": "dim"}


def register(app: typer.Typer) -> None:
    app.command()(doctor)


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

    findings = examine(repo, flags_among(given))
    healthy = all(finding.state != "problem" for finding in findings)
    if as_json:
        checks = [finding._asdict() for finding in findings]
        print(json.dumps({"schema": 1, "ok": healthy, "checks": checks}))
    else:
        from rich.console import Console

        from traceback_bot.report.terminal import Terminal

        terminal = Terminal(Console())
        for name, state, message in findings:
            lead = [(f"{state:9}", _STYLES[state]), (f"{name:13}", "bold")]
            terminal.prose(message, indent=0, lead=lead)
    raise typer.Exit(0 if healthy else Status.BLOCKED.exit_code)
