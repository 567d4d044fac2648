import json
import typing

import jsonschema
import pytest

from tests.support.projects import ROOT
from tests.support.results import FILE, SOURCE, SOURCES, audit_result, full_result, mutant
from traceback_bot.domain.mutant import Verdict
from traceback_bot.domain.project import Snapshot
from traceback_bot.domain.result import Result
from traceback_bot.domain.status import Status
from traceback_bot.report.formats import MOST_RESULTS, mutation_report, sarif

EVERY_VERDICT = audit_result(*(mutant("100", v, v) for v in typing.get_args(Verdict)))


def findings(result):
    return sarif(result)["runs"][0]["results"]


def test_sarif_raises_gaps_and_neither_kills_nor_accepted_survivors():
    assert [(found["ruleId"], found["level"]) for found in findings(full_result())] == [
        ("behaviour-change", "warning"),
        ("weakened-test", "note"),
        ("survived", "warning"),
        ("no-coverage", "warning"),
        ("possibly-equivalent", "note"),
    ]


def test_sarif_points_at_the_span_from_the_top_of_the_repository():
    snapshot = Snapshot(head="a", commit="a", subfolder="my app")
    (found,) = findings(audit_result(mutant("100", "99", file="café.py"), snapshot=snapshot))
    location = found["locations"][0]["physicalLocation"]
    region = location["region"]
    assert location["artifactLocation"]["uri"] == "my%20app/caf%C3%A9.py"
    line = SOURCE.splitlines()[region["startLine"] - 1]
    assert line[region["startColumn"] - 1 : region["endColumn"] - 1] == "100"


def test_code_scanning_follows_a_result_that_moves_and_tells_those_on_one_line_apart():
    def hashes(result):
        return [each["partialFingerprints"]["primaryLocationLineHash"] for each in findings(result)]

    first, second = mutant("100", "99"), mutant("100", "101")
    moved = first.model_copy(update={"line": first.line + 7, "end_line": first.end_line + 7})
    here, beside, there = hashes(audit_result(first, second, moved))
    assert here == there != beside
    assert len(set(hashes(full_result()))) == 5


def test_code_in_a_sarif_message_is_neither_a_placeholder_nor_a_link():
    (found,) = findings(audit_result(mutant("100", "{0}[a](1)")))
    assert "`{{0}}[a] (1)`" in found["message"]["text"]


def test_sarif_stays_within_what_code_scanning_accepts_and_says_so():
    (run,) = sarif(audit_result(*[mutant("100", "99")] * (MOST_RESULTS + 1)))["runs"]
    assert len(run["results"]) == MOST_RESULTS
    assert "25,000 of 25,001" in json.dumps(run["invocations"])


def test_an_audit_that_broke_is_not_a_clean_scan():
    (run,) = sarif(audit_result(status=Status.FAILED))["runs"]
    assert run["invocations"][0]["executionSuccessful"] is False


def test_the_mutation_report_keeps_each_verdict():
    (file,) = mutation_report(EVERY_VERDICT, SOURCES)["files"].values()
    assert file["source"] == SOURCE
    assert {found["replacement"]: found["status"] for found in file["mutants"]} == {
        "killed": "Killed",
        "survived": "Survived",
        "timeout": "Timeout",
        "no_coverage": "NoCoverage",
        "error": "RuntimeError",
        "not_run": "Pending",
    }


def test_the_mutation_report_ignores_what_our_score_ignores_and_defines_its_tests():
    report = mutation_report(full_result(), SOURCES)
    killed, survived, equivalent, accepted, _ = report["files"][FILE]["mutants"]
    assert (equivalent["status"], accepted["status"]) == ("Survived", "Ignored")
    assert accepted["statusReason"] == "Accepted: The rate is tested elsewhere."
    defined = [test["id"] for test in report["testFiles"]["tests/test_pricing.py"]["tests"]]
    assert killed["killedBy"] == survived["coveredBy"] == defined


@pytest.mark.e2e
@pytest.mark.parametrize("result", [full_result("{é}"), EVERY_VERDICT, Result(run="r", job="fix")])
def test_both_formats_meet_their_published_schemas(result):
    reports = {"sarif": sarif(result), "mutation-report": mutation_report(result, SOURCES)}
    for name, report in reports.items():
        schema = json.loads((ROOT / ".tools/schemas" / f"{name}.json").read_text())
        jsonschema.validate(json.loads(json.dumps(report)), schema)
        with pytest.raises(jsonschema.ValidationError):
            jsonschema.validate({}, schema)
