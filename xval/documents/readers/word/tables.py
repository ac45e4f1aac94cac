"""Word's tables as HTML tables."""

from collections.abc import Callable
from typing import Any

from xval.documents.readers import trees
from xval.documents.readers.office.package import is_on
from xval.documents.readers.word.styles import W, value_of


def add_table(parent: Any, table: Any, add_blocks: Callable[[Any, Any], None]) -> None:
    element = trees.add(parent, "table")
    above: dict[int, Any] = {}  # the cells of the row before, by their first column
    for row in table.iterchildren(f"{W}tr"):
        cells, own, last = trees.add(element, "tr"), {}, None
        tag = "th" if is_on(value_of(row, "trPr", "tblHeader")) else "td"
        if column := int(value_of(row, "trPr", "gridBefore") or 0):
            trees.add(cells, tag, colspan=str(column))
        for cell in row.iterchildren(f"{W}tc"):
            width = int(value_of(cell, "tcPr", "gridSpan") or 1)
            if _continues(cell, "vMerge") and column in above:
                last = own[column] = above[column]
                _widen(last, "rowspan", 1)
            elif _continues(cell, "hMerge") and last is not None:
                if last.getparent() is cells:
                    _widen(last, "colspan", width)
            else:
                last = own[column] = trees.add(cells, tag, colspan=str(width))
                add_blocks(last, cell)
            column += width
        above = own


def _continues(cell: Any, merge: str) -> bool:
    return value_of(cell, "tcPr", merge) not in (None, "restart")


def _widen(cell: Any, span: str, by: int) -> None:
    cell.set(span, str(int(cell.get(span, 1)) + by))
