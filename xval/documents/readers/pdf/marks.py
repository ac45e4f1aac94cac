"""Exponents and the marks of footnotes, which must not read as figures or as parts of one."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter
from statistics import median_high

from xval.documents.layout import raised, shifted
from xval.documents.readers.pdf.gauge import SEAM, Gauge, Style
from xval.documents.readers.pdf.page import Line, Word

_FIGURES = re.compile(r"[-−]?\d(?:[\d.,−–-]*\d)?")
_OPENING_NUMBER = re.compile(r"\d{1,3}(?=[^\W\d])")
_OPENING_LETTER = re.compile(r"[a-z] ?(?=[A-Z가-힣\d])")
_NOTE_MARK = re.compile(r"[(\d,*†‡)/]{1,7}|[a-z](?:,[a-z])*")
_RAISED_LETTERS = str.maketrans("abcdefghijklmnoprstuvwxyz()", "ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ⁽⁾")


def shift_of(mark: Word | Style, base: Word | Style) -> str:
    """It is "sup" or "sub" for smaller type off the line, and otherwise empty. A subscript hardly drops."""
    rise = (mark.baseline - base.baseline) / base.size
    if mark.size > 0.9 * base.size:
        return ""
    return "sup" if 0.12 < rise < 0.7 else "sub" if -0.35 < rise < -0.04 else ""


def with_marked_figures(line: Line, gauge: Gauge) -> str:
    """The line's text, with figures raised and lowered as printed. It has one character for each index."""
    text, indexes = line.text, line.indexes

    def style(at: int) -> Style:
        return gauge.style(indexes[at])

    def as_printed(figures: re.Match[str]) -> str:
        start, end = figures.span()
        if style(start) is style(end - 1) and style(start).size > 0.9 * line.size:
            return figures[0]
        before = len(text[:start].rstrip()) - 1
        base = max(map(style, [*range(start, end), *([before] if start else [])]), key=attrgetter("size"))
        return "".join(
            shifted("".join(map(spaced, run)), shift)
            for shift, run in groupby(range(start, end), lambda at: shift_of(style(at), base))
        )

    def spaced(at: int) -> str:
        """A figure may be off the line, in the next cell of a tight table, or printed over the one before."""
        if not at or not text[at - 1 : at + 1].isdecimal() or style(at) is style(at - 1):
            return text[at]
        before, own = style(at - 1), style(at)
        is_level = abs(before.baseline - own.baseline) < 0.15 * own.size
        goes_on = is_level and -0.3 < gauge.gap(indexes[at - 1], indexes[at], own) < SEAM
        return text[at] if goes_on or shift_of(own, before) or shift_of(before, own) else f" {text[at]}"

    marked = _FIGURES.sub(as_printed, text)
    if (letter := _OPENING_LETTER.match(text)) and shift_of(style(0), style(letter.end())) == "sup":
        return (
            text[0].translate(_RAISED_LETTERS) + marked[1:]
        )  # or the note would seem to continue a sentence
    # The number of a footnote must not become part of its first word.
    if (number := _OPENING_NUMBER.match(text)) and style(0).size < 0.9 * style(number.end()).size:
        return f"{number[0]} {marked[number.end() :]}"
    return marked


def with_mark(word: Word, following: Word) -> Word | None:
    """An exponent, a footnote's mark or a subscript stays with what it marks, and joins no figure."""
    mark, base = (word, following) if word.size < following.size else (following, word)
    rise, gap = (mark.baseline - base.baseline) / base.size, (following.left - word.right) / base.size
    if (
        mark.size > 0.9 * base.size
        or not -0.35 < rise < 0.7
        or not -0.3 < gap < 0.6
        or word.turn != base.turn
    ):
        return None
    shift = shift_of(mark, base)
    is_raised = shift == "sup"
    space = 0.15 if shift else 0.15 * mark.size / base.size  # beside a large figure, it is of the small type
    if gap > space and not (is_raised and _NOTE_MARK.fullmatch(mark.text)):
        return None
    text = "".join(map(raised, mark.text)) if is_raised else mark.text
    if mark is following and shift == "sub":
        text = shifted(text, shift)
    if is_raised and _NOTE_MARK.fullmatch(mark.text):
        text = text.translate(_RAISED_LETTERS)
    return base._replace(
        text=text + following.text if mark is word else word.text + text,
        left=word.left,
        right=following.right,
        places=[*word.places, *following.places],
        is_pieced=False,
    )


def with_loose_marks(words: Sequence[Word]) -> list[Word]:
    """Joins the marks that a file draws apart from what they mark."""
    usual = median_high(word.size for word in words)
    marks = [word for word in words if word.size < 0.85 * usual and _NOTE_MARK.fullmatch(word.text)]
    by_height = sorted(words, key=attrgetter("baseline")) if marks else []
    changed: dict[int, Word | None] = {}
    for mark in marks:
        low, high = (
            bisect_left(by_height, mark.baseline - share * usual, key=attrgetter("baseline"))
            for share in (0.7, 0.12)
        )
        for base in by_height[low:high]:
            if id(base) not in changed and base.size > mark.size and (marked := with_mark(base, mark)):
                changed |= {id(base): marked, id(mark): None}
                break
    return [kept for word in words if (kept := changed.get(id(word), word))]
