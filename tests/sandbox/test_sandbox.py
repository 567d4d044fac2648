"""Each promise of the sandbox, against files, variables and listeners that the test sets up.

A guard test also runs its attempt with no sandbox, to show that the attempt itself works.
"""

import os
import socket
import subprocess
import sys
import textwrap
import uuid

import pytest

from tests.support.projects import ROOT, write_project
from tests.support.watching import processes_under, wait_for
from tests.support.workspaces import need_sandbox, workspace_on
from traceback_bot.domain.clock import Clock
from traceback_bot.domain.errors import Blocked, LimitReached
from traceback_bot.sandbox.process import KEPT_OUTPUT_BYTES

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the sandboxes need Linux")
EVERY_BACK_END = ("bubblewrap", "landlock", "none")


@pytest.fixture(scope="module")
def repo(tmp_path_factory):
    repo = write_project(tmp_path_factory.mktemp("guarded"), {"m.py": "", ".gitignore": ".env\n"})
    (repo / ".env").write_text("KEY=1")
    return repo


@pytest.fixture(scope="module", params=EVERY_BACK_END)
def workspace(request, repo):
    with workspace_on(repo, sandbox=request.param, memory_limit=256, process_limit=8) as workspace:
        yield workspace


def run(workspace, code, timeout=60):
    with workspace.tree() as tree:
        return workspace.spawn(tree, [sys.executable, "-Sc", textwrap.dedent(code)], timeout)


def assert_guarded(workspace, code):
    ended = run(workspace, code)
    if workspace.sandbox == "none":
        assert ended.returncode == 0, ended.output
    else:
        refusals = ("FileNotFoundError", "PermissionError", "Refused", "Read-only", "ProcessLookup")
        assert any(refusal in ended.output for refusal in refusals), ended.output


def test_the_worktree_and_the_scratch_folders_are_writable(workspace):
    with workspace.tree() as tree:
        code = (
            "import os, tempfile; open('made', 'w'); tempfile.mkstemp();"
            f"open(os.path.expanduser('~/made'), 'w'); open('{tree.scratch}/made', 'w')"
        )
        assert workspace.spawn(tree, [sys.executable, "-Sc", code]).returncode == 0
        assert (tree.folder / "made").exists()
        assert len(list((tree.scratch / "tmp").iterdir())) == 1
    assert not (workspace.project.folder / "made").exists()


def test_other_files_cannot_be_read(workspace, tmp_path):
    (tmp_path / "secret").write_text("secret")
    assert_guarded(workspace, f"open('{tmp_path}/secret').read()")


@pytest.mark.parametrize("name", [".env", ".git/HEAD"])
def test_the_checkouts_secrets_and_history_cannot_be_read(workspace, name):
    assert_guarded(workspace, f"open('{workspace.project.checkout}/{name}').read()")


def test_the_runs_own_files_cannot_be_read(workspace):
    assert_guarded(workspace, f"open('{workspace.stored.copy}/m.py').read()")


def test_another_worktree_cannot_be_reached(workspace):
    with workspace.tree() as other:
        assert_guarded(workspace, f"open('{other.folder}/m.py', 'a')")


def test_other_files_cannot_be_written(workspace, tmp_path):
    assert_guarded(workspace, f"open('{tmp_path}/planted', 'w')")
    assert (tmp_path / "planted").exists() == (workspace.sandbox == "none")


@pytest.mark.parametrize("sandbox", EVERY_BACK_END[:2])
def test_an_exposed_folder_is_read_only_and_keeps_the_journal_hidden(
    repo, sandbox, tmp_path, monkeypatch
):
    (tmp_path / "data.txt").write_text("data")
    (tmp_path / "state").mkdir()
    (tmp_path / "state" / "journal").write_text("journal")
    monkeypatch.setenv("TRACEBACK_HOME", str(tmp_path / "state"))
    with workspace_on(repo, sandbox=sandbox, expose=[str(tmp_path)]) as workspace:
        assert run(workspace, f"print(open('{tmp_path}/data.txt').read())").output == "data\n"
        assert_guarded(workspace, f"open('{tmp_path}/data.txt', 'w')")
        assert_guarded(workspace, f"import os; os.truncate('{tmp_path}/data.txt', 0)")
        assert_guarded(workspace, f"open('{tmp_path}/state/journal').read()")
    assert (tmp_path / "data.txt").read_text() == "data"


def test_only_listed_variables_are_passed_on(repo, monkeypatch):
    for name in ("MY_SECRET", "APP_MODE", "OPENAI_API_KEY", "GITHUB_OUTPUT", "GITHUB_SHA"):
        monkeypatch.setenv(name, "marker")
    code = "import os; print(sorted(k for k, v in os.environ.items() if v == 'marker'))"
    with workspace_on(repo) as workspace:
        assert run(workspace, code).output == "[]\n"
    with workspace_on(repo, env=["APP_*", "OPENAI_*", "GITHUB_*", "GITHUB_SHA"]) as workspace:
        assert run(workspace, code).output == "['APP_MODE', 'GITHUB_SHA']\n"


def test_another_process_can_be_neither_read_nor_signalled(workspace):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE, env={"SECRET": "marker"}) as holder:
        assert_guarded(
            workspace, f"assert b'marker' in open('/proc/{holder.pid}/environ', 'rb').read()"
        )
        kernel = tuple(map(int, os.uname().release.split("-")[0].split(".")[:2]))
        if workspace.sandbox != "landlock" or kernel >= (6, 12):
            assert_guarded(workspace, f"import os; os.kill({holder.pid}, 0)")


