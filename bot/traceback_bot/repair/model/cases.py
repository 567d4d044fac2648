"""Reads a test function as examples: calls and their expectations, kept apart."""

import ast
import copy
import re

from traceback_bot.domain.ticket import Call, Example
from traceback_bot.issues.asserts import asserted_step
from traceback_bot.issues.snippets import parse
from traceback_bot.repair.model.written import Function, Written, parse_code


def examples_in(written: Written, node: Function | ast.ClassDef) -> list[Example]:
    """One for each check, or none if the function needs pytest to run or nests its checks."""
    if _needs_pytest(written, node):
        return []
    text, examples = written.source.of, []
    before: list[str] = []
    body = node.body[ast.get_docstring(node) is not None :]
    for previous, statement in zip([None, *body], body, strict=False):
        step = asserted_step(statement, text)
        if step is None or step.expect is None:
            if any(map(_only_works_in_a_test, ast.walk(statement))):
                return []
            before.append(text(statement))
            continue
        if parse(step.expression) is None:  # `assert (x := f())` loses its brackets
            return []
        setup, expression = [*before, step.prelude], step.expression
        match previous:
            case ast.Assign(targets=[ast.Name(id=name)], value=value) if name == expression:
                setup, expression = before[:-1], text(value)
        own = "\n".join(filter(None, setup))
        needs = written.preamble(f"{own}\n({expression}\n)")
        call = Call(setup="\n".join(filter(None, [needs, own])), expression=expression)
        examples.append(Example(call=call, expect=step.expect, origin="planner"))
        if before and expression == step.expression:  # the call may change what the setup made
            if step.expect.kind == "raises":
                break
            before.append(expression)
    return examples


def example_within_blocks(written: Written, node: Function | ast.ClassDef) -> list[Example]:
    """For one check at the end of `with` or `try` blocks, as under a frozen clock.

    The call is then the function itself, changed to return what it checked.
    """
    if _needs_pytest(written, node):
        return []
    function = copy.deepcopy(node)
    function.name = f"case{function.name.removeprefix('sealed')}"
    body = function.body
    while not (step := asserted_step(body[-1], ast.unparse)):
        if not isinstance(body[-1], ast.With | ast.Try):
            return []
        body = body[-1].body
    body[-1:] = parse_code(f"{step.prelude}\nreturn ({step.expression})").body
    if step.expect is None or any(map(_only_works_in_a_test, ast.walk(function))):
        return []
    source = ast.unparse(function)
    call = Call(setup=f"{written.preamble(source)}\n{source}", expression=f"{function.name}()")
    return [Example(call=call, expect=step.expect, origin="planner")]


def appears_in(case: Example, text: str) -> bool:
    """Whether every line that makes the call, imports aside, stands in the text in any layout."""
    # `a == b` may have become `assertEqual(a, b)`.
    lines = [*case.call.setup.split("\n"), *case.call.expression.split(" == ")]
    text = _squeezed(text)
    return all(_squeezed(line) in text for line in lines if not re.match("import |from ", line))


def _squeezed(code: str) -> str:
    return re.sub(r",(?=[)\]}])|,$", "", re.sub(r"\s", "", code)).replace("'", '"')


def _needs_pytest(written: Written, node: Function | ast.ClassDef) -> bool:
    if not isinstance(node, ast.FunctionDef) or node.decorator_list or node.args.args:
        return True
    return "autouse" in written.alone([node])


def _only_works_in_a_test(node: ast.AST) -> bool:
    return isinstance(node, ast.Assert) or (
        isinstance(node, ast.Attribute) and node.attr in ("raises", "fail", "skip", "xfail")
    )
