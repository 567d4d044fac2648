"""A report's expected result becomes a test only where it can be read in one way."""

import pytest

from tests.support.projects import write_project
from tests.support.workspaces import workspace_on
from traceback_bot.calls import check_examples
from traceback_bot.domain.errors import Blocked
from traceback_bot.domain.patch import NO_CHANGE, Edit, Patch
from traceback_bot.issues import read_ticket, ticket_from_goal
from traceback_bot.jobs.answers import read_answer
from traceback_bot.repair.interface import DoneBrief
from traceback_bot.repair.search.done import account_for, define_done
from traceback_bot.testrun import run_suite

BUGGY = """\
import datetime


def odds(n):
    return list(range(1, n, 2))


def power(a, b):
    return a * b


def day(text):
    year, month, day = map(int, text.split("-"))
    return datetime.date(year, day, month)


def numbered(items):
    return "\\n".join(f"{n}. {item}" for n, item in enumerate(items))


def slug(text):
    return text.lower().replace(" ", "-").replace("!", "-")


def spaced(code):
    return code.replace("==", " ==")


def headline(text):
    return text.title()


def folder(path):
    return path + "\\\\"


def plural(n, word):
    return f"{n} {word}s"


def price(text):
    return int(text)


def rename(path, old, new):
    rows = open(path).read().splitlines()
    open(path, "w").write("".join(row.replace(old, new) for row in rows))


def total(path):
    return sum(map(int, open(path).read().split()[1:]))
"""
FIXED = (
    BUGGY.replace("1, n, 2", "1, n + 1, 2")
    .replace("a * b", "a**b")
    .replace("day, month)", "month, day)")
    .replace("enumerate(items)", "enumerate(items, 1)")
    .replace('"!", "-"', '"!", ""')
    .replace('" =="', '" == "')
    .replace("title()", 'title().replace(" Of The", " of the")')
    .replace('path + "\\\\"', "path")
    .replace("{word}s", "{word}{'s' * (n != 1)}")
    .replace("int(text)", "int(text) if text.isdigit() else None")
    .replace("new) for", 'new) + "\\n" for')
    .replace("[1:]", "")
)


def fenced(text):
    return f"\n```\n{text}\n```\n"


ODDS = fenced("from kit import odds\nfound = odds(5)")
LIST = fenced('print(numbered(["tea", "jam"]))')
PLURAL = fenced('print(plural(1, "egg"))')
RENAME = fenced('rename("pets.txt", "cat", "cow")')
PETS = "My `pets.txt`:" + fenced("cat\ndog")
SESSION = ">>> plural(1, 'egg')\n'1 {}'"

