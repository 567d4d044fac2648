"""Builds a commit from a patch, and checks it against the allowed files again.

There is no work tree, so no file of the project's can run. The check is repeated here because the
job that made the patch ran untrusted code.

A commit that is alone on its branch is "sealed": a trailer in its message names its own tree. If a
person amends it, rebases it or adds to it, the seal no longer matches, and the bot will not
replace the branch.
"""

import base64
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from traceback_bot.domain.errors import Broken
from traceback_bot.github.client import ACTIONS_BOT, Forge
from traceback_bot.github.remote import Remote
from traceback_bot.github.session import Session
from traceback_bot.workspace.allowed import AllowedFiles
from traceback_bot.workspace.disk import decode
from traceback_bot.workspace.git.command import GitError, fields, line

_BOT_EMAIL = "41898282+github-actions[bot]@users.noreply.github.com"
_IDENTITY = {
    f"GIT_{role}_{field}": value
    for role in ("AUTHOR", "COMMITTER")
    for field, value in (("NAME", ACTIONS_BOT), ("EMAIL", _BOT_EMAIL))
}
_BOT = f"{ACTIONS_BOT} <{_BOT_EMAIL}>"
_SEAL, _BRANCH = "Traceback-Tree", "Traceback-Branch"
_ABSENT = "000000"  # the mode of a file on the side of a diff that lacks it
_PLAIN, _EXECUTABLE, _LINK = "100644", "100755", "120000"


@dataclass(frozen=True)
class NewCommit:
    tree: str
    parent: str
    message: str
    sign_off: bool
    sealed_for: str  # the branch whose only commit it is, which the bot may later replace; or none

    def text(self, author: str = _BOT, *, name_branch: bool = False) -> str:
        trailers = [f"{_SEAL}: {self.tree}"] if self.sealed_for else []
        trailers += [f"{_BRANCH}: {self.sealed_for}"] if self.sealed_for and name_branch else []
        trailers += [f"Signed-off-by: {author}"] if self.sign_off else []
        return "\n".join([self.message, "", *trailers]).strip() + "\n"


def tree_with_patch(remote: Remote, commit: str, patch: bytes) -> str:
    remote.git("read-tree", commit)
    try:
        remote.git("apply", "--cached", "--whitespace=nowarn", stdin=patch)
    except GitError:
        _apply_to_checked_out_text(remote, commit, patch)
    return line(remote.git("write-tree"))


def _apply_to_checked_out_text(remote: Remote, commit: str, patch: bytes) -> None:
    """Applies a CRLF patch to LF files, which is how `eol=crlf` stores them."""
    try:
        remote.git("apply", "--cached", "--whitespace=nowarn", stdin=patch.replace(b"\r\n", b"\n"))
    except GitError as error:
        problem = f"The patch does not apply to {commit[:7]} ({error.detail[:200]})"
        raise Broken("bad_patch", f"{problem}; run the job again.") from None


def tree_with_file(remote: Remote, commit: str, path: str, content: bytes) -> str:
    blob = line(remote.git("hash-object", "-w", "--stdin", stdin=content))
    remote.git("read-tree", commit)
    remote.git("update-index", "--add", "--cacheinfo", f"100644,{blob},{path}")
    return line(remote.git("write-tree"))


def refusals(
    remote: Remote, commit: str, tree: str, subfolder: str, allow: Sequence[str] | None
) -> Iterator[str]:
    """Each reason why a tree may not be pushed. With `allow` None, only tests may change.

    It judges the tree that git built, not the patch's text.
    """
    prefix = f"{subfolder}/" if subfolder else ""
    rule = _rule(remote, commit, prefix, allow or ())
    for path, old_mode, new_mode, old_blob, new_blob in _changes(remote, commit, tree):
        file = path.removeprefix(prefix)
        kept = old_mode == new_mode and old_mode in (_PLAIN, _EXECUTABLE)
        made_or_removed = {old_mode, new_mode} == {_ABSENT, _PLAIN}
        if not path.startswith(prefix):
            yield f"{path} is outside the project's folder."
        elif not (kept or made_or_removed or (old_mode, new_mode) == (_EXECUTABLE, _ABSENT)):
            yield f"{file} would be a link or a submodule, or would change its mode."
        elif allow is not None and not rule.refuse_repair(file):
            continue
        elif refusal := rule.refuse_test(file):
            yield refusal if allow is None else rule.refuse_repair(file) or refusal
        elif new_mode == _ABSENT or (kept and not _only_adds(remote, old_blob, new_blob)):
            yield f"{file} would lose part of its tests."


