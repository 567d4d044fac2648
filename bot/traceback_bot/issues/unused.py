"""Finds what a report states and the reader made no example of, and which of it an answer settles.

The reader knows many forms, and passes over the rest. So the assertions are counted here a second
time, without regard to their form, and any that gave no step is named.

An answer settles one by saying `drop` and naming it, or by giving it again, corrected. This goes by
the texts alone, because on GitHub each answer starts a new run that does not know what the last one
asked.
"""

import ast
import re
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher

from traceback_bot.domain.ticket import Drop, Example, Reading, Unused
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

_DROP = re.compile(r"(?i)\s*`?drop(?::?\s+(?![\s=])(.*)|\W*)")
_ALIKE = 0.75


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


def _assertions(
    nodes: Sequence[ast.AST], checkers: set[str], is_nested: bool
) -> Iterator[tuple[ast.stmt, bool]]:
    """Yields each assertion, and whether it is inside another statement.

    Functions other than tests are set-up, and are not searched.
    """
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


def _is_a_test(function: ast.FunctionDef | ast.AsyncFunctionDef) -> bool:
    return function.name.startswith("test") or function.name == "main"


def _checkers(tree: ast.Module) -> set[str]:
    """The report's own functions that assert and return nothing: to call one is to assert."""
    return {
        node.name
        for node in tree.body
        if isinstance(node, _FUNCTIONS) and not _is_a_test(node)
        if any(isinstance(part, ast.Assert) and has_call(part) for part in node.body)
        if not any(isinstance(part, ast.Return | ast.Yield) for part in ast.walk(node))
    }


def _unread(node: ast.stmt, source: Source, is_nested: bool) -> Unused:
    text = " ".join(source.of(node).split())
    if isinstance(node, ast.Assert) and has_blank(node):
        return as_written(text, BLANK)
    why = "this kind of assertion is not read"
    if isinstance(node, ast.Assert) and is_nested:
        why = "it is inside a loop, a branch or a test with parameters"
    return Unused(text=text.removeprefix("assert "), why=why)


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
    """Makes an unused example of one line, which need not parse."""
    claim = text.removeprefix("assert ").strip()
    call, _, result = claim.partition("==")
    snippet = claim if re.match(r"with |(self\.)?assert", claim) else f"assert {claim}"
    return Unused(text=claim, why=why, call=call.strip(), result=result.strip(), snippet=snippet)


def as_unused(example: Example, why: str, snippet: str = "") -> Unused:
    call, expect = example.call.expression, example.expect
    text = {
        "holds": call,
        "finishes": call,
        "raises": f"{call} raises {expect.text}",
        "prints": f"{call} prints {expect.text}",
        "value": f"{operand(call)} == {expect.text}",
    }[expect.kind]
    call, result = _call_and_result(example)
    return Unused(text=text, why=why, call=call, result=result, snippet=snippet, turn=example.turn)


def _call_and_result(example: Example) -> tuple[str, str]:
    if example.expect.kind != "holds":
        return example.call.expression, example.expect.text
    call, _, result = example.call.expression.partition("==")
    return call.strip(), result.strip()


def unsettled(unused: Iterable[Unused], reading: Reading) -> tuple[Unused, ...]:
    """The unused examples that no later answer drops or corrects.

    An example corrects one at most.
    """
    distinct = {(_bare(each.text), each.turn): each for each in unused}.values()
    left = [each for each in distinct if not any(drops(drop, each) for drop in reading.drops)]
    for answer in reading.examples:
        scores = {each: _agreement(answer, each) for each in left if each.turn < answer.turn}
        if any(scores.values()):
            left.remove(max(scores, key=scores.__getitem__))
    return tuple(left)


def _bare(text: str) -> str:
    """The text without what a shell, Markdown or a formatter may change."""
    return re.sub(r"""^[\s`]*assert\s|[\s`'"]""", "", text)


def _agreement(answer: Example, unused: Unused) -> int:
    """In how many of function, arguments and result they agree; 0 unless it is a correction."""
    call, result = _call_and_result(answer)
    if _bare(unused.reading).startswith(f"{_bare(call)}=="):
        return 4  # it is about the very call that the question showed
    (name, arguments), (old_name, old_arguments) = _parts(call), _parts(unused.call)
    same_name, same_arguments = name == old_name, arguments == old_arguments
    same_result = _bare(result) == _bare(unused.result) != ""
    near_name = SequenceMatcher(None, name[:200], old_name[:200]).ratio() >= _ALIKE
    corrects = (
        (near_name and same_arguments)
        or (same_name and same_result)
        or (same_arguments and same_result and arguments)
    )
    return 1 + same_name + same_arguments + same_result if corrects and unused.call else 0


def _parts(call: str) -> tuple[str, str]:
    """The function's own name, and the arguments. The call need not parse."""
    function, _, arguments = call.partition("(")
    return _bare(function.rpartition(".")[2]), re.sub(r"[()\[\]{},]", "", _bare(arguments))


def split_drops(answer: str) -> tuple[str, list[str]]:
    """The answer without its `drop` lines, and what each of those names."""
    lines = [(line, _DROP.fullmatch(line)) for line in answer.split("\n")]
    is_code = re.compile(r"\s*drop\(").match
    rest = [line for line, drop in lines if not drop or is_code(line)]
    names = [(drop[1] or "").strip() for line, drop in lines if drop and not is_code(line)]
    return "\n".join(rest), names


def drops(drop: Drop, unused: Unused) -> bool:
    """Whether a `drop` names this example: its call, its text, or a start that ends in `…`."""
    name, known = _bare(drop.name), (_bare(unused.text), _bare(unused.call))
    start = name.removesuffix("…")
    names_it = name in known or (start != name and any(text.startswith(start) for text in known))
    return bool(start) and names_it and unused.turn < drop.turn


def looks_like_an_assertion(line: str) -> bool:
    return bool(_ASSERTION.match(line[:2000]))


def is_a_comparison(code: str) -> bool:
    """Whether the code compares a concrete call with a literal, as `f(1) == 2` does."""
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
    """Whether it is a call with values, unlike the `f(x)` by which prose names a function."""
    if not isinstance(node, ast.Call) or has_blank(node):
        return False
    arguments = [*node.args, *(keyword.value for keyword in node.keywords)]
    return bool(arguments) and all(
        is_concrete(argument) or literal(unparse(argument)) for argument in arguments
    )
