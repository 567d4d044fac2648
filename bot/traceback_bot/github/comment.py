"""The comment that holds the bot's latest report on an issue or a pull request.

Its first line is a hidden marker, by which the bot knows its own posts. The marker also carries
state from one workflow run to the next:

    <!-- traceback:status {"format":1,"running":[123],"job":"fix","asks":[],"questions":[]} -->
"""

import base64
import json
import re
from contextlib import suppress
from typing import TypeVar

from pydantic import ValidationError

from traceback_bot.domain.base import Frozen
from traceback_bot.domain.errors import UsageError
from traceback_bot.domain.status import Job
from traceback_bot.github.client import Comment, Refused
from traceback_bot.github.session import Session
from traceback_bot.report.markdown.escape import Markdown
from traceback_bot.report.markdown.pages import notice

MARKER_START = "<!-- traceback"  # of all that the bot posts
_FORMAT = 1
_REPORT_STARTS = "\n\n<!-- traceback:report -->\n"
_MOST_RUNS = 10
_ROOM_FOR_QUESTIONS = 4000  # characters of the marker


class Stored(Frozen):
    """State that a marker carries."""

    format: int = _FORMAT


_S = TypeVar("_S", bound=Stored)


class _Question(Frozen):
    """A question that a report asked, kept so that an answer such as `6` can be read later."""

    after: int  # the id of the last comment that a person had written by then
    snippet: str  # in base64, since no state may hold free text


class _CommentState(Stored):
    running: tuple[int, ...] = ()  # workflow runs, for `stop` and `status`
    job: Job | None = None  # of the report, for `retry` and `expect`
    asks: tuple[str, ...] = ()  # hashes of what the report needs a person for
    questions: tuple[_Question, ...] = ()  # oldest first


