"""The words of a page, from the box of each character.

PDFium's own spaces and line ends will not do for a table: it can run the digits of two cells together.
"""

import re
from collections.abc import Sequence
from itertools import islice, pairwise
from operator import neg, sub
from string import ascii_letters
from typing import Any

from xval.documents.readers.pdf import native
from xval.documents.readers.pdf.characters import GONE, HYPHEN, whole
from xval.documents.readers.pdf.gauge import SEAM, Gauge
from xval.documents.readers.pdf.marks import with_mark
from xval.documents.readers.pdf.page import Box, Line, Word
from xval.documents.readers.pdf.tables.phrases import GAP, skipped, text_of

_LEADER = re.compile(r"(?=[-.·‧․…⋯_=─])(?:(?:[.·‧․…⋯]| [.·…](?!\d)){4,}+|[…⋯]{2,}|[-_=─]{4,})")
_WORD = re.compile(rf"[^\s{GONE}\x00-\x1f]+")
_GAP = 0.3  # of the font's size
_BETWEEN_WORDS = re.compile(r" (?<=[a-z가-힣] )(?=[a-z가-힣])")
_BETWEEN_KOREAN_WORDS = re.compile(r" (?<=[가-힣] )(?=[가-힣])")
_SAMPLE = 30
_LEAST_PADDING = 0.24
_EVEN = 0.01
_STRAIGHT = 0.04  # of a quarter turn


class Glyphs:
    def __init__(self, textpage: Any, gauge: Gauge) -> None:
        self.gauge = gauge
        self._sides = {0: native.character_boxes(textpage)}
        self._gaps: dict[int, list[float]] = {}

    def box(self, index: int, turn: int) -> Box:
        return Box(*(side[index] for side in self._turned(turn)))

    def gaps(self, word: Word) -> list[float]:
        """Before each of its characters but the first, in font sizes."""
        lefts, _, rights, _ = self._turned(word.turn or 0)
        return [(lefts[after] - rights[before]) / word.size for before, after in pairwise(word.indexes)]

    def words(self, text: str, lines: Sequence[Line]) -> list[Word]:
        found: list[Word] = []
        in_ascii = self._draws_spaces(text, _BETWEEN_WORDS, otherwise=False)
        in_korean = self._draws_spaces(text, _BETWEEN_KOREAN_WORDS, otherwise=in_ascii)
        for number, line in enumerate(lines):
            indexes = line.indexes
            is_straight = isinstance(indexes, range)
            printed = (
                text[indexes[0] : indexes[-1] + 1] if is_straight else "".join([text[at] for at in indexes])
            )
            printed = _LEADER.sub(lambda dots: " " * len(dots[0]), printed.replace(HYPHEN, "-"))
            for match in _WORD.finditer(printed):
                for word in self._pieces(match[0], indexes[match.start() : match.end()], number):
                    draws_spaces = in_ascii if word.text.isascii() else in_korean
                    if found and word.size != found[-1].size and (marked := with_mark(found[-1], word)):
                        found[-1] = marked
                    elif draws_spaces and found and self._is_set_off(found[-1], word):
                        found.append(word._replace(is_set_off=True))
                    else:
                        found.append(word)
        return found

    def _draws_spaces(self, text: str, between: re.Pattern[str], otherwise: bool) -> bool:
        """TeX only leaves gaps between words, and LibreOffice draws a Korean line's spaces after its words."""
        lefts, bottoms, rights, tops = self._sides[0]
        spaces = [match.start() for match in islice(between.finditer(text), _SAMPLE)]
        narrow = [
            at for at in spaces if lefts[at + 1] - rights[at - 1] < 0.5 * (tops[at + 1] - bottoms[at + 1])
        ]
        return 2 * sum(map(self.gauge.is_drawn, narrow)) > len(narrow) if narrow else otherwise

    def _is_set_off(self, word: Word, following: Word) -> bool:
        """A Korean heading is often spread out syllable by syllable."""
        if (
            not _LEAST_PADDING < (following.left - word.right) / word.size < GAP
            or skipped(word, following) != 1
        ):
            return False
        is_spread = len(word.text) == len(following.text) == 1 and word.text.isalpha()
        return not is_spread and not self.gauge.is_drawn(following.indexes[0] - 1)

    def _turned(self, turn: int) -> list[list[float]]:
        if turn not in self._sides:
            lefts, bottoms, rights, tops = self._turned(turn - 1)
            self._sides[turn] = [bottoms, list(map(neg, rights)), tops, list(map(neg, lefts))]
        return self._sides[turn]

    def _pieces(self, text: str, indexes: Sequence[int], line: int) -> list[Word]:
        """Cut at each gap, and wherever the baseline moves."""
        first, last = indexes[0], indexes[-1]
        style = self.gauge.style(first)
        turn = round(style.angle) % 4
        lefts, _, rights, _ = self._sides.get(turn) or self._turned(turn)
        if turn not in self._gaps:
            self._gaps[turn] = list(map(sub, lefts[1:], rights))
        direction = turn if abs(style.angle - round(style.angle)) < _STRAIGHT else None
        in_one_go = first < last and last - first < len(indexes) and style is self.gauge.style(last)
        widest = max(self._gaps[turn][first:last]) / style.size if in_one_go else float(first != last)
        if widest < _GAP or direction is None:
            text = whole(text)
            left, right, places = lefts[first], rights[last], indexes[: len(text)]
            return [
                Word(
                    text,
                    left,
                    right,
                    style.baseline,
                    style.size,
                    style.bold,
                    direction,
                    line,
                    places,
                    widest > _EVEN,
                )
            ]
        starts = [(0, style)]
        for at, (one, following) in enumerate(pairwise(indexes), 1):
            own, gap = self.gauge.style(following), _GAP * style.size
            is_seam = (
                text[at].isdecimal() and text[at - 1] in ascii_letters and own is not self.gauge.style(one)
            )
            least = SEAM * style.size if is_seam else gap
            is_apart = lefts[following] - rights[one] >= least or lefts[following] < lefts[one] - gap
            slack = (
                0.04 if abs(own.size - style.size) > 0.1 * style.size else 0.12
            )  # a subscript hardly drops
            if is_apart or abs(own.baseline - style.baseline) > slack * style.size:
                starts.append((at, style := own))
        return [
            Word(
                part,
                lefts[indexes[start]],
                rights[indexes[end - 1]],
                own.baseline,
                own.size,
                own.bold,
                turn,
                line,
                indexes[start : start + len(part)],
                True,
            )
            for (start, own), (end, _) in pairwise([*starts, (len(text), style)])
            if (part := whole(text[start:end]))
        ]


def line_of(words: Sequence[Word]) -> Line:
    main = max(words, key=lambda word: len(word.text))
    upright, bold = not (main.turn or 0) % 2, all(word.bold for word in words)
    return Line(text_of(words), words[0].left, words[-1].right, main.baseline, main.size, upright, bold)
