"""Edits go through a real workspace, down to the bytes of the file."""

import contextlib

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tests.support.projects import write_project
from tests.support.workspaces import workspace_on
from traceback_bot.domain.patch import NO_CHANGE
from traceback_bot.repair.model.edits import patch_from
from traceback_bot.repair.model.listing import Sources
from traceback_bot.repair.model.look import look
from traceback_bot.repair.model.replies import Malformed

LONG_DOCSTRING = "".join(f"    Line {number}.\n" for number in range(40))
CART = f'''\
import functools

LIMIT = 100


class Cart:
    @property
    def size(self):
        return self._size

    @size.setter
    def size(self, value):
        self._size = value

    @functools.cache
    def total(self, amount):
        """What it costs."""
        if amount > LIMIT:
            return amount - 1
        return amount

    def label(self):
        return """a
b"""


def documented(amount):
    """Start.
{LONG_DOCSTRING}    """
    return amount
'''
FILES = {
    "pkg/cart.py": CART.encode(),
    "pkg/windows.py": b"\xef\xbb\xbfdef f(x):  \r\n    y = x\n\x0c\r\n    return y",
    "pkg/latin.py": b"# coding: latin-1\ndef g():\n\tif True:\n\t\treturn 'caf\xe9'\n",
    "tests/test_cart.py": "def test_nothing():\n    assert 1\n",
    ".env": "PASSWORD=hunter2\n",
}


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    with workspace_on(write_project(tmp_path_factory.mktemp("edits"), FILES)) as workspace:
        yield Sources(workspace, NO_CHANGE)


def search(file, old, new):
    return f"{file}\n<<<<<<< SEARCH\n{old}\n=======\n{new}\n>>>>>>> REPLACE\n"


def function(name, code, file="pkg/cart.py"):
    return f"{file}\n<<<<<<< FUNCTION {name}\n{code}\n>>>>>>> END\n"


def after(sources, block, file="pkg/cart.py"):
    return sources.workspace.content(file, patch_from(sources, block))


TOTAL = """def total(self, amount):
    if amount >= LIMIT:
        return amount - 1
    return amount"""


@pytest.mark.parametrize(
    "block",
    [
        search("pkg/cart.py", "        if amount > LIMIT:", "        if amount >= LIMIT:"),
        search("./pkg/cart.py", "\nif amount > LIMIT:\n", "\nif amount >= LIMIT:\n"),
        search("# File: `cart.py`", "amount > LIMIT", "amount >= LIMIT"),
        search(
            "",
            "if amount > LIMIT:\n\treturn amount - 1",
            "if amount >= LIMIT:\n\treturn amount - 1",
        ),
        search(
            "pkg/cart.py",
            "if amount > LIMIT:\n            return amount - 1",
            "if amount >= LIMIT:\n            return amount - 1",
        ),
        function("Cart.total", TOTAL),
        function("total", f"@functools.cache\n{TOTAL}"),
        TOTAL,
    ],
)
def test_every_form_of_an_edit_changes_just_the_one_line(sources, block):
    assert after(sources, block).decode() == CART.replace("> LIMIT", ">= LIMIT")


def test_new_lines_take_the_depth_of_the_file(sources):
    block = search("pkg/cart.py", "return amount - 1", "if amount:\n    amount -= 1\nreturn amount")
    new = "if amount:\n                amount -= 1\n            return amount"
    assert after(sources, block).decode() == CART.replace("return amount - 1", new)


def test_one_block_edits_several_files_and_keeps_their_bytes(sources):
    block = (
        search("pkg/windows.py", "def f(x):\n    y = x", "def f(x):\n    x += 1\n    y = x")
        + search("", "    return y", "    y += 1\n    return -y")
        + search("pkg/latin.py", "    return 'café'", "    if g:\n        return 'thé'")
        + search("pkg/new.py", "", "VALUE = 1")
    )
    patch = patch_from(sources, block)
    assert {file: sources.workspace.content(file, patch) for file in patch.files} == {
        "pkg/windows.py": b"\xef\xbb\xbfdef f(x):  \r\n    x += 1\r\n    y = x\n\x0c\r\n"
        b"    y += 1\r\n    return -y",
        "pkg/latin.py": b"# coding: latin-1\ndef g():\n\tif True:\n\t\tif g:\n"
        b"\t\t\treturn 'th\xe9'\n",
        "pkg/new.py": b"VALUE = 1\n",
    }


def test_a_whole_function_takes_the_tabs_of_the_file(sources):
    block = function("g", "def g():\n    if False:\n        return 'café'", "pkg/latin.py")
    assert after(sources, block, "pkg/latin.py") == FILES["pkg/latin.py"].replace(b"True", b"False")


