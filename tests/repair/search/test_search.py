from dataclasses import replace

import pytest

from tests.support.briefs import brief_for, workspace_with_baseline
from tests.support.projects import write_project
from traceback_bot.domain.patch import NO_CHANGE
from traceback_bot.domain.proposal import Attempt
from traceback_bot.domain.ticket import Call, Example, Expectation, Symptom
from traceback_bot.repair.search.exploration import explore
from traceback_bot.repair.search.proposer import SearchProposer
from traceback_bot.repair.search.rivals import find_rivals
from traceback_bot.testrun import run_suite

FILES = {
    "kit/__init__.py": "",
    "kit/plain.py": """
        RETRIES = 2

        def is_adult(age):
            return age > 18

        def attempts():
            return RETRIES

        def first(items):
            return items[0]

        def sizes(count):
            return count // 2, count > 4

        def label(count):
            if not count:
                return "unknown"
            return "known"

        def spread(low, high):
            if low > 100:
                return "wide"
            return "far" if high > 900 else "near"

        def pages(items):
            size = 3
            last = len(items) - 1
            return [items[start : start + size] for start in range(0, last, size)]

        def greeting():
            return "hello"

        def checked(size):
            if size == 7:
                raise ValueError(size)
            return "fine"
    """,
    "kit/documented.py": '''
        def is_long(size):
            """
            >>> is_long(9.5)
            False
            """
            return size > 10
    ''',
    "tests/test_kit.py": """
        from kit.plain import *

        def test_adults():
            assert is_adult(30) and not is_adult(10)

        def test_spread():
            assert [spread(n, 950) for n in (200, 0)] == ["wide", "far"]

        def test_first():
            assert first([4, 5]) == 4

        def test_sizes():
            assert sizes(8) == (4, True) and sizes(2) == (1, False)

        def test_label():
            assert label(None) == "unknown" and label(3) == "known"

        def test_zero_has_no_label():
            assert label(0) == "unknown"
    """,
}
AT_18 = "assert is_adult(18)"


class Kit:
    def __init__(self, workspace, baseline):
        self.workspace, self.baseline = workspace, baseline

    def brief(self, *statements, module="kit.plain"):
        return brief_for(self.workspace, self.baseline, module, *statements)

    def repair(self, brief):
        return SearchProposer(self.workspace).repair(brief)

    def added(self, patch):
        lines = self.workspace.diff(patch).decode().splitlines()
        return [line[1:].strip() for line in lines if line[:1] == "+" and line[:3] != "+++"]

    def repaired(self, *statements):
        return self.added(self.repair(self.brief(*statements)).patch)


@pytest.fixture(scope="module")
def kit(tmp_path_factory):
    with workspace_with_baseline(write_project(tmp_path_factory.mktemp("kit"), FILES)) as opened:
        yield Kit(*opened)


def test_the_most_natural_edit_wins(kit):
    assert kit.repaired(AT_18) == ["return age >= 18"]


def test_a_constant_that_the_code_reads_is_mended(kit):
    assert kit.repaired("assert attempts() == 3") == ["RETRIES = 3"]


def test_a_crash_gets_a_guard(kit):
    assert kit.repaired("assert first([]) is None") == ["return items[0] if items else None"]


def test_a_second_edit_builds_on_one_that_got_further(kit):
    found = kit.repaired("assert sizes(3)[0] == 1.5", "assert sizes(4)[1]")
    assert found == ["return count / 2, count >= 4"]


def test_an_attempt_is_never_repeated(kit):
    brief = kit.brief(AT_18)
    attempt = Attempt(proposal=kit.repair(brief), verdict="lucky_pass")
    assert kit.added(kit.repair(replace(brief, attempts=(attempt,))).patch) == ["return age > 17"]


def test_the_expected_value_is_never_copied_into_the_code(kit):
    assert kit.repair(kit.brief("assert greeting() == 'good morning'")) is None


def test_part_of_a_result_that_edits_in_several_places_meet_gets_no_patch(kit):
    brief = kit.brief("assert len(pages('abcd')) == 2")
    call = Call(setup="from kit.plain import pages", expression="len(pages('abcd'))")
    for partial in (True, False):
        expect = Expectation(kind="value", text="2", partial=partial)
        example = Example(call=call, expect=expect, symptom=Symptom())
        assert (kit.repair(replace(brief, examples=(example,))) is None) == partial


def test_a_test_that_pins_the_bug_is_named(kit):
    brief = kit.brief("assert label(0) == 'known'")
    proposal = kit.repair(brief)
    assert kit.added(proposal.patch) == ["if count is None:"]
    broken = run_suite(kit.workspace, brief.test_patch + proposal.patch).failed
    assert broken == ("tests/test_kit.py::test_zero_has_no_label",)
    assert broken[0] in proposal.summary


def test_rivals_are_other_patches_that_meet_the_visible_examples(kit):
    brief = kit.brief(AT_18)
    ours = kit.repair(brief).patch
    rivals = [kit.added(rival) for rival in find_rivals(kit.workspace, brief, ours)]
    assert ["return age > 17"] in rivals
    assert ["return age + 1 > 18"] in rivals
    assert kit.added(ours) not in rivals

    call = Call(setup="from kit.plain import is_adult", expression="is_adult(17)")
    minor = Example(call=call, expect=Expectation(kind="value", text="False"))
    fewer = map(kit.added, find_rivals(kit.workspace, replace(brief, examples=(minor,)), ours))
    assert ["return age > 16"] in rivals
    assert ["return age > 16"] not in list(fewer)


def test_other_edits_of_the_same_text_are_rivals_even_when_no_work_is_left(
    make_project, monkeypatch
):
    files = {
        "notes.py": """
            def gather(rows, key):
                found = []
                for row in rows:
                    value = row.get(key)
                    found.append(value)
                return found
        """,
        "test_notes.py": """
            from notes import gather

            def test_gather():
                assert gather([{"a": "x"}, {"a": "y"}], "a") == ["x", "y"]
        """,
    }
    monkeypatch.setattr("traceback_bot.repair.search.rivals._WORK", 0)
    with workspace_with_baseline(make_project(files)) as opened:
        notes = Kit(*opened)
        brief = notes.brief("assert gather([{}, {'a': 'x'}], 'a') == ['x']", module="notes")
        ours = notes.repair(brief).patch
        explore(notes.workspace, brief).passing[1:] = []  # as if the repair had found no other
        rivals = [notes.added(rival)[0] for rival in find_rivals(notes.workspace, brief, ours)]
        assert notes.added(ours)[0] == "if value:"
        assert "if value is not None:" in rivals


def test_the_same_edit_in_one_more_place_is_a_rival(kit):
    brief = kit.brief("assert spread(100, 0) == 'wide'")
    ours = kit.repair(brief).patch
    assert kit.added(ours) == ["if low >= 100:"]
    both = ["if low >= 100:", 'return "far" if high >= 900 else "near"']
    assert both in [kit.added(rival) for rival in find_rivals(kit.workspace, brief, ours)]


def test_a_doctest_that_the_suite_leaves_out_still_rules_candidates_out(kit):
    brief = kit.brief("assert is_long(10) and is_long(11)", module="kit.documented")
    rivals = [kit.added(rival) for rival in find_rivals(kit.workspace, brief, NO_CHANGE)]
    assert rivals[0] == ["return size >= 10"]
    assert ["return size > 9"] not in rivals


def test_only_allowed_files_are_searched(make_project):
    with workspace_with_baseline(make_project(FILES), allow=("kit/documented.py",)) as opened:
        narrow = Kit(*opened)
        assert narrow.repair(narrow.brief(AT_18)) is None
