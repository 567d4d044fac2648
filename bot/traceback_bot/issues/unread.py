"""Finds the assertions and wishes in a report that the reader made no example of.

The reader knows many forms, and passes over the rest. So the assertions are counted here a second
time, without regard to their form, and any that gave no step is named.
"""

import ast
import re
from collections.abc import Iterator, Sequence

from traceback_bot.domain.ticket import Unused
from traceback_bot.issues.claims import Claim, is_call
from traceback_bot.issues.markdown import as_python
from traceback_bot.issues.snippets import (
    Source,
    callee,
    expression,
    has_blank,
    has_call,
    literal,
    names_used,
    operand,
    parse,
    unparse,
)
from traceback_bot.issues.steps import Step
from traceback_bot.issues.timeline import Timeline
from traceback_bot.issues.tracebacks import crash_in, frames_in
from traceback_bot.issues.words import RESULTS, Token

BLANK = "it has a `...` that is not filled in"
AMBIGUOUS = "it could be about several calls"
_NOT_PYTHON = "it is not valid Python"

# A pattern, because it is for lines that do not parse.
_ASSERTION = re.compile(
    r"\s*(assert(\(| (?=.*(=|\w\()))|(self\.)?assert\w+\(|with [\w.]*[rR]aises\w*\("
    r"|[\w.]+\([^`]*==[^`]*$)"
)
_PYTEST_FAILURE = re.compile(r"(?m)^\s*E {2,}\S")
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


def looks_like_an_assertion(line: str) -> bool:
    return bool(_ASSERTION.match(line[:2000]))


def unread_in_code(code: str, steps: Sequence[Step]) -> Iterator[Unused]:
    """The assertions in `code` for which none of `steps` expects anything."""
    valid = as_python(code)
    tree = parse(valid) if valid else None
    if not valid or tree is None:
        yield from unread_in_text(code)
        return
    source = Source(valid)
    read = {row.strip() for step in steps if step.expect for row in step.source.split("\n")}
    for node, is_nested in _assertions(tree.body, _checkers(tree), is_nested=False):
        if source.lines[node.lineno - 1].strip() not in read:
            yield _unread(node, source, is_nested)


def unread_in_text(text: str) -> Iterator[Unused]:
    """The assertions in a block that is not Python. A traceback only quotes them."""
    if crash_in(text) or frames_in(text) or _PYTEST_FAILURE.search(text):
        return
    for line in map(str.strip, filter(looks_like_an_assertion, text.split("\n"))):
        tree = parse(line)
        if tree is None:
            yield as_written(line, _NOT_PYTHON)
        elif names_used(tree):
            yield as_written(line, "the block that it is in is not valid Python")


def unread_wish(claim: Claim, quote: str, candidates: Sequence[Step]) -> Iterator[Unused]:
    """A wish that no step took, if it is for the whole result of a call or of a candidate."""
    call, node = claim.subject, expression(claim.subject)
    if claim.form not in ("value", "raises") or claim.loose or claim.noun not in {"", *RESULTS}:
        return
    if node is None and re.match(r"[\w.]+\(", call):
        why = _NOT_PYTHON
    elif node is not None and is_concrete(node):
        why = "its result is not an exact value"
    elif not call and len(candidates) > 1 and not all(step.expect for step in candidates):
        call, why = candidates[-1].expression, AMBIGUOUS
    else:
        return
    raises = claim.form == "raises"
    snippet = f"{call} raises {claim.text}" if raises else f"assert {call} == {claim.text}"
    text = quote.replace("`", "")
    yield Unused(text=text, why=why, call=call, result=claim.text, snippet=snippet)


def unanswered(
    tokens: Sequence[Token], quote: str, claims: Sequence[Claim], timeline: Timeline
) -> Iterator[Unused]:
    """A sentence of an answer that names a call, and gives no result that can be read."""
    code = (token.text for token in tokens if token.kind == "code")
    calls = [call for call in code if is_call(call) and not call.endswith("()")]
    is_answered = any(step.is_answer for call in calls for step in timeline.find(call))
    if calls and not is_answered and not any(claim.mood == "wish" for claim in claims):
        why, snippet = "it gives no exact result", f"assert {calls[0]} == ..."
        yield Unused(text=quote.replace("`", ""), why=why, call=calls[0], snippet=snippet)


