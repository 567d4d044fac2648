"""Puts a run's result together from what its job learnt."""

from traceback_bot.domain.errors import Halt
from traceback_bot.domain.held_out import HeldOut
from traceback_bot.domain.mutant import Audit
from traceback_bot.domain.result import Result
from traceback_bot.domain.review import findings_from
from traceback_bot.jobs.context import Learnt
from traceback_bot.jobs.status import decide


def assemble(unfinished: Result, learnt: Learnt, halt: Halt | None) -> Result:
    evidence = learnt.evidence
    held_out, audit = evidence.held_out or HeldOut(), evidence.audit or Audit()
    fields = {
        "done_test": evidence.done_test,
        "broken_tests": evidence.regression.broken if evidence.regression else (),
        "weakened_tests": evidence.weakened,
        "held_out": held_out,
        "audit": audit,
        **learnt.fields,
        **decide(unfinished.job, evidence, halt).as_fields(),
    }
    lacks_a_question = fields["reason"] == "needs_answer" and not fields.get("question")
    if halt and halt.question:
        fields |= {"question": halt.question, "snippet": halt.snippet}
    elif lacks_a_question and evidence.open_result:
        fields["question"], fields["snippet"] = evidence.open_result
    elif held_out.disputes and not evidence.unused_examples:
        dispute = held_out.disputes[0]
        fields |= {"question": dispute.question, "snippet": dispute.snippet or None}
    elif lacks_a_question:
        fields["question"] = f"{fields['message']} Which call goes wrong, and what should it give?"
    caveats = (*learnt.caveats, *held_out.not_checked, *audit.not_checked)
    fields["findings"] = findings_from(evidence, caveats)
    return unfinished.model_copy(update={**fields, "not_checked": tuple(dict.fromkeys(caveats))})
