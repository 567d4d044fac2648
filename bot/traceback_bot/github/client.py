"""GitHub's API: the records that the bot reads, requests with safe retries, and one repository.

Paths are always spelled out, because Gitea's `url` fields do not lead where GitHub's do.
"""

import base64
import re
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from functools import cached_property
from typing import Any, TypeVar
from urllib.parse import parse_qsl, quote, urlsplit

from github import Auth, Github, GithubException

from traceback_bot.domain.base import Frozen
from traceback_bot.domain.errors import Broken, UsageError
from traceback_bot.report.plain import one_line

_T = TypeVar("_T")
BACKOFF = (0.5, 2.0, 6.0, 15.0)  # seconds before each further try
_LONGEST_WAIT = 15 * 60
_NEXT_PAGE = re.compile(r'<([^>]+)>;\s*rel="next"')
_REMEDIES = {
    401: "check the `github-token` input",
    403: "give the job the `permissions` that the recommended workflow has",
    404: "check that the token can see the repository",
}
ACTIONS_BOT = "github-actions[bot]"


class User(Frozen):
    login: str
    type: str = "User"

    @property
    def is_bot(self) -> bool:
        return self.type == "Bot" or self.login.endswith("[bot]")


class Repository(Frozen):
    full_name: str
    default_branch: str = ""
    pushed_at: datetime | None = None


class Label(Frozen):
    name: str


class Issue(Frozen):
    """Also a pull request, as comment events and issue listings show one."""

    number: int
    title: str = ""
    body: str | None = None
    user: User | None = None  # None for a deleted account
    pull_request: dict[str, Any] | None = None
    html_url: str = ""
    state: str = "open"


class Comment(Frozen):
    id: int
    body: str = ""
    user: User | None = None
    created_at: datetime | None = None
    updated_at: datetime | None = None


class Tip(Frozen):
    ref: str
    sha: str
    repo: Repository | None = None  # None once a fork is deleted


class Pull(Issue):
    draft: bool = False
    node_id: str = ""
    closed_at: datetime | None = None
    head: Tip
    base: Tip

    def comes_from(self, repository: str) -> bool:
        return self.head.repo is not None and self.head.repo.full_name.lower() == repository.lower()


class Push(Frozen):
    """A branch's move, timed by the server. A commit's own dates can be set to anything."""

    before: str
    after: str
    timestamp: datetime


class WorkflowRun(Frozen):
    id: int
    event: str
    head_sha: str
    head_branch: str | None = None
    head_repository: Repository | None = None
    conclusion: str | None = None


class Payload(Frozen):
    """The parts of an event's JSON that the bot reads."""

    action: str = ""
    before: str = ""  # the commit that a push to a pull request replaced
    sender: User | None = None
    repository: Repository | None = None  # a schedule may lack it
    label: Label | None = None
    issue: Issue | None = None
    comment: Comment | None = None
    pull_request: Pull | None = None
    workflow_run: WorkflowRun | None = None


class Refused(Broken):
    """GitHub said no, and would say no again."""

    def __init__(self, request: str, code: int, detail: str) -> None:
        remedy = _REMEDIES.get(code, "mend that and run the job again")
        super().__init__(
            "github_refused", f"GitHub refused {request} ({code}: {detail}); {remedy}."
        )
        self.code = code
        self.detail = detail


