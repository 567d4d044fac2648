"""Each kind of fix is among the candidates for its bug, written as a person would write it."""

import pytest

from traceback_probe.syntax import ops

HEAD = "import re\n\n\ndef f(self, items, name, size=0):\n"


def repaired(text, **hints):
    """Each candidate's text, with its cost."""
    numbers = range(1, text.count("\n") + 2)
    hints["crash_lines"] = list(numbers) if hints.get("raised") else []
    found = {}
    for repair in ops.repairs(text, [(number, 0) for number in numbers], hints, 8):
        changed = text
        for start, end, new in repair["edits"]:
            changed = changed[:start] + new + changed[end:]
        found[changed] = min(repair["cost"], found.get(changed, 8))
    return found


def function(body):
    return HEAD + "".join(f"    {line}\n" for line in body.split("\n"))


@pytest.mark.parametrize(
    ("bug", "fix"),
    [
        ("return size > 10", "return size >= 10"),
        ("return size / 2", "return size // 2"),
        ("return size + 1 * 2", "return (size + 1) * 2"),
        ("return size * 1000", "return size * 1024"),
        ("return range(size)", "return range(size + 1)"),
        ("return 2 * len(items)", "return 2 * (len(items) - 1)"),
        ("return items[:size]", "return items[size:]"),
        ("return g(name)", "return g(items)"),
        ("return self.low - self.low + self.high", "return self.high - self.low + self.high"),
        ("return g(name, size)", "return g(size, name)"),
        ("return min(items)", "return max(items)"),
        ("return name.split(',')", "return name.split(',', 1)"),
        ("return g(name)", "return g(name, size=size)"),
        ("return next(x for x in items)", "return next((x for x in items), None)"),
        ("return size % 2", "return abs(size) % 2"),
        ("return name == 'a'", "return name.lower() == 'a'"),
        ("return isinstance(items, list)", "return isinstance(items, (list, tuple))"),
        ("if not size:\n    g()", "if size is None:\n    g()"),
        ("if items.get(name):\n    g()", "if name in items:\n    g()"),
        ("return size or 5", "return size if size is not None else 5"),
        ("if items or name:\n    g(size - 1)", "if (items or name) and size > 0:\n    g(size - 1)"),
        ("return re.match(r'\\d+', name)", "return re.fullmatch(r'\\d+', name)"),
        ("return re.match(r'\\d+', name)", "return re.match(r'\\d+$', name)"),
        ("return re.match('a.b', name)", "return re.match('a\\\\.b', name)"),
        ("name.strip()\nreturn name", "name = name.strip()\nreturn name"),
        ("return name == 'a' or g('b')", "return name in ('a', 'b') or g('b')"),
        ("return re.match('[a-z]+', name)", "return re.match('[a-z0-9]+', name)"),
        ("return name.seconds", "return name.total_seconds()"),
        ("return size % 12", "return size % 12 or 12"),
        ("return f'{size:.1f}'", "return f'{size:.2f}'"),
        ("return g('%H:%m')", "return g('%H:%M')"),
        ("yield items", "yield from items"),
        ("return items[size - 1]", "if size < 0:\n    size += len(items)\nreturn items[size - 1]"),
        ("if name in items:\n    g()", "if items.get(name) is not None:\n    g()"),
        ("g()\nh()", "h()\ng()"),
        ("g()\nh()  # twice", "g()"),
        ("for x in items:\n    g(x)\n    return x", "for x in items:\n    g(x)\nreturn x"),
        ("if name:\n    g()\nif size:\n    h()", "if name:\n    g()\nelif size:\n    h()"),
        ("if name:\n    g()\nelif size:\n    h()", "if size:\n    h()\nelif name:\n    g()"),
        ("self.n = 0\nif name:\n    g()", "self.n = 0\nif name:\n    g()\n    self.n = 0"),
        ("g(size < 3)\nh(size < 3)", "g(size <= 3)\nh(size <= 3)"),
    ],
)
def test_a_wrong_result(bug, fix):
    assert function(fix) in repaired(function(bug))


@pytest.mark.parametrize(
    ("raised", "bug", "fix"),
    [
        ("IndexError", "# Why.\ng(items[0])", "if not items:\n    return\n# Why.\ng(items[0])"),
        (
            "IndexError",
            "if items[size]:\n    g()",
            "if size < len(items) and items[size]:\n    g()",
        ),
        ("KeyError", "return items[name]", "return items.get(name)"),
        ("ValueError", "items.remove(name)", "if name in items:\n    items.remove(name)"),
        ("ZeroDivisionError", "return 1 / size", "return 1 / size if size != 0 else 0"),
        (
            "TypeError",
            "try:\n    g()\nexcept KeyError:\n    h()",
            "try:\n    g()\nexcept (KeyError, TypeError):\n    h()",
        ),
    ],
)
def test_a_crash_makes_its_guard_cheap(raised, bug, fix):
    assert repaired(function(bug), raised=raised)[function(fix)] < 4


def test_an_error_that_the_report_asks_for_is_raised():
    fix = "if size < 0:\n    raise ValueError(f'Invalid size: {size!r}')\nreturn 'a' * (size - 1)"
    assert function(fix) in repaired(function("return 'a' * (size - 1)"), wanted="ValueError")


def test_a_misspelt_word_is_mended_but_another_word_is_not_put_in():
    text = "SCALES = ['thousand', 'milion']"
    assert text.replace("mil", "mill") in repaired(text, observed="1 milion", expected="1 million")
    assert "dozen" not in str(repaired(text, observed="1 milion", expected="1 dozen"))


def test_a_generator_ends_when_its_source_does():
    fix = "try:\n    yield next(items)\nexcept StopIteration:\n    return"
    found = repaired(function("yield next(items)"), message="generator raised StopIteration")
    assert function(fix) in found


def test_an_operator_declines_a_foreign_type():
    head, body = "class A:\n  def __eq__(self, other):\n", "    return self.a == other.a\n"
    guard = "    if not isinstance(other, A):\n      return NotImplemented\n"
    assert head + guard + body in repaired(head + body)


def test_a_missing_import_goes_after_the_docstring():
    text = '"""Prose."""\nimport os\ndef f():\n    return math.pi\n'
    found = repaired(text, raised="NameError", message="name 'math' is not defined")
    assert text.replace("import os", "import math\nimport os") in found


def test_new_lines_keep_the_files_tabs_and_line_ends():
    found = repaired("def f(items):\r\n\tg(items[0])", raised="IndexError")
    assert "def f(items):\r\n\tif items:\r\n\t\tg(items[0])" in found


def test_no_candidate_turns_a_branch_off():
    candidates = repaired(function("if size > 3:\n    raise E\ng()"))
    assert function("if size >= 3:\n    raise E\ng()") in candidates
    for text in candidates:
        assert "raise E" in text
        assert "if True" not in text
        assert "if False" not in text
