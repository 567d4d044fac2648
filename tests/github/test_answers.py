"""`/traceback intended` and `/traceback not-intended` on a pull request."""

import re

import pytest

from tests.support.github import shop
from tests.support.github.runner import check_out, deliver, store_run

TRUSTING = {"TRACEBACK_ALLOW_UNSANDBOXED": "true"}


@pytest.fixture
def reviewed(hub):
    """A pull request that moves a limit with no test, and the id of its finding."""
    number = hub.open_pull({shop.PRICING: shop.REPAIR[shop.PRICING]})
    check_out(hub)
    assert deliver(hub, hub.pushed(number), env=TRUSTING).outputs["reason"] == "behaviour_changed"
    assert hub.checks[0]["output"]["title"].startswith("Behaviour change: ")
    return number, re.search(r"/traceback intended (\w+)", hub.comment_on(number))[1]


def test_intended_proposes_a_test_and_holds_on_a_later_push(hub, reviewed):
    number, name = reviewed
    hub.add_comment(number, f"/traceback intended {name}", "reporter")
    assert deliver(hub, hub.pushed(number), env=TRUSTING).outputs["reason"] == "behaviour_changed"

    deliver(hub, hub.commented(number, f"/traceback intended {name}"), env=TRUSTING)
    proposal = hub.pull(number + 1)
    assert proposal["base"]["ref"] == "feature"
    assert "said to be intended" in hub.file(proposal["head"]["ref"], shop.TESTS)

    hub.push("feature", {shop.PRICING: "# Prices.\n" + shop.REPAIR[shop.PRICING]})
    assert deliver(hub, hub.pushed(number), env=TRUSTING).outputs["reason"] == "weak_tests"
    assert "Intended changes" in hub.comment_on(number)


def test_not_intended_proposes_a_repair_with_the_findings_test(hub, reviewed):
    number, name = reviewed
    deliver(hub, hub.commented(number, f"/traceback not intended {name}"), env=TRUSTING)
    proposal = hub.pull(number + 1)
    assert proposal["title"].endswith(f"Restore what {shop.PRICING} did before")
    assert "amount >= 100" not in hub.file(proposal["head"]["ref"], shop.PRICING)
    assert "is_as_before" in proposal["body"]


@pytest.mark.parametrize("command", ["intended", "not-intended the first one"])
def test_an_answer_without_an_id_is_told_how(hub, command):
    number = hub.open_pull(shop.REPAIR)
    deliver(hub, hub.commented(number, f"/traceback {command}"))
    assert "name a finding by the id" in hub.comment_on(number)


@pytest.mark.parametrize(
    ("title", "wanted"),
    [
        ("[Bug]: Exactly 100 pays in full", "Fix: Exactly 100 pays in full"),
        ("🐛 BUG - Exactly 100 pays in full", "Fix: Exactly 100 pays in full"),
        ("Fix the discount at 100", "Fix the discount at 100"),
        ("[1, 2] is not summed", "Fix: [1, 2] is not summed"),
    ],
)
def test_a_repair_is_titled_as_a_fix(hub, issue, title, wanted):
    event = hub.labelled(issue)
    store_run(hub, event, patch=shop.REPAIR, title=title)
    deliver(hub, event, "publish")
    assert hub.pulls[2]["title"] == wanted
