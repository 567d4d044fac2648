"""The Action from start to end: acknowledge, run, publish. A workflow may give each its own job."""

from collections.abc import Mapping
from contextlib import nullcontext
from typing import Literal

from traceback_bot.domain.result import Result
from traceback_bot.domain.status import USAGE_EXIT_CODE, Status
from traceback_bot.github import artifact
from traceback_bot.github.commands import DirectCommand, acknowledge, answer_command
from traceback_bot.github.events import Ignored, interpret, on_the_newest_commit
from traceback_bot.github.publish import publish
from traceback_bot.github.runner import SUMMARY_LIMIT, Runner, Secrets, read_inputs
from traceback_bot.github.session import SET_UP_WRONG, JobRequest, Session, Stopping, as_halt
from traceback_bot.report import wording
from traceback_bot.report.markdown.pages import Context, notice, report

Step = Literal["all", "acknowledge", "run", "publish"]


def take_step(
    step: Step,
    environ: Mapping[str, str],
    options: Mapping[str, str | None] = {},
    stopping: Stopping = nullcontext,
) -> int:
    """Carries out one step, and returns its exit code.

    `options` override the Action's inputs. `stopping` ties signals to the job's clock.
    """
    inputs = read_inputs(environ, options)
    secrets = Secrets(environ, also=[inputs.token])
    with Runner(environ, secrets) as runner:
        try:
            return _take(step, Session(inputs, environ, runner, secrets), stopping)
        except Exception as error:
            halt = as_halt(error, runner)
            runner.annotate("error", halt.message)
            runner.set_outputs({"status": halt.status, "reason": halt.reason})
            return USAGE_EXIT_CODE if halt.reason in SET_UP_WRONG else halt.status.exit_code


def _take(step: Step, session: Session, stopping: Stopping) -> int:
    runner = session.runner
    intent = interpret(session)
    runner.set_outputs({"proceed": "true" if isinstance(intent, JobRequest) else "false"})
    if isinstance(intent, Ignored):
        runner.log(intent.message)
        runner.set_outputs({"reason": intent.reason})
        return 0
    if isinstance(intent, DirectCommand):
        pull = None if step == "run" else answer_command(session, intent)
        runner.set_outputs({"reason": "command", "pull-request": pull.number if pull else ""})
        return 0
    if step in ("all", "acknowledge"):
        acknowledge(session, intent)
    if step == "acknowledge":
        return 0
    # `workflow_run` has secrets, and what it is about comes from a fork.
    runs = step != "publish" and session.inputs.event != "workflow_run"
    result = _run(session, intent, stopping) if runs else None
    if step != "run":
        result = _publish(session, intent)
    if runs and result and result.status is Status.STOPPED:
        return Status.STOPPED.exit_code
    return _exit_code(session, result) if result else 0


def _run(session: Session, request: JobRequest, stopping: Stopping) -> Result:
    from traceback_bot.github.run import run_job  # most of the bot, which no other step needs

    session.runner.set_outputs({"artifact": artifact.artifact_name(session.inputs)})
    outcome = run_job(session, on_the_newest_commit(session, request), stopping)
    _announce(session, outcome, summary=True)
    return outcome.result


def _publish(session: Session, request: JobRequest) -> Result:
    collected = artifact.collect(session, request)
    if collected.result.reason == "bad_evidence":  # unless it is for a newer commit
        newest = on_the_newest_commit(session, request)
        if newest != request and (other := artifact.collect(session, newest)).folder:
            request, collected = newest, other
    outcome, proposed = publish(session, request, collected)
    # The run step has written its own summary, unless there was none or there were several.
    _announce(session, outcome, summary=outcome.folder is None or outcome.merged)
    session.runner.log(f"Published: {wording.headline(outcome.result)}.")
    if proposed.notes:
        session.runner.summarise(notice("published", result=outcome.result, notes=proposed.notes))
    session.runner.set_outputs({"pull-request": proposed.pull.number if proposed.pull else ""})
    return outcome.result


def _announce(session: Session, outcome: artifact.Outcome, summary: bool) -> None:
    """Writes the result to the step's outputs and, with `summary`, to its log and summary."""
    runner, result = session.runner, outcome.result
    if summary:
        runner.log(f"{wording.headline(result)}. {result.message}")
        context = Context(run_url=session.run_url)
        runner.summarise(report(result, outcome.sources, context, SUMMARY_LIMIT))
    path = outcome.folder / "result.json" if outcome.folder else ""
    runner.set_outputs(
        {"status": result.status or "", "reason": result.reason, "run": result.run, "result": path}
    )


def _exit_code(session: Session, result: Result) -> int:
    """A verdict on the code fails the step only by `fail-on`. A fault of the bot's always does."""
    code = session.inputs.fail_on.exit_code(result)
    if result.reason in SET_UP_WRONG:
        code = USAGE_EXIT_CODE
    elif result.status is Status.FAILED:
        code = Status.FAILED.exit_code
    if code:
        session.runner.annotate("error", f"{wording.headline(result)}. {result.message}")
    return code
