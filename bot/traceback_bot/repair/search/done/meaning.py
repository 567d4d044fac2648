r"""Works out what a reporter meant by an expected result, from what the call really returns.

`2**10`, `a\nb` and `sorted list` could each be the very text of the result. The first could also be
code, the second could hold a line break, and the third could be words about the result. A test made
from the wrong reading is one that no right patch passes. So a reading is taken only where the real
result rules the others out. Otherwise the likeliest comes with a doubt, to be asked about.
"""

import ast
import re
from typing import NamedTuple

from traceback_bot.calls import Outcome, evaluate
from traceback_bot.domain.patch import Patch
from traceback_bot.domain.text import quoted
from traceback_bot.domain.ticket import Call, Example, Expectation
from traceback_bot.issues.files import file_read_by, reading_its_file
from traceback_bot.issues.scripts import is_loose
from traceback_bot.issues.snippets import (
    BUILTINS,
    canonical,
    expression,
    has_blank,
    likeness,
    literal,
    names_bound,
    names_used,
    operand,
    parse,
    unparse,
)
from traceback_bot.issues.words import is_wordy
from traceback_bot.repair.search.done.names import Names
from traceback_bot.workspace.workspace import Workspace
from traceback_bot.writing.restyle import indent, rename

_ESCAPE = re.compile(r"\\(?:[ntr]|x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4})|[·␣⏎↵]")
_VISIBLE = {"·": " ", "␣": " ", "⏎": "\n", "↵": "\n"}
_DATE_OR_RANGE = re.compile(r"\d+(-\d+)+")
_GAP = re.compile(r"\.\.\.|…")
_WORD = re.compile(r"[^\W\d_]+")
_GRAMMAR = re.compile(r"(?i)(?<!\S)(the|is|are|be|not|no|with|without|that|same|it)(?= \S)")
_MAY_BE_WORDS = "{} may be words about the result, and not its text"
_MAY_BE_CODE = "{} may be code, or the result's text"
_NAMES_FOR_A_RESULT = {"result", "res", "output", "out", "value", "actual", "got"}
_ALIKE = 0.6


class Interpretation(NamedTuple):
    example: Example  # the likeliest reading
    doubt: str = ""  # why it may be the wrong one, as a clause


def read_bare(
    workspace: Workspace, patch: Patch, example: Example, real: Outcome | None, names: Names
) -> Interpretation:
    """Interprets an expected result that is not written as Python, and that the code does not meet.

    `real` is what the call returns or, if it crashes, what another call of its function does.
    """
    text = example.expect.text
    if example.expect.kind == "raises":
        is_known = names.is_an_exception(text) or re.search(rf"\b{text}\b", example.call.setup)
        return Interpretation(
            example, "" if is_known else f"`{text}` may be a word, and not an exception"
        )
    if _GAP.search(text) and not (literal(text) or _GAP.search(_text_of(real))):
        is_blank = has_blank(expression(text) or ast.Pass())
        return Interpretation(
            _unknown(example) if is_blank else example, f"{quoted(text)} may leave a part out"
        )
    return (
        _as_a_claim(example, real, names)
        or _as_a_files_contents(example, real)
        or _as_code(workspace, patch, example, real, names)
        or _as_a_quotation(example, real)
        or _as_printed_lines(example, real)
        or _as_a_string(example, real)
        or _as_words(example, real)
    )


def _text_of(real: Outcome | None) -> str:
    if real is None:
        return ""
    return real.printed if real.text == "None" and real.printed else real.shown


def _unknown(example: Example) -> Example:
    """Leaves the result blank for a person to fill in, since no reading is likely."""
    return _changed(example, example.call, "value", "...")


def _changed(example: Example, call: Call, kind: str, text: str = "") -> Example:
    expect = Expectation.model_validate({**dict(example.expect), "kind": kind, "text": text})
    return example.model_copy(update={"call": call, "expect": expect})


