"""Scripts and test functions, flattened into steps."""

import ast
import copy
import io
import re
import tokenize
from collections.abc import Iterator

from traceback_bot.issues.asserts import PRINTS, asserted_step, printed_steps
from traceback_bot.issues.snippets import Source, names_used, parse, unparse
from traceback_bot.issues.steps import Step
from traceback_bot.issues.timeline import MAX_STEPS

# Gives each comment in a script to the step that it speaks of.

_ABOUT_THE_LINE_ABOVE = re.compile(
    r"(?i)(expected|actual|output|got|prints?|returns?|result|should|gives|raises|[-=]>|\^)"
)


def attach_comments(code: str, steps: list[Step]) -> None:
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


_MOST_TURNS = 30  # of a loop that is unrolled


def read_script(code: str, interactive: bool = False) -> list[Step]:
    tree = parse(code)
    if tree is None:
        return []
    steps = list(_Script(code, tree, interactive).steps(tree.body[: MAX_STEPS + 1]))
    attach_comments(code, steps)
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
        if isinstance(node, ast.For) and _looks(node):
            return self._loop(node)
        if isinstance(node, ast.With) and _looks(node):
            return self._within(node)
        if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
            self.sequences[node.targets[0].id] = node.value
        return [Step(self._text(node))]

    def _unwrapped(self, node: ast.stmt) -> list[ast.stmt] | None:
        """The statements inside something that only wraps them."""
        match node:
            case ast.If(test=test) if "__name__" in names_used(test):
                return node.body
            case ast.Try(handlers=handlers) if any(map(_looks, handlers)):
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
        if isinstance(value, ast.Call) and unparse(value.func) in PRINTS:
            return printed_steps(value, self._text)
        text = self._text(value)
        return [Step(text, text, "repr" if self.interactive else "nothing")]

    def _loop(self, node: ast.For) -> list[Step]:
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
        """Each result is taken inside the `with`, after the statements that came before it."""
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


def _looks(node: ast.AST) -> bool:
    """Whether it prints or asserts."""
    return any(
        isinstance(part, ast.Assert)
        or (isinstance(part, ast.Call) and re.search(r"print|assert", unparse(part.func)))
        for part in ast.walk(node)
    )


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
