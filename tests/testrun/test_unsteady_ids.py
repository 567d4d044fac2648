"""Test ids that differ from one collection to the next."""

import pytest

from tests.support.workspaces import workspace_on
from traceback_bot.domain.patch import NO_CHANGE
from traceback_bot.testrun import open_engine
from traceback_bot.testrun.forks import CAREFUL, Forks, Unavailable
from traceback_bot.testrun.workers import worker_pool

TESTS = """
    import time, pytest

    @pytest.mark.parametrize("moment", [time.time_ns()])
    def test_now(moment):
        assert moment

    def test_steady():
        assert 1 + 1 == 2
    """


def test_a_second_worker_still_serves_the_steady_ones(make_project):
    with workspace_on(make_project({"test_ids.py": TESTS})) as workspace:
        trace = open_engine(workspace).trace
        unsteady, steady = trace.tests
        forks = Forks(trace)
        with worker_pool(workspace).borrow(NO_CHANGE, trace.name):  # the first worker is busy
            with pytest.raises(Unavailable):
                forks.warm(None, [unsteady], CAREFUL)
            assert forks.warm(None, [steady], CAREFUL)["outcome"] == "passed"
