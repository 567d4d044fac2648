"""`traceback audit` and `traceback merge`, as a user runs them."""

import json
import sys

import pytest

from tests.support.projects import commit_all, git, traceback, traceback_json, write_files
from tests.support.workspaces import workspace_on
from traceback_bot import api
from traceback_bot.domain.clock import Clock
from traceback_bot.domain.mutant import Audit
from traceback_bot.domain.patch import NO_CHANGE
from traceback_bot.mutation import audit_mutants
from traceback_bot.verify.regression import take_baseline
from traceback_bot.workspace.syntax import mutants

MISSED = {">=", "101", "99"}


def audit(shop, *arguments):
    return traceback_json("audit", "--repo", shop, "--workers", 1, *arguments)


def missed(result):
    return {m["replacement"] for m in result["audit"]["mutants"] if m["verdict"] == "survived"}


def test_survivors_are_reported_in_every_format_until_they_are_accepted(shop, tmp_path):
    sarif, report = tmp_path / "out" / "audit.sarif", tmp_path / "report.json"
    code, result = audit(shop, "--sarif", sarif, "--mutation-report", report, "--fail-under", 50)
    found = result["audit"]["mutants"]
    assert (code, result["status"], missed(result)) == (0, "verification_gap_remains", MISSED)
    raised = json.loads(sarif.read_text())["runs"][0]["results"]
    places = [entry["locations"][0]["physicalLocation"] for entry in raised]
    assert [(p["artifactLocation"]["uri"], p["region"]["startLine"]) for p in places] == [
        ("prices.py", 5)
    ] * 3
    file = json.loads(report.read_text())["files"]["prices.py"]
    assert file["source"] == (shop / "prices.py").read_text()
    assert [m["status"].lower() for m in file["mutants"]] == [m["verdict"] for m in found]

    text = traceback("audit", "--repo", shop, "--fail-under", "99%")
    assert text.returncode == 1 and "is under 99%" in text.stderr
    assert "return amount >= 100" in text.stdout and "test_large" in text.stdout

    reasons = "".join(f'"{m["id"]}": any will do\n' for m in found if m["verdict"] == "survived")
    write_files(shop, {".github/traceback-accepted.yml": reasons})
    code, result = audit(shop, "--sarif", sarif)
    assert (code, result["status"]) == (0, "verified_within_scope")
    assert result["audit"]["cached"] == len(found)
    assert json.loads(sarif.read_text())["runs"][0]["results"] == []


def test_shards_merge_into_the_whole_and_a_missing_one_is_told(shop):
    runs = [audit(shop, "--shard", f"{number}/2")[1] for number in (1, 2)]
    code, merged = traceback_json("merge", *(run["run"] for run in runs))
    with workspace_on(shop) as workspace:
        whole = [mutant.id for mutant in mutants(workspace, NO_CHANGE, ["prices.py"])]
    assert [mutant["id"] for mutant in merged["audit"]["mutants"]] == whole
    assert (code, missed(merged)) == (1, MISSED)

    code, half = traceback_json("merge", runs[0]["run"], "--fail-under", 0)
    assert (code, half["audit"]["missing_shards"]) == (1, [2])

    write_files(shop, {"tests/test_more.py": "def test_more():\n    assert True\n"})
    other = audit(shop, "--shard", "2/2")[1]
    refused = traceback("merge", runs[0]["run"], other["run"])
    assert refused.returncode == 2 and "not of one audit" in refused.stderr


