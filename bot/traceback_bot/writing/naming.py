"""Names a test by what it calls, what is special in its input, and what should happen.

    Duration(months=1) + date(2000, 1, 31)      test_duration_plus_date_with_months
    stack.drop(); len(stack)                    test_stack_len_after_drop
    span(start=None), which raises              test_span_raises_start_or_end_required

Checks with one `topic` belong in one test, so that no two tests need a number to tell them apart.
"""

import ast
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from traceback_bot.domain.mutant import Mutant
from traceback_bot.domain.ticket import Expectation
from traceback_bot.issues.snippets import BUILTINS, expression, literal, parse, strings_in, unparse
from traceback_bot.scenarios.records import PRINTED, Change, Difference

Parameters = Mapping[str, Sequence[str]]  # the names of a function's parameters, by its own
_Action = tuple[str, list[ast.Call]]

_SIGNS: dict[type[ast.AST], str] = {
    ast.Add: "plus",
    ast.Sub: "minus",
    ast.Mult: "times",
    ast.Div: "divided by",
    ast.FloorDiv: "floor divided by",
    ast.Mod: "modulo",
    ast.BitOr: "or",
    ast.BitAnd: "and",
    ast.BitXor: "xor",
    ast.Eq: "equality with",
    ast.NotEq: "inequality with",
    ast.Lt: "less than",
    ast.LtE: "at most",
    ast.Gt: "greater than",
    ast.GtE: "at least",
}
_TRANSPARENT = frozenset({"list", "tuple", "dict", "set", "sorted", "bool", "islice", "run"})
_SAYS_NOTHING = frozenset({"func", "function", "wrap", "wrapper", "inner", "decorator", "lambda"})
_MOST_MESSAGE_WORDS = 9
_OPENS_A_CLAUSE = ("because", "but", "since", "when", "where", "for")
_LONGEST_NAME, _LONGEST_GAP_NAME = 64, 76
_LOOSE_ENDS = re.compile(
    r"(_(a|an|the|of|in|on|to|for|with|when|that|is|and|or|as|from|once|if|but|not|must|be|than))+$"
)
_A_WORD = re.compile(r"[A-Za-z]{3,15}")


@dataclass(frozen=True)
class Check:
    """One assertion, in words."""

    subject: str
    conditions: tuple[str, ...]  # what is special in its input, the most telling first
    outcome: str  # the error that it expects, if any

    @property
    def topic(self) -> tuple[str, str]:
        return self.subject, self.outcome


def name_for_test(words: str, longest: int = _LONGEST_NAME) -> str:
    """A test function's name, from a title."""
    plain = unicodedata.normalize("NFKD", words).encode("ascii", "ignore").decode().lower()
    name = "test"
    for word in re.findall(r"[a-z0-9]+", plain.replace("'", "")):
        if len(name) + len(word) >= longest:
            name = _without_loose_ends(name)
            break
        name += f"_{word}"
    return name if name != "test" else "test_reported_example"


def _without_loose_ends(name: str) -> str:
    """A name that was cut short, without the small words that are left hanging."""
    return _LOOSE_ENDS.sub("", name)


def name_for_call(code: str, expect: Expectation, ending: str = "", setup: str = "") -> str:
    """Names a test by what it calls, with what, and what comes back.

    `ending` says what should happen, where the result has no short name. `setup` is the code that
    made the call's variables.
    """
    steps = tree.body if (tree := parse(code)) else []
    reader = _Reader(parse(f"{setup}\n{code}") or ast.Module([], []), {})
    subject, calls = reader.action(steps[-1]) if steps else ("", [])
    arguments = _arguments(steps[-1], calls) if steps else []
    given = " and ".join(arguments) if all(arguments) and len(arguments) < 3 else ""
    return name_for_test(f"{subject} {given and f'with {given}'} {_outcome(expect) or ending}")


def name_for_difference(found: Difference, change: Change | None, subject: str, setup: str) -> str:
    """Names a test that runs `setup`, and asserts the old side of a difference on `subject`."""
    if change is None and found.old.error:
        expect = Expectation(kind="raises", text=found.old.error.name)
    else:
        expect = Expectation(kind="value", text=change.old if change else "")
    if change and change.view == PRINTED:
        return name_for_call(subject.split("`")[1], Expectation(kind="holds"), "prints", setup)
    return name_for_call(subject, expect, setup=setup)


