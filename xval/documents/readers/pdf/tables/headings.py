"""A table's heading rows, with each heading over all the columns that it names."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from xval.documents.readers.pdf.page import Word
from xval.documents.readers.pdf.tables.columns import Columns, Entries, Entry
from xval.documents.readers.pdf.tables.head import rule_between
from xval.documents.readers.pdf.tables.phrases import Phrase, Ruling

Cells = list[list[Word]]


@dataclass
class _Heading:
    words: list[Word]
    last: Entry
    is_year: bool


def heading_rows(bands: Sequence[Entries], columns: Columns, ruling: Ruling) -> list[Cells]:
    """A heading is repeated over each of its columns, and down to the last heading row."""
    stacks: list[list[_Heading]] = [[] for _ in range(len(columns))]
    for at, band in enumerate(bands):
        years = [one for one in band if one.phrase.is_figure and one.phrase.text[-1] not in "-–/"]
        is_year = len(years) > 1 and len(years) >= len(band) - 1
        band = [part for entry in band for part in _parted(entry, stacks, columns, ruling)]
        for entry in _widened(band, bands[at + 1 :], stacks, columns, ruling):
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


def _is_one_heading(above: _Heading, entry: Entry, is_year: bool, columns: Columns, ruling: Ruling) -> bool:
    upper = above.last
    if upper[1:] != entry[1:] or rule_between(upper, entry, entry.phrase.middle, ruling):
        return False
    drop = (upper.phrase.baseline - entry.phrase.baseline) / entry.phrase.size
    if columns.is_ruled or drop < 0.5 or upper.phrase.text[-1] in "-–/":
        return True
    return drop < 1.7 and not is_year and not above.is_year


def _parted(entry: Entry, stacks: Sequence[list[_Heading]], columns: Columns, ruling: Ruling) -> Entries:
    """Under the heading of one column there is none over several, so these are two that stand close."""
    own = range(entry.first, entry.last + 1)
    if len(own) == 1 or not any(_is_begun(stacks[column], entry, ruling) for column in own):
        return [entry]
    return columns.entries([Phrase([word]) for word in entry.phrase.words])


def _is_begun(stack: list[_Heading], entry: Entry, ruling: Ruling) -> bool:
    """Whether the column has a heading of its own, which goes on at the height of the entry."""
    upper = stack[-1].last if stack else None
    return bool(
        upper and upper.first == upper.last and not rule_between(upper, entry, upper.phrase.middle, ruling)
    )


def _widened(
    band: Entries,
    below: Sequence[Entries],
    stacks: Sequence[list[_Heading]],
    columns: Columns,
    ruling: Ruling,
) -> Entries:
    """A heading over several columns is seldom as wide as they are."""
    lower = [one for own in below for one in own]
    widened = []
    for entry in band:
        taken = [column for one in band for column in (one.first, one.last)]
        taken += [column for column, stack in enumerate(stacks) if _is_begun(stack, entry, ruling)]
        low = max([min(entry.first, 1), *(column + 1 for column in taken if column < entry.first)])
        high = min([len(columns) - 1, *(column - 1 for column in taken if column > entry.last)])
        first, last = entry.first, entry.last
        walled = columns.between_walls(entry)
        is_alone = not any(walled[0] <= one.first <= walled[1] for one in band if one is not entry)
        is_merged = all(border.ruled for border in columns.borders[walled[0] : walled[1]])
        if is_alone and entry.first and (is_merged or (lower and walled[0] > 0 and columns.is_ruled)):
            first, last = max(low, walled[0]), walled[1]
        elif (
            lower
            and entry.last
            and not any(_is_begun(own, entry, ruling) for own in stacks[first : last + 1])
            and not (columns.is_ruled and walled[0] == walled[1])
        ):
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
    under = [one.phrase.height for one in lower if one.first <= entry.last and entry.first <= one.last]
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
    if any(
        one[1:] == entry[1:] and one.phrase.text[0].islower() and len(one.phrase.text) > 3 for one in below[0]
    ):
        return None  # it wraps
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