@pytest.mark.parametrize("kind", ["tcp", "path", "abstract"])
def test_the_hosts_listeners_cannot_be_reached(workspace, kind, tmp_path, monkeypatch):
    family, address = {
        "tcp": (socket.AF_INET, ("127.0.0.1", 0)),
        "path": (socket.AF_UNIX, "listener"),
        "abstract": (socket.AF_UNIX, f"\0{uuid.uuid4()}"),
    }[kind]
    monkeypatch.chdir(tmp_path)  # the whole path may be too long for a socket
    with socket.socket(family) as listener:
        listener.bind(address)
        listener.listen()
        enter = f"os.chdir('{tmp_path}')" if kind == "path" else ""
        connect = f"socket.socket({int(family)}).connect({listener.getsockname()!r})"
        assert_guarded(workspace, f"import os, socket\n{enter}\n{connect}")


@pytest.mark.parametrize("sandbox", EVERY_BACK_END[:2])
def test_the_network_can_be_opened_but_not_for_an_offline_probe(repo, sandbox, make_project):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        connect = f"import socket; socket.socket().connect({listener.getsockname()})"
        project = make_project({"sitecustomize.py": f"{connect}; print('in', flush=True)"})
        with (
            workspace_on(project, sandbox=sandbox, network=True) as workspace,
            workspace.tree() as tree,
        ):
            for offline in (False, True):
                with workspace.probe(tree, offline=offline) as probe:
                    probe.ask("canary", modules=[], text="")
                    assert probe.output.startswith("in\n") != offline


def test_privileges_cannot_be_gained(workspace):
    if workspace.sandbox == "none":
        pytest.skip("only a sandbox promises this")
    status = run(workspace, "print(open('/proc/self/status').read())").output
    assert "NoNewPrivs:\t1" in status
    assert "CapEff:\t0000000000000000" in status


def test_what_suites_commonly_need_works(workspace):
    code = """
        import asyncio, multiprocessing, os, pwd, subprocess
        asyncio.run(asyncio.sleep(0))
        multiprocessing.Lock()
        pwd.getpwuid(0)
        subprocess.run("echo hello > /dev/null", shell=True, check=True)
    """
    assert run(workspace, code).output == ""


def test_memory_is_limited(workspace):
    assert run(workspace, "bytes(100 * 2**20)").returncode == 0
    assert "MemoryError" in run(workspace, "bytes(300 * 2**20)").output


def test_a_files_size_is_limited(workspace):
    assert "File too large" in run(workspace, "open('big', 'w').truncate(2**30 + 1)").output


def test_processes_are_limited(workspace):
    with workspace.tree() as tree:
        ended = workspace.spawn(
            tree, ["sh", "-c", "for n in $(seq 12); do sleep 100 & done; wait"], 60
        )
    assert "too many processes" in ended.output
    assert not ended.timed_out


def test_only_the_end_of_much_output_is_kept(workspace):
    ended = run(workspace, "print('x' * 5_000_000, 'end')")
    assert len(ended.output) == KEPT_OUTPUT_BYTES
    assert ended.output.endswith("x end\n")


def test_a_command_that_hangs_is_killed(workspace):
    assert run(workspace, "import time; time.sleep(100)", timeout=0.1).timed_out


def test_a_missing_program_is_an_exit_code(workspace):
    with workspace.tree() as tree:
        ended = workspace.spawn(tree, ["no-such-program"])
    assert ended.returncode
    assert "no-such-program" in ended.output


def daemon(mark):
    return f"import os, time  # {mark}\nif not os.fork(): os.setsid(); os.fork() or time.sleep(100)"


def test_a_daemon_does_not_outlive_its_command(workspace):
    mark = uuid.uuid4().hex
    ended = run(workspace, daemon(mark))
    assert (ended.returncode, ended.timed_out) == (0, False)
    assert not processes_under(mark)


@pytest.mark.parametrize("sandbox", EVERY_BACK_END)
def test_no_process_outlives_a_killed_bot(repo, sandbox, tmp_path):
    if sandbox != "none":
        need_sandbox(sandbox)
    mark = uuid.uuid4().hex
    (tmp_path / "bot.py").write_text(
        "from tests.support.workspaces import workspace_on\n"
        f"with workspace_on({str(repo)!r}, sandbox={sandbox!r}) as space, space.tree() as tree:\n"
        f"    space.spawn(tree, ['python', '-Sc', {daemon(mark) + chr(10) + 'time.sleep(100)'!r}])"
    )
    env = {**os.environ, "PYTHONPATH": str(ROOT), "TMPDIR": str(tmp_path)}
    with subprocess.Popen([sys.executable, tmp_path / "bot.py"], env=env) as bot:
        wait_for(lambda: sum("python" in process.name() for process in processes_under(mark)) == 3)
        bot.kill()
    wait_for(lambda: not processes_under(mark))


def test_the_jobs_time_limit_ends_a_wait(repo):
    with pytest.raises(LimitReached), workspace_on(repo, clock=Clock(0.5)) as workspace:
        run(workspace, "import time; time.sleep(100)")


def test_a_back_end_that_is_asked_for_and_absent_blocks(repo, tmp_path):
    code = "from traceback_bot.sandbox.backends import *; choose_sandbox('bubblewrap')"
    env = {**os.environ, "PATH": str(tmp_path)}
    ended = subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, text=True)
    assert f"{Blocked.__name__}: The bubblewrap sandbox does not start (bwrap is" in ended.stderr
