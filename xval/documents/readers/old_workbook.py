"""Workbooks of Excel 97 to 2003 (.xls), with cells as they are displayed: 12.5%, not 0.125."""

import struct
from collections.abc import Iterator
from itertools import pairwise, takewhile
from typing import Any

import olefile
import xlrd

from xval.core.errors import InputError
from xval.core.source import LeftOut, Source
from xval.documents.formats import PASSWORD
from xval.documents.grid import Merge
from xval.documents.layout import shifted
from xval.documents.readers import old_charts, symbols, trees
from xval.documents.readers.cell_formats import built_in_format, displayed
from xval.documents.readers.sheets import Sheet, cell_name, source_of

_BEGIN, _END, _OBJECT, _OBJECT_TEXT, _CONTINUE = 0x809, 0x0A, 0x5D, 0x1B6, 0x3C  # kinds of record
_SHEET, _WINDOW = 0x85, 0x3D
_LEFT_OUT = {8: LeftOut.PICTURES, 25: LeftOut.COMMENTS}  # by the kind of object
_CHECK_BOXES = (11, 12)
_CHART = 0x20  # a kind of beginning
_SHIFTS = {1: "sup", 2: "sub"}


def read(data: bytes) -> Source:
    return source_of(sheets(data))


def sheets(data: bytes) -> list[Sheet]:
    file = olefile.OleFileIO(data)
    return _sheets(file.openstream("Workbook" if file.exists("Workbook") else "Book").read())


def shown_sheet(stream: bytes) -> Sheet:
    """The one that a document shows of a workbook that is embedded in it."""
    window = next((body for _, record, body in _records(stream) if record == _WINDOW), b"")
    return _sheets(stream)[int.from_bytes(window[10:12], "little")]


def _sheets(stream: bytes) -> list[Sheet]:
    try:
        book = xlrd.open_workbook(file_contents=stream, formatting_info=True, ragged_rows=True)
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise InputError(PASSWORD) from None
        raise
    if book.biff_version < 80:  # before Excel 97, all but the cells is stored in other ways
        return [_worksheet(book, stored) for stored in book.sheets()]
    about_the_book = takewhile(lambda each: each[1] != _END, _records(stream))
    entries = [body for _, record, body in about_the_book if record == _SHEET]
    found = [
        _worksheet(book, book.sheet_by_index(number))
        if number >= 0
        else Sheet(xlrd.biffh.unpack_unicode(entry, 6, lenlen=1), bool(entry[4]))  # it is all one chart
        for entry, number in zip(entries, book._all_sheets_map, strict=True)
    ]
    cells: list[dict[tuple[int, int], str]] = []
    for number, (entry, sheet) in enumerate(zip(entries, found, strict=True)):
        for chart in _drawings(stream, int.from_bytes(entry[:4], "little"), sheet):
            from dochan.office_binary.xls_chart import parse_chart_substreams  # slow to load

            cells = cells or [_by_place(each) for each in found]
            own = {book._supbook_locals_inx}
            decoded = parse_chart_substreams(
                chart, cells, book._externsheet_info, number, internal_supbooks=own, category_start=1
            )
            old_charts.add_chart(sheet.beside, decoded)
    return found


def _worksheet(book: Any, stored: Any) -> Sheet:
    sheet = Sheet(stored.name, bool(stored.visibility))
    for row in range(stored.nrows):
        cells = [_displayed(book, stored, row, column, sheet) for column in range(stored.row_len(row))]
        if any(cells):
            sheet.rows[row + 1] = cells
    sheet.merges = [
        Merge(top + 1, left, below, beyond - 1) for top, below, left, beyond in stored.merged_cells
    ]
    return sheet


def _by_place(sheet: Sheet) -> dict[tuple[int, int], str]:
    return {(row - 1, column): text for row, cells in sheet.rows.items() for column, text in enumerate(cells)}


def _displayed(book: Any, stored: Any, row: int, column: int, sheet: Sheet) -> str:
    cell = stored.cell(row, column)
    if cell.value == "":
        return ""
    style = book.xf_list[cell.xf_index]
    if cell.ctype in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
        own = book.format_map.get(style.format_key)
        text = displayed(
            cell.value, (own and own.format_str) or built_in_format(style.format_key), bool(book.datemode)
        )
    elif cell.ctype == xlrd.XL_CELL_BOOLEAN:
        text = str(bool(cell.value)).upper()
    else:
        text = (
            xlrd.error_text_from_code.get(cell.value, "#N/A")
            if cell.ctype == xlrd.XL_CELL_ERROR
            else cell.value
        )
    runs = [(0, style.font_index), *stored.rich_text_runlist_map.get((row, column), []), (len(text), 0)]
    pieces = []
    for (start, number), (end, _) in pairwise(runs):
        font = book.font_list[number]
        drawn = symbols.as_drawn(text[start:end], font.name)
        if not font.struck_out:
            pieces.append(shifted(drawn, _SHIFTS.get(font.escapement, "")))
        elif drawn.strip():
            sheet.left_out.append((LeftOut.STRUCK_TEXT, cell_name(row + 1, column)))
    return "".join(pieces)


def _drawings(stream: bytes, start: int, sheet: Sheet) -> Iterator[bytes]:
    """Adds what floats over a sheet's cells, which xlrd passes over. Yields the records of each chart."""
    begun: list[tuple[int, int]] = []  # where, and what
    kind, mark, unread = 0, "", 0
    for at, record, body in _records(stream, start):
        if record == _BEGIN:
            begun.append((at, body[2]))
        elif record == _END:
            first, what = begun.pop()
            if what == _CHART:
                yield stream[first : at + 4]
            if not begun:
                return
        elif record == _OBJECT:
            kind, mark = body[4], ""
            sheet.left_out += [(_LEFT_OUT[kind], "")] if kind in _LEFT_OUT else []
            if kind in _CHECK_BOXES:
                is_on = any(state in body for state in (b"\x12\0\x08\0\x01", b"\x0a\0\x0c\0\x01"))
                mark = f"{symbols.CHECKED if is_on else symbols.UNCHECKED} "
        elif record == _OBJECT_TEXT and kind not in _LEFT_OUT:
            (unread,) = struct.unpack_from("<H", body, 10)
            trees.add(sheet.beside, "p", mark)
        elif record == _CONTINUE and unread > 0:
            trees.add_text(
                sheet.beside[-1], body[1:].decode("utf-16-le" if body[0] else "latin-1", "replace")
            )
            unread -= (len(body) - 1) // (2 if body[0] else 1)


def _records(stream: bytes, at: int = 0) -> Iterator[tuple[int, int, bytes]]:
    """Each one's place, kind and content."""
    while at + 4 <= len(stream):
        record, size = struct.unpack_from("<HH", stream, at)
        yield at, record, stream[at + 4 : at + 4 + size]
        at += 4 + size
