"""However the project is installed, its tests import the worktree."""

import json
import shutil
import sys
import sysconfig
import tempfile
import venv
from pathlib import Path

import _pytest
import pytest

from tests.support.projects import write_files, write_project
from tests.support.workspaces import workspace_on
from traceback_bot.domain.errors import Blocked, UsageError
from traceback_bot.domain.patch import NO_CHANGE, Edit, Patch
from traceback_bot.testrun import run_suite
from traceback_bot.workspace.project import find_project

OLD, NEW = "WHERE = 'checkout'\n", "WHERE = 'worktree'\n"
BACK_ENDS = ("bubblewrap", "landlock", "none")
# The part of setuptools' editable hook that matters.
HOOK = """
import sys
from importlib.util import spec_from_file_location
MAPPING: dict[str, str] = {mapping!r}
class Finder:
    def find_spec(name, path=None, target=None):
        if name in MAPPING:
            return spec_from_file_location(name, MAPPING[name] + "/__init__.py")
sys.meta_path.append(Finder)
"""


def make_environment(folder, with_pytest=True):
    venv.create(folder, symlinks=True)
    site = Path(sysconfig.get_path("purelib", "venv", {"base": str(folder)}))
    if with_pytest:
        (site / "pytest.pth").write_text(str(Path(_pytest.__file__).parents[1]))
    return folder / "bin" / "python", site


def by_path(site, package):
    (site / "shop.pth").write_text(str(package.parent))


def by_hook(site, package):
    (site / "__editable___shop_finder.py").write_text(HOOK.format(mapping={"shop": str(package)}))
    (site / "__editable__.shop.pth").write_text("import __editable___shop_finder")


def as_wheel(site, package):
    shutil.copytree(package, site / "shop")


def elsewhere(site, package):
    other = shutil.copytree(package, site.parents[3] / "other-checkout" / "shop")
    by_path(site, other)


def through_link(site, package):
    (link := site.parents[3] / "link").symlink_to(package.parent)
    by_hook(site, link / package.name)


STYLES = {
    "path file": ("src/shop", by_path),
    "hook": ("shop", by_hook),
    "renamed hook": ("code", by_hook),
    "renamed hook behind a link": ("code", through_link),
    "wheel": ("src/shop", as_wheel),
    "another checkout": ("shop", elsewhere),
    "not installed": ("src/shop", lambda site, package: None),
}


def contents(folder):
    return {path: path.lstat().st_mtime_ns for path in folder.rglob("*")}


def where(workspace, tree, *options):
    code = "import os; os.chdir('/'); import shop.core; print(shop.core.WHERE)"
    return workspace.spawn(tree, ["python", *options, "-c", code]).output.strip()


@pytest.mark.parametrize("sandbox", BACK_ENDS)
@pytest.mark.parametrize("style", STYLES)
def test_the_worktree_is_imported(tmp_path, style, sandbox):
    place, install = STYLES[style]
    file = f"{place}/core.py"
    repo = write_project(tmp_path / "repo", {f"{place}/__init__.py": "", file: OLD})
    python, site = make_environment(tmp_path / "env")
    install(site, repo / place)
    before = contents(tmp_path)
    with workspace_on(repo, python, sandbox=sandbox) as workspace:
        assert workspace.module_name(file) == "shop.core"
        workspace.prove_isolation([file])
        with workspace.tree(Patch.of(Edit.between(file, OLD, NEW))) as tree:
            assert where(workspace, tree) == "worktree"
            if sandbox == "bubblewrap" and style != "not installed":
                assert where(workspace, tree, "-I") == "worktree"
            elif where(workspace, tree, "-IB") == "checkout":
                assert "-I" in workspace.not_checked[0]
    assert contents(tmp_path) == before


@pytest.mark.parametrize("sandbox", BACK_ENDS)
def test_an_environment_in_the_checkout_of_a_project_in_a_subfolder(tmp_path, sandbox):
    files = {"api/src/shop/__init__.py": "", "api/src/shop/core.py": OLD, "web/app.py": ""}
    repo = write_project(tmp_path / "café au lait", files)
    python, site = make_environment(repo / "api" / ".venv")
    by_path(site, repo / "api/src/shop")
    assert find_project(repo / "api", None).python == python
    before = contents(repo)
    with workspace_on(repo / "api", python, sandbox=sandbox) as workspace:
        assert not workspace.snapshot.dirty
        assert workspace.files() == ("src/shop/__init__.py", "src/shop/core.py")
        workspace.prove_isolation(workspace.files())
        with workspace.tree(Patch.of(Edit.between("src/shop/core.py", OLD, NEW))) as tree:
            assert where(workspace, tree) == "worktree"
            if sandbox != "none":
                assert workspace.spawn(tree, ["touch", site / "planted"]).returncode
    assert contents(repo) == before


def test_a_wheels_generated_modules_come_along_but_not_deleted_ones(tmp_path):
    repo = write_project(tmp_path / "repo", {"src/shop/__init__.py": "from . import _version"})
    python, site = make_environment(tmp_path / "env")
    as_wheel(site, repo / "src/shop")
    write_files(site / "shop", {"_version.py": "", "deleted.py": ""})
    with workspace_on(repo, python) as workspace, workspace.tree() as tree:
        assert workspace.spawn(tree, ["python", "-c", "import shop"]).output == ""
        assert workspace.spawn(tree, ["python", "-c", "import shop.deleted"]).returncode


