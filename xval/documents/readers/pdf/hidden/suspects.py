"""The pieces of text that may not show, going by their colours and by what lies under and over them."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from ctypes import c_float, c_uint, c_ulong
from enum import Enum, auto
from itertools import repeat
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from xval.documents.readers.pdf import native
from xval.documents.readers.pdf.drawing import Drawing, Shape, Texts, bounds, is_dark, is_faded
from xval.documents.readers.pdf.native import Colour, pointer
from xval.documents.readers.pdf.page import Box, signed_area
from xval.documents.scans.detection import OPAQUE, opaque_share

_WHITE, _CLEAR = (255, 255, 255, 255), (0, 0, 0, 0)
_FILLED = {pdfium.FPDF_TEXTRENDERMODE_FILL, pdfium.FPDF_TEXTRENDERMODE_FILL_STROKE}
_CONTRAST = 40  # in any of red, green and blue
_THINNEST_PEN = 3
_POINTS_OF_A_FRAME = range(10, 40)
_MOST_PAIRS = 200_000  # of a shape and a text. Past this it is quicker to draw the page.


class Cause(Enum):
    """Each cause is tested alone, since a correction and the text under it may both be suspects."""

    FAINT = auto()  # or switched off, or cut off
    ON_BOX = auto()  # of its own colour
    UNDER_BOX = auto()
    UNDER_PICTURE = auto()
    UNDER_NOTE = auto()  # an annotation

    @property
    def is_cover(self) -> bool:
        return self not in (Cause.FAINT, Cause.ON_BOX)


class Piece(NamedTuple):
    """A text object."""

    box: Box
    item: int
    colour: Colour


def suspects(page: Any, drawing: Drawing, notes: Sequence[Box]) -> dict[Piece, Cause]:
    """`notes` are the boxes of annotations, which lie over everything."""
    colours = [_colours(texts) for texts in drawing.texts]
    shapes = [shape for shape in drawing.shapes if _paints_an_area(shape, drawing)]
    unseen = {item for texts in drawing.texts for item in (*_in_layers(texts), *_clipped(texts, drawing))}
    pale = {colour for own in colours for colour in set(own) if not is_dark(colour)}
    if not (shapes or notes or unseen or pale) or not drawing.fonts:
        return {}
    pieces = []
    for texts, own in zip(drawing.texts, colours, strict=True):
        chosen = [
            at for at, item in enumerate(texts.items) if shapes or notes or item in unseen or own[at] in pale
        ]
        boxes = bounds([texts.pointers[at] for at in chosen], texts.matrix)
        pieces += [Piece(box, texts.items[at], own[at]) for at, box in zip(chosen, boxes, strict=True)]
    found = {one: Cause.FAINT for one in pieces if one.colour in pale and _is_like(one.colour, _WHITE)}
    order = dict(zip(drawing.objects, range(len(drawing.objects)), strict=True))
    index = _Index(pieces)
    for shape in shapes:
        met = list(index.under(shape.box))
        if any(order[piece.item] < order[shape.item] for piece in met) and _is_watermark(page, shape):
            continue
        for piece in met:
            if order[piece.item] < order[shape.item]:
                found[piece] = Cause.UNDER_BOX if shape.points else Cause.UNDER_PICTURE
            elif _is_like(piece.colour, shape.fill) if shape.fill else piece.colour in pale:
                found[piece] = Cause.ON_BOX if shape.points else Cause.FAINT
            elif shape.fill and piece in found and shape.box.holds(piece.box):
                del found[piece]  # light words on a dark ground
        if index.pairs > _MOST_PAIRS:
            return dict.fromkeys(pieces, Cause.FAINT)
    for piece in (piece for box in notes for piece in index.under(box)):
        if found.get(piece) != Cause.UNDER_BOX:
            found[piece] = Cause.UNDER_NOTE
    found = {piece: Cause.FAINT for piece in pieces if piece.item in unseen} | found
    return {piece: cause for piece, cause in found.items() if piece.box.width}  # or it is a space


class _Index:
    def __init__(self, pieces: Sequence[Piece]) -> None:
        self._pieces = sorted(pieces, key=lambda piece: piece.box.bottom)
        self._bottoms = [piece.box.bottom for piece in self._pieces]
        self._tallest = max(piece.box.top - piece.box.bottom for piece in pieces)
        self.pairs = 0

    def under(self, box: Box) -> Iterator[Piece]:
        """A box that only grazes the text hides nothing."""
        left, bottom, right, top = box
        near = self._pieces[
            bisect_left(self._bottoms, bottom - self._tallest) : bisect_left(self._bottoms, top)
        ]
        self.pairs += len(near)
        for piece in near:
            own = piece.box
            if left < own.right and own.left < right and bottom < own.top:
                shared = min(
                    min(right, own.right) - max(left, own.left), min(top, own.top) - max(bottom, own.bottom)
                )
                if shared > min(0.4 * own.width, 0.4 * own.height, 3):
                    yield piece


def _colours(texts: Texts) -> list[Colour]:
    """Clear for text that is not filled in, though its outline may show."""
    colours = native.fours(native.fill_colour, c_uint, texts.pointers)
    modes = list(map(native.render_mode, texts.pointers))
    if _FILLED.issuperset(modes):
        return colours
    return [colour if mode in _FILLED else _CLEAR for colour, mode in zip(colours, modes, strict=True)]


def _is_like(colour: Colour, ground: Colour) -> bool:
    red, green, blue, opacity = colour
    difference = max(abs(red - ground[0]), abs(green - ground[1]), abs(blue - ground[2]))
    return difference * opacity < _CONTRAST * 255


def _paints_an_area(shape: Shape, drawing: Drawing) -> bool:
    """A fill, a picture or a marker's stroke. What is under a watermark shows through it."""
    if shape.item in drawing.faded:
        return False
    if shape.fill:
        return shape.fill[3] > OPAQUE and not _is_frame(shape, drawing)
    if not shape.points:
        return not is_faded(shape.item)
    width = native.Results(c_float, 1)
    native.stroke_width(pointer(shape.item), width.slots[0])
    a, b, *_ = drawing.matrix(shape.item, shape.matrix).get()
    return bool(width.values[0] * max(abs(a), abs(b)) > _THINNEST_PEN)


