"""The four steps of the behaviour check, from scenarios to findings.

1. The project's tests and the report's examples are varied, and run on the old and the new code.
2. Each step's result, error, output and side effects are observed.
3. The comparison has to show that it can see (`sight`).
4. Each difference that no test of the change asks for is a finding (`accounting`).
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

from traceback_bot.calls.seeds import spread
from traceback_bot.domain.finding import Finding, finding
from traceback_bot.domain.held_out import Drift, HeldOut, HeldOutFailure
from traceback_bot.domain.patch import Patch
from traceback_bot.domain.ticket import Example
from traceback_bot.domain.trial import Baseline, SuiteRun
from traceback_bot.scenarios import witness
from traceback_bot.scenarios.comparison import Comparison, open_comparison
from traceback_bot.scenarios.exploring import Explorer
from traceback_bot.scenarios.records import Change, Difference, Scenario
from traceback_bot.scenarios.scope import Scope, adding_file
from traceback_bot.testrun import run_suite
from traceback_bot.testrun.pool import side_by_side
from traceback_bot.verify.behaviour.accounting import LATER, Accounts, Cause, is_likely_bug
from traceback_bot.verify.behaviour.shapes import edit_within_a_text
from traceback_bot.verify.behaviour.sight import blind_spots, trial_mutants, unreached
from traceback_bot.verify.reproduced import patience
from traceback_bot.workspace.lab import Lab
from traceback_bot.writing.formatter import format_code
from traceback_bot.writing.restyle import requote

NO_SANDBOX = "Old and new were not compared: varied tests run only in a sandbox."
_MOST_FINDINGS = 4
_MOST_ALIKE = 3
_MOST_CAUSES = 10  # that are looked into
_TRIES = 3  # for each cause
_MOST_ASKED_ROWS = 3
_MOST_KNOWN = 8
_TOO_SHORT_FOR_A_HASH = 8  # characters; also for the items of a set
_MOST_OWN_TESTS = 120
_WIDTH = 160


@dataclass(frozen=True)
class Shown:
    """A difference in words, and as a test if one could be written."""

    difference: Difference
    drift: Drift
    test: witness.Written | None
    cause: Cause | None = None
    is_bug: bool = False


@dataclass(frozen=True)
class Trial:
    """What became of a difference when its test was run for real."""

    stands: bool
    is_noise: bool = False  # it came from the order of a set
    test: str | None = None
    patch: str | None = None


def check_behaviour(
    lab: Lab,
    *,
    before: Patch,
    after: Patch,
    files: Sequence[str],
    own_tests: Sequence[str],
    examples: Sequence[Example],
    baseline: Baseline,
    is_one_case: bool = False,
    suggested: str = "",
) -> HeldOut:
    """Compares two versions that have the same tests, and differ in the source and data `files`.

    `own_tests` fail before and pass after. They and the `examples` say what the change is for.
    `Accounts` explains `is_one_case`. `suggested` is a module of further tests to run and vary.
    """
    if not lab.may_run_generated:
        return HeldOut(blind=(NO_SANDBOX,), not_checked=(NO_SANDBOX,))
    scope = Scope(lab, before, after, files, baseline)
    mutants = trial_mutants(scope)
    killers = [test for test in mutants.values() if test and "::" in test]
    varied = scope.seeds(list(dict.fromkeys([*own_tests[:8], *killers])))
    studied = [*varied, *spread(own_tests, _MOST_OWN_TESTS)]
    others = scope.others({*studied, *own_tests})
    with open_comparison(scope, [*studied, *others], suggested) as comparison:
        Explorer(comparison, scope.seed).explore(varied, others, [each.call for each in examples])
        asked = _asked_for(comparison, own_tests)
        is_new = any(test not in comparison.old.tests for test in own_tests)
        blind = tuple(blind_spots(comparison, mutants, own_tests, bool(asked) or is_new))
        # With no idea of what was meant, every difference would be a finding.
        can_account = bool(asked) or is_new or not own_tests
        unexplained = (
            list(
                islice(
                    _unexplained(comparison, Accounts(comparison, asked, is_one_case)),
                    _MOST_FINDINGS,
                )
            )
            if can_account
            else []
        )
        rows = [_show(comparison, each).drift for each in _firsts(asked)[:_MOST_ASKED_ROWS]]
        is_settled = is_one_case and not unexplained
        beyond = _beyond(comparison, asked) if is_settled else None
    tried = [(each, _try_for_real(scope, each)) for each in unexplained]
    findings = [(each, _as_finding(scope, each, trial)) for each, trial in tried if trial.stands]
    blind += tuple(
        f"A difference was seen that no test shows: {_sentence(each)}"
        for each, trial in tried
        if not trial.stands and not trial.is_noise
    )
    inputs = sum(bool(result.reaching) for result in comparison.results.values())
    return HeldOut(
        ran=inputs > 0,
        failures=tuple(_failure(*pair) for pair in findings if pair[1].kind == "likely_bug"),
        drift=tuple(dict.fromkeys([*rows, *(each.drift for each, _ in findings)])),
        methods=("drift",) if inputs else (),
        inputs=inputs,
        unreached=unreached(comparison),
        blind=blind,
        unasked=tuple(each.drift for each, _ in findings),
        findings=tuple(found for _, found in findings),
        beyond=beyond,
    )


def _asked_for(comparison: Comparison, own_tests: Sequence[str]) -> list[Difference]:
    written = (comparison.written[test] for test in own_tests if test in comparison.written)
    scenarios = (*written, *comparison.examples)
    return [each for scenario in scenarios for each in comparison.results[scenario].differences]


def _firsts(found: Sequence[Difference]) -> list[Difference]:
    return [each for each in found if not each.follows_another]


def _beyond(comparison: Comparison, asked: Sequence[Difference]) -> Drift | None:
    """The difference that is most worth a question: repeatable, plain, and unlike those asked."""
    known = {_show(comparison, each).drift.call for each in _firsts(asked)[:_MOST_KNOWN]}
    results = {each.changes[:1] for each in asked}
    ways = {each.new.marks for each in asked}
    found = [
        each
        for result in comparison.results.values()
        for each in result.differences[:1]
        if each not in asked and each.scenario.tags <= {"garbled", "named"}
        if not each.new.crashed and not any(step.error for step in each.old_run[:-1])
    ]

    def best_first(each: Difference) -> tuple[object, ...]:
        scenario = each.scenario
        needs_its_test = scenario.test != comparison.blank  # so an answer could not repeat it
        is_familiar = each.new.marks in ways, each.changes[:1] in results
        return needs_its_test, len(scenario.tags), *is_familiar, len(each.old_run)

    for each in sorted(found, key=best_first)[:_MOST_CAUSES]:
        steady = witness.repeats(comparison, each)
        if steady and (row := _show(comparison, steady).drift).call not in known:
            sides = (steady, comparison.scope.before), (steady.reversed(), comparison.scope.after)
            is_wordy = any(len(text) > _TOO_SHORT_FOR_A_HASH for text in (row.before, row.after))
            if not is_wordy or not any(witness.turns_on_hashing(comparison, *s) for s in sides):
                return row
    return None


def _unexplained(comparison: Comparison, accounts: Accounts) -> Iterator[Shown]:
    """A small, repeatable difference for each cause, likely bugs first."""
    suspects = _by_cause(comparison, accounts, comparison.results).values()
    scenarios = [
        each.scenario
        for group in islice(suspects, 3 * _MOST_CAUSES)
        for each in group[: _TRIES + 1]
    ]
    comparison.compare_alone(scenarios)
    groups = _by_cause(comparison, accounts, dict.fromkeys(scenarios))
    told: dict[object, list[object]] = {}
    for cause in islice(groups, _MOST_CAUSES):
        edits = told.setdefault(_gist(cause, groups[cause][0]), [])
        for each in groups[cause][:_TRIES]:
            # Only another edit to a text says more of a function that has been reported.
            edit = edit_within_a_text(each)
            if edits and (edit is None or edit in edits or len(edits) == _MOST_ALIKE):
                continue
            if small := _confirmed(comparison, accounts, cause, each):
                edits.append(edit)
                shown = _show(comparison, small, cause, accounts.change_to_show(small, cause))
                yield replace(shown, is_bug=accounts.is_a_new_fault(small))
                break


def _gist(cause: Cause, found: Difference) -> tuple[object, ...]:
    return cause.function, is_likely_bug(found), _error_names(found), found.code("new")


def _by_cause(
    comparison: Comparison, accounts: Accounts, scenarios: Iterable[Scenario]
) -> dict[Cause, list[Difference]]:
    """The scenarios' unexplained differences, the plainest first."""
    found = (each for scenario in scenarios for each in comparison.results[scenario].differences)
    groups: defaultdict[Cause, list[Difference]] = defaultdict(list)
    for each in sorted(found, key=_plainest_first):
        if cause := accounts.cause(each):
            groups[cause].append(each)
    turns: Counter[object] = Counter()

    def turn(cause: Cause) -> tuple[bool, int]:
        """Each function and outcome has a turn before any has a second."""
        turns[gist := _gist(cause, groups[cause][0])] += 1
        return turns[gist] > 1 or not is_likely_bug(groups[cause][0]), turns[gist]

    return {cause: _from_each_test(groups[cause]) for cause in sorted(groups, key=turn)}


