"""Tables with a header, from CSV files and workbooks as people really save them."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from importlib import import_module
from itertools import islice
from typing import NamedTuple

from xval.core.errors import InputError
from xval.core.limits import FILE_BYTES
from xval.core.source import LeftOut
from xval.core.translation import to_say
from xval.documents import delimited
from xval.documents.delimited import Row
from xval.documents.formats import all_of, kind_of, naming
from xval.documents.isolation import isolated
from xval.documents.layout import allowing
from xval.documents.text import decode

WORKBOOKS = {
    "xlsx": "workbook",
    "xls": "old_workbook",
    "xml_workbook": "xml_workbook",
    "ods": "open_document.sheets",
}
HEADER_WITHIN = 50
_MOST_NAMED = 20
_UNCLOSED = (
    to_say("Row {rows} has a quotation mark that is never closed."),
    to_say("Rows {rows} have a quotation mark that is never closed."),
)
_TOO_WIDE = (
    to_say(
        "Row {rows} has more cells than the header, as when a cell holds the separator and is not in quotation marks."
    ),
    to_say(
        "Rows {rows} have more cells than the header, as when a cell holds the separator and is not in quotation marks."
    ),
)

IsHeader = Callable[[Sequence[str]], bool]


class Table(NamedTuple):
    header: list[str]
    rows: list[Row]
    above: Sequence[Row] = ()  # the title, if any, and last the header's own row


def table_rows(
    name: str, data: bytes, columns: Mapping[str, Sequence[str]], required: Sequence[str]
) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's number and its cells by canonical column. Columns that the file lacks are left out.

    A CSV cell comes back exactly as saved. Any InputError is raised before the first row.
    """
    spellings = {column: [header_key(word) for word in (column, *words)] for column, words in columns.items()}

    def is_header(cells: Sequence[str]) -> bool:
        keys = set(map(header_key, cells))
        return all(keys.intersection(spellings[column]) for column in required or columns)

    with naming(name):
        content = load(name, data)
        tables = find_tables(content, is_header)
        if not tables:
            raise _missing_columns(content, {column: spellings[column] for column in required})
        found = []
        for table in tables:
            require_sound(table)
            positions = _positions(table.header, spellings)
            for row in table.rows:
                if row.cells != table.header:  # files joined end to end repeat it
                    found.append((row.number, {column: cell(row, at) for column, at in positions.items()}))
    return iter(found)


def load(name: str, data: bytes) -> str | list[list[Row]]:
    """The text of a delimited file, or the rows of each visible sheet of a workbook."""
    kind = kind_of(name, data)
    if kind in ("csv", "text"):
        return decode(data)
    if kind not in WORKBOOKS:
        raise InputError("The file is not a table. Save it as CSV or as an Excel workbook (.xlsx).")
    sheets, struck = isolated(workbook_rows, kind, data)
    if struck:  # it may mean a correction, a row to leave out, or only that someone has dealt with it
        raise InputError(
            "Some text is struck out: {cells}. Delete it, or take the line off it, and import the table again.",
            cells=_some(struck),
        )
    return sheets


def sheets_of(content: str | list[list[Row]]) -> list[list[Row]]:
    sheets = [list(delimited.guess_rows(content))] if isinstance(content, str) else content
    return [rows for rows in sheets if rows]


def find_tables(content: str | list[list[Row]], is_header: IsHeader) -> list[Table]:
    """The rows under the header, for each sheet that has one."""
    if not isinstance(content, str):
        return [_below(header, rows) for rows in content if (header := _header(rows, is_header))]
    headers = {
        separator: header
        for separator in delimited.separators_of(content)
        if (header := _header(delimited.rows(content, separator, spaced=True), is_header))
    }
    if not headers:
        return []
    separator = max(headers, key=lambda separator: len(headers[separator].cells))
    header = headers[separator]
    if len(header.cells) == 1:
        return [_below(header, delimited.rows(content, delimited.ONE_COLUMN))]
    exact = next((row for row in delimited.rows(content, separator) if row.number == header.number), header)
    spaced = all(cell.startswith(" ") for cell in exact.cells[1:])
    return [_below(header if spaced else exact, delimited.rows(content, separator, spaced))]


