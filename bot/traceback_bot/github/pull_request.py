"""Keeps one branch and one pull request for each thing that the bot proposes."""

import itertools
import re
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import quote, urlencode

from traceback_bot.config import Settings
from traceback_bot.domain.errors import UsageError
from traceback_bot.github import commits
from traceback_bot.github.client import Pull, Refused
from traceback_bot.github.remote import PushRefused, Remote
from traceback_bot.github.session import Session
from traceback_bot.github.workflow import PULL_REQUEST_SETTING
from traceback_bot.report.markdown.escape import Markdown
from traceback_bot.report.markdown.pages import notice

_BODY_LIMIT = 65_536
_UNFINISHED = "WIP: "  # where there are no drafts; Gitea reads it as one
_MUTATION = "mutation($id: ID!) { CHANGE(input: {pullRequestId: $id}) { clientMutationId } }"


@dataclass(frozen=True)
class Offer:
    """A change to propose, with the words for its commit and its pull request."""

    tree: str
    parent: str
    into: str
    title: str
    message: str  # the commit's
    body: str
    short_body: str  # fits in a link
    draft: bool = False
    adds_to_branch: bool = False  # `parent` is the branch's own tip


@dataclass(frozen=True)
class Delivery:
    """What came of an offer, and the note that says so."""

    note: Markdown
    commit: str = ""  # on the server, holding the change; empty if the push did not happen
    pull: Pull | None = None