def _from_each_test(found: Sequence[Difference]) -> list[Difference]:
    """Each test has a turn before any has a second, since one may only be unsteady."""
    turns: Counter[str] = Counter()

    def turn(each: Difference) -> int:
        turns[each.scenario.test] += 1
        return turns[each.scenario.test]

    return sorted(found, key=turn)


def _error_names(found: Difference) -> tuple[str | None, ...]:
    return tuple(step.error.name if step.error else None for step in (found.old, found.new))


def _plainest_first(found: Difference) -> tuple[object, ...]:
    scenario = found.scenario
    size = len(found.old_run) + 3 * len(scenario.fixtures)
    return (
        not is_likely_bug(found),
        len(scenario.tags),
        found.follows_another,
        size,
        len(scenario.code),
    )


def _confirmed(
    comparison: Comparison, accounts: Accounts, cause: Cause, found: Difference
) -> Difference | None:
    """None if it does not repeat, or only follows from an earlier step's difference."""
    if witness.repeats(comparison, found) is None:
        return None

    def is_alike(simpler: Difference) -> bool:
        """It may take a shorter way, as long as it makes the same edit to a text."""
        other = accounts.cause(simpler)
        is_same_edit = not cause.way or edit_within_a_text(simpler) == edit_within_a_text(found)
        return other is not None and other[:3] == cause[:3] and is_same_edit

    def is_excuse(simpler: Difference) -> bool:
        """A new way through the code that makes no difference to the result is no cause."""
        return cause.rule in ("way", "argument") and accounts.is_explained(simpler)

    small = witness.shrunk(comparison, found, is_alike, is_excuse)
    if small is None or (
        small.follows_another and accounts.asks_for_something and cause.rule != LATER
    ):
        return None
    steady = witness.repeats(comparison, small)
    return steady if steady and accounts.cause(steady) else None


