"""Writes an HTML tree into a layout. Web pages, Word and Hangul documents and slides all arrive as one."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from xval.core.source import LeftOut
from xval.documents.grid import Grid, Spanning, grid_of
from xval.documents.layout import Layout, one_line, shifted
from xval.documents.readers.trees import LABEL, LEFT_OUT

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_BLOCKS = {
    *HEADINGS,
    *("address", "article", "aside", "blockquote", "body", "center", "details", "div", "fieldset", "figure"),
    *("figcaption", "footer", "form", "header", "hr", "legend", "main", "nav", "p", "pre", "section"),
    *("summary", "dd", "dl", "dt", "li", "ol", "ul"),
    *("table", "caption", "tbody", "td", "tfoot", "th", "thead", "tr"),
}
_WIDEST_SPAN = 100
_HOLDS_PAGE = (
    "self::*[.//h1 or .//h2][string-length(normalize-space()) > 1000]"
    " | .//td[count(p) > 8 or .//table][string-length(normalize-space()) > 1000]"
)
_MOST_FRAME_ROWS = 5


def write(layout: Layout, root: Any) -> None:
    """Writes the tree's text, with each `LABEL` before its element, and records what is marked `LEFT_OUT`."""
    for element in root.xpath(f".//*[@{LEFT_OUT}]"):
        layout.leave_out(LeftOut(element.get(LEFT_OUT)), element.get("title", ""))
    for element in root.xpath(f".//*[@{LABEL}]"):
        label = element.attrib.pop(LABEL)
        while not (element.text or "").strip() and len(element) and element[0].tag in ("p", "div", *HEADINGS):
            element = element[0]
        element.text = f"{label} {element.text or ''}"
    _write(layout, root)


def is_block(element: Any) -> bool:
    return element.tag in _BLOCKS


def as_typed(element: Any) -> str:
    """Its text with all its spaces and lines."""
    return _text(element, keeps_lines=True)


def grid(table: Any) -> list[list[str]]:
    """The table's cells as a rectangle, with merged labels repeated."""
    return _grid(_rows(table)).rows


def _write(layout: Layout, root: Any) -> None:
    if not len(root):  # as most paragraphs are
        return layout.paragraph(_single_spaced(_unwrapped(root.text or "")))
    for is_text, pieces in groupby(_pieces(root), lambda piece: isinstance(piece, str)):
        if is_text:
            layout.paragraph("\n".join(map(_single_spaced, "".join(pieces).split("\n"))))
            continue
        for block in pieces:
            if block.tag in HEADINGS:
                layout.heading(_text(block))
            elif block.tag == "pre":
                layout.paragraph(as_typed(block))
            elif block.tag == "table" and holds_data(block):
                _write_table(layout, block)
            else:
                _write(layout, block)


def _pieces(element: Any, keeps_lines: bool = False) -> Iterator[Any]:
    """The element's running text, interrupted by its blocks."""
    if element.text:
        yield element.text if keeps_lines else _unwrapped(element.text)
    for child in element:
        tag = child.tag
        if tag in _BLOCKS:
            yield child
        elif tag == "br":
            yield "\n"
        elif tag in ("sup", "sub") and not any(map(is_block, child.iter())):
            yield shifted(_text(child), tag)
        elif isinstance(tag, str):
            yield from _pieces(child, keeps_lines)
        if child.tail:
            yield child.tail if keeps_lines else _unwrapped(child.tail)


def _single_spaced(line: str) -> str:
    return " ".join(filter(None, line.split(" ")))


def _unwrapped(text: str) -> str:
    return text.replace("\n", " ").replace("\r", " ").replace("\t", " ")


def _text(element: Any, keeps_lines: bool = False) -> str:
    if element.tag == "table":  # within a cell, and too small for a grid of its own
        return "; ".join(
            filter(None, (_text(cell).strip() for row in _rows(element) for cell in _cells(row)))
        )
    pieces = _pieces(element, keeps_lines)
    return "".join(
        piece if isinstance(piece, str) else f"\n{_text(piece, keeps_lines)}\n" for piece in pieces
    )


def _write_table(layout: Layout, table: Any) -> None:
    """A table within a cell follows the outer one, under the label of its row, so that both keep their grids."""
    rows = _rows(table)
    inner = [(number, found) for number, row in enumerate(rows) for found in _take_inner_tables(row)]
    for caption in table.xpath("caption | p | div[not(.//tr)]"):
        layout.paragraph(one_line(_text(caption)))
    outer = _grid(rows)
    layout.table(outer.rows, outer.unsure_rows)
    for number, found in inner:
        layout.paragraph(outer.rows[number][0][:200])
        _write_table(layout, found)


def _take_inner_tables(holder: Any) -> Iterator[Any]:
    while (table := next(filter(_is_grid, holder.iterdescendants("table")), None)) is not None:
        table.tail = f" {table.tail or ''}"
        table.drop_tree()
        yield table


def _is_grid(table: Any) -> bool:
    return sum(len(_cells(row)) > 1 for row in _rows(table)) > 1


def _rows(table: Any) -> list[Any]:
    """In the order in which a browser shows them."""
    rows = [row for row in table.iter("tr") if next(row.iterancestors("table")) is table]
    return sorted(rows, key=lambda row: {"thead": -1, "tfoot": 1}.get(row.getparent().tag, 0))


def _cells(row: Any) -> list[Any]:
    return list(row.iterchildren("td", "th"))


def holds_data(table: Any) -> bool:
    """Other tables only lay out the page, and their paragraphs must stay apart."""
    divided = sum(len(_cells(row)) > 1 for row in _rows(table))
    if divided == 0 or (divided == 1 and table.xpath(".//h1 | .//h2")):
        return False
    return divided > _MOST_FRAME_ROWS or not table.xpath(_HOLDS_PAGE)


def _grid(rows: list[Any]) -> Grid:
    listed = []
    for _, group in groupby(rows, lambda row: row.getparent()):  # no cell reaches out of the head or the body
        section = list(group)
        for number, row in enumerate(section):
            rest = len(section) - number
            listed.append(
                [
                    Spanning(
                        one_line(_text(cell)),
                        min(_span(cell, "rowspan") or rest, rest),
                        min(_span(cell, "colspan") or 1, _WIDEST_SPAN),
                    )
                    for cell in _cells(row)
                ]
            )
    return grid_of(listed)


def _span(cell: Any, attribute: str) -> int:
    value = cell.get(attribute, "").strip()
    return int(value[:6]) if value.isdecimal() else 1
