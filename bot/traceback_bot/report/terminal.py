"""The report of a run in a terminal, and the writer that other commands print with."""

import textwrap
from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.text import Text

from traceback_bot.domain.finding import Drift, HeldOutFailure
from traceback_bot.domain.mutant import Mutant
from traceback_bot.domain.result import Result
from traceback_bot.domain.status import Status
from traceback_bot.domain.text import count
from traceback_bot.report import findings, wording
from traceback_bot.report.diffs import Sources, by_function, small_diff
from traceback_bot.report.next_steps import Command, answers_to, next_steps
from traceback_bot.report.plain import one_line, plain, source_lines

STATUS_STYLES = {
    Status.VERIFIED: "green",
    Status.GAP: "yellow",
    Status.BLOCKED: "magenta",
    Status.LIMIT: "yellow",
    Status.FAILED: "red",
    Status.STOPPED: "blue",
    None: "blue",
}
_STATES = {  # a mark, the same in ASCII, a style
    "met": ("✓", "+", "green"),
    "unmet": ("✗", "x", "red"),
    "not_measured": ("?", "?", "yellow"),
    "not_applicable": ("–", "-", "dim"),
}
_MOST_ROWS = 10
_DIFF_STYLES = {"+": "green", "-": "red", "@": "cyan"}
_WIDEST = 100


class Terminal:
    """Writes lines to a terminal. Nothing that it is given can act as markup or as an escape."""

    def __init__(self, console: Console | None = None) -> None:
        self.console = console or Console()
        self.ascii_only = self.console.options.ascii_only

    def line(self, *parts: tuple[str, str], indent: int = 0) -> None:
        """One line of (text, style) parts. It is never wrapped, so that it can be copied."""
        text = Text(" " * indent)
        for part, style in parts:
            # NO_COLOR asks only for no colour, but those who set it expect no escapes at all.
            text.append(self._safe(part), "" if self.console.no_color else style)
        self.console.print(text, soft_wrap=True, highlight=False)

    def heading(self, title: str, aside: str = "") -> None:
        self.line()
        self.line((title, "bold"), (f"  {aside}" if aside else "", "dim"))

    def prose(
        self, text: str, style: str = "", *, indent: int = 2, lead: Iterable[tuple[str, str]] = ()
    ) -> None:
        """Wrapped text, which hangs from `lead`."""
        parts = list(lead)
        hang = sum(len(part) for part, _ in parts)
        width = max(30, min(self.console.width, _WIDEST) - indent - hang)
        rows = [
            row
            for paragraph in plain(text).split("\n")
            for row in textwrap.wrap(
                paragraph, width, break_long_words=False, break_on_hyphens=False
            )
        ]
        for row in rows:
            self.line(*parts, (row, style), indent=indent)
            parts = [(" " * hang, "")]

    def bullets(self, items: Iterable[str], style: str = "") -> None:
        for item in items:
            self.prose(item, style, lead=[("- ", "dim")])

    def code(self, text: str, style: str = "", *, indent: int = 4, limit: int = 40) -> None:
        rows = plain(text).strip("\n").split("\n") if text.strip() else []
        for row in rows[:limit]:
            self.line((row, style), indent=indent if row else 0)
        self.more(len(rows) - limit, "lines", indent=indent)

    def diff(self, rows: list[str], *, indent: int = 2, limit: int = 200) -> None:
        for row in rows[:limit]:
            header = row.startswith(("--- ", "+++ "))
            self.line((row, "dim" if header else _DIFF_STYLES.get(row[:1], "")), indent=indent)
        self.more(len(rows) - limit, "lines", indent=indent)

    def more(self, left_out: int, what: str, *, indent: int = 2) -> None:
        if left_out > 0:
            self.line((f"... more {what}: {left_out:,} (--json has all)", "dim"), indent=indent)

    def _safe(self, text: str) -> str:
        encoding = self.console.encoding
        text = plain(text).replace("\n", "\\n")
        return text.encode(encoding, "backslashreplace").decode(encoding)