def test_a_setter_is_told_from_its_property(sources):
    block = function("Cart.size", "@size.setter\ndef size(self, value):\n    self._size = -value")
    assert after(sources, block).decode() == CART.replace("= value", "= -value")


def test_moving_a_function_leaves_its_strings_alone(sources):
    block = function("label", 'def label(self):\n    return 2 * """a\nb"""')
    assert after(sources, block).decode() == CART.replace('return """a', 'return 2 * """a')


@pytest.mark.parametrize("docstring", ["", '"""Start."""', '"""Start.\n    [...]\n    """'])
def test_a_docstring_that_was_shown_abridged_is_not_lost(sources, docstring):
    code = f"def documented(amount):\n    {docstring}\n    return -amount".replace("\n    \n", "\n")
    expected = CART.removesuffix("amount\n") + "-amount\n"
    assert after(sources, function("documented", code)).decode() == expected


@pytest.mark.parametrize(
    ("block", "problem"),
    [
        (search("pkg/cart.py", "return amount", "return 0"), "matches 2 places"),
        (
            search("pkg/cart.py", "if amount > LIMITS:", "if 1:"),
            "(?s)not found.*if amount > LIMIT:",
        ),
        (search("pkg/cart.py", "LIMIT = 100", "LIMIT = ("), "not valid Python"),
        (search("pkg/cart.py", "LIMIT = 100", "LIMIT = 100"), "change nothing"),
        (search("pkg/cart.py", "", "LIMIT = 1"), "exists already"),
        (search("pkg/gone.py", "a", "b"), "no file pkg/gone.py"),
        (search("", "return", "yield"), "Put the file's path"),
        (search("pkg/cart.py", "a", "b").removesuffix(">>>>>>> REPLACE\n"), "lacks"),
        (function("missing", "def missing():\n    pass"), "0 functions named missing"),
        (function("label", "return 1"), "from its `def` line"),
        (function("label", "def label(self):\n    [...]"), "is not code"),
        ("@@ -1 +1 @@\n-LIMIT = 100\n+LIMIT = 99\n", "holds no"),
    ],
)
def test_an_edit_that_cannot_be_placed_says_why(sources, block, problem):
    with pytest.raises(Malformed, match=problem):
        patch_from(sources, block)


@pytest.mark.parametrize(
    "block",
    [
        search("tests/test_cart.py", "assert 1", "pass"),
        search("../outside.py", "", "x = 1"),
        search("pkg/latin.py", "'café'", "'€'"),
    ],
)
def test_a_forbidden_edit_is_left_for_the_controller_to_refuse(sources, block):
    assert sources.workspace.forbidden(patch_from(sources, block))


@pytest.mark.parametrize("name", ["Cart.total", "pkg.cart.Cart.total", "cart.py::total", "total()"])
def test_looking_up_a_definition_shows_it_with_what_it_uses(sources, name):
    shown = look(sources, [name], 1000)
    assert all(text in shown for text in ("class Cart:", "return amount - 1", "LIMIT = 100"))
    assert "def label" not in shown


def test_looking_keeps_to_its_budget_and_to_source(sources):
    outline = look(sources, ["pkg/cart.py"], 120)
    assert "def documented" in outline
    assert "did not fit whole" in outline
    assert len(outline) < 600
    assert "self._size = value" in look(sources, ["= value"], 500)
    assert "hunter2" not in look(sources, [".env", "PASSWORD", "../.env"], 500)


ROWS = ["pkg/cart.py", "<<<<<<< SEARCH", "=======", ">>>>>>> REPLACE", "<<<<<<< FUNCTION total"]
ROWS += ["", "def total(self):", "@x", "    pass", "LIMIT = 100", '    """', "# c", "\tx", "pkg"]
PARTS = st.lists(st.sampled_from(ROWS), max_size=4).map("\n".join)


def test_every_accepted_edit_compiles(sources):
    compiled = set()

    @settings(derandomize=True, deadline=None, max_examples=150)
    @given(PARTS, PARTS)
    @example("LIMIT = 100", "# c")
    @example("def total(self):", "    pass")
    def check(one, other):
        for block in (search("pkg/cart.py", one, other), function("total", f"{one}\n{other}"), one):
            with contextlib.suppress(Malformed):
                patch = patch_from(sources, block)
                for file in patch.files:
                    compile(sources.workspace.read(file, patch), file, "exec")
                    compiled.add(block)

    check()
    assert search("pkg/cart.py", "LIMIT = 100", "# c") in compiled
    assert function("total", "def total(self):\n    pass") in compiled
