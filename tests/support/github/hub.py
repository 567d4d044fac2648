"""The state of a stand-in for GitHub, and the things that people do on it."""

import itertools
import shutil
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from tests.support.projects import commit_all, git, write_files

REPOSITORY = "acme/shop"
FORK = "visitor/shop"
BOT = "github-actions[bot]"
# Installation tokens can be this long, and hold dots and hyphens.
WRITE_TOKEN = "ghs_" + "w1.A-b_" * 74
READ_TOKEN = "ghs_" + "r2.C-d_" * 74
APP_TOKEN = "ghs_" + "a3" * 18
PERSONAL_TOKEN = "ghp_" + "p4" * 18
TOKENS = {WRITE_TOKEN: BOT, READ_TOKEN: BOT, APP_TOKEN: "helper[bot]", PERSONAL_TOKEN: "writer"}
ROLES = {"admin": "admin", "maintainer": "maintain", "writer": "write", "triager": "triage"}

_PRE_RECEIVE = """#!/bin/sh
while read old new ref; do
  if git diff --name-only main "$new" | grep -q '^.github/workflows/'; then
    echo "refusing to allow a GitHub App to create or update workflow without permission" >&2
    exit 1
  fi
done
"""


@dataclass
class Event:
    name: str
    payload: dict
    sha: str
    ref: str
    run_id: int


def user(login):
    return {"login": login, "type": "Bot" if login.endswith("[bot]") else "User"}


