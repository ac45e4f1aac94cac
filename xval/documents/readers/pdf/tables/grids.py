"""Finds the tables that are drawn with upright rules."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import dropwhile, pairwise

from xval.documents.readers.pdf.page import Box, Rule
from xval.documents.readers.pdf.tables.phrases import Band, Phrase, Ruling, bands_of, has_amounts, step

_TOUCH = 3.0
_LONGEST_CELL = 14  # lines of prose, where few rules make it more likely that a page is framed


def grid_boxes(ruling: Ruling) -> list[Box]:
    """Around each set of rules that touch one another, the smallest first."""
    crossings: dict[Rule, list[Rule]] = {}
    for upright in ruling.uprights:
        for level in ruling.levels_between(upright.start - _TOUCH, upright.end + _TOUCH):
            if level.start - _TOUCH <= upright.at <= level.end + _TOUCH:
                crossings.setdefault(upright, []).append(level)
                crossings.setdefault(level, []).append(upright)
    boxes = []
    while crossings:
        rules = [next(iter(crossings))]
        for rule in rules:
            rules += [other for other in crossings.pop(rule, ()) if other in crossings]
        xs = [x for rule in rules for x in ((rule.start, rule.end) if rule.level else (rule.at,))]
        ys = [y for rule in rules for y in ((rule.at,) if rule.level else (rule.start, rule.end))]
        boxes.append(Box(min(xs), min(ys), max(xs), max(ys)))
    return sorted(boxes, key=lambda box: (box.right - box.left) * (box.top - box.bottom))


def bands_in_grid(box: Box, phrases: Sequence[Phrase], ruling: Ruling) -> list[Band]:
    """Empty where the rules are a frame or a chart, or enclose only a part of a table."""
    level = [phrase for phrase in phrases if box.bottom < phrase.height < box.top]
    bands = bands_of(phrase for phrase in level if box.left < phrase.middle < box.right)

    def walls(band: Band) -> list[Rule]:
        return ruling.uprights_between(box.left + _TOUCH, box.right - _TOUCH, band[0].height)

    def is_title_or_note(band: Band) -> bool:
        return not walls(band) and not has_amounts(band) and len(band) < 3

    bands = list(dropwhile(is_title_or_note, list(dropwhile(is_title_or_note, bands[::-1]))[::-1]))
    parted = [
        band for band in bands if any(band[0].left < wall.at < band[-1].left + 1 for wall in walls(band))
    ]
    if not parted or len(bands) < 2 or _is_frame_or_chart(bands, box, ruling):
        return []
    return [] if _goes_on_outside(bands, box, phrases) else bands


def _is_frame_or_chart(bands: Sequence[Band], box: Box, ruling: Ruling) -> bool:
    cells = Counter(_cells(bands, box, ruling))
    filled = Counter(row for row, _ in {(row, column) for row, column, _ in cells})
    if len(filled) <= 3 and any(
        is_prose and count > _LONGEST_CELL for (*_, is_prose), count in cells.items()
    ):
        return True
    if len(filled) < 2 or max(filled.values()) < 2:
        return not sum(has_amounts(band) for band in bands) > 1
    return False


def _cells(bands: Sequence[Band], box: Box, ruling: Ruling) -> Iterator[tuple[int, int, bool]]:
    """For each phrase, how many rules lie above it and to its left, and whether it is prose."""
    levels = Ruling(rule for rule in ruling.levels if rule.start < box.right and box.left < rule.end)
    for band in bands:
        row = len(levels.levels_between(band[0].height, box.top))
        walls = Ruling(ruling.uprights_between(box.left, box.right, band[0].height))
        for phrase in band:
            yield row, len(walls.uprights_between(box.left + _TOUCH, phrase.middle)), phrase.is_prose


def _goes_on_outside(bands: Sequence[Band], box: Box, phrases: Sequence[Phrase]) -> bool:
    """Some tables rule only their headings, or only their figures."""
    reach = 2 * bands[0][0].size
    near = [phrase for phrase in phrases if box.bottom - reach < phrase.height < box.top + reach]
    across = bands_of(phrase for phrase in near if box.left < phrase.middle < box.right)
    holds_amounts = any(phrase.is_amount for band in bands for phrase in band)
    opens_with_amounts = has_amounts(bands[0])
    for upper, lower in pairwise(across):
        if upper[0].height > box.top > lower[0].height and len(upper) > 1 and opens_with_amounts:
            return True
        leaves_grid = lower[0].height < box.bottom < upper[0].height and step(upper, lower) < 2.5
        if leaves_grid and not holds_amounts and has_amounts(lower):
            return True
    labels = [phrase for phrase in near if phrase.right < box.left and not phrase.is_prose]
    bare = [band for band in bands if band[0].is_amount]
    labelled = sum(any(abs(label.baseline - band[0].baseline) < 1 for label in labels) for band in bare)
    return labelled > 0.5 * len(bands)
