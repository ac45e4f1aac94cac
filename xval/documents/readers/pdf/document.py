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
from xval.documents.readers.pdf.pages import PageReader
from xval.documents.scans.detection import Origin

_SMALLEST_PICTURE = 24  # points; smaller ones are bullets
_THINNEST_PICTURE = 6  # as a line of small print is; thinner ones are rules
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
        pages.append(reader.page())
        if not re.search(r"\w", reader.text) or reader.origin == Origin.SCAN:
            unread.append(number)
        elif reader.origin == Origin.RECOGNISED:
            recognised.append(number)
        else:
            left_out += _artwork(reader)
        left_out += reader.annotations.left_out + reader.left_out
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


def _artwork(reader: PageReader) -> Counter[LeftOut]:
    sides = [sorted((box.width, box.height)) for box in reader.drawing.pictures + reader.drawing.stencils]
    pictures = sum(short >= _THINNEST_PICTURE and long >= _SMALLEST_PICTURE for short, long in sides)
    charts = [chart.box.widened(_SMALLEST_PICTURE) for chart in reader.charts]
    curves = sum(not any(chart.overlaps(curve) for chart in charts) for curve in reader.drawing.curves)
    return Counter(
        {
            LeftOut.PICTURES: pictures,
            LeftOut.CHARTS: sum(not chart.is_whole for chart in reader.charts),
            LeftOut.DIAGRAMS: int(curves >= _CURVES_OF_A_DIAGRAM),
        }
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


def _title(document: Any, text: str) -> str:
    """A stated title is often a template's name, so it counts only if the document opens with it."""
    title = " ".join(clean(document.get_metadata_value("Title")).split())
    return (
        title
        if len(title) > 8 and "".join(title.split()).lower() in "".join(text[:4000].split()).lower()
        else ""
    )
