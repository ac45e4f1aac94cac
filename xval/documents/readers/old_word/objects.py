"""The charts and worksheets that are embedded in a .doc file."""

from contextlib import suppress
from typing import Any

from xval.core.source import LeftOut
from xval.documents.grid import fill_merged
from xval.documents.readers import trees


def add_object(parent: Any, file: Any, number: int) -> None:
    """Adds what the document shows of it. Any other object, or a damaged one, is named as left out."""

    def stream(name: str) -> bytes:
        path = ["ObjectPool", f"_{number}", name]
        return bytes(file.openstream(path).read()) if file.exists(path) else b""

    shown = trees.new_tree()
    with suppress(Exception):  # each parser fails in its own way, and the document around it is sound
        _add_shown(shown, stream("\x01CompObj"), stream("Workbook"), stream("package_stream"))
        parent.extend(shown)
    if not len(parent):
        trees.leave_out(parent, LeftOut.EMBEDDED_FILES)


def _add_shown(parent: Any, kind: bytes, workbook: bytes, open_document: bytes) -> None:
    # These are slow to load, and most documents embed nothing.
    from dochan.office_binary.ole_objects import parse_embedded_chart

    from xval.documents.readers import old_charts, old_workbook
    from xval.documents.readers.open_document.content import Content, Place
    from xval.documents.readers.open_document.package import Package

    if b"MSGraph." in kind:
        old_charts.add_chart(parent, parse_embedded_chart(workbook, [], graph=True))
    elif workbook:
        sheet = old_workbook.shown_sheet(workbook)
        shares_a_figure = fill_merged(sheet.rows, sheet.merges)
        if not shares_a_figure:  # which a tree cannot mark as unsure
            trees.add_table(parent, [cells for _, cells in sorted(sheet.rows.items())])
            parent.extend(sheet.beside)
            for left_out, cell in sheet.left_out:
                trees.leave_out(parent, left_out, cell)
    elif open_document and (package := Package(open_document)).body.tag.endswith("}chart"):
        Content(package).write(package.body, Place(parent))
