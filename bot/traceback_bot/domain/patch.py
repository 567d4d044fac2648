"""Changes to a project's files."""

from collections.abc import Callable
from typing import Literal

from traceback_bot.domain.base import Frozen

Role = Literal["repair", "done_test", "flagged"]


class Edit(Frozen):
    """Replaces the characters `start:end` of a file.

    Offsets count the decoded text, with its own line ends and without a BOM. A missing file reads
    as empty, so an edit at 0:0 creates it. `file` is a POSIX path from the project's folder.
    """

    file: str
    start: int
    end: int
    text: str
    role: Role = "repair"
    deletes_file: bool = False

    @classmethod
    def between(cls, file: str, old: str, new: str, role: Role = "repair") -> "Edit":
        """The narrowest single edit that turns `old` into `new`."""
        shortest = min(len(old), len(new))
        head = next((i for i in range(shortest) if old[i] != new[i]), shortest)
        room = shortest - head
        tail = next((i for i in range(room) if old[-1 - i] != new[-1 - i]), room)
        text = new[head : len(new) - tail]
        return cls(file=file, start=head, end=len(old) - tail, text=text, role=role)

    def apply(self, source: str) -> str:
        if not 0 <= self.start <= self.end <= len(source):
            raise ValueError(f"The edit {self.start}:{self.end} lies outside {self.file}.")
        return source[: self.start] + self.text + source[self.end :]


class Patch(Frozen):
    """A series of edits. The offsets of each count the text as the earlier ones left it."""

    edits: tuple[Edit, ...] = ()

    @classmethod
    def of(cls, *edits: Edit) -> "Patch":
        return cls(edits=edits)

    def __add__(self, later: "Patch") -> "Patch":
        return Patch(edits=self.edits + later.edits)

    def __bool__(self) -> bool:
        return bool(self.edits)

    @property
    def files(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(edit.file for edit in self.edits))

    def only(self, *roles: Role) -> "Patch":
        return Patch(edits=tuple(edit for edit in self.edits if edit.role in roles))

    def tagged(self, role: Role) -> "Patch":
        return Patch(edits=tuple(edit.model_copy(update={"role": role}) for edit in self.edits))

    def texts(self, read: Callable[[str], str | None]) -> dict[str, str | None]:
        """Each touched file's new text, or None where the file is deleted."""
        texts = {file: read(file) for file in self.files}
        for edit in self.edits:
            texts[edit.file] = None if edit.deletes_file else edit.apply(texts[edit.file] or "")
        return texts


NO_CHANGE = Patch()
