"""Closes gaps without a model: an input that tells a survivor from the code becomes a test.

Examples that someone wrote go first. Direct calls come next, since thousands cost little and make
the plainest tests. Varied tests get the survivors that are left, such as those that need a fixture,
a file or an earlier step.
"""

import ast
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import islice

from traceback_bot.calls import check_examples
from traceback_bot.calls.running import Version
from traceback_bot.calls.survivors import InputSearch
from traceback_bot.domain.mutant import Mutant
from traceback_bot.domain.patch import Patch
from traceback_bot.issues.snippets import parse
from traceback_bot.repair.interface import GapBrief, GapOffer
from traceback_bot.repair.search.gap_pins import Pin, PinFinder
from traceback_bot.repair.search.gap_values import Vocabulary
from traceback_bot.scenarios import witness
from traceback_bot.scenarios.comparison import Comparison
from traceback_bot.scenarios.records import Change, Difference
from traceback_bot.scenarios.survivors import scenario_searches
from traceback_bot.workspace.workspace import Workspace
from traceback_bot.writing import example_as_test
from traceback_bot.writing.merging import as_table, shape_of, stacked
from traceback_bot.writing.naming import Check, describe, name_for_checks

_VARIED_TRIES = 3
_MOST_TRIED_AGAIN = 8  # earlier tests, on each later mutant
_LONGEST_VALUE = 100
_LONGEST_QUOTED = 40
_UNMEANT = frozenset({"odd", "huge", "iterator", "slow"})

_MOST_FOR_EXAMPLES = 40  # survivors
_FEWEST_ROWS, _MOST_ROWS, _MOST_STACKED = 3, 16, 6
_OTHER_HASH_SEEDS = (1, 2, 3)
_SHARE_OF_TIME = 0.7  # the rest is for proving the tests


@dataclass
class _Draft:
    """A function called `test`, with one check."""

    code: str
    check: Check
    mutants: list[Mutant]
    beside: str = ""  # the test that it was made from; empty for one that stands alone

    @property
    def can_stack(self) -> bool:
        """Whether it needs no fixture or other test, so that it can share a test's body."""
        return not self.beside and "def test():" in self.code


@dataclass
class _VariedTest:
    found: Difference
    change: Change | None  # what it asserts, unless that is an error
    draft: _Draft


@dataclass
class _Test:
    pin: Pin
    mutants: list[Mutant] = field(default_factory=list)


def close_gaps(workspace: Workspace, brief: GapBrief) -> tuple[GapOffer, ...]:
    """Writes a test for each survivor that no earlier one kills, and joins similar tests."""
    if not workspace.may_run_generated:
        workspace.not_checked.append("Gaps were left open: generated inputs run only in a sandbox.")
        return ()
    vocabulary = Vocabulary(workspace, brief.patch, {mutant.file for mutant in brief.survivors})
    drafts = list(_from_examples(workspace, brief, vocabulary))
    survivors = _left(brief.survivors, drafts)
    input_search = InputSearch(workspace, brief.patch, survivors, brief.baseline, brief.examples)
    finder = PinFinder(input_search, vocabulary)
    reserve = workspace.clock.remaining() * (1 - _SHARE_OF_TIME)
    tests: list[_Test] = []
    missed: list[tuple[Mutant, int]] = []  # each with how many tests there were then
    for done, mutant in enumerate(survivors):
        if workspace.clock.remaining() < reserve:
            untried = len(survivors) - done
            workspace.not_checked.append(
                f"Time ran out before {untried} survivors were tried for a test."
            )
            break
        workspace.progress(done, len(survivors), mutant.function)
        pair = input_search.pair(mutant)
        if not _joins_a_test(tests, pair.b, mutant):
            if pin := finder.find(mutant):
                tests.append(_Test(pin, [mutant]))
            else:
                missed.append((mutant, len(tests)))
    for mutant, tried in missed:
        _joins_a_test(tests[tried:], input_search.pair(mutant).b, mutant)
    for test in _repeatable(Version(workspace, brief.patch), tests):
        pin, code = test.pin, test.pin.as_test()
        error = pin.expect.text if pin.expect.kind == "raises" else ""
        check = describe(code, pin.subject, vocabulary.parameters, error, pin.message)
        drafts.append(_Draft(code, check, test.mutants))
    left = _left(survivors, drafts)
    varied = _varied_tests(
        workspace, brief, left, vocabulary, lambda: workspace.clock.remaining() >= reserve
    )
    drafts += [each.draft for each in varied]
    uses_pytest = any("pytest" in (workspace.read(file) or "") for file in _test_modules(brief))
    return tuple(_offers(drafts, vocabulary, uses_pytest))