def print_result(
    result: Result,
    console: Console,
    sources: Sources | None = None,
    *,
    survivors: int = 50,
    brief: bool = False,
) -> None:
    """Prints the report, with at most `survivors` mutants. `brief` leaves out the evidence."""
    out, brief = Terminal(console), brief and result.job != "audit"
    _status(out, result)
    _findings(out, result, sources, findings.MOST_SHOWN if brief else None)
    _listing(out, "Intended changes", wording.intended_changes(result))
    _conditions(out, result)
    if not brief or result.job == "fix":
        _done_test(out, result)
        _change(out, result)
    if not brief:
        _held_out(out, result)
        _audit(out, result, sources, survivors)
    elif result.job == "fix":
        _drift(out, result.held_out.drift[:3])
    _flagged_tests(out, result)
    _discarded_patches(out, result)
    _listing(out, "Answers so far", [one_line(answer) for answer in result.answers[-_MOST_ROWS:]])
    _question(out, result)
    if not findings.listed(result):
        _listing(out, "Not checked", wording.not_checked(result), limit=50)
    _listing(out, "Tests set aside", wording.set_aside(result))
    _footer(out, result, brief)


def _status(out: Terminal, result: Result) -> None:
    if worst := findings.worst(result):
        out.prose(findings.lead(result), f"bold {findings.LOOKS[worst.kind].colour}", indent=0)
    out.line((wording.headline(result), f"bold {STATUS_STYLES[result.status]}"))
    out.prose(one_line(result.title), "dim", indent=0)
    if result.message not in result.condition_notes.values() or wording.measured_nothing(result):
        out.prose(result.message, indent=0)


def _findings(out: Terminal, result: Result, sources: Sources | None, most: int | None) -> None:
    listed = findings.listed(result)
    for found in listed[:most]:
        look, is_told = findings.LOOKS[found.kind], found == findings.worst(result)
        place = f"{found.file}:{found.line}" if found.line else found.file or ""
        if is_told and not (found.patch or found.mutants or place):
            continue
        out.line()
        out.line(
            (f"{look.mark} {look.label}", f"bold {look.colour}"), (f"  {place}".rstrip(), "dim")
        )
        out.prose("" if is_told else found.message, indent=3)
        out.code(found.test_module, indent=5)
        if survivor := findings.survivor_of(result, found):
            out.diff(small_diff(survivor, sources), indent=5)
            out.line((f"mutant {survivor.id}", "dim"), indent=5)
        for step in answers_to(result, found):
            out.line((f"{step.why}:  ", ""), (step.command, "bold"), indent=3)
    if most and listed[most:]:
        out.line()
        out.line((f"{count(len(listed) - most, 'more finding')}.", "dim"))


def _conditions(out: Terminal, result: Result) -> None:
    rows = wording.conditions(result)
    if not rows or wording.measured_nothing(result):
        return
    out.line()
    labels = max(len(row.label) for row in rows) + 2
    for row in rows:
        mark, ascii_mark, style = _STATES[row.state]
        lead = [(ascii_mark if out.ascii_only else mark, style), (f" {row.label:{labels}}", style)]
        is_told = any(each.message == row.note for each in findings.listed(result))
        out.prose(f"{row.state_label.capitalize()}. {'' if is_told else row.note}", lead=lead)


def _done_test(out: Terminal, result: Result) -> None:
    test = result.done_test
    if test is None:
        return
    out.heading("Failing test", test.named)
    out.code(test.source)
    out.prose(one_line(test.before, 400), lead=[("before  ", "dim"), ("fails: ", "red")])
    after = ("passes", "green") if test.passes_after else ("no change was shown to pass it", "red")
    out.line(("after   ", "dim"), after, indent=2)


def _change(out: Terminal, result: Result) -> None:
    if result.diff:
        out.heading("Repair" if result.job == "fix" else "Change")
        rows = source_lines(result.diff)
        out.diff([row for row in rows if not row.startswith(("diff --git ", "index "))])


def _held_out(out: Terminal, result: Result) -> None:
    held_out = result.held_out
    if not (held_out.ran or held_out.failures or held_out.doubts):
        return
    out.heading("Other inputs")
    out.prose(wording.held_out_summary(held_out))
    for failure in held_out.failures[:_MOST_ROWS]:
        _held_out_failure(out, failure)
    out.more(len(held_out.failures) - _MOST_ROWS, "failures")
    for dispute in held_out.with_rivals[:_MOST_ROWS]:
        out.prose("Another patch passes the same tests and disagrees:", "yellow")
        _comparison(out, dispute.call, ("this patch", dispute.ours), ("the other", dispute.theirs))
        changed = [row for row in source_lines(dispute.rival) if row.startswith(("+", "-"))]
        out.diff(changed, indent=6, limit=12)
    out.more(len(held_out.with_rivals) - _MOST_ROWS, "disputes")
    _drift(out, held_out.drift)


