"""Tables whose cells are set apart by bars: which rows are headings, and a row as a model can follow it."""

import re
from collections.abc import Sequence

_MOST_HEADING_ROWS = 4
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_AMOUNT = re.compile(rf"(?!{_YEAR.pattern})\W*\d[\d,.]*\W*")


def cells(row: str) -> list[str]:
    return [cell.strip() for cell in row.split("|")]


def count_headings(rows: Sequence[str]) -> int:
    """The first row, and those down to the last that has no label or names a year. None holds an amount."""
    framed = all(row.startswith("|") for row in rows)  # as in Markdown
    count = 0
    for number, row in enumerate(rows[:_MOST_HEADING_ROWS]):
        label, *others = cells(row.removeprefix("|") if framed else row)
        if any(map(_AMOUNT.fullmatch, others)):
            break
        if number == 0 or not label or any(map(_YEAR.search, others)):
            count = number + 1
    return count


def spelled_out(row: str, headings: Sequence[str]) -> str:
    """Each cell after the headings of its column: "Town: Bray; Deaths: 14."."""
    parts = []
    for cell, *above in zip(*map(cells, (row, *headings)), strict=True):
        heading = " ".join(words for words in above if words.strip("-: "))
        if cell:
            parts.append(f"{heading}: {cell}" if heading else cell)
    return "; ".join(parts) + "."
