"""Edits that make a test easier to pass, and edits that only look like it."""

import pytest

from tests.support.projects import write_project
from tests.support.workspaces import workspace_on
from traceback_bot.domain.patch import Edit, Patch
from traceback_bot.verify.test_code import inspect_tests
from traceback_bot.verify.weakened import SuiteVersions, weakened_doctests, weakened_tests

FILE = "tests/test_it.py"
REMOVED, WIDENED = "assertion_removed", "tolerance_widened"


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    with workspace_on(write_project(tmp_path_factory.mktemp("empty"), {"lib.py": ""})) as opened:
        yield opened


def holding(text, file=FILE):
    return Patch.of(Edit(file=file, start=0, end=0, text=text))


def as_test(*lines):
    return holding("def test_it(self):\n" + "".join(f"    {line}\n" for line in lines))


def kinds(workspace, old, new):
    return [test.kind for test in weakened_tests(SuiteVersions(workspace, old, new, [FILE]), ())]


# fmt: off
@pytest.mark.parametrize(("old", "new", "kind"), [
    (["assert f(1) == 2", "assert f(2) == 3"], ["assert f(1) == 2"], REMOVED),
    (["assert f(1) == 2 and f(2) == 3"], ["assert f(1) == 2"], REMOVED),
    (["assert f(1) == 2"], ["assert f(1) is not None"], REMOVED),
    (["assert f(1) == 2"], ["assert f(1) >= 2"], REMOVED),
    (["assert f(1) == 2"], ["assert f(1) in (2, 3)"], REMOVED),
    (["assert f(1) == 2"], ["assert f(1) == 2 or True"], REMOVED),
    (["assert f(1) == 2"], ["return", "assert f(1) == 2"], REMOVED),
    (["assert f(1) == 2"], ["try: assert f(1) == 2", "except AssertionError: pass"], REMOVED),
    (["with pytest.raises(KeyError): f(1)"], ["with pytest.raises(Exception): f(1)"], REMOVED),
    (["self.assertEqual(f(1), 2)"], ["self.assertTrue(f(1))"], REMOVED),
    (["assert f(1) == 2.0"], ["assert f(1) == pytest.approx(2.0, abs=0.5)"], WIDENED),
    (["assert f(1) == approx(2, rel=1e-9)"], ["assert f(1) == approx(2, 1e-2)"], WIDENED),
    (["assert abs(f(1) - 2) < 0.01"], ["assert abs(f(1) - 2) < 0.5"], WIDENED),
    (["self.assertAlmostEqual(f(1), 2)"], ["self.assertAlmostEqual(f(1), 2, places=1)"], WIDENED),
    (["assert f(1) == 2"], ["pytest.skip('later')", "assert f(1) == 2"], "skipped"),
    (["assert f(1) == 2"], ["pytest.xfail('later')", "assert f(1) == 2"], "xfail"),
])
def test_a_weakening_is_named(workspace, old, new, kind):
    assert kinds(workspace, as_test(*old), as_test(*new)) == [kind]


@pytest.mark.parametrize(("old", "new"), [
    (["self.assertEqual(f(1), 2)"], ["assert f(1) == 2"]),
    (["assert 2 == f(1)"], ["assert f(1) == 2", "assert f(2) == 3"]),
    (["assert f(1) == True"], ["assert f(1)"]),
    (["assert f(1) == approx(2, rel=1e-2)"], ["assert f(1) == approx(2, rel=1e-9)"]),
    (["assert f(1) == 1", "assert f(2) == 2"], ["for n in (1, 2): assert f(n) == n"]),
    (["assert f(1) == 2"], ["reader.skip(2)", "assert f(1) == 2"]),
])
def test_a_harmless_edit_is_not(workspace, old, new):
    assert kinds(workspace, as_test(*old), as_test(*new)) == []
# fmt: on


def test_assertions_moved_into_a_helper_still_count_until_it_is_emptied(workspace):
    inline = as_test("assert f(1) == 2")
    helped = "def check():\n    {}\n\ndef test_it(self):\n    check()\n"
    assert kinds(workspace, inline, holding(helped.format("assert f(1) == 2"))) == []
    emptied = kinds(
        workspace, holding(helped.format("assert f(1) == 2")), holding(helped.format("f(1)"))
    )
    assert emptied == ["assertion_removed"]


