"""A PDF file as a source."""

import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import pairwise, starmap
from typing import Any, NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from xval.core.errors import InputError
from xval.core.source import LeftOut, Omission, Source, Span
from xval.documents.formats import PASSWORD
from xval.documents.isolation import CORES, isolated
from xval.documents.layout import clean, require_short_enough
from xval.documents.readers.pdf.assembly import source_of
from xval.documents.readers.pdf.page import Page
from xval.documents.readers.pdf.pages import PageReader
from xval.documents.scans.detection import Origin

_SMALLEST_PICTURE = 24  # points; smaller ones are bullets
_THINNEST_PICTURE = 6  # as a line of small print is; thinner ones are rules
_CURVES_OF_A_DIAGRAM = 12
_PAGES_A_PROCESS = 60  # fewer are read before another process has started
_MOST_PROCESSES = 4
_BYTES_IN_ALL = 100 * 1024**2  # each process holds the file, and they share one cap on memory


def opened(data: bytes) -> Any:
    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise InputError(PASSWORD) from None
        raise
    document.init_forms()
    return document


class _ReadPage(NamedTuple):
    page: Page
    origin: Origin  # a page without words counts as a scan
    left_out: Counter[LeftOut]


def read(data: bytes) -> Source:
    document = opened(data)
    pages = _all_pages(document, data)
    source = source_of([one.page for one in pages])
    spans = starmap(Span, pairwise([*source.page_starts, len(source.text)]))
    return replace(
        source,
        title=_title(document, source.text),
        unread_pages=tuple(number for number, one in enumerate(pages, 1) if one.origin == Origin.SCAN),
        recognised=tuple(
            span for span, one in zip(spans, pages, strict=False) if one.origin == Origin.RECOGNISED
        ),
        left_out=_omissions(document, sum((one.left_out for one in pages), Counter())),
    )


def _all_pages(document: Any, data: bytes) -> list[_ReadPage]:
    """PDFium has one thread, so a long file is shared with other processes."""
    count = len(document)
    processes = min(count // _PAGES_A_PROCESS, CORES, _MOST_PROCESSES, _BYTES_IN_ALL // len(data))
    if processes < 2:
        return _pages(document, range(count))
    others = ThreadPoolExecutor(processes - 1)
    shares = [range(first, count, processes) for first in range(processes)]
    awaited = [others.submit(isolated, _pages_of_file, data, share) for share in shares[1:]]
    others.shutdown(wait=False)  # a refusal of the first share does not wait for the rest
    parts = [_pages(document, shares[0]), *(part.result() for part in awaited)]
    return [parts[index % processes][index // processes] for index in range(count)]


def _pages_of_file(data: bytes, indexes: range) -> list[_ReadPage]:
    return _pages(opened(data), indexes)


def _pages(document: Any, indexes: range) -> list[_ReadPage]:
    found, length = [], 0
    for page in map(document.get_page, indexes):
        reader = PageReader(page)
        length += len(reader.text) - reader.text.count("\r")
        require_short_enough(length)
        content, origin = reader.page(), reader.origin if re.search(r"\w", reader.text) else Origin.SCAN
        artwork = _artwork(reader) if origin == Origin.TYPESET else Counter()
        found.append(_ReadPage(content, origin, artwork + reader.annotations.left_out + reader.left_out))
        page.close()
    return found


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
