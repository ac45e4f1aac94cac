"""Gathers the lines of a table's body into rows."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from xval.documents.readers.pdf.tables.columns import Columns, Entries
from xval.documents.readers.pdf.tables.labels import merged_cells, with_shared_labels
from xval.documents.readers.pdf.tables.phrases import Ruling
from xval.documents.readers.pdf.tables.wrapping import Joiner, Lines, figure_columns


def body_rows(bands: Sequence[Entries], columns: Columns, ruling: Ruling) -> list[Lines]:
    low, high = bands[-1][0].phrase.height, bands[0][0].phrase.height
    cuts = [
        [rule.at for rule in ruling.levels_between(low, high, columns.middle(at))]
        for at in range(len(columns))
    ]
    all_cuts = sorted({cut for own in cuts for cut in own})
    merged = merged_cells(bands, cuts, all_cuts) if columns.is_ruled else []
    taken = {entry for _, _, entries in merged for entry in entries}
    bands = [rest for band in bands if (rest := [entry for entry in band if entry not in taken])]
    strips = [
        list(own) for _, own in groupby(bands, lambda band: bisect_left(all_cuts, band[0].phrase.height))
    ]
    crowded = [_holds_several_rows(strip, columns) for strip in strips]
    rules_part_rows = sum(crowded) <= 0.3 * len(strips) and len(strips) > (1 if columns.is_ruled else 2)
    joiner = Joiner(bands)
    rows: list[Lines] = []
    for strip, is_crowded in zip(strips, crowded, strict=True):
        is_one_row = not is_crowded and (rules_part_rows or (columns.is_ruled and len(strip) < 4))
        rows += [Lines(strip)] if is_one_row else joiner.rows(strip)
    for bottom, top, entries in merged:
        for row in rows:
            if bottom < row.height < top:
                row.bands.append(entries)
                row.guessed |= entries[0].phrase.is_amount and entries[0].first > 0
    return with_shared_labels(rows, cuts[0])


def _holds_several_rows(strip: Sequence[Entries], columns: Columns) -> bool:
    """A ruled cell may give a share in brackets under its figure."""
    labelled = [band for band in strip if len(band) > 1 and not band[0].first]
    if len(labelled) > 1 and any(one.phrase.lines for band in labelled for one in band):
        return True  # the file draws whole cells, and so each label opens a row
    remarks = [band for band in strip[1:] if all(one.first and one.phrase.text[0] in "([" for one in band)]
    if columns.is_ruled and len(remarks) == 1:
        strip = [band for band in strip if band is not remarks[0]]
    counts = Counter(column for band in strip for column in figure_columns(band))
    return 2 * sum(count > 1 for count in counts.values()) > len(counts)
