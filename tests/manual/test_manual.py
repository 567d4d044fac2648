"""The manual says what is true."""

import ast
import re
import shlex
import subprocess
import sys
import textwrap
from typing import get_args

import pytest
import typer.main
import yaml

from tests.support.projects import ROOT, copy_fixture, traceback
from traceback_bot import api
from traceback_bot.cli.main import build_app
from traceback_bot.config.load import load_settings
from traceback_bot.domain.status import GapReason

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
COMMANDS = typer.main.get_command(build_app()).commands
RUN_ID = re.compile(r"\d{8}-\d{6}-[0-9a-f]{6}")
ANYWHERE = {"TRACEBACK_ALLOW_UNSANDBOXED": "1"}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(), re.S | re.M)


def table(page, first_heading):
    text = (ROOT / page).read_text().partition(f"\n| {first_heading} |")[2].partition("\n\n")[0]
    return [[cell.strip() for cell in row.split("|")[1:-1]] for row in text.split("\n")[2:]]


def names(cell):
    return re.findall(r"`([^`]+)`", cell)


def _as_written(default):
    return str(default).lower() if isinstance(default, bool) else str(default)


def flags_of(command):
    options = (option for parameter in COMMANDS[command].params for option in parameter.opts)
    return {option for option in options if option.startswith("--")}


def assert_examples_match(command, printed, pages):
    """Exactly these pages quote the command's output, and what they quote was printed, in order."""
    real = " ".join(RUN_ID.sub("RUN", printed).split())
    examples = [
        (page.name, block.partition("\n")[2])
        for page in PAGES
        for block in blocks(page, "console")
        if block.startswith(f"$ {command}\n")
    ]
    assert {name for name, _ in examples} == pages
    for name, example in examples:
        rest = real
        for part in re.split(r"(?m)^\.\.\.$", example):
            if quoted := " ".join(part.split()):
                assert quoted in rest, name
                rest = rest.partition(quoted)[2]


def test_the_demo_prints_the_review_and_the_repair_that_the_manual_shows(tmp_path):
    ended = traceback("demo", cwd=tmp_path)
    assert ended.returncode == 0, ended.stdout + ended.stderr
    story, review, repair = re.split(r"(?m)^\$ traceback .*$", ended.stdout)

    assert_examples_match(
        "traceback verify --base main",
        review,
        {"README.md", "getting-started.md", "review.md", "statuses.md"},
    )
    assert_examples_match("traceback fix --issue issue.md", repair, {"README.md", "fix.md"})
    for page in ("README.md", "docs/review.md"):
        (diff,) = blocks(page, "diff")
        assert textwrap.indent(diff, "  ") in story

    repaired, reviewed = api.runs()
    assert (repaired.job, reviewed.job) == ("fix", "verify")  # `apply last` takes the repair
    assert "Added a test" in api.intended(reviewed.run, reviewed.findings[0].id)


def test_a_demo_that_is_stopped_in_the_review_starts_no_repair(tmp_path):
    command = [sys.executable, "-m", "traceback_bot", "demo"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, cwd=tmp_path, text=True, **pipes) as demo:
        assert demo.stderr.readline().startswith("Starting run")
        demo.terminate()
        demo.communicate()
    assert demo.returncode == api.Status.STOPPED.exit_code
    assert [(run.job, run.status) for run in api.runs()] == [("verify", api.Status.STOPPED)]


def test_the_readme_commands_run(tmp_path):
    shop = copy_fixture("shop", tmp_path / "shop")
    lines = [line for block in blocks("README.md", "sh") for line in block.splitlines()]
    for program, *arguments in (shlex.split(line, comments=True) for line in lines):
        if program == "make":
            assert f"\n{arguments[0]}:" in (ROOT / "Makefile").read_text()
            continue
        ended = traceback(*arguments, cwd=shop, env=ANYWHERE)
        assert ended.returncode == 0 or "the tests are weak" in ended.stdout, ended.stdout
    assert "amount >= 100" in (shop / "shop/pricing.py").read_text()


@pytest.mark.parametrize(
    ("command", "page"),
    [
        ("traceback audit", "audit.md"),
        ('traceback fix --goal "discounted(100) gives the wrong price"', "fix.md"),
    ],
)
def test_an_example_on_the_shop_prints_what_the_manual_shows(command, page, tmp_path):
    shop = copy_fixture("shop", tmp_path / "shop")
    ended = traceback(*shlex.split(command)[1:], cwd=shop, env=ANYWHERE)
    assert_examples_match(command, ended.stdout, {page})


