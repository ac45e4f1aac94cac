"""Finds the tables that show only in how their text lines up."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from xval.documents.readers.pdf.tables.captions import CAPTION, NOTE, UNIT
from xval.documents.readers.pdf.tables.phrases import Band, Phrase, Ruling, bands_of, box_of, knitted, step

_WIDEST_STEP = 3.6  # between a table's lines, in font sizes
_MOST_LINES_BETWEEN = 6
_MOST_HEADING_LINES = 10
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
        if edge := _edge_between_neighbours(bands[at:end]):
            rest = [phrase for band in bands for phrase in band]
            sides = [[phrase for phrase in rest if (phrase.left < edge) == side] for side in (True, False)]
            area = next((area for side in sides for area in _areas_at(side, bands[at:end], ruling)), None)
        else:
            area = _with_surroundings(bands, at, end, ruling)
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
    return all(0 <= lines <= _MOST_LINES_BETWEEN for lines in steps)


def _is_justified(band: Band) -> bool:
    """Words that were spread evenly to fill a line."""
    words = [word for phrase in band for word in phrase.words]
    gaps = [(following.left - word.right) / word.size for word, following in pairwise(words)]
    return len(gaps) > 1 and max(gaps) < min(2.5, min(gaps) + 0.35)


def _end_of_run(bands: Sequence[Band], start: int) -> int:
    """The rows that follow one another, with any labels and wrapped cells between them."""
    last, has_amounts = start, _has_amounts(bands[start])
    for at in range(start + 1, len(bands)):
        band, row = bands[at], bands[last]
        if at - last > _MOST_LINES_BETWEEN or step(bands[at - 1], band) > _WIDEST_STEP:
            break
        if _is_running_line(bands, at):
            break
        figures = [phrase for phrase in row[1:] if phrase.is_figure] or row[1:]
        if any(_interrupts(phrase, row, figures[0]) for phrase in band if not phrase.is_figure):
            break
        if _is_row(band):
            if has_amounts and _heads_another_table(band, row, step(bands[at - 1], band)):
                break
            last, has_amounts = at, has_amounts or _has_amounts(band)
    return last + 1


def _is_running_line(bands: Sequence[Band], at: int) -> bool:
    """Whether the page's last band, or its first, stands off from the rest just above the band `at`."""
    if len(bands) < 4 or at not in (1, len(bands) - 1):
        return False
    outer, *inner = bands[:5] if at == 1 else bands[:-6:-1]
    usual = max(abs(step(*pair)) for pair in pairwise(inner))
    return len(outer) != len(inner[0]) and abs(step(outer, inner[0])) > max(2.2, 1.4 * usual)


def _has_amounts(band: Band) -> bool:
    return any(phrase.is_amount for phrase in band[1:])


def _interrupts(phrase: Phrase, row: Band, figure: Phrase) -> bool:
    if CAPTION.match(phrase.text) or NOTE.match(phrase.text):
        return phrase.left < row[-1].right and row[0].left < phrase.right + 6 * phrase.size
    starts_at_labels = phrase.left < row[0].left + 4 * phrase.size
    return phrase.is_prose and starts_at_labels and phrase.left < figure.left and figure.right < phrase.right


def _heads_another_table(band: Band, row: Band, gap: float) -> bool:
    if _has_amounts(band):
        return False
    amounts = [phrase for phrase in row[1:] if phrase.is_amount]
    over = [
        one for one in band if any(one.left < other.right and other.left < one.right for other in amounts)
    ]
    worded = [one for one in over if not one.is_amount and (len(one.text) > 3 or not one.is_figure)]
    return len(worded) > 1 and (gap > 1.9 or all(one.is_figure for one in worded))


