"""The rows of a draft's tables."""

import re

from xval.core.markdown.markers import LINE
from xval.core.source import Span

_RULE = re.compile(r"[|:\s]*-{2,}[-|:\s]*")
_PERIOD = re.compile(
    r"(?<![\d$€£₩.,])(?:19|20)\d\d(?:[-–/]\d\d)?(?![\d%])|\b[QH][1-4]\b|\bFY ?\d\d\b|[1-4]분기|[’']000"
)
_WORDS_OF_A_HEADING = 5


def header_rows(draft: str) -> set[Span]:
    """The rows that only name a table's columns: above a rule, or with years above a row of figures."""
    found, lines = set(), list(LINE.finditer(draft))
    for above, line, below in zip([None, *lines], lines, lines[1:], strict=False):
        opens_table = is_row(line[0]) and not (above and is_row(above[0]) and _adjoin(draft, above, line))
        dates_it = _PERIOD.search(line[0]) and is_row(below[0]) and _holds_amount(below[0])
        heads_it = _RULE.fullmatch(below[0]) or dates_it
        if opens_table and heads_it and _adjoin(draft, line, below) and _names_columns(line[0]):
            found.add(Span(*line.span()))
    return found


def is_row(line: str) -> bool:
    return "|" in line or "\t" in line


def _adjoin(draft: str, line: re.Match[str], below: re.Match[str]) -> bool:
    return draft.count("\n", line.end(), below.start()) == 1


def _holds_amount(text: str) -> bool:
    return any(map(str.isdigit, _PERIOD.sub("", text)))


def _names_columns(row: str) -> bool:
    """No cell is a sentence or an amount."""
    cells = re.split(r"[|\t]", row)
    return not _holds_amount(row) and all(len(cell.split()) <= _WORDS_OF_A_HEADING for cell in cells)


def without_outer_bars(text: str, row: Span) -> Span:
    cells = text[row.start : row.end]
    start = row.end - len(cells.removeprefix("|").lstrip())
    return Span(start, max(start, row.start + len(cells.rstrip("| \t"))))
