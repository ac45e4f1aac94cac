"""Pictures of a PDF's original pages, with quotes highlighted on them."""

import ctypes
import io
import math
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import starmap
from typing import Any, NamedTuple, TypeVar

from xval.core.source import LeftOut, Source, Span, merged
from xval.documents.formats import naming
from xval.documents.isolation import isolated

Colour = tuple[int, int, int]
Mark = tuple[Span, Colour]
_Box = tuple[int, int, int, int]
_Place = TypeVar("_Place")

_LONG_SIDE = 1_600
_STRENGTH = 0.28
_WIDTH = 1_130  # at least, or the words on a tall screenshot could not be read
_MOST_PIXELS = 12_000_000
_CLOSE_UP_MARGIN = 36
_CLOSE_UP_WIDTH = 700


class Page(NamedTuple):
    """PNGs of the whole page, and of the parts of it that hold the highlights."""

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
    from xval.documents.readers.pdf.annotations import hide_unread
    from xval.documents.readers.pdf.document import opened
    from xval.documents.readers.pdf.pages import PageReader

    document, drawn = opened(pdf), []
    for number, text, marks in pages:
        page = document[number - 1]
        width, height = page.get_size()
        legible = max(_LONG_SIDE / max(width, height), _WIDTH / width)
        scale = min(legible, math.sqrt(_MOST_PIXELS / (width * height)))
        reader = PageReader(page)
        lines = _offsets_by_line(reader.pieces(), text)
        if not reader.left_out[LeftOut.HIDDEN_PARTS]:  # or it may be a redaction that is taken off
            hide_unread(page)
        picture = page.render(scale=scale).to_pil().convert("RGB")
        boxes = [
            (_box(page, stretch, picture.size), colour)
            for span, colour in marks
            for line in lines
            for stretch in reader.stretches(place for place, at in line if span.start <= at < span.end)
        ]
        picture = _marked(picture, boxes)
        drawn.append(Page(number, _png(picture), _png(_close_up(picture, [box for box, _ in boxes]))))
    return drawn


def _marked(picture: Any, boxes: Sequence[tuple[_Box, Colour]]) -> Any:
    """Where two colours meet, the first has the upper half of the line. Mixed, they would be grey."""
    from PIL import Image, ImageChops, ImageDraw

    ink = Image.new("RGB", picture.size, "white")
    pen = ImageDraw.Draw(ink)
    lower_halves = [((box[0], (box[1] + box[3]) // 2, *box[2:]), colour) for box, colour in boxes]
    for box, colour in [*boxes[::-1], *lower_halves]:
        pen.rectangle(box, fill=tuple(round(255 - _STRENGTH * (255 - channel)) for channel in colour))
    picture = ImageChops.multiply(picture, ink)  # like a marker pen: the letters stay black
    for box, colour in boxes:
        ImageDraw.Draw(picture).rectangle(box, outline=colour, width=2)  # all that shows on a dark page
    return picture


def _close_up(picture: Any, boxes: Sequence[_Box]) -> Any:
    """The bands that hold the boxes, one under the other. The whole page if there are none."""
    from PIL import Image

    if not boxes:
        return picture
    left, right = min(box[0] for box in boxes), max(box[2] for box in boxes)
    across = max(_CLOSE_UP_MARGIN, (_CLOSE_UP_WIDTH - (right - left)) // 2)
    left, right = max(0, left - across), min(picture.width, right + across)
    bands = merged(Span(top - _CLOSE_UP_MARGIN, bottom + _CLOSE_UP_MARGIN) for _, top, _, bottom in boxes)
    gap = 8
    stacked = Image.new(
        "RGB", (max(1, right - left), sum(end - start + gap for start, end in bands) - gap), "grey"
    )
    top = 0
    for start, end in bands:
        stacked.paste(picture.crop((left, start, left + stacked.width, end)), (0, top))
        top += end - start + gap
    return stacked


def _png(picture: Any) -> bytes:
    file = io.BytesIO()
    picture.save(file, "PNG", compress_level=3)
    return file.getvalue()


def _offsets_by_line(
    printed: Iterable[tuple[str, Sequence[_Place]]], stored: str
) -> list[list[tuple[_Place, int]]]:
    """For each printed line or table row, its characters' places on the page and their offsets in the stored text.

    Reading moves footnotes and drops running titles, so each line is looked up by its letters.
    Long lines go first, or a page number would claim a digit of the text.
    """
    letters, offsets = _letters(stored, range(len(stored)))
    lines = []
    for line, places in sorted(starmap(_letters, printed), key=lambda item: -len(item[0])):
        if line and (at := letters.find(line)) >= 0:
            lines.append(list(zip(places, offsets[at : at + len(line)], strict=True)))
            letters = letters[:at] + " " * len(line) + letters[at + len(line) :]
    return lines


def _letters(text: str, positions: Sequence[_Place]) -> tuple[str, list[_Place]]:
    pairs = [
        (letter, at)
        for character, at in zip(text, positions, strict=True)
        for letter in unicodedata.normalize("NFKD", character)
        if unicodedata.category(letter)[0] in "LNPS" and letter not in "-−|｜" and letter <= "\uffff"
    ]
    return "".join(letter for letter, _ in pairs), [at for _, at in pairs]


def _box(page: Any, box: Sequence[float], size: tuple[int, int]) -> _Box:
    import pypdfium2.raw as pdfium

    x, y = ctypes.c_int(), ctypes.c_int()
    xs, ys = [], []
    for corner in (box[:2], box[2:]):
        pdfium.FPDF_PageToDevice(page.raw, 0, 0, *size, 0, *corner, x, y)
        xs.append(x.value)
        ys.append(y.value)
    return min(xs) - 2, min(ys) - 2, max(xs) + 2, max(ys) + 2
