"""Finds what a row of a table is read by: its headings, its caption and its notes."""

from bisect import bisect_right
from dataclasses import dataclass
from itertools import islice, takewhile

from xval.core.source import Span, merged
from xval.core.tables.cells import LONGEST_ROW, Cell, Row, cells_of, is_label, is_ruled
from xval.core.tables.extents import Extent, describes_table, extent_from, lines_in

_ROWS_ABOVE = 60
_CAPTION = 2_000
_NEAR_CAPTION = 400
_NEAR_LINES = 3


@dataclass(frozen=True)
class Table:
    """The part of a table that one of its rows is read by."""

    row: Row
    headings: list[Row]  # those above `row`
    above: list[Row]  # the nearest rows before `row`, the nearest last
    caption: str  # the text before it, back to any other table, with its lines parted like cells
    notes: str  # the text after it, unless that leads to another table


def line_at(text: str, offset: int) -> Span:
    """Where the line is too long for a row, only a part of it."""
    low, high = max(0, offset - LONGEST_ROW), min(len(text), offset + LONGEST_ROW)
    end = text.find("\n", offset, high)
    return Span(text.rfind("\n", low, offset) + 1 or low, high if end < 0 else end)


def row_under_headings(text: str, line: Span) -> tuple[Row, list[Row]]:
    """The line's cells and all heading rows of its table. Both are empty where the line is in no table."""
    extent = extent_from(text, line.start)
    if not extent or line.start < extent.start or line.end - line.start >= LONGEST_ROW:
        return [], []
    return _row(text, line, extent), extent.headings


def table_at(text: str, line: Span) -> Table | None:
    """None where the line is no row of a table."""
    row, headings = row_under_headings(text, line)
    if not row or not (extent := extent_from(text, line.start)):
        return None
    # The name of a section may stand on a line of its own, between two runs of rows.
    above = [
        _row(text, other, extent)
        or [Cell(other.start, text[other.start : other.end]), *[Cell(0, "")] * len(row)]
        for other in _lines_before(text, extent.start, line.start, _ROWS_ABOVE)
    ]
    caption, notes = _around(text, extent)
    return Table(
        row,
        [heading for heading in headings if heading[0].start < line.start],
        above,
        " | ".join(text[start:end].strip("| ") for start, end in caption),
        " | ".join(text[start:end].strip("| ") for start, end in notes),
    )


def context_of(text: str, part: Span) -> list[Span]:
    """What the rows in a part of the text cannot be read without: caption, unit, headings and section."""
    found: list[Span] = []
    # Any table between these two lies within the part.
    for extent in filter(None, (extent_from(text, part.start), extent_from(text, part.end - 1))):
        if extent.start >= part.end or extent.end <= part.start:
            continue
        caption, notes = _around(text, extent)
        near = [line for line in caption[-_NEAR_LINES:] if extent.start - line.start <= _NEAR_CAPTION]
        units = [line for line in caption if _describes(text, line)][-_NEAR_LINES:]
        # Headings that are numbers, such as sizes, cannot be told from data: the first row comes anyway.
        last_cell = extent.headings[-1][-1].start if extent.headings else extent.start
        headings_end = min(line_at(text, last_cell).end, extent.start + 2 * LONGEST_ROW)
        found += [*units, Span(near[0].start if near else extent.start, headings_end)]
        if sections_before := bisect_right(extent.sections, part.start, key=lambda line: line.start):
            found.append(extent.sections[sections_before - 1])
        found += islice(takewhile(lambda line: _describes(text, line), notes), _NEAR_LINES)
    # With the line ends after them, neighbouring lines make one span.
    return merged(
        Span(start, end + text.startswith("\n", end) + text.startswith("\n\n", end)) for start, end in found
    )


def _describes(text: str, line: Span) -> bool:
    return line.end - line.start <= _NEAR_CAPTION and describes_table(text[line.start : line.end])


def _row(text: str, line: Span, extent: Extent) -> Row:
    row = cells_of(text, line)
    return row[1:-1] if extent.is_framed else row


def _lines_before(text: str, start: int, end: int, most: int) -> list[Span]:
    lines: list[Span] = []
    while end > start and len(lines) < most:
        line = line_at(text, end - 1)
        if text[line.start : line.end].strip() and line.end - line.start < LONGEST_ROW:
            lines.append(line)
        end = line.start
    return lines[::-1]


def _around(text: str, extent: Extent) -> tuple[list[Span], list[Span]]:
    """The lines before the table and after it, as far as they can be about it."""
    before = lines_in(text, Span(max(0, extent.start - _CAPTION), extent.start))
    caption = takewhile(lambda line: not _is_in_grid(text, line), reversed(list(before)))
    following = extent_from(text, extent.end + 1)
    notes = list(lines_in(text, Span(extent.end, extent.end + _CAPTION)))
    if following and following.start < extent.end + _CAPTION:
        notes = []
    return list(caption)[::-1], notes


def _is_in_grid(text: str, line: Span) -> bool:
    return is_ruled(text[line.start : line.end]) and not is_label(cells_of(text, line))
