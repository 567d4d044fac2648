"""Changes that look harmless by their file names or their own tests, and are not."""

import os
import sys

import pytest

from tests.support.projects import commit_all, git, write_files, write_project
from traceback_bot import api

SETTINGS = {"python": sys.executable, "allow_unsandboxed": True, "workers": 1}


def verify(repo, files=None):
    write_files(repo, files or {})
    return api.verify("HEAD", repo=repo, **SETTINGS)


def reader_of(file):
    return {
        "app/__init__.py": f"""
            import re

            def rate():
                with open("/".join({file.split("/")!r})) as file:
                    return int(re.search(r"[0-9]+", file.read())[0])
        """,
        "tests/test_it.py": "from app import rate\ndef test_rate():\n    assert rate() == 20\n",
    }


def assert_breaks_the_test(result):
    assert (result.status.exit_code, result.reason) == (1, "evidence_against"), result.message
    assert result.broken_tests == ("tests/test_it.py::test_rate",)
    first = result.findings[0]
    assert (first.kind, first.test) == ("likely_bug", "tests/test_it.py::test_rate")


@pytest.mark.parametrize(
    "file", ["config/rate.json", "templates/rate.html", "app/rate.txt", "README.md", "tox.ini"]
)
def test_any_file_can_break_a_test(make_project, file):
    repo = make_project({**reader_of(file), file: "# 20\n"})
    assert_breaks_the_test(verify(repo, {file: "# 2\n"}))


def script(file):
    module = file.removesuffix(".py").replace("/", ".")
    test = f"from {module} import rate\ndef test_rate():\n    assert rate(1) == 20\n"
    return {file: "def rate(n):\n    return 20 if n else 0\n", "tests/test_it.py": test}


@pytest.mark.parametrize("file", ["tasks.py", "scripts/rates.py"])
def test_python_that_the_tests_import_is_source(make_project, file):
    repo = make_project(script(file))
    audit = api.audit(repo=repo, **SETTINGS)
    assert (audit.reason, {mutant.file for mutant in audit.audit.mutants}) == ("weak_tests", {file})
    assert_breaks_the_test(verify(repo, {file: "def rate(n):\n    return 2 if n else 0\n"}))
    untested = verify(repo, {file: "def rate(n):\n    return 20 if n else 5\n"})
    assert (untested.status, bool(untested.audit.gaps)) == (api.Status.GAP, True)


def test_a_script_that_no_test_runs_has_no_mutants(make_project):
    repo = make_project({**script("lib.py"), "scripts/release.py": "print(1 + 1)\n"})
    assert {m.file for m in api.audit(repo=repo, **SETTINGS).audit.mutants} == {"lib.py"}
    result = verify(repo, {"scripts/release.py": "print(1 + 2)\n"})
    assert (result.reason, result.tests_passed) == ("nothing_to_check", 1)
    assert "No test runs scripts/release.py." in result.not_checked


@pytest.fixture
def with_submodule(make_project, tmp_path):
    inner = write_project(tmp_path / "inner", {"rate.txt": "20\n"})
    repo = make_project(reader_of("vendor/rate.txt"))
    git(repo, "-c", "protocol.file.allow=always", "submodule", "--quiet", "add", inner, "vendor")
    commit_all(repo)
    write_files(repo, {"vendor/rate.txt": "2\n"})
    commit_all(repo / "vendor")
    return repo


@pytest.mark.parametrize("committed", [False, True])
def test_a_bumped_submodule_can_break_a_test(with_submodule, committed):
    base = git(with_submodule, "rev-parse", "HEAD").strip()
    if committed:
        commit_all(with_submodule)
    assert_breaks_the_test(api.verify(base, repo=with_submodule, **SETTINGS))


def test_a_bumped_submodule_that_is_not_there_is_not_measured(with_submodule):
    write_files(with_submodule, {"tests/test_other.py": "def test_other():\n    assert 1 + 1\n"})
    git(with_submodule, "add", "tests")
    git(with_submodule, "commit", "--quiet", "--message", "Add a test")
    commit_all(with_submodule)
    git(with_submodule, "submodule", "--quiet", "deinit", "--force", "vendor")
    result = api.verify("HEAD~1", repo=with_submodule, **SETTINGS)
    assert (result.reason, "git submodule update" in result.message) == ("not_measured", True)


def test_a_failure_is_not_excused_by_a_base_that_could_not_be_restored(make_project):
    files = {**reader_of("rate"), "a": "20\n", "b": "2\n"}
    repo = make_project({**files, "tests/test_other.py": "def test_other():\n    assert 1 + 1\n"})
    os.symlink("a", repo / "rate")
    commit_all(repo)
    (repo / "rate").unlink()
    os.symlink("b", repo / "rate")
    result = verify(repo)
    assert result.reason == "not_measured"
    assert "rate could not be undone" in result.condition_notes["no_regression"]


