"""What stands on a page.

Lengths are in points. x runs along the text and y upwards, so a rotated page reads like any other.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple, TypeVar

_T = TypeVar("_T")

Point = tuple[float, float]


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @classmethod
    def around(cls, points: Sequence[Point]) -> "Box":
        xs, ys = zip(*points, strict=True)
        return cls(min(xs), min(ys), max(xs), max(ys))

    @classmethod
    def enclosing(cls, boxes: Iterable[Sequence[float]]) -> "Box":
        lefts, bottoms, rights, tops = zip(*boxes, strict=True)
        return cls(min(lefts), min(bottoms), max(rights), max(tops))

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def middle(self) -> Point:
        return (self.left + self.right) / 2, (self.bottom + self.top) / 2

    def contains(self, point: Point) -> bool:
        return self.left <= point[0] <= self.right and self.bottom <= point[1] <= self.top

    def holds(self, other: "Box") -> bool:
        """All of it, to within a point."""
        left, bottom, right, top = other
        return (
            self.left - 1 < left
            and right < self.right + 1
            and self.bottom - 1 < bottom
            and top < self.top + 1
        )

    def overlaps(self, other: "Box") -> bool:
        return (
            self.left < other.right
            and other.left < self.right
            and self.bottom < other.top
            and other.bottom < self.top
        )

    def is_in_line_with(self, other: "Box") -> bool:
        """Side by side, or one above the other."""
        is_level = self.bottom < other.top and other.bottom < self.top
        return is_level or (self.left < other.right and other.left < self.right)

    def widened(self, margin: float) -> "Box":
        return Box(self.left - margin, self.bottom - margin, self.right + margin, self.top + margin)

    def turned(self, turn: int) -> "Box":
        """As it lies for text that runs `turn` quarter turns anticlockwise."""
        left, bottom, right, top = self
        for _ in range(turn):
            left, bottom, right, top = bottom, -right, top, -left
        return Box(left, bottom, right, top)


def signed_area(outline: Sequence[Point]) -> float:
    """Negative if the outline runs clockwise."""
    return sum(x * v - u * y for (x, y), (u, v) in pairwise([*outline, outline[0]])) / 2


def runs(items: Sequence[_T], goes_on: Callable[[list[_T], _T], bool]) -> list[list[_T]]:
    found: list[list[_T]] = []
    for item in items:
        if found and goes_on(found[-1], item):
            found[-1].append(item)
        else:
            found.append([item])
    return found


class Word(NamedTuple):
    text: str
    left: float
    right: float
    baseline: float
    size: float
    bold: bool
    turn: int | None  # quarter turns anticlockwise, or None for text on a slant
    line: int  # the position of its line on the page
    places: Sequence[int | Box]  # of its characters: an index in the text layer, or a form field's box
    is_pieced: bool = False  # it was not drawn in one go, or not evenly, and may be two cells
    is_set_off: bool = False  # by a gap that is no space, in a file that draws its spaces

    @property
    def indexes(self) -> list[int]:
        return [place for place in self.places if isinstance(place, int)]


class Line(NamedTuple):
    text: str
    left: float
    right: float
    baseline: float
    size: float
    upright: bool
    bold: bool
    indexes: Sequence[int] = ()  # of its characters in the text layer
    bent: bool = False  # PDFium ran several lines into this one
    in_one_go: bool = False  # it was drawn so, and holds no raised or lowered figure
    unsure: bool = False  # its figures stand apart as in a table, but no table was found for them


class Rule(NamedTuple):
    """A drawn line. A level one is at the height `at`, and an upright one at that distance from the left."""

    level: bool
    at: float
    start: float
    end: float

    def covers(self, position: float) -> bool:
        return self.start - 1 <= position <= self.end + 1

    def turned(self, turn: int) -> "Rule":
        level, at, start, end = self
        for _ in range(turn):
            level, at, start, end = (False, at, -end, -start) if level else (True, -at, start, end)
        return Rule(level, at, start, end)


@dataclass
class Row:
    cells: list[str]
    words: list[Word]  # cell by cell, so those of a merged cell recur. Emptied once the page is read.
    bold: bool  # in its last cell
    unsure: bool = False
    rises: bool = False  # a wrapped cell begins above its figures


@dataclass
class Table:
    headings: list[Row]
    body: list[Row]
    columns: list[tuple[float, float]]  # the left and right of each one: its walls, or else its text
    box: Box
    turn: int
    is_stray: bool  # it has columns of figures, and no heading or rule to tell them apart
    filled: Sequence[tuple[float, float]] = ()  # the part of each column that its body's text takes
    is_chart: bool = False  # its values are printed on a chart, so it has no columns on the page
    caption: list[Line] = field(default_factory=list)
    runs_on: bool = False  # from the page before
    earlier_headings: list[Row] = field(default_factory=list)  # of the part on that page

    @property
    def rows(self) -> list[Row]:
        return self.headings + self.body


@dataclass
class Page:
    lines: list[Line]  # all that are in no table or caption
    tables: list[Table]
    height: float
