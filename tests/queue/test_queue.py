import json
import signal

import pytest

from tests.support.github.hub import READ_TOKEN, Hub
from tests.support.github.server import API, serving
from tests.support.model_server import ModelServer, completion, http_error, reply
from tests.support.projects import git, traceback, traceback_json, write_files
from tests.support.serving import kill_tree, running
from tests.support.watching import wait_for
from traceback_bot.jobs.runner import is_busy
from traceback_bot.queue.state import folder_items
from traceback_bot.store.runs import RunFolder

PROJECT = {
    "sums.py": "def double(number):\n    return number + 2\n",
    "test_sums.py": "from sums import double\n\n\ndef test_two():\n    assert double(2) == 4\n",
}
VAGUE = "Doubling is wrong"
ASKS = reply("ask", question="Which call goes wrong?")


@pytest.fixture
def queue(make_project, tmp_path):
    """Writes reports, and gives the arguments that work through them."""
    repo = make_project(PROJECT)

    def arguments(reports, *flags):
        write_files(tmp_path / "reports", reports)
        return ("queue", tmp_path / "reports", "--repo", repo, *flags)

    arguments.repo = repo
    return arguments


def count(folder, kind):
    return sum(event.kind == kind for event in folder.events())


def finished():
    return [folder for folder in RunFolder.all() if (folder.path / "result.json").exists()]


def test_twenty_tickets_on_four_workers_killed_twice_each_end_exactly_once(queue):
    # Most end early, for want of an example, which keeps this test quick.
    reports = {f"{number:02}.md": VAGUE for number in range(20)}
    for number in (3, 7):
        reports[f"{number:02}.md"] = f"{VAGUE}\n\n    assert double({number}) == {2 * number}\n"
    arguments = queue(reports, "--workers", 4)

    with running(*arguments) as first:  # its runs live on, and the next queue must take them over
        wait_for(lambda: len(finished()) >= 2)
        first.kill()
    with running(*arguments) as second:
        wait_for(lambda: len(finished()) >= 9)
        kill_tree(second)
    before = {folder: folder.journal.read_bytes() for folder in finished()}
    assert 0 < len(before) < len(RunFolder.all())
    code, summary = traceback_json(*arguments)

    assert code == 1
    assert [(t["name"], t["ended"]) for t in summary["tickets"]] == [(n, True) for n in reports]
    assert sorted(t["run"] for t in summary["tickets"]) == sorted(f.run for f in RunFolder.all())
    assert [count(folder, "finished") for folder in RunFolder.all()] == [1] * 20
    assert all(folder.journal.read_bytes() == journal for folder, journal in before.items())
    assert [t["name"] for t in summary["tickets"] if t["patch"]] == ["03.md", "07.md"]
    overlap = {"file": "sums.py", "line": 2, "end_line": 2, "tickets": ["03.md", "07.md"]}
    assert overlap in summary["overlaps"]
    assert git(queue.repo, "status", "--porcelain") == ""

    for folder in RunFolder.all():
        folder.delete()
    again = traceback(*arguments)
    assert again.stdout.startswith("20 of 20 tickets ended.")
    assert RunFolder.all() == []


def test_parallel_runs_share_one_cap_and_a_higher_one_lets_the_rest_go_on(queue):
    with ModelServer(planner=[ASKS]) as model:
        arguments = queue(dict.fromkeys(("a.md", "b.md"), VAGUE), "--workers", 2, *model.flags)
        code, summary = traceback_json(*arguments, "--total-calls", 1)
        assert (code, summary["reason"], len(model.requests)) == (4, "shared_limit", 1)
        assert sorted(ticket["ended"] for ticket in summary["tickets"]) == [False, True]

        assert (traceback(*arguments).returncode, len(model.requests)) == (4, 1)

        code, summary = traceback_json(*arguments, "--total-calls", 2)
        assert (code, summary["spent"]["calls"], len(model.requests)) == (1, 2, 2)
        assert summary["spent"]["tokens"] == sum(f.result().tokens.total for f in RunFolder.all())


