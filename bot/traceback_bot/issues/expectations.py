"""Turns a value as a person wrote it into an expectation of one step."""

import ast
import re

from traceback_bot.domain.ticket import Expectation
from traceback_bot.issues.claims import Claim
from traceback_bot.issues.normalise import straight_literal
from traceback_bot.issues.snippets import as_text, canonical, expression, literal, operand, unparse
from traceback_bot.issues.steps import Step

_ABRIDGED = re.compile(r"\.\.\.|…| at 0x[0-9a-fA-F]+")
# `"C:\\temp"` with one backslash, or `"\\d\\n"`: Python would not read it as it was meant.
_NOT_ESCAPED = re.compile(r"""["']([A-Za-z]:\\(?!\\)|.*(?<!\\)\\[^\\'"abfnrtvxuUN0-7\n])""")
_CONTAINERS = (list, tuple, dict, set)


def from_output(text: str, step: Step) -> Expectation | None:
    """For text that is laid out as the step's own output."""
    if step.display == "lines":
        rows = text.split("\n")
        if step.expression.startswith("[str("):
            return Expectation(kind="value", text=repr(rows))
        return Expectation(kind="value", text=repr([canonical(row) for row in rows]))
    if step.display == "str":
        elided = re.search(r"(?m)^\s*(\.\.\.|…)\s*$| at 0x[0-9a-f]+", text)
        return None if elided else Expectation(kind="prints", text=text, bare=True)
    return from_value(text, step)


def from_value(text: str, step: Step, in_quotes: bool = False) -> Expectation | None:
    """`in_quotes`: the text is a string literal whose quotes may only be the prose's."""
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
            return from_value(str(boxed[0]), step)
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


def from_claim(claim: Claim, step: Step) -> tuple[Expectation | None, str]:
    """The expectation, and the expression that it is about if that is not the step's own."""
    text, call = claim.text, operand(step.expression)
    if claim.form == "raises":
        return Expectation(kind="raises", text=text, bare=True), ""
    seen = literal(step.shown or "")
    if claim.form == "value" or (claim.form == "count" and seen and type(seen[0]) in (int, float)):
        return from_value(text, step, claim.in_quotes), ""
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
    """Of a loop that prints, what it goes through."""
    if step.display == "lines" and isinstance(step.node, ast.ListComp):
        return f"list({unparse(step.node.generators[0].iter)})"
    return step.expression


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
