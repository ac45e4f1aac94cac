"""Builds a source's text from paragraphs, headings, tables and pages, the same way for every format."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from statistics import median_high
from typing import Any

from xval.core import limits
from xval.core.errors import InputError
from xval.core.places import row_jump
from xval.core.source import LeftOut, Omission, Source, Span, merged
from xval.core.tables.cells import is_amount

_LINE_END = re.compile("\r\n?|[\v\f\x85\u2028\u2029]")
_CONTROL = re.compile("\x1b\\[[\\d;]*m|[\x00-\x08\x0e-\x1f\ufeff\ufffe\uffff\ud800-\udfff]")
_BLANK_LINES = re.compile(r"\n\s*\n")
_RAISED = str.maketrans("0123456789+-−–", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_MARK = re.compile(
    r"[\s,+−–-]++|[\s,+−–-]*+\d(?:[\W\d]|[^\W\d]{1,2}+(?![^\W\d]))*+"
)  # 6, -3, 1.5, 2–4, 1), 3a
_STACKED = re.compile(r"(?<=\d)[^\S\n]*+\n\s*+(?=\d{3}(?!\d))")
_LONG_GAP = 50
_MOST_NAMES = 20
_LONGEST_NAME = 80


def clean(text: str) -> str:
    return unicodedata.normalize("NFC", _CONTROL.sub("", _LINE_END.sub("\n", text)))


_limit: ContextVar[int] = ContextVar("limit")


def raised(text: str) -> str:
    """Superscript figures stay raised, or 10⁶ would read as 106."""
    return _off_the_line(text, _RAISED)


def lowered(text: str) -> str:
    """Likewise subscript figures, or 101₂ would read as 1012."""
    return _off_the_line(text, _LOWERED)


def shifted(text: str, shift: str) -> str:
    """`shift` is "sup", "sub", or empty for text on the line."""
    return raised(text) if shift == "sup" else lowered(text) if shift else text


def _off_the_line(text: str, figures: dict[int, int]) -> str:
    """Words that open with a figure stay on the line, behind a space."""
    return text.translate(figures) if _MARK.fullmatch(text) else f" {text}" if text[:1].isdecimal() else text


@contextmanager
def allowing(characters: int) -> Iterator[None]:
    """Another limit than a source's, for a file that is read as something else."""
    token = _limit.set(characters)
    try:
        yield
    finally:
        _limit.reset(token)


def require_short_enough(characters: int) -> None:
    if characters > (limit := _limit.get(limits.SOURCE_CHARACTERS)):
        raise InputError(
            "The file's text is past the limit of {limit:,} characters. Split it into smaller parts.",
            limit=limit,
        )


def one_line(text: str) -> str:
    """Figures that stood on two lines are kept apart, or 1 above 200 would read as "1 200"."""
    return " ".join((_STACKED.sub("; ", text) if "\n" in text else text).split())


def row_line(cells: Sequence[str]) -> str:
    """Blank cells keep their place. A bar within a cell is written wide, so that it parts nothing."""
    line = clean(" | ".join([one_line(cell).replace("|", "｜") for cell in cells])).strip()
    return line if line.strip("| ") else ""


def _squared(rows: Iterable[tuple[int, Sequence[str]]]) -> Iterator[tuple[int, Sequence[str]]]:
    """A sheet's filled rows, with each run of them widened to a rectangle, but for titles and notes."""
    run: list[tuple[int, Sequence[str]]] = []
    length = 0
    for number, cells in rows:
        width = len(cells)
        while width and not cells[width - 1].strip():
            width -= 1
        if not width:
            continue
        if run and number > run[-1][0] + 1:
            yield from _widened(run)
            run = []
        run.append((number, cells[:width]))
        length += width + sum(map(len, map(str.strip, cells)))
        require_short_enough(length)
    yield from _widened(run)


