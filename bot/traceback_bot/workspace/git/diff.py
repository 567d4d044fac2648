"""Diffs of file contents, made by git so that they agree with what reviewers see."""

import os
import re
import tempfile
from pathlib import Path

from traceback_bot.domain.project import FileChange
from traceback_bot.workspace.git.command import git

PLAIN_DIFF = ("--no-color", "--no-ext-diff", "--no-textconv", "--text", "--inter-hunk-context=0")
_NO_USER_SETTINGS = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
_HUNK = re.compile(rb"^@@ ", re.MULTILINE)


def hunks(old: bytes | None, new: bytes | None, context: int) -> bytes:
    with tempfile.TemporaryDirectory(prefix="traceback-diff-") as name:
        folder = Path(name)
        (folder / "old").write_bytes(old or b"")
        (folder / "new").write_bytes(new or b"")
        env = {**_NO_USER_SETTINGS, "GIT_CEILING_DIRECTORIES": str(folder.parent)}
        options = ("--no-index", f"--unified={context}", *PLAIN_DIFF)
        output = git(folder, "diff", *options, "old", "new", env=env, accept=(0, 1))
    return without_headers(output)


def file_diff(path: str, old: bytes | None, new: bytes | None, executable: bool = False) -> bytes:
    """One file's part of a patch for `git apply`. None stands for a file that is absent."""
    before, after = _quoted(f"a/{path}"), _quoted(f"b/{path}")
    header = b"diff --git %s %s\n" % (before, after)
    if old is None:
        header += b"new file mode 100644\n"
    if new is None:
        header += b"deleted file mode %s\n" % (b"100755" if executable else b"100644")
    body = hunks(old, new, context=3)
    if not body:
        return header
    end = b"\t\n" if " " in path else b"\n"
    header += b"--- " + (b"/dev/null\n" if old is None else before + end)
    header += b"+++ " + (b"/dev/null\n" if new is None else after + end)
    return header + body


def file_change(file: str, old_file: str | None, deleted: bool, diff: bytes) -> FileChange:
    """Reads the lines from one file's diff, which has no context."""
    from unidiff.patch import PatchSet

    added: list[int] = []
    removed: list[int] = []
    cuts: list[int] = []
    # Under plain headers, since unidiff leaves odd names quoted; as Latin-1, which never fails.
    text = "--- old\n+++ new\n" + without_headers(diff).decode("latin-1")
    for hunk in PatchSet(text, metadata_only=True)[0]:
        removed += range(hunk.source_start, hunk.source_start + hunk.source_length)
        added += range(hunk.target_start, hunk.target_start + hunk.target_length)
        if not hunk.target_length and not deleted:
            cuts.append(hunk.target_start)
    return FileChange(
        file=file,
        old_file=old_file,
        deleted=deleted,
        added_lines=tuple(added),
        removed_lines=tuple(removed),
        cuts=tuple(cuts),
    )


def without_headers(diff: bytes) -> bytes:
    first = _HUNK.search(diff)
    return diff[first.start() :] if first else b""


def _quoted(path: str) -> bytes:
    raw = os.fsencode(path)
    escaped = re.sub(rb'["\\]', rb"\\\g<0>", raw)
    escaped = re.sub(rb"[\x00-\x1f\x7f]", lambda found: b"\\%03o" % found[0][0], escaped)
    return raw if escaped == raw else b'"%s"' % escaped
