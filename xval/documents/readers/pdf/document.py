"""PDF files, page by page."""

import re
from dataclasses import replace
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from xval.core.errors import InputError
from xval.core.source import Source, Span
from xval.documents.formats import PASSWORD
from xval.documents.layout import clean, require_short_enough
from xval.documents.readers.pdf.assembly import source_of
from xval.documents.readers.pdf.lines import characters, lines
from xval.documents.readers.pdf.page import Page
from xval.documents.scans.detection import Origin, origin_of

_NO_LETTER = re.compile("[\x00\x01\x03-\x08\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")
_COMMON_WORD = re.compile(r"\b(?:the|of|and|to|in|is|for|that|with|de|la|der|und)\b", re.IGNORECASE)


def read(data: bytes) -> Source:
    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise InputError(PASSWORD) from None
        raise
    pages, unread, recognised = [], [], []
    length = 0
    for number, page in enumerate(document, 1):
        textpage = page.get_textpage()
        text = characters(textpage)
        length += len(text) - text.count("\r")
        require_short_enough(length)
        if _is_gibberish(textpage, text):
            text = ""
        origin = origin_of(page, textpage)
        if not re.search(r"\w", text) or origin == Origin.SCAN:
            unread.append(number)
        elif origin == Origin.RECOGNISED:
            recognised.append(number)
        pages.append(Page(lines(textpage, text), page.get_height() or 1))
        page.close()
    source = source_of(pages)
    bounds = [*source.page_starts, len(source.text)]
    spans = tuple(Span(bounds[number - 1], bounds[number]) for number in recognised)
    return replace(source, title=_title(document, source.text), unread_pages=tuple(unread), recognised=spans)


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
