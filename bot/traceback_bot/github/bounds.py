"""Holds a patch to the allowed files again: the job that made it ran untrusted code."""

from collections.abc import Iterator, Sequence

from traceback_bot.github.commits import ABSENT, changes, read_file
from traceback_bot.github.remote import Remote
from traceback_bot.workspace.allowed import AllowedFiles
from traceback_bot.workspace.encoding import decode
from traceback_bot.workspace.git.command import fields

_PLAIN, _EXECUTABLE, _LINK = "100644", "100755", "120000"


def refusals(
    remote: Remote, commit: str, tree: str, subfolder: str, allow: Sequence[str] | None
) -> Iterator[str]:
    """Judges the tree that git built, not the patch's text. With `allow` None, only tests pass."""
    prefix = f"{subfolder}/" if subfolder else ""
    rule = _rule(remote, commit, prefix, allow or ())
    for path, old_mode, new_mode, old_blob, new_blob in changes(remote, commit, tree):
        file = path.removeprefix(prefix)
        kept = old_mode == new_mode and old_mode in (_PLAIN, _EXECUTABLE)
        made_or_removed = {old_mode, new_mode} == {ABSENT, _PLAIN}
        if not path.startswith(prefix):
            yield f"{path} is outside the project's folder."
        elif not (kept or made_or_removed or (old_mode, new_mode) == (_EXECUTABLE, ABSENT)):
            yield f"{file} would be a link or a submodule, or would change its mode."
        elif allow is not None and not rule.refuse_repair(file):
            continue
        elif refusal := rule.refuse_test(file):
            yield refusal if allow is None else rule.refuse_repair(file) or refusal
        elif new_mode == ABSENT or (kept and not _only_adds(remote, old_blob, new_blob)):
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
    """By character, since a new name may join an import line that is there."""
    old, new = (
        b"".join(remote.git("cat-file", "blob", blob).split()) for blob in (old_blob, new_blob)
    )
    rest = iter(new)
    return all(byte in rest for byte in old)
