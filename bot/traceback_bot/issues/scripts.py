"""Flattens a script or a test function into steps, and reads what its statements expect.

A `main` guard, a test function and a short loop over literals only wrap their statements, so they
are unwrapped. Asserts, unittest's assertions and `raises` blocks give a step its expectation. A
`print` gives it a result to look at.
"""

import ast
import copy
import io
import re
import tokenize
from collections.abc import Callable, Iterator

from traceback_bot.domain.ticket import Expectation
from traceback_bot.issues.snippets import (
    Source,
    expression,
    has_call,
    is_ellipsis,
    literal,
    names_used,
    operand,
    parse,
    unparse,
)
from traceback_bot.issues.steps import MAX_STEPS, Step

_ABOUT_THE_LINE_ABOVE = re.compile(
    r"(?i)(expected|actual|output|got|prints?|returns?|result|should|gives|raises|[-=]>|\^)"
)

_MOST_TURNS = 30  # of a loop that is unrolled

Text = Callable[[ast.stmt | ast.expr], str]

_COMPARISONS: dict[str, ast.cmpop] = {
    "assertEqual": ast.Eq(),
    "assertEquals": ast.Eq(),
    "assertListEqual": ast.Eq(),
    "assertDictEqual": ast.Eq(),
    "assertNotEqual": ast.NotEq(),
    "assertIs": ast.Is(),
    "assertIn": ast.In(),
    "assertNotIn": ast.NotIn(),
    "assertLess": ast.Lt(),
    "assertGreater": ast.Gt(),
}
_TRUTHS = {"assertTrue": "{}", "assertFalse": "not {}", "assertIsNone": "{} is None"}

_PRINTS = ("print", "pprint", "pprint.pprint", "pp", "display")


def read_script(code: str, interactive: bool = False) -> list[Step]:
    """The steps of a script. If `interactive`, a bare expression shows its repr."""
    tree = parse(code)
    if tree is None:
        return []
    steps = list(_Script(code, tree, interactive).steps(tree.body[: MAX_STEPS + 1]))
    _attach_comments(code, steps)
    return steps


class _Script:
    def __init__(self, code: str, tree: ast.Module, interactive: bool) -> None:
        self.source = Source(code)
        self.interactive = interactive
        self.sequences: dict[str, ast.expr] = {}
        self.mains = {
            node.name: node
            for node in tree.body
            if isinstance(node, ast.FunctionDef) and node.name == "main" and not node.args.args
        }

    def steps(self, body: list[ast.stmt]) -> Iterator[Step]:
        for node in body:
            for step in self._steps(node):
                if not step.lines:
                    step.lines = range(node.lineno, (node.end_lineno or node.lineno) + 1)
                    rows = self.source.lines[step.lines.start - 1 : step.lines.stop - 1]
                    step.source, step.quotes = "\n".join(rows), rows
                yield step

    def _text(self, node: ast.stmt | ast.expr) -> str:
        return unparse(node) if getattr(node, "rewritten", False) else self.source.of(node)

    def _steps(self, node: ast.stmt) -> list[Step]:
        if step := asserted_step(node, self._text):
            return [step]
        if (inner := self._unwrapped(node)) is not None:
            steps = list(self.steps(inner))
            for step in steps:
                is_test = isinstance(node, ast.FunctionDef) and node.name != "setUp"
                step.scope = node.lineno if is_test else step.scope
            return steps
        if isinstance(node, ast.Expr):
            return self._expression(node.value)
        if isinstance(node, ast.For) and _prints_or_asserts(node):
            return self._loop(node)
        if isinstance(node, ast.With) and _prints_or_asserts(node):
            return self._within(node)
        if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
            self.sequences[node.targets[0].id] = node.value
        return [Step(self._text(node))]

    def _unwrapped(self, node: ast.stmt) -> list[ast.stmt] | None:
        """The statements inside something that only wraps them."""
        match node:
            case ast.If(test=test) if "__name__" in names_used(test):
                return node.body
            case ast.Try(handlers=handlers) if any(map(_prints_or_asserts, handlers)):
                return node.body
            case ast.FunctionDef(name="main") if "main" in self.mains:
                return []
            case ast.Expr(value=ast.Call(func=ast.Name(id="main"))) if "main" in self.mains:
                return self.mains.pop("main").body
            case ast.FunctionDef(name=name) if name.startswith("test") or name == "setUp":
                plain = all(argument.arg == "self" for argument in node.args.args)
                return node.body if plain and not node.decorator_list else []
            case ast.ClassDef(name=name) if re.search(r"^Test|Tests?$|TestCase", name):
                if any(getattr(member, "name", "").startswith("test") for member in node.body):
                    return node.body
        return None

    def _expression(self, value: ast.expr) -> list[Step]:
        if isinstance(value, ast.Constant):
            return []
        if isinstance(value, ast.Call) and unparse(value.func) in _PRINTS:
            return _printed_steps(value, self._text)
        text = self._text(value)
        return [Step(text, text, "repr" if self.interactive else "nothing")]

    def _loop(self, node: ast.For) -> list[Step]:
        """Unrolls a short loop over literals. Any other becomes a list of what it prints."""
        items = self.sequences.get(getattr(node.iter, "id", ""), node.iter)
        if isinstance(items, ast.Tuple | ast.List) and len(items.elts) <= _MOST_TURNS:
            turns = [_bindings(node.target, item) for item in items.elts]
            simple = all(isinstance(p, ast.Expr | ast.Assert | ast.Assign) for p in node.body)
            if simple and all(turns):
                bodies = [_substitute(part, turn or {}) for turn in turns for part in node.body]
                steps = list(self.steps(bodies))
                for step in steps:
                    step.quotes = []
                return steps
        steps = list(self.steps(node.body))
        if len(steps) != 1 or steps[0].display not in ("str", "repr"):
            return [Step(self._text(node))]
        shown = f"{steps[0].display}({steps[0].expression})"
        lines = f"[{shown} for {unparse(node.target)} in {self._text(node.iter)}]"
        return [Step(lines, lines, "lines")]

    def _within(self, node: ast.With) -> list[Step]:
        """Takes each result inside the `with`, after the statements that came before it."""
        header = f"with {', '.join(unparse(item) for item in node.items)}:"
        steps: list[Step] = []
        before: list[str] = []
        for step in self.steps(node.body):
            statement = unparse(step.tree)
            if step.is_watched and not step.prelude:
                inner = unparse(parse(f"result = {step.expression}") or ast.Pass())
                body = "\n".join([*before, inner]).replace("\n", "\n    ")
                taken = Step("", "result", step.display, step.label, f"{header}\n    {body}")
                taken.expect, taken.lines, taken.source = step.expect, step.lines, step.source
                steps.append(taken)
            before.append(statement)
        return steps


