"""Starts a branch in the user's checkout, for `apply`."""

from pathlib import Path

from traceback_bot.domain.errors import UsageError
from traceback_bot.workspace.git.command import GitError, git


def check_new_branch(checkout: Path, name: str) -> None:
    try:
        git(checkout, "check-ref-format", "--branch", name)
    except GitError:
        raise UsageError(f"{name!r} cannot name a branch; give --branch another name.") from None
    if git(checkout, "rev-parse", "--verify", "--quiet", f"refs/heads/{name}", accept=(0, 1)):
        raise UsageError(f"The branch {name} exists already; give --branch another name.")


def start_branch(checkout: Path, name: str) -> None:
    """Uncommitted work, staged or not, stays as it is."""
    try:
        git(checkout, "switch", "--quiet", "--create", name)
    except GitError as error:
        raise UsageError(
            f"git could not start the branch {name} ({error.detail}); mend that, or omit --branch."
        ) from None
