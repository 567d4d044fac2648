"""Finds the steps that a claim is about, and turns the claim's value into their expectation."""

import ast
import re
from collections.abc import Sequence

from traceback_bot.domain.ticket import Expectation
from traceback_bot.issues.claims import Claim, is_call
from traceback_bot.issues.markdown import straight_literal
from traceback_bot.issues.snippets import (
    as_text,
    canonical,
    expression,
    likeness,
    literal,
    operand,
    unparse,
)
from traceback_bot.issues.steps import Step
from traceback_bot.issues.words import PARTS, RESULTS, Token

_ABRIDGED = re.compile(r"\.\.\.|…| at 0x[0-9a-fA-F]+")
# `"C:\\temp"` with one backslash, or `"\\d\\n"`: Python would not read it as it was meant.
_NOT_ESCAPED = re.compile(r"""["']([A-Za-z]:\\(?!\\)|.*(?<!\\)\\[^\\'"abfnrtvxuUN0-7\n])""")
_CONTAINERS = (list, tuple, dict, set)

_ORDINALS = {"first": 0, "former": 0, "1st": 0, "second": 1, "2nd": 1, "third": 2, "3rd": 2}
_ORDINALS |= {"fourth": 3, "fifth": 4, "last": -1, "latter": -1, "final": -1}
_COUNTED = {"call", "one", "line", "case", "example", "result", "output", "print", "expression"}
_NOT_NOUNS = {"should", "as", "to", "is", "too", "i", "gives", "returns", "and", "but", "ought"}
_EVERY_STEP = re.compile(
    r"(?<!at )\b(both|all|each)( (of|the|them|these|two|three|calls?|lines?|cases?|results?))*"
    r"( (should|ought|must|to|be|return|give)\b|$)"
)
_CLEAR_MARGIN = 0.15
_ALIKE = 0.6


def targets_of(
    claim: Claim, steps: Sequence[Step], wrong_values: Sequence[str], title: Sequence[Token]
) -> list[Step]:
    """Picks the steps that a claim is about, among the candidates of the block that it follows.

    Where the report leaves that open, there are none.
    """
    steps = _narrowed(steps, [step for step in steps if not step.shows_a_version])
    if _EVERY_STEP.search(" ".join(token.word or "_" for token in claim.about)) and len(steps) > 1:
        return [step for step in steps if not step.approved]
    if len(steps) == 3 and any(token.word == "middle" for token in claim.about):
        return [steps[1]]
    if (index := _ordinal(claim.about)) is not None and len(steps) > 1:
        return list(steps[index:][:1])
    steps = _narrowed(steps, [step for step in steps if mentions(claim.about, step)])
    if claim.mood == "seen":
        return list(steps) if len(steps) == 1 else []
    for likelier in (
        [step for step in steps if any(is_shown(value, step) for value in wrong_values)],
        [step for step in steps if step.goes_wrong],
        [step for step in steps if not (step.approved or step.expect)],
        [step for step in steps if not is_shown(claim.text, step)],
        [step for step in steps if mentions(title, step, names=False)],
        [step for step in steps if mentions(title, step)],
    ):
        steps = _narrowed(steps, likelier)
    if len({step.key for step in steps}) == 1 or _builds_up(steps):
        return [steps[-1]]
    return _most_alike(claim.text, steps)


def _narrowed(steps: Sequence[Step], likelier: Sequence[Step]) -> list[Step]:
    return [step for step in steps if step in likelier] or list(steps)


def _ordinal(tokens: Sequence[Token]) -> int | None:
    """The index that the words name, as in "the second call", but not in "the second item"."""
    for token, following in zip(tokens, [*tokens[1:], None], strict=False):
        word = token.text.lower()
        if word in _ORDINALS and token.kind != "code":
            noun = following.word if following and following.kind == "word" else ""
            if not noun or noun in _COUNTED or noun in _NOT_NOUNS:
                return _ORDINALS[word]
    return None


