"""Decides which steps become examples, and what each may be held to.

An answer settles one by saying `drop` and naming it, or by giving it again, corrected. This goes
by the texts alone, because on GitHub each answer starts a new run that does not know what the last
one asked.
"""

import ast
import re
from collections.abc import Collection, Iterable, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from traceback_bot.domain.text import quoted
from traceback_bot.domain.ticket import Call, Drop, Example, Expectation, Reading, Symptom, Unused
from traceback_bot.issues import words
from traceback_bot.issues.files import in_a_temporary_folder
from traceback_bot.issues.snippets import (
    Source,
    alias_name,
    canonical,
    has_blank,
    has_call,
    likeness,
    names_used,
    operand,
    parse,
    strings_in,
    unparse,
)
from traceback_bot.issues.steps import Step
from traceback_bot.issues.targets import from_output, is_shown
from traceback_bot.issues.timeline import THE_REST, Timeline, differ
from traceback_bot.issues.unread import AMBIGUOUS, BLANK

# Decides which unused examples a person has settled.

_DROP = re.compile(r"(?i)\s*`?drop(?::?\s+(?![\s=])(.*)|\W*)")
_ALIKE = 0.75


def split_drops(answer: str) -> tuple[str, list[str]]:
    """The answer without its `drop` lines, and what each of those names."""
    lines = [(line, _DROP.fullmatch(line)) for line in answer.split("\n")]
    is_code = re.compile(r"\s*drop\(").match
    rest = [line for line, drop in lines if not drop or is_code(line)]
    names = [(drop[1] or "").strip() for line, drop in lines if drop and not is_code(line)]
    return "\n".join(rest), names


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


def unsettled(unused: Iterable[Unused], reading: Reading) -> tuple[Unused, ...]:
    """Those that no later answer drops or corrects. An example corrects one at most."""
    distinct = {(_bare(each.text), each.turn): each for each in unused}.values()
    left = [each for each in distinct if not any(drops(drop, each) for drop in reading.drops)]
    for answer in reading.examples:
        scores = {each: _agreement(answer, each) for each in left if each.turn < answer.turn}
        if any(scores.values()):
            left.remove(max(scores, key=scores.__getitem__))
    return tuple(left)


def drops(drop: Drop, unused: Unused) -> bool:
    """It may name the call or the whole example, and end in `…` as a long one is shown."""
    name, known = _bare(drop.name), (_bare(unused.text), _bare(unused.call))
    start = name.removesuffix("…")
    names_it = name in known or (start != name and any(text.startswith(start) for text in known))
    return bool(start) and names_it and unused.turn < drop.turn


def _agreement(answer: Example, unused: Unused) -> int:
    """In how many of function, arguments and result they agree; 0 unless it is a correction."""
    call, result = _call_and_result(answer)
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


def _call_and_result(example: Example) -> tuple[str, str]:
    if example.expect.kind != "holds":
        return example.call.expression, example.expect.text
    call, _, result = example.call.expression.partition("==")
    return call.strip(), result.strip()


def _parts(call: str) -> tuple[str, str]:
    """The function's own name, and the arguments. The call need not parse."""
    function, _, arguments = call.partition("(")
    return _bare(function.rpartition(".")[2]), re.sub(r"[()\[\]{},]", "", _bare(arguments))


def _bare(text: str) -> str:
    """Without what a shell, Markdown or a formatter may change."""
    return re.sub(r"""^[\s`]*assert\s|[\s`'"]""", "", text)


# Gives a step the earlier statements that it needs, so that it stands alone.


def call_for(step: Step, steps: Sequence[Step], files: Collection[str] = ()) -> Call:
    """An earlier call stays whenever it could have changed an object or a file that this uses."""
    expression = step.check or step.expression
    own = names_used(parse(f"{step.prelude}\n({expression})") or ast.Pass())
    before = steps[: steps.index(step)]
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


def _variables(steps: Sequence[Step]) -> set[str]:
    return {name for step in steps if not step.is_import for name in step.binds}


def _objects(steps: Sequence[Step]) -> set[str]:
    """The report's own names, less those for numbers and strings, which no call can change."""
    return {
        name for step in steps if not (step.is_import or step.is_constant) for name in step.binds
    }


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


