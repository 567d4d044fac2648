"""Tables of calls with their expected and actual results."""

import re

from traceback_bot.issues.cues import stance_of

_RULE = re.compile(r"[\s|:-]+")


def table_as_sentences(text: str) -> str:
    """One line a row, which reads like any other prose. Other text is left as it is."""
    rows = text.strip().split("\n")
    if len(rows) < 3 or "|" not in rows[0] or not _RULE.fullmatch(rows[1]):
        return text
    stances = [stance_of(cell) for cell in _cells(rows[0])]
    if "expected" not in stances or "neutral" not in stances:
        return text
    cues = {"expected": "expected ", "observed": "got ", "neutral": ""}
    order = sorted(range(len(stances)), key=lambda column: stances[column] != "neutral")
    return "\n".join(
        "- " + "; ".join(cues[stances[column]] + _span(cells[column]) for column in order)
        for cells in (_cells(row) + [""] * len(stances) for row in rows[2:] if "|" in row)
    )


def _cells(row: str) -> list[str]:
    cells: list[str] = []
    in_code = False
    for piece in re.split(r"(?<!\\)\|", row.strip().removeprefix("|").removesuffix("|")):
        cells.append(f"{cells.pop()}|{piece}" if in_code else piece)
        in_code ^= piece.count("`") % 2 == 1
    return [cell.strip().replace("\\|", "|") for cell in cells]


def _span(cell: str) -> str:
    is_words = re.fullmatch(r"[A-Za-z]+( [A-Za-z]+)+", cell)
    return cell if "`" in cell or is_words or not cell else f"`{cell}`"
