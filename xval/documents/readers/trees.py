"""Builds the HTML trees that documents are turned into. `markup.write` says how they are read."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from lxml import etree, html

from xval.core.source import LeftOut

LABEL = "data-label"  # an automatic number or bullet, which is drawn before the element's text
LEFT_OUT = "data-left-out"

# lxml.html would look each element's class up in Python, to give forms their own.
_ELEMENTS = etree.HTMLParser()
_ELEMENTS.set_element_class_lookup(etree.ElementDefaultClassLookup(html.HtmlElement))
_LONGEST_PIECE = 5_000
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff\ud800-\udfff]")
_PAGE_WORDS = re.compile(r"(?:\W|\d{1,3}(?!\d)|page|of|쪽|페이지)*+", re.IGNORECASE)


class Item(NamedTuple):
    """A paragraph's place in an automatic list."""

    label: str  # such as "12.3", "(b)" or "•"
    depth: int
    is_numbered: bool


def new_tree() -> Any:
    return _ELEMENTS.makeelement("body")


def add(parent: Any, tag: str, text: str = "", **attributes: str) -> Any:
    element = etree.SubElement(parent, tag, {name: _storable(value) for name, value in attributes.items()})
    if text:
        element.text = _storable(text) or None
    return element


def add_text(parent: Any, text: str, link: str = "", shift: str = "") -> None:
    """Appends running text, which joins the text before it where that has the same link. `shift` is "sup" or "sub"."""
    for tag in filter(None, (link and "a", shift)):
        last = next(parent.iterchildren(reversed=True), None)
        attributes = {"href": link} if tag == "a" else {}
        joins = last is not None and (last.tag, dict(last.attrib), last.tail) == (tag, attributes, None)
        parent = last if joins else add(parent, tag, **attributes)
    for number, line in enumerate(text.split("\n")):
        last = add(parent, "br") if number else next(parent.iterchildren(reversed=True), None)
        if len((parent.text if last is None else last.tail) or "") > _LONGEST_PIECE:
            last = add(parent, "span")  # or each run of a huge paragraph would copy all before it
        if last is None:
            parent.text = (parent.text or "") + _storable(line)
        elif line:
            last.tail = (last.tail or "") + _storable(line)


def shift_of(rise: float) -> str:
    """The tag for text that is moved up, or down, from its line."""
    return "sup" if rise > 0 else "sub" if rise < 0 else ""


def add_table(parent: Any, rows: Iterable[Iterable[str]]) -> None:
    table = add(parent, "table")
    for cells in rows:
        row = add(table, "tr")
        for text in cells:
            add(row, "td", text)


def set_label(element: Any, label: str) -> None:
    if label := _storable(label).strip():
        element.set(LABEL, label)


def add_paragraph(parent: Any, heading_level: int, item: Item | None) -> Any:
    """A heading, a list item or a plain paragraph. Once it has its text, call `label_paragraph`."""
    if item and not heading_level:
        return add_item(parent, item.depth, item.is_numbered)
    return add(parent, f"h{heading_level}" if heading_level else "p")


def label_paragraph(element: Any, item: Item | None) -> None:
    """A number without text counts only in a table, where it may be the number of its row."""
    if item is None:
        return
    is_row_number = (
        item.is_numbered and not len(element) and next(element.iterancestors("td", "th"), None) is not None
    )
    if is_row_number or element.text_content().strip():
        set_label(element, item.label)


def add_item(parent: Any, depth: int, is_numbered: bool) -> Any:
    """A list item at that depth, in the list that `parent` ends with or in a new one."""
    for level in range(depth + 1):
        items: Any = next(parent.iterchildren(reversed=True), None)
        is_new = items is None or items.tag not in ("ul", "ol")
        if is_new or (level == depth and (items.tag == "ol") != is_numbered):
            items = add(parent, "ol" if is_numbered else "ul")
        if is_new or level == depth:
            break
        parent = next(items.iterchildren(reversed=True))
    return add(items, "li")


def add_note_reference(parent: Any, name: str, mark: str) -> None:
    add(parent, "a", mark, role="doc-noteref", href=f"#{name}")


def add_note(root: Any, name: str, mark: str) -> Any:
    """The element for a note's paragraphs. A reviewer's comment has no mark."""
    note = add(root, "aside", role="doc-footnote" if mark else "comment", id=name)
    set_label(note, mark)
    return note


def leave_out(parent: Any, kind: LeftOut, name: str = "") -> None:
    """Records something that the document shows here, and that is not read."""
    add(parent, "span", **{LEFT_OUT: kind.value, "title": name})


def leave_out_words(parent: Any, kind: LeftOut) -> None:
    """Like `leave_out`, but words that follow each other count once."""
    last = next(parent.iterchildren(reversed=True), None)
    if last is None or last.get(LEFT_OUT) != kind or last.tail:
        leave_out(parent, kind)


def drop_repeated_margins(root: Any) -> None:
    """Keeps each line of the page headers and footers once, and none that only numbers the page."""
    seen = set()
    for line in root.xpath("(header | footer)/*"):
        text = text_of(line)
        if text in seen or _PAGE_WORDS.fullmatch(text):
            line.drop_tree()
        seen.add(text)


def text_of(element: Any) -> str:
    """Its words on one line."""
    pieces = (piece if isinstance(piece, str) else " " for piece in element.xpath(".//text() | .//br"))
    return " ".join("".join(pieces).split())


def _storable(text: str) -> str:
    return text if text.isprintable() else _NOT_IN_XML.sub("", text)
