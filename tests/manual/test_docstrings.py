"""A docstring names only files and private names that exist."""

import ast
import re
from functools import cache

from tests.support.projects import ROOT

SOURCES = list((ROOT / "bot").rglob("*.py"))
DOCUMENTED = (ast.Module, ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)


@cache
def nodes():
    return [node for path in SOURCES for node in ast.walk(ast.parse(path.read_bytes()))]


def quoted(pattern):
    """What the docstrings hold between backticks, of that pattern."""
    texts = (ast.get_docstring(node) or "" for node in nodes() if isinstance(node, DOCUMENTED))
    return {found for text in texts for found in re.findall(f"`{pattern}`", text)}


def test_each_private_name_is_defined():
    defined = {getattr(node, field, None) for node in nodes() for field in ("id", "name", "attr")}
    named = quoted(r"(?:\w+\.)?(_[A-Za-z]\w*)")
    assert len(named) > 10
    assert named - defined == set()


def test_each_module_in_a_folder_of_ours_exists():
    paths = [path.as_posix() for path in SOURCES]
    folders = {path.parent.name for path in SOURCES}
    named = {each for each in quoted(r"(\w+/[\w/]+\.py)") if each.partition("/")[0] in folders}
    assert len(named) > 2
    assert {each for each in named if not any(p.endswith(f"/{each}") for p in paths)} == set()
