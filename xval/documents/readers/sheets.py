"""A workbook's sheets, however they were stored, and the source that they make."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from xval.core.places import BESIDE_ROWS
from xval.core.source import LeftOut, Source
from xval.documents.grid import Merge, fill_merged
from xval.documents.layout import Layout
from xval.documents.readers import markup, trees


@dataclass
class Sheet:
    name: str
    is_hidden: bool = False
    rows: dict[int, list[str]] = field(default_factory=dict)  # by their numbers, from 1
    merges: list[Merge] = field(default_factory=list)
    unsure_rows: set[int] = field(default_factory=set)
    beside: Any = field(default_factory=trees.new_tree)  # text boxes, charts, and page headers and footers
    left_out: list[tuple[LeftOut, str]] = field(
        default_factory=list
    )  # each with its cell, where that is known


def cell_name(row: int, column: int) -> str:
    """Such as B3. Rows count from 1, and columns from 0."""
    letters = ""
    while column >= 0:
        column, letters = column // 26 - 1, chr(ord("A") + column % 26) + letters
    return f"{letters}{row}"


def source_of(sheets: Iterable[Sheet]) -> Source:
    layout = Layout()
    for sheet in sheets:
        layout.new_page()
        if sheet.is_hidden:
            layout.leave_out(LeftOut.HIDDEN_PARTS, sheet.name)
            continue
        layout.heading(sheet.name.strip() or "Sheet")
        unsure = fill_merged(sheet.rows, sheet.merges) | sheet.unsure_rows
        layout.sheet(sorted(sheet.rows.items()), unsure)
        for kind, cell in sheet.left_out:
            layout.leave_out(kind, f"{sheet.name}!{cell}" if cell else "")
        if sheet.beside.text_content().strip():
            layout.paragraph(BESIDE_ROWS)
        markup.write(layout, sheet.beside)
    return layout.source(page_unit="sheet")
