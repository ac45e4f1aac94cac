"""A workbook's sheets, however they were stored, and the source that they make."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from xval.core.places import BESIDE_ROWS
from xval.core.source import LeftOut, Source
from xval.documents.grid import Merge, fill_merged
from xval.documents.layout import Layout


@dataclass
class Sheet:
    name: str
    is_hidden: bool = False
    rows: dict[int, list[str]] = field(default_factory=dict)  # by their numbers, from 1
    merges: list[Merge] = field(default_factory=list)
    text_boxes: list[str] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)


def source_of(sheets: Iterable[Sheet]) -> Source:
    layout = Layout()
    for sheet in sheets:
        layout.new_page()
        if sheet.is_hidden:
            layout.leave_out(LeftOut.HIDDEN_PARTS, sheet.name)
            continue
        layout.heading(sheet.name.strip() or "Sheet")
        unsure = fill_merged(sheet.rows, sheet.merges)
        layout.sheet(sheet.rows.items(), unsure)
        if boxes := [text for text in sheet.text_boxes if text.strip()]:
            layout.paragraph("\n\n".join([BESIDE_ROWS, *boxes]))
        for kind in sheet.left_out:
            layout.leave_out(kind)
    return layout.source(page_unit="sheet")


def rows_of(sheets: Iterable[Sheet]) -> Iterator[tuple[str, Iterable[tuple[int, list[str]]]]]:
    """Each visible sheet's name and numbered rows."""
    return ((sheet.name, sheet.rows.items()) for sheet in sheets if not sheet.is_hidden)
