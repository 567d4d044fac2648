"""Turns what a person says to a question into an answer that stands alone.

"6", "yes" and "no" mean something only beside the question's snippet. They are spelled out once,
when they are given, so that a later run can read them without knowing what was asked.
"""

import ast
import re
import textwrap

from traceback_bot.domain.errors import UsageError
from traceback_bot.domain.ticket import KEEP, OUTDATED, Ticket
from traceback_bot.issues import check_answer
from traceback_bot.issues.snippets import (
    BUILTINS,
    Source,
    expression,
    has_blank,
    literal,
    operand,
    parse,
)

_YES = re.compile(r"(?i)(yes|y|yep|yeah|correct|right|ok|okay)[.!]?")
_NO = re.compile(r"(?i)(no|n|nope)[.!]?")
_RAISES = re.compile(r"(?i:(?:it )?(?:should )?raises? (?:an? )?)`?([A-Za-z_][\w.]*\w)`?\.?")
_ERROR = re.compile(r"([\w.]*(?:Error|Exception))")
_RETURNS = re.compile(r"(?i)^(?:it )?(?:should )?(?:returns?|gives?|be) ")


def read_answer(answer: str, snippet: str | None, ticket: Ticket) -> str:
    """The answer, spelled out. Raises UsageError unless all of it can be used."""
    whole = spelled_out(answer, snippet)
    if _YES.fullmatch(whole.strip()) or _NO.fullmatch(whole.strip()):
        _, call = _asked_call(snippet or "") or ("", "f(0, 3)")
        raise UsageError(
            f"`{whole.strip()}` does not say what is right here; "
            f"give a call and its result, as in `{call} == 7`."
        )
    given = Ticket(title="", answers=(whole,))
    if not given.rulings or given.without_rulings().answers:
        check_answer("".join(given.without_rulings().answers), ticket.without_rulings())
    return whole


def spelled_out(answer: str, snippet: str | None) -> str:
    """Fills a short answer into the question's `snippet`. Any other stays as it is."""
    said, snippet = answer.strip().strip("`"), (snippet or "").replace("<expected>", "...").strip()
    if snippet.startswith(f"{OUTDATED} ") and _NO.fullmatch(said):
        return re.sub(rf"(?m)^{OUTDATED} ", f"{KEEP} ", snippet)
    tree = parse(snippet)
    if snippet and _YES.fullmatch(said) and not (has_blank(tree) if tree else "..." in snippet):
        return snippet
    if not (asked := _asked_call(snippet)):
        return answer
    setup, call = asked
    if error := _RAISES.fullmatch(said) or _ERROR.fullmatch(said):
        return f"{setup}with pytest.raises({error[1]}):\n{textwrap.indent(call, '    ')}"
    value = _RETURNS.sub("", said).strip("`")
    return f"{setup}assert {operand(call)} == {value}" if _is_a_value(value) else answer


def _asked_call(snippet: str) -> tuple[str, str] | None:
    """The set-up and the call, if the snippet ends in its only claim, `call == something`."""
    tree, source = parse(snippet), Source(snippet)
    statements = tree.body if tree else []
    claims = [claim for each in statements if (claim := _claim_in(each))]
    if len(claims) != 1 or not _claim_in(statements[-1]):
        return None
    setup = "".join(f"{source.of(each)}\n" for each in statements[:-1])
    return setup, source.of(claims[0].left)


def _claim_in(statement: ast.stmt) -> ast.Compare | None:
    match statement:
        case ast.Assert(test=ast.Compare() as claim) | ast.Expr(value=ast.Compare() as claim):
            return claim if [type(op) for op in claim.ops] == [ast.Eq] else None
    return None


def _is_a_value(text: str) -> bool:
    """Whether the text is a result: not a word, a call to the project, or `1,000` (a tuple)."""
    match expression(text):
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)):
            return name[0].isupper() or name in BUILTINS or text.startswith("datetime.")
    return literal(text) is not None and operand(text) == text
