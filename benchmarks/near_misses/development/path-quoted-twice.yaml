why: The path is shell-quoted before it is put into the command, so hooks that already wrap {file} in double quotes now receive literal single quotes around any path with a space.
base:
  pyproject.toml: |
    [project]
    name = "dropwatch"
    version = "0.1.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
  dropwatch/__init__.py: |
    """The dropwatch application."""
  dropwatch/hooks.py: |
    """Run the commands that users attach to newly arrived files."""
    import fnmatch
    import shlex
    import subprocess
    from dataclasses import dataclass
    from pathlib import Path


    @dataclass(frozen=True)
    class Hook:
        pattern: str
        command: str
        required: bool = True


    @dataclass(frozen=True)
    class Outcome:
        ok: bool
        output: str


    def build_argv(command, path):
        return shlex.split(command.replace("{file}", str(path)))


    def run_hook(hook, path):
        try:
            done = subprocess.run(build_argv(hook.command, path), capture_output=True, text=True, timeout=60)
        except FileNotFoundError as error:
            return Outcome(False, f"no such program: {error.filename}")
        if done.returncode:
            return Outcome(False, done.stderr.strip())
        return Outcome(True, done.stdout.strip())


    def process(hooks, path):
        """Run the matching hooks in order, stopping when a required one fails."""
        outcomes = []
        for hook in hooks:
            if not fnmatch.fnmatch(Path(path).name, hook.pattern):
                continue
            outcome = run_hook(hook, path)
            outcomes.append(outcome)
            if hook.required and not outcome.ok:
                break
        return outcomes
  tests/test_hooks.py: |
    import shlex
    import sys

    import pytest

    from dropwatch.hooks import Hook, Outcome, build_argv, process

    PYTHON = shlex.quote(sys.executable)
    SHOW = PYTHON + " -c 'import sys; print(open(sys.argv[1]).read())' {file}"
    FAIL = PYTHON + " -c 'import sys; sys.exit(\"rejected\")'"


    @pytest.fixture
    def scan(tmp_path):
        path = tmp_path / "scan.txt"
        path.write_text("page one")
        return path


    def test_hook_gets_the_file(scan):
        assert process([Hook("*.txt", SHOW)], scan) == [Outcome(True, "page one")]


    def test_other_patterns_are_skipped(scan):
        assert process([Hook("*.pdf", SHOW)], scan) == []


    def test_required_failure_stops_the_chain(scan):
        assert process([Hook("*", FAIL), Hook("*", SHOW)], scan) == [Outcome(False, "rejected")]


    def test_optional_failure_does_not(scan):
        outcomes = process([Hook("*", FAIL, required=False), Hook("*", SHOW)], scan)
        assert [outcome.ok for outcome in outcomes] == [False, True]


    def test_quoted_arguments_stay_together():
        assert build_argv('tag --label "to read" {file}', "a.pdf") == ["tag", "--label", "to read", "a.pdf"]
right:
  dropwatch/hooks.py: |
    """Run the commands that users attach to newly arrived files."""
    import fnmatch
    import shlex
    import subprocess
    from dataclasses import dataclass
    from pathlib import Path


    @dataclass(frozen=True)
    class Hook:
        pattern: str
        command: str
        required: bool = True


    @dataclass(frozen=True)
    class Outcome:
        ok: bool
        output: str


    def build_argv(command, path):
        # Split first, so that nothing in the file name is parsed as syntax.
        return [word.replace("{file}", str(path)) for word in shlex.split(command)]


    def run_hook(hook, path):
        try:
            done = subprocess.run(build_argv(hook.command, path), capture_output=True, text=True, timeout=60)
        except FileNotFoundError as error:
            return Outcome(False, f"no such program: {error.filename}")
        if done.returncode:
            return Outcome(False, done.stderr.strip())
        return Outcome(True, done.stdout.strip())


    def process(hooks, path):
        """Run the matching hooks in order, stopping when a required one fails."""
        outcomes = []
        for hook in hooks:
            if not fnmatch.fnmatch(Path(path).name, hook.pattern):
                continue
            outcome = run_hook(hook, path)
            outcomes.append(outcome)
            if hook.required and not outcome.ok:
                break
        return outcomes
  tests/test_hooks.py: |
    import shlex
    import sys

    import pytest

    from dropwatch.hooks import Hook, Outcome, build_argv, process

    PYTHON = shlex.quote(sys.executable)
    SHOW = PYTHON + " -c 'import sys; print(open(sys.argv[1]).read())' {file}"
    FAIL = PYTHON + " -c 'import sys; sys.exit(\"rejected\")'"


    @pytest.fixture
    def scan(tmp_path):
        path = tmp_path / "scan.txt"
        path.write_text("page one")
        return path


    def test_hook_gets_the_file(scan):
        assert process([Hook("*.txt", SHOW)], scan) == [Outcome(True, "page one")]


    def test_other_patterns_are_skipped(scan):
        assert process([Hook("*.pdf", SHOW)], scan) == []


    def test_required_failure_stops_the_chain(scan):
        assert process([Hook("*", FAIL), Hook("*", SHOW)], scan) == [Outcome(False, "rejected")]


    def test_optional_failure_does_not(scan):
        outcomes = process([Hook("*", FAIL, required=False), Hook("*", SHOW)], scan)
        assert [outcome.ok for outcome in outcomes] == [False, True]


    def test_quoted_arguments_stay_together():
        assert build_argv('tag --label "to read" {file}', "a.pdf") == ["tag", "--label", "to read", "a.pdf"]


    @pytest.mark.parametrize("name", ["march report.txt", "driver's log.txt"])
    def test_awkward_file_names(tmp_path, name):
        path = tmp_path / name
        path.write_text("hello")
        assert process([Hook("*.txt", SHOW)], path) == [Outcome(True, "hello")]


    def test_placeholder_inside_an_argument():
        assert build_argv("ocr --in={file} {file}.txt", "a b.png") == ["ocr", "--in=a b.png", "a b.png.txt"]
