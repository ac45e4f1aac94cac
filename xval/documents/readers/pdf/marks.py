"""Exponents and the marks of footnotes, which must not read as figures or as parts of one."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from operator import attrgetter
from statistics import median_high

from xval.documents.layout import lowered, raised
from xval.documents.readers.pdf.page import Word

_NOTE_MARK = re.compile(r"[(\d,*†‡)/]{1,7}|[a-z](?:,[a-z])*")
_RAISED_LETTERS = str.maketrans("abcdefghijklmnoprstuvwxyz()", "ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ⁽⁾")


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
    is_raised = rise > 0.12
    if gap > 0.15 and not (is_raised and _NOTE_MARK.fullmatch(mark.text)):
        return None
    text = "".join(map(raised, mark.text)) if is_raised else mark.text
    if mark is following and rise < -0.04 and word.text[-1].isdigit():
        text = lowered(text)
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