def _as_a_claim(example: Example, real: Outcome | None, names: Names) -> Interpretation | None:
    """Reads the text as a condition on the result. None if it is none.

    `f(1) == f(2)` holds the call itself, so it is sure. In `"-" not in result`, the one name that
    nothing defines is taken for the result, with a doubt.
    """
    call, text = example.call, example.expect.text
    node = expression(text)
    if not isinstance(node, ast.Compare | ast.Call) or _right_side(text) != text:
        return None
    doubt = ""
    if isinstance(node, ast.Call) or canonical(call.expression) not in _operands(node):
        defined = names_bound(parse(names.completed(call, also=text).setup) or ast.Pass())
        unknown = names_used(node) - names_bound(node) - defined - BUILTINS
        if (
            len(unknown) != 1
            or not unknown <= _NAMES_FOR_A_RESULT
            or _corrects(text, example, real)
        ):
            return None
        doubt = _MAY_BE_CODE.format(quoted(text))
        text = rename(text, dict.fromkeys(unknown, operand(call.expression)))
    claim = Call(setup=names.completed(call, also=text).setup, expression=text)
    expect = Expectation(kind="holds", partial=is_loose(expression(text) or node))
    return Interpretation(example.model_copy(update={"call": claim, "expect": expect}), doubt)


def _operands(comparison: ast.Compare) -> set[str]:
    return {unparse(side) for side in (comparison.left, *comparison.comparators)}


def _as_a_files_contents(example: Example, real: Outcome | None) -> Interpretation | None:
    """Reads the text as what the call leaves in its file, if it returns and prints nothing."""
    text, is_silent = example.expect.text, real and real.text == "None" and not real.printed
    if not is_silent or literal(text) or not (call := reading_its_file(example.call)):
        return None
    doubt = f"{quoted(text)} may be what `{file_read_by(call)}` should hold, or the call's result"
    return Interpretation(_changed(example, call, "value", repr(_spelled(text))), doubt)


def _as_a_quotation(example: Example, real: Outcome | None) -> Interpretation | None:
    """Reads a `>` before each line as Markdown's, unless the real result has one too."""
    rows = example.expect.text.split("\n")
    if _text_of(real).startswith(">") or not all(row[:2] in ("> ", ">") for row in rows):
        return None
    text = "\n".join(row[2:] for row in rows)
    doubt = f"each `>` in {quoted(example.expect.text)} may be part of the result or not"
    return Interpretation(_changed(example, example.call, "prints", text), doubt)


def _as_printed_lines(example: Example, real: Outcome | None) -> Interpretation | None:
    """Reads the escapes in the lines that a loop should print, unless the real ones have some."""
    (rows,) = literal(example.expect.text) or (None,)
    if example.expect.kind != "value" or not isinstance(rows, list):
        return None
    (actual,) = (real and literal(real.text)) or ("",)
    printed = "\n".join(map(str, actual)) if isinstance(actual, list) else ""
    if all(mark in printed for row in rows for mark in _ESCAPE.findall(str(row))):
        return None
    spelled = repr([_spelled(str(row)) for row in rows])
    doubt = "the backslashes in the expected lines may be part of the result or not"
    return Interpretation(_changed(example, example.call, "value", spelled), doubt)


def _as_code(
    workspace: Workspace, patch: Patch, example: Example, real: Outcome | None, names: Names
) -> Interpretation | None:
    """Reads the text as code. None if it cannot be, or is clearly the result's own text."""
    call, text = example.call, example.expect.text
    code = _right_side(text)
    node = expression(code)
    if node is None or literal(text) or _DATE_OR_RANGE.fullmatch(text):
        return None
    whole = names.completed(call, also=code)
    (value,) = evaluate(
        workspace, patch, [Call(setup=whole.setup, expression=code)], generated=False
    )
    spelled = value.text if example.expect.kind == "value" else value.shown
    if value.kind == "returned" and canonical(spelled) == canonical(text):
        return Interpretation(example)  # as `Decimal('1.5')`, it is the same either way
    gives_text = real is not None and (_type_of(real) == "str" or bool(real.printed))
    looks_like_it = gives_text and _corrects(text, example, real)
    if looks_like_it and _type_of(value) != "str":
        return None  # the project writes code, or what looks like it
    doubt = _MAY_BE_CODE.format(quoted(text))
    if value.kind != "returned":
        is_a_repr = example.expect.kind == "value" and not (real and literal(real.text))
        computes = isinstance(node, ast.Call | ast.Compare | ast.Subscript) or code != text
        return Interpretation(example, doubt) if computes and not is_a_repr else None
    equal = Call(setup=whole.setup, expression=f"{operand(call.expression)} == {operand(code)}")
    as_code = (
        _changed(example, call, "value", code)
        if literal(code)
        else _changed(example, equal, "holds")
    )
    is_built = isinstance(node, ast.Call | ast.List | ast.Tuple | ast.Dict | ast.Attribute)
    if code != text:
        return Interpretation(as_code, doubt)
    if real is None or real.text == "None":
        is_code = bool(names_used(node)) or "**" in code or " " in code
        return (
            Interpretation(as_code)
            if is_built
            else Interpretation(as_code if is_code else example, doubt)
        )
    if _type_of(value) == _type_of(real):
        may_be_text = looks_like_it or (gives_text and isinstance(node, ast.Name))
        return Interpretation(as_code, doubt if may_be_text else "")
    if is_built and gives_text:  # `os.path` is likelier a name than a module
        return Interpretation(example if isinstance(node, ast.Attribute) else as_code, doubt)
    if isinstance(node, ast.Compare):  # it says something, though not of this call's result
        return Interpretation(example, doubt)
    return Interpretation(as_code) if is_built else None


