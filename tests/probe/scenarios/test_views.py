"""What differs from run to run is taken out of a view."""

from datetime import datetime, timedelta

import pytest

from traceback_probe.scenarios.views import Viewer


def tidy(text):
    return Viewer(lambda _: True, "/scratch").tidy(text)


@pytest.mark.parametrize("days", [-1, 0, 1])
def test_a_time_stamp_of_about_today_has_a_stand_in(days):
    moment = datetime.now() + timedelta(days)
    assert tidy(f"at {moment} or {moment.isoformat()};") == "at <now> or <now>;"
    assert tidy(repr(moment)) == "datetime.datetime(<now>)"


def test_other_times_and_other_numbers_stay():
    earlier = datetime.now() - timedelta(30)
    text = f"{earlier} {earlier!r} {datetime.now().timetuple()[:5]}"
    assert tidy(text) == text
