"""Builds a commit from a patch with no work tree, so that no file of the project's can run."""

import os
import re

from traceback_bot.domain.errors import Broken
from traceback_bot.github.remote import Remote
from traceback_bot.workspace.git.command import GitError, line

BOT_NAME = "github-actions[bot]"
BOT_EMAIL = "41898282+github-actions[bot]@users.noreply.github.com"
_IDENTITY = {
    f"GIT_{role}_{field}": value
    for role in ("AUTHOR", "COMMITTER")
    for field, value in (("NAME", BOT_NAME), ("EMAIL", BOT_EMAIL))
}
_SEAL = "Traceback-Tree"


def tree_with_patch(remote: Remote, commit: str, patch: bytes) -> str:
    remote.git("read-tree", commit)
    try:
        remote.git("apply", "--cached", "--whitespace=nowarn", stdin=patch)
    except GitError:
        _apply_to_checked_out_text(remote, commit, patch)
    return line(remote.git("write-tree"))


def _apply_to_checked_out_text(remote: Remote, commit: str, patch: bytes) -> None:
    """With `eol=crlf`, the patch has the line ends of a checkout and the stored file has LF."""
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


def read_file(remote: Remote, commit: str, path: str) -> bytes | None:
    try:
        return remote.git("cat-file", "blob", f"{commit}:{path}")
    except GitError:
        return None


def tree_of(remote: Remote, commit: str) -> str:
    return line(remote.git("rev-parse", f"{commit}^{{tree}}"))


def make_commit(
    remote: Remote, tree: str, parent: str, message: str, *, sealed: bool, sign_off: bool
) -> str:
    """`sealed` marks it as the only commit of its branch, which the bot may later replace."""
    trailers = [f"{_SEAL}: {tree}"] if sealed else []
    trailers += [f"Signed-off-by: {BOT_NAME} <{BOT_EMAIL}>"] if sign_off else []
    text = "\n".join([message, "", *trailers]).strip() + "\n"
    return line(remote.git("commit-tree", tree, "-p", parent, stdin=text.encode(), env=_IDENTITY))


def is_untouched(remote: Remote, tip: str) -> bool:
    """Whether a branch is as the bot left it. To amend, rebase or add to it breaks the seal."""
    commit = os.fsdecode(remote.git("cat-file", "commit", tip))
    by_the_bot = re.search(rf"(?m)^committer [^<\n]*<{re.escape(BOT_EMAIL)}>", commit)
    return bool(by_the_bot) and f"\n{_SEAL}: {tree_of(remote, tip)}\n" in commit
