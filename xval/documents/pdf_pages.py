"""Pictures of a PDF's original pages, with quotes highlighted on them."""

import ctypes
import io
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import starmap
from typing import Any, NamedTuple

from xval.core.source import Source, Span
from xval.documents.formats import naming
from xval.documents.isolation import isolated

Colour = tuple[int, int, int]
Mark = tuple[Span, Colour]

_LONG_SIDE = 1_600
_STRENGTH = 0.28
_CLOSE_UP_MARGIN = 110


class Page(NamedTuple):
    """PNGs of the whole page, and of the band across it that holds the highlights."""

    number: int
    whole: bytes
    close_up: bytes


def highlighted_pages(source: Source, spans: Sequence[Mark]) -> list[Page]:
    """Each page that a span touches, in order. Empty for a source that is no PDF."""
    bounds = [*source.page_starts, len(source.text)]
    pages = []
    for number in range(1, len(bounds)):
        start, end = bounds[number - 1 : number + 1]
        marks = [
            (Span(span.start - start, span.end - start), colour)
            for span, colour in spans
            if source.text[max(start, span.start) : min(end, span.end)].strip()
        ]
        if marks:
            pages.append((number, source.text[start:end], marks))
    if not source.pdf or not pages:
        return []
    with naming(source.label):
        return isolated(_draw, source.pdf, pages)


def _draw(pdf: bytes, pages: list[tuple[int, str, list[Mark]]]) -> list[Page]:
    import pypdfium2
    from PIL import Image, ImageChops, ImageDraw

    from xval.documents.readers.pdf.lines import characters, printed_lines

    document, drawn = pypdfium2.PdfDocument(pdf), []
    for number, text, marks in pages:
        page = document[number - 1]
        picture = (
            page.render(scale=_LONG_SIDE / max(page.get_size()), draw_annots=False).to_pil().convert("RGB")
        )
        textpage = page.get_textpage()
        lines = _offsets_by_line(printed_lines(textpage, characters(textpage)), text)
        clean = picture
        for span, colour in marks:
            ink = Image.new("RGB", picture.size, "white")
            tint = tuple(round(255 - _STRENGTH * (255 - channel)) for channel in colour)
            for line in lines:
                if indexes := [index for index, offset in line if span.start <= offset < span.end]:
                    box = _box(page, textpage, indexes, picture.size)
                    ImageDraw.Draw(ink).rectangle(box, fill=tint, outline=colour)
            picture = ImageChops.multiply(picture, ink)  # like a marker pen: the letters stay black
        _, top, _, bottom = ImageChops.difference(clean, picture).getbbox() or (0, 0, 0, picture.height)
        band = (
            0,
            max(0, top - _CLOSE_UP_MARGIN),
            picture.width,
            min(picture.height, bottom + _CLOSE_UP_MARGIN),
        )
        drawn.append(Page(number, _png(picture), _png(picture.crop(band))))
    return drawn


def _png(picture: Any) -> bytes:
    png = io.BytesIO()
    picture.save(png, "PNG", compress_level=3)
    return png.getvalue()


def _offsets_by_line(
    printed: Iterable[tuple[str, Sequence[int]]], stored: str
) -> list[list[tuple[int, int]]]:
    """For each printed line, its characters' indexes on the page and their offsets in the stored text.

    Reading moves footnotes and drops running titles, so each line is looked up by its letters.
    Long lines go first, or a page number would claim a digit of the text.
    """
    letters, offsets = _letters(stored, range(len(stored)))
    lines = []
    for line, indexes in sorted(starmap(_letters, printed), key=lambda item: -len(item[0])):
        if line and (at := letters.find(line)) >= 0:
            lines.append(list(zip(indexes, offsets[at : at + len(line)], strict=True)))
            letters = letters[:at] + " " * len(line) + letters[at + len(line) :]
    return lines


def _letters(text: str, positions: Sequence[int]) -> tuple[str, list[int]]:
    pairs = [
        (letter, at)
        for character, at in zip(text, positions, strict=True)
        for letter in unicodedata.normalize("NFKD", character)
        if unicodedata.category(letter)[0] in "LNPS" and letter not in "-−" and letter <= "\uffff"
    ]
    return "".join(letter for letter, _ in pairs), [at for _, at in pairs]


def _box(
    page: Any, textpage: Any, indexes: Sequence[int], size: tuple[int, int]
) -> tuple[int, int, int, int]:
    import pypdfium2.raw as pdfium

    x, y = ctypes.c_int(), ctypes.c_int()
    xs, ys = [], []
    for index in indexes:
        left, bottom, right, top = textpage.get_charbox(index)
        for corner in ((left, bottom), (right, top)):
            pdfium.FPDF_PageToDevice(page.raw, 0, 0, *size, 0, *corner, x, y)
            xs.append(x.value)
            ys.append(y.value)
    return min(xs) - 2, min(ys) - 2, max(xs) + 2, max(ys) + 2
