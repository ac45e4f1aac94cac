"""The steps of recognising a PDF's pages. Each runs in an isolated process."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium
from PIL import Image

from xval.documents.scans.detection import Origin, origin_of, scan_pixels
from xval.documents.scans.limits import PAGES, RECOGNISED_PIXELS
from xval.documents.scans.pictures import page_of, saved
from xval.documents.scans.text_layer import add_layer, layer_of

_DOTS_A_POINT = 300 / 72
_KEPT_PIXELS = 2_000_000


class Layer(NamedTuple):
    pdf: bytes
    quarter_turns: int
    skew: float


def not_blank(pdf: bytes, numbers: Sequence[int]) -> list[int]:
    """It stops at the first page past the limit."""
    document, found = pypdfium2.PdfDocument(pdf), []
    for number in numbers:
        page = document[number - 1]
        if pdfium.FPDFPage_CountObjects(page.raw):
            found.append(number)
        page.close()
        if len(found) > PAGES:
            break
    return found


def recognised_layer(pdf: bytes, number: int, data: Path) -> Layer | None:
    """None for a page with nothing legible. `data` is the folder of the language data."""
    from xval.documents.scans.recognition import recognise  # SciPy and Tesseract are slow to load

    with pypdfium2.PdfDocument(pdf) as document:
        page = document[number - 1]
        if not _has_gibberish(page):
            for stamp in page.get_objects([pdfium.FPDF_PAGEOBJ_TEXT]):  # it is read as the text that it is
                pdfium.FPDFTextObj_SetTextRenderMode(stamp.raw, pdfium.FPDF_TEXTRENDERMODE_INVISIBLE)
        found = recognise(_picture(page), data)
        return found and Layer(layer_of(found, max(page.get_size())), found.quarter_turns, found.skew)


def with_layers(pdf: bytes, layers: Mapping[int, Layer]) -> bytes:
    document = pypdfium2.PdfDocument(pdf)
    for number, layer in layers.items():
        page = document[number - 1]
        if _has_gibberish(page):  # which must not be read beside the layer
            flat = page_of(_picture(page, most_pixels=_KEPT_PIXELS), page.get_width())
            page.close()
            document.del_page(number - 1)
            document.import_pages(flat, index=number - 1)
        add_layer(document, number - 1, *layer)
    return saved(document)


def _has_gibberish(page: Any) -> bool:
    """For an unread page. If it has text and is no scan, that text is why it is unread."""
    textpage = page.get_textpage()
    return bool(textpage.count_chars()) and origin_of(page, textpage) != Origin.SCAN


def _picture(page: Any, most_pixels: int = RECOGNISED_PIXELS) -> Image.Image:
    """In grey, at the resolution of the page's scan if it is one."""
    width, height = page.get_size()
    pixels = scan_pixels(page) or width * height * _DOTS_A_POINT**2
    scale = math.sqrt(min(pixels, most_pixels) / (width * height))
    picture: Image.Image = page.render(scale=scale, grayscale=True, draw_annots=False).to_pil().convert("L")
    return picture