def _from_examples(
    workspace: Workspace, brief: GapBrief, vocabulary: Vocabulary
) -> Iterator[_Draft]:
    """The report's and the planner's examples that the code meets and a survivor does not."""
    exact = [example for example in brief.examples if example.expect.asserts_result]
    checked = zip(exact, check_examples(workspace, brief.patch, exact), strict=True)
    examples = [example for example, outcome in checked if outcome.met]
    kills: dict[int, list[Mutant]] = {}
    for mutant in brief.survivors[:_MOST_FOR_EXAMPLES] if examples else ():
        outcomes = check_examples(workspace, brief.patch + Patch.of(mutant.edit), examples)
        failing = [n for n, outcome in enumerate(outcomes) if not outcome.met]
        for number in sorted(failing, key=lambda n: n not in kills)[:1]:
            kills.setdefault(number, []).append(mutant)
    for number, mutants in kills.items():
        example = examples[number]
        code = example_as_test("test", [example])
        error = example.expect.text if example.expect.kind == "raises" else ""
        check = describe(code, example.call.expression, vocabulary.parameters, error)
        yield _Draft(code, check, mutants)


def _left(survivors: Sequence[Mutant], drafts: Sequence[_Draft]) -> list[Mutant]:
    killed = {mutant for draft in drafts for mutant in draft.mutants}
    return [mutant for mutant in survivors if mutant not in killed]


def _joins_a_test(tests: list[_Test], mutated: Version, mutant: Mutant) -> bool:
    """Adds the mutant to a nearby test that kills it, if there is one."""
    near = [test for test in tests if test.mutants[0].file == mutant.file]
    near = sorted(near, key=lambda test: abs(test.mutants[0].line - mutant.line))[:25]
    outcomes = mutated.run([test.pin.input for test in near], max_hangs=1)
    for test, seen in zip(near, outcomes, strict=True):
        pin = test.pin.to_fail_on(seen)
        if pin and pin.fails_on(mutated.run([pin.input], seconds=1)[0]):
            test.pin = pin
            test.mutants.append(mutant)
            return True
    return False


def _repeatable(version: Version, tests: list[_Test]) -> list[_Test]:
    """The tests that hold in other interpreters, with other hash seeds and in reverse order."""
    unordered = any(test.pin.may_depend_on_hashing for test in tests)
    for seed in _OTHER_HASH_SEEDS[: None if unordered else 1]:
        tests = tests[::-1]
        outcomes = version.run([test.pin.input for test in tests], hash_seed=seed, seconds=1)
        tests = [
            test for test, seen in zip(tests, outcomes, strict=True) if test.pin.holds_on(seen)
        ]
    return tests[::-1]


def _varied_tests(
    workspace: Workspace,
    brief: GapBrief,
    mutants: Sequence[Mutant],
    vocabulary: Vocabulary,
    has_time: Callable[[], bool],
) -> Iterator[_VariedTest]:
    """Makes tests by varying the project's own, which reach what a direct call cannot.

    A draft's `mutants` may still grow until the last test is taken.
    """
    if not mutants or not has_time():
        return
    with closing(
        scenario_searches(workspace, brief.patch, mutants, brief.baseline, brief.examples)
    ) as searches:
        for search in searches:
            tests: list[_VariedTest] = []
            for mutant in search.mutants:
                if not has_time():
                    return
                workspace.progress(mutants.index(mutant), len(mutants), mutant.function)
                with search.of(mutant) as (mutated, differences):
                    if earlier := _one_that_fails(mutated, tests[-_MOST_TRIED_AGAIN:]):
                        earlier.draft.mutants.append(mutant)
                    elif test := _new_test(mutated, differences, mutant, vocabulary):
                        tests.append(test)
                        yield test


def _one_that_fails(mutated: Comparison, tests: Sequence[_VariedTest]) -> _VariedTest | None:
    results = mutated.run_both([test.found.scenario for test in tests])
    for test, result in zip(tests, results, strict=True):
        for each in result.differences:
            views = [change.view for change in each.changes]
            is_seen = each.errors_differ or (test.change and test.change.view in views)
            if is_seen and each.old.step == test.found.old.step:
                return test
    return None


def _new_test(
    mutated: Comparison, differences: Iterator[Difference], mutant: Mutant, vocabulary: Vocabulary
) -> _VariedTest | None:
    def is_fit(found: Difference) -> bool:
        known = mutated.seeds[found.scenario.test]["code"]
        is_refused = found.old.error is not None
        return _can_be_pinned(found) and vocabulary.could_be_meant(
            found.scenario.code, is_refused, known
        )

    for each in islice(filter(is_fit, differences), _VARIED_TRIES):
        found = witness.repeats(mutated, each)
        found = found and witness.shrunk(mutated, found, is_fit, lambda _: False)
        found = found and witness.repeats(mutated, found)
        if not found or not is_fit(found) or _may_be_flaky(mutated, found):
            continue
        change = witness.shown_change(found)
        test, origin = witness.as_test(mutated, found, change, "test"), found.scenario.test
        if test and test.alone and not _looks_inside(test.alone):
            error = None if change else found.old.error
            said = (error.name, error.message) if error else ()
            check = describe(test.alone, test.subject, vocabulary.parameters, *said)
            beside = "" if origin == mutated.blank else origin
            return _VariedTest(found, change, _Draft(test.alone, check, [mutant], beside))
    return None


