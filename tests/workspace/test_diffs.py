"""Patches as bytes and as diffs, held against git."""

import re
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.projects import git, write_files, write_project
from tests.support.workspaces import workspace_on
from traceback_bot.domain.patch import Edit, Patch
from traceback_bot.workspace.disk import decode, encode

LATIN = "# -*- coding: latin-1 -*-\nname = 'café'\n"
NAMES = ["plain.py", "a b.py", 'quo"te.py', "é.py", "-dash.py", "deep/er.py"]
LINES = [
    "a",
    "b",
    "",
    "-- x",
    "++ y",
    "@@ -1 +1 @@",
    "diff --git a b",
    "\\ z",
    "\f",
    "\u2028",
    "\r",
]
LINE = st.tuples(st.sampled_from(LINES), st.sampled_from(["\n", "\n", "\r\n"])).map("".join)
TEXT = st.none() | st.tuples(
    st.lists(LINE, max_size=8).map("".join), st.sampled_from(["", "end"])
).map("".join)


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    with workspace_on(
        write_project(tmp_path_factory.mktemp("diffs"), {"sub/keep": ""}) / "sub"
    ) as workspace:
        yield workspace


def rewriting(file, old, new):
    if new is None:
        return Patch.of(Edit(file=file, start=0, end=0, text="", deletes_file=True))
    return Patch.of(Edit.between(file, old or "", new))


def without(lines, text):
    numbered = enumerate(re.findall(r"[^\n]*\n|[^\n]+", text or ""), 1)
    return [line for number, line in numbered if number not in lines]


@settings(max_examples=80, derandomize=True, deadline=None, database=None)
@given(file=st.sampled_from(NAMES), old=TEXT, new=TEXT)
def test_diffs_and_lines_agree_with_git(workspace, tmp_path_factory, file, old, new):
    before, patch = rewriting(file, None, old), rewriting(file, old, new)
    diff = workspace.diff(patch, on=before)
    if old == new:
        assert (diff, workspace.changes(patch, on=before)) == (b"", ())
        return
    folder = tmp_path_factory.mktemp("apply")
    git(folder, "init")
    write_files(folder, {} if old is None else {f"sub/{file}": old.encode()})
    command = ["git", "apply", "--numstat", "--apply"]
    counts = subprocess.run(command, cwd=folder, input=diff, capture_output=True, check=True).stdout
    result = folder / "sub" / file
    assert (result.read_bytes().decode() if result.exists() else None) == new

    (change,) = workspace.changes(patch, on=before)
    assert without(change.added_lines, new) == without(change.removed_lines, old)
    assert counts.split()[:2] == [
        b"%d" % len(change.added_lines),
        b"%d" % len(change.removed_lines),
    ]
    assert (change.deleted, change.old_file) == (new is None, None if old is None else file)


@pytest.mark.parametrize(
    ("data", "text"),
    [
        (b"\xef\xbb\xbfname = 'caf\xc3\xa9'\r\n", "name = 'café'\r\n"),
        (LATIN.encode("latin-1"), LATIN),
        (b"#!/bin/python\n# coding=cp1252\n'\x80'\n", "#!/bin/python\n# coding=cp1252\n'€'\n"),
        ("x = 1\n# coding: latin-1\n'é'".encode(), "x = 1\n# coding: latin-1\n'é'"),
        (b"# coding: nonsense\n", "# coding: nonsense\n"),
        (b"# caf\xe9\n", "# café\n"),
    ],
)
def test_an_edit_keeps_the_files_encoding(data, text):
    assert decode(data) == text
    assert encode(text + "# more", data) == data + b"# more"


@settings(derandomize=True, deadline=None, database=None)
@given(
    st.sampled_from([b"", b"\xef\xbb\xbf", b"# coding: sjis\n", b"# coding: hex\n"]), st.binary()
)
def test_any_bytes_come_back_from_text(start, rest):
    assert encode(decode(start + rest), start + rest) == start + rest


def test_text_that_the_encoding_cannot_hold_is_refused(make_project):
    with workspace_on(make_project({"m.py": LATIN.encode("latin-1")})) as workspace:
        (refusal,) = workspace.forbidden(Patch.of(Edit.between("m.py", LATIN, LATIN + "# €")))
    assert refusal == "m.py is in latin-1, which cannot hold '€'."
