"""Everything that acts. The guard lets none of it through without the token."""

import shlex
import threading

from flask import Flask, request

from traceback_bot import api
from traceback_bot.domain.errors import UsageError
from traceback_bot.web.listing import stored_run
from traceback_bot.web.supervisor import Supervisor

Answer = dict[str, str]


def add_actions(app: Flask, supervisor: Supervisor) -> None:
    applying = threading.Lock()

    def started(job: api.Request) -> Answer:
        run = supervisor.start(job)
        return {"run": run, "location": f"/runs/{run}"}

    @app.post("/token")
    def check_token() -> Answer:
        return {}

    @app.post("/fix")
    def fix() -> Answer:
        goal, report = _field("goal") or "", _field("report")
        ticket = api.ticket(f"# {goal}\n\n{report}" if goal and report else report or goal)
        return started(api.Request(job="fix", repo=supervisor.project, ticket=ticket))

    @app.post("/audit")
    def audit() -> Answer:
        try:
            paths = tuple(shlex.split(_field("paths") or ""))
        except ValueError:
            raise UsageError("The paths have a quote that is never closed; close it.") from None
        return started(
            api.Request(
                job="audit",
                repo=supervisor.project,
                paths=paths,
                base=_field("base"),
                close_gaps=bool(_field("close_gaps")),
            )
        )

    @app.post("/runs/<run>/stop")
    def stop(run: str) -> Answer:
        supervisor.stop(stored_run(run))
        return {}

    @app.post("/runs/<run>/resume")
    def resume(run: str) -> Answer:
        answer = _field("expect")
        supervisor.resume(stored_run(run), (answer,) if answer else ())
        return {}

    @app.post("/runs/<run>/apply")
    def apply(run: str) -> Answer:
        from traceback_bot.jobs.apply import apply_run

        with applying:
            applied = apply_run(
                stored_run(run),
                branch=_field("branch"),
                flagged=not _field("without_flagged"),
                force=bool(_field("force")),
            )
        return {"message": applied.message}

    @app.post("/runs/<run>/findings/<finding>/intended")
    def intended(run: str, finding: str) -> Answer:
        with applying:
            return {"message": api.intended(stored_run(run).path, finding)}

    @app.post("/runs/<run>/findings/<finding>/not-intended")
    def not_intended(run: str, finding: str) -> Answer:
        from traceback_bot.jobs.settling import repair_for

        return started(repair_for(stored_run(run), finding, None, {})[0])


def _field(name: str) -> str | None:
    value = request.form.get(name, "").replace("\r\n", "\n").strip()
    if "\0" in value:
        raise UsageError(f"The {name} holds a NUL character; remove it.")
    return value or None