def _edge_between_neighbours(run: Sequence[Band]) -> float | None:
    """Where the bands hold a column of prose or a second table beside a table, a place between the two."""
    strips: list[list[Phrase]] = []
    right = float("-inf")
    for phrase in sorted((phrase for band in run for phrase in band), key=lambda phrase: phrase.left):
        if phrase.left > right:
            strips.append([])
        strips[-1].append(phrase)
        right = max(right, phrase.right)
    numbers = [[phrase.words[0].line for phrase in strip] for strip in strips]
    firsts, lasts = list(map(min, numbers)), list(map(max, numbers))
    for at in range(1, len(strips)):
        written_apart = max(lasts[:at]) < min(firsts[at:]) or max(lasts[at:]) < min(firsts[:at])
        labelled = sum(phrase.is_figure for phrase in strips[at]) < 0.5 * len(strips[at])
        if written_apart and (labelled or len(strips[at]) < 0.5 * len(run)):
            before, after = ([one for strip in part for one in strip] for part in (strips[:at], strips[at:]))
            if (labelled and _is_written_by_rows(after)) or _is_written_by_rows(before):
                return strips[at][0].left
        if (at == 1 and _is_prose(strips[0], labelled)) or _is_prose(strips[at], written_apart):
            return strips[at][0].left
    return None


def _is_written_by_rows(phrases: Sequence[Phrase]) -> bool:
    rows = [band for band in bands_of(phrases) if len(band) > 1]
    return sum(band[-2].words[0].line == band[-1].words[0].line for band in rows) > max(1, 0.5 * len(rows))


def _is_prose(strip: Sequence[Phrase], is_likely: bool) -> bool:
    """A column of labels or remarks has long lines too, but few that run on."""
    if sum(phrase.is_prose for phrase in strip) < 2:
        return False
    lines = bands_of(strip)
    box = box_of(strip)
    full = [line for line in lines if line[0].is_prose and line[-1].right > box.right - 5 * line[0].size]
    running_on = [line for line in lines if not line[0].text[0].isupper()]
    if any(line[0].text[0].islower() for line in lines) or len(lines) > 3:
        share = 0.5 if is_likely else 0.8
        return len(full) >= max(2, share * len(lines)) and len(running_on) >= share * len(lines)
    return False


def _with_surroundings(bands: Sequence[Band], start: int, end: int, ruling: Ruling) -> list[Band]:
    """Adds the headings above, and the end of the last row's label below."""
    area = list(bands[start:end])
    box = box_of(phrase for band in area for phrase in band)
    margin = 3 * area[0][0].size
    second = min(band[1].left for band in area if len(band) > 1)

    def within(band: Band) -> Band:
        return [one for one in band if one.right > box.left - margin and one.left < box.right + margin]

    def rules_between(upper: Band, lower: Band) -> int:
        rules = ruling.levels_between(lower[0].height, upper[0].height, second)
        return sum(rule.start < box.left + margin and rule.end > box.right - margin for rule in rules)

    above = [own for band in bands[max(0, start - 2 * _MOST_HEADING_LINES) : start] if (own := within(band))]
    added: list[Band] = []
    for band in above[::-1][:_MOST_HEADING_LINES]:
        below = (added or area)[0]
        has_headings = any(len(own) > 1 and not _has_amounts(own) for own in [*added, area[0]])
        is_beside_labels = band[-1].left > second - margin
        if step(band, below) > (2.2 if has_headings else _WIDEST_STEP) or CAPTION.match(band[0].text):
            break
        if has_headings and len(band) == 1 and (rules_between(band, below) or UNIT.fullmatch(band[0].text)):
            break
        if any(one.is_prose and one.left < second - margin and second < one.right for one in band):
            break
        if has_headings and not is_beside_labels and (step(band, below) > 1.3 or band[0].right > second):
            break
        added.insert(0, band)
    opens_with_label = len(area) > 1 and area[0][0].left > second - margin and _has_amounts(area[0])
    while added and added[0][-1].right < second and not opens_with_label:
        added.pop(0)
    steps = [step(upper, lower) for upper, lower in pairwise(area) if len(upper) > 1 < len(lower)]
    after = list(filter(None, map(within, bands[end : end + _MOST_LINES_BETWEEN])))
    for at, band in enumerate(after):
        first, gap = band[0], step(area[-1], band)
        crosses = first.left < second - 1 < first.right or first.size < 0.9 * area[-1][0].size
        if crosses or gap > 1.7 or rules_between(area[-1], band) or NOTE.match(first.text):
            break
        is_enclosed = any(
            ruling.levels_between(own[0].baseline - 1.5 * first.size, own[0].baseline, second)
            for own in after[at : at + 2]
        )
        is_close = gap < 0.9 * min(steps, default=1)
        if not (is_enclosed or is_close or first.text[0].islower() or first.left >= second - 1):
            break
        area.append(band)
    return added + area
