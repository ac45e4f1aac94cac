"""Excel workbooks, with cells as they are displayed: 12.5%, not 0.125."""

from collections.abc import Iterator

from xval.core.source import Source
from xval.documents.readers.office.package import Part, R
from xval.documents.readers.sheets import Sheet, source_of
from xval.documents.readers.workbook.cells import Cells
from xval.documents.readers.workbook.overlays import add_check_boxes, overlays


def read(data: bytes) -> Source:
    return source_of(sheets(data, with_overlays=True))


def sheets(data: bytes, with_overlays: bool = False) -> Iterator[Sheet]:
    book = Part.main(data, "xl/workbook.xml")
    cells = Cells(book)
    for entry in book.root.iterfind("{*}sheets/{*}sheet"):
        sheet = Sheet(entry.get("name", "").strip() or "Sheet", entry.get("state", "visible") != "visible")
        if not sheet.is_hidden:
            stored = cells.sheet(part := book.linked(entry.get(f"{R}id")))
            sheet.rows, sheet.merges, sheet.left_out = stored.rows, stored.merges, stored.left_out
            sheet.unsure_rows = stored.maybe_struck
            if with_overlays:
                add_check_boxes(sheet.rows, part)
                sheet.beside = overlays(part, stored.margins)
        yield sheet
