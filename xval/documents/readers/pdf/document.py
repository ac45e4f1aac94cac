"""A PDF file as a source."""

import re
from collections import Counter
from dataclasses import replace
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from xval.core.errors import InputError
from xval.core.source import LeftOut, Omission, Source, Span
from xval.documents.formats import PASSWORD
from xval.documents.layout import clean, require_short_enough
from xval.documents.readers.pdf.assembly import source_of
from xval.documents.readers.pdf.drawing import Drawing
from xval.documents.readers.pdf.pages import PageReader
from xval.documents.scans.detection import Origin, origin_of

_NO_LETTER = re.compile("[\x00\x01\x03-\x08\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")
_COMMON_WORD = re.compile(r"\b(?:the|of|and|to|in|is|for|that|with|de|la|der|und)\b", re.IGNORECASE)
_SMALLEST_PICTURE = 24  # points; smaller ones are bullets and rules
_CURVES_OF_A_DIAGRAM = 12


def opened(data: bytes) -> Any:
    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise InputError(PASSWORD) from None
        raise
    document.init_forms()
    return document


def read(data: bytes) -> Source:
    document = opened(data)
    pages, unread, recognised = [], [], []
    left_out: Counter[LeftOut] = Counter()
    length = 0
    for number, page in enumerate(document, 1):
        reader = PageReader(page)
        length += len(reader.text) - reader.text.count("\r")
        require_short_enough(length)
        if _is_gibberish(reader.textpage, reader.text):
            reader.text = ""
        origin = origin_of(page, reader.textpage)
        if not re.search(r"\w", reader.text) or origin == Origin.SCAN:
            unread.append(number)
        elif origin == Origin.RECOGNISED:
            recognised.append(number)
        else:
            left_out += _artwork(reader.drawing)
        left_out += reader.annotations.left_out
        pages.append(reader.page())
        left_out[LeftOut.STRUCK_TEXT] += reader.struck_passages
        left_out[LeftOut.HIDDEN_PARTS] += reader.is_cropped
        page.close()
    source = source_of(pages)
    bounds = [*source.page_starts, len(source.text)]
    return replace(
        source,
        title=_title(document, source.text),
        unread_pages=tuple(unread),
        recognised=tuple(Span(bounds[number - 1], bounds[number]) for number in recognised),
        left_out=_omissions(document, left_out),
    )


def _artwork(drawing: Drawing) -> Counter[LeftOut]:
    sides = [min(box.right - box.left, box.top - box.bottom) for box in drawing.pictures]
    pictures = sum(side >= _SMALLEST_PICTURE for side in sides)
    return Counter(
        {LeftOut.PICTURES: pictures, LeftOut.DIAGRAMS: int(drawing.curves >= _CURVES_OF_A_DIAGRAM)}
    )


def _omissions(document: Any, on_pages: Counter[LeftOut]) -> tuple[Omission, ...]:
    names = tuple(clean(document.get_attachment(at).get_name()) for at in range(document.count_attachments()))
    is_program = document.get_formtype() == pdfium.FORMTYPE_XFA_FULL  # a form that only Acrobat lays out
    counts = on_pages + Counter({LeftOut.ATTACHMENTS: len(names), LeftOut.EMBEDDED_FILES: int(is_program)})
    return tuple(
        Omission(kind, counts[kind], names if kind == LeftOut.ATTACHMENTS else ())
        for kind in LeftOut
        if counts[kind]
    )


def _is_gibberish(textpage: Any, text: str) -> bool:
    marks = len("".join(text.split()))
    if len(_NO_LETTER.findall(text)) > 0.3 * marks:
        return True
    sample = [at for at in range(0, len(text), len(text) // 40 + 1) if not text[at].isspace()]
    unmapped = sum(pdfium.FPDFText_HasUnicodeMapError(textpage.raw, at) == 1 for at in sample)
    # Old TeX fonts have no map either, but their codes are ASCII and read well.
    return unmapped > 0.4 * len(sample) and len(_COMMON_WORD.findall(text)) * 150 < marks


def _title(document: Any, text: str) -> str:
    """A stated title is often a template's name, so it counts only if the document opens with it."""
    title = " ".join(clean(document.get_metadata_value("Title")).split())
    return (
        title
        if len(title) > 8 and "".join(title.split()).lower() in "".join(text[:4000].split()).lower()
        else ""
    )