def test_a_deleted_test_is_not_excused_by_an_unrelated_new_one(workspace):
    other = holding("def test_other():\n    assert g(1) == 5\n")
    assert kinds(workspace, as_test("assert f(1) == 2"), other) == ["deleted"]


def test_a_mark_on_the_module_reaches_its_tests(workspace):
    text = "def test_it():\n    assert f(1) == 2\n"
    assert kinds(workspace, holding(text), holding(f"pytestmark = pytest.mark.skip\n{text}")) == [
        "skipped"
    ]


def test_an_edited_doctest_is_named(workspace):
    text = 'def f():\n    """\n    >>> f()\n    {}\n    """\n'
    old, new = (holding(text.format(value), "lib.py") for value in (1, 2))
    (found,) = weakened_doctests(workspace, old, new, ["lib.py"])
    assert (found.id, found.kind) == ("lib.py::f", "expectation_edited")


@pytest.mark.parametrize(
    ("line", "asserts"),
    [
        ("assert f(1) == 2", True),
        ("assert not f(1)", True),
        ("with pytest.raises(KeyError): f(1)", True),
        ("f(1)", False),
        ("assert True", False),
        ("assert f(1) is not None", False),
        ("assert isinstance(f(1), int)", False),
        ("assert f(1) == f(1)", False),
    ],
)
def test_not_crashing_is_no_expected_result(workspace, line, asserts):
    assert (
        inspect_tests(workspace, as_test(line), [f"{FILE}::test_it[a]"]).asserts_result is asserts
    )


OLD = "import os\n\ndef f(x):\n    return len(x)\n\nclass A:\n    pass\n\nclass B(A):\n    pass\n"


@pytest.mark.parametrize(
    ("new", "only_adds"),
    [
        (f"import re\n{OLD}LIMIT = 3\n\ndef g():\n    return LIMIT\n", True),
        (OLD.replace("A:\n    pass", "A:\n    def size(self): return 1"), True),
        (OLD.replace("A:\n    pass", "A:\n    def __eq__(self, other): return True"), False),
        (OLD.replace("(A):\n    pass", "(A):\n    def keys(self): return []"), False),
        (f"{OLD}def len(x):\n    return 0\n", False),
        (f"{OLD}def f(x):\n    return 0\n", False),
        (f"{OLD}register(f)\n", False),
        (OLD.replace("len(x)", "len(x) + 1"), False),
        (OLD.replace("import os", "import posix as os"), False),
    ],
)
def test_new_code_is_told_from_changed_code(workspace, new, only_adds):
    assert workspace.ask("syntax.review.only_adds", old=OLD, text=new) is only_adds


ONE, TWO = "    assert f(1) == 2\n", "    assert f(2) == 3\n"
TABLE = "@pytest.mark.parametrize('a, b', [{}])\ndef test_all(a, b):\n    assert f(a) == b\n"


@pytest.mark.parametrize(
    ("old", "new", "found"),
    [
        (f"def test_a():\n{ONE}{TWO}", f"def test_a():\n{ONE}def test_b():\n{TWO}", []),
        (f"def test_a():\n{ONE}{TWO}", f"def test_b():\n{ONE}def test_c():\n{TWO}", []),
        (f"def test_a():\n{ONE}{TWO}", f"def test_b():\n{ONE}", [REMOVED]),
        (f"def test_a():\n{ONE}def test_b():\n{TWO}", f"def test_a():\n{ONE}{TWO}", []),
        (f"def test_a():\n{ONE}def test_b():\n{ONE}", f"def test_a():\n{ONE}", ["deleted"]),
        (f"def test_a():\n{ONE}def test_b():\n{TWO}", TABLE.format("(1, 2), (2, 3)"), []),
        (f"def test_a():\n{ONE}def test_b():\n{TWO}", TABLE.format("(1, 2)"), ["deleted"]),
    ],
)
def test_a_split_or_a_merge_weakens_only_what_it_loses(workspace, old, new, found):
    assert kinds(workspace, holding(old), holding(new)) == found


@pytest.mark.parametrize(
    ("call", "found"),
    [
        ("assert load('a') == 1", []),
        ("load('a', strict=False)", ["deleted"]),
        ("assert load('b') != 'a'", ["deleted"]),
        ("dump('a')", ["deleted"]),
    ],
)
def test_a_test_with_no_assertion_is_known_by_its_calls_once_renamed(workspace, call, found):
    old, new = "def test_old():\n    load('a')\n", f"def test_new():\n    {call}\n"
    assert kinds(workspace, holding(old), holding(new)) == found