def as_written(text: str, why: str) -> Unused:
    """For one line, which need not parse."""
    claim = text.removeprefix("assert ").strip()
    call, _, result = claim.partition("==")
    snippet = claim if re.match(r"with |(self\.)?assert", claim) else f"assert {claim}"
    return Unused(text=claim, why=why, call=call.strip(), result=result.strip(), snippet=snippet)


def is_a_comparison(code: str) -> bool:
    """Such as `f(1) == 2`."""
    match expression(code):
        case ast.Compare(left=left, ops=[ast.Eq()], comparators=[right]):
            return is_concrete(left) and literal(unparse(right)) is not None
    return False


def about_variables(code: str, variables: set[str]) -> str:
    """The claim in code such as `len(found) == 3` or `found = [1]`, if `found` is the report's."""
    match parse(code.strip()):
        case ast.Module(body=[ast.Assign(targets=[ast.Name(id=name)], value=value)]):
            return f"{name} == {operand(unparse(value))}" if name in variables else ""
        case ast.Module(body=[ast.Expr(value=ast.Compare() as claim)]):
            return code.strip() if names_used(claim) & variables else ""
    return ""


def is_concrete(node: ast.AST) -> bool:
    """A call with actual values, unlike the `f(x)` or `f()` by which prose names a function."""
    if not isinstance(node, ast.Call) or has_blank(node):
        return False
    arguments = [*node.args, *(keyword.value for keyword in node.keywords)]
    return bool(arguments) and all(
        is_concrete(argument) or literal(unparse(argument)) for argument in arguments
    )


def _checkers(tree: ast.Module) -> set[str]:
    """The report's own functions that assert and return nothing: to call one is to assert."""
    return {
        node.name
        for node in tree.body
        if isinstance(node, _FUNCTIONS) and not _is_a_test(node)
        if any(isinstance(part, ast.Assert) and has_call(part) for part in node.body)
        if not any(isinstance(part, ast.Return | ast.Yield) for part in ast.walk(node))
    }


def _is_a_test(function: ast.FunctionDef | ast.AsyncFunctionDef) -> bool:
    return function.name.startswith("test") or function.name == "main"


def _assertions(
    nodes: Sequence[ast.AST], checkers: set[str], is_nested: bool
) -> Iterator[tuple[ast.stmt, bool]]:
    """Each, and whether it is inside another statement. Other functions than tests are set-up."""
    for node in nodes:
        if isinstance(node, ast.stmt) and _asserts(node, checkers):
            yield node, is_nested
        elif not isinstance(node, ast.expr) and (
            not isinstance(node, _FUNCTIONS) or _is_a_test(node)
        ):
            yield from _assertions(list(ast.iter_child_nodes(node)), checkers, is_nested=True)


def _asserts(node: ast.stmt, checkers: set[str]) -> bool:
    match node:
        case ast.Assert(test=test):
            # `assert False` ends a `try` whose call should have raised.
            return bool(names_used(test)) or has_blank(test) or unparse(test) == "False"
        case ast.Expr(value=ast.Call(func=function)):
            name = unparse(function).rpartition(".")[2]
            return name.startswith("assert") or name == "raises" or name in checkers
        case ast.With(items=items):
            managers = (callee(item.context_expr).lower() for item in items)
            return any(name.startswith(("assert", "raises", "warns")) for name in managers)
    return False


def _unread(node: ast.stmt, source: Source, is_nested: bool) -> Unused:
    text = " ".join(source.of(node).split())
    if isinstance(node, ast.Assert) and has_blank(node):
        return as_written(text, BLANK)
    why = "this kind of assertion is not read"
    if isinstance(node, ast.Assert) and is_nested:
        why = "it is inside a loop, a branch or a test with parameters"
    return Unused(text=text.removeprefix("assert "), why=why)
