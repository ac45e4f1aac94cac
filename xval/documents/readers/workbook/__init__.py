"""Excel workbooks, with cells as they are displayed: 12.5%, not 0.125."""

from collections.abc import Iterator

from xval.core.source import LeftOut, Source
from xval.documents.grid import fill_merged
from xval.documents.layout import Layout
from xval.documents.readers import markup
from xval.documents.readers.office.package import Part, R
from xval.documents.readers.workbook.cells import Cells, Sheet
from xval.documents.readers.workbook.overlays import add_check_boxes, overlays


def read(data: bytes) -> Source:
    layout = Layout()
    for title, part, sheet in _sheets(data):
        layout.new_page()
        if sheet is None:
            layout.leave_out(LeftOut.HIDDEN_PARTS, title)
            continue
        layout.heading(title)
        add_check_boxes(sheet.rows, part)
        unsure_rows = fill_merged(sheet.rows, sheet.merges)
        layout.sheet(sorted(sheet.rows.items()), unsure_rows)
        for kind, place in sheet.left_out:
            layout.leave_out(kind, f"{title}!{place}")
        markup.write(layout, overlays(part, sheet.margins))
    return layout.source(page_unit="sheet")


def sheets(data: bytes) -> Iterator[tuple[str, Iterator[tuple[int, list[str]]]]]:
    """Each sheet's name and numbered rows. A hidden sheet has neither."""
    for title, _, sheet in _sheets(data):
        yield (title, iter(sorted(sheet.rows.items()))) if sheet else ("", iter(()))


def _sheets(data: bytes) -> Iterator[tuple[str, Part, Sheet | None]]:
    book = Part.main(data, "xl/workbook.xml")
    cells = Cells(book)
    for entry in book.root.iterfind("{*}sheets/{*}sheet"):
        part = book.linked(entry.get(f"{R}id"))
        is_visible = entry.get("state", "visible") == "visible"
        yield entry.get("name", "").strip() or "Sheet", part, cells.sheet(part) if is_visible else None
