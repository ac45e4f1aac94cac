"""Tells a scanned page from one that was typeset."""

import ctypes
import math
from collections.abc import Sequence
from enum import Enum, auto
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

LAYER_FONT = (
    "GlyphLessFont"  # as Tesseract names it. It marks a layer over letters that were drawn as shapes.
)
OPAQUE = 200  # of 255

_SCAN_COVERS = 0.5  # of the page
_STAMP_CHARACTERS = 80  # a scanner or an archive may print this much across a scanned page
_MARGIN_CHARACTERS = 600  # and this much around it
_MARGIN = 0.1
_SAMPLES = 24
_PROBE = 500  # pixels each way, at which some strokes of a scan's letters are still solid


class Origin(Enum):
    TYPESET = auto()
    SCAN = auto()  # whose words are only in its picture
    RECOGNISED = auto()  # a scan with a text layer, whichever program made that


def origin_of(page: Any, textpage: Any) -> Origin:
    """Quick for a typeset page, of which it looks at a few characters only."""
    count = textpage.count_chars()
    # A layer is mostly added after the page's own text, so the sample starts at the end.
    sample = range(count - 1, -1, -(count // _SAMPLES + 1))
    invisible = [at for at in sample if _is_invisible(pdfium.FPDFText_GetTextObject(textpage.raw, at))]
    painted_over = _is_painted_over(page)
    if count > _MARGIN_CHARACTERS and not invisible and not painted_over:
        return Origin.TYPESET
    pictures = list(page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE]))
    covered = sum(map(_area, pictures)) / _page_area(page)
    if invisible and (
        _font_name(textpage, invisible[0]) == LAYER_FONT or _lie_on(pictures, textpage, invisible)
    ):
        return Origin.RECOGNISED
    if covered < _SCAN_COVERS:
        return Origin.TYPESET
    inside = _characters_inside_margins(page, textpage)
    if painted_over and inside:
        return Origin.RECOGNISED
    if count > _MARGIN_CHARACTERS or inside > _STAMP_CHARACTERS:
        return Origin.TYPESET
    is_watermark = inside and not any(opaque_share(page, picture.raw) for picture in pictures)
    return Origin.TYPESET if is_watermark else Origin.SCAN


def opaque_share(page: Any, picture: Any) -> float:
    """How much of a picture hides what is under it. None of a watermark does."""
    own = pdfium.FS_MATRIX()
    pdfium.FPDFPageObj_GetMatrix(picture, own)
    pdfium.FPDFPageObj_SetMatrix(picture, pdfium.FS_MATRIX(_PROBE, 0, 0, _PROBE, 0, 0))
    drawn = pdfium.FPDFImageObj_GetRenderedBitmap(page.pdf.raw, page.raw, picture)
    pdfium.FPDFPageObj_SetMatrix(picture, own)
    if not drawn:
        return 1
    bitmap = pypdfium2.PdfBitmap.from_raw(drawn)
    opacities = bytes(bitmap.buffer)[3::4]
    return len(opacities.translate(None, delete=bytes(range(OPAQUE + 1)))) / len(opacities)


def scan_pixels(page: Any) -> float | None:
    """What the whole page would have at the resolution of its scan. None unless it is one large picture."""
    pictures = list(page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE]))
    covered = _area(pictures[0]) / _page_area(page) if len(pictures) == 1 else 0
    return math.prod(pictures[0].get_px_size()) / covered if covered > _SCAN_COVERS else None


def _font_name(textpage: Any, index: int) -> str:
    name = ctypes.create_string_buffer(128)
    pdfium.FPDFText_GetFontInfo(textpage.raw, index, name, len(name), None)
    return name.value.decode(errors="replace")


def _is_invisible(text: Any) -> bool:
    if not text:  # a space or a line break that PDFium made up
        return False
    if pdfium.FPDFTextObj_GetTextRenderMode(text) == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE:
        return True
    red, green, blue, alpha = (ctypes.c_uint() for _ in range(4))
    return bool(pdfium.FPDFPageObj_GetFillColor(text, red, green, blue, alpha)) and not alpha.value


def _is_painted_over(page: Any) -> bool:
    """Some programs write ordinary text, and then cover it with the scan. A stamp or two may follow."""
    count = pdfium.FPDFPage_CountObjects(page.raw)
    for index in range(max(1, count - 4), count):
        last = pdfium.FPDFPage_GetObject(page.raw, index)
        if pdfium.FPDFPageObj_GetType(last) == pdfium.FPDF_PAGEOBJ_IMAGE:
            left, bottom, right, top = (ctypes.c_float() for _ in range(4))
            pdfium.FPDFPageObj_GetBounds(last, left, bottom, right, top)
            area = (right.value - left.value) * (top.value - bottom.value)
            if area > 0.9 * _page_area(page) and opaque_share(page, last) > _SCAN_COVERS:
                return True
    return False


def _lie_on(pictures: Sequence[Any], textpage: Any, indexes: Sequence[int]) -> bool:
    """Invisible text that lies on no picture is hidden, and no scan's layer."""
    places = [textpage.get_charbox(index)[:2] for index in indexes]
    frames = (_matrix(picture).on_rect(0, 0, 1, 1) for picture in pictures)
    return any(
        left < x < right and bottom < y < top for left, bottom, right, top in frames for x, y in places
    )


def _matrix(item: Any) -> Any:
    """To the page. An object's own matrix leads only to the form that holds it."""
    return item.get_matrix().multiply(_matrix(item.container)) if item.container else item.get_matrix()


def _area(picture: Any) -> float:
    a, b, c, d, _, _ = _matrix(picture).get()
    return float(abs(a * d - b * c))


def _page_area(page: Any) -> float:
    return float(page.get_width() * page.get_height()) or 1


def _characters_inside_margins(page: Any, textpage: Any) -> int:
    left, bottom, right, top = page.get_bbox()
    across, down = _MARGIN * (right - left), _MARGIN * (top - bottom)
    return len(textpage.get_text_bounded(left + across, bottom + down, right - across, top - down))
