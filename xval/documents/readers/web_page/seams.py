"""Places where a figure touches other text in a page's source, though a browser may show a gap."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from lxml import etree

from xval.documents.readers import markup
from xval.documents.readers.web_page.styles import Style, spreads_children, stands_apart

_BREAKS = ("br", "sup", "sub", "script", "style")
_WHOLE = ("a", "button", "data", "img", "label", "svg", "time")  # no editor cuts a number with one
_TOUCHING = re.compile(r"\d[^\W_]|[^\W_]\d|[%)]\d|\d[$€£₩(+−]")


class Seam(NamedTuple):
    crossed: list[Any]  # the elements that end or begin here
    side: str  # what follows is the last one's "text" or "tail"
    joins_digits: bool


def seams(page: Any) -> Iterator[Seam]:
    last, crossed = " ", []
    for event, element in etree.iterwalk(page, ("start", "end")):
        if markup.is_block(element) or element.tag in _BREAKS:
            last = " "
        crossed.append(element)
        side = "text" if event == "start" else "tail"
        if text := getattr(element, side):
            if _TOUCHING.match(pair := last + text[0]):
                yield Seam(crossed, side, pair.isdecimal())
            last, crossed = text[-1], []


def part_figures(page: Any, styles: dict[Any, Style], lacks_style_sheets: bool) -> None:
    """Elsewhere the pieces stay joined, since word processors cut a number wherever it was edited."""
    for crossed, side, joins_digits in list(seams(page)):
        is_styled = any(
            stands_apart(styles.get(one, {})) or spreads_children(styles.get(one.getparent(), {}))
            for one in crossed
        )
        is_likely = any(one.tag in _WHOLE for one in crossed) or (
            lacks_style_sheets and _are_items(crossed[0], crossed[-1], side)
        )
        if is_styled or (joins_digits and is_likely):
            setattr(crossed[-1], side, f" {getattr(crossed[-1], side)}")


def _are_items(before: Any, after: Any, side: str) -> bool:
    """Whether both are pieces of a box that has a class and is no paragraph, as the figures of a row are."""
    box = next((one for one in after.iterancestors() if markup.is_block(one)), None)
    is_box = box is not None and box.tag in ("div", "li") and "class" in box.attrib
    return is_box and side == "text" and before is not after
