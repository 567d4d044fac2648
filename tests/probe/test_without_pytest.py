"""The shared probe starts with `-S`, so all that it serves must import without pytest."""

import ast
import subprocess
import sys

from tests.support.projects import ROOT

BOT = ROOT / "bot"
AREAS = ("syntax", "scenarios", "calls")
# These run the project's tests, in a probe of their own.
NEED_PYTEST = {
    "calls.evidence",
    "calls.recorder",
    "scenarios.observations",
    "scenarios.seeds",
    "scenarios.session",
}
IMPORT_EACH = """
for name in names:
    for loaded in [each for each in sys.modules if each.startswith("traceback_probe")]:
        del sys.modules[loaded]
    try:
        __import__(f"traceback_probe.{name}")
    except ModuleNotFoundError as error:
        print(name, error.name)
"""
FIND_EACH = """
from traceback_probe.server import _find
for name in names:
    if callable(_find(name)):
        print(name)
"""


def without_site_packages(script, names):
    """The lines that a script prints."""
    start = "import sys; _, bot, *names = sys.argv; sys.path.insert(0, bot)"
    command = [sys.executable, "-I", "-S", "-c", start + script, BOT, *names]
    ended = subprocess.run(command, capture_output=True, text=True)
    assert ended.returncode == 0, ended.stderr
    return ended.stdout.splitlines()


def test_only_the_modules_that_run_tests_need_pytest():
    probe = BOT / "traceback_probe"
    files = (file for area in AREAS for file in (probe / area).rglob("[!_]*.py"))
    modules = sorted(".".join(file.relative_to(probe).with_suffix("").parts) for file in files)
    failures = without_site_packages(IMPORT_EACH, modules)
    assert failures == [f"{name} pytest" for name in sorted(NEED_PYTEST)]


def test_every_operation_that_the_bot_asks_for_by_name_is_found():
    trees = (ast.parse(file.read_bytes()) for file in (BOT / "traceback_bot").rglob("*.py"))
    calls = (node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Call))
    firsts = (
        call.args[0] for call in calls if call.args and ast.unparse(call.func).endswith("ask")
    )
    names = {str(first.value) for first in firsts if isinstance(first, ast.Constant)}
    asked = sorted(name for name in names if name.partition(".")[0] in AREAS)
    assert {"calls.vary", "syntax.review.functions", "scenarios.as_test"} < set(asked)
    assert without_site_packages(FIND_EACH, asked) == asked
