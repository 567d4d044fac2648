"""The manual says what is true."""

import re
import shlex

import pytest
import typer.main
import yaml

from tests.support.projects import ROOT, copy_fixture, traceback
from traceback_bot import api
from traceback_bot.cli.main import build_app
from traceback_bot.config.load import load_settings

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
COMMANDS = typer.main.get_command(build_app()).commands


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


def test_the_readme_commands_run_and_print_what_it_shows(tmp_path):
    shop = copy_fixture("shop", tmp_path / "shop")
    lines = [line for block in blocks("README.md", "sh") for line in block.splitlines()]
    printed = []
    for program, *arguments in (shlex.split(line, comments=True) for line in lines):
        if program == "make":
            assert f"\n{arguments[0]}:" in (ROOT / "Makefile").read_text()
            continue
        ended = traceback(*arguments, cwd=shop, env={"TRACEBACK_ALLOW_UNSANDBOXED": "1"})
        assert ended.returncode == 0 or "the tests are weak" in ended.stdout, ended.stdout
        printed.append(ended.stdout)
    (shown,) = blocks("README.md", "text")
    assert [line for line in shown.splitlines() if line not in printed[0]] == []
    assert "amount >= 100" in (shop / "shop/pricing.py").read_text()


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