def _arguments(step: ast.stmt, calls: Sequence[ast.Call]) -> list[str]:
    """Words for the step's key, or for its one call's keyword arguments, or else its arguments."""

    def word(node: ast.expr) -> str:
        return _word((literal(unparse(node)) or (...,))[0])

    value = step.value if isinstance(step, ast.Expr) else None
    if isinstance(value, ast.Subscript):
        return [word(value.slice)]
    if isinstance(value, ast.Attribute) or len(calls) != 1 or calls[0] not in ast.walk(step):
        return []
    options = [f"{_words(each.arg or '')} {word(each.value)}" for each in calls[0].keywords]
    return options or [*map(word, calls[0].args)]


def _word(value: object) -> str:
    """A few words for the value, or nothing if it has no short name."""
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


def _outcome(expect: Expectation) -> str:
    if expect.kind == "raises":
        return f"raises {_words(expect.text)}"
    (value,) = literal(expect.text) or (expect.text if expect.kind == "prints" else ...,)
    return f"is {word}" if (word := _word(value)) else ""


def arguments_of(call: ast.Call, parameters: Parameters) -> Iterator[tuple[str, str, ast.expr]]:
    """Each argument with its function's name and its parameter's, which may be only a number."""
    function = _last_name(call.func)
    known = parameters.get(function, ())
    for place, argument in enumerate(call.args):
        yield function, known[place] if place < len(known) else str(place), argument
    for keyword in call.keywords:
        yield function, keyword.arg or "", keyword.value


def describe(
    code: str, subject: str, parameters: Parameters, error: str = "", message: str = ""
) -> Check:
    """Puts into words the test `code`, which asserts on the expression `subject`."""
    tree = parse(code) or ast.Module([], [])
    reader = _Reader(tree, parameters)
    quoted = subject.split("`")  # as in "what `report()` prints"
    node = (parse(quoted[len(quoted) > 1]) or tree).body[-1]
    words, calls = reader.action(node)
    if quoted[1:]:
        words += " output"
    elif not error and (step := reader.step_before(node)):
        done, calls = reader.action(step, with_owner=False)
        words += f" after {done}"
    conditions = sorted(dict.fromkeys(c for call in calls for c in reader.conditions(call)))
    outcome = error and f"raises {_gist(message, strings_in(tree)) or _words(error)}"
    return Check(words, tuple(text for _, text in conditions), outcome)


def _gist(message: str, given: Collection[str]) -> str:
    """An error's first words, without any of the texts that the test has `given`."""
    inner = re.sub(r"^'([^']* [^']*)'$", r"\1", message)  # a KeyError's is in quotes
    plain = re.sub(r"(?<!\w)(['\"`]).*?\1|[.:;(,<].*", "", inner, flags=re.DOTALL)
    words = [w for w in plain.split() if w.replace("-", "").isalnum() and w not in given]
    words = words[words[:1] in (["is"], ["The"], ["the"]) :]
    if clause := next((n for n, word in enumerate(words) if word in _OPENS_A_CLAUSE), 0):
        words = words[:clause]
    if words[_MOST_MESSAGE_WORDS:]:  # half a sentence says less than the error's name
        return ""
    return _without_loose_ends("_".join(words).lower()) if words[1:] else ""


def name_for_checks(
    checks: Sequence[Check],
    mutants: Sequence[Mutant],
    varied: Sequence[str],
    taken: Collection[str],
) -> str:
    """The most telling name that is not `taken`. `varied` are the columns of the test's table."""
    subject, outcome = checks[0].topic
    shared = [c for c in checks[0].conditions if all(c in each.conditions for each in checks)]
    shared = [c for n, c in enumerate(shared) if not any(e.endswith(c) for e in shared[:n])]
    firsts = list(dict.fromkeys(each.conditions[0] for each in checks if each.conditions))
    is_covered = len(firsts) <= 2 and all(each.conditions for each in checks)
    given = " and ".join(shared[:2]) or (" or ".join(firsts) if is_covered else "")
    given = given and f"with {given}"
    columns = " and ".join([name for name in varied if name != "expected"][:2])
    is_limit = 2 * sum(mutant.is_off_by_one for mutant in mutants) > len(mutants)
    kind = "at boundaries" if is_limit else "edge cases"
    helper = _helper(mutants, subject)
    endings = [outcome, given, helper, columns and f"by {columns}", "" if given else kind]
    if " after " in subject:
        endings.insert(0, outcome or " ")
    endings = list(filter(None, endings))
    pairs = [f"{b} {a}" if a == outcome else f"{a} {b}" for a in endings[:1] for b in endings[1:]]
    choices = [endings[0], *pairs, kind if endings[0] == kind else f"{endings[0]} {kind}"]
    names = [name_for_test(f"{subject} {ending}", _LONGEST_GAP_NAME) for ending in choices]
    return next((name for name in names if name not in taken), names[0])


