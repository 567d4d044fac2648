"""A new test reads like its neighbours, and real pytest finds it."""

import subprocess
import sys

import pytest

from tests.support.projects import git
from tests.support.workspaces import workspace_on
from traceback_bot.domain.patch import NO_CHANGE, Edit, Patch
from traceback_bot.writing import format_patch, place_tests

SOURCE = {"calc/__init__.py": "", "calc/sums.py": "def add(a, b):\n    return a + b\n"}
CODE = 'from calc.sums import add\n\n\ndef test_joins():\n    assert add("a", "b") == "ab"\n'
OWN = "from calc.sums import add\n\n\ndef test_add():\n    assert add(1, 1) == 2\n"


@pytest.fixture
def place(make_project):
    """Applies the patch with git, runs the new tests, and gives their ids and their file."""

    def run(files, *codes, role="done_test", why=""):
        repo = make_project({**SOURCE, **files})
        patch, ids = NO_CHANGE, ()
        with workspace_on(repo) as workspace:
            for code in codes or [CODE]:
                more, new = place_tests(
                    workspace, patch, code, near="calc/sums.py", role=role, why=why
                )
                patch, ids = patch + more, ids + new
            assert ids and patch.edits
            assert all(edit.start == edit.end for edit in patch.edits)
            assert workspace.forbidden(patch) == []
            (repo / ".git/new.diff").write_bytes(workspace.diff(patch))
        git(repo, "apply", ".git/new.diff")
        command = [sys.executable, "-m", "pytest", "-v", "--disable-plugin-autoload"]
        ran = subprocess.run(command, cwd=repo, capture_output=True, text=True)
        assert ran.returncode == 0, ran.stdout
        assert all(f"{test} PASSED" in ran.stdout for test in ids), ran.stdout
        return ids, (repo / ids[0].partition("::")[0]).read_bytes().decode()

    return run


def test_it_joins_the_file_that_tests_the_module_in_that_files_style(place):
    own = "import os\n\nfrom calc import sums\n\n\ndef test_joins():\n\tassert os.sep != 'x'"
    own = own.replace("\n", "\r\n")
    ids, text = place(
        {"tests/test_sums.py": own.encode(), "tests/test_other.py": "def test_a():\n    pass\n"},
        "import re\n" + CODE.replace('"ab"', 're.escape("ab")'),
    )
    assert ids == ("tests/test_sums.py::test_joins_2",)
    assert text == (
        "import os\r\nimport re\r\n\r\n"
        "from calc import sums\r\nfrom calc.sums import add\r\n\r\n\r\n"
        "def test_joins():\r\n\tassert os.sep != 'x'\r\n\r\n\r\n"
        "def test_joins_2():\r\n\tassert add('a', 'b') == re.escape('ab')\r\n"
    )


def test_a_unittest_project_gets_methods_above_its_main_guard(place):
    own = (
        "import unittest\n\nfrom calc.sums import add\n\n\nclass Sums(unittest.TestCase):\n"
        "    def test_add(self):\n        self.assertEqual(add(1, 1), 2)\n\n\n"
        'if __name__ == "__main__":\n    unittest.main()\n'
    )
    raising = (
        "import pytest\nfrom calc.sums import add\n\n"
        "def test_mixed():\n    with pytest.raises(TypeError):\n        add(1, None)\n"
    )
    ids, text = place({"test_calc.py": own}, CODE, raising, role="flagged", why="Pins add.")
    assert ids[1] == "test_calc.py::TestSumsPinnedBehaviour::test_mixed"
    assert "pytest" not in text
    assert text.endswith(
        "class TestSumsPinnedBehaviour(unittest.TestCase):\n"
        "    # agent-written, flagged for review\n    # Pins add.\n"
        '    def test_joins(self):\n        self.assertEqual(add("a", "b"), "ab")\n\n'
        "    # agent-written, flagged for review\n    # Pins add.\n"
        "    def test_mixed(self):\n        with self.assertRaises(TypeError):\n"
        '            add(1, None)\n\n\nif __name__ == "__main__":\n    unittest.main()\n'
    )


