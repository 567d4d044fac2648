"""The one comment that the bot keeps on an issue or a pull request."""

from contextlib import suppress

from traceback_bot.domain.status import Job
from traceback_bot.github.client import Refused
from traceback_bot.github.markers import Stored, has_marker, marker, read_state
from traceback_bot.github.records import Comment
from traceback_bot.github.session import Session
from traceback_bot.report.markdown.pages import notice

_REPORT_STARTS = "\n\n<!-- traceback:report -->\n"
_MOST_RUNS = 10


class CommentState(Stored):
    running: tuple[int, ...] = ()  # workflow runs, for `stop` and `status`
    job: Job | None = None  # of the report, for `retry` and `expect`


class StatusComment:
    """A passing notice above the last report."""

    def __init__(self, session: Session, number: int) -> None:
        self._session = session
        self._number = number
        self._name = f"status{session.inputs.scope}"
        self._posted: Comment | None = None
        self.running: tuple[int, ...] = ()
        self.job: Job | None = None
        self.report = ""
        self._adopt(self._find())

    @property
    def exists(self) -> bool:
        return self._posted is not None

    def started(self, run_id: int) -> None:
        alive = [run for run in self.running if run != run_id and self._is_running(run)]
        self.running = (*alive, run_id)[-_MOST_RUNS:]

    def ended(self, run_id: int) -> None:
        self.running = tuple(run for run in self.running if run != run_id)

    def forget_dead_runs(self) -> None:
        """A runner that is lost never reports."""
        self.running = tuple(filter(self._is_running, self.running))

    def save(self, message: str = "") -> None:
        client, path = self._session.forge.client, self._session.forge.path
        body = {"body": self._body(message)}
        if self._posted is not None:
            try:
                client.write("PATCH", f"{path}/issues/comments/{self._posted.id}", body)
                return
            except Refused as refusal:
                if refusal.code != 404:  # else someone has just deleted it
                    raise
        address = f"{path}/issues/{self._number}/comments"
        ours = self._posted = client.create(address, body, Comment.model_validate, self._find)
        first = self._find()
        if first and first.id < ours.id:  # another job was posting too; the older comment stays
            with suppress(Refused):
                client.write("DELETE", f"{path}/issues/comments/{ours.id}")
            self._adopt(first)
            client.write(
                "PATCH", f"{path}/issues/comments/{first.id}", {"body": self._body(message)}
            )

    def _body(self, message: str) -> str:
        urls = [self._session.inputs.run_url(run) for run in self.running]
        working = notice("working", urls=urls, has_report=bool(self.report)) if urls else ""
        top = [
            marker(self._name, CommentState(running=self.running, job=self.job)),
            message,
            working,
        ]
        body = "\n\n".join(filter(None, top)) + (self.report and _REPORT_STARTS + self.report)
        return self._session.secrets.redact(body)

    def _adopt(self, posted: Comment | None) -> None:
        self._posted = posted
        body = posted.body.replace("\r\n", "\n") if posted else ""
        state = read_state(body, CommentState)
        self.running = tuple(dict.fromkeys(state.running + self.running))
        self.job = self.job or state.job
        self.report = self.report or body.partition(_REPORT_STARTS)[2]

    def _find(self) -> Comment | None:
        """Anyone can paste the marker, so the author counts too."""
        forge = self._session.forge
        marked = (c for c in forge.comments(self._number) if has_marker(self._name, c.body))
        return next((comment for comment in marked if forge.is_me(comment.user)), None)

    def _is_running(self, run_id: int) -> bool:
        return bool(run_id) and self._session.forge.is_running(run_id)
