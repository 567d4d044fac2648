"""Chooses the file that a new test goes into, and adds the test by insertions alone."""

import ast
import re
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import count
from pathlib import PurePosixPath

from traceback_bot.domain.patch import Edit, Patch, Role
from traceback_bot.domain.proposal import FLAG
from traceback_bot.domain.text import lines_of
from traceback_bot.domain.trial import Baseline
from traceback_bot.issues.snippets import BUILTINS, callee
from traceback_bot.workspace.syntax import outline
from traceback_bot.workspace.versions import Versions
from traceback_bot.workspace.workspace import Workspace
from traceback_bot.writing.draft import (
    Conventions,
    Draft,
    as_the_file_spells_it,
    fit,
    free_name,
    in_unittest_style,
    without_copies,
)
from traceback_bot.writing.layout import Import, Layout, import_lines, imports_of, read_layout
from traceback_bot.writing.restyle import format_code, indent, reindent, requote

_Insertion = tuple[int, str]  # after this many lines, this text

# Each of these would reach a test that is added to the file, and could skip or repeat it.
_GOVERNS_WHOLE_FILE = re.compile(
    r"^pytestmark\b|^(\w+ = )?pytest\.importorskip\(|allow_module_level|^__test__\b"
    r"|^@pytest\.fixture\((?=.*autouse)(?=.*params)",
    re.MULTILINE,
)
_HAS_TESTS = re.compile(r"^\s*(async )?def \w", re.MULTILINE)


@dataclass(frozen=True)
class _HostFile:
    """The file that gets the new test."""

    file: str
    text: str  # empty for a new file
    layout: Layout
    newline: str


def place_tests(
    workspace: Workspace,
    patch: Patch,
    code: str,
    *,
    near: str | None,
    role: Role,
    why: str = "",
    baseline: Baseline | None = None,
) -> tuple[Patch, tuple[str, ...]]:
    """Returns the edits that add the tests, to go on top of `patch`, and their node ids.

    `code` holds imports, helpers and tests, and must parse. `near` is the source file under test.
    With a baseline, only a file that has passing tests is added to.
    """
    tree = ast.parse(code)
    conventions = _read_conventions(workspace)
    subject = _subject(tree, near)
    names = {callee(node) for node in ast.walk(tree) if isinstance(node, ast.Call)}
    names -= {"", "raises", "fail", "signal", "alarm", *BUILTINS}
    host = _choose_host(workspace, patch, conventions, subject, names, baseline)
    comment = f"{FLAG}\n{why}" if role == "flagged" else why
    code = without_copies(code, host.text, host.layout)
    draft = fit(as_the_file_spells_it(code, host.layout), host.layout, conventions, comment)

    def styled(text: str) -> str:
        text = reindent(requote(text + "\n", host.layout.quote), host.layout.indent)
        return format_code(workspace, text, host.file)

    insertions: list[_Insertion] = []
    if draft.methods:
        words = subject.title().replace("_", "")
        name = f"Test{words}{'PinnedBehaviour' if role == 'flagged' else 'Regressions'}"
        body = indent("\n\n".join(draft.methods))
        about = f'    """Tests of {subject}."""\n\n' * host.layout.documented
        if name in host.layout.classes:
            members = styled(f"class {name}:\n{body}").partition("\n")[2].lstrip("\n")
            insertions.append((host.layout.classes[name], f"\n{members}"))
        else:
            name = free_name(name, host.layout.names)
            draft.blocks.append(f"class {name}({_test_case(host.layout, draft)}):\n{about}{body}")
        draft.tests += [f"{name}::{method}" for method in draft.method_names]
    insertions = _place_imports(draft.imports, host) + insertions
    if draft.blocks:
        insertions.append(_place_code(styled("\n\n\n".join(draft.blocks)), host, bool(insertions)))
    return _as_patch(insertions, host, role), tuple(f"{host.file}::{t}" for t in draft.tests)


def _read_conventions(versions: Versions) -> Conventions:
    keys = ("testpaths", "python_files", "python_functions")
    return Conventions(
        **{key: tuple(words) for key in keys if (words := versions.pytest_config.words(key))}
    )


def _subject(tree: ast.Module, near: str | None) -> str:
    """The name of the module under test."""
    if near:
        path = PurePosixPath(near)
        name = path.parent.name if path.stem == "__init__" else path.stem
    else:
        own = (item for node in tree.body for item in imports_of(node) if item.group == 2)
        name = next((item.module.rpartition(".")[2] for item in own), "")
    return re.sub(r"\W", "_", name).strip("_") or "examples"