def _prints_or_asserts(node: ast.AST) -> bool:
    return any(
        isinstance(part, ast.Assert)
        or (isinstance(part, ast.Call) and re.search(r"print|assert", unparse(part.func)))
        for part in ast.walk(node)
    )


def _printed_steps(call: ast.Call, text: Text) -> list[Step]:
    """A step for the result that a `print` shows, apart from any label around it."""
    if any(isinstance(part, ast.Starred) for part in call.args):
        return []
    if len(call.args) > 1 and any(keyword.arg == "sep" for keyword in call.keywords):
        return []
    parts = _parts(call.args)
    values = [part for part in parts if isinstance(part, ast.FormattedValue)]
    if not values:
        return []
    if len(values) > 1 or values[0].format_spec:
        line = unparse(ast.JoinedStr(parts))
        return [Step(line, line, "str")] if line != "..." and expression(line) else []
    result, place = values[0].value, parts.index(values[0])
    is_repr = values[0].conversion == ord("r") or unparse(call.func) != "print"
    match result:
        case ast.Call(func=ast.Name(id="repr"), args=[inner]):
            result, is_repr = inner, True
    # Before Python 3.12, a node inside an f-string does not know its place in the source.
    in_string = any(isinstance(part, ast.JoinedStr) for part in call.args)
    code = unparse(result) if in_string else text(result)
    label = _joined(parts[:place]), _joined(parts[place + 1 :])
    return [Step(code, code, "repr" if is_repr else "str", label=label)]


def _parts(arguments: list[ast.expr]) -> list[ast.expr]:
    """The printed line, as the parts of an f-string."""
    parts: list[ast.expr] = []
    for argument in arguments:
        parts += [ast.Constant(" ")] if parts else []
        whole = [ast.FormattedValue(argument, -1)]
        parts += map(_folded, argument.values if isinstance(argument, ast.JoinedStr) else whole)
    return parts


def _folded(part: ast.expr) -> ast.expr:
    if not isinstance(part, ast.FormattedValue) or part.format_spec:
        return part
    if value := literal(unparse(part.value)):
        return ast.Constant((repr if part.conversion == ord("r") else str)(value[0]))
    return part


def _joined(parts: list[ast.expr]) -> str:
    return "".join(str(part.value) for part in parts if isinstance(part, ast.Constant))


def _bindings(target: ast.expr, item: ast.expr) -> dict[str, ast.expr] | None:
    if isinstance(target, ast.Name) and not isinstance(item, ast.Starred):
        return {target.id: item}
    if isinstance(target, ast.Tuple) and isinstance(item, ast.Tuple | ast.List):
        names = [part.id for part in target.elts if isinstance(part, ast.Name)]
        if len(names) == len(target.elts) == len(item.elts):
            return dict(zip(names, item.elts, strict=True))
    return None


def _substitute(node: ast.stmt, values: dict[str, ast.expr]) -> ast.stmt:
    class Substitute(ast.NodeTransformer):
        def visit_Name(self, name: ast.Name) -> ast.expr:
            loaded = isinstance(name.ctx, ast.Load) and name.id in values
            return copy.deepcopy(values[name.id]) if loaded else name

    result: ast.stmt = Substitute().visit(copy.deepcopy(node))
    for part in ast.walk(result):
        part.rewritten = True  # type: ignore[attr-defined]
    return result