def _looks_inside(test: str) -> bool:
    """Whether it pins a repr, a type's name or private state, or wraps a method to delay it."""
    for node in ast.walk(parse(test) or ast.Pass()):
        match node:
            case ast.Assert(ast.Compare(ast.Call(ast.Name("repr")))):
                return True
            case ast.Assert(ast.Compare(ast.Attribute(ast.Call(ast.Name("type")), "__name__"))):
                return True
            case ast.Call(ast.Name("vars" | "usual")):
                return True
    return False


def _can_be_pinned(found: Difference) -> bool:
    """Whether a caller could mean it, the real code does not crash, and a short value shows it."""
    scenario, change = found.scenario, witness.shown_change(found)
    if scenario.tags & _UNMEANT or scenario.fixtures or found.follows_another:
        return False
    if "fault" not in scenario.tags and any(step.crashed for step in found.old_run):
        return False
    if change:
        return len(change.old) <= _LONGEST_VALUE
    error = found.old.error
    if error is None or error.name == "AssertionError":
        return False
    # Where only the message differs it is matched whole, so it has to be easy to read.
    return found.errors_differ or (
        len(error.message) <= _LONGEST_VALUE and error.message.isprintable()
    )


def _may_be_flaky(mutated: Comparison, found: Difference) -> bool:
    (record,) = mutated.old.records([mutated.job(found.scenario, purity=True)])
    if record.get("facts", {}).get("impure"):
        return True
    return witness.turns_on_hashing(mutated, found, mutated.scope.after)


def _test_modules(brief: GapBrief) -> set[str]:
    return {test.partition("::")[0] for test in brief.baseline.passed}


def _offers(
    drafts: Sequence[_Draft], vocabulary: Vocabulary, has_tables: bool
) -> Iterator[GapOffer]:
    """Joins the drafts of one topic, and names each test."""
    taken = set(vocabulary.parameters)  # has the names of the project's tests
    for group, code, columns in _joined(drafts, vocabulary, has_tables):
        mutants = [mutant for draft in group for mutant in draft.mutants]
        name = name_for_checks([draft.check for draft in group], mutants, columns, taken)
        taken.add(name)
        code, ids = code.replace("def test(", f"def {name}(", 1), tuple(m.id for m in mutants)
        yield GapOffer(name, code, _why(mutants), mutants[0].file, ids, beside=group[0].beside)


def _joined(
    drafts: Sequence[_Draft], vocabulary: Vocabulary, has_tables: bool
) -> Iterator[tuple[list[_Draft], str, list[str]]]:
    """Groups of drafts, each with the code of its one test and the columns of its table."""
    topics: dict[object, list[_Draft]] = {}
    for draft in drafts:
        home = draft.mutants[0].file, draft.can_stack, draft.beside.rpartition("::")[0]
        topics.setdefault((home, draft.check.topic), []).append(draft)
    for alike in topics.values():
        first, shapes = alike[0], dict[object, list[_Draft]]()
        # A method may be a TestCase's, which takes no parameters.
        takes_table = has_tables and first.beside.count("::") < 2
        for draft in sorted(alike, key=lambda draft: draft.mutants[0].line):
            shapes.setdefault(shape_of(draft.code) or id(draft), []).append(draft)
        rest = []
        for group in (part for same in shapes.values() for part in _parts(same, _MOST_ROWS)):
            is_enough = takes_table and len(group) >= (_FEWEST_ROWS if first.can_stack else 2)
            if is_enough and (table := as_table([d.code for d in group], vocabulary.parameters)):
                yield group, *table
            else:
                rest += group
        for group in _parts(rest, _MOST_STACKED if first.can_stack else 1):
            yield group, stacked([d.code for d in group]) if group[1:] else group[0].code, []


def _parts(drafts: list[_Draft], most: int) -> list[list[_Draft]]:
    """The drafts in the fewest parts, of about equal size."""
    count = -(-len(drafts) // most)
    return [drafts[n * len(drafts) // count : (n + 1) * len(drafts) // count] for n in range(count)]


def _why(mutants: Sequence[Mutant]) -> str:
    """Says what the test is for, by a mutant that is short enough to quote."""

    def is_short(*texts: str) -> bool:
        return all(len(text) <= _LONGEST_QUOTED and "\n" not in text for text in texts)

    def is_quotable(mutant: Mutant) -> bool:
        return is_short(mutant.original, mutant.replacement) and "XX" not in mutant.replacement

    first = next(filter(is_quotable, mutants), mutants[0])
    what = f"a change to `{first.original}`" if is_short(first.original) else "a change"
    if is_quotable(first):
        what = first.as_a_change(_LONGEST_QUOTED)
    others = len(mutants) - 1
    more = f", or {others} other change{'s' if others > 1 else ''}" if others else ""
    where = first.function.replace(".<locals>", "") or first.file
    return f"Pins present behaviour: no test noticed {what} in {where}{more}."
