"""Puts together the lines that PDFium gives in pieces. Their text keeps one character for each index."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from xval.documents.readers.pdf.gauge import SEAM, Gauge
from xval.documents.readers.pdf.marks import shift_of
from xval.documents.readers.pdf.page import Line

# In font sizes.
_LEVEL = 0.6
_TOUCHING = 0.18
_SPACED_OUT = 0.3
_WIDEST_SPACE = 0.5
_PRINTED_OVER = -0.3

_WORD, _CHARACTER = re.compile(r"\S+"), re.compile(r"\S")
_BEFORE_MARK = re.compile(r" (?<=\S ) *(?=\d|[A-Za-z](?!\S))")


class _Part(NamedTuple):
    """A word or a character, and the piece that it is from."""

    left: float
    right: float
    text: str
    indexes: Sequence[int]
    piece: Line


def joined(pieces: Sequence[Line], text: str, gauge: Gauge) -> list[Line]:
    """`text` is the page's. A space that is put in takes the index of any other."""
    space = re.search(r"\s", text)
    blank = [space.start()] if space else []
    lines: list[Line] = []
    for piece in (_with_marks_in_place(piece, blank, gauge) for piece in pieces):
        if lines and _side_by_side(lines[-1], piece):
            piece = _in_a_row(lines.pop(), piece, blank, gauge)
        lines.append(piece)
    return _with_late_words(lines, blank, gauge)


def _with_marks_in_place(line: Line, blank: list[int], gauge: Gauge) -> Line:
    """Some files draw a line's subscripts together, wherever they happen to have got to in it."""

    def is_late(before: int, mark: int) -> bool:
        main = gauge.style(before)
        return bool(shift_of(gauge.style(mark), main)) and gauge.gap(before, mark, main) < -1

    if line.in_one_go or line.bent:
        return line
    spaces = (match.span() for match in _BEFORE_MARK.finditer(line.text))
    if not any(is_late(line.indexes[start - 1], line.indexes[end]) for start, end in spaces):
        return line
    parts = sorted(_parts(line, gauge, _CHARACTER), key=lambda part: part.left)
    return _as_one(line, line, *_spaced(parts, SEAM * line.size, blank))


def _side_by_side(line: Line, following: Line) -> bool:
    """PDFium starts a new line at some raised characters, and on a page with little text at every letter."""
    size = max(line.size, following.size)
    is_level = abs(line.baseline - following.baseline) < _LEVEL * size
    return is_level and abs(following.left - line.right) < 1.5 * size


def _in_a_row(line: Line, following: Line, blank: list[int], gauge: Gauge) -> Line:
    end, start = line.indexes[-1], following.indexes[0]
    style = gauge.style(start)
    # A number may be spaced out. Whether it is one or two is told later, from the rows around it.
    widest = _SPACED_OUT if (line.text[-1] + following.text[0]).isdecimal() else _TOUCHING
    touches = abs(style.angle) < 0.001 and _PRINTED_OVER < gauge.gap(end, start, style) < widest
    between = [] if touches or line.text[-1].isspace() else blank
    text = line.text + " " * len(between) + following.text
    return _as_one(line, following, text, [*line.indexes, *between, *following.indexes])


def _with_late_words(lines: Sequence[Line], blank: list[int], gauge: Gauge) -> list[Line]:
    """A browser draws the words that a style has moved or faded last, and leaves gaps for them in their lines."""
    kept = dict(enumerate(lines))
    level: list[int] = []
    for at in sorted(kept, key=lambda at: lines[at].baseline):
        line = lines[at]
        level = [one for one in level if line.baseline - kept[one].baseline < _LEVEL * kept[one].size]
        for other in [one for one in level if _meet(kept[one], line)]:
            first, later = sorted((at, other))
            if filled := _interleaved(kept[first], kept[later], blank, gauge):
                del kept[later]
                level.remove(other)
                at, kept[first] = first, filled
        level.append(at)
    return list(kept.values())


def _meet(line: Line, other: Line) -> bool:
    """A drop capital belongs to none of the lines beside it."""
    small, large = sorted((line.size, other.size))
    return small > 0.5 * large and line.left < other.right + large and other.left < line.right + large


def _interleaved(line: Line, late: Line, blank: list[int], gauge: Gauge) -> Line | None:
    """None unless the words of the one fit between those of the other, as in a sentence."""
    if any(one.bent or abs(gauge.style(one.indexes[0]).angle) > 0.001 for one in (line, late)):
        return None
    size = max(line.size, late.size)
    parts = [
        part
        for one in (line, late)
        for part in _parts(one, gauge, _WORD if one.size > 0.9 * size else _CHARACTER)
    ]
    parts.sort(key=lambda part: part.left)
    for part, following in pairwise(parts):
        gap = (following.left - part.right) / size
        if gap < _PRINTED_OVER or (gap > _WIDEST_SPACE and part.piece is not following.piece):
            return None
    return _as_one(line, late, *_spaced(parts, _TOUCHING * size, blank))


def _spaced(parts: Sequence[_Part], least_gap: float, blank: list[int]) -> tuple[str, list[int]]:
    text, indexes = parts[0].text, list(parts[0].indexes)
    for part, following in pairwise(parts):
        between = blank if following.left - part.right > least_gap else []
        text += " " * len(between) + following.text
        indexes += [*between, *following.indexes]
    return text, indexes


def _parts(line: Line, gauge: Gauge, unit: re.Pattern[str]) -> Iterator[_Part]:
    for word in unit.finditer(line.text):
        indexes = line.indexes[word.start() : word.end()]
        left = gauge.left(indexes[0], gauge.style(indexes[0]))
        yield _Part(left, gauge.right(indexes[-1]), word[0], indexes, line)


def _as_one(line: Line, other: Line, text: str, indexes: Sequence[int]) -> Line:
    return max(line, other, key=lambda piece: piece.size)._replace(
        text=text,
        left=min(line.left, other.left),
        right=max(line.right, other.right),
        indexes=indexes,
        bent=line.bent or other.bent,
        in_one_go=False,
    )
