"""The parts of GitHub's payloads and replies that the bot reads."""

from datetime import datetime
from typing import Any

from traceback_bot.domain.base import Frozen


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
    action: str = ""
    before: str = ""  # the commit that a push to a pull request replaced
    sender: User | None = None
    repository: Repository | None = None  # a schedule may lack it
    label: Label | None = None
    issue: Issue | None = None
    comment: Comment | None = None
    pull_request: Pull | None = None
    workflow_run: WorkflowRun | None = None
