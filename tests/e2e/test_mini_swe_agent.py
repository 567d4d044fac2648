"""The real mini-swe-agent as the repairer, with its model scripted on loopback."""

import os
import re
import shlex

import pytest
import yaml

from tests.support.model_server import ModelServer, tool_calls
from tests.support.projects import ROOT, commit_all, copy_fixture, traceback_json, write_files

pytestmark = pytest.mark.e2e

TOOLS = ROOT / ".tools/agents/bin"


def bash(command):
    return tool_calls(("bash", {"command": command}))


def test_it_repairs_the_demo_with_the_settings_in_the_manual(tmp_path):
    if not (TOOLS / "mini").exists():
        pytest.skip("tests/e2e/install_agents.sh has not been run")
    shop = copy_fixture("shop", tmp_path / "shop")
    config = re.search(r"```yaml\n(agent: mini.*?)```", (ROOT / "docs/agents.md").read_text(), re.S)
    settings = yaml.safe_load(config[1])
    settings["agent-env"] += ["OPENAI_BASE_URL", "LITELLM_*"]
    write_files(shop, {".github/traceback.yml": yaml.safe_dump(settings)})
    commit_all(shop)

    def run_the_test(request):
        return bash(re.search(r"\S+ -m pytest [^`\n]+", request.messages[1]["content"])[0])

    script = [
        run_the_test,
        bash(shlex.join(["sed", "-i", "s/amount > 100/amount >= 100/", "shop/pricing.py"])),
        run_the_test,
        bash("echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT"),
    ]
    with ModelServer(other=script, key="scripted-key") as server:
        env = {
            "PATH": f"{os.environ['PATH']}:{TOOLS}",
            "OPENAI_API_KEY": "scripted-key",
            "OPENAI_BASE_URL": server.url,
            "MSWEA_CONFIGURED": "1",
            "MSWEA_COST_TRACKING": "ignore_errors",
            "LITELLM_LOCAL_MODEL_COST_MAP": "True",  # or it would download a price list
        }
        code, result = traceback_json("fix", "--issue", "issue.md", cwd=shop, env=env)
    assert (code, result["model_calls"]) == (0, 1), result["message"]
    assert "+    if amount >= 100:" in result["diff"]
    seen = [
        message["content"] for message in server.requests[-1].messages if message["role"] == "tool"
    ]
    assert "1 failed" in seen[0] and "failed" not in seen[2] and "passed" in seen[2]