def test_the_readme_workflow_uses_the_action():
    (workflow,) = map(yaml.safe_load, blocks("README.md", "yaml"))
    assert (
        workflow["jobs"]["traceback"]["steps"][-1]["uses"]
        in (ROOT / "examples/traceback.yml").read_text()
    )


def test_the_reference_has_exactly_the_real_commands_and_flags():
    groups = {name: names(flags) for name, flags, _ in table("docs/commands.md", "Group")}
    documented = {
        names(command)[0].split()[0]: {
            *names(own),
            *(f for g in shared.split(", ") for f in groups[g]),
        }
        for command, _, own, shared in table("docs/commands.md", "Command")
    }
    assert documented == {command: flags_of(command) for command in COMMANDS}


def test_the_reference_has_exactly_the_real_settings_and_defaults():
    documented = {
        names(key)[0]: names(value) for key, value, _ in table("docs/configuration.md", "Key")
    }
    fields = {name.replace("_", "-"): field for name, field in api.Settings.model_fields.items()}
    assert documented == {
        key: [] if field.default in (None, (), {}) else [_as_written(field.default)]
        for key, field in fields.items()
    }
    (example,) = blocks("docs/configuration.md", "yaml")
    assert load_settings(None, text=example.encode(), environ={}).time_limit == 1800


def test_the_reference_has_exactly_the_keys_of_a_result():
    documented = {key for keys, _ in table("docs/commands.md", "Key") for key in names(keys)}
    assert documented == set(api.Result(run="a", job="fix").model_dump())


def test_the_statuses_are_documented_with_their_exit_codes():
    rows = [
        (label, *names(code), int(exit))
        for label, code, exit, _ in table("docs/statuses.md", "Status")
    ]
    assert rows == [(status.label, status.value, status.exit_code) for status in api.Status]


def test_each_reason_that_a_run_can_end_with_is_explained():
    raised = set(get_args(GapReason))
    package = ROOT / "bot/traceback_bot"
    for file in set(package.rglob("*.py")) - set(package.glob("bench/**/*.py")):
        for node in ast.walk(ast.parse(file.read_bytes())):
            match node:
                case ast.Call(
                    func=ast.Name(id="Blocked" | "LimitReached" | "Broken"),
                    args=[ast.Constant(value=reason), *_],
                ):
                    raised.add(reason)
    assert "no_pytest" in raised
    # The first is a mistake in a command; the others only make the Action push its own commit.
    raised -= {"usage", "other_tree", "unsigned"}
    text = (ROOT / "docs/statuses.md").read_text() + (ROOT / "docs/github.md").read_text()
    assert [reason for reason in sorted(raised) if f"`{reason}`" not in text] == []


def test_the_readme_lists_every_page():
    listed = [re.search(r"\((.*)\)", page)[1] for page, _ in table("README.md", "Page")]
    assert sorted(ROOT / page for page in listed) == PAGES[1:]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_quoted_commands_are_real(page):
    text = page.read_text()
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
    for command, rest in re.findall(r"(?:^|`)traceback ([a-z][a-z-]*)([^`\n\"#]*)", text, re.M):
        assert set(re.findall(r"(?<!\S)--[a-z-]+", rest)) <= flags_of(command), (command, rest)


def test_the_files_that_the_source_sends_a_reader_to_are_there():
    sources = [*(ROOT / "bot").rglob("*.py"), *(ROOT / "benchmarks").rglob("*.py")]
    pointer = re.compile(r"\bdocs/[\w-]+\.md|\btests/(?:probe|verify|github)/[\w/]+\.py")
    named = {found for path in sources for found in pointer.findall(path.read_text())}
    assert "docs/audit.md" in named
    assert {name for name in named if not (ROOT / name).exists()} == set()


def test_the_reference_has_exactly_the_real_mutation_operators():
    text = (ROOT / "bot/traceback_probe/syntax/mutation/operators.py").read_text()
    firsts = (
        call.args[:1]
        for call in ast.walk(ast.parse(text))
        if isinstance(call, ast.Call) and getattr(call.func, "id", "") == "Fault"
    )
    real = {
        node.value
        for [first] in firsts
        for node in ast.walk(first)
        if isinstance(node, ast.Constant)
    }
    listed = {names(row[0])[0] for row in table("docs/audit.md", "`operator`")}
    assert real <= listed
    assert {name for name in listed if f'"{name}"' not in text} == set()