class Hub:
    def __init__(self, folder, project):
        self.folder = folder
        self.url = ""  # set by the server
        self.bare = folder / "git" / f"{REPOSITORY}.git"
        self.desk = shutil.copytree(project, folder / "desk")  # where people commit
        git(folder, "clone", "--quiet", "--bare", "--template=", project, self.bare)
        git(self.bare, "config", "uploadpack.allowAnySHA1InWant", "true")
        git(self.bare, "config", "http.receivepack", "true")
        (self.bare / "hooks").mkdir()
        (self.bare / "hooks/pre-receive").write_text(_PRE_RECEIVE)
        (self.bare / "hooks/pre-receive").chmod(0o755)
        self.issues, self.pulls, self.runs = {}, {}, {}
        self.comments, self.checks, self.reactions, self.activity = [], [], [], []
        self.actions_may_open_pulls = self.has_drafts = self.has_issues = self.has_activity = True
        self.times_pushes = self.has_git_api = self.signs = True
        self.signed = set()  # commits
        self.ids = itertools.count(1000)
        self._seconds = itertools.count(0, 10)

    def now(self):
        moment = datetime(2026, 12, 1, tzinfo=UTC) + timedelta(seconds=next(self._seconds))
        return moment.strftime("%Y-%m-%dT%H:%M:%SZ")

    # What is there

    def branches(self):
        listing = git(
            self.bare, "for-each-ref", "--format=%(refname:short) %(objectname)", "refs/heads"
        )
        return dict(line.split() for line in listing.splitlines())

    def file(self, branch, path):
        return git(self.bare, "show", f"{branch}:{path}")

    def bot_comments(self, number):
        return [c["body"] for c in self.comments if (c["issue"], c["user"]) == (number, user(BOT))]

    def comment_on(self, number):
        """The latest report. Earlier ones are folded."""
        (only,) = [body for body in self.bot_comments(number) if ":earlier " not in body[:30]]
        return only

    def repository(self, name=REPOSITORY):
        pushes = [push["timestamp"] for push in self.activity if push["repo"] == name]
        pushed_at = max(pushes, default="2026-01-01T00:00:00Z") if self.times_pushes else None
        return {"full_name": name, "default_branch": "main", "pushed_at": pushed_at}

    def pull(self, number):
        stored, branches = self.pulls[number], self.branches()
        head, base = stored["head"], stored["base"]
        if stored["state"] == "open" and head["repo"] == REPOSITORY:
            head["sha"] = branches[head["ref"]]
        return {
            **stored,
            "head": {**head, "repo": head["repo"] and self.repository(head["repo"])},
            "base": {"ref": base, "sha": branches.get(base, ""), "repo": self.repository()},
        }

    def issue(self, number):
        if number in self.issues:
            return self.issues[number]
        fields = ("number", "title", "body", "user", "state", "html_url")
        return {name: self.pulls[number][name] for name in fields} | {"pull_request": {}}

    # What people do

    def open_issue(self, title, body="", by="reporter", labels=()):
        issue = self._numbered("issues", title, body, by)
        self.issues[issue["number"]] = issue | {"labels": [{"name": name} for name in labels]}
        return issue["number"]

    def add_pull(self, title, body, by, head, base, draft=False):
        pull = self._numbered("pull", title, body, by)
        pull |= {"head": head, "base": base, "draft": draft, "node_id": f"PR_{pull['number']}"}
        self.pulls[pull["number"]] = pull
        return pull["number"]

    def open_pull(self, files, branch="feature", fork=False, title="A change", body=""):
        repo = FORK if fork else REPOSITORY
        head = {"ref": branch, "repo": repo, "sha": self.push(branch, files, repo=repo)}
        return self.add_pull(title, body, "visitor" if fork else "writer", head, "main")

    def push(self, branch, files, repo=REPOSITORY, start="main"):
        """A fork's commits are in the same store as its parent's, as on GitHub."""
        ref = f"refs/heads/{branch}" if repo == REPOSITORY else f"refs/forks/{branch}"
        before = git(self.bare, "for-each-ref", "--format=%(objectname)", ref).strip()
        git(self.desk, "fetch", "--quiet", self.bare, before or start)
        git(self.desk, "checkout", "--quiet", "--detach", "FETCH_HEAD")
        write_files(self.desk, files)
        after = commit_all(self.desk)
        git(self.bare, "fetch", "--quiet", self.desk, f"HEAD:{ref}")
        self.activity.append(
            {"repo": repo, "ref": f"refs/heads/{branch}", "timestamp": self.now()}
            | {"before": before or "0" * len(after), "after": after}
        )
        for pull in self.pulls.values():
            head = pull["head"]
            if (pull["state"], head["repo"], head["ref"]) == ("open", repo, branch):
                head["sha"] = after
        return after

    def close_pull(self, number, delete_fork=False):
        self.pulls[number] |= {"state": "closed", "closed_at": self.now()}
        if delete_fork:
            self.pulls[number]["head"]["repo"] = None

    def add_comment(self, number, body, by):
        now = self.now()
        comment = {"id": next(self.ids), "issue": number, "body": body, "user": user(by)}
        self.comments.append(comment | {"created_at": now, "updated_at": now})
        return self.comments[-1]

    # The events that follow

    def labelled(self, number, by="maintainer", label="traceback"):
        fields = {"issue": dict(self.issue(number)), "label": {"name": label}}
        return self.event("issues", by, action="labeled", **fields)

    def commented(self, number, body, by="maintainer", action="created"):
        fields = {"issue": dict(self.issue(number)), "comment": self.add_comment(number, body, by)}
        return self.event("issue_comment", by, action=action, **fields)

    def pushed(self, number, action="synchronize"):
        pull = self.pull(number)
        event = self.event("pull_request", pull["user"]["login"], action=action, pull_request=pull)
        self.runs[event.run_id]["head_sha"] = pull["head"]["sha"]
        event.ref = f"refs/pull/{number}/merge"
        return event

    def completed(self, earlier):
        head = earlier.payload["pull_request"]["head"]
        run = {"id": earlier.run_id, "event": earlier.name, "pull_requests": []}
        run |= {
            "head_sha": head["sha"],
            "head_branch": head["ref"],
            "head_repository": head["repo"],
        }
        return self.event("workflow_run", "visitor", action="completed", workflow_run=run)

    def scheduled(self):
        event = self.event("schedule", "admin")
        event.payload = {"schedule": "17 3 * * 1"}
        return event

    def event(self, name, by, **fields):
        run_id = next(self.ids)
        self.runs[run_id] = {"id": run_id, "status": "in_progress", "conclusion": None}
        self.runs[run_id] |= {"event": name, "workflow_id": 1}
        payload = {"sender": user(by), "repository": self.repository(), **fields}
        return Event(name, payload, self.branches()["main"], "refs/heads/main", run_id)

    def _numbered(self, kind, title, body, by):
        number = len(self.issues) + len(self.pulls) + 1
        url = f"{self.url}/{REPOSITORY}/{kind}/{number}"
        fields = {"title": title, "body": body, "user": user(by), "state": "open"}
        return {"number": number, "html_url": url, **fields}
