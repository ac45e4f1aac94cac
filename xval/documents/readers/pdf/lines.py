"""The lines of a PDF page, with where each stands."""

import ctypes
import math
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import pypdfium2.raw as pdfium

from xval.documents.layout import raised
from xval.documents.readers.pdf.page import Line

HYPHEN = "\ufffe"  # PDFium's mark for a hyphen at a line's end, after which it omits the line break
_LINE = re.compile(rf"[^\s{HYPHEN}][^\r\n{HYPHEN}]*{HYPHEN}?")
_FIGURES = re.compile(r"\d[.,]?[-−]?\d[\d.,−-]*")
_BEFORE_HANGUL = re.compile(r"[^가-힣\s] ?(?=[가-힣])")
_BOLD = re.compile(rb"Bold|CMBX|Black")
_NOTE_MARK = re.compile(r"^\d{1,3}(?=[^\W\d])|(?<=[a-z]{3})\d{1,3}\b")


def characters(textpage: Any) -> str:
    """The page's text, one character for each of PDFium's character indexes."""
    count = textpage.count_chars()
    text: str = textpage.get_text_range(errors="replace")
    if len(text) != count:  # the quick way skips some characters, and the boxes would drift
        text = "".join(
            chr(min(pdfium.FPDFText_GetUnicode(textpage.raw, at), 0x10FFFF)) for at in range(count)
        )
    return text.replace("\x02", HYPHEN)


def printed_lines(textpage: Any, text: str) -> Iterator[tuple[str, Sequence[int]]]:
    """Each line's text, and the indexes of its characters.

    A Korean line mixes fonts, and PDFium can put one font's marks ahead of the words between them.
    """
    handle, x, y = textpage.raw, ctypes.c_double(), ctypes.c_double()

    def left(index: int) -> float:
        pdfium.FPDFText_GetCharOrigin(handle, index, x, y)
        return x.value

    for line in _LINE.finditer(text):
        start, end = line.span()
        changes = [] if line[0].isascii() else _BEFORE_HANGUL.finditer(text, start, end)
        backwards = any(left(change.start()) > left(change.end()) + 1 for change in changes)
        if not backwards or abs(pdfium.FPDFText_GetCharAngle(handle, start)) > 0.01:
            yield line[0], range(start, end)
            continue
        order = sorted((at for at in range(start, end) if not text[at].isspace()), key=left)
        indexes = []
        for at, following in pairwise([*order, end]):
            keeps_space = text[at + 1 : at + 2] == " " and (text[at].isalnum() or following == at + 2)
            indexes += [at, at + 1] if keeps_space else [at]
        yield "".join(text[at] for at in indexes), indexes


def lines(textpage: Any, text: str) -> list[Line]:
    handle, matrix = textpage.raw, pdfium.FS_MATRIX()
    x, y, font = ctypes.c_double(), ctypes.c_double(), ctypes.create_string_buffer(128)

    def measure(index: int) -> tuple[float, float, float]:
        pdfium.FPDFText_GetMatrix(handle, indexes[index], matrix)
        pdfium.FPDFText_GetCharOrigin(handle, indexes[index], x, y)
        scale = math.hypot(matrix.a, matrix.b) or 1
        cos, sin = matrix.a / scale, matrix.b / scale
        size = abs(pdfium.FPDFText_GetFontSize(handle, indexes[index])) * math.hypot(matrix.c, matrix.d)
        return x.value * cos + y.value * sin, y.value * cos - x.value * sin, size or 1

    def is_bold(index: int) -> bool:
        return bool(
            pdfium.FPDFText_GetFontInfo(handle, indexes[index], font, len(font), None)
            and _BOLD.search(font.value)
        )

    def with_exponent(figures: re.Match[str]) -> str:
        _, baseline, size = measure(figures.start())

        def is_raised(at: int) -> bool:
            _, own_baseline, own_size = measure(figures.start() + at)
            return own_size < 0.9 * size and own_baseline > baseline + 0.15 * size

        if not is_raised(len(figures[0].rstrip(".,−-")) - 1):
            return figures[0]
        return "".join(raised(mark) if is_raised(at) else mark for at, mark in enumerate(figures[0]))

    def set_apart(mark: re.Match[str]) -> str:
        """A footnote's number must not become part of the word that it touches."""
        opens = mark.start() == 0
        neighbour = mark.end() if opens else mark.start() - 1
        if measure(mark.start())[2] > 0.9 * measure(neighbour)[2]:
            return mark[0]
        return f"{mark[0]} " if opens else f" {mark[0]}"

    found: list[Line] = []
    for words, indexes in printed_lines(textpage, text):  # noqa: B007 - `measure` reads `indexes`
        last = len(words.rstrip()) - 1
        first = measure(0)
        # Any one character may be a footnote mark, so the largest of a few speaks for the line.
        samples = [
            first,
            *(measure(len(words[: last * third // 3 + 1].rstrip()) - 1) for third in (1, 2, 3)),
        ]
        _, baseline, size = max(samples, key=lambda sample: sample[2])
        words = _FIGURES.sub(with_exponent, words)
        words = _NOTE_MARK.sub(set_apart, words)
        if not words.isascii():  # characters past U+FFFF arrive in two halves
            words = words.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        upright, bold = abs(matrix.b) <= abs(matrix.a), is_bold(0) and is_bold(last)
        line = Line(words, first[0], samples[-1][0] + size / 2, baseline, size, upright, bold)
        if found and _side_by_side(found[-1], line):
            line = _joined(found.pop(), line)
        found.append(line)
    return found


def _side_by_side(line: Line, following: Line) -> bool:
    """PDFium starts a new line at some raised characters."""
    size = max(line.size, following.size)
    return (
        abs(line.baseline - following.baseline) < 0.6 * size and abs(following.left - line.right) < 1.5 * size
    )


def _joined(line: Line, following: Line) -> Line:
    is_mark = following.size < 0.9 * line.size and following.baseline > line.baseline
    text = line.text + raised(following.text) if is_mark else f"{line.text} {following.text}"
    return max(line, following, key=lambda piece: piece.size)._replace(
        text=text, left=line.left, right=following.right
    )