def _is_frame(shape: Shape, drawing: Drawing) -> bool:
    """Office fills the border of a chart as an outline with a hole, which runs the other way round."""
    if shape.points not in _POINTS_OF_A_FRAME or shape.is_letter:
        return False
    outlines = list(drawing.outlines(shape))
    if len(outlines) != 2 or not all(Box.around(one).widened(1).holds(shape.box) for one in outlines):
        return False
    return abs(sum(map(signed_area, outlines))) < _THINNEST_PEN * (shape.box.width + shape.box.height)


def _is_watermark(page: Any, shape: Shape) -> bool:
    """Slow, since it decodes the picture."""
    is_picture = native.object_type(pointer(shape.item)) == pdfium.FPDF_PAGEOBJ_IMAGE
    return is_picture and not opaque_share(page, native.typed(shape.item))


def _in_layers(texts: Texts) -> list[int]:
    """A layer may be switched off."""
    marks = list(map(native.object_mark, texts.pointers, repeat(c_ulong(0))))
    layers = {mark for mark in set(marks) if mark and native.name_of_mark(mark) == "OC"}
    return [item for item, mark in zip(texts.items, marks, strict=True) if mark in layers] if layers else []


def _clipped(texts: Texts, drawing: Drawing) -> Iterator[int]:
    """A figure that was cropped from another page still holds that page's text.

    PDFium keeps no clipping path for most text that lies inside its own.
    """
    counts = map(native.count_clip_paths, map(pointer, map(native.object_clip, texts.pointers)))
    clipped = [at for at, count in enumerate(counts) if count > 0 or texts.windows]
    for at, box in zip(clipped, bounds([texts.pointers[at] for at in clipped], texts.matrix), strict=True):
        windows = (*texts.windows, *drawing.windows(texts.pointers[at], texts.matrix))
        if box.width and not all(window.overlaps(box) for window in windows):
            yield texts.items[at]
