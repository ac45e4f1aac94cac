"""Finds the table row at a place in a source, with the headings over each of its cells."""

import re
from dataclasses import dataclass
from itertools import dropwhile, takewhile

from xval.core.ledger.units import CURRENCY
from xval.core.source import Span

_LONGEST_ROW = 2_000
_HEADING_ROWS = 8
_ROWS_ABOVE = 60
_CAPTION = 2_000
_NUMBER = re.compile(
    rf"(?:[-–−+△▲▼( ]|{CURRENCY}){{0,6}}\.?\d[\d,.]*+(?:[ )%*]|{CURRENCY}|\(\w\)|pp|bps|pts|p|x|m|bn|[천만억조명])*",
    re.I,
)
_YEAR = re.compile(r"(?:19|20)\d\d(?:\.\d\d?){0,2}(?: ?\(\w\)|\*+)?|\W*000")
_CELL = {"|": re.compile(r"(?:^|(?<=\|))[^|]*"), "\t": re.compile(r"(?:^|(?<=\t))[^\t]*")}
# 3만 5,000 is one number, since its second part has a smaller scale. 3만 4만 are two.
_LEADING_PART = "|".join(
    rf"\S*[\d천백]{larger[-1]} (?=\d[^\s{larger}]*(?!\S))" for larger in ("조", "조억", "조억만")
)
_WORD = re.compile(rf"(?:[$€£¥₩] +)?(?:{_LEADING_PART})*\S+")


@dataclass(frozen=True)
class Cell:
    start: int
    text: str

    @property
    def is_number(self) -> bool:
        return len(self.text) < 40 and bool(_NUMBER.fullmatch(self.text))


Row = list[Cell]


@dataclass(frozen=True)
class Table:
    """The part of a table that one of its rows is read by."""

    row: Row
    headings: list[Row]
    above: list[Row]  # the nearest rows before `row`, the nearest last
    caption: str  # the text before it, back to any other table
    notes: str  # the text after it, unless that leads to another table


def is_heading(row: Row) -> bool:
    return not any(cell.is_number and not _YEAR.fullmatch(cell.text) for cell in row[1:])


def line_at(text: str, offset: int) -> Span:
    """Where the line is too long for a row, only a part of it."""
    low, high = max(0, offset - _LONGEST_ROW), min(len(text), offset + _LONGEST_ROW)
    end = text.find("\n", offset, high)
    return Span(text.rfind("\n", low, offset) + 1 or low, high if end < 0 else end)


def table_at(text: str, line: Span) -> Table | None:
    row = _cells(text, line)
    if not row:
        return None
    above = _rows_before(text, line)
    is_ruled = _is_ruled_row(text[line.start : line.end])
    below = line.end < len(text) and _cells(text, line_at(text, line.end + 1))
    if not (is_ruled or above or below):
        return None  # a line of prose may end in two numbers
    top = above
    if len(above) == _ROWS_ABOVE:
        blank_line = text.rfind("\n\n", 0, line.start)
        top = _rows_from(text, blank_line + 2 if blank_line >= 0 else 0)
    first = (top or [row])[0][0].start
    headings = list(takewhile(is_heading, top[:_HEADING_ROWS]))
    return Table(row, headings, above, _caption(text, first), _notes(text, line.end))


def _caption(text: str, table_start: int) -> str:
    """Its lines are parted like cells."""
    start = max(0, table_start - _CAPTION)
    lines = text[start:table_start].splitlines()[1 if start else 0 :]
    own = list(takewhile(lambda line: not _is_ruled_row(line), reversed(lines)))
    return " | ".join(line for line in reversed(own) if line.strip())


def _notes(text: str, row_end: int) -> str:
    lines = list(dropwhile(_is_ruled_row, text[row_end : row_end + _LONGEST_ROW].splitlines()[1:]))
    return "" if any(map(_is_ruled_row, lines)) else " | ".join(lines)


def _is_ruled_row(line: str) -> bool:
    return any(separator in line for separator in _CELL)


def _rows_before(text: str, line: Span) -> list[Row]:
    rows: list[Row] = []
    while (
        line.start
        and len(rows) < _ROWS_ABOVE
        and (row := _cells(text, line := line_at(text, line.start - 1)))
    ):
        rows.append(row)
    return rows[::-1]


def _rows_from(text: str, start: int) -> list[Row]:
    """The first rows of a long table, which a title may precede."""
    rows = []
    for _ in range(_HEADING_ROWS):
        line = line_at(text, min(start, len(text)))
        rows.append(_cells(text, line))
        start = line.end + 1
    return [row for row in rows if row]


def _cells(text: str, span: Span) -> Row:
    """Empty where the line is no row."""
    line = text[span.start : span.end]
    if len(line) >= _LONGEST_ROW:
        return []
    for separator, pattern in _CELL.items():
        if separator in line:
            return [
                Cell(span.start + match.end() - len(match[0].lstrip()), match[0].strip())
                for match in pattern.finditer(line)
            ]
    # A PDF's table may come without rules: a label, and then only numbers.
    words = [Cell(span.start + match.start(), match[0]) for match in _WORD.finditer(line)]
    numbers = list(takewhile(lambda word: word.is_number and word.text[-1] not in ".,", words[::-1]))[::-1]
    return (
        [Cell(span.start, text[span.start : numbers[0].start].rstrip()), *numbers] if len(numbers) > 1 else []
    )
