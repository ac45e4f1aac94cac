"""Finds a table's columns, and the columns that each phrase stands in."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from operator import attrgetter
from typing import NamedTuple

from xval.documents.readers.pdf.tables.borders import (
    Border,
    either_side,
    is_parted,
    white_strips,
    with_labels,
)
from xval.documents.readers.pdf.tables.phrases import Band, Phrase, Ruling, box_of, has_amounts, knitted


class Entry(NamedTuple):
    """A phrase in the columns from `first` to `last`."""

    phrase: Phrase
    first: int
    last: int


Entries = list[Entry]  # of one band


class Columns:
    def __init__(self, bands: Sequence[Band], ruling: Ruling) -> None:
        self._ruling, bands = ruling, knitted(bands)
        self.box = box_of(phrase for band in bands for phrase in band)
        rows = [band for band in bands if has_amounts(band)]
        if len(rows) < 0.3 * sum(len(band) > 1 for band in bands):
            rows = [band for band in bands if len(band) > 1]
        headings = bands[: bands.index(rows[0])] if rows else []
        rows = with_labels(rows, bands[len(headings) :])
        walls = self._walls(bands)
        gaps = [
            gap
            for gap in white_strips(rows)
            if not any(gap.left - 1 <= wall.at <= gap.right + 1 for wall in walls)
        ]
        self._set(sorted(walls + gaps))
        self._drop_false_borders(rows, headings, bool(walls))
        self._fit_to_headings(rows, next((band for band in reversed(headings) if len(band) > 1), []))
        self.extents = self._extents()

    def __len__(self) -> int:
        return len(self.borders) + 1

    @property
    def is_ruled(self) -> bool:
        return 2 * sum(border.ruled for border in self.borders) >= len(self.borders)

    def middle(self, column: int) -> float:
        return sum(self.extents[column]) / 2

    def entries(self, band: Band) -> Entries:
        """A phrase that reaches over a border is cut there if it holds two cells."""
        entries = []
        for phrase in band:
            first, last = self._reach(phrase)
            if first == last or (phrase.is_figure and not phrase.is_amount):  # a date is one cell
                entries.append(Entry(phrase, first, last))
            else:
                lines = phrase.lines or [phrase]
                parts = [part for line in lines for part in self._parts(line, first, last)]
                entries += [
                    Entry(one, *self._reach(one)) for one in (parts if len(parts) > len(lines) else [phrase])
                ]
        return entries

    def between_walls(self, entry: Entry) -> tuple[int, int]:
        """The first and the last column of the ruled cell that holds the entry."""
        first, last, height = entry.first, entry.last, entry.phrase.height
        while first > 0 and self._is_open(self.borders[first - 1], height):
            first -= 1
        while last < len(self.borders) and self._is_open(self.borders[last], height):
            last += 1
        return first, last

    def filled_by(self, entries: Entries) -> list[tuple[float, float]]:
        """The left and right of their text in each column. One with walls may take in an empty neighbour."""
        filled = dict(enumerate(self.extents))
        within = sorted((one for one in entries if one.first == one.last), key=attrgetter("first"))
        for column, own in groupby(within, attrgetter("first")):
            lefts, rights = zip(*((one.phrase.left, one.phrase.right) for one in own), strict=True)
            filled[column] = min(lefts), max(rights)
        return list(filled.values())

    def has_merged_figure(self, entries: Entries) -> bool:
        """Whether, in a row with walls, the one between a figure and an empty column is missing."""
        empty = set(range(1, len(self))) - {entry.first for entry in entries}
        return any(
            self.borders[min(column, beside)].ruled
            and self._is_open(self.borders[min(column, beside)], phrase.height)
            and not all(self._is_open(border, phrase.height) for border in self.borders[1:])
            for phrase, column, _ in (entries if empty else ())
            if column and phrase.is_amount
            for beside in empty & {column - 1, column + 1}
        )

    def _is_open(self, border: Border, height: float) -> bool:
        return not self._ruling.uprights_between(border.left - 4, border.right + 4, height)

    def _set(self, borders: list[Border]) -> None:
        self.borders = borders
        self._lefts, self._rights = [one.left for one in borders], [one.right for one in borders]
        self._middles = [border.at for border in borders]

    def _reach(self, phrase: Phrase) -> tuple[int, int]:
        """A phrase is in a column if it reaches into the column's text, and not only into the space by it."""
        slack = min(0.4 * phrase.size, (phrase.right - phrase.left) / 3)
        first, last = (
            bisect_right(self._lefts, phrase.left + slack),
            bisect_left(self._rights, phrase.right - slack),
        )
        if first > last:
            first = last = bisect_right(self._middles, phrase.middle)
        return first, last

    def _parts(self, phrase: Phrase, first: int, last: int) -> Iterator[Phrase]:
        words, start = phrase.words, 0
        gaps = [following.left - word.right for word, following in pairwise(words)]
        for at, (word, following) in enumerate(pairwise(words), 1):
            crossed = self.borders[first:last]
            if any(word.right - 1 < border.right and border.left < following.left + 1 for border in crossed):
                is_wide = gaps[at - 1] > max(0.42 * word.size, 1.4 * min(gaps) if len(gaps) > 1 else 0)
                if is_wide or Phrase(words[at:]).is_amount or Phrase(words[start:at]).is_amount:
                    yield Phrase(words[start:at])
                    start = at
        yield Phrase(words[start:]) if start else phrase

    def _walls(self, bands: Sequence[Band]) -> list[Border]:
        """Upright rules with text on either side."""
        heights = sorted(band[0].height for band in bands)
        middles = sorted(phrase.middle for band in bands for phrase in band)
        walls: list[Border] = []
        for rule in self._ruling.uprights_between(middles[0], middles[-1]):
            passes_text = bisect_left(heights, rule.start) < bisect_left(heights, rule.end)
            if passes_text and not (
                walls and bisect_left(middles, walls[-1].at) == bisect_left(middles, rule.at)
            ):
                walls.append(Border(rule.at, rule.at, ruled=True))
        return walls

    def _drop_false_borders(self, rows: Sequence[Band], headings: Sequence[Band], has_walls: bool) -> None:
        """An indent, a bullet or a spread line leaves white space too."""
        for at in reversed(range(len(self.borders))):
            if self.borders[at].ruled:
                continue
            low = self._middles[at - 1] if at else float("-inf")
            high = self._middles[at + 1] if at + 1 < len(self.borders) else float("inf")
            sides = low, self._middles[at], high
            pairs = [pair for band in rows if (pair := either_side(band, *sides))]
            headed = any(is_parted(band, self.borders[at], low, high) for band in headings)
            figures = sum(
                right.is_figure or (left.is_amount and not has_walls and len(right.text) > 3)
                for left, right in pairs
            )
            marks = sum(len(left.text) == 1 and not left.is_figure for left, _ in pairs)
            if has_walls:
                is_real = figures > 0.4 * len(rows) and (headed or len(pairs) > 1)
            else:
                lone = (
                    {
                        one.middle < sides[1]
                        for band in rows
                        for one in band[1:]
                        if one.is_amount and low < one.middle < high
                    }
                    if not figures
                    else ()
                )
                is_real = headed or figures > 0 or len(lone) > 1 or len(pairs) - marks > 0.25 * len(rows)
            if not is_real:
                self._set(self.borders[:at] + self.borders[at + 1 :])

    def _fit_to_headings(self, rows: Sequence[Band], headings: Band) -> None:
        """A heading need not stand over its figures: it may be set left and they right, or there may be none."""
        has_stub = not headings or self._reach(headings[0])[0] == 0
        named: list[Phrase | None] = [*headings] if has_stub else [None, *headings]
        if len(named) == len(self):
            narrowed = [
                Border(
                    max(border.left, left.right if left else border.left),
                    min(border.right, right.left),
                    border.ruled,
                )
                for border, left, right in zip(
                    self.borders, named, headings[len(headings) - len(self.borders) :], strict=False
                )
            ]
            if all(border.left <= border.right for border in narrowed):
                self._set(narrowed)
        elif len(named) > len(self) and not self.is_ruled:
            for phrase in headings:
                at = bisect_right(self._lefts, phrase.left) - 1
                if at >= 0 and phrase.right < self._rights[at]:
                    gap = self.borders[at]
                    around = [Border(gap.left, phrase.left), Border(phrase.right, gap.right)]
                    self._set([*self.borders[:at], *around, *self.borders[at + 1 :]])
                elif phrase.left > max(band[-1].right for band in rows) and phrase is headings[-1]:
                    self._set([*self.borders, Border(headings[-2].right, phrase.left)])

    def _extents(self) -> list[tuple[float, float]]:
        sides = [self.box.left, *(side for one in self.borders for side in one[:2]), self.box.right]
        return list(zip(sides[::2], sides[1::2], strict=True))
