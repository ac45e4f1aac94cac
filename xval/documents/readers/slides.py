"""PowerPoint presentations, with speaker's notes. Hidden slides and comments stay out."""

from typing import Any

import office_oxide

from xval.core.source import Source
from xval.documents.layout import Layout, raised

_COMMENTS = ("endnote", "footnote")  # how the library labels reviewers' comments


def read(data: bytes) -> Source:
    layout = Layout()
    unread = []
    for number, slide in enumerate(office_oxide.Document.from_bytes(data, "pptx").to_ir()["sections"], 1):
        layout.new_page()
        if slide.get("hidden"):
            continue
        if not _text({"content": slide["elements"]}).strip():
            unread.append(number)
        for element in [*slide["elements"], *slide.get("speaker_notes", [])]:
            _write(layout, element)
    return layout.source(page_unit="slide", unread_pages=tuple(unread))


def _write(layout: Layout, element: dict[str, Any]) -> None:
    kind = element.get("type")
    if kind == "heading":
        layout.heading(_text(element))
    elif kind == "paragraph":
        layout.paragraph(_text(element))
    elif kind == "table":
        layout.table([[text for cell in row["cells"] for text in _spread(cell)] for row in element["rows"]])
    else:
        for child in _children(element):
            _write(layout, child)


def _spread(cell: dict[str, Any]) -> list[str]:
    return [_text(cell), *[""] * (cell.get("col_span", 1) - 1)]


def _text(element: dict[str, Any]) -> str:
    kind = element.get("type")
    if kind == "text":
        return (
            raised(element["text"])
            if element.get("vertical_align") == "superscript"
            else str(element["text"])
        )
    if kind == "line_break":
        return "\n"
    return ("" if kind in ("paragraph", "heading") else "\n").join(map(_text, _children(element)))


def _children(element: dict[str, Any]) -> list[dict[str, Any]]:
    if element.get("type") in _COMMENTS:
        return []
    children = [child for key in ("content", "items", "rows", "cells") for child in element.get(key) or []]
    return [*children, element["nested"]] if element.get("nested") else children