class Client:
    """Sends requests through PyGithub, with retries that never post twice."""

    def __init__(self, api_url: str, token: str, log: Callable[[str], None] = lambda _: None):
        # PyGithub's own retry repeats a POST blindly. A step writes too little to need pacing.
        self._requester = Github(
            auth=Auth.Token(token) if token else None,
            base_url=api_url,
            user_agent="traceback-bot",
            timeout=30,
            retry=None,
            seconds_between_requests=None,
            seconds_between_writes=None,
        ).requester
        self._log = log

    def get(self, path: str, **query: object) -> Any:
        return self._send("GET", path, query=query)[1]

    def get_or_none(self, path: str, **query: object) -> Any:
        try:
            return self.get(path, **query)
        except Refused as refusal:
            if refusal.code != 404:
                raise
            return None

    def pages(self, path: str, **query: object) -> Iterator[Any]:
        """Each item, fetching a page only when it is reached."""
        wanted: Mapping[str, object] = {**query, "per_page": 100}
        while wanted:
            headers, items = self._send("GET", path, query=wanted)
            yield from items
            following = _NEXT_PAGE.search(headers.get("link", ""))
            wanted = dict(parse_qsl(urlsplit(following[1]).query)) if following else {}

    def write(self, verb: str, path: str, body: object = None) -> Any:
        """Sends a request that does no harm if it arrives twice."""
        return self._send(verb, path, body=body)[1]

    def create(
        self, path: str, body: object, parse: Callable[[Any], _T], find: Callable[[], _T | None]
    ) -> _T:
        """Posts something new, exactly once.

        A POST that failed may still have been carried out, so `find` looks before each retry.
        """
        found: list[_T] = []

        def already_done() -> bool:
            found.extend(filter(None, [find()]))
            return bool(found)

        reply = self._send("POST", path, body=body, already_done=already_done)[1]
        return found[0] if found else parse(reply)

    def graphql(self, query: str, **variables: object) -> Any:
        url = self._requester.graphql_url
        reply = self.write("POST", url, {"query": query, "variables": variables})
        if reply.get("errors"):
            raise Refused("a GraphQL request", 200, _detail(reply))
        return reply["data"]

    def _send(
        self,
        verb: str,
        path: str,
        *,
        query: Mapping[str, object] | None = None,
        body: object = None,
        already_done: Callable[[], bool] = lambda: False,
    ) -> tuple[dict[str, Any], Any]:
        for pause in (*BACKOFF, None):
            try:
                send = self._requester.requestJsonAndCheck
                return _from_an_api(*send(verb, path, dict(query or {}), None, body))
            except GithubException as error:
                problem, wait = f"{error.status}: {_detail(error.data)}", _rate_limit_wait(error)
                if wait is None and error.status < 500:
                    raise Refused(f"{verb} {path}", error.status, _detail(error.data)) from None
            except (OSError, ValueError) as error:  # no answer, or half of one
                problem, wait = type(error).__name__, None
            if wait is not None and wait > _LONGEST_WAIT:
                raise Broken(
                    "rate_limited",
                    f"GitHub's rate limit lasts {wait / 60:.0f} more minutes; run the job then.",
                )
            if pause is None:
                break
            wait = pause if wait is None else wait
            self._log(f"{verb} {path} failed ({problem}); trying again in {wait:.1f} s.")
            time.sleep(wait)
            if already_done():
                return {}, None
        raise Broken(
            "github_unavailable",
            f"{verb} {path} kept failing ({problem}); run the job again later.",
        )


def _from_an_api(headers: dict[str, Any], reply: Any) -> tuple[dict[str, Any], Any]:
    if "html" in headers.get("content-type", ""):  # as from a proxy's or a server's sign-in page
        raise UsageError("GITHUB_API_URL answers with a web page; point it at the REST API.")
    return headers, reply


def _rate_limit_wait(error: GithubException) -> float | None:
    """The seconds to wait, or None if the reply is not about a rate limit."""
    headers = error.headers or {}
    if error.status not in (403, 429):
        return None
    if (after := headers.get("retry-after", "")).isdigit():
        return float(after)
    reset = headers.get("x-ratelimit-reset", "")
    if headers.get("x-ratelimit-remaining") == "0" and reset.isdigit():
        return max(0.0, int(reset) - time.time()) + 1
    return 60.0 if error.status == 429 or "rate limit" in _detail(error.data).lower() else None


def _detail(reply: Any) -> str:
    if not isinstance(reply, dict):
        return "no reason given"
    reasons = [reply.get("message")]
    for error in reply.get("errors") or ():  # strings or objects
        if isinstance(error, dict):
            error = error.get("message") or f"{error.get('field')} is {error.get('code')}"
        reasons.append(error)
    return one_line(": ".join(map(str, filter(None, reasons))), 300) or "no reason given"


