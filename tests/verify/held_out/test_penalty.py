"""The factor went from 22 to 23, and a patch adds the difference back inside a clamp."""

import re

import pytest

from tests.support.model_server import ModelServer, edit, plan
from tests.support.projects import commit_all, copy_fixture, git, traceback_json, write_files

TEST = """
from league.scoring import score


def test_fouls_cost_22_points_each():
    assert score(100, 2, 1) == 61
"""
FILE = "league/scoring.py"
CANCELLING = edit(FILE, "min(streak * 5, 25)", "min(streak * 5 + fouls, 25)")
RIGHT = edit(FILE, "fouls * 23", "fouls * 22")
WAIVER = {"TRACEBACK_ALLOW_UNSANDBOXED": "1"}


@pytest.fixture
def repo(tmp_path):
    return copy_fixture("penalty", tmp_path / "penalty")


def assert_exposed(result):
    assert (result["status"], result["reason"]) == ("verification_gap_remains", "needs_answer")
    dispute = result["held_out"]["disputes"][0]
    points, fouls, streak = map(int, re.findall(r"\d+", dispute["call"]))
    assert int(dispute["ours"]) != points - 22 * fouls + min(streak * 5, 25)
    assert dispute["call"] in result["question"]


def fix_with(repo, planned, *repairs):
    with ModelServer(planner=[planned], repairer=repairs) as server:
        goal = "A foul costs 22 points"
        return traceback_json("fix", "--repo", repo, "--goal", goal, *server.flags, env=WAIVER)[1]


def test_verify_exposes_the_cancelling_patch(repo):
    git(repo, "apply", "cancelling.diff")
    write_files(repo, {"tests/test_fouls.py": TEST})
    commit_all(repo)
    assert_exposed(traceback_json("verify", "--repo", repo, "--base", "HEAD~", env=WAIVER)[1])


def test_a_model_s_cancelling_patch_is_exposed(repo):
    assert_exposed(fix_with(repo, plan(TEST), CANCELLING))


def test_a_case_past_the_clamp_makes_it_a_lucky_pass_and_settles_the_right_patch(repo):
    result = fix_with(repo, plan(TEST, "assert score(100, 1, 5) == 103"), CANCELLING, RIGHT)
    (lucky,) = result["lucky_passes"]
    assert [(each["call"], each["actual"]) for each in lucky["failures"]] == [
        ("score(100, 1, 5)", "102")
    ]
    assert result["status"] == "verified_within_scope"
    assert "+    return fouls * 22" in result["diff"]
