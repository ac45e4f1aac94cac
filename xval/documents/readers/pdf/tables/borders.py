"""The signs of a border between two columns."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from xval.documents.readers.pdf.tables.phrases import Band, Phrase


class Border(NamedTuple):
    """The white space between two columns, or the rule."""

    left: float
    right: float
    ruled: bool = False

    @property
    def at(self) -> float:
        return (self.left + self.right) / 2


def with_labels(rows: Sequence[Band], body: Sequence[Band]) -> list[Band]:
    """A label that is centred on its row, or on several, has a baseline of its own."""
    known = set(map(id, rows))
    found: list[Band] = []
    for band in body:
        if id(band) in known:
            found.append(band)
        elif found and band[-1].right + band[-1].size / 2 < found[-1][0].left:
            found[-1] = band + found[-1]
    return found


def cut_at_tabs(bands: Sequence[Band]) -> list[Band]:
    """A spreadsheet sets text right after the figure in the cell before, in line with its heading."""
    starts = Counter(
        round(following.left)
        for band in bands[1:]
        for phrase in band
        for word, following in pairwise(phrase.words)
        if word.text[-1].isdigit() and following.text[0].isalpha()
    )
    lefts = [round(word.left) for phrase in bands[0] for word in phrase.words]
    tabs = {tab for left in lefts for tab in (left - 1, left, left + 1) if starts[tab] > 1}
    words = [word for band in bands for phrase in band for word in phrase.words] if tabs else []
    tabs = {tab for tab in tabs if not any(word.left < tab - 1 < word.right - 2 for word in words)}

    def pieces(phrase: Phrase) -> list[Phrase]:
        cuts = [at for at, word in enumerate(phrase.words) if at and round(word.left) in tabs]
        return [Phrase(phrase.words[a:b]) for a, b in pairwise([0, *cuts, None])] if cuts else [phrase]

    return [[piece for phrase in band for piece in pieces(phrase)] for band in bands] if tabs else list(bands)


def is_parted(heading: Band, border: Border, low: float, high: float) -> bool:
    """Whether there is a heading on each side, however close together they stand."""
    words = [word for phrase in heading for word in phrase.words if low < (word.left + word.right) / 2 < high]
    return any(
        word.right < border.right
        and border.left < following.left
        and following.left - word.right > 0.45 * word.size
        for word, following in pairwise(words)
    )


def either_side(band: Band, low: float, middle: float, high: float) -> tuple[Phrase, Phrase] | None:
    at = bisect_left(band, middle, key=lambda phrase: phrase.middle)
    if 0 < at < len(band) and low < band[at - 1].middle and band[at].middle < high:
        return band[at - 1], band[at]
    return None


def white_strips(rows: Sequence[Band]) -> list[Border]:
    """Upright strips of white space. A few rows may reach over one, where many more leave it clear."""
    edges = sorted(edge for band in rows for one in band for edge in ((one.left, 1), (one.right, -1)))
    gaps: list[Border] = []
    depth = peak = 0
    valley: tuple[int, Border] | None = None
    for (x, change), (following, _) in pairwise(edges):
        depth += change
        if following - x < 0.5:
            continue
        if valley and depth >= max(1, 3 * valley[0]):
            gaps.append(valley[1])
            valley, peak = None, 0
        peak = max(peak, depth)
        if 3 * depth <= peak and (not valley or depth < valley[0]):
            valley = depth, Border(x, following)
    return gaps
