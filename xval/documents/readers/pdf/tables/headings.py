"""A table's heading rows: where they end, and which columns each heading stands over."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from xval.documents.readers.pdf.page import Word
from xval.documents.readers.pdf.tables.columns import Columns, Entries, Entry
from xval.documents.readers.pdf.tables.phrases import Ruling

Cells = list[list[Word]]


@dataclass
class _Heading:
    words: list[Word]
    last: Entry
    is_year: bool


def count_heading_bands(bands: Sequence[Entries], columns: Columns, ruling: Ruling) -> int:
    if (
        bands[0][0].first
        and all(one.phrase.text.islower() for one in bands[0])
        and len(bands[0]) < len(columns) - 1
    ):
        return 0  # the end of a row from the page before
    headed: set[int] = set()
    count = 0
    for at, band in enumerate(bands):
        is_ruled_off = at > 0 and _rule_between(bands[at - 1][0], band[0], columns.middle(0), ruling)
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
    return count


def heading_rows(bands: Sequence[Entries], columns: Columns, ruling: Ruling) -> list[Cells]:
    """A heading is repeated over each of its columns, and down to the last heading row."""
    stacks: list[list[_Heading]] = [[] for _ in range(len(columns))]
    for at, band in enumerate(bands):
        years = [one for one in band if one.phrase.is_figure and one.phrase.text[-1] not in "-–/"]
        is_year = len(years) > 1 and len(years) >= len(band) - 1
        for entry in _widened(band, bands[at + 1 :], columns, ruling):
            above = stacks[entry.first][-1] if stacks[entry.first] else None
            if above and _is_one_heading(above, entry, is_year and entry.phrase.is_figure, columns, ruling):
                above.words += entry.phrase.words
                above.last = entry
            else:
                heading = _Heading(list(entry.phrase.words), entry, is_year and entry.phrase.is_figure)
                for stack in stacks[entry.first : entry.last + 1]:
                    stack.append(heading)
    return [
        [stack[min(depth, len(stack) - 1)].words if stack else [] for stack in stacks]
        for depth in range(max(map(len, stacks)))
    ]


def _rule_between(upper: Entry, lower: Entry, x: float, ruling: Ruling) -> bool:
    return bool(ruling.levels_between(lower.phrase.height, upper.phrase.height, x))


def _last_rule_before(bands: Sequence[Entries], end: int, columns: Columns, ruling: Ruling) -> int:
    x = columns.middle(len(columns) - 1)
    return max(
        (at for at in range(1, end + 1) if _rule_between(bands[at - 1][0], bands[at][0], x, ruling)),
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
        if not upper or _rule_between(upper[-1], entry, entry.phrase.middle, ruling):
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


def _is_one_heading(above: _Heading, entry: Entry, is_year: bool, columns: Columns, ruling: Ruling) -> bool:
    upper = above.last
    if upper[1:] != entry[1:] or _rule_between(upper, entry, entry.phrase.middle, ruling):
        return False
    drop = (upper.phrase.baseline - entry.phrase.baseline) / entry.phrase.size
    if columns.is_ruled or drop < 0.5 or upper.phrase.text[-1] in "-–/":
        return True
    return drop < 1.7 and not is_year and not above.is_year


def _widened(band: Entries, below: Sequence[Entries], columns: Columns, ruling: Ruling) -> Entries:
    """A heading over several columns is seldom as wide as they are."""
    lower = [one for own in below for one in own]
    widened = []
    for at, entry in enumerate(band):
        low = max(
            [0 if not entry.first else 1, *(one.last + 1 for one in band[:at] if one.last < entry.first)]
        )
        high = min([len(columns) - 1, *(one.first - 1 for one in band[at + 1 :] if one.first > entry.last)])
        first, last = entry.first, entry.last
        walled = columns.between_walls(entry)
        is_alone = not any(walled[0] <= one.first <= walled[1] for one in band if one is not entry)
        is_merged = all(border.ruled for border in columns.borders[walled[0] : walled[1]])
        if is_alone and entry.first and (is_merged or (lower and walled[0] > 0 and columns.is_ruled)):
            first, last = max(low, walled[0]), walled[1]
        elif lower and entry.last and not (columns.is_ruled and walled[0] == walled[1]):
            first, last = (
                _over_rule(entry, lower, low, high, columns, ruling)
                or _over_group(entry, band, below, columns)
                or _centred(entry, lower, low, high, columns)
            )
        widened.append(Entry(entry.phrase, first, last))
    return widened


def _over_rule(
    entry: Entry, lower: Entries, low: int, high: int, columns: Columns, ruling: Ruling
) -> tuple[int, int] | None:
    """The columns of a short rule under the heading."""
    phrase = entry.phrase
    under = [
        one.phrase.height for one in lower if one.first <= entry.last + 1 and entry.first - 1 <= one.last
    ]
    for rule in ruling.levels_between(max(under, default=phrase.height), phrase.height, phrase.middle):
        covered = [column for column in range(len(columns)) if rule.covers(columns.middle(column))]
        is_underline = rule.end - rule.start < phrase.right - phrase.left + phrase.size
        if covered and not is_underline and low <= covered[0] and covered[-1] <= high:
            return covered[0], covered[-1]
    return None


def _over_group(
    entry: Entry, band: Entries, below: Sequence[Entries], columns: Columns
) -> tuple[int, int] | None:
    """Headings that recur, as in "No., %, No., %", show the groups of columns."""
    names = [
        " ".join(one.phrase.text for own in below for one in own if one.first <= column <= one.last)
        for column in range(len(columns))
    ]
    if len(band) > 1 and len({one.phrase.text for one in band if one.first}) == 1:
        return None  # it recurs itself, and so tells no group from another
    counts = Counter(names[1:])
    opener = next((name for name in names[1:] if name and counts[name] > 1), None)
    starts = [column for column, name in enumerate(names) if column and name == opener]
    width = min((b - a for a, b in pairwise(starts)), default=0)
    for start, following in pairwise([*starts, starts[-1] + width] if width > 1 else []):
        end = min(following, len(columns)) - 1
        inside = [one for one in band if start <= (one.first + one.last) / 2 <= end]
        if inside == [entry]:
            return start, end
    return None


def _centred(entry: Entry, lower: Entries, low: int, high: int, columns: Columns) -> tuple[int, int]:
    """The widest run of columns that the heading is in the middle of, if it is in no single column."""
    phrase, (left, right) = entry.phrase, columns.extents[entry.first]
    own = [one.phrase for one in lower if one[1:] == entry[1:]]
    left, right = min([left, *(one.left for one in own)]), max([right, *(one.right for one in own)])
    if entry.first == entry.last and left - phrase.size < phrase.middle < right:
        return entry.first, entry.last

    def off_centre(run: tuple[int, int]) -> float:
        return abs((columns.extents[run[0]][0] + columns.extents[run[1]][1]) / 2 - phrase.middle)

    runs = [
        (a, b) for a in range(min(low, entry.first), entry.first + 1) for b in range(entry.last, high + 1)
    ]
    centred = [run for run in runs if off_centre(run) < 1.5 * phrase.size]
    return max(centred, key=lambda run: run[1] - run[0], default=(entry.first, entry.last))
