"""From a page's plots and labels to its charts."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from xval.documents.readers.pdf.charts.labels import Label, distance, places_of, without
from xval.documents.readers.pdf.charts.legends import legend_entries, name_at_end, name_in_legend
from xval.documents.readers.pdf.charts.plots import Plot
from xval.documents.readers.pdf.charts.readings import Reading, read_plot
from xval.documents.readers.pdf.charts.table import table_of
from xval.documents.readers.pdf.drawing import Drawing
from xval.documents.readers.pdf.page import Box, Table
from xval.documents.readers.pdf.words import line_of


class Chart(NamedTuple):
    box: Box
    table: Table | None
    read: set[int | Box]  # the places of the characters that the table holds or makes needless
    loose: set[int | Box]  # those of the other numbers on the chart
    is_whole: bool  # each mark's value is in the table
    is_proven: bool


def charts_of(plots: Sequence[Plot], labels: Sequence[Label], drawing: Drawing) -> list[Chart]:
    entries = legend_entries(drawing, plots, labels)
    labels = without(labels, (label for entry in entries for label in entry.lines))
    readings = [read_plot(plot, labels) for plot in plots]
    readings = [one for one in readings if one.ticks or (one.values and (one.names or entries))]
    rest = without(labels, (label for one in readings for label in one.labels))
    groups = _by_chart([one for one in readings if not _is_in_table(one, rest)])
    boxes = [Box.enclosing(one.box for one in group) for group in groups]
    claims = Counter(
        value.label.words[0].places[0] for own in groups for one in own for value in one.values.values()
    )
    found = []
    for group, box in zip(groups, boxes, strict=True):
        others = [other for other in boxes if other is not box]
        series = [
            {
                colour: name_in_legend(colour, one.plot.kind, box, others, entries)
                or name_at_end(one.plot, rest)
                for colour in {mark.colour for mark in one.plot.marks}
            }
            for one in group
        ]
        strays = [one for one in rest if one.value is not None and box.widened(one.size).overlaps(one.box)]
        read: set[int | Box] = set()
        if table := table_of(group, series, box, claims, bool(strays)):
            is_beside_another = any(other.bottom < box.top and box.bottom < other.top for other in others)
            titles = _titles(box, rest) if is_beside_another else []  # or the two would run into one line
            table.caption = [line_of(title.words) for title in titles]
            read = places_of([*titles, *(tick for one in group for tick in one.ticks)])
            read.update(place for row in table.rows for word in row.words for place in word.places)
        numbers = [label for one in group for label in one.labels if label.value is not None]
        is_whole = all(
            at in one.values for one in group for at, mark in enumerate(one.plot.marks) if mark.size
        )
        is_proven = any(one.is_proven for one in group)
        found.append(
            Chart(
                box, table, read, places_of([*strays, *numbers]) - read, bool(table) and is_whole, is_proven
            )
        )
    return found


def _by_chart(readings: Sequence[Reading]) -> list[list[Reading]]:
    """Plots over one axis are one chart. Of others that overlap, only the one with the most to show is real."""
    groups: list[list[Reading]] = []
    for one in sorted(readings, key=lambda one: (not one.is_proven, -len(one.names), -len(one.plot.marks))):
        names = places_of(label for own in one.names.values() for label in own)
        sharing = next((group for group in groups if names & places_of(group[0].labels)), None)
        if sharing and one.plot.turn == sharing[0].plot.turn:
            sharing.append(one)
        elif one.is_proven or not any(other.box.overlaps(one.box) for group in groups for other in group):
            groups.append([one])
    return groups


def _is_in_table(reading: Reading, rest: Sequence[Label]) -> bool:
    """Lying bars whose rows hold other figures only adorn a table."""
    if not reading.plot.turn or reading.ticks:
        return False
    box, rows = reading.box, [-mark.at for mark in reading.plot.marks]
    heights = [
        one.box.middle[1] for one in rest if one.value is not None and distance(one.box, box) < 25 * one.size
    ]
    return sum(any(abs(height - row) < 3 for height in heights) for row in rows) > 0.6 * len(rows)


def _titles(box: Box, labels: Sequence[Label]) -> list[Label]:
    found: list[Label] = []
    for label in sorted(labels, key=lambda label: label.box.bottom):
        if label.value is None and label.words[0].turn == 0 and box.left < label.at < box.right:
            gap = (label.box.bottom - (found[0].box.top if found else box.top)) / label.size
            found[:0] = (
                [label] if -0.5 < gap < (0.7 if found else 5) and label.box.width < 1.3 * box.width else []
            )
    return found