def _show(
    comparison: Comparison,
    found: Difference,
    cause: Cause | None = None,
    change: Change | None = None,
) -> Shown:
    change = change or witness.shown_change(found)
    function = cause.function.partition("|")[2].replace("<locals>", "") if cause else ""
    name = witness.identifier(["test", function or "behaviour", "is", "as", "before"])
    test = witness.as_test(comparison, found, change, name)
    if test:
        call = "; ".join([*test.story[-3:], test.subject])
    else:
        texts = comparison.scope.lab.ask("scenarios.step_texts", scenario=found.scenario.message())
        call = (
            texts[found.old.step]
            if found.old.step >= 0
            else f"the fixtures of {found.scenario.test}"
        )
        call = change.view.rpartition("\n")[2].replace("{}", call) if change else call
    old, new = (_result(found, change, side) for side in ("old", "new"))
    return Shown(found, Drift(call=call, before=old, after=new), test, cause)


def _result(found: Difference, change: Change | None, side: str) -> str:
    error = getattr(found, side).error
    if error and (found.errors_differ or change is None):
        if error.is_hang:
            return "does not finish"
        return _clip(f"raises {error.name}: {error.message}".removesuffix(": "))
    if change and getattr(change, side):
        return _clip(getattr(change, side))
    return _clip(getattr(found, side).views.get("{}", "a result"))


