"""Writes CSV that Excel opens with Korean intact, and in which no cell can run as a formula."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence

CELL_UNITS = 32_000  # Excel holds 32,767 UTF-16 units in a cell

# Apostrophes already in front count as risky too, which is what makes the escape exactly reversible.
_RISKY = re.compile(r"'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])")


def escape(cell: str) -> str:
    return f"'{cell}" if _RISKY.match(cell) else cell


def unescape(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _RISKY.match(cell) else cell


def fits(cell: str) -> bool:
    return len(cell) <= CELL_UNITS and len(cell.encode("utf-16-le")) <= 2 * CELL_UNITS


def csv_lines(header: Sequence[str], rows: Iterable[Iterable[object]]) -> Iterator[str]:
    """The first line opens with the byte order mark by which Excel knows UTF-8."""
    yield "\ufeff" + ",".join(header) + "\r\n"
    for row in rows:
        line = io.StringIO()
        csv.writer(line, quoting=csv.QUOTE_ALL).writerow(escape(_text(value)) for value in row)
        yield line.getvalue()


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else str(value)
