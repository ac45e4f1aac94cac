"""Tells a scanned page from one that was typeset."""

from enum import Enum, auto
from typing import Any

import pypdfium2.raw as pdfium

_SCAN_COVERS = 0.5  # of the page
_STAMP_CHARACTERS = 80  # a scanner or an archive may print this much across a scanned page
_MARGIN_CHARACTERS = 600  # and this much around it
_MARGIN = 0.1
_SAMPLES = 24


class Origin(Enum):
    TYPESET = auto()
    SCAN = auto()  # whose words are only in its picture
    RECOGNISED = auto()  # a scan with a text layer, whichever program made that


def origin_of(page: Any, textpage: Any) -> Origin:
    """Quick for a typeset page, of which it looks at a few characters only."""
    count = textpage.count_chars()
    sample = [
        pdfium.FPDFText_GetTextObject(textpage.raw, at) for at in range(0, count, count // _SAMPLES + 1)
    ]
    invisible = any(_is_invisible(text) for text in sample if text)
    if count > _MARGIN_CHARACTERS and not invisible and not _is_painted_over(page):
        return Origin.TYPESET
    covered = sum(map(_area, page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE]))) / _page_area(page)
    if invisible and covered:
        return Origin.RECOGNISED
    if covered < _SCAN_COVERS:
        return Origin.TYPESET
    if count <= _MARGIN_CHARACTERS and _characters_inside_margins(page, textpage) <= _STAMP_CHARACTERS:
        return Origin.SCAN
    return Origin.RECOGNISED if _is_painted_over(page) else Origin.TYPESET


def _is_invisible(text: Any) -> bool:
    if pdfium.FPDFTextObj_GetTextRenderMode(text) == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE:
        return True
    red, green, blue, alpha = (pdfium.c_uint() for _ in range(4))
    return bool(pdfium.FPDFPageObj_GetFillColor(text, red, green, blue, alpha)) and not alpha.value


def _is_painted_over(page: Any) -> bool:
    """Some programs write ordinary text, and then cover it with the scan. A stamp or two may follow."""
    count = pdfium.FPDFPage_CountObjects(page.raw)
    for index in range(max(1, count - 4), count):
        last = pdfium.FPDFPage_GetObject(page.raw, index)
        if pdfium.FPDFPageObj_GetType(last) == pdfium.FPDF_PAGEOBJ_IMAGE:
            left, bottom, right, top = (pdfium.c_float() for _ in range(4))
            pdfium.FPDFPageObj_GetBounds(last, left, bottom, right, top)
            if (right.value - left.value) * (top.value - bottom.value) > 0.9 * _page_area(page):
                return True
    return False


def _area(picture: Any) -> float:
    """On the page. A picture's own bounds are in the units of the form that holds it."""
    area, holder = 1.0, picture
    while holder is not None:
        a, b, c, d, _, _ = holder.get_matrix().get()
        area, holder = area * abs(a * d - b * c), holder.container
    return area


def _page_area(page: Any) -> float:
    return float(page.get_width() * page.get_height()) or 1


def _characters_inside_margins(page: Any, textpage: Any) -> int:
    left, bottom, right, top = page.get_bbox()
    across, down = _MARGIN * (right - left), _MARGIN * (top - bottom)
    return len(textpage.get_text_bounded(left + across, bottom + down, right - across, top - down))