def _choose_host(
    workspace: Workspace,
    patch: Patch,
    conventions: Conventions,
    subject: str,
    names: Collection[str],
    baseline: Baseline | None,
) -> _HostFile:
    """The test file that is most about `subject` and `names`, or else a new one in its style."""
    texts = {
        file: workspace.read(file, patch) or ""
        for file in _test_files(workspace, patch, conventions, baseline)
    }
    texts = {file: text for file, text in texts.items() if _HAS_TESTS.search(text)}
    scores = _relevance(texts, subject, names)
    ranked = sorted(texts, key=lambda file: (-scores[file], file.count("/"), file))
    for file in ranked:
        text = texts[file]
        alone = len(texts) == 1 and ("/" not in file or file.endswith(("/test.py", "/tests.py")))
        fits = (scores[file] or alone) and not _GOVERNS_WHOLE_FILE.search(text)
        if fits and not _declares_encoding(text) and (layout := read_layout(workspace, text)):
            return _HostFile(file, text, layout, _newline_of(text))
    sample = texts[ranked[0]] if ranked else ""
    style = read_layout(workspace, sample) or Layout()
    habits = {"unittest", "documented", "annotated", "quote", "indent"}
    layout = Layout(**style.model_dump(include=habits))
    file = _new_file(workspace.files(patch), conventions, ranked, subject)
    return _HostFile(file, "", layout, _newline_of(sample))


def _test_files(
    versions: Versions, patch: Patch, conventions: Conventions, baseline: Baseline | None
) -> list[str]:
    files = [file for file in versions.files(patch) if file.endswith(".py")]
    if baseline is not None:
        ran = {test.partition("::")[0] for test in baseline.passed} | set(patch.files)
        return [file for file in files if file in ran and versions.kind(file) == "test"]
    roots = [root.strip("/") for root in conventions.testpaths if root != "."]
    named = [file for file in files if conventions.collects(file) or file in roots]
    return [
        file
        for file in named
        if not roots or any(_is_under(file, root) for root in roots)
        if not any(part.startswith(".") for part in file.split("/"))
    ]


def _is_under(file: str, root: str) -> bool:
    path = PurePosixPath("/", file)
    return any(part.match(f"/{root}") for part in (path, *path.parents))


def _relevance(texts: Mapping[str, str], subject: str, names: Collection[str]) -> dict[str, float]:
    """How much each test file is about the module `subject`, and the `names` that a test calls.

    A name counts for more the fewer files use it, and most in a file that is called after it.
    """
    stems = {f: re.sub(r"^tests?_|_tests?$", "", PurePosixPath(f).stem).strip("_") for f in texts}
    scores = {file: float(stem == subject) for file, stem in stems.items()}
    for name in names:
        uses = {f: len(re.findall(rf"\b{re.escape(name)}\b", text)) for f, text in texts.items()}
        users = [file for file, count in uses.items() if count]
        for file in users:
            stem = stems[file].replace("_", "")
            is_named = len(stem) > 2 and stem in name.lower().replace("_", "")
            about_it = 2 * is_named + (stems[file] == subject) + (f"def test_{name}" in texts[file])
            scores[file] += (about_it + 1 + 2 * uses[file] / (uses[file] + 10)) / len(users) ** 0.5
    return scores


def _declares_encoding(text: str) -> bool:
    """Whether it declares an encoding other than UTF-8, which might not hold the new test."""
    declared = re.match(r"(?:#.*\n)?#.*coding[:=]\s*([-\w.]+)", text)
    return bool(declared) and not re.fullmatch(r"(?i)utf[-_]?8", declared[1] if declared else "")


def _newline_of(text: str) -> str:
    return "\r\n" if text.count("\r\n") * 2 > text.count("\n") else "\n"


def _new_file(
    existing: Collection[str], conventions: Conventions, tests: list[str], subject: str
) -> str:
    folders = Counter(str(PurePosixPath(file).parent) for file in tests)
    roots = [root for root in conventions.testpaths if not re.search(r"\*|\.\w+$", root)]
    folder = folders.most_common(1)[0][0] if folders else next(iter(roots), "tests")
    # A subfolder has a topic of its own, which may not be this test's.
    folder = next((str(up) for up in PurePosixPath(folder).parents if str(up) in folders), folder)
    patterns = [rule for rule in conventions.python_files if "*" in rule] or ["test_*.py"]
    pattern = max(patterns, key=lambda rule: sum(PurePosixPath(f).match(rule) for f in tests))
    pattern = re.sub(r"^(test|check)\*", r"\1_*", PurePosixPath(pattern).name)
    # Two test modules of one name clash even when they are in different folders.
    taken = {PurePosixPath(file).name for file in existing}
    stems = (subject if n == 0 else f"{subject}_cases{n if n > 1 else ''}" for n in count())
    names = (pattern.replace("*", stem, 1).replace("*", "") for stem in stems)
    return str(PurePosixPath(folder, next(name for name in names if name not in taken)))


