"""Small helpers for tests of the held-out check and of gap closing."""

from traceback_bot.domain.patch import NO_CHANGE, Edit, Patch
from traceback_bot.domain.ticket import Call, Example, Expectation


def replacing(workspace, file, old, new, on=NO_CHANGE):
    text = workspace.read(file, on)
    assert text.count(old) == 1, old
    return Patch.of(Edit.between(file, text, text.replace(old, new)))


def example(setup, expression, text, kind="value"):
    call = Call(setup=setup, expression=expression)
    return Example(call=call, expect=Expectation(kind=kind, text=text))
