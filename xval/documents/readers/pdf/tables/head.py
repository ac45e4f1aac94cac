"""Finds where a table's headings end and its body begins."""

from collections.abc import Sequence
from itertools import takewhile

from xval.documents.readers.pdf.tables.columns import Columns, Entries, Entry
from xval.documents.readers.pdf.tables.phrases import Ruling

_MOST_LINES = 10


def count_heading_bands(bands: Sequence[Entries], columns: Columns, ruling: Ruling) -> int:
    if (
        bands[0][0].first
        and all(one.phrase.text.islower() for one in bands[0])
        and len(bands[0]) < len(columns) - 1
    ):
        return 0  # the end of a row from the page before
    count = _ruled_off(bands, columns, ruling)
    headed = {one.first for band in bands[:count] for one in band if one.first == one.last}
    for at, band in enumerate(bands[count:], count):
        is_ruled_off = at > 0 and rule_between(bands[at - 1][0], band[0], columns.middle(0), ruling)
        if _has_amounts(band, bands[max(0, at - 2) : at], columns, ruling):
            if columns.is_ruled and not is_ruled_off:  # the lines above may be of this row
                count = _last_rule_before(bands, at, columns, ruling) or count
            break
        is_complete = len(headed - {0}) >= 0.7 * (len(columns) - 1)
        if is_complete and not band[0].first and (is_ruled_off or _opens_row(band, bands[:at], columns)):
            break
        headed.update(one.first for one in band if one.first == one.last)
        if band[-1].last or (count == at and _continues(band[0], bands[at - 1][0]) and not is_ruled_off):
            count = at + 1
    else:
        return 0 if count == len(bands) and count > 1 else count
    return _drawn_before(bands[:count], band[0])


def _drawn_before(headings: Sequence[Entries], label: Entry) -> int:
    """A tall cell of the first row begins above that row's label, but is drawn after it."""
    early = [[one.phrase.words[0].line < label.phrase.words[0].line for one in band] for band in headings]
    count = len(list(takewhile(all, early)))
    return count if count and not any(map(any, early[count:])) else len(headings)


def _ruled_off(bands: Sequence[Entries], columns: Columns, ruling: Ruling) -> int:
    """The bands above the first rule across the table, if they name the columns and hold no row of amounts."""
    ends = range(1, min(len(bands), _MOST_LINES))
    end = next(
        (at for at in ends if rule_between(bands[at - 1][0], bands[at][0], columns.middle(0), ruling)), 0
    )
    amounts = max(
        (sum(one.phrase.is_amount and one.first > 0 for one in band) for band in bands[:end]), default=0
    )
    figures = max(sum(one.phrase.is_figure and one.first > 0 for one in band) for band in bands[end:])
    named = {one.first for band in bands[:end] for one in band if one.first and not one.phrase.is_amount}
    return end if len(named) >= 0.5 * (len(columns) - 1) and amounts < 0.75 * figures else 0


def rule_between(upper: Entry, lower: Entry, x: float, ruling: Ruling) -> bool:
    return bool(ruling.levels_between(lower.phrase.height, upper.phrase.height, x))


def _last_rule_before(bands: Sequence[Entries], end: int, columns: Columns, ruling: Ruling) -> int:
    x = columns.middle(len(columns) - 1)
    return max(
        (at for at in range(1, end + 1) if rule_between(bands[at - 1][0], bands[at][0], x, ruling)),
        default=0,
    )


def _has_amounts(band: Entries, above: Sequence[Entries], columns: Columns, ruling: Ruling) -> bool:
    """A heading may wrap so that a line of it is only a number: "FTSE" over "100"."""
    amounts = [one for one in band if one.phrase.is_amount and one.first]
    if 2 * len(amounts) >= len(columns):
        return bool(amounts)

    def wraps(entry: Entry) -> bool:
        upper = [
            one for own in above[-2:] for one in own if one[1:] == entry[1:] and not one.phrase.is_figure
        ]
        if not upper or rule_between(upper[-1], entry, entry.phrase.middle, ruling):
            return False
        return (
            columns.is_ruled or entry.phrase.text[0] == "(" or (entry.phrase.bold and upper[-1].phrase.bold)
        )

    return not all(map(wraps, amounts))


def _opens_row(band: Entries, above: Sequence[Entries], columns: Columns) -> bool:
    """A label under the heading of the labels begins the body, unless the headings wrap."""
    stub = [own[0] for own in above if not own[0].first]
    if not stub or (columns.is_ruled and stub[-1].phrase.bold == band[0].phrase.bold):
        return False
    if stub[-1].phrase.bold and band[0].phrase.bold and len(band) > 1:
        return False
    wraps = sum(one.phrase.text[0].islower() or one.phrase.text[0] in "($£€%" for one in band)
    return 2 * wraps < len(band)


def _continues(entry: Entry, above: Entry) -> bool:
    return not above.first and (entry.phrase.text[0].islower() or entry.phrase.text[0] == "(")