class Branch:
    """The bot's branch for one topic, such as `fix-12`, and its pull request.

    If a person has taken the branch over and its pull request is closed, the next free name is
    used: `traceback/fix-12.2`, and so on.
    """

    def __init__(self, session: Session, remote: Remote, settings: Settings, topic: str) -> None:
        self._session, self._remote, self._settings = session, remote, settings
        first = f"{settings.branch_prefix}{topic}{session.inputs.scope}"
        on_server = remote.branches(f"{first}*")
        ours = re.compile(rf"{re.escape(first)}(\.\d+)?")
        tips = {name: tip for name, tip in on_server.items() if ours.fullmatch(name)}
        if tips:
            remote.fetch(*tips.values())
        pulls = {name: self._pulls(name) for name in tips}
        in_use = (name for name in tips if any(pull.state == "open" for pull in pulls[name]))
        names = itertools.chain([first], (f"{first}.{number}" for number in itertools.count(2)))
        free = (
            name
            for name in names
            if name not in tips or commits.is_untouched(remote, name, tips[name])
        )
        self.name = next(in_use, None) or next(free)
        self.tip = tips.get(self.name, "")
        self._past = pulls.get(self.name, [])
        self.pull = next((pull for pull in self._past if pull.state == "open"), None)

    def propose(self, offer: Offer) -> Delivery:
        """Pushes the offer, and opens or updates the pull request. A person's commits are kept."""
        remote = self._remote
        if self.name in (self._session.default_branch, offer.into):
            raise UsageError(f"The bot may not push to {self.name}; change `branch-prefix`.")
        commit = self.tip if self.tip and commits.tree_of(remote, self.tip) == offer.tree else ""
        if commit and not self.pull:
            for closed in (pull for pull in self._past if pull.head.sha == commit):
                return Delivery(notice("already_closed", pull=closed), commit)
        if not commit:
            if (
                self.pull
                and not offer.adds_to_branch
                and not commits.is_untouched(remote, self.name, self.tip)
            ):
                return Delivery(notice("branch_taken_over", pull=self.pull))
            try:
                commit = self._push(offer)
            except PushRefused as refusal:
                stale = "refusing to allow" in refusal.detail
                name = "workflows_moved" if stale else "push_refused"
                return Delivery(notice(name, branch=self.name, detail=refusal.detail))
        return self._update(self.pull, offer, commit) if self.pull else self._open(offer, commit)

    def withdraw(self) -> Markdown | None:
        """Makes a draft of an earlier proposal that the latest run does not bear out."""
        if self.pull is None or not commits.is_untouched(self._remote, self.name, self.tip):
            return None
        warning, body = notice("superseded"), self.pull.body or ""
        if not body.startswith(warning):
            self._edit(self.pull, body=f"{warning}\n\n{body}"[:_BODY_LIMIT])
        self._set_draft(self.pull, True, self.pull.title.removeprefix(_UNFINISHED))
        return notice("withdrawn", pull=self.pull)

    def _push(self, offer: Offer) -> str:
        new = commits.NewCommit(
            offer.tree,
            offer.parent,
            self._session.secrets.redact(offer.message),
            sign_off=self._settings.sign_off,
            sealed_for="" if offer.adds_to_branch else self.name,
        )
        commit = commits.make_commit(self._session, self._remote, new)
        self._remote.push(commit, self.name, replacing=self.tip)
        return commit

    def _open(self, offer: Offer, commit: str, drafts: bool = True) -> Delivery:
        forge, text = self._session.forge, self._text(offer)
        wanted = {**text, "head": self.name, "base": offer.into, "draft": offer.draft and drafts}
        try:
            pull = forge.client.create(
                f"{forge.path}/pulls", wanted, Pull.model_validate, self._find
            )
        except Refused as refusal:
            detail = refusal.detail.lower()
            if "draft pull requests are not supported" in detail and drafts:
                return self._open(offer, commit, drafts=False)
            if "already exists" in detail and (existing := self._find()):
                return self._update(existing, offer, commit)
            barred = "not permitted to create or approve pull requests" in detail
            values = {"url": self._prefilled(offer), "setting": PULL_REQUEST_SETTING}
            return Delivery(
                notice("open_it_yourself", barred=barred, detail=refusal.detail, **values), commit
            )
        if offer.draft and not pull.draft:
            self._edit(pull, title=_UNFINISHED + text["title"])
        return Delivery(notice("proposed", pull=pull, draft=offer.draft), commit, pull)

    def _update(self, pull: Pull, offer: Offer, commit: str) -> Delivery:
        text = self._text(offer)
        prefix = _UNFINISHED if offer.draft and pull.title.startswith(_UNFINISHED) else ""
        self._edit(pull, title=prefix + text["title"], body=text["body"])
        is_draft = self._set_draft(pull, offer.draft, text["title"])
        return Delivery(notice("proposed", pull=pull, draft=is_draft), commit, pull)

    def _set_draft(self, pull: Pull, draft: bool, title: str) -> bool:
        """Sets the draft state through GraphQL, as REST cannot. Returns whether it is a draft."""
        if pull.draft == draft:
            return draft
        change = "convertPullRequestToDraft" if draft else "markPullRequestReadyForReview"
        query = _MUTATION.replace("CHANGE", change)
        with suppress(Refused):
            self._session.forge.client.graphql(query, id=pull.node_id)
            return draft
        if draft:
            self._edit(pull, title=_UNFINISHED + title)
        return draft or not pull.title.startswith(_UNFINISHED)

    def _text(self, offer: Offer) -> dict[str, str]:
        redact = self._session.secrets.redact
        return {"title": redact(offer.title)[:240], "body": redact(offer.body)}

    def _edit(self, pull: Pull, **fields: str) -> None:
        forge = self._session.forge
        forge.client.write("PATCH", f"{forge.path}/pulls/{pull.number}", fields)

    def _prefilled(self, offer: Offer) -> str:
        query = {"quick_pull": 1, "title": self._text(offer)["title"], "body": offer.short_body}
        branches = quote(f"{offer.into}...{self.name}")
        return f"{self._session.inputs.web_url}/compare/{branches}?{urlencode(query)}"

    def _pulls(self, name: str, state: str = "all") -> list[Pull]:
        return self._session.forge.pulls_from(self._session.inputs.repository, name, state)

    def _find(self) -> Pull | None:
        return next(iter(self._pulls(self.name, "open")), None)
