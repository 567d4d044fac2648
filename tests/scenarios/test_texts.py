import random

from hypothesis import given
from hypothesis import strategies as st

from traceback_bot.scenarios.sweep import TextVarier, tokens_of
from traceback_probe.scenarios.texts import TEXT, forms_of


def variants(text, donors, words=()):
    varier = TextVarier([text, *donors], words, random.Random(1))
    return {varier.vary(text) for _ in range(2000)}


def test_a_text_takes_a_construct_from_another():
    found = variants("select a from t where b", ["select c from (select d) x where e"])
    assert "select a from (select d) x where b" in found


def test_lines_are_nested_as_some_test_nests_them():
    assert "if ready:\n  import a\n" in variants("import a\n", ["if ready:\n  run()\n"])


def test_a_word_from_the_changed_lines_is_tried():
    assert "order by a nulls" in variants("order by a desc", [], words=["nulls"])


@given(st.lists(st.text(min_size=1), min_size=1, max_size=3), st.text(), st.integers())
def test_any_text_can_be_varied(donors, text, seed):
    assert "".join(tokens_of(text)) == text
    assert isinstance(TextVarier(donors, ["", "x"], random.Random(seed)).vary(text), str)


def test_tests_that_differ_in_text_and_expectation_have_one_form():
    code = "def test():\n    html = {!r}\n    text = {!r}\n    render(text)\n    html"
    (one,), (other,) = (
        forms_of(code.format(html, text), [2]) for html, text in [("<b>", "*a*"), ("<i>", "_b c_")]
    )
    assert (one["text"], other["text"], one["key"]) == ("*a*", "_b c_", other["key"])
    assert f"text = {TEXT}" in one["code"]
