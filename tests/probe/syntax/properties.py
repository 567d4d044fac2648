"""Checks edits in whichever interpreter runs it: `python properties.py BOT_FOLDER LAYOUT`."""

import ast
import random
import sys
import warnings

sys.path.insert(0, sys.argv[1])
import samples

from traceback_probe.syntax import ops

HINTS = [
    {"raised": "IndexError", "message": "'NoneType' has no 'strip'", "hangs": True},
    {"raised": "KeyError", "wanted": "ValueError"},
]
SAMPLED = 6  # of each template, for each set of hints


def compiled(text, edit):
    try:
        return compile(text, "sample", "exec", dont_inherit=True)
    except SyntaxError as error:
        sys.exit(f"{edit} does not compile: {error}")


def instructions(code):
    constants = [instructions(c) if hasattr(c, "co_code") else repr(c) for c in code.co_consts]
    return code.co_code, constants, code.co_names


def statements_apart_from(text, first, last):
    """The top-level statements that lie wholly before one line or after another."""
    body = ast.parse(text).body
    before = [ast.dump(node) for node in body if node.end_lineno < first]
    return before, [ast.dump(node) for node in body if node.lineno > last]


def check_mutants(text):
    mutants = ops.mutants("sample.py", text)["mutants"]
    assert len(mutants) > 150
    assert len({mutant["id"] for mutant in mutants}) == len(mutants)
    lines, original = text.split("\n"), instructions(compiled(text, None))
    for mutant in mutants:
        start, end = mutant["start"], mutant["end"]
        for offset, line, column in ((start, "line", "column"), (end, "end_line", "end_column")):
            above = sum(len(each) + 1 for each in lines[: mutant[line] - 1])
            assert offset == above + mutant[column] - 1, mutant
        assert text[start:end] == mutant["original"], mutant
        changed = text[:start] + mutant["replacement"] + text[end:]
        assert instructions(compiled(changed, mutant)) != original, mutant
        shift = changed.count("\n") - text.count("\n")
        first, last = mutant["line"], mutant["end_line"]
        outside = statements_apart_from(text, first, last)
        assert statements_apart_from(changed, first, last + shift) == outside, mutant


def check_repairs(text, chance):
    numbers = range(1, text.count("\n") + 2)
    for hints in HINTS:
        by_template = {}
        known = {**hints, "crash_lines": list(numbers)}
        for repair in ops.repairs(text, [(number, 0) for number in numbers], known, 7):
            by_template.setdefault(repair["template"], []).append(repair)
        assert len(by_template) > 35
        for repairs in by_template.values():
            for repair in chance.sample(repairs, min(SAMPLED, len(repairs))):
                changed, limit = text, len(text)
                for start, end, new in repair["edits"]:
                    assert 0 <= start <= end <= limit, repair
                    changed, limit = changed[:start] + new + changed[end:], start
                compiled(changed, repair)
                assert changed.count("\r\n") == changed.count("\n") * ("\r\n" in text), repair


def main(layout):
    warnings.simplefilter("ignore")
    text = samples.AWKWARD
    text += samples.MATCHING if sys.version_info >= (3, 10) else ""
    text += samples.NEWEST if sys.version_info >= (3, 12) else ""
    text = samples.LAYOUTS[layout](text)
    check_mutants(text)
    check_repairs(text, random.Random(layout))


main(sys.argv[2])