def _right_side(text: str) -> str:
    """The right side of `result == [1]` or `result = [1]`; any other text as it is."""
    match parse(text.strip()):
        case ast.Module(body=[ast.Assign(targets=[ast.Name()], value=value)]):
            return unparse(value)
        case ast.Module(body=[ast.Expr(ast.Compare(ast.Name(), [ast.Eq() | ast.Is()], [value]))]):
            return unparse(value)
    return text


def _type_of(outcome: Outcome) -> str:
    """The result's type: for what is no literal, the name that its repr begins with."""
    if boxed := literal(outcome.text):
        kind = type(boxed[0])
        return "number" if kind in (int, float, complex) else kind.__name__
    return re.split(r"[(.: ]", outcome.text)[0]


def _corrects(text: str, example: Example, real: Outcome | None) -> bool:
    """Whether the text is the real result with a correction, and no words of the reporter's own."""
    actual, call = _text_of(real), example.call
    if real is None or _GAP.search(text.replace(actual, "")) or _rows(text) < _rows(actual):
        return False
    ours, theirs = (_WORD.findall(each.lower()) for each in (text, actual))
    if _reported(example).split() == actual.split() and len(ours) == len(theirs) == 1:
        return likeness(text, actual) > 0.3 or text.istitle() == actual.istitle() != text.isupper()
    given = _WORD.findall(f"{call.setup} {call.expression}".lower())
    is_alike = likeness(text.lower(), actual.lower()) >= _ALIKE
    return is_alike and len({*ours} - {*theirs, *given}) <= len({*theirs} - {*ours})


def _rows(text: str) -> int:
    return sum(1 for row in text.split("\n") if row.strip())


def _reported(example: Example) -> str:
    return (example.symptom and example.symptom.shown) or ""


def _as_a_string(example: Example, real: Outcome | None) -> Interpretation | None:
    """Reads the text as the spelling of another string. None unless it has quotes or escapes."""
    text, actual = example.expect.text, _text_of(real)
    spelled = _spelled(text)
    if spelled == text or example.expect.kind != "prints":
        return None
    marks = set(_ESCAPE.findall(text)) | ({text[0]} if literal(text) else set())
    if all(actual.startswith(mark) if mark in "'\"" else mark in actual for mark in marks):
        return None  # the result has them too
    shown = _reported(example)
    if spelled == actual:  # the complaint is that they are missing
        as_meant, is_sure = example, shown.rstrip() == actual.rstrip()
    else:
        is_printed = not (real and literal(real.text)) or not spelled.endswith("\n")
        kind, value = ("prints", spelled.rstrip("\n")) if is_printed else ("value", repr(spelled))
        as_meant = _changed(example, example.call, kind, value)
        # The report spells the real result in the same way.
        is_sure = _spelled(shown) == actual != shown and bool(literal(shown)) == bool(literal(text))
    what = "quotes" if literal(text) else "backslashes" if "\\" in text else "marks"
    doubt = f"the {what} in {quoted(text)} may be part of the result or not"
    return Interpretation(as_meant, "" if is_sure else doubt)


def _spelled(text: str) -> str:
    """The string that the text stands for. A line may end in `\\n` as well as in a line break."""
    (value,) = literal(text) or (None,)
    if isinstance(value, str):
        return value
    joined = re.sub(r"(\\n|[⏎↵])\n", r"\1", text)
    return _ESCAPE.sub(
        lambda mark: _VISIBLE.get(mark[0]) or ast.literal_eval(f'"{mark[0]}"'), joined
    )


