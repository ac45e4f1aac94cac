"""Rewrites a page so that its text is what a browser shows. What cannot be read is marked as left out."""

import re
from collections.abc import Sequence
from typing import Any

from lxml import etree

from xval.core.source import LeftOut
from xval.documents.readers import trees
from xval.documents.readers.symbols import as_drawn, is_symbol_font
from xval.documents.readers.web_page.drawn import fill_in_forms, make_tables, number_lists, write_out_formulas
from xval.documents.readers.web_page.seams import part_figures, seams
from xval.documents.readers.web_page.styles import Style, shift_in, spreads_children, styles_of

_NEVER_SHOWN = ("head", "title", "script", "style", "template", "noscript", "datalist", "rp", "rt")
_STRUCK_TAGS = ("del", "s", "strike")
# The style sheets of common frameworks are seldom saved with a page.
_STRUCK_CLASSES = {"line-through", "text-decoration-line-through", "strikethrough"}
_UNREAD = {
    "img": LeftOut.PICTURES,
    "svg": LeftOut.PICTURES,
    "canvas": LeftOut.PICTURES,
    "iframe": LeftOut.FRAMES,
    "frame": LeftOut.FRAMES,
    "object": LeftOut.EMBEDDED_FILES,
    "embed": LeftOut.EMBEDDED_FILES,
    "video": LeftOut.MEDIA,
    "audio": LeftOut.MEDIA,
}
_LARGEST_ICON = 48


def as_shown(page: Any, style_sheets: Sequence[str] = (), runs_scripts: bool = True) -> Any:
    """Changes the tree in place. Unlike `drop_furniture`, it removes nothing that a reader sees as text.

    In a book or an e-mail no scripts run, so what a style sheet hides stays hidden.
    """
    styles = styles_of(page, style_sheets, runs_scripts, needs_gaps=any(seams(page)))
    if runs_scripts:
        _show_deferred(page)
    for element in page.xpath(
        f"//*[@{trees.LABEL} or @{trees.LEFT_OUT}]"
    ):  # a page means other things by them
        for name in (trees.LABEL, trees.LEFT_OUT):
            element.attrib.pop(name, None)
    etree.strip_elements(page, *_NEVER_SHOWN, with_tail=False)
    for element in [*page.xpath("//*[@hidden]"), *styles]:
        if _is_hidden(element, styles.get(element, {})) and element.getparent() is not None:
            is_prose = len(element.text_content().split(maxsplit=8)) > 8
            _replace(element, LeftOut.HIDDEN_PARTS if is_prose else None)
    # The mark of a note is often raised by a style sheet that was not saved, and must not join a figure.
    for mark in page.xpath("//a[starts-with(@href, '#')][not(* or ancestor::sup)]"):
        if re.fullmatch(r"\d{1,3}", mark.text or ""):
            mark.text = f"[{mark.text}]"
    # What is folded away right beside a figure is a key for sorting, or the figure of another view.
    for seam in [seam for seam in seams(page) if seam.joins_digits]:
        for element in seam.crossed:
            if styles.get(element, {}).get("display") == "folded" and len(element.text_content()) < 40:
                _replace(element, LeftOut.HIDDEN_PARTS)
                del styles[element]
    part_figures(page, styles, lacks_style_sheets=runs_scripts)
    for element in list(page.iter(*_UNREAD)):
        _replace(element, None if _is_icon(element) else _UNREAD[element.tag], _name(element))
    fill_in_forms(page)
    write_out_formulas(page)
    _apply_looks(page, styles)
    number_lists(page, styles)
    make_tables(page, styles)
    return page


def _show_deferred(page: Any) -> None:
    """Content that a script or the browser puts in its place, or that stands in for what a script would write."""
    for element in page.xpath("//div[@hidden][starts-with(@id, 'S:')] | //template[@shadowrootmode]"):
        element.tag = "div"
        element.attrib.clear()
    stand_ins = page.xpath("//body//noscript[string-length(normalize-space()) > 200]")
    if stand_ins and not page.xpath("//p[not(ancestor::noscript)][string-length(normalize-space()) > 100]"):
        for element in stand_ins:
            element.tag = "div"


def _apply_looks(page: Any, styles: dict[Any, Style]) -> None:
    fonts: dict[Any, str] = {}
    struck: set[Any] = set()
    for element in list(page.iter("*")):
        style, parent = styles.get(element, {}), element.getparent()
        named = style.get("font") or (element.tag == "font" and element.get("face"))
        font = named.split(",")[0].strip("\"' ") if named else fonts.get(parent)
        if parent in struck or _is_struck(element, style):
            if parent not in struck and element.text_content().strip():
                trees.leave_out(element, LeftOut.STRUCK_TEXT)
            struck.add(element)
        elif font and is_symbol_font(font):
            fonts[element] = font
        if element.tag in ("span", "small", "font") and (shift := shift_in(style)):
            element.tag = shift
        elif style.get("display") in ("block", "table-cell") or spreads_children(styles.get(parent, {})):
            element.tail = f" {element.tail or ''}"
    for element, font in fonts.items():
        element.text = as_drawn(element.text or "", font)
        for child in element:
            child.tail = as_drawn(child.tail or "", font)
    for element in struck:  # emptied and not removed, so that the cells after it stay in their columns
        element.text = None
        for child in element:
            child.tail = None


def _is_struck(element: Any, style: Style) -> bool:
    if "decoration" in style:
        return "line-through" in style["decoration"]
    return element.tag in _STRUCK_TAGS or not _STRUCK_CLASSES.isdisjoint(element.get("class", "").split())


def _is_hidden(element: Any, style: Style) -> bool:
    is_marked = element.get("hidden") not in (None, "until-found")
    is_styled = style.get("display") == "none" or style.get("visibility") == "hidden"
    return (is_marked or is_styled) and element.tag != "body"


def _replace(element: Any, kind: LeftOut | None, name: str = "") -> None:
    # An invisible cell still takes up its column.
    keeps_place = element.tag in ("td", "th") and "visibility" in element.get("style", "").lower()
    # These have no content: what the parser put into them follows them on the page.
    if element.tag not in ("embed", "frame"):
        element[:], element.text = [], None
    element.attrib.clear()
    if not keeps_place:
        element.tag = "span"
    if kind:
        trees.leave_out(element, kind, name)


def _is_icon(element: Any) -> bool:
    sizes = [
        int(size[0])
        for side in ("width", "height")
        if (size := re.fullmatch(r"\d{1,5}", element.get(side, "")))
    ]
    is_plain_drawing = element.tag == "svg" and element.find(".//text") is None
    return is_plain_drawing or any(size <= _LARGEST_ICON for size in sizes)


def _name(element: Any) -> str:
    return str(element.get("alt") or element.get("title") or element.get("aria-label") or "")
