"""The stand-in's REST operations. Each refuses what GitHub refuses."""

import base64
import os
import subprocess

from tests.support.github.hub import BOT, FORK, REPOSITORY, ROLES, user
from tests.support.projects import git

OPERATIONS = {}
REPO = "/repos/{owner}/{repo}"


class Refusal(Exception):
    def __init__(self, code, message, *errors):
        self.code = code
        self.body = {"message": message} | ({"errors": list(errors)} if errors else {})


def invalid(message):
    return Refusal(422, "Validation Failed", {"code": "custom", "message": message})


def operation(name, code=200):
    def register(handler):
        OPERATIONS[name] = (handler, code)
        return handler

    return register


def found(thing):
    if not thing:
        raise Refusal(404, "Not Found")
    return thing


def check_lengths(body):
    for name, limit in (("body", 65536), ("title", 256)):
        if len(body.get(name) or "") > limit:
            raise invalid(f"{name} is too long (maximum is {limit} characters)")
    if any(name in body and not body[name].strip() for name in ("title", "body")):
        raise invalid("cannot be blank")


@operation("get /user")
def current_user(hub, call):
    if call.login.endswith("[bot]"):
        raise Refusal(403, "Resource not accessible by integration")
    return user(call.login) | {"user_view_type": "public"}


@operation(f"get {REPO}")
def repository(hub, call):
    return hub.repository()


@operation(f"get {REPO}/activity")
def activity(hub, call):
    found(hub.has_activity and call.repository in (REPOSITORY, FORK))
    wanted = (call.repository, call.query["ref"])
    return [push for push in reversed(hub.activity) if (push["repo"], push["ref"]) == wanted]


@operation(f"get {REPO}/collaborators/{{username}}/permission")
def permission(hub, call, username):
    found(username != "deleted")
    role = ROLES.get(username, "read")
    return {
        "permission": {"maintain": "write", "triage": "read"}.get(role, role),
        "role_name": role,
    }


@operation(f"get {REPO}/contents/{{path}}")
def contents(hub, call, path):
    command = ["git", "--git-dir=.", "cat-file", "blob", f"{call.query['ref']}:{path}"]
    shown = subprocess.run(command, cwd=hub.bare, capture_output=True)
    found(shown.returncode == 0)
    content = base64.encodebytes(shown.stdout).decode()
    return {"type": "file", "encoding": "base64", "path": path, "content": content}


def store(hub, *arguments, stdin=b"", **variables):
    """Runs git on the server's repository, for the operations that Gitea lacks."""
    found(hub.has_git_api)
    env = os.environ | {"GIT_DIR": str(hub.bare), "GIT_INDEX_FILE": str(hub.folder / "index")}
    ran = subprocess.run(["git", *arguments], input=stdin, env=env | variables, capture_output=True)
    if ran.returncode:
        raise invalid(ran.stderr.decode())
    return ran.stdout.decode().strip()


@operation(f"post {REPO}/git/blobs", 201)
def create_blob(hub, call):
    assert call.body["encoding"] == "base64"
    data = base64.b64decode(call.body["content"])
    return {"sha": store(hub, "hash-object", "-w", "--stdin", stdin=data)}


@operation(f"post {REPO}/git/trees", 201)
def create_tree(hub, call):
    base = call.body["base_tree"]
    store(hub, "read-tree", base)
    for entry in call.body["tree"]:
        about = f"{entry['mode']} {entry['sha']}" if entry["sha"] else f"0 {'0' * len(base)}"
        store(
            hub, "update-index", "-z", "--index-info", stdin=f"{about}\t{entry['path']}\0".encode()
        )
    return {"sha": store(hub, "write-tree")}


