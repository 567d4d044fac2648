"""Files whose contents a report shows, before a call or after it.

A file counts only if the report's code names it. Its contents before the call become set-up, in a
temporary folder. Its contents afterwards are a result, like any other that the report looks at.
"""

import ast
import keyword
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from traceback_bot.domain.ticket import Call
from traceback_bot.issues.snippets import BUILTINS, likeness, names_used, parse, strings_in
from traceback_bot.issues.steps import Step
from traceback_bot.issues.tracebacks import crash_in

TEMPORARY_FOLDER = "tmp_path = Path(mkdtemp())"  # a test takes pytest's fixture in its place

# A pattern, because the call may stand in prose or in a session.
_PASSED = re.compile(r"""[(,=] *["']([\w./~-]{0,200}\.[A-Za-z]\w{0,9}|[A-Z][a-z]+file)["']""")
_CAT = re.compile(r"(?:\S*[$%>#] ?)?(?:cat|type) +(\S+) *(?:\n|$)")
_NAME_COMMENT = re.compile(r"# *(\S+) *\n")
_OF_A_FILE = re.compile(r"(?i)\b(file(?! ?name| ?path)|contents?)\b|^\W*(before|after)\W*$")
_BEFORE = re.compile(
    r"(?i)\b(before(?! the up)|original\w*|initial\w*|input|where|given|start\w*)\b"
)
_AFTER = re.compile(
    r"(?i)\b(contains?|contents?|holds?|looks?|ends? up|becomes?|written"
    r"|after\w*|now|file (is|to)|expected file)\b"
)
_CHANGES = re.compile(
    r"(?i)\b(writ|wrote|overwrit|rewrit|updat|chang|sav|ends? up|damag|corrupt|modif|append|after)"
)
# The sentence may name a file, and still lead to what the call gave.
_LEADS_TO_OUTPUT = re.compile(
    r"(?i)\b(get|got|output|prints?|returns?|result|gives)\b(?!.*(\w\.\w|\bfile\b|\s\W?\.\w))"
)
_READ = '.read_text().rstrip("\\n")'
_ALIKE = 0.5
_MOST_FILES = 20


@dataclass
class Files:
    named: list[str] = field(default_factory=list)  # strings in the code that may be paths
    is_about_a_change: bool = False
    contents: dict[str, str | None] = field(default_factory=dict)  # None if the code makes it

    @classmethod
    def of(cls, text: str) -> "Files":
        return cls(
            [*dict.fromkeys(_PASSED.findall(text))][:_MOST_FILES], bool(_CHANGES.search(text))
        )

    def take(
        self, text: str, lead_in: str, is_wished: bool, steps: list[Step]
    ) -> tuple[str | None, Step | None]:
        """Takes a block of output as a file's contents, if that is what it shows.

        Returns what is left to read as output, and the new step whose output it is. Nothing is left
        of a file's contents before the call.
        """
        if not self.named or crash_in(text):
            return text, None
        cat = _CAT.match(text)
        if (comment := _NAME_COMMENT.match(text)) and self._named_in(comment[1]):
            cat = comment
        name = self._named_in(cat[1] if cat else lead_in)
        if cat and name:
            text = text[cat.end() :]
        elif name and _LEADS_TO_OUTPUT.search(lead_in):
            name, lead_in = "", ""
        path = name or self.named[0]
        is_used = any(path in strings_in(step.tree) for step in steps)
        prints = bool(steps) and steps[-1].is_watched and path not in steps[-1].reads
        is_called_a_file = bool(name or (len(self.named) == 1 and _OF_A_FILE.search(lead_in)))
        if is_called_a_file and path not in self.contents and not is_wished:
            is_input = _BEFORE.search(lead_in) or (prints and cat) or not is_used
            if is_input or (prints and not _CHANGES.search(lead_in) and _AFTER.search(lead_in)):
                self.contents[path] = text + "\n" * bool(text)
                return None, None
        is_alike = likeness(text, self.contents.get(path) or "") > _ALIKE
        is_said = is_called_a_file and (cat or _AFTER.search(lead_in))
        if not is_used or not (is_said or (is_alike and self.is_about_a_change and not prints)):
            return text, None
        self.contents.setdefault(path, None)
        if path in steps[-1].reads:
            return text, None
        return text, Step("", f"Path({path!r}){_READ}", "str", reads=(path,))

    def _named_in(self, text: str) -> str:
        """The last of the files that the text names."""
        words = [word.rstrip(".").rpartition("/")[2] for word in re.findall(r"[\w./-]+", text)]
        paths = {path.rpartition("/")[2]: path for path in self.named}
        return next((paths[word] for word in reversed(words) if word in paths), "")

    def take_written(self, steps: Iterable[Step]) -> None:
        """Notes the files that the report's code writes: they go in the temporary folder too."""
        for node in (node for step in steps for node in ast.walk(step.tree)):
            match node:
                case ast.Call(func=ast.Name(id="open"), args=[path, ast.Constant(value=str(mode))]):
                    written = strings_in(path) if mode.startswith(("w", "x")) else set()
                case ast.Call(func=ast.Attribute(value=path, attr="write_text" | "write_bytes")):
                    written = strings_in(path)
                case _:
                    continue
            for name in written.intersection(self.named):
                self.contents.setdefault(name, None)


