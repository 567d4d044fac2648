"""Requests to GitHub's API through PyGithub, with retries that never post twice.

Paths are always spelled out, because Gitea's `url` fields do not lead where GitHub's do.
"""

import re
import time
from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeVar
from urllib.parse import parse_qsl, urlsplit

from github import Auth, Github, GithubException

from traceback_bot.domain.errors import Broken, UsageError
from traceback_bot.report.plain import one_line

T = TypeVar("T")
BACKOFF = (0.5, 2.0, 6.0, 15.0)  # seconds before each further try
_LONGEST_WAIT = 15 * 60
_NEXT_PAGE = re.compile(r'<([^>]+)>;\s*rel="next"')
_REMEDIES = {
    401: "check the `github-token` input",
    403: "give the job the `permissions` that the recommended workflow has",
    404: "check that the token can see the repository",
}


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
        """For a request that does no harm if it arrives twice."""
        return self._send(verb, path, body=body)[1]

    def create(
        self, path: str, body: object, parse: Callable[[Any], T], find: Callable[[], T | None]
    ) -> T:
        """A POST that failed may still have been carried out, so `find` looks before each retry."""
        found: list[T] = []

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
    """None if the reply is not about a rate limit."""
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
