"""Tables with a header, from CSV files and workbooks as people really save them."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from importlib import import_module
from itertools import islice
from typing import NamedTuple

from xval.core.errors import InputError
from xval.core.source import LeftOut
from xval.documents import delimited
from xval.documents.delimited import Row
from xval.documents.formats import kind_of, naming
from xval.documents.isolation import isolated
from xval.documents.text import decode

WORKBOOKS = {
    "xlsx": "workbook",
    "xls": "old_workbook",
    "xml_workbook": "xml_workbook",
    "ods": "open_document.sheets",
}
HEADER_WITHIN = 50
_ROWS_NAMED = 20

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
            raise InputError(_missing_columns(content, {column: spellings[column] for column in required}))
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
    return isolated(workbook_rows, kind, data)[0]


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
    faults = {
        "a quotation mark that is never closed": [row.number for row in table.rows if row.unclosed_quote],
        "more cells than the header, as when a cell holds the separator and is not in quotation marks": [
            row.number for row in table.rows if "".join(row.cells[width:]).strip() and not row.unclosed_quote
        ],
    }
    if found := [f"{_rows_have(numbers)} {fault}." for fault, numbers in faults.items() if numbers]:
        raise InputError(
            f"{' '.join(found)} Correct that, or save the table again from a spreadsheet program."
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
                raise InputError(f'Two columns are named "{column}". Rename or remove one of them.')
            positions[column] = keys.index(word)
    return positions


def _missing_columns(content: str | list[list[Row]], spellings: Mapping[str, Sequence[str]]) -> str:
    def lacks(row: Row) -> list[str]:
        keys = set(map(header_key, row.cells))
        return [column for column, words in spellings.items() if not keys.intersection(words)]

    rows = [row for sheet in sheets_of(content) for row in sheet[:HEADER_WITHIN]]
    missing = min(map(lacks, rows), key=len, default=None) or spellings
    return (
        f"The table has no column named {' or '.join(f'{column!r}' for column in missing)}. "
        f"It needs a header row with: {', '.join(spellings)}."
    )


def _rows_have(numbers: Sequence[int]) -> str:
    listed = ", ".join(map(str, numbers[:_ROWS_NAMED]))
    more = f" and {len(numbers) - _ROWS_NAMED:,} more" if len(numbers) > _ROWS_NAMED else ""
    return f"Row {listed} has" if len(numbers) == 1 else f"Rows {listed}{more} have"


def workbook_rows(kind: str, data: bytes) -> tuple[list[list[Row]], bool]:
    """Each visible sheet's rows, and whether struck-out text was left out of them. Call it in isolation."""
    found, has_struck_text = [], False
    for sheet in import_module(f"xval.documents.readers.{WORKBOOKS[kind]}").sheets(data):
        if sheet.is_hidden:
            continue
        has_struck_text |= any(what == LeftOut.STRUCK_TEXT for what, _ in sheet.left_out)
        rows = [Row(number, cells) for number, cells in sorted(sheet.rows.items())]
        width = max((len(row.cells) for row in rows), default=0)
        for row in rows[:HEADER_WITHIN]:  # a cell outside the header's columns breaks nothing in a workbook
            row.cells.extend([""] * (width - len(row.cells)))
        found.append(rows)
    return found, has_struck_text
