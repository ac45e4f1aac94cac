"""Puts a table's cells in their columns, and fills in merged cells so that each row can be read alone."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from xval.core.tables.cells import HEADING_ROWS, is_amount
from xval.documents.layout import require_short_enough

_LONGEST_LABEL = 80
_ROWS_ABOVE = 60


class Spanning(NamedTuple):
    """A cell as a document lists it: in its row's next free column."""

    text: str
    rows: int = 1
    columns: int = 1


class Merge(NamedTuple):
    """Rows and columns that make one cell, whose text is at the top left. The ends are included."""

    top: int
    left: int
    bottom: int
    right: int


@dataclass
class Grid:
    rows: list[list[str]]
    unsure_rows: set[int] = field(default_factory=set)  # they share a figure with another row or heading


def grid_of(listed: Sequence[Sequence[Spanning]]) -> Grid:
    """A rectangle of cells. A column in which no cell begins only served the layout, and is left out."""
    placed: list[tuple[Merge, str]] = []
    taken_until: dict[int, int] = {}  # for each column, the last row that a cell above reaches
    for number, row in enumerate(listed):
        column = 0
        for text, height, width in row:
            while taken_until.get(column, -1) >= number:
                column += 1
            bottom = min(number + height, len(listed)) - 1
            placed.append((Merge(number, column, bottom, column + width - 1), text.strip()))
            if height > 1:
                taken_until.update(dict.fromkeys(range(column, column + width), bottom))
            column += width
    columns = sorted({merge.left for merge, _ in placed})
    require_short_enough(len(columns) * len(listed))
    rows = [[""] * len(columns) for _ in listed]
    merges = []
    for (top, left, bottom, right), text in placed:
        left, right = bisect_left(columns, left), bisect_right(columns, right) - 1
        rows[top][left] = text
        if (top, left) != (bottom, right):
            merges.append(Merge(top, left, bottom, right))
    return Grid(rows, fill_merged(dict(enumerate(rows)), merges))


def fill_merged(rows: Mapping[int, list[str]], merges: Iterable[Merge]) -> set[int]:
    """Repeats each merged label in the cells that it covers. Returns the rows that share a figure.

    A merged figure is written once, or it would be counted twice. Whether it holds for each of its rows
    and columns or for all of them together, only a person can tell.
    """
    filled = [number for number in sorted(rows) if any(rows[number])]
    unsure: set[int] = set()
    added = 0
    for merge in sorted(merges):
        row = rows.get(merge.top, [])
        if not (text := "".join(row[merge.left : merge.left + 1])):
            continue
        first, last = bisect_left(filled, merge.top), bisect_right(filled, merge.bottom)
        covered = filled[first:last]
        if first and any(row[: merge.left]) and is_amount(text):
            above = [*filled[: min(first, HEADING_ROWS)], *filled[max(0, first - _ROWS_ABOVE) : first]]
            if len(covered) > 1 or any(_divides(rows[number], merge) for number in above):
                unsure.update(covered)
            continue
        labels_below = (any(rows[number][: merge.left]) for number in filled[last : last + HEADING_ROWS])
        is_title = sum(map(bool, row)) == 1 and len(covered) == 1 and not any(labels_below)
        width = 1 if is_title or len(text) > _LONGEST_LABEL else merge.right - merge.left + 1
        added += len(covered) * width * len(text)
        require_short_enough(added)
        for number in covered:
            rows[number].extend([""] * (merge.left + width - len(rows[number])))
            rows[number][merge.left : merge.left + width] = [text] * width
    return unsure


def _divides(row: list[str], merge: Merge) -> bool:
    """Whether the row has different headings for the merged columns."""
    return len(set(row[merge.left : merge.right + 1]) - {""}) > 1 and not any(map(is_amount, row[1:]))
