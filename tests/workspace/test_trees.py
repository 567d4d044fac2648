"""Worktrees, and the probes that run in them."""

import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from tests.support.projects import write_project
from tests.support.workspaces import workspace_on
from traceback_bot.domain.errors import Blocked
from traceback_bot.domain.patch import NO_CHANGE, Edit, Patch
from traceback_bot.workspace.probe import ProbeDied, ProbeError, ProbeTimeout

# The project lends the probe these operations, so that any behaviour can be asked for.
OPERATIONS = """
import sys, types
ops = sys.modules["traceback_probe.test"] = types.ModuleType("ops")
def run(code):
    exec(code, names := {})
    return names.get("answer")
def count():
    try:
        yield from range(10**9)
    finally:
        ops.closed = True
ops.run, ops.count, ops.was_closed = run, count, lambda: ops.closed
"""


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    files = {"sitecustomize.py": OPERATIONS, "p/m.py": "N = 0\n", "p/other.py": "other"}
    files["json.py"] = "raise SystemExit('the probe took this for the standard library')"
    with workspace_on(write_project(tmp_path_factory.mktemp("trees"), files)) as workspace:
        yield workspace


@pytest.fixture
def probe(workspace):
    with workspace.tree() as tree, workspace.probe(tree) as probe:
        yield probe


def number(n):
    return Patch.of(Edit(file="p/m.py", start=4, end=5, text=str(n)))


def test_quick_rewrites_of_one_size_never_meet_stale_bytecode(workspace):
    with workspace.tree() as tree:
        for n in (0, 1, 2, 0, 1):
            tree.set(number(n) if n else NO_CHANGE)
            with workspace.probe(tree) as probe:
                assert probe.ask("test.run", code="from p.m import N as answer") == n


def test_a_second_process_compiles_nothing(workspace):
    code = (
        "import sys; answer = []; del sys.path[sys.path.index(__import__('os').getcwd())]\n"
        "sys.addaudithook(lambda event, a: event == 'compile' and answer.append(str(a[1])))\n"
        "import pytest, traceback_probe.ops"
    )
    for _ in range(2):
        with workspace.tree() as tree, workspace.probe(tree) as probe:
            compiled = probe.ask("test.run", code=code)
    assert [name for name in compiled if name.endswith(".py")] == []


def test_a_reused_tree_has_none_of_what_tests_did(workspace, tmp_path):
    mess = (
        "echo OTHER > p/other.py; rm json.py; mkdir -p junk/deep; touch junk/deep/f $TMPDIR/f;"
        "chmod 0 junk/deep junk; chmod 500 p"
    )
    with workspace.tree(Patch.of(Edit(file="new/n.py", start=0, end=0, text=""))) as first:
        assert workspace.spawn(first, ["sh", "-c", mess]).output == ""
    with workspace.tree() as tree:
        assert tree is first
        files = [path for path in tree.folder.rglob("*") if path.name != "p"]
        found = {str(path.relative_to(tree.folder)): path.read_text() for path in files}
        assert found == {file: workspace.read(file) for file in workspace.files()}
        assert not any((tree.scratch / "tmp").iterdir())


@pytest.mark.parametrize("link", ["rm -r p; ln -s {} p", "ln -sf {}/m.py p/m.py"])
def test_a_link_that_a_test_left_is_not_written_through(workspace, tmp_path, link):
    with workspace.tree() as tree:
        assert workspace.spawn(tree, ["sh", "-c", link.format(tmp_path)]).returncode == 0
        tree.set(number(1))
        assert (tree.folder / "p/m.py").read_text() == "N = 1\n"
    assert not any(tmp_path.iterdir())


def test_a_patch_cannot_write_outside_the_tree(workspace):
    escape = Patch.of(Edit(file="../escape.py", start=0, end=0, text=""))
    with pytest.raises(Blocked, match="not a plain path"), workspace.tree(escape):
        pass


def test_a_probe_outlives_the_thread_that_started_it(workspace):
    with workspace.tree() as tree:
        with ThreadPoolExecutor() as pool:
            started = pool.submit(workspace.probe, tree).result()
        with started as probe:
            assert probe.ask("test.run", code="import time; time.sleep(0.1); answer = 1") == 1


def test_printing_forking_and_closing_do_not_disturb_the_channel(probe):
    code = """
import os
print('{"result": 0}' * 100_000, flush=True)
os.closerange(0, 100)
answer = 'child'
if child := os.fork():
    os.waitpid(child, 0)
    answer = 'parent'
"""
    assert probe.ask("test.run", code=code) == "parent"
    assert probe.ask("test.run", code="answer = 2") == 2


def test_large_and_undecodable_text_goes_both_ways(probe):
    text = "é\udcff\n" * 200_000
    assert probe.ask("test.run", code=f"answer = {text!a}") == text


def test_a_stream_can_be_left_early(probe):
    assert [n for n, _ in zip(probe.stream("test.count"), "abc", strict=False)] == [0, 1, 2]
    assert probe.ask("test.was_closed")


@pytest.mark.parametrize("code", ["raise SystemExit(3)", "answer = object()"])
def test_an_error_leaves_the_probe_usable(probe, code):
    with pytest.raises(ProbeError, match=r"SystemExit|TypeError"):
        probe.ask("test.run", code=code)
    assert probe.ask("test.run", code="answer = 1") == 1


def test_a_hang_times_out_and_its_answer_never_arrives(probe):
    with pytest.raises(ProbeTimeout):
        probe.ask("test.run", timeout=0.1, code="import time; time.sleep(100)")
    with pytest.raises(ProbeDied):
        probe.ask("test.run", code="")


def test_a_crash_gives_its_code_and_last_words(probe):
    with pytest.raises(ProbeDied, match=r"code 139 in test\.run: bye"):
        probe.ask("test.run", code="import os; os.write(2, b'bye'); os.kill(os.getpid(), 11)")


def test_a_garbled_reply_kills_the_probe(probe):
    with pytest.raises(ProbeDied, match="garbled"):
        probe.ask("test.run", code="import os; os.write(201, b'[' * 100_000 + b'\\n')")


def test_another_thread_can_kill_a_probe(probe):
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(probe.ask, "test.run", code="import time; time.sleep(100)")
        probe.kill()
        assert isinstance(waiting.exception(), ProbeDied)


def test_the_shared_probe_never_loads_the_project(workspace):
    with pytest.raises(ProbeError, match=r"No module named 'traceback_probe\.test'"):
        workspace.ask("test.run", code="")


def test_closing_ends_what_was_kept_and_removes_the_trees(make_project):
    events = []

    @contextmanager
    def resource():
        events.append("opened")
        yield object()
        events.append("closed")

    with workspace_on(make_project({"m.py": ""})) as workspace:
        assert workspace.keep("key", resource) is workspace.keep("key", resource)
        tree = workspace.keep("tree", workspace.tree)
        with workspace.probe(tree) as finished:
            assert workspace.spawn(tree, [sys.executable, "-Sc", ""]).returncode == 0
        assert not finished.alive
        probe = workspace.keep("probe", lambda: workspace.probe(tree))
        workspace.close()
        assert (events, probe.alive, tree.folder.exists()) == (["opened", "closed"], False, False)