class Forge:
    """One repository on GitHub or Gitea."""

    def __init__(self, client: Client, repository: str) -> None:
        self.client = client
        self.repository = repository
        self.path = f"/repos/{repository}"
        self._may_write: dict[str, bool] = {}

    @cached_property
    def login(self) -> str:
        """Whose token this is. GITHUB_TOKEN and an app's token may not ask for `/user`."""
        with suppress(Refused):
            return str(self.client.get("/user")["login"])
        with suppress(Refused):
            app = self.client.graphql("query { viewer { login } }")["viewer"]["login"]
            return f"{app.removesuffix('[bot]')}[bot]"
        return ACTIONS_BOT

    def is_me(self, user: User | None) -> bool:
        return user is not None and (user.login == ACTIONS_BOT or user.login == self.login)

    def may_write(self, user: User | None) -> bool:
        """Asks for the user's permission level, which `author_association` does not give."""
        if user is None or user.is_bot:
            return False
        if user.login not in self._may_write:
            path = f"{self.path}/collaborators/{quote(user.login, safe='')}/permission"
            level = (self.client.get_or_none(path) or {}).get("permission")
            self._may_write[user.login] = level in ("admin", "write", "owner")  # owner: Gitea
        return self._may_write[user.login]

    def file(self, path: str, branch: str) -> bytes | None:
        found = self.client.get_or_none(f"{self.path}/contents/{quote(path)}", ref=branch)
        return base64.b64decode(found.get("content") or "") if isinstance(found, dict) else None

    def comments(self, number: int) -> Iterator[Comment]:
        """Oldest first."""
        listing = self.client.pages(f"{self.path}/issues/{number}/comments")
        return map(Comment.model_validate, listing)

    def issues(self, **filters: str) -> Iterator[Issue]:
        """Oldest first, without the pull requests that GitHub lists among them."""
        listing = self.client.pages(f"{self.path}/issues", direction="asc", **filters)
        return (issue for issue in map(Issue.model_validate, listing) if not issue.pull_request)

    def pull(self, number: int) -> Pull:
        return Pull.model_validate(self.client.get(f"{self.path}/pulls/{number}"))

    def pulls_from(self, repository: str, branch: str, state: str = "open") -> list[Pull]:
        head = f"{repository.partition('/')[0]}:{branch}"
        listing = self.client.pages(f"{self.path}/pulls", head=head, state=state)
        pulls = map(Pull.model_validate, listing)
        return [pull for pull in pulls if pull.head.ref == branch and pull.comes_from(repository)]

    def pushes(self, repository: str, branch: str) -> Iterator[Push]:
        """Newest first. The repository may be a fork."""
        listing = self.client.pages(f"/repos/{repository}/activity", ref=f"refs/heads/{branch}")
        return map(Push.model_validate, listing)

    def react(self, subject: str, reaction: str) -> None:
        """Adds a reaction. It is only a courtesy, so a refusal is ignored."""
        with suppress(Refused):
            self.client.write("POST", f"{self.path}/{subject}/reactions", {"content": reaction})

    def is_running(self, run_id: int) -> bool:
        try:
            run = self.client.get(f"{self.path}/actions/runs/{run_id}")
        except Refused as refusal:
            return refusal.code != 404  # without `actions: read`, the comment's word stands
        return bool(run["status"] != "completed")

    def runs_on(self, commit: str, like: int) -> list[int]:
        """The unfinished runs for a pull request's commit, in the same workflow as run `like`."""
        try:
            workflow = self.client.get(f"{self.path}/actions/runs/{like}")["workflow_id"]
            path = f"{self.path}/actions/workflows/{workflow}/runs"
            runs = self.client.get(path, event="pull_request", head_sha=commit)["workflow_runs"]
        except (Refused, KeyError):  # without `actions: read`, or on Gitea
            return []
        return [run["id"] for run in runs if run["status"] != "completed"]

    def cancel(self, run_id: int) -> bool:
        """Cancels a workflow run. Returns False if it has ended already."""
        try:
            self.client.write("POST", f"{self.path}/actions/runs/{run_id}/cancel")
        except Refused as refusal:
            if refusal.code not in (404, 409):
                raise
            return False
        return True
