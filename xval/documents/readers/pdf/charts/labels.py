"""The texts on and around a chart."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from xval.documents.readers.pdf.charts.plots import Plot, pitch_of
from xval.documents.readers.pdf.marks import with_loose_marks
from xval.documents.readers.pdf.page import Box, Word, runs
from xval.documents.readers.pdf.tables.phrases import Ruling, phrases_of, text_of

_VALUE = re.compile(
    r"(?P<sign>[-−–△▽▼(]|[+▲])?(?:[A-Z]{0,2}[$€£¥₩] ?)?(?P<late_sign>[-−–])?"
    r"(?P<whole>\d{1,3}(?:[, ]\d{3})+|\d+)(?:[.,](?P<decimals>\d+))?"
    r"(?: ?(?:%p?|[kKmMbBx]|bn|pp|[mb]illion|[천만억조]? ?[원명건개톤대]|[천만억조]))?[)*⁰-⁹¹²³]*"
)


@dataclass(frozen=True, eq=False)
class Label:
    words: Sequence[Word]
    box: Box
    size: float
    text: str
    value: float | None  # if it is one number
    step: float  # that the number was rounded to

    @property
    def at(self) -> float:
        return self.box.middle[0]

    @property
    def may_name(self) -> bool:
        """Whether it is words or a year."""
        return self.value is None or (self.text.isdigit() and 1900 < self.value < 2100)

    def turned(self, turn: int) -> "Label":
        return replace(self, box=self.box.turned(turn)) if turn else self


def label_of(words: Sequence[Word], box: Box | None = None) -> Label:
    """Slanted words need their `box` given."""
    size, text = words[0].size, text_of(words)
    box = box or Box.enclosing(
        Box(one.left, one.baseline - 0.15 * size, one.right, one.baseline + 0.85 * size).turned(
            -(one.turn or 0) % 4
        )
        for one in words
    )
    if not (match := _VALUE.fullmatch(text)):
        return Label(words, box, size, text, None, 0)
    decimals = match["decimals"] or ""
    value = float(f"{re.sub('[, ]', '', match['whole'])}.{decimals}")
    is_negative = match["late_sign"] or match["sign"] not in (None, "+", "▲")
    return Label(words, box, size, text, -value if is_negative else value, 10 ** -len(decimals))


def labels_of(words: Sequence[Word], box_of: Callable[[int | Box], Box]) -> list[Label]:
    """`box_of` gives a character's place on the page."""
    found = []
    for turn, run in groupby(with_loose_marks(words), lambda word: word.turn):
        if turn is not None:
            found += [label_of(phrase.words) for phrase in phrases_of(list(run), Ruling([]))]
            continue
        for own in runs(list(run), lambda own, word: abs(word.baseline - own[0].baseline) < 0.4 * word.size):
            label = label_of(own, Box.enclosing(box_of(place) for word in own for place in word.places))
            found.append(replace(label, text=" ".join(word.text for word in own)))
    return found


def distance(box: Box, other: Box) -> float:
    across = max(0, box.left - other.right, other.left - box.right)
    return math.hypot(across, max(0, box.bottom - other.top, other.bottom - box.top))


def ticks_of(plot: Plot, labels: Sequence[Label]) -> Iterator[Label]:
    """The numbers of an axis stand in a line beside the marks, and go up evenly. `labels` are turned like these."""
    box, reach = Box.enclosing(mark.box for mark in plot.marks), max(pitch_of(plot.marks), 30)
    columns = defaultdict(list)
    for label in labels:
        is_beside = label.box.right < box.left + 1 or box.right - 1 < label.box.left
        if (
            label.value is not None
            and is_beside
            and box.left - reach < label.box.right
            and label.box.left < box.right + reach
        ):
            for side, edge in enumerate((label.box.left, label.box.right)):
                columns[side, round(edge / 2)].append(label)
                columns[side + 2, round(edge / 2 + 0.5)].append(label)
    for column in columns.values():
        pairs = list(pairwise(sorted(column, key=lambda label: label.box.bottom)))
        for run in runs(pairs, lambda run, pair: _rise_alike(run[0], pair)):
            (low, _), (_, high) = run[0], run[-1]
            are_years = low.may_name and _rise(*run[0])[0] < 11
            if (
                len(run) > 1
                and not are_years
                and _rise(low, high)[0] > 0
                and low.box.bottom < box.top
                and box.bottom < high.box.top
            ):
                yield from (label for pair in run for label in pair)


def _rise(low: Label, high: Label) -> tuple[float, float]:
    return (high.value or 0) - (low.value or 0), high.box.middle[1] - low.box.middle[1]


def _rise_alike(first: tuple[Label, Label], second: tuple[Label, Label]) -> bool:
    (value, height), (other_value, other_height) = _rise(*first), _rise(*second)
    return math.isclose(value, other_value, rel_tol=0.01) and abs(height - other_height) < 2.5


def places_of(labels: Iterable[Label]) -> set[int | Box]:
    return {place for label in labels for word in label.words for place in word.places}


def without(labels: Sequence[Label], others: Iterable[Label]) -> list[Label]:
    places = places_of(others)
    return [label for label in labels if places.isdisjoint([word.places[0] for word in label.words])]
