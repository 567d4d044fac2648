"""The routes that act: start, stop, resume and apply. `server.py` checks their token."""

import shlex
import threading

from flask import Flask, request
from flask.typing import ResponseReturnValue

from traceback_bot import api
from traceback_bot.domain.errors import UsageError
from traceback_bot.jobs.apply import Refused, apply_run
from traceback_bot.jobs.settling import repair_for
from traceback_bot.web.pages import stored_run
from traceback_bot.web.supervisor import RESUMABLE, Supervisor

Answer = dict[str, str]
_REMEDIES = {
    "force": "To apply it anyway, tick “Although it is not Verified”.",
    "retry": "“Run again” makes a patch for today's code.",
}


def add_actions(app: Flask, supervisor: Supervisor) -> None:
    applying = threading.Lock()
    app.register_error_handler(Refused, _with_the_remedy)

    def started(job: api.Request) -> Answer:
        return _going_to(supervisor.start(job))

    @app.post("/token")
    def check_token() -> Answer:
        return {}

    @app.post("/fix")
    def fix() -> Answer:
        goal, report = _field("goal") or "", _field("report")
        title = f"# {goal}" if report and goal and "\n" not in goal else goal
        ticket = api.ticket("\n\n".join(filter(None, [title, report])))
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
        answers, undo = (answer,) if answer else (), bool(_field("undo"))
        supervisor.resume(stored_run(run), _settings(), answers, undo)
        return {}

    @app.post("/runs/<run>/retry")
    def retry(run: str) -> Answer:
        return _going_to(supervisor.retry(stored_run(run), _settings(), bool(_field("close_gaps"))))

    @app.post("/runs/<run>/apply")
    def apply(run: str) -> Answer:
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
        return started(repair_for(stored_run(run), finding, None, {})[0])


def _with_the_remedy(refusal: Refused) -> ResponseReturnValue:
    """Answers a refused `apply`: `reveal` names the control to show, and `see` the run to read."""
    message = f"{refusal.problem}. {_REMEDIES[refusal.remedy]}"
    return {"message": message, "reveal": refusal.remedy, "see": f"/runs/{refusal.run}"}, 400


def _going_to(run: str) -> Answer:
    return {"run": run, "location": f"/runs/{run}"}


def _settings() -> dict[str, object]:
    """The form's settings, of those that a next step can ask for."""
    return {name: value for name in (*RESUMABLE, "allow") if (value := _field(name))}


def _field(name: str) -> str | None:
    value = request.form.get(name, "").replace("\r\n", "\n").strip()
    if "\0" in value:
        raise UsageError(f"The {name} holds a NUL character; remove it.")
    return value or None
