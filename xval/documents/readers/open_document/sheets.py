"""OpenDocument spreadsheets (.ods), which store each cell as it is displayed."""

import re
from collections.abc import Iterator
from typing import Any

from xval.core.source import LeftOut, Source
from xval.documents.grid import Merge
from xval.documents.layout import require_short_enough
from xval.documents.readers import markup, trees
from xval.documents.readers.open_document.content import Content, Place, rows_of
from xval.documents.readers.open_document.package import Look, Package, attribute, count, named, tag_of
from xval.documents.readers.sheets import Sheet, cell_name, source_of

_WIDEST = 16_384


def read(data: bytes) -> Source:
    return source_of(sheets(data))


def sheets(data: bytes) -> Iterator[Sheet]:
    return _Reader(data).sheets()


class _Reader:
    def __init__(self, data: bytes) -> None:
        self._package = Package(data)
        self._content = Content(self._package)
        self._size = 0

    def sheets(self) -> Iterator[Sheet]:
        for table in self._package.body.iterchildren(named("table:table")):
            is_hidden = (
                self._package.setting("table", attribute(table, "table:style-name"), "table:display")
                == "false"
            )
            sheet = Sheet(attribute(table, "table:name"), is_hidden)
            if not is_hidden:
                self._fill(sheet, table)
            yield sheet

    def _fill(self, sheet: Sheet, table: Any) -> None:
        column_styles: list[str] = []
        for column in table.iter(named("table:table-column")):
            repeats = min(count(column, "table:number-columns-repeated"), _WIDEST - len(column_styles))
            column_styles += [attribute(column, "table:default-cell-style-name")] * repeats
        number = 1
        for shapes in table.iterchildren(named("table:shapes")):
            self._content.write(shapes, Place(sheet.beside))
        for row in rows_of(table):
            repeats = count(row, "table:number-rows-repeated")
            if cells := self._cells(row, number, column_styles, sheet):
                self._size += repeats * (len(cells) + sum(map(len, cells)))
                require_short_enough(self._size)
                sheet.rows |= {number + step: list(cells) for step in range(repeats)}
            number += repeats

    def _cells(self, row: Any, number: int, column_styles: list[str], sheet: Sheet) -> list[str]:
        cells: list[str] = []
        column = 0
        for cell in row:
            repeats, root = (
                min(count(cell, "table:number-columns-repeated"), _WIDEST - column),
                trees.new_tree(),
            )
            style = attribute(cell, "table:style-name") or "".join(column_styles[column : column + 1])
            for child in cell:
                place = Place(root, self._package.look(Look(), "table-cell", style))
                self._content.write_whole(child, place if tag_of(child) == "text:p" else Place(sheet.beside))
            sheet.left_out += [
                (LeftOut(each.get(trees.LEFT_OUT)), cell_name(number, column))
                for each in root.iter("span")
                if each.get(trees.LEFT_OUT)
            ]
            text = "\n".join(map(markup.as_typed, root))
            if text.strip() and tag_of(cell) == "table:table-cell":
                if re.match(r"\d\d?[/.-]\d\d?[/.-]\d+$", text):  # the order of day and month is the saver's
                    text = attribute(cell, "office:date-value")[:10] or text
                cells += [""] * (column - len(cells)) + [text] * repeats
                rows, columns = (count(cell, f"table:number-{what}-spanned") for what in ("rows", "columns"))
                if rows * columns > 1:
                    sheet.merges.append(
                        Merge(number, column, number + rows - 1, min(column + columns, _WIDEST) - 1)
                    )
            column += repeats
        return cells
