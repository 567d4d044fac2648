"""The audit beside mutmut and irradiate, and its verdicts beside the slow engine's.

    python -m benchmarks.mutation.run WORK [PART]...

WORK gets the releases and the other tools. Run it on a machine that does nothing else.
"""

import argparse
from pathlib import Path

from benchmarks.mutation import latency, oracle, scale, speed

PARTS = {
    "speed": speed.side_by_side,
    "waits": latency.waits,
    "workers": latency.second_worker,
    "scale": scale.growth,
    "verdicts": oracle.agreement,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("work", type=Path)
    parser.add_argument("parts", nargs="*", metavar="part", help=f"of {', '.join(PARTS)}")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"there is no part {min(unknown)}")
    for name in arguments.parts or PARTS:
        print(f"\n## {name}\n")
        for number, row in enumerate(PARTS[name](arguments.work.resolve())):
            print(f"\n{row}" if isinstance(row, str) else _cells(row), flush=True)
            if number == 0:
                print("|" + "---|" * len(row))


def _cells(row: tuple) -> str:
    cells = (f"{c:.{1 if c >= 10 else 2}f}" if isinstance(c, float) else str(c) for c in row)
    return f"| {' | '.join(cells)} |"


if __name__ == "__main__":
    main()