def test_a_diff_audit_takes_changed_lines_from_the_merge_base_and_confirms(shop):
    source = (shop / "prices.py").read_text()
    git(shop, "branch", "work")
    write_files(shop, {"prices.py": source.replace("net + 20", "20 + net")})
    commit_all(shop, "Only on main")
    git(shop, "switch", "--quiet", "work")
    write_files(shop, {"prices.py": source.replace("100", "200")})
    code, result = audit(shop, "--base", "main")
    found = result["audit"]["mutants"]
    assert (code, {mutant["line"] for mutant in found}) == (1, {5})
    assert missed(result) == {">=", "201", "199"}
    assert all(mutant["confirmed"] for mutant in found if mutant["verdict"] == "survived")


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["price.py"], "did you mean prices.py?"),
        (["tests"], "name the code, not its tests"),
        (["--shard", "3/2"], "I from 1 to N"),
        (["--fail-under", "most"], "a percentage"),
    ],
)
def test_a_mistake_is_told_with_its_remedy(shop, arguments, said):
    ended = traceback("audit", "--repo", shop, *arguments)
    assert ended.returncode == 2 and said in ended.stderr


class Hourglass(Clock):
    """Runs out once it is turned, so that the test does not depend on how fast it runs."""

    is_turned = False

    def remaining(self):
        return 0.0 if self.is_turned else super().remaining()


@pytest.mark.parametrize("cache", [False, True])
def test_what_the_time_did_not_reach_is_not_run_and_never_counts_as_killed(shop, cache):
    many = "".join(f"\ndef add_{n}(a):\n    return a + {n}\n" for n in range(2, 30))
    write_files(shop, {"many.py": many})
    clock = Hourglass(3600)
    with workspace_on(shop, clock=clock, workers=1) as workspace:
        found, baseline = (
            mutants(workspace, NO_CHANGE, ["prices.py", "many.py"]),
            take_baseline(workspace),
        )
        workspace.progress = lambda *_: setattr(clock, "is_turned", True)
        result = audit_mutants(workspace, NO_CHANGE, found, baseline, confirm=False, cache=cache)
    left = [mutant for mutant in result.mutants if mutant.verdict == "not_run"]
    assert result.mutants[0].caught and left and not any(mutant.caught for mutant in left)
    assert "Time ran out before every mutant had run" in result.not_checked[0]
    with workspace_on(shop, workers=1) as workspace:
        again = audit_mutants(workspace, NO_CHANGE, found, baseline, confirm=False, cache=True)
    assert again.cached == (len(found) - len(left) if cache else 0)


def test_under_any_time_limit_the_first_mutants_come_evenly_from_all_files(shop, monkeypatch):
    many = "".join(f"\ndef add_{n}(a):\n    return a + {n}\n" for n in range(2, 32))
    write_files(shop, {"first.py": many, "last.py": many})
    asked = []

    def note_the_order(workspace, patch, chosen, baseline, **_):
        asked.extend(mutant.file for mutant in chosen)
        return Audit(mutants=tuple(chosen))

    monkeypatch.setattr("traceback_bot.jobs.audit.audit_mutants", note_the_order)
    api.audit("first.py", "last.py", repo=shop, python=sys.executable, time_limit=1800)
    quarter = asked[: len(asked) // 4]
    assert 0.35 < quarter.count("last.py") / len(quarter) < 0.65


def test_each_step_after_the_first_says_what_is_left_at_the_pace_so_far(shop, monkeypatch):
    write_files(shop, {"many.py": "def f():\n    return [" + "True, " * 24 + "]\n"})
    now, events = [0.0], []

    def take_a_minute_each(workspace, patch, chosen, baseline, **_):
        now[0] += 60 * len(chosen)
        return Audit(mutants=tuple(chosen))

    monkeypatch.setattr("traceback_bot.jobs.audit.audit_mutants", take_a_minute_each)
    monkeypatch.setattr("traceback_bot.jobs.audit.monotonic", lambda: now[0])
    monkeypatch.setattr("traceback_bot.jobs.audit._MUTANTS_A_STEP", 10)
    result = api.audit("many.py", repo=shop, python=sys.executable, listener=events.append)
    total = len(result.audit.mutants)
    assert [e.text for e in events if e.text.startswith("Running mutants")] == [
        f"Running mutants 1 to 10 of {total}",
        f"Running mutants 11 to 20 of {total} (about {total - 10} min left at this pace)",
        f"Running mutants 21 to {total} of {total} (about {total - 20} min left at this pace)",
    ]
