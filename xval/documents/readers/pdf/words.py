"""The words of a page, from the box of each character.

PDFium's own spaces and line ends will not do for a table: it can run the digits of two cells together.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from xval.documents.layout import raised
from xval.documents.readers.pdf import native
from xval.documents.readers.pdf.characters import HYPHEN, STRUCK, whole
from xval.documents.readers.pdf.lines import Gauge
from xval.documents.readers.pdf.page import Box, Line, Word
from xval.documents.readers.pdf.tables.phrases import text_of

_LEADER = re.compile(r"(?:[.·‧․…⋯]| [.·…](?!\d)){4,}+|[…⋯]{2,}|[-_=─]{4,}")
_WORD = re.compile(rf"[^\s{STRUCK}\x00-\x1f]+")
_NOTE_MARK = re.compile(r"[(\d,*†‡)/]{1,7}|[a-z](?:,[a-z])*")
_RAISED_LETTERS = str.maketrans("abcdefghijklmnoprstuvwxyz()", "ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ⁽⁾")
_GAP = 0.3  # of the font's size
_STRAIGHT = 0.04  # of a quarter turn


class Glyphs:
    def __init__(self, textpage: Any) -> None:
        self._gauge = Gauge(textpage)
        self._sides = {0: native.character_boxes(textpage)}

    def box(self, index: int, turn: int) -> Box:
        return Box(*(side[index] for side in self._turned(turn)))

    def words(self, text: str, lines: Sequence[Line]) -> list[Word]:
        found: list[Word] = []
        for number, line in enumerate(lines):
            printed = "".join(map(text.__getitem__, line.indexes)).replace(HYPHEN, "-")
            bold = None if line.bent or len(printed) < 60 else line.bold
            for match in _WORD.finditer(_LEADER.sub(lambda dots: " " * len(dots[0]), printed)):
                for word in self._pieces(match[0], line.indexes[match.start() : match.end()], number, bold):
                    if found and word.size != found[-1].size and (marked := _with_mark(found[-1], word)):
                        found[-1] = marked
                    else:
                        found.append(word)
        return found

    def _turned(self, turn: int) -> list[list[float]]:
        if turn not in self._sides:
            lefts, bottoms, rights, tops = self._turned(turn - 1)
            self._sides[turn] = [bottoms, [-x for x in rights], tops, [-x for x in lefts]]
        return self._sides[turn]

    def _pieces(self, text: str, indexes: Sequence[int], line: int, bold: bool | None) -> Iterator[Word]:
        """Cut at each gap, and wherever the baseline moves."""
        measure = self._gauge.measure
        _, baseline, size = measure(indexes[0])
        angle = self._gauge.angle
        turn = round(angle) % 4
        lefts, bottoms, rights, _ = self._turned(turn)
        gap, start = _GAP * size, 0
        cuts = [
            at
            for at, (one, following) in enumerate(pairwise(indexes), 1)
            if not -2 * gap < lefts[following] - rights[one] < gap
            or abs(bottoms[following] - bottoms[one]) > 0.3
        ]
        if is_slanted := abs(angle - round(angle)) > _STRAIGHT:
            cuts = []
        bold = self._gauge.is_bold(indexes[0]) if bold is None else bold
        for end in (*cuts, len(text)):
            own_baseline, own_size = baseline, size
            if end < len(text):
                _, baseline, size = measure(indexes[end])
                step = lefts[indexes[end]] - rights[indexes[end - 1]]
                goes_back = lefts[indexes[end]] < lefts[indexes[end - 1]] - gap
                if abs(baseline - own_baseline) < 0.12 * own_size and step < gap and not goes_back:
                    baseline, size = own_baseline, own_size
                    continue
            own, places = whole(text[start:end]), indexes[start:end]
            left, right = lefts[places[0]], rights[places[-1]]
            direction = None if is_slanted else turn
            yield Word(own, left, right, own_baseline, own_size, bold, direction, line, places[: len(own)])
            start = end


def _with_mark(word: Word, following: Word) -> Word | None:
    """An exponent or a footnote's mark stays raised, and with what it marks."""
    mark, base = (word, following) if word.size < following.size else (following, word)
    rise, gap = (mark.baseline - base.baseline) / base.size, (following.left - word.right) / base.size
    if (
        mark.size > 0.9 * base.size
        or not -0.35 < rise < 0.7
        or not -0.3 < gap < 0.6
        or word.turn != base.turn
    ):
        return None
    is_raised = rise > 0.12
    if gap > 0.15 and not (is_raised and _NOTE_MARK.fullmatch(mark.text)):
        return None
    text = "".join(map(raised, mark.text)) if is_raised else mark.text
    if is_raised and _NOTE_MARK.fullmatch(mark.text):
        text = text.translate(_RAISED_LETTERS)
    return base._replace(
        text=text + following.text if mark is word else word.text + text,
        left=word.left,
        right=following.right,
        places=[*word.places, *following.places],
    )


def line_of(words: Sequence[Word]) -> Line:
    main = max(words, key=lambda word: len(word.text))
    upright, bold = not (main.turn or 0) % 2, all(word.bold for word in words)
    return Line(text_of(words), words[0].left, words[-1].right, main.baseline, main.size, upright, bold)
