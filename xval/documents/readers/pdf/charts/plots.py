"""Finds the shapes that plot values: bars, the points of a line, and the slices of a pie."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from xval.documents.readers.pdf.drawing import Drawing, Shape, is_dark
from xval.documents.readers.pdf.native import Colour, pointer
from xval.documents.readers.pdf.page import Box, Point, runs, signed_area

LYING = 3  # the quarter turns that stand a lying bar up, with the first category at the left
_MOST_SHAPES = 2_000
_MOST_POINTS = 400
_THIN = 3.5  # a bar that is shorter is taken for a rule
_SMALLEST_PIE = 40
_PIE_SIZE = 400  # a whole pie, in the units of a bar's length


class Kind(Enum):
    BARS = auto()
    LINE = auto()
    PIE = auto()


class Mark(NamedTuple):
    box: Box  # turned so that the categories run across and the values upwards
    colour: Colour
    size: float  # which grows in step with its value
    outline: Sequence[Point] = ()  # of a slice

    @property
    def at(self) -> float:
        return self.box.middle[0]


class Plot(NamedTuple):
    kind: Kind
    marks: list[Mark]
    base: float = 0  # the height that the categories are named under
    turn: int = 0

    @property
    def box(self) -> Box:
        """On the page."""
        return Box.enclosing(mark.box for mark in self.marks).turned(-self.turn % 4)


def plots(drawing: Drawing) -> list[Plot]:
    """All that may be one. Only its labels show that it is."""
    if len(drawing.shapes) > _MOST_SHAPES:
        return []
    bars: list[tuple[Box, Shape]] = []
    slices: list[Mark] = []
    lines: list[Plot] = []
    curved = set(drawing.curves)
    for shape in drawing.shapes:
        if not shape.fill:
            lines += _lines(shape, drawing) if shape.box in curved else []
        elif shape.points <= 5 and not shape.is_stroked:
            bars.append((shape.box, shape))
        elif shape.points < _MOST_POINTS and not shape.is_letter:
            for outline in drawing.outlines(shape, between=7):
                box, area = Box.around(outline), abs(signed_area(outline))
                if area > 0.9 * box.width * box.height:
                    bars.append((box, shape))
                elif max(box.width, box.height) > _SMALLEST_PIE / 4:
                    slices.append(Mark(box, shape.fill, area, outline))
    standing = [plot for turn in (0, LYING) for plot in _bar_plots(bars, turn, drawing)]
    return [*standing, *lines, *_pies(slices)]


def pitch_of(marks: Sequence[Mark]) -> float:
    """From one category to the next. 0 if there is only one."""
    places = [run[0] for run in runs(sorted(mark.at for mark in marks), lambda run, at: at - run[0] < 1)]
    steps = [following - at for at, following in pairwise(places)]
    by_colour = defaultdict(list)
    for mark in marks:
        by_colour[mark.colour].append(mark.at)
    own = [b - a for ats in by_colour.values() for a, b in pairwise(sorted(ats)) if b - a > 1]
    is_even = not steps or max(steps) < 1.1 * min(steps)
    return min(steps if is_even or not own else own, default=0)


def _bar_plots(bars: Sequence[tuple[Box, Shape]], turn: int, drawing: Drawing) -> Iterator[Plot]:
    """Bars are equally thick and stand on one line, or hang from it. Unlike shaded cells, they differ in length."""
    turned = sorted(
        ((box.turned(turn), shape) for box, shape in dict(bars).items()), key=lambda bar: bar[0].width
    )
    for alike in runs(turned, lambda run, bar: bar[0].width - run[0][0].width < 1):
        ends = sorted((end, at) for at, (box, _) in enumerate(alike) for end in (box.bottom, box.top))
        taken: set[int] = set()
        levels = [run for run in runs(ends, lambda run, end: end[0] - run[0][0] < 0.8) if len(run) > 1]
        for level in sorted(levels, key=len, reverse=True):
            base, own = level[0][0], [at for _, at in level if at not in taken]
            sides = [
                [alike[at][0] for at in own if (alike[at][0].middle[1] > base) == up] for up in (True, False)
            ]
            places = {round(alike[at][0].left) for at in own}
            varies = any(len({round(box.height) for box in side}) > 1 for side in sides)
            is_layered = any(len({round(box.left) for box in side}) < len(side) for side in sides)
            if len(places) > 1 and not is_layered and (varies or (all(sides) and len(places) == len(own))):
                taken.update(own := _stacked(own, [box for box, _ in alike], base))
                tops = {round(alike[at][0].top) for at in own}
                if len(tops) <= len(own) / len(places) + 1 < len(own) / 2:
                    continue  # the rows of a table
                marks = [_bar(*alike[at], base, turn, drawing) for at in own]
                is_cut = min(mark.box.bottom for mark in marks) > base + 1  # by an axis that starts above 0
                floor = min(mark.box.bottom for mark in marks) if is_cut else base
                yield from (Plot(Kind.BARS, run, floor, turn) for run in _side_by_side(marks))


def _stacked(first: Sequence[int], boxes: Sequence[Box], base: float) -> list[int]:
    found = list(first)
    for box in (boxes[at] for at in found):  # which grows
        found += [
            at
            for at, other in enumerate(boxes)
            if abs(other.left - box.left) < 1
            and -1 < (other.bottom - box.top if box.middle[1] > base else box.bottom - other.top) < _THIN
            and at not in found
        ]
    return found


def _bar(box: Box, shape: Shape, base: float, turn: int, drawing: Drawing) -> Mark:
    floors = [window.turned(turn).bottom for window in drawing.windows(pointer(shape.item), shape.matrix)]
    seen = box._replace(bottom=min(box.top, max([box.bottom, *floors])))
    return Mark(seen, shape.fill or (0, 0, 0, 0), math.copysign(box.height, box.middle[1] - base))


def _side_by_side(marks: Sequence[Mark]) -> list[list[Mark]]:
    """Two charts may share a base. A category without a bar leaves a gap too, but the bars after it keep step."""
    pitch = pitch_of(marks) or 1

    def goes_on(run: list[Mark], mark: Mark) -> bool:
        steps = (mark.at - next((one for one in run[::-1] if one.colour == mark.colour), mark).at) / pitch
        return mark.at - run[-1].at < 3.2 * pitch and abs(steps - round(steps)) < 0.08

    return [run for run in runs(sorted(marks, key=lambda mark: mark.at), goes_on) if len(run) > 1]


def _lines(shape: Shape, drawing: Drawing) -> Iterator[Plot]:
    """A line goes from left to right in even steps."""
    if shape.points > _MOST_POINTS or not is_dark(colour := drawing.colour(shape.item)):
        return
    drawn = [point for outline in drawing.outlines(shape) for point in outline]
    points = [run[0] for run in runs(drawn, lambda run, point: math.dist(run[0], point) < 0.1)]
    steps = [following[0] - point[0] for point, following in pairwise(points)]
    if (
        len(steps) > 1
        and min(steps) > 5
        and all(abs((step / min(steps) + 0.5) % 1 - 0.5) < 0.12 for step in steps)
    ):
        yield Plot(
            Kind.LINE, [Mark(Box(x, y, x, y), colour, y) for x, y in points], min(y for _, y in points)
        )


def _pies(slices: Sequence[Mark]) -> Iterator[Plot]:
    """Slices are drawn one after the other, each in its own colour, and make up a disc or a ring."""

    def goes_on(run: list[Mark], mark: Mark) -> bool:
        return mark.colour != run[-1].colour and mark.box.widened(15).overlaps(run[-1].box)

    for run in runs(slices, goes_on):
        box, area = Box.enclosing(mark.box for mark in run), sum(mark.size for mark in run)
        if (
            len(run) > 1
            and min(box.width, box.height) > _SMALLEST_PIE
            and 0.15 < area / box.width / box.height < 0.85
        ):
            yield Plot(Kind.PIE, [mark._replace(size=_PIE_SIZE * mark.size / area) for mark in run])
