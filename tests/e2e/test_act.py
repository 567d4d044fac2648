"""The real action.yml and example workflows, run by act against the stand-in for GitHub."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.support import lfs
from tests.support.github import shop
from tests.support.github.hub import READ_TOKEN, REPOSITORY, WRITE_TOKEN, Hub
from tests.support.github.runner import check_out
from tests.support.github.server import API, serving
from tests.support.projects import ROOT, copy_fixture
from traceback_bot.github.workflow import ACTION

TOOLS = ROOT / ".tools/github"
STAND_INS = ("setup-python@v7", *re.findall(r"actions/(\S+)", (ROOT / "action.yml").read_text()))

pytestmark = [
    pytest.mark.e2e,
    pytest.mark.skipif(not (TOOLS / "wheels").exists(), reason="`make e2e` installs act"),
]


@pytest.fixture
def hub(tmp_path):
    with serving(Hub(tmp_path, copy_fixture("shop", tmp_path / "shop"))) as running:
        check_out(running)
        (tmp_path / "action").mkdir()
        for name in ("action.yml", "constraints.txt", "pyproject.toml", "README.md", "LICENSE"):
            shutil.copy(ROOT / name, tmp_path / "action")
        ignore = shutil.ignore_patterns("__pycache__")
        for name in ("action", "bot", "fixtures/shop"):
            shutil.copytree(ROOT / name, tmp_path / "action" / name, ignore=ignore)
        yield running


def act(hub, example, event, token=WRITE_TOKEN, fails=False, **more):
    """Nothing leaves the machine: each action is local, and pip has a folder of wheels."""
    folder = hub.folder
    (folder / "event.json").write_text(json.dumps(event.payload))
    variables = {
        "GITHUB_API_URL": hub.url + API,
        "GITHUB_SERVER_URL": hub.url,
        "GITHUB_REPOSITORY": REPOSITORY,
        "GITHUB_RUN_ID": event.run_id,
        "E2E_PYTHON": os.path.realpath(sys.executable),
        "E2E_STORE": folder / "store",
        "PIP_NO_INDEX": 1,
        "PIP_FIND_LINKS": TOOLS / "wheels",
        "TRACEBACK_WORKERS": 1,
        **more,
    }
    actions = {f"actions/{n}": ROOT / "tests/e2e/actions" / n.partition("@")[0] for n in STAND_INS}
    command = [
        *(TOOLS / "bin/act", event.name, "--eventpath", folder / "event.json"),
        *("--workflows", ROOT / "examples" / example, "--platform", "ubuntu-latest=-self-hosted"),
        *("--action-offline-mode", "--no-cache-server", "--action-cache-path", folder / "act"),
        *("--artifact-server-addr", "127.0.0.1", "--cache-server-addr", "127.0.0.1"),
        *(
            "--container-daemon-socket=-",
            "--concurrent-jobs=1",
            "--secret",
            f"GITHUB_TOKEN={token}",
        ),
        *(f"--env={name}={value}" for name, value in variables.items()),
        *(f"--local-repository={name}={path}" for name, path in actions.items()),
        f"--local-repository={ACTION}={folder / 'action'}",
    ]
    environment = {"PATH": os.environ["PATH"], "HOME": folder, "ACT_DISABLE_VERSION_CHECK": "1"}
    ran = subprocess.run(
        command, cwd=folder / "workspace", env=environment, capture_output=True, text=True
    )
    print(ran.stdout, ran.stderr)
    assert bool(ran.returncode) == fails
    return ran.stdout


def jobs_in(log):
    return set(re.findall(r"/([a-z-]+) *\] \S+ +Job succeeded", log))


def result_in(hub):
    (path,) = hub.folder.glob("store/artifacts/*/*/result.json")
    return json.loads(path.read_text())


def workflow_of(hub, *steps):
    """One job, which ends with a step of the Action."""
    job = {"runs-on": "ubuntu-latest", "steps": list(steps)}
    path = hub.folder / "own.yml"
    path.write_text(yaml.safe_dump({"on": ["issues", "issue_comment"], "jobs": {"own": job}}))
    return path


def test_the_readmes_workflow_takes_prose_through_a_question_to_a_pull_request(hub, monkeypatch):
    """The repository is private and has a Git LFS file, which a test reads."""
    first = (ROOT / "README.md").read_text().partition("```yaml\n")[2].partition("```")[0]
    (workflow := hub.folder / "traceback.yml").write_text(first)
    (programs := hub.folder / "programs").mkdir()
    (programs / "git-lfs").symlink_to(TOOLS / "bin/git-lfs")
    (system := hub.folder / "gitconfig").write_text(lfs.SYSTEM_CONFIG)
    monkeypatch.setenv("PATH", f"{programs}:{os.environ['PATH']}")
    monkeypatch.setenv("GIT_CONFIG_SYSTEM", str(system))
    reads = "def test_rates():\n    assert open('rates.bin').read() == 'large'\n"
    hub.push("main", lfs.ATTRIBUTES | {"rates.bin": "large", "tests/test_rates.py": reads})
    assert "oid sha256:" in hub.file("main", "rates.bin")
    shutil.copytree(hub.desk / ".git/lfs/objects", hub.bare / "lfs/objects")
    shutil.rmtree(hub.folder / "workspace")
    check_out(hub)

    issue = hub.open_issue("No discount", "I spent exactly a hundred dollars, and paid in full.")
    act(hub, workflow, hub.labelled(issue), GIT_CONFIG_SYSTEM=system)
    question = hub.comment_on(issue)
    assert (result_in(hub)["reason"], hub.pulls) == ("no_example", {})
    assert re.search("Blocked.*`/traceback (expect|retry)", question, re.DOTALL)

    shutil.rmtree(hub.folder / "store")  # each workflow run has artifacts of its own
    answer = hub.commented(issue, "/traceback expect discounted(100) == 90")
    act(hub, workflow, answer, GIT_CONFIG_SYSTEM=system)
    pull = hub.pull(2)
    assert "Verified within scope" in pull["body"]
    assert "if amount >= 100:" in hub.file(pull["head"]["ref"], shop.PRICING)
    assert hub.file(pull["head"]["ref"], "rates.bin") == hub.file("main", "rates.bin")
    assert pull["head"]["sha"] in hub.signed
    assert pull["html_url"] in hub.comments[-1]["body"]  # a new comment, below the answer
    assert result_in(hub)["tests_passed"] == 5


def test_a_label_becomes_a_pull_request(hub):
    issue = hub.open_issue(shop.TITLE, shop.BODY)
    log = act(hub, "traceback.yml", hub.labelled(issue))
    assert jobs_in(log) == {"acknowledge", "run", "publish"}
    assert "uv did not work" not in log
    assert "Verified within scope" in hub.pulls[2]["body"]
    assert "if amount >= 100:" in hub.file("traceback/fix-1", shop.PRICING)
    assert hub.pulls[2]["html_url"] in hub.comment_on(issue)
    assert list(hub.folder.glob("store/artifacts/*/*/patch.diff"))


def test_a_command_that_needs_no_job_starts_none(hub):
    issue = hub.open_issue(shop.TITLE, shop.BODY)
    log = act(hub, "traceback.yml", hub.commented(issue, "/traceback help"))
    assert "`/traceback fix [goal]`" in hub.comment_on(issue)
    assert jobs_in(log) == {"acknowledge"}
    assert "Main Download a Python" not in log


def test_the_second_schedule_only_keeps_the_cache(hub):
    event = hub.scheduled()
    event.payload["schedule"] = "47 4 * * 2,5"
    log = act(hub, "traceback.yml", event)
    assert (jobs_in(log), "Install Traceback" in log) == ({"keep-cache"}, False)
    assert (hub.folder / "store/cache").exists()


@pytest.mark.parametrize("download", [sys.executable, "/no/python"], ids=["works", "fails"])
def test_with_no_python_on_path_one_is_downloaded_or_the_remedy_is_named(
    hub, monkeypatch, download
):
    (programs := hub.folder / "programs").mkdir()
    for program in (*Path("/usr/bin").iterdir(), *Path("/bin").iterdir()):
        if not program.name.startswith("python") and not (programs / program.name).is_symlink():
            (programs / program.name).symlink_to(program)
    monkeypatch.setenv("PATH", str(programs))
    issue, fails = hub.open_issue(shop.TITLE), download == "/no/python"
    event, workflow = hub.commented(issue, "/traceback help"), workflow_of(hub, {"uses": ACTION})
    log = act(hub, workflow, event, fails=fails, E2E_PYTHON=os.path.realpath(download))
    assert ("the bot-python input" in log, len(hub.bot_comments(issue))) == (fails, 1 - fails)


@pytest.mark.skipif(os.getuid() != 0, reason="only root can give a folder away")
def test_it_runs_as_in_a_container_whose_checkout_is_another_users(hub):
    workflow = workflow_of(
        hub,
        {"uses": "actions/checkout@v7"},
        {"run": "chown -R nobody ."},
        {"uses": ACTION, "with": {"bot-python": sys.executable, "python": sys.executable}},
    )
    issue = hub.open_issue("No discount", "It is wrong.")
    act(hub, workflow, hub.labelled(issue))
    assert result_in(hub)["reason"] == "no_example"


def test_a_forks_push_is_verified_and_a_second_workflow_posts_the_result(hub):
    number = hub.open_pull(shop.REPAIR, fork=True)
    event = hub.pushed(number, "opened")
    assert jobs_in(act(hub, "traceback.yml", event, READ_TOKEN)) == {"run", "publish"}
    assert not hub.comments
    act(hub, "fork-comments.yml", hub.completed(event))
    assert "the tests are weak" in hub.comment_on(number)
    assert hub.checks[0]["output"]["annotations"]


def test_a_sharded_audit_ends_in_one_issue(hub):
    act(hub, "sharded-audit.yml", hub.scheduled())
    shards = [json.loads(p.read_text()) for p in hub.folder.glob("store/artifacts/*/*/result.json")]
    total = sum(len(shard["audit"]["mutants"]) for shard in shards)
    assert len(shards) == 4
    assert "Mutation score" in hub.issues[1]["body"]
    assert f"of {total} mutants killed" in hub.issues[1]["body"]
    assert list(hub.folder.glob("store/cache/*/*.json"))


def test_where_uv_is_not_to_be_had_pip_installs(hub):
    wheels = hub.folder / "wheels"
    shutil.copytree(TOOLS / "wheels", wheels, ignore=shutil.ignore_patterns("uv-*"))
    event = hub.commented(issue := hub.open_issue(shop.TITLE), "/traceback help")
    assert "uv did not work" in act(hub, "traceback.yml", event, PIP_FIND_LINKS=wheels)
    assert "`/traceback fix [goal]`" in hub.comment_on(issue)