def _attach_comments(code: str, steps: list[Step]) -> None:
    """Gives each comment in the script to the step that it speaks of."""
    ending = {step.lines.stop - 1: step for step in steps}
    starting = {step.lines.start: step for step in reversed(steps)}
    owners = {line: step for step in steps for line in step.lines}
    try:
        tokens = list(tokenize.generate_tokens(io.StringIO(code).readline))
    except (tokenize.TokenError, SyntaxError):
        return
    runs: list[list[tokenize.TokenInfo]] = []
    for token in (token for token in tokens if token.type == tokenize.COMMENT):
        if step := owners.get(token.start[0]):
            step.comment += "\n" + token.string.lstrip("# ")
        elif runs and runs[-1][-1].start[0] + 1 == token.start[0]:
            runs[-1].append(token)
        else:
            runs.append([token])
    for run in runs:
        above, below = ending.get(run[0].start[0] - 1), starting.get(run[-1].start[0] + 1)
        text = "\n".join(token.string.lstrip("# ") for token in run)
        looks_up = above and above.expression and _ABOUT_THE_LINE_ABOVE.match(text)
        looks_down = text.endswith(":") or (above and "\n\n" in above.comment)
        step = above if above and (not below or (looks_up and not looks_down)) else below
        if step:
            step.comment += ("\n" if step is above else "\n\n") + text
            step.quotes = [*step.quotes, *(token.line.rstrip("\n") for token in run)]


def asserted_step(node: ast.stmt, text: Text) -> Step | None:
    """A step for an assert, a unittest assertion or a `raises` block; None for anything else."""
    match node:
        case ast.Assert(test=test):
            return claimed_step(test, text)
        case ast.With(items=[ast.withitem(context_expr=ast.Call(args=[error, *_]) as manager)]):
            if unparse(manager.func).lower().endswith(("raises", "raisesregex")):
                return _raising(node.body, unparse(error), text)
        case ast.Expr(value=ast.Call(func=ast.Attribute(attr=method), args=[first, *rest])):
            return _unittest_step(method, first, rest, text)
    return None


def _raising(body: list[ast.stmt], error: str, text: Text) -> Step | None:
    call = as_expression(body[-1], text)
    if not call or not error.replace(".", "").isidentifier():
        return None
    expect = Expectation(kind="raises", text=error.rpartition(".")[2])
    return Step("", call, prelude="\n".join(map(text, body[:-1])), expect=expect)


def _unittest_step(method: str, first: ast.expr, rest: list[ast.expr], text: Text) -> Step | None:
    if method in _COMPARISONS and rest:
        claim = unparse(ast.Compare(first, [_COMPARISONS[method]], rest[:1]))
    elif method in _TRUTHS:
        claim = _TRUTHS[method].format(operand(unparse(first)))
    elif method in ("assertRaises", "raises") and rest:
        call = ast.Expr(ast.Call(rest[0], rest[1:], []))
        return _raising([call], unparse(first), unparse)
    else:
        return None
    return claimed_step(ast.parse(claim, mode="eval").body, unparse)


def claimed_step(test: ast.expr, text: Text) -> Step:
    """A step for an expression that should be true."""
    match test:
        case _ if not names_used(test):  # such as the `assert 1 == 2` that pytest prints
            return Step("")
        case ast.Compare(comparators=[right]) if is_ellipsis(right):  # a blank, not filled in
            return Step("")
        case ast.Compare(left=left, ops=[ast.Eq() | ast.Is()], comparators=[right]):
            for call, value in ((left, right), (right, left)):
                if literal(text(value)) and not literal(text(call)):
                    expect = Expectation(kind="value", text=text(value))
                    return Step(text(call), text(call), expect=expect)
    whole = text(test)
    return Step(whole, whole, expect=Expectation(kind="holds", partial=is_loose(test)))


def is_loose(test: ast.expr) -> bool:
    """Whether many different results would meet the test."""
    match test:
        case ast.Compare(ops=[ast.NotEq() | ast.IsNot()]):
            return True
        case ast.Compare(left=ast.Constant(value=str()), ops=[ast.In() | ast.NotIn()]):
            return has_call(test)
        case ast.Call(func=ast.Name(id="isinstance")):
            return True
    return False


def as_expression(node: ast.stmt, text: Text) -> str:
    """An expression that does the statement's work, or nothing."""
    match node:
        case ast.Assign(targets=[ast.Subscript(value=owner, slice=key)], value=value):
            if not isinstance(key, ast.Slice):
                return f"{text(owner)}.__setitem__({unparse(key)}, {operand(text(value))})"
        case ast.Assign(targets=[ast.Attribute(value=owner, attr=name)], value=value):
            return f"setattr({text(owner)}, {name!r}, {operand(text(value))})"
        case ast.Delete(targets=[ast.Subscript(value=owner, slice=key)]):
            if not isinstance(key, ast.Slice):
                return f"{text(owner)}.__delitem__({unparse(key)})"
        case ast.Expr(value=value):
            if isinstance(value, ast.Call) and unparse(value.func) == "print":
                return text(value.args[0]) if value.args else ""
            return text(value)
        case ast.Assign(value=value):
            return text(value)
    return ""
