"""Writes an HTML tree into a layout. Word documents and web pages both arrive as one."""

import re
from collections.abc import Iterator
from typing import Any

from xval.documents.layout import Layout, raised

_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_BLOCK = re.compile(
    "h[1-6]|address|article|aside|blockquote|body|caption|center|dd|details|div|dl|dt|fieldset|figcaption"
    "|figure|footer|form|header|hr|li|main|ol|p|pre|section|summary|table|tbody|td|tfoot|th|thead|tr|ul"
)
_SPACES = re.compile(r"[ \t\r\n]+")
_WIDEST_SPAN = 100


def write(layout: Layout, root: Any) -> None:
    for item in root.xpath(".//*[@data-label]"):
        first = item[0] if len(item) and is_block(item[0]) and not (item.text or "").strip() else item
        first.text = f"{item.attrib.pop('data-label')} {first.text or ''}"
    _write(layout, root)


def _write(layout: Layout, root: Any) -> None:
    words: list[str] = []
    for piece in [*_pieces(root), None]:
        if isinstance(piece, str):
            words.append(piece)
            continue
        layout.paragraph(re.sub(" *\n *", "\n", re.sub(" {2,}", " ", "".join(words))))
        words.clear()
        if piece is None:
            continue
        if piece.tag in _HEADINGS:
            layout.heading(_text(piece))
        elif piece.tag == "pre":
            layout.paragraph("".join(piece.itertext()))
        elif piece.tag == "table" and _holds_data(piece):
            for caption in piece.iterchildren("caption"):
                layout.paragraph(_text(caption))
            layout.table(_grid(piece))
        else:
            _write(layout, piece)


def is_block(element: Any) -> bool:
    return isinstance(element.tag, str) and bool(_BLOCK.fullmatch(element.tag))


def _pieces(element: Any) -> Iterator[Any]:
    """The element's running text, interrupted by its blocks."""
    yield _SPACES.sub(" ", element.text or "")
    for child in element:
        if is_block(child):
            yield child
        elif child.tag == "br":
            yield "\n"
        elif child.tag == "sup":
            yield raised(_text(child))
        elif isinstance(child.tag, str):
            yield from _pieces(child)
        yield _SPACES.sub(" ", child.tail or "")


def _text(element: Any) -> str:
    return "".join(piece if isinstance(piece, str) else f" {_text(piece)} " for piece in _pieces(element))


def _rows(table: Any) -> list[list[Any]]:
    return [list(row.iterchildren("td", "th")) for row in table.xpath("tr | */tr")]


def _holds_data(table: Any) -> bool:
    """Other tables only lay out the page, and their paragraphs must stay apart."""
    rows = _rows(table)
    frames = ".//h1 | .//h2 | .//td[count(p) > 8 or .//table][string-length(normalize-space()) > 1000]"
    return any(len(row) > 1 for row in rows) and not table.xpath(frames)


def _grid(table: Any) -> list[list[str]]:
    """A cell that spans rows is repeated in each, so that every row can be read alone."""
    grid: list[dict[int, str]] = [{} for _ in _rows(table)]
    for number, row in enumerate(_rows(table)):
        column = 0
        for cell in row:
            while column in grid[number]:
                column += 1
            text, width = _text(cell), _span(cell, "colspan")
            for cells in grid[number : number + _span(cell, "rowspan")]:
                cells.update({column + step: "" if step else text for step in range(width)})
    return [[cells.get(column, "") for column in range(max(cells, default=-1) + 1)] for cells in grid]


def _span(cell: Any, attribute: str) -> int:
    value = cell.get(attribute, "").strip()
    return max(1, min(int(value), _WIDEST_SPAN)) if value.isdecimal() else 1