class StatusComment:
    """The bot's comment: a short notice, such as that a job is running, above the last report."""

    def __init__(self, session: Session, number: int) -> None:
        self._session = session
        self._number = number
        self._name = f"status{session.inputs.scope}"
        self.running: tuple[int, ...] = ()
        self.job: Job | None = None
        self.asks: tuple[str, ...] = ()
        self.report = ""
        self._questions: tuple[_Question, ...] = ()
        comments = list(session.forge.comments(number))
        replies = (each.id for each in comments if not each.body.startswith(MARKER_START))
        self._last_reply = max(replies, default=0)
        self._posted = next(filter(self._is_ours, reversed(comments)), None)
        if self._posted:
            self._adopt(self._posted)

    @property
    def exists(self) -> bool:
        return self._posted is not None

    def started(self, run_id: int) -> None:
        alive = [run for run in self.running if run != run_id and self._is_running(run)]
        self.running = (*alive, run_id)[-_MOST_RUNS:]

    def ended(self, run_id: int) -> None:
        self.running = tuple(run for run in self.running if run != run_id)

    def forget_dead_runs(self) -> None:
        """Drops the runs that have ended, since a runner that is lost never reports."""
        self.running = tuple(filter(self._is_running, self.running))

    def note_question(self, snippet: str | None) -> None:
        """Records the snippet of the new report's question, or with None that it asks nothing."""
        # One that nobody has replied to is simply replaced.
        kept = [question for question in self._questions if question.after < self._last_reply]
        if snippet is not None:
            encoded = base64.b64encode(snippet.encode(errors="replace")).decode()
            encoded = encoded if len(encoded) <= _ROOM_FOR_QUESTIONS // 2 else ""
            if not kept or kept[-1].snippet != encoded:
                kept.append(_Question(after=self._last_reply, snippet=encoded))
        while sum(len(question.model_dump_json()) for question in kept) > _ROOM_FOR_QUESTIONS:
            del kept[0]
        self._questions = tuple(kept)

    def snippet_for(self, answer: Comment) -> str:
        """The snippet of the last question that was asked before this comment, if it is kept."""
        earlier = [question.snippet for question in self._questions if question.after < answer.id]
        with suppress(ValueError):  # someone has mangled the marker
            return base64.b64decode(earlier[-1]).decode() if earlier else ""
        return ""

    def save(self, message: str = "", *, notify: bool = False) -> None:
        """Edits the comment. An edit notifies nobody, so with `notify` a new one replaces it."""
        if self._posted is not None and not notify:
            try:
                self._edit(self._posted, self._body(message))
                return
            except Refused as refusal:
                if refusal.code != 404:  # else someone has just deleted it
                    raise
        self._post(message)

    def _post(self, message: str) -> None:
        forge, last = self._session.forge, self._posted.id if self._posted else 0
        ours = forge.client.create(
            f"{forge.path}/issues/{self._number}/comments",
            {"body": self._body(message)},
            Comment.model_validate,
            lambda: next((comment for comment in self._marked() if comment.id > last), None),
        )
        marked = {comment.id: comment for comment in (*self._marked(), ours)}
        rivals = [comment for comment in marked.values() if last < comment.id != ours.id]
        for rival in rivals:  # another job was posting too
            self._adopt(rival)
        self._posted = marked.pop(max(marked))
        if rivals:
            self._edit(self._posted, self._body(message))
        for older in marked.values():
            with suppress(Refused):
                self._retire(older)

    def _retire(self, older: Comment) -> None:
        """Deletes a replaced comment, or folds it if it has a report that replies may answer."""
        forge, report = self._session.forge, _report_in(older)
        if report and report != self._session.secrets.redact(self.report):
            folded = notice("earlier_report", report=Markdown(report))
            self._edit(older, f"{marker('earlier', Stored())}\n\n{folded}")
        else:
            forge.client.write("DELETE", f"{forge.path}/issues/comments/{older.id}")

    def _edit(self, comment: Comment, body: str) -> None:
        forge = self._session.forge
        forge.client.write("PATCH", f"{forge.path}/issues/comments/{comment.id}", {"body": body})

    def _body(self, message: str) -> str:
        urls = [self._session.inputs.run_url(run) for run in self.running]
        working = notice("working", urls=urls, has_report=bool(self.report)) if urls else ""
        state = _CommentState(
            running=self.running, job=self.job, asks=self.asks, questions=self._questions
        )
        top = [marker(self._name, state), message, working]
        body = "\n\n".join(filter(None, top)) + (self.report and _REPORT_STARTS + self.report)
        return self._session.secrets.redact(body)

    def _adopt(self, posted: Comment) -> None:
        state = read_state(posted.body, _CommentState)
        self.running = tuple(dict.fromkeys(state.running + self.running))
        if not self.report:
            self.job, self.asks, self.report = state.job, state.asks, _report_in(posted)
            self._questions = state.questions

    def _marked(self) -> list[Comment]:
        """The bot's status comments as they are now, oldest first."""
        return list(filter(self._is_ours, self._session.forge.comments(self._number)))

    def _is_ours(self, comment: Comment) -> bool:
        # Anyone can paste the marker, so the author counts too.
        return has_marker(self._name, comment.body) and self._session.forge.is_me(comment.user)

    def _is_running(self, run_id: int) -> bool:
        return bool(run_id) and self._session.forge.is_running(run_id)


def marker(name: str, state: Stored) -> str:
    """Writes a marker. No state holds free text, so nothing in it can end the HTML comment."""
    return f"{MARKER_START}:{name} {state.model_dump_json()} -->"


def has_marker(name: str, body: str | None) -> bool:
    return (body or "").startswith(f"{MARKER_START}:{name} ")


def read_state(body: str | None, kind: type[_S]) -> _S:
    """Reads the state in a post's marker. One that someone has mangled counts as empty."""
    found = re.match(r"[^{\n]*(\{.*\}) -->", body or "")
    try:
        stored = json.loads(found[1]) if found else {}
        if stored.get("format", _FORMAT) > _FORMAT:
            raise UsageError("A newer Traceback wrote the post that is there; upgrade the Action.")
        return kind.model_validate(stored)
    except (ValueError, TypeError, ValidationError):
        return kind()


def _report_in(comment: Comment) -> str:
    return comment.body.replace("\r\n", "\n").partition(_REPORT_STARTS)[2]
