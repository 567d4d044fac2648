"""What a reporter meant by an expected result, where only a real result can tell."""

from traceback_bot.calls import Outcome
from traceback_bot.domain.ticket import Call, Example, Expectation
from traceback_bot.issues.snippets import canonical, literal
from traceback_bot.writing.restyle import indent


def in_its_own_type(example: Example, like: Outcome | None) -> Example:
    """Printed text does not say whether `5` is a number or a string. A result like it does."""
    text, actual = example.expect.text, literal(like.text) if like else None
    if example.expect.kind != "prints" or actual is None or actual[0] is None:
        return example
    if isinstance(actual[0], str):
        # A pasted output does not show the white space at the ends of its lines.
        body = actual[0].rstrip("\n")
        has_loose_ends = body.startswith("\n") or ("\n" in text and body != actual[0])
        if has_loose_ends or any(row != row.rstrip() for row in body.split("\n")):
            return example
        return changed(example, example.call, "value", repr(text + actual[0][len(body) :]))
    wanted = literal(text)
    # `2` against `2.0` is a complaint about the type, which equality would not see.
    only_in_type = like is not None and wanted == actual and text != like.shown
    if wanted and not isinstance(wanted[0], str) and not only_in_type:
        return changed(example, example.call, "value", text)
    return example


def has_another_type(example: Example, outcome: Outcome) -> bool:
    """The result is reported as wrong although it equals the right one, as 2.0 equals 2."""
    wanted, actual = literal(example.expect.text), literal(outcome.text)
    if example.expect.kind != "value" or not (example.symptom and wanted and actual):
        return False
    spelled_otherwise = repr(wanted[0]) != repr(actual[0]) and not isinstance(actual[0], set)
    return spelled_otherwise and example.symptom.shown == canonical(outcome.text)


def by_its_repr(example: Example) -> Example:
    call = Call(setup=example.call.setup, expression=f"repr({example.call.expression})")
    return changed(example, call, "value", repr(canonical(example.expect.text)))


def only_prints(example: Example, outcome: Outcome) -> bool:
    wants_text = example.expect.kind in ("value", "prints") and example.expect.text != "None"
    return wants_text and outcome.text == "None" and bool(outcome.printed)


def captured(example: Example) -> Example:
    """The result to look at is what the call prints."""
    block = f"with redirect_stdout(StringIO()) as output:\n{indent(example.call.expression)}"
    setup = f"from contextlib import redirect_stdout\nfrom io import StringIO\n{example.call.setup}"
    call = Call(setup=f"{setup.strip()}\n{block}", expression='output.getvalue().rstrip("\\n")')
    (wanted,) = literal(example.expect.text) or (None,)
    is_string = example.expect.kind == "value" and isinstance(wanted, str)
    return changed(example, call, "value", repr(wanted if is_string else example.expect.text))


def changed(example: Example, call: Call, kind: str, text: str = "") -> Example:
    expect = Expectation.model_validate({**dict(example.expect), "kind": kind, "text": text})
    return example.model_copy(update={"call": call, "expect": expect})
