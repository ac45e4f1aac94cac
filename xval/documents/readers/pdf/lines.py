"""The lines of a PDF page, with where each stands."""

import ctypes
import math
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import pypdfium2.raw as pdfium

from xval.documents.layout import raised
from xval.documents.readers.pdf import native
from xval.documents.readers.pdf.characters import HYPHEN, STRUCK, whole
from xval.documents.readers.pdf.page import Line

_LINE = re.compile(rf"[^\s{HYPHEN}{STRUCK}][^\r\n{HYPHEN}]*{HYPHEN}?")
_FIGURES = re.compile(r"\d[.,]?[-−]?\d[\d.,−-]*")
_BEFORE_HANGUL = re.compile(r"[^가-힣\s] ?(?=[가-힣])")
_BOLD = re.compile(rb"Bold|CMBX|Black")
_GONE = re.compile(rf"(?<= ){STRUCK}[{STRUCK} ]*|{STRUCK}+")
_NOTE_MARK = re.compile(r"^\d{1,3}(?=[^\W\d])|(?<=[a-z]{3})\d{1,3}\b")


def _printed_lines(textpage: Any, text: str) -> Iterator[tuple[str, Sequence[int]]]:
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


def _unstruck(line: tuple[str, Sequence[int]]) -> tuple[str, Sequence[int]]:
    text, indexes = line
    if STRUCK not in text:
        return line
    gone = {at for match in _GONE.finditer(text) for at in range(*match.span())}
    kept = [at for at in range(len(text)) if at not in gone]
    return "".join(text[at] for at in kept), [indexes[at] for at in kept]


class Gauge:
    """Measures a page's characters."""

    def __init__(self, textpage: Any) -> None:
        self._textpage, self._handle = textpage.raw, native.address(textpage.raw)
        self._matrix, self._origin = native.Results(ctypes.c_float, 6), native.Results(ctypes.c_double, 2)
        self._font = ctypes.create_string_buffer(128)

    def measure(self, index: int) -> tuple[float, float, float]:
        """The character's left, baseline and size."""
        native.character_matrix(self._handle, index, self._matrix.slots[0])
        native.character_origin(self._handle, index, *self._origin.slots)
        (a, b, c, d), (x, y) = self._matrix.values[:4], self._origin.values[:]
        scale = math.hypot(a, b) or 1
        size = abs(native.character_size(self._handle, index)) * math.hypot(c, d)
        return (x * a + y * b) / scale, (y * a - x * b) / scale, size or 1

    @property
    def angle(self) -> float:
        """Of the character last measured, in quarter turns."""
        return math.atan2(self._matrix.values[1], self._matrix.values[0]) / (math.pi / 2)

    def is_bold(self, index: int) -> bool:
        found = pdfium.FPDFText_GetFontInfo(self._textpage, index, self._font, len(self._font), None)
        return bool(found and _BOLD.search(self._font.value))


def lines(textpage: Any, text: str) -> list[Line]:
    gauge = Gauge(textpage)

    def measure(at: int) -> tuple[float, float, float]:
        return gauge.measure(indexes[at])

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
    for words, indexes in map(_unstruck, _printed_lines(textpage, text)):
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
        upright = not round(gauge.angle) % 2
        bold = gauge.is_bold(indexes[0]) and gauge.is_bold(indexes[last])
        bent = any(abs(sample[1] - baseline) > 0.7 * size for sample in samples)
        line = Line(
            whole(words), first[0], samples[-1][0] + size / 2, baseline, size, upright, bold, indexes, bent
        )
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
        text=text,
        left=line.left,
        right=following.right,
        indexes=[*line.indexes, *following.indexes],
        bent=line.bent or following.bent,
    )
