"""Mutants per CPU second, beside mutmut and irradiate."""

from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean

from benchmarks.mutation import tools
from benchmarks.mutation.releases import RELEASES, install

COLUMNS = ("Release", "Tool", "Mutants", "Wall s", "CPU s", "Peak MB", "Mutants per CPU s")
IN_FUNCTIONS, ALL = "Traceback, in functions", "Traceback, all"
CONFIRMED = "Traceback, all, `--confirm`"
TARGETS = (
    (ALL, "mutmut", "20 at least"),
    (CONFIRMED, "mutmut", "8 at least"),
    (ALL, CONFIRMED, "2.5 at most"),
    (IN_FUNCTIONS, "mutmut", "15 at least"),
    (IN_FUNCTIONS, "irradiate", "5 at least"),
)


def side_by_side(work: Path) -> Iterator[tuple | str]:
    rates: dict[str, list[float]] = {}
    yield COLUMNS
    for release in RELEASES:
        ours, theirs = install(release, work), install(release, work, peers=True)
        runs = {
            IN_FUNCTIONS: tools.traceback(ours, release.module, narrowed="in-functions"),
            ALL: tools.traceback(ours, release.module),
            CONFIRMED: tools.traceback(ours, release.module, "--confirm"),
            "mutmut": tools.mutmut(theirs),
            "irradiate": tools.irradiate(theirs),
        }
        for tool, run in runs.items():
            rates.setdefault(tool, []).append(run.rate)
            yield _row(release.name, tool, run)
    for tool, peer, target in TARGETS:
        lead = geometric_mean(rates[tool]) / geometric_mean(rates[peer])
        yield f"{tool}: {lead:.1f} times as fast as {peer} (target: {target})."


def _row(name: str, tool: str, run: tools.Run) -> tuple:
    cost = run.cost
    return name, tool, len(run.mutants), cost.wall, cost.cpu, cost.tree_memory >> 20, run.rate