def _builds_up(steps: Sequence[Step]) -> bool:
    """Whether the earlier steps only show how things stood, and none is another try of the last."""
    if len(steps) < 2:
        return False
    *earlier, last = steps
    return not any(step.callee for step in earlier) and bool(last.callee)


def _most_alike(text: str, steps: Sequence[Step]) -> list[Step]:
    """The step whose output is most like the text: a wrong result is usually a near miss."""
    if len(steps) < 2 or any(step.shown is None for step in steps):
        return []
    if re.fullmatch(r"[-\d._]+|True|False|None", text):
        return []
    scores = sorted(((likeness(text, step.shown or ""), n) for n, step in enumerate(steps)))
    (second, _), (best, place) = scores[-2:]
    # People end on the call that goes wrong, so the last needs no clear lead.
    margin = 0 if place == len(steps) - 1 else _CLEAR_MARGIN
    return [steps[place]] if best - second > margin else []


def is_about_the_result(claim: Claim, step: Step) -> bool:
    """Whether the claim speaks of the step's whole result.

    "The hour should be 22" is not said of a whole time, nor "only 2 gives 1" of a wrong 1.
    """
    if claim.form != "value":
        return True
    if claim.loose:
        return _could_be_the_result(claim.text, step)
    if is_shown(claim.text, step) and not is_call(claim.subject):
        return False
    if (
        not claim.noun
        or claim.noun in RESULTS
        or claim.noun in re.split(r"[\W_]+", step.key.lower())
    ):
        return True
    shown, wanted = literal(step.shown or ""), literal(claim.text)
    if shown and wanted:
        kinds = {type(shown[0]), type(wanted[0])}
        same_kind = len(kinds) == 1 or kinds == {int, float} or type(None) in kinds
        return same_kind and not (claim.noun in PARTS and kinds == {str})
    return claim.noun not in PARTS and not (wanted and step.shown and step.display == "repr")


def _could_be_the_result(text: str, step: Step) -> bool:
    """Whether it is of the wrong result's own kind, and no argument. A number could be anything."""
    if step.shown is None or is_shown(text, step) or len(text) < 4 or canonical(text) in step.key:
        return False
    shown, wanted = literal(step.shown), literal(text)
    if shown and wanted:
        return type(shown[0]) is type(wanted[0]) and not isinstance(shown[0], int | float)
    return likeness(text, step.shown) > _ALIKE


def from_claim(claim: Claim, step: Step) -> tuple[Expectation | None, str]:
    """The expectation, and the expression that it is about if that is not the step's own."""
    text, call = claim.text, operand(step.expression)
    if claim.form == "raises":
        return Expectation(kind="raises", text=text, bare=True), ""
    seen = literal(step.shown or "")
    if claim.form == "value" or (claim.form == "count" and seen and type(seen[0]) in (int, float)):
        return _from_value(text, step, claim.in_quotes), ""
    if claim.form == "count" and (
        step.display == "lines" or (seen and isinstance(seen[0], _CONTAINERS))
    ):
        return Expectation(kind="value", text=text, partial=True), f"len({_counted(step)})"
    value = text if literal(text) else repr(text)
    shown = as_text(step.expression) if step.display == "str" or not literal(text) else call
    if claim.form in ("starts", "ends") and seen and not isinstance(seen[0], str):
        return None, ""
    checks = {
        "contains": f"{value} in {shown}",
        "lacks": f"{value} not in {shown}",
        "differs": f"{call if literal(text) else shown} != {value}",
        "starts": f"{shown}.startswith({value})",
        "ends": f"{shown}.endswith({value})",
        "type": f"isinstance({step.expression}, {text})",
    }
    is_affix = claim.form in ("starts", "ends")
    if claim.form not in checks or (is_affix and not isinstance((literal(value) or (0,))[0], str)):
        return None, ""
    return Expectation(kind="holds", partial=True), checks[claim.form]


def _counted(step: Step) -> str:
    """The expression whose items are counted: for a loop that prints, what it goes through."""
    if step.display == "lines" and isinstance(step.node, ast.ListComp):
        return f"list({unparse(step.node.generators[0].iter)})"
    return step.expression


