"""Takes apart the tests that a model wrote, and reads them as examples."""

import ast
import copy
import re
import textwrap
import warnings
from collections.abc import Sequence

from traceback_bot.domain.ticket import Call, Example
from traceback_bot.issues.scripts import asserted_step
from traceback_bot.issues.snippets import Source, alias_name, names_bound, parse
from traceback_bot.repair.model.replies import Malformed

Function = ast.FunctionDef | ast.AsyncFunctionDef


class Written:
    """A block of tests that a model wrote, taken apart so that each can stand alone."""

    def __init__(self, code: str) -> None:
        code = textwrap.dedent(code)
        self._body = parse_code(code).body
        if "pytest" in _used(self._body) and not any("pytest" in _bound(s) for s in self._body):
            code = f"import pytest\n{code}"
            self._body = parse_code(code).body
        self.source = Source(code)

    def named(self, *prefixes: str) -> list[Function | ast.ClassDef]:
        return [
            node
            for node in self._body
            if isinstance(node, Function | ast.ClassDef) and node.name.startswith(prefixes)
        ]

    def test_functions(self) -> list[Function]:
        """The top-level tests. Raises Malformed if there is none."""
        tests = [node for node in self.named("test") if not isinstance(node, ast.ClassDef)]
        if not tests:
            raise Malformed("The code block holds no top-level `test_` function.")
        return tests

    def alone(self, nodes: Sequence[ast.stmt]) -> str:
        """The nodes' source, after just the imports and helpers that they need."""
        return self._text([*self._needed_by(nodes), *nodes]) + "\n"

    def preamble(self, code: str) -> str:
        """The imports and helpers that other code needs."""
        return self._text(self._needed_by(parse_code(code).body))

    def _text(self, nodes: Sequence[ast.stmt]) -> str:
        imports = [node for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)]
        rest = [self.source.of(node) for node in nodes if node not in imports]
        return "\n\n\n".join(filter(None, ["\n".join(map(ast.unparse, imports)), *rest]))

    def _needed_by(self, nodes: Sequence[ast.stmt]) -> list[ast.stmt]:
        cases = self.named("test", "Test", "sealed")
        spare = [node for node in self._body if node not in cases]
        names, needed = _used(nodes), set[ast.stmt]()
        while more := [node for node in spare if node not in needed and _serves(node, names)]:
            needed.update(more)
            names |= _used(more)
        return [_narrowed(node, names) for node in spare if node in needed]


def _used(nodes: Sequence[ast.stmt]) -> set[str]:
    """The names that the nodes use. Parameters count, since they may name fixtures."""
    parts = [part for node in nodes for part in ast.walk(node)]
    names = {part.id for part in parts if isinstance(part, ast.Name)}
    return names | {part.arg for part in parts if isinstance(part, ast.arg)}


def _bound(node: ast.stmt) -> set[str]:
    return {node.name} if isinstance(node, Function | ast.ClassDef) else names_bound(node)


def _serves(node: ast.stmt, names: set[str]) -> bool:
    if isinstance(node, ast.Assert):
        return False
    if any("autouse" in ast.unparse(each) for each in getattr(node, "decorator_list", [])):
        return True
    if bound := _bound(node):
        return "*" in bound or bool(bound & names)
    # `registry.add(...)` sets something up, while `sealed_x()` or `print(...)` only runs it.
    callee = getattr(getattr(node, "value", None), "func", None)
    return not isinstance(callee, ast.Name) and bool(_used([node]) & names)


def _narrowed(node: ast.stmt, names: set[str]) -> ast.stmt:
    if not isinstance(node, ast.Import | ast.ImportFrom):
        return node
    kept = [alias for alias in node.names if alias_name(alias) in names or alias.name == "*"]
    if isinstance(node, ast.Import):
        return ast.Import(names=kept)
    return ast.ImportFrom(module=node.module, names=kept, level=node.level)


def examples_in(written: Written, node: Function | ast.ClassDef) -> list[Example]:
    """Reads a test function as examples, one for each check.

    There are none if the function needs pytest to run, or nests its checks.
    """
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


def _needs_pytest(written: Written, node: Function | ast.ClassDef) -> bool:
    if not isinstance(node, ast.FunctionDef) or node.decorator_list or node.args.args:
        return True
    return "autouse" in written.alone([node])


def _only_works_in_a_test(node: ast.AST) -> bool:
    return isinstance(node, ast.Assert) or (
        isinstance(node, ast.Attribute) and node.attr in ("raises", "fail", "skip", "xfail")
    )


def example_within_blocks(written: Written, node: Function | ast.ClassDef) -> list[Example]:
    """Reads a test whose one check ends a `with` or `try` block, as under a frozen clock.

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


def parse_code(code: str) -> ast.Module:
    if tree := parse(code):
        return tree
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(code, "<reply>", "exec", ast.PyCF_ONLY_AST)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise Malformed(f"The code is not valid Python: {error}.") from None
    raise Malformed("The code is nested too deeply.")
