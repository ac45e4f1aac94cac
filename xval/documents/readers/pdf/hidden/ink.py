"""Tells which characters leave ink, by drawing the page with them and without."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import compress, groupby
from statistics import correlation
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from xval.documents.readers.pdf import native
from xval.documents.readers.pdf.drawing import Drawing
from xval.documents.readers.pdf.hidden.suspects import Cause, Piece
from xval.documents.readers.pdf.native import pointer
from xval.documents.readers.pdf.page import Box

_SCALE = 3.0
_MOST_PIXELS = 3_000_000
_SEEN = 10  # the least change of a colour that the eye makes out
_BLACK = 90
_ALIKE = 0.6
_MARGIN = 2
_FEW = 4  # are quicker to draw one by one, since they may lie far apart


class Hidden(NamedTuple):
    indexes: set[int]
    blacked_out: set[int]


def hidden_characters(
    page: Any,
    textpage: Any,
    text: str,
    holders: Sequence[int],
    suspects: Mapping[Piece, Cause],
    drawing: Drawing,
    is_scan: bool,
) -> Hidden:
    """A scan's layer leaves no ink anywhere, and counts as hidden where the page is blank."""
    # Of objects that repeat one another, PDFium reads only the first, but the last may be what shows.
    copies = drawing.fonts.keys() - set(holders)
    items = {piece.item for piece in suspects}
    drawn_by = defaultdict(list)
    for at in compress(range(len(text)), map(items.__contains__, holders)):
        if not text[at].isspace():
            drawn_by[holders[at]].append(at)
    found, frame = Hidden(set(), set()), Box(*page.get_bbox())
    pieces = [
        piece for piece in suspects if piece.item in drawn_by and frame.widened(-_MARGIN).overlaps(piece.box)
    ]
    for cause in Cause:
        own = [piece for piece in pieces if suspects[piece] == cause]
        for group in [own] if len(own) > _FEW else [[piece] for piece in own]:
            view = _View(page, textpage, Box.enclosing(piece.box for piece in group))
            words = [word for piece in group for word in _words(drawn_by[piece.item])]
            if view.is_flat:
                unseen = [at for word in words for at in word]
            elif is_scan:
                unseen = [at for word in words if view.is_blank(word) for at in word]
            else:
                unseen = list(view.unchanged(words, [*(piece.item for piece in group), *copies]))
                clear = {piece.item for piece in group if not piece.colour[3]}
                if drawing.shapes and (inkless := [at for at in unseen if holders[at] in clear]):
                    traced = view.traced(_words(inkless), clear, drawing)
                    unseen = [at for at in unseen if at not in traced]
            found.indexes.update(unseen)
            found.blacked_out.update(filter(view.is_blacked_out, unseen if view.has_black else ()))
    return found


def _words(indexes: Sequence[int]) -> Iterator[list[int]]:
    return ([at for _, at in run] for _, run in groupby(enumerate(indexes), lambda pair: pair[1] - pair[0]))


@contextmanager
def _painted(clear: Iterable[int], grey: int) -> Iterator[None]:
    """Fills in text that has no ink, for the while."""
    before = [
        (
            native.typed(item),
            native.render_mode(pointer(item)),
            native.colour(native.fill_colour, pointer(item)),
        )
        for item in clear
    ]
    for text, _, _ in before:
        pdfium.FPDFTextObj_SetTextRenderMode(text, pdfium.FPDF_TEXTRENDERMODE_FILL)
        pdfium.FPDFPageObj_SetFillColor(text, grey, grey, grey, 255)
    yield
    for text, mode, colour in before:
        pdfium.FPDFTextObj_SetTextRenderMode(text, mode)
        pdfium.FPDFPageObj_SetFillColor(text, *colour)


def _likeness(one: Any, other: Any) -> float:
    """Of two grey pictures, from 0 to 1. A negative is as like as a copy."""
    if any(high - low < _SEEN for low, high in (one.getextrema(), other.getextrema())):
        return 0
    return abs(correlation(one.tobytes(), other.tobytes()))


