"""Two patches that add to one test module."""

import pytest

from traceback_bot.writing.combining import combined_tests

HEAD = '"""Tests."""\n\nfrom a import f\n'
GUARD = '\n\nif __name__ == "__main__":\n    main()\n'


def function(name, value, above=""):
    return f"\n\n{above}def test_{name}():\n    assert f() == {value}\n"


def method(name):
    return f"\n    def test_{name}(self):\n        assert f()\n"


OLD, ONE, TWO = function("old", 0), function("one", 1), function("two", 2, "# Why.\n@mark\n")
CLASS = HEAD + "\n\nclass TestF:" + method("old")
CASES = {
    "at the end": (HEAD + OLD, HEAD + OLD + ONE, HEAD + OLD + TWO, HEAD + OLD + ONE + TWO),
    "above a guard": (
        HEAD + GUARD,
        HEAD + ONE + GUARD,
        HEAD + TWO + GUARD,
        HEAD + ONE + TWO + GUARD,
    ),
    "partly there": (HEAD, HEAD + ONE + OLD, HEAD + ONE + TWO, HEAD + ONE + OLD + TWO),
    "all there": (HEAD, HEAD + ONE + TWO, HEAD + ONE, HEAD + ONE + TWO),
    "one new file": ("", HEAD + ONE, HEAD.replace("Tests", "More") + TWO, HEAD + ONE + TWO),
    "imports": (
        HEAD + OLD,
        HEAD + "import b\n" + OLD + ONE,
        HEAD + "import b\nimport c\n" + OLD + TWO,
        HEAD + "import b\nimport c\n" + OLD + ONE + TWO,
    ),
    "methods": (
        CLASS + OLD,
        CLASS + method("a") + OLD,
        CLASS + method("b") + OLD,
        CLASS + method("a") + method("b") + OLD,
    ),
    "one name": (HEAD, HEAD + ONE, HEAD + function("one", 2), HEAD + ONE + function("one_2", 2)),
    "no last line end": (HEAD, HEAD + ONE.rstrip(), HEAD + TWO, HEAD + ONE + TWO),
}


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize("case", CASES)
def test_both_additions_are_kept_once(case, end):
    base, now, patched, wanted = (text.replace("\n", end).encode() for text in CASES[case])
    assert combined_tests(base, now, patched) == wanted
    assert combined_tests(base, wanted, patched) == wanted


@pytest.mark.parametrize(
    ("now", "patched"),
    [
        (OLD + "LIMIT = 1\n", OLD + "LIMIT = 2\n"),
        (OLD + "def helper(): return 1\n", OLD + "def helper(): return 2\n"),
        ("from b import g\n" + OLD, "from c import g\n" + OLD),
        (OLD + ONE, function("old", 9)),
        (OLD + "def (:\n", OLD + ONE),
    ],
    ids=["a constant", "a helper", "an import", "an edit", "no Python"],
)
def test_what_would_change_the_others_meaning_is_refused(now, patched):
    assert combined_tests(*((HEAD + text).encode() for text in (OLD, now, patched))) is None
