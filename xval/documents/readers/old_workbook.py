"""Workbooks of Excel 97 to 2003 (.xls), with cells as they are displayed: 12.5%, not 0.125."""

import struct
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import olefile
import xlrd

from xval.core.errors import InputError
from xval.core.source import LeftOut, Source
from xval.documents.formats import PASSWORD
from xval.documents.grid import Merge
from xval.documents.layout import raised
from xval.documents.readers import symbols, trees
from xval.documents.readers.cell_formats import built_in_format, displayed
from xval.documents.readers.sheets import Sheet, source_of

_BEGIN, _END, _OBJECT, _OBJECT_TEXT, _CONTINUE = 0x809, 0x0A, 0x5D, 0x1B6, 0x3C  # kinds of record
_LEFT_OUT = {5: LeftOut.CHARTS, 8: LeftOut.PICTURES, 25: LeftOut.COMMENTS}  # by the kind of object
_CHECK_BOXES = (11, 12)
_WORKSHEET = 0x10


def read(data: bytes) -> Source:
    return source_of(sheets(data))


def sheets(data: bytes) -> Iterator[Sheet]:
    try:
        book = xlrd.open_workbook(file_contents=data, formatting_info=True, ragged_rows=True)
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise InputError(PASSWORD) from None
        raise
    drawings = _drawings(data)
    for number, stored in enumerate(book.sheets()):
        sheet = drawings[number] if number < len(drawings) else Sheet("")
        sheet.name, sheet.is_hidden = stored.name, bool(stored.visibility)
        for row in range(stored.nrows):
            cells = [_displayed(book, stored, row, column, sheet) for column in range(stored.row_len(row))]
            if any(cells):
                sheet.rows[row + 1] = cells
        sheet.merges = [
            Merge(top + 1, left, below, beyond - 1) for top, below, left, beyond in stored.merged_cells
        ]
        yield sheet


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
            pieces.append(raised(drawn) if font.escapement == 1 else drawn)
        elif drawn.strip():
            sheet.left_out.append((LeftOut.STRUCK_TEXT, xlrd.cellname(row, column)))
    return "".join(pieces)


def _drawings(data: bytes) -> list[Sheet]:
    """What floats over each worksheet's cells, which xlrd passes over."""
    file = olefile.OleFileIO(data)
    found: list[Sheet] = []
    depth, kind, mark, unread = 0, 0, "", 0
    for record, body in _records(file.openstream("Workbook").read() if file.exists("Workbook") else b""):
        depth += (record == _BEGIN) - (record == _END)
        if record == _BEGIN and depth == 1 and body[2] == _WORKSHEET:
            found.append(Sheet(""))
        elif not found or depth != 1:
            continue
        elif record == _OBJECT:
            kind, mark = body[4], ""
            found[-1].left_out += [(_LEFT_OUT[kind], "")] if kind in _LEFT_OUT else []
            if kind in _CHECK_BOXES:
                is_on = any(state in body for state in (b"\x12\0\x08\0\x01", b"\x0a\0\x0c\0\x01"))
                mark = f"{symbols.CHECKED if is_on else symbols.UNCHECKED} "
        elif record == _OBJECT_TEXT and kind not in _LEFT_OUT:
            (unread,) = struct.unpack_from("<H", body, 10)
            trees.add(found[-1].beside, "p", mark)
        elif record == _CONTINUE and unread > 0:
            text = body[1:].decode("utf-16-le" if body[0] else "latin-1", "replace")
            trees.add_text(found[-1].beside[-1], text)
            unread -= (len(body) - 1) // (2 if body[0] else 1)
    return found


def _records(stream: bytes) -> Iterator[tuple[int, bytes]]:
    at = 0
    while at + 4 <= len(stream):
        record, size = struct.unpack_from("<HH", stream, at)
        at += 4 + size
        yield record, stream[at - size : at]
