"""A test becomes a scenario by losing what can fail on purpose, and nothing else."""

import ast
import textwrap

import pytest

from traceback_probe.scenarios import steps
from traceback_probe.scenarios.arguments import whole_results


def body_of(source):
    *helpers, test = ast.parse(textwrap.dedent(source)).body
    scenario = steps.without_assertions(test, {helper.name: helper for helper in helpers})
    return [steps.text_of(node) for node in scenario.body]


@pytest.mark.parametrize(
    ("line", "observed"),
    [
        ("assert f(1) == 2", ["f(1)"]),
        ("assert 2 == f(1)", ["f(1)"]),
        ("assert f(1) == pytest.approx(2.0)", ["f(1)"]),
        ("assert not f(1) and 'a' in g(2)", ["f(1)", "g(2)"]),
        ("assert isinstance(f(1), int)", ["f(1)"]),
        ("assert a < b", ["a", "b", "a < b"]),
        ("assert f(1) == g(2)", ["f(1)", "g(2)"]),
        ("self.assertEqual(f(1), expected)", ["f(1)"]),
        ("np.testing.assert_allclose(f(1), [1.0])", ["f(1)"]),
        ("self.assertRaises(KeyError, f, 1, n=2)", ["f(1, n=2)"]),
        ("self.assertRaisesRegex(KeyError, 'no', f, 1)", ["f(1)"]),
        ("with pytest.raises(KeyError): f(1)", ["f(1)"]),
        ("send.assert_called_once_with(1)", ["send.assert_called_once_with(1)"]),
    ],
)
def test_an_assertion_becomes_its_subjects(line, observed):
    assert body_of(f"def test_it():\n    {line}") == observed


def test_what_looks_at_a_caught_error_goes_with_it():
    source = """
        def test_it():
            with pytest.raises(KeyError) as caught:
                f(1)
            text = str(caught.value)
            assert text == "no"
            assert g() == 1
    """
    assert body_of(source) == ["f(1)", "g()"]


def test_an_expected_error_still_travels_through_the_blocks_around_it():
    source = """
        def test_it():
            with pytest.raises(KeyError):
                with transaction():
                    f(1)
    """
    (only,) = body_of(source)
    assert steps.is_one_step(steps.statement(only))
    assert len(steps.steps_of([steps.statement(only)])) == 1


def test_a_helper_that_asserts_is_written_out():
    source = """
        def check(text, expected, strict=True):
            assert parse(text, strict) == expected

        def test_it():
            check("a", 1)
    """
    assert body_of(source) == ["strict = True", "text = 'a'", "expected = 1", "parse(text, strict)"]


@pytest.mark.parametrize(
    ("step", "then"),
    [
        ("run(1).output", "result.output"),
        ("run(1)['size']", "result['size']"),
        ("first = run(1).rows[0].name", "first = result.rows[0].name"),
        ("len(run(1))", "len(result)"),
        ("len(run(1).rows)", "len(result.rows)"),
        ("run(1)", None),
        ("rows[0].name", None),
        ("len(rows)", None),
    ],
)
def test_a_result_of_which_a_test_reads_a_part_is_seen_whole(step, then):
    function = steps.function_in(f"def test():\n    {step}")
    for edit in list(whole_results(function, [1.0])):
        edit.apply(function)
    assert list(map(steps.text_of, function.body)) == (
        ["result = run(1)", then] if then else [step]
    )
