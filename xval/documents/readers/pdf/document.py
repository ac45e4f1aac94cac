"""PDF files, page by page."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from xval.core.errors import InputError
from xval.core.source import Source
from xval.documents.formats import PASSWORD
from xval.documents.layout import clean, require_short_enough
from xval.documents.readers.pdf.assembly import source_of
from xval.documents.readers.pdf.lines import characters, lines
from xval.documents.readers.pdf.page import Page

_NO_LETTER = re.compile("[\x00\x01\x03-\x08\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")
_COMMON_WORD = re.compile(r"\b(?:the|of|and|to|in|is|for|that|with|de|la|der|und)\b", re.IGNORECASE)
_STAMP_CHARACTERS = 80  # a scanner or an archive may print this much on a scanned page


def read(data: bytes, recognised: Mapping[int, Page] | None = None) -> Source:
    """`recognised` holds pages, by their number from 1, that take the place of the file's own."""
    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise InputError(PASSWORD) from None
        raise
    pages, unread = [], []
    garbled = length = 0
    for number, page in enumerate(document, 1):
        if recognised and number in recognised:
            pages.append(recognised[number])
            page.close()
            continue
        textpage = page.get_textpage()
        text = characters(textpage)
        length += len(text) - text.count("\r")
        require_short_enough(length)
        if _is_gibberish(textpage, text):
            garbled, text = garbled + 1, ""
        if not re.search(r"\w", text) or _is_scan(page, text):
            unread.append(number)
        pages.append(Page(lines(textpage, text), page.get_height() or 1))
        page.close()
    if len(unread) == len(pages):
        raise InputError(
            "The PDF's font gives gibberish in place of letters. Run text recognition (OCR) on it, "
            "or use the document that it was made from."
            if garbled
            else "The PDF has no text layer: it is a scan, or its pages are empty. "
            "Run text recognition (OCR) on it, or paste its text."
        )
    source = source_of(pages)
    return replace(source, title=_title(document, source.text), unread_pages=tuple(unread))


def _is_gibberish(textpage: Any, text: str) -> bool:
    marks = len("".join(text.split()))
    if len(_NO_LETTER.findall(text)) > 0.3 * marks:
        return True
    sample = [at for at in range(0, len(text), len(text) // 40 + 1) if not text[at].isspace()]
    unmapped = sum(pdfium.FPDFText_HasUnicodeMapError(textpage.raw, at) == 1 for at in sample)
    # Old TeX fonts have no map either, but their codes are ASCII and read well.
    return unmapped > 0.4 * len(sample) and len(_COMMON_WORD.findall(text)) * 150 < marks


def _is_scan(page: Any, text: str) -> bool:
    if len(text) > _STAMP_CHARACTERS:
        return False
    boxes = [picture.get_bounds() for picture in page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE])]
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return bool(covered > 0.6 * page.get_width() * page.get_height())


def _title(document: Any, text: str) -> str:
    """A stated title is often a template's name, so it counts only if the document opens with it."""
    title = " ".join(clean(document.get_metadata_value("Title")).split())
    return (
        title
        if len(title) > 8 and "".join(title.split()).lower() in "".join(text[:4000].split()).lower()
        else ""
    )