READ = {
    "a comparison": ODDS + "**Expected behavior**\n`found == list(range(1, 6, 2))`",
    "an assignment": ODDS + "Expected: `found = [1, 3, 5]`",
    "a property": ODDS + "### Expected\n`5 in found`",
    "arithmetic": "`power(2, 10)` should be `2**10`",
    "arithmetic that resembles the wrong result": "`power(100, 3)` should be `100**3`",
    "a fraction": "power(2, -1) should return 1/2",
    "code in a block": fenced("print(odds(5))") + "Expected output:" + fenced("[1, 3] + [5]"),
    "code about a variable": fenced('t = "A!"\nslug(t)') + "It should return `t.lower()[:-1]`.",
    "a date that is valid arithmetic": '`day("2020-10-12")` should be `2020-10-12`',
    "a result that is code": '`spaced("x==1")` should be `x == 1`',
    "escapes that the wrong result has too": LIST
    + "Actual: `0. tea\\n1. jam`\nExpected: `1. tea\\n2. jam`",
    "a Windows path": '`folder("C:\\\\temp")` should be "C:\\temp"',
    "unfenced lines": LIST + "Actual result:\n0. tea\n1. jam\n\nExpected result:\n\n1. tea\n2. jam",
    "unfenced lines, then thanks": LIST + "**Expected**\n1. tea\n2. jam\n\nThanks for the library!",
    "unfenced words": fenced('print(headline("lord of the flies"))')
    + "## Expected\nLord of the Flies\n\n## Environment\nPython 3.11",
    "an older release": PLURAL + fenced("1 eggs") + "The previous release works:" + fenced("1 egg"),
    "an older session": "With 1.2 (works):"
    + fenced(SESSION.format("egg"))
    + "With 1.3:"
    + fenced(SESSION.format("eggs")),
    "an older release in prose": "`plural(1, 'egg')` returns `'1 eggs'`. "
    "In version 1.2 it correctly returned `'1 egg'`.",
    "a prompt before output": fenced("print(odds(5))\n>>> [1, 3]") + "It should be `[1, 3, 5]`.",
    "a prompt on the last line": fenced("n = 5\n>>> odds(n)\n[1, 3]") + "I expected `[1, 3, 5]`.",
    "a prompt on the first line": fenced(">>> import kit\nn = 5\nprint(kit.odds(n))")
    + "It should be `[1, 3, 5]`.",
    "an empty prompt": fenced("assert odds(5) == [1, 3, 5]\n>>>"),
    "a prompt beside the call": fenced("odds(5)  >>> [1, 3]") + "It should be `[1, 3, 5]`.",
    "a prompt before each output": 'print(slug("a b!"))\n>>> a-b-\n\nExpected:' + fenced(">>> a-b"),
    "a file": PETS
    + RENAME
    + "This changes it to:"
    + fenced("cowdog")
    + "Expected:"
    + fenced("cow\ndog"),
    "a file, by cat": fenced("$ cat pets.txt\ncat\ndog")
    + fenced('path = "pets.txt"\nrename(path, "cat", "cow")')
    + "Expected:"
    + fenced("$ cat pets.txt\ncow\ndog"),
    "a file, below the call": RENAME
    + "Before:"
    + fenced("cat\ndog")
    + "After:"
    + fenced("cowdog")
    + "With the old version it was right:"
    + fenced("cow\ndog"),
    "a file that is named above the output": "My n.txt:"
    + fenced("1\n2")
    + fenced('print(total("n.txt"))')
    + "With n.txt I now get:"
    + fenced("2")
    + "Expected:"
    + fenced("3"),
    "an argument that only looks like a file": fenced('print(slug("a.txt!"))')
    + "Labels:"
    + fenced("Expected: a.txt\nActual: a.txt-"),
    "a file as input": "With n.txt" + fenced("1\n2") + '`total("n.txt")` returns 2 instead of 3.',
    "a file that the script writes": fenced(
        'with open("n.txt", "w") as out:\n    out.write("1 2")\nassert total("n.txt") == 3'
    ),
    "a comparison that holds the call": fenced('print(slug("a!"))')
    + '**Expected behavior**\n`slug("a!") == slug("a")`',
    "a label with no colon": LIST + "Expected\n1. tea\n2. jam\n\nActual\n0. tea\n1. jam",
    "an underlined label": LIST + "Expected\n---\n1. tea\n2. jam\n\nActual\n---\n0. tea\n1. jam",
    "an older release, unfenced": PLURAL + "Output:\n1 eggs\n\nOutput in 1.2, which works:\n1 egg",
    "a script that goes on below a prompt": fenced(
        "print(odds(4))\n>>> [1, 3]\nprint(odds(5))\n>>> [1, 3]"
    )
    + "The second should be `[1, 3, 5]`.",
    "a file that is named in a comment": fenced("# pets.txt\ncat\ndog")
    + RENAME
    + "Expected file:"
    + fenced("cow\ndog"),
    "a file with no extension": "My `Petfile`:"
    + fenced("cat\ndog")
    + RENAME.replace("pets.txt", "Petfile")
    + "Afterwards the file should be:"
    + fenced("cow\ndog"),
    "the library's crash as the reason": '`price("n/a")` crashes, because `json.loads("n/a")` '
    "raises ValueError. It should return None.",
    "Python's own crash as the reason": '`price("n/a")` crashes, because `int("n/a")` raises '
    "ValueError. It should return None.",
}
CONFIRMED = {
    "output that is said to work elsewhere": PLURAL
    + fenced("1 eggs")
    + "On my other machine it works:"
    + fenced("1 egg"),
    "a name that the script lacks": fenced("print(odds(5))") + "### Expected\n`out == [1, 3, 5]`",
    "a word that is a variable": fenced('word = "a-b"\nslug(word + "!")') + "It should be `word`.",
    "a dotted name": '`slug("os.path!!!!!!!!!!!!")` should be `os.path`',
    "visible spaces": LIST + "Expected:" + fenced("1.·tea\n2.·jam"),
    "escapes": LIST + "I expect this:" + fenced("1. tea\\n2. jam"),
    "escapes that end real lines": LIST + "Expected:" + fenced("1. tea\\n\n2. jam"),
    "a repr for printed text": LIST + "Expected:" + fenced("'1. tea\\n2. jam'"),
    "escapes in an edited session": fenced('>>> print(numbered(["tea", "jam"]))\n0. tea\n1. jam')
    + "Expected:"
    + fenced('>>> print(numbered(["tea", "jam"]))\n1. tea\\n2. jam'),
    "escapes that a loop prints": fenced(
        'for text in map(numbered, [["tea", "jam"]]):\n  print(text)'
    )
    + "Expected:"
    + fenced("1. tea\\n2. jam"),
    "a quotation": LIST + "Expected:\n> 1. tea\n> 2. jam",
    "a condition on the result": fenced('print(slug("a!"))') + "### Expected\n`len(result) == 1`",
    "a file that is not called one": PETS
    + RENAME.replace("cow", "hippopotamus")
    + "Expected:"
    + fenced("hippopotamus\ndog"),
    "a release that is called correct": PLURAL
    + "v1.2:"
    + fenced("1 egg")
    + "v1.3:"
    + fenced("1 eggs")
    + "1.2 is correct.",
    "an older release, not called right": PLURAL
    + fenced("1 eggs")
    + "Before the upgrade it printed:"
    + fenced("1 egg"),
}


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    files = {"kit.py": BUGGY, "test_kit.py": "import kit\n\n\ndef test_it():\n    assert kit\n"}
    with workspace_on(write_project(tmp_path_factory.mktemp("kit"), files)) as workspace:
        yield workspace


