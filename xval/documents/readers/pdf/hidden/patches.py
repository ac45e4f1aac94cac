"""Takes hidden text out of a page's text, and puts a correction where the words stood that it covers."""

import re
from collections.abc import Mapping, Sequence
from ctypes import c_float
from typing import Any

import pypdfium2.raw as pdfium

from xval.documents.readers.pdf import native
from xval.documents.readers.pdf.characters import GONE, Shown
from xval.documents.readers.pdf.drawing import Drawing, bounds
from xval.documents.readers.pdf.hidden.ink import hidden_characters
from xval.documents.readers.pdf.hidden.suspects import Cause, Piece
from xval.documents.readers.pdf.page import Box

BLACKED_OUT = "█"

_RUN = re.compile(rf"{GONE}(?:[{GONE} ]*{GONE})?")
_SAME_PLACE = 0.08  # in font sizes
_MOST_PAIRS = 300_000


def shift_corrections(drawing: Drawing, suspects: Mapping[Piece, Cause]) -> None:
    """PDFium skips a letter that stands exactly on its like, so that 1,250 over 1,350 would read as 2.

    This moves text that is painted over other text by a hair. It must precede the making of the text page.
    """
    covered = {piece.item: piece.box for piece, cause in suspects.items() if cause.is_cover}
    if not covered or len(covered) * len(drawing.fonts) > _MOST_PAIRS:
        return
    for texts in drawing.texts:
        earlier: list[int] = []
        for item, box in zip(texts.items, bounds(texts.pointers, texts.matrix), strict=True):
            if item in covered:
                earlier.append(item)
            elif under := [one for one in earlier if covered[one].contains(box.middle)]:
                size = c_float()
                pdfium.FPDFTextObj_GetFontSize(native.typed(item), size)
                own, other = drawing.matrix(item, None), drawing.matrix(under[-1], None)
                least = _SAME_PLACE * size.value * own.d
                if abs(other.f - own.f) < abs(least):
                    pdfium.FPDFPageObj_Transform(native.typed(item), 1, 0, 0, 1, 0, other.f - own.f - least)


def shown(
    page: Any, textpage: Any, text: str, drawing: Drawing, suspects: Mapping[Piece, Cause], is_scan: bool
) -> Shown:
    if is_scan:  # its layer is meant to be invisible, but may be redacted
        suspects = {
            one: cause for one, cause in suspects.items() if cause not in (Cause.FAINT, Cause.UNDER_PICTURE)
        }
    if not suspects or not text:
        return Shown(text)
    holders = native.character_objects(textpage)
    hidden, blacked_out = hidden_characters(page, textpage, text, holders, suspects, drawing, is_scan)
    if not hidden:
        return Shown(text)
    marks = list(text)
    for at in hidden:
        marks[at] = GONE
    masked = "".join(marks)
    runs = [range(*run.span()) for run in _RUN.finditer(masked)]
    covered = {piece.item for piece, cause in suspects.items() if cause.is_cover}
    patches = _patches(
        [run for run in runs if holders[run[0]] in covered], masked, textpage, holders, drawing
    )
    for run in runs:
        marks[run.start : run.stop] = GONE * len(run)
        if run[0] in patches:
            continue
        if not blacked_out.isdisjoint(run):
            marks[run[0]] = BLACKED_OUT
        elif _is_hole_in_word(run, text, textpage):
            marks[run[0]] = " "  # the two parts of a word must not close up
    return Shown("".join(marks), patches, len(re.findall(rf"{GONE}[{GONE}\s]*", masked)))


def _is_hole_in_word(run: range, text: str, textpage: Any) -> bool:
    """A letter's hidden copy, as in an outline, takes no room."""
    if not run[0] or len(f"{text[run[0] - 1]}{text[run.stop : run.stop + 1]}".strip()) < 2:
        return False
    before, after = (Box(*textpage.get_charbox(at, loose=True)) for at in (run[0] - 1, run.stop))
    return not before.widened(0.1 * before.height).overlaps(after)


def _patches(
    runs: Sequence[range], text: str, textpage: Any, holders: Sequence[int], drawing: Drawing
) -> dict[int, list[int]]:
    """For each run of covered characters, the text that was drawn over it later."""
    if not runs or len(runs) * len(text) > 10 * _MOST_PAIRS:
        return {}
    boxes = list(map(Box, *native.character_boxes(textpage)))
    free = {at: boxes[at].middle for at, mark in enumerate(text) if mark != GONE and not mark.isspace()}
    order = {item: at for at, item in enumerate(drawing.objects)}
    patches = {}
    for run in runs:
        place = Box.enclosing(boxes[at] for at in run if text[at] == GONE)
        over = {holders[at] for at, middle in free.items() if place.contains(middle)}
        if later := {item for item in over if order.get(item, 0) > order[holders[run[-1]]]}:
            patches[run[0]] = _with_spaces([at for at in free if holders[at] in later], text)
            free = {at: middle for at, middle in free.items() if holders[at] not in later}
    return patches


def _with_spaces(patch: Sequence[int], text: str) -> list[int]:
    spaced = [index for at in patch[:-1] for index in ((at, at + 1) if text[at + 1] == " " else (at,))]
    return [*spaced, patch[-1]]