def require_sound(table: Table) -> None:
    width = len(table.header)
    unclosed = [row.number for row in table.rows if row.unclosed_quote]
    too_wide = [
        row.number for row in table.rows if "".join(row.cells[width:]).strip() and not row.unclosed_quote
    ]
    faults = [
        InputError(one if len(numbers) == 1 else many, rows=_some(numbers))
        for numbers, (one, many) in ((unclosed, _UNCLOSED), (too_wide, _TOO_WIDE))
        if numbers
    ]
    if faults:
        raise InputError(
            "{faults} Correct that, or save the table again from a spreadsheet program.",
            faults=all_of(faults),
        )


def header_key(header: str) -> str:
    """Case, spaces, underscores and punctuation do not tell headers apart."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", header[:200])).casefold()


def cell(row: Row, position: int) -> str:
    return row.cells[position] if position < len(row.cells) else ""


def filled(row: Row) -> int:
    return sum(bool(text.strip()) for text in row.cells)


def _header(rows: Iterable[Row], is_header: IsHeader) -> Row | None:
    # A title such as "Claims" may stand above the real header, which has more cells.
    candidates = (row for row in islice(rows, HEADER_WITHIN) if is_header(row.cells))
    first = next(candidates, None)
    return first if not first or filled(first) > 1 else next((r for r in candidates if filled(r) > 1), first)


def _below(header: Row, rows: Iterable[Row]) -> Table:
    every = list(rows)
    above = [row for row in every if row.number < header.number]
    return Table(header.cells, [row for row in every if row.number > header.number], [*above, header])


def _positions(header: Sequence[str], spellings: Mapping[str, Sequence[str]]) -> dict[str, int]:
    keys = list(map(header_key, header))
    positions = {}
    for column, words in spellings.items():
        if word := next((word for word in words if word in keys), None):
            if keys.count(word) > 1:
                raise InputError(
                    'Two columns are named "{column}". Rename or remove one of them.', column=column
                )
            positions[column] = keys.index(word)
    return positions


def _missing_columns(content: str | list[list[Row]], spellings: Mapping[str, Sequence[str]]) -> InputError:
    def lacks(row: Row) -> list[str]:
        keys = set(map(header_key, row.cells))
        return [column for column, words in spellings.items() if not keys.intersection(words)]

    rows = [row for sheet in sheets_of(content) for row in sheet[:HEADER_WITHIN]]
    missing = min(map(lacks, rows), key=len, default=None) or spellings
    return InputError(
        "The table has no column named {missing}. It needs a header row with: {needed}.",
        missing=", ".join(map(repr, missing)),
        needed=", ".join(spellings),
    )


def _some(places: Sequence[int | str]) -> str:
    return ", ".join(map(str, places[:_MOST_NAMED])) + (", …" if places[_MOST_NAMED:] else "")


@allowing(FILE_BYTES)  # as much as a CSV file may hold, since each row of a dataset repeats its source
def workbook_rows(kind: str, data: bytes) -> tuple[list[list[Row]], list[str]]:
    """Each visible sheet's rows, and the cells whose struck-out text was left out. Call it in isolation."""
    found, struck = [], []
    for sheet in import_module(f"xval.documents.readers.{WORKBOOKS[kind]}").sheets(data):
        if sheet.is_hidden:
            continue
        struck += [f"{sheet.name}!{place}" for what, place in sheet.left_out if what == LeftOut.STRUCK_TEXT]
        rows = [Row(number, cells) for number, cells in sorted(sheet.rows.items())]
        width = max((len(row.cells) for row in rows), default=0)
        for row in rows[:HEADER_WITHIN]:  # a cell outside the header's columns breaks nothing in a workbook
            row.cells.extend([""] * (width - len(row.cells)))
        found.append(rows)
    return found, list(dict.fromkeys(struck))
