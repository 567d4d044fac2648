"""One step settles a finding: on the command line, on the page and by comment."""

import re

import pytest

from tests.support.changes import SETTINGS, outcome_of, verify
from tests.support.projects import commit_all, traceback, traceback_json, write_files
from traceback_bot import api
from traceback_bot.web.server import create_app
from traceback_bot.web.supervisor import Supervisor

FEES = """
    def fee(weight):
        return 5 if weight <= 2 else 9
"""
PROJECT = {
    "fees.py": FEES,
    "test_fees.py": """
        from fees import fee


        def test_fee():
            assert fee(1) == 5
            assert fee(3) == 9
    """,
}
CHANGE = {"fees.py": FEES.replace("<=", "<")}


@pytest.fixture
def repo(make_project):
    return make_project(PROJECT)


def alarms(result):
    return [each.message for each in result.findings if each.is_alarm]


def test_intended_adds_a_test_and_the_answer_holds_on_a_later_commit(repo):
    notes = []
    write_files(repo, CHANGE)
    first = api.verify("HEAD", repo=repo, listener=lambda e: notes.append(e.text), **SETTINGS)
    assert alarms(first) == ["`fee(2)` was 5, and is now 9."]
    told = notes.index("Behaviour change: `fee(2)` was 5, and is now 9.")
    assert told < notes.index("Breaking the changed lines")

    command = re.search(r"Intended: +traceback (.*)", traceback("show", first.run).stdout)[1]
    assert "test_fees.py" in traceback(*command.split()).stdout
    assert "assert fee(2) == 9" in (repo / "test_fees.py").read_text()
    assert outcome_of(repo, "test_fees.py") == 0
    assert "already" in traceback(*command.split()).stdout

    write_files(repo, {"fees.py": "    # By weight.\n" + CHANGE["fees.py"]})
    commit_all(repo)
    later = api.verify("HEAD~1", repo=repo, **SETTINGS)
    assert (alarms(later), later.conditions["reproduced"]) == ([], "met")


def test_an_id_settles_its_own_finding_and_no_other(repo):
    (found,) = (each for each in verify(repo, CHANGE).findings if each.is_alarm)
    settled = api.verify("HEAD~1", repo=repo, intended=[found.id], **SETTINGS)
    assert (alarms(settled), settled.reason) == ([], "weak_tests")
    assert [each.finding for each in settled.intended_changes] == [found.id]

    write_files(repo, {"fees.py": CHANGE["fees.py"].replace("else 9", "else 9 // (weight - 4)")})
    assert alarms(api.verify("HEAD~1", repo=repo, intended=[found.id], **SETTINGS))


def test_an_answer_binds_the_repair_that_started_from_a_finding(make_project):
    test = "from fees import fee\ndef test_fee():\n    assert fee(0) == 0\n"
    repo = make_project({"fees.py": "def fee(days):\n    return days * 3\n", "test_fees.py": test})
    first = verify(repo, {"fees.py": "def fee(days):\n    return days * 2\n"})
    _, asked = traceback_json("not-intended", first.run, first.findings[0].id)
    assert asked["reason"] == "needs_answer"
    answered = api.resume(asked["run"], expect=["fee(11) == 33"])
    assert (answered.reason, "days * 3" in answered.diff) == ("verified", True)


def test_not_intended_repairs_the_code_from_the_findings_test(repo):
    first = verify(repo, CHANGE)
    _, repaired = traceback_json("not-intended", first.run, first.findings[0].id[:5])
    assert repaired["done_test"]["id"] == first.findings[0].test
    api.apply(repaired["run"], force=True)
    assert outcome_of(repo, first.findings[0].test) == 0
    assert outcome_of(repo, "test_fees.py") == 0


def test_the_page_has_both_answers_and_a_wrong_id_changes_nothing(repo):
    first = verify(repo, CHANGE)
    supervisor = Supervisor(repo, SETTINGS)
    client, token = create_app(supervisor, "s").test_client(), {"Authorization": "Bearer s"}
    page = client.get(f"/runs/{first.run}").text
    meant, unmeant = re.findall(r'data-action="([^"]*intended)"', page)

    refused = client.post(meant.replace(first.findings[0].id, "nothing"), headers=token)
    assert (refused.status_code, first.findings[0].id in refused.json["message"]) == (400, True)
    assert "fee(2)" not in (repo / "test_fees.py").read_text()
    try:
        started = client.post(unmeant, headers=token).json["run"]
    finally:
        supervisor.close()
    assert api.show(started).title == "Restore what fees.py did before"
    assert client.post(meant, headers=token).status_code == 200
    assert "assert fee(2) == 9" in (repo / "test_fees.py").read_text()
