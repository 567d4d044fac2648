"""The metrics as tables of plain text, which the terminal, Markdown and HTML all show."""

from dataclasses import dataclass, field

from traceback_bot.bench.metrics import Json
from traceback_bot.bench.records import label_of
from traceback_bot.domain.phrases import count
from traceback_bot.report.wording import duration


@dataclass(frozen=True)
class Table:
    title: str
    head: list[str]
    rows: list[list[str]]
    note: str = ""
    bars: list[tuple[str, Json]] = field(default_factory=list)  # shares to chart


def tables(metrics: Json) -> list[Table]:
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


def fraction(share: Json) -> str:
    return f"{share['count']} of {share['of']}" if share["of"] else "-"


def with_interval(share: Json) -> str:
    if not share["of"]:
        return "-"
    return f"{fraction(share)}, {share['rate']:.1%} ({share['low']:.1%} to {share['high']:.1%})"


def _outcomes(metrics: Json) -> Table:
    transport, arms = metrics["transport"], metrics["arms"]
    unplayed = count(transport["unplayed"], "episode")
    errors = count(sum(transport["errors"].values()), "transport error")
    return Table(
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
                with_interval(arm["survived"]),
                str(arm["lucky_pass"]["count"]),
                *map(str, arm["failed"].values()),
                fraction(arm["no_visible_symptom"]),
            ]
            for arm in arms
        ],
        "Intervals are exact, at 95%. Bugs with no visible symptom are scored apart, as how many "
        f"survived. Not counted above: {errors}, which left {unplayed} "
        f"unplayed, and {count(transport['retries'], 'retry', 'retries')}.",
        [(arm["label"], arm["survived"]) for arm in arms],
    )


def _model_by_arm(arms: list[Json]) -> Table:
    cells = {
        (label_of("", arm["model"], arm["rewind"], arm.get("protocol")), arm["arm"]): arm[
            "survived"
        ]
        for arm in arms
        if arm["model"]
    }
    models, modes = (list(dict.fromkeys(key[side] for key in cells)) for side in (0, 1))
    rows = [
        [model, *(fraction(cells.get((model, mode), {"of": 0})) for mode in modes)]
        for model in models
    ]
    return Table("Survived, by model and arm", ["Model", *modes], rows)


def _truth(arms: list[Json]) -> Table:
    rows = []
    for arm in arms:
        truth = arm["status_against_truth"]
        reasons = ", ".join(f"{why} {n}" for why, n in truth["right_not_verified"].items())
        shares = map(with_interval, (truth["verified_wrong"], truth["right_verified"]))
        rows.append([arm["label"], *shares, reasons or "-", str(truth["wrong_offered"])])
    head = ["Arm", "Verified but wrong", "Right and Verified", "Why not Verified", "Wrong offered"]
    asides = sum(arm["status_against_truth"]["verified_with_aside"] for arm in arms)
    note = (
        f"Counted as right: {count(asides, 'Verified patch', 'Verified patches')} that differ from "
        "the original only on junk inputs, or where it crashes."
    )
    return Table("The bot's status against the truth", head, rows, note if asides else "")


def _costs(arms: list[Json]) -> Table:
    rows = []
    for arm in arms:
        each = arm["per_surviving_repair"]
        if each["seconds"] is not None:
            tokens = [f"{each[kind]:,.0f}" for kind in ("prompt", "reasoning", "answer")]
            cost = "-" if each["cost"] is None else f"{each['cost']:.4f}"
            rows.append([arm["label"], *tokens, duration(each["seconds"]), cost])
    head = ["Arm", "Prompt tokens", "Reasoning", "Answer", "Time", "Cost"]
    return Table("For each surviving repair", head, rows, "Failed episodes are charged too.")


def _pairs(pairs: list[Json]) -> Table:
    rows = []
    for pair in pairs:
        better = pair["a"] if pair["wins"] > pair["losses"] else pair["b"]
        finding = f"{better} is better" if pair["significant"] else "no significant difference"
        numbers = [pair["wins"], pair["losses"], f"{pair['p']:.3g}", f"{pair['p_adjusted']:.3g}"]
        rows.append([pair["a"], pair["b"], *map(str, numbers), finding])
    head = ["A", "B", "Only A", "Only B", "p", "Adjusted", "Finding"]
    note = "McNemar's exact test, adjusted for the number of comparisons by Holm's method."
    return Table("Paired comparisons", head, rows, note)


def _rewinds(arms: list[Json]) -> Table:
    rows = [[a["label"], kind, fraction(s)] for a in arms for kind, s in a["rewinds"].items()]
    return Table("Rewinds", ["Arm", "Kind", "Helped"], rows)


def _split(arms: list[Json], key: str, title: str) -> Table:
    names = sorted({name for arm in arms for name in arm[key]})
    rows = [[a["label"], *(fraction(a[key].get(name, {"of": 0})) for name in names)] for a in arms]
    bars = [(f"{arm['label']}: {name}", s) for arm in arms for name, s in arm[key].items()]
    return Table(title, ["Arm", *names], rows if names not in ([], ["unknown"]) else [], "", bars)


def _instrument(checks: Json) -> Table:
    words = {True: "yes", False: "NO: do not trust these results", None: "not checked"}
    why = ", ".join(f"{reason}: {n}" for reason, n in checks["replay_exceptions"].items())
    rows = [
        ["Symptoms that name their own bug", fraction(checks["symptom_names_its_bug"])],
        ["Bugs whose recorded evidence is empty", fraction(checks["evidence_empty"])],
        ["Bugs with no visible symptom", fraction(checks["no_visible_symptom"])],
        ["Distances traced to the symptom", fraction(checks["distance_ends_at_symptom"])],
        ["A planted bug's distance comes out right", words[checks["planted_distance_is_right"]]],
        [
            "A planted lucky patch counts as a lucky pass",
            words[checks["planted_lucky_patch_fires"]],
        ],
        ["A planted right patch survives", words[checks["planted_right_patch_survives"]]],
        ["Calls that replay identically", fraction(checks["replay_determinism"])],
        *([["Why the others did not", why]] if why else []),
    ]
    return Table("Checks on the instrument", ["Check", "Result"], rows)
