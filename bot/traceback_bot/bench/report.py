"""Writes a bench's reports for the terminal, Markdown and HTML.

The metrics first become tables of plain text, which all three show.
"""

import json
import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field
from html import escape

from traceback_bot.bench.metrics import Json, derive
from traceback_bot.bench.records import BenchFolder, Calibration, Episode, TransportError, label_of
from traceback_bot.domain.errors import UsageError
from traceback_bot.domain.text import count
from traceback_bot.report.wording import duration

_TITLE = "Traceback bench"
_BAR = 30  # characters
_STYLE = """\
:root { color-scheme: light dark }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 62rem; margin: 2rem auto; padding: 0 1rem }
h2 { margin-top: 2.2rem; font-size: 1.15rem }
div { overflow-x: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { text-align: left; padding: .3rem 1.2rem .3rem 0; border-bottom: 1px solid #8885 }
svg { max-width: 46rem; margin-top: 1rem; font-size: 13px; fill: currentColor }
"""


@dataclass(frozen=True)
class _Table:
    title: str
    head: list[str]
    rows: list[list[str]]
    note: str = ""
    bars: list[tuple[str, Json]] = field(default_factory=list)  # shares to chart


def metrics_of(folders: Sequence[BenchFolder]) -> Json:
    """The metrics of one bench, of its shards, or of benches on several projects."""
    episodes: dict[tuple[str, str], Episode] = {}
    errors: list[TransportError] = []
    projects = {folder: folder.setup().get("code", "") for folder in folders}
    for folder, project in projects.items():
        # Two projects may each have a bug of one name.
        prefix = f"{project}/" if len(set(projects.values())) > 1 else ""
        for each in folder.read(Episode):
            named = each.model_copy(update={"bug": prefix + each.bug})
            episodes.setdefault((named.bug, named.label), named)
        errors += [
            e.model_copy(update={"bug": prefix + e.bug}) for e in folder.read(TransportError)
        ]
    calibrations = [each for folder in projects for each in folder.read(Calibration)]
    return derive(list(episodes.values()), errors, calibrations)


def derived_files(metrics: Json) -> dict[str, str]:
    """The text of each report file, by its name."""
    return {
        "metrics.json": json.dumps(metrics, indent=2) + "\n",
        "report.md": _markdown(metrics),
        "report.html": _html(metrics),
    }


def stale_files(folder: BenchFolder, metrics: Json) -> list[str]:
    """The folder's report files that differ from what the metrics give."""
    if not (folder.path / "metrics.json").exists():
        raise UsageError(f"{folder.path} has no metrics yet; run its bench again to finish it.")
    paths = {name: folder.path / name for name in derived_files(metrics)}
    return [
        name
        for name, text in derived_files(metrics).items()
        if not paths[name].exists() or paths[name].read_bytes() != text.encode(errors="replace")
    ]


def plain_text(metrics: Json) -> str:
    parts = []
    for table in _tables(metrics):
        rows = [table.head, *table.rows]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
        note = textwrap.wrap(table.note, 98, initial_indent="  ", subsequent_indent="  ")
        parts.append("\n".join([table.title, *lines, *note]))
    return "\n\n".join(parts)


def _markdown(metrics: Json) -> str:
    parts = [f"# {_TITLE}"]
    for table in _tables(metrics):
        rows = [table.head, ["---"] * len(table.head), *table.rows]
        cells = ([re.sub(r"[|<*`\[\\]", r"\\\g<0>", cell) for cell in row] for row in rows)
        body = "\n".join(f"| {' | '.join(row)} |" for row in cells)
        parts += [f"## {table.title}", body, _text_chart(table), table.note]
    return "\n\n".join(filter(None, parts)) + "\n"


def _text_chart(table: _Table) -> str:
    bars = [(name.replace("`", "'"), share) for name, share in table.bars if share["of"]]
    width = max((len(name) for name, _ in bars), default=0)
    lines = [
        f"{name:<{width}}  {'█' * round(share['rate'] * _BAR):·<{_BAR}}  {_fraction(share)}"
        for name, share in bars
    ]
    return "```text\n" + "\n".join(lines) + "\n```" if lines else ""


