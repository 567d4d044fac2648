"""The scripts that install the Action. tests/e2e/test_act.py has them install real packages."""

import os
import runpy
import shutil
import subprocess
import sys

import pytest

from tests.support.github.runner import command_for, store_run
from tests.support.github.shop import REPAIR
from tests.support.projects import ROOT

WHEELS = ROOT / ".tools/github/wheels"
INSTALLER = runpy.run_path(str(ROOT / "action/install.py"))
# Says where it is if it is new enough, and exits with the given code in place of installing.
PYTHON = """#!/bin/sh
[ "$2" = -c ] && {{ {new_enough} && echo "$0"; exit; }}
/bin/mkdir -p "$3"; exit {installs}
"""


@pytest.fixture
def choose(tmp_path):
    """Runs install.sh with these interpreters on PATH, and gives its exit code and its log."""

    def run(kinds, **variables):
        (programs := tmp_path / "bin").mkdir(exist_ok=True)
        for name in ("cat", "dirname", "rm"):
            shutil.copy(shutil.which(name), programs)
        for name, kind in kinds.items():
            new_enough = "false" if kind == "old" else "true"
            text = PYTHON.format(new_enough=new_enough, installs=int(kind == "no wheels"))
            (programs / name).write_text(text)
            (programs / name).chmod(0o755)
        env = {"PATH": programs, "RUNNER_TEMP": tmp_path, "GITHUB_OUTPUT": tmp_path / "output"}
        command = [shutil.which("bash"), ROOT / "action/install.sh"]
        ran = subprocess.run(command, env=env | variables, capture_output=True, text=True)
        return ran.returncode, ran.stdout.replace(f"{programs}/", "")

    return run


def test_the_first_python_on_path_that_works_is_used_by_every_step(choose, tmp_path):
    code, log = choose({"python3": "old", "python": "no wheels", "python3.12": "good"})
    assert (code, log.splitlines()[-1]) == (0, "Traceback runs on python3.12.")
    assert "ready=true" in (tmp_path / "output").read_text()
    assert choose({"python3": "good"}) == (0, "Traceback runs on python3.12.\n")


def test_with_none_the_action_may_download_one(choose, tmp_path):
    assert choose({"python3": "old"}) == (0, "")
    assert not (tmp_path / "output").exists()


def test_bot_python_is_the_only_one_tried(choose):
    kinds = {"python3": "good", "mine": "good", "ancient": "old"}
    code, log = choose(kinds, BOT_PYTHON="ancient", MUST_SUCCEED="true")
    assert (code, log.startswith("::error::"), "bot-python" in log) == (2, True, True)
    assert choose(kinds, BOT_PYTHON="mine") == (0, "Traceback runs on mine.\n")


def test_uv_is_sent_to_the_index_that_pip_is_set_to(tmp_path):
    (config := tmp_path / "pip.conf").write_text(
        "[global]\nindex-url = https://old.example/simple\nfind-links =\n  /a\n  /b\n"
        "[install]\nindex-url = https://mirror.example/simple\ncert = /old.pem\n"
    )
    env = {"PIP_CONFIG_FILE": config, "PIP_CERT": "/company.pem", "PIP_NO_INDEX": "1"}
    listing = subprocess.check_output([sys.executable, "-m", "pip", "config", "list"], env=env)
    options, variables = INSTALLER["as_uv_settings"](listing.decode())
    assert options[-3:] == ["--find-links=/a", "--find-links=/b", "--no-index"]
    assert variables["UV_DEFAULT_INDEX"] == "https://mirror.example/simple"
    assert variables["SSL_CERT_FILE"] == "/company.pem"


@pytest.mark.e2e
@pytest.mark.skipif(not WHEELS.exists(), reason="`make e2e` gathers the wheels")
def test_a_job_that_runs_no_tests_installs_within_five_cpu_seconds(tmp_path):
    env = {
        "PATH": os.environ["PATH"],
        "HOME": tmp_path,
        "RUNNER_TEMP": tmp_path,
        "GITHUB_OUTPUT": tmp_path / "output",
        "BOT_PYTHON": os.path.realpath(sys.executable),
        "PIP_NO_INDEX": "1",
        "PIP_FIND_LINKS": WHEELS,
    }
    before = os.times()
    log = subprocess.check_output(["bash", ROOT / "action/install.sh"], env=env, text=True)
    after = os.times()
    spent = (
        after.children_user + after.children_system - before.children_user - before.children_system
    )
    print(f"{spent:.1f} CPU seconds")
    assert ("Traceback runs on" in log, "uv did not work" in log) == (True, False)
    assert spent <= 5


def test_the_steps_that_run_no_tests_need_none_of_the_large_packages(hub, issue, tmp_path):
    left_out = set(INSTALLER["requirements"](True)) - set(INSTALLER["requirements"](False))
    assert any(name.startswith("openai") for name in left_out)
    for name in (*INSTALLER["ONLY_TO_RUN"], "pygments"):
        (tmp_path / f"{name}.py").write_text("raise ModuleNotFoundError(__name__)")
    event = hub.labelled(issue)
    store_run(hub, event, patch=REPAIR)
    for step in ("acknowledge", "publish"):
        command = command_for(hub, event, step, env={"PYTHONPATH": f"{tmp_path}:{ROOT}/bot"})
        ran = subprocess.run(**command, capture_output=True)
        assert (ran.returncode, ran.stderr) == (0, ""), ran.stdout
    assert hub.pulls[2]["html_url"] in hub.comment_on(issue)
