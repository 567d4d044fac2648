"""`/traceback accept`: proposes a line in the committed file of accepted survivors."""

import re
from pathlib import PurePosixPath

from traceback_bot.config.accepted import ACCEPTED_FILE, with_accepted
from traceback_bot.domain.text import decode_text
from traceback_bot.github import commits
from traceback_bot.github.order import Errand
from traceback_bot.github.pull_request import Branch, Offer
from traceback_bot.github.records import Pull
from traceback_bot.github.remote import open_remote
from traceback_bot.github.session import Session
from traceback_bot.report.markdown.escape import Markdown
from traceback_bot.report.markdown.pages import notice
from traceback_bot.report.plain import one_line

_ARGUMENT = re.compile(r"`?([0-9a-fA-F]{12})`?[\s:,]+(\S.*)", re.DOTALL)


def accept(session: Session, errand: Errand) -> tuple[Markdown, Pull | None]:
    place, found = errand.place, _ARGUMENT.fullmatch(errand.command.text)
    if found is None:
        return notice("accept_needs_a_mutant"), None
    mutant, reason = found[1].lower(), one_line(session.secrets.redact(found[2]), 500)
    path = str(PurePosixPath(session.inputs.subfolder, ACCEPTED_FILE))
    settings = session.settings(place.settings_branch)
    with open_remote(session.inputs) as remote:
        remote.fetch(place.commit)
        branch = Branch(session, remote, settings, f"accept-{place.number}")
        parent = branch.tip if branch.pull else place.commit  # several may share a pull request
        stored = commits.read_file(remote, parent, path)
        old = None if stored is None else decode_text(stored, path)
        new = with_accepted(old, mutant, reason)
        if new == old:
            return notice("accepted_already", mutant=mutant, pull=branch.pull), branch.pull
        tree = commits.tree_with_file(remote, parent, path, new.encode())
        if place.into is None:
            diff = remote.git("diff-tree", "--patch", parent, tree).decode(errors="replace")
            return notice("accept_by_hand", diff=diff), None
        title, body = notice("accept_title"), notice("accept_body", number=place.number)
        delivery = branch.propose(
            Offer(
                tree=tree,
                parent=parent,
                into=place.into,
                title=title,
                message=f"{title}\n\nAsked for in #{place.number}.",
                body=body,
                short_body=body,
                adds_to_branch=branch.pull is not None,
            )
        )
    return delivery.note, delivery.pull