@pytest.mark.parametrize(
    ("files", "test"),
    [
        ({}, "tests/test_sums.py::test_joins"),
        (
            {"calc/tests/__init__.py": "", "calc/tests/misc_test.py": "def test_a():\n    pass\n"},
            "calc/tests/sums_test.py::test_joins",
        ),
        (
            {"tests/test_sums.py": "import pytest\npytestmark = pytest.mark.skip\n" + OWN},
            "tests/test_sums_cases.py::test_joins",
        ),
        (
            {
                "pytest.ini": "[pytest]\ntestpaths = checks\npython_files = check_*.py\n"
                "python_functions = should_*\n",
                "checks/check_misc.py": "def should_pass():\n    pass\n",
                "examples/test_sums.py": OWN,
            },
            "checks/check_sums.py::should_joins",
        ),
    ],
    ids=["no tests", "inside the package", "a skipped file", "own conventions"],
)
def test_a_new_file_goes_where_pytest_collects_it(place, files, test):
    ids, text = place(files)
    assert ids == (test,)
    assert text == CODE.replace("test_joins", test.partition("::")[2])


def test_names_that_the_file_already_has_keep_their_meaning(place):
    own = (
        "from datetime import datetime\nfrom calc.sums import add\n\nYEAR = 1\n\n\n"
        "def test_add():\n    assert add(datetime.min.year, YEAR) == 2\n"
    )
    code = (
        "import datetime\nfrom calc.sums import add\n\nYEAR = 5\n\n"
        'def test_dates():\n    text = """a\n    b"""\n'
        '    assert add(datetime.date.min.year, YEAR) == 6 and text == "a\\n    b"\n'
    )
    _, text = place({"tests/test_sums.py": own}, code)
    assert "def test_dates():\n    import datetime\n" in text


RUFF = {"pyproject.toml": '[tool.ruff.format]\nquote-style = "single"\n'}


def test_the_projects_formatter_touches_the_new_code_alone(place):
    untidy = OWN.replace("add(1, 1)", "add( 1,1 )")
    _, text = place({**RUFF, "tests/test_sums.py": untidy}, CODE.replace(", ", ","))
    assert text == untidy + "\n\ndef test_joins():\n    assert add('a', 'b') == 'ab'\n"


def test_a_repair_is_formatted_only_in_a_file_that_was_tidy(make_project):
    files = {"tidy.py": "x = 1\n", "untidy.py": "y  =  2\nx = 1\n"}
    edits = [Edit.between(file, text, text.replace("1", "1+1")) for file, text in files.items()]
    with workspace_on(make_project({**RUFF, **files})) as workspace:
        patch = format_patch(workspace, NO_CHANGE, Patch.of(*edits))
        assert patch.texts(workspace.read) == {
            "tidy.py": "x = 1 + 1\n",
            "untidy.py": "y  =  2\nx = 1+1\n",
        }


@pytest.mark.parametrize(
    ("theirs", "ours", "call", "spelled"),
    [
        ("import calc", "from calc import add", "add(1, 2)", "calc.add(1, 2)"),
        ("import calc as c", "import calc", "calc.add(1, 2)", "c.add(1, 2)"),
        ("from calc import add", "import calc", "calc.add(1, 2)", "add(1, 2)"),
    ],
)
def test_it_uses_the_files_own_import(place, theirs, ours, call, spelled):
    own = f"{theirs}\n\n\ndef test_add():\n    assert {spelled}\n"
    files = {"calc/__init__.py": "from calc.sums import add\n", "tests/test_sums.py": own}
    _, text = place(files, f"import os\n{ours}\n\ndef test_three():\n    assert {call} == 3\n")
    assert text == f"{own}\n\ndef test_three():\n    assert {spelled} == 3\n"


def test_a_helper_that_the_file_has_already_is_not_added_again(place):
    helper = "def twice(x):\n    return add(x, {})\n\n\ndef test_it():\n    assert twice(2) > 2\n"
    same, other = (f"from calc.sums import add\n\n{helper.format(y)}" for y in "x5")
    _, text = place({"tests/test_sums.py": OWN}, same, same, other)
    assert (text.count("def twice("), text.count("def twice_2(")) == (1, 1)
    assert text.count("assert twice(2)") == 2


def test_a_file_that_builds_its_test_cases_in_a_function_gets_a_method(place):
    own = (
        "import unittest\n\nfrom calc.sums import add\n\n\ndef build(n):\n"
        "    class Case(unittest.TestCase):\n        def test_add(self):\n"
        "            self.assertEqual(add(n, 0), n)\n\n    return Case\n\n\nOne = build(1)\n"
    )
    ids, _ = place({"tests/test_sums.py": own})
    assert ids == ("tests/test_sums.py::TestSumsRegressions::test_joins",)
