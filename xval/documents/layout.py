"""Builds a source's text from paragraphs, headings, tables and pages, the same way for every format."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

from xval.core import limits
from xval.core.errors import InputError
from xval.core.places import row_jump
from xval.core.source import Source

_LINE_END = re.compile("\r\n?|[\v\f\x85\u2028\u2029]")
_CONTROL = re.compile("\x1b\\[[\\d;]*m|[\x00-\x08\x0e-\x1f\ufeff\ufffe\uffff\ud800-\udfff]")
_BLANK_LINES = re.compile(r"\n\s*\n")
_RAISED = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
_LONG_GAP = 50


def clean(text: str) -> str:
    return unicodedata.normalize("NFC", _CONTROL.sub("", _LINE_END.sub("\n", text)))


def raised(text: str) -> str:
    """Superscript figures stay raised, or 10⁶ would read as 106."""
    return text.translate(_RAISED) if re.fullmatch(r"[\d\s,+−-]+", text) else text


def require_short_enough(characters: int) -> None:
    if characters > limits.SOURCE_CHARACTERS:
        raise InputError(
            f"The file's text is past the limit of {limits.SOURCE_CHARACTERS:,} characters. "
            "Split it into smaller parts."
        )


def row_line(cells: Sequence[str]) -> str:
    texts = [" ".join(clean(cell).split()) for cell in cells]
    while texts and not texts[-1]:
        texts.pop()
    return " | ".join(texts).strip()


class Layout:
    """Blank lines part paragraphs. A table has one row a line, with " | " between cells."""

    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._length = 0
        self._page_starts: list[int] = []
        self._waiting_pages = 0
        self._headings: list[tuple[int, str]] = []

    @property
    def text(self) -> str:
        return "".join(self._pieces)

    def new_page(self) -> None:
        self._waiting_pages += 1

    def paragraph(self, text: str, separator: str = "\n\n") -> None:
        self._add(_BLANK_LINES.sub("\n\n", clean(text)).strip(), separator)

    def heading(self, text: str) -> None:
        if line := " ".join(clean(text).split()):
            self._add(line)
            self._headings.append((self._length - len(line), line))

    def table(self, rows: Sequence[Sequence[str]]) -> None:
        if all(len(row) <= 1 for row in rows):  # a box drawn around prose
            self.paragraph("\n\n".join(cell for row in rows for cell in row))
        else:
            self._add("\n".join(filter(None, map(row_line, rows))))

    def sheet(self, rows: Iterable[tuple[int, Sequence[str]]]) -> None:
        """Row n becomes line n, so that a quote's row can be told from the text."""
        previous = 0
        for number, cells in rows:
            if line := row_line(cells):
                gap = number - previous
                breaks = f"\n{row_jump(number)}\n" if gap > _LONG_GAP else "\n" * gap
                first = not self._length and gap <= _LONG_GAP
                self._add((breaks[1:] if first else breaks) + line, "")
                previous = number

    def source(self, **details: Any) -> Source:
        starts = (*self._page_starts, *[self._length] * self._waiting_pages)
        return Source(self.text, page_starts=starts, headings=tuple(self._headings), **details)

    def _add(self, text: str, separator: str = "\n\n") -> None:
        if not text:
            return
        separator = separator if self._length else ""
        self._page_starts += [self._length + len(separator)] * self._waiting_pages
        self._waiting_pages = 0
        self._pieces += [separator, text]
        self._length += len(separator) + len(text)
        require_short_enough(self._length)