def _html(metrics: Json) -> str:
    def row(tag: str, cells: list[str]) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>\n"

    sections = "".join(
        f"<h2>{escape(table.title)}</h2>\n<div><table>\n{row('th', table.head)}"
        f"{''.join(row('td', cells) for cells in table.rows)}</table></div>\n"
        f"{_svg_chart(table)}<p>{escape(table.note)}</p>\n"
        for table in _tables(metrics)
    )
    return (
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{_TITLE}</title>\n<style>\n{_STYLE}</style>\n<h1>{_TITLE}</h1>\n{sections}</html>\n"
    )


def _svg_chart(table: _Table) -> str:
    """A bar for each share, with a line across its interval."""
    bars = [(name, share) for name, share in table.bars if share["of"]]
    left, width = 260, 380
    shapes = "".join(
        f'<g transform="translate({left} {24 * number})">'
        f'<text x="-8" y="15" text-anchor="end">{escape(name[-40:])}</text>'
        f'<rect y="2" width="{width}" height="18" fill="#8882"/>'
        f'<rect y="2" width="{width * share["rate"]:.1f}" height="18" fill="#3b82c4"/>'
        f'<path d="M{width * share["low"]:.1f} 11H{width * share["high"]:.1f}" '
        'stroke="currentColor"/>'
        f'<text x="{width + 8}" y="15">{_fraction(share)}</text></g>\n'
        for number, (name, share) in enumerate(bars)
    )
    opening = (
        f'<svg role="img" aria-label="{escape(table.title)}" viewBox="0 0 740 {24 * len(bars)}">'
    )
    return f"{opening}\n{shapes}</svg>\n" if bars else ""


def _tables(metrics: Json) -> list[_Table]:
    arms = metrics["arms"]
    every = [
        _outcomes(metrics),
        _model_by_arm(arms),
        _truth(arms),
        _costs(arms),
        _pairs(metrics["pairs"]),
        _rewinds(arms),
        _split(arms, "by_distance", "Survived, by distance from bug to symptom"),
        _split(arms, "by_fit", "Survived, by whether the code fits in a prompt"),
        _instrument(metrics["instrument"]),
    ]
    return [table for table in every if table.rows]


def _fraction(share: Json) -> str:
    return f"{share['count']} of {share['of']}" if share["of"] else "-"


def _with_interval(share: Json) -> str:
    if not share["of"]:
        return "-"
    return f"{_fraction(share)}, {share['rate']:.1%} ({share['low']:.1%} to {share['high']:.1%})"


def _outcomes(metrics: Json) -> _Table:
    transport, arms = metrics["transport"], metrics["arms"]
    unplayed = count(transport["unplayed"], "episode")
    errors = count(sum(transport["errors"].values()), "transport error")
    return _Table(
        f"Outcomes on {count(metrics['bugs'], 'bug')}",
        [
            "Arm",
            "Survived",
            "Lucky pass",
            "Failed: protocol",
            "length",
            "repair",
            "No visible symptom",
        ],
        [
            [
                arm["label"],
                _with_interval(arm["survived"]),
                str(arm["lucky_pass"]["count"]),
                *map(str, arm["failed"].values()),
                _fraction(arm["no_visible_symptom"]),
            ]
            for arm in arms
        ],
        "Intervals are exact, at 95%. Bugs with no visible symptom are scored apart, as how many "
        f"survived. Not counted above: {errors}, which left {unplayed} "
        f"unplayed, and {count(transport['retries'], 'retry', 'retries')}.",
        [(arm["label"], arm["survived"]) for arm in arms],
    )


def _model_by_arm(arms: list[Json]) -> _Table:
    cells = {}
    for arm in (arm for arm in arms if arm["model"]):
        label = label_of("", arm["model"], arm["rewind"], arm.get("protocol"))
        cells[label, arm["arm"]] = arm["survived"]
    models, modes = (list(dict.fromkeys(key[side] for key in cells)) for side in (0, 1))
    rows = [
        [model, *(_fraction(cells.get((model, mode), {"of": 0})) for mode in modes)]
        for model in models
    ]
    return _Table("Survived, by model and arm", ["Model", *modes], rows)