def _test_case(layout: Layout, draft: Draft) -> str:
    if any(line.item == Import("unittest", "TestCase") for line in layout.imports):
        return "TestCase"
    if all(line.item != Import("unittest") for line in layout.imports):
        draft.imports.append(Import("unittest"))
    return "unittest.TestCase"


def _place_imports(imports: list[Import], host: _HostFile) -> list[_Insertion]:
    """Puts each import among the file's imports of its own kind, in order."""
    header = [line for line in host.layout.imports if line.in_header]
    if not header:
        comments = re.match(r"(#.*\n)*", host.text)
        after = host.layout.header_end or (comments[0].count("\n") if comments else 0)
        above, below = ("\n", "") if after else ("", "\n\n" if host.text else "")
        return [(after, f"{above}{import_lines(imports)}\n{below}")] if imports else []
    places: dict[tuple[int, int, str, str], list[Import]] = {}
    for item in imports:
        peers = [line for line in header if line.item.group == item.group]
        peers = [line for line in peers if line.module != "__future__"]
        if item.group == 2:
            top = item.module.partition(".")[0]
            peers = [line for line in peers if line.module.partition(".")[0] == top] or peers[-1:]
        order = (bool(item.name), item.module)
        earlier = [line for line in peers if (bool(line.name), line.module) <= order]
        lower = [line for line in header if line.item.group < item.group]
        lower = lower or [line for line in header if line.module == "__future__"]
        if peers:
            place = (earlier[-1].end_line if earlier else peers[0].line - 1, item.group, "", "")
        elif lower:
            place = (lower[-1].end_line, item.group, "\n", "")
        else:
            place = (header[0].line - 1, item.group, "", "\n")
        places.setdefault(place, []).append(item)
    return [
        (line, f"{before}{import_lines(items)}\n{after}")
        for (line, _, before, after), items in sorted(places.items())
    ]


def _place_code(code: str, host: _HostFile, has_imports: bool) -> _Insertion:
    """Puts the code at the end of the file, or above its `if __name__ == "__main__"`."""
    rows = lines_of(host.text)
    after = host.layout.main_guard - 1 if host.layout.main_guard else len(rows)
    while after and not rows[after - 1].strip():
        after -= 1
    return after, ("\n\n" if after or has_imports else "") + code


def _as_patch(insertions: list[_Insertion], host: _HostFile, role: Role) -> Patch:
    rows = lines_of(host.text)
    texts: dict[int, str] = {}
    for after, text in insertions:
        texts[after] = texts.get(after, "") + text
    if len(rows) in texts and host.text[-1:] not in ("", "\n", "\r"):
        texts[len(rows)] = "\n" + texts[len(rows)]
    edits = []
    for after in sorted(texts, reverse=True):
        offset = sum(map(len, rows[:after]))
        text = texts[after].replace("\n", host.newline)
        edits.append(Edit(file=host.file, start=offset, end=offset, text=text, role=role))
    return Patch.of(*edits)


def place_beside(
    workspace: Workspace, patch: Patch, code: str, *, test: str, why: str
) -> tuple[Patch, tuple[str, ...]]:
    """Adds a flagged test right after the `test` that it was made from, whose names it may use.

    `code` is its imports and definition. Returns the edits and the node id, or nothing if `test` is
    not written in its own module, as when it is inherited.
    """
    file, *names = test.partition("[")[0].split("::")
    text = workspace.read(file, patch) or ""
    found = [d for d in outline(workspace, file, patch).functions if d.qualname == ".".join(names)]
    layout = read_layout(workspace, text)
    if not found or not layout:
        return Patch(), ()
    taken = frozenset(each.name for each in outline(workspace, file, patch).functions)
    # It is a method already, if it is to be one.
    as_it_is = layout.model_copy(update={"unittest": False, "methods": taken})
    draft = fit(code, as_it_is, _read_conventions(workspace), f"{FLAG}\n{why}")
    (function,) = draft.blocks
    name = getattr(ast.parse(function).body[0], "name", "")
    is_test_case = names[1:] and layout.unittest and names[-1] in layout.methods
    if is_test_case and (restyled := in_unittest_style(function)):
        function = restyled
        draft.imports = [item for item in draft.imports if item != Import("pytest")]
    if in_class := len(names) > 1:
        function = f"class Holder:\n{indent(function)}"
    function = reindent(requote(function + "\n", layout.quote), layout.indent)
    function = format_code(workspace, function, file)
    if in_class:
        first = lines_of(text)[found[-1].line - 1]
        margin = first[: len(first) - len(first.lstrip())].removesuffix(layout.indent)
        function = indent(function.partition("\n")[2].lstrip("\n"), margin)
    host = _HostFile(file, text, layout, _newline_of(text))
    insertion = found[-1].end_line, ("\n" if in_class else "\n\n") + function
    edits = _as_patch([*_place_imports(draft.imports, host), insertion], host, "flagged")
    return edits, ("::".join([file, *names[:-1], name]),)
