"""Text from reports, tests and models stays text, and secrets stay on the runner."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from tests.support.github.hub import WRITE_TOKEN
from tests.support.github.runner import deliver, obeyed, store_run
from tests.support.github.shop import PRICING, REPAIR
from tests.support.results import SOURCES, full_result
from traceback_bot.domain.status import Status
from traceback_bot.github.runner import Runner, Secrets, basic_credentials
from traceback_bot.report.markdown import escape
from traceback_bot.report.markdown.pages import Context, report

GITHUB = MarkdownIt("commonmark").enable(["table", "strikethrough"])
CLOSING = re.compile(r"(?i)\b(close[sd]?|fix(e[sd])?|resolve[sd]?):?\s+([\w/]*#\d|gh-\d|https?://)")
PIECES = [
    "@ann", "@acme/team", "Fixes #12", "closes: acme/shop#3", "resolved GH-4", "#5",
    "fix https://example.invalid/a/b/issues/6", "<img src=x>", "</details>", "<!--", "-->",
    "\n<!-- traceback:report -->\n", "[a](b)", "![a](b)", "[a]: b", "`", "``", "\n```\n", "\n~~~\n",
    "`" * 300, "|", "\\", "\n", "\r", "\n\n# Verified", "1. ", "- ", "> ", "**", "_", "~~",
    "&#64;ann", "$$", "\x1b[2J", "\u202e", "\ud800", " ", "===",
]  # fmt: skip


def shape(markdown):
    """What is left of a page without its words and code, and then those words."""
    structure, words = [], []
    for token in GITHUB.parse(markdown):
        for part in token.children or [token]:
            if part.type == "text":
                words.append(part.content)
            elif part.type not in ("code_inline", "inline"):
                structure.append((part.type, part.content if "html" in part.type else ""))
    return structure, " ".join(words)


def page_with(text):
    result = full_result("x" + text)
    comment = report(result.model_copy(update={"job": "verify"}), SOURCES, Context(commands=True))
    return f"{comment}\n\n{report(result, SOURCES, Context(is_a_proposal=True))}"


def assert_inert(text):
    page = page_with(text)
    structure, words = shape(page)
    assert structure == shape(page_with(""))[0]
    assert not re.search(r"@\w|#\d|GH-\d|://", words)
    assert not CLOSING.search(page)
    assert not re.search("<!-- traceback|[\x1b\u202e]", page)
    page.encode()


def test_no_field_of_a_result_can_act():
    assert_inert(" ".join(PIECES))
    assert_inert("".join(PIECES[:12]))


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=6).map("".join))
def test_no_mixture_can_act(text):
    assert_inert(text)


@pytest.mark.parametrize(
    "text", ["1. a", "- a", "# a", "===", "a_b * c <d> & [e] ~f~ $g$ \\", "__init__", "-5", "a|b"]
)
def test_escaped_text_reads_as_it_was_written(text):
    assert shape(escape.text(text)) == ([("paragraph_open", ""), ("paragraph_close", "")], text)


@pytest.mark.parametrize("status", Status)
def test_the_top_of_a_report_says_what_a_maintainer_needs(status):
    page = report(full_result().model_copy(update={"status": status}), SOURCES)
    top, _, folded = page.partition("<details><summary>What was checked")
    assert status.label in page.split("\n")[2 if status is Status.GAP else 0]
    for fact in ("was 99.9, and is now 89.91", "1 added test is agent-written, flagged for review"):
        assert fact in top
    assert "Code that runs in a subprocess." in top
    for fact in ("**Reproduced**: met", "assert discounted(100) == 90", "3 model calls"):
        assert fact in folded
    assert "fixed" not in page.lower()


def test_a_cut_report_keeps_its_fences_and_its_end():
    result = full_result("\n" + "long line\n" * 5000)
    result = result.model_copy(update={"flagged_tests": result.flagged_tests * 200})
    page = report(result, SOURCES, Context(patch="+x\n" * 20_000))
    assert len(page.encode()) <= 56_000
    assert "cannot be shown whole" in page
    assert GITHUB.parse(page)[-2].content.startswith("<sub>Traceback fix")


def test_the_log_and_the_outputs_carry_no_commands(tmp_path, capsys):
    text = "a\n  ::add-mask::b ##[error]c\r::set-output name=d::e\nEOF\nstatus=forged"
    environ = {"GITHUB_ACTIONS": "true", "GITHUB_OUTPUT": str(tmp_path / "output")}
    with Runner(environ, Secrets({})) as runner:
        runner.log(text)
        runner.annotate("warning", "100%\n" + text, file="a,b:c.py")
        runner.log(text)
        runner.set_outputs({"reason": text})
    log = capsys.readouterr().out
    (only,) = obeyed(log)
    assert only.startswith("::warning title=Traceback,file=a%2Cb%3Ac.py::100%25%0Aa%0A")
    assert "##[" not in log
    written = (tmp_path / "output").read_bytes().decode()
    assert re.fullmatch(rf"reason<<(\w{{32}})\n{re.escape(text)}\n\1\n", written)


def test_secrets_are_found_by_value_in_each_form():
    environ = {
        "DB_URL": "postgres://me:hunter2hunter2@db",
        "MY_SECRET": 'a"quoted"one',
        "TZ": "Europe/Paris",
    }
    secrets = Secrets(environ, also=[WRITE_TOKEN])
    text = json.dumps([*environ.values(), WRITE_TOKEN, basic_credentials(WRITE_TOKEN)])
    hidden = ["postgres://me:[redacted]@db", "[redacted]", "Europe/Paris", *["[redacted]"] * 2]
    assert json.loads(secrets.remove(text)) == hidden


def test_no_secret_is_published(hub, issue):
    event, pasted = hub.labelled(issue), "ghp_" + "z9" * 18
    store_run(hub, event, full_result(f" {WRITE_TOKEN} _key*_qzqz {pasted}"), patch=REPAIR)
    ended = deliver(hub, event, "publish", api_key="_key*_qzqz")
    public = json.dumps([hub.pulls, hub.comments, hub.checks, ended.log, ended.summary])
    assert "redacted" in hub.pulls[2]["body"]
    assert not [part for part in ("w1.A-b", "qzqz", "z9z9") if part in public]

    store_run(hub, event, patch={PRICING: f"TOKEN = '{WRITE_TOKEN}'\n"})
    assert deliver(hub, event, "publish").outputs["reason"] == "secret_in_patch"
    assert hub.file("traceback/fix-1", PRICING) == REPAIR[PRICING]


def test_a_finding_is_shown_with_its_test():
    section = report(full_result(), SOURCES).partition("**Behaviour change:**")[2]
    assert "`discounted(99.9)` was 99.9, and is now 89.91." in section
    assert "```python\nassert discounted(99.9) == 99.9\n```" in section
