"""A change answers for what its author changed, and for nothing beside it."""

import pytest

from tests.support.changes import verify
from tests.support.projects import write_project
from tests.support.workspaces import workspace_on
from traceback_bot import api
from traceback_bot.domain.patch import Edit, Patch
from traceback_bot.workspace.syntax import mutants_of_change
from traceback_probe.syntax import ops

OLD = """\
def fee(weight, express):
    if weight < 0:
        raise ValueError("bad weight")
    if express and weight > 2:
        return weight * 3
    return 5
"""


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    with workspace_on(write_project(tmp_path_factory.mktemp("empty"), {"lib.py": ""})) as opened:
        yield opened


def own(workspace, old=OLD, **new):
    """The originals of the mutants that the change answers for."""

    def version(files):
        return Patch.of(*(Edit(file=f"{f}.py", start=0, end=0, text=t) for f, t in files.items()))

    found = mutants_of_change(workspace, version({"m": old}), version(new), ["m.py", "other.py"])
    return {(each.original, each.replacement) for each in found if not each.aside}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("(weight, express)", "(\n    weight: float,\n    express: bool,\n) -> float"),
        ("express)", "express, *, zone)"),
        ("express)", "express, zone=None)"),
        ('"bad weight"', 'f"The weight {weight} is below zero"'),
    ],
)
def test_layout_types_a_parameter_and_a_message_bring_no_gap(workspace, old, new):
    assert own(workspace, m=OLD.replace(old, new)) == set()


def test_a_new_default_brings_only_its_own_mutants(workspace):
    assert own(workspace, m=OLD.replace("express)", "express, days=7)")) == {("7", "8"), ("7", "6")}


def test_a_new_operand_does_not_answer_for_the_old_ones(workspace):
    found = own(workspace, m=OLD.replace("weight > 2", "weight > 2 and weight != 9"))
    assert ("9", "10") in found
    assert not {("2", "3"), (">", ">=")} & found


def test_code_that_moved_to_another_file_is_old(workspace):
    assert own(workspace, m="from other import fee\n", other=OLD) == set()
    assert own(workspace, m="", other=OLD.replace("return 5", "return 6")) >= {("6", "7")}


def test_a_key_or_a_choice_in_an_error_is_no_message(workspace):
    found = own(workspace, m=OLD.replace('ValueError("bad weight")', 'KeyError("weight", 404)'))
    assert {('"weight"', '"XXweightXX"'), ("404", "405")} <= found


@pytest.mark.parametrize(
    ("code", "lines"),
    [
        ("if sys.version_info >= (3, 8):\n    a = 1\nelse:\n    a = 2", {2}),
        ("if sys.platform == 'no such':\n    a = 1\nelif b:\n    a = 2", {3, 4}),
        ("OLD = sys.version_info[0] < 3\nif OLD and b:\n    a = 1\nc = 2 if OLD else d", set()),
        ("if django.VERSION < (4, 2):\n    a = 1", {2}),
        ("try:\n    import fast\nexcept ImportError:\n    fast = None", set()),
        ("try:\n    load(1)\nexcept ImportError:\n    a = 2", {2, 3, 4}),
        ("if a:  # pragma: no cover\n    b = 1\nc = 2", {3}),
        ("if self.version_info > (1,):\n    a = b", {1}),
        ("if sys.platform == exit(3):\n    a = b", {1}),
    ],
)
def test_what_depends_on_the_platform_has_no_mutants(code, lines):
    assert {each["line"] for each in ops.mutants("m.py", code + "\n")["mutants"]} == lines


TESTS = """
    from m import fee

    def test_fees():
        assert fee(1, True) == 5
        assert fee(3, True) == 9
"""


def test_an_expectation_edited_with_the_fix_is_an_intended_change(make_project):
    repo = make_project({"m.py": OLD, "test_m.py": TESTS})
    change = {"m.py": OLD.replace("* 3", "* 4"), "test_m.py": TESTS.replace("== 9", "== 12")}
    result = verify(repo, change)
    assert (result.status, result.weakened_tests) == (api.Status.VERIFIED, ()), result.message
    (intended,) = result.intended_changes
    assert intended.detail == "`assert fee(3, True) == 9` became `assert fee(3, True) == 12`."


def test_an_input_edited_to_step_round_a_difference_is_not(make_project):
    repo = make_project({"m.py": OLD, "test_m.py": TESTS})
    tests = (
        TESTS.replace("(3, True) == 9", "(4, True) == 12")
        + "\n    def test_new():\n        assert fee(2.5, True) == 5\n"
    )
    result = verify(repo, {"m.py": OLD.replace("> 2", "> 3"), "test_m.py": tests})
    assert [test.kind for test in result.weakened_tests] == ["expectation_edited"]


def test_a_split_test_is_not_weakened(make_project):
    repo = make_project({"m.py": OLD, "test_m.py": TESTS})
    split = TESTS.replace("test_fees", "test_light").replace(
        "        assert fee(3", "\n    def test_heavy():\n        assert fee(3"
    )
    assert verify(repo, {"test_m.py": split}).status is api.Status.VERIFIED


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("a=a, b=b, c=c", "a=a, new=new, b=b, c=c"),
        ("a=a, b=b, c=c", "new=new, a=a, b=b, c=c"),
        ("a=a, b=b, c=c", "a=a, b=b, c=c, new=new"),
        ("a=a, new=b, c=c", "a=a, new=new, c=c"),
        ("a=a, gone=b, c=c", "a=a, new=new, c=c"),
        ("a, b, c=c", "a, b, new=new, c=c"),
    ],
)
def test_an_argument_does_not_answer_for_its_neighbours(workspace, old, new):
    function = "def f(a, b, c, new):\n    return g({})\n".format
    ((original, replacement),) = own(workspace, function(old), m=function(new))
    assert "new=new" in original and "new" not in replacement


@pytest.mark.parametrize(
    ("use", "is_a_gap"),
    [
        ("warn(text)\n    raise Refused(text)", False),
        ("error = click.UsageError(text)\n    raise error", False),
        ("warn(text)\n    return text", True),
        ("db.execute(text)", True),
        ("return locals()", True),
    ],
)
def test_a_text_that_goes_only_into_errors_is_a_message(workspace, use, is_a_gap):
    function = f"def f():\n    text = '{{}}'\n    {use}\n".format
    assert bool(own(workspace, function("no way"), m=function("no such way"))) == is_a_gap
