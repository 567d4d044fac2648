"""Records the interface of commit 31cc687, and files that its code stores.

The tests never run this. It shows where their data came from, and is a pattern for the next
release. Do not record a release again to make a test pass: users still have the old files.

    mkdir release && git archive 31cc687 | tar -x -C release
    cp -r tests/release release/tests/ && cd release
    PYTHONPATH=$PWD/bot:$PWD python tests/release/record.py ..
"""

import json
import os
import shutil
import sys
import tempfile
from pathlib import Path
from typing import get_args

from traceback_bot.github.fail_on import _WORDS

from tests.release import interface
from tests.release.stored import copy_replacing, make_shop, queue_name, queue_run
from tests.support.github import shop
from tests.support.github.hub import Hub
from tests.support.github.runner import deliver, store_run
from tests.support.github.server import serving
from tests.support.model_server import ModelServer, edit
from tests.support.projects import traceback_json, write_files
from traceback_bot import api
from traceback_bot.config.accepted import with_accepted
from traceback_bot.config.load import load_settings
from traceback_bot.github.commands import VERBS
from traceback_bot.github.steps import Step

SETTINGS = {"python": sys.executable, "workers": 1, "seed": 1, "allow_unsandboxed": True}
GOAL = "discounted(100) should be 90"
CONFIG = """\
allow: [shop/**]
time-limit: 10m
pytest-args: -k 'not slow'
model: small
modes: {small: read}
prices:
  small: {prompt: 1, answer: 2}
max-cost: 0.5
reply-tokens: 4096
pr-title: "{title} (#{number})"
audit-paths: shop
"""


class Killed(BaseException):
    """Passes through the job as a kill would, with no result written."""


def main(output):
    scratch = Path(tempfile.mkdtemp()).resolve()
    home, kept = scratch / "home", scratch / "kept"
    os.environ["TRACEBACK_HOME"] = str(home)
    repo = make_shop(scratch / "project")
    with ModelServer(repairer=[edit("shop/pricing.py", "amount > 100", "amount >= 100")]) as server:
        record_runs(repo, server.url)
    shutil.copytree(home, kept / "home", ignore=shutil.ignore_patterns("lock", "cache", "slots"))
    queue_keys, names = record_queue(repo, scratch, kept / "queue")
    record_posts(repo, scratch, kept)
    printed = {name: interface.printed_keys(name, repo, scratch) for name in interface.PRINTING}
    record_config(repo, kept)

    places = {sys.executable: "/stored/python", server.url: "/stored/server", scratch: "/stored"}
    copy_replacing(kept, output / "fixtures/stored/31cc687", places | names)
    described = {**interface.describe(), "required": interface.required()}
    described["printed"] = printed | {"queue": queue_keys}
    described["github"] = {"steps": get_args(Step), "commands": VERBS, "fail-on": list(_WORDS)}
    (output / "tests/release/31cc687.json").write_text(json.dumps(described, indent=1) + "\n")
    shutil.rmtree(scratch)


def record_runs(repo, model_server):
    def run(name, job, listener=None, settings=None, **request):
        chosen = api.Settings(**SETTINGS, **settings or {})
        return api.run(
            api.Request(job=job, repo=repo, **request), chosen, run=name, listener=listener
        )

    def kill(event):
        if event.kind == "step_started" and event.stage == "repair":
            raise Killed

    run("fix", "fix", ticket=api.ticket(issue=repo / "issue.md"))
    model = {"repairer_model": "scripted", "base_url": model_server}
    run("model", "fix", settings=model, ticket=api.ticket(GOAL))
    for name in ("asking", "answered"):
        run(name, "fix", ticket=api.ticket("discounted(100) gives the wrong price"))
    api.resume("answered", expect=["discounted(100) == 90"])
    run("verify", "verify", commit="repaired", base="main")
    run("audit", "audit")
    for number in (1, 2):
        run(f"shard-{number}", "audit", shard=(number, 2))
    write_files(repo, {"shop/uncommitted.py": "NOTE = 'Not in any commit.'\n"})
    try:
        run("uncommitted", "fix", listener=kill, ticket=api.ticket(GOAL))
    except Killed:
        (repo / "shop/uncommitted.py").unlink()


def record_queue(repo, scratch, kept):
    """Gives the keys of its JSON, and placeholders for the names that depend on its paths."""
    reports, home = scratch / "reports", scratch / "queue"
    write_files(reports, {"vague.md": "# It does not work\n"})
    flags = ("--repo", repo, "--workers", 1, "--total-calls", 7, "--allow-unsandboxed")
    _, summary = traceback_json("queue", reports, *flags, env={"TRACEBACK_HOME": str(home)})
    for folder in ("queues", "runs"):
        ignore = shutil.ignore_patterns("*lock", "claim")
        shutil.copytree(home / folder, kept / folder, ignore=ignore)
    name = queue_name(repo, reports)
    (key,) = json.loads((home / "queues" / name / "tickets.json").read_text())["ended"]
    assert summary["tickets"][0]["run"] == f"vague-{queue_run(name, key)}"
    return interface.keys_in(summary), {name: "QUEUE", queue_run(name, key): "RUN"}


def record_posts(repo, scratch, kept):
    (scratch / "hub").mkdir()
    with serving(Hub(scratch / "hub", repo)) as hub:
        event = hub.scheduled()
        store_run(hub, event, api.show("audit"))
        deliver(hub, event, "publish")
        issue = hub.open_issue(shop.TITLE, shop.BODY)
        event = hub.labelled(issue)
        store_run(hub, event, api.show("asking"))
        deliver(hub, event, "publish")
        posts = {"tracking-issue.md": hub.issues[1]["body"], "comment.md": hub.comment_on(issue)}
    for name, body in posts.items():
        (kept / name).write_text(body.replace(hub.url, "https://github.example"))


def record_config(repo, kept):
    """What `init` wrote, a config with more in it, what each means, and the accepted mutants."""
    files = {"init.yml": (repo / ".github/traceback.yml").read_text(), "edited.yml": CONFIG}
    for name, text in dict(files).items():
        settings = load_settings(None, text=text.encode(), environ={})
        files[name.replace(".yml", ".json")] = settings.model_dump_json(exclude_unset=True)
    accepted = None
    for gap in api.show("audit").audit.gaps:
        accepted = with_accepted(accepted, gap.id, 'A "harmless" change: café')
    write_files(kept / "config", files | {"traceback-accepted.yml": accepted})


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
