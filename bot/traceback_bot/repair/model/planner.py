"""Asks for a done-test and sealed cases, from a report that may be prose alone."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass

from traceback_bot.calls import Outcome, check_examples, evaluate
from traceback_bot.domain.errors import Blocked, LimitReached
from traceback_bot.domain.outline import Suspect
from traceback_bot.domain.patch import NO_CHANGE
from traceback_bot.domain.proposal import Message, Plan
from traceback_bot.domain.ticket import Call, Example, Symptom
from traceback_bot.llm.request import clip, estimate_prompt
from traceback_bot.repair.interface import DoneBrief
from traceback_bot.repair.locate import FUNCTION_KINDS, rank_by_calls, rank_suspects, tests_pinning
from traceback_bot.repair.model.dialogue import Dialogue, NoUsableReply, Overflow
from traceback_bot.repair.model.listing import Sources
from traceback_bot.repair.model.look import look
from traceback_bot.repair.model.prompt import opening, render
from traceback_bot.repair.model.relevance import (
    api_listing,
    file_and_function,
    sample_tests,
    tests_about,
)
from traceback_bot.repair.model.replies import Decision, Malformed
from traceback_bot.repair.model.task import python_version, show_tests
from traceback_bot.repair.model.written_tests import (
    Written,
    appears_in,
    example_within_blocks,
    examples_in,
)
from traceback_bot.repair.search.done.trying import try_on_the_original
from traceback_bot.workspace.workspace import Workspace
from traceback_bot.writing import example_as_test, place_tests

_MOST_CALLS = 4

_MOST_LOOKS = 2
_CALLS_KEPT = 3  # for the test, the repair and a correction
_MOST_SEALED = 12
_MISTAKES = ("NameError", "ImportError", "ModuleNotFoundError", "AttributeError", "SyntaxError")


@dataclass(frozen=True)
class _Reported:
    """What a report's own examples execute, which tells where to look before there is a test."""

    suspects: tuple[Suspect, ...] = ()
    tests: tuple[str, ...] = ()  # the project's tests that run the likeliest of them
    runs: tuple[tuple[Call, Outcome], ...] = ()


