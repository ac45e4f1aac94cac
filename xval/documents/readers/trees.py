"""Builds the HTML trees that documents are turned into. `markup.write` says how they are read."""

import re
from typing import Any

from lxml import etree, html

from xval.core.source import LeftOut

LABEL = "data-label"  # an automatic number or bullet, which is drawn before the element's text
LEFT_OUT = "data-left-out"

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff\ud800-\udfff]")


def new_tree() -> Any:
    return html.Element("body")


def add(parent: Any, tag: str, text: str = "", **attributes: str) -> Any:
    element = etree.SubElement(parent, tag, {name: _storable(value) for name, value in attributes.items()})
    element.text = _storable(text) or None
    return element


def add_text(parent: Any, text: str, link: str = "", is_raised: bool = False) -> None:
    """Appends running text, which joins the text before it where that has the same link."""
    for tag, is_wanted in (("a", bool(link)), ("sup", is_raised)):
        if is_wanted:
            last = next(parent.iterchildren(reversed=True), None)
            attributes = {"href": link} if tag == "a" else {}
            joins = last is not None and (last.tag, dict(last.attrib), last.tail) == (tag, attributes, None)
            parent = last if joins else add(parent, tag, **attributes)
    for number, line in enumerate(text.split("\n")):
        last = add(parent, "br") if number else next(parent.iterchildren(reversed=True), None)
        if last is None:
            parent.text = (parent.text or "") + _storable(line)
        elif line:
            last.tail = (last.tail or "") + _storable(line)


def set_label(element: Any, label: str) -> None:
    if label := _storable(label).strip():
        element.set(LABEL, label)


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


def _storable(text: str) -> str:
    return _NOT_IN_XML.sub("", text)
