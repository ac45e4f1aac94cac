"""The lines of a PDF page, with where each stands."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import attrgetter

from xval.documents.layout import lowered, raised
from xval.documents.readers.pdf.characters import GONE, HYPHEN, Shown, whole
from xval.documents.readers.pdf.gauge import SEAM, Gauge, Style
from xval.documents.readers.pdf.korean import in_printed_order
from xval.documents.readers.pdf.page import Line

_LINE = re.compile(rf"[^\s{HYPHEN}{GONE}][^\r\n{HYPHEN}]*{HYPHEN}?")
_FIGURES = re.compile(r"\d[.,]?[-−]?\d[\d.,−–-]*")
_GONE = re.compile(rf"(?<= ){GONE}[{GONE} ]*|{GONE}+")
_OPENS_NOTE = re.compile(r"\. (?=\d{1,3} ?[A-Z])")
_NOTE_MARK = re.compile(r"\d(?:(?<=^\d)\d{0,2}(?=[^\W\d])|(?<=[a-z]{3}\d)\d{0,2}\b)")


def _printed_lines(shown: Shown, gauge: Gauge) -> Iterator[tuple[str, Sequence[int]]]:
    """Each line's text, and the indexes of its characters."""
    text = shown.text
    order: Sequence[int] = range(len(text))
    if shown.patches:
        moved = {at for patch in shown.patches.values() for at in patch}
        text = "".join(
            "".join(text[own] for own in shown.patches.get(at, ())) + (GONE if at in moved else text[at])
            for at in order
        )
        order = [own for at in order for own in (*shown.patches.get(at, ()), at)]
    for line in _LINE.finditer(text):
        words, indexes = line[0], order[line.start() : line.end()]
        if not words.isascii():
            words, indexes = in_printed_order(*_without_gone(words, indexes), gauge)
        yield words, indexes


def _without_gone(text: str, indexes: Sequence[int]) -> tuple[str, Sequence[int]]:
    if GONE not in text:
        return text, indexes
    bounds = [0, *(end for match in _GONE.finditer(text) for end in match.span()), len(text)]
    kept = list(map(slice, bounds[::2], bounds[1::2]))
    return "".join(text[part] for part in kept), [index for part in kept for index in indexes[part]]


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


def lines(shown: Shown, gauge: Gauge) -> list[Line]:
    found: list[Line] = []
    for words, indexes in _unbent(_printed_lines(shown, gauge), gauge):
        last = len(words.rstrip()) - 1
        main = first = gauge.style(indexes[0])
        final, is_bent = gauge.style(indexes[last]), False
        if first is not final:
            # Any one character may be a footnote mark, so the largest of a few speaks for the line.
            inner = [
                gauge.style(indexes[len(words[: last * third // 3 + 1].rstrip()) - 1]) for third in (1, 2)
            ]
            styles = [first, final, *inner]
            main = max(styles, key=attrgetter("size"))
            is_bent = max([abs(style.baseline - main.baseline) for style in styles]) > 0.7 * main.size
            words = _with_raised_figures(words, indexes, gauge)
        baseline, size = main.baseline, main.size
        line = Line(
            whole(words),
            gauge.left(indexes[0], first),
            gauge.left(indexes[last], final) + size / 2,
            baseline,
            size,
            not round(final.angle) % 2,
            first.bold and final.bold,
            indexes,
            is_bent,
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
        for _, run in groupby(range(len(marks)), lambda at: id(styles[at])):
            at, *rest = run
            own, part = styles[at], marks[at : at + len(rest) + 1]
            if own.size < 0.9 * base.size and own.baseline > base.baseline + 0.15 * base.size:
                part = "".join(map(raised, part))
            elif text and own.size < 0.9 * base.size and own.baseline < base.baseline - 0.04 * base.size:
                part = lowered(part)
            elif text[-1:].isdecimal() and part[0].isdecimal() and is_apart(start + at, own):
                part = f" {part}"
            text += part
        return text

    def is_apart(at: int, style: Style) -> bool:
        """Off the line, in the next cell of a tight table, or printed over the figure before."""
        is_level = abs(gauge.style(indexes[at - 1]).baseline - style.baseline) < 0.15 * style.size
        return not (is_level and -0.3 < gauge.gap(indexes[at - 1], indexes[at], style) < SEAM)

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