def _truth(arms: list[Json]) -> _Table:
    rows = []
    for arm in arms:
        truth = arm["status_against_truth"]
        reasons = ", ".join(f"{why} {n}" for why, n in truth["right_not_verified"].items())
        shares = map(_with_interval, (truth["verified_wrong"], truth["right_verified"]))
        rows.append([arm["label"], *shares, reasons or "-", str(truth["wrong_offered"])])
    head = ["Arm", "Verified but wrong", "Right and Verified", "Why not Verified", "Wrong offered"]
    asides = sum(arm["status_against_truth"]["verified_with_aside"] for arm in arms)
    differing = count(asides, "Verified patch that differs", "Verified patches that differ")
    note = (
        f"Counted as right: {differing} from the original only on junk inputs, or where it crashes."
    )
    return _Table("The bot's status against the truth", head, rows, note if asides else "")


def _costs(arms: list[Json]) -> _Table:
    rows = []
    for arm in arms:
        each = arm["per_surviving_repair"]
        if each["seconds"] is not None:
            tokens = [f"{each[kind]:,.0f}" for kind in ("prompt", "reasoning", "answer")]
            cost = "-" if each["cost"] is None else f"{each['cost']:.4f}"
            rows.append([arm["label"], *tokens, duration(each["seconds"]), cost])
    head = ["Arm", "Prompt tokens", "Reasoning", "Answer", "Time", "Cost"]
    return _Table("For each surviving repair", head, rows, "Failed episodes are charged too.")


def _pairs(pairs: list[Json]) -> _Table:
    rows = []
    for pair in pairs:
        better = pair["a"] if pair["wins"] > pair["losses"] else pair["b"]
        finding = f"{better} is better" if pair["significant"] else "no significant difference"
        numbers = [pair["wins"], pair["losses"], f"{pair['p']:.3g}", f"{pair['p_adjusted']:.3g}"]
        rows.append([pair["a"], pair["b"], *map(str, numbers), finding])
    head = ["A", "B", "Only A", "Only B", "p", "Adjusted", "Finding"]
    note = "McNemar's exact test, adjusted for the number of comparisons by Holm's method."
    return _Table("Paired comparisons", head, rows, note)


def _rewinds(arms: list[Json]) -> _Table:
    rows = [[a["label"], kind, _fraction(s)] for a in arms for kind, s in a["rewinds"].items()]
    return _Table("Rewinds", ["Arm", "Kind", "Helped"], rows)


def _split(arms: list[Json], key: str, title: str) -> _Table:
    names = sorted({name for arm in arms for name in arm[key]})
    rows = [[a["label"], *(_fraction(a[key].get(name, {"of": 0})) for name in names)] for a in arms]
    bars = [(f"{arm['label']}: {name}", s) for arm in arms for name, s in arm[key].items()]
    return _Table(title, ["Arm", *names], rows if names not in ([], ["unknown"]) else [], "", bars)


def _instrument(checks: Json) -> _Table:
    words = {True: "yes", False: "NO: do not trust these results", None: "not checked"}
    why = ", ".join(f"{reason}: {n}" for reason, n in checks["replay_exceptions"].items())
    rows = [
        ["Symptoms that name their own bug", _fraction(checks["symptom_names_its_bug"])],
        ["Bugs whose recorded evidence is empty", _fraction(checks["evidence_empty"])],
        ["Bugs with no visible symptom", _fraction(checks["no_visible_symptom"])],
        ["Distances traced to the symptom", _fraction(checks["distance_ends_at_symptom"])],
        ["A planted bug's distance comes out right", words[checks["planted_distance_is_right"]]],
        [
            "A planted lucky patch counts as a lucky pass",
            words[checks["planted_lucky_patch_fires"]],
        ],
        ["A planted right patch survives", words[checks["planted_right_patch_survives"]]],
        ["Calls that replay identically", _fraction(checks["replay_determinism"])],
        *([["Why the others did not", why]] if why else []),
    ]
    return _Table("Checks on the instrument", ["Check", "Result"], rows)