def from_output(text: str, step: Step) -> Expectation | None:
    """The expectation in text that is laid out as the step's own output."""
    if step.display == "lines":
        rows = text.split("\n")
        if step.expression.startswith("[str("):
            return Expectation(kind="value", text=repr(rows), bare="\\" in text)
        return Expectation(kind="value", text=repr([canonical(row) for row in rows]))
    if step.display == "str":
        elided = re.search(r"(?m)^\s*(\.\.\.|…)\s*$| at 0x[0-9a-f]+", text)
        return None if elided else Expectation(kind="prints", text=text, bare=True)
    return _from_value(text, step)


def _from_value(text: str, step: Step, in_quotes: bool = False) -> Expectation | None:
    """The expectation in a value as a person wrote it.

    `in_quotes` says that the text is a string literal whose quotes may only be the prose's.
    """
    text = straight_literal(text)
    text = step.unlabelled(text)
    boxed = literal(text)
    if step.display == "lines" or (boxed is None and _ABRIDGED.search(text)):
        return None
    if boxed and isinstance(boxed[0], str) and _NOT_ESCAPED.match(text):
        return Expectation(kind="prints", text=text[1:-1], bare=True)
    seen = literal(step.shown) if step.shown is not None else None
    if boxed and in_quotes and step.shown is not None:
        was_text = isinstance(seen[0], str) if seen else step.display == "str"
        if not was_text and step.shown != boxed[0] and step.display != "str":
            return _from_value(str(boxed[0]), step)
    if step.display == "str":
        return _of_printed(text, boxed, step)
    if seen and isinstance(seen[0], str) and seen[0] != text:
        is_number = boxed and type(boxed[0]) in (int, float)
        if is_number or not (boxed or _is_constructed(text)):
            return Expectation(kind="prints", text=text, bare=not boxed)
    if re.fullmatch(r"([A-Z][a-z]+){2,}", text):
        return None  # a class: it may be the result's type, or an error
    is_repr = boxed or _is_constructed(text) or (text[:1] == "<" and (step.shown or "")[:1] == "<")
    return Expectation(kind="value" if is_repr else "prints", text=text, bare=not boxed)


def _of_printed(text: str, boxed: tuple[object] | None, step: Step) -> Expectation | None:
    printed = str(boxed[0]) if boxed and isinstance(boxed[0], str) else text
    if "\n" in (step.shown or "") and "\n" not in printed:
        return None  # it is one line of the output, and which one is not known
    if boxed and isinstance(boxed[0], str) and (step.shown or " ")[0] not in "'\"":
        return Expectation(kind="prints", text=printed)
    # JSON has no single quotes, so this is a container and not a string that looks like one.
    is_container = boxed and isinstance(boxed[0], _CONTAINERS) and "'" in text
    return Expectation(kind="value" if is_container else "prints", text=text, bare=not boxed)


def _is_constructed(text: str) -> bool:
    node = expression(text)
    return isinstance(node, ast.Call | ast.List | ast.Tuple | ast.Dict | ast.Set)


def is_shown(text: str, step: Step) -> bool:
    """Whether `text` is the result that the report shows for the step."""
    if step.shown is None:
        return False
    shown, said = literal(step.shown), literal(text)
    if shown and said:
        return shown == said and (isinstance(said[0], set) or repr(shown) == repr(said))
    if shown or said:
        return str((shown or (step.shown,))[0]) == str((said or (text,))[0])
    return canonical(step.shown) == canonical(text)


def mentions(tokens: Sequence[Token], step: Step, names: bool = True) -> bool:
    """Whether the words hold one of the step's arguments, or a name that it calls."""
    parts = step.arguments | step.names if names else step.arguments
    for token in tokens:
        text = canonical(re.sub(r"^\w+=|\(\)$", "", token.text))
        if token.kind == "word":
            if names and text == step.callee and text not in _ORDINALS:
                return True
        elif (token.kind != "mark" and text and (text in parts or token.text in parts)) or (
            token.kind == "code" and names and len(text) > 3 and text in step.key
        ):
            return True
    return False
