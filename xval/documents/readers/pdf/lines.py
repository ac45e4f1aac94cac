"""The lines of a PDF page, with where each stands."""

import ctypes
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any

import pypdfium2.raw as pdfium

from xval.documents.layout import raised
from xval.documents.readers.pdf.characters import HYPHEN, STRUCK, whole
from xval.documents.readers.pdf.gauge import SEAM, Gauge, Style
from xval.documents.readers.pdf.page import Line

_LINE = re.compile(rf"[^\s{HYPHEN}{STRUCK}][^\r\n{HYPHEN}]*{HYPHEN}?")
_FIGURES = re.compile(r"\d[.,]?[-−]?\d[\d.,−–-]*")
_BEFORE_HANGUL = re.compile(r"[^가-힣\s] ?(?=[가-힣])")
_GONE = re.compile(rf"(?<= ){STRUCK}[{STRUCK} ]*|{STRUCK}+")
_OPENS_NOTE = re.compile(r"\. (?=\d{1,3} ?[A-Z])")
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


def _unbent(
    printed: Iterable[tuple[str, Sequence[int]]], gauge: Gauge
) -> Iterator[tuple[str, Sequence[int]]]:
    """PDFium runs a footnote's first line into the line before it."""
    for words, indexes in printed:
        start = 0
        for note in _OPENS_NOTE.finditer(words):
            before, after = gauge.style(indexes[note.start()]), gauge.style(indexes[note.end()])
            if abs(before.baseline - after.baseline) > 0.6 * before.size:
                yield words[start : note.end()], indexes[start : note.end()]
                start = note.end()
        yield (words[start:], indexes[start:]) if start else (words, indexes)


def lines(textpage: Any, text: str, gauge: Gauge) -> list[Line]:
    found: list[Line] = []
    for words, indexes in _unbent(map(_unstruck, _printed_lines(textpage, text)), gauge):
        last = len(words.rstrip()) - 1
        styles = [gauge.style(indexes[0]), gauge.style(indexes[last])]
        first, final = styles
        if first is not final:
            # Any one character may be a footnote mark, so the largest of a few speaks for the line.
            styles += [
                gauge.style(indexes[len(words[: last * third // 3 + 1].rstrip()) - 1]) for third in (1, 2)
            ]
            words = _with_raised_figures(words, indexes, gauge)
        baseline, size, *_ = max(styles, key=lambda style: style.size)
        line = Line(
            whole(words),
            gauge.left(indexes[0], first),
            gauge.left(indexes[last], final) + size / 2,
            baseline,
            size,
            not round(final.angle) % 2,
            first.bold and final.bold,
            indexes,
            any(abs(style.baseline - baseline) > 0.7 * size for style in styles),
        )
        if found and _side_by_side(found[-1], line):
            line = _joined(found.pop(), line)
        found.append(line)
    return found


def _with_raised_figures(words: str, indexes: Sequence[int], gauge: Gauge) -> str:
    def with_exponent(figures: re.Match[str]) -> str:
        start, marks = figures.start(), figures[0]
        if gauge.style(indexes[start]) is gauge.style(indexes[figures.end() - 1]):
            return marks
        styles = [gauge.style(index) for index in indexes[start : figures.end()]]
        base = max(styles, key=lambda style: style.size)
        text = ""
        for at, (mark, own) in enumerate(zip(marks, styles, strict=True)):
            is_raised = own.size < 0.9 * base.size and own.baseline > base.baseline + 0.15 * base.size
            if (
                at
                and own is not styles[at - 1]
                and not is_raised
                and marks[at - 1 : at + 1].isdecimal()
                and is_apart(start + at, own)
            ):
                text += " "
            text += raised(mark) if is_raised else mark
        return text

    def is_apart(at: int, style: Style) -> bool:
        """In the next cell of a tight table, or printed over the figure before."""
        return not -0.3 < gauge.gap(indexes[at - 1], indexes[at], style) < SEAM

    def set_apart(mark: re.Match[str]) -> str:
        """A footnote's number must not become part of the word that it touches."""
        opens = mark.start() == 0
        neighbour = mark.end() if opens else mark.start() - 1
        if gauge.style(indexes[mark.start()]).size > 0.9 * gauge.style(indexes[neighbour]).size:
            return mark[0]
        return f"{mark[0]} " if opens else f" {mark[0]}"

    return _NOTE_MARK.sub(set_apart, _FIGURES.sub(with_exponent, words))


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
