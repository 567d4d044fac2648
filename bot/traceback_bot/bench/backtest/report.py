"""What a backtest found: the object that `--json` prints, and the same for a terminal."""

import json
from collections import Counter
from collections.abc import Mapping
from statistics import median

from traceback_bot.bench.backtest.regressions import Examined
from traceback_bot.domain.base import Frozen
from traceback_bot.domain.result import SCHEMA
from traceback_bot.domain.status import Status
from traceback_bot.domain.text import count, roughly
from traceback_bot.report.terminal import STATUS_STYLES, Terminal

_REGRESSION_KEYS = {"fixed_by", "fix_tests", "caught", "caught_by"}
_NOT_STARTED = "suite_does_not_start"
_WAITING = "not_verified"
_WIDEST_SUBJECT = 50


class Row(Frozen):
    """One commit, and what `verify` said of it. `status` is None if it had no run."""

    commit: str
    subject: str
    run: str | None = None
    status: Status | None = None
    reason: str = _WAITING
    message: str = ""
    seconds: float = 0.0
    alarm: bool = False  # it has a likely bug or a behaviour change
    headline: str | None = None  # the first of those
    fixed_by: tuple[str, ...] = ()
    fix_tests: dict[str, tuple[str, ...]] = {}  # by fix, its tests that this commit broke
    caught: bool | None = None
    caught_by: str | None = None  # a finding's id

    @property
    def counts(self) -> bool:
        """Whether it says anything about `verify`, and not only about today's environment."""
        return self.status is not None and self.reason != _NOT_STARTED


class SearchTotals(Frozen):
    """How the search for regressions went."""

    commits: int
    candidates: int
    fixes: int
    not_run: dict[str, str]  # the candidates whose tests do not run, each with the cause
    shallow: bool
    seconds: float

    @classmethod
    def of(cls, commits: int, examined: Mapping[str, Examined], shallow: bool) -> "SearchTotals":
        return cls(
            commits=commits,
            candidates=len(examined),
            fixes=sum(each.outcome == "fix" for each in examined.values()),
            not_run={fix: each.cause for fix, each in examined.items() if each.cause},
            shallow=shallow,
            seconds=round(sum(each.seconds for each in examined.values()), 2),
        )


class Summary(Frozen):
    """The totals of a backtest.

    All but `commits`, `not_started` and `not_run` count only the commits that were checked.
    """

    commits: int
    checked: int
    not_started: int
    not_run: int
    statuses: dict[Status, int]
    reasons: dict[str, int]
    alarms: int
    caught: int | None
    seconds: float
    median_seconds: float


class Report(Frozen):
    commits: tuple[Row, ...]
    search: SearchTotals | None  # None without `--regressions`
    stopped: bool
    seconds: float  # of this go alone

    @property
    def summary(self) -> Summary:
        checked = [row for row in self.commits if row.counts]
        times = [row.seconds for row in checked]
        return Summary(
            commits=len(self.commits),
            checked=len(checked),
            not_started=sum(row.reason == _NOT_STARTED for row in self.commits),
            not_run=sum(row.status is None for row in self.commits),
            statuses=Counter(row.status for row in checked if row.status),
            reasons=Counter(row.reason for row in checked),
            alarms=sum(row.alarm for row in checked),
            caught=sum(bool(row.caught) for row in checked) if self.search else None,
            seconds=round(sum(times), 2),
            median_seconds=round(median(times or [0]), 2),
        )

    def to_json(self) -> str:
        left_out = set() if self.search else _REGRESSION_KEYS
        report = self.model_dump(mode="json", exclude={"commits": {"__all__": left_out}})
        summary = self.summary.model_dump(mode="json")
        return json.dumps({"schema": SCHEMA, **report, "summary": summary})


def print_report(report: Report, out: Terminal) -> None:
    checked = [row for row in report.commits if row.counts or row.reason == _WAITING]
    _print_table(checked, out)
    if apart := [row for row in report.commits if row not in checked]:
        out.heading("Counted apart", count(len(apart), "commit"))
        for row in apart:
            out.prose(row.message, lead=[(f"{row.commit[:8]}  ", "dim")])
    if report.commits:
        out.line()
    if report.search:
        out.prose(_search_totals(report.search, len(report.commits)), indent=0)
    summary = report.summary
    if summary.checked:
        out.prose(_totals(summary), "bold", indent=0)
        out.line(("Read a run:  ", ""), ("traceback show RUN", "bold"))
    elif not report.search:
        out.prose("No commit was checked.", "bold", indent=0)
    if report.stopped:
        out.prose("The backtest was stopped; the same command goes on with it.", indent=0)


def _print_table(rows: list[Row], out: Terminal) -> None:
    if not rows:
        return
    table = [_cells(row) for row in rows]
    headings = [heading for heading in table[0] if any(cells[heading] for cells in table)]
    widths = {name: max(len(name), *(len(cells[name]) for cells in table)) for name in headings}
    widths = {name: width + 2 for name, width in widths.items()} | {headings[-1]: 0}
    out.line(*((name.ljust(widths[name]), "bold") for name in headings))
    for row, cells in zip(rows, table, strict=True):
        styles = {"Result": STATUS_STYLES[row.status], "Run": "dim"}
        out.line(*((cells[name].ljust(widths[name]), styles.get(name, "")) for name in headings))
        if row.headline:
            out.prose(row.headline, "dim", indent=widths["Commit"])


def _cells(row: Row) -> dict[str, str]:
    is_long = len(row.subject) > _WIDEST_SUBJECT
    return {
        "Commit": row.commit[:8],
        "Fixed by": " ".join(fix[:8] for fix in row.fixed_by),
        "Caught": {True: "yes", False: "no", None: ""}[row.caught],
        "Result": row.reason if row.status else "",
        "Time": roughly(row.seconds) if row.status else "",
        "Run": (row.run or "").rpartition("-")[2],  # enough for `traceback show`
        "Subject": f"{row.subject[: _WIDEST_SUBJECT - 3]}..." if is_long else row.subject,
    }


def _search_totals(search: SearchTotals, regressions: int) -> str:
    text = (
        f"Searched {count(search.commits, 'commit')} in {roughly(search.seconds)}: "
        f"{count(search.fixes, 'fix', 'fixes')} with a test, "
        f"and {count(regressions, 'regression')} behind them."
    )
    if search.not_run:
        [(cause, _)] = Counter(search.not_run.values()).most_common(1)
        possible = count(len(search.not_run), "possible fix", "possible fixes")
        text += f" The tests of {possible} do not run here ({cause})."
    if search.shallow:
        text += " The clone is shallow; `git fetch --unshallow` lets the search look further back."
    return text


def _totals(summary: Summary) -> str:
    statuses = ", ".join(f"{n} {status.label.lower()}" for status, n in summary.statuses.items())
    caught = "" if summary.caught is None else f" Caught: {summary.caught} of {summary.checked}."
    total, usual = roughly(summary.seconds), roughly(summary.median_seconds)
    return (
        f"Checked {count(summary.checked, 'commit')}: {statuses}.\n"
        f"Alarms: {summary.alarms}.{caught} Time: {total}, with a median of {usual}."
    )
