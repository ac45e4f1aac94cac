"""A stretch of a source, with its tables as tables.

Every character stays in the page, in order, so that a selection maps back to offsets. Those that only part the
cells are there unseen, with the class "rule".
"""

import re
from collections.abc import Sequence

from xval.core.source import Span
from xval.core.tables.cells import Cell, Row, aligned, is_ruled
from xval.core.tables.extents import Extent, extent_from
from xval.core.tables.finding import line_at, row_under_headings
from xval.core.text.markup import escape, marked

_Highlights = Sequence[tuple[Span, str]]
_LINE = re.compile(r".+\n?|\n")
_DASHES = re.compile(r":?-+:?")


def whole_rows(text: str, window: Span) -> Span:
    """The window, widened where it would begin or end inside a row."""
    first, last = line_at(text, window.start), line_at(text, window.end)
    return Span(
        first.start if _cells(text, first) else window.start, last.end if _cells(text, last) else window.end
    )


def with_tables(text: str, window: Span, highlights: _Highlights) -> str:
    pieces, at, after = [], window.start, window.start
    while (extent := extent_from(text, after)) and extent.start < window.end:
        rows = Span(max(extent.start, at), min(extent.end + 1, window.end))
        if table := _table(text, extent, rows, highlights):
            pieces += [marked(text, Span(at, rows.start), highlights), table]
            at = rows.end
        after = extent.end + 1
    return "".join([*pieces, marked(text, Span(at, window.end), highlights)])


def _cells(text: str, line: Span) -> Row:
    """Rows without bars or tabs stay text, since nothing tells in which column a missing cell is."""
    is_row = line == line_at(text, line.start) and is_ruled(text[line.start : line.end])
    return row_under_headings(text, line)[0] if is_row else []


def _table(text: str, extent: Extent, part: Span, highlights: _Highlights) -> str:
    lines = [Span(*line.span()) for line in _LINE.finditer(text, *part)]
    rows = [_cells(text, Span(start, end - (text[end - 1] == "\n"))) for start, end in lines]
    if sum(map(bool, rows)) < 2:
        return ""
    width = max(map(len, rows))
    # Headings that lie before the window are drawn by CSS, and so are no part of the text.
    earlier = (row for row in extent.headings if row[0].start < part.start and not is_dashes(row))
    grid = [
        "<tr>"
        + "".join(f'<th data-heading="{escape(cell.text)}"></th>' for cell in aligned(row, width))
        + "</tr>"
        for row in earlier
    ]
    for line, row in zip(lines, rows, strict=True):
        inside = [each for each in highlights if each[0].overlaps(line)]
        if row and not is_dashes(row):
            grid.append(_row(text, line, row, width if row in extent.headings else 0, inside))
        else:
            unseen = ' class="rule"' if row or text[line.start : line.end].isspace() else ""
            grid.append(f'<tr{unseen}><td colspan="{width}">{marked(text, line, inside)}</td></tr>')
    return f"<table>{''.join(grid)}</table>"


def _row(text: str, line: Span, row: Row, heads_columns: int, highlights: _Highlights) -> str:
    def rule(start: int, end: int) -> str:
        return (
            f'<span class="rule">{marked(text, Span(start, end), highlights)}</span>' if start < end else ""
        )

    tag, at = "th" if heads_columns else "td", line.start
    cells = ["<th></th>"] * (heads_columns - len(row))
    for cell in row:
        words = rule(at, cell.start) + marked(text, span_of(cell), highlights)
        at = span_of(cell).end
        words += rule(at, line.end) if cell is row[-1] else ""
        cells.append(f'<{tag} class="{"amount" if cell.is_number else ""}">{words}</{tag}>')
    return f"<tr>{''.join(cells)}</tr>"


def is_dashes(row: Row) -> bool:
    """As under the headings of a Markdown table."""
    return all(_DASHES.fullmatch(cell.text) for cell in row)


def span_of(cell: Cell) -> Span:
    return Span(cell.start, cell.start + len(cell.text))
