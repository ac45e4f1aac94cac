"""Pairs each bar, point or slice with the value that is printed by it."""

import math
from collections.abc import Sequence
from itertools import combinations, pairwise, product
from statistics import linear_regression
from typing import NamedTuple

from xval.documents.readers.pdf.charts.labels import Label, distance
from xval.documents.readers.pdf.charts.plots import Kind, Mark
from xval.documents.readers.pdf.page import Point

_SLACK = 1.2  # points, as programs round their shapes to pixels
_THIN = 3.5  # a bar that is shorter is taken for a rule, so that its mark has no size
_SAMPLE = 10


class Value(NamedTuple):
    label: Label
    is_sure: bool


class Scale(NamedTuple):
    """A mark's size, from its value."""

    slope: float
    offset: float

    def fits(self, mark: Mark, label: Label) -> bool:
        slack = (_SLACK if mark.size else _THIN) + 0.75 * self.slope * label.step
        return abs(self.slope * (label.value or 0) + self.offset - mark.size) < slack


Near = dict[int, list[Label]]  # by the position of a mark, the nearest first


def values_of(kind: Kind, marks: Sequence[Mark], labels: Sequence[Label]) -> dict[int, Value]:
    """By the position of their marks. Empty if the numbers near the marks have nothing to do with their sizes.

    A value is sure if one scale gives the sizes of the marks, and no other number near its mark fits that scale.
    """
    numbers = [label for label in labels if label.value is not None]
    near = {at: own for at, mark in enumerate(marks) if (own := _near(kind, mark, numbers))}
    scales = _scales(kind, marks, near)
    scale = max(scales, key=lambda one: _merit(one, marks, near), default=Scale(0, math.inf))
    fitting = _fitting(scale, marks, near)
    sizes = {round(marks[at].size) for at in fitting}
    is_proven = len(sizes) > (2 if scale.offset else 1) and len(fitting) > 0.6 * len(near)
    found: dict[int, Value] = {}
    taken: set[Label] = set()
    for choices, is_sure in ((fitting if is_proven else {}, True), (near, False)):
        pairs = [(reach(kind, marks[at], label), at, label) for at, own in choices.items() for label in own]
        for _, at, label in sorted(pairs, key=lambda pair: pair[:2]):
            if at not in found and label not in taken and (is_sure or marks[at].size):
                found[at] = Value(label, is_sure and _is_plain_choice(kind, marks[at], label, choices[at]))
                taken.add(label)
    by_size = [found[at].label.value or 0 for at in sorted(found, key=lambda at: marks[at].size)]
    is_in_order = (
        len(found) >= max(2, 0.8 * len(marks)) and by_size == sorted(by_size) and by_size[0] < by_size[-1]
    )
    return found if is_proven or is_in_order else {}


def reach(kind: Kind, mark: Mark, label: Label) -> float:
    """How far the label is from the mark, in font sizes."""
    if kind == Kind.PIE:
        is_inside = _encloses(mark.outline, label.box.middle)
        return (
            0 if is_inside else min(math.dist(label.box.middle, point) for point in mark.outline) / label.size
        )
    aside = abs(label.at - mark.at)
    if kind == Kind.BARS and aside > mark.box.width / 2:
        return math.inf
    return (distance(mark.box, label.box) + aside / 4) / label.size


def _near(kind: Kind, mark: Mark, numbers: Sequence[Label]) -> list[Label]:
    farthest = 6 if kind == Kind.PIE else 2.5
    around = [label for label in numbers if mark.box.widened(farthest * label.size).overlaps(label.box)]
    return sorted(
        (one for one in around if reach(kind, mark, one) < farthest), key=lambda one: reach(kind, mark, one)
    )


def _scales(kind: Kind, marks: Sequence[Mark], near: Near) -> list[Scale]:
    """Through 0 and one mark, and through two marks, since an axis need not start at 0."""
    by_size = sorted((at for at in near if marks[at].size), key=lambda at: marks[at].size)
    sample = by_size[:: len(by_size) // _SAMPLE + 1]
    points = [[(label.value or 0, marks[at].size) for label in near[at][:2]] for at in sample]
    found = [Scale(size / value, 0) for own in points for value, size in own if value and kind != Kind.LINE]
    for first, second in combinations(points, 2) if kind != Kind.PIE else ():
        found += [
            Scale(*linear_regression((value, other), (size, other_size)))
            for (value, size), (other, other_size) in product(first, second)
            if value != other
        ]
    return [scale for scale in found if scale.slope > 0]


def _fitting(scale: Scale, marks: Sequence[Mark], near: Near) -> Near:
    return {
        at: fit for at, own in near.items() if (fit := [one for one in own if scale.fits(marks[at], one)])
    }


def _merit(scale: Scale, marks: Sequence[Mark], near: Near) -> tuple[int, int, bool]:
    fitting = _fitting(scale, marks, near)
    return len(fitting), sum(own[0] is near[at][0] for at, own in fitting.items()), not scale.offset


def _is_plain_choice(kind: Kind, mark: Mark, label: Label, fitting: Sequence[Label]) -> bool:
    """Another number that fits too is no rival if it stands off from a bar or a slice that holds this one."""
    rivals = [other for other in fitting if other.text != label.text]
    own = reach(kind, mark, label)
    return all(kind != Kind.LINE and reach(kind, mark, other) > own + 0.5 for other in rivals)


def _encloses(outline: Sequence[Point], point: Point) -> bool:
    x, y = point
    crossings = sum(
        (b > y) != (d > y) and x < a + (c - a) * (y - b) / (d - b)
        for (a, b), (c, d) in pairwise([*outline, outline[0]])
    )
    return bool(crossings % 2)