class _View:
    """A picture of a part of the page."""

    def __init__(self, page: Any, textpage: Any, box: Box) -> None:
        self._page, self._textpage, self._frame = page, textpage, Box(*page.get_bbox())
        around = box.widened(_MARGIN)
        self._area = Box(*map(max, around[:2], self._frame[:2]), *map(min, around[2:], self._frame[2:]))
        self._scale = min(_SCALE, math.sqrt(_MOST_PIXELS / (self._area.width * self._area.height)))
        self._shown = self._drawn()
        extremes = self._shown.getextrema()
        self.is_flat = all(high - low < _SEEN for low, high in extremes)
        self.has_black = all(low < _BLACK for low, _ in extremes)

    def unchanged(self, words: Sequence[list[int]], without: Sequence[int]) -> Iterator[int]:
        """The characters at whose place the page looks the same without those objects."""
        from PIL import ImageChops

        red, green, blue = ImageChops.difference(self._shown, self._drawn(without)).split()
        change = ImageChops.lighter(red, ImageChops.lighter(green, blue))
        for word in words:
            boxes = [self._pixels(index) for index in word]
            if self._part(change, Box.enclosing(boxes)).getextrema()[1] < _SEEN:
                yield from word
            else:
                faint = {at for at, box in zip(word, boxes, strict=True) if not self._spans(change, box)}
                # Among letters that show, a point or a dash may only be too small to fill its box.
                yield from (at for at in faint if faint & {at - 1, at + 1} or not self._marks(change, at))

    def traced(self, words: Iterable[list[int]], clear: set[int], drawing: Drawing) -> set[int]:
        """The characters whose shapes something else paints, as a gradient does that is cut to them.

        Their objects are `clear`. Other text that happens to lie there does not count.
        """
        from PIL import ImageChops

        ground, others = self._drawn(drawing.fonts), [shape.item for shape in drawing.shapes]
        others += drawing.fonts.keys() - clear
        with _painted(clear, 0):
            dark = self._drawn(others)
        with _painted(clear, 255):
            letters = ImageChops.difference(dark, self._drawn(others)).convert("L")

        def is_traced(word: list[int]) -> bool:
            box = Box.enclosing(map(self._pixels, word)).widened(1)
            shapes, bands = self._part(letters, box), self._part(ground, box).split()
            return any(_likeness(shapes, band) > _ALIKE for band in bands)

        return {at for word in words if is_traced(word) for at in word}

    def is_blank(self, word: Sequence[int]) -> bool:
        """The places that a scan's layer gives are rough, so only the word's middle counts."""
        left, top, right, bottom = Box.enclosing(self._pixels(index, loose=True) for index in word)
        across, down = 0.1 * (right - left), 0.35 * (bottom - top)
        middle = self._part(self._shown, Box(left + across, top + down, right - across, bottom - down))
        return all(high - low < _SEEN for low, high in middle.getextrema())

    def is_blacked_out(self, index: int) -> bool:
        return all(high < _BLACK for _, high in self._part(self._shown, self._pixels(index)).getextrema())

    def _spans(self, change: Any, box: Box) -> bool:
        """A sliver that sticks out from under a box, or from the next letter, is no character."""
        across, down = min(1, box.width / 5), 0.15 * box.height if box.height > 6 else 0
        inner = Box(box.left + across, box.bottom, box.right - across, box.top)
        part = self._part(change, inner._replace(bottom=box.bottom + down, top=box.top - down))
        _, top, _, bottom = part.getbbox() or (0, 0, 0, 0)
        left, _, right, _ = self._part(change, inner).getbbox() or (
            0,
            0,
            0,
            0,
        )  # an L is wide only at its foot
        return bool(right - left > 0.3 * part.width and bottom - top > 0.4 * part.height - (part.height < 6))

    def _marks(self, change: Any, index: int) -> bool:
        left, top, right, bottom = self._pixels(index, loose=True)
        across = 0.3 * (right - left)
        return bool(
            self._part(change, Box(left + across, top, right - across, bottom)).getextrema()[1] >= _SEEN
        )

    def _pixels(self, index: int, loose: bool = False) -> Box:
        """Counted from the top, as in a picture."""
        left, bottom, right, top = self._textpage.get_charbox(index, loose=loose)
        x, y, scale = self._area.left, self._area.top, self._scale
        return Box((left - x) * scale, (y - top) * scale, (right - x) * scale, (y - bottom) * scale)

    def _part(self, picture: Any, box: Box) -> Any:
        left, top = (min(max(0, int(at)), side - 1) for at, side in zip(box[:2], picture.size, strict=True))
        right, bottom = map(min, map(math.ceil, box[2:]), picture.size)
        return picture.crop((left, top, max(right, left + 1), max(bottom, top + 1)))

    def _drawn(self, without: Collection[int] = ()) -> Any:
        page, area, frame = self._page, self._area, self._frame
        turn = page.get_rotation()
        page.set_rotation(0)
        for item in without:
            pdfium.FPDFPageObj_SetIsActive(native.typed(item), False)
        crop = (
            area.left - frame.left,
            area.bottom - frame.bottom,
            frame.right - area.right,
            frame.top - area.top,
        )
        crop_in_pixels = [int(side * self._scale) / self._scale for side in crop]
        picture = page.render(scale=self._scale, crop=crop_in_pixels).to_pil().convert("RGB")
        for item in without:
            pdfium.FPDFPageObj_SetIsActive(native.typed(item), True)
        page.set_rotation(turn)
        return picture
