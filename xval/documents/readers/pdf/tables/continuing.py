"""Tables that run over a page."""

import re
from itertools import takewhile

from xval.documents.readers.pdf.page import Line, Row, Table
from xval.documents.readers.pdf.tables.figures import kind_of

_CONTINUED = re.compile(r"\bcont(?:inued|[’']?d|\.)|계속", re.IGNORECASE)


def continue_table(table: Table, following: Table, adjoins: bool) -> bool:
    """Makes `following` the rest of `table` if it is. Rows that are left without headings become unsure."""
    is_new = bool(following.caption) and not any(_CONTINUED.search(line.text) for line in following.caption)
    headings = table.headings or table.earlier_headings
    repeats = bool(headings) and [row.cells for row in following.headings] == [row.cells for row in headings]
    # In a table of words the first row passes for headings, though it is not set like the real ones.
    lacks_headings = not following.headings or (
        bool(headings)
        and (
            (headings[-1].bold and not following.headings[0].bold)
            or _is_like_body(following.headings[0], table)
        )
    )
    if is_new or not (repeats or lacks_headings):
        return False
    places = _places(table, following) if adjoins else None
    if places is None:
        for row in following.body:
            row.unsure |= not following.headings and bool(headings)
        return False
    following.body = following.body if repeats else following.rows
    for row in following.body:
        cells = dict(zip(places, row.cells, strict=True))
        row.cells = [cells.get(column, "") for column in range(len(table.columns))]
    following.headings, following.earlier_headings, following.caption = [], headings, []
    following.columns, following.runs_on, following.is_stray = table.columns, True, False
    for row in takewhile(lambda row: not row.cells[0], following.body):  # its label is on the page before
        row.unsure = True
    # The page's foot may have cut a label in two. Its end then stands by itself, or on top of the next label.
    first = following.body[0]
    if first.rises or (_is_label(first) and not any(map(_is_label, table.body))):
        table.body[-1].unsure = first.unsure = True
    return True


def with_cut_row_unsure(table: Table, opening: list[Line]) -> list[Line]:
    """The paragraph after a table that ends its page may be the rest of its last label, or a row by itself.

    A row with one figure is no table, so that figure has lost its column.
    """
    if not table.columns:
        return opening
    (left, right), first = table.columns[0], opening[0]
    table.body[-1].unsure |= not first.bold and left - 1 < first.left and first.right < right + first.size

    def ends_in_cell(line: Line) -> bool:
        last = line.text.rstrip().rpartition(" ")[2]
        return line.right > right and kind_of(last)[1] and not last.endswith((".", ","))

    is_one_row = sum(line.right > right + line.size for line in opening) <= 1
    return [line._replace(unsure=True) if is_one_row and ends_in_cell(line) else line for line in opening]


def _is_label(row: Row) -> bool:
    return not any(row.cells[1:])


def _is_like_body(row: Row, table: Table) -> bool:
    """Whether it has words that the table's body has in the same column."""
    return not row.bold and any(
        cell == other and cell[:1].isalpha()
        for known in table.body
        for cell, other in zip(row.cells[1:], known.cells[1:], strict=False)
    )


def _places(table: Table, following: Table) -> list[int] | None:
    """The column of the first part that each column of the second stands under. Some may be empty there."""
    if len(following.columns) == len(table.columns) and following.headings:
        return list(range(len(table.columns)))
    for shift in (0, table.box.right - following.box.right):  # facing pages have other margins
        places = [
            max(
                range(len(table.columns)),
                key=lambda at: _overlap(table.columns[at], left + shift, right + shift),
            )
            for left, right in following.filled
        ]
        fits = all(
            _overlap(table.columns[at], left + shift, right + shift) > 0
            for at, (left, right) in zip(places, following.filled, strict=True)
        )
        if fits and places == sorted(set(places)) and (not shift or len(places) == len(table.columns)):
            return places
    return None


def _overlap(column: tuple[float, float], left: float, right: float) -> float:
    return min(column[1], right) - max(column[0], left)
