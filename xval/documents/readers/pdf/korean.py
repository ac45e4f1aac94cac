"""A Korean line mixes fonts, which leads PDFium to misplace its marks and to make up spaces."""

import re
from collections.abc import Sequence
from itertools import islice, pairwise

from xval.documents.readers.pdf.characters import GONE
from xval.documents.readers.pdf.gauge import Gauge

_BEFORE_KOREAN_FONT = re.compile(r"[^가-힣\s] ?(?=[가-힣]|[^ -~] ?[가-힣])")
_BETWEEN_WORDS = re.compile(r" (?<=[가-힣] )(?=[가-힣])")
_BETWEEN_SCRIPTS = re.compile(r" (?:(?<=[가-힣] )(?=[!-~])|(?<=[!-~] )(?=[가-힣]))")
# In font sizes: LibreOffice leaves a fifth between Hangul and a figure, and Word a quarter.
_NARROW, _WIDE = 0.215, 0.26
_SAMPLE = 30


def without_false_spaces(text: str, gauge: Gauge) -> str:
    """A word processor sets "1998년" with a gap that is narrower than any of the page's spaces."""

    def width(space: re.Match[str]) -> float:
        before, after = space.start() - 1, space.end()
        return gauge.gap(
            before, after, max(gauge.style(before), gauge.style(after), key=lambda one: one.size)
        )

    def is_false(space: re.Match[str]) -> bool:
        """A space that the file does have may come from elsewhere in the line."""
        at, style = space.start(), gauge.style(space.end())
        is_in_place = gauge.left(at - 1, style) < gauge.left(at, style) < gauge.left(at + 1, style)
        return (gauge.is_generated(at) or not is_in_place) and 0.15 < width(space) < widest

    if text.isascii() or not _BETWEEN_SCRIPTS.search(text):
        return text
    spaces = [own for own in map(width, islice(_BETWEEN_WORDS.finditer(text), _SAMPLE)) if own > 0.1]
    widest = min(max(0.9 * min(spaces, default=0), _NARROW), _WIDE)
    return _BETWEEN_SCRIPTS.sub(lambda space: GONE if is_false(space) else " ", text)


def in_printed_order(text: str, indexes: Sequence[int], gauge: Gauge) -> tuple[str, Sequence[int]]:
    """PDFium can put one font's marks ahead of the words between them."""
    style = gauge.style(indexes[0])

    def left(at: int) -> float:
        return gauge.left(indexes[at], style)

    changes = _BEFORE_KOREAN_FONT.finditer(text)
    if abs(style.angle) > 0.01 or not any(
        left(change.start()) > left(change.end()) + 1 for change in changes
    ):
        return text, indexes
    order = sorted((at for at, mark in enumerate(text) if not mark.isspace()), key=left)
    kept = []
    for at, following in pairwise([*order, len(text)]):
        keeps_space = text[at + 1 : at + 2] == " " and (text[at].isalnum() or following == at + 2)
        if keeps_space and following < len(text) and not gauge.is_drawn(indexes[at + 1]):
            keeps_space = gauge.gap(indexes[at], indexes[following], style) > _NARROW
        kept += [at, at + 1] if keeps_space else [at]
    return "".join(text[at] for at in kept), [indexes[at] for at in kept]
