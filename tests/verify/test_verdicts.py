"""From a trial to a verdict, and from verdicts to a score."""

import pytest

from traceback_bot.domain.mutant import Audit, Mutant
from traceback_bot.domain.trial import Trial
from traceback_bot.mutation.audit import judged, unjudged

SPAN = {"line": 1, "column": 1, "end_line": 1, "end_column": 2, "start": 0, "end": 1}
MUTANT = Mutant(id="m", file="a.py", original="1", replacement="2", operator="number", **SPAN)
TESTS = tuple(f"test_{number}" for number in range(52))


@pytest.mark.parametrize(
    ("outcome", "verdict", "caught", "missed"),
    [
        ("passed", "survived", False, True),
        ("no_tests", "no_coverage", False, True),
        ("failed", "killed", True, False),
        ("timeout", "timeout", True, False),
        ("error", "error", False, False),
    ],
)
def test_each_outcome_has_its_verdict(outcome, verdict, caught, missed):
    mutant = judged(MUTANT, Trial(outcome=outcome))
    assert (mutant.verdict, mutant.caught, mutant.missed) == (verdict, caught, missed)
    assert not mutant.confirmed
    assert judged(MUTANT, Trial(outcome=outcome), confirmed=True).confirmed == (outcome != "error")


def test_a_survivor_names_the_tests_that_missed_it_and_a_kill_its_killer():
    survivor = judged(MUTANT, Trial(outcome="passed", tests_run=TESTS))
    assert (survivor.tests_run, survivor.tests_run_count) == (TESTS[:50], 52)
    kill = judged(MUTANT, Trial(outcome="failed", tests_run=TESTS, failed_test="test_11"))
    assert (kill.killed_by, kill.tests_run, kill.tests_run_count) == ("test_11", (), 0)


@pytest.mark.parametrize("outcome", ["passed", "failed"])
def test_nothing_of_an_old_verdict_is_carried_over(outcome):
    trial = Trial(outcome=outcome, tests_run=TESTS, failed_test="test_0")
    old = judged(MUTANT, trial, confirmed=True).model_copy(update={"accepted": "harmless"})
    assert unjudged(old) == unjudged(MUTANT) == MUTANT


def test_the_score_is_of_the_projects_own_tests_on_the_mutants_that_ran():
    def audit(*changes):
        return Audit(mutants=tuple(MUTANT.model_copy(update=change) for change in changes))

    caught = [{"verdict": "killed"}, {"verdict": "timeout"}]
    against = [
        {"verdict": "survived"},
        {"verdict": "survived", "possibly_equivalent": True},
        {"verdict": "killed", "killer_is_offered": True},
    ]
    left_out = [
        {"verdict": "survived", "accepted": "harmless"},
        {"verdict": "error"},
        {"verdict": "not_run"},
    ]
    whole = audit(*caught, *against, *left_out)
    assert (whole.score, whole.best_score, whole.undecided) == (40, 75, 2)
    assert audit(*left_out).score is None