def _as_words(example: Example, real: Outcome | None) -> Interpretation:
    """Reads the text as the result itself, with a doubt if it may only describe it."""
    text, actual = example.expect.text, _text_of(real)
    if literal(text) or example.expect.kind != "prints" or likeness(text, actual) >= _ALIKE:
        return Interpretation(example)
    is_a_sentence = is_wordy(text) and _GRAMMAR.search(text) and not _GRAMMAR.search(actual)
    doubt = _MAY_BE_WORDS.format(quoted(text))
    if not _is_text(real, text):
        return Interpretation(_unknown(example), doubt)
    return Interpretation(example, doubt if is_a_sentence and "\n" not in text else "")


def _is_text(real: Outcome | None, text: str) -> bool:
    """Whether a result like the real one could be shown as the text. No list can as words."""
    if real is None or literal(text) or real.text == "None":
        return True
    kind = _type_of(real)
    return kind not in ("list", "tuple", "dict", "set", "bool") and (
        kind != "number" or any(map(str.isdigit, text))
    )


def read_lines(example: Example, real: Outcome | None) -> Interpretation | None:
    """Interprets the unfenced lines under "Expected". None if they are only prose.

    They end with the paragraph that makes them most like the real result.
    """
    paragraphs, actual = example.expect.text.split("\n\n"), _text_of(real)
    starts = ["\n\n".join(paragraphs[: end + 1]) for end in range(len(paragraphs))]
    text = max(starts, key=lambda start: likeness(start, actual))
    example = _changed(example, example.call, "prints", text)
    if _corrects(text, example, real):
        return Interpretation(example)
    has_no_text = real is not None and not real.printed and _type_of(real) in ("NoneType", "number")
    is_prose = (
        _GRAMMAR.search(text) or text.endswith(".") or has_no_text or not _is_text(real, text)
    )
    if is_prose and not literal(text) and likeness(text, actual) < _ALIKE:
        return None
    return Interpretation(example, _MAY_BE_WORDS.format(quoted(text)))


def in_its_own_type(example: Example, like: Outcome | None) -> Example:
    """Gives printed text the type of a real result: `5` may be a number or a string."""
    text, actual = example.expect.text, literal(like.text) if like else None
    if example.expect.kind != "prints" or actual is None or actual[0] is None:
        return example
    if isinstance(actual[0], str):
        # A pasted output does not show the white space at the ends of its lines.
        body = actual[0].rstrip("\n")
        has_loose_ends = body.startswith("\n") or ("\n" in text and body != actual[0])
        if has_loose_ends or any(row != row.rstrip() for row in body.split("\n")):
            return example
        return _changed(example, example.call, "value", repr(text + actual[0][len(body) :]))
    wanted = literal(text)
    # `2` against `2.0` is a complaint about the type, which equality would not see.
    only_in_type = like is not None and wanted == actual and text != like.shown
    if wanted and not isinstance(wanted[0], str) and not only_in_type:
        return _changed(example, example.call, "value", text)
    return example


def has_another_type(example: Example, outcome: Outcome) -> bool:
    """Whether the result is reported as wrong although it equals the right one, as 2.0 equals 2."""
    wanted, actual = literal(example.expect.text), literal(outcome.text)
    if example.expect.kind != "value" or not (example.symptom and wanted and actual):
        return False
    spelled_otherwise = repr(wanted[0]) != repr(actual[0]) and not isinstance(actual[0], set)
    return spelled_otherwise and example.symptom.shown == canonical(outcome.text)


def by_its_repr(example: Example) -> Example:
    call = Call(setup=example.call.setup, expression=f"repr({example.call.expression})")
    return _changed(example, call, "value", repr(canonical(example.expect.text)))


def only_prints(example: Example, outcome: Outcome) -> bool:
    wants_text = example.expect.kind in ("value", "prints") and example.expect.text != "None"
    return wants_text and outcome.text == "None" and bool(outcome.printed)


def captured(example: Example) -> Example:
    """Changes the example to look at what the call prints."""
    block = f"with redirect_stdout(StringIO()) as output:\n{indent(example.call.expression)}"
    setup = f"from contextlib import redirect_stdout\nfrom io import StringIO\n{example.call.setup}"
    call = Call(setup=f"{setup.strip()}\n{block}", expression='output.getvalue().rstrip("\\n")')
    (wanted,) = literal(example.expect.text) or (None,)
    is_string = example.expect.kind == "value" and isinstance(wanted, str)
    return _changed(example, call, "value", repr(wanted if is_string else example.expect.text))
