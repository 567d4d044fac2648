"""Statistics against SciPy's, and metrics and reports from episodes whose answers are known."""

import json

import pytest
from scipy.stats import binomtest

from tests.support.projects import traceback
from traceback_bot.bench.metrics import derive
from traceback_bot.bench.records import (
    BenchFolder,
    Calibration,
    Episode,
    Judgement,
    Traits,
    TransportError,
)
from traceback_bot.bench.report import derived_files, plain_text
from traceback_bot.domain.errors import UsageError
from traceback_bot.domain.proposal import Rewind, Tokens
from traceback_bot.domain.statistics import holm, interval, mcnemar
from traceback_bot.domain.status import Status

COUNTS = [(0, 1), (1, 1), (0, 6), (3, 6), (1, 9), (7, 20), (20, 20), (2, 300), (480, 1000)]


@pytest.mark.parametrize(("k", "n"), COUNTS)
def test_statistics_agree_with_scipy(k, n):
    theirs = binomtest(k, n)
    assert mcnemar(k, n - k) == pytest.approx(theirs.pvalue, rel=1e-9)
    assert interval(k, n) == pytest.approx(tuple(theirs.proportion_ci(method="exact")), abs=1e-9)


def test_no_data_claims_nothing():
    assert (mcnemar(0, 0), interval(0, 0)) == (1, (0, 1))


def test_holm_adjusts_in_order_of_significance():
    assert holm([0.04, 0.01, 0.03, 0.9]) == pytest.approx([0.09, 0.04, 0.09, 0.9])


def episode(bug, outcome="survived", arm="read", status=Status.VERIFIED, **fields):
    verdict = {"survived": "right", "lucky_pass": "wrong"}.get(outcome)
    usual = {"model": "m", "rewind": True, "cause": None if verdict else "repair"}
    return Episode(
        bug=str(bug),
        arm=arm,
        outcome=outcome,
        status=status if verdict else Status.LIMIT,
        offered=bool(verdict),
        judgement=verdict and Judgement(verdict=verdict),
        **{**usual, **fields},
    )


def test_protocols_are_compared_in_pairs():
    by_tools = [episode(bug, protocol="tools") for bug in range(3)]
    metrics = derive(by_tools + [episode(bug, "failed", protocol="text") for bug in range(3)])
    (pair,) = metrics["pairs"]
    assert pair["varies"] == "protocol"
    assert {pair["a"], pair["b"]} == {"m, read, tools", "m, read, text"}
    assert sorted([pair["wins"], pair["losses"]]) == [0, 3]


def test_an_arms_figures():
    spent = {"tokens": Tokens(prompt=100, reasoning=10, answer=1), "seconds": 3}
    far = Traits(path=tuple("abcde"), fits_prompt=False)
    rewinds = [Rewind(kind="recovery", helped=True), Rewind(kind="recovery")]
    metrics = derive(
        [
            episode(1, traits=far, **spent),
            episode(2, status=Status.GAP, reason="needs_answer", rewinds=rewinds, **spent),
            episode(3, "lucky_pass", traits=far, **spent),
            episode(4, "failed", cause="length", **spent),
            episode(5, "lucky_pass", traits=Traits(visible=False), **spent),
        ],
        [TransportError(bug="6", label="m, read", reason="model_unavailable", message="")],
    )
    (arm,) = metrics["arms"]

    def counts(share):
        return share["count"], share["of"]

    assert (counts(arm["survived"]), counts(arm["no_visible_symptom"])) == ((2, 4), (0, 1))
    assert arm["failed"] == {"protocol": 0, "length": 1, "repair": 0}
    assert list(arm["per_surviving_repair"].values()) == [200, 20, 2, 6, None]
    truth = arm["status_against_truth"]
    assert (counts(truth["verified_wrong"]), counts(truth["right_verified"])) == ((2, 3), (1, 2))
    assert truth["right_not_verified"] == {"needs_answer": 1}
    assert counts(arm["rewinds"]["recovery"]) == (1, 2)
    assert counts(arm["by_distance"]["3+"]) == counts(arm["by_fit"]["too large"]) == (1, 2)
    assert metrics["transport"] == {"errors": {"m, read": 1}, "unplayed": 1, "retries": 0}


@pytest.mark.parametrize(("bugs", "claimed"), [(5, False), (6, True)])
def test_a_difference_is_claimed_only_when_significant(bugs, claimed):
    wins = [episode(n) for n in range(bugs + 1)]  # the last has no partner
    metrics = derive(wins + [episode(n, "failed", rewind=False) for n in range(bugs)])
    (pair,) = metrics["pairs"]
    assert (pair["varies"], pair["wins"], pair["losses"]) == ("rewind", bugs, 0)
    assert ("m, read is better" in plain_text(metrics)) == claimed


def test_arms_that_differ_in_two_variables_are_not_paired():
    assert derive([episode(1), episode(1, arm="recorded", model="other")])["pairs"] == []


def test_a_broken_instrument_is_announced():
    blind = Calibration(lucky_patch="survived", right_patch="survived", distance=3, true_distance=3)
    assert plain_text(derive([episode(1)], [], [blind])).count("do not trust") == 1


def test_names_are_escaped_in_the_reports():
    files = derived_files(derive([episode(1, model="<b>|x")]))
    assert "<b>" not in files["report.html"]
    assert "<svg" in files["report.html"]
    assert r"| \<b>\|x, read |" in files["report.md"]


def folder_with(path, *episodes):
    path.mkdir()
    folder = BenchFolder(path)
    folder.begin({"seed": 1})
    for each in episodes:
        folder.append(each)
    return folder


def test_a_torn_record_is_dropped_and_a_damaged_one_is_named(tmp_path):
    folder = folder_with(tmp_path / "out", episode(1))
    file = folder.path / "episodes.jsonl"
    file.write_bytes(file.read_bytes() + b'{"bug": "2", "ar')
    folder.append(episode(3))
    assert [each.bug for each in folder.read(Episode)] == ["1", "3"]
    file.write_bytes(b"{}\n" + file.read_bytes())
    with pytest.raises(UsageError, match="Line 1"):
        folder.read(Episode)


def test_shards_merge_and_an_edited_figure_is_noticed(tmp_path):
    folder_with(tmp_path / "a", episode(1))
    folder_with(tmp_path / "b", episode(1), episode(2, "failed"))
    command = [
        "bench",
        "--merge",
        tmp_path / "a",
        "--merge",
        tmp_path / "b",
        "--out",
        tmp_path / "c",
    ]
    assert json.loads(traceback(*command, "--json").stdout)["episodes"] == 2
    assert traceback(*command, "--check").returncode == 0
    report = tmp_path / "c" / "report.md"
    report.write_text(report.read_text().replace("1 of 2", "2 of 2"))
    checked = traceback(*command, "--check")
    assert (checked.returncode, checked.stdout) == (1, "Not what the episodes give: report.md.\n")
