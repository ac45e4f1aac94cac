"""What the labels say of one plot."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from xval.documents.readers.pdf.charts.categories import Names, Slots, category_names
from xval.documents.readers.pdf.charts.labels import Label, distance, label_of, ticks_of, without
from xval.documents.readers.pdf.charts.plots import Kind, Mark, Plot
from xval.documents.readers.pdf.charts.values import Value, reach, values_of
from xval.documents.readers.pdf.page import Box


class Reading(NamedTuple):
    """What was found for one plot."""

    plot: Plot
    slots: list[int]  # of each mark
    names: Names
    values: dict[int, Value]
    ticks: list[Label]

    @property
    def box(self) -> Box:
        around = [*self.ticks, *(label for own in self.names.values() for label in own)]
        return Box.enclosing([self.plot.box, *(label.box.turned(-self.plot.turn % 4) for label in around)])

    @property
    def labels(self) -> list[Label]:
        names = [label for own in self.names.values() for label in own]
        return [*names, *self.ticks, *(value.label for value in self.values.values())]

    @property
    def is_proven(self) -> bool:
        """Whether so many values fit their marks that it is no coincidence among a table's shaded cells."""
        sizes = {round(self.plot.marks[at].size) for at, value in self.values.items() if value.is_sure}
        return len(sizes) > max(2, len({round(mark.size) for mark in self.plot.marks}) / 2)


def read_plot(plot: Plot, labels: Sequence[Label]) -> Reading:
    if plot.kind == Kind.PIE:
        return _read_pie(plot, labels)
    slots = Slots(plot)
    turned = [label.turned(plot.turn) for label in labels]
    ticks = list(ticks_of(plot, turned))
    names = category_names(plot, slots, turned := without(turned, ticks))
    plot = plot._replace(marks=[*plot.marks, *_flat_bars(plot, slots)])
    values = values_of(plot.kind, plot.marks, without(turned, (one for own in names.values() for one in own)))
    return Reading(plot, [slots.of(mark.at) for mark in plot.marks], names, values, ticks)


def _flat_bars(plot: Plot, slots: Slots) -> Iterable[Mark]:
    """A value of about 0 is printed where its bar would be."""
    for mark in {mark.colour: mark for mark in plot.marks if plot.kind == Kind.BARS}.values():
        for slot in range(slots.count):
            shift = (slot - slots.of(mark.at)) * slots.pitch
            box = Box(mark.box.left + shift, plot.base, mark.box.right + shift, plot.base)
            if not any(box.left < other.at < box.right for other in plot.marks):
                yield Mark(box, mark.colour, 0)


def _read_pie(plot: Plot, labels: Sequence[Label]) -> Reading:
    """A slice's name stands with its value, or else by its rim, or in the legend."""
    around = [
        part
        for one in labels
        if plot.box.widened(7 * one.size).overlaps(one.box)
        for part in _name_and_value(one)
    ]
    values = values_of(Kind.PIE, plot.marks, around)
    worded = [label for label in around if label.value is None and len(label.words) < 7]
    pairs = [
        (gap if gap < 0.7 else 1 + reach(Kind.PIE, plot.marks[at], label), at, label)
        for at, value in values.items()
        for label in worded
        if (gap := distance(label.box, value.label.box) / label.size) < 0.7
        or _is_by_rim(plot, plot.marks[at], value.label, label)
    ]
    names: Names = {}
    for _, at, label in sorted(pairs, key=lambda pair: pair[:2]):
        if at not in names and [label] not in names.values():
            names[at] = [label]
    return Reading(plot, list(range(len(plot.marks))), names, values, [])


def _name_and_value(label: Label) -> list[Label]:
    """As in "North 35%"."""
    last = label_of(label.words[-1:])
    is_both = label.value is None and last.value is not None and 1 < len(label.words) < 7
    return [label_of(label.words[:-1]), last] if is_both and not label.words[0].turn else [label]


def _is_by_rim(plot: Plot, mark: Mark, value: Label, name: Label) -> bool:
    """Whether the name is straight out from the middle of the pie through the value."""
    (x, y), (u, v) = plot.box.middle, value.box.middle
    ray = [(u + (u - x) * step / 10, v + (v - y) * step / 10) for step in range(20)]
    is_near = (
        name.size < 1.5 * value.size
        and min(distance(name.box, Box(*point, *point)) for point in mark.outline) < 2.5 * name.size
    )
    return is_near and any(name.box.widened(name.size).contains(point) for point in ray)
