"""What the bot asks of one repository."""

import base64
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from urllib.parse import quote

from traceback_bot.github.client import Client, Refused
from traceback_bot.github.records import Comment, Issue, Pull, Push, User

ACTIONS_BOT = "github-actions[bot]"


class Forge:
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
        """`author_association` is no permission level, so it is never used."""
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
        """Only a courtesy, so a refusal stops nothing."""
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
        """False if the run has ended already."""
        try:
            self.client.write("POST", f"{self.path}/actions/runs/{run_id}/cancel")
        except Refused as refusal:
            if refusal.code not in (404, 409):
                raise
            return False
        return True
