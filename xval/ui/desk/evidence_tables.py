"""Quoted rows as a table, under its caption, unit and headings, with the cell in question marked."""

import re
from collections.abc import Iterator, Sequence

from xval.core.source import Span, merged
from xval.core.tables.cells import Cell, Row, aligned, is_amount, is_row
from xval.core.tables.extents import Extent, describes_table, extent_from, lines_in
from xval.core.tables.finding import context_of, line_at, row_under_headings
from xval.core.text.markup import marked
from xval.ui.desk.source_tables import is_dashes, span_of

_Highlights = Sequence[tuple[Span, str]]


def tables_and_prose(
    text: str, highlights: _Highlights, figures: Sequence[Span], claim: str
) -> tuple[str, list[Span]]:
    """The tables that the highlights touch, and what they cover besides. `figures` are the ledger's numbers."""
    quoted: dict[int, tuple[Extent, list[Span]]] = {}
    prose = []
    for line, part in _by_line(text, merged(span for span, _ in highlights)):
        if row_under_headings(text, line)[0] and (extent := extent_from(text, line.start)):
            quoted.setdefault(extent.start, (extent, []))[1].append(line)
        else:
            prose.append(part)
    tables = []
    for extent, rows in quoted.values():
        context = (line for row in rows for span in context_of(text, row) for line in lines_in(text, span))
        whole = (line_at(text, line.start) for line in context)
        lines = merged([*rows, *(line for line in whole if _belongs_to_table(text[slice(*line)]))])
        tables.append(_table(text, extent, lines, highlights, figures, claim))
        prose = [part for part in prose if not any(map(part.overlaps, lines))]
    return "".join(tables), prose


def _belongs_to_table(line: str) -> bool:
    """The paragraph before a table is context for a checker, but no caption."""
    return is_row(line) or describes_table(line) or not line.rstrip().endswith(".")


def _by_line(text: str, spans: Sequence[Span]) -> Iterator[tuple[Span, Span]]:
    """Each line that the spans touch, with their part of it."""
    for at, end in spans:
        while at < end:
            line = line_at(text, at)
            if text[at : min(end, line.end)].strip():
                yield line, Span(at, min(end, line.end))
            at = line.end + 1


def _table(
    text: str, extent: Extent, lines: list[Span], highlights: _Highlights, figures: Sequence[Span], claim: str
) -> str:
    def cell(tag: str, content: Cell, is_marked: bool = False) -> str:
        classes = [*(["amount"] if content.is_number else []), *(["cell"] if is_marked else [])]
        return f'<{tag} class="{" ".join(classes)}">{marked(text, span_of(content), highlights)}</{tag}>'

    def remarks(spans: list[Span]) -> str:
        return "".join(f'<p class="caption">{marked(text, span, highlights)}</p>' for span in spans)

    headings = [row for row in extent.headings if not is_dashes(row)]
    inside = [line for line in lines if extent.start <= line.start < extent.end]
    rows = [row_under_headings(text, line)[0] or [Cell(line.start, text[slice(*line)])] for line in inside]
    rows = [row for row in rows if row not in extent.headings]
    width = max(map(len, [*rows, *headings]))
    headings = [aligned(row, width) for row in headings]
    meant = _cells_meant(rows, headings, highlights, figures, claim)
    body = [[cell("th", each) for each in row] for row in headings]
    body += [[cell("td", each, each in meant) for each in row] for row in rows]
    above, below = [s for s in lines if s.start < extent.start], [s for s in lines if s.start >= extent.end]
    grid = "".join(f"<tr>{''.join(row)}</tr>" for row in body)
    return f"{remarks(above)}<table>{grid}</table>{remarks(below)}"


def _cells_meant(
    rows: list[Row], headings: list[Row], highlights: _Highlights, figures: Sequence[Span], claim: str
) -> list[Cell]:
    """Those that the ledger used. Or else the quoted amounts: of several, those in a column that the claim names."""
    cells = [(column, cell) for row in rows for column, cell in enumerate(row) if cell.text]
    if used := [cell for _, cell in cells if any(map(span_of(cell).overlaps, figures))]:
        return used
    quoted = [
        (at, c) for at, c in cells if is_amount(c.text) and any(span_of(c).overlaps(s) for s, _ in highlights)
    ]
    named = [cell for at, cell in quoted if any(_names(claim, heading[at].text) for heading in headings)]
    return [cell for _, cell in quoted] if len(quoted) == 1 else named


def _names(claim: str, heading: str) -> bool:
    return bool(heading and re.search(rf"(?<!\w){re.escape(heading)}(?![A-Za-z\d])", claim, re.IGNORECASE))