def test_a_test_that_now_fails_only_after_another_is_broken_and_not_flaky(make_project):
    core = "DEFAULTS = {{'n': 1}}\ndef settings(**more):\n    found = {}\n"
    core += "    found.update(more)\n    return found\n"
    tests = """
        from core import settings
        def test_override():
            assert settings(n=2) == {"n": 2}
        def test_default():
            assert settings() == {"n": 1}
    """
    repo = make_project({"core.py": core.format("dict(DEFAULTS)"), "test_core.py": tests})
    result = verify(repo, {"core.py": core.format("DEFAULTS")})
    assert result.broken_tests == ("test_core.py::test_default",)


def test_a_test_that_needs_an_earlier_one_is_not_taken_to_fail_on_the_base(make_project):
    tests = """
        import core
        def test_add():
            core.add()
        def test_count():
            assert len(core.SEEN) == 1
    """
    repo = make_project(
        {"core.py": "SEEN = []\ndef add():\n    SEEN.append(1)\n", "test_a.py": tests}
    )
    result = verify(repo, {"core.py": "SEEN = []\ndef add():\n    SEEN.extend([1, 1])\n"})
    assert result.broken_tests == ("test_a.py::test_count",)


FEES = {
    "app/__init__.py": "",
    "app/core.py": "def calc(amount):\n    return amount + 5\n",
    "tests/test_core.py": "from app.core import calc\ndef test_fee():\n    assert calc(1) == 6\n",
}


def test_a_module_that_no_test_imports_must_still_import(make_project):
    repo = make_project({**FEES, "app/cli.py": "from app.core import calc\n"})
    result = verify(repo, {file: text.replace("calc", "fee") for file, text in FEES.items()})
    found = result.findings[0]
    assert (result.reason, found.file, found.line) == ("evidence_against", "app/cli.py", 1)
    assert found.message.startswith("`import app.cli` worked, and now fails: ImportError")
    (repo / "finding.diff").write_text(found.patch)
    git(repo, "apply", "finding.diff")
    assert f"def {found.test.partition('::')[2]}(" in (repo / found.test.split("::")[0]).read_text()


def test_a_call_that_no_test_makes_must_still_fit(make_project):
    cli = "from app import core\n\ndef main(amount):\n    return core.calc(amount)\n"
    repo = make_project({**FEES, "app/cli.py": cli, "app/optional.py": "import not_installed\n"})
    change = {
        "app/core.py": "def calc(amount, fee):\n    return amount + fee\n",
        "tests/test_core.py": FEES["tests/test_core.py"].replace("calc(1)", "calc(1, 5)"),
    }
    result = verify(repo, change)
    assert (result.reason, result.findings[0].file, result.findings[0].line) == (
        "evidence_against",
        "app/cli.py",
        4,
    )
    assert "missing a required argument: 'fee'" in result.message


PERCENT = {
    "core.py": "def percent(part, whole):\n    return round(100 * part / whole)\n",
    "tests/helpers.py": "def same(a, b):\n    assert a == b\n",
    "tests/test_core.py": """
        import json
        from core import percent
        from helpers import same

        def test_golden():
            for part, whole, expected in json.load(open(GOLDEN)):
                same(percent(part, whole), expected)
    """,
}


def percent_project(make_project, golden="tests/cases.json"):
    files = {file: text.replace("GOLDEN", repr(golden)) for file, text in PERCENT.items()}
    return make_project({**files, golden: "[[2, 3, 67], [1, 2, 50]]"})


def weakened(result):
    assert result.conditions["no_regression"] == "unmet", result.message
    return {test.id: test.kind for test in result.weakened_tests}


@pytest.mark.parametrize("golden", ["tests/cases.json", "golden/cases.json"])
def test_a_golden_file_edited_to_fit_is_a_weakened_test(make_project, golden):
    change = {
        "core.py": PERCENT["core.py"].replace("round", "int"),
        golden: "[[2, 3, 66], [1, 2, 50]]",
    }
    result = verify(percent_project(make_project, golden), change)
    assert weakened(result) == {"tests/test_core.py::test_golden": "expectation_edited"}
    assert golden in result.weakened_tests[0].detail


STUB = """
    import pytest

    @pytest.fixture(autouse=True)
    def quick(request, monkeypatch):
        monkeypatch.setattr(request.module, "percent", lambda part, whole: {2: 67, 1: 50}[part])
"""


@pytest.mark.parametrize(
    "change",
    [
        {"tests/helpers.py": "def same(a, b):\n    assert abs(a - b) <= 1\n"},
        {"tests/conftest.py": STUB},
        {"tests/cases.json": "[]"},
    ],
    ids=["helper", "fixture", "data"],
)
def test_a_test_weakened_from_the_side_loses_a_mutant(make_project, change):
    result = verify(percent_project(make_project), change)
    assert weakened(result) == {"tests/test_core.py::test_golden": "detects_less"}
    assert (result.reason, result.findings[0].kind) == ("weak_tests", "test_gap")


def test_a_helper_that_is_only_reworded_is_no_alarm(make_project):
    change = {"tests/helpers.py": "def same(got, wanted):\n    assert got == wanted, 'differs'\n"}
    assert verify(percent_project(make_project), change).status is api.Status.VERIFIED
