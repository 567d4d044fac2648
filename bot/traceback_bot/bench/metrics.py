"""Every figure of a bench, as a pure function of its episodes."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import combinations
from typing import Any

from traceback_bot.bench.records import FORMAT, Calibration, Episode, TransportError
from traceback_bot.domain.statistics import ALPHA, holm, interval, mcnemar
from traceback_bot.domain.status import Status

Json = dict[str, Any]

_FAR = 3  # distances from here on are counted together


def derive(
    episodes: Sequence[Episode],
    errors: Sequence[TransportError] = (),
    calibrations: Sequence[Calibration] = (),
) -> Json:
    """The content of metrics.json."""
    episodes = sorted(episodes, key=lambda each: (each.model or "", each.label, each.bug))
    arms = _grouped(episodes, lambda each: each.label)
    return {
        "schema": FORMAT,
        "bugs": len({each.bug for each in episodes}),
        "episodes": len(episodes),
        "arms": [_arm(group) for group in arms.values()],
        "pairs": _pairs([[e for e in group if e.traits.visible] for group in arms.values()]),
        "transport": {
            "errors": dict(sorted(Counter(error.label for error in errors).items())),
            "unplayed": len(
                {(e.bug, e.label) for e in errors} - {(e.bug, e.label) for e in episodes}
            ),
            "retries": sum(each.transport_retries for each in episodes),
        },
        "instrument": _instrument(episodes, calibrations),
    }


def _arm(every: list[Episode]) -> Json:
    first = every[0]
    episodes = [each for each in every if each.traits.visible]
    survived = sum(each.outcome == "survived" for each in episodes)
    causes = Counter(each.cause for each in episodes)
    costs = [each.cost for each in episodes if each.cost is not None]
    spent = {
        **{
            kind: sum(getattr(e.tokens, kind) for e in episodes)
            for kind in ("prompt", "reasoning", "answer")
        },
        "seconds": sum(each.seconds for each in episodes),
        "cost": sum(costs) if costs else None,
    }
    rewinds = [rewind for each in every for rewind in each.rewinds]
    return {
        "label": first.label,
        "arm": first.arm,
        "model": first.model,
        "rewind": first.rewind,
        **({"protocol": first.protocol} if first.protocol else {}),
        "survived": _survival(episodes),
        "lucky_pass": _share(each.outcome == "lucky_pass" for each in episodes),
        "failed": {cause: causes[cause] for cause in ("protocol", "length", "repair")},
        "per_surviving_repair": {
            key: round(total / survived, 4) if survived and total is not None else None
            for key, total in spent.items()
        },
        "status_against_truth": _truth(every),
        "rewinds": {
            kind: _share(rewind.helped for rewind in rewinds if rewind.kind == kind)
            for kind in sorted({rewind.kind for rewind in rewinds})
        },
        "by_distance": _split(episodes, _distance),
        "by_fit": _split(episodes, _fit),
        "no_visible_symptom": _survival(each for each in every if not each.traits.visible),
    }


def _truth(episodes: list[Episode]) -> Json:
    """Holds the bot's statuses against the judge's verdicts, on bugs with or without a symptom."""
    judged = [each for each in episodes if each.judgement]
    right = [each for each in judged if each.judgement and each.judgement.verdict == "right"]
    verified = [each for each in episodes if each.status is Status.VERIFIED]
    missed = [each for each in right if each.status is not Status.VERIFIED]
    return {
        "verified_wrong": _share(each.outcome != "survived" for each in verified),
        "right_verified": _share(each.status is Status.VERIFIED for each in right),
        "verified_with_aside": sum(bool(e.judgement and e.judgement.aside) for e in verified),
        "wrong_offered": sum(each.offered and each.outcome != "survived" for each in episodes),
        "right_thrown_out": sum(not each.offered for each in right),
        "right_not_verified": _counted(each.reason for each in missed),
        "statuses": _counted(str(each.status) for each in episodes),
    }


def _pairs(arms: list[list[Episode]]) -> list[Json]:
    """Compares arms in pairs, unless both use a model and they differ in more than one way."""
    pairs: list[Json] = []
    for a, b in combinations(filter(None, arms), 2):
        varied = [
            key
            for key in ("arm", "model", "rewind", "protocol")
            if getattr(a[0], key) != getattr(b[0], key)
        ]
        if len(varied) > 1 and a[0].model and b[0].model:
            continue
        theirs = {each.bug: each.outcome == "survived" for each in b}
        both = [(each.outcome == "survived", theirs[each.bug]) for each in a if each.bug in theirs]
        wins, losses = both.count((True, False)), both.count((False, True))
        pairs.append(
            {"a": a[0].label, "b": b[0].label, "varies": varied[0], "bugs": len(both)}
            | {"wins": wins, "losses": losses, "p": mcnemar(wins, losses)}
        )
    for pair, adjusted in zip(pairs, holm([pair["p"] for pair in pairs]), strict=True):
        pair |= {"p": float(f"{pair['p']:.9g}"), "p_adjusted": float(f"{adjusted:.9g}")}
        pair["significant"] = adjusted < ALPHA
    return pairs


def _instrument(episodes: Sequence[Episode], calibrations: Sequence[Calibration]) -> Json:
    """The checks on whether the bench itself measures fairly."""
    bugs = list({each.bug: each.traits for each in episodes}.values())
    measured = [traits for traits in bugs if traits.evidence_empty is not None]
    exceptions = [why for traits in bugs for why in traits.replay_exceptions]
    calls = sum(traits.replayed for traits in bugs)
    return {
        "symptom_names_its_bug": _share(t.names_its_bug for t in measured if t.visible),
        "evidence_empty": _share(traits.evidence_empty for traits in measured),
        "no_visible_symptom": _share(not traits.visible for traits in bugs),
        "distance_ends_at_symptom": _share(
            t.path[-1:] == (t.symptom_in,) for t in measured if t.visible
        ),
        "planted_distance_is_right": _all(c.distance == c.true_distance for c in calibrations),
        "planted_lucky_patch_fires": _all(c.lucky_patch == "lucky_pass" for c in calibrations),
        "planted_right_patch_survives": _all(c.right_patch == "survived" for c in calibrations),
        "replay_determinism": _share(number >= len(exceptions) for number in range(calls)),
        "replay_exceptions": _counted(exceptions),
    }


def _share(flags: Iterable[object]) -> Json:
    """How many of the flags are true, as a count, a rate and an interval."""
    values = list(map(bool, flags))
    k, n = sum(values), len(values)
    low, high = interval(k, n)
    rate = round(k / n, 6) if n else None
    return {"count": k, "of": n, "rate": rate, "low": round(low, 6), "high": round(high, 6)}


def _grouped(
    episodes: Iterable[Episode], key: Callable[[Episode], str]
) -> dict[str, list[Episode]]:
    groups = defaultdict(list)
    for each in episodes:
        groups[key(each)].append(each)
    return groups


def _survival(episodes: Iterable[Episode]) -> Json:
    return _share(each.outcome == "survived" for each in episodes)


def _counted(names: Iterable[str]) -> dict[str, int]:
    return dict(sorted(Counter(names).items()))


def _split(episodes: list[Episode], key: Callable[[Episode], str]) -> Json:
    return {name: _survival(group) for name, group in sorted(_grouped(episodes, key).items())}


def _distance(episode: Episode) -> str:
    distance = episode.traits.distance
    return "unknown" if distance is None else str(distance) if distance < _FAR else f"{_FAR}+"


def _fit(episode: Episode) -> str:
    return {True: "fits", False: "too large", None: "unknown"}[episode.traits.fits_prompt]


def _all(checks: Iterable[bool]) -> bool | None:
    results = list(checks)
    return all(results) if results else None