def _widened(run: list[tuple[int, Sequence[str]]]) -> Iterator[tuple[int, Sequence[str]]]:
    divided = {number: len(cells) for number, cells in run if len(cells) > 1}
    first, last = min(divided, default=0), max(divided, default=0)
    if any(is_amount(cell.strip()) for number, cells in run if number == first for cell in cells[1:]):
        first = 0  # labels above a row of data are no title: they name a section of the table before
    # A remark far out at the side must not widen every row.
    width = min(max(divided.values(), default=0), 2 * median_high(divided.values() or [0]) + 10)
    for number, cells in run:
        yield number, [*cells, *[""] * (width - len(cells))] if first <= number <= last else cells


class Layout:
    """Blank lines part paragraphs. A table has one row a line, with " | " between cells."""

    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._length = 0
        self._page_starts: list[int] = []
        self._waiting_pages = 0
        self._headings: list[tuple[int, str]] = []
        self._unsure: list[Span] = []
        self._left_out: dict[LeftOut, list[str]] = {}

    @property
    def text(self) -> str:
        return "".join(self._pieces)

    def new_page(self) -> None:
        self._waiting_pages += 1

    def paragraph(self, text: str, separator: str = "\n\n", unsure_parts: Iterable[str] = ()) -> None:
        """`unsure_parts` are pieces of the text, in order, whose figures may have left their cells."""
        text, end = _BLANK_LINES.sub("\n\n", clean(text)).strip(), 0
        self._add(text, separator)
        offset = self._length - len(text)
        for part in (clean(part).strip() for part in unsure_parts):
            start = text.find(part, end)
            start, end = (start, start + len(part)) if start >= 0 else (0, len(text))
            self._unsure.append(Span(offset + start, offset + end))

    def heading(self, text: str) -> None:
        if line := " ".join(clean(text).split()):
            self._add(line)
            self._headings.append((self._length - len(line), line))

    def table(
        self, rows: Sequence[Sequence[str]], unsure_rows: Collection[int] = (), separator: str = "\n\n"
    ) -> None:
        """`unsure_rows` are the positions of rows in which a figure may not belong to its cell."""
        width = max(map(len, rows), default=0)
        if width <= 1:  # a box drawn around prose
            self.paragraph("\n\n".join(cell for row in rows for cell in row))
            return
        for number, cells in enumerate(rows):
            if line := row_line([*cells, *[""] * (width - len(cells))]):
                self._add_row(line, separator, number in unsure_rows)
                separator = "\n"

    def sheet(self, rows: Iterable[tuple[int, Sequence[str]]], unsure_rows: Collection[int] = ()) -> None:
        """Row n becomes line n, so that a quote's row can be told from the text."""
        previous = 0
        for number, cells in _squared(rows):
            if line := row_line(cells):
                gap = number - previous
                breaks = f"\n{row_jump(number)}\n" if gap > _LONG_GAP else "\n" * gap
                if not self._length:
                    self._add(breaks[1:] if gap <= _LONG_GAP else breaks, "")
                    breaks = ""
                self._add_row(line, breaks, number in unsure_rows)
                previous = number

    def leave_out(self, kind: LeftOut, name: str = "") -> None:
        """Records one thing that the file holds and the text does not."""
        self._left_out.setdefault(kind, []).append(" ".join(clean(name).split())[:_LONGEST_NAME])

    def source(self, **details: Any) -> Source:
        starts = (*self._page_starts, *[self._length] * self._waiting_pages)
        left_out = tuple(
            Omission(kind, len(names), tuple(dict.fromkeys(filter(None, names)))[:_MOST_NAMES])
            for kind in LeftOut
            if (names := self._left_out.get(kind))
        )
        found: dict[str, Any] = {"unsure_tables": tuple(merged(self._unsure)), "left_out": left_out}
        return Source(self.text, page_starts=starts, headings=tuple(self._headings), **found | details)

    def _add_row(self, line: str, separator: str, is_unsure: bool) -> None:
        self._add(line, separator)
        if is_unsure:
            self._unsure.append(Span(self._length - len(line), self._length))

    def _add(self, text: str, separator: str = "\n\n") -> None:
        if not text:
            return
        separator = separator if self._length else ""
        self._page_starts += [self._length + len(separator)] * self._waiting_pages
        self._waiting_pages = 0
        self._pieces += [separator, text]
        self._length += len(separator) + len(text)
        require_short_enough(self._length)
