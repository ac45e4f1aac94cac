"""What the order in which a file draws its text shows of a table's cells.

Most programs draw a table row by row, and all the lines of a cell before they go on to the next cell.
"""

from collections.abc import Sequence
from itertools import pairwise
from math import inf

from xval.documents.readers.pdf.page import runs
from xval.documents.readers.pdf.tables.figures import BROKEN_YEAR
from xval.documents.readers.pdf.tables.phrases import Phrase, Ruling
from xval.documents.readers.pdf.tables.wrapping import may_wrap

_MOST_CHARACTERS = 400  # a longer text is a column of prose
_LEVEL = 1.0  # in points. A browser rounds baselines to its pixels.
_NEAR = 3  # rows, whose spacing tells a cell's next line from the next row

Stack = list[Phrase]  # drawn one under the other
Row = list[Stack]  # drawn from left to right


def with_whole_cells(phrases: Sequence[Phrase], ruling: Ruling) -> list[Phrase]:
    """The phrases, still in the order of drawing, with the lines of each wrapped cell made one."""
    stacks = runs(phrases, lambda stack, phrase: _is_under(stack[-1], phrase, ruling))
    if len(stacks) == len(phrases):
        return list(phrases)
    rows = runs(stacks, lambda row, stack: _is_beside(row[-1], stack))
    wide = [row for row in rows if len(row) > 1]
    if len(wide) < 2 and not any(row[-1][0].is_amount for row in wide):
        return list(phrases)  # two columns of prose
    gaps = [_gap(upper, lower) for upper, lower in pairwise(rows)]
    return [
        phrase
        for at, row in enumerate(rows)
        for phrase in _whole(row, min(gaps[max(at - _NEAR, 0) : at + _NEAR], default=inf))
    ]


def _is_under(upper: Phrase, lower: Phrase, ruling: Ruling) -> bool:
    return (
        0.5 < (upper.baseline - lower.baseline) / lower.size < 1.9
        and upper.left < lower.right
        and lower.left < upper.right
        and not ruling.levels_between(lower.height, upper.height, lower.middle)
    )


def _is_beside(stack: Stack, following: Stack) -> bool:
    first, last = following[0], stack[-1]
    return (
        last.right < first.left + 1
        and last.baseline - first.size < first.baseline
        and following[-1].baseline - first.size < stack[0].baseline
    )


def _gap(upper: Row, lower: Row) -> float:
    """From a row's last line to the next one's first. Infinite where the two are not rows of one table."""
    bottom, top = min(stack[-1].baseline for stack in upper), max(stack[0].baseline for stack in lower)
    labels = upper[0][-1].baseline - lower[0][0].baseline  # in one font, and so on the same kind of baseline
    gap = labels if labels < bottom - top + 2 * _LEVEL else bottom - top
    return gap if len(upper) > 1 < len(lower) and gap > 0 else inf


def _whole(row: Row, row_gap: float) -> list[Phrase]:
    lines = [phrase for stack in row for phrase in stack]
    if len(row) in (1, len(lines)) or _are_columns(row):
        return lines
    leading = row_gap - _LEVEL if row_gap < inf else 0
    start, end = _start_of_first(row, leading), _end_of_last(row, leading)
    cells = [row[0][start:], *row[1:-1], row[-1][:end]]
    if any(max(one.right for one in a) > min(one.left for one in b) + 1 for a, b in pairwise(cells)):
        return lines  # the words of a justified line stand as far apart as cells
    baseline = min(reversed(cells), key=_height)[0].baseline
    whole = [one for cell in cells for one in ([Phrase.wrapped(cell, baseline)] if _is_text(cell) else cell)]
    return [*row[0][:start], *whole, *row[-1][end:]]


def _are_columns(row: Row) -> bool:
    """Where figures are drawn one under the other, the file goes by columns, and shows nothing."""
    return any(sum(line.text[0] != "(" for line in _figures(stack)) > 1 for stack in row)


def _figures(cell: Stack) -> Stack:
    is_year = 1 < len(cell) < 5 and BROKEN_YEAR.fullmatch(" ".join(line.text for line in cell))
    return [] if is_year else [line for line in cell if line.is_figure]


def _is_text(cell: Stack) -> bool:
    has_amount = any(line.is_amount for line in _figures(cell))
    return len(cell) > 1 and not has_amount and sum(len(line.text) for line in cell) < _MOST_CHARACTERS


def _height(cell: Stack) -> tuple[int, bool]:
    """A row stands where its shortest cell does, and an amount goes before words."""
    return len(cell), not cell[0].is_amount


def _start_of_first(row: Row, leading: float) -> int:
    """A title or the label of a section is drawn just before a row's first cell, too."""
    stack, beside = row[0], min(row[1:], key=_height)
    top = max(beside[0].baseline, beside[0].baseline + beside[-1].baseline - stack[-1].baseline)  # if centred
    for start in range(len(stack) - 1, 0, -1):
        upper, lower = stack[start - 1], stack[start]
        is_in_row = upper.baseline < top + 2 * _LEVEL or upper.baseline - lower.baseline < leading
        may_be_in = is_in_row and upper.right < row[1][0].left and may_wrap(upper, lower)
        if upper.baseline > beside[0].baseline + _LEVEL and not may_be_in:
            return start
    return 0


def _end_of_last(row: Row, leading: float) -> int:
    """Prose may follow, or a row that has nothing but its last cell."""
    bottom = min(stack[-1].baseline for stack in row[:-1])
    for end, (upper, lower) in enumerate(pairwise(row[-1]), 1):
        goes_on = upper.baseline - lower.baseline < leading and lower.size > 0.85 * upper.size
        if lower.baseline < bottom - _LEVEL and not (goes_on and row[-2][-1].right < lower.left):
            return end
    return len(row[-1])
