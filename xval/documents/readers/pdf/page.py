"""What stands on a page.

Lengths are in points. x runs along the text and y upwards, so a rotated page reads like any other.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @classmethod
    def around(cls, points: Sequence[tuple[float, float]]) -> "Box":
        xs, ys = zip(*points, strict=True)
        return cls(min(xs), min(ys), max(xs), max(ys))

    def turned(self, turn: int) -> "Box":
        """As it lies for text that runs `turn` quarter turns anticlockwise."""
        left, bottom, right, top = self
        for _ in range(turn):
            left, bottom, right, top = bottom, -right, top, -left
        return Box(left, bottom, right, top)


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


@dataclass
class Table:
    headings: list[Row]
    body: list[Row]
    columns: list[tuple[float, float]]  # the left and right of each one's text
    box: Box
    turn: int
    is_stray: bool  # it has columns of figures, and no heading or rule to tell them apart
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
