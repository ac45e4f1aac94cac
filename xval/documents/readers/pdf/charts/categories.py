"""Finds the category of each bar or point, and its name along the axis."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import pairwise
from statistics import median

from xval.documents.readers.pdf.charts.labels import Label, label_of
from xval.documents.readers.pdf.charts.plots import Kind, Plot, pitch_of
from xval.documents.readers.pdf.page import runs

Names = dict[int, list[Label]]  # the lines of each category's name, by its slot

_FARTHEST_AXIS = 300  # under a line's lowest point


class Slots:
    """The equal stretches of the axis that the categories take, numbered from the first mark's."""

    def __init__(self, plot: Plot) -> None:
        places = sorted(mark.at for mark in plot.marks)
        self.pitch = pitch = pitch_of(plot.marks) or 1
        # The bars of one category stand closer together than those of two, so the widest gap is between categories.
        offsets = sorted((at - places[0] + 1) % pitch for at in places)
        before, after = max(pairwise([*offsets, offsets[0] + pitch]), key=lambda gap: gap[1] - gap[0])
        self._start = places[0] - 1 + (before + after) / 2 - pitch
        self.count = self.of(places[-1]) + 1

    def of(self, at: float) -> int:
        return int((at - self._start) // self.pitch)

    def middle(self, slot: int) -> float:
        return self._start + (slot + 0.5) * self.pitch

    def off_centre(self, at: float) -> float:
        return abs(at - self.middle(self.of(at))) / self.pitch

    def grouped(
        self, labels: Sequence[Label], place: Callable[[Label], float] = lambda label: label.at
    ) -> Names:
        found = defaultdict(list)
        for label in labels:
            if 0 <= (slot := self.of(place(label))) < self.count:
                found[slot].append(label)
        return found


def category_names(plot: Plot, slots: Slots, labels: Sequence[Label]) -> Names:
    """`labels` are turned like the marks."""
    lowest = min(mark.box.bottom for mark in plot.marks)
    under = [label for label in labels if label.box.top < plot.base + 2]
    if plot.turn:
        return _beside(slots, [label for label in under if label.box.top > lowest - 18 * label.size])
    reach = _FARTHEST_AXIS if plot.kind == Kind.LINE else 40
    under = [label for label in under if label.box.top > lowest - reach]
    level = _level(
        slots, [label_of([word]) for label in under if label.words[0].turn == 0 for word in label.words]
    )
    slanted = _slanted(slots, [label for label in under if label.words[0].turn != 0])
    return max(
        level, slanted, key=lambda names: max((own[0].box.top for own in names.values()), default=-1e9)
    )


def _level(slots: Slots, words: Sequence[Label]) -> Names:
    """The first line under the marks whose words are centred under them, with the lines that it wraps into."""
    inside = [word for own in slots.grouped(words).values() for word in own]
    bands = runs(
        sorted(inside, key=lambda word: -word.box.top), lambda run, word: run[0].box.top - word.box.top < 2
    )
    names: Names = {}
    for above, band in zip([None, *bands], bands, strict=False):
        groups = slots.grouped(sorted(band, key=lambda word: word.at))
        line = {slot: label_of([one.words[0] for one in own]) for slot, own in groups.items()}
        is_centred = all(slots.off_centre(label.at) < 0.15 for label in line.values())
        if names:
            is_in_middle = len(line) == 1 and 2 * min(line) == slots.count - 1  # as the axis's title is
            widest = (1.3 if is_in_middle else 1.55) * band[0].size
            if not (above and is_centred and above[0].box.top - band[0].box.top < widest):
                break
        elif not (is_centred and _are_names(list(line.values()), slots)):
            continue
        for slot, label in line.items():
            names.setdefault(slot, []).append(label)
    return names


def _are_names(line: Sequence[Label], slots: Slots) -> bool:
    """Prose has no gaps, and the values under a flat line are all the same."""
    if len({label.text for label in line}) < max(2, slots.count / 5):
        return False
    return median(right.box.left - left.box.right for left, right in pairwise(line)) > 0.4 * line[0].size


def _slanted(slots: Slots, labels: Sequence[Label]) -> Names:
    """Such a name is centred under its mark, or ends there, or begins there."""
    named = [label for label in labels if label.value is None] or labels
    top = max((label.box.top for label in named), default=0)
    first = [label for label in labels if label.box.top > top - label.size]
    places: list[Callable[[Label], float]] = [
        lambda label: label.at,
        lambda label: label.box.right - 0.4 * label.size,
        lambda label: label.box.left + 0.4 * label.size,
    ]
    for place in places:
        names = slots.grouped(first, place)
        if len(names) == slots.count and all(
            len(own) == 1 and slots.off_centre(place(own[0])) < 0.25 for own in names.values()
        ):
            return names
    return {}


def _beside(slots: Slots, labels: Sequence[Label]) -> Names:
    """For lying bars: the nearest text to the left of each. A number there may be its value."""
    groups = slots.grouped(labels)
    worded = slots.grouped([label for label in labels if label.may_name])
    names = {}
    for slot, own in (worded if len(worded) > slots.count / 2 else groups).items():
        nearest = max(own, key=lambda label: label.box.top)
        lines = sorted((one for one in own if one.box.top > nearest.box.bottom), key=lambda label: label.at)
        if slots.off_centre((lines[0].at + lines[-1].at) / 2) < 0.25:
            names[slot] = lines
    return names if len(names) > 0.7 * slots.count else {}