@dataclass
class Planner:
    workspace: Workspace
    dialogue: Dialogue
    brief: DoneBrief

    def __post_init__(self) -> None:
        self._sources = Sources(self.workspace, NO_CHANGE)

    def plan(self) -> Plan:
        while True:
            self.dialogue.begin(self.prompt(self.dialogue.budget))
            if self.brief.refusals:
                self.dialogue.say(render("planner_again", refusals=self.brief.refusals[-3:]))
            try:
                return self._converse()
            except Overflow:
                self.dialogue.shrink()
            except NoUsableReply as problem:
                remedy = "raise `reply-tokens`" if problem.failure == "length" else "try another"
                raise LimitReached(
                    problem.failure,
                    f"The model {self.dialogue.model} gave no usable plan, even when corrected "
                    f"({str(problem).partition(';')[0].rstrip('.')}); {remedy}.",
                ) from None

    def prompt(self, tokens: int) -> list[Message]:
        workspace, brief, sources = self.workspace, self.brief, self._sources
        given = show_tests(sources, brief.ticket.tests, tokens // 6) if brief.ticket.tests else ""
        prose = "\n".join([brief.reading.text, *brief.ticket.answers, given])
        modules = {workspace.module_name(file) or file for file in workspace.source_files()}
        shallow_first = sorted(modules, key=lambda name: (name.count("."), name))
        reported = _run_the_report(workspace, brief)
        ran = [s.definition for s in reported.suspects if s.definition.kind in FUNCTION_KINDS]
        system = render("planner_system", writes_test=not given)
        variables = {
            "report": clip(brief.reading.text, tokens // 3),
            "answers": brief.ticket.answers,
            "given_tests": given,
            "python": python_version(workspace),
            "modules": clip(", ".join(shallow_first), tokens // 30),
            "tests": sample_tests(sources, prose, tokens // 7, reported.tests),
            "runs": [(call.expression, outcome.describe()) for call, outcome in reported.runs],
        }
        bare = opening(system, render("planner_task", **variables, source=""))
        source = api_listing(sources, prose, (tokens - estimate_prompt(bare)) * 9 // 10, ran)
        return opening(system, render("planner_task", **variables, source=source))

    def _converse(self) -> Plan:
        looks = 0
        while True:
            actions = ["test", "ask"]
            if looks < _MOST_LOOKS and self.dialogue.calls_left > _CALLS_KEPT:
                actions.append("look")
            else:
                self.dialogue.say(render("plan_now"))
            outcome = self.dialogue.decide(actions, self._carry_out, ("test", "ask", "look"))
            if isinstance(outcome, Plan):
                return outcome
            looks += 1
            self.dialogue.say(outcome)

    def _carry_out(self, decision: Decision) -> Plan | str:
        if decision.action == "look":
            return look(self._sources, decision.names, self.dialogue.budget // 2)
        if decision.action == "test":
            return self._read_plan(decision)
        if not decision.question.strip():
            raise Malformed('The action "ask" needs a "question".')
        if self.brief.ticket.tests:
            return Plan(tests=self.brief.ticket.tests)
        raise Blocked(
            "no_example",
            "The report does not say enough to write a failing test; answer the question.",
            question=" ".join(decision.question.split())[:500],
            snippet=decision.code.strip()[:2000] or None,
        )

    def _read_plan(self, decision: Decision) -> Plan:
        written = Written(decision.required_code())
        cases = [
            case.model_copy(update={"unsure": node.name.startswith("sealed_unsure")})
            for node in written.named("sealed")
            for case in examples_in(written, node) or example_within_blocks(written, node)
        ]
        if tests := self.brief.ticket.tests:
            seen = show_tests(self._sources, tests, self.dialogue.budget)
            return Plan(tests=tests, sealed=self._fit_to_seal(cases, seen))
        nodes = written.named("test", "Test")
        if not nodes:
            raise Malformed("The code block holds no function whose name starts with `test_`.")
        symptom = Symptom(kind=decision.symptom, exception=decision.exception)
        code = written.alone(nodes)
        checks = [examples_in(written, node) for node in nodes]
        asserted = [case for each in checks for case in each] if all(checks) else []
        if asserted and symptom.kind == "hangs":  # so that the test fails, rather than hangs
            asserted = [case.model_copy(update={"symptom": symptom}) for case in asserted]
            code = example_as_test(nodes[0].name, asserted)
        patch, ids = place_tests(
            self.workspace,
            NO_CHANGE,
            code,
            near=None,
            role="done_test",
            baseline=self.brief.baseline,
        )
        return Plan(
            patch=patch,
            tests=ids,
            symptom=symptom,
            shown=tuple(asserted),
            sealed=self._fit_to_seal(cases, code),
        )

    def _fit_to_seal(self, cases: Sequence[Example], test: str) -> tuple[Example, ...]:
        """The cases, less those that the repairer sees anyway or that fail by their own mistake."""
        brief = self.brief
        seen = "\n".join([test, brief.reading.text, *brief.ticket.answers, *brief.refusals])
        unseen = [case for case in dict.fromkeys(cases) if not appears_in(case, seen)]
        unseen = unseen[:_MOST_SEALED]
        checked = check_examples(self.workspace, NO_CHANGE, unseen) if unseen else ()
        return tuple(
            case
            for case, ran in zip(unseen, checked, strict=True)
            if ran.met or ran.outcome.exception not in _MISTAKES or ran.outcome.frames
        )


def _run_the_report(workspace: Workspace, brief: DoneBrief) -> _Reported:
    return workspace.keep(
        ("reported", brief.ticket), lambda: nullcontext(_reported(workspace, brief))
    )


def _reported(workspace: Workspace, brief: DoneBrief) -> _Reported:
    """Runs the report's examples. For prose alone, the tests most like it stand in for them."""
    baseline, reading, given = brief.baseline, brief.reading, brief.ticket.tests
    if runs := () if given else _runs(workspace, brief):
        suspects = rank_by_calls(workspace, [ran for _, ran in runs], baseline, reading)
        return _Reported(suspects, tests_pinning(workspace, NO_CHANGE, baseline, suspects), runs)
    if not given:
        alike = {(t.file, t.name) for t in tests_about(Sources(workspace, NO_CHANGE), reading.text)}
        given = tuple(test for test in baseline.passed if file_and_function(test) in alike)
    return _Reported(
        rank_suspects(workspace, NO_CHANGE, given, baseline, reading, None) if given else ()
    )


def _runs(workspace: Workspace, brief: DoneBrief) -> tuple[tuple[Call, Outcome], ...]:
    """The examples that fail or, if there are none, every call that the report shows."""
    tried, names = try_on_the_original(workspace, brief.reading)
    calls = [each.example.call for each in tried if each.verdict == "fails"] or [
        *map(names.completed, brief.reading.open_calls),
        *(each.example.call for each in tried),
    ]
    calls = list(dict.fromkeys(calls))[:_MOST_CALLS]
    outcomes = evaluate(workspace, NO_CHANGE, calls, generated=False, with_lines=True)
    return tuple((call, ran) for call, ran in zip(calls, outcomes, strict=True) if ran.lines)
