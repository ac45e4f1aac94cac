"""Finds text that is struck out, by a drawn line or by an annotation."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

from xval.documents.readers.pdf.drawing import Drawing, is_dark
from xval.documents.readers.pdf.gauge import Style
from xval.documents.readers.pdf.page import Box, Rule, Word
from xval.documents.readers.pdf.words import Glyphs

# Above the baseline, in font sizes. An underline is lower, and the bar over a letter higher.
LOWEST_STROKE, HIGHEST_STROKE = 0.14, 0.52


def struck_indexes(
    words: Sequence[Word], glyphs: Glyphs, drawing: Drawing, marked: Sequence[Box]
) -> set[int]:
    """`marked` holds the boxes of StrikeOut annotations."""
    struck: set[int] = set()
    for turn in {word.turn for word in words if word.turn is not None}:
        own = sorted((word for word in words if word.turn == turn), key=_height)
        heights = list(map(_height, own))
        for left, bottom, right, top in (box.turned(turn) for box in marked):
            level = own[bisect_left(heights, bottom) : bisect_left(heights, top)]
            struck.update(index for index, _ in _between(level, left, right, glyphs, turn))
        for drawn, path in drawing.dashes:
            rule = drawn.turned(turn) if turn else drawn
            near = (
                own[bisect_left(heights, rule.at - 4) : bisect_left(heights, rule.at + 4)]
                if rule.level
                else []
            )
            if near and (indexes := _struck_by(rule, near, glyphs, turn)) and is_dark(drawing.colour(path)):
                struck.update(indexes)
    return struck


def _height(word: Word) -> float:
    return word.baseline + 0.3 * word.size


def _between(
    words: Sequence[Word], left: float, right: float, glyphs: Glyphs, turn: int
) -> Iterator[tuple[int, Box]]:
    for word in words:
        for place in word.places if word.left < right and left < word.right else ():
            if (
                isinstance(place, int)
                and left < ((box := glyphs.box(place, turn)).left + box.right) / 2 < right
            ):
                yield place, box


def _struck_by(rule: Rule, words: Sequence[Word], glyphs: Glyphs, turn: int) -> list[int]:
    """A stroke begins and ends with its text. A chart's or a table's line that crosses text does not."""

    def crosses(text: Word | Style) -> bool:
        return LOWEST_STROKE < (rule.at - text.baseline) / text.size < HIGHEST_STROKE

    crossed = list(filter(crosses, words))
    found = list(_between(crossed, rule.start, rule.end, glyphs, turn))
    found = [
        (index, box) for index, box in found if crosses(glyphs.gauge.style(index))
    ]  # no raised mark's underline
    if not found:
        return []
    slack, length = 0.75 * crossed[0].size, rule.end - rule.start
    left, right = min(box.left for _, box in found), max(box.right for _, box in found)
    inked = sum(box.right - box.left for _, box in found)
    fits = left - rule.start < slack and rule.end - right < slack and 0.5 * length < inked < 1.4 * length
    return [index for index, _ in found] if fits else []
