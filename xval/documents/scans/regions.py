"""Cuts a page into lines and table cells, in reading order.

Tesseract's own page analysis drops whole lines of Korean without a sign, and reads a table column by column.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike
from scipy import ndimage

from xval.documents.scans.ink import LETTER, Box, Mask, letter_height

_LINE_GAP = LETTER // 5  # a smaller one parts the dot from an i, or the letters of a Korean syllable
_CELL_GAP = 1.4  # letter heights
_GUTTER = LETTER
_COLUMN_WIDTH = 13 * LETTER
_MOST_GUTTERS = 40


def rows_of(mask: Mask, rules: Sequence[Box]) -> Iterator[list[Box]]:
    """Each row's pieces, from left to right. A piece is one line, or several that touch."""
    ruled = np.zeros_like(mask)
    for rule in rules:
        ruled[rule.area] = rule.width > rule.height
    upright = [rule for rule in rules if rule.height > rule.width]
    for column in _columns(mask | ruled, Box(0, 0, mask.shape[1], mask.shape[0])):
        for row in _lines(mask, column):
            yield list(_cut(mask, row, upright))


def _cut(mask: Mask, line: Box, upright: Sequence[Box]) -> Iterator[Box]:
    """At rules and wide gaps, and then again, since a cell may hold several lines."""
    walls = [rule.left for rule in upright if rule.top < line.top + 4 and rule.bottom > line.bottom - 4]
    edges = sorted({line.left, *(x for x in walls if line.left < x < line.right), line.right})
    for left, right in pairwise(edges):
        for piece in _pieces(mask, line._replace(left=left, right=right)):
            for part in _lines(mask, piece):
                yield from [part] if part == line else _cut(mask, part, upright)


def _columns(mask: Mask, box: Box) -> Iterator[Box]:
    """Columns of prose are read one after the other. Those of a table are not: it is read row by row."""
    waiting = [box]
    while waiting:
        box = waiting.pop()
        sides = next((sides for sides in _gutters(mask, box) if _are_columns(mask, *sides)), None)
        if sides:
            waiting += [box._replace(top=sides[0].bottom), *sides[::-1], box._replace(bottom=sides[0].top)]
        else:
            yield box


def _gutters(mask: Mask, box: Box) -> Iterator[tuple[Box, Box]]:
    """What lies left and right of each empty strip between lines' words, the tallest strip first."""
    lines = _lines(mask, box)
    if not lines:
        return
    taken = np.array([mask[line.top : line.bottom, box.left : box.right].any(axis=0) for line in lines])
    free = ~ndimage.maximum_filter1d(taken, _GUTTER)
    parts = free & np.logical_or.accumulate(taken, 1) & np.logical_or.accumulate(taken[:, ::-1], 1)[:, ::-1]
    strips: dict[tuple[int, int, int], int] = {}
    for x in range(0, box.width, 4):
        for first, last in _stretches(free[:, x], 1) if parts[:, x].any() else []:
            stands_apart = first < last - 1 and lines[last - 1].top - lines[last - 2].bottom > LETTER
            if stands_apart and last < len(lines) and not parts[last - 1, x]:
                last -= 1  # the heading of what follows the columns
            if parts[first:last, x].any():
                strips.setdefault((lines[first].top, lines[last - 1].bottom, x // (3 * LETTER)), box.left + x)
    for (top, bottom, _), x in sorted(strips.items(), key=lambda item: item[0][0] - item[0][1])[
        :_MOST_GUTTERS
    ]:
        yield Box(box.left, top, x, bottom), Box(x, top, box.right, bottom)


def _are_columns(mask: Mask, left: Box, right: Box) -> bool:
    """Prose on both sides, or prose beside something whose lines do not keep step with it, such as a menu."""
    sides = _lines(mask, left), _lines(mask, right)
    prose = [
        _is_prose([_pieces(mask, line)[at] for line in side]) for side, at in zip(sides, (-1, 0), strict=True)
    ]
    if all(prose) or not any(prose):
        return all(prose)
    text, other = sides if prose[0] else sides[::-1]
    in_step = sum(any(abs(line.bottom - its.bottom) < LETTER / 3 for its in text) for line in other)
    return in_step < 0.6 * len(other) and max(line.width for line in other) > 4 * LETTER


def _is_prose(lines: Sequence[Box]) -> bool:
    full = sum(line.height for line in lines if line.width > _COLUMN_WIDTH)
    return full > 2.5 * LETTER and full > 0.55 * sum(line.height for line in lines)


def _lines(mask: Mask, box: Box) -> list[Box]:
    lines = []
    for top, bottom in _stretches(mask[box.area].any(axis=1), _LINE_GAP):
        xs = np.flatnonzero(mask[box.area][top:bottom].any(axis=0))
        lines.append(Box(box.left + int(xs[0]), box.top + top, box.left + int(xs[-1]) + 1, box.top + bottom))
    return lines


def _pieces(mask: Mask, box: Box) -> list[Box]:
    letter = max(LETTER, letter_height(mask[box.area]) or 0) if box.height > 1.6 * LETTER else LETTER
    stretches = _stretches(mask[box.area].any(axis=0), _CELL_GAP * letter)
    return [box._replace(left=box.left + left, right=box.left + right) for left, right in stretches]


def _stretches(taken: ArrayLike, gap: float) -> list[tuple[int, int]]:
    """The stretches that are taken, where at least `gap` free places part one from the next."""
    places = np.flatnonzero(taken)
    parts = np.split(places, np.flatnonzero(np.diff(places) > gap) + 1)
    return [(int(part[0]), int(part[-1]) + 1) for part in parts if len(part)]
