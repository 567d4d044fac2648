"""What a finished run leads to: a finding's test, a repair from a finding, or the job again."""

from collections.abc import Mapping
from pathlib import Path

from traceback_bot.config import Settings
from traceback_bot.config.load import restore_settings
from traceback_bot.domain.errors import UsageError
from traceback_bot.domain.finding import Finding
from traceback_bot.domain.result import Result
from traceback_bot.domain.ticket import Request, Ticket
from traceback_bot.jobs.apply import apply_tests, destination, is_at_home
from traceback_bot.jobs.runner import configured
from traceback_bot.store.journal import RunState
from traceback_bot.store.runs import RunFolder


def add_intended_test(folder: RunFolder, name: str, repo: Path | None = None) -> str:
    """Puts a test of the new behaviour into the checkout, and says so."""
    found = _alarm_in(folder.result(), name)
    if found.intended_patch is None:
        remedy = f"write one yourself, or pass `--intended {found.id}` to `traceback verify`"
        if found.kind == "likely_bug" or folder.result().job != "verify":
            remedy = "if it is meant, write a test that expects it"
        raise UsageError(f"No test of the new behaviour could be written for {found.id}; {remedy}.")
    files = apply_tests(folder, found.intended_patch.encode(), repo)
    if not files:
        return "The checkout has that test already."
    return f"Added a test of the new behaviour to {', '.join(files)}; commit it with the change."


def repair_for(
    folder: RunFolder, name: str, repo: Path | None, flags: Mapping[str, object]
) -> tuple[Request, Settings]:
    """The job that "not intended" starts, on the checkout as it is now."""
    ticket = ticket_against(_alarm_in(folder.result(), name))
    project, settings = destination(folder, repo, None, flags)
    return Request(job="fix", repo=project.folder, ticket=ticket), settings


def ticket_against(found: Finding) -> Ticket:
    """A ticket for a repair that brings the old behaviour back, and keeps the change's tests."""
    if not found.test:
        raise UsageError(
            f"The finding {found.id} has no test to start from; "
            "give `traceback fix` the call and its old result as a --goal."
        )
    title = f"Restore what {found.file or 'the code'} did before"
    # Backticks would make its calls examples, which cannot run without the test's fixtures.
    body = f"A recent change was not meant to do this. {found.message.replace('`', '')}"
    new_file = (found.test.partition("::")[0], found.test_module) if found.patch else None
    return Ticket(title=title, body=body, tests=(found.test,), new_test_file=new_file)


def _alarm_in(result: Result, name: str) -> Finding:
    """The likely bug or behaviour change whose id is `name`, or begins with it."""
    alarms = [each for each in result.findings if each.is_alarm]
    found = [each for each in alarms if name and each.id.startswith(name.strip("`").lower())]
    if len(found) != 1:
        known = ", ".join(each.id for each in alarms)
        remedy = f"name one of {known}" if known else "it has none to answer"
        raise UsageError(f"The run {result.run} has no one finding {name!r:.40}; {remedy}.")
    return found[0]


def retry_of(
    folder: RunFolder,
    repo: Path | None,
    flags: Mapping[str, object],
    base: str | None = None,
    close_gaps: bool = False,
) -> tuple[Request, Settings]:
    """The same job on the checkout as it is now, with the report and every answer."""
    state = folder.state()
    asked = state.request
    if asked.job == "fix" and (base or close_gaps):
        raise UsageError("A fix has no base, and always closes gaps; omit --base and --close-gaps.")
    if is_at_home(folder, repo):
        project = state.project.folder
        settings = restore_settings({**state.settings, **_reconfigured(state)}, flags)
    else:
        found, settings = destination(folder, repo, None, flags)
        project = found.folder
    changes = {
        "repo": project,
        "commit": None,
        "history": None,
        "pool": None,
        "ticket": state.ticket if asked.ticket or state.answers else None,
        "base": base or asked.base,
        "close_gaps": close_gaps or asked.close_gaps,
    }
    return asked.model_copy(update=changes), settings


def _reconfigured(state: RunState) -> dict[str, object]:
    """The settings that the file or a variable now gives otherwise. The run's flags stay."""
    then, now = state.created.get("configured", {}), configured(state.project.folder)
    today = Settings().model_dump(mode="json") | now
    # A variable that this shell lacks must not send the project's source to another server.
    names = now.keys() | (then.keys() & today.keys()) - {"base_url"}
    return {name: today[name] for name in names if then.get(name) != now.get(name)}
