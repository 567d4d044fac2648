import pytest

from tests.support.projects import write_project
from tests.support.workspaces import workspace_on
from traceback_bot.calls import check_examples, evaluate
from traceback_bot.domain.patch import NO_CHANGE, Edit, Patch
from traceback_bot.domain.ticket import Call, Example, Expectation

SOURCE = """
import collections, gc, os, shutil, socket, subprocess, sys, time

seen = []

def half(n):
    return n / 2

def remember(item):
    seen.append(item)
    return len(seen)

def refuse():
    raise KeyError("no")

def spin():
    while True:
        try:
            pass
        except BaseException:
            pass

def quietly(action):
    try:
        action()
    except BaseException:
        return "swallowed"
"""
SETUP = "from tools import *"


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    repo = write_project(tmp_path_factory.mktemp("tools"), {"tools.py": SOURCE, "keep.txt": "kept"})
    with workspace_on(repo) as workspace:
        yield workspace


def call(expression, setup=SETUP):
    return Call(setup=setup, expression=expression)


def test_each_kind_of_expectation_is_met_only_by_its_own_result(workspace):
    cases = [
        ("half(4)", "value", "2.0", True),
        ("half(4)", "value", "2", True),
        ("half(4)", "value", "3", False),
        ("half(4)", "value", "'2.0'", False),
        ("{2, 1}", "value", "{1, 2}", True),
        ("collections.OrderedDict(a=1)", "value", "{'a': 1}", True),
        ("range(2)", "value", "range(0, 2)", True),
        ("range(2)", "value", "[0, 1]", False),
        ("'a b'", "prints", "a b\n", True),
        ("'a b'", "prints", "a  b", False),
        ("print('a')", "prints", "a", True),
        ("half(4) > 1", "holds", "", True),
        ("half(4) > 2", "holds", "", False),
        ("refuse()", "raises", "LookupError", True),
        ("refuse()", "raises", "ValueError", False),
        ("half(4)", "raises", "KeyError", False),
        ("half(4)", "finishes", "", True),
        ("refuse()", "finishes", "", False),
        ("sys.exit(0)", "finishes", "", False),
        ("os._exit(0)", "finishes", "", False),
    ]
    examples = [Example(call=call(c), expect=Expectation(kind=k, text=t)) for c, k, t, _ in cases]
    checked = check_examples(workspace, NO_CHANGE, examples)
    assert [(*case[:3], each.met) for case, each in zip(cases, checked, strict=True)] == cases


def test_an_error_in_the_setup_is_not_the_expected_error(workspace):
    example = Example(
        call=call("1", f"{SETUP}\nrefuse()"), expect=Expectation(kind="raises", text="KeyError")
    )
    (checked,) = check_examples(workspace, NO_CHANGE, [example])
    assert (checked.met, checked.outcome.in_setup) == (False, True)


def test_an_outcome_says_where_the_call_went(workspace):
    (outcome,) = evaluate(workspace, NO_CHANGE, [call("refuse()")], generated=False)
    assert (outcome.exception, outcome.message, outcome.deliberate) == ("KeyError", "'no'", True)
    assert outcome.frames == (("tools.py", 13, "refuse"),)
    assert outcome.functions == (("tools.py", 12, "refuse"),)


def test_calls_see_the_patch_and_not_each_other(workspace):
    text = workspace.read("tools.py")
    patch = Patch.of(Edit.between("tools.py", text, text.replace("n / 2", "n // 2")))
    calls = [call("half(5)"), call("remember(1)"), call("remember(1)")]
    assert [each.text for each in evaluate(workspace, patch, calls, generated=False)] == [
        "2",
        "1",
        "1",
    ]


def test_a_hang_costs_only_its_own_call(workspace):
    calls = [call("spin()"), call("9 ** 9 ** 9"), call("half(2)")]
    outcomes = evaluate(workspace, NO_CHANGE, calls, generated=False, seconds=0.2)
    assert [outcome.kind for outcome in outcomes] == ["hung", "hung", "returned"]


def test_a_generated_call_may_not_write_spawn_or_connect(workspace):
    stopped = {
        "shutil.rmtree('.')": "writes files",
        "open('keep.txt', 'w')": "writes files",
        "quietly(lambda: os.remove('keep.txt'))": "writes files",
        "subprocess.run(['true'])": "starts or signals a process",
        "socket.getaddrinfo('127.0.0.1', 0)": "uses the network",
    }
    calls = [*map(call, stopped), call("open('keep.txt').read()")]
    *outcomes, last = evaluate(workspace, NO_CHANGE, calls, generated=True)
    assert [(each.kind, each.message) for each in outcomes] == [
        ("unmeasured", why) for why in stopped.values()
    ]
    assert last.text == "'kept'"


def test_with_no_sandbox_only_written_calls_run(make_project):
    with workspace_on(
        make_project({"tools.py": SOURCE}), sandbox="none", allow_unsandboxed=False
    ) as workspace:
        kinds = [
            evaluate(workspace, NO_CHANGE, [call("half(2)")], generated=generated)[0].kind
            for generated in (False, True)
        ]
    assert kinds == ["returned", "unmeasured"]
