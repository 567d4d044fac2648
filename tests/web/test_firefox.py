"""One whole path in headless Firefox."""

import pytest

from tests.support.questions import FEES, FEES_GOAL, right_fee
from tests.support.serving import PATIENCE_SECONDS, firefox, serving
from tests.support.watching import wait_for

pytestmark = pytest.mark.e2e
ENTER, SHIFT = "\ue007", "\ue008"  # WebDriver's keys


def test_from_a_report_through_two_questions_to_an_applied_patch(make_project):
    repo = make_project(FEES)
    with serving(repo, "--allow-unsandboxed") as server, firefox() as browser:

        def find(selector):
            return browser.find_element("css selector", selector)

        def shown(selector, words):
            """Read in one go, since the page replaces its parts as the run goes on."""
            script = "return document.querySelector(arguments[0])?.innerText"

            def text():
                found = browser.execute_script(script, selector) or ""  # none while it navigates
                return words in found and found

            return wait_for(text, PATIENCE_SECONDS)

        def answer(text):
            find("#expect").clear()
            find("#expect").send_keys(text)
            find(".answer button").click()

        browser.get(server.address)
        find("#goal").send_keys("# Too cheap", SHIFT, ENTER)
        find("#goal").send_keys("A day costs more.", ENTER)
        shown("#status-title", "Blocked")
        assert (shown("h1", ""), shown("#report pre", "")) == ("Too cheap", "A day costs more.")
        answer(FEES_GOAL)
        shown("#status-title", "a question needs an answer")
        answer(right_fee(shown(".asked", "fee(")))
        shown("#status-title", "Verified within scope")
        shown(".source", "return days * 3")
        find("#apply").click()
        shown("#status output.good", "Applied. Changed fees.py")
    assert "days * 3" in (repo / "fees.py").read_text()