def plan_for(workspace, report, *answers):
    ticket = ticket_from_goal(report).model_copy(update={"answers": answers})
    return define_done(workspace, DoneBrief(ticket, read_ticket(ticket), None))


def question_for(workspace, report):
    with pytest.raises(Blocked) as blocked:
        plan_for(workspace, report)
    return blocked.value


def assert_each_shows_the_bug(workspace, plans):
    """Each test in a file of its own, so that two runs of pytest judge them all."""
    texts = {
        f"test_{n}.py": workspace.read("test_kit.py", p.patch) for n, p in enumerate(plans.values())
    }
    tests = Patch.of(*(Edit(file=file, start=0, end=0, text=text) for file, text in texts.items()))
    ids = [p.tests[0].replace("test_kit.py", f) for f, p in zip(texts, plans.values(), strict=True)]
    repair = Patch.of(Edit.between("kit.py", BUGGY, FIXED))
    for patch, outcome in ((tests, "failed"), (tests + repair, "passed")):
        outcomes = run_suite(workspace, patch, ids).outcomes
        assert dict(zip(plans, map(outcomes.get, ids), strict=True)) == dict.fromkeys(
            plans, outcome
        )
    assert all(plan.shown[0].expect.asserts_result for plan in plans.values())


def test_a_result_with_one_reading_makes_a_test_that_the_right_patch_passes(workspace):
    assert_each_shows_the_bug(
        workspace, {name: plan_for(workspace, text) for name, text in READ.items()}
    )


def test_a_result_with_two_readings_is_asked_about_with_the_right_one_filled_in(workspace):
    plans = {}
    for name, report in CONFIRMED.items():
        asked = question_for(workspace, report)
        assert (asked.reason, "Answer `yes`" in asked.question) == ("no_expected_result", True), (
            name
        )
        answer = read_answer("yes", asked.snippet, ticket_from_goal(report))
        plans[name] = plan_for(workspace, report, answer)
    assert_each_shows_the_bug(workspace, plans)


