"""Parts a page's columns of prose, so that a table in one does not take in the lines beside it."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise, takewhile

from xval.documents.readers.pdf.tables.phrases import Band, Phrase, bands_of, box_of

_SHORTEST_COLUMN = 5  # in font sizes
_PROSE_LINES = 3


def zones(phrases: Sequence[Phrase]) -> Iterator[list[Phrase]]:
    """Cuts the phrases, in the order in which the file draws them, at the top of each new column."""
    lines = [list(own) for _, own in groupby(phrases, lambda phrase: phrase.words[0].line)]
    start = 0
    for at, (line, following) in enumerate(pairwise(lines), 1):
        rise = (following[0].baseline - line[-1].baseline) / following[0].size
        if rise > _SHORTEST_COLUMN and _opens_column(lines[start:at], lines[at:]):
            yield [phrase for own in lines[start:at] for phrase in own]
            start = at
    yield [phrase for own in lines[start:] for phrase in own]


def _opens_column(before: Sequence[Band], after: Sequence[Band]) -> bool:
    """A table may be drawn column by column too, but it holds no running prose."""
    first, last = after[0][0], before[-1][0]
    goes_right = first.left > last.left

    def is_clear(one: Band, other: Band) -> bool:
        return one[-1].right < other[0].left if goes_right else other[-1].right < one[0].left

    old = list(takewhile(lambda line: is_clear(line, after[0]), reversed(before)))[::-1]
    old = [line for line in old if line[0].baseline < first.baseline + first.size]
    new = list(takewhile(lambda line: is_clear(before[-1], line), after))
    return bool(old) and max(_count_prose(old), _count_prose(new)) >= _PROSE_LINES


def _count_prose(lines: Sequence[Band]) -> int:
    """Lines that fill their column and run on into the next."""

    def runs_on(line: Band, following: Band) -> bool:
        size, opening = line[0].size, following[0].text[0]
        is_long = line[-1].right - line[0].left > 13 * size and not line[-1].is_figure
        is_next = 0 < line[0].baseline - following[0].baseline < 2.1 * size
        is_even = abs(line[-1].right - following[-1].right) < (6 if opening.islower() else 1.5) * size
        return is_long and is_next and is_even and not opening.isupper() and not following[-1].is_figure

    return sum(runs_on(*pair) for pair in pairwise(lines))


def edge_between_neighbours(run: Sequence[Band]) -> float | None:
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