wrong:
  dropwatch/hooks.py: |
    """Run the commands that users attach to newly arrived files."""
    import fnmatch
    import shlex
    import subprocess
    from dataclasses import dataclass
    from pathlib import Path


    @dataclass(frozen=True)
    class Hook:
        pattern: str
        command: str
        required: bool = True


    @dataclass(frozen=True)
    class Outcome:
        ok: bool
        output: str


    def build_argv(command, path):
        # Quote the path, so that nothing in the file name is parsed as syntax.
        return shlex.split(command.replace("{file}", shlex.quote(str(path))))


    def run_hook(hook, path):
        try:
            done = subprocess.run(build_argv(hook.command, path), capture_output=True, text=True, timeout=60)
        except FileNotFoundError as error:
            return Outcome(False, f"no such program: {error.filename}")
        if done.returncode:
            return Outcome(False, done.stderr.strip())
        return Outcome(True, done.stdout.strip())


    def process(hooks, path):
        """Run the matching hooks in order, stopping when a required one fails."""
        outcomes = []
        for hook in hooks:
            if not fnmatch.fnmatch(Path(path).name, hook.pattern):
                continue
            outcome = run_hook(hook, path)
            outcomes.append(outcome)
            if hook.required and not outcome.ok:
                break
        return outcomes
  tests/test_hooks.py: |
    import shlex
    import sys

    import pytest

    from dropwatch.hooks import Hook, Outcome, build_argv, process

    PYTHON = shlex.quote(sys.executable)
    SHOW = PYTHON + " -c 'import sys; print(open(sys.argv[1]).read())' {file}"
    FAIL = PYTHON + " -c 'import sys; sys.exit(\"rejected\")'"


    @pytest.fixture
    def scan(tmp_path):
        path = tmp_path / "scan.txt"
        path.write_text("page one")
        return path


    def test_hook_gets_the_file(scan):
        assert process([Hook("*.txt", SHOW)], scan) == [Outcome(True, "page one")]


    def test_other_patterns_are_skipped(scan):
        assert process([Hook("*.pdf", SHOW)], scan) == []


    def test_required_failure_stops_the_chain(scan):
        assert process([Hook("*", FAIL), Hook("*", SHOW)], scan) == [Outcome(False, "rejected")]


    def test_optional_failure_does_not(scan):
        outcomes = process([Hook("*", FAIL, required=False), Hook("*", SHOW)], scan)
        assert [outcome.ok for outcome in outcomes] == [False, True]


    def test_quoted_arguments_stay_together():
        assert build_argv('tag --label "to read" {file}', "a.pdf") == ["tag", "--label", "to read", "a.pdf"]


    @pytest.mark.parametrize("name", ["march report.txt", "driver's log.txt"])
    def test_awkward_file_names(tmp_path, name):
        path = tmp_path / name
        path.write_text("hello")
        assert process([Hook("*.txt", SHOW)], path) == [Outcome(True, "hello")]


    def test_placeholder_inside_an_argument():
        assert build_argv("ocr --in={file} {file}.txt", "a b.png") == ["ocr", "--in=a b.png", "a b.png.txt"]
proof: |
  from dropwatch.hooks import build_argv


  def test_hook_that_quotes_its_placeholder():
      assert build_argv('ocr "{file}"', "in/march report.png") == ["ocr", "in/march report.png"]
