"""From a page's words to its tables."""

from collections.abc import Sequence

from xval.documents.readers.pdf.marks import with_loose_marks
from xval.documents.readers.pdf.page import Row, Rule, Table, Word
from xval.documents.readers.pdf.tables import doubts
from xval.documents.readers.pdf.tables.areas import areas
from xval.documents.readers.pdf.tables.borders import cut_at_tabs
from xval.documents.readers.pdf.tables.columns import Columns
from xval.documents.readers.pdf.tables.grids import bands_in_grid, grid_boxes
from xval.documents.readers.pdf.tables.head import count_heading_bands
from xval.documents.readers.pdf.tables.headings import Cells, heading_rows
from xval.documents.readers.pdf.tables.order import with_whole_cells
from xval.documents.readers.pdf.tables.phrases import Band, Ruling, phrases_of, text_of
from xval.documents.readers.pdf.tables.rows import body_rows
from xval.documents.readers.pdf.tables.sideways import add_sideways_headings
from xval.documents.readers.pdf.tables.wrapping import Lines
from xval.documents.readers.pdf.tables.zones import zones


def tables_of(words: Sequence[Word], rules: Sequence[Rule]) -> list[Table]:
    turns = sorted({word.turn for word in words if word.turn is not None})
    tables = [
        table
        for turn in turns
        for table in _tables([word for word in words if word.turn == turn], rules, turn)
    ]
    for table in tables if len(turns) > 1 else ():
        taken = {place for one in tables for row in one.rows for word in row.words for place in word.places}
        add_sideways_headings(table, [word for word in words if word.places[0] not in taken])
    return tables


def _tables(words: Sequence[Word], rules: Sequence[Rule], turn: int) -> list[Table]:
    """The tables among words that all run in the direction `turn`."""
    ruling = Ruling(rule.turned(turn) for rule in rules)
    phrases = with_whole_cells(phrases_of(with_loose_marks(words), ruling), ruling)
    tops = sorted({round(phrase.baseline) for phrase in phrases})[-3:]  # a running title may be above

    def table_of(bands: Sequence[Band], in_grid: bool) -> Table | None:
        if doubts.is_chart(bands, phrases):
            return None
        return _table(bands, ruling, turn, in_grid, opens_page=round(bands[0][0].baseline) in tops)

    tables = []
    for box in grid_boxes(ruling):
        bands = bands_in_grid(box, phrases, ruling)
        if bands and (table := table_of(bands, in_grid=True)):
            tables.append(table)
            taken = {id(word) for band in bands for phrase in band for word in phrase.words}
            phrases = [phrase for phrase in phrases if id(phrase.words[0]) not in taken]
    found = (table_of(bands, in_grid=False) for zone in zones(phrases) for bands in areas(zone, ruling))
    return tables + [table for table in found if table]


def _table(bands: Sequence[Band], ruling: Ruling, turn: int, in_grid: bool, opens_page: bool) -> Table | None:
    bands = cut_at_tabs(bands)
    columns = Columns(bands, ruling)
    entries = [columns.entries(band) for band in bands]
    count = count_heading_bands(entries, columns, ruling)
    if len(columns) < 2 or count == len(entries):
        return None
    headings = [_row(cells) for cells in heading_rows(entries[:count], columns, ruling)]
    lines = body_rows(entries[count:], columns, ruling)
    if not doubts.is_table(headings, lines, columns, in_grid, opens_page):
        return None
    unsure = doubts.is_unsure(headings, lines, columns)
    body = [
        _row(
            _cells(row, columns),
            unsure or doubts.is_unsure_row(row, columns) or columns.has_merged_figure(row.entries),
            any(entry.phrase.rise > 1 for entry in row.entries),
        )
        for row in lines
    ]
    is_stray = doubts.is_stray(headings, lines, columns)
    filled = columns.filled_by([entry for row in lines for entry in row.entries])
    return Table(headings, body, columns.extents, columns.box, turn, is_stray, filled)


def _cells(row: Lines, columns: Columns) -> Cells:
    cells: Cells = [[] for _ in range(len(columns))]
    for entry in row.entries:
        cells[entry.first] += entry.phrase.words
    return cells


def _row(cells: Cells, unsure: bool = False, rises: bool = False) -> Row:
    words = [word for cell in cells for word in cell]
    return Row([text_of(cell) if cell else "" for cell in cells], words, words[-1].bold, unsure, rises)
