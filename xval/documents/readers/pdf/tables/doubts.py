"""Tells a table from what only looks like one, and says which of its rows may be wrong."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from xval.documents.readers.pdf.page import Row
from xval.documents.readers.pdf.tables.columns import Columns
from xval.documents.readers.pdf.tables.figures import BROKEN_YEAR
from xval.documents.readers.pdf.tables.phrases import Band, Phrase, are_crowded, skipped
from xval.documents.readers.pdf.tables.wrapping import Lines

_PAGE_HEADING = re.compile(r"(?:pages?|p\.|contents|쪽|페이지|면)?", re.IGNORECASE)
_TICK = re.compile(r"-?\d[\d,]*(?:\.\d+)?")
_PAGE_NUMBER = re.compile(r"(?:[A-Z\d]{1,2}[-–])?(\d{1,4})")


def is_chart(bands: Sequence[Band], on_page: Sequence[Phrase]) -> bool:
    """An axis counts down evenly, to 0 or a step above. Its numbers have little beside them, or another axis."""
    ticks = [band for band in bands if band[0].is_amount]
    edge = min((band[0].right for band in ticks), default=0)
    axis = sorted(
        (one for one in on_page if abs(one.right - edge) < 1 and one.is_amount), key=lambda one: -one.baseline
    )
    if not _counts_down([band[0] for band in ticks]) and not _counts_down(axis):
        return False
    usual = max(2, max(map(len, bands)) / 2)
    return sum(len(band) < usual for band in ticks) > 0.5 * len(ticks) or _counts_down(
        [band[-1] for band in ticks]
    )


def _counts_down(phrases: Sequence[Phrase]) -> bool:
    values = [float(match[0].replace(",", "")) for one in phrases if (match := _TICK.match(one.text))]
    steps = Counter(round(upper - lower, 9) for upper, lower in pairwise(values))
    return any(
        step > 0 and count >= max(3, 0.7 * steps.total()) and (0 in values or 1 < step == values[-1])
        for step, count in steps.items()
    )


def is_table(
    headings: Sequence[Row], rows: Sequence[Lines], columns: Columns, in_grid: bool, opens_page: bool
) -> bool:
    full = [row for row in rows if len({one.first for one in row.entries}) > 1]
    if len(columns) < 2 or not full:
        return False
    is_named = bool(headings) and len(set(headings[-1].cells)) > 0.5 * len(columns)
    if not is_named and sum(len(row.entries) for row in full) < 0.35 * len(full) * len(columns):
        return False  # a chart's labels
    if in_grid:
        return True
    across = sum(one.first != one.last and one.phrase.is_prose for row in rows for one in row.entries)
    if 2 * across >= len(full):
        return False
    by_column = _by_column(rows, columns)
    counts = [sum(phrase.is_figure for phrase in own) for own in by_column]
    with_figures = [at for at, count in enumerate(counts) if at and count > 0.6 * len(by_column[at])]
    if with_figures == [len(columns) - 1] and _is_contents(headings, full):
        return False
    if any(counts[at] > 1 for at in with_figures):
        return len(full) > 2 or len(with_figures) > 1 or _is_aligned(by_column[with_figures[0]])
    if with_figures and not headings:  # perhaps the last row of a table on the page before
        return len(rows) == 1 and len(with_figures) > 1 and opens_page and _is_spread(full[0])
    if with_figures:
        names = set(headings[-1].cells[1:]) - {""}
        if len(with_figures) > 1:
            return len(names) > 1
        return (
            all(headings[-1].cells)
            and len(names) == len(columns) - 1
            and len(rows) == 1
            and _is_spread(full[0])
        )
    return bool(headings) and len(full) > 1 and _is_table_of_words(headings[-1], rows, by_column)


def _is_table_of_words(headings: Row, rows: Sequence[Lines], by_column: list[list[Phrase]]) -> bool:
    """Lists and columns of prose line up too, but they have no headings and are not drawn row by row."""
    order = [[one.phrase.words[0].line for one in row.entries] for row in rows]
    if not all(headings.cells[1:]) or any(max(upper) > min(lower) for upper, lower in pairwise(order)):
        return False
    worded = [
        own for own in by_column if len(own) > 0.4 * len(rows) and median(len(one.text) for one in own) > 3
    ]
    stands_out = headings.bold and not rows[-1].entries[-1].phrase.bold
    return len(worded) > (1 if stands_out else 2) and all(map(_is_aligned, worded))


def is_unsure(headings: Sequence[Row], rows: Sequence[Lines], columns: Columns) -> bool:
    """Whether the columns, or the headings over them, are in doubt."""
    by_column = _by_column(rows, columns)
    amounts = {
        at: own for at, column in enumerate(by_column) if (own := [one for one in column if one.is_amount])
    }
    amounts.pop(0, None)
    names = [tuple(row.cells[at] for row in headings) for at in amounts]
    if headings and len(names) > 1 and not all(map(any, names)):
        return True
    wrapped = [one.text for own in by_column for one in own if one.lines]
    if any(map(BROKEN_YEAR.fullmatch, [*wrapped, *(" ".join(dict.fromkeys(name)) for name in names)])):
        return True
    repeats_labels = sum(not any(one.is_figure for one in own) for own in by_column) > 1
    if headings and len(set(names)) < len(names) and not repeats_labels:
        return True
    if columns.is_ruled:
        return False
    with_amounts = [row for row in rows if any(one.phrase.is_amount for one in row.entries)]
    is_scattered = sum(map(len, amounts.values())) < 0.35 * len(amounts) * len(with_amounts)
    return is_scattered or not all(by_column[1:]) or not all(map(_is_aligned, amounts.values()))


def is_stray(headings: Sequence[Row], rows: Sequence[Lines], columns: Columns) -> bool:
    """A first row that is bold or has no label may hold the headings, though they are numbers."""
    amounts = {one.first for row in rows for one in row.entries if one.first and one.phrase.is_amount}
    first = rows[0].entries[0]
    may_head = len(rows) > 1 and (first.first or (first.phrase.bold and not rows[1].entries[0].phrase.bold))
    return not headings and not columns.is_ruled and len(amounts) > 1 and not may_head


def is_unsure_row(row: Lines, columns: Columns) -> bool:
    entries = row.entries
    if any(
        right.phrase.left - left.phrase.right < 0.2 * left.phrase.size
        and are_crowded(left.phrase.words[-1], right.phrase.words[0])
        and not (left.last < right.first and columns.borders[left.last].ruled)
        for left, right in pairwise(entries)
    ):
        return True
    amounts = [one for one in entries if one.phrase.is_amount and one.last]
    cells = [(one.first, round(one.phrase.baseline)) for one in amounts]
    return row.guessed or len(set(cells)) < len(cells) or any(one.first != one.last for one in amounts)


def _by_column(rows: Sequence[Lines], columns: Columns) -> list[list[Phrase]]:
    found: list[list[Phrase]] = [[] for _ in range(len(columns))]
    for row in rows:
        for phrase, first, last in row.entries:
            if first == last:
                found[first].append(phrase)
    return found


def _is_spread(row: Lines) -> bool:
    phrases = [one.phrase for one in row.entries]
    return (
        all(right.left - left.right > left.size for left, right in pairwise(phrases[-3:]))
        and phrases[-1].is_amount
    )


def _is_aligned(phrases: Sequence[Phrase]) -> bool:
    """Most share an edge or a middle. Brackets, marks and decimals may stick out a little."""
    if not phrases:
        return True
    slack = 1.2 * phrases[0].size
    for places in zip(*((one.left, one.middle, one.right) for one in phrases), strict=True):
        usual = median(places)
        if sum(abs(place - usual) < slack for place in places) > 0.7 * len(places):
            return True
    return False


def _is_contents(headings: Sequence[Row], rows: Sequence[Lines]) -> bool:
    """Titles with page numbers that never go down, or an index, whose dots lead to them."""
    if any(row.cells[0] and not _PAGE_HEADING.fullmatch(row.cells[-1]) for row in headings[-1:]):
        return False
    ends = [[one.phrase for one in row.entries[-2:]] for row in rows]
    pages = [int(match[1]) for _, last in ends if (match := _PAGE_NUMBER.fullmatch(last.text))]
    falls = sum(following < page for page, following in pairwise(pages))
    leaders = sum(skipped(title.words[-1], last.words[0]) > 3 for title, last in ends)
    return len(pages) > 0.7 * len(rows) and (falls <= len(pages) // 8 or leaders > 0.7 * len(rows))
