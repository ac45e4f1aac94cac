"""Rows of CSV and TSV text, with each cell exactly as it was saved."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from xval.core.limits import FILE_BYTES

SEPARATORS = "\t;|,"
ONE_COLUMN = "\x1f"  # a separator that no one types

_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*(?:\r\n?|\n)', re.IGNORECASE)
_PROSE_MARK = re.compile(r"[,;] |(?<=\d),\d{3}(?!\d)")
_FENCE = re.compile(r"```\w*")  # around a table that was copied from a chat
_SAMPLE_ROWS = 200


class Row(NamedTuple):
    number: int  # as a spreadsheet shows it
    cells: list[str]
    unclosed_quote: bool = False


def separators_of(text: str) -> str:
    """The separator that a first line of "sep=" declares, or else all that are in use."""
    declared = _DECLARED.match(text)
    return declared[1] if declared else SEPARATORS


def rows(text: str, separator: str, spaced: bool = False) -> Iterator[Row]:
    """The rows that are not empty. With `spaced`, spaces after a separator belong to no cell."""
    csv.field_size_limit(max(csv.field_size_limit(), FILE_BYTES))
    declared = _DECLARED.match(text)
    body = text[declared.end() :] if declared else text
    lines = io.StringIO(body, newline="")
    reader = csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=spaced)
    number = 0
    while (start := lines.tell()) < len(body):
        number += 1
        try:
            row = Row(number, next(reader))
        except csv.Error:
            # Typed by hand, such as `"Never," he said`. The line stands as it is, and no other is swallowed.
            lines.seek(start)
            line = lines.readline().rstrip("\r\n")
            row = Row(number, line.split(separator), unclosed_quote=line.count('"') % 2 == 1)
        if any(cell.strip() for cell in row.cells) and not (
            len(row.cells) == 1 and _FENCE.fullmatch(row.cells[0])
        ):
            yield row


def guess_rows(text: str) -> Iterator[Row]:
    """The rows of a table whose header is unknown, under the separator that gives the most even ones."""
    separators = separators_of(text)
    evenness = {separator: _evenness(text, separator) for separator in separators}
    best = max(separators, key=evenness.__getitem__)
    return rows(text, best if len(separators) == 1 or evenness[best] >= 0.5 else ONE_COLUMN, spaced=True)


def _evenness(text: str, separator: str) -> float:
    sample = [row.cells for row in islice(rows(text, separator, spaced=True), _SAMPLE_ROWS)]
    widths = Counter(len(cells) for cells in sample if len(cells) > 1)
    start = text[:20_000]
    if not widths or (separator not in _PROSE_MARK.sub("", start) and _reads_as_prose(start)):
        return 0.0
    return (widths.total() + max(widths.values())) / (2 * len(sample))


def _reads_as_prose(text: str) -> bool:
    lines = [line.strip('" ') for line in text.splitlines() if line.strip()]
    return sum(
        line.endswith((".", "!", "?", "다")) or line.count(" ") > line.count(",") + 1 for line in lines
    ) * 2 >= len(lines)
