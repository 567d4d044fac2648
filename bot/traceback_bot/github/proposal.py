"""Decides what becomes of a run's patch: a pull request, a diff to copy, or nothing."""

import re
from dataclasses import dataclass

from traceback_bot.config import Settings
from traceback_bot.domain.errors import Broken
from traceback_bot.domain.result import Result
from traceback_bot.domain.status import Status
from traceback_bot.github import bounds, commits
from traceback_bot.github.evidence import Outcome, refuse_secrets
from traceback_bot.github.order import Order
from traceback_bot.github.pull_request import Branch, Offer
from traceback_bot.github.records import Pull
from traceback_bot.github.remote import open_remote
from traceback_bot.github.session import Session
from traceback_bot.report.markdown.escape import Markdown, inert
from traceback_bot.report.markdown.pages import notice
from traceback_bot.report.markdown.report import Context, report


@dataclass(frozen=True)
class Proposed:
    notes: tuple[Markdown, ...] = ()
    commit: str = ""  # on the server, holding the patch
    pull: Pull | None = None
    diff: str = ""  # to show, since no branch holds it


def propose(session: Session, order: Order, outcome: Outcome) -> Proposed:
    result, place = outcome.result, order.place
    if not outcome.patch or not _stands(result):
        return _withdraw(session, order, result)
    refuse_secrets(outcome.patch, session.secrets)
    settings = session.settings(place.settings_branch)
    with open_remote(session.inputs) as remote:
        remote.fetch(place.commit)
        tree = commits.tree_with_patch(remote, place.commit, outcome.patch)
        allow = settings.allow if order.job == "fix" else None
        for refusal in bounds.refusals(remote, place.commit, tree, session.inputs.subfolder, allow):
            raise Broken(
                "out_of_bounds", f"The patch was refused, and nothing was pushed: {refusal}"
            )
        diff = outcome.patch.decode(errors="surrogateescape")
        if place.into is None or not (order.job == "fix" or order.close_gaps):
            return Proposed((notice("no_branch_to_target"),), diff=diff)
        tip = remote.branches(place.into).get(place.into)
        moved = () if tip == place.commit else (notice("base_moved", branch=place.into),)
        offer = _offer(session, order, outcome, settings, tree, moved)
        delivery = Branch(session, remote, settings, _topic(order)).propose(offer)
    notes = (delivery.note, *moved)
    return Proposed(notes, delivery.commit, delivery.pull, "" if delivery.commit else diff)


def _stands(result: Result) -> bool:
    return result.status in (Status.VERIFIED, Status.GAP) and result.reason != "evidence_against"


def _withdraw(session: Session, order: Order, result: Result) -> Proposed:
    notes = [notice("evidence_against")] if result.patch and result.status is Status.GAP else []
    if order.job == "fix" and order.place.into and result.status in (Status.GAP, Status.LIMIT):
        settings = session.settings(order.place.settings_branch)
        with open_remote(session.inputs) as remote:
            notes += filter(None, [Branch(session, remote, settings, _topic(order)).withdraw()])
    return Proposed(tuple(notes))


def _topic(order: Order) -> str:
    kind = "fix" if order.job == "fix" else "tests"
    return f"{kind}-{order.place.number}" if order.place.number else kind


def _offer(
    session: Session,
    order: Order,
    outcome: Outcome,
    settings: Settings,
    tree: str,
    notes: tuple[Markdown, ...],
) -> Offer:
    result, place = outcome.result, order.place
    closes = order.job == "fix" and place.pull is None
    link = notice("closes" if closes else "asked_in", number=place.number)
    context = Context(notes=(link, *notes) if link else notes, run_url=session.run_url)
    title = _title(order, result, settings) if order.job == "fix" else notice("tests_title")
    return Offer(
        tree=tree,
        parent=place.commit,
        into=place.into or "",
        title=title,
        message=f"{title}\n\n{notice('commit_body', result=result, link=link)}",
        body=report(result, outcome.sources, context),
        short_body=notice("short_body", result=result, link=link, run_url=session.run_url),
        draft=result.status is not Status.VERIFIED,
    )


def _title(order: Order, result: Result, settings: Settings) -> str:
    title = inert(result.title, 160)
    values = {
        "title": title or f"Repair for #{order.place.number}",
        "number": str(order.place.number),
        "status": result.status.label if result.status else "",
    }
    return re.sub(r"\{(\w+)\}", lambda found: values[found[1]], " ".join(settings.pr_title.split()))