def _clip(text: str) -> str:
    text = " ".join(text.split("\n"))
    return text if len(text) <= _WIDTH else f"{text[:_WIDTH]}..."


def _try_for_real(scope: Scope, shown: Shown) -> Trial:
    """Runs the written test on both versions, in fresh processes whose strings hash otherwise."""
    if shown.test is None:
        return Trial(stands=True)
    lab, beside = scope.lab, shown.difference.scenario.test.partition("::")[0]
    file = scope.new_test_file(shown.test.name.rpartition("::")[2], beside)
    host = lab.read(beside, scope.after) or ""
    text = requote(shown.test.text, "'" if host.count("'") > host.count('"') else '"')
    adding = adding_file(file, format_code(lab, text, file))

    def run(version: Patch, hash_seed: int = 1) -> SuiteRun:
        tests, limit = [f"{file}::{shown.test and shown.test.name}"], patience(scope.baseline)
        return run_suite(
            lab, version + adding, tests, timeout=limit, offline=True, hash_seed=hash_seed
        )

    old, new = side_by_side(lab, partial(run, scope.before), partial(run, scope.after))
    if test := next((each for each in old.passed if each in new.failed), None):
        return Trial(
            True, test=test, patch=lab.diff(adding, on=scope.after).decode(errors="replace")
        )
    if old.passed or any(each.exception == "AssertionError" for each in old.failures.values()):
        return Trial(False, is_noise=not old.passed and bool(run(scope.before, hash_seed=0).passed))
    # The module does not stand alone, which says nothing of the difference.
    return Trial(stands=True)


def _as_finding(scope: Scope, shown: Shown, trial: Trial) -> Finding:
    assert shown.cause
    function = scope.affected.get(shown.cause.function)
    file, line = (
        (function.file, scope.line_in(function)) if function else scope.first_changed_line()
    )
    return finding(
        "likely_bug" if shown.is_bug else "behaviour_change",
        _sentence(shown),
        about=" ".join([*shown.cause[:3], *sorted(shown.cause.way)]),
        file=file,
        line=line,
        test=trial.test,
        patch=trial.patch,
    )


def _sentence(shown: Shown) -> str:
    drift = shown.drift
    subject = shown.test.subject if shown.test else drift.call
    lead = drift.call.removesuffix(subject).removesuffix("; ")
    start = f"After `{_clip(lead)}`, " if lead else ""
    if varied := [name for name, _ in shown.difference.scenario.fixtures]:
        start = f"With other data in `{varied[0]}`, " + start[:1].lower() + start[1:]
    was = (
        drift.before.replace("raises", "raised", 1)
        if drift.before.startswith("raises ")
        else f"was {drift.before}"
    )
    is_act = drift.after.startswith(("raises ", "does not"))
    now = f"now {drift.after}" if is_act else f"is now {drift.after}"
    return f"{start}`{_clip(subject)}` {was}, and {now}."


def _failure(shown: Shown, found: Finding) -> HeldOutFailure:
    error, drift = shown.difference.new.error, shown.drift
    return HeldOutFailure(
        kind="new_hang" if error and error.is_hang else "new_crash",
        message=found.message,
        call=drift.call,
        expected=drift.before,
        actual=drift.after,
    )
