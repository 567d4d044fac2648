"""Which files a patch may change."""

import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.projects import commit_all, write_project
from tests.support.workspaces import workspace_on
from traceback_bot.domain.patch import Edit, Patch
from traceback_bot.workspace.allowed import AllowedFiles

KINDS = {
    "source": """
        shop/__init__.py shop/core.py single.py src/a/b.py shop/testing/helpers.py
        shop/test/client.py
        shop/setup.py shop/tasks.py shop/docs/render.py tools/__init__.py tools/x.py shop/contest.py
    """,
    "test": """
        tests/data.json tests/helpers.py shop/tests/util.py test/util.py testing/util.py test.py
        shop/core_test.py test_single.py conftest.py shop/conftest.py Tests/X.py check_core.py
        other/test/test_a.py other/test/util.py app/tests.py unit_tests/util.py
    """,
    "config": """
        pyproject.toml setup.py setup.cfg tox.ini pytest.ini noxfile.py tasks.py .github/x.py
        sitecustomize.py src/evil.pth requirements-dev.txt Makefile sub/setup.py .gitattributes
    """,
    "other": "README.md docs/conf.py examples/demo.py scripts/release.py shop/a.json .hidden/x.py",
}
FILES = {file: kind for kind, files in KINDS.items() for file in files.split()}
CONFIG = {"pytest.ini": "[pytest]\npython_files = check_*.py"}


def rule(*allow):
    return AllowedFiles.of(FILES, CONFIG.get, allow)


@pytest.fixture(scope="module")
def repo(tmp_path_factory):
    repo = write_project(tmp_path_factory.mktemp("allowed"), dict.fromkeys(FILES, "") | CONFIG)
    (repo / "shop/link").symlink_to("../tests")
    (repo / "shop/alias.py").symlink_to("../conftest.py")
    (repo / "up").symlink_to("..")
    commit_all(repo)
    return repo


@pytest.fixture(scope="module", params=[(), ("**",)], ids=["default", "everything"])
def workspace(request, repo):
    with workspace_on(repo, allow=request.param) as workspace:
        yield workspace


def touching(file, role="repair"):
    return Patch.of(Edit(file=file, start=0, end=0, text="#", role=role))


def test_kinds(workspace):
    assert {file: workspace.kind(file) for file in FILES} == FILES


def test_by_default_only_source_may_be_repaired():
    assert {file for file in FILES if not rule().refuse_repair(file)} == set(
        KINDS["source"].split()
    )


@pytest.mark.parametrize(
    ("allow", "file", "allowed"),
    [
        ("shop/*.py", "shop/core.py", True),
        ("./shop/", "shop/data.json", True),
        ("shop/*.py", "single.py", False),
        ("shop/", "shop/tests/util.py", False),
        ("*.py", "conftest.py", False),
        ("*", "pyproject.toml", False),
        ("pyproject.toml", "pyproject.toml", True),
        (".github/x.py", ".github/x.py", False),
    ],
)
def test_globs_replace_the_default(allow, file, allowed):
    assert (rule(allow).refuse_repair(file) is None) == allowed


def test_new_tests_go_in_test_modules_only(workspace):
    assert not workspace.forbidden(touching("tests/test_new.py", "done_test"))
    for file in ("shop/core.py", "tests/conftest.py", "tests/data.json", "shop/link/test_x.py"):
        assert workspace.forbidden(touching(file, "flagged"))
    assert workspace.forbidden(touching("test.py", "done_test") + touching("test.py"))


@pytest.mark.parametrize("file", ["shop/core.py/x.py", "shop", "shop/" + "x" * 300 + ".py"])
def test_a_name_that_cannot_be_a_file_is_refused(workspace, file):
    assert workspace.forbidden(touching(file))


PARTS = "shop tests TESTS link up .. . .git .GIT .github src core.py alias.py conftest.py new.py"
ODD = ["", "a\\..", "\0", "\n", ".g\u200cit", "git~1", ".git ", "\udcff", "setup.py"]
PATHS = st.lists(st.sampled_from(PARTS.split() + ODD), min_size=1, max_size=4).map("/".join)


@settings(max_examples=600, derandomize=True, deadline=None, database=None)
@given(file=PATHS | st.text(max_size=8).map("shop/{}.py".format))
def test_no_path_escapes(workspace, repo, file):
    assert not workspace.forbidden(touching("shop/new.py"))  # or refusing all would pass
    if workspace.forbidden(touching(file)):
        return
    # The file system, not the rule, says where the write would land.
    landed = os.path.relpath(os.path.realpath(repo / file), repo)
    assert landed == file
    assert not {"..", ".git", ".github", "conftest.py"} & {os.path.basename(landed.lower())}
    assert not {"..", ".git", ".github", "tests"} & set(landed.lower().split("/")[:-1])


@pytest.mark.parametrize(
    ("file", "why"),
    [
        ("a/../b.py", "not a plain path"),
        ("/a.py", "not a plain path"),
        ("a\\b.py", "backslash"),
        ("a\u200b.py", "invisible"),
        ("a/" * 3000 + "b.py", "too long"),
        ("a/.GIT/b.py", "belongs to git"),
        ("link/b.py", "symbolic link"),
    ],
    ids=lambda text: ascii(text[:20]),
)
def test_an_unsafe_path_is_refused_for_its_own_reason_whatever_is_allowed(file, why):
    allowed = AllowedFiles.of([file], lambda _: None, ["**"], links=["link"])
    assert why in allowed.refuse_repair(file)
    assert why in allowed.refuse_test(file)
