"""The probe under every supported Python and pytest."""

import pytest

from tests.support.audits import audit_of, surprises
from tests.support.changes import pair, verify
from tests.support.projects import ROOT, copy_fixture, traceback_json
from tests.testrun.oddities import ODDITIES
from tests.testrun.test_containment import HARMS, PROJECT, switches_on

pytestmark = pytest.mark.e2e

PYTHONS = sorted((ROOT / ".tools/matrix").glob("*/bin/python"))
NEWER_THAN_THE_BOT = {
    "calc.py": """
        type Pair[T] = tuple[T, T]

        class Box[T]:
            def grown[U](self, size: U) -> U:
                return size + 2

        def label(sizes):
            return f"{sizes["a"] + 3}"
    """,
    "tests/test_calc.py": """
        import calc

        def test_both():
            assert (calc.Box().grown(1), calc.label({"a": 1})) == (3, "4")
    """,
}


@pytest.fixture(params=PYTHONS or [None], ids=lambda python: python and python.parents[1].name)
def python(request):
    if not request.param:
        pytest.skip("tests/e2e/install_pythons.sh has not been run")
    return request.param


def test_the_traps(python, tmp_path):
    traps = copy_fixture("traps", tmp_path / "traps")
    assert surprises(traps, audit_of(traps, python)) == []


def test_harmful_mutants(python, make_project):
    audit = audit_of(make_project(PROJECT), python, only=switches_on)
    assert {m.function: m.verdict for m in audit.mutants} == {n: h[1] for n, h in HARMS.items()}


def test_unittest_and_doctests(python, make_project):
    repo = make_project(ODDITIES["unittest and doctests"])
    assert surprises(repo, audit_of(repo, python)) == []


def test_syntax_that_the_bot_cannot_parse(python, make_project):
    if not python.parents[1].name.startswith(("3.12", "3.13", "3.14")):
        pytest.skip("this Python cannot parse it either")
    repo = make_project(NEWER_THAN_THE_BOT)
    audit = audit_of(repo, python)
    assert surprises(repo, audit) == []
    assert {mutant.function for mutant in audit.mutants} == {"Box.grown", "label"}


def test_a_whole_repair(python, tmp_path):
    shop = copy_fixture("shop", tmp_path / "shop")
    options = "--repo", shop, "--python", python, "--workers", 1, "--allow-unsandboxed"
    _, result = traceback_json("fix", "--issue", shop / "issue.md", *options)
    assert result["status"] == "verified_within_scope", result["message"]


@pytest.mark.parametrize("name", ["alias-defaults", "file-truncate", "mock-gateway-charged-twice"])
def test_a_near_miss_is_told_from_the_right_change(python, make_project, name):
    case = pair(name)
    right, wrong = (
        verify(make_project(case["base"]), case[side], python=str(python))
        for side in ("right", "wrong")
    )
    assert (right.reason, wrong.reason) == ("verified", "behaviour_changed"), right.message
