"""The lines of a PDF page, with where each stands."""

import ctypes
import math
import re
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from xval.documents.layout import raised

HYPHEN = "\ufffe"  # PDFium's mark for a hyphen at a line's end, after which it omits the line break
_LINE = re.compile(rf"[^\s{HYPHEN}][^\r\n{HYPHEN}]*{HYPHEN}?")
_FIGURES = re.compile(r"\d[.,]?[-−]?\d[\d.,−-]*")


class Line(NamedTuple):
    """Measured in points along the line's own direction, so a rotated page reads like any other."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    upright: bool


def characters(textpage: Any) -> str:
    """The page's text, one character for each of PDFium's character indexes."""
    count = textpage.count_chars()
    text: str = textpage.get_text_range(errors="replace")
    if len(text) != count:  # the quick way skips some characters, and the boxes would drift
        text = "".join(
            chr(min(pdfium.FPDFText_GetUnicode(textpage.raw, at), 0x10FFFF)) for at in range(count)
        )
    return text.replace("\x02", HYPHEN)


def line_spans(text: str) -> list[tuple[int, int]]:
    return [match.span() for match in _LINE.finditer(text)]


def lines(textpage: Any, text: str) -> list[Line]:
    handle, matrix = textpage.raw, pdfium.FS_MATRIX()
    x, y = ctypes.c_double(), ctypes.c_double()

    def measure(index: int) -> tuple[float, float, float]:
        pdfium.FPDFText_GetMatrix(handle, index, matrix)
        pdfium.FPDFText_GetCharOrigin(handle, index, x, y)
        scale = math.hypot(matrix.a, matrix.b) or 1
        cos, sin = matrix.a / scale, matrix.b / scale
        size = abs(pdfium.FPDFText_GetFontSize(handle, index)) * math.hypot(matrix.c, matrix.d)
        return x.value * cos + y.value * sin, y.value * cos - x.value * sin, size or 1

    def with_exponent(figures: re.Match[str]) -> str:
        _, baseline, size = measure(start + figures.start())

        def is_raised(at: int) -> bool:
            _, own_baseline, own_size = measure(start + figures.start() + at)
            return own_size < 0.9 * size and own_baseline > baseline + 0.15 * size

        if not is_raised(len(figures[0].rstrip(".,−-")) - 1):
            return figures[0]
        return "".join(raised(mark) if is_raised(at) else mark for at, mark in enumerate(figures[0]))

    found = []
    for start, end in line_spans(text):
        line = text[start:end]
        last = len(line.rstrip()) - 1
        middle = len(line[: last // 2 + 1].rstrip()) - 1  # the ends may be footnote marks
        left, right = measure(start)[0], measure(start + last)[0]
        _, baseline, size = measure(start + middle)
        upright = abs(matrix.b) < abs(matrix.a)
        line = _FIGURES.sub(with_exponent, line)
        if not line.isascii():  # characters past U+FFFF arrive in two halves
            line = line.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
        found.append(Line(line, left, right + size / 2, baseline, size, upright))
    return found