@operation(f"post {REPO}/git/commits", 201)
def create_commit(hub, call):
    """GitHub signs for a bot that names no author or committer, and is then the committer."""
    body = call.body
    number = 41898282 if call.login == BOT else 7
    author = {"name": call.login, "email": f"{number}+{call.login}@users.noreply.github.com"}
    signs = hub.signs and call.login.endswith("[bot]") and not {"author", "committer"} & set(body)
    committer = {"name": "GitHub", "email": "noreply@github.com"} if signs else author
    people = {
        f"GIT_{role}_{field.upper()}": value
        for role, person in (("AUTHOR", author), ("COMMITTER", committer))
        for field, value in person.items()
    }
    parents = [word for parent in body["parents"] for word in ("-p", parent)]
    message = body["message"].rstrip().encode()
    commit = store(hub, "commit-tree", body["tree"], *parents, stdin=message, **people)
    hub.signed |= {commit} if signs else set()
    return {"sha": commit, "author": author, "verification": {"verified": signs}}


@operation(f"get {REPO}/issues")
def list_issues(hub, call):
    issues = [hub.issue(number) for number in sorted([*hub.issues, *hub.pulls])]
    query = call.query
    return [
        issue
        for issue in (issues if query.get("direction") == "asc" else reversed(issues))
        if query.get("state", "open") in ("all", issue["state"])
        and query.get("creator") in (None, issue["user"]["login"])
        and ("labels" not in query or {"name": query["labels"]} in issue.get("labels", ()))
    ]


@operation(f"post {REPO}/issues", 201)
def create_issue(hub, call):
    if not hub.has_issues:
        raise Refusal(410, "Issues has been disabled in this repository.")
    check_lengths(call.body)
    return hub.issue(hub.open_issue(call.body["title"], call.body["body"], call.login))


@operation(f"patch {REPO}/issues/{{issue_number}}")
def edit_issue(hub, call, issue_number):
    check_lengths(call.body)
    found(hub.issues.get(int(issue_number))).update(call.body)
    return hub.issue(int(issue_number))


@operation(f"get {REPO}/issues/{{issue_number}}/comments")
def list_comments(hub, call, issue_number):
    return [comment for comment in hub.comments if comment["issue"] == int(issue_number)]


@operation(f"post {REPO}/issues/{{issue_number}}/comments", 201)
def create_comment(hub, call, issue_number):
    found(int(issue_number) in [*hub.issues, *hub.pulls])
    check_lengths(call.body)
    return hub.add_comment(int(issue_number), call.body["body"], call.login)


@operation(f"patch {REPO}/issues/comments/{{comment_id}}")
def edit_comment(hub, call, comment_id):
    check_lengths(call.body)
    comment = found(next((c for c in hub.comments if c["id"] == int(comment_id)), None))
    comment.update(call.body, updated_at=hub.now())
    return comment


@operation(f"delete {REPO}/issues/comments/{{comment_id}}", 204)
def delete_comment(hub, call, comment_id):
    hub.comments.remove(found(next((c for c in hub.comments if c["id"] == int(comment_id)), None)))


@operation(f"post {REPO}/issues/{{issue_number}}/reactions", 201)
@operation(f"post {REPO}/issues/comments/{{comment_id}}/reactions", 201)
def react(hub, call, issue_number=None, comment_id=None):
    reaction = (int(issue_number or comment_id), call.body["content"])
    if reaction not in hub.reactions:
        hub.reactions.append(reaction)
    return call.body


@operation(f"get {REPO}/pulls")
def list_pulls(hub, call):
    def label(pull):
        return f"{pull['head']['repo'].partition('/')[0]}:{pull['head']['ref']}"

    wanted = call.query.get("head", "")
    return [
        hub.pull(number)
        for number, pull in reversed(hub.pulls.items())
        if call.query.get("state", "open") in ("all", pull["state"])
        and (":" not in wanted or wanted == label(pull))  # without an owner, it filters nothing
    ]


