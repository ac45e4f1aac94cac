"""Finds the tables that show only in how their text lines up."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from xval.documents.readers.pdf.tables.captions import CAPTION, NOTE
from xval.documents.readers.pdf.tables.phrases import (
    Band,
    Phrase,
    Ruling,
    bands_of,
    box_of,
    has_amounts,
    knitted,
    step,
)
from xval.documents.readers.pdf.tables.surroundings import (
    MOST_LINES_BETWEEN,
    WIDEST_STEP,
    Surroundings,
    is_sentence,
)
from xval.documents.readers.pdf.tables.zones import edge_between_neighbours

_MARKER = re.compile(r"[^\w$€£¥₩%]|\(?(?:\d{1,3}(?:\.\d+)*|[a-zA-Z가-하]|[ivx]+)[.)]")


def areas(phrases: Sequence[Phrase], ruling: Ruling) -> Iterator[list[Band]]:
    """The bands of each stretch that may be a table. No phrase is in two."""
    bands = knitted(bands_of(phrases))
    at = 0
    while at < len(bands):
        if not _is_row(bands[at]):
            at += 1
            continue
        end = _end_of_run(bands, at)
        if edge := edge_between_neighbours(bands[at:end]):
            rest = [phrase for band in bands for phrase in band]
            sides = [[phrase for phrase in rest if (phrase.left < edge) == side] for side in (True, False)]
            area = next((area for side in sides for area in _areas_at(side, bands[at:end], ruling)), None)
        else:
            around = Surroundings(bands[at:end], ruling)
            area = [*around.above(bands[:at]), *bands[at:end], *around.below(bands[end:])]
        if area:
            yield bands_of(phrase for band in area for phrase in band)
            taken = {id(phrase.words[0]) for band in area for phrase in band}
            height = bands[at][0].baseline
            bands = [
                rest for band in bands if (rest := [one for one in band if id(one.words[0]) not in taken])
            ]
            at = sum(band[0].baseline > height + 1 for band in bands)
        else:
            at = end


def _areas_at(side: Sequence[Phrase], run: Sequence[Band], ruling: Ruling) -> Iterator[list[Band]]:
    box = box_of(phrase for band in run for phrase in band)
    near = [phrase for phrase in side if phrase.baseline < box.top + 12 * phrase.size]
    return (area for area in areas(near, ruling) if area[0][0].baseline >= box.bottom - 1)


def _is_row(band: Band) -> bool:
    if len(band) < 2 or CAPTION.match(band[0].text) or NOTE.match(band[0].text):
        return False
    cells = band[1:] if _MARKER.fullmatch(band[0].text) and not band[0].is_figure else band
    figures = len([one for one in cells[1:] if one.is_figure and one.text.strip("*†‡§#.")])
    if figures:
        return 3 * figures >= len(cells) or not _is_justified(band)
    return len(cells) > 1 and _is_drawn_across(cells) and not _is_justified(band)


def _is_drawn_across(cells: Band) -> bool:
    """One cell after the other, with a few wrapped lines at most between them."""
    steps = [right.words[0].line - left.words[0].line for left, right in pairwise(cells)]
    return all(0 <= lines <= MOST_LINES_BETWEEN for lines in steps)


def _is_justified(band: Band) -> bool:
    """Words that were spread evenly to fill a line."""
    words = [word for phrase in band for word in phrase.words]
    gaps = [(following.left - word.right) / word.size for word, following in pairwise(words)]
    return len(gaps) > 1 and max(gaps) < min(2.5, min(gaps) + 0.35)


def _end_of_run(bands: Sequence[Band], start: int) -> int:
    """The rows that follow one another, with any labels and wrapped cells between them."""
    last, any_amounts = start, has_amounts(bands[start])
    for at in range(start + 1, len(bands)):
        band, row = bands[at], bands[last]
        if at - last > MOST_LINES_BETWEEN or step(bands[at - 1], band) > WIDEST_STEP:
            break
        if _is_running_line(bands, at):
            break
        if any_amounts and is_sentence(band) and _follows(band[0], row) and not band[0].bold:
            break
        figures = [phrase for phrase in row[1:] if phrase.is_figure] or row[1:]
        if any(_interrupts(phrase, row, figures[0]) for phrase in band if not phrase.is_figure):
            break
        if _is_row(band):
            if any_amounts and _heads_another_table(band, row, step(bands[at - 1], band)):
                break
            last, any_amounts = at, any_amounts or has_amounts(band)
    return last + 1


def _is_running_line(bands: Sequence[Band], at: int) -> bool:
    """Whether the page's last band, or its first, stands off from the rest just above the band `at`."""
    if len(bands) < 4 or at not in (1, len(bands) - 1):
        return False
    outer, *inner = bands[:5] if at == 1 else bands[:-6:-1]
    usual = max(abs(step(*pair)) for pair in pairwise(inner))
    return len(outer) != len(inner[0]) and abs(step(outer, inner[0])) > max(2.2, 1.4 * usual)


def _follows(phrase: Phrase, row: Band) -> bool:
    """Whether it is drawn after the row, and from where the labels begin."""
    return phrase.words[0].line > row[-1].words[-1].line and phrase.left < row[0].left + 2 * phrase.size


def _interrupts(phrase: Phrase, row: Band, figure: Phrase) -> bool:
    if CAPTION.match(phrase.text) or NOTE.match(phrase.text):
        return phrase.left < row[-1].right and row[0].left < phrase.right + 6 * phrase.size
    starts_at_labels = phrase.left < row[0].left + 4 * phrase.size
    return phrase.is_prose and starts_at_labels and phrase.left < figure.left and figure.right < phrase.right


def _heads_another_table(band: Band, row: Band, gap: float) -> bool:
    if has_amounts(band):
        return False
    amounts = [phrase for phrase in row[1:] if phrase.is_amount]
    over = [
        one for one in band if any(one.left < other.right and other.left < one.right for other in amounts)
    ]
    worded = [one for one in over if not one.is_amount and (len(one.text) > 3 or not one.is_figure)]
    return len(worded) > 1 and (gap > 1.9 or all(one.is_figure for one in worded))
