"""What is read from reports as people write them."""

import re
from pathlib import Path

import pytest

from traceback_bot.issues import read_ticket, ticket_from_goal


def load_reports():
    text = Path(__file__).with_name("reports.txt").read_text(encoding="utf-8")
    for entry in text.split("\n======== ")[1:]:
        name, _, rest = entry.partition("\n")
        report, _, examples = rest.rpartition("\n--------")
        yield pytest.param(report, examples.split("\n")[1:], id=name)


def describe(example):
    call = re.sub(r"\n\s*", " ", example.call.expression)
    marks = " (seen)" * example.observed + " (partial)" * example.expect.partial
    marks += " (tentative)" * example.tentative
    text = example.expect.text.replace("\n", " / ")
    return f"{call} => {example.expect.kind} {text}".strip() + marks


def test_the_reports_are_there():
    assert len(list(load_reports())) > 100


@pytest.mark.parametrize(("report", "examples"), list(load_reports()))
def test_report(report, examples):
    reading = read_ticket(ticket_from_goal(report))
    assert [describe(example) for example in reading.examples] == list(filter(None, examples))
