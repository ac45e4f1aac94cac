"""Check boxes that are only drawn, as they are in a form that was printed to PDF."""

from collections.abc import Sequence
from operator import sub

from xval.documents.readers.pdf.annotations import Annotations, Field
from xval.documents.readers.pdf.drawing import Drawing
from xval.documents.readers.pdf.page import Box, Word
from xval.documents.readers.symbols import CHECKED, UNCHECKED

_MOST = 300  # more are a chart's points


def drawn_check_boxes(drawing: Drawing, words: Sequence[Word], notes: Annotations) -> list[Field]:
    """Each is a small square with a label beside it, and with no text or form field on it."""
    if len(drawing.squares) > _MOST:
        return []
    marks = [*drawing.ticks, *drawing.blots, *(box for box in drawing.pictures if box.right - box.left < 30)]
    found: list[Field] = []
    for square in drawing.squares:
        is_filled = any(max(map(abs, map(sub, square, mark))) < 2 for mark in drawing.blots)  # a legend's key
        is_taken = any(_holds(square, one.box) for one in (*notes.fields, *found))
        if not (is_filled or is_taken) and _has_label(square, words):
            is_ticked = any(_holds(square, mark) for mark in marks)
            if is_ticked or not notes.left_out:  # an annotation may be the tick
                found.append(Field(CHECKED if is_ticked else UNCHECKED, square))
    return found


def _has_label(square: Box, words: Sequence[Word]) -> bool:
    gaps = [
        max(word.left - square.right, square.left - word.right) / word.size
        for word in words
        if word.turn == 0 and square.bottom - 2 < word.baseline + 0.3 * word.size < square.top + 2
    ]
    return -0.15 < min(gaps, default=9) < 2.5


def _holds(square: Box, other: Box) -> bool:
    """Whether the other's middle lies in the square. A tick may stick out."""
    x, y = (other.left + other.right) / 2, (other.bottom + other.top) / 2
    return square.left < x < square.right and square.bottom < y < square.top + 2
