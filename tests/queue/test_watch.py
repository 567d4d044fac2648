import itertools
import os
import pty
import signal
from contextlib import contextmanager

from tests.support.projects import git, write_files
from tests.support.serving import running
from tests.support.watching import wait_for
from traceback_bot.queue.watch import noticing_saves
from traceback_bot.store.runs import RunFolder

SOURCE = "def is_adult(age):\n    return age >= 18\n"
KNOWN_TO_FAIL = "from ages import is_adult\n\n\ndef test_known_to_fail():\n    assert False\n"
TESTS = KNOWN_TO_FAIL + "\n\ndef test_adult():\n    assert is_adult(18)\n"
WAITING = "Watching for saves"


@contextmanager
def watching(repo, screen, *flags, **options):
    """Gives a function that waits for the next report. It ends the watch with a Ctrl-C."""
    numbers = itertools.count(1)

    def next_report():
        number = next(numbers)
        wait_for(lambda: screen.read_text().count(WAITING) >= number)
        return screen.read_text().split(WAITING)[number - 1]

    arguments = ("watch", "--repo", repo, "--workers", 1, *flags)
    with screen.open("w") as out, running(*arguments, stdout=out, **options) as process:
        yield next_report
        process.send_signal(signal.SIGINT)
        assert process.wait() == 0


def test_each_save_is_audited_and_only_a_new_failure_is_offered_a_fix(make_project, tmp_path):
    repo = make_project({"ages.py": SOURCE, "test_ages.py": TESTS})
    keyboard, terminal = pty.openpty()
    with watching(repo, tmp_path / "screen", stdin=terminal) as next_report:
        assert "traceback fix" not in next_report()

        write_files(repo, {"ages.py": SOURCE.replace(">= 18", "> 17")})
        report = next_report()
        assert "+ return age > 16" in report
        assert "traceback fix" not in report

        write_files(repo, {"ages.py": SOURCE.replace(">= 18", "> 18")})
        assert "traceback fix --test test_ages.py::test_adult\n" in next_report()
        os.write(keyboard, b"\n")
        assert "traceback apply" in next_report()
    os.close(keyboard)
    os.close(terminal)
    assert [folder.result().job for folder in RunFolder.all()] == ["fix", "audit"]
    assert "> 18" in (repo / "ages.py").read_text()
    assert git(repo, "status", "--porcelain") == " M ages.py\n"


def test_with_fix_a_new_failing_test_gets_a_patch_though_no_source_changed(make_project, tmp_path):
    repo = make_project({"ages.py": SOURCE.replace(">=", ">"), "test_ages.py": KNOWN_TO_FAIL})
    with watching(repo, tmp_path / "screen", "--fix") as next_report:
        next_report()
        write_files(repo, {"test_ages.py": TESTS})
        report = next_report()
        assert "Nothing to mutate" in report
        assert report.partition("Newly failing")[2].split()[1:] == ["test_ages.py::test_adult"]
        assert "traceback apply" in next_report()
    fix, _ = RunFolder.all()
    assert "ages.py" in fix.result().diff
    assert fix.result().done_test.passes_after
    assert git(repo, "status", "--porcelain") == " M test_ages.py\n"


def test_ignored_files_and_other_kinds_of_file_are_not_saves(make_project):
    repo = make_project({".gitignore": "built.py\n"})
    saved = []
    with noticing_saves(repo, saved.extend):
        write_files(repo, {"built.py": "", "notes.txt": "", "my côde.py": ""})
        wait_for(lambda: saved)
    assert set(saved) == {"my côde.py"}