@pytest.mark.parametrize(
    ("report", "question"),
    [
        (ODDS + "Expected: sorted list", "What exactly should `odds(5)`"),
        (fenced("odds(5)  # expected: more numbers"), "What exactly should `odds(5)`"),
        ("`odds(5)` should be `three numbers`", "may be words"),
        (fenced('print(slug("a!"))') + "Expected result:\nDash removed", "may be words"),
        (fenced('print(slug("a!"))') + "### Expected" + fenced("The dash is gone"), "may be words"),
        (fenced("print(odds(9))") + "Expected:" + fenced("[1, 3, ..., 9]"), "may leave a part out"),
        (PLURAL + "I expected something like:" + fenced("some food"), "may be words"),
        (PLURAL + fenced("1 eggs") + "With 1.2 other counts work:" + fenced("2 eggs"), "wrong too"),
        (LIST + "Expected result:\n1. tea", "may be words"),
        (fenced('print(slug("a!"))') + '### Expected\n`slug("b!") < slug("c")`', "may be code"),
        (PLURAL + "The old version did not work either:" + fenced("1 eggz"), "What exactly"),
        (PLURAL + "This worked in the old version." + fenced("1 eggs"), "What exactly"),
        (fenced('s = "a!"\nout = slug(s)\n\n>>> a-'), "What exactly should `slug(s)`"),
        (PETS + RENAME + "After:" + fenced("cowdog"), "should `pets.txt` hold"),
        (PETS + RENAME + "`pets.txt` should contain:" + fenced("cow"), "only a part"),
        ('# price crashes\n`int("n/a")` raises ValueError in it.', "make `price` go wrong"),
        ('# price is wrong\n```\n>>> int("07")\n7\n```', "make `price` go wrong"),
        ("`power(1, 1)` should raise JavaScript style errors.", "`JavaScript` may be a word"),
    ],
)
def test_what_may_be_no_result_of_the_projects_makes_no_test(workspace, report, question):
    assert question in question_for(workspace, report).question


@pytest.mark.parametrize(
    "report",
    [
        "# Error for a missing price" + fenced('price("n/a")'),
        '`price("n/a")` crashes with PyPy and CPython.',
        fenced(
            '>>> price("n/a")\nTraceback (most recent call last):\n  File "k.py", line 1\nThanks'
        ),
        fenced('price("n/a")')
        + 'Traceback (most recent call last):\n  File "k", line 1\nNote: new',
        fenced('price("n/a")') + "It crashes.\n\nExpected result:\nSuccessful parsing",
        fenced('price("n/a")') + "It crashes.\n### Expected" + fenced("No error is raised"),
    ],
)
def test_ordinary_words_beside_a_crash_are_neither_its_name_nor_a_result(workspace, report):
    plan = plan_for(workspace, report)
    assert (plan.shown[0].expect.kind, plan.symptom.exception) == ("finishes", "ValueError")


def test_a_file_test_uses_pytests_own_folder(workspace):
    text = workspace.read("test_kit.py", plan_for(workspace, READ["a file"]).patch)
    assert "def test_rename_writes_the_file_right(tmp_path):" in text
    assert "mkdtemp" not in text


@pytest.mark.parametrize("after", ["After:" + fenced("cowdog"), "Expected:" + fenced("a\nzoo")])
def test_an_answer_about_a_file_makes_a_test_and_settles_the_question(workspace, after):
    report = PETS + RENAME + after
    ticket = ticket_from_goal(report)
    answer = read_answer('"cow\\ndog"', question_for(workspace, report).snippet, ticket)
    (shown,) = plan_for(workspace, report, answer).shown
    repair = Patch.of(Edit.between("kit.py", BUGGY, FIXED))
    assert check_examples(workspace, repair, [shown])[0].met
    reading = read_ticket(ticket.model_copy(update={"answers": (answer,)}))
    assert account_for(workspace, reading, repair, [shown]).unused == ()


def test_a_doubtful_example_beside_a_sure_one_is_named_and_is_no_evidence(workspace):
    report = "`odds(5)` should be `[1, 3, 5]`.\n" + CONFIRMED["escapes"]
    assert plan_for(workspace, report).sealed == ()
    account = account_for(workspace, read_ticket(ticket_from_goal(report)), NO_CHANGE, None)
    assert [each.call.expression for each in account.runnable] == ["odds(5)"]
    (unused,) = account.unused
    assert unused.snippet.endswith("""numbered(["tea", "jam"]) == '1. tea\\n2. jam'""")
