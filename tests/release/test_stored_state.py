"""What commit 31cc687 stored beside its runs: a queue, a snapshot, config files and posts."""

import json
import sys

import pytest

from tests.release.interface import keys_in
from tests.release.stored import STORED, copy_replacing, holds, queue_name, queue_run, released
from tests.support.github import shop
from tests.support.github.hub import BOT, Hub
from tests.support.github.runner import deliver, store_run
from tests.support.github.server import serving
from tests.support.projects import traceback_json, write_files
from traceback_bot import api
from traceback_bot.config.load import load_settings
from traceback_bot.store.files import home
from traceback_bot.workspace.snapshot import SnapshotFolder


@pytest.fixture
def hub(repo, tmp_path):
    with serving(Hub(tmp_path, repo)) as running:
        yield running


def test_a_queue_remembers_its_tickets_their_runs_and_its_cap(repo, places, tmp_path):
    write_files(reports := tmp_path / "reports", {"vague.md": "# It does not work\n"})
    name = queue_name(repo, reports)
    (key,) = json.loads((STORED / "queue/queues/QUEUE/tickets.json").read_text())["ended"]
    run = f"vague-{queue_run(name, key)}"
    copy_replacing(STORED / "queue", home(), places | {"QUEUE": name, "vague-RUN": run})
    before = api.runs()
    _, summary = traceback_json("queue", reports, "--repo", repo)
    (ticket,) = summary["tickets"]
    assert (ticket["run"], ticket["ended"], ticket["reason"]) == (run, True, "no_example")
    assert (summary["caps"], api.runs()) == ({"calls": 7}, before)
    assert set(released()["printed"]["queue"]) <= set(keys_in(summary))


def test_a_snapshots_listing_is_read_and_written_under_the_released_keys(repo):
    folder = SnapshotFolder(home() / "work" / "uncommitted")
    file = folder.path / "files.json"
    stored = json.loads(file.read_text()) | {"carried": ["shop/_version.py"]}
    file.write_text(json.dumps(stored))
    listing = folder.listing()
    assert (listing.own, listing.untracked) == (stored["own"], stored["carried"])
    folder.save_listing(listing)
    assert holds(json.loads(file.read_text()), stored)


@pytest.mark.parametrize("name", ["init", "edited"])
def test_a_config_means_what_it_meant(name):
    settings = load_settings(None, text=(STORED / f"config/{name}.yml").read_bytes(), environ={})
    meant = json.loads((STORED / f"config/{name}.json").read_text())
    assert meant and holds(settings.model_dump(mode="json"), meant)


def test_mutants_keep_their_ids_and_so_stay_accepted(repo):
    accepted = (STORED / "config/traceback-accepted.yml").read_bytes()
    write_files(repo, {".github/traceback-accepted.yml": accepted})
    then = api.show("audit").audit
    now = api.audit(repo=repo, python=sys.executable, workers=1).audit
    assert {mutant.id for mutant in then.mutants} <= {mutant.id for mutant in now.mutants}
    reasons = {mutant.id: mutant.accepted for mutant in now.mutants if mutant.accepted}
    assert reasons == {gap.id: 'A "harmless" change: café' for gap in then.gaps} != {}


def test_the_tracking_issue_is_found_and_keeps_its_trend_and_its_survivors(hub):
    hub.open_issue("Traceback: mutation audit", (STORED / "tracking-issue.md").read_text(), by=BOT)
    hub.scheduled()  # the run that wrote it
    event, result = hub.scheduled(), api.show("audit")
    store_run(hub, event, result, started=result.started + 7 * 24 * 3600)
    assert deliver(hub, event, "publish").code == 0
    (issue,) = hub.issues.values()
    assert "line [68.4, 68.4]" in issue["body"]
    assert "0 new survivors; 0 gone." in issue["body"]


def test_the_comment_is_found_and_keeps_its_report_and_its_job(hub):
    body, issue = (STORED / "comment.md").read_text(), hub.open_issue(shop.TITLE, shop.BODY)
    hub.add_comment(issue, body, BOT)
    step = deliver(hub, hub.commented(issue, "/traceback retry"), "acknowledge")
    assert step.outputs["proceed"] == "true", step.log
    (comment,) = hub.bot_comments(issue)
    report = body.partition("<!-- traceback:report -->")[2]
    assert comment != body and report and comment.endswith(report)
    assert '"job":"fix"' in comment
