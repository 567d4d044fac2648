"""The server's pages and guards, on stored runs."""

import json
import socket

import pytest

from tests.support.projects import traceback
from tests.support.results import DIFF, audit_result, full_result, mutant, store_run
from traceback_bot.store import history
from traceback_bot.store.runs import RunFolder
from traceback_bot.web.server import create_app
from traceback_bot.web.supervisor import Supervisor

TOKEN = {"Authorization": "Bearer secret"}


@pytest.fixture
def client(tmp_path):
    store_run(full_result(), repo=tmp_path)
    return create_app(Supervisor(tmp_path, {}), "secret").test_client()


def routes(client, method):
    rules = [rule for rule in client.application.url_map.iter_rules() if method in rule.methods]
    assert len(rules) >= 5
    return [rule.rule.replace("<run>", "r1").replace("<name>", "result.json") for rule in rules]


@pytest.mark.parametrize("given", [None, "", "Bearer", "Bearer None", "Bearer secre", "Bearer é"])
def test_nothing_acts_without_the_token(client, given):
    headers = {} if given is None else {"Authorization": given}
    for route in routes(client, "POST"):
        answer = client.post(route, headers=headers, data={"goal": "f(1) should be 2"})
        assert (answer.status_code, "token" in answer.json["message"]) == (403, True)
    assert client.post("/token", headers=TOKEN).status_code == 200


@pytest.mark.parametrize(
    "header",
    [
        {"Host": "rebound.invalid"},
        {"Host": "localhost.rebound.invalid:8722"},
        {"Origin": "http://site.invalid"},
        {"Origin": "http://localhost:9"},
        {"Origin": "null"},
    ],
)
def test_another_host_or_origin_gets_nothing_even_with_the_token(client, header):
    for method in ("GET", "POST"):
        for route in routes(client, method):
            assert client.open(route, method=method, headers=TOKEN | header).status_code == 403


def test_pages_can_be_read_without_the_token_and_never_hold_it(client):
    for route in routes(client, "GET"):
        answer = client.get(route, headers={"Origin": "http://localhost"})
        assert answer.status_code == 200
        assert "secret" not in answer.text
        assert "frame-ancestors 'none'" in answer.headers["Content-Security-Policy"]


@pytest.mark.parametrize(
    "path", ["/runs/r", "/runs/..", "/runs/%00", "/runs/r1/journal.jsonl", "/runs/r1/..%2Fr1"]
)
def test_only_known_runs_and_downloads_are_served(client, path):
    assert client.get(path).status_code == 404


def test_downloads_are_attachments(client):
    answer = client.get("/runs/r1/patch.diff")
    assert answer.text == DIFF
    assert answer.headers["Content-Disposition"] == "attachment; filename=r1-patch.diff"
    assert json.loads(client.get("/runs/r1/report.sarif").text)["version"] == "2.1.0"
    assert "<form" not in client.get("/runs/r1/report.html").text


@pytest.mark.parametrize(
    ("route", "fields", "code", "words"),
    [
        ("/fix", {"goal": "  "}, 400, "empty"),
        ("/fix", {"goal": "x" * 2_000_000}, 400, "larger than 1,000,000 bytes"),
        ("/fix", {"goal": "x" * 7_000_000}, 413, "limit of 1,000,000 bytes"),
        ("/runs/r1/resume", {"time_limit": "soon", "expect": "f(1) == 2"}, 400, "such as 90"),
        ("/runs/r1/resume", {"undo": "1"}, 400, "no answer"),
        ("/audit", {"paths": "'open"}, 400, "never closed"),
        ("/audit", {"base": "a\0"}, 400, "NUL"),
        ("/audit", {}, 400, "git init"),
    ],
)
def test_bad_input_gets_a_sentence_and_starts_nothing(client, route, fields, code, words):
    answer = client.post(route, headers=TOKEN, data=fields)
    assert answer.status_code == code
    assert words in answer.json["message"]
    assert [folder.result().status for folder in RunFolder.all()] == [full_result().status]


def test_the_list_is_paged_and_keeps_to_this_project_unless_asked(client, tmp_path):
    store_run(audit_result(run="elsewhere"), repo=tmp_path / "other")
    for number in range(30):
        store_run(audit_result(run=f"audit{number}"), repo=tmp_path)
    assert 'href="/runs/r1"' not in client.get("/").text
    older = client.get("/?page=2").text
    assert 'href="/runs/r1"' in older
    assert "/runs/elsewhere" not in older
    assert "/runs/elsewhere" in client.get("/?page=2&projects=all").text


def test_a_damaged_run_explains_itself_and_hides_no_other(client, tmp_path):
    (store_run(audit_result(run="bad"), repo=tmp_path).path / "result.json").write_text("{")
    with store_run(audit_result(run="worse"), repo=tmp_path).journal.open("a") as journal:
        journal.write("{\n")
    (RunFolder.named("worse").path / "result.json").unlink()
    listed = client.get("/").text
    assert all(f'href="/runs/{run}"' in listed for run in ("r1", "bad", "worse"))
    assert listed.count(">Unreadable<") == 2
    assert "is damaged" in client.get("/runs/worse").text
    page = client.get("/runs/bad").text
    assert "is damaged" in page and 'id="resume"' in page


def test_the_strength_page_follows_one_scope_of_one_project(client, tmp_path):
    killed, survived = mutant("100", "101", "killed"), mutant("100", "99")
    here = {"repo": str(tmp_path), "title": "The whole project"}
    history.record(audit_result(killed, survived, run="a", started=1, **here))
    history.record(audit_result(survived, run="b", started=2, repo="/another", title=here["title"]))
    history.record(audit_result(survived, run="c", started=3, repo=here["repo"], title="shop"))
    history.record(audit_result(killed, killed, killed, survived, run="d", started=4, **here))
    page = client.get("/strength").text
    assert "From 50% to 75% in 2 audits" in page
    assert "+25.0" in page


def test_a_port_in_use_gets_one_sentence(make_project):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        ended = traceback("serve", "--repo", make_project({"a.py": ""}), "--port", port)
    assert ended.returncode == 2
    assert ended.stderr.count("\n") == 1
    assert "choose another --port" in ended.stderr
