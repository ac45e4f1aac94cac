"""Finds a table's columns, and the columns that each phrase stands in."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from xval.documents.readers.pdf.tables.phrases import Band, Phrase, Ruling, box_of, knitted


class Border(NamedTuple):
    """The white space between two columns, or the rule."""

    left: float
    right: float
    ruled: bool = False

    @property
    def at(self) -> float:
        return (self.left + self.right) / 2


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
        rows = [band for band in bands if any(phrase.is_amount for phrase in band[1:])]
        if len(rows) < 0.3 * sum(len(band) > 1 for band in bands):
            rows = [band for band in bands if len(band) > 1]
        headings = bands[: bands.index(rows[0])] if rows else []
        rows = _with_labels(rows, bands[len(headings) :])
        walls = self._walls(bands)
        gaps = [
            gap for gap in _gaps(rows) if not any(gap.left - 1 <= wall.at <= gap.right + 1 for wall in walls)
        ]
        self._set(sorted(walls + gaps))
        self._drop_false_borders(rows, headings, bool(walls))
        self._add_empty_columns(rows, headings)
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
            if first == last:
                entries.append(Entry(phrase, first, last))
            else:
                entries += [Entry(part, *self._reach(part)) for part in self._parts(phrase, first, last)]
        return entries

    def between_walls(self, entry: Entry) -> tuple[int, int]:
        """The first and the last column of the ruled cell that holds the entry."""
        first, last, height = entry.first, entry.last, entry.phrase.height
        while first > 0 and self._is_open(self.borders[first - 1], height):
            first -= 1
        while last < len(self.borders) and self._is_open(self.borders[last], height):
            last += 1
        return first, last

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
            pairs = [pair for band in rows if (pair := _either_side(band, *sides))]
            headed = any(_either_side(band, *sides) for band in headings)
            figures = sum(right.is_figure for _, right in pairs)
            marks = sum(len(left.text) == 1 and not left.is_figure for left, _ in pairs)
            if has_walls:
                is_real = figures > 0.4 * len(rows) and (headed or len(pairs) > 1)
            else:
                is_real = headed or figures > 0 or len(pairs) - marks > 0.25 * len(rows)
            if not is_real:
                self._set(self.borders[:at] + self.borders[at + 1 :])

    def _add_empty_columns(self, rows: Sequence[Band], headings: Sequence[Band]) -> None:
        """A column may have a heading and no figure. It lies in a gap, with a heading on each side."""
        lowest = next((band for band in reversed(headings) if len(band) > 1), [])
        filled = sorted(phrase for band in rows for phrase in ((one.left, one.right) for one in band))
        for left, right in pairwise(lowest if len(lowest) >= len(self) else []):
            at = (left.right + right.left) / 2
            bare = [
                one for one in (left, right) if not any(a < one.right and one.left < b for a, b in filled)
            ]
            column = bisect_right(self._middles, left.middle)
            if bare and column == bisect_right(self._middles, right.middle) and not self.is_ruled:
                kept = [
                    border._replace(left=max(border.left, right.right))
                    if border.left < at < border.at
                    else border._replace(right=min(border.right, left.left))
                    if border.at < at < border.right
                    else border
                    for border in self.borders
                ]
                self._set(sorted([*kept, Border(left.right, right.left)]))

    def _extents(self) -> list[tuple[float, float]]:
        sides = [self.box.left, *(side for one in self.borders for side in one[:2]), self.box.right]
        return list(zip(sides[::2], sides[1::2], strict=True))


def _with_labels(rows: Sequence[Band], body: Sequence[Band]) -> list[Band]:
    """A label that is centred on its row, or on several, has a baseline of its own."""
    known = set(map(id, rows))
    found: list[Band] = []
    for band in body:
        if id(band) in known:
            found.append(band)
        elif found and band[-1].right + band[-1].size / 2 < found[-1][0].left:
            found[-1] = band + found[-1]
    return found


def _either_side(band: Band, low: float, middle: float, high: float) -> tuple[Phrase, Phrase] | None:
    at = bisect_left(band, middle, key=lambda phrase: phrase.middle)
    if 0 < at < len(band) and low < band[at - 1].middle and band[at].middle < high:
        return band[at - 1], band[at]
    return None


def _gaps(rows: Sequence[Band]) -> list[Border]:
    """Upright strips of white space. A few rows may reach over one, where many more leave it clear."""
    edges = sorted(edge for band in rows for one in band for edge in ((one.left, 1), (one.right, -1)))
    gaps: list[Border] = []
    depth = peak = 0
    valley: tuple[int, Border] | None = None
    for (x, change), (following, _) in pairwise(edges):
        depth += change
        if following - x < 0.5:
            continue
        if valley and depth > 3 * valley[0]:
            gaps.append(valley[1])
            valley, peak = None, 0
        peak = max(peak, depth)
        if 3 * depth < peak and (not valley or depth < valley[0]):
            valley = depth, Border(x, following)
    return gaps