def _with_last_call_inside(setup: list[str], expression: str) -> tuple[list[str], str]:
    """`x = f(1)` and then `x.y` becomes `f(1).y`, since it may be `f` that should raise."""
    match parse(setup[-1]):
        case ast.Module(body=[ast.Assign(targets=[ast.Name(id=name)], value=ast.Call() as value)]):
            tree = parse(expression) or ast.Pass()
            uses = [n for n in ast.walk(tree) if isinstance(n, ast.Name) and n.id == name]
            if len(uses) == 1 and expression.startswith(name) and not has_call(tree):
                return setup[:-1], Source(setup[-1]).of(value) + expression.removeprefix(name)
    return setup, expression


MAX_EXAMPLES = 100

_FINISHES = Expectation(kind="finishes")
_LIKELIER_BY = 0.1


class Found(NamedTuple):
    examples: tuple[Example, ...]
    guesses: tuple[Example, ...]
    open_calls: tuple[Call, ...]  # those for which the report gives no expected result
    unused: tuple[Unused, ...]


def examples_of(timeline: Timeline, prose: str) -> Found:
    """Every step that is expected to give something ends among the examples or the unused."""
    steps = [step for step in timeline.steps if step.is_watched or step.suspect]
    asked_for = [step for step in steps if step.is_answer or not step.shows_a_version]
    steps = asked_for or steps or timeline.candidates()
    corrected = [step for step in steps if step.expect and _is_corrected(step)]
    stated: dict[Call, list[Example]] = {}
    results = {step.expect.text.strip("'\"") for step in steps if step.expect}
    # A value that names no call may only repeat what the report says of one elsewhere.
    unused = [
        each
        for each in timeline.unused
        if not (each.why == AMBIGUOUS and each.result.strip("'\"") in results)
    ]
    open_calls: list[tuple[bool, Call]] = []
    guesses: list[Example] = []
    timeline.files.take_written(timeline.steps)
    by_worth = sorted(steps, key=lambda s: (not s.is_answer, not _is_corrected(s), not s.expect))
    worth_it = set(by_worth[:MAX_EXAMPLES])
    if beyond := [step.turn for step in by_worth[MAX_EXAMPLES:] if step.expect]:
        why = f"only {MAX_EXAMPLES} examples are kept"
        unused.append(Unused(text=THE_REST, why=why, turn=max(beyond)))
    for step in (step for step in steps if step in worth_it and step.expression):
        call = _call(step, timeline)
        expect, observed = _expectation(step, corrected, timeline, prose)
        tentative = expect is None and _is_a_doctest(step, timeline, prose)
        expect = from_output(step.shown or "", step) if tentative else expect
        if expect is None or tentative or not expect.asserts_result:
            whole = _call(_unchecked(step), timeline) if step.check else call
            guesses += _guesses(step, whole)
            open_calls[:0] = (
                [] if step.approved else [(step.goes_wrong or bool(step.expect), whole)]
            )
        for wanted in filter(None, (step.expect, step.contested) if step.contested else [expect]):
            example = Example(
                call=call,
                expect=wanted,
                symptom=_symptom(step),
                origin="answer" if step.is_answer else "report",
                quote="\n".join(dict.fromkeys(filter(str.strip, step.quotes))),
                observed=observed,
                tentative=tentative,
                turn=step.turn if step.is_answer else 0,
            )
            stated.setdefault(call, []).append(example)
    chosen = [_one_of(rivals) for rivals in stated.values()]
    likeliest_first = sorted(open_calls, key=lambda entry: not entry[0])
    is_answered = any(
        step.is_answer and step.expect.asserts_result for step in steps if step.expect
    )
    return Found(
        examples=tuple(each for each in chosen if isinstance(each, Example)),
        guesses=() if is_answered else tuple(dict.fromkeys(guesses)),
        open_calls=tuple(dict.fromkeys(call for _, call in likeliest_first)),
        unused=(*unused, *(each for each in chosen if isinstance(each, Unused))),
    )


def _call(step: Step, timeline: Timeline) -> Call:
    files = timeline.files.contents
    return in_a_temporary_folder(call_for(step, timeline.steps, files), files)


def _guesses(step: Step, call: Call) -> list[Example]:
    symptom = step.symptom or Symptom(shown=step.shown and canonical(step.shown))
    return [
        Example(
            call=call,
            expect=expect,
            symptom=symptom,
            quote="\n".join([*step.quotes, expect.text]),
            doubt=doubt,
        )
        for expect, doubt in step.guesses
    ]