def _drift(out: Terminal, rows: Sequence[Drift]) -> None:
    if rows:
        out.heading("Behaviour that changed")
    for drift in rows[:_MOST_ROWS]:
        _comparison(out, drift.call, ("before", drift.before), ("after", drift.after))
    out.more(len(rows) - _MOST_ROWS, "changes")


def _held_out_failure(out: Terminal, failure: HeldOutFailure) -> None:
    out.prose(failure.message, lead=[(f"{wording.HELD_OUT_FAILURES[failure.kind]}: ", "red")])
    _comparison(out, failure.call, ("expected", failure.expected), ("got", failure.actual))


def _comparison(out: Terminal, call: str, *sides: tuple[str, str]) -> None:
    shown = [(f"  {label} ", one_line(value)) for label, value in sides if value]
    parts = [part for label, value in shown for part in ((label, "dim"), (value, ""))]
    if call and "\n" not in call and len(call) + sum(len(text) for text, _ in parts) <= 76:
        out.line((call, "cyan"), *parts, indent=4)
        return
    out.code(call, "cyan", limit=8)
    for label, value in shown:
        out.line((label.ljust(13), "dim"), (value, ""), indent=4)


def _audit(out: Terminal, result: Result, sources: Sources | None, limit: int) -> None:
    audit = result.audit
    if not audit.mutants:
        return
    out.heading("Mutation audit")
    out.prose(wording.audit_summary(result))
    survivors = audit.gaps
    for group in by_function(survivors[:limit]):
        out.line()
        out.line((group.function, "bold"), (f"  {group.file}", "dim"), indent=2)
        for earlier, mutant in zip((None, *group.mutants), group.mutants, strict=False):
            _survivor(out, mutant, sources, earlier)
    out.more(len(survivors) - len(survivors[:limit]), "survivors")
    lines = list(map(wording.excuse, wording.excused(audit)))
    title = "Possibly equivalent" if result.job == "audit" else "Survivors that are no gaps"
    _listing(out, title, lines)


def _survivor(
    out: Terminal, mutant: Mutant, sources: Sources | None, earlier: Mutant | None
) -> None:
    place = f"{mutant.file}:{mutant.line}"
    out.line((place, "cyan"), (f"  {mutant.operator}  {mutant.id}", "dim"), indent=4)
    out.diff(small_diff(mutant, sources), indent=6)
    note = wording.mutant_note(mutant)
    repeated = earlier and note.startswith("Missed") and note == wording.mutant_note(earlier)
    out.prose("Missed as above." if repeated else note, "dim", indent=6)


def _flagged_tests(out: Terminal, result: Result) -> None:
    if result.flagged_tests:
        out.heading("Added tests", wording.FLAGGED)
    for test in result.flagged_tests[:50]:
        out.line((test.id, "cyan"), indent=2)
        out.prose(test.why, indent=4)
    out.more(len(result.flagged_tests) - 50, "tests")


def _discarded_patches(out: Terminal, result: Result) -> None:
    if result.lucky_passes:
        out.heading("Lucky passes", "patches that passed what they were shown, and were wrong")
    for lucky in result.lucky_passes:
        for failure in lucky.failures[:1]:
            _held_out_failure(out, failure)
    _listing(out, "Rewinds", [wording.rewind_summary(rewind) for rewind in result.rewinds])


def _question(out: Terminal, result: Result) -> None:
    if result.question:
        out.heading("Question")
        out.prose(result.question, "yellow")
        out.code(result.snippet or "", "cyan")


def _listing(out: Terminal, title: str, items: list[str], limit: int = _MOST_ROWS) -> None:
    if items:
        out.heading(title)
        out.bullets(items[:limit])
        out.more(len(items) - limit, "entries")


def _footer(out: Terminal, result: Result, brief: bool) -> None:
    facts = [f"Run {result.run}", wording.duration(result.seconds), wording.sandbox_summary(result)]
    if result.job != "audit" or result.model_calls:
        facts.append(wording.cost_summary(result))
    out.line()
    out.line(("; ".join(facts), "dim"))
    more = [Command("See all findings and evidence", f"traceback show {result.run}")]
    for step in [*next_steps(result), *(more if brief and result.tests_passed else ())]:
        out.line((f"{step.why}:  ", ""), (step.command, "bold"))
