"""`traceback init`."""

import sys

import pytest
import yaml

from tests.support import lfs
from tests.support.projects import git, traceback, traceback_json, write_files
from traceback_bot.cli.scaffold import scaffold
from traceback_bot.config.load import CONFIG_FILE, load_settings
from traceback_bot.domain.errors import UsageError
from traceback_bot.github.workflow import PULL_REQUEST_SETTING, WORKFLOW_FILE

PROJECT = '[project]\nname = "shop"\n'
EXTRA = "[project.optional-dependencies]\ndocs = []\ntest = []\n"
PIP = "python -m pip install"


def steps(repo):
    return yaml.safe_load((repo / WORKFLOW_FILE).read_text())["jobs"]["run"]["steps"]


def install_command(repo):
    return next(step["run"] for step in steps(repo) if "run" in step).strip()


def test_it_writes_both_files_and_says_what_is_left(make_project):
    repo = make_project({"pyproject.toml": PROJECT, ".python-version": "3.10.4\n"})
    ended = traceback("init", "--repo", repo)
    assert "gh label create traceback" in ended.stdout
    assert PULL_REQUEST_SETTING in ended.stdout
    assert git(repo, "status", "--short", "-uall") == f"?? {CONFIG_FILE}\n?? {WORKFLOW_FILE}\n"
    assert {"python-version": "3.10"} in [step.get("with") for step in steps(repo)]
    code, again = traceback_json("init", "--repo", repo)
    assert (code, again["written"], again["kept"]) == (0, [], [WORKFLOW_FILE, CONFIG_FILE])


def test_the_configs_commented_lines_are_valid_settings(make_project):
    scaffold(repo := make_project({}), sys.executable, None, False)
    lines = (repo / CONFIG_FILE).read_text().splitlines()[1:]
    text = "\n".join(line.removeprefix("# ") for line in lines)
    assert load_settings(None, text=text.encode()).pytest_args == ("-m", "not slow")


@pytest.mark.parametrize(
    ("files", "ending"),
    [
        ({"m.py": ""}, f"{PIP} pytest"),
        ({"manage.py": "import click"}, f"{PIP} pytest"),
        ({"site/manage.py": "import django"}, f"{PIP} pytest\n{PIP} pytest-django"),
        ({"runtests.py": "import django", "uv.lock": ""}, "\nuv pip install pytest-django"),
        ({"pyproject.toml": PROJECT + EXTRA}, f"{PIP} --editable '.[test]' pytest"),
        ({"pyproject.toml": PROJECT + "[dependency-groups]\ndev = []"}, ". --group dev pytest"),
        ({"setup.py": "setup(extras_require={'tests': []})"}, "--editable '.[tests]' pytest"),
        ({"setup.py": "X = dict(dev=[])\nsetup(extras_require=X)"}, "--editable '.[dev]' pytest"),
        ({"setup.py": "setup(extras_require={})  # 'test': one day"}, "--editable . pytest"),
        (
            {"setup.py": "setup(", "setup.cfg": "[options.extras_require]\ntesting =\n  pytest"},
            "--editable '.[testing]' pytest",
        ),
        (
            {"requirements.txt": "", "requirements-dev.txt": ""},
            f"{PIP} --requirement requirements.txt --requirement requirements-dev.txt pytest",
        ),
        ({"pyproject.toml": "\ufeff" + PROJECT + EXTRA, "uv.lock": ""}, "uv sync --extra test"),
        ({"pyproject.toml": "[tool.poetry.group.test]"}, "poetry install --with test"),
    ],
)
def test_the_install_step_suits_the_project(make_project, files, ending):
    scaffold(repo := make_project(files), sys.executable, None, False)
    assert install_command(repo).endswith(ending)


def test_a_project_in_a_subfolder_with_its_own_label_and_action(make_project):
    repo = make_project({"api/pyproject.toml": PROJECT, CONFIG_FILE: "label: needs fix\n"})
    done = scaffold(repo / "api", sys.executable, "acme/traceback@v2", False)
    assert install_command(repo).startswith("cd api\n")
    assert steps(repo)[-1]["uses"] == "acme/traceback@v2"
    assert "label.name == 'needs fix'" in (repo / WORKFLOW_FILE).read_text()
    assert (done.kept, len(done.left_to_do)) == ([CONFIG_FILE], 3)


@pytest.mark.parametrize(("python", "image"), [("3.9", "ubuntu-24.04"), ("3.10", "ubuntu-latest")])
def test_the_tests_run_on_an_image_that_has_the_projects_python(make_project, python, image):
    scaffold(repo := make_project({".python-version": python}), None, None, False)
    assert yaml.safe_load((repo / WORKFLOW_FILE).read_text())["jobs"]["run"]["runs-on"] == image


@pytest.mark.parametrize("files", [{}, {"data.bin": ""}])
def test_the_checkout_gets_lfs_content_if_there_is_any(make_project, files):
    scaffold(repo := make_project(lfs.ATTRIBUTES | files), sys.executable, None, False)
    assert steps(repo)[0]["with"]["lfs"] == bool(files)


def test_an_edited_workflow_is_replaced_only_by_force(make_project):
    repo = make_project({WORKFLOW_FILE: "mine"})
    with pytest.raises(UsageError, match="--force"):
        scaffold(repo, sys.executable, None, False)
    assert git(repo, "status", "--short") == ""
    scaffold(repo, sys.executable, None, True)
    assert steps(repo)


def test_bad_input_writes_nothing(make_project):
    repo = make_project({})
    with pytest.raises(UsageError, match="OWNER/NAME@REF"):
        scaffold(repo, sys.executable, "a b\nrun: x", False)
    write_files(repo, {"pyproject.toml": "[broken"})
    with pytest.raises(UsageError, match="not valid TOML"):
        scaffold(repo, sys.executable, None, False)
    assert not (repo / ".github").exists()
