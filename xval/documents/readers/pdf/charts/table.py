"""A chart's values as a table: a row for each category, and a column for each series."""

from collections import Counter
from collections.abc import Iterable, Sequence

from xval.documents.readers.pdf.charts.labels import Label
from xval.documents.readers.pdf.charts.plots import Kind
from xval.documents.readers.pdf.charts.readings import Reading
from xval.documents.readers.pdf.charts.values import Value
from xval.documents.readers.pdf.native import Colour
from xval.documents.readers.pdf.page import Box, Row, Table, Word


def table_of(
    group: Sequence[Reading],
    series: Sequence[dict[Colour, list[Label]]],
    box: Box,
    claims: Counter[int | Box],
    has_strays: bool,
) -> Table | None:
    """`claims` counts the marks that each value was given to. None if no value is printed or no category named."""
    rows: dict[object, tuple[float, list[Label]]] = {}
    columns: dict[object, list[Label]] = {}
    cells: dict[tuple[object, object], Value] = {}
    for number, (one, legend) in enumerate(zip(group, series, strict=True)):
        drawn = [slot for slot, mark in zip(one.slots, one.plot.marks, strict=True) if mark.size]
        is_single = len(set(drawn)) == len(drawn)
        for at, value in sorted(one.values.items()):
            mark, name = one.plot.marks[at], one.names.get(one.slots[at], [])
            heading = legend[mark.colour]
            if is_single and (one.plot.kind == Kind.PIE or not name or _text(name) == _text(heading)):
                name, heading = (heading if _is_keyed(legend) else name), []
            row: object = name[0].words[0].places[0] if name else (number, one.slots[at])
            column = number, _text(heading) or (None if is_single else mark.colour)
            if (row, column) in cells:
                return None
            rows.setdefault(row, (at if one.plot.kind == Kind.PIE else mark.at, name))
            columns.setdefault(column, heading)
            cells[row, column] = value._replace(
                is_sure=value.is_sure and claims[value.label.words[0].places[0]] == 1
            )
    if sum(bool(name) for _, name in rows.values()) < 2:
        return None
    are_named = len(columns) == 1 or all(columns.values())
    body = []
    for row, (_, name) in sorted(rows.items(), key=lambda item: item[1][0]):
        own = [cells.get((row, column)) for column in columns]
        is_sure = (
            are_named and bool(name) and all(value.is_sure if value else not has_strays for value in own)
        )
        body.append(_row([name, *([value.label] if value else [] for value in own)], not is_sure))
    headings = [_row([[], *columns.values()])] if any(columns.values()) else []
    return Table(headings, body, [], box, 0, is_stray=False, is_chart=True)


def _is_keyed(legend: dict[Colour, list[Label]]) -> bool:
    return len(legend) > 1 and sum(map(bool, legend.values())) > len(legend) / 2


def _row(cells: Sequence[Sequence[Label]], unsure: bool = False) -> Row:
    return Row(list(map(_text, cells)), _words(label for cell in cells for label in cell), False, unsure)


def _text(lines: Sequence[Label]) -> str:
    return " ".join(label.text for label in lines).rstrip(",;:")


def _words(labels: Iterable[Label]) -> list[Word]:
    return [word for label in labels for word in label.words]
