"""Check boxes that are only drawn, as they are in a form that was printed to PDF."""

from collections.abc import Sequence
from operator import sub

from xval.documents.readers.pdf.annotations import Annotations, Field
from xval.documents.readers.pdf.drawing import Drawing
from xval.documents.readers.pdf.page import Box, Word
from xval.documents.readers.symbols import CHECKED, UNCHECKED

_MOST = 300  # more are a chart's points


def has_empty_square(drawing: Drawing) -> bool:
    """A quick test, which the shapes of a logo or a chart seldom pass."""
    return max(map(len, (drawing.squares, drawing.ticks, drawing.blots))) <= _MOST and any(
        not any(_holds(square, blot) for blot in drawing.blots) for square in drawing.squares
    )


def drawn_check_boxes(drawing: Drawing, words: Sequence[Word], notes: Annotations) -> list[Field]:
    """Each is a small square or circle with a label beside it, and with no text or form field on it."""
    if not has_empty_square(drawing):
        return []
    ticks = [*drawing.ticks, *(box for box in drawing.pictures if box.right - box.left < 30)]
    found: list[Field] = []
    for square in sorted(drawing.squares, key=lambda box: box.left - box.right):  # the outer before the inner
        blots = [blot for blot in drawing.blots if _holds(square, blot)]
        is_filled = any(max(map(abs, map(sub, square, blot))) < 2 for blot in blots)
        is_ticked = len(blots) > is_filled or any(_holds(square, tick) for tick in ticks)
        is_in_doubt = not is_ticked and (
            is_filled or notes.left_out
        )  # a legend's key, or ticked by an annotation
        is_taken = any(_holds(square, one.box) for one in (*notes.fields, *found))
        if not (is_in_doubt or is_taken) and _has_label(square, words):
            found.append(Field(CHECKED if is_ticked else UNCHECKED, square))
    # Without an empty one among them, they are more likely icons.
    return found if any(box.text == UNCHECKED for box in found) else []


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