@operation(f"post {REPO}/pulls", 201)
def create_pull(hub, call):
    body, branches = call.body, hub.branches()
    if call.login == BOT and not hub.actions_may_open_pulls:
        raise Refusal(403, "GitHub Actions is not permitted to create or approve pull requests.")
    check_lengths(body)
    for field in ("head", "base"):
        if body[field] not in branches:
            raise Refusal(422, "Validation Failed", {"field": field, "code": "invalid"})
    if git(hub.bare, "rev-list", "--count", f"{body['base']}..{body['head']}").strip() == "0":
        raise invalid(f"No commits between {body['base']} and {body['head']}")
    for pull in hub.pulls.values():
        if (pull["state"], pull["head"]["ref"], pull["base"]) == (
            "open",
            body["head"],
            body["base"],
        ):
            raise invalid(f"A pull request already exists for acme:{body['head']}.")
    if body.get("draft") and not hub.has_drafts:
        raise Refusal(
            422, "Validation Failed", "Draft pull requests are not supported in this repository."
        )
    head = {"ref": body["head"], "repo": REPOSITORY, "sha": branches[body["head"]]}
    draft = body.get("draft", False)
    return hub.pull(
        hub.add_pull(body["title"], body["body"], call.login, head, body["base"], draft)
    )


@operation(f"get {REPO}/pulls/{{pull_number}}")
def get_pull(hub, call, pull_number):
    found(hub.pulls.get(int(pull_number)))
    return hub.pull(int(pull_number))


@operation(f"patch {REPO}/pulls/{{pull_number}}")
def edit_pull(hub, call, pull_number):
    check_lengths(call.body)
    found(hub.pulls.get(int(pull_number))).update(call.body)
    return hub.pull(int(pull_number))


@operation(f"post {REPO}/check-runs", 201)
def create_check(hub, call):
    if not call.login.endswith("[bot]"):
        raise Refusal(403, "You must authenticate via a GitHub App.")
    exists = ["git", "--git-dir=.", "cat-file", "-e", call.body["head_sha"]]
    if subprocess.run(exists, cwd=hub.bare).returncode:
        raise Refusal(422, f"No commit found for SHA: {call.body['head_sha']}")
    if len(call.body["output"]["summary"].encode()) > 65535:
        raise Refusal(422, "Only 65535 characters are allowed")
    hub.checks.append(call.body)
    return call.body


@operation(f"get {REPO}/commits/{{ref}}/check-runs")
def list_checks(hub, call, ref):
    runs = [c for c in hub.checks if (c["head_sha"], c["name"]) == (ref, call.query["check_name"])]
    return {"total_count": len(runs), "check_runs": runs}


@operation(f"get {REPO}/actions/runs/{{run_id}}")
def get_run(hub, call, run_id):
    return found(hub.runs.get(int(run_id)))


@operation(f"get {REPO}/actions/workflows/{{workflow_id}}/runs")
def list_runs(hub, call, workflow_id):
    wanted = call.query | {"workflow_id": int(workflow_id)}
    runs = [run for run in hub.runs.values() if wanted.items() <= run.items()]
    return {"total_count": len(runs), "workflow_runs": runs}


@operation(f"post {REPO}/actions/runs/{{run_id}}/cancel", 202)
def cancel_run(hub, call, run_id):
    run = found(hub.runs.get(int(run_id)))
    if run["status"] == "completed":
        raise Refusal(409, "Cannot cancel a workflow run that is completed.")
    run["conclusion"] = "cancelled"
    return {}


def graphql(hub, call):
    """Only the three requests that REST has no form of."""
    query = call.body["query"]
    if "viewer" in query:
        return {"data": {"viewer": {"login": call.login}}}
    pull = next(p for p in hub.pulls.values() if p["node_id"] == call.body["variables"]["id"])
    draft = "convertPullRequestToDraft" in query
    assert draft or "markPullRequestReadyForReview" in query
    if not call.may_write or (draft and not hub.has_drafts):
        return {"data": None, "errors": [{"message": "Resource not accessible by integration"}]}
    pull["draft"] = draft
    return {"data": {}}