def test_tokens_and_cost_have_caps_too_and_cost_needs_a_price(queue):
    asks = completion(ASKS, usage={"prompt_tokens": 900, "completion_tokens": 100})
    with ModelServer(planner=[asks]) as model:
        reports = dict.fromkeys(("a.md", "b.md", "c.md"), VAGUE)
        arguments = queue(reports, "--workers", 1, *model.flags)
        unpriced = traceback(*arguments, "--total-cost", 1)
        assert (unpriced.returncode, "needs a price for scripted" in unpriced.stderr) == (2, True)

        prices = "prices: {scripted: {prompt: 1000, answer: 6000}}"
        write_files(queue.repo, {".github/traceback.yml": prices})
        code, summary = traceback_json(*arguments, "--total-tokens", 1000)
        assert (code, summary["spent"]) == (4, {"calls": 1, "tokens": 1000, "cost": 1.5})
        assert "--total-tokens" in summary["message"]

        code, summary = traceback_json(*arguments, "--total-tokens", 9000, "--total-cost", 2)
        assert (code, summary["spent"]["cost"], len(model.requests)) == (4, 3, 2)
        assert "--total-cost" in summary["message"]
        assert [ticket["ended"] for ticket in summary["tickets"]] == [True, True, False]


def test_a_refused_key_or_spent_credit_halts_the_queue_and_costs_no_ticket(queue):
    script = ["Not a decision.", http_error(402, "Out of credit"), ASKS]
    with ModelServer(planner=script, key="right-key") as model:
        arguments = queue(dict.fromkeys(("a.md", "b.md"), VAGUE), "--workers", 1, *model.flags)
        for key, reason, sent in (("wrong-key", "key_refused", 1), ("right-key", "no_credit", 3)):
            code, summary = traceback_json(*arguments, env={"OPENAI_API_KEY": key})
            assert (code, summary["reason"], len(model.requests)) == (3, reason, sent)
            assert [ticket["ended"] for ticket in summary["tickets"]] == [False, False]

        code, summary = traceback_json(*arguments, env={"OPENAI_API_KEY": "right-key"})
        assert (code, summary["reason"]) == (1, "ended")
        assert len(model.requests) == 5  # the reply from before the halt was not paid for again


def test_a_stop_leaves_nothing_running_and_a_bad_report_holds_up_no_other(queue):
    arguments = queue({"a.md": VAGUE, "empty.md": ""}, "--workers", 1, "--json")
    with running(*arguments) as process:
        (folder,) = wait_for(RunFolder.all)
        process.send_signal(signal.SIGINT)
        assert json.loads(process.communicate()[0])["status"] == "stopped"
    assert (process.returncode, is_busy(folder)) == (130, False)

    ended, refused = json.loads(traceback(*arguments).stdout)["tickets"]
    assert (ended["run"], ended["status"]) == (folder.run, "blocked")
    assert (refused["reason"], "empty" in refused["message"]) == ("refused", True)

    retried, _ = json.loads(traceback(*arguments, "--retry").stdout)["tickets"]
    assert retried["ended"] and retried["run"] != folder.run


def test_a_labelled_issue_is_a_ticket_and_editing_it_does_not_queue_it_again(queue, tmp_path):
    with serving(Hub(tmp_path, queue.repo)) as hub:
        hub.open_issue("Not for the bot", labels=["bug"])
        number = hub.open_issue(VAGUE, labels=["traceback"])
        arguments = ("queue", "--github", "acme/shop", "--repo", queue.repo)
        env = {"GITHUB_API_URL": hub.url + API, "GH_TOKEN": READ_TOKEN}
        _, first = traceback_json(*arguments, env=env)
        hub.issues[number]["body"] = "Edited."
        _, second = traceback_json(*arguments, env=env)
    assert [(t["name"], t["ended"]) for t in first["tickets"]] == [(f"issue {number}", True)]
    assert second == first


def test_a_report_is_the_same_ticket_however_it_is_saved_until_it_is_edited(tmp_path):
    def key(data):
        write_files(tmp_path, {"a.MD": data, ".hidden.md": "x", "picture.png": b"\x89"})
        (item,) = folder_items(tmp_path)
        return item.key

    assert key("Title\n\nBody\n") == key("Title\r\n\r\nBody\r\n".encode("utf-16")) != key("Title")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [((), "FOLDER or --github"), (("nowhere",), "no folder"), ((".",), "holds no report")],
)
def test_bad_input_gets_one_sentence(make_project, arguments, words):
    ended = traceback("queue", *arguments, cwd=make_project(PROJECT))
    assert (ended.returncode, ended.stderr.count("\n")) == (2, 1)
    assert words in ended.stderr
