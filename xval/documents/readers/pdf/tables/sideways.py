"""Headings that are turned on their side, so that narrow columns have room for them."""

from collections.abc import Sequence

from xval.documents.readers.pdf.page import Box, Row, Table, Word, runs
from xval.documents.readers.pdf.tables.phrases import text_of

# In font sizes.
_ABOVE = 3
_BESIDE = 2
_LINE_STEP = 1.35


def add_sideways_headings(table: Table, words: Sequence[Word]) -> None:
    """`words` are those of the page that no table has. One turned line alone is more likely an axis's title."""
    first = next((at for at, row in enumerate(table.body) if any(row.cells[1:])), 0)
    cells: list[list[Word]] = [[] for _ in table.columns]
    for heading in _headings(table, words, floor=table.body[first].words[-1].baseline):
        middle, _ = _box(heading, table).middle
        distances = [max(left - middle, middle - right) for left, right in table.columns]
        if min(distances) < _BESIDE * heading[0].size:
            cells[distances.index(min(distances))] += heading
    if sum(map(bool, cells[1:])) < 2:
        return
    if first and not table.headings and not cells[0]:  # the heading of the labels is upright
        cells[0] = table.body.pop(0).words
    found = [word for cell in cells for word in cell]
    table.headings.append(Row([text_of(cell) if cell else "" for cell in cells], found, found[-1].bold))
    table.is_stray = False
    if not all(any(row.cells[at] for row in table.headings) for at in range(1, len(cells))):
        for row in table.body:
            row.unsure = True


def _headings(table: Table, words: Sequence[Word], floor: float) -> list[list[Word]]:
    """They may be centred on one another, so those that come close to the table show how far up they reach."""
    turned = [word for word in words if word.turn is not None and (word.turn - table.turn) % 2]
    lines = runs(turned, lambda run, word: (word.line, word.baseline) == (run[0].line, run[0].baseline))
    over = [(line, box) for line in lines if (box := _box(line, table)).bottom > floor]
    tops = [box.top for line, box in over if box.bottom < table.box.top + _ABOVE * line[0].size]
    near = [word for line, box in over if box.bottom < max(tops, default=floor) for word in line]
    near.sort(key=lambda word: -round(word.baseline))
    return runs(near, lambda run, word: run[-1].baseline - word.baseline < _LINE_STEP * word.size)


def _box(words: Sequence[Word], table: Table) -> Box:
    """As it lies for the table."""
    boxes = (Box(word.left, word.baseline, word.right, word.baseline + 0.7 * word.size) for word in words)
    return Box.enclosing(boxes).turned((table.turn - (words[0].turn or 0)) % 4)