def in_a_temporary_folder(call: Call, files: Mapping[str, str | None]) -> Call:
    """The call, with each of the files that it names written first and its path filled in."""
    setup, result = parse(call.setup), parse(f"({call.expression})")
    if setup is None or result is None or TEMPORARY_FOLDER in call.setup:
        return call
    used = [path for path in files if path in strings_in(setup) | strings_in(result)]
    if not used:
        return call
    taken = {*names_used(setup), *names_used(result), *BUILTINS, *keyword.kwlist, "tmp_path"}
    variables: dict[str, str] = {}
    lines = ["from pathlib import Path", "from tempfile import mkdtemp", TEMPORARY_FOLDER]
    for path in used:
        name = PurePosixPath(path).name
        variable = re.sub(r"[^a-z\d]+", "_", name.lower()).lstrip("_0123456789")
        while not variable or variable in taken:
            variable = f"{variable}_file".lstrip("_")
        taken.add(variable)
        variables[path] = variable
        lines.append(f"{variable} = tmp_path / {name!r}")
        if (text := files[path]) is not None:
            encoding = "" if text.isascii() else ', encoding="utf-8"'
            lines.append(f"{variable}.write_text({text!r}{encoding})")
    moved = _Moved(variables)
    lines += filter(None, [ast.unparse(moved.visit(setup))])
    return Call(setup="\n".join(lines), expression=ast.unparse(moved.visit(result)))


class _Moved(ast.NodeTransformer):
    """Replaces each file's name with the variable that holds its temporary path."""

    def __init__(self, variables: Mapping[str, str]) -> None:
        self._variables = variables

    def visit_Call(self, node: ast.Call) -> ast.AST:
        match node:
            case ast.Call(func=ast.Name(id="Path"), args=[ast.Constant(value=str(path))]):
                if path in self._variables:
                    return ast.Name(self._variables[path])
        return self.generic_visit(node)

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.AST:
        return node

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        if isinstance(node.value, str) and node.value in self._variables:
            return ast.Call(ast.Name("str"), [ast.Name(self._variables[node.value])], [])
        return node


def reading_its_file(call: Call) -> Call | None:
    """Makes the call set-up, and its temporary file the result. None unless it has just one."""
    variables = re.findall(r"(?m)^(\w+) = tmp_path / ", call.setup)
    if len(variables) != 1:
        return None
    return Call(setup=f"{call.setup}\n{call.expression}", expression=variables[0] + _READ)


def file_read_by(call: Call) -> str:
    """The name of the temporary file whose contents are the call's result, if they are."""
    variable = call.expression.partition(".read_text()")[0]
    made = re.search(rf"(?m)^{re.escape(variable)} = tmp_path / ['\"](.+)['\"]$", call.setup)
    return made[1] if made else ""