@pytest.mark.parametrize("sandbox", BACK_ENDS[:2])
def test_another_editable_project_is_importable_but_its_history_is_not(tmp_path, sandbox):
    library = write_project(tmp_path / "library", {"shop/__init__.py": "", "shop/core.py": OLD})
    (library / ".env").write_text("secret")
    python, site = make_environment(tmp_path / "env")
    by_path(site, library / "shop")
    repo = write_project(tmp_path / "repo", {"app.py": ""})
    with workspace_on(repo, python, sandbox=sandbox) as workspace, workspace.tree() as tree:
        assert where(workspace, tree) == "checkout"
        assert workspace.spawn(tree, ["cat", library / ".git/HEAD"]).returncode
        assert "secret" not in workspace.spawn(tree, ["cat", library / ".env"]).output


@pytest.mark.parametrize("sandbox", BACK_ENDS)
def test_a_hook_that_wins_over_the_worktree_blocks(tmp_path, sandbox):
    repo = write_project(tmp_path / "repo", {"shop/__init__.py": "", "shop/core.py": OLD})
    python, site = make_environment(tmp_path / "env")
    built = shutil.copytree(repo / "shop", site / "built")
    hook = HOOK.format(mapping={"shop": str(built)}).replace("append(", "insert(0, ")
    write_files(site, {"rebuilder.py": hook, "rebuilder.pth": "import rebuilder"})
    with (
        workspace_on(repo, python, sandbox=sandbox) as workspace,
        pytest.raises(Blocked) as blocked,
    ):
        workspace.prove_isolation(["shop/core.py"])
    assert blocked.value.reason == "wrong_code_imported"
    assert f"{built}/core.py" in blocked.value.message


def test_a_wheel_that_renames_its_package_blocks(tmp_path):
    repo = write_project(tmp_path / "repo", {"lib2/__init__.py": OLD})
    python, site = make_environment(tmp_path / "env")
    as_wheel(site, repo / "lib2")
    origin = json.dumps({"dir_info": {}, "url": repo.as_uri()})
    write_files(site / "s.dist-info", {"direct_url.json": origin, "RECORD": "shop/__init__.py,,"})
    with (
        workspace_on(repo, python) as workspace,
        pytest.raises(Blocked, match="installed copy of shop"),
    ):
        workspace.prove_isolation(workspace.source_files())


@pytest.mark.parametrize("sandbox", BACK_ENDS)
def test_pytest_takes_no_settings_from_above_the_state_folder(tmp_path, monkeypatch, sandbox):
    repo = write_project(tmp_path / "repo", {"test_m.py": "def test_one(): pass"})
    write_files(tmp_path / "home", {"tox.ini": "[pytest]\naddopts = --nonsense"})
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "home"))
    with workspace_on(repo, sandbox=sandbox, env=["PYTEST_DISABLE_PLUGIN_AUTOLOAD"]) as workspace:
        monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
        assert run_suite(workspace, NO_CHANGE).outcomes == {"test_m.py::test_one": "passed"}


def test_the_environments_own_sitecustomize_still_runs(tmp_path):
    repo = write_project(tmp_path / "repo", {"sitecustomize.py": "print('customised')"})
    with workspace_on(repo, sandbox="none") as workspace, workspace.tree() as tree:
        assert workspace.spawn(tree, [sys.executable, "-c", ""]).output == "customised\n"


@pytest.mark.parametrize(
    ("file", "name"),
    [
        ("src/shop/__init__.py", "shop"),
        ("src/space/inner/core.py", "space.inner.core"),
        ("extra/helper.py", "helper"),
        ("single.py", "single"),
        ("my-scripts/run.py", None),
        ("pytest.ini", None),
    ],
)
def test_module_names(make_project, file, name):
    with workspace_on(
        make_project({file: "", "pytest.ini": "[pytest]\npythonpath = extra"})
    ) as workspace:
        assert workspace.module_name(file) == name


def test_no_pytest_blocks(make_project, tmp_path):
    python, _ = make_environment(tmp_path / "env", with_pytest=False)
    with pytest.raises(Blocked) as blocked, workspace_on(make_project({}), python):
        pass
    assert blocked.value.reason == "no_pytest"


def test_a_shim_is_followed_to_its_interpreter(make_project, tmp_path):
    (shim := tmp_path / "python").write_text(f'#!/bin/sh\nexec "{sys.executable}" "$@"\n')
    shim.chmod(0o755)
    with workspace_on(make_project({"m.py": ""}), shim) as workspace:
        assert workspace.python_version == sys.version_info[:2]
        assert workspace.pytest_version == pytest.__version__
        workspace.prove_isolation(["m.py"])


@pytest.mark.parametrize(
    ("python", "message"), [("no-such-python", "no interpreter"), ("true", "does not start as")]
)
def test_a_bad_interpreter_is_a_usage_error(make_project, python, message):
    with pytest.raises(UsageError, match=message), workspace_on(make_project({}), python):
        pass


def test_a_folder_that_is_no_repository_is_a_usage_error(tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path.parent))
    with pytest.raises(UsageError, match="git init"):
        find_project(tmp_path, None)
    with pytest.raises(UsageError, match="no folder"):
        find_project(tmp_path / "absent", None)
