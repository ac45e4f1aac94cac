"""Excel workbooks, with cells as they are displayed: 12.5%, not 0.125."""

import datetime
import io
from collections.abc import Iterator
from functools import cache
from typing import Any

import openpyxl
from openpyxl.utils.datetime import to_excel
from openpyxl.utils.escape import unescape

from xval.core.source import Source
from xval.documents.layout import Layout


def read(data: bytes) -> Source:
    layout = Layout()
    for title, rows in sheets(data):
        layout.new_page()
        if title:
            layout.heading(title)
            layout.sheet(rows)
    return layout.source(page_unit="sheet")


def sheets(data: bytes) -> Iterator[tuple[str, Iterator[tuple[int, list[str]]]]]:
    """Each sheet's name and numbered rows. A hidden sheet has neither."""
    book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
    for sheet in book.worksheets:
        yield (
            (sheet.title.strip() or "Sheet", _rows(sheet))
            if sheet.sheet_state == "visible"
            else ("", iter(()))
        )


def _rows(sheet: Any) -> Iterator[tuple[int, list[str]]]:
    sheet.reset_dimensions()  # some programs state a wrong size, which would cut rows off
    for number, row in enumerate(sheet.iter_rows(), 1):
        cells = ["" if cell.value is None else _displayed(cell.value, cell.number_format) for cell in row]
        while cells and not cells[-1].strip():
            cells.pop()
        if cells:
            yield number, cells


def _displayed(value: Any, number_format: str) -> str:
    if isinstance(value, str):
        return str(unescape(value))
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        value = to_excel(value)
    if number_format == "General":
        return f"{value:.15g}"  # the digits that Excel keeps
    return str(_formatter()._format_cell_value(repr(value), number_format))


@cache
def _formatter() -> Any:
    from dochan.spreadsheet_format import SpreadsheetNumberFormatter  # slow to load, and seldom needed

    return SpreadsheetNumberFormatter()
