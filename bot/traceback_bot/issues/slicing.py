"""Gives a step the earlier statements that it needs, so that it stands alone.

This is a backward slice. For the last line of

    cart = Cart()
    other = Cart()
    cart.add("tea")
    print(cart.total())

it keeps the first line, which binds `cart`, and the third, which may change it.
"""

import ast
from collections.abc import Collection, Sequence

from traceback_bot.domain.ticket import Call
from traceback_bot.issues.files import TEMPORARY_FOLDER
from traceback_bot.issues.snippets import (
    Source,
    alias_name,
    has_call,
    names_used,
    parse,
    strings_in,
    unparse,
)
from traceback_bot.issues.steps import Step


def call_for(step: Step, steps: Sequence[Step], files: Collection[str] = ()) -> Call:
    """Makes a stand-alone call of the step, with its imports and set-up.

    An earlier call stays whenever it could have changed an object or a file that this one uses.
    """
    expression = step.check or step.expression
    own = names_used(parse(f"{step.prelude}\n({expression})") or ast.Pass())
    before = steps[: steps.index(step)]
    if any(each.statement == TEMPORARY_FOLDER and each.turn == step.turn for each in before):
        # The answer makes its own files, so the report's calls would not find theirs.
        before = [each for each in before if each.turn == step.turn]
    objects = _objects(before)
    if step.expect and step.expect.bare:  # it may be code, about the report's variables
        own |= names_used(parse(step.expect.text) or ast.Pass()) & _variables(before)
    kept, needed = _slice(step, before, own, objects)
    # Through `alias = cart`, a later `alias.add(2)` changes the cart too.
    if aliases := {name for earlier in kept for name in earlier.binds} & objects - own:
        kept, needed = _slice(step, before, own | aliases, objects)
    if sharing := _sharing_a_file(step, kept, before, files):
        own |= {name for earlier in sharing for name in earlier.uses}
        kept, needed = _slice(step, before, own, objects)
        kept = [earlier for earlier in before if earlier in kept or earlier in sharing]
    setup = [*(earlier.statement for earlier in kept), *filter(None, [step.prelude])]
    if step.expect and (step.expect.bare or step.expect.kind in ("raises", "value")):
        needed |= names_used(parse(step.expect.text) or ast.Pass())
    if step.expect and step.expect.kind == "raises" and setup:
        setup, expression = _with_last_call_inside(setup, expression)
    return Call(setup="\n".join([*_imports(steps, needed), *setup]), expression=expression)


def _objects(steps: Sequence[Step]) -> set[str]:
    """The report's own names, less those for numbers and strings, which no call can change."""
    return {
        name for step in steps if not (step.is_import or step.is_constant) for name in step.binds
    }


def _variables(steps: Sequence[Step]) -> set[str]:
    return {name for step in steps if not step.is_import for name in step.binds}


def _slice(
    step: Step, before: Sequence[Step], names: set[str], objects: set[str]
) -> tuple[list[Step], set[str]]:
    """The steps to keep, and the names that they leave to be imported."""
    kept, needed = [], set(names)
    for earlier in reversed(before):
        in_scope = earlier.scope in (0, step.scope) or earlier.block != step.block
        if in_scope and not earlier.is_import and _matters(earlier, step, needed, objects):
            kept.append(earlier)
            if isinstance(earlier.tree.body[0], ast.Assign):
                needed -= earlier.binds
            needed |= earlier.uses
    return kept[::-1], needed


def _matters(earlier: Step, step: Step, needed: set[str], objects: set[str]) -> bool:
    """Whether an earlier statement binds a needed name, or may change a needed object."""
    if not earlier.tree.body or (earlier.symptom and earlier.symptom.kind != "wrong_result"):
        return bool(earlier.binds & needed)
    if earlier.binds & needed:
        return True
    node = earlier.tree.body[0]
    shares_object = bool(earlier.uses & needed & objects)
    if isinstance(node, ast.Expr):
        if not has_call(node):
            return False
        is_another_try = earlier.is_watched or earlier.callee == step.callee
        repeats = earlier.key == step.key and earlier.block == step.block
        configures = not is_another_try and earlier.uses & objects <= needed
        return shares_object or repeats or configures
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        return bool(node.decorator_list) and bool(earlier.uses & needed)
    if isinstance(node, ast.Assign) and not earlier.binds:  # it sets an attribute or an item
        return shares_object or not names_used(node.targets[0]) & objects
    return shares_object


def _sharing_a_file(
    step: Step, kept: Sequence[Step], before: Sequence[Step], files: Collection[str]
) -> list[Step]:
    """The earlier steps that name one of the step's files, or use a variable made from its name."""
    paths = strings_in(step.node).union(*(strings_in(each.tree) for each in kept)) & {*files}
    sharing: list[Step] = []
    for earlier in before if paths else ():
        handles = {name for each in sharing for name in each.binds}
        in_scope = earlier.scope in (0, step.scope) and not earlier.symptom
        if in_scope and (strings_in(earlier.tree) & paths or earlier.uses & handles):
            sharing.append(earlier)
    return sharing


def _with_last_call_inside(setup: list[str], expression: str) -> tuple[list[str], str]:
    """Turns `x = f(1)` and then `x.y` into `f(1).y`, since it may be `f` that should raise."""
    match parse(setup[-1]):
        case ast.Module(body=[ast.Assign(targets=[ast.Name(id=name)], value=ast.Call() as value)]):
            tree = parse(expression) or ast.Pass()
            uses = [n for n in ast.walk(tree) if isinstance(n, ast.Name) and n.id == name]
            if len(uses) == 1 and expression.startswith(name) and not has_call(tree):
                return setup[:-1], Source(setup[-1]).of(value) + expression.removeprefix(name)
    return setup, expression


def _imports(steps: Sequence[Step], needed: set[str]) -> list[str]:
    lines: dict[str, str] = {}
    latest_first = sorted(steps, key=lambda step: -step.turn)  # an answer may correct an import
    for node in (node for step in latest_first if step.is_import for node in step.tree.body):
        for alias in getattr(node, "names", []):
            if isinstance(node, ast.Import):
                line = unparse(ast.Import([alias]))
            elif isinstance(node, ast.ImportFrom) and not node.level:
                line = unparse(ast.ImportFrom(node.module, [alias], 0))
            else:
                continue
            if alias.name == "*" or alias_name(alias) in needed:
                shares_name = alias.name == "*" or (
                    isinstance(node, ast.Import) and not alias.asname
                )
                lines.setdefault(line if shares_name else alias_name(alias), line)
    return list(lines.values())
