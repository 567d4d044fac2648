"""action.yml, the examples and the project's own workflow."""

import re
import runpy
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import pytest
import yaml

from tests.support.projects import ROOT
from traceback_bot.github.workflow import ACTION, PULL_REQUEST_SETTING, recommended_workflow

ACTION_FILE = ROOT / "action.yml"
EXAMPLES = sorted(ROOT.glob("examples/*.yml"))
WORKFLOWS = [*EXAMPLES, *ROOT.glob(".github/workflows/*.yml")]
RUN_NO_CODE = ("acknowledge", "publish", "keep-cache")


def tool(name, *arguments):
    ran = subprocess.run([Path(sys.executable).with_name(name), *arguments], capture_output=True)
    assert ran.returncode == 0, (ran.stdout + ran.stderr).decode()


def load(path):
    return yaml.safe_load(path.read_text())


def test_they_match_githubs_schemas(tmp_path):
    variant = tmp_path / "variant.yml"
    variant.write_text(recommended_workflow("poetry", label="it's", working_directory="a b"))
    tool("check-jsonschema", "--builtin-schema", "vendor.github-actions", ACTION_FILE)
    tool("check-jsonschema", "--builtin-schema", "vendor.github-workflows", *WORKFLOWS, variant)
    steps = load(variant)["jobs"]["run"]["steps"]
    assert steps[-2]["run"].startswith("cd 'a b'\npipx install poetry\n")
    assert steps[-1]["with"] == {"step": "run", "working-directory": "a b"}


def test_zizmor_finds_nothing_but_the_explained_exceptions():
    options = ("--offline", "--strict-collection", "--config", ROOT / ".github/zizmor.yml")
    tool("zizmor", *options, ACTION_FILE, *WORKFLOWS)


def test_the_examples_are_up_to_date():
    refreshed = runpy.run_path(str(ROOT / "examples/refresh.py"))["refreshed"]()
    assert refreshed and EXAMPLES
    for path, text in refreshed.items():
        assert path.read_text() == text, f"{path.name}: run `python examples/refresh.py`"


def test_only_githubs_own_actions_are_used():
    for path in (ACTION_FILE, *WORKFLOWS):
        used = re.findall(r"uses: (\S+)", path.read_text())
        assert used and all(name == ACTION or name.startswith("actions/") for name in used)


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_no_job_both_runs_code_and_can_write(path):
    for job in load(path)["jobs"].values():
        *before, ours = job["steps"]
        given = ours.get("with", {})
        assert given.keys() <= load(ACTION_FILE)["inputs"].keys()
        if given.get("step") == "run":
            assert set(job["permissions"].values()) == {"read"}
        elif path.stem != "single-job":
            assert (before, given["step"] in RUN_NO_CODE) == ([], True)


def test_inputs_never_reach_script_text_and_the_key_reaches_only_the_run():
    steps = load(ACTION_FILE)["runs"]["steps"]
    scripts = [step["run"] for step in steps if "run" in step]
    assert scripts and not [script for script in scripts if "${{" in script]
    assert [step["id"] for step in steps if "api-key" in str(step)] == ["run"]


def test_the_action_names_each_action_that_it_uses_by_its_commit():
    used = [step["uses"] for step in load(ACTION_FILE)["runs"]["steps"] if "uses" in step]
    assert len(used) == 4
    assert all(re.fullmatch(r"actions/[\w-]+@[0-9a-f]{40}", name) for name in used)
    pinned = re.findall(r"uses: (\S+)", recommended_workflow(action=f"acme/traceback@{'a' * 40}"))
    assert all(re.search(r"@[0-9a-f]{40}$", name) for name in pinned)
    assert set(pinned) & set(used)


def test_the_readmes_workflow_hears_commands_and_may_do_all_that_they_ask():
    readme = (ROOT / "README.md").read_text()
    first = yaml.safe_load(readme.partition("```yaml\n")[2].partition("```")[0])
    assert first[True]["issue_comment"] == {"types": ["created"]}  # YAML reads `on` as true
    (job,) = first["jobs"].values()
    jobs = yaml.safe_load(recommended_workflow())["jobs"]
    assert job["if"] == jobs["acknowledge"]["if"]
    assert job["permissions"] == jobs["acknowledge"]["permissions"] | jobs["publish"]["permissions"]
    assert PULL_REQUEST_SETTING in " ".join(readme.split())


def test_a_push_joins_its_concurrency_group_before_any_job_starts():
    workflow = yaml.safe_load(recommended_workflow())
    assert "github.event.pull_request.number" in workflow["concurrency"]["group"]
    assert not [job for job in workflow["jobs"].values() if "concurrency" in job]


@pytest.mark.parametrize("name", ["traceback.yml", "sharded-audit.yml"])
def test_the_cache_is_used_well_within_every_seven_days(name):
    workflow = load(ROOT / "examples" / name)
    _, cron = (entry["cron"] for entry in workflow[True]["schedule"])
    keeper, run = workflow["jobs"]["keep-cache"], workflow["jobs"]["run"]
    assert (f"== '{cron}'" in keeper["if"], f"!= '{cron}'" in run["if"]) == (True, True)
    days = [int(day) for day in cron.split()[4].split(",")]
    assert max(later - day for day, later in pairwise([*days, days[0] + 7])) <= 4
    assert keeper["steps"][-1]["with"] == run["steps"][-1]["with"] | {"step": "keep-cache"}
    assert keeper.get("strategy", {}).get("matrix") == run.get("strategy", {}).get("matrix")
