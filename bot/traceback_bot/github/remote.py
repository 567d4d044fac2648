"""Fetches, commits and pushes in a fresh bare repository, through GitPython.

No hook, setting or credential that a test planted in the checkout or the home folder is in reach,
and the token is never written to disk. Only GitPython's commands are used, since its objects
cannot hold a SHA-256 hash.
"""

import os
import re
import shutil
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from traceback_bot.domain.errors import Blocked, Broken, UsageError
from traceback_bot.github.client import BACKOFF
from traceback_bot.github.runner import Inputs, basic_credentials
from traceback_bot.workspace.git.command import (
    GUARDS,
    MISLEADING,
    NO_GIT,
    VARIABLES,
    GitError,
    line,
)

_PASSING_FAULT = re.compile(
    r"(error:|HTTP) (5\d\d|429)|Empty reply|Failed to connect|Couldn't connect|Could not resolve"
    r"|Connection reset|timed out|too slow|early EOF|unexpected disconnect"
)
# GitPython passes on the whole environment, and can only add to it.
_WITHOUT_MISLEADING = ("env", *(f"-u{name}" for name in sorted(MISLEADING - {"GIT_DIR"})))
_DEPTHS = (32, 256, 2048, 2**31 - 1)


class PushRefused(Broken):
    def __init__(self, detail: str) -> None:
        super().__init__("push_refused", f"The push was refused: {detail}")
        self.detail = detail


class Remote:
    """A temporary bare repository, with the workflow's repository as its remote."""

    def __init__(self, inputs: Inputs, folder: Path) -> None:
        if not shutil.which("git"):
            raise UsageError(NO_GIT)
        from git import Git  # slow to import, and most commands need no repository

        self.folder = folder
        self._git = Git(folder)
        self._git.update_environment(**VARIABLES, GIT_CONFIG_GLOBAL=os.devnull, GIT_DIR=str(folder))
        self._url = f"{inputs.web_url}.git"
        self._credentials = {
            "GIT_CONFIG_COUNT": "1",
            "GIT_CONFIG_KEY_0": f"http.{inputs.server_url}/.extraheader",
            "GIT_CONFIG_VALUE_0": f"Authorization: Basic {basic_credentials(inputs.token)}",
            "GIT_HTTP_LOW_SPEED_LIMIT": "1",
            "GIT_HTTP_LOW_SPEED_TIME": "300",
        }

    def git(
        self,
        *arguments: str,
        stdin: bytes = b"",
        env: Mapping[str, str] = {},
        accept: tuple[int, ...] = (0,),
    ) -> bytes:
        """The command's output, byte for byte. Raises GitError for a code not in `accept`."""
        with tempfile.TemporaryFile() as given:
            given.write(stdin)
            given.seek(0)
            code, output, errors = self._git.execute(
                [*_WITHOUT_MISLEADING, "git", *GUARDS, *arguments],
                istream=given,
                env=env,
                with_extended_output=True,
                with_exceptions=False,
                stdout_as_string=False,
                strip_newline_in_stdout=False,
            )
        if code not in accept:
            raise GitError(arguments[0], errors.encode(errors="replace").decode())
        return output

    def branches(self, pattern: str) -> dict[str, str]:
        """The tip of each branch on the server that matches."""
        listing = os.fsdecode(
            self._over_the_network("ls-remote", self._url, f"refs/heads/{pattern}")
        )
        rows = (row.split("\t") for row in listing.split("\n") if row)
        return {ref.removeprefix("refs/heads/"): commit for commit, ref in rows}

    def fetch(self, *commits: str, depth: int = 1) -> None:
        if not (self.folder / "HEAD").exists():  # only now is the server's kind of hash known
            kind = "sha256" if len(commits[0]) == 64 else "sha1"
            self.git("init", "--quiet", "--bare", "--template=", f"--object-format={kind}")
        wanted = [
            f"+{commit}:refs/heads/{commit[:12]}-fetched" for commit in dict.fromkeys(commits)
        ]
        options = ("--quiet", "--no-tags", "--no-recurse-submodules", f"--depth={depth}")
        self._over_the_network("fetch", *options, "--", self._url, *wanted)

    def fetch_merge_base(self, head: str, base: str) -> str:
        """Fetches two commits and returns their merge base.

        A shallow fetch can hide a better base behind a cut-off commit, so this deepens until
        no cut-off commit is newer than the answer.
        """
        for depth in _DEPTHS:
            self.fetch(head, base, depth=depth)
            found = line(self.git("merge-base", head, base, accept=(0, 1)))
            shallow = self.folder / "shallow"
            cut_off = set(shallow.read_text().split()) if shallow.exists() else set()
            if found and cut_off.isdisjoint(
                line(self.git("rev-list", head, base, f"^{found}")).split()
            ):
                return found
            if not cut_off:
                break
        raise Blocked("no_merge_base", "The branch shares no history with its base; rebase it.")

    def push(self, commit: str, branch: str, replacing: str) -> None:
        """Pushes if the branch is still at `replacing`, or, with that empty, does not exist."""
        lease = f"--force-with-lease=refs/heads/{branch}:{replacing}"
        try:
            self._over_the_network("push", lease, self._url, f"{commit}:refs/heads/{branch}")
        except GitError as error:
            raise PushRefused(error.detail) from None

    def _over_the_network(self, *arguments: str) -> bytes:
        for pause in BACKOFF:
            try:
                return self.git(*arguments, env=self._credentials)
            except GitError as error:
                if not _PASSING_FAULT.search(error.detail):
                    raise
            time.sleep(pause)
        return self.git(*arguments, env=self._credentials)


@contextmanager
def open_remote(inputs: Inputs) -> Iterator[Remote]:
    with tempfile.TemporaryDirectory(prefix="traceback-git-") as folder:
        yield Remote(inputs, Path(folder))


def branch_tip(inputs: Inputs, branch: str) -> str:
    with open_remote(inputs) as remote:
        if tip := remote.branches(branch).get(branch):
            return tip
    raise Blocked("no_branch", f"{inputs.repository} has no branch {branch}; push one.")
