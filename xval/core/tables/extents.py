"""Where a text's tables begin and end. A table may run on past blank rows or a page break."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from xval.core.ledger.plain import Plain
from xval.core.ledger.scales import scales_in
from xval.core.source import Span
from xval.core.tables.cells import (
    HEADING_ROWS,
    Row,
    cells_of,
    count_headings,
    is_heading,
    is_label,
    is_row,
    is_ruled,
)

_LINE = re.compile(r"^[^\S\n]*+\S.*", re.M)
_LINES_BETWEEN = 3
_SHORT_LINE = 80
_CONTINUED = re.compile(r"\bcont(?:inued|['’]?d)\b|계속", re.I)
_PAGE_NUMBER = re.compile(r"\W*(?:page |row )?\d{1,4}(?: of \d+| ?/ ?\d+)?\W*", re.I)
_CAPTION = re.compile(
    r"\W*(?:(?:table|exhibit|figure|chart|표|그림) ?[\dIVⅠ-Ⅻ]"
    r"|(?:notes?|sources?|units?|주|자료|출처|단위) ?\d?[:)]|[*※])",
    re.I,
)
_UNFRAMED = re.compile(r"^(?![ ]*+$|[ ]*+\|[^|\n]*+\|.*\|[ \r]*+$)", re.M)
_SECTION = re.compile(r"^[^|\n]++(?:\|[ ]*+)*+$", re.M)


class Extent(NamedTuple):
    start: int
    end: int
    headings: list[Row]
    sections: list[Span]  # lines with a label alone, which name the rows under them
    is_framed: bool  # each row has a bar at either end, as in Markdown


def extent_from(text: str, offset: int) -> Extent | None:
    """The table that holds the offset, or else the next one."""
    found = _extents(text)
    index = bisect_right(found, offset - 1, key=lambda extent: extent.end)
    return found[index] if index < len(found) else None


@lru_cache(maxsize=32)  # asked again for each quote and each passage
def _extents(text: str) -> list[Extent]:
    tables: list[Span] = []
    for block in _blocks(text):
        if tables and _continues(text, tables[-1], block):
            tables[-1] = Span(tables[-1].start, block.end)
        elif not all(is_label(row) and is_heading(row) for row in _top_rows(text, block)):
            tables.append(block)
    return [_extent(text, table) for table in tables]


def _extent(text: str, table: Span) -> Extent:
    is_framed = not _UNFRAMED.search(text, *table)
    top = [row[1:-1] if is_framed else row for row in _top_rows(text, table)]
    sections = [Span(*line.span()) for line in _sections(text, table)]
    return Extent(*table, top[: count_headings(top)], sections, is_framed)


def lines_in(text: str, span: Span) -> Iterator[Span]:
    """Those that are not blank."""
    return (Span(*match.span()) for match in _LINE.finditer(text, *span))


def _top_rows(text: str, table: Span) -> list[Row]:
    rows = (cells_of(text, line) for line in lines_in(text, table))
    return list(islice(filter(None, rows), HEADING_ROWS))


def describes_table(line: str) -> bool:
    """Whether the line is a caption, a unit or a note."""
    return bool(_CAPTION.match(line) or scales_in(Plain(line).text))


def _blocks(text: str) -> Iterator[Span]:
    """Runs of rows. One line that ends in two numbers may be prose, and is no run."""
    runs: list[list[Span]] = []
    for line in lines_in(text, Span(0, len(text))):
        if is_row(text[line.start : line.end]):
            if runs and runs[-1][-1].end + 1 == line.start:
                runs[-1][1:] = [line]
            else:
                runs.append([line])
    for first, *last in runs:
        if last or is_ruled(text[first.start : first.end]):
            yield Span(first.start, (last or [first])[0].end)


def _continues(text: str, table: Span, block: Span) -> bool:
    gap = islice(lines_in(text, Span(table.end, block.start)), _LINES_BETWEEN + 1)
    between = [text[start:end].strip() for start, end in gap]
    if len(between) > _LINES_BETWEEN or any(len(line) > _SHORT_LINE for line in between):
        return False
    between = [line for line in between if not (_CONTINUED.search(line) or _PAGE_NUMBER.fullmatch(line))]
    heading, first = _first_row(text, table), _first_row(text, block)
    if len(first) != len(heading):
        return False
    if is_heading(first):
        return not between and [cell.text for cell in first] == [cell.text for cell in heading]
    return not any(line.endswith((".", ":")) or describes_table(line) for line in between)


def _first_row(text: str, table: Span) -> Row:
    rows = filter(None, (cells_of(text, line) for line in islice(lines_in(text, table), HEADING_ROWS)))
    return next((row for row in rows if not is_label(row)), [])


def _sections(text: str, table: Span) -> Iterator[re.Match[str]]:
    for line in _SECTION.finditer(text, *table):
        if (
            ("|" in line[0] or not is_row(line[0]))
            and line[0].strip()
            and not _PAGE_NUMBER.fullmatch(line[0])
        ):
            yield line
