"""A patch from the search needs more than the example that it was fitted to."""

import pytest

from tests.support.projects import traceback_json

FEES = '''
    def fee(days):
        """{}"""
        return days * 2
'''
TESTS = """
    from fees import fee

    def test_nothing_for_no_days():
        assert fee(0) == 0
"""
RED_TEST = """
    def test_a_week():
        assert fee(7) == 21
"""


def fix(repo, goal):
    return traceback_json("fix", "--repo", repo, "--goal", goal, "--allow-unsandboxed")[1]


def test_one_example_draws_a_question_and_its_answer_settles_it(make_project):
    repo = make_project({"fees.py": FEES.format("The fee."), "test_fees.py": TESTS})
    asked = fix(repo, "assert fee(100) == 300")
    assert asked["reason"] == "needs_answer"
    (dispute, *_) = asked["held_out"]["disputes"]
    days = int(dispute["call"].removeprefix("fee(").removesuffix(")"))
    assert days != 100 and dispute["ours"] == str(days * 3)

    _, answered = traceback_json("resume", asked["run"], "--expect", f"fee({days}) == {days * 3}")
    assert (answered["reason"], "days * 3" in answered["diff"]) == ("verified", True)


@pytest.mark.parametrize(
    ("docstring", "more_tests", "more_examples", "is_supported"),
    [
        ("The fee.", "", "", False),
        ("The fee.", "", "\nassert fee(0) == 0", False),
        ("The fee.", "", "\nassert fee(7) == 21", True),
        ("The fee.", RED_TEST, "", True),
        ("\n        >>> fee(7)\n        21\n        ", "", "", True),
        ("The fee.", RED_TEST.replace("fee(7) == 21", "fee(100) == 300"), "", False),
        ("\n        >>> fee(100)\n        300\n        ", "", "", False),
    ],
    ids=[
        "nothing",
        "an example that held before",
        "a second example",
        "a red test",
        "a doctest",
        "a red test of the reported call",
        "a doctest of the reported call",
    ],
)
def test_what_supports_a_patch(make_project, docstring, more_tests, more_examples, is_supported):
    repo = make_project({"fees.py": FEES.format(docstring), "test_fees.py": TESTS + more_tests})
    result = fix(repo, f"assert fee(100) == 300{more_examples}")
    assert "days * 3" in result["diff"]
    assert ("Only the reported example" not in result["message"]) is is_supported


LABELS = {
    "labels.py": """
        def label(name, **options):
            return [name, False]
    """,
    "test_labels.py": """
        from labels import label

        def test_name():
            assert label("a")[0] == "a"
    """,
}


@pytest.mark.parametrize(("call", "is_asked"), [("'b', bold=True", True), ("'b'", False)])
def test_examples_of_an_option_do_not_speak_for_a_new_default(make_project, call, is_asked):
    goal = f"assert label('a', bold=True) == ['a', True]\nassert label({call}) == ['b', True]"
    result = fix(make_project(LABELS), goal)
    assert "[name, True]" in result["diff"]
    assert (result["status"] != "verified_within_scope") is is_asked, result["message"]
    assert ("calls without it. What should `label('a')` give?" in result["message"]) is is_asked


STORE = """
    from collections import OrderedDict


    class Recent:
        def __init__(self):
            self.items = OrderedDict()

        def put(self, key, value):
            self.items[key] = value

        def get(self, key):
            value = self.items.get(key)
            self.items.move_to_end(key)
            return value
"""
STORE_TEST = """
    from store import Recent

    def test_get():
        recent = Recent()
        recent.put("a", 1)
        assert recent.get("a") == 1
"""


def test_a_patch_that_leaves_the_crash_on_other_input_gets_another_attempt(make_project):
    repo = make_project({"store.py": STORE, "test_store.py": STORE_TEST})
    result = fix(repo, 'assert Recent().get("colour") is None')
    assert result["diff"] and "if self.items:" not in result["diff"]


KEYS = """
    def key(name, times):
        return hash(name) if times > 5 else times + 1
"""


def test_no_question_turns_on_a_hash(make_project):
    test = "from keys import key\ndef test_key():\n    assert key('a', 1) == 2\n"
    result = fix(make_project({"keys.py": KEYS, "test_keys.py": test}), "assert key('a', 7) == 8")
    answers = [
        side for each in result["held_out"]["disputes"] for side in (each["ours"], each["theirs"])
    ]
    assert result["diff"] and not any(
        len(side.strip("-")) > 12 and side.strip("-").isdigit() for side in answers
    )


def test_a_new_test_of_truth_is_asked_about_on_an_empty_value_deep_in_the_example(make_project):
    source = """
        def notes(order):
            found = []
            for line in order["cart"]["lines"]:
                note = line["item"]["gift"].get("note")
                found.append(note)
            return found
    """

    def call(*gifts):
        return f"notes({ ({'cart': {'lines': [{'item': {'gift': each}} for each in gifts]}}) })"

    tests = f"""
        from orders import notes

        def test_a_note():
            assert {call({"note": "a"})} == ["a"]

        def test_some_notes():
            assert {call({"note": "b"}, {}, {"note": "c"})} == ["b", "c"]
    """
    repo = make_project({"orders.py": source, "test_orders.py": tests})
    result = fix(repo, f"assert {call({'note': 'hi'}, {}, {'note': 'yo'})} == ['hi', 'yo']")
    assert "if note:" in result["diff"]
    assert result["reason"] == "needs_answer"
    assert "'note': ''" in result["question"]


PAGES = """
    def _is_odd(page):
        return page % 2 == 1

    def side(page):
        return "left" if _is_odd(page) else "right"
"""
PAGE_TESTS = """
    from pages import _is_odd, side

    def test_right():
        assert [side(3), side(9)] == ["right", "right"]

    def test_left():
        assert [side(0), side(2)] == ["left", "left"]
"""
HELPER_TEST = """
    def test_the_helper():
        assert _is_odd(1)
"""
ELSEWHERE = (
    "The change may only make up for a fault at pages.py:2, where another edit passes the same"
    " tests."
)


@pytest.mark.parametrize(
    ("more_tests", "reason", "doubts"),
    [("", "not_measured", [ELSEWHERE]), (HELPER_TEST, "verified", [])],
    ids=["either line may be at fault", "a test vouches for the other"],
)
def test_the_evidence_must_show_where_the_fault_is(make_project, more_tests, reason, doubts):
    repo = make_project({"pages.py": PAGES, "test_pages.py": PAGE_TESTS + more_tests})
    result = fix(repo, "assert side(5) == 'right'")
    assert '+    return "right" if _is_odd(page) else "left"' in result["diff"]
    assert (result["reason"], result["held_out"]["doubts"]) == (reason, doubts)
