"""Writes CSV that Excel opens with Korean intact, and in which no cell can run as a formula."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

CELL_UNITS = 32_000  # Excel holds 32,767 UTF-16 units in a cell

# Apostrophes already in front count as risky too, which is what makes the escape exactly reversible.
_RISKY = re.compile(r"'*(?:[\t\r\n]|[\s\x00-\x1f]*[=+\-@＝＋－＠])")


def escape(cell: str) -> str:
    return f"'{cell}" if _RISKY.match(cell) else cell


def unescape(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _RISKY.match(cell) else cell


def fits(cell: str) -> bool:
    return 2 * len(cell) <= CELL_UNITS or (
        len(cell) <= CELL_UNITS and len(cell.encode("utf-16-le")) <= 2 * CELL_UNITS
    )


def csv_lines(header: Sequence[str], rows: Iterable[Iterable[object]]) -> Iterator[str]:
    """The first line opens with the byte order mark by which Excel knows UTF-8."""
    yield "\ufeff" + ",".join(header) + "\r\n"
    line_of = lru_cache(maxsize=1)(_line)  # the first cell can be a whole source, which the next rows share
    for first, *others in rows:
        yield f"{line_of(first)},{_line(*others)}\r\n" if others else f"{_line(first)}\r\n"


def _line(*values: object) -> str:
    line = io.StringIO()
    csv.writer(line, quoting=csv.QUOTE_ALL, lineterminator="").writerow(map(_cell, values))
    return line.getvalue()


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else escape(str(value))