def _helper(mutants: Sequence[Mutant], subject: str) -> str:
    """The function that holds most of the mutants, if that adds to the subject."""
    ((name, count),) = Counter(m.function.rpartition(".")[2] for m in mutants).most_common(1)
    words = [w for w in _words(name).split() if w not in (*subject.split(), *_SAYS_NOTHING)]
    return " ".join(words) if not name.endswith("__") and 2 * count > len(mutants) else ""


class _Reader:
    """Reads a test's expressions, knowing what its variables were made from."""

    def __init__(self, tree: ast.Module, parameters: Parameters) -> None:
        self._parameters = parameters
        self._steps = [n for n in ast.walk(tree) if isinstance(n, ast.stmt)]
        self._steps.sort(key=lambda node: node.lineno)
        self._made = {
            node.targets[0].id: node.value
            for node in reversed(self._steps)
            if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name)
        }

    def action(self, node: ast.AST, with_owner: bool = True) -> _Action:
        """Words for what is done, and the calls whose arguments say how."""
        match node:
            case ast.Expr(value=inner) | ast.Await(value=inner):
                return self.action(inner, with_owner)
            case ast.ListComp(generators=[first, *_]):
                return self.action(first.iter)
            case ast.Assign(targets=[target]) | ast.Delete(targets=[target]):
                verb = "setting" if isinstance(node, ast.Assign) else "deleting"
                return f"{verb} {self.action(target, with_owner)[0]}", []
            case ast.Call():
                return self._call(node, with_owner)
            case ast.Attribute(value=ast.Call() | ast.BinOp() | ast.UnaryOp() as made, attr=name):
                words, calls = self.action(made)
                return f"{words} {_words(name)}", calls
            case ast.Attribute(value=owner, attr=name):
                return self._of(owner, _words(name), with_owner), self._makers(owner)
            case ast.Subscript(value=owner):
                return self._of(owner, "item", with_owner), []
            case ast.Name():
                return self._kind(node), self._makers(node)
        return self._operation(node)

    def _call(self, node: ast.Call, with_owner: bool) -> _Action:
        name, inner = _last_name(node.func), next(iter(node.args), None)
        is_builtin = isinstance(node.func, ast.Name) and name in BUILTINS
        if inner and name in _TRANSPARENT and (is_builtin or isinstance(inner, ast.Call)):
            words, calls = self.action(inner)
            return words + " items" * isinstance(inner, ast.Name), calls
        if inner and is_builtin:
            words, calls = self.action(inner)
            return f"{words} {name}", calls
        if isinstance(node.func, ast.Attribute):
            return self._of(node.func.value, _words(name), with_owner), [node]
        if name and name not in self._made:
            return _words(name), [node]
        words, calls = self.action(self._made.get(name, node.func))
        return words, [*calls, node]

    def _operation(self, node: ast.AST) -> _Action:
        match node:
            case ast.Compare(left=item, ops=[ast.In() | ast.NotIn()], comparators=[owner]):
                return f"{self._kind(owner)} membership", self._makers(item)
            case ast.BinOp(left, sign, right) | ast.Compare(left, [sign], [right]):
                ours, theirs, word = self._kind(left), self._kind(right), _SIGNS.get(type(sign), "")
                is_alike = ours == theirs and isinstance(node, ast.Compare)
                words = word.removesuffix(" with") if is_alike else f"{word} {theirs}"
                return f"{ours} {words}", [*self._makers(left), *self._makers(right)]
            case ast.UnaryOp(operand=inner):
                return f"negated {self._kind(inner)}", self._makers(inner)
        return "", []

    def _of(self, owner: ast.expr, what: str, with_owner: bool) -> str:
        kind = self._kind(owner) if with_owner else ""
        return what if kind in what else f"{kind} {what}"

    def step_before(self, subject: ast.AST) -> ast.stmt | None:
        """The last step that acts on an object, if the subject only looks at that object."""
        names = {node.id for node in ast.walk(subject) if isinstance(node, ast.Name)}
        calls = (node for node in ast.walk(subject) if isinstance(node, ast.Call))
        if any(call.args and _last_name(call.func) not in BUILTINS for call in calls):
            return None
        for step in reversed(self._steps):
            target = next(iter(getattr(step, "targets", ())), None)
            acts = isinstance(step, ast.Expr) or isinstance(target, ast.Subscript | ast.Attribute)
            own = {node.id for node in ast.walk(step) if isinstance(node, ast.Name)}
            if acts and (own & names) - BUILTINS and unparse(step) != unparse(subject):
                return step
        return None

    def _makers(self, node: ast.expr) -> list[ast.Call]:
        made = self._made.get(getattr(node, "id", ""), node)
        return [made] if isinstance(made, ast.Call) else []

    def _kind(self, node: ast.expr) -> str:
        """What sort of thing it is: its class if that shows. Empty for a module."""
        if value := literal(unparse(node)):
            return {str: "string", type(None): "none"}.get(type(value[0]), type(value[0]).__name__)
        match node:
            case ast.Name(id=name) if name in self._made:
                classes = re.findall(r"^[\w.]*?\b([A-Z]\w*)", unparse(self._made[name]))
                own = name.removeprefix("other_").rstrip("0123456789")
                return _words(classes[0]) if classes else _words(own) * (len(own) > 2)
            case ast.Name(id=name):
                return _words(name) * name[0].isupper()
            case ast.Call(func=ast.Attribute(value=ast.Name(id=owner))) if owner[0].isupper():
                return _words(owner)
            case ast.Call(func=func):
                return _words(_last_name(func).rpartition("_")[2])
            case ast.UnaryOp(operand=inner) | ast.BinOp(left=inner):
                return self._kind(inner)
            case ast.Attribute(attr=name):
                return _words(name) * (len(name) > 2)
        return ""

    def conditions(self, call: ast.Call) -> Iterator[tuple[int, str]]:
        """Words for each argument that stands out, with a rank: the lower, the more telling."""
        options = {keyword.value for keyword in call.keywords}
        for _, parameter, node in arguments_of(call, self._parameters):
            name = _words(parameter) if len(parameter) > 2 else "input"
            given = self._made.get(getattr(node, "id", ""), node)
            (value,) = _number_or_literal(given)
            if special := _special(value):
                yield 0, f"{special} {name}"
            if isinstance(given, ast.Attribute) and given.attr.isupper():
                yield 1, given.attr.lower()
            elif value is True or (node in options and special != "no"):
                yield 1, name
            elif len(call.args) == 1 and isinstance(value, str) and _A_WORD.fullmatch(value):
                yield 2, value
            elif len(call.args) == 1 and type(value) is int and 0 < value < 10**7:
                yield 2, f"{name} {value}".removeprefix("input ").removeprefix("value ")


def _number_or_literal(node: ast.expr) -> tuple[object]:
    if isinstance(node, ast.Call) and _last_name(node.func) in ("Decimal", "float") and node.args:
        text = str((literal(unparse(node.args[0])) or ("",))[0])
        node = expression(text) or node
        if text.lstrip("-") in ("inf", "nan"):
            return (float(text),)
    return literal(unparse(node)) or (...,)


def _special(value: object) -> str:
    match value:
        case None | False:
            return "no"
        case float() if value != value or abs(value) == float("inf"):
            return "nan" if value != value else "infinite"
        case int() | float() if value <= 0:
            return "negative" if value else "zero"
        case float() if value % 1:
            return "fractional"
        case str() | bytes() | list() | tuple() | dict() if not value:
            return "empty"
    return ""


def _last_name(node: ast.expr) -> str:
    return str(getattr(node, "attr", None) or getattr(node, "id", ""))


def _words(name: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|[\W_]", " ", name)
    return " ".join(spaced.lower().split())