def _one_of(rivals: list[Example]) -> Example | Unused:
    """What counts of all that is said of one call: the latest answer, and a wish over an output."""

    def rank(example: Example) -> tuple[int, bool]:
        return example.turn, example.is_stated and example.expect.kind != "finishes"

    first = max(rivals, key=rank)
    call, blank = first.call, f"assert {operand(first.call.expression)} == ..."
    for other in rivals:
        if rank(other) == rank(first) and rank(first)[1] and differ(first.expect, other.expect):
            also = quoted(other.expect.text or "True")
            return as_unused(first, f"the same call is also expected to give {also}", blank)
    if first.is_stated and has_blank(parse(f"{call.setup}\n({call.expression})") or ast.Pass()):
        claim = as_unused(first, BLANK)
        snippet = f"assert {claim.text}" if first.expect.kind in ("value", "holds") else claim.text
        return as_unused(first, BLANK, f"{call.setup}\n{snippet}".lstrip())
    return first


def _unchecked(step: Step) -> Step:
    step.check = ""
    return step


def _is_corrected(step: Step) -> bool:
    differs = step.expect and step.shown is not None and not is_shown(step.expect.text, step)
    return bool(differs) or step.goes_wrong


def _symptom(step: Step) -> Symptom | None:
    if step.approved or not _is_corrected(step):
        return None
    if step.expect and step.symptom and step.symptom.exception == step.expect.text:
        return None
    return step.symptom or Symptom(shown=step.shown and canonical(step.shown))


def _expectation(
    step: Step, corrected: list[Step], timeline: Timeline, prose: str
) -> tuple[Expectation | None, bool]:
    """And whether it is only what the reporter saw."""
    if step.contested:
        return None, False
    if step.expect:
        return step.expect, False
    if step.symptom and step.symptom.kind != "wrong_result":
        if step.approved and step.symptom.exception:
            return Expectation(kind="raises", text=step.symptom.exception), True
        # Beside a call that should raise, one that does raise is the model to follow.
        wants_error = timeline.wants_some_error or any(
            other.expect and other.expect.kind == "raises" for other in corrected
        )
        is_contrast = bool(corrected) and all(other.symptom is None for other in corrected)
        unclear = step.symptom.kind == "raises" and (wants_error or is_contrast)
        return (None if unclear else _FINISHES), False
    if step.shown is None or step.suspect:
        return None, False
    if step.approved or _stands(step, corrected, timeline, prose):
        return from_output(step.shown, step), True
    return None, False


def _is_a_doctest(step: Step, timeline: Timeline, prose: str) -> bool:
    """A session under a title that states a wish, in a report with no word of complaint."""
    if step.display != "repr" or step.shown is None or step.comment:
        return False
    title, _, body = prose.partition("\n")
    complains = words.COMPLAINT.search(prose) or words.stance_of(body) == "observed"
    troubled = any(other.goes_wrong or other.expect for other in timeline.steps)
    wishes = not words.WISHES.isdisjoint(title.lower().split())
    return wishes and not (complains or troubled or step.block in timeline.observed_blocks)


def _stands(step: Step, corrected: list[Step], timeline: Timeline, prose: str) -> bool:
    """Whether a result that nobody remarks on is shown as the working case.

    It could as well be one more wrong result, so it must be another try of the faulty call that
    does not look like the fault.
    """
    crashed = [other for other in timeline.steps if other.symptom and not other.approved]
    siblings = [
        other
        for other in (*corrected, *crashed)
        if other.callee == step.callee and other.key not in step.key and other.block == step.block
    ]
    if not siblings or not step.callee or any(is_shown(step.shown or "", o) for o in siblings):
        return False
    wrong = siblings[0]
    if wrong.expect and is_shown(wrong.expect.text, step):
        return True
    if wrong.shown is None:  # it crashes or hangs, and this one does not
        return True
    shape = _shape(step.shown or "")
    wanted = _shape(wrong.expect.text if wrong.expect else "")
    lean = likeness(shape, wanted) - likeness(shape, _shape(wrong.shown))
    if abs(lean) > _LIKELIER_BY:
        return lean > 0
    comes_first = timeline.steps.index(step) < timeline.steps.index(wrong)
    return comes_first and not words.MORE_WRONG.search(prose)


def _shape(text: str) -> str:
    return re.sub(r"\d+", "0", text).replace('"', "'")
