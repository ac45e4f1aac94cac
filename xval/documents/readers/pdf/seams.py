"""Parts the figures of cells that stand so close that they would read as one number."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

from xval.documents.readers.pdf.page import Rule, Word
from xval.documents.readers.pdf.tables.figures import kind_of
from xval.documents.readers.pdf.tables.phrases import NARROWEST_SPACE, Ruling
from xval.documents.readers.pdf.words import Glyphs

_BETWEEN_FIGURES = re.compile(r"(?<=[\d%)])(?=[-−+(△▲$€£₩]{0,2}\d)")
_NUMBER = re.compile(r"\D{0,3}(?:0|[1-9]\d*|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d+)?\D{0,3}")
# In font sizes. Programs that round their letters' places leave gaps of up to a twentieth within a number.
_PLAIN_GAP, _SLIGHT_GAP = 0.06, 0.012
_NEAR = 25  # from one row to another of the same table


class Seam(NamedTuple):
    """A place in a word where its drawing stops and starts again, or leaves a gap."""

    at: int
    gap: float  # beyond the usual one
    end: float  # of the character before it
    start: float  # of the one after it
    is_only: bool  # it is not a word that was drawn letter by letter


def with_cells_apart(words: Sequence[Word], glyphs: Glyphs, rules: Sequence[Rule]) -> list[Word]:
    """A plain gap parts two figures. A mere seam does if a rule or the other rows show a column's edge there."""
    seams = {
        at: found
        for at, word in enumerate(words)
        if word.is_pieced and (found := list(_seams(word, words[at - 1], glyphs)))
    }
    parted, edges = list(words), _Edges(words, seams, rules)
    for at, own in reversed(seams.items()):
        # In a word that was drawn letter by letter, a gap shows where the other seams are none.
        own = own if own[0].is_only else [seam for seam in own if seam.gap > _SLIGHT_GAP] or own
        if cuts := [seam for seam in own if seam.gap > _PLAIN_GAP or edges.part(words[at], seam, own)]:
            parted[at : at + 1] = _parts(words[at], cuts)
    return parted


def _seams(word: Word, before: Word, glyphs: Glyphs) -> Iterator[Seam]:
    places = [match.start() for match in _BETWEEN_FIGURES.finditer(word.text)]
    if not places or word.turn is None or len(word.text) > 200:
        return
    gaps, indexes = glyphs.gaps(word), word.indexes
    usual = median_low(gaps)
    if len(gaps) < 3:  # too few to tell whether all its letters are spaced out
        others = glyphs.gaps(before) if before is not word else []
        usual = min(usual, median_low(others or [0.0]))
    styles = list(map(glyphs.gauge.style, indexes))
    breaks = [
        one is not other or gap - max(usual, 0) > _SLIGHT_GAP
        for (one, other), gap in zip(pairwise(styles), gaps, strict=True)
    ]
    # Some programs draw each digit alone. With two digits only, the word before has to show that this one does not.
    is_only = not all(breaks[at - 1] for at in places) if len(places) > 1 else not before.is_pieced
    for at in places:
        if breaks[at - 1]:
            end, start = glyphs.box(indexes[at - 1], word.turn).right, glyphs.box(indexes[at], word.turn).left
            yield Seam(at, gaps[at - 1] - max(usual, 0), end, start, is_only)


class _Edges:
    """Where a page's columns meet."""

    def __init__(self, words: Sequence[Word], seams: dict[int, list[Seam]], rules: Sequence[Rule]) -> None:
        self._words = words
        self._rulings = {
            turn: Ruling(rule.turned(turn) for rule in rules)
            for turn in {words[at].turn or 0 for at in seams}
        }
        self._repeats = Counter(
            round(seam.end + seam.start)
            for at, own in seams.items()
            for seam in own
            if seam.is_only and seam.gap > -_SLIGHT_GAP and _are_numbers(words[at], seam, own)
        )

    def part(self, word: Word, seam: Seam, own: Sequence[Seam]) -> bool:
        slack, height = 0.1 * word.size, word.baseline + 0.3 * word.size
        if not _are_numbers(word, seam, own):
            return False
        if self._rulings[word.turn or 0].uprights_between(seam.end - slack, seam.start + slack, height):
            return seam.is_only or seam.gap > _SLIGHT_GAP
        # A year or a last digit that was typed over leaves a seam in each row too.
        is_short = (
            min(sum(map(str.isdigit, part)) for part in (word.text[: seam.at], word.text[seam.at :])) < 2
        )
        is_retyped = is_short or (seam.gap < _SLIGHT_GAP and not kind_of(word.text)[1])
        if seam.is_only and not is_retyped and self._repeats[round(seam.end + seam.start)] > 2:
            return True
        return any(
            _line_up(left, word.left, seam.end, own[0] is seam)
            and _line_up(right, seam.start, word.right, own[-1] is seam)
            for x in (seam.end, seam.start, (word.left + seam.end) / 2)
            for key in (round(x - 0.4), round(x + 0.4))
            for left, right in self._neighbours.get(key, ())
            if 0.5 < abs(left.baseline - word.baseline) / word.size < _NEAR
            and (seam.is_only or (kind_of(left.text)[0] and kind_of(right.text)[0]))
        )

    @cached_property
    def _neighbours(self) -> dict[int, list[tuple[Word, Word]]]:
        """Words that follow one another, by the places at which a column may line them up."""
        found = defaultdict(list)
        for left, right in pairwise(self._words):
            if abs(left.baseline - right.baseline) < 1 and 0 < right.left - left.left < 12 * left.size:
                for x in (left.right, right.left, (left.left + left.right) / 2):
                    found[round(x)].append((left, right))
        return found


def _are_numbers(word: Word, seam: Seam, own: Sequence[Seam]) -> bool:
    """Whether there is a whole number on each side of it, up to another seam or the word's end."""
    before = [0, *(other.at for other in own if other.at < seam.at and other.is_only)][-1]
    after = next((other.at for other in own if other.at > seam.at and other.is_only), None)
    return bool(
        _NUMBER.fullmatch(word.text[before : seam.at]) and _NUMBER.fullmatch(word.text[seam.at : after])
    )


def _line_up(word: Word, left: float, right: float, is_whole: bool) -> bool:
    """`is_whole` says that both ends are a cell's, so that a column which is set left or centred shows."""
    offsets = word.left - left, word.right - right, (word.left + word.right - left - right) / 2
    return min(map(abs, offsets)) < 0.35 or (not is_whole and left < word.left and word.right < right)


def _parts(word: Word, cuts: Sequence[Seam]) -> Iterator[Word]:
    """They are set just under a space apart, so that a column shows between them and they still count as crowded."""
    start, left = 0, word.left
    for seam in cuts:
        room = max(0, 0.9 * NARROWEST_SPACE * word.size - (seam.start - seam.end)) / 2
        yield word._replace(
            text=word.text[start : seam.at],
            left=left,
            right=seam.end - room,
            places=word.places[start : seam.at],
        )
        start, left = seam.at, seam.start + room
    yield word._replace(text=word.text[start:], left=left, places=word.places[start:])
