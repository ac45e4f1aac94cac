"""Reads a line as a row of cells, and tells rows of headings from rows of data."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise, takewhile

from xval.core.source import Span

HEADING_ROWS = 8
LONGEST_ROW = 2_000
_LAST_WORDS = 80
_SCALED_NUMBER = re.compile(
    r"\D{0,4}\d[\d,.]*+ ?(?:thousand|[mb]illion|trillion|per ?cent|[십백천]?[만억조]|[천원건톤]|k?g\b|km\b|t\b).{0,12}",
    re.I,
)
_YEAR = re.compile(r"(?:19|20)\d\d(?:\.\d\d?){0,2}(?: ?\(\w\)|\*+)?|\W*000")
_NAMES_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_NOTE_MARKS = re.compile("[⁰¹²³⁴-⁹⁽⁾ʰ-ʸˡ-ˣᵃ-ᶻⁱⁿ†‡]|\\[\\d{1,3}\\]")
_RULE = re.compile(r":?-+:?")
_CELL = {"|": re.compile(r"(?:^|(?<=\|))(?:[^|\\]++|\\\|?)*+"), "\t": re.compile(r"(?:^|(?<=\t))[^\t]*")}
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
        return _is_number(self.text)


Row = list[Cell]


def is_amount(text: str) -> bool:
    """Whether a cell holds a quantity, as opposed to words or a year."""
    text = _NOTE_MARKS.sub("", text)
    return (_is_number(text) and not _YEAR.fullmatch(text)) or bool(_SCALED_NUMBER.fullmatch(text))


def is_ruled(line: str) -> bool:
    """Whether bars or tabs part the line into cells. A tab that indents a paragraph does not."""
    return "|" in line or "\t" in (line if len(line) < _LAST_WORDS else line.lstrip())


def is_row(line: str) -> bool:
    end = line[-_LAST_WORDS:]
    return is_ruled(line) or bool(re.search(r"\d\D{0,12}\Z", end) and _unruled_cells(end, 0))


def cells_of(text: str, span: Span) -> Row:
    """Empty where the line is no row."""
    line = text[span.start : span.end]
    if not is_ruled(line):
        return _unruled_cells(line, span.start)
    return [
        Cell(span.start + match.end() - len(match[0].lstrip()), match[0].strip())
        for match in _CELL["|" if "|" in line else "\t"].finditer(line)
    ]


def aligned(heading: Row, width: int) -> Row:
    """A heading that is shorter than its rows lacks the cell over their labels."""
    return ([Cell(0, "")] * (width - len(heading)) + heading)[:width]


def is_heading(row: Row) -> bool:
    """Whether the row could head others: it holds no amount."""
    return not any(is_amount(cell.text) for cell in row[1:])


def is_label(row: Row) -> bool:
    """Whether the row is a title or the name of a section, with one cell filled."""
    return sum(bool(cell.text) for cell in row) == 1


def count_headings(top: Sequence[Row]) -> int:
    """How many of a table's first rows are its headings."""
    if len(top) > 1 and all(_RULE.fullmatch(cell.text) for cell in top[1]):  # as in Markdown
        return 2 + len(list(takewhile(_goes_on_heading, top[2:])))
    wordy = list(takewhile(is_heading, top))
    count = min(1, len(wordy))
    for number, (above, row) in enumerate(pairwise(wordy), 2):
        # In a table of words, only the shape of a row tells that it is a heading.
        if (len(wordy) < len(top) and _has_words(row)) or _is_divided(above) or _goes_on_heading(row):
            count = number
        elif not is_label(row):
            break
    return count


def _goes_on_heading(row: Row) -> bool:
    names_years = all(len(c.text) < 12 and _NAMES_YEAR.search(c.text) for c in row[1:])
    return is_heading(row) and (not row[0].text or (names_years and len(row) > 2))


def _is_divided(row: Row) -> bool:
    """Whether headings must follow: the row is a title, or one of its cells spans columns."""
    return is_label(row) or any(left.text == right.text != "" for left, right in pairwise(row))


def _has_words(row: Row) -> bool:
    return is_label(row) or any(re.search(r"[\w%$€£¥₩]", c.text.replace("n/a", "")) for c in row[1:])


def _is_number(text: str) -> bool:
    return len(text) < 40 and bool(_number_pattern().fullmatch(text))


@cache
def _number_pattern() -> re.Pattern[str]:
    from xval.core.ledger.units import CURRENCY  # slow to load, and most files are read without it

    before, after = rf"[-–−+△▲▼( ]|{CURRENCY}", rf"[ )%*]|{CURRENCY}|\(\w\)|pp|bps|pts|p|x|m|bn|[천만억조명]"
    return re.compile(rf"(?:{before}){{0,6}}\.?\d[\d,.]*+(?:{after})*", re.I)


def _unruled_cells(line: str, start: int) -> Row:
    """A table copied from a PDF may come without rules: a label, and then only numbers."""
    if len(line) >= LONGEST_ROW:
        return []
    words = [Cell(start + match.start(), match[0]) for match in _WORD.finditer(line)]
    numbers = list(takewhile(lambda word: word.is_number and word.text[-1] not in ".,", words[::-1]))[::-1]
    return [Cell(start, line[: numbers[0].start - start].rstrip()), *numbers] if len(numbers) > 1 else []
