"""What the order in which a file draws its text shows of a table's cells."""

from collections.abc import Sequence
from itertools import groupby, pairwise

from xval.documents.readers.pdf.tables.columns import Entries, Entry
from xval.documents.readers.pdf.tables.phrases import Phrase, Ruling

_MOST_LINES = 8


def with_whole_cells(bands: Sequence[Entries], ruling: Ruling) -> list[Entries]:
    """Most programs draw a cell's lines and then go back up to the next cell. Such lines become one entry.

    Where several amounts are drawn one under the other, the file goes by columns, and shows nothing.
    """
    placed = [(at, entry) for at, band in enumerate(bands) for entry in band]
    placed.sort(key=lambda item: item[1].phrase.words[0].line)
    runs = [list(own) for _, own in groupby(placed, lambda item: item[1][1:])]
    if any(sum(one.phrase.is_amount and one.phrase.text[0] != "(" for _, one in run) > 1 for run in runs):
        return list(bands)
    found = [list(band) for band in bands]
    for run, following in pairwise(runs):
        (top, first), (bottom, last), (beside, neighbour) = run[0], run[-1], following[0]
        # Lines above the next cell's may be a section's label, unless the cell is in their middle.
        is_level = (
            beside == top
            or abs(first.phrase.baseline + last.phrase.baseline - 2 * neighbour.phrase.baseline) < 3
        )
        goes_back_up = (
            is_level and beside < bottom and last.last < neighbour.first and len(run) <= _MOST_LINES
        )
        if not goes_back_up or any(one.phrase.is_figure for _, one in run) or not _is_one_text(run, ruling):
            continue
        cell = Phrase([word for _, one in run for word in one.phrase.words])
        cell.left, cell.right = (
            min(one.phrase.left for _, one in run),
            max(one.phrase.right for _, one in run),
        )
        cell.middle = (cell.left + cell.right) / 2
        cell.baseline, cell.height = neighbour.phrase.baseline, neighbour.phrase.height
        for at, entry in run:
            found[at].remove(entry)
        found[beside] = sorted([*found[beside], first._replace(phrase=cell)], key=lambda one: one.first)
    return [band for band in found if band]


def _is_one_text(run: Sequence[tuple[int, Entry]], ruling: Ruling) -> bool:
    """The label of a section is drawn just before the first label in it, too."""
    return all(
        0 <= upper.baseline - lower.baseline < 1.6 * lower.size
        and upper.bold == lower.bold
        and not upper.text.endswith(":")
        and not ruling.levels_between(lower.height, upper.height, lower.middle)
        for upper, lower in pairwise(one.phrase for _, one in run)
    )
