"""Parts a page's columns of prose, so that a table in one does not take in the lines beside it."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise, takewhile

from xval.documents.readers.pdf.tables.phrases import Band, Phrase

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
