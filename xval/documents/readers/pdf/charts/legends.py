"""Finds what a colour stands for, from the legend or from the words at a line's end or by a slice."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from xval.documents.readers.pdf.charts.labels import Label, distance
from xval.documents.readers.pdf.charts.plots import Kind, Plot
from xval.documents.readers.pdf.drawing import Drawing
from xval.documents.readers.pdf.native import Colour
from xval.documents.readers.pdf.page import Box

_WIDEST_KEY, _TALLEST_KEY = 45, 16
_FARTHEST = 160  # from the chart


class Entry(NamedTuple):
    key: Box
    colour: Colour
    is_filled: bool
    lines: list[Label]


def legend_entries(drawing: Drawing, plots: Sequence[Plot], labels: Sequence[Label]) -> list[Entry]:
    """Small patches or strokes that are no marks of a chart, each with the text to its right."""
    marks = [mark.box.turned(-plot.turn % 4) for plot in plots for mark in plot.marks]
    colours = {mark.colour for plot in plots for mark in plot.marks}
    found = []
    for key, colour, is_filled in _keys(drawing):
        if colour in colours and not any(key.widened(1).holds(mark) for mark in marks):
            beside = [
                label
                for label in labels
                if label.may_name
                and -1 < label.box.left - key.right < 1.6 * label.size
                and abs(label.box.middle[1] - key.middle[1]) < 0.7 * label.size
            ]
            found += [
                Entry(key, colour, is_filled, [label])
                for label in sorted(beside, key=lambda one: -one.box.top)[:1]
            ]
    first_lines = {entry.lines[0] for entry in found}
    for lines in (entry.lines for entry in found):
        for label in sorted(labels, key=lambda label: -label.box.top):
            is_next = 0 < lines[-1].box.top - label.box.top < 1.3 * label.size
            if is_next and abs(label.box.left - lines[0].box.left) < 1 and label not in first_lines:
                lines.append(label)
    return found


def name_in_legend(
    colour: Colour, kind: Kind, box: Box, others: Sequence[Box], entries: Sequence[Entry]
) -> list[Label]:
    """For the chart in `box`. An entry that is nearer to one of the page's `others` is that one's."""
    own = [
        entry
        for entry in entries
        if entry.colour == colour
        and entry.is_filled == (kind != Kind.LINE)
        and distance(entry.key, box) < min([_FARTHEST, *(distance(entry.key, other) for other in others)])
    ]
    return own[0].lines if len({entry.lines[0].text for entry in own}) == 1 else []


def name_at_end(plot: Plot, labels: Sequence[Label]) -> list[Label]:
    end = plot.marks[-1].box
    beside = [
        label
        for label in (labels if plot.kind == Kind.LINE else ())
        if label.value is None
        and 0 < label.box.left - end.right < 4 * label.size
        and abs(label.box.middle[1] - end.top) < 0.7 * label.size
    ]
    return beside if len(beside) == 1 else []


def _keys(drawing: Drawing) -> Iterator[tuple[Box, Colour, bool]]:
    for shape in drawing.shapes:
        if shape.points and shape.box.width < _WIDEST_KEY and shape.box.height < _TALLEST_KEY:
            yield shape.box, shape.fill or drawing.colour(shape.item), bool(shape.fill)
    for rule, path in drawing.dashes:
        if rule.level and 6 < rule.end - rule.start < _WIDEST_KEY:
            yield Box(rule.start, rule.at, rule.end, rule.at), drawing.colour(path), False
