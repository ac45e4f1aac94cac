"""The steps of recognising a PDF's pages. Each runs in an isolated process."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium
from PIL import Image

from xval.documents.scans.detection import Origin, origin_of
from xval.documents.scans.limits import RECOGNISED_PIXELS, require_few_pages
from xval.documents.scans.pictures import page_of, saved
from xval.documents.scans.text_layer import add_layer, layer_of

_DOTS_A_POINT = 300 / 72


class Layer(NamedTuple):
    pdf: bytes
    quarter_turns: int
    skew: float


def not_blank(pdf: bytes, numbers: Sequence[int]) -> list[int]:
    """Raises InputError as soon as there are too many."""
    document, found = pypdfium2.PdfDocument(pdf), []
    for number in numbers:
        page = document[number - 1]
        if pdfium.FPDFPage_CountObjects(page.raw):
            found.append(number)
            require_few_pages(len(found))
        page.close()
    return found


def recognised_layer(pdf: bytes, number: int, data: Path) -> Layer | None:
    """None for a page with nothing legible. `data` is the folder of the language data."""
    from xval.documents.scans.recognition import recognise  # SciPy and Tesseract are slow to load

    with pypdfium2.PdfDocument(pdf) as document:
        page = document[number - 1]
        found = recognise(_picture(page), data)
        return found and Layer(layer_of(found, max(page.get_size())), found.quarter_turns, found.skew)


def with_layers(pdf: bytes, layers: Mapping[int, Layer]) -> bytes:
    document = pypdfium2.PdfDocument(pdf)
    for number, layer in layers.items():
        page = document[number - 1]
        textpage = page.get_textpage()
        if textpage.count_chars() and origin_of(page, textpage) != Origin.SCAN:
            # Its own text is gibberish, which must not be read beside the layer.
            flat = page_of(_picture(page).point(lambda grey: 255 * (grey > 160), "1"), page.get_width())
            page.close()
            document.del_page(number - 1)
            document.import_pages(flat, index=number - 1)
        add_layer(document, number - 1, *layer)
    return saved(document)


def _picture(page: Any) -> Image.Image:
    """In grey, at the resolution of the page's scan if it is one."""
    width, height = page.get_size()
    scans = [math.prod(each.get_px_size()) for each in page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE])]
    pixels = scans[0] if len(scans) == 1 else width * height * _DOTS_A_POINT**2
    scale = math.sqrt(min(pixels, RECOGNISED_PIXELS) / (width * height))
    picture: Image.Image = page.render(scale=scale, grayscale=True, draw_annots=False).to_pil().convert("L")
    return picture