def _rule(remote: Remote, commit: str, prefix: str, allow: Sequence[str]) -> AllowedFiles:
    modes = {
        path.removeprefix(prefix): entry.split()[0]
        for entry, path in (
            row.split("\t", 1) for row in fields(remote.git("ls-tree", "-rz", commit))
        )
        if path.startswith(prefix)
    }

    def read(file: str) -> str | None:
        data = read_file(remote, commit, prefix + file) if file in modes else None
        return None if data is None else decode(data)

    links = [file for file, mode in modes.items() if mode == _LINK]
    return AllowedFiles.of(list(modes), read, allow, links)


def _only_adds(remote: Remote, old_blob: str, new_blob: str) -> bool:
    """Whether a file only gains text. It goes by character, as a name may join an import line."""
    old, new = (
        b"".join(remote.git("cat-file", "blob", blob).split()) for blob in (old_blob, new_blob)
    )
    rest = iter(new)
    return all(byte in rest for byte in old)


def make_commit(session: Session, remote: Remote, new: NewCommit) -> str:
    """Has GitHub make and sign the commit where it will, which is only for a bot's token."""
    if session.forge.login.endswith("[bot]"):
        try:
            return _signed_commit(session.forge, remote, new)
        except Broken as error:
            session.runner.log(f"The commit is not signed. {error.message}")
    text = new.text().encode()
    return line(remote.git("commit-tree", new.tree, "-p", new.parent, stdin=text, env=_IDENTITY))


def _signed_commit(forge: Forge, remote: Remote, new: NewCommit) -> str:
    """Makes it through the API and fetches it, so that git can push it with a lease as ever."""

    def post(kind: str, **body: object) -> Any:  # a second copy of an object does no harm
        return forge.client.write("POST", f"{forge.path}/git/{kind}", body)

    def commit(author: str) -> Any:  # GitHub signs it only if no author or committer is given
        message = new.text(author, name_branch=True)
        return post("commits", message=message, tree=new.tree, parents=[new.parent])

    entries = []
    for path, old_mode, mode, _, blob in _changes(remote, new.parent, new.tree):
        entry = {"path": path, "type": "blob", "mode": old_mode, "sha": None}  # deletes it
        if mode != _ABSENT:
            content = base64.b64encode(remote.git("cat-file", "blob", blob)).decode()
            entry |= {"mode": mode, "sha": post("blobs", content=content, encoding="base64")["sha"]}
        entries.append(entry)
    if post("trees", base_tree=tree_of(remote, new.parent), tree=entries)["sha"] != new.tree:
        raise Broken("other_tree", "GitHub built a tree other than the one that was checked.")
    made = commit(_BOT)
    if new.sign_off and (author := "{name} <{email}>".format_map(made["author"])) != _BOT:
        made = commit(author)  # an app's address is known only now
    if not made["verification"]["verified"]:
        raise Broken("unsigned", "This server does not sign what is made through its API.")
    remote.fetch(made["sha"], depth=2)  # a commit that is cut off from its parent cannot be pushed
    return str(made["sha"])


def is_untouched(remote: Remote, branch: str, tip: str) -> bool:
    """Whether a branch is as the bot left it, which is so while its tip's seal matches."""
    header, _, message = os.fsdecode(remote.git("cat-file", "commit", tip)).partition("\n\n")
    trailers = message.split("\n")
    if f"{_SEAL}: {tree_of(remote, tip)}" not in trailers:
        return False
    if re.search(rf"(?m)^committer [^<\n]*<{re.escape(_BOT_EMAIL)}>", header):
        return True
    # GitHub also commits when a person squashes another of the bot's branches into this one.
    through_the_api = re.search(r"(?m)^author .*\[bot\] <.*\ncommitter [^<\n]*<noreply@", header)
    return bool(through_the_api) and f"{_BRANCH}: {branch}" in trailers


def read_file(remote: Remote, commit: str, path: str) -> bytes | None:
    try:
        return remote.git("cat-file", "blob", f"{commit}:{path}")
    except GitError:
        return None


def tree_of(remote: Remote, commit: str) -> str:
    return line(remote.git("rev-parse", f"{commit}^{{tree}}"))


def _changes(remote: Remote, commit: str, tree: str) -> Iterator[tuple[str, ...]]:
    """Each changed path, then its old and new mode, and its old and new blob."""
    parts = iter(fields(remote.git("diff-tree", "-r", "-z", "--no-renames", commit, tree)))
    for change, path in zip(parts, parts, strict=True):
        yield path, *change.removeprefix(":").split()[:4]
