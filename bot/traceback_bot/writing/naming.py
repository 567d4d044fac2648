"""A test's name, from what it calls, with what, and what comes back."""

import ast
import re

from traceback_bot.domain.mutant import Mutant
from traceback_bot.domain.ticket import Expectation
from traceback_bot.issues.snippets import BUILTINS, literal, parse
from traceback_bot.scenarios.records import PRINTED, Change, Difference
from traceback_bot.writing.examples import name_for_test

_OPERATORS: dict[type[ast.AST], str] = {
    ast.Eq: "equality",
    ast.NotEq: "inequality",
    ast.Lt: "less than",
    ast.LtE: "at most",
    ast.Gt: "greater than",
    ast.GtE: "at least",
    ast.In: "membership",
}
_TOPICS = {  # by mutation operator
    "boundary": "at the boundary",
    "number": "at the boundary",
    "condition_removed": "in a special case",
    "exception_clause": "after an error",
    "statement_dropped": "effect",
    "argument_dropped": "passes its arguments on",
}


def name_for_call(code: str, expect: Expectation, ending: str = "") -> str:
    """`ending` says what should happen, where the result has no short name."""
    tree = parse(code)
    subject, arguments = _subject(tree.body[-1] if tree and tree.body else None)
    given = " and ".join(arguments) if all(arguments) and len(arguments) < 3 else ""
    words = f"{subject} {f'with {given}' if given else ''} {_outcome(expect) or ending}"
    return name_for_test(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", words))


def name_for_difference(found: Difference, change: Change | None, subject: str) -> str:
    """For a test that asserts its old side."""
    if change is None and found.old.error:
        expect = Expectation(kind="raises", text=found.old.error.name)
    else:
        expect = Expectation(kind="value", text=change.old if change else "")
    if change and change.view == PRINTED:
        return name_for_call(subject.split("`")[1], Expectation(kind="holds"), "prints")
    return name_for_call(subject, expect)


def name_for_mutant(name: str, mutant: Mutant) -> str:
    """Makes a name such as `test_function` say what is tested, and for which kind of fault."""
    words = name.split("_")[1:]
    *owners, function = mutant.function.replace(".<locals>", "").split(".")
    subject = _words(owners[-1] if owners and function.startswith("__") else function)
    is_telling = not {"is", "raises", "with", "prints", "explains"}.isdisjoint(words)
    is_named = subject.replace(" ", "") in "".join(words) or function.startswith("_")
    if name == "test_reported_example" or not (is_named or (is_telling and words[2:])):
        words = [subject, *(word for word in words if word not in ("reported", "example"))]
    topic = "" if is_telling else _TOPICS.get(mutant.operator, "result")
    return name_for_test(" ".join([*words, topic]))


def _words(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", name).lower().strip()


def _outcome(expect: Expectation) -> str:
    if expect.kind == "raises":
        return f"raises {expect.text}"
    (value,) = literal(expect.text) or (expect.text if expect.kind == "prints" else ...,)
    return f"is {word}" if (word := _word(value)) else ""


def _subject(node: ast.AST | None) -> tuple[str, list[str]]:
    """Words for what is called, and for its arguments."""
    match node:
        case ast.Expr(value=inner) | ast.ListComp(generators=[ast.comprehension(iter=inner), *_]):
            return _subject(inner)
        case ast.Assign(targets=[target]) | ast.Delete(targets=[target]):
            verb = "setting" if isinstance(node, ast.Assign) else "deleting"
            return f"{verb} {_subject(target)[0]}", []
        case ast.Call(func=ast.Name(id=name), args=[inner]) if name in BUILTINS:
            subject, arguments = _subject(inner)
            return (f"{subject} {name}" if isinstance(inner, ast.Name) else subject), arguments
        case ast.Call(func=ast.Attribute(attr="islice" | "run"), args=[ast.Call() as inner, *_]):
            return _subject(inner)
        case ast.Call(func=callee, args=values, keywords=keywords):
            options = [f"{each.arg or ''} {_argument(each.value)}" for each in keywords]
            return _subject(callee)[0], options or [*map(_argument, values)]
        case ast.Attribute(value=owner, attr=name):
            return " ".join([*_subject(owner)[0].split()[-1:], name]), []
        case ast.Subscript(value=owner, slice=key):
            return f"{_subject(owner)[0]} item", [_argument(key)]
        case ast.Compare(left=left, ops=[operator], comparators=[right]):
            owner = right if isinstance(operator, ast.In) else left
            return f"{_subject(owner)[0]} {_OPERATORS.get(type(operator), '')}", []
        case ast.Name(id=name):
            return name.rstrip("0123456789") or name, []
    return "", []


def _argument(node: ast.expr) -> str:
    return _word((literal(ast.unparse(node)) or (...,))[0])


def _word(value: object) -> str:
    """Empty for what has no short name."""
    if value is None or isinstance(value, bool):
        return str(value)
    if isinstance(value, int | float):
        text = repr(value).removesuffix(".0")
        return text.replace("-", "minus ").replace(".", " point ") if len(text) < 9 else ""
    if isinstance(value, str | bytes | list | tuple | dict | set) and not value:
        return "empty " + ("string" if isinstance(value, str) else type(value).__name__)
    if isinstance(value, str):
        return value if re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9 ]{0,15}", value) else ""
    return ""
