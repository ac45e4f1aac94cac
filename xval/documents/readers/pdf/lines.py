"""The lines of a PDF page, with where each stands."""

import re
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter

from xval.documents.readers.pdf.characters import GONE, HYPHEN, Shown, whole
from xval.documents.readers.pdf.gauge import Gauge
from xval.documents.readers.pdf.joining import joined
from xval.documents.readers.pdf.korean import in_printed_order
from xval.documents.readers.pdf.marks import with_marked_figures
from xval.documents.readers.pdf.page import Line

_LINE = re.compile(rf"[^\s{HYPHEN}{GONE}][^\r\n{HYPHEN}]*{HYPHEN}?")
_GONE = re.compile(rf"(?<= ){GONE}[{GONE} ]*|{GONE}+")
_OPENS_NOTE = re.compile(r"\. (?=\d{1,3} ?[A-Z])")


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
    pieces = [_measured(*piece, gauge) for piece in _unbent(_printed_lines(shown, gauge), gauge)]
    return [_finished(line, gauge) for line in joined(pieces, shown.text, gauge)]


def _measured(words: str, indexes: Sequence[int], gauge: Gauge) -> Line:
    last = len(words.rstrip()) - 1
    main = first = gauge.style(indexes[0])
    final, is_bent = gauge.style(indexes[last]), False
    if first is not final:
        # Any one character may be a footnote mark, so the largest of a few speaks for the line.
        inner = [gauge.style(indexes[len(words[: last * third // 3 + 1].rstrip()) - 1]) for third in (1, 2)]
        styles = [first, final, *inner]
        main = max(styles, key=attrgetter("size"))
        is_bent = max([abs(style.baseline - main.baseline) for style in styles]) > 0.7 * main.size
    return Line(
        words,
        gauge.left(indexes[0], first),
        gauge.left(indexes[last], final) + main.size / 2,
        main.baseline,
        main.size,
        not round(final.angle) % 2,
        first.bold and final.bold,
        indexes,
        is_bent,
        in_one_go=first is final,
    )


def _finished(line: Line, gauge: Gauge) -> Line:
    """From here on, the text no longer has one character for each index."""
    text = whole(line.text if line.in_one_go else with_marked_figures(line, gauge))
    return line if text == line.text else line._replace(text=text)
