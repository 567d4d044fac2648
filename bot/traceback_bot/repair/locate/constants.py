"""Tables, patterns and limits are set at import, so coverage points only at what reads them."""

import re
from collections.abc import Iterable, Sequence
from functools import cache, partial

from traceback_bot.domain.outline import Definition, Suspect
from traceback_bot.repair.locate.files import Files

# A dotted path. A keyword argument, or the target of an assignment, is not read.
_PATH = re.compile(r"\.?\b[^\W\d]\w*+(?:\.\w++)*+(?!\s*=(?!=))")
_TEXT = re.compile(r"""\b[rR]?[fF][rR]?("[^"]*"|'[^']*')|("[^"]*"|'[^']*'|#.*)""")
_HEADER = re.compile(r"^[ \t]*class (\w+)\(([^)]*)\)", re.MULTILINE)
_FEW_SUBCLASSES = 4
_INHERITED = 0.9  # of the score of the line that reads it
_STEPS = 3  # a constant may be built from others

Read = dict[tuple[Definition, str, str], float]  # (reader, what stands before the dot, name)


def constants_behind(files: Files, suspects: Sequence[Suspect]) -> list[Suspect]:
    found: dict[Definition, Suspect] = {}
    readers = list(suspects)
    classes = {_owner(suspect.definition) for suspect in suspects}
    classes |= _kin(files, {suspect.definition.file for suspect in suspects}, classes)
    defining = cache(partial(_defining, files))
    for _ in range(_STEPS):
        fresh = {}
        for (reader, holder, name), score in _names_read(files, readers).items():
            for constant in _meant(defining(reader.file, name), reader, holder, classes):
                if constant not in found and constant not in fresh:
                    lines = dict.fromkeys(constant.lines, _INHERITED * score)
                    fresh[constant] = Suspect(
                        definition=constant,
                        score=_INHERITED * score,
                        lines=lines,
                        why=f"{reader.qualname} reads it",
                    )
        found.update(fresh)
        readers = list(fresh.values())
    return list(found.values())


def _owner(definition: Definition) -> str:
    return definition.qualname.split(".")[-2] if "." in definition.qualname else ""


def _kin(files: Files, where: Iterable[str], classes: set[str]) -> set[str]:
    """Their bases, and their subclasses if few: those may set what the methods read."""
    headers = [found for file in where for found in _HEADER.findall(files.text(file))]
    parents = {name: set(re.findall(r"\w+", bases)) for name, bases in headers}
    children = {name for name, bases in parents.items() if bases & classes}
    bases = {base for name in classes for base in parents.get(name, ())}
    return bases | (children if len(children) <= _FEW_SUBCLASSES else set())


def _meant(
    namesakes: list[Definition], reader: Definition, holder: str, classes: set[str]
) -> list[Definition]:
    """`classes` are those whose methods ran, and their kin."""
    if not holder:  # only a class's own body sees its attributes by a bare name
        scopes = ("", _owner(reader) if reader.kind == "constant" else "")
        return [each for each in namesakes if _owner(each) in scopes]
    attributes = [each for each in namesakes if _owner(each)]
    return (
        [each for each in attributes if _owner(each) == holder]
        or [each for each in attributes if _owner(each) in classes]
        # Of a module, or of a class whose methods did not run. A lower-case name is too common.
        or [each for each in namesakes if each.name.isupper()][:1]
    )


def _names_read(files: Files, suspects: Iterable[Suspect]) -> Read:
    """The best score first."""
    read: Read = {}
    lines = [(score, s.definition, n) for s in suspects for n, score in s.lines.items()]
    for score, reader, number in sorted(lines, key=lambda line: -line[0]):
        code = _TEXT.sub(lambda text: text[1] or '""', files.line(reader.file, number))
        # What an error message reads is not why the error was raised.
        for path in () if code.lstrip().startswith("raise ") else _PATH.findall(code):
            parts = [part or "?" for part in path.split(".")]
            for holder, name in zip(["", *parts], parts, strict=False):
                if holder or name not in reader.parameters:
                    read.setdefault((reader, holder, name), score)
    return read


def _defining(files: Files, file: str, name: str) -> list[Definition]:
    own = [each for each in files.outline(file).constants if each.name == name]
    if own or not name.isupper() or len(name) < 3:
        return own
    elsewhere = files.matching(re.compile(rf"^{re.escape(name)}\s*[:=]", re.MULTILINE))
    return [c for other in elsewhere for c in files.outline(other).constants if c.name == name]
