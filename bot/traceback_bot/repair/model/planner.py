"""Asks for a done-test and sealed cases, from a report that may be prose alone."""

from collections.abc import Sequence
from dataclasses import dataclass

from traceback_bot.calls import check_examples
from traceback_bot.domain.errors import Blocked, LimitReached
from traceback_bot.domain.model import Message
from traceback_bot.domain.patch import NO_CHANGE
from traceback_bot.domain.proposal import Plan
from traceback_bot.domain.ticket import Example, Symptom
from traceback_bot.llm.tokens import clip, estimate_prompt
from traceback_bot.repair.interface import DoneBrief
from traceback_bot.repair.model.cases import appears_in, example_within_blocks, examples_in
from traceback_bot.repair.model.dialogue import Dialogue, NoUsableReply, Overflow
from traceback_bot.repair.model.listing import Sources
from traceback_bot.repair.model.look import look
from traceback_bot.repair.model.prompt import opening, render
from traceback_bot.repair.model.relevance import api_listing, sample_tests
from traceback_bot.repair.model.replies import Decision, Malformed
from traceback_bot.repair.model.reported import run_the_report
from traceback_bot.repair.model.suspects import FUNCTION_KINDS
from traceback_bot.repair.model.task import python_version, show_tests
from traceback_bot.repair.model.written import Written
from traceback_bot.workspace.lab import Lab
from traceback_bot.writing import example_as_test, place_tests

_MOST_LOOKS = 2
_CALLS_KEPT = 3  # for the test, the repair and a correction
_MOST_SEALED = 12
_MISTAKES = ("NameError", "ImportError", "ModuleNotFoundError", "AttributeError", "SyntaxError")


@dataclass
class Planner:
    lab: Lab
    dialogue: Dialogue
    brief: DoneBrief

    def __post_init__(self) -> None:
        self._sources = Sources(self.lab, NO_CHANGE)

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
        lab, brief, sources = self.lab, self.brief, self._sources
        given = show_tests(sources, brief.ticket.tests, tokens // 6) if brief.ticket.tests else ""
        prose = "\n".join([brief.reading.text, *brief.ticket.answers, given])
        modules = {lab.module_name(file) or file for file in lab.source_files()}
        shallow_first = sorted(modules, key=lambda name: (name.count("."), name))
        reported = run_the_report(lab, brief)
        ran = [s.definition for s in reported.suspects if s.definition.kind in FUNCTION_KINDS]
        system = render("planner_system", writes_test=not given)
        variables = {
            "report": clip(brief.reading.text, tokens // 3),
            "answers": brief.ticket.answers,
            "given_tests": given,
            "python": python_version(lab),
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
            self.lab, NO_CHANGE, code, near=None, role="done_test", baseline=self.brief.baseline
        )
        return Plan(
            patch=patch,
            tests=ids,
            symptom=symptom,
            shown=tuple(asserted),
            sealed=self._fit_to_seal(cases, code),
        )

    def _fit_to_seal(self, cases: Sequence[Example], test: str) -> tuple[Example, ...]:
        """Not those that the repairer will see anyway, nor those that fail by their own mistake."""
        brief = self.brief
        seen = "\n".join([test, brief.reading.text, *brief.ticket.answers, *brief.refusals])
        unseen = [case for case in dict.fromkeys(cases) if not appears_in(case, seen)]
        unseen = unseen[:_MOST_SEALED]
        checked = check_examples(self.lab, NO_CHANGE, unseen) if unseen else ()
        return tuple(
            case
            for case, ran in zip(unseen, checked, strict=True)
            if ran.met or ran.outcome.exception not in _MISTAKES or ran.outcome.frames
        )
